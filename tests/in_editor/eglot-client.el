;;; eglot-client.el --- Use the language server through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; clients.rs has the file, and what this prints.

;;; Code:

(require 'caret-mode)
(require 'eglot)

(defun say (label text)
  "Print LABEL and TEXT."
  (princ (format "%s: %s\n" label text)))

(defun wait (holds)
  "Let Eglot work until the function HOLDS gives non-nil, and return that."
  (let ((deadline (+ (float-time) 60)) result)
    (while (not (setq result (funcall holds)))
      (when (> (float-time) deadline)
        (error "Waited in vain for %S" holds))
      (accept-process-output nil 0.05))
    result))

(defun go (row &optional column)
  "Move to ROW and COLUMN, and return that line without its indentation."
  (goto-char (point-min))
  (forward-line (1- row))
  (forward-char (or column 0))
  (string-trim (thing-at-point 'line t)))

(defun marked (row)
  "Return the text under the diagnostic on ROW."
  (go row)
  (let ((found (wait (lambda ()
                       (flymake-start)
                       (car (flymake-diagnostics (line-beginning-position) (line-end-position)))))))
    (buffer-substring-no-properties (flymake-diagnostic-beg found) (flymake-diagnostic-end found))))

(defun act (title row &optional edits)
  "Pick the code action TITLE at ROW.  If EDITS, wait until that line has changed."
  (let ((before (go row))
        (last-nonmenu-event ?\r)
        (completing-read-function (lambda (_ choices &rest _) (car (all-completions title choices)))))
    (undo-boundary)
    (eglot-code-actions (point) (point) nil t)
    (when edits
      (wait (lambda () (not (equal before (go row))))))
    (undo-boundary)
    (go row)))

(defun hover ()
  "Return what is shown for the first command."
  (go 1 7)
  (let ((reply (jsonrpc-request (eglot-current-server) :textDocument/hover
                                (eglot--TextDocumentPositionParams) :timeout 60)))
    (and reply (eglot--hover-info (plist-get reply :contents)))))

(setq eglot-sync-connect 60 jsonrpc-default-request-timeout 60)
(set (if (boundp 'eglot-confirm-server-edits)
         'eglot-confirm-server-edits
       'eglot-confirm-server-initiated-edits)
     nil)
(find-file "a b.caret")
(call-interactively #'eglot)
(say "outline" (mapconcat #'car (mapcan (lambda (entry) (if (consp (cdr entry)) (cdr entry) (list entry)))
                                        (funcall imenu-create-index-function))
                          ", "))
(say "hover before a run" (or (hover) "nothing"))
(act "Run this test" 2)
(say "failure on" (marked 2))
(say "warning on" (marked 7))
(say "hover" (car (last (split-string (hover) "\n"))))
(let ((place (xref-item-location (car (xref-backend-definitions 'eglot "LSP identifier at point")))))
  (say "definition" (format "%s:%d" (file-name-nondirectory (xref-location-group place))
                            (xref-location-line place))))
(go 1 11)
(say "completion" (car (all-completions "my-ho" (nth 2 (eglot-completion-at-point)))))
(say "fixed" (act "Change to" 7 t))
(say "filled in" (act "Fill in" 3 t))
(undo)
(say "undone" (go 3))
(say "blessed" (act "Bless this test" 2 t))
(eglot-format-buffer)
(go 6)
(say "formatted" (format "[%s]" (buffer-substring (point) (line-end-position))))
(eglot-shutdown (eglot-current-server) nil 60)

;;; eglot-client.el ends here
