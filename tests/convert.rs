//! `convert`, both ways. Verdicts come from Emacs itself: from `test` on one side, and on the
//! other from ERT, with stand-ins for carettest's macros.

use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::{Project, Run, editor, repo};

const SHOUT: &str = "(defun shout () (interactive) (upcase-word 1))\n(provide 'shout)\n";
const LISP: &str = include_str!("convert/sample.el");
const CARET: &str = include_str!("convert/sample.caret");

/// Each line is a test's name, which starts with the verdict that it should get, and its verdict.
#[track_caller]
fn check_verdicts(lines: Vec<String>, tests: usize) {
    assert_eq!(lines.len(), tests, "{lines:#?}");
    let is_wrong = |line: &&String| line.split(['-', ' ']).next() != line.rsplit(' ').next();
    assert_eq!(lines.iter().filter(is_wrong).collect::<Vec<_>>(), Vec::<&String>::new());
}

fn our_verdicts(project: &Project, file: &str) -> Vec<String> {
    let report = project.run(&["test", file, "--json"]).exits(1).json();
    let line =
        |test: &serde_json::Value| format!("{} {}", test["name"], test["status"]).replace('"', "");
    report["tests"].as_array().unwrap().iter().map(line).collect()
}

fn ert_verdicts(emacs: &str, project: &Project, file: &str) -> Vec<String> {
    let mut command = Command::new(emacs);
    command.args(["-Q", "--batch", "-l", &repo("tests/convert/stand-in.el"), "-l"]);
    let run = Run::of(command.arg(project.path(file)).args(["-f", "stand-in-report"]));
    run.exits(0).stdout.lines().map(str::to_owned).collect()
}

#[test]
fn carettest_tests_keep_their_verdicts_in_emacs_there_and_back() {
    let Some(emacs) = editor("emacs") else { return };
    let project = Project::with(&[("old/sample.el", LISP), ("old/lib/shout.el", SHOUT)]);
    let tests = LISP.matches("(carettest-tes").count();
    check_verdicts(ert_verdicts(&emacs, &project, "old/sample.el"), tests);
    project.run(&["convert", "old/sample.el", "-o", "new/sample.caret"]).exits(0);
    check_verdicts(our_verdicts(&project, "new/sample.caret"), tests);
    project.run(&["fmt", "--check", "new"]).exits(0);
    // Two tests that carettest can never pass have become an `assert false`.
    project.run(&["convert", "new/sample.caret", "-o", "back.el"]).exits(3).says("2 not");
    check_verdicts(ert_verdicts(&emacs, &project, "back.el"), tests - 2);
}

#[test]
fn caret_tests_keep_their_verdicts_in_emacs_under_ert() {
    let Some(emacs) = editor("emacs") else { return };
    let project = Project::with(&[("sample.caret", CARET), ("lib/shout.el", SHOUT)]);
    let tests = CARET.matches("\ntest ").count();
    check_verdicts(our_verdicts(&project, "sample.caret"), tests);
    project.run(&["convert", "sample.caret", "-o", "out/sample.el"]).exits(0);
    check_verdicts(ert_verdicts(&emacs, &project, "out/sample.el"), tests);
}

const SIMPLE: &str = "(carettest-tesmut-test kills \"<p>a b\" \"<p> b\" 'kill-word)\n";
const SIMPLE_CARET: &str = "test kills\n  \"|a b\"\n  run kill-word\n  \"| b\"\n";

#[test]
fn the_result_reads_as_if_written_by_hand() {
    let lisp = format!("(require 'carettest-tesmut)\n(defvar a 1)\n\n;; Why.\n{SIMPLE}");
    let head = "target emacs\nprelude (defvar a 1)\n";
    let caret = |setup| format!("{head}{setup}\n# Why.\n{SIMPLE_CARET}");
    let project = Project::with(&[("a.el", &lisp.replace('\n', "\r\n")), ("b.caret", &caret(""))]);
    assert_eq!(
        project.run(&["convert", "a.el"]).exits(0).stdout,
        caret("setup (set-buffer-modified-p (> (buffer-size) 0))\n")
    );
    let written = project.run(&["convert", "b.caret"]).exits(0).stdout;
    let parts: Vec<&str> = written.split("\n\n").collect();
    assert_eq!(parts[0], ";; -*- lexical-binding: t; coding: utf-8 -*-");
    assert!(parts[1].starts_with("(require 'carettest-tesmut)\n(defvar a 1)\n(defun caret-start"));
    assert!(!parts[1].contains("caret-keys"));
    assert_eq!(
        parts[2..],
        [";; Why.\n(carettest-tesmut-test kills\n  :before \"<p>a b\"\n  :after \"<p> b\"\n  \
          :function (lambda () (caret-run 'kill-word))\n  :setup (caret-start))\n"]
    );
}

#[test]
fn every_form_that_is_left_behind_is_listed_and_kept_as_a_comment() {
    let left = [
        ("(ert-deftest plain () (should t))", "plain ERT test"),
        ("(ert-deftest inner () (carettest-with-tesprop-buffer \"a\" t))", "plain ERT test"),
        ("(defmacro mine (name) `(carettest-tesprop ,name \"a\" t))", "inside other code"),
        ("(mine one)", "uses `mine`"),
        ("(when t (ert-deftest hidden () t))", "ERT tests"),
        ("(carettest-tesprop computed some-text t)", "`some-text` is computed"),
        ("(carettest-tesprop bytes \"\\xff\" t)", "raw byte"),
        ("(carettest-tesprop twice \"<p><p>\" t)", "twice"),
        ("(carettest-tesmo-test key \"a\" 'f :tags nil)", "takes no `:tags`"),
        ("(carettest-tesmo-test empty \"a\" 'f :points (\"\" \"x\"))", "empty"),
        (
            "(carettest-tesmut-test short :buffer-states '(\"a\") :functions '(f))",
            "one state for each",
        ),
        ("(carettest-tesmut-test)", "no name"),
        ("\u{3000}", "exactly as a `prelude`"),
    ];
    let source: String = left.iter().map(|(form, _)| format!("{form}\n")).collect();
    let project = Project::with(&[("a.el", &(source + SIMPLE))]);
    let run = project.run(&["convert", "a.el", "-o", "a.caret", "--json"]).exits(3);
    let report = run.says("not converted a.el:1  ert-deftest plain").json();
    assert_eq!(report["converted"], 1);
    for (index, (form, reason)) in left.iter().enumerate() {
        let listed = &report["not_converted"][index];
        assert_eq!(listed["line"], index + 1);
        assert!(listed["reason"].as_str().unwrap().contains(reason), "{listed}");
        let shown = form.replace('\u{3000}', r"\u{3000}");
        assert!(project.read("a.caret").contains(&format!("\n# {shown}\n")));
    }
}

#[test]
fn every_test_that_carettest_cannot_say_is_listed() {
    let left = [
        ("\"|a\"\nassert after.len == 1", "its `assert` is Rhai, not Lisp"),
        ("\"|a\"\nrun f\n?", "its expectation is still `?`"),
        ("skip \"slow\"\n\"|a\"\ncheck t", "it is skipped (slow)"),
        ("\"|a\"\nwith mode insert\ncheck t", "carettest has nothing like `with mode`"),
        ("\"|a¦\"\ncheck t", "Emacs cannot hold several carets"),
        ("\"|a\"\nsave a\ncheck t", "carettest has nothing like `given` and `save`"),
        ("\"|a\"\ncheck (a", "`(a` is not Lisp: this form is never closed"),
    ];
    for (body, reason) in left {
        let project =
            Project::with(&[("a.caret", &format!("target emacs\ntest x\n{body}\n{SIMPLE_CARET}"))]);
        let report = project.run(&["convert", "a.caret", "--json"]).exits(3).json();
        assert_eq!(report["not_converted"], json!([{ "name": "x", "line": 2, "reason": reason }]));
    }
}

#[test]
fn a_verdict_that_may_differ_gets_a_warning() {
    let caret = |steps| format!("target emacs\ntest x\n\"|\"\n{steps}\nunchanged");
    for (name, source, warning) in [
        ("a.caret", caret("run undo"), "`x` on line 2 uses undo"),
        ("a.caret", caret("keys \"C-u\"\nkeys \"a\""), "several `keys` steps"),
        ("a.caret", caret("check t\nrun ignore"), "goes on after a `check`"),
        ("a.el", format!("(defun f () (let ((a 1)) (g)))\n{SIMPLE}"), "lexical binding"),
    ] {
        Project::with(&[(name, &source)]).run(&["convert", name]).exits(0).says(warning);
    }
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let (deep, quotes) = ("(".repeat(100_000), "'".repeat(100_000));
    for (name, source, message) in [
        ("a.el", "\n (a (b)", "a.el:2:2: this form is never closed"),
        ("a.el", "(a))", "a.el:1:4: this bracket closes nothing"),
        ("a.el", "(a \"b)", "a.el:1:4: the file ends inside this text"),
        ("a.el", &deep, "nest more than 500 deep"),
        ("a.el", &quotes, "nest more than 500 deep"),
        ("a.el", "(defun f ())", "no test that can be converted"),
        ("a.caret", SIMPLE_CARET, "needs `target emacs`"),
        ("a.txt", SIMPLE, "name its format with --from"),
    ] {
        let project = Project::with(&[(name, source)]);
        project.run(&["convert", name, "-o", "out"]).exits(2).says(message);
        assert!(!project.path("out").exists());
    }
}

#[test]
fn another_file_is_replaced_only_on_request() {
    let project = Project::with(&[("a.el", SIMPLE), ("a.caret", "mine")]);
    project.run(&["convert", "a.el", "-o", "a.caret"]).exits(2).says("--force");
    assert_eq!(project.read("a.caret"), "mine");
    project.run(&["convert", "a.el", "-o", "a.caret", "--force"]).exits(0).says("test a.caret");
    assert!(project.read("a.caret").ends_with(SIMPLE_CARET));
}
