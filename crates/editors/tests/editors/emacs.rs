//! Emacs and evil: what `.caret` suites cannot show, such as crashes, refusals and leaks.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use caretcheck_core::{Case, Command, Cursor, Domain, Globs, Step, Target, Value};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, trials, with_setup, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    let emacs = missing_program("CARETCHECK_EMACS", "emacs");
    let evil = emacs.clone().or(evil_folder().is_none().then(|| "evil".to_owned()));
    let mut all = trials!(emacs; text_survives_the_trip, signals_differ_from_crashes,
        bad_cases_are_rejected, prompts_block, nothing_leaks, a_rare_change_does_not_leak, a_mode_is_warmed_without_its_hooks, an_equal_replacement_does_not_leak,
        a_hang_is_found_under_a_large_mode,
        plain_errors_are_told_apart, errors_in_hooks_are_crashes, commands_are_run_as_by_a_user,
        what_needs_a_screen_is_refused, a_check_drops_no_comparison, data_changed_in_place_does_not_leak,
        long_runs_keep_their_text_and_steps, faults_cost_one_case, commands_are_described, bad_launches_say_why);
    all.extend(trials!(evil; evil_takes_vim_commands, evil_can_be_turned_on_by_setup));
    all
}

/// `$CARETCHECK_EVIL`, or where Debian puts it.
fn evil_folder() -> Option<PathBuf> {
    env::var_os("CARETCHECK_EVIL").map(PathBuf::from).or_else(|| {
        let packages = fs::read_dir("/usr/share/emacs/site-lisp/elpa").ok()?;
        packages.flatten().map(|entry| entry.path()).find(|path| path.join("evil.el").exists())
    })
}

fn emacs(prelude: &str) -> Box<dyn Target> {
    driver_named("emacs")
        .unwrap()
        .open(None, &Launch { preludes: vec![prelude.to_owned()], ..Launch::default() })
        .unwrap()
}

fn evil(prelude: &str) -> Box<dyn Target> {
    let (loads, preludes) = (Vec::from_iter(evil_folder()), vec![prelude.to_owned()]);
    driver_named("emacs")
        .unwrap()
        .open(None, &Launch { loads, preludes, ..Launch::default() })
        .unwrap()
}

fn keys(keys: &str) -> Step {
    Step::Keys(keys.to_owned())
}

fn eval(code: &str) -> Step {
    Step::Eval(code.to_owned())
}

fn holds(code: &str) -> Step {
    Step::Check(code.to_owned())
}

fn text_survives_the_trip() {
    let huge = Step::run("show", vec![Value::Int(u64::MAX.into())]);
    let cookie = "|-*- mode: c; eval: (insert \"x\") -*-";
    let table = [
        (case("é😀|\r\n\u{2028}\\\"", [eval("(insert \"ß\")")]), "é😀ß|\r\n\u{2028}\\\""),
        (case("\0|\u{10ffff}", [keys("é")]), "\0é|\u{10ffff}"),
        (case("|", [eval("(insert 4194200 #xd800)")]), "\u{fffd}\u{fffd}|"),
        (case("a|bc", [eval("(narrow-to-region 2 3) (goto-char (point-max))")]), "ab|c"),
        (case("|", [huge]), "18446744073709551615|"),
        (case(cookie, [run("normal-mode"), holds("(eq major-mode 'fundamental-mode)")]), cookie),
        (case("|", [eval(r#"(princ "{}\n{") (send-string-to-terminal "x") (message "y")"#)]), "|"),
    ];
    check(&mut *emacs("(defun show (n) (insert (number-to-string n)))"), &table);
}

fn signals_differ_from_crashes() {
    let table = [
        (case("a|", [run("forward-char")]), "a| signal: End of buffer (end-of-buffer)"),
        (case("|", [eval("(insert \"a\") (error \"No\")")]), "a| signal: No"),
        (case("a|", [keys("C-f b")]), "a| signal: End of buffer…"),
        (case("a|", [keys("C-c z b")]), "a| signal: C-c z is undefined"),
        (case("a|", [keys("C-g")]), "a| signal: Quit…"),
        (case("a|", [keys("M-: C-f")]), "a| signal: End of buffer…"),
        (case("a|", [run("top-level")]), "a| signal: Quit…"),
        (case("a|", [eval("(ding) (insert ?b)")]), "ab|"),
        (
            case(
                "a|",
                [eval("(local-set-key [?x] (lambda () (interactive) (ding)))"), keys("x b")],
            ),
            "a| signal: Beep",
        ),
        (case("|", [holds("nil")]), "| signal: It returned nil"),
        (case("|", [eval("(car 1)"), run("ignore")]), "crash 0: Wrong type argument: listp, 1…"),
        (case("|", [eval("(nope)")]), "crash 0: Symbol's function definition is void: nope…"),
        (case("|", [eval("(defun again () (again)) (again)")]), "crash 0: …"),
        (case("|", [eval("(throw 'away 1)")]), "crash 0: No catch for tag…"),
    ];
    check(&mut *emacs(""), &table);
}

fn plain_errors_are_told_apart() {
    let bugs = [
        r#"(message "100%")"#,
        r#"(error "100%")"#,
        r#"(format "%d" "x")"#,
        r#"(looking-at "a\\(x\\)?") (replace-match "" t t nil 1)"#,
        r#"(looking-at "a") (replace-match "" t t nil 3)"#,
        r#"(looking-at "a") (replace-match "\\x")"#,
        "(set-buffer (with-temp-buffer (current-buffer)))",
        "(funcall (byte-compile (lambda (b) (set-buffer b))) (with-temp-buffer (current-buffer)))",
        "(goto-char (make-marker))",
        r#"(search-backward "a" 2)"#,
        "(cl-ecase 1 (2 3))",
        "(cl-etypecase 1 (string 3))",
        "(pcase-exhaustive 1 (2 3))",
        "(funcall (cl-function (lambda (&key a) a)) :b 1)",
        "(require 'no-such-library)",
        r#"(condition-case e (message "100%") (error (signal (car e) (cdr e))))"#,
    ];
    let refusals = [
        r#"(error "No list here")"#,
        r#"(signal 'error (list "No list here"))"#,
        r#"(funcall (byte-compile (lambda () (error "No list here"))))"#,
        r#"(condition-case nil (message "100%") (error (error "No list here")))"#,
        r#"(ignore-errors (message "100%")) (error "No list here")"#,
        r#"(insert-file-contents "no-such-file")"#,
        "(region-beginning)",
        "(call-interactively 'upcase-region)",
        "(self-insert-command -1 ?a)",
        "(delete-window)",
    ];
    let bugs = bugs.map(|code| (case("|a", [eval(code)]), "crash 0: …"));
    let refusals = refusals.map(|code| (case("|a", [eval(code)]), "|a signal: …"));
    let typed = [
        (case("|a", [keys("C-c a")]), "crash 0: Format string ends…"),
        (case("|a", [keys("C-c b")]), "|a signal: No"),
    ];
    let prelude = r#"(require 'cl-lib) (require 'bytecomp)
        (global-set-key "\C-ca" (lambda () (interactive) (message "100%")))
        (global-set-key "\C-cb" (lambda () (interactive) (error "No")))"#;
    check(&mut *emacs(prelude), &[&bugs[..], &refusals, &typed].concat());
}

fn errors_in_hooks_are_crashes() {
    let hooked = |hook: &str, body: &str, typed| {
        with_setup(case("|a", [keys(typed)]), &format!("(add-hook '{hook} (lambda () {body}))"))
    };
    let table = [
        (hooked("pre-command-hook", "(car 1)", "C-f"), "crash 0: Error in pre-command-hook…"),
        (hooked("post-command-hook", "(car 1)", "C-f"), "crash 0: Error in post-command-hook…"),
        (hooked("post-command-hook", "(car 1)", "C-b"), "crash 0: Error in post-command-hook…"),
        (hooked("post-command-hook", "(user-error \"No\")", "C-f"), "crash 0: Error in post…"),
        (hooked("post-command-hook", "(read-string \"\")", "C-f"), "blocked 0: it asks…"),
        (hooked("post-command-hook", "(ignore-errors (car 1))", "C-f"), "a|"),
        (hooked("post-command-hook", "(ding)", "C-f"), "a|"),
    ];
    check(&mut *emacs(""), &table);
}

fn commands_are_run_as_by_a_user() {
    let table = [
        (case("|", [run("how")]), "t|"),
        (case("|", [eval("(how)")]), "nil|"),
        (case("|", [eval("(execute-kbd-macro (kbd \"M-x how RET\"))")]), "nil|"),
        (case("|", [run("which-key-was-it")]), "RET|"),
        (
            case("|", [eval("(local-set-key \"%\" 'which-key-was-it)"), run("which-key-was-it")]),
            "%|",
        ),
        (case("|", [run("which-key-was-it")]), "RET|"),
        (with_setup(case("|", [run("c-electric-brace")]), "(c-mode)"), "}|"),
        (case("|abc", [keys("C-s a"), run("forward-char"), keys("b")]), "abb|c"),
        (case("|abc", [keys("C-s a")]), "a|bc"),
        (case("|abc", [keys("b")]), "b|abc"),
        (case("|abc", [run("forward-char"), keys("C-x z")]), "ab|c"),
        (case("xy\na|bc\ncd", [run("end-of-visual-line")]), "xy\nabc|\ncd"),
        (case("xy\na|bc\ncd", [run("kill-visual-line")]), "xy\na|\ncd clipboard=\"bc\""),
    ];
    let prelude = r#"
        (defun how () (interactive) (insert (format "%s" (called-interactively-p 'interactive))))
        (defun which-key-was-it () (interactive) (insert (single-key-description last-command-event)))"#;
    check(&mut *emacs(prelude), &table);
}

fn what_needs_a_screen_is_refused() {
    let long = format!("|{}\nb", "a".repeat(100));
    let moved = format!("{}\n|b", "a".repeat(100));
    let table = [
        (case(&long, [keys("C-n")]), "blocked 0: `next-line` needs a long line to be wrapped…"),
        (case(&long, [run("end-of-visual-line")]), "blocked 0: `end-of-visual-line` needs…"),
        (with_setup(case(&long, [keys("C-n")]), "(setq truncate-lines t)"), &moved),
        (case(&long, [keys("C-e C-f")]), &moved),
        (case("|a", [keys("C-v")]), "blocked 0: `scroll-up-command` needs scrolling…"),
        (case(&format!("|{}", "\n".repeat(50)), [keys("M-r")]), "blocked 0: `move-to-window-line…"),
        (case("|a", [run("kmacro-start-macro")]), "blocked 0: `kmacro-start-macro` needs…"),
        (case("|a", [keys("C-x ( C-f C-x ) C-x e")]), "blocked 0: `kmacro-start-macro` needs…"),
        (case("|a", [keys("C-f")]), "a|"),
    ];
    check(&mut *emacs(""), &table);
}

fn a_check_drops_no_comparison() {
    let dropped = [
        "(= (point) 99)\n(= (point) 1)",
        "(progn (eobp) t)",
        "(let ((here (point))) (and (bobp) (= here 99)) t)",
        "(and t (save-excursion (looking-at \"x\") t))",
        "(let ((here (point))) (= here 99)) t",
        "mark-active t",
    ];
    let legal = [
        "(forward-char) (= (point) 2)",
        "(let ((here (point))) (helper-p) (= here 1))",
        "(looking-at \"a\") (= (match-end 0) 2)",
        "(or (bobp) (error \"No\")) t",
        "(when (bobp) (forward-char)) (eobp)",
        "(consp '(progn (= 1 2) t))",
    ];
    let dropped = dropped.map(|code| (case("|a", [holds(code)]), "rejected 0: the result of `…"));
    let legal = legal.map(|code| (case("|a", [holds(code)]), "|a"));
    check(&mut *emacs("(defun helper-p ())"), &[dropped, legal].concat());
}

/// Each command counts its calls in another kind of place, and inserts the count.
fn data_changed_in_place_does_not_leak() {
    let places = [
        ("(cl-defstruct tally n) (defvar record (make-tally :n 0))", "(tally-n record)"),
        ("", "(cl-get 'unheard-of 'calls 0)"),
        ("(put 'forward-word 'calls 0)", "(get 'forward-word 'calls)"),
        ("(put 'forward-char 'calls (list 0))", "(car (get 'forward-char 'calls))"),
        ("(defvar long (make-list 900 0))", "(nth 800 long)"),
        ("(defvar wide (vector (make-vector 900 0)))", "(aref (aref wide 0) 800)"),
        ("(defvar table (make-hash-table)) (puthash 1 (list 0) table)", "(car (gethash 1 table))"),
        ("(defvar empty (make-hash-table))", "(gethash 1 empty 0)"),
        ("(defvar ring (list 0)) (setcdr ring ring)", "(car ring)"),
        ("(defvar one (list 0)) (defvar same one)", "(car (and (eq one same) one))"),
        ("(defvar bytes (make-string 1 0))", "(aref bytes 0)"),
        ("(defvar chars (make-char-table nil 0))", "(aref chars ?a)"),
        ("(setq tab-stop-list (list 0))", "(car tab-stop-list)"),
        ("", "(car '(0))"),
    ];
    let mut library = r#";;; -*- lexical-binding: t -*-
        (require 'cl-lib)
        (let ((n 0)) (defun closed () (insert (format "%d" (setq n (1+ n))))))
        (defalias 'compiled (funcall (byte-compile #'(lambda (n) (lambda () (cl-incf (car n))
          (insert (format "%d" (car n)))))) (list 0)))
        (defvar next (let ((n 0)) (lambda () (setq n (1+ n)))))
        (defun held () (insert (format "%d" (funcall next))))
        (defun redefined () (insert "1") (fset 'redefined #'ignore))"#
        .to_owned();
    let mut names = ["closed", "compiled", "held", "redefined"].map(String::from).to_vec();
    for (index, (definition, place)) in places.iter().enumerate() {
        library += &format!(
            "{definition} (defun count-{index} () (insert (format \"%d\" (cl-incf {place}))))\n"
        );
        names.push(format!("count-{index}"));
    }
    let file = tempfile::Builder::new().suffix(".el").tempfile().unwrap();
    fs::write(&file, library + "(provide 'counters)").unwrap();
    let require = format!("(require 'counters {:?})", file.path());
    // Often enough for the driver to start running cases in groups.
    let table: Vec<_> =
        names.iter().map(|name| (case("|", [run(name)]), "1|")).cycle().take(300).collect();
    check(&mut *emacs(&require), &table);
    let mut late = emacs("(require 'cl-lib) (require 'cl-extra) (require 'bytecomp)");
    let table: Vec<_> =
        table.into_iter().map(|(case, n)| (with_setup(case, &require), n)).collect();
    check(&mut *late, &table);
}

fn bad_cases_are_rejected() {
    let table = [
        (
            case("|", [run("ignore"), run("forward-wrod")]),
            "rejected 1: there is no command `forward-wrod`; did you mean `forward-word`?",
        ),
        (case("|", [run("forward-word 1 2")]), "rejected 0: `forward-word` takes the arguments…"),
        (case("|", [eval("(insert")]), "rejected 0: `(insert` is not Lisp…"),
        (case("|", [eval("1) (insert 2")]), "rejected 0: `1) (insert 2` is not Lisp…"),
        (case("|", [keys("C-abc")]), "rejected 0: \"C-abc\" are not keys…"),
        (
            with_setup(case("|", []), "(error \"No\")"),
            "rejected: the setup `(error \"No\")` failed: No",
        ),
        (with_side(case("|", []), "mode", "insert"), "rejected: Emacs…"),
    ];
    check(&mut *emacs(""), &table);
}

fn prompts_block() {
    let asks = "blocked 0: it asks for input…";
    let table = [
        (
            case("|", [eval("(read-string \"Name: \")")]),
            "blocked 0: it asks for input (\"Name: \")…",
        ),
        (case("|", [eval("(ignore-errors (y-or-n-p \"Sure?\"))")]), asks),
        (case("|a", [run("zap-to-char")]), asks),
        (case("|a", [run("search-forward")]), asks),
        (case("|a", [run("quoted-insert")]), asks),
        (case("|a", [run("describe-key")]), asks),
        (case("|a", [keys("C-q")]), asks),
        (case("|a", [keys("M-x forward-char")]), asks),
        (case("|a", [keys("M-% a RET b RET")]), asks),
        (case("|a", [keys("M-x forward-char RET")]), "a|"),
        (case("|a", [eval("(kill-buffer)")]), "blocked 0: it killed the test's buffer"),
    ];
    check(&mut *emacs(""), &table);
}

/// Each change is followed by a case that would see it.
fn nothing_leaks() {
    let pairs = [
        ("(kill-new \"x\")", "(null kill-ring)"),
        ("(set-register ?a \"x\")", "(null (get-register ?a))"),
        ("(execute-kbd-macro \"a\")", "(not (or last-command buffer-undo-list))"),
        ("(setq-default fill-column 3)", "(= fill-column 70)"),
        ("(setq sentence-end-double-space nil)", "sentence-end-double-space"),
        ("(start-process \"cat\" nil \"cat\")", "(null (process-list))"),
        ("(bind-late)", "(not (bound-late-p))"),
        ("(define-abbrev global-abbrev-table \"x\" \"y\")", "(not (abbrev-expansion \"x\"))"),
        ("(setq brand-new 1)", "(not (boundp 'brand-new))"),
        ("(defun brand-new ())", "(not (fboundp 'brand-new))"),
        ("(advice-add 'upcase-word :override #'ignore)", "(subrp (symbol-function 'upcase-word))"),
        ("(put 'thing 'forward-op 'ignore)", "(not (get 'thing 'forward-op))"),
        ("(modify-syntax-entry ?- \"w\")", "(eq (char-syntax ?-) ?_)"),
        ("(global-set-key \"a\" 'ignore)", "(eq (key-binding \"a\") 'self-insert-command)"),
        ("(text-mode) (local-set-key \"a\" 'ignore)", "(not (lookup-key text-mode-map \"a\"))"),
        (
            "(electric-pair-mode 1)",
            "(not (memq 'electric-pair-post-self-insert-function post-self-insert-hook))",
        ),
        ("(require 'rect) (setq rectangle-preview nil)", "rectangle-preview"),
        ("(pop-to-buffer \"other\")", "(and (one-window-p) (not (get-buffer \"other\")))"),
        (
            "(puthash 1 1 table) (setcar cells 2)",
            "(and (not (gethash 1 table)) (equal cells '(1)))",
        ),
        (
            "(execute-kbd-macro (kbd \"C-u\"))",
            "(not (or prefix-arg overriding-terminal-local-map))",
        ),
    ];
    let cases = pairs.iter().flat_map(|(change, clean)| {
        let change = eval(&format!(
            "{change} (with-current-buffer \"caretcheck\" (erase-buffer) (setq kill-ring nil))"
        ));
        [case("|", [change]), case("|", [holds(clean)])]
    });
    let table: Vec<(Case, &str)> = cases.map(|case| (case, "|")).collect();
    let mut emacs = emacs(
        "(defvar table (make-hash-table)) (defvar cells (list 1))
         (defun bind-late () (setq my-late 1)) (defun bound-late-p () (boundp 'my-late))",
    );
    // Often enough for the driver to start running cases in groups.
    (0..6).for_each(|_| check(&mut *emacs, &table));
    let spoiler = holds("(progn (insert \"x\") (kill-new \"y\") (setq fill-column 1))");
    check(&mut *emacs, &[(case("|ab", [spoiler, run("forward-char")]), "a|b")]);
}

fn a_rare_change_does_not_leak() {
    let mut table = vec![(case("|ab", [run("step")]), "a|b"); 400];
    table[300] = (case("|!b", [run("step")]), "!|b");
    let prelude = "(defvar stride 1)
        (defun step () (forward-char stride) (when (eq (char-before) ?!) (setq stride 2)))";
    check(&mut *emacs(prelude), &table);
}

fn a_mode_is_warmed_without_its_hooks() {
    let mut emacs =
        emacs("(defvar runs 0) (add-hook 'org-mode-hook (lambda () (setq runs (1+ runs))))");
    let in_org = with_setup(case("|", [eval("(insert (format \"%d\" runs))")]), "(org-mode)");
    let table = [
        (in_org.clone(), "1|"),
        (in_org, "1|"),
        (case("|", [holds("(and org-modules-loaded (= runs 0))")]), "|"),
        // A minor mode is the test's own doing.
        (with_setup(case("|", [holds("electric-pair-mode")]), "(electric-pair-mode)"), "|"),
        (case("|", [holds("(not electric-pair-mode)")]), "|"),
    ];
    check(&mut *emacs, &table);
}

/// Each case has new code, and so only a quick sweep before the next of its group.
fn an_equal_replacement_does_not_leak() {
    let mut emacs = emacs("(defvar inner (list 0)) (defvar outer (list inner))");
    check(&mut *emacs, &vec![(case("|", []), "|"); 130]);
    let code =
        |n| format!("(insert (if (eq (car outer) inner) \"y\" \"n\")) (setcar outer (list 0)) {n}");
    check(&mut *emacs, &(0..9).map(|n| (case("|", [eval(&code(n))]), "y|")).collect::<Vec<_>>());
}

/// With so much to watch, even the first cases of a process run in groups.
fn a_hang_is_found_under_a_large_mode() {
    let prelude = "(defvar large (make-list 40000 0))
        (defun step () (while (looking-at \"!\")) (forward-char))";
    let timeout = Some(Duration::from_millis(1500));
    let launch = Launch { preludes: vec![prelude.into()], timeout, ..Launch::default() };
    let mut table = vec![(case("|ab", [run("step")]), "a|b"); 12];
    table[8] = (case("|!", [run("step")]), "hang 0: no result within 1.5s");
    check(&mut *driver_named("emacs").unwrap().open(None, &launch).unwrap(), &table);
}

/// Replies that are sent together, over several requests, with steps that are sent once.
fn long_runs_keep_their_text_and_steps() {
    let rows = [
        (case("|ab", [run("upcase-word")]), "AB|"),
        (case("|ë😀", [run("upcase-word")]), "Ë|😀"),
        (case("|ë", []), "|ë"),
        (case("|ab", [run("forward-char 2")]), "ab|"),
        (case("|ab", [run("forward-char 1")]), "a|b"),
    ];
    check(&mut *emacs(""), &rows.into_iter().cycle().take(2500).collect::<Vec<_>>());
}

fn faults_cost_one_case() {
    let preludes = vec!["(defun step () (while (looking-at \"!\")) (forward-char))".to_owned()];
    let launch =
        Launch { preludes, timeout: Some(Duration::from_millis(600)), ..Launch::default() };
    let mut table = vec![(case("|ab", [run("step"), run("step")]), "ab|"); 300];
    table[200] = (case("|a!", [run("step"), run("step")]), "hang 1: no result within 600ms");
    table[290] = (case("|", [eval("(kill-emacs 3)")]), "crash 0: Emacs died (exit status: 3)");
    table[291] = (with_setup(case("|", []), "(sleep-for 99)"), "rejected: setting up failed…");
    check(&mut *driver_named("emacs").unwrap().open(None, &launch).unwrap(), &table);
}

fn commands_are_described() {
    let mut emacs =
        emacs(r#"(defun mine (text &optional n) "See \\[forward-word]." (list text n))"#);
    let names =
        ["mine", "forward-word", "kill-line", "upcase-region", "zap-to-char", "back-to-ind*"];
    let globs = Globs::new(names.map(String::from).into(), vec![]);
    let commands = emacs.commands(&globs).unwrap();
    let signatures: Vec<String> = commands.iter().map(|command| command.signature()).collect();
    assert_eq!(
        signatures.join(" "),
        "back-to-indentation() forward-word(count) kill-line(count) mine(text, count) \
         upcase-region() zap-to-char(count, char)"
    );
    assert_eq!((&*commands[3].doc, &commands[3].params[0].domain), ("See M-f.", &None));
    assert_eq!(commands[5].params[1].domain, Some(Domain::Char));
    assert!(emacs.commands(&Globs::default()).unwrap_err().to_string().contains("with a glob"));
    check(&mut *emacs, &[(case("|axbxc", [run("zap-to-char 2 x")]), "|c clipboard=\"axbx\"")]);
}

fn bad_launches_say_why() {
    let error = |program, launch| {
        driver_named("emacs").unwrap().open(program, &launch).err().unwrap().to_string()
    };
    assert!(error(Some("no-such-emacs"), Launch::default()).contains("install Emacs 28"));
    let launch = Launch { preludes: vec!["(error \"No\")".to_owned()], ..Launch::default() };
    assert_eq!(error(None, launch), "Emacs: the prelude `(error \"No\")` failed: No");
    let launch = Launch { loads: vec!["/no/such.el".into()], ..Launch::default() };
    assert!(error(None, launch).starts_with("Emacs: loading /no/such.el failed: Cannot open"));
}

fn evil_takes_vim_commands() {
    let mut evil = evil("(require 'evil) (evil-mode 1)");
    assert_eq!(evil.abilities().cursor, Cursor::OnCharacter);
    assert_eq!(evil.commands(&Globs::only("diw")).unwrap()[0].signature(), "diw(count)");
    let table = [
        (case("|a b c", [run("w 2")]), "a b |c"),
        (case("a |bb c", [run("diw")]), "a | c clipboard=\"bb\""),
        (case("|(a)", [run("%")]), "(a|)"),
        (case("(a|b)", [run("vi(")]), "(^ab|) mode=\"visual\""),
        (case("|axbx", [run("f 2 x")]), "axb|x"),
        (case("|ab", [run("iz<Esc>")]), "|zab"),
        (case("|ab cd", [run("evil-forward-word-begin")]), "ab |cd"),
        (case("^ab|c", [run("evil-delete")]), "|c clipboard=\"ab\" mode=\"normal\""),
        (case("a|b^c", []), "a^b|c"),
        (case("|ab^c", [keys("o")]), "^ab|c"),
        (case("|ab", [keys("x x m a")]), "| clipboard=\"b\""),
        (case("|ab", [keys(".")]), "|ab…"),
        (case("a|b", [keys("` a")]), "a|b signal: …"),
        (case("|ab", [keys("d")]), "blocked 0: it asks for input…"),
        (case("|ab", [keys("d a")]), "blocked 0: it asks for input…"),
        (case("|ab", [keys("f")]), "blocked 0: it asks for input…"),
        (case("|ab", [keys("q a x q")]), "blocked 0: `kmacro-start-macro` needs…"),
        (case("|ab", [keys("l")]), "a|b"),
        (case("|a", [run("evil-forwrd-char")]), "rejected 0: there is no command…"),
        (case("a|", []), "rejected: Emacs cannot start from this state: Mode normal cannot…"),
        (with_side(case("|a", []), "mode", "sideways"), "rejected: Emacs cannot start…"),
    ];
    check(&mut *evil, &table);
}

fn evil_can_be_turned_on_by_setup() {
    let on = |case| with_setup(case, "(require 'evil) (evil-mode 1)");
    let table = [
        (on(case("|a b", [keys("w i")])), "a |b mode=\"insert\""),
        (case("|a b", [keys("w")]), "w|a b"),
        (on(case("^a |b", [keys("d")])), "|b clipboard=\"a \" mode=\"normal\""),
        (on(with_side(case("a|", [keys("b ESC")]), "mode", "insert")), "a|b mode=\"normal\""),
        (with_side(case("|", []), "mode", "insert"), "rejected: Emacs cannot start…"),
    ];
    let mut target = evil("");
    check(&mut *target, &table);
    let globs = Globs { include: ["w", "0", "df"].map(String::from).into(), ..Globs::default() };
    let signatures: Vec<_> =
        target.commands(&globs).unwrap().iter().map(Command::signature).collect();
    assert_eq!(signatures, ["0()", "df(count, char)", "w(count)"]);
}
