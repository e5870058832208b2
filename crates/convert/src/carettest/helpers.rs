//! The Lisp that a converted file defines, so that its tests run as they did before.

pub(crate) const START: &str = "caret-start";
pub(crate) const STEP: &str = "caret-step";
pub(crate) const RUN: &str = "caret-run";
pub(crate) const KEYS: &str = "caret-keys";
pub(crate) const REFUSAL: &str = "caret-refusal";
pub(crate) const CALL: &str = "caret-call";

/// Each uses only those above it.
const DEFINITIONS: [(&str, &str); 6] = [
    (
        START,
        r#"(defun caret-start ()
  "Start as a .caret test does: in a window, unmodified, and with nothing killed."
  (set-window-buffer nil (current-buffer))
  (set-buffer-modified-p nil)
  (setq kill-ring nil kill-ring-yank-pointer nil last-command nil this-command nil))"#,
    ),
    (
        STEP,
        r#"(defmacro caret-step (&rest body)
  "Run BODY.  A quit becomes an error, since ERT does not take it for a failure."
  `(condition-case nil (progn ,@body) (quit (error "Quit (quit)"))))"#,
    ),
    (
        RUN,
        r#"(defun caret-run (function &rest arguments)
  "Call FUNCTION with ARGUMENTS as the `run' step of a .caret test does."
  (let ((this-command function) names optional done)
    (if (and (commandp function) (not (cdr arguments)) (integerp (or (car arguments) 0)))
        (let ((current-prefix-arg (car arguments)))
          (caret-step (if (functionp function)
                          (call-interactively function)
                        (execute-kbd-macro function current-prefix-arg))))
      (dolist (name (let ((all (help-function-arglist function t))) (and (listp all) all)))
        (setq name (intern (downcase (format "%s" name))))
        (cond ((memq name '(&optional &rest)) (setq optional (or optional name)))
              (done)
              ((and (memq name '(n count arg)) (not (memq 'count names)) (not (eq optional '&rest)))
               (push 'count names))
              ((or (not optional) (eq name 'char)) (push name names))
              (t (setq done t))))
      (setq names (nreverse names))
      ;; A count that is left out is 1, unless it is optional and last.
      (let ((later (memq 'count names)))
        (when (and later (= (length arguments) (1- (length names)))
                   (or (cdr later) (< (length arguments) (car (func-arity function)))))
          (push 1 (nthcdr (- (length names) (length later)) arguments))))
      (caret-step
       (apply function (mapcar (lambda (value)
                                 (if (and (eq (pop names) 'char) (stringp value) (= (length value) 1))
                                     (string-to-char value)
                                   value))
                               arguments))))))"#,
    ),
    (
        KEYS,
        r#"(defun caret-keys (keys)
  "Type KEYS, which are in the notation of `kbd'."
  (set-window-buffer nil (current-buffer))
  (caret-step (execute-kbd-macro (kbd keys))))"#,
    ),
    (
        REFUSAL,
        r#"(defun caret-refusal (failure &rest parts)
  "Return whether the error FAILURE was on purpose, and has each of PARTS in its message."
  (let* ((kind (car failure))
         (text (error-message-string failure))
         (named (if (memq kind '(error user-error)) text (format "%s (%s)" text kind)))
         (bugs "^\\(void\\|wrong\\|args\\|cyclic\\|cl\\)-\\|^\\(arith-error\\|circular-list\\|invalid-function\\|invalid-regexp\\|no-catch\\|recursion-error\\|setting-constant\\)$"))
    (not (or (string-match-p bugs (mapconcat #'symbol-name (get kind 'error-conditions) "\n"))
             (memq nil (mapcar (lambda (part) (string-search part named)) parts))))))"#,
    ),
    (
        CALL,
        r#"(defun caret-call (function)
  "Call FUNCTION as carettest does.  Unlike `run', this does not set `this-command'."
  (if (and (symbolp function) (commandp function))
      (call-interactively function)
    (funcall function)))"#,
    ),
];

/// The definitions that `code` needs, in the order to evaluate them.
pub(crate) fn definitions(code: &str) -> Vec<String> {
    let mut needed: Vec<String> = Vec::new();
    for (name, definition) in DEFINITIONS.into_iter().rev() {
        let calls = |text: &str| text.contains(&format!("({name}"));
        if calls(code) || needed.iter().any(|later| calls(later)) {
            needed.insert(0, definition.to_owned());
        }
    }
    needed
}
