;;; bare-package.el --- The least that Emacs can do for a case in a major mode  -*- lexical-binding: t -*-

;;; Commentary:

;; The baseline of the benchmark of a package's command.

;;; Code:

(declare-function slurp-forward "slurp")

(defun bare-package-case (case)
  "Run the command on CASE in this empty buffer, and return the caret."
  (insert (car case))
  (goto-char (1+ (cadr case)))
  (slurp-forward)
  (if (equal (buffer-string) (car case)) 0 (1- (point))))

(defun bare-package-run (cases)
  "Run each of CASES, and return the sum of the carets."
  (let ((sum 0) (reuses-buffer (equal (getenv "BARE_BUFFERS") "one")))
    (with-temp-buffer
      (emacs-lisp-mode)
      (dolist (case cases sum)
        (setq sum (+ sum (if reuses-buffer
                             (progn (erase-buffer) (bare-package-case case))
                           (with-temp-buffer (emacs-lisp-mode) (bare-package-case case)))))))))

(defun bare-package ()
  "Print the seconds that the cases in cases.json take, and their checksum."
  (setq gc-cons-threshold (* 16 1024 1024))
  (mapc #'byte-compile '(bare-package-case bare-package-run))
  (let* ((cases (with-temp-buffer
                  (insert-file-contents "cases.json")
                  (json-parse-buffer :array-type 'list)))
         (start (float-time))
         (sum (bare-package-run cases)))
    (princ (format "%f %d" (- (float-time) start) sum))))

;;; bare-package.el ends here
