;;; caret-mode.el --- Major mode for caretcheck's tests  -*- lexical-binding: t; coding: utf-8 -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1"))

;;; Commentary:

;; Highlights .caret files, lists their tests in `imenu', and tells Eglot of their language server.
;; The package also has:
;;
;; - `caret-record', which makes a test of what you type;
;; - `caret-open-start', which opens a test's start in a scratch buffer;
;; - `caret-ert-deftests', which makes each test an ERT test.

;;; Code:

(require 'caret-program)

(autoload 'caret-open-start "caret-start" nil t)
(defvar eglot-server-programs)

(defface caret-marker '((t :inherit font-lock-warning-face))
  "Face for the carets and selection markers in a state."
  :group 'caret)

(defconst caret-mode--keyword
  (rx (group (or "test" "cases" "run" "keys" "eval" "save" "given" "motion" "with" "unchanged" "not"
                 "text" "signals" "survives" "assert" "check" "target" "load" "prelude" "setup"
                 "language" "notation" "markers" "skip" "xfail" "origin" "note" "?" "..."))
      (or (+ blank) eol))
  "Matches a keyword, and the space after it.")

(defconst caret-mode--marker
  (rx (or (any "|¦«»ˇ") (seq "<" (or (seq (any "pm") (? (any "01"))) "p+" "(" ")") ">")
          "#[" "#(" "]#" ")#"))
  "Matches a marker of any of the named notations.")

(defun caret-mode--paint (face &optional group)
  "Put FACE on the last match, or its GROUP, and move past the match."
  (put-text-property (match-beginning (or group 0)) (match-end (or group 0)) 'face face)
  (goto-char (match-end 0)))

(defun caret-mode--state (inside)
  "Highlight the last match as a state, and in it what the regexp INSIDE matches."
  (let ((start (match-beginning 0)) (end (match-end 0)) (case-fold-search nil))
    (caret-mode--paint 'font-lock-string-face)
    (goto-char start)
    (while (re-search-forward inside end 'move)
      (caret-mode--paint
       (if (eq (char-after (match-beginning 0)) ?\\) 'font-lock-constant-face 'caret-marker)))))

(defun caret-mode--statement ()
  "Highlight the keyword at point, if any, with the words that only it explains."
  (skip-chars-forward " \t")
  (when (let ((case-fold-search t)) (looking-at caret-mode--keyword))
    (caret-mode--paint 'font-lock-keyword-face 1)
    (pcase (downcase (match-string 1))
      ("test" (looking-at ".*") (caret-mode--paint 'font-lock-type-face))
      ((or "run" "cases")
       (when (looking-at "[^\" \t\n][^ \t\n]*") (caret-mode--paint 'font-lock-function-name-face)))
      ((or "eval" "check" "assert" "prelude" "setup" "..." "target" "load" "origin" "note")
       (end-of-line)))))

(defun caret-mode--line ()
  "Highlight the line that starts at point."
  (skip-chars-forward " \t")
  (if (looking-at ">\\(?: .*\\)?$")
      (caret-mode--state caret-mode--marker)
    (caret-mode--statement))
  (while (progn (skip-chars-forward " \t") (not (eolp)))
    (cond ((looking-at "#.*") (caret-mode--paint 'font-lock-comment-face))
          ((looking-at (rx "\"" (* (or (+ (not (any "\"\\\n"))) (seq "\\" nonl))) (? "\"")))
           (caret-mode--state (concat "\\\\\\(?:u{[[:xdigit:]]+}\\|.\\)\\|" caret-mode--marker)))
          ((looking-at "->") (caret-mode--paint 'font-lock-builtin-face) (caret-mode--statement))
          ((looking-at "\\([-+]?[0-9]+\\|true\\|false\\)\\(?:[ \t]\\|$\\)")
           (caret-mode--paint 'font-lock-constant-face 1))
          (t (skip-chars-forward "^\" \t\n")))))

(defun caret-mode--highlight (limit)
  "Highlight the lines from point to LIMIT, and return nil: nothing is left to do."
  (while (< (point) limit)
    (caret-mode--line)
    (forward-line)))

(defun caret-test-file ()
  "Run the tests of this file with `compile'."
  (interactive)
  (unless buffer-file-name
    (user-error "This buffer has no file"))
  (compile (mapconcat #'shell-quote-argument
                      (list (caret-program) "test" "--" (file-name-nondirectory buffer-file-name))
                      " ")))

(defun caret-mode--server (&rest _)
  "Return the command line of the language server."
  (list (caret-program) "lsp"))

(defvar caret-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "C-c C-c") #'caret-test-file)
    (define-key map (kbd "C-c C-o") #'caret-open-start)
    map)
  "The keys of `caret-mode'.")

;;;###autoload
(define-derived-mode caret-mode prog-mode "Caret"
  "Major mode for caretcheck's .caret files.

\\{caret-mode-map}"
  (setq-local comment-start "# "
              font-lock-defaults '(((caret-mode--highlight)) t)
              imenu-generic-expression '((nil "^[ \t]*\\(?:test\\|cases\\)[ \t]+\\(.+\\)" 1))))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.caret\\'" . caret-mode))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(caret-mode . caret-mode--server) t))

(provide 'caret-mode)
;;; caret-mode.el ends here
