;;; caretcheck-backtrace.el --- Where in the package a crash happened  -*- lexical-binding: t -*-

;;; Commentary:

;; Emacs keeps no line numbers.  But the frames of interpreted code hold the very forms that are
;; being evaluated, so the third call of `car' in a definition is taken for the third in its text.
;; Compiled code shows only which function it called, and the first such call is taken.

;;; Code:

(require 'caretcheck-package)

(defconst caretcheck-backtrace--most-frames 400 "How many of the innermost frames are kept.")
(defconst caretcheck-backtrace--most-places 5 "How many functions a backtrace shows.")

(defvar caretcheck-backtrace--frames (make-hash-table :test #'eq :weakness 'key)
  "For the data of each error, its frames as lists (EVALUATED FUNCTION ARGUMENTS).")
(defvar caretcheck-backtrace--definitions (make-hash-table :test #'equal)
  "For each cons (FILE . FUNCTION), where its definition is, or nil.")
(defvar caretcheck-backtrace--latest nil "The condition and the frames of the latest error.")

(defun caretcheck-backtrace-note (condition data base)
  "Keep the frames outside the function BASE, for the error CONDITION with DATA."
  ;; A handler that passes an error on signals the same data again.
  (unless (and (consp data) (gethash data caretcheck-backtrace--frames))
    (let ((room caretcheck-backtrace--most-frames) frames)
      (catch 'caretcheck-backtrace-full
        (mapbacktrace (lambda (evaluated function arguments _flags)
                        (push (list evaluated function arguments) frames)
                        (when (zerop (setq room (1- room))) (throw 'caretcheck-backtrace-full nil)))
                      base))
      (setq frames (cdr (nreverse frames))
            caretcheck-backtrace--latest (cons condition frames))
      (when (consp data) (puthash data frames caretcheck-backtrace--frames)))))

(defun caretcheck-backtrace--forms (function)
  "Return every list in the definition of FUNCTION, in the order of its text."
  (let* ((definition (advice--cd*r (symbol-function function)))
         (pending (cond ((eq (car-safe definition) 'closure) (nthcdr 3 definition))
                        ((consp definition) (cddr definition))
                        ((and (functionp definition) (not (subrp definition))
                              (not (symbolp definition)) (listp (aref definition 1)))
                         (cons (interactive-form definition) (aref definition 1)))))
         forms)
    (while pending
      (let ((form (pop pending)))
        (when (and (consp form) (proper-list-p form) (not (eq (car form) 'quote)))
          (push form forms)
          (setq pending (append form pending)))))
    (nreverse forms)))

(defun caretcheck-backtrace--call-within (parent callee)
  "Return the part of the form PARENT that made the frame CALLEE, if any did."
  (let (calls)
    (dolist (part (cdr parent))
      ;; The parts of `let' and `cond' are one or two lists deeper.
      (dolist (form (cons part (and (memq (car parent) '(let let* cond)) (proper-list-p part)
                                    (apply #'append part (mapcar (lambda (it) (and (proper-list-p it) it))
                                                                 part)))))
        (when (and (consp form) (eq (car form) (nth 1 callee))) (push form calls))))
    (car (last calls))))

(defun caretcheck-backtrace--candidates (function inner)
  "Return the forms that FUNCTION was in, as (HEAD FORM ALIKE), innermost first.
INNER has the frames within its own, innermost first.  ALIKE has
the forms of the definition that start with HEAD, if FORM is known."
  (let ((forms (caretcheck-backtrace--forms function)) callee candidates)
    (let ((add (lambda (head form)
                 (let (alike)
                   (dolist (other forms) (when (eq (car other) head) (push other alike)))
                   (push (list head form (nreverse alike)) candidates)))))
      (dolist (frame inner)
        (let (own)
          (unless (car frame)
            (dolist (form forms)
              (when (and (cdr form) (eq (cdr form) (nth 2 frame))) (setq own form))))
          (when own
            (when (and callee (not candidates))
              (funcall add (nth 1 callee) (caretcheck-backtrace--call-within own callee)))
            (funcall add (car own) own))
          (setq callee frame)))
      (when (and callee (not candidates)) (funcall add (nth 1 callee) nil)))
    (nreverse candidates)))

(defun caretcheck-backtrace--search (regexp start end)
  "Return where REGEXP matches in code between START and END."
  (let (state places (parsed start))
    (goto-char start)
    (while (re-search-forward regexp end t)
      (let ((place (match-beginning 0)))
        (setq state (save-excursion (parse-partial-sexp parsed place nil nil state))
              parsed place)
        (unless (nth 8 state) (push place places))))
    (nreverse places)))

(defun caretcheck-backtrace--place (candidate start end)
  "Return where CANDIDATE is in the definition between START and END, if it is."
  (pcase-let* ((`(,head ,form ,alike) candidate)
               (places (and (symbolp head)
                            (caretcheck-backtrace--search
                             (concat "(" (regexp-quote (symbol-name head)) "\\_>") start end))))
    (cond ((and form (= (length places) (length alike)))
           (nth (- (length alike) (length (memq form alike))) places))
          ((and form (catch 'found
                       (dolist (place places)
                         (goto-char place)
                         (when (equal (read (current-buffer)) form) (throw 'found place))))))
          ;; A macro may have made this `if' or `let'.
          ((not (special-form-p head)) (car places)))))

(defun caretcheck-backtrace--buffer (file)
  "Return a buffer with the text of FILE."
  (with-current-buffer (get-buffer-create (concat " *caretcheck " file) t)
    (when (zerop (buffer-size))
      (insert-file-contents file)
      (set-syntax-table emacs-lisp-mode-syntax-table)
      (setq-local parse-sexp-ignore-comments t
                  case-fold-search nil))
    (current-buffer)))

(defun caretcheck-backtrace--find (function)
  "Return (START END LINE) for the definition of FUNCTION in this buffer, if any."
  (let ((name (symbol-name function)) found)
    ;; The last definition is the one that holds.  Searching for the name alone is much quicker.
    (dolist (head '("^[ \t]*(\\(?:cl-\\)?def\\(?:un\\|subst\\|macro\\)\\*?[ \t\n]+"
                    "^(\\S-*def\\S-*[ \t\n]+'?")
                  found)
      (goto-char (point-max))
      (while (and (not found) (search-backward name nil t))
        (save-excursion
          (skip-chars-backward " \t\n'")
          (forward-line 0)
          (when (looking-at-p (concat head (regexp-quote name) "\\_>"))
            (setq found (list (point) (scan-sexps (point) 1) (line-number-at-pos)))))))))

(defun caretcheck-backtrace--definition (file function)
  "Return (START END LINE) for the definition of FUNCTION in FILE, if any."
  (let ((known (gethash (cons file function) caretcheck-backtrace--definitions 'unknown)))
    (if (not (eq known 'unknown))
        known
      (with-current-buffer (caretcheck-backtrace--buffer file)
        (puthash (cons file function) (caretcheck-backtrace--find function)
                 caretcheck-backtrace--definitions)))))

(defun caretcheck-backtrace-source (function)
  "Return the form that defines FUNCTION in the package's source, if that is found."
  (ignore-errors
    (let* ((file (caretcheck-package-source function))
           (start (and file (car (caretcheck-backtrace--definition file function)))))
      (when start
        (with-current-buffer (caretcheck-backtrace--buffer file)
          (goto-char start)
          (read (current-buffer)))))))

(defun caretcheck-backtrace--line (file function inner)
  "Return the line of FILE that FUNCTION was at, with the frames INNER within it."
  (pcase (caretcheck-backtrace--definition file function)
    (`(,start ,end ,line)
     (with-current-buffer (caretcheck-backtrace--buffer file)
       (let (place)
         (dolist (candidate (caretcheck-backtrace--candidates function inner))
           (setq place (or place (caretcheck-backtrace--place candidate start end))))
         (save-restriction
           (narrow-to-region start end)
           (+ line -1 (line-number-at-pos (or place start)))))))))

(defun caretcheck-backtrace--places (frames &optional most-repeats)
  "Return a cons (FUNCTION . \"FILE:LINE\") for the package's innermost FRAMES.
Stop once places have come again MOST-REPEATS times, if that is given."
  (let ((repeats 0) inner places)
    (while (and frames (< (length places) caretcheck-backtrace--most-places)
                (not (eql repeats most-repeats)))
      (let* ((frame (pop frames))
             ;; An interactive form is evaluated before its command has a frame.
             (function (if (and (eq (nth 1 frame) 'call-interactively) (car frame) (not places))
                           (car (nth 2 frame))
                         (and (car frame) (nth 1 frame))))
             (file (and function (symbolp function) (caretcheck-package-source function)))
             (line (and file (ignore-errors
                               (caretcheck-backtrace--line file function (reverse inner))))))
        (when line
          (let ((place (cons function (format "%s:%d" (caretcheck-package-relative file) line))))
            (if (member place places) (setq repeats (1+ repeats)) (push place places)))
          (setq inner nil))
        (push frame inner)))
    (nreverse places)))

(defun caretcheck-backtrace--cycle-places (frames)
  "Return the places in FRAMES of an endless recursion.
It may be stopped anywhere, so they start at the function of its
cycle whose name comes first."
  (let ((functions (mapcar #'cadr frames)) first)
    (dolist (function functions)
      (when (and (symbolp function) (or (not first) (string< function first))
                 (caretcheck-package-source function)
                 (memq function (cdr (memq function (cdr (memq function functions))))))
        (setq first function)))
    (let* ((skipped (if first (- (length functions) (length (cdr (memq first functions)))) 0))
           (places (caretcheck-backtrace--places (nthcdr skipped frames) 10)))
      (or (memq (assq first places) places) places))))

(defun caretcheck-backtrace-describe (failure text)
  "Say where FAILURE, whose message is TEXT, happened.
Return \"\" if that is outside the package."
  (let* ((latest caretcheck-backtrace--latest)
         (frames (cond ((eq (car failure) 'caretcheck-hook-error)
                        (and (string-search (format "(%s" (car latest)) (cadr failure)) (cdr latest)))
                       ((consp (cdr failure)) (gethash (cdr failure) caretcheck-backtrace--frames))
                       ((eq (car failure) (car latest)) (cdr latest))))
         (endless (string-match-p "\\`\\(?:Lisp nesting\\|Variable binding depth\\) exceeds"
                                  text))
         (places (save-match-data (if endless
                                      (caretcheck-backtrace--cycle-places frames)
                                    (caretcheck-backtrace--places frames)))))
    ;; The fault is the caller's, and the function that it called never began.
    (when (and (eq (car failure) 'wrong-number-of-arguments) (cdr places)
               (eq (caar places) (nth 1 (car frames))))
      (pop places))
    (if (not places)
        ""
      (concat ", at " (cdar places)
              (mapconcat (lambda (place) (format "\n  in %s, %s" (car place) (cdr place)))
                         places "")))))

(provide 'caretcheck-backtrace)
;;; caretcheck-backtrace.el ends here
