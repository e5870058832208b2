;;; caretcheck-traits.el --- What a command's code says of it  -*- lexical-binding: t -*-

;;; Commentary:

;; Calls are followed through loaded code as far as Emacs's own functions, whose names tell what
;; they do.  A call through a variable or a hook is not seen.

;;; Code:

(require 'caretcheck-catalogue)
(require 'caretcheck-evil)
(require 'caretcheck-package)

(defconst caretcheck-traits--outside
  (concat "\\`\\(?:"
          (regexp-opt '("write-region" "write-file" "append-to-file" "save-buffer"
                        "basic-save-buffer" "save-some-buffers" "save-buffers-"
                        "find-alternate-file" "revert-buffer" "insert-file" "delete-file"
                        "delete-directory" "rename-file" "copy-file" "copy-directory"
                        "make-directory" "make-symbolic-link" "make-temp-file" "set-file-"
                        "move-file-to-trash" "set-visited-file-name" "read-file-name"
                        "read-directory-name" "dired" "vc-" "recentf-" "shell-command"
                        "async-shell-command" "call-process" "process-file" "process-lines"
                        "start-process" "start-file-process" "make-process" "make-comint"
                        "ansi-term" "eshell" "signal-process" "process-send-" "recompile"
                        "compilation-start" "byte-recompile-" "byte-compile-file" "ispell-"
                        "make-network-process" "open-network-stream" "url-retrieve" "url-copy-"
                        "url-insert-" "browse-url" "eww" "compose-mail" "report-emacs-bug"
                        "package-install" "package-refresh-" "customize-save-" "custom-save-"
                        "write-abbrev-file" "kill-emacs" "suspend-" "eval-buffer" "eval-region"
                        "eval-defun" "eval-last-sexp" "eval-expression" "eval-print-"
                        "elisp--preceding-sexp" "preceding-sexp" "execute-extended-command"
                        "load-file"))
          "\\|\\(?:shell\\|term\\|compile\\|grep\\|man\\)\\'\\)")
  "Matches Emacs's functions that reach files, programs or the network.
Those that evaluate a buffer's text can do any of that.")

(defconst caretcheck-traits--harmless
  '(yank-pop undo undo-only undo-redo exchange-point-and-mark pop-to-mark-command)
  "The commands of Emacs itself that are run to learn what they need.")

(defvar caretcheck-traits--calls (make-hash-table :test #'eq) "What each function names.")

(defun caretcheck-traits--named (form)
  "Return the functions that FORM, which may be compiled, calls or passes on."
  (let ((pending (list form)) (seen (make-hash-table :test #'eq)) named)
    (while pending
      (let ((part (pop pending)))
        (unless (gethash part seen)
          (puthash part t seen)
          (cond ((byte-code-function-p part)
                 (dolist (constant (append (aref part 2) nil))
                   (push constant (if (symbolp constant) named pending))))
                ((and (functionp part) (not (symbolp part)) (not (consp part)) (not (subrp part)))
                 (push (cons 'progn (aref part 1)) pending))
                ((atom part))
                ((memq (car part) '(quote function))
                 (let ((quoted (car-safe (cdr part))))
                   (cond ((symbolp quoted) (push quoted named))
                         ((eq (car-safe quoted) 'lambda) (push quoted pending)))))
                ((memq (car part) '(closure lambda))
                 (push (cons 'progn (nthcdr (if (eq (car part) 'closure) 3 2) part)) pending))
                ((and (memq (car part) '(let let*)) (proper-list-p (car-safe (cdr part))))
                 (dolist (binding (cadr part)) (push (car-safe (cdr-safe binding)) pending))
                 (push (cons 'progn (cddr part)) pending))
                (t (when (symbolp (car part)) (push (car part) named))
                   (while (consp part) (push (pop part) pending)))))))
    (delete-dups (delq nil (mapcar (lambda (symbol) (and (fboundp symbol) symbol)) named)))))

(defun caretcheck-traits-calls (function)
  "Return the functions that FUNCTION names, or t if it comes with Emacs."
  (let ((known (gethash function caretcheck-traits--calls 'unknown)))
    (if (not (eq known 'unknown))
        known
      (puthash function
               (let ((definition (advice--cd*r (symbol-function function))))
                 (cond ((not (caretcheck-package-added-p function)))
                       ((symbolp definition) (list definition))
                       (t (caretcheck-traits--named
                           (list 'progn definition (cadr (interactive-form definition)))))))
               caretcheck-traits--calls))))

(defun caretcheck-traits-reaches-p (function regexp &optional depth)
  "Return the function of Emacs matching REGEXP that FUNCTION leads to, if any.
DEPTH limits how many calls are followed."
  (let ((level (list function)) (seen (make-hash-table :test #'eq)) (case-fold-search nil))
    (catch 'found
      (while (and level (or (not depth) (>= (setq depth (1- depth)) -1)))
        (dolist (caller (prog1 level (setq level nil)))
          (unless (gethash caller seen)
            (puthash caller t seen)
            (let ((calls (caretcheck-traits-calls caller)))
              (cond ((listp calls) (setq level (append calls level)))
                    ;; Code names a mode to ask whether a buffer is in it.
                    ((string-suffix-p "-mode" (symbol-name caller)))
                    ((string-match-p regexp (symbol-name caller)) (throw 'found caller))))))))))

(defun caretcheck-traits-spec-has-p (command codes)
  "Return non-nil if the interactive form of COMMAND has one of the letters CODES."
  (let ((spec (cadr (interactive-form command))) (case-fold-search nil))
    (and (stringp spec) (string-match-p (format "^[*@^]*[%s]" codes) spec))))

(defun caretcheck-traits-outside-p (command)
  "Return non-nil if COMMAND could touch files, programs or the network."
  (or (caretcheck-traits-spec-has-p command "fFDGxX")
      (caretcheck-traits-reaches-p command caretcheck-traits--outside)
      ;; Visiting a file changes none, and a far-off helper, such as a jump list's, may do that.
      (caretcheck-traits-reaches-p command "\\`find-file" 3)))

(defun caretcheck-traits--counted-p (command)
  "Return non-nil if COMMAND has an argument that is named as a count is."
  (let ((arguments (and (functionp command) (help-function-arglist command t))))
    (and (listp arguments) (or (memq 'n arguments) (memq 'count arguments)))))

(defun caretcheck-traits (name)
  "Return what is known of the command NAME without running it, for JSON."
  (let* ((evil (caretcheck-evil-on-p))
         (keys (and evil (caretcheck-evil-keys-p name)))
         (command (if keys (key-binding (caretcheck-evil-keys name nil)) (intern name)))
         (known (and (symbolp command) (commandp command)))
         (flag (lambda (value) (if value t :false))))
    (list :may_run (funcall flag (and known
                                      (or (memq command caretcheck-traits--harmless)
                                          (and (caretcheck-package-added-p command)
                                               (not (caretcheck-traits-outside-p command))))))
          :region (funcall flag (and known (caretcheck-traits-spec-has-p command "r")))
          :counted (funcall flag (and known (caretcheck-traits--counted-p command)))
          :built_in (funcall flag (and known (not (caretcheck-package-added-p command))))
          :evil (funcall flag evil)
          :keys (funcall flag keys)
          :modes (vconcat (cond (keys (and (caretcheck-evil-normal-only-p name) '("normal")))
                                ((and evil known) (caretcheck-evil-modes command)))))))

(provide 'caretcheck-traits)
;;; caretcheck-traits.el ends here
