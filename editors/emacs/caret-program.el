;;; caret-program.el --- Call the caretcheck program  -*- lexical-binding: t -*-

;;; Commentary:

;; The program does all the reading and writing of .caret files.

;;; Code:

(require 'json)

(defgroup caret nil
  "Tests of editing commands, with caretcheck."
  :group 'tools)

(defcustom caret-program "caretcheck"
  "The name or the path of the caretcheck program."
  :type 'string
  :risky t)

(defun caret-program ()
  "Return the path of the program, or signal that there is none."
  (or (executable-find caret-program)
      (user-error "There is no program `%s'; install it, or set `caret-program'" caret-program)))

(defun caret-program-call (verb arguments &optional input)
  "Run VERB with ARGUMENTS, and return its JSON as an alist.
INPUT is the text for its standard input.  In the result, an array
is a list, and null and false are nil.  Signal the program's error,
if it gives one."
  (let ((program (caret-program))
        (errors (make-temp-file "caretcheck"))
        (coding-system-for-read 'utf-8-unix)
        (coding-system-for-write 'utf-8-unix)
        (process-environment (copy-sequence process-environment)))
    ;; The tests are meant for this Emacs, which need not be the one on the PATH.
    (unless (getenv "CARETCHECK_EMACS")
      (setenv "CARETCHECK_EMACS" (expand-file-name invocation-name invocation-directory)))
    (unwind-protect
        (with-temp-buffer
          (apply #'call-process-region (or input "") nil program nil (list t errors) nil
                 verb "--json" arguments)
          (when (zerop (buffer-size))
            (insert-file-contents errors)
            (user-error "`%s %s' gave no result: %s" caret-program verb (buffer-string)))
          (goto-char (point-min))
          (let* ((json-object-type 'alist) (json-key-type 'symbol) (json-array-type 'list)
                 (json-false nil) (json-null nil)
                 (result (json-read)))
            (when (assq 'error result)
              (user-error "%s" (alist-get 'error result)))
            result))
      (delete-file errors))))

(provide 'caret-program)
;;; caret-program.el ends here
