//! Emacs packages as their users meet them: `init`, prompts, prefix arguments and crashes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use caretcheck_core::{Command, Event, Globs, Step, Target};
use caretcheck_editors::{Launch, Proposal, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, show, trials, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    let emacs = missing_program("CARETCHECK_EMACS", "emacs");
    let needing = |name: &str| emacs.clone().or(debian(name).is_none().then(|| name.to_owned()));
    let mut all = trials!(emacs.clone(); settings_are_proposed, a_missing_library_is_named,
        what_commands_read_and_need_is_learned, answers_and_prefixes_are_given,
        run_can_use_the_command_loop, crashes_have_a_place, a_recursion_has_one_place,
        warnings_are_passed_on, a_compiled_file_is_used_only_while_fresh,
        a_compiled_file_keeps_its_coverage, what_only_goes_on_with_another_command_is_excluded);
    all.extend(trials!(needing("paredit"); paredit_gets_its_mode_and_language));
    all.extend(trials!(needing("expand-region"); expand_region_is_found_by_its_files));
    all.extend(trials!(needing("evil"); evil_commands_are_whole, an_operator_may_read_a_key_too));
    all
}

/// The folder of Debian's package with this library.
fn debian(library: &str) -> Option<PathBuf> {
    let packages = fs::read_dir("/usr/share/emacs/site-lisp/elpa").ok()?;
    packages.flatten().map(|it| it.path()).find(|it| it.join(format!("{library}.el")).exists())
}

fn tack() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/editors/emacs_packages.el")
}

fn open(load: PathBuf, preludes: &[&str]) -> Box<dyn Target> {
    let preludes = preludes.iter().map(|code| (*code).to_owned()).collect();
    let launch = Launch { loads: vec![load], preludes, ..Launch::default() };
    driver_named("emacs").unwrap().open(None, &launch).unwrap()
}

fn propose(load: PathBuf) -> Proposal {
    (driver_named("emacs").unwrap().starter.propose)(&[load]).unwrap()
}

fn loaded(target: &mut dyn Target) -> Vec<String> {
    let commands = target.commands(&Globs { only_loaded: true, ..Globs::default() }).unwrap();
    commands.into_iter().map(|command| command.name).collect()
}

/// Each command's signature, modes and first need.
fn learned(target: &mut dyn Target, names: &[&str]) -> Vec<String> {
    let globs = Globs::new(names.iter().map(|name| (*name).to_owned()).collect(), Vec::new());
    let mut commands = target.commands(&globs).unwrap();
    driver_named("emacs").unwrap().learn.unwrap()(target, None, &mut commands).unwrap();
    let line = |command: &Command| {
        let need = command.needs.iter().take(1).map(|steps| format!("after {}", steps[0]));
        let parts = [command.signature()].into_iter().chain(command.modes.clone()).chain(need);
        parts.collect::<Vec<_>>().join(" ")
    };
    commands.iter().map(line).collect()
}

fn settings_are_proposed() {
    let proposal = propose(tack());
    assert_eq!(proposal.setup, ["(tack-mode 1)"]);
    let excluded: Vec<_> = proposal.exclude.into_values().flatten().collect();
    assert_eq!(excluded, ["tack-help", "tack-mode", "tack-store", "tack-split"]);
    let names = loaded(&mut *open(tack(), &["(defun later () (interactive))"]));
    assert_eq!((names.len(), &*names[0]), (14, "later"), "{names:?}");
}

fn what_only_goes_on_with_another_command_is_excluded() {
    let folder = tempfile::tempdir().unwrap();
    let package = "(defvar-local hop-from nil)
        (defun hop () (interactive) (setq hop-from (point)) (end-of-line) (set-transient-map (make-keymap)))
        (defun hop-back () (interactive) (goto-char hop-from))
        (defun hop-wrongly () (interactive) (goto-char 'end))";
    write_aged(&folder.path().join("hop.el"), package, 0);
    let excluded: Vec<_> = propose(folder.path().join("hop.el")).exclude.into_values().collect();
    assert_eq!(excluded, [["hop-back"]]);
}

fn a_missing_library_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("one/one.el", "(require 'two)"), ("lib/two.el", "(provide 'two)")] {
        let path = folder.path().join(name);
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let propose = driver_named("emacs").unwrap().starter.propose;
    let error = propose(&[folder.path().join("one/one.el")]).unwrap_err().to_string();
    assert!(error.contains(&format!("`--load {}/lib`", folder.path().display())), "{error}");
}

fn what_commands_read_and_need_is_learned() {
    let names = ["tack-*-place", "tack-label", "tack-sho*", "tack-store", "tack-[tw][wr]*"];
    assert_eq!(
        learned(&mut *open(tack(), &[]), &[&names[..], &["yank-pop", "zap-to-char"]].concat()),
        [
            "tack-label(line, word)",
            "tack-restore-place() after run tack-save-place",
            "tack-save-place()",
            "tack-shout() visual",
            "tack-show(count)",
            "tack-store(name)",
            "tack-two(keys, char, char2)",
            "tack-wrap(keys, char)",
            "yank-pop(count) after keys \"M-d C-e M-DEL C-y\"",
            "zap-to-char(count, char)",
        ]
    );
}

fn answers_and_prefixes_are_given() {
    let table = [
        (case("|", [run("tack-show C-u")]), "(4)|"),
        (case("|", [Step::run("tack-show", vec!["C-u C-u".into()])]), "(16)|"),
        (case("|", [run("tack-show -2")]), "-2|"),
        (case("|", [run("tack-show 3 :keys unread")]), "3|"),
        (case("|", [run("tack-wrap :keys [")]), "[]|"),
        (case("|", [run("tack-two :keys a é")]), "a-é|"),
        (case("|", [run("tack-two :keys a")]), "blocked 0: it asks for input…"),
        (case("|", [run("tack-label :line ab")]), "ab:|"),
        (case("|", [run("tack-label C-u")]), "C-u:|"),
    ];
    check(&mut *open(tack(), &[]), &table);
}

fn run_can_use_the_command_loop() {
    let kills = case("|a b c", [run("kill-word"), run("kill-word 1")]);
    let looped = |case| with_side(case, "command-loop", true);
    let yanked = [Step::Keys("M-d C-e M-DEL C-y".into()), run("yank-pop")];
    let table = [
        (kills.clone(), "| c clipboard=\" b\""),
        (looped(kills), "| c clipboard=\"a b\""),
        (
            looped(case("|a b c", [run("kill-word"), run("zap-to-char 1 b")])),
            "| c clipboard=\"a b\"",
        ),
        (looped(case("^a|", [run("upcase-region")])), "A|"),
        (case("|a b", yanked), " a|…"),
    ];
    check(&mut *open(tack(), &[]), &table);
}

fn crashes_have_a_place() {
    let second = "crash 0: Wrong type argument: listp, 2 (wrong-type-argument), \
        at emacs_packages.el:45\n  in tack--first, emacs_packages.el:45\n  \
        in tack-crash, emacs_packages.el:39";
    let table = [
        (
            case("|", [run("tack-crash 1")]),
            "crash 0: Wrong type argument: listp, 1 (wrong-type-argument), at emacs_packages.el:43…",
        ),
        (case("|", [run("tack-crash 2")]), second),
        (
            case("|", [run("tack-crash 3")]),
            "crash 0: Arithmetic error (arith-error), at emacs_packages.el:46…",
        ),
        (case("|", [run("car 1")]), "crash 0: Wrong type argument: listp, 1 (wrong-type-argument)"),
    ];
    check(&mut *open(tack(), &[]), &table);
}

fn a_recursion_has_one_place() {
    let cases = ["tack--ping", "tack--pong"].map(|name| case("|", [run(name)]));
    for result in open(tack(), &[]).run(&cases).unwrap() {
        let shown = show(&result);
        assert!(shown.contains(", at emacs_packages.el:66\n"), "{shown}");
    }
}

fn warnings_are_passed_on() {
    let mut target = open(tack(), &[]);
    check(&mut *target, &[(case("|a", [run("tack-warn")]), "a|")]);
    assert_eq!(target.take_events(), [Event::Warning("tack: Careful".into())]);
}

fn paredit_gets_its_mode_and_language() {
    let Proposal { prelude, setup, languages, exclude, .. } = propose(debian("paredit").unwrap());
    assert_eq!(
        [prelude, setup, languages],
        [["(require 'paredit)"], ["(paredit-mode 1)"], ["elisp"]]
    );
    assert!(exclude.values().flatten().all(|name| !name.contains("sexp")), "{exclude:?}");
}

fn expand_region_is_found_by_its_files() {
    let mut target = open(debian("expand-region").unwrap().join("expand-region.el"), &[]);
    let names = loaded(&mut *target);
    assert!(names.len() > 10 && names.iter().all(|name| name.starts_with("er/")), "{names:?}");
    assert_eq!(
        learned(&mut *target, &["er/contract-region", "er/expand-region"])[0],
        "er/contract-region(count) after run er/expand-region"
    );
}

fn evil_commands_are_whole() {
    let mut evil = open(debian("evil").unwrap(), &["(require 'evil) (evil-mode 1)"]);
    assert_eq!(evil.abilities().repeat, Some(Step::Keys(".".into())));
    let visual = "visual visual-line visual-block";
    assert_eq!(
        learned(&mut *evil, &[";", "d", "evil-delete", "evil-inner-word", "n"]),
        [
            ";(count) after keys \"f {char}\"".to_owned(),
            "d(count, motion)".to_owned(),
            format!("evil-delete(count, keys, motion) normal {visual}"),
            format!("evil-inner-word(count) {visual}"),
            "n(count) after keys \"/{word} RET\"".to_owned(),
        ]
    );
    let repeated = [run("evil-delete 2 :keys w"), Step::Keys(".".into())];
    check(&mut *evil, &[(case("|a b c d e", repeated), "|e clipboard=\"c d \"")]);
}

fn an_operator_may_read_a_key_too() {
    let folder = tempfile::tempdir().unwrap();
    let package = "(require 'evil) (evil-mode 1)
        (evil-define-operator hop-flag (start _end) (interactive \"<r>\")
          (let ((flag (read-char))) (goto-char start) (insert flag)))";
    write_aged(&folder.path().join("hop.el"), package, 0);
    let loads = vec![debian("evil").unwrap(), folder.path().join("hop.el")];
    let launch = Launch { loads, ..Launch::default() };
    let mut evil = driver_named("emacs").unwrap().open(None, &launch).unwrap();
    let learned = learned(&mut *evil, &["hop-flag"]).remove(0);
    assert!(learned.contains("keys, motion, char)"), "{learned}");
}

/// Writes a Lisp file that seems this many seconds old.
fn write_aged(path: &Path, code: &str, seconds: u64) {
    fs::write(path, format!(";;; -*- lexical-binding: t -*-\n{code}")).unwrap();
    age(path, seconds);
}

fn age(path: &Path, seconds: u64) {
    let file = fs::File::options().append(true).open(path).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
}

/// Compiles these files of `folder`, and makes the results 100 seconds old.
fn compile(folder: &Path, names: &[&str]) {
    let emacs = std::env::var_os("CARETCHECK_EMACS").unwrap_or("emacs".into());
    let mut emacs = std::process::Command::new(emacs);
    emacs.args(["-Q", "--batch", "-L", ".", "-f", "batch-byte-compile"]).args(names);
    assert!(emacs.current_dir(folder).output().unwrap().status.success());
    names.iter().for_each(|name| age(&folder.join(name).with_extension("elc"), 100));
}

fn a_compiled_file_is_used_only_while_fresh() {
    let folder = tempfile::tempdir().unwrap();
    let (main, part) = (folder.path().join("main.el"), folder.path().join("part.el"));
    let main_code = r#"(require 'part)
        (defun show () (insert "main " (word) (if (byte-code-function-p (symbol-function 'show)) " compiled" "")))"#;
    let part_code = r#"(defmacro word () "old") (provide 'part)"#;
    write_aged(&main, main_code, 200);
    write_aged(&part, part_code, 200);
    compile(folder.path(), &["part.el", "main.el"]);
    let shows = |text| check(&mut *open(main.clone(), &[]), &[(case("|", [run("show")]), text)]);
    shows("main old compiled|");

    write_aged(&main, &main_code.replace("main ", "edited "), 50);
    shows("edited old|");
    write_aged(&main, main_code, 200);
    write_aged(&part, &part_code.replace("old", "new"), 50);
    shows("main new|");

    write_aged(&part, part_code, 200);
    let compiled = main.with_extension("elc");
    let mut bytes = fs::read(&compiled).unwrap();
    let version = bytes.windows(14).position(|it| it == b"Emacs version ").unwrap() + 14;
    bytes[version] = b'1';
    fs::write(compiled, bytes).unwrap();
    shows("main old|");
}

fn a_compiled_file_keeps_its_coverage() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hop.el");
    let code = "(defvar hop-size)
        (defun hop-size () hop-size)
        (defun hop ()
          (let ((hop-size 2))
            (if (eobp)
                (insert \"end\")
              (forward-char (hop-size)))))";
    write_aged(&file, code, 200);
    let hits = || {
        let mut target = open(file.clone(), &[]);
        target.track_hits();
        target.run(&["|abc", "abc|"].map(|text| case(text, [run("hop")]))).unwrap()
    };
    let from_source = hits();
    assert_ne!(from_source[0].as_ref().unwrap().hits, from_source[1].as_ref().unwrap().hits);
    compile(folder.path(), &["hop.el"]);
    assert_eq!(hits(), from_source);
}
