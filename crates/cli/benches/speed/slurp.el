;;; slurp.el --- The sample package of the benchmark  -*- lexical-binding: t -*-

;;; Commentary:

;; One command of structural editing, which depends on the major mode's syntax.

;;; Code:

(defun slurp-forward ()
  "Take the expression after the innermost list into that list, and indent it."
  (interactive)
  (let* ((state (syntax-ppss)) (start (nth 1 state)))
    (when (or (not start) (nth 8 state))
      (user-error "Not in a list"))
    (goto-char start)
    (forward-sexp)
    (let ((closer (char-before)) (end (copy-marker (scan-sexps (point) 1))))
      (delete-char -1)
      (goto-char end)
      (insert closer)
      (save-excursion (goto-char start) (indent-sexp)))))

(provide 'slurp)
;;; slurp.el ends here
