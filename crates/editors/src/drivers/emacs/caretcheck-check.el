;;; caretcheck-check.el --- Find comparisons that a check drops  -*- lexical-binding: t -*-

;;; Commentary:

;; Only the last form of a check decides it, so a comparison before that could never fail.

;;; Code:

(defconst caretcheck-check--tests
  '(= /= < <= > >= eq eql equal equal-including-properties cl-equalp char-equal not null xor
    string= string< string> string-equal string-lessp string-greaterp string-equal-ignore-case
    string-prefix-p string-suffix-p string-match-p string-search string-empty-p string-blank-p
    length= length< length> memq memql member assq assoc rassq rassoc seq-contains-p seq-empty-p
    looking-at-p bobp eobp bolp eolp region-active-p use-region-p buffer-modified-p
    buffer-narrowed-p buffer-live-p derived-mode-p boundp fboundp bound-and-true-p featurep
    local-variable-p get-text-property get-char-property zerop natnump cl-plusp cl-minusp cl-oddp
    cl-evenp cl-typep atom consp listp stringp symbolp numberp integerp markerp overlayp vectorp
    functionp commandp)
  "The functions that are called only for their answer.")

(defconst caretcheck-check--matchers '(looking-at looking-back string-match)
  "The tests that also set the match data.")

(defun caretcheck-check--body (form)
  "Return the forms that FORM evaluates in order, for the value of the last."
  (pcase (car-safe form)
    ((or 'progn 'save-excursion 'save-restriction 'save-match-data 'save-current-buffer
         'save-mark-and-excursion 'save-window-excursion 'with-temp-buffer 'ignore-errors)
     (cdr form))
    ((or 'let 'let* 'letrec 'pcase-let 'pcase-let* 'when 'unless 'when-let 'when-let*
         'with-current-buffer 'with-syntax-table 'dolist 'dotimes 'while)
     (cddr form))
    ('if (nthcdr 3 form))))

(defun caretcheck-check--test-p (form tests)
  "Return non-nil if the value of FORM is that of a variable or of one of TESTS."
  (cond ((symbolp form) (not (booleanp form)))
        ((atom form) nil)
        ((memq (car form) '(and or)) (caretcheck-check--test-p (car (last form)) tests))
        ((memq (car form) tests))
        ((and (eq (car form) 'if) (caretcheck-check--test-p (nth 2 form) tests)))
        (t (caretcheck-check--test-p (car (last (caretcheck-check--body form))) tests))))

(defun caretcheck-check--find (form tests)
  "Return a form within FORM that is one of TESTS, and whose value is unused."
  (when (and (proper-list-p form) (not (memq (car form) '(quote function \`))))
    (let ((body (caretcheck-check--body form)) found)
      (dolist (part (if (memq (car form) '(dolist dotimes while)) body (butlast body)))
        (when (and (not found) (caretcheck-check--test-p part tests))
          (setq found part)))
      (dolist (part form found)
        (setq found (or found (caretcheck-check--find part tests)))))))

(defun caretcheck-check-dropped (form code)
  "Return a comparison whose value the check FORM drops, if any.
CODE is the text of FORM."
  (caretcheck-check--find form (if (string-match-p "(match-\\|(replace-match" code)
                                   caretcheck-check--tests
                                 (append caretcheck-check--matchers caretcheck-check--tests))))

(provide 'caretcheck-check)
;;; caretcheck-check.el ends here
