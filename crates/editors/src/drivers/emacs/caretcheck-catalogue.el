;;; caretcheck-catalogue.el --- Commands, with their parameters and docstrings  -*- lexical-binding: t -*-

;;; Commentary:

;; A command that reads no input is called interactively, so its only parameter is the prefix
;; argument.  Any other function is called plainly, with its required arguments.

;;; Code:

(require 'caretcheck-backtrace)
(require 'caretcheck-docs)
(require 'caretcheck-evil)
(require 'caretcheck-original)

(defun caretcheck-catalogue-symbols (form)
  "Return the symbols in FORM, which may be compiled."
  (let ((pending (list form)) (seen (make-hash-table :test #'eq)) symbols)
    (while pending
      (let ((part (pop pending)))
        (unless (gethash part seen)
          (puthash part t seen)
          (cond ((or (keywordp part) (booleanp part)))
                ((symbolp part) (push part symbols))
                ((consp part) (push (car part) pending) (push (cdr part) pending))
                ((or (vectorp part) (byte-code-function-p part))
                 (setq pending (append part pending)))))))
    symbols))

(defun caretcheck-catalogue--inputs (command)
  "Return what the interactive form of COMMAND takes.
That is a list with `prefix', `prompt', both or neither."
  (let ((spec (cadr (interactive-form command))))
    (if (stringp spec)
        (mapcar (lambda (line)
                  (pcase (aref line 0) ((or ?p ?P) 'prefix) ((or ?r ?d ?m ?i) nil) (_ 'prompt)))
                (split-string (replace-regexp-in-string "\\`[*@^]+" "" spec) "\n" t))
      (let ((symbols (caretcheck-catalogue-symbols spec)))
        (mapcar (lambda (symbol)
                  (cond ((eq symbol 'current-prefix-arg) 'prefix)
                        ((string-match-p "\\(\\`\\|-\\)read\\(\\'\\|-[^o]\\)" (symbol-name symbol))
                         'prompt)))
                symbols)))))

(defun caretcheck-catalogue-prefix-p (command)
  "Return non-nil if COMMAND takes a prefix argument and is called interactively."
  (let ((inputs (ignore-errors (caretcheck-catalogue--inputs command))))
    (and (memq 'prefix inputs) (not (memq 'prompt inputs)))))

(defun caretcheck-catalogue-plain-parameters (function)
  "Return the names of the arguments that a plain call of FUNCTION is given."
  (let ((arguments (help-function-arglist function t)) optional names)
    (dolist (argument (and (listp arguments) arguments))
      (let ((name (downcase (format "%s" argument))))
        (cond ((string-prefix-p "&" name) (setq optional (or optional name)))
              ((eq optional 'done))
              ((and (member name '("n" "count" "arg")) (not (member "count" names))
                    (not (equal optional "&rest")))
               (push "count" names))
              ;; An optional character is needed all the same, as by evil's f.
              ((or (not optional) (equal name "char")) (push name names))
              (t (setq optional 'done)))))
    (nreverse names)))

(defun caretcheck-catalogue--describe (name)
  "Return the protocol's description of the command NAME."
  (let ((function (intern name)))
    (if (and (caretcheck-evil-keys-p name) (caretcheck-evil-within-reach-p))
        (let ((parameters (caretcheck-evil-parameters name)))
          (list :name name
                :params (vconcat parameters)
                :doc (if (member "char" parameters) "@param char char" "")))
      (when (autoloadp (indirect-function function))
        (ignore-errors (autoload-do-load (indirect-function function) function)))
      (let* ((inputs (if (commandp function)
                         (ignore-errors (caretcheck-catalogue--inputs function))
                       '(prompt)))
             (parameters (cond ((memq 'prompt inputs)
                                (caretcheck-catalogue-plain-parameters function))
                               ((memq 'prefix inputs) '("count"))))
             (text-quoting-style 'grave)
             (doc (or (ignore-errors (documentation function)) ""))
             (definition (indirect-function function)))
        (list :name name
              :params (vconcat parameters)
              :doc (concat (and (member "char" parameters) "@param char char\n")
                           (and (caretcheck-catalogue-prefix-p function)
                                (not (caretcheck-evil-command-p function))
                                "@param count prefix\n")
                           (replace-regexp-in-string "\n*(fn\\( .*\\)?)\\'" "" doc))
              :source (let ((form (if (or (subrp definition) (byte-code-function-p definition))
                                      (caretcheck-backtrace-source function)
                                    definition))
                            (print-circle t))
                        (if form (prin1-to-string form) "")))))))

(defun caretcheck-catalogue-describe (names)
  "Return the protocol's descriptions of the commands NAMES."
  (vconcat (mapcar (lambda (name)
                     (caretcheck-original-add
                      (caretcheck-docs-add (caretcheck-catalogue--describe name))))
                   names)))

(defun caretcheck-catalogue-definition (name)
  "Return the protocol's reply on where the command NAME is defined.
A command of Emacs's C core, or one whose source is compressed, has no place."
  (or (ignore-errors
        (let* ((function (intern name))
               (place (and (symbol-file function 'defun) (find-function-noselect function t)))
               (file (buffer-file-name (car place))))
          (when (string-suffix-p ".el" file)
            (with-current-buffer (car place)
              (prog1 (list :file file :line (line-number-at-pos (or (cdr place) 1)))
                (kill-buffer))))))
      (list :file :null)))

(defun caretcheck-catalogue-names (globs)
  "Return the name of every command, and the GLOBS that name any function."
  (let (names)
    (mapatoms (lambda (symbol) (when (commandp symbol) (push (symbol-name symbol) names))))
    (dolist (glob globs)
      (when (if (string-search "*" glob)
                (and (> (length glob) 1) (functionp (intern-soft glob)))
              (or (functionp (intern-soft glob))
                  (and (caretcheck-evil-keys-p glob) (caretcheck-evil-within-reach-p))))
        (push glob names)))
    (vconcat names)))

(provide 'caretcheck-catalogue)
;;; caretcheck-catalogue.el ends here
