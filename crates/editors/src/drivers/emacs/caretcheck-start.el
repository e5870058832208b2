;;; caretcheck-start.el --- Load the driver, compiled  -*- lexical-binding: t -*-

;;; Commentary:

;; Compiled, the driver is several times faster.  Compiling takes longer than most runs, so the
;; result is cached.  Another Emacs does it, so that the compiler's libraries stay out of this one.

;;; Code:

(declare-function caretcheck-serve "caretcheck-server")

(defun caretcheck-start--compile (source cache)
  "Compile the driver in the folder SOURCE, and try to copy it to the folder CACHE."
  (when (eq 0 (apply #'call-process (expand-file-name invocation-name invocation-directory)
                     nil nil nil "-Q" "--batch" "-L" source "-f" "batch-byte-compile"
                     (directory-files source t "\\.el\\'")))
    (ignore-error file-error
      (make-directory (file-name-directory cache) t)
      ;; The rename is atomic, for workers that start together.
      (let ((draft (make-temp-file cache t)))
        (unwind-protect
            (progn (dolist (file (directory-files source t "\\.elc?\\'"))
                     (copy-file file (file-name-as-directory draft) nil t))
                   (rename-file draft cache))
          (delete-directory draft t))))))

(defun caretcheck-start ()
  "Serve the protocol.  The next argument is the start of the cache folder's name."
  (when (< emacs-major-version 28)
    (error "This is Emacs %s, and caretcheck needs 28 or later" emacs-version))
  ;; Loading a file, or advising a primitive, would start the native compiler.
  (dolist (option '(native-comp-deferred-compilation native-comp-jit-compilation
                    comp-enable-subr-trampolines native-comp-enable-subr-trampolines))
    (set option nil))
  (let* ((source (getenv "CARETCHECK_DRIVER"))
         (cache (expand-file-name (concat (pop command-line-args-left) emacs-version))))
    (unless (file-directory-p cache)
      (caretcheck-start--compile source cache))
    (let ((load-path (append (list cache source) load-path)))
      (require 'caretcheck-server)))
  (caretcheck-serve))

(provide 'caretcheck-start)
;;; caretcheck-start.el ends here
