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
(defvar caretcheck-reset--keys-changed nil "Whether this case has changed an older keymap.")
(defvar caretcheck-reset--copied-keymaps nil "The keymaps that this case has made by copying.")
(defvar caretcheck-reset--buffers nil "The buffers that outlive a case.")
(defvar caretcheck-reset--processes nil "The processes that outlive a case.")
(defvar caretcheck-reset--load-depth 0 "How many loads are under way.")
(defvar caretcheck-reset--before-load nil "How things stood when the load began.")
(defvar caretcheck-reset--cells (make-hash-table :test #'eq :size 40000)
  "For each symbol, a cons (VALUE . FUNCTION) from when the load began.")
(defvar caretcheck-reset--properties nil "Lists (SYMBOL PROPERTY [VALUE]) to put back.")

(defsubst caretcheck-reset--value (symbol)
  "Return the global value of SYMBOL."
  (if (default-boundp symbol) (default-value symbol) caretcheck-reset--void))

(defun caretcheck-reset-note-symbols ()
  "Note the value and the function of every symbol."
  (let ((cells caretcheck-reset--cells))
    (mapatoms (lambda (symbol)
                (let ((cell (or (gethash symbol cells) (puthash symbol (list nil) cells))))
                  (setcar cell (caretcheck-reset--value symbol))
                  (setcdr cell (symbol-function symbol)))))))

(defun caretcheck-reset--changed-symbols ()
  "Return a list (SYMBOL VALUE . FUNCTION) as noted, for those that differ now."
  (let ((cells caretcheck-reset--cells) (undefined (list caretcheck-reset--void)) changed)
    (mapatoms (lambda (symbol)
                (let ((cell (gethash symbol cells undefined))
                      (value (caretcheck-reset--value symbol)))
                  (unless (and (or (eq value (car cell)) (eql value (car cell)) (keywordp symbol))
                               (eq (symbol-function symbol) (cdr cell)))
                    (push (cons symbol cell) changed)))))
    changed))

(defun caretcheck-reset--watch-definitions (changed)
  "Watch the data of what was defined, among the CHANGED symbols."
  (let (symbols values)
    (pcase-dolist (`(,symbol ,value . ,function) changed)
      (let* ((entry (and (eq value caretcheck-reset--void) (gethash symbol caretcheck-reset--entries)))
             (variable (and entry (not (eq (cdr entry) caretcheck-reset--void)))))
        (when variable (push (cdr entry) values))
        (when (or variable (not (eq (symbol-function symbol) function)))
          (push symbol symbols))))
    (caretcheck-objects-watch values symbols)))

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

(defun caretcheck-reset--suspects ()
  "Return the unchanged entries, less those that still have their baseline."
  ;; Unlike `default-value', `symbol-value' is one instruction.  They differ for local variables.
  (condition-case nil
      (let ((void caretcheck-reset--void) suspects)
        (dolist (entry caretcheck-reset--unchanged)
          (when (if (eq (cdr entry) void)
                    (boundp (car entry))
                  (not (eq (symbol-value (car entry)) (cdr entry))))
            (push entry suspects)))
        (dolist (local (buffer-local-variables) suspects)
          (let ((entry (gethash (or (car-safe local) local) caretcheck-reset--entries)))
            (when (and entry (not (memq entry caretcheck-reset--changed)))
              (push entry suspects)))))
    (void-variable caretcheck-reset--unchanged)))

(defun caretcheck-reset-all (&optional quick)
  "Put back every variable and object.
If QUICK is non-nil, an object may keep a part that equals its old one.
Return non-nil if `caretcheck-reset-known' had missed any."
  (let (missed)
    (dolist (entry (caretcheck-reset--suspects))
      (when (and (not (eq (caretcheck-reset--value (car entry)) (cdr entry)))
                 (not (memq entry missed))
                 (caretcheck-reset--restore entry))
        (push entry missed)))
    (dolist (entry missed)
      (setq caretcheck-reset--unchanged (delq entry caretcheck-reset--unchanged))
      (push entry caretcheck-reset--changed))
    (or (caretcheck-objects-restore-rest quick) missed)))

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
  (setq caretcheck-reset--keys-changed nil
        caretcheck-reset--copied-keymaps nil)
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

(defun caretcheck-reset-keys-changed-p ()
  "Return non-nil if this case has changed a keymap from before it."
  caretcheck-reset--keys-changed)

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

(defun caretcheck-reset--note-key (keymap key &rest new)
  "Arrange to give KEY its present binding in KEYMAP again.
NEW starts with the binding that it is about to get, if that is known."
  (when (and (zerop caretcheck-reset--load-depth) (keymapp keymap))
    (let ((binding (ignore-errors (lookup-key keymap key))))
      (unless (or (and new (eq (car new) binding))
                  ;; No keymap from before the case leads to a copy, unless it is changed itself.
                  (and (memq keymap caretcheck-reset--copied-keymaps)
                       (arrayp key) (length> key 0)
                       (or (length= key 1) (eq (aref key 0) 'remap))))
        (setq caretcheck-reset--keys-changed t))
      (push (lambda () (define-key keymap key (if (numberp binding) nil binding)))
            caretcheck-reset--journal))))

(defun caretcheck-reset--note-syntax (chars _syntax &optional table)
  "Arrange to give CHARS, one or a range, their present syntax in TABLE again."
  (when (zerop caretcheck-reset--load-depth)
    (let* ((table (or table (syntax-table)))
           (copy (copy-sequence table)))
      (set-char-table-parent copy nil)
      (push (lambda ()
              (if (characterp chars)
                  (aset table chars (aref copy chars))
                (set-char-table-range table chars nil)
                (map-char-table (lambda (range syntax) (set-char-table-range table range syntax))
                                copy)))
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
  (advice-add 'copy-keymap :filter-return
              (lambda (copy) (car (push copy caretcheck-reset--copied-keymaps))))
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
    (caretcheck-reset-note-symbols)
    (setq caretcheck-reset--before-load (cons untouched (caretcheck-objects-differing)))))

(defun caretcheck-reset--end-load ()
  "Make what the load changed part of the baseline."
  (pcase-let ((`(,untouched . ,objects) caretcheck-reset--before-load)
              (changed (caretcheck-reset--changed-symbols)))
    (pcase-dolist (`(,symbol ,value . ,_) changed)
      (when (and (default-boundp symbol) (not (keywordp symbol))
                 (not (eql value (default-value symbol))))
        (ignore-error void-variable
          (caretcheck-reset--record symbol (default-toplevel-value symbol)))))
    (caretcheck-objects-keep-changes objects)
    (caretcheck-reset--watch-definitions changed)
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

(defun caretcheck-reset--after-load (evaluate file)
  "Call EVALUATE on FILE, which has been loaded, as a load if it has code to run."
  (let ((has-code (remq 'elisp--font-lock-flush-elisp-buffers after-load-functions)))
    (dolist (waiting after-load-alist)
      (when (and (stringp (car waiting)) (string-match-p (car waiting) file))
        (setq has-code t)))
    (if has-code
        (let ((load-in-progress t)) (funcall evaluate file))
      (funcall evaluate file))))

(defun caretcheck-reset-set-baseline ()
  "Make the present the baseline.
The symbols that `caretcheck-reset-note-symbols' saw are those of
Emacs itself.  Others are also watched for changes in place, and
for becoming variables."
  (mapatoms (lambda (symbol)
              (when (and (default-boundp symbol) (not (keywordp symbol)))
                (caretcheck-reset--record symbol (default-value symbol)))))
  (caretcheck-reset--watch-definitions (caretcheck-reset--changed-symbols))
  (caretcheck-reset--watch-tables)
  (advice-add 'do-after-load-evaluation :around #'caretcheck-reset--after-load)
  ;; That advice is part of the baseline, but its code is not the user's.
  (caretcheck-objects-keep-changes nil)
  (setq caretcheck-reset--properties nil)
  (mapatoms (lambda (symbol)
              (unless (or (gethash symbol caretcheck-reset--cells) (default-boundp symbol))
                (caretcheck-reset--record symbol caretcheck-reset--void))))
  (setq caretcheck-reset--buffers (buffer-list)
        caretcheck-reset--processes (process-list))
  (add-variable-watcher 'load-in-progress #'caretcheck-reset--watch-load))

(provide 'caretcheck-reset)
;;; caretcheck-reset.el ends here
