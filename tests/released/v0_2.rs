//! What version 0.2 added still works. The files in `released/0.2` never change.

use pretty_assertions::assert_eq;
use serde_json::Value;

use super::{assert_offered, fields, project_of, verdicts};
use crate::support::{Project, editor};

fn project() -> Project {
    project_of("0.2")
}

fn stored(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

#[track_caller]
fn assert_no_field_is_lost(project: &Project, file: &str, line: &str) {
    let now = fields(&project.shell(&format!("caretcheck {line} --json")).json(), "");
    let then = fields(&stored(project, file), "");
    assert_eq!(then.difference(&now).collect::<Vec<_>>(), [""; 0], "{file}");
}

#[test]
fn tests_findings_and_decisions_give_the_same_verdicts() {
    let (Some(_), Some(_)) = (editor("emacs"), editor("nvim")) else { return };
    let project = project();
    let now = project.shell("caretcheck test features.caret tests findings --json").exits(1);
    assert_eq!(verdicts(&now.json()), verdicts(&stored(&project, "test.json")));
}

#[test]
fn a_search_knows_the_findings_and_obeys_the_decisions() {
    let project = project();
    for (search, approved, known) in [
        ("audit mine hop leap bullet comment --cases 600", 3, &["bullet_habit", "hop_example"][..]),
        ("fuzz mine '*ward_word' --against std --cases 200", 1, &["forward_word_reference"]),
    ] {
        let stored = project.shell("ls findings/*").exits(0).stdout;
        let report = project.shell(&format!("caretcheck {search} --seed 1 --json")).exits(1).json();
        assert_eq!(report["approved"], approved, "{search}");
        for name in known {
            let file = stored.lines().find(|file| file.contains(name)).unwrap();
            let findings = report["findings"].as_array().unwrap();
            assert!(findings.iter().any(|finding| finding["file"] == file), "{file}: {report:#}");
        }
    }
}

#[test]
fn each_new_kind_of_suspect_is_flipped_into_a_failing_test() {
    let Some(_) = editor("nvim") else { return };
    let project = project();
    for oracle in ["example", "habit", "original", "unwanted"] {
        project.shell(&format!("caretcheck flip findings/*_{oracle}_*")).exits(0);
        project.shell(&format!("caretcheck test findings/*_{oracle}_*")).exits(1);
    }
}

#[test]
fn the_new_tags_and_laws_are_checked() {
    let project = project();
    let report = project.shell("caretcheck fuzz laws.rhai --cases 20 --json").exits(1).json();
    let checks = report["commands"].as_array().unwrap().iter().map(|it| it["checked"].to_string());
    let checks: String = checks.collect();
    let library = project.read("laws.rhai");
    let tags = library.lines().filter_map(|line| line.strip_prefix("/// "));
    for tag in tags.filter(|tag| !tag.starts_with("@param")) {
        assert!(checks.contains(tag.trim()), "no `{tag}` in {checks}");
    }
}

#[test]
fn the_new_keys_of_the_configuration_apply() {
    let (Some(_), Some(_)) = (editor("emacs"), editor("nvim")) else { return };
    let project = project();
    let ran = project.shell("caretcheck fuzz lisp --cases 20").exits(1);
    ran.says("@check (bobp)").says("@keeps (check-parens)").says("of 1 command").says("in elisp");
    project.shell("caretcheck fuzz keys x --cases 20 --seed 1 --verbose").exits(0).says("@law dot");
}

#[test]
fn shards_are_read() {
    project().shell("caretcheck merge shard-*.json").exits(1).says("2 findings in 1200 cases");
}

#[test]
fn a_server_that_offers_more_gets_the_same_requests() {
    let project = project();
    project.shell("caretcheck test protocol/steps.caret --coverage lcov.info").exits(0);
    assert!(project.read("lcov.info").contains("DA:2,1\nDA:3,0\n"));
    assert_no_field_is_lost(&project, "commands.json", "commands recorded");
    let received = project.shell("awk '!seen[$0]++' protocol/received.jsonl").exits(0).stdout;
    assert_eq!(received, project.read("protocol/requests.jsonl"));
}

#[test]
fn a_recording_becomes_a_test() {
    let Some(_) = editor("nvim") else { return };
    let project = project();
    let now = project.shell("caretcheck record r.caret --json < recording.json").exits(0).json();
    for (field, then) in stored(&project, "record.json").as_object().unwrap() {
        assert_eq!(now.get(field), Some(then), "{field}");
    }
}

#[test]
fn no_json_field_and_no_flag_is_lost() {
    let project = project();
    project.shell("rm -r tests").exits(0);
    for (file, line) in [
        ("audit.json", "audit mine hop leap bullet comment --cases 600 --seed 1"),
        ("fuzz.json", "fuzz mine '*ward_word' --against std --cases 200 --seed 1"),
        ("list.json", "list features.caret"),
        ("conform.json", "conform std '*_word'"),
    ] {
        assert_no_field_is_lost(&project, file, line);
    }
    assert_offered(&project.read("flags.txt"));
}
