;;; emacs_packages.el --- A package with one command for each trait  -*- lexical-binding: t -*-

(define-minor-mode tack-mode "Do nothing.")
(defalias 'tack-old-wrap #'tack-wrap)
(defvar tack-saved nil)

(defun tack-show (prefix)
  (interactive "P")
  (insert (format "%S" prefix)))

(defun tack-wrap (pair)
  (interactive (list (assq (read-char) '((?\( . ?\)) (?\[ . ?\])))))
  (unless pair (user-error "No such pair"))
  (insert (car pair) (cdr pair)))

(defun tack-two ()
  (interactive)
  (insert (read-char) "-" (read-char)))

(defun tack-label (text)
  (interactive "sLabel: ")
  (insert text ":"))

(defun tack-shout (start end)
  (interactive "r")
  (upcase-region start end))

(defun tack-save-place ()
  (interactive)
  (setq tack-saved (point))
  (forward-char))

(defun tack-restore-place ()
  (interactive)
  (when tack-saved (goto-char tack-saved)))

(defun tack-crash (count)
  (interactive "p")
  (forward-char (tack--first count)))

(defun tack--first (count)
  (when (= count 1)
    (car count))
  (when (= count 2)
    (car count))
  (/ count 0))

(defun tack-warn ()
  (interactive)
  (display-warning 'tack "Careful")
  (forward-char))

(defun tack-store (name)
  (interactive "sName: ")
  (write-region nil nil name))

(defun tack-help ()
  (interactive)
  (describe-function 'tack-show))

(defun tack-split ()
  (interactive)
  (split-window))

(defun tack--ping ()
  (tack--pong))

(defun tack--pong ()
  (when t (tack--ping)))

(provide 'tack)
