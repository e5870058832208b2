;;; caretcheck-screen.el --- Screen lines, with no screen  -*- lexical-binding: t -*-

;;; Commentary:

;; Batch mode lays out no text: `vertical-motion' ignores its column, and `posn-at-point' is nil.
;; On a line that fits the window, both follow from `current-column'.  What needs more than that
;; is refused by name.

;;; Code:

(defconst caretcheck-screen--callers '(end-of-visual-line beginning-of-visual-line kill-visual-line
                                       line-move line-move-visual)
  "The functions of simple.el that ask about screen lines.")

(defun caretcheck-screen-refuse (name what &optional remedy)
  "End the case, because the function NAME needs WHAT.  REMEDY says what to do."
  (throw 'caretcheck-blocked
         (format "`%s` needs %s, which Emacs cannot do in batch mode%s"
                 name what (if remedy (concat "; " remedy) ""))))

(defun caretcheck-screen--wraps-p (from to)
  "Return non-nil if a line between FROM and TO is too wide for the window."
  (unless truncate-lines
    (save-excursion
      (goto-char (min from to))
      (let ((end (max from to)) (width (window-width)) wraps)
        (while (progn (end-of-line)
                      (setq wraps (>= (current-column) width))
                      (and (not wraps) (< (point) end)))
          (forward-char))
        wraps))))

(defun caretcheck-screen--vertical-motion (move lines &rest arguments)
  "Call MOVE with LINES and ARGUMENTS, and go to the column that LINES may have."
  (let* ((start (point))
         (moved (apply move (if (consp lines) (cdr lines) lines) arguments)))
    (when (caretcheck-screen--wraps-p start (point))
      (caretcheck-screen-refuse (if (symbolp this-command) (or this-command 'vertical-motion)
                                  'vertical-motion)
                                "a long line to be wrapped" "set `truncate-lines`"))
    (when (and (consp lines) (not (eobp)))
      (let ((column (round (car lines))))
        (if (and (>= column (window-width)) truncate-lines)
            (end-of-line)
          ;; The cursor is put on a wide character that covers the column.
          (when (> (move-to-column (max column 0)) (max column 0))
            (backward-char)))))
    moved))

(defun caretcheck-screen--posn-at-point (&optional position window)
  "Return the place of POSITION in WINDOW, as a terminal would show it."
  (save-excursion
    (when position (goto-char position))
    (let ((place (cons (current-column) (count-lines (point-min) (line-beginning-position)))))
      (list (or window (selected-window)) (point) place 0 nil (point) place nil '(0 . 0) '(1 . 0)))))

(defun caretcheck-screen--line-move (move &rest arguments)
  "Call MOVE with ARGUMENTS, so that it goes by screen lines as on a terminal."
  (let ((noninteractive nil) (auto-window-vscroll nil))
    (apply move arguments)))

(defun caretcheck-screen--use-byte-code ()
  "Replace native code that asks about screen lines, since it ignores advice."
  (when (subrp (symbol-function 'line-move))
    ;; `locate-file' would give the source of the native code.
    (let (load-file-name)
      (dolist (folder load-path)
        (when (file-exists-p (expand-file-name "simple.elc" folder))
          (setq load-file-name (expand-file-name "simple.elc" folder))))
      (with-temp-buffer
        (set-buffer-multibyte nil)
        (insert-file-contents-literally load-file-name)
        (dolist (name caretcheck-screen--callers)
          (goto-char (point-min))
          (search-forward (format "(defalias '%s #" name))
          (backward-char)
          (fset name (read (current-buffer))))))))

(defun caretcheck-screen-install ()
  "Make motion by screen lines work as on a terminal, and refuse the rest."
  (caretcheck-screen--use-byte-code)
  (advice-add 'vertical-motion :around #'caretcheck-screen--vertical-motion)
  (advice-add 'posn-at-point :override #'caretcheck-screen--posn-at-point)
  (advice-add 'line-move :around #'caretcheck-screen--line-move)
  (dolist (name '(scroll-up scroll-down scroll-up-command scroll-down-command scroll-up-line
                  scroll-down-line scroll-left scroll-right))
    (advice-add name :before (lambda (&rest _) (caretcheck-screen-refuse name "scrolling"))))
  ;; Emacs records no key that comes from a macro, as a test's keys do.
  (dolist (name '(start-kbd-macro kmacro-start-macro))
    (advice-add name :before
                (lambda (&rest _) (caretcheck-screen-refuse name "typed keys to be recorded"))))
  (dolist (name '(move-to-window-line move-to-window-line-top-bottom))
    (advice-add name :before
                (lambda (&rest _)
                  ;; A terminal gives three rows to the menu, the mode line and the echo area.
                  (when (or (>= (count-lines (point-min) (point-max)) (- (frame-height) 3))
                            (caretcheck-screen--wraps-p (point-min) (point-max)))
                    (caretcheck-screen-refuse name "a long text to be laid out"))))))

(provide 'caretcheck-screen)
;;; caretcheck-screen.el ends here
