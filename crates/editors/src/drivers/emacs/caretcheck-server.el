;;; caretcheck-server.el --- The line protocol  -*- lexical-binding: t -*-

;;; Commentary:

;; Cases run in groups, whose replies wait for one sweep of all variables and objects at the end.
;; If that finds a change that no case had made before, each of the group runs again alone.
;;
;; A case of a new shape, that is, with new code or commands, is likely to make such a change, and
;; the next may well take it back.  So it belongs to a group with a quick sweep between its cases.

;;; Code:

(require 'caretcheck-case)
(require 'caretcheck-compiled)
(require 'caretcheck-init)
(require 'caretcheck-package)
(require 'caretcheck-screen)

(declare-function json-read-from-string "json")
(declare-function json-encode "json")
(defvar json-array-type)
(defvar json-false)
(defvar json-null)

(defconst caretcheck-server--many-objects 30000
  "From how many watched objects a sweep costs more than several cases.")
(defconst caretcheck-server--prefix
  (encode-coding-string (concat "\n" (getenv "CARETCHECK_REPLY_PREFIX")) 'utf-8-unix)
  "Tells a reply from what commands print.")
(defconst caretcheck-server--read-line (symbol-function 'read-from-minibuffer)
  "Reads standard input, without the advice that catches prompts.")

(defvar caretcheck-server--shapes (make-hash-table :test #'equal) "The shapes that have run.")
(defvar caretcheck-server--after-hang 'unknown "Whether this process was started for a suspected case.")
(defvar caretcheck-server--answered 0 "How many replies this process has sent.")

(defun caretcheck-server--parse (line)
  "Return the JSON in LINE as alists and lists."
  ;; Emacs 28 refuses NUL and large integers here, and may be built without this function.
  (condition-case nil
      (json-parse-string line :object-type 'alist :array-type 'list :false-object nil)
    (error (require 'json)
           (let ((json-array-type 'list) (json-false nil))
             (json-read-from-string line)))))

(defun caretcheck-server--unicode (value)
  "Return VALUE with U+FFFD for each raw byte or surrogate in its strings."
  (cond ((stringp value)
         (concat (mapcar (lambda (char) (if (or (> char #x10ffff) (<= #xd800 char #xdfff)) #xfffd char))
                         (string-to-multibyte value))))
        ((consp value)
         (cons (caretcheck-server--unicode (car value)) (caretcheck-server--unicode (cdr value))))
        ((vectorp value) (vconcat (mapcar #'caretcheck-server--unicode value)))
        (t value)))

(defun caretcheck-server-encode (reply)
  "Return REPLY as JSON."
  (condition-case nil
      (json-serialize reply)
    (error (require 'json)
           (let ((json-false :false) (json-null :null))
             (json-encode (caretcheck-server--unicode reply))))))

(defun caretcheck-server--send (replies)
  "Write REPLIES, one on each line."
  (let (parts)
    (dolist (reply replies)
      (setq caretcheck-server--answered (1+ caretcheck-server--answered))
      (push caretcheck-server--prefix parts)
      (push (let ((line (caretcheck-server-encode reply)))
              ;; Always a copy: one multibyte part, even of ASCII, would spoil the others' bytes.
              (if (multibyte-string-p line) (encode-coding-string line 'utf-8-unix) line))
            parts))
    (send-string-to-terminal (apply #'concat (nreverse (cons "\n" parts))))))

(defun caretcheck-server--new-shapes (case)
  "Return the code and the commands of CASE that have not run, each with its setup."
  (let ((setup (cons (cdr (assq 'language case)) (cdr (assq 'setup case)))) new)
    (dolist (step (or (cdr (assq 'steps case)) '(nil)) new)
      (let ((shape (cons (car step) setup)))
        (unless (gethash shape caretcheck-server--shapes) (push shape new))))))

(defun caretcheck-server--run-alone (case)
  "Run CASE, sweep, and reply."
  (let ((reply (caretcheck-case-run case)))
    (caretcheck-reset-all)
    (caretcheck-server--send (list reply))))

(defun caretcheck-server--room ()
  "Return the most cases in a group.
After a hang the first unanswered case is suspected, so a new
process starts with groups that are smaller than the one that hung.
Where sweeps are slow, it does so only if there has been a hang."
  (cond ((>= caretcheck-server--answered 1024) 1024)
        ((>= caretcheck-server--answered 128) 128)
        ((or caretcheck-server--after-hang
             (< (caretcheck-objects-count) caretcheck-server--many-objects))
         1)
        (t 128)))

(defun caretcheck-server--delay ()
  "Return the most seconds that a reply may wait, which is several sweeps' time."
  (min 0.2 (+ 0.02 (* 2e-6 (caretcheck-objects-count)))))

(defun caretcheck-server--share-steps (cases)
  "Give each of CASES that has no steps those of the one before."
  (let (steps)
    (dolist (case cases)
      (let ((own (assq 'steps case)))
        (if own (setq steps own) (push steps (cdr case)))))))

(defun caretcheck-server--run-group (cases)
  "Run the first few of CASES, reply to each, and return the rest."
  (let* ((deadline (+ (float-time) (caretcheck-server--delay)))
         (room (caretcheck-server--room))
         (sweeps-each (caretcheck-server--new-shapes (car cases)))
         group replies)
    (while (and cases
                (or (not group)
                    (and (> room 0) (< (float-time) deadline)
                         (or sweeps-each (not (caretcheck-server--new-shapes (car cases)))))))
      (when sweeps-each
        (dolist (shape (caretcheck-server--new-shapes (car cases)))
          (puthash shape t caretcheck-server--shapes))
        (when group (caretcheck-reset-all t)))
      (setq room (1- room))
      (push (car cases) group)
      (push (caretcheck-case-run (pop cases)) replies))
    (if (and (caretcheck-reset-all) (cdr group))
        (mapc #'caretcheck-server--run-alone (nreverse group))
      (caretcheck-server--send (nreverse replies)))
    cases))

(defun caretcheck-server--run (cases)
  "Run CASES and reply to each."
  (caretcheck-server--share-steps cases)
  ;; A suspected case is first run without its steps.
  (when (eq caretcheck-server--after-hang 'unknown)
    (setq caretcheck-server--after-hang (not (cdr (assq 'steps (car cases))))))
  (while cases
    (setq cases (caretcheck-server--run-group cases))))

(defun caretcheck-server--prepare (what action)
  "Call ACTION.  If it fails, end the greeting with an error about WHAT."
  (let ((failure (caretcheck-case-attempt (funcall action))))
    (when failure
      (throw 'caretcheck-unprepared
             (list :error (concat what " failed: " (cadr failure)
                                  (caretcheck-package-remedy (cadr failure))))))))

(defun caretcheck-server--hello (paths preludes)
  "Load PATHS, evaluate PRELUDES, and return the greeting."
  (catch 'caretcheck-unprepared
    (caretcheck-reset-note-symbols)
    (caretcheck-package-before-loads paths)
    (let ((folders (mapcar (lambda (path) (if (file-directory-p path) path (file-name-directory path)))
                           paths)))
      (dolist (folder folders)
        (add-to-list 'load-path folder))
      (caretcheck-compiled-avoid-stale folders)
      (dolist (path paths)
        (unless (file-directory-p path)
          (caretcheck-server--prepare
           (concat "loading " path)
           (lambda () (load (caretcheck-compiled-choose path folders) nil t t))))))
    (dolist (code preludes)
      (caretcheck-server--prepare (concat "the prelude `" code "`")
                                  (lambda () (caretcheck-package-prelude (caretcheck-case-read code)))))
    (caretcheck-package-after-loads)
    (caretcheck-reset-set-baseline)
    (let ((side (caretcheck-case-fresh-side)))
      (caretcheck-reset-all)
      (list :protocol 1
            :name (concat "Emacs " emacs-version)
            :languages t
            :definitions t
            :coverage (if (caretcheck-coverage-offer paths) t :false)
            :cursor_on_character (if (equal (cdr (assq 'mode side)) "normal") t :false)
            :side (mapcar (lambda (entry) (cons (car entry) (or (cdr entry) :false))) side)
            :repeat (if (equal (cdr (assq 'mode side)) "normal") '(:keys ".") :null)
            ;; With an active region, `undo' would keep to that region.
            :undo '(:eval "(deactivate-mark) (undo)")))))

(defun caretcheck-server--configure ()
  "Make this Emacs behave as an interactive one does, and treat text as data."
  (transient-mark-mode 1)
  (setq gc-cons-threshold (* 16 1024 1024)
        backtrace-on-error-noninteractive nil
        inhibit-message t
        message-log-max nil
        text-quoting-style 'grave
        enable-local-variables nil
        ;; `normal-mode' overrides the option above, but not this one.
        inhibit-local-variables-regexps '("")
        enable-local-eval nil
        enable-dir-local-variables nil
        blink-matching-paren nil
        suggest-key-bindings nil
        make-backup-files nil
        auto-save-default nil
        create-lockfiles nil)
  (advice-add 'display-warning :before #'caretcheck-case-note-warning)
  (caretcheck-screen-install)
  (caretcheck-input-install))

(defun caretcheck-serve ()
  "Answer requests until the input ends."
  (caretcheck-server--configure)
  (while t
    (let* ((line (condition-case nil
                     (funcall caretcheck-server--read-line "")
                   (error (kill-emacs 0))))
           (request (caretcheck-server--parse
                     (if (multibyte-string-p line) line (decode-coding-string line 'utf-8-unix t))))
           (field (lambda (name) (cdr (assq name request)))))
      (if (equal (funcall field 'op) "run")
          (caretcheck-server--run (funcall field 'cases))
        (caretcheck-server--send
         (list (pcase (funcall field 'op)
                 ("hello" (caretcheck-server--hello (funcall field 'load) (funcall field 'prelude)))
                 ("definition" (caretcheck-catalogue-definition (funcall field 'name)))
                 ("functions" (caretcheck-coverage-functions))
                 ("track" (caretcheck-coverage-track (funcall field 'on)))
                 ("commands" (list :commands (if (funcall field 'only_loaded)
                                                 (vconcat (mapcar #'symbol-name
                                                                  (caretcheck-package-commands)))
                                               (caretcheck-catalogue-names (funcall field 'include)))))
                 (_ (list :commands (caretcheck-catalogue-describe (funcall field 'names)))))))
        (caretcheck-reset-all)))))

(provide 'caretcheck-server)
;;; caretcheck-server.el ends here
