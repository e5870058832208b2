;;; caret-record.el --- Make a test of what you type  -*- lexical-binding: t -*-

;;; Commentary:

;; `caret-record' starts, and `caret-record-finish' hands the start, the keys and the end to the
;; program, which writes the test.

;;; Code:

(require 'caret-keys)
(require 'caret-program)
(require 'cl-lib)
(require 'seq)
(require 'subr-x)

(defvar evil-state)
(defvar evil-visual-mark)
(defvar evil-visual-point)
(defvar evil-visual-region-expanded)
(defvar evil-visual-selection)

(defvar caret-record--buffer nil "The buffer that is being recorded.")
(defvar caret-record--start nil "The state before the first command.")
(defvar caret-record--end nil "The state before the latest command.")
(defvar caret-record--context nil "The language and the options at the start.")
(defvar caret-record--file nil "The file that got the last test.")
(defvar caret-record--restriction nil
  "The markers around what was visible before the region became the text.")

(defvar-local caret-record--on nil "Whether this buffer is being recorded.")
(put 'caret-record--on 'permanent-local t)
(add-to-list 'minor-mode-alist '(caret-record--on " Recording"))

(defun caret-record--evil-mode ()
  "Return evil's state as a test names it, or nil if evil is off."
  (cond ((not (bound-and-true-p evil-local-mode)) nil)
        ((not (eq evil-state 'visual)) (symbol-name evil-state))
        (t (pcase evil-visual-selection ('line "visual-line") ('block "visual-block") (_ "visual")))))

(defun caret-record--ends ()
  "Return the caret and the anchor, as a cons of buffer positions."
  (pcase (and (bound-and-true-p evil-local-mode) evil-state)
    ((or 'nil 'emacs) (cons (point) (and mark-active (mark t))))
    ;; Evil has point and the mark on the first and last characters, but for during a command.
    ('visual (let ((caret (if evil-visual-region-expanded (+ evil-visual-point) (point)))
                   (anchor (if evil-visual-region-expanded (+ evil-visual-mark) (mark t))))
               (if (< caret anchor) (cons caret (1+ anchor)) (cons (1+ caret) anchor))))
    (_ (list (point)))))

(defun caret-record--state ()
  "Return the state of this buffer, for `caretcheck record'."
  (let ((ends (caret-record--ends))
        (mode (caret-record--evil-mode))
        (offset (lambda (position)
                  (and position (- (max (point-min) (min position (point-max))) (point-min))))))
    `((text . ,(buffer-substring-no-properties (point-min) (point-max)))
      (caret . ,(funcall offset (car ends)))
      (anchor . ,(funcall offset (cdr ends)))
      (side (clipboard . ,(or (car kill-ring) ""))
            (transient-mark-mode . ,(if transient-mark-mode t :json-false))
            (command-loop . t)
            ,@(and mode `((mode . ,mode)))))))

(defun caret-record--options ()
  "Return code that sets the usual options of editing as this buffer has them."
  (vconcat
   (mapcar (lambda (option) (format "(setq-local %s %S)" option (symbol-value option)))
           '(indent-tabs-mode tab-width fill-column sentence-end-double-space kill-whole-line))
   (mapcar (lambda (mode) (format "(%s 1)" mode))
           (seq-filter (lambda (mode) (and (boundp mode) (symbol-value mode)))
                       '(electric-pair-mode delete-selection-mode subword-mode superword-mode)))))

(defun caret-record--before-command ()
  "Keep the state, which is the test's end if the next command finishes it."
  (with-current-buffer caret-record--buffer
    (setq caret-record--end (caret-record--state))
    (unless caret-record--start
      (setq caret-record--start (caret-record--state))
      ;; These two follow from whether there is a selection.
      (when (member (caret-record--evil-mode) '("normal" "visual"))
        (cl-callf2 assq-delete-all 'mode (alist-get 'side caret-record--start))))))

;;;###autoload
(defun caret-record (&optional keep-region)
  "Start to record a test, from this buffer's text, point and major mode.
Type as usual, and then call `caret-record-finish'.

If the region is active, only that is the test's text, and the buffer
is narrowed to it meanwhile.  With the prefix argument KEEP-REGION,
the region is the test's selection instead."
  (interactive "P")
  (caret-program)
  (when caret-record--buffer
    (user-error "A test is being recorded; use `caret-record-finish' or `caret-record-cancel'"))
  (when (and (use-region-p) (not keep-region))
    (setq caret-record--restriction (cons (point-min-marker) (copy-marker (point-max) t)))
    (narrow-to-region (region-beginning) (region-end))
    (deactivate-mark))
  (setq caret-record--buffer (current-buffer)
        caret-record--start nil
        caret-record--context
        `((language . ,(and (not (eq major-mode 'fundamental-mode))
                            (string-remove-suffix "-mode" (symbol-name major-mode))))
          (options . ,(caret-record--options))))
  (add-hook 'kill-buffer-hook #'caret-record-cancel nil t)
  (caret-keys-follow #'caret-record--before-command)
  (setq caret-record--on t)
  (force-mode-line-update)
  (message "%s" (substitute-command-keys "Recording; \\[caret-record-finish] writes the test")))

(defun caret-record--check ()
  "Signal unless a test is being recorded."
  (unless caret-record--buffer
    (user-error "No test is being recorded; start one with `caret-record'")))

(defun caret-record-cancel ()
  "Stop recording, and write no test."
  (interactive)
  (caret-record--check)
  (caret-keys-stop)
  (with-current-buffer caret-record--buffer
    (remove-hook 'kill-buffer-hook #'caret-record-cancel t)
    (when caret-record--restriction
      (widen)
      (narrow-to-region (car caret-record--restriction) (cdr caret-record--restriction)))
    (setq caret-record--on nil)
    (force-mode-line-update))
  (setq caret-record--buffer nil caret-record--restriction nil))

(defun caret-record--read-file ()
  "Ask which file the test is for."
  (let* ((project (locate-dominating-file default-directory "caretcheck.toml"))
         (usual (expand-file-name "tests/recorded.caret" project))
         (default (if (and caret-record--file
                           (or (not project)
                               (string-prefix-p (expand-file-name project) caret-record--file)))
                      caret-record--file
                    usual)))
    (read-file-name (format-prompt "Add the test to" (file-name-nondirectory default))
                    (file-name-directory default) default)))

(defun caret-record-finish (file name)
  "Stop recording, and add the test to the end of FILE.
A folder stands for the recorded.caret in it.  If NAME is empty, the
test is named after its keys.  If the test cannot be written, the
recording goes on."
  (interactive (progn (caret-record--check)
                      (when (seq-empty-p (caret-keys-inputs))
                        (user-error "No keys have been recorded yet"))
                      (list (caret-record--read-file) (read-string "Name of the test: "))))
  (caret-record--check)
  (when (or (directory-name-p file) (file-directory-p file))
    (setq file (expand-file-name "recorded.caret" file)))
  (setq file (expand-file-name file))
  (let ((visiting (find-buffer-visiting file)))
    (when (and visiting (buffer-modified-p visiting))
      (unless (y-or-n-p (format "Save %s first? " (buffer-name visiting)))
        (user-error "The test cannot be added to a file with unsaved changes"))
      (with-current-buffer visiting (save-buffer)))
    (message "Running the test on its target...")
    (let-alist (caret-program-call
                "record" (list file)
                (json-encode `((editor . "emacs") (name . ,name) (separator . " ")
                               (start . ,caret-record--start) (end . ,caret-record--end)
                               (inputs . ,(caret-keys-inputs)) ,@caret-record--context)))
      (caret-record-cancel)
      (setq caret-record--file file)
      (when visiting
        (with-current-buffer visiting (revert-buffer t t t)))
      (with-current-buffer (find-file-noselect file)
        (goto-char (point-min))
        (forward-line (1- .line))
        (let ((window (display-buffer (current-buffer))))
          (when window
            (set-window-start window (point))
            (set-window-point window (point)))))
      (display-message-or-buffer
       (if .passes
           (format "Recorded %s:%d, which passes" (file-name-nondirectory file) .line)
         (format "Recorded %s:%d, which does not pass on its target:\n%s"
                 (file-name-nondirectory file) .line .message))))))

(provide 'caret-record)
;;; caret-record.el ends here
