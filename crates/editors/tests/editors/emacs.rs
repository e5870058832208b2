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
        bad_cases_are_rejected, prompts_block, nothing_leaks, a_rare_change_does_not_leak,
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
    driver_named("emacs").unwrap().open(None, &Launch { loads, preludes, timeout: None }).unwrap()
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
    let launch = Launch { preludes, timeout: Some(Duration::from_millis(600)), loads: vec![] };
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
    let globs = Globs { include: names.map(String::from).into(), exclude: vec![] };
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
        (case("|ab", [keys("f")]), "blocked 0: it asks for input…"),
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
