;;; caretcheck-reset.el --- Put back what a case changed  -*- lexical-binding: t -*-

;;; Commentary:

;; The baseline holds the global value of every variable.  Comparing them all, a sweep, takes
;; longer than most cases do, so those that were ever found changed are kept on a short list,
;; which is put back after each case.  The server decides when to sweep.
;;
;; Data that is changed in place is left to caretcheck-objects.el, which works the same way.
;;
;; Libraries cannot be unloaded, so what loading one changes becomes part of the baseline.

;;; Code:

(require 'caretcheck-objects)

(defconst caretcheck-reset--void (make-symbol "void")
  "Stands for the value of a variable that has none.")

(defvar caretcheck-reset--entries (make-hash-table :test #'eq)
  "The baseline: for each variable, a cons (SYMBOL . VALUE).")

(defvar caretcheck-reset--unchanged nil "The entries that no case has changed so far.")
(defvar caretcheck-reset--changed nil "The entries that some case has changed.")
(defvar caretcheck-reset--symbols nil "Lists (SYMBOL FUNCTION PLIST) to put back after this case.")
(defvar caretcheck-reset--journal nil "Functions that each undo one change of this case.")
(defvar caretcheck-reset--buffers nil "The buffers that outlive a case.")
(defvar caretcheck-reset--processes nil "The processes that outlive a case.")
(defvar caretcheck-reset--load-depth 0 "How many loads are under way.")
(defvar caretcheck-reset--before-load nil "How things stood when the load began.")
(defvar caretcheck-reset--properties nil "Lists (SYMBOL PROPERTY [VALUE]) to put back.")

(defsubst caretcheck-reset--value (symbol)
  "Return the global value of SYMBOL."
  (if (default-boundp symbol) (default-value symbol) caretcheck-reset--void))

(defun caretcheck-reset-symbols ()
  "Return a table with a cons (BOUND . FUNCTION) for every symbol."
  (let ((table (make-hash-table :test #'eq :size 25000)))
    (mapatoms (lambda (symbol)
                (puthash symbol (cons (default-boundp symbol) (symbol-function symbol)) table)))
    table))

(defun caretcheck-reset--watch-definitions (before)
  "Watch the data of what was defined since the table of symbols BEFORE."
  (let (symbols values)
    (mapatoms (lambda (symbol)
                (let* ((old (gethash symbol before))
                       (entry (and (not (car old)) (gethash symbol caretcheck-reset--entries)))
                       (variable (and entry (not (eq (cdr entry) caretcheck-reset--void)))))
                  (when variable (push (cdr entry) values))
                  (when (or variable (not (eq (symbol-function symbol) (cdr old))))
                    (push symbol symbols)))))
    (caretcheck-objects-watch values symbols)))

(defun caretcheck-reset--values ()
  "Return a table of the global value of every variable."
  (let ((table (make-hash-table :test #'eq :size 6000)))
    (mapatoms (lambda (symbol)
                (when (and (default-boundp symbol) (not (keywordp symbol)))
                  (puthash symbol (default-value symbol) table))))
    table))

(defun caretcheck-reset--record (symbol value)
  "Make VALUE the baseline of SYMBOL."
  (let ((entry (gethash symbol caretcheck-reset--entries)))
    (cond (entry (setcdr entry value))
          ((or (not (eq symbol (indirect-variable symbol)))
               (memq symbol '(gcs-done gc-elapsed))
               (string-suffix-p "-consed" (symbol-name symbol))
               (string-match-p
                "\\`caretcheck-\\(reset\\|objects\\|case\\|coverage\\|package\\|backtrace\\|server\\)--"
                (symbol-name symbol))))
          (t (push (puthash symbol (cons symbol value) caretcheck-reset--entries)
                   caretcheck-reset--unchanged)))))

(defun caretcheck-reset--restore (entry)
  "Give the variable of ENTRY its baseline.  Return non-nil if it had lost it."
  (unless (eql (caretcheck-reset--value (car entry)) (cdr entry))
    ;; A few variables are read-only, though Emacs itself changes them.
    (ignore-errors
      (if (eq (cdr entry) caretcheck-reset--void)
          (makunbound (car entry))
        (set-default (car entry) (cdr entry))))
    t))

(defun caretcheck-reset-all ()
  "Put back every variable and object.
Return non-nil if `caretcheck-reset-known' had missed any."
  (let (missed)
    (dolist (entry caretcheck-reset--unchanged)
      (when (and (not (eq (caretcheck-reset--value (car entry)) (cdr entry)))
                 (caretcheck-reset--restore entry))
        (push entry missed)))
    (dolist (entry missed)
      (setq caretcheck-reset--unchanged (delq entry caretcheck-reset--unchanged))
      (push entry caretcheck-reset--changed))
    (or (caretcheck-objects-restore-rest) missed)))

(defun caretcheck-reset-known ()
  "Undo what cases are known to change."
  (dolist (process (process-list))
    (unless (memq process caretcheck-reset--processes)
      (delete-process process)))
  (unless (equal (buffer-list) caretcheck-reset--buffers)
    (caretcheck-reset--kill-new-buffers))
  (unless (eq (selected-window) (frame-root-window))
    (let ((ignore-window-parameters t))
      (delete-other-windows (frame-first-window))))
  (while caretcheck-reset--journal
    (let ((caretcheck-reset--load-depth 1))
      (ignore-errors (funcall (pop caretcheck-reset--journal)))))
  (while caretcheck-reset--properties
    (apply #'caretcheck-reset--restore-property (pop caretcheck-reset--properties)))
  (while caretcheck-reset--symbols
    (pcase-let ((`(,symbol ,function ,plist) (pop caretcheck-reset--symbols)))
      (unless (eq (symbol-function symbol) function) (fset symbol function))
      (unless (equal (symbol-plist symbol) plist) (setplist symbol plist))))
  (caretcheck-objects-restore-known)
  (dolist (entry caretcheck-reset--changed)
    (unless (eq (caretcheck-reset--value (car entry)) (cdr entry))
      (caretcheck-reset--restore entry))))

(defun caretcheck-reset-kill-buffer (buffer)
  "Kill BUFFER, with no questions."
  (when (buffer-live-p buffer)
    (set-buffer buffer)
    (restore-buffer-modified-p nil)
    (let (kill-buffer-query-functions kill-buffer-hook)
      (kill-buffer buffer))))

(defun caretcheck-reset--kill-new-buffers ()
  "Kill the buffers that the case made, but for hidden ones of Emacs."
  (dolist (buffer (buffer-list))
    (unless (or (memq buffer caretcheck-reset--buffers)
                (string-prefix-p " *" (or (buffer-name buffer) "")))
      (caretcheck-reset-kill-buffer buffer)))
  (setq caretcheck-reset--buffers (buffer-list)))

(defun caretcheck-reset-guard (symbols)
  "Arrange to undo what a test's code, which names SYMBOLS, defines."
  (dolist (symbol symbols)
    (let ((entry (gethash symbol caretcheck-reset--entries)))
      (cond (entry (caretcheck-objects-watch-variable symbol (cdr entry)))
            ((not (default-boundp symbol))
             (caretcheck-reset--record symbol caretcheck-reset--void))))
    (push (list symbol (symbol-function symbol) (copy-sequence (symbol-plist symbol)))
          caretcheck-reset--symbols)))

;;;; Tables that are changed in place

(defun caretcheck-reset-tables-changed-p ()
  "Return non-nil if this case has changed a keymap, a syntax table or an abbrev."
  (and caretcheck-reset--journal t))

(defun caretcheck-reset--note-property (symbol property &rest _)
  "Arrange to give SYMBOL its present PROPERTY again."
  (when (and (zerop caretcheck-reset--load-depth) (symbolp symbol))
    (let ((old (plist-member (symbol-plist symbol) property)))
      (push `(,symbol ,property ,@(and old (list (cadr old)))) caretcheck-reset--properties))))

(defun caretcheck-reset--restore-property (symbol property &rest value)
  "Give SYMBOL the PROPERTY that is in the list VALUE, or none if that is empty."
  (if value
      (setplist symbol (plist-put (symbol-plist symbol) property (car value)))
    (let* ((head (cons nil (symbol-plist symbol))) (before head))
      (while (and (cdr before) (not (eq (cadr before) property)))
        (setq before (cddr before)))
      (when (cdr before) (setcdr before (nthcdr 3 before)))
      (setplist symbol (cdr head)))))

(defun caretcheck-reset--note-key (keymap key &rest _)
  "Arrange to give KEY its present binding in KEYMAP again."
  (when (and (zerop caretcheck-reset--load-depth) (keymapp keymap))
    (let ((binding (ignore-errors (lookup-key keymap key))))
      (push (lambda () (define-key keymap key (if (numberp binding) nil binding)))
            caretcheck-reset--journal))))

(defun caretcheck-reset--note-syntax (chars _syntax &optional table)
  "Arrange to give CHARS, one or a range, their present syntax in TABLE again."
  (when (zerop caretcheck-reset--load-depth)
    (let* ((table (or table (syntax-table)))
           (copy (copy-sequence table)))
      (push (lambda ()
              (set-char-table-range table chars nil)
              (set-char-table-parent copy nil)
              (map-char-table (lambda (range syntax) (set-char-table-range table range syntax))
                              copy))
            caretcheck-reset--journal))))

(defun caretcheck-reset--note-abbrev (table name &rest _)
  "Arrange to give the abbrev NAME its present meaning in TABLE again."
  (when (zerop caretcheck-reset--load-depth)
    (let* ((abbrev (intern name table))
           (saved (list (and (boundp abbrev) (symbol-value abbrev))
                        (symbol-function abbrev)
                        (copy-sequence (symbol-plist abbrev)))))
      (push (lambda ()
              (set abbrev (pop saved))
              (fset abbrev (pop saved))
              (setplist abbrev (pop saved)))
            caretcheck-reset--journal))))

(defun caretcheck-reset--trim-depths (hook &rest _)
  "Forget the earlier depths of the function that was just added to HOOK.
Emacs 28 keeps one for each call, which slows every later case."
  (let ((depths (get hook 'hook--depth-alist)))
    (when (consp depths)
      (setcdr depths (assq-delete-all (caar depths) (cdr depths))))))

(defun caretcheck-reset--watch-tables ()
  "Keep a journal of changes to keymaps, syntax tables, abbrevs and properties."
  (when (< emacs-major-version 29)
    (advice-add 'add-hook :after #'caretcheck-reset--trim-depths))
  (dolist (setter '(put function-put cl-remprop))
    (advice-add setter :before #'caretcheck-reset--note-property))
  (advice-add 'define-abbrev :before #'caretcheck-reset--note-abbrev)
  (advice-add 'modify-syntax-entry :before #'caretcheck-reset--note-syntax)
  (advice-add 'define-key :before #'caretcheck-reset--note-key)
  ;; These may be native code, which calls `define-key' without its advice.
  (advice-add 'global-set-key :before
              (lambda (key &rest _) (caretcheck-reset--note-key (current-global-map) key)))
  (advice-add 'local-set-key :before
              (lambda (key &rest _) (caretcheck-reset--note-key (current-local-map) key)))
  (advice-add 'keymap-set :before
              (lambda (keymap key &rest _) (caretcheck-reset--note-key keymap (kbd key)))))

;;;; Loads

(defun caretcheck-reset--begin-load ()
  "Note how things stand, to tell the load's changes from those of the case."
  (let (untouched)
    (dolist (saved caretcheck-reset--symbols)
      (when (equal (cdr saved) (list (symbol-function (car saved)) (symbol-plist (car saved))))
        (push saved untouched)))
    (setq caretcheck-reset--before-load
          (list (caretcheck-reset--values) untouched (caretcheck-reset-symbols)
                (caretcheck-objects-differing)))))

(defun caretcheck-reset--end-load ()
  "Make what the load changed part of the baseline."
  (pcase-let ((`(,before ,untouched ,symbols ,objects) caretcheck-reset--before-load))
    (maphash (lambda (symbol value)
               (unless (eql value (gethash symbol before caretcheck-reset--void))
                 (ignore-error void-variable
                   (caretcheck-reset--record symbol (default-toplevel-value symbol)))))
             (caretcheck-reset--values))
    (caretcheck-objects-keep-changes objects)
    (caretcheck-reset--watch-definitions symbols)
    (dolist (saved untouched)
      (setcdr saved (list (symbol-function (car saved))
                          (copy-sequence (symbol-plist (car saved))))))))

(defun caretcheck-reset--watch-load (_symbol _value operation _buffer)
  "Follow loads by each OPERATION on `load-in-progress', which autoloads bind too."
  (pcase operation
    ('let (when (= 1 (setq caretcheck-reset--load-depth (1+ caretcheck-reset--load-depth)))
            (caretcheck-reset--begin-load)))
    ('unlet (when (= 0 (setq caretcheck-reset--load-depth (1- caretcheck-reset--load-depth)))
              (caretcheck-reset--end-load)))))

(defun caretcheck-reset-set-baseline (pristine)
  "Make the present the baseline.
PRISTINE has the symbols of Emacs itself.  Others are also watched
for changes in place, and for becoming variables."
  (maphash #'caretcheck-reset--record (caretcheck-reset--values))
  (caretcheck-reset--watch-definitions pristine)
  (caretcheck-reset--watch-tables)
  (advice-add 'do-after-load-evaluation :around
              (lambda (evaluate file) (let ((load-in-progress t)) (funcall evaluate file))))
  ;; That advice is part of the baseline, but its code is not the user's.
  (caretcheck-objects-keep-changes nil)
  (setq caretcheck-reset--properties nil)
  (mapatoms (lambda (symbol)
              (unless (or (gethash symbol pristine) (default-boundp symbol))
                (caretcheck-reset--record symbol caretcheck-reset--void))))
  (setq caretcheck-reset--buffers (buffer-list)
        caretcheck-reset--processes (process-list))
  (add-variable-watcher 'load-in-progress #'caretcheck-reset--watch-load))

(provide 'caretcheck-reset)
;;; caretcheck-reset.el ends here
