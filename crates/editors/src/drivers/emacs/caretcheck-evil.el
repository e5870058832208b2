;;; caretcheck-evil.el --- Vim's modes and cursor, under evil  -*- lexical-binding: t -*-

;;; Commentary:

;; In visual state evil keeps point and mark on the first and last characters, whereas a test's
;; selection surrounds them.

;;; Code:

(require 'caretcheck-package)

(defvar evil-state)
(defvar evil-visual-selection)
(defvar evil-move-beyond-eol)
(declare-function evil-has-command-properties-p "ext:evil-common")
(declare-function evil-state-keymaps "ext:evil-core")
(declare-function evil-change-state "ext:evil-core")
(declare-function evil-visual-make-selection "ext:evil-states")
(declare-function evil-visual-refresh "ext:evil-states")

(defconst caretcheck-evil--visual-modes
  '(("visual" . char) ("visual-line" . line) ("visual-block" . block))
  "Each visual mode, with evil's name for its selection.")

(defsubst caretcheck-evil-on-p ()
  "Return non-nil if evil is on in this buffer."
  (bound-and-true-p evil-local-mode))

(defun caretcheck-evil-within-reach-p ()
  "Return non-nil if evil is loaded, or a setup could load it."
  (or (featurep 'evil) (locate-library "evil")))

(defun caretcheck-evil-mode ()
  "Return the mode as a test names it.  Without evil that is \"emacs\"."
  (cond ((not (caretcheck-evil-on-p)) "emacs")
        ((eq evil-state 'visual)
         (or (car (rassq evil-visual-selection caretcheck-evil--visual-modes)) "visual"))
        (t (symbol-name evil-state))))

(defun caretcheck-evil-command-p (command)
  "Return non-nil if COMMAND is made for evil, where a count is positive."
  (and (featurep 'evil) (evil-has-command-properties-p command)
       (caretcheck-package-added-p command)))

(defun caretcheck-evil-counts-p ()
  "Return non-nil if digits are now read as a count."
  (and (caretcheck-evil-on-p) (memq evil-state '(normal visual motion))))

(defun caretcheck-evil-modes (command)
  "Return the modes in which evil has keys for COMMAND."
  (mapcan (lambda (modes)
            (let ((keymaps (mapcar #'cdr (evil-state-keymaps (intern (car modes))))))
              (and (where-is-internal command (list (make-composed-keymap keymaps)) t t)
                   (copy-sequence modes))))
          `(("normal") ,(mapcar #'car caretcheck-evil--visual-modes) ("insert") ("replace"))))

(defun caretcheck-evil-ends ()
  "Return the caret and the anchor, as a cons of buffer positions."
  (let ((past (lambda (position) (min (1+ position) (1+ (buffer-size))))))
    (cond ((not (eq evil-state 'visual))
           (cons (point) (and mark-active (eq evil-state 'emacs) (mark t))))
          ((< (point) (mark t)) (cons (point) (funcall past (mark t))))
          (t (cons (funcall past (point)) (mark t))))))

(defun caretcheck-evil-enter (mode)
  "Put evil in MODE, or in the mode that the region implies.
Signal if it cannot be."
  (let* ((caret (point))
         (anchor (and mark-active (mark t)))
         (mode (or mode (if anchor "visual" "normal")))
         (selection (cdr (assoc mode caretcheck-evil--visual-modes))))
    (cond
     (selection
      (when (or (not anchor) (= anchor caret))
        (error "Mode %s needs a selection of at least one character" mode))
      (let ((mark (if (< caret anchor) (1- anchor) anchor))
            (point (if (< caret anchor) caret (1- caret))))
        (evil-change-state 'normal)
        (evil-visual-make-selection mark point (if (eq selection 'char) 'inclusive selection))
        (set-marker (mark-marker) mark)
        (goto-char point)
        (evil-visual-refresh)))
     ((not (member mode '("normal" "insert" "replace" "motion" "emacs")))
      (error "A test cannot start in mode %s under evil" mode))
     ((and anchor (not (equal mode "emacs")))
      (error "Mode %s cannot hold a selection" mode))
     ((and (equal mode "normal") (eolp) (not (bolp)) (not evil-move-beyond-eol))
      (error "Mode normal cannot hold a caret at the end of a line that is not empty"))
     (t (unless (eq evil-state (intern mode))
          (evil-change-state (intern mode)))
        (goto-char caret))))
  ;; As in Vim, text that ends in a newline is pasted as lines.
  (when (and kill-ring (string-suffix-p "\n" (car kill-ring)))
    (setcar kill-ring (propertize (car kill-ring) 'yank-handler '(evil-yank-line-handler nil t)))))

(defun caretcheck-evil-keys-p (name)
  "Return non-nil if NAME is to be typed, as `diw' is, and is no function's name."
  (let ((symbol (intern-soft name)))
    (not (or (commandp symbol)
             ;; Vim's % + - and * are also functions.
             (and (fboundp symbol) (> (length name) 1))
             ;; A misspelt function.
             (string-match-p "[[:alpha:]]\\{2\\}-+[[:alpha:]]\\|[[:alpha:]]\\{7\\}" name)))))

(defun caretcheck-evil-parameters (name)
  "Return the parameters of the Vim command NAME."
  (let ((case-fold-search nil)
        (operator "\\`\\([dcy<>=]\\|g[~uU?qw]\\)?"))
    (cond ((string-match-p (concat operator "[fFtT]\\'\\|\\`r\\'") name) '("count" "char"))
          ;; A count is no part of these, or makes another command of them.
          ((string-match-p (concat operator "[0^%]\\'\\|\\`[vV]\\'") name) nil)
          (t '("count")))))

(defun caretcheck-evil-normal-only-p (name)
  "Return non-nil if the keys NAME begin with an operator or a selection.
In visual state, the `d' of `daw' would act at once, and the rest be typed."
  (let ((case-fold-search nil))
    (and (string-match-p "\\`\\([dcy<>=vV]\\|g[~uU?qw]\\)." name)
         (not (string-match-p "\\`<\\(C-.\\|[[:alpha:]]\\{2,\\}\\)>" name)))))

(defun caretcheck-evil-vim-notation-p (keys)
  "Return non-nil if evil is on, and KEYS name a key as only Vim does."
  (let ((case-fold-search nil))
    (and (caretcheck-evil-on-p)
         (string-match-p (rx "<" (or (seq "C-" nonl) (seq upper (+ alpha)) "lt") ">") keys))))

(defun caretcheck-evil--key (name)
  "Return the keys that Vim writes as NAME between angle brackets."
  (let ((known (assoc-string name '(("Esc" . [escape]) ("CR" . "\r") ("Tab" . "\t") ("lt" . "<")
                                    ("Space" . " ") ("BS" . "\d") ("Bar" . "|"))
                             t)))
    (cond (known (cdr known))
          ((string-prefix-p "C-" name) (kbd (concat "C-" (downcase (substring name 2)))))
          (t (kbd (format "<%s>" (downcase name)))))))

(defun caretcheck-evil-keys (name arguments)
  "Return the keys for the Vim command NAME.
ARGUMENTS are a count, and text to type after it."
  (let ((count (if (integerp (car arguments)) (number-to-string (pop arguments)) ""))
        (start 0)
        keys)
    ;; Before v, a count would mean the size of the last selection.
    (when (string-match-p "\\`[vV]." name)
      (setq keys (substring name 0 1) start 1))
    (setq keys (vconcat keys count))
    (save-match-data
      (while (string-match "<\\(C-.\\|[[:alpha:]]\\{2,\\}\\)>" name start)
        (let ((plain (substring name start (match-beginning 0))))
          (setq start (match-end 0)
                keys (vconcat keys plain (caretcheck-evil--key (match-string 1 name)))))))
    (vconcat keys (substring name start)
             (mapconcat (lambda (text) (format "%s" text)) arguments ""))))

(provide 'caretcheck-evil)
;;; caretcheck-evil.el ends here
