;;; caretcheck-compiled.el --- Use a compiled file, unless it is stale  -*- lexical-binding: t -*-

;;; Commentary:

;; Compiled code is faster, but a test must never run code that is no longer in the source.

;;; Code:

(defun caretcheck-compiled--sources (folder)
  "Return the Lisp source files in FOLDER."
  (ignore-error file-error (directory-files folder t "\\`[^.].*\\.el\\'" t)))

(defun caretcheck-compiled--by-this-emacs-p (compiled)
  "Return non-nil if this version of Emacs made the file COMPILED."
  (with-temp-buffer
    (insert-file-contents-literally compiled nil 0 1000)
    (search-forward (format ";;; in Emacs version %s\n" emacs-version) nil t)))

(defun caretcheck-compiled-fresh-p (source folders)
  "Return non-nil if the file SOURCE has a compiled one that can stand for it.
That holds the macros of other files, so it must be newer than all
the sources in FOLDERS."
  (let ((compiled (concat source "c")))
    (and (string-suffix-p ".el" source)
         (file-readable-p compiled)
         (file-newer-than-file-p compiled source)
         (not (memq t (mapcar (lambda (other) (file-newer-than-file-p other compiled))
                              (mapcan #'caretcheck-compiled--sources folders))))
         (caretcheck-compiled--by-this-emacs-p compiled))))

(defun caretcheck-compiled-choose (file folders)
  "Return the file to load for FILE, where FOLDERS have what it may depend on."
  (if (and (file-exists-p file) (caretcheck-compiled-fresh-p file folders))
      (concat file "c")
    file))

(defun caretcheck-compiled-avoid-stale (folders)
  "Keep `require' from taking an outdated compiled file in FOLDERS."
  (dolist (source (mapcan #'caretcheck-compiled--sources folders))
    (when (and (file-exists-p (concat source "c")) (file-newer-than-file-p source (concat source "c")))
      ;; With the option, this library's own compressed source could be needed to load it.
      (require 'jka-compr)
      (setq load-prefer-newer t))))

(provide 'caretcheck-compiled)
;;; caretcheck-compiled.el ends here
