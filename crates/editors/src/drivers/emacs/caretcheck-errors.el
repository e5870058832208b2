;;; caretcheck-errors.el --- Tell programming errors from refusals  -*- lexical-binding: t -*-

;;; Commentary:

;; Most conditions say which they are, but a plain `error' can be either.  Lisp code that calls
;; `error' or `signal' has chosen to refuse.  A primitive that signals it was given something that
;; it cannot use, which is a mistake of its caller.  The innermost frame tells the two apart.

;;; Code:

(require 'caretcheck-backtrace)
(require 'caretcheck-package)

(defconst caretcheck-errors--bugs
  '(args-out-of-range arith-error circular-list cl-assertion-failed cl-no-applicable-method
    cl-no-next-method cl-no-primary-method cyclic-function-indirection cyclic-variable-indirection
    invalid-function invalid-regexp invalid-slot-name invalid-slot-type no-catch recursion-error
    setting-constant trapping-constant type-mismatch unbound-slot void-function void-variable
    wrong-length-argument wrong-number-of-arguments wrong-type-argument)
  "The conditions that no command signals on purpose.")

(defconst caretcheck-errors--bug-messages
  (concat "\\`\\(?:"
          (regexp-opt '("Lisp nesting exceeds" "Variable binding depth exceeds"
                        "cl-ecase failed" "cl-etypecase failed" "Eager macro-expansion failure"
                        "Unknown rx " "Invalid rx "))
          "\\|No clause matching [`‘]\\|Keyword argument .* not one of \\)")
  "Matches the programming errors that Emacs's own macros report with `error'.")

(defconst caretcheck-errors--refusal-messages
  (regexp-opt '("The mark is not set now" "Negative repetition argument" "kbd macro"
                "Attempt to delete" "Cannot switch buffers" "Non-character input-event"
                "Command attempted to use minibuffer" "Trailing garbage following expression"
                "Window is dedicated" "There is no other window"
                "Window system frame should be used"))
  "Matches the plain errors by which primitives refuse what the user asked.")

(defvar caretcheck-errors--origins (make-hash-table :test #'eq :weakness 'key)
  "For the data of each plain error, `primitive' or `lisp'.
For that of a type error which is no fault of the command, `excused'.")

(defconst caretcheck-errors--indenters '(indent-sexp lisp-indent-line lisp-indent-calc-next)
  "Emacs's own functions that fail on odd text, whoever calls them.")

(defun caretcheck-errors--bug-condition-p (kind)
  "Return non-nil if no command signals the condition KIND on purpose."
  (let (bug)
    (dolist (condition (and (symbolp kind) (get kind 'error-conditions)) bug)
      (when (memq condition caretcheck-errors--bugs) (setq bug t)))))

(defun caretcheck-errors--excused-p (data)
  "Return non-nil if the type error with DATA is Emacs's way to refuse.
That is so for a repeat count below one, and when a package has Emacs
indent Lisp with too many closing brackets."
  (or (and (memq (car data) '(wholenump natnump)) (integerp (cadr data))
           (integerp current-prefix-arg) (< current-prefix-arg 1))
      (and (symbolp real-this-command) (caretcheck-package-added-p real-this-command)
           (catch 'found
             (mapbacktrace (lambda (_evaluated function &rest _)
                             (cond ((memq function caretcheck-errors--indenters) (throw 'found t))
                                   ;; The indenter may have called the package's own code.
                                   ((and (symbolp function) (caretcheck-package-added-p function))
                                    (throw 'found nil)))))))))

(defun caretcheck-errors-note (condition data)
  "Note what is signalling CONDITION with DATA.  This is a `signal-hook-function'."
  (when (or (memq condition '(error file-missing)) (caretcheck-errors--bug-condition-p condition))
    (caretcheck-backtrace-note condition data #'caretcheck-errors-note))
  (when (and (eq condition 'wrong-type-argument) (consp data) (caretcheck-errors--excused-p data))
    (puthash data 'excused caretcheck-errors--origins))
  ;; A handler that passes an error on signals the same data again.
  (when (and (eq condition 'error) (consp data) (not (gethash data caretcheck-errors--origins)))
    (let ((function (cadr (backtrace-frame 1 #'caretcheck-errors-note))))
      (puthash data (if (memq function '(error signal)) 'lisp 'primitive)
               caretcheck-errors--origins))))

(defun caretcheck-errors-bug-p (failure text)
  "Return non-nil if FAILURE, whose message is TEXT, is a programming error."
  (let ((case-fold-search nil))
    (pcase (car failure)
      ('error (or (string-match-p caretcheck-errors--bug-messages text)
                  (and (eq (gethash (cdr failure) caretcheck-errors--origins) 'primitive)
                       (not (string-match-p caretcheck-errors--refusal-messages text)))))
      ('wrong-type-argument (not (gethash (cdr failure) caretcheck-errors--origins)))
      ('file-missing (equal (car-safe (cdr failure)) "Cannot open load file"))
      (kind (caretcheck-errors--bug-condition-p kind)))))

(defun caretcheck-errors--logged ()
  "Empty the log, and return the first error of a hook in it, if any."
  (when (get-buffer "*Messages*")
    (with-current-buffer "*Messages*"
      (unless (zerop (buffer-size))
        (let ((text (buffer-string)) (inhibit-read-only t) deactivate-mark)
          (erase-buffer)
          (save-match-data
            (and (string-match
                  "^Error in \\(?:pre-command\\|post-command\\|minibuffer-exit\\)-hook (.*" text)
                 (match-string 0 text))))))))

(defun caretcheck-errors-watch-hooks (action)
  "Call ACTION, which runs the command loop, and fail if a hook there does.
The loop drops such a function from its hook and goes on, so only
a message shows what happened."
  (let ((message-log-max t))
    (unwind-protect (funcall action)
      (let ((text (caretcheck-errors--logged)))
        (when text
          (throw 'caretcheck-failed (if (string-search "(inhibited-interaction" text)
                                        '(inhibited-interaction)
                                      (list 'caretcheck-hook-error text))))))))

(provide 'caretcheck-errors)
;;; caretcheck-errors.el ends here
