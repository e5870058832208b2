;;; sample.el --- Each test's name starts with its verdict  -*- lexical-binding: t -*-

(require 'carettest-tesmo)
(require 'carettest-tesmut)
(require 'carettest-tesprop)
(add-to-list 'load-path (expand-file-name "lib" (file-name-directory load-file-name)))
(require 'shout)

(defun sample-wrap ()
  "Put brackets round the next character.
test this line is no header."
  (interactive)
  (insert ?\() (forward-char) (insert ?\) ?\" ?; ?\C-j))

(defun sample-how (&optional asked)
  "Insert how this was called; ASKED is set by `interactive'."
  (interactive "p")
  (forward-char (if asked 2 1)))

(defun sample-again ()
  "Insert whether this looks like a repeated command."
  (interactive)
  (insert (if (eq last-command this-command) "again" "first")))

(defun sample-free ()
  "Return the dynamic value of a variable that has no `defvar'."
  (symbol-value 'sample-unknown))

;; Motions.
(carettest-tesmo-test passed-word "<p0>red<p1> fox" 'forward-word)
(carettest-tesmo-test failed-word "<p0>red <p1>fox" #'forward-word)
(carettest-tesmo-test passed-plain-call "<p0>a<p1>bc" 'sample-how)
(carettest-tesmo-test passed-text-unchecked "<p0>ab<p1>c" (lambda () (insert "xy")))
(carettest-tesmo-test passed-point-unchecked "<p0>red fox" 'forward-word)
(carettest-tesmo-test passed-starts-at-end "red <p1>fox" 'backward-word)
(carettest-tesmo-test failed-mark-stays "<m0>a<p0>b<p1>c" 'forward-char)
(carettest-tesmo-test passed-mark "<m0><m1>é<p0>😀<p1>|«" (lambda () (interactive) (forward-char 1)))
(carettest-tesmo-test failed-mark-missing "<m1>a<p0>b<p1>" 'sample-how)
(carettest-tesmo-test failed-signal "a<p0><p1>" 'forward-char)
(carettest-tesmo-test passed-markers "{<p0>^}a$" (lambda (&optional _) (end-of-line))
                      :points ("^" "$") :marks ("{" "{1") :setup (deactivate-mark))
(carettest-tesmo-test xfailed-motion "<p0>a<p1>b" 'forward-word :expected-result :failed)
(carettest-tesmo-test xfailed-setup "<p0>a<p1>" 'forward-word
                      :setup (error "No") :expected-result :failed)
(carettest-tesmo-test failed-unexpected-pass "<p0>a<p1>" 'forward-word :expected-result :failed)

;; Edits.
(carettest-tesmut-test passed-keywords :before "<p>red fox" :after "RED<p> fox" :function 'shout)
(carettest-tesmut-test passed-interactive "<p>abc" "ab<p>c" 'sample-how)
(carettest-tesmut-test passed-computed "<p>abc" "ab<p>c" (intern "sample-how"))
(carettest-tesmut-test failed-text "<p>red" "Red<p>" 'shout)
(carettest-tesmut-test passed-helper "<p>a" "(a)\";\n<p>" 'sample-wrap)
(carettest-tesmut-test passed-empty-region "<m>a<p>" "<p><m>" 'kill-region)
(carettest-tesmut-test failed-mark-first "<m>a<p>" "<m><p>" 'kill-region)
(carettest-tesmut-test failed-no-point "a" "a" 'ignore)
(carettest-tesmut-test passed-escapes "\x41\ b\101\t\e\u00e9\N{U+1F600}\^A\s\
 \r\n" (concat "AbA	\33é😀\C-a  \r
" "<p>") 'ignore)
(carettest-tesmut-test passed-own-markers "<p>@a%" "<p>@A%" 'upcase-region
                       :point-marker "@" :mark-marker "%")
(carettest-tesmut-test passed-sequence
                       :buffer-states '("<p>red fox" "<p> fox" "red<p> fox" "red!<p> fox")
                       :functions '(kill-word yank (lambda () (insert "!"))))
(carettest-tesmut-test failed-in-the-middle
                       :buffer-states (list "<p>ab" "<p>ab" "ab<p>")
                       :functions (list #'forward-char 'forward-char))
(carettest-tesmut-test passed-no-command-loop "<p>" "again<p>" 'sample-again
                       :setup (setq last-command nil this-command nil))
(carettest-tesmut-test passed-quoted-lambda
                       :buffer-states '("<p>" "a<p>")
                       :functions '((lambda () (let ((sample-unknown "a")) (insert (sample-free))))))

;; Properties.
(carettest-tesprop passed-modified "a" (buffer-modified-p))
(carettest-tesprop passed-empty-is-unmodified "<p>" (not (buffer-modified-p)))
(progn
  (carettest-tesprop passed-in-order "<p>red fox" (forward-word) (= (point) 4))
  (carettest-tesprop failed-second "a<p>b" (= (point) 2) (eobp)))
(carettest-tesprop passed-should "a" :setup (insert "b") (progn (should (eobp)) (= (point) 3)))
(carettest-tesprop passed-mode-off "a" :transient-mark-mode nil (not transient-mark-mode))
(carettest-tesprop passed-region-with-mode-off "<m>a<p>" :transient-mark-mode nil (use-region-p))
