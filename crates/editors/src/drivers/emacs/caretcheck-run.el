;;; caretcheck-run.el --- Run a command through the command loop  -*- lexical-binding: t -*-

;;; Commentary:

;; The command's own keys are typed, or one that is bound for the purpose, and then its answers.

;;; Code:

(require 'caretcheck-evil)
(require 'caretcheck-input)

(defconst caretcheck-run--marks '(":keys" ":line") "What comes before answers, in arguments.")

(defun caretcheck-run-prefix (argument)
  "Return the raw prefix argument that a test's ARGUMENT stands for, if any."
  (cond ((integerp argument) argument)
        ((and (stringp argument) (let ((case-fold-search nil))
                                   (string-match-p "\\`C-u\\( C-u\\)*\\'" argument)))
         (list (expt 4 (/ (1+ (length argument)) 4))))))

(defun caretcheck-run-answers (arguments)
  "Return the answers in ARGUMENTS as a vector of keys, or nil if they have none."
  (when (caretcheck-run-prefix (car arguments)) (pop arguments))
  (when (member (car arguments) caretcheck-run--marks)
    (let (mark (keys []))
      (dolist (argument arguments keys)
        (if (member argument caretcheck-run--marks)
            (setq mark argument)
          (setq keys (vconcat keys (format "%s" argument) (and (equal mark ":line") "\r"))))))))

(defun caretcheck-run--keys (command)
  "Return keys that run COMMAND, and bind one if it has none."
  (let ((keys (and (symbolp command) (caretcheck-input-keys command))))
    (if (and keys (eq (key-binding keys t) command)
             (not (memq nil (mapcar #'integerp keys))))
        keys
      ;; The key stays bound for the rest of the case, since evil repeats a command by its keys.
      (let ((key (vector (intern (format "caretcheck-run-%s" (if (symbolp command) command ""))))))
        (put (aref key 0) 'caretcheck-run t)
        (define-key (current-global-map) key command)
        key))))

(defun caretcheck-run-in-loop (command prefix &optional answers)
  "Have the command loop run COMMAND, with the raw PREFIX and the keys ANSWERS.
Answers that it does not read are dropped."
  (let* ((typed (and (caretcheck-evil-counts-p) (natnump prefix) (> prefix 0)))
         (own (vconcat (and typed (number-to-string prefix)) (caretcheck-run--keys command)))
         (keys (vconcat own answers))
         (disabled-command-function nil)
         (drop (lambda ()
                 (when (and (eq executing-kbd-macro keys) (zerop (recursion-depth))
                            (>= executing-kbd-macro-index (length own)))
                   (setq executing-kbd-macro-index (length keys))))))
    (unless typed (setq prefix-arg prefix))
    (when answers (add-hook 'post-command-hook drop))
    (unwind-protect (caretcheck-input-type keys)
      (when answers (remove-hook 'post-command-hook drop)))))

(provide 'caretcheck-run)
;;; caretcheck-run.el ends here
