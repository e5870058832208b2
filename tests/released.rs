//! What version 0.1 wrote, read and printed still works. The files in `released/0.1` never change.

mod v0_2;

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::support::{Project, repo};

/// A copy of the files of that version.
pub(crate) fn project_of(version: &str) -> Project {
    let project = Project::with(&[]);
    project.shell(&format!(r#"cp -R "$REPO"/tests/released/{version}/. ."#)).exits(0);
    project
}

fn project() -> Project {
    project_of("0.1")
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(repo(&format!("tests/released/0.1/{name}"))).unwrap()
}

/// Each field, as its path and its type.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Object(map) => {
            map.iter().flat_map(|(key, value)| fields(value, &format!("{path}.{key}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| fields(item, path)).collect(),
        leaf => [format!("{path}: {:?}", std::mem::discriminant(leaf))].into(),
    }
}

fn verdicts(report: &Value) -> Vec<[Value; 2]> {
    let tests = report["tests"].as_array().unwrap().iter();
    tests.map(|test| [test["name"].clone(), test["status"].clone()]).collect()
}

/// Each line is a verb, and then flags and values that its help must name.
fn assert_offered(lines: &str) {
    for line in lines.lines() {
        let (verb, flags) = line.split_once(' ').unwrap();
        let help = Project::with(&[]).run(&[verb, "--help"]).exits(0).stdout;
        let words: BTreeSet<&str> = help.split([' ', ',', ']', '\n']).collect();
        assert!(flags.split(' ').all(|flag| words.contains(flag)), "{line}\n{help}");
    }
}

#[test]
fn tests_findings_and_decisions_give_the_same_verdicts() {
    let now = project().shell("caretcheck test features.caret tests findings --json").exits(1);
    let then = serde_json::from_str(&stored("test.json")).unwrap();
    assert_eq!(verdicts(&now.json()), verdicts(&then));
}

#[test]
fn an_audit_knows_the_findings_and_obeys_the_decisions() {
    let project = project();
    let list = || project.shell("ls findings").exits(0).stdout;
    let before = list();
    let report = project.shell("caretcheck audit mine --cases 200 --json").exits(1).json();
    assert_eq!((list(), &report["approved"]), (before, &2.into()));
    project.shell("caretcheck flip findings && caretcheck test findings/step_*").exits(1);
}

#[test]
fn decisions_can_be_undone() {
    let project = project();
    project
        .shell("mkdir .caretcheck && mv undo .caretcheck && caretcheck review --undo 3")
        .exits(0);
    assert!(project.read("findings/begin_claim_70b961.caret").contains("origin suspect"));
}

#[test]
fn contracts_grammars_and_accepted_differences_apply() {
    let project = project();
    project.shell("rm -r findings").exits(0);
    let audit = "caretcheck audit mine forward_word --cases 100 --grammar calls.bnf --against std";
    project.shell(&format!("{audit} --differences differences.toml")).exits(0);
    project.shell(audit).exits(1);
    let checked = "caretcheck audit mine forward_word --cases 100 --contracts contracts.toml -v";
    project.shell(checked).exits(0).says("the contract for “Never moves backward.” is met");
}

#[test]
fn shards_and_a_calibration_are_read() {
    let project = project();
    project.shell("caretcheck merge shard-*.json").exits(1).says("2 findings in 4000 cases");
    let saved = caretcheck_judge::Calibration::read(&project.path("calibration.json")).unwrap();
    assert_eq!(saved.sets.len(), 2);
}

#[test]
fn a_server_of_protocol_1_gets_the_same_requests() {
    let project = project();
    project.run(&["test", "protocol/steps.caret"]).exits(0);
    assert_eq!(project.read("protocol/received.jsonl"), stored("protocol/requests.jsonl"));
}

#[test]
fn no_json_field_and_no_flag_is_lost() {
    for (file, line) in [
        ("test.json", "caretcheck test features.caret tests findings"),
        ("commands.json", "caretcheck commands mine"),
        ("audit.json", "rm -r tests findings; caretcheck audit mine --cases 200 --seed 1"),
    ] {
        let now = fields(&project().shell(&format!("{line} --json")).json(), "");
        let then = fields(&serde_json::from_str(&stored(file)).unwrap(), "");
        assert_eq!(then.difference(&now).collect::<Vec<_>>(), [""; 0], "{file}");
    }
    assert_offered(&stored("flags.txt"));
}
