;;; caretcheck-original.el --- The command that one of a package stands in for  -*- lexical-binding: t -*-

;;; Commentary:

;; One of evil's stands in for the Vim command with its keys.  Any other stands in for the command
;; of Emacs that a keymap remaps to it, or else for the one whose name it has after its prefix.

;;; Code:

(require 'caretcheck-docs)
(require 'caretcheck-evil)
(require 'caretcheck-package)

(defconst caretcheck-original--editing
  (concat "\\`\\(?:yank\\|newline\\|\\(?:[a-z]+-\\)+"
          (regexp-opt '("char" "chars" "char-untabify" "word" "words" "symbol" "line" "lines"
                        "sentence" "sentences" "paragraph" "paragraphs" "sexp" "sexps" "list"
                        "defun" "indentation" "space"))
          "\\|\\(?:kill\\|delete\\|upcase\\|downcase\\|capitalize\\|comment\\)-\\(?:region\\|dwim\\)"
          "\\)\\'")
  "Matches the names of commands that move or edit.  No others are run unasked.")

(defun caretcheck-original--built-in-p (symbol)
  "Return non-nil if SYMBOL is a command of Emacs that only moves or edits."
  (and symbol (symbolp symbol) (commandp symbol)
       (string-match-p caretcheck-original--editing (symbol-name symbol))
       (or (subr-primitive-p (symbol-function symbol))
           (member (file-name-base (or (symbol-file symbol 'defun) ""))
                   '("simple" "lisp" "paragraphs" "indent" "newcomment" "bindings" "subr")))))

(defun caretcheck-original--keymaps ()
  "Return the global keymap, and those that the package defines."
  (let ((keymaps (list (current-global-map))))
    (dolist (entry (caretcheck-package-entries) keymaps)
      (dolist (item (cdr entry))
        (when (and (symbolp item) (boundp item) (keymapp (symbol-value item)))
          (push (symbol-value item) keymaps))))))

(defun caretcheck-original--remapped (command)
  "Return the built-in commands that are remapped to COMMAND."
  (let (found)
    (dolist (keymap (caretcheck-original--keymaps))
      (let ((remaps (lookup-key keymap [remap])))
        (when (keymapp remaps)
          (map-keymap (lambda (old new)
                        (when (and (eq new command) (caretcheck-original--built-in-p old))
                          (push old found)))
                      remaps))))
    (sort found #'string<)))

(defun caretcheck-original--namesake (name)
  "Return the built-in command that NAME ends with, after one word of prefix."
  (when (string-match "\\`[^-/]+[-/]+\\(.+\\)" name)
    (let ((symbol (intern-soft (match-string 1 name))))
      (and (caretcheck-original--built-in-p symbol) symbol))))

(defun caretcheck-original--of (name)
  "Return the protocol's object for what the command NAME stands in for, or nil."
  (let ((command (intern-soft name)))
    (cond ((and (caretcheck-evil-keys-p name) (caretcheck-evil-within-reach-p))
           (list :name name :editor "vim"))
          ((not (caretcheck-package-added-p command)) nil)
          ((caretcheck-evil-command-p command)
           (let ((keys (car (caretcheck-docs-evil-keys command))))
             (and keys (list :name keys :editor "vim"))))
          (t (let* ((remapped (caretcheck-original--remapped command))
                    (namesake (caretcheck-original--namesake name))
                    (original (if (and remapped (not (memq namesake remapped)))
                                  (car remapped)
                                namesake)))
               (and original (list :name (symbol-name original))))))))

(defun caretcheck-original-add (description)
  "Return DESCRIPTION, the protocol's object for a command, with its original."
  (let ((original (save-match-data (caretcheck-original--of (plist-get description :name)))))
    (append description (and original (list :original original)))))

(provide 'caretcheck-original)
;;; caretcheck-original.el ends here
