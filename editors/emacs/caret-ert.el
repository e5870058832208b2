;;; caret-ert.el --- Run .caret tests under ERT  -*- lexical-binding: t -*-

;;; Commentary:

;; In a file of ERT tests:
;;
;;   (require 'caret-ert)
;;   (caret-ert-deftests "words.caret")
;;
;; The tests still run in an Emacs of their own, on the target that their file names.

;;; Code:

(require 'caret-program)
(require 'cl-lib)
(require 'ert)
(require 'seq)
(require 'subr-x)

(defvar caret-ert--results nil
  "The run of ERT that is going on, followed by each file and its results.")

(defun caret-ert--run (file &rest options)
  "Run the tests of FILE with OPTIONS, and return their results."
  (alist-get 'tests (caret-program-call "test" (append options (list file)))))

(defun caret-ert--results (file name)
  "Return results from FILE that include those of the tests called NAME.
Starting a target takes longer than most tests do, so a file is run
only once in each run of ERT."
  (let ((run (bound-and-true-p ert--current-run-stats)))
    (if (not run)
        (caret-ert--run file (concat "--filter=" name))
      (unless (eq run (car caret-ert--results))
        (setq caret-ert--results (list run)))
      (cdr (or (assoc file (cdr caret-ert--results))
               (car (push (cons file (caret-ert--run file)) (cdr caret-ert--results))))))))

(defun caret-ert--check (file name earlier)
  "Pass, fail or skip as the test NAME of FILE does.
EARLIER is the number of tests above it that have the same name."
  (let-alist (nth earlier (seq-filter (lambda (result) (equal (alist-get 'name result) name))
                                      (caret-ert--results file name)))
    (pcase .status
      ("passed")
      ("skipped" (ert-skip .message))
      ("xfailed" (ert-skip (concat "failed as expected: " .message)))
      ("failed" (ert-info ((format "%s:%d: %s\n%s" file .line name .message) :prefix "")
                  (ert-fail (string-trim (car (split-string .message "\n"))))))
      (_ (error "%s no longer has the test `%s'" file name)))))

;;;###autoload
(defun caret-ert-deftests (&rest paths)
  "Define an ERT test for each test in PATHS, and return their names.
PATHS are .caret files, or folders to search for them.  They start at
the folder of the file that has this call, which is also the default.

The test \"kill a word\" of words.caret is `caret/words/kill-a-word'.
All have the tag `caret'."
  (let* ((default-directory (if load-file-name (file-name-directory load-file-name) default-directory))
         (paths (mapcar #'expand-file-name (or paths '("."))))
         (namesakes (make-hash-table :test #'equal))
         (taken (make-hash-table :test #'equal)))
    (mapcar
     (lambda (test)
       (let* ((file (alist-get 'file test))
              (name (alist-get 'name test))
              (earlier (1- (cl-incf (gethash (cons file name) namesakes 0))))
              (stem (format "caret/%s/%s" (file-name-sans-extension (file-relative-name file))
                            (replace-regexp-in-string "[ \t]+" "-" name)))
              (number (cl-incf (gethash stem taken 0)))
              (symbol (intern (if (= number 1) stem (format "%s<%d>" stem number)))))
         (ert-set-test symbol (make-ert-test :name symbol :documentation name :tags '(caret)
                                             :body (lambda () (caret-ert--check file name earlier))))
         symbol))
     (or (alist-get 'tests (caret-program-call "list" paths))
         (user-error "There are no tests in %s" (string-join paths ", "))))))

(provide 'caret-ert)
;;; caret-ert.el ends here
