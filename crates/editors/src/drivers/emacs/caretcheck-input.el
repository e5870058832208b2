;;; caretcheck-input.el --- Type keys, and catch prompts  -*- lexical-binding: t -*-

;;; Commentary:

;; A test's only input is its keys, typed as a keyboard macro.  Asking for more throws the reason
;; to `caretcheck-blocked'.  Native code calls primitives without their advice, so
;; `inhibit-interaction' stands behind the advice, though it cannot tell what the prompt was.

;;; Code:

(require 'caretcheck-errors)
(require 'caretcheck-reset)

(defvar caretcheck-input--keys nil "The keys that the test is typing.")
(defvar caretcheck-input--command nil "The `real-this-command' of the latest key.")
(defvar caretcheck-input--events (make-hash-table :test #'eq)
  "For each command, (KEYS . KEYMAPS): its keys when KEYMAPS were active.")

(defun caretcheck-input-block (&optional prompt)
  "End the case, because it asked for input with PROMPT."
  (throw 'caretcheck-blocked
         (format "it asks for input%s; give that as arguments, or type it with `keys`"
                 (if (and (stringp prompt) (not (equal prompt "")))
                     (format " (%S)" (substring-no-properties prompt))
                   ""))))

(defun caretcheck-input--spent-p ()
  "Return non-nil if no key is left to read."
  (and (not unread-command-events)
       (or (not (arrayp executing-kbd-macro))
           (>= executing-kbd-macro-index (length executing-kbd-macro)))))

(defun caretcheck-input--read (read &rest arguments)
  "Call READ with ARGUMENTS, a prompt first, if there are keys for it."
  (when (caretcheck-input--spent-p)
    (caretcheck-input-block (car arguments)))
  (let ((inhibit-interaction nil))
    (apply read arguments)))

(defun caretcheck-input--whole-sequence (keys)
  "Return KEYS, which are empty if the test's keys ran out within a sequence."
  (when (and (zerop (length keys)) (caretcheck-input--spent-p))
    (caretcheck-input-block))
  keys)

(defun caretcheck-input--read-event (read &optional prompt inherit seconds)
  "Call READ with PROMPT and INHERIT.
A wait of some SECONDS for no key ends at once."
  (unless (and seconds (caretcheck-input--spent-p))
    (caretcheck-input--read read prompt inherit seconds)))

(defun caretcheck-input--before-command ()
  "Forbid prompts once the keys have run out."
  (when (and (eq executing-kbd-macro caretcheck-input--keys) (zerop (recursion-depth)))
    (setq caretcheck-input--command real-this-command))
  ;; A key that was bound for the purpose stands for the RET that ends a command's name.
  (when (and (symbolp last-command-event) (get last-command-event 'caretcheck-run))
    (setq last-command-event ?\r))
  (when executing-kbd-macro
    (setq inhibit-interaction (caretcheck-input--spent-p))))

(defun caretcheck-input--leave-minibuffer ()
  "Catch a macro that ends in the minibuffer, which Emacs takes for an answer."
  (when (and (not this-command) (caretcheck-input--spent-p))
    (caretcheck-input-block (minibuffer-prompt))))

(defun caretcheck-input-call (command)
  "Call COMMAND interactively, with no keys to give it."
  (let ((spec (cadr (interactive-form command))))
    ;; Neither advice nor `inhibit-interaction' stops these two codes.
    (when (and (stringp spec) (string-match-p "^[*@^]*[kK]" spec))
      (caretcheck-input-block))
    (call-interactively command)))

(defun caretcheck-input-event (command)
  "Return the last event of the keys that run COMMAND.
If it has none, that is the RET that ends its name in the minibuffer."
  (let ((keys (caretcheck-input-keys command)))
    (if keys (aref keys (1- (length keys))) ?\r)))

(defun caretcheck-input-keys (command)
  "Return the keys that run COMMAND, if any do."
  (let* ((keymaps (current-active-maps t))
         (known (gethash command caretcheck-input--events))
         (earlier (cdr known))
         (present keymaps))
    (while (and present (eq (car present) (car earlier)))
      (setq present (cdr present) earlier (cdr earlier)))
    (if (and known (not present) (not earlier) (not (caretcheck-reset-keys-changed-p)))
        (car known)
      (let ((keys (where-is-internal command keymaps t)))
        ;; A cons is a range of characters.
        (setq keys (and keys (vconcat (mapcar (lambda (key) (or (car-safe key) key)) keys))))
        (unless (caretcheck-reset-keys-changed-p)
          (puthash command (cons keys keymaps) caretcheck-input--events))
        keys))))

(defun caretcheck-input--resume (keys)
  "Run the command loop on KEYS, as if it had never stopped."
  ;; A loop starts by forgetting the prefix, running `post-command-hook', and taking the present
  ;; command for the last.  So for that one run, the hook only puts these things back.
  (let ((hook post-command-hook)
        (commands (list last-command real-last-command prefix-arg last-prefix-arg)))
    (setq post-command-hook
          (list (lambda ()
                  (setq post-command-hook hook
                        this-command (pop commands)
                        real-this-command (pop commands)
                        prefix-arg (pop commands)
                        last-prefix-arg (pop commands)))))
    (execute-kbd-macro keys)))

(defun caretcheck-input-type (keys)
  "Send the vector KEYS through the command loop."
  (let ((caretcheck-input--keys keys) (caretcheck-input--command nil))
    (caretcheck-errors-watch-hooks
     (lambda ()
       (condition-case failure
           (caretcheck-input--resume keys)
         ((error quit)
          ;; After an error the real loop starts again, which runs `post-command-hook'.
          (setq prefix-arg nil real-this-command caretcheck-input--command)
          (execute-kbd-macro [])
          (signal (car failure) (cdr failure))))))))

(defun caretcheck-input--interactive-kind (arguments)
  "Return ARGUMENTS for `called-interactively-p', so that a test counts as a user."
  (if (or (not executing-kbd-macro) (eq executing-kbd-macro caretcheck-input--keys))
      '(any)
    arguments))

(defun caretcheck-input-install ()
  "Make prompts, beeps and pauses behave as a test needs."
  (dolist (reader '(read-from-minibuffer read-string completing-read yes-or-no-p y-or-n-p
                    read-passwd read-key read-key-sequence read-key-sequence-vector
                    help--read-key-sequence))
    (advice-add reader :around #'caretcheck-input--read))
  (dolist (reader '(read-key-sequence read-key-sequence-vector))
    (advice-add reader :filter-return #'caretcheck-input--whole-sequence))
  (dolist (reader '(read-char read-char-exclusive read-event))
    (advice-add reader :around #'caretcheck-input--read-event))
  (advice-add 'recursive-edit :before
              (lambda () (when (caretcheck-input--spent-p) (caretcheck-input-block))))
  (advice-add 'execute-kbd-macro :around
              (lambda (&rest call) (let ((inhibit-interaction nil)) (apply call))))
  ;; In batch mode a beep does not stop a macro, and a pause cannot be cut short.
  (advice-add 'ding :override
              (lambda (&optional go-on)
                ;; Quitting is inhibited in the loop's hooks, where a signal would be a fault.
                (when (and executing-kbd-macro (not go-on) (not inhibit-quit))
                  (user-error "Beep"))))
  (advice-add 'undefined :override
              (lambda () (user-error "%s is undefined" (key-description (this-command-keys)))))
  (advice-add 'top-level :override (lambda () (signal 'quit nil)))
  (advice-add 'sit-for :override (lambda (&rest _) t))
  (advice-add 'called-interactively-p :filter-args #'caretcheck-input--interactive-kind)
  ;; A terminal or a window system sets these up.  Without one they would be Backspace.
  (dolist (key '([delete] [kp-delete]))
    (define-key local-function-key-map key [deletechar]))
  ;; A search would end with the macro, and so with the step.
  (advice-add 'isearch-mode :after
              (lambda (&rest _)
                (when (eq executing-kbd-macro caretcheck-input--keys)
                  (remove-hook 'kbd-macro-termination-hook #'isearch-done))))
  (add-hook 'pre-command-hook #'caretcheck-input--before-command)
  (add-hook 'minibuffer-exit-hook #'caretcheck-input--leave-minibuffer)
  ;; An error in a recursive command loop, such as the minibuffer's, would end this Emacs.
  (remove-hook 'minibuffer-setup-hook 'minibuffer-error-initialize)
  (setq command-error-function (lambda (failure &rest _) (throw 'caretcheck-failed failure))))

(provide 'caretcheck-input)
;;; caretcheck-input.el ends here
