//! The verbs on a real Kakoune, and tests converted from its own suite's format.

use pretty_assertions::assert_eq;

use crate::conform::unchecked;
use crate::support::{Project, editor};

#[test]
fn it_conforms_but_for_texts_without_a_final_newline() {
    if editor("kak").is_some() {
        let names = unchecked(&Project::with(&[]), &["kak"]);
        assert_eq!(names, ["no final newline", "an empty text", "a caret at the end"]);
    }
}

#[test]
fn a_missing_or_wrong_program_is_named() {
    let project = Project::with(&[]);
    project.run(&["commands", "kak:./absent"]).exits(2).says("install Kakoune");
    project.run(&["commands", "kak:false"]).exits(2).says("while starting, Kakoune died");
}

const PLUGIN: &str = r#"provide-module hop %{
    define-command hop-back -docstring 'Move backward.' %{ execute-keys l }
    define-command hop-find %{ execute-keys "/%val{selection}<ret>" }
    define-command hop-wrap -docstring 'Insert a character.' %{ on-key %{ execute-keys i %val{key} <esc> } }
}"#;

#[test]
fn init_then_audit_finds_the_bugs_of_a_plugin_and_its_findings_are_tests() {
    let Some(_) = editor("kak") else { return };
    let project = Project::with(&[("rc/hop.kak", PLUGIN)]);
    project.run(&["init", "kak", "--load", "."]).exits(0);
    project.run(&["test"]).exits(0);
    let report = project.run(&["audit", "project", "--cases", "100", "--json"]).exits(1).json();
    // A selected line break ends the search early, and some seeds show the edits that follow.
    let is_of_find =
        |it: &&serde_json::Value| it["command"] == ":hop-find" && it["oracle"] == "habit";
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| !is_of_find(it));
    let mut found: Vec<_> =
        findings.map(|it| format!("{} {}", it["command"], it["oracle"])).collect();
    found.sort();
    found.dedup();
    assert_eq!(found, [r#"":hop-back" "claim""#, r#"":hop-find" "crash""#]);
    project.run(&["test", "findings"]).exits(1).says("regex parse error");
}

#[test]
fn generated_tests_pass_and_tell_a_changed_key() {
    let Some(_) = editor("kak") else { return };
    let project = Project::with(&[("swap.kak", "map global normal w e")]);
    project.run(&["gen", "kak", "w", "C", "<a-i>b", "--search", "200", "-o", "a.caret"]).exits(0);
    project.run(&["test", "a.caret"]).exits(0);
    project.run(&["test", "a.caret", "--load", "swap.kak"]).exits(1);
    project.run(&["fuzz", "kak", "w", "--cases", "100", "--against", "kak"]).exits(0);
    project
        .run(&["fuzz", "kak", "w", "--cases", "100", "--against", "kak", "--load", "swap.kak"])
        .exits(1);
}

/// Each folder's name starts with the verdict that it must get from a runner that ignores no error.
const SUITE: &[(&str, &str)] = &[
    ("s/failed-error/cmd", "fzd\n"),
    ("s/failed-expansion/cmd", "l\n"),
    ("s/failed-expansion/in", "ab\n"),
    ("s/failed-expansion/kak_selection", "a\n"),
    ("s/failed-no-error/cmd", "l\n"),
    ("s/failed-no-error/error", ""),
    ("s/failed-rc-error/cmd", "fz\n"),
    ("s/failed-rc-error/rc", "nop\n"),
    ("s/failed-text/cmd", "ia<esc>\n"),
    ("s/failed-text/out", "b\n"),
    ("s/passed-error/cmd", ":slip<ret>\n"),
    ("s/passed-error/error", "'exec': 1:1: 'slip': no such command\n"),
    ("s/passed/hook/cmd", "ia<esc>\n"),
    ("s/passed/hook/rc", "hook buffer InsertChar a %{ fail no }\n"),
    ("s/passed/hook/out", "a\n"),
    ("s/passed/name/cmd", "i<c-r>%<esc>\n"),
    ("s/passed/name/out", "out\n"),
    ("s/passed/keys/cmd", "i'}<\n\t"),
    ("s/passed/keys/in", "a"),
    ("s/passed/keys/out", "'}<\n\ta\n"),
    ("s/passed/rc/cmd", "=\n"),
    ("s/passed/rc/rc", "map global normal = %{\"_d}\n\nnop\n"),
    ("s/passed/rc/in", "%(a)b\n"),
    ("s/passed/rc/out", "b\n"),
    ("s/passed/selections/cmd", ")\n"),
    ("s/passed/selections/in", "é %(b) %() %(c'\nd)\n"),
    ("s/passed/selections/kak_quoted_selections", "'b' 'c'\\''\nd'\n"),
    ("s/passed/selections/kak_selection_desc", "1.4,1.4\n"),
];

fn verdicts(project: &Project) -> Vec<String> {
    let report = project.run(&["test", "a.caret", "--json"]).exits(1).json();
    let tests = report["tests"].as_array().unwrap().iter();
    tests.map(|test| format!("{} {}", test["name"], test["status"]).replace('"', "")).collect()
}

#[test]
fn converted_tests_get_the_verdicts_of_their_runner() {
    let Some(_) = editor("kak") else { return };
    let project = Project::with(SUITE);
    project
        .run(&["convert", "s", "--from", "kakoune", "-o", "a.caret"])
        .exits(0)
        .says("`run` is in no folder");
    project.run(&["fmt", "--check", "a.caret"]).exits(0);
    let strict = verdicts(&project);
    assert_eq!(strict.len(), 11);
    for line in strict {
        assert!(line.ends_with(&line[..6]), "{line}");
    }
    project.write("s/run", "kak_commands='try %{ exec -with-maps keys }'");
    project.run(&["convert", "s", "-o", "a.caret", "--force"]).exits(3).says("never looks for");
    assert!(verdicts(&project).contains(&"failed-error passed".to_owned()));
}

#[test]
fn what_cannot_be_converted_is_listed() {
    let files = [
        ("s/a/cmd", "l"),
        ("s/ui/cmd", "l"),
        ("s/ui/script", ""),
        ("s/open/cmd", "l"),
        ("s/open/in", "%(a"),
    ];
    let project = Project::with(&files);
    project.write("s/bytes/cmd", b"i\xff");
    let report = project.run(&["convert", "s", "--from", "kakoune", "--json"]).exits(3).json();
    let names: Vec<_> =
        report["not_converted"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["bytes", "open", "ui"]);
    project.run(&["convert", "s/a"]).exits(0).says("test a");
    project.run(&["convert", "s/a/cmd", "--from", "kakoune"]).exits(2).says("are folders");
}
