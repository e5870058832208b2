;;; caretcheck-init.el --- The settings that suit a package  -*- lexical-binding: t -*-

;;; Commentary:

;; `caretcheck init' asks these questions.  Each answer is sent as JSON.

;;; Code:

(require 'caretcheck-package)
(require 'caretcheck-traits)

(defconst caretcheck-init--windows
  (concat "\\`" (regexp-opt '("switch-to-" "pop-to-buffer" "display-buffer" "select-window"
                              "split-window" "delete-window" "delete-other-windows" "other-window"
                              "set-window-buffer" "enlarge-window" "shrink-window" "window-resize"
                              "balance-windows" "windmove-" "next-buffer" "previous-buffer"
                              "bury-buffer" "buffer-list" "list-buffers" "read-buffer" "quit-window"
                              "delete-frame" "make-frame" "scroll-" "recenter" "move-to-window-line"
                              "window-start" "window-end" "window-hscroll" "window-width"
                              "window-body-" "tab-bar-" "mouse-" "posn-" "start-kbd-macro")))
  "Matches Emacs's functions for windows, other buffers and the mouse.")

(defconst caretcheck-init--help
  (concat "\\`" (regexp-opt '("describe-" "help-" "info" "customize" "apropos" "documentation"
                              "temp-buffer-window-" "internal-temp-output-buffer-show"
                              "tabulated-list-" "emacs-version")))
  "Matches Emacs's functions for help and customization.")

(defconst caretcheck-init--editing
  (regexp-opt '("insert" "delete" "kill" "yank" "replace" "goto" "forward" "backward" "beginning"
                "end-of" "mark" "region" "indent" "line" "word" "sexp" "search" "undo" "skip-"
                "transpose" "fill" "comment" "call-interactively" "execute" "funcall" "apply"))
  "Matches Emacs's functions that may edit or move.")

(defun caretcheck-init--main-feature (folder)
  "Return the name of the library that FOLDER is named for, if there is one."
  (let ((name (file-name-nondirectory (directory-file-name folder)))
        (libraries (mapcar #'file-name-base (directory-files folder nil "\\`[^.].*\\.el\\'")))
        (main ""))
    (dolist (library libraries)
      (when (and (string-search library name) (> (length library) (length main)))
        (setq main library)))
    (cond ((not (equal main "")) main)
          ;; By custom, the names of a package's other files start with that of its main one.
          ((member (try-completion "" libraries) libraries) (try-completion "" libraries))
          ((not (cdr libraries)) (car libraries)))))

(defun caretcheck-init-requires ()
  "Return the preludes that load the package, if only folders were named.
The package is the first of them, and it may depend on the others."
  (let* ((folder (and (not (caretcheck-package-entries)) (car (caretcheck-package-paths))))
         (feature (and folder (file-directory-p folder) (caretcheck-init--main-feature folder))))
    (vconcat (and feature (list (format "(require '%s)" feature))))))

(defun caretcheck-init--minor-mode (commands)
  "Return the minor mode among COMMANDS that is named for its library.
Others, such as foo-strict-mode, are options."
  (let (main)
    (dolist (mode commands main)
      (when (and (memq mode minor-mode-list)
                 (or (featurep mode)
                     (featurep (intern (replace-regexp-in-string "-mode\\'" "" (symbol-name mode)))))
                 (or (not main) (< (length (symbol-name mode)) (length (symbol-name main)))))
        (setq main mode)))))

(defun caretcheck-init--languages (commands)
  "Return the languages that suit COMMANDS."
  (let ((lists 0) (code 0) major-modes)
    (dolist (command commands)
      (let ((name (symbol-name command)))
        (when (memq (get command 'derived-mode-parent) '(prog-mode text-mode))
          (push name major-modes))
        (when (string-match-p "sexp\\|[-/]list\\|slurp\\|barf\\|splice" name)
          (setq lists (1+ lists)))
        (when (string-match-p "comment\\|defun\\|sexp" name)
          (setq code (1+ code)))))
    (cond (major-modes (last major-modes))
          ((and (> lists 0) (>= (* 8 lists) (length commands))) '("elisp"))
          ((and (> code 0) (>= (* 20 code) (length commands))) '("elisp" "text")))))

(defun caretcheck-init-settings ()
  "Return the prelude, setup and languages that the package needs."
  (let* ((commands (caretcheck-package-commands))
         (mode (caretcheck-init--minor-mode commands))
         (code (and mode (vector (format "(%s 1)" mode)))))
    `(:languages ,(vconcat (caretcheck-init--languages commands))
      ,@(and mode (list (if (local-variable-if-set-p mode) :setup :prelude) code)))))

(defun caretcheck-init-purpose (name)
  "Return why the command NAME is no editing command, and whether that is a guess."
  (let ((command (intern name))
        (guess (lambda (reason) (list :reason reason :is_guess t)))
        (sure (lambda (reason) (list :reason reason :is_guess :false))))
    (cond ((or (memq command minor-mode-list) (plist-member (symbol-plist command) 'derived-mode-parent)
               (string-match-p "\\(?:\\`\\|-\\)turn-o\\(?:n\\|ff\\)-" name))
           (funcall sure "Modes"))
          ((caretcheck-traits-outside-p command)
           (funcall sure "These could touch files, programs or the network"))
          ((string-match-p "-mode\\'" name) (funcall guess "Modes"))
          ((string-search "--" name) (funcall guess "Internal, by their names"))
          ((caretcheck-traits-reaches-p command caretcheck-init--help 1)
           (funcall sure "Help and customization"))
          ((caretcheck-traits-reaches-p command caretcheck-init--help 2)
           (funcall guess "Help and customization"))
          ((or (caretcheck-traits-spec-has-p command "ebB")
               (and (caretcheck-traits-reaches-p command caretcheck-init--windows 2)
                    ;; The window may only list the keys that an editing command waits for.
                    (not (caretcheck-traits-reaches-p command "\\`read-\\(?:char\\|key\\)" 2))))
           (funcall guess "Windows, buffers and the mouse"))
          ;; Compiled code moves and edits by instructions, which name no function.
          ((not (or (byte-code-function-p (symbol-function command))
                    (caretcheck-traits-reaches-p command caretcheck-init--editing)))
           (funcall guess "These neither edit nor move"))
          (t (funcall sure :null)))))

(defun caretcheck-init-openers ()
  "Return the names of the package's commands that turn on keys for a while."
  (let (names)
    (dolist (command (caretcheck-package-commands) (vconcat names))
      (when (caretcheck-traits-reaches-p command "\\`set-t\\(?:ransient\\|emporary-overlay\\)-map")
        (push (symbol-name command) names)))))

(provide 'caretcheck-init)
;;; caretcheck-init.el ends here
