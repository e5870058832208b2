;;; caretcheck-objects.el --- Put back data that was changed in place  -*- lexical-binding: t -*-

;;; Commentary:

;; Each mutable object that the loaded code can reach is saved one level deep, as an entry
;; (OBJECT . CONTENTS), and is put back in place.  So objects keep their identity, and sharing and
;; cycles need no care.  The contents of a symbol are its function and its property list.
;;
;; As with variables, entries that were ever found changed are checked after each case, and the
;; others only in a sweep.  A quick sweep leaves most of the comparing to `equal', so it misses
;; an object whose part was replaced by an equal one.

;;; Code:

(defconst caretcheck-objects--ignored-variables
  '(after-load-alist current-load-list features load-history obarray)
  "Emacs's record of what is loaded, which is large and is never put back.")

(defconst caretcheck-objects--ignored-properties
  '(byte-optimizer cl--class cl--generic compiler-macro custom-group custom-links custom-type
    edebug-form-spec event-symbol-element-mask event-symbol-elements face-defface-spec
    function-documentation function-history modifier-cache standard-value variable-documentation)
  "Properties whose values describe a definition, or are caches of Emacs.")

(defconst caretcheck-objects--block-size 256
  "How many entries one call of `equal' compares.")

(defvar caretcheck-objects--seen (make-hash-table :test #'eq :size 20000) "The objects visited.")
(defvar caretcheck-objects--named (make-hash-table :test #'eq) "The symbols that loaded code names.")
(defvar caretcheck-objects--pending nil "The objects to visit.")
(defvar caretcheck-objects--count 0 "How many entries there are.")
(defvar caretcheck-objects--blocks nil
  "Lists (OBJECTS COPIES . ENTRIES) for conses, vectors and records.
OBJECTS and COPIES are vectors of the two halves of the entries.")
(defvar caretcheck-objects--string-blocks nil "The same for strings.")
(defvar caretcheck-objects--unblocked nil "The entries of those types that are in no block yet.")
(defvar caretcheck-objects--others nil "The entries of other types.")
(defvar caretcheck-objects--changed nil "The entries that some case has changed.")

;;;; One object

(defun caretcheck-objects--contents (object)
  "Return what OBJECT holds now."
  (cond ((consp object) (cons (car object) (cdr object)))
        ((symbolp object) (cons (symbol-function object) (symbol-plist object)))
        ((hash-table-p object)
         (let (pairs)
           (maphash (lambda (key value) (push (cons key value) pairs)) object)
           (nreverse pairs)))
        (t (copy-sequence object))))

(defun caretcheck-objects--intact-p (object contents)
  "Return non-nil if OBJECT still holds CONTENTS."
  (cond ((consp object) (and (eq (car object) (car contents)) (eq (cdr object) (cdr contents))))
        ((symbolp object) (and (eq (symbol-function object) (car contents))
                               (eq (symbol-plist object) (cdr contents))))
        ((or (vectorp object) (recordp object))
         (let ((index (1- (length object))))
           (while (and (>= index 0) (eq (aref object index) (aref contents index)))
             (setq index (1- index)))
           (< index 0)))
        ((hash-table-p object)
         (and (= (hash-table-count object) (length contents))
              (progn (while (and contents (eq (gethash (caar contents) object contents)
                                              (cdar contents)))
                       (pop contents))
                     (not contents))))
        (t (equal object contents))))

(defun caretcheck-objects--restore (entry)
  "Give the object of ENTRY its saved contents."
  (let ((object (car entry)) (contents (cdr entry)))
    (cond ((consp object) (setcar object (car contents)) (setcdr object (cdr contents)))
          ((symbolp object) (fset object (car contents)) (setplist object (cdr contents)))
          ((hash-table-p object)
           (clrhash object)
           (dolist (pair contents) (puthash (car pair) (cdr pair) object)))
          ((char-table-p object)
           (set-char-table-range object (cons 0 (max-char)) nil)
           (map-char-table (lambda (range value) (set-char-table-range object range value))
                           contents)
           ;; Tables with the same values can differ in their layout, which `equal' sees.
           (setcdr entry (copy-sequence object)))
          (t (dotimes (index (min (length object) (length contents)))
               (aset object index (aref contents index)))))))

(defun caretcheck-objects--copied-p (object)
  "Return non-nil if OBJECT is `equal' to its contents, and belongs in a block."
  (or (consp object) (stringp object) (vectorp object) (recordp object)))

(defun caretcheck-objects--save-again (entry)
  "Give ENTRY the present contents of its object."
  (if (caretcheck-objects--copied-p (car entry))
      ;; In place, since its block has the copy too.
      (caretcheck-objects--restore (cons (cdr entry) (car entry)))
    (setcdr entry (caretcheck-objects--contents (car entry)))))

;;;; Finding objects

(defsubst caretcheck-objects--add (value)
  "Arrange to visit VALUE, if it can be changed in place."
  (unless (or (symbolp value) (numberp value))
    (push value caretcheck-objects--pending)))

(defun caretcheck-objects--ignored-p (variable)
  "Return non-nil if the data in VARIABLE is the loader's or this driver's."
  (or (memq variable caretcheck-objects--ignored-variables)
      (string-match-p "\\`caretcheck-[a-z]+--" (symbol-name variable))))

(defun caretcheck-objects--add-properties (symbol)
  "Arrange to visit the values of the properties of SYMBOL."
  (let ((plist (symbol-plist symbol)))
    (while (consp (cdr-safe plist))
      (unless (memq (car plist) caretcheck-objects--ignored-properties)
        (caretcheck-objects--add (cadr plist)))
      (setq plist (cddr plist)))))

(defun caretcheck-objects--add-name (symbol)
  "Arrange to visit the data that code can reach by naming SYMBOL."
  (unless (gethash symbol caretcheck-objects--named)
    (puthash symbol t caretcheck-objects--named)
    (caretcheck-objects--add-properties symbol)
    (when (and (default-boundp symbol) (not (caretcheck-objects--ignored-p symbol)))
      (caretcheck-objects--add (default-value symbol)))))

(defun caretcheck-objects--add-code (form)
  "Arrange to visit the constants in FORM, and the data of the symbols there."
  (while (consp form)
    (let ((part (pop form)))
      (cond ((symbolp part) (caretcheck-objects--add-name part))
            ((stringp part))
            ((not (consp part)) (caretcheck-objects--add part))
            ((and (eq (car part) 'quote) (consp (car-safe (cdr part))))
             (caretcheck-objects--add (cadr part)))
            (t (caretcheck-objects--add-code part))))))

(defun caretcheck-objects--add-parts (object)
  "Arrange to visit what OBJECT holds."
  (cond ((consp object) (caretcheck-objects--add (car object)) (caretcheck-objects--add (cdr object)))
        ((symbolp object)
         (unless (memq (car-safe (symbol-function object)) '(macro autoload))
           (caretcheck-objects--add (symbol-function object)))
         (let ((cell (symbol-plist object)))
           (while (consp cell)
             (unless (gethash cell caretcheck-objects--seen)
               (puthash cell t caretcheck-objects--seen)
               (caretcheck-objects--save cell))
             (pop cell)))
         (caretcheck-objects--add-properties object))
        ((hash-table-p object)
         (maphash (lambda (key value) (caretcheck-objects--add key) (caretcheck-objects--add value))
                  object))
        ((or (vectorp object) (recordp object))
         (dotimes (index (length object))
           (caretcheck-objects--add (aref object index))))))

(defun caretcheck-objects--save (object)
  "Make an entry for OBJECT."
  (let ((entry (cons object (caretcheck-objects--contents object))))
    (setq caretcheck-objects--count (1+ caretcheck-objects--count))
    (if (caretcheck-objects--copied-p object)
        (push entry caretcheck-objects--unblocked)
      (push entry caretcheck-objects--others))))

(defun caretcheck-objects--add-blocks (entries blocks)
  "Return BLOCKS with more for ENTRIES."
  (while entries
    (let ((first entries) (last (nthcdr (1- caretcheck-objects--block-size) entries)))
      (setq entries (cdr last))
      (when last (setcdr last nil))
      (push `(,(vconcat (mapcar #'car first)) ,(vconcat (mapcar #'cdr first)) ,@first) blocks)))
  blocks)

(defun caretcheck-objects--make-blocks ()
  "Put the new entries into blocks."
  (let (strings others)
    (dolist (entry caretcheck-objects--unblocked)
      (if (stringp (car entry)) (push entry strings) (push entry others)))
    (setq caretcheck-objects--unblocked nil
          caretcheck-objects--blocks (caretcheck-objects--add-blocks others caretcheck-objects--blocks)
          caretcheck-objects--string-blocks
          (caretcheck-objects--add-blocks strings caretcheck-objects--string-blocks))))

(defun caretcheck-objects--visit (object)
  "Save OBJECT, and arrange to visit its parts."
  (cond
   ;; Changes to keymaps and syntax tables are undone from a journal.
   ((or (eq (car-safe object) 'keymap) (syntax-table-p object) (eq object obarray)))
   ;; An interpreted closure is (closure VARIABLES ARGUMENTS . BODY) before Emacs 30.
   ((and (eq (car-safe object) 'closure) (consp (cdr object)))
    (caretcheck-objects--add (cadr object))
    (caretcheck-objects--add-code (cddr object)))
   ((eq (car-safe object) 'lambda) (caretcheck-objects--add-code object))
   ((eq (type-of object) 'interpreted-function)
    (caretcheck-objects--add (aref object 2))
    (caretcheck-objects--add-code (aref object 1)))
   ((byte-code-function-p object)
    (mapc (lambda (constant)
            (cond ((symbolp constant) (caretcheck-objects--add-name constant))
                  ((not (stringp constant)) (caretcheck-objects--add constant))))
          (aref object 2)))
   ((or (consp object) (symbolp object) (arrayp object) (recordp object)
        (and (hash-table-p object) (not (hash-table-weakness object))))
    (caretcheck-objects--save object)
    (caretcheck-objects--add-parts object))))

(defun caretcheck-objects-watch (values &optional symbols)
  "Save the data in VALUES, and the functions and properties of SYMBOLS."
  (setq caretcheck-objects--pending (append symbols caretcheck-objects--pending))
  (dolist (value values)
    (caretcheck-objects--add value))
  (while caretcheck-objects--pending
    (let ((object (pop caretcheck-objects--pending)))
      (unless (gethash object caretcheck-objects--seen)
        (puthash object t caretcheck-objects--seen)
        (caretcheck-objects--visit object))))
  (caretcheck-objects--make-blocks))

(defun caretcheck-objects-count ()
  "Return how many objects are watched."
  caretcheck-objects--count)

(defun caretcheck-objects-watch-variable (symbol value)
  "Save the data in VALUE, which is the baseline of the variable SYMBOL."
  (unless (caretcheck-objects--ignored-p symbol)
    (caretcheck-objects-watch (list value))))

;;;; Putting back

(defun caretcheck-objects--differing (entries)
  "Return those of ENTRIES whose objects have other contents now."
  (let (found)
    (dolist (entry entries found)
      (let ((object (car entry)))
        ;; Most are conses and symbols, and a call for each would double the time of a sweep.
        (unless (cond ((consp object)
                       (and (eq (car object) (cadr entry)) (eq (cdr object) (cddr entry))))
                      ((symbolp object)
                       (and (eq (symbol-function object) (cadr entry))
                            (eq (symbol-plist object) (cddr entry))))
                      (t (caretcheck-objects--intact-p object (cdr entry))))
          (push entry found))))))

(defun caretcheck-objects--differing-in (blocks quick)
  "Return the entries of BLOCKS whose objects have other contents now.
If QUICK is non-nil, equal contents count as the same."
  (mapcan (lambda (block)
            ;; `equal' gives up on parts that are circular or very deep.
            (unless (and quick (ignore-errors (equal (car block) (cadr block))))
              (caretcheck-objects--differing (cddr block))))
          blocks))

(defun caretcheck-objects-differing (&optional quick)
  "Return every entry whose object has other contents now.
If QUICK is non-nil, equal contents may count as the same."
  (nconc (caretcheck-objects--differing-in caretcheck-objects--blocks quick)
         (caretcheck-objects--differing-in caretcheck-objects--string-blocks t)
         (caretcheck-objects--differing caretcheck-objects--others)))

(defun caretcheck-objects-keep-changes (earlier)
  "Save again the objects that have changed, but for the entries EARLIER."
  (dolist (entry (caretcheck-objects-differing))
    (unless (memq entry earlier)
      (caretcheck-objects--save-again entry)
      (caretcheck-objects--add-parts (car entry))))
  (caretcheck-objects-watch nil))

(defun caretcheck-objects-restore-known ()
  "Put back the objects that cases are known to change."
  (mapc #'caretcheck-objects--restore (caretcheck-objects--differing caretcheck-objects--changed)))

(defun caretcheck-objects-restore-rest (quick)
  "Put back the other objects.  Return non-nil if any had changed.
If QUICK is non-nil, equal contents may count as the same."
  (caretcheck-objects-restore-known)
  (let (missed)
    (dolist (entry (caretcheck-objects-differing quick))
      ;; One that is known and still differs cannot be put back.
      (unless (memq entry caretcheck-objects--changed)
        (caretcheck-objects--restore entry)
        (push entry missed)))
    (setq caretcheck-objects--changed (append missed caretcheck-objects--changed))
    missed))

(provide 'caretcheck-objects)
;;; caretcheck-objects.el ends here
