;;; caret-keys.el --- Follow the keys that are typed, command by command  -*- lexical-binding: t -*-

;;; Commentary:

;; A keyboard macro would not do: an error ends it, commands act differently while one is defined,
;; and it does not say which command a key ran.

;;; Code:

(require 'cl-lib)
(require 'seq)
(require 'subr-x)

(cl-defstruct (caret-keys-input (:constructor caret-keys--make-input) (:copier nil))
  "One command at the top level, with all that was typed for it."
  prefix                                ; The events of its prefix argument.
  argument                              ; That argument, in raw form.
  keys                                  ; The events that led to the command.
  answers                               ; The events that it read.
  command
  ordinary                              ; Whether the buffer's own keymaps bind KEYS to it.
  named)                                ; Whether it was called by its name.

(defvar caret-keys--inputs nil "The inputs so far, latest first.")
(defvar caret-keys--current nil "The input of the command that is running, or that ran last.")
(defvar caret-keys--seen nil "The events of `this-single-command-keys' that are accounted for.")
(defvar caret-keys--listening nil "Whether what is read now is an answer to a command.")
(defvar caret-keys--buffer nil "The buffer whose commands are followed.")
(defvar caret-keys--depth nil "The `recursion-depth' that counts as the top level.")
(defvar caret-keys--on-command nil "A function to call before each command at the top level.")

(defconst caret-keys--ignored
  '(caret-record caret-record-finish caret-record-cancel save-buffer execute-extended-command)
  "The commands that are no part of a test.")

(defconst caret-keys--advice
  '((command-execute :before caret-keys--note-name)
    (clear-this-command-keys :before caret-keys--note-clearing)
    (read-event :around caret-keys--note-event)
    (read-char :around caret-keys--note-event)
    (read-char-exclusive :around caret-keys--note-event)
    (read-key-sequence :around caret-keys--note-sequence)
    (read-key-sequence-vector :around caret-keys--note-sequence))
  "Each function that is advised while keys are followed, and how.")

(defconst caret-keys--hooks
  '((pre-command-hook . caret-keys--before-command)
    (post-command-hook . caret-keys--after-command)
    (minibuffer-setup-hook . caret-keys--catch-up))
  "Each hook that is used while keys are followed, and its function.")

(defun caret-keys--events ()
  "Return the events of this command so far, as a list."
  (append (this-single-command-keys) nil))

(defun caret-keys--answer (events)
  "Note that the present command has read EVENTS."
  (when (and caret-keys--current caret-keys--listening (not executing-kbd-macro))
    (cl-callf append (caret-keys-input-answers caret-keys--current) events nil)))

(defun caret-keys--catch-up ()
  "Note the events that have been read one by one, by the C core."
  (let ((events (caret-keys--events)) (count (length caret-keys--seen)))
    (when (equal (seq-take events count) caret-keys--seen)
      (caret-keys--answer (nthcdr count events)))
    (setq caret-keys--seen events)))

(defun caret-keys--note-clearing (&rest _)
  "Note the events that Emacs is about to forget."
  (caret-keys--catch-up)
  (setq caret-keys--seen nil))

(defun caret-keys--note-sequence (read &rest arguments)
  "Call READ with ARGUMENTS, and note the key sequence that it gives."
  (caret-keys--catch-up)
  (let ((keys (let (caret-keys--listening) (apply read arguments))))
    (caret-keys--answer (listify-key-sequence keys))
    (setq caret-keys--seen (caret-keys--events))
    keys))

(defun caret-keys--note-event (read &optional prompt inherit seconds)
  "Call READ with PROMPT, INHERIT and SECONDS, and note the event that it gives.
With SECONDS it is a pause, as in `sit-for', which puts the event back."
  (caret-keys--catch-up)
  (let ((event (let (caret-keys--listening) (funcall read prompt inherit seconds))))
    (unless seconds
      (caret-keys--answer (list event)))
    (setq caret-keys--seen (caret-keys--events))
    event))

(defun caret-keys--note-name (command &rest _)
  "Note COMMAND, if it has just been chosen by its name.
What was typed to choose it depends on the user's way of completing."
  (let ((input caret-keys--current))
    (when (and input (symbolp command) (not executing-kbd-macro)
               (= (recursion-depth) caret-keys--depth)
               (caret-keys-input-answers input) (not (caret-keys-input-named input)))
      (setf (caret-keys-input-keys input) (append [?\M-x] (symbol-name command) [?\r] nil)
            (caret-keys-input-answers input) nil
            (caret-keys-input-command input) command
            (caret-keys-input-named input) t)
      (setq caret-keys--seen (caret-keys--events)))))

(defun caret-keys--before-command ()
  "Note the keys of the command that is about to run."
  (unless executing-kbd-macro
    (setq caret-keys--seen (caret-keys--events) caret-keys--listening t)
    (let ((keys caret-keys--seen) (last caret-keys--current))
      (when this-command-keys-shift-translated
        (let ((key (car (last keys))))
          (setq keys `(,@(butlast keys)
                       ,(event-convert-list `(shift ,@(event-modifiers key) ,(event-basic-type key)))))))
      (if (> (recursion-depth) caret-keys--depth)
          (caret-keys--answer keys)
        (let ((prefix (and last prefix-arg (caret-keys--all-events last)))
              (here (eq (current-buffer) caret-keys--buffer)))
          ;; A command that leaves the buffer, or is run outside it, is no part of the test.
          (when (and last here (not prefix)
                     (not (memq (caret-keys-input-command last) caret-keys--ignored)))
            (push last caret-keys--inputs))
          (unless prefix
            (funcall caret-keys--on-command))
          (setq caret-keys--current
                (and here (not (seq-some #'consp keys))
                     (caret-keys--make-input
                      :prefix prefix :argument prefix-arg :keys keys :command this-command
                      :ordinary (let (overriding-terminal-local-map)
                                  (eq (key-binding (vconcat keys)) this-command))))))))))

(defun caret-keys--after-command ()
  "Note what the command read, less what it has put back to be read again."
  (unless executing-kbd-macro
    (caret-keys--catch-up)
    (let ((answers (and caret-keys--current (caret-keys-input-answers caret-keys--current)))
          (count (length unread-command-events)))
      (when (and answers (equal (last answers count) unread-command-events))
        (setf (caret-keys-input-answers caret-keys--current) (butlast answers count))))
    (when (<= (recursion-depth) caret-keys--depth)
      (setq caret-keys--listening nil))))

(defun caret-keys--all-events (input)
  "Return every event of INPUT."
  (append (caret-keys-input-prefix input) (caret-keys-input-keys input)
          (caret-keys-input-answers input)))

(defun caret-keys--word-p (keys)
  "Return non-nil if `kbd' reads the string KEYS as its own letters and digits."
  (let (case-fold-search) (string-match-p "\\`[a-z0-9]+\\'" keys)))

(defun caret-keys--describe (events)
  "Return EVENTS as `kbd' reads them, with the letters of a word together."
  (let (words)
    (dolist (word (split-string (key-description (vconcat (seq-remove #'consp events))) " " t))
      (if (and words (caret-keys--word-p (concat (car words) word)))
          (setcar words (concat (car words) word))
        (push word words)))
    (string-join (nreverse words) " ")))

(defun caret-keys--to-json (input)
  "Return INPUT as an alist for `caretcheck record'."
  (let* ((command (caret-keys-input-command input))
         (argument (caret-keys-input-argument input))
         (keys `((keys . ,(caret-keys--describe (caret-keys--all-events input)))))
         (run (and command (symbolp command) (not (eq command 'self-insert-command))
                   (not (caret-keys-input-answers input))
                   `((run . ,(symbol-name command))
                     (args . ,(cond ((not argument) [])
                                    ((atom argument) (vector (prefix-numeric-value argument)))
                                    ((equal argument '(4)) ["C-u"])
                                    ((equal argument '(16)) ["C-u C-u"])
                                    (t (vconcat argument))))))))
    (cond ((and run (caret-keys-input-named input)) run)
          ((and run (caret-keys-input-ordinary input))
           `(,@keys ,@run
                    (bound . ,(format "(eq (key-binding (kbd %S)) '%S)"
                                      (key-description (vconcat (caret-keys-input-keys input)))
                                      command))))
          (t keys))))

(defun caret-keys-inputs ()
  "Return the inputs before this command, as a vector for `caretcheck record'."
  (let (inputs)
    (dolist (input (mapcar #'caret-keys--to-json (reverse caret-keys--inputs)))
      (let ((word (and inputs (not (cdr input)) (not (cdar inputs))
                       (alist-get 'keys input) (alist-get 'keys (car inputs))
                       (concat (alist-get 'keys (car inputs)) (alist-get 'keys input)))))
        (if (and word (caret-keys--word-p word))
            (setcar inputs `((keys . ,word)))
          (push input inputs))))
    (vconcat (nreverse inputs))))

(defun caret-keys-follow (on-command)
  "Follow the commands of this buffer, and call ON-COMMAND before each."
  (setq caret-keys--inputs nil
        caret-keys--current nil
        caret-keys--buffer (current-buffer)
        caret-keys--depth (recursion-depth)
        caret-keys--on-command on-command)
  (pcase-dolist (`(,hook . ,function) caret-keys--hooks)
    (add-hook hook function -90))
  (pcase-dolist (`(,symbol ,how ,function) caret-keys--advice)
    (advice-add symbol how function)))

(defun caret-keys-stop ()
  "Stop following commands."
  (pcase-dolist (`(,hook . ,function) caret-keys--hooks)
    (remove-hook hook function))
  (pcase-dolist (`(,symbol ,_ ,function) caret-keys--advice)
    (advice-remove symbol function)))

(provide 'caret-keys)
;;; caret-keys.el ends here
