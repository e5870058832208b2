;;; caretcheck-package.el --- What the loads define  -*- lexical-binding: t -*-

;;; Commentary:

;; The package is the files that are loaded by name, and the files in or under their folders that
;; those bring in.  A folder that is loaded holds what the package depends on, unless no file is
;; named: then the package is what the preludes load from those folders, or else require by name.

;;; Code:

(defconst caretcheck-package--built-in (file-name-directory (locate-library "subr"))
  "The folder of the libraries that come with Emacs.")

(defvar caretcheck-package--paths nil "The files and folders that the target loads.")
(defvar caretcheck-package--earlier nil "The `load-history' from before those.")
(defvar caretcheck-package--roots nil "The package's folders.")
(defvar caretcheck-package--others nil "The folders of what it depends on.")
(defvar caretcheck-package--inline nil "The commands that the preludes define themselves.")
(defvar caretcheck-package--files nil "The file of each function that was loaded, as a table.")
(defvar caretcheck-package--indexed nil "The `load-history' that that table was made from.")

(defun caretcheck-package-paths ()
  "Return the files and folders that the target loads."
  caretcheck-package--paths)

(defun caretcheck-package--file (function)
  "Return the file that defined FUNCTION, unless Emacs had it at the start."
  (unless (eq caretcheck-package--indexed load-history)
    (setq caretcheck-package--indexed load-history
          caretcheck-package--files (make-hash-table :test #'eq))
    (dolist (entry (reverse load-history))
      (when (and (stringp (car entry)) (not (member (car entry) caretcheck-package--earlier))
                 (not (caretcheck-package--built-in-p (car entry))))
        (dolist (item (cdr entry))
          (when (eq (car-safe item) 'defun)
            (puthash (cdr item) (car entry) caretcheck-package--files))))))
  (gethash function caretcheck-package--files))

(defun caretcheck-package-added-p (function)
  "Return non-nil if FUNCTION is the package's, or of something that it depends on."
  (or (caretcheck-package--file function) (memq function caretcheck-package--inline)))

(defun caretcheck-package-source (function)
  "Return the source file of FUNCTION, if that is one of the package's."
  (let ((file (caretcheck-package--file function)))
    (and file (caretcheck-package-relative file)
         (if (string-suffix-p ".elc" file) (substring file 0 -1) file))))

(defun caretcheck-package-remedy (message)
  "Return what to do about a failed load with MESSAGE, if a library is missing."
  (when (string-match "\\`Cannot open load file: .*, \\([^ ,]+\\) (file-missing)" message)
    (let ((file (concat (match-string 1 message) ".el")) found)
      (unless (file-name-absolute-p file)
        ;; A folder of the package, one beside it, or Debian's.
        (dolist (path caretcheck-package--paths)
          (dolist (pattern '("*/" "../*/" "/usr/share/emacs/site-lisp/elpa/*/"))
            (let ((default-directory (if (file-directory-p path)
                                         (file-name-as-directory path)
                                       (file-name-directory path))))
              (setq found (or found (car (file-expand-wildcards
                                          (expand-file-name (concat pattern file)))))))))
        (format "; add `--load %s`, the folder that has %s, or add that to `load`"
                (if found (directory-file-name (file-name-directory found)) "FOLDER") file)))))

(defun caretcheck-package--fileless ()
  "Return the commands that no file defines."
  (let ((filed (make-hash-table :test #'eq)) commands)
    (dolist (entry load-history)
      (dolist (item (and (car entry) (cdr entry)))
        (when (eq (car-safe item) 'defun) (puthash (cdr item) t filed))))
    (mapatoms (lambda (symbol)
                (let ((definition (symbol-function symbol)))
                  (when (and definition (not (gethash symbol filed)) (not (subrp definition))
                             (not (autoloadp definition)) (commandp definition))
                    (push symbol commands)))))
    commands))

(defun caretcheck-package-before-loads (paths)
  "Note that the files and folders PATHS are about to be loaded."
  (setq caretcheck-package--paths paths
        caretcheck-package--earlier (mapcar #'car load-history)))

(defun caretcheck-package--required (form)
  "Return the folders of the libraries that FORM, a prelude, requires."
  (pcase form
    (`(require ',feature . ,_)
     (let ((file (locate-library (symbol-name feature))))
       (and file (not (caretcheck-package--built-in-p file)) (list (file-name-directory file)))))
    (`(progn . ,forms) (mapcan #'caretcheck-package--required forms))))

(defun caretcheck-package--built-in-p (file)
  "Return non-nil if FILE comes with Emacs."
  (string-prefix-p caretcheck-package--built-in file))

(defun caretcheck-package-library-of-emacs-p (file)
  "Return non-nil if FILE comes with Emacs, and was not loaded at the start."
  (and file (caretcheck-package--built-in-p file) (not (member file caretcheck-package--earlier))))

(defun caretcheck-package-prelude (form)
  "Evaluate FORM, a prelude, and note what it defines."
  (let ((before (caretcheck-package--fileless)))
    (eval form t)
    (dolist (command (caretcheck-package--fileless))
      (unless (memq command before) (push command caretcheck-package--inline))))
  (setq caretcheck-package--roots
        (append caretcheck-package--roots (caretcheck-package--required form))))

(defun caretcheck-package-after-loads ()
  "Decide which folders are the package's."
  (let (named folders)
    (dolist (path caretcheck-package--paths)
      (if (file-directory-p path)
          (push (file-name-as-directory path) folders)
        (push (file-name-directory path) named)))
    (setq caretcheck-package--roots (or (nreverse named) caretcheck-package--roots folders))
    (dolist (folder folders)
      (unless (member folder caretcheck-package--roots)
        (push folder caretcheck-package--others)))))

(defun caretcheck-package--deepest (file folders)
  "Return the longest of FOLDERS that has FILE in or under it, or \"\"."
  (let ((deepest ""))
    (dolist (folder folders deepest)
      (when (and (string-prefix-p folder file) (> (length folder) (length deepest)))
        (setq deepest folder)))))

(defun caretcheck-package-relative (file)
  "Return the name of FILE within the package, or nil if it is no part of it."
  (let ((root (caretcheck-package--deepest file caretcheck-package--roots)))
    (and (> (length root) (length (caretcheck-package--deepest file caretcheck-package--others)))
         (not (member file caretcheck-package--earlier))
         (substring file (length root)))))

(defun caretcheck-package-entries ()
  "Return the entries of `load-history' for the package's files, oldest first."
  (let (entries)
    (dolist (entry load-history entries)
      (when (and (stringp (car entry)) (caretcheck-package-relative (car entry)))
        (push entry entries)))))

(defun caretcheck-package-functions ()
  "Return the functions that the package defines."
  (let ((functions (copy-sequence caretcheck-package--inline)))
    (dolist (entry (caretcheck-package-entries))
      (dolist (item (cdr entry))
        (when (and (eq (car-safe item) 'defun) (fboundp (cdr item))
                   (not (autoloadp (symbol-function (cdr item)))))
          (push (cdr item) functions))))
    (delete-dups (nreverse functions))))

(defun caretcheck-package-commands ()
  "Return the commands that the package defines, less the aliases."
  (let ((functions (caretcheck-package-functions)) commands)
    (dolist (function functions (nreverse commands))
      (when (and (commandp function) (not (symbolp (symbol-function function))))
        (push function commands)))))

(provide 'caretcheck-package)
;;; caretcheck-package.el ends here
