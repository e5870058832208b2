;;; caret-start.el --- Open a test's start in a scratch buffer  -*- lexical-binding: t -*-

;;; Commentary:

;; The buffer is an ordinary one, where the test's steps can be typed, or followed in a debugger.

;;; Code:

(require 'caret-program)
(require 'seq)
(require 'subr-x)

(declare-function evil-change-state "ext:evil-core")
(declare-function evil-visual-make-selection "ext:evil-states")

(defconst caret-start--aliases
  '(("elisp" . "emacs-lisp") ("c-like" . "c") ("cpp" . "c++") ("cs" . "csharp")
    ("javascript" . "js") ("ts" . "typescript") ("py" . "python") ("md" . "markdown")
    ("shell" . "sh") ("bash" . "sh") ("zsh" . "sh"))
  "The languages whose major mode has another name.")

(defvar caret-start--preludes nil
  "The preludes that have been run in this Emacs.")

(defun caret-start--eval (code)
  "Evaluate the forms in the string CODE."
  (eval (car (read-from-string (concat "(progn " code "\n)"))) t))

(defun caret-start--loaded-p (path)
  "Return non-nil if the file or folder PATH needs no loading.
To load a file again would undo Edebug's work on it."
  (if (file-directory-p path)
      (member (directory-file-name path) (mapcar #'directory-file-name (remq nil load-path)))
    (or (assoc path load-history) (featurep (intern (file-name-base path))))))

(defun caret-start--prepare (loads preludes)
  "Load LOADS and run PRELUDES, as the test's own Emacs does."
  (dolist (path loads)
    (add-to-list 'load-path (if (file-directory-p path) path (file-name-directory path))))
  (dolist (file (seq-remove #'file-directory-p loads))
    (load file nil t t))
  (dolist (code preludes)
    (caret-start--eval code)
    (push code caret-start--preludes)))

(defun caret-start--mode (language)
  "Return the major mode for LANGUAGE, or nil if there is none."
  (let ((stem (or (cdr (assoc (downcase language) caret-start--aliases))
                  (string-remove-suffix "-mode" (downcase language)))))
    (seq-find (lambda (mode) (and (commandp mode) (not (boundp mode))))
              (list (intern (concat stem "-mode")) (intern (concat stem "-ts-mode"))))))

(defun caret-start--select (caret anchor mode)
  "Put point at CARET and the mark at ANCHOR, and evil, if it is on, in MODE."
  (goto-char caret)
  (cond ((not (bound-and-true-p evil-local-mode))
         (when anchor
           (push-mark anchor t t)
           (setq deactivate-mark nil)))
        ;; Evil has point and the mark on the first and last characters.
        (anchor (evil-visual-make-selection
                 (if (< caret anchor) (1- anchor) anchor) (if (< anchor caret) (1- caret) caret)
                 (pcase mode ("visual-line" 'line) ("visual-block" 'block) (_ 'inclusive))))
        (t (evil-change-state (intern (or mode "normal")))
           (goto-char caret))))

;;;###autoload
(defun caret-open-start ()
  "Open the start of the test at point in a scratch buffer.
It has the test's text, caret, selection, language and clipboard, and
shows the steps in its header line.  If the test has code to load or
set up, ask whether to run that in this Emacs."
  (interactive)
  (let-alist (cadr (assq 'tests (caret-program-call
                                 "list"
                                 (list "--stdin" "--line" (number-to-string (line-number-at-pos nil t))
                                       (expand-file-name (or buffer-file-name "untitled.caret")))
                                 (save-restriction (widen) (buffer-string)))))
    (let* ((loads (seq-remove #'caret-start--loaded-p .load))
           (preludes (seq-difference .prelude caret-start--preludes))
           (code (append (mapcar (lambda (path) (concat "load " path)) loads) preludes .setup))
           (allowed (and code (equal .editor "emacs")
                         (y-or-n-p (format "%s\nRun this code of the test here? "
                                           (string-join code "\n"))))))
      (when allowed
        (caret-start--prepare loads preludes))
      (pop-to-buffer (generate-new-buffer (format "*start of %s*" .name)))
      (insert .start.text)
      (setq buffer-undo-list nil)
      (let ((mode (and .language (caret-start--mode .language))))
        (funcall (or mode #'fundamental-mode))
        (when (and .language (not mode))
          (message "There is no major mode for %s" .language)))
      (when .start.side.clipboard
        (let (interprogram-cut-function) (kill-new .start.side.clipboard)))
      (let ((select (lambda ()
                      (caret-start--select (1+ .start.caret) (and .start.anchor (1+ .start.anchor))
                                           .start.side.mode)))
            (had-evil (bound-and-true-p evil-local-mode)))
        (funcall select)
        (when allowed
          (mapc #'caret-start--eval .setup))
        (when (and (bound-and-true-p evil-local-mode) (not had-evil))
          (funcall select)))
      (setq header-line-format (string-replace "%" "%%" (string-join .steps "   "))))))

(provide 'caret-start)
;;; caret-start.el ends here
