//! `.erts` files, converted and run as they are. Emacs 29 and later also give ERT's own verdicts.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::support::{Project, Run, editor, say_skipped};

const SAMPLE: &str = include_str!("convert/sample.erts");

fn names() -> Vec<&'static str> {
    SAMPLE.lines().filter_map(|line| line.strip_prefix("Name: ")).collect()
}

fn wanted_verdicts() -> Vec<&'static str> {
    names().iter().map(|name| name.split(' ').next().unwrap()).collect()
}

pub(crate) fn field(report: &serde_json::Value, name: &str) -> Vec<String> {
    let tests = report["tests"].as_array().unwrap().iter();
    tests.map(|test| test[name].to_string().replace('"', "")).collect()
}

#[test]
fn erts_tests_get_the_same_verdicts_in_emacs_converted_or_not() {
    let Some(_) = editor("emacs") else { return };
    let project =
        Project::with(&[("old/a.erts", SAMPLE), ("a.txt", &SAMPLE.replace('\n', "\r\n"))]);
    project.run(&["convert", "a.txt"]).exits(2).says("--from");
    project.run(&["convert", "a.txt", "--from", "erts", "-o", "a.caret"]).exits(0);
    project.run(&["fmt", "--check", "a.caret"]).exits(0);
    for path in ["a.caret", "old"] {
        let report = project.run(&["test", path, "--json"]).exits(1).json();
        assert_eq!(field(&report, "name"), names());
        assert_eq!(field(&report, "status"), wanted_verdicts());
        assert!(path != "old" || field(&report, "line")[..2] == ["3", "12"], "{report}");
    }
}

/// ERT stops at the first failure, so each test is run with the bodies of the failed ones removed.
#[test]
fn the_verdicts_are_those_of_ert_in_emacs() {
    let Some(emacs) = editor("emacs") else { return };
    let (project, mut earlier) = (Project::with(&[]), String::new());
    for (index, section) in SAMPLE.split_inclusive("=-=-=\n").enumerate() {
        project.write(&format!("{index}.erts"), format!("{earlier}{section}"));
        let passes = section.contains("Name: passed");
        earlier += if passes { section } else { section.split("=-=\n").next().unwrap() };
        // Of two specifications with one name, the first would count.
        earlier = earlier.replace("Name: failed", "Was: failed");
    }
    let code = format!(
        "(when (fboundp 'ert-test-erts-file) (dotimes (index {}) (princ (condition-case nil \
         (progn (ert-test-erts-file (format \"%d.erts\" index)) \"passed \") (error \"failed \")))))",
        names().len()
    );
    let mut command = Command::new(emacs);
    command.args(["-Q", "--batch", "-l", "ert", "--eval", &code]).current_dir(project.path(""));
    let verdicts = Run::of(&mut command).exits(0).stdout;
    if verdicts.is_empty() {
        say_skipped::<()>("this Emacs cannot read .erts files");
        return;
    }
    assert_eq!(verdicts.split_whitespace().collect::<Vec<_>>(), wanted_verdicts());
}

#[test]
fn what_cannot_be_converted_is_listed_and_makes_an_emacs_run_incomplete() {
    let Some(_) = editor("emacs") else { return };
    let body = "\n=-=\na\n=-=-=\n";
    let erts =
        format!("Name: fine\nCode: ignore{body}Name: maybe\nSkip: (featurep 'x){body}{body}");
    let project = Project::with(&[("a.erts", &erts)]);
    for verb in ["convert", "test"] {
        project.run(&[verb, "a.erts"]).exits(3).says("only Emacs can tell").says("no `Name:`");
    }
}

#[test]
fn a_file_without_code_takes_its_emacs_function_from_the_user_and_is_never_written() {
    let Some(_) = editor("emacs") else { return };
    let erts = "Name: shouts\n\n=-=\na\n=-=\nA\n=-=-=\n";
    let project = Project::with(&[("a.erts", erts)]);
    let setup = |body| format!("(defun erts-transform () {body})");
    project.run(&["test", "a.erts"]).exits(2).says("define the function erts-transform");
    project.run(&["test", "a.erts", "--setup", &setup("(upcase-word 1)")]).exits(0);
    project.run(&["test", "a.erts", "--bless", "--setup", &setup("")]).exits(1).says("only read");
    project.run(&["fmt", "a.erts"]).exits(2).says("only read");
    assert_eq!(project.read("a.erts"), erts);
}

#[test]
fn an_audit_holds_the_emacs_command_that_the_code_calls_to_its_docstring() {
    let Some(_) = editor("emacs") else { return };
    let lisp = "(defun go-back () \"Move backward.\" (interactive) (forward-char 1))";
    let erts =
        "Name: a\nPoint-Char: |\nCode: (lambda () (text-mode) (go-back))\n\n=-=\na|bc\n=-=-=\n";
    let project = Project::with(&[("a.erts", erts), ("go.el", lisp)]);
    project
        .run(&["audit", "emacs", "--load", "go.el", "--tests", "a.erts"])
        .says("SUSPECT go-back");
}
