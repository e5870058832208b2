;;; emacs_terminal.el --- Record cases typed into a terminal  -*- lexical-binding: t -*-

;; F8 starts the next case of cases.json, and F9 records its end.  After the last, the ends are
;; written to ends.json.

(require 'json)

(defvar terminal-folder default-directory)
(defvar terminal-cases (append (json-read-file "cases.json") nil))
(defvar terminal-ends nil)
(defvar terminal-signals 0)

(defun terminal-start ()
  (interactive)
  (let-alist (pop terminal-cases)
    (switch-to-buffer (generate-new-buffer "case"))
    (setq kill-ring nil kill-ring-yank-pointer nil terminal-signals 0)
    (let ((buffer-undo-list t)) (insert .text))
    (goto-char (1+ .caret))
    (eval (read (concat "(progn " .setup ")")) t)))

(defun terminal-record ()
  (interactive)
  (push (vector (buffer-substring-no-properties 1 (point-max)) (1- (point))
                (and mark-active (1- (mark t))) (or (car kill-ring) "") terminal-signals)
        terminal-ends)
  (unless terminal-cases
    (let ((default-directory terminal-folder) (coding-system-for-write 'utf-8-unix))
      (write-region (json-encode (vconcat (reverse terminal-ends))) nil "draft.json")
      (rename-file "draft.json" "ends.json"))))

(global-set-key [f8] #'terminal-start)
(global-set-key [f9] #'terminal-record)
(set-keyboard-coding-system 'utf-8-unix)
(set-terminal-coding-system 'utf-8-unix)
;; The usual report of an error discards the keys that were typed ahead.
(setq command-error-function (lambda (&rest _) (setq terminal-signals (1+ terminal-signals)))
      blink-matching-paren nil
      suggest-key-bindings nil)
(write-region "" nil "ready")
