;;; caretcheck-docs.el --- Documentation beyond a command's docstring  -*- lexical-binding: t -*-

;;; Commentary:

;; A command brings along the docstrings of the functions that its own refers to.  One of evil's,
;; whether it is named as a function or by its keys, brings Vim's help for those keys.

;;; Code:

(require 'caretcheck-evil)

(defconst caretcheck-docs--most-references 3 "How many docstrings one docstring brings along.")
(defconst caretcheck-docs--most-characters 2000 "The length at which a piece is cut short.")
(defconst caretcheck-docs--vim-files '("motion" "change" "visual" "insert" "undo" "repeat" "pattern")
  "The files of Vim's help that describe editing.")
(defconst caretcheck-docs--operators "\\`\\(g[~uU?qw]\\|[dcy<>=v]\\)\\(.+\\)"
  "Matches the keys of an operator or of v, and what follows.")
(defconst caretcheck-docs--evil-maps
  '((evil-normal-state-map . "") (evil-motion-state-map . "") (evil-inner-text-objects-map . "i")
    (evil-outer-text-objects-map . "a") (evil-visual-state-map . "v_"))
  "Evil's keymaps, each with what Vim's tags have before its keys.")

(defun caretcheck-docs--piece (title text)
  "Return a list of the protocol's object for TITLE and TEXT, or nil for no TEXT."
  (when (and text (> (length text) 0))
    (list (list :title title
                :text (if (> (length text) caretcheck-docs--most-characters)
                          (concat (replace-regexp-in-string
                                   "\n.*\\'" "\n" (substring text 0 caretcheck-docs--most-characters))
                                  "…")
                        text)))))

(defun caretcheck-docs--docstring (function)
  "Return the docstring of FUNCTION without its usage line, or nil."
  (let* ((text-quoting-style 'grave)
         (doc (ignore-errors (documentation function))))
    (and doc (replace-regexp-in-string "\n*(fn\\( .*\\)?)\\'" "" (substring-no-properties doc)))))

(defun caretcheck-docs--references (function)
  "Return the pieces for the functions that the docstring of FUNCTION names."
  (let ((doc (or (ignore-errors (documentation function t)) ""))
        (start 0)
        named)
    (while (string-match "[`‘]\\([^][`‘'’ \n]+\\)['’`]\\|\\\\\\[\\([^] \n]+\\)]" doc start)
      (setq start (match-end 0))
      (let ((symbol (intern-soft (or (match-string 1 doc) (match-string 2 doc)))))
        ;; A name that is also a variable is a mode or an option, and a word may be just a word.
        (when (and symbol (functionp symbol) (not (boundp symbol))
                   (not (memq symbol (append (list function 'universal-argument 'negative-argument)
                                             named)))
                   (or (commandp symbol) (string-search "-" (symbol-name symbol))))
          (push symbol named))))
    (setq named (sort (nreverse named) (lambda (a b) (and (commandp a) (not (commandp b))))))
    (mapcan (lambda (symbol)
              (caretcheck-docs--piece (format "`%s`, which the docstring refers to" symbol)
                                      (caretcheck-docs--docstring symbol)))
            (butlast named (- (length named) caretcheck-docs--most-references)))))

;;;; Vim's help

(defun caretcheck-docs--vim-folder ()
  "Return the help folder of the Vim or else the Neovim on the PATH, or nil."
  (let (found)
    (pcase-dolist (`(,name . ,place) '(("vim" . "vim/vim*") ("nvim" . "nvim/runtime")))
      (let ((program (executable-find name)))
        (when (and program (not found))
          (setq found (car (last (file-expand-wildcards
                                  (expand-file-name (format "../../share/%s/doc/motion.txt" place)
                                                    (file-truename program)))))))))
    (and found (file-name-directory found))))

(defun caretcheck-docs--vim-buffer ()
  "Return a buffer with Vim's help, which is empty if that is not installed."
  (or (get-buffer " *caretcheck vim help*")
      (with-current-buffer (get-buffer-create " *caretcheck vim help*" t)
        (let ((folder (caretcheck-docs--vim-folder)) (coding-system-for-read 'utf-8))
          (dolist (name (and folder caretcheck-docs--vim-files))
            (ignore-error file-error
              (insert-file-contents (expand-file-name (concat name ".txt") folder)))))
        (current-buffer))))

(defun caretcheck-docs--vim-entry (keys)
  "Return the entry of Vim's help for KEYS, or nil."
  (with-current-buffer (caretcheck-docs--vim-buffer)
    (let ((case-fold-search nil)
          (tag (pcase keys
                 ("|" "bar") ("*" "star") ("g*" "gstar")
                 (_ (string-replace "\"" "quote" (replace-regexp-in-string
                                                  "<C-\\(.\\)>" "CTRL-\\1" keys t))))))
      (goto-char (point-min))
      (when (re-search-forward (concat "[ \t]\\*" (regexp-quote tag) "\\*\\(?:[ \t]\\|$\\)") nil t)
        (let ((start (line-beginning-position)))
          ;; The keys are in the margin.  After their description, only indented lines belong.
          (goto-char start)
          (re-search-forward "^[^*\n]*\t[^*\t\n ][^*\n]*[[:lower:]]\\{3\\}" nil t)
          (forward-line)
          (while (and (not (eobp)) (looking-at "<?\t\\|<?$\\| \\{8\\}")
                      (not (looking-at "[ \t]*\\*[^ *\n]+\\*")))
            (forward-line))
          (mapconcat #'identity
                     (split-string (replace-regexp-in-string
                                    "[ \t]+\\*[^ *\n]+\\*\\|\t+" " " (buffer-substring start (point)))
                                   "\n" t " +")
                     "\n"))))))

(defun caretcheck-docs--vim (keys &optional role)
  "Return the piece with Vim's help for KEYS, which play the ROLE in a command."
  (caretcheck-docs--piece (format "Vim's help for %s`%s`, which evil imitates" (or role "") keys)
                          (caretcheck-docs--vim-entry keys)))

(defun caretcheck-docs--typed (keys)
  "Return the pieces for the Vim command KEYS, or for both its halves."
  (let* ((case-fold-search nil)
         (operator (and (string-match caretcheck-docs--operators keys) (match-string 1 keys)))
         (motion (and operator (match-string 2 keys))))
    ;; A doubled operator, such as dd or guu, has an entry of its own.
    (if (or (not operator) (string-suffix-p motion operator))
        (caretcheck-docs--vim keys)
      (nconc (caretcheck-docs--vim operator (and (not (equal operator "v")) "the operator "))
             (caretcheck-docs--vim motion "the motion or object ")))))

(defun caretcheck-docs-evil-keys (function)
  "Return the keys that evil binds its own FUNCTION to, the plainest first."
  (let (found)
    (pcase-dolist (`(,map . ,prefix) caretcheck-docs--evil-maps)
      (when (and (boundp map) (string-prefix-p "evil-" (symbol-name function)))
        (dolist (keys (where-is-internal function (list (symbol-value map))))
          ;; Evil gives some control keys another meaning than Vim does.
          (unless (memq nil (mapcar (lambda (event) (and (natnump event) (< ?\s event 127))) keys))
            (push (concat prefix keys) found)))))
    (nreverse found)))

(defun caretcheck-docs--bound (function)
  "Return the piece for the plainest keys that evil binds its own FUNCTION to."
  (let (found)
    (dolist (keys (caretcheck-docs-evil-keys function) found)
      (setq found (or found (caretcheck-docs--vim keys))))))

(defun caretcheck-docs-add (description)
  "Return DESCRIPTION, the protocol's object for a command, with related docs."
  (let* ((name (plist-get description :name))
         (pieces (save-match-data
                   (if (and (caretcheck-evil-keys-p name) (caretcheck-evil-within-reach-p))
                       (caretcheck-docs--typed name)
                     (nconc (caretcheck-docs--bound (intern name))
                            (caretcheck-docs--references (intern name)))))))
    (append description (and pieces (list :related (vconcat pieces))))))

(provide 'caretcheck-docs)
;;; caretcheck-docs.el ends here
