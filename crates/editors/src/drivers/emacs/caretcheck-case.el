;;; caretcheck-case.el --- Run one case  -*- lexical-binding: t -*-

;;; Commentary:

;; Cases and steps are the protocol's objects as alists, and results are plists.  A case that
;; cannot be run throws its reply to `caretcheck-rejected'.

;;; Code:

(require 'caretcheck-catalogue)
(require 'caretcheck-check)
(require 'caretcheck-coverage)
(require 'caretcheck-errors)
(require 'caretcheck-evil)
(require 'caretcheck-input)
(require 'caretcheck-language)
(require 'caretcheck-reset)
(require 'caretcheck-run)

(defvar caretcheck-case--fresh-side nil "The side state of a fresh buffer, as an alist.")
(defvar caretcheck-case--plain-hook after-change-major-mode-hook "That hook with no global modes.")
(defvar caretcheck-case--code (make-hash-table :test #'equal) "Parsed code, and its symbols.")
(defvar caretcheck-case--syntaxes (make-hash-table :test #'equal) "Syntax, by mode and setup.")
(defvar caretcheck-case--buffer nil "The buffer of the case.")
(defvar caretcheck-case--command-loop nil "Whether `run' steps go through the command loop.")
(defvar caretcheck-case--warnings nil "The warnings since the last reply, latest first.")
(defvar caretcheck-case--seen nil "The state as last reported: [TEXT CARET ANCHOR SIDE].")

(defun caretcheck-case-read (code)
  "Return the forms in the string CODE, as one."
  (let ((form (read-from-string (concat "(progn " code "\n)"))))
    (unless (= (cdr form) (+ (length code) 9))
      (signal 'invalid-read-syntax '(")")))
    (car form)))

(defun caretcheck-case--reject (step format &rest arguments)
  "Refuse the case at the index STEP, if any.
FORMAT and ARGUMENTS give the reason."
  (throw 'caretcheck-rejected
         `(:reject ,(apply #'format format arguments) ,@(and step (list :step step)))))

(defun caretcheck-case--eval (code step &optional check)
  "Evaluate the string CODE, which is the setup or the step with the index STEP.
CHECK is non-nil if its value decides a check."
  (let ((parsed (gethash code caretcheck-case--code)))
    (unless parsed
      (let ((form (condition-case nil
                      (caretcheck-case-read code)
                    (error (caretcheck-case--reject
                            step "`%s` is not Lisp; check its parentheses and quotes" code)))))
        (setq parsed (puthash code (cons form (caretcheck-catalogue-symbols form))
                              caretcheck-case--code))))
    (let ((dropped (and check (caretcheck-check-dropped (car parsed) code))))
      (when dropped
        (caretcheck-case--reject
         step "the result of `%S` is dropped, since only the last form counts; %s"
         dropped "join the conditions with `and`, or give each its own `check`")))
    (caretcheck-reset-guard (cdr parsed))
    ;; A copy, since code can change its own quoted lists.
    (eval (copy-tree (car parsed)) t)))

(defun caretcheck-case--failure (failure)
  "Return the result for the error object FAILURE."
  (let* ((kind (car failure))
         (text (let ((print-length 20) (print-level 5)) (error-message-string failure)))
         (named (if (memq kind '(error user-error)) text (format "%s (%s)" text kind))))
    (pcase kind
      ('inhibited-interaction (list :blocked (catch 'caretcheck-blocked (caretcheck-input-block))))
      ('caretcheck-hook-error (list :crash (concat (cadr failure)
                                                   (caretcheck-backtrace-describe failure text))))
      ((guard (caretcheck-errors-bug-p failure text))
       (list :crash (concat named (caretcheck-backtrace-describe failure text))))
      (_ (list :signal named)))))

(defun caretcheck-case-note-warning (type message &optional level &rest _)
  "Keep the warning of TYPE with MESSAGE, unless its LEVEL is `:debug'."
  (let ((text (format "%s: %s" (if (consp type) (car type) type) message)))
    (unless (or (eq level :debug) (member text caretcheck-case--warnings))
      (push text caretcheck-case--warnings))))

(defun caretcheck-case--add-warnings (reply)
  "Return REPLY with the warnings that are waiting."
  (let ((warnings (nreverse caretcheck-case--warnings)))
    (setq caretcheck-case--warnings nil)
    (if warnings (append reply (list :warnings (vconcat warnings))) reply)))

(defmacro caretcheck-case-attempt (&rest body)
  "Run BODY.
Return nil, or a list of `:signal', `:crash' or `:blocked' and the reason."
  (declare (indent 0))
  `(let ((ending (catch 'caretcheck-blocked
                   (catch 'caretcheck-failed
                     (condition-case failure
                         (let ((inhibit-interaction t)
                               (signal-hook-function #'caretcheck-errors-note))
                           ,@body
                           nil)
                       (t failure))))))
     (cond ((stringp ending) (list :blocked ending))
           (ending (caretcheck-case--failure ending)))))

;;;; States

(defsubst caretcheck-case--side (key)
  "Return the present value of the side state KEY."
  (pcase key
    ('clipboard (if (stringp (car kill-ring)) (car kill-ring) ""))
    ('transient-mark-mode (and transient-mark-mode t))
    ('command-loop caretcheck-case--command-loop)
    ('mode (caretcheck-evil-mode))))

(defun caretcheck-case--changes ()
  "Return what has changed in the state since it was last reported."
  (let* ((seen caretcheck-case--seen)
         (text (save-restriction (widen) (buffer-substring-no-properties 1 (point-max))))
         (ends (and (caretcheck-evil-on-p) (caretcheck-evil-ends)))
         (caret (1- (if ends (car ends) (point))))
         (mark (if ends (cdr ends) (and mark-active (marker-position (mark-marker)))))
         (anchor (and mark (1- mark)))
         changes side)
    (dolist (fresh caretcheck-case--fresh-side)
      (let ((value (caretcheck-case--side (car fresh))))
        (unless (equal value (cdr (or (assq (car fresh) (aref seen 3)) fresh)))
          (push (cons (car fresh) value) (aref seen 3))
          (push (cons (car fresh) (or value :false)) side))))
    (when side
      (setq changes (list :side side)))
    (unless (eq anchor (aref seen 2))
      (setq changes `(:anchor ,(or (aset seen 2 anchor) :null) ,@changes)))
    (unless (eq caret (aref seen 1))
      (setq changes `(:caret ,(aset seen 1 caret) ,@changes)))
    (unless (string= text (aref seen 0))
      (setq changes `(:text ,(aset seen 0 text) ,@changes)))
    changes))

(defun caretcheck-case--open ()
  "Make a fresh buffer current, and show it, since keys go to the selected window."
  (setq caretcheck-case--buffer (generate-new-buffer "caretcheck" t))
  (set-buffer caretcheck-case--buffer)
  (let (window-scroll-functions)
    (set-window-buffer nil caretcheck-case--buffer))
  ;; This is what turns on global minor modes.
  (unless (equal after-change-major-mode-hook caretcheck-case--plain-hook)
    (fundamental-mode)))

(defun caretcheck-case--close ()
  "Kill the buffer of the case, and undo what cases are known to change."
  (set-window-dedicated-p nil nil)
  (set-window-buffer nil (get-buffer-create "*scratch*"))
  (caretcheck-reset-kill-buffer caretcheck-case--buffer)
  (set-buffer (window-buffer))
  (caretcheck-reset-known))

(defun caretcheck-case-fresh-side ()
  "Return the side state of a fresh buffer.  It has a mode if evil is within reach."
  (caretcheck-case--open)
  (setq caretcheck-case--fresh-side
        (mapcar (lambda (key) (cons key (caretcheck-case--side key)))
                `(clipboard transient-mark-mode command-loop
                            ,@(and (caretcheck-evil-within-reach-p) '(mode)))))
  (caretcheck-case--close)
  caretcheck-case--fresh-side)

(defun caretcheck-case--place (text caret anchor side)
  "Fill the buffer with TEXT, CARET, ANCHOR and the alist SIDE."
  (setq caretcheck-case--command-loop (cdr (assq 'command-loop side)))
  (pcase-dolist (`(,key . ,value) side)
    (pcase key
      ('transient-mark-mode (setq transient-mark-mode value))
      ('clipboard (setq kill-ring (and (not (equal value "")) (list (copy-sequence value)))
                        kill-ring-yank-pointer kill-ring))))
  (let ((buffer-undo-list t) (inhibit-modification-hooks t))
    (insert text))
  (restore-buffer-modified-p nil)
  (goto-char (1+ caret))
  (when anchor
    (set-marker (mark-marker) (1+ anchor))
    (setq mark-active t)))

(defun caretcheck-case--warm (code)
  "Warm the major mode that CODE, the first line of a setup, may be a call of."
  (when (and code (not (gethash code caretcheck-case--code))
             (string-match-p "\\`([^ ()]+-mode)\\'" code))
    (caretcheck-language-warm (intern (substring code 1 -1)))))

(defun caretcheck-case--begin (case)
  "Put the start of CASE in place, and run its setup."
  (let* ((text (cdr (assq 'text case)))
         (caret (cdr (assq 'caret case)))
         (anchor (cdr (assq 'anchor case)))
         (side (cdr (assq 'side case)))
         (mode (cdr (assq 'mode side)))
         (language (cdr (assq 'language case)))
         (doing "Emacs cannot start from this state")
         (failure
          (caretcheck-case-attempt
            (caretcheck-case--open)
            (set-match-data nil)
            (random "caretcheck")
            (caretcheck-case--place text caret anchor side)
            (when language
              (setq doing (concat "Emacs cannot use the language `" language "`"))
              (caretcheck-language-enter language)
              (setq doing "Emacs cannot start from this state"))
            (let ((evil-first (caretcheck-evil-on-p)))
              (when evil-first (caretcheck-evil-enter mode))
              (caretcheck-case--warm (cadr (assq 'setup case)))
              (dolist (code (cdr (assq 'setup case)))
                (setq doing (concat "the setup `" code "` failed"))
                (caretcheck-case--eval code nil)
                (set-buffer caretcheck-case--buffer))
              (setq doing "Emacs cannot start from this state")
              (caretcheck-language-check)
              (cond (evil-first)
                    ((caretcheck-evil-on-p)
                     ;; The setup turned evil on, and may have chosen a state too.
                     (when (or mode (member (caretcheck-evil-mode) '("normal" "visual")))
                       (when anchor (setq mark-active t))
                       (caretcheck-evil-enter mode)))
                    ((and mode (not (equal mode "emacs")))
                     (error "Mode %s needs evil; turn it on with (evil-mode 1)" mode)))))))
    (when failure
      (caretcheck-case--reject nil "%s: %s" doing (cadr failure)))
    (setq caretcheck-case--seen (vector text caret anchor side))))

;;;; Syntax

(defun caretcheck-case--delimiters (class flag)
  "Return the strings that start comments, or those that end them.
They are the characters of the syntax CLASS, and each character that
has the syntax flag FLAG followed by one that has the next flag."
  (let (singles firsts seconds)
    (dotimes (char 128)
      (let ((flags (ash (or (car (aref (syntax-table) char)) 0) (- -15 flag))))
        (when (eq (char-syntax char) class) (push (string char) singles))
        (unless (zerop (logand flags 1)) (push char firsts))
        (unless (zerop (logand flags 2)) (push char seconds))))
    ;; Where both a newline and a carriage return end a comment, the newline comes first.
    (nconc (nreverse singles)
           (mapcan (lambda (a) (mapcar (lambda (b) (string a b)) seconds)) firsts))))

(defun caretcheck-case--read-syntax ()
  "Return the protocol's description of the current syntax table."
  (let ((table (syntax-table)) brackets quotes escapes comments)
    (with-temp-buffer
      (set-syntax-table table)
      (dotimes (char 128)
        (pcase (char-syntax char)
          (?\( (when (matching-paren char)
                 (push (vector (string char) (string (matching-paren char))) brackets)))
          (?\" (push char quotes))
          ((or ?\\ ?/) (push char escapes))))
      ;; Emacs's own parser tells which end goes with which start.
      (dolist (start (caretcheck-case--delimiters ?< 1))
        (dolist (end (caretcheck-case--delimiters ?> 3))
          (erase-buffer)
          (insert start " " end)
          (unless (or (assoc start comments) (nth 4 (parse-partial-sexp 1 (point-max))))
            (push (list start end) comments)))))
    `(:brackets ,(vconcat brackets) :quotes ,(concat quotes) :escapes ,(concat escapes)
      :comments ,(vconcat (mapcar #'vconcat comments)) ,@(caretcheck-language-current))))

(defun caretcheck-case--syntax (setup)
  "Return the part of a reply that gives the syntax, which SETUP may have chosen."
  (when (or setup (not (eq (syntax-table) (standard-syntax-table))))
    (let ((key (cons major-mode setup)))
      (or (gethash key caretcheck-case--syntaxes)
          (puthash key (list :syntax (caretcheck-case--read-syntax)) caretcheck-case--syntaxes)))))

;;;; Steps

(defun caretcheck-case--call (name function arguments index)
  "Call FUNCTION, called NAME, plainly with ARGUMENTS, as the step with this INDEX."
  (let ((arity (func-arity function))
        (names (caretcheck-catalogue-plain-parameters function)))
    (when (and (member "count" names) (= (length arguments) (1- (length names)))
               (or (< (length arguments) (car arity)) (cdr (member "count" names))))
      (let ((place (- (length names) (length (member "count" names)))))
        (setq arguments (append (butlast arguments (- (length arguments) place))
                                (list 1) (nthcdr place arguments)))))
    (when (or (< (length arguments) (car arity))
              (and (numberp (cdr arity)) (> (length arguments) (cdr arity))))
      (caretcheck-case--reject index "`%s` takes the arguments %s, and was given %d" name
                               (or (help-function-arglist function t) "()") (length arguments)))
    (apply function (mapcar (lambda (value)
                              (if (and (equal (pop names) "char") (stringp value) (length= value 1))
                                  (aref value 0)
                                value))
                            arguments))))

(defun caretcheck-case--run (name arguments index)
  "Run the command NAME with ARGUMENTS, as the step with this INDEX."
  (let ((function (intern-soft name))
        (evil (caretcheck-evil-on-p)))
    (cond
     ((and evil (caretcheck-evil-keys-p name))
      (caretcheck-input-type (caretcheck-evil-keys name arguments)))
     ((not (or (functionp function) (commandp function)))
      (throw 'caretcheck-rejected (list :unknown name)))
     (t
      (when isearch-mode (isearch-done))
      (let* ((prefix (caretcheck-run-prefix (car arguments)))
             (answers (and (commandp function) (caretcheck-run-answers arguments)))
             (interactive (and (commandp function) (not (cdr arguments))
                               (or (not arguments) (integerp prefix)
                                   (and prefix (caretcheck-catalogue-prefix-p function)))))
             (call (lambda () (caretcheck-case--call name function arguments index))))
        (cond ((or answers (and interactive caretcheck-case--command-loop))
               (caretcheck-run-in-loop function prefix answers))
              (caretcheck-case--command-loop
               (caretcheck-run-in-loop (lambda ()
                                         (interactive)
                                         (setq this-command function real-this-command function)
                                         (funcall call))
                                       nil))
              (interactive
               (caretcheck-case--as-command
                function (lambda ()
                           (let ((current-prefix-arg prefix))
                             (if (functionp function)
                                 (caretcheck-input-call function)
                               (execute-kbd-macro function (prefix-numeric-value prefix)))))))
              (t (caretcheck-case--as-command function call))))))))

(defun caretcheck-case--as-command (function call)
  "Run CALL as the command FUNCTION, outside the command loop."
  (let ((evil (caretcheck-evil-on-p)))
    (setq this-command function real-this-command function)
    (when (commandp function)
      (setq last-command-event (caretcheck-input-event function)))
    (unwind-protect
        (progn
          ;; These hooks are where evil widens a selection and keeps the cursor on a character.
          (when evil (run-hooks 'pre-command-hook))
          (funcall call))
      (when evil (run-hooks 'post-command-hook))
      (setq last-command nil this-command nil real-this-command nil prefix-arg nil
            real-last-command function last-repeatable-command function))))

(defun caretcheck-case--keys (keys index)
  "Type KEYS, in the notation of `kbd' or of Vim, as the step with this INDEX."
  (let ((events (condition-case failure
                    (if (caretcheck-evil-vim-notation-p keys)
                        (caretcheck-evil-keys keys nil)
                      (save-match-data (read-kbd-macro keys t)))
                  (error (caretcheck-case--reject index "%S are not keys: %s"
                                                  keys (error-message-string failure))))))
    ;; On a terminal, evil makes a lone ESC the escape key.
    (caretcheck-input-type
     (if (caretcheck-evil-on-p)
         (vconcat (mapcar (lambda (event) (if (eq event ?\e) 'escape event)) events))
       events))))

(defun caretcheck-case--step (step index)
  "Take STEP, which has this INDEX, and return its result."
  (let ((failure
         (caretcheck-case-attempt
           (when buffer-undo-list (undo-boundary))
           (pcase (car step)
             (`(run . ,name) (caretcheck-case--run name (cdr (assq 'args step)) index))
             (`(keys . ,keys) (caretcheck-case--keys keys index))
             (`(eval . ,code) (caretcheck-case--eval code index))
             (`(check . ,code) (unless (caretcheck-case--eval code index t)
                                 (user-error "It returned nil")))))))
    (cond ((or (memq (car failure) '(:crash :blocked)) (eq (caar step) 'check)) failure)
          ((not (buffer-live-p caretcheck-case--buffer))
           (list :blocked "it killed the test's buffer"))
          (t (set-buffer caretcheck-case--buffer)
             (unless (eq (window-buffer) caretcheck-case--buffer)
               (set-window-buffer nil caretcheck-case--buffer))
             (nconc failure (caretcheck-case--changes))))))

(defun caretcheck-case--replay (case count)
  "Start CASE again and take its first COUNT steps, less the checks."
  (let ((seen caretcheck-case--seen) (steps (cdr (assq 'steps case))))
    (caretcheck-case--close)
    (caretcheck-reset-all)
    (caretcheck-case--begin case)
    (dotimes (index count)
      (unless (assq 'check (nth index steps))
        (caretcheck-case--step (nth index steps) index)))
    (setq caretcheck-case--seen seen)))

(defun caretcheck-case-run (case)
  "Run CASE, and return the protocol's reply."
  (caretcheck-case--add-warnings (caretcheck-case--reply case)))

(defun caretcheck-case--reply (case)
  "Run CASE, and return the reply but for its warnings."
  (prog1 (catch 'caretcheck-rejected
           (caretcheck-case--begin case)
           (let ((start (caretcheck-case--changes))
                 (syntax (caretcheck-case--syntax (cdr (assq 'setup case))))
                 (steps (cdr (assq 'steps case)))
                 (index 0)
                 results)
             (while steps
               (let ((step (pop steps)))
                 (push (caretcheck-coverage-step #'caretcheck-case--step step index) results)
                 (setq index (1+ index))
                 (cond ((memq (caar results) '(:crash :blocked)) (setq steps nil))
                       ((and steps (assq 'check step)) (caretcheck-case--replay case index)))))
             `(:steps ,(vconcat (nreverse results)) ,@(and start (list :start start)) ,@syntax)))
    (caretcheck-case--close)))

(provide 'caretcheck-case)
;;; caretcheck-case.el ends here
