;;; caretcheck-language.el --- The major mode for a language  -*- lexical-binding: t -*-

;;; Commentary:

;; The language NAME is the major mode NAME-mode, or else NAME-ts-mode.

;;; Code:

(require 'caretcheck-package)

(defconst caretcheck-language--aliases
  '(("elisp" . "emacs-lisp") ("c-like" . "c") ("cpp" . "c++") ("cs" . "csharp")
    ("javascript" . "js") ("ts" . "typescript") ("py" . "python") ("md" . "markdown")
    ("shell" . "sh") ("bash" . "sh") ("zsh" . "sh"))
  "The languages whose major mode has another name.")

(defvar caretcheck-language--modes (make-hash-table :test #'equal) "The mode of each language so far.")
(defvar caretcheck-language--warmed (make-hash-table :test #'eq) "The modes that need no warming.")
(defvar-local caretcheck-language--chosen nil "The language of this buffer's case, and its mode.")
(put 'caretcheck-language--chosen 'permanent-local t)

(defun caretcheck-language--major-mode-p (symbol)
  "Return non-nil if SYMBOL may be a major mode.
Most minor modes are variables too."
  (when (commandp symbol)
    (autoload-do-load (symbol-function symbol) symbol)
    (not (boundp symbol))))

(defun caretcheck-language--find-mode (language)
  "Return the major mode for the string LANGUAGE."
  (let* ((lower (downcase language))
         (stem (or (cdr (assoc lower caretcheck-language--aliases)) lower))
         (names (if (string-suffix-p "-mode" language)
                    (list language)
                  (mapcar (lambda (format) (format format stem)) '("%s-mode" "%s-ts-mode"))))
         (mode (catch 'found
                 (dolist (name names)
                   (when (caretcheck-language--major-mode-p (intern-soft name))
                     (throw 'found (intern name)))))))
    (unless mode
      (error "There is no major mode `%s'; check the name, or load the package that has it"
             (car names)))
    mode))

(defun caretcheck-language--mode (language)
  "Return the major mode to turn on for the string LANGUAGE."
  (let ((mode (gethash language caretcheck-language--modes)))
    (unless (commandp mode)
      (setq mode (puthash language (caretcheck-language--find-mode language)
                          caretcheck-language--modes)))
    (or (cdr (assq mode (bound-and-true-p major-mode-remap-alist))) mode)))

(defun caretcheck-language-warm (mode)
  "Turn MODE on once in a spare buffer, if it is a major mode of Emacs's.
That counts as part of loading the library, so the other libraries
and the tables that the mode needs stay.  None of its hooks is run."
  (unless (gethash mode caretcheck-language--warmed)
    (puthash mode t caretcheck-language--warmed)
    (ignore-errors
      (autoload-do-load (symbol-function mode) mode)
      (when (and (get mode 'derived-mode-parent)
                 (caretcheck-package-library-of-emacs-p (symbol-file mode 'defun))
                 (not (advice--p (symbol-function mode))))
        (let ((load-in-progress t))
          (with-temp-buffer
            (let (change-major-mode-hook)
              (delay-mode-hooks (funcall mode)))))))))

(defun caretcheck-language-enter (language)
  "Turn on the major mode for the string LANGUAGE."
  (let ((mode (caretcheck-language--mode language)))
    (caretcheck-language-warm mode)
    (funcall mode)
    (when (and (eq major-mode 'fundamental-mode) (not (eq mode 'fundamental-mode)))
      (error "`%s' is not a major mode" mode))
    ;; Without its grammar, such a mode only warns, and then knows nothing of the language.
    (when (and (string-suffix-p "-ts-mode" (symbol-name mode))
               (fboundp 'treesit-parser-list)
               (not (treesit-parser-list)))
      (error "`%s' has no tree-sitter grammar; add its folder to `treesit-extra-load-path'" mode))
    (setq caretcheck-language--chosen (cons language major-mode))))

(defun caretcheck-language-check ()
  "Signal an error if the setup has left the language that the case chose."
  (let ((chosen caretcheck-language--chosen))
    (unless (or (not chosen) (derived-mode-p (cdr chosen)))
      (error "The language is %s, but the setup turns on `%s'; leave one of them out"
             (car chosen) major-mode))))

(defun caretcheck-language-current ()
  "Return the part of the protocol's syntax that names the buffer's language.
For a mode of a package, that is the programming mode that it derives from."
  (let ((mode major-mode))
    (while (not (memq (get mode 'derived-mode-parent) '(nil prog-mode text-mode special-mode)))
      (setq mode (get mode 'derived-mode-parent)))
    (unless (eq major-mode 'fundamental-mode)
      (list :language (replace-regexp-in-string "\\(-base\\)?-mode\\'" "" (symbol-name mode))))))

(provide 'caretcheck-language)
;;; caretcheck-language.el ends here
