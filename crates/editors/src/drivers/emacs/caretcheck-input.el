;;; caretcheck-input.el --- Type keys, and catch prompts  -*- lexical-binding: t -*-

;;; Commentary:

;; A test's only input is its keys, typed as a keyboard macro.  Asking for more throws the reason
;; to `caretcheck-blocked'.  Native code calls primitives without their advice, so
;; `inhibit-interaction' stands behind the advice, though it cannot tell what the prompt was.

;;; Code:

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

(defun caretcheck-input--read-event (read &optional prompt inherit seconds)
  "Call READ with PROMPT and INHERIT.
A wait of some SECONDS for no key ends at once."
  (unless (and seconds (caretcheck-input--spent-p))
    (caretcheck-input--read read prompt inherit seconds)))

(defun caretcheck-input--before-command ()
  "Forbid prompts once the keys have run out."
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

(defun caretcheck-input-type (keys)
  "Send the vector KEYS through the command loop."
  ;; A macro starts by forgetting the last command and prefix, which earlier keys may have set.
  (letrec ((previous last-command)
           (prefix prefix-arg)
           (remind (lambda ()
                     (remove-hook 'pre-command-hook remind)
                     (setq last-command previous prefix-arg prefix))))
    (setq this-command nil)
    (when (or previous prefix)
      (add-hook 'pre-command-hook remind -100))
    (condition-case failure
        (execute-kbd-macro keys)
      ((error quit)
       ;; After an error the real loop starts again, which runs `post-command-hook'.
       (setq prefix-arg nil)
       (execute-kbd-macro [])
       (signal (car failure) (cdr failure))))))

(defun caretcheck-input-install ()
  "Make prompts, beeps and pauses behave as a test needs."
  (dolist (reader '(read-from-minibuffer read-string completing-read yes-or-no-p y-or-n-p
                    read-passwd read-key read-key-sequence read-key-sequence-vector
                    help--read-key-sequence))
    (advice-add reader :around #'caretcheck-input--read))
  (dolist (reader '(read-char read-char-exclusive read-event))
    (advice-add reader :around #'caretcheck-input--read-event))
  (advice-add 'recursive-edit :before
              (lambda () (when (caretcheck-input--spent-p) (caretcheck-input-block))))
  (advice-add 'execute-kbd-macro :around
              (lambda (&rest call) (let ((inhibit-interaction nil)) (apply call))))
  ;; In batch mode a beep does not stop a macro, and a pause cannot be cut short.
  (advice-add 'ding :override
              (lambda (&optional go-on)
                (when (and executing-kbd-macro (not go-on)) (user-error "Beep"))))
  (advice-add 'undefined :override
              (lambda () (user-error "%s is undefined" (key-description (this-command-keys)))))
  (advice-add 'top-level :override (lambda () (signal 'quit nil)))
  (advice-add 'sit-for :override (lambda (&rest _) t))
  (add-hook 'pre-command-hook #'caretcheck-input--before-command)
  (add-hook 'minibuffer-exit-hook #'caretcheck-input--leave-minibuffer)
  ;; An error in a recursive command loop, such as the minibuffer's, would end this Emacs.
  (remove-hook 'minibuffer-setup-hook 'minibuffer-error-initialize)
  (setq command-error-function (lambda (failure &rest _) (throw 'caretcheck-failed failure))))

(provide 'caretcheck-input)
;;; caretcheck-input.el ends here
