;;; stand-in.el --- Run carettest forms as ERT tests  -*- lexical-binding: t -*-

;;; Commentary:

;; A model of the behaviour that docs/convert.md describes, so that a file's verdicts can be had
;; from ERT without carettest, which is under another licence.

;;; Code:

(require 'ert)

(defun stand-in--fill (text markers)
  "Insert TEXT, take MARKERS out of it, and return where each first stood."
  (insert text)
  (goto-char 1)
  (let (places)
    (while (re-search-forward (regexp-opt markers) nil t)
      (push (cons (downcase (match-string 0)) (match-beginning 0)) places)
      (replace-match ""))
    (mapcar (lambda (marker) (cdr (assoc marker (reverse places)))) markers)))

(defun stand-in--within (text markers keys body)
  "Start from TEXT with MARKERS and the plist KEYS, and call BODY.
It gets the places of the markers after the first two."
  (let ((transient-mark-mode (cadr (or (memq :transient-mark-mode keys) '(nil t)))))
    (with-temp-buffer
      (pcase-let ((`(,point ,mark . ,others) (stand-in--fill text markers)))
        (set-buffer-modified-p (> (buffer-size) 0))
        (goto-char (or point (point-max)))
        (when mark (set-mark mark) (activate-mark))
        (eval (plist-get keys :setup) t)
        (apply body others)))))

(defun stand-in--markers (keys)
  "Return the markers for point and mark that the plist KEYS asks for."
  (list (or (plist-get keys :point-marker) "<p>") (or (plist-get keys :mark-marker) "<m>")))

(defun stand-in--shown (point mark)
  "Return the buffer with the markers POINT and MARK in it."
  (mapconcat (lambda (at)
               (concat (and (= at (point)) point)
                       (and mark-active (= at (mark t)) mark)
                       (and (char-after at) (string (char-after at)))))
             (number-sequence 1 (point-max)) ""))

(defun stand-in--test (name keys form)
  "Return the ERT test NAME of FORM, with the result that the plist KEYS expects."
  `(ert-deftest ,name () :expected-result ,(or (plist-get keys :expected-result) :passed) ,form))

(defmacro carettest-tesmo-test (name text function &rest keys)
  "Test, as NAME, where FUNCTION leaves point and mark in TEXT.  KEYS is a plist."
  (pcase-let ((`(,p0 ,p1) (or (plist-get keys :points) '("<p0>" "<p1>")))
              (`(,m0 ,m1) (or (plist-get keys :marks) '("<m0>" "<m1>"))))
    (stand-in--test name keys
                    `(stand-in--within ,text '(,p0 ,m0 ,p1 ,m1) ',keys
                                       (lambda (point mark)
                                         (funcall ,function)
                                         (should (eq (point) (or point (point))))
                                         (should (eq mark (and mark-active (mark t)))))))))

(defmacro carettest-tesmut-test (name &rest keys)
  "Test, as NAME, the states that functions lead to.  KEYS is a plist."
  (unless (keywordp (car keys))
    (setq keys `(:before ,(pop keys) :after ,(pop keys) :function ,(pop keys) ,@keys)))
  (stand-in--test
   name keys
   `(let ((states ,(or (plist-get keys :buffer-states)
                       `(list ,(plist-get keys :before) ,(plist-get keys :after))))
          (markers (stand-in--markers ',keys)))
      (stand-in--within
       (pop states) markers ',keys
       (lambda ()
         (dolist (step ,(or (plist-get keys :functions) `(list ,(plist-get keys :function))))
           (funcall (if (commandp (and (symbolp step) step)) #'call-interactively #'funcall) step)
           (should (equal (pop states) (apply #'stand-in--shown markers)))))))))

(defun stand-in--split (arguments)
  "Return the plist that ARGUMENTS starts with, consed on the rest."
  (let (keys)
    (while (keywordp (car arguments))
      (setq keys `(,(pop arguments) ,(pop arguments) ,@keys)))
    (cons keys arguments)))

(defmacro carettest-with-tesprop-buffer (text &rest arguments)
  "Start from TEXT, and evaluate the forms that follow the plist in ARGUMENTS."
  (pcase-let ((`(,keys . ,forms) (stand-in--split arguments)))
    `(stand-in--within ,text (stand-in--markers ',keys) ',keys (lambda () ,@forms))))

(defmacro carettest-tesprop (name text &rest arguments)
  "Test, as NAME, in TEXT, the forms after the plist in ARGUMENTS."
  (pcase-let ((`(,keys . ,forms) (stand-in--split arguments)))
    (stand-in--test name nil `(carettest-with-tesprop-buffer
                               ,text ,@keys ,@(mapcar (lambda (form) `(should ,form)) forms)))))

(defun stand-in-report ()
  "Run every test, and print its name and its status in caretcheck's words."
  (dolist (test (ert-select-tests t t))
    (let ((result (ert-run-test test)))
      (princ (format "%s %s\n" (ert-test-name test)
                     (cond ((ert-test-quit-p result) "quit")
                           ((not (ert-test-result-expected-p test result)) "failed")
                           ((ert-test-passed-p result) "passed")
                           (t "xfailed")))))))

(mapc #'provide '(carettest-tesmo carettest-tesmut carettest-tesprop))
;;; stand-in.el ends here
