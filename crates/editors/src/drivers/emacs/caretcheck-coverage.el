;;; caretcheck-coverage.el --- The lines of the package that a step reaches  -*- lexical-binding: t -*-

;;; Commentary:

;; The package's files are read again, to make a copy of each function that notes the lines it
;; reaches.  While lines are tracked, the copies stand in for the originals.
;;
;; A function is copied only if its text gives the very definition that it has now.  That leaves
;; out what is advised or redefined, so a copy always does what its original does.  A compiled
;; function cannot be compared with its text.  It is copied if its file is fresh and defines it
;; under no condition, and if all that it calls is defined, since some macros exist only to compile.

;;; Code:

(require 'caretcheck-compiled)
(require 'caretcheck-objects)
(require 'caretcheck-package)
(require 'caretcheck-reset)

(defvar caretcheck-coverage--files nil "The source files of the package that are loaded.")
(defvar caretcheck-coverage--environment nil "The lexical environment at this point of a compiled file.")
(defvar caretcheck-coverage--unknown nil "Whether the definition being copied calls what is undefined.")
(defvar caretcheck-coverage--functions 'unread "Lists (SYMBOL ORIGINAL COPY FILE LINES).")
(defvar caretcheck-coverage--places nil "A cons (FILE . LINE) for each index in the hits.")
(defvar caretcheck-coverage--hits "" "A byte for each place, which is 1 once that is reached.")
(defvar caretcheck-coverage--on nil "Whether the copies stand in for the originals.")
(defvar caretcheck-coverage--count 0 "How many places there are.")
(defvar caretcheck-coverage--lines nil "The line of each list in the definition being copied.")
(defvar caretcheck-coverage--marked nil "A cons (LINE . INDEX) for each place in that definition.")
(defvar caretcheck-coverage--counted nil "The last position whose line is known, and that line.")

(defun caretcheck-coverage-offer (paths)
  "Note which files in or beside PATHS are loaded.  Return non-nil if any is."
  (let ((folders (mapcar (lambda (path)
                           (if (file-directory-p path)
                               (file-name-as-directory path)
                             (file-name-directory path)))
                         paths)))
    (dolist (file (mapcar #'car load-history))
      (when (and (stringp file) (member (file-name-directory file) folders))
        (let ((source (concat (file-name-sans-extension file) ".el")))
          (when (or (equal file source)
                    (and (file-exists-p source) (caretcheck-compiled-fresh-p source folders)))
            (push source caretcheck-coverage--files)))))
    (setq caretcheck-coverage--files (sort (delete-dups caretcheck-coverage--files) #'string<))))

;;;; Reading

(defun caretcheck-coverage--skip-space ()
  "Move over white space and comments."
  (while (progn (skip-chars-forward " \t\n\r\f") (eq (char-after) ?\;))
    (forward-line)))

(defun caretcheck-coverage--line ()
  "Return the line of point, which is no earlier than at the last call."
  (let ((end (point)))
    (goto-char (car caretcheck-coverage--counted))
    (while (search-forward "\n" end 'move)
      (setcdr caretcheck-coverage--counted (1+ (cdr caretcheck-coverage--counted))))
    (setcar caretcheck-coverage--counted end)
    (cdr caretcheck-coverage--counted)))

(defun caretcheck-coverage--note-lines (form)
  "Move over the text of FORM, and note the line of each list in it."
  (caretcheck-coverage--skip-space)
  (let ((start (point)))
    (cond ((atom form) (read (current-buffer)))
          ((eq (char-after) ?\()
           (puthash form (caretcheck-coverage--line) caretcheck-coverage--lines)
           (forward-char)
           (while (and (consp form)
                       (progn (caretcheck-coverage--skip-space) (not (looking-at-p "\\.[ \t\n(]"))))
             (caretcheck-coverage--note-lines (pop form)))
           (caretcheck-coverage--skip-space)
           (if (eq (char-after) ?\))
               (forward-char)
             (goto-char start)
             (read (current-buffer))))
          ((looking-at "#'\\|`\\|,@?")
           (goto-char (match-end 0))
           (caretcheck-coverage--note-lines (cadr form)))
          (t (read (current-buffer))))))

;;;; Copying

(defun caretcheck-coverage--body (forms line)
  "Return copies of FORMS, which are within a form on LINE."
  (mapcar (lambda (form) (caretcheck-coverage--form form line)) forms))

(defun caretcheck-coverage--lambda (function line)
  "Return a copy of the lambda list FUNCTION, which is within a form on LINE."
  `(lambda ,(cadr function) ,@(caretcheck-coverage--body (cddr function) line)))

(defun caretcheck-coverage--parts (form line)
  "Return a copy of the list FORM, on LINE, whose parts note their lines."
  (pcase form
    (`(function ,(and `(lambda . ,_) function)) `#',(caretcheck-coverage--lambda function line))
    (`(,(or 'quote 'function 'defvar 'defconst) . ,_) form)
    (`(,(and (or 'let 'let*) head) ,bindings . ,body)
     `(,head ,(mapcar (lambda (binding)
                        (if (consp binding)
                            (cons (car binding) (caretcheck-coverage--body (cdr binding) line))
                          binding))
                      bindings)
             ,@(caretcheck-coverage--body body line)))
    (`(cond . ,clauses)
     `(cond ,@(mapcar (lambda (clause) (caretcheck-coverage--body clause line)) clauses)))
    (`(condition-case ,variable ,body . ,handlers)
     `(condition-case ,variable ,(caretcheck-coverage--form body line)
        ,@(mapcar (lambda (handler)
                    (cons (car handler) (caretcheck-coverage--body (cdr handler) line)))
                  handlers)))
    ;; What is not defined yet may turn out to be a macro.
    ((guard (not (and (symbolp (car form)) (fboundp (car form)))))
     (setq caretcheck-coverage--unknown t)
     form)
    (_ (let ((expansion (macroexpand-1 form)))
         (cond ((not (eq expansion form)) (caretcheck-coverage--form expansion line))
               ((macrop (car form)) form)
               (t (cons (car form) (caretcheck-coverage--body (cdr form) line))))))))

(defun caretcheck-coverage--form (form outer-line)
  "Return a copy of FORM that notes its line, unless that is OUTER-LINE."
  (if (or (atom form) (memq (car form) '(interactive declare :documentation)))
      form
    (let ((line (gethash form caretcheck-coverage--lines outer-line)))
      (if (eql line outer-line)
          (caretcheck-coverage--parts form line)
        (unless (assq line caretcheck-coverage--marked)
          (push (cons line (+ caretcheck-coverage--count (length caretcheck-coverage--marked)))
                caretcheck-coverage--marked))
        `(progn (aset caretcheck-coverage--hits ,(cdr (assq line caretcheck-coverage--marked)) 1)
                ,(caretcheck-coverage--parts form line))))))

(defun caretcheck-coverage--printed (function)
  "Return the text of FUNCTION, less the names of the symbols that macros made."
  (let ((print-gensym t) print-circle print-length print-level)
    (replace-regexp-in-string "#:[^] ()]+" "#:" (prin1-to-string function) t t)))

(defun caretcheck-coverage--definition (form name)
  "Return the lambda list that FORM, once expanded, makes the function NAME."
  (pcase form
    (`(defalias ',(pred (eq name)) #',(and `(lambda . ,_) function) . ,_) function)
    (`(,(or 'progn 'prog1) . ,forms)
     (let (found)
       (dolist (inner forms found)
         (setq found (or found (caretcheck-coverage--definition inner name))))))
    ;; Only a form that names it is expanded, since some macros run code as they expand.
    (`(,(pred macrop) ,(pred (eq name)) . ,_)
     (caretcheck-coverage--definition (macroexpand-1 form) name))))

(defun caretcheck-coverage--add (name function environment file)
  "Keep a copy of NAME in FILE, whose lambda list is FUNCTION in ENVIRONMENT."
  (let* ((caretcheck-coverage--marked nil)
         (caretcheck-coverage--unknown nil)
         (lexical-binding (and environment t))
         (original (symbol-function name))
         (copy (eval `#',(caretcheck-coverage--lambda function nil) environment))
         (lines (nreverse (mapcar #'car caretcheck-coverage--marked))))
    (unless (and caretcheck-coverage--unknown (byte-code-function-p original))
      (dolist (line lines)
        (push (cons file line) caretcheck-coverage--places))
      (setq caretcheck-coverage--count (+ caretcheck-coverage--count (length lines)))
      (push (list name original copy file lines) caretcheck-coverage--functions))))

(defun caretcheck-coverage--copy-compiled (form name file conditional)
  "Copy the compiled function NAME, if FORM in FILE is sure to be its text.
CONDITIONAL is non-nil if FORM may not have been evaluated."
  (let* ((lexical-binding (and caretcheck-coverage--environment t))
         (function (caretcheck-coverage--definition form name)))
    (when (and function (equal (caretcheck-package-source name) file)
               (not (advice--p (symbol-function name))))
      ;; The last definition is the one that holds.
      (setq caretcheck-coverage--functions (assq-delete-all name caretcheck-coverage--functions))
      (unless conditional
        (caretcheck-coverage--add name function caretcheck-coverage--environment file)))))

(defun caretcheck-coverage--copy-interpreted (form name file)
  "Copy the function NAME, if FORM in FILE gives the definition that it has."
  (let* ((original (symbol-function name))
         (environment (cond ((eq (car-safe original) 'closure) (cadr original))
                            ((eq (type-of original) 'interpreted-function) (aref original 2))))
         (lexical-binding (and environment t))
         (function (caretcheck-coverage--definition form name)))
    (when (and function (not (assq name caretcheck-coverage--functions))
               (equal (caretcheck-coverage--printed original)
                      (caretcheck-coverage--printed (eval (macroexpand-all `#',function) environment))))
      (caretcheck-coverage--add name function environment file))))

(defun caretcheck-coverage--copy (form file &optional conditional)
  "Copy the functions that FORM in FILE defines.
CONDITIONAL is non-nil if FORM may not have been evaluated."
  (pcase form
    (`(,(or 'progn 'eval-and-compile) . ,forms)
     (dolist (inner forms)
       (caretcheck-coverage--copy inner file conditional)))
    (`(,(or 'when 'unless 'if 'eval-when-compile) . ,forms)
     (dolist (inner forms)
       (caretcheck-coverage--copy inner file t)))
    (`(defvar ,name . ,_)
     (when (and caretcheck-coverage--environment (not (special-variable-p name)))
       (push name caretcheck-coverage--environment)))
    (`(,_ ,(and (pred symbolp) (pred functionp) name) . ,_)
     (if (byte-code-function-p (symbol-function name))
         (caretcheck-coverage--copy-compiled form name file conditional)
       (caretcheck-coverage--copy-interpreted form name file)))))

(defun caretcheck-coverage--read-file (file)
  "Copy the functions of FILE."
  (with-temp-buffer
    (insert-file-contents file)
    (let ((caretcheck-coverage--counted (cons 1 1))
          (caretcheck-coverage--environment
           (and (looking-at-p "\\(?:#!.*\n\\)?.*-\\*-.*lexical-binding: *t") (list t))))
      (while (progn (caretcheck-coverage--skip-space) (not (eobp)))
        (let ((form (save-excursion (read (current-buffer))))
              (caretcheck-coverage--lines (make-hash-table :test #'eq)))
          (caretcheck-coverage--note-lines form)
          ;; A function that cannot be expanded again keeps its original, and is not tracked.
          (ignore-errors (caretcheck-coverage--copy form file)))))))

(defun caretcheck-coverage--read ()
  "Copy the package's functions, unless that has been done."
  (when (eq caretcheck-coverage--functions 'unread)
    (setq caretcheck-coverage--functions nil)
    (let ((max-lisp-eval-depth (* 4 max-lisp-eval-depth)))
      (dolist (file caretcheck-coverage--files)
        (ignore-errors (caretcheck-coverage--read-file file))))
    (setq caretcheck-coverage--functions (nreverse caretcheck-coverage--functions)
          caretcheck-coverage--places (vconcat (nreverse caretcheck-coverage--places))
          caretcheck-coverage--hits (make-string caretcheck-coverage--count 0))
    ;; Expanding macros may have changed data, which must not become the baseline.
    (caretcheck-reset-all)
    ;; The copies have quoted data of their own, which a case may change.
    (caretcheck-objects-watch (mapcar #'caddr caretcheck-coverage--functions))))

;;;; The protocol

(defun caretcheck-coverage-functions ()
  "Return the reply that lists the lines of each function."
  (caretcheck-coverage--read)
  (list :functions (vconcat (mapcar (pcase-lambda (`(,name ,_ ,_ ,file ,lines))
                                      (list :name (symbol-name name) :file file :lines (vconcat lines)))
                                    caretcheck-coverage--functions))))

(defun caretcheck-coverage-track (on)
  "Track lines from now on if ON is non-nil, or else stop.  Return the reply."
  (caretcheck-coverage--read)
  (pcase-dolist (`(,name ,original ,copy) caretcheck-coverage--functions)
    (when (eq (symbol-function name) (if on original copy))
      (fset name (if on copy original))))
  (caretcheck-objects-keep-changes nil)
  (setq caretcheck-coverage--on on)
  (list :tracking (if on t :false)))

(defun caretcheck-coverage-step (take step index)
  "Call TAKE on STEP and INDEX.  Return its result, with the lines reached."
  (if (not caretcheck-coverage--on)
      (funcall take step index)
    (fillarray caretcheck-coverage--hits 0)
    (let ((result (funcall take step index)) (at -1) by-file)
      (while (setq at (string-search "\1" caretcheck-coverage--hits (1+ at)))
        (pcase-let ((`(,file . ,line) (aref caretcheck-coverage--places at)))
          (unless (eq file (caar by-file))
            (push (list file) by-file))
          (push line (cdar by-file))))
      (append result
              (list :hits (vconcat (mapcar (lambda (hit) (list :file (car hit) :lines (vconcat (cdr hit))))
                                           by-file)))))))

(provide 'caretcheck-coverage)
;;; caretcheck-coverage.el ends here
