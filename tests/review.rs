//! `review` by flags, and what a later audit makes of each decision.

mod screen;

use std::collections::BTreeMap;
use std::path::Path;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Project, editor, repo};

/// A crash, a broken contract, a broken law and a contradicted docstring.
const LIBRARY: &str = r#"
/// Delete the character before the caret.
fn rub_out() { this.delete(this.point - 1, this.point); }

/// Put the caret somewhere.
/// @ensures after.point == 0
fn home() { this.point = this.len; }

/// Add a star.
/// @law idempotent
fn star() { this.insert(0, "*"); }

/// Move forward
/// one character.
fn step() { if this.point > 0 { this.point -= 1; } }
"#;

fn audit(project: &Project, command: &str, seed: &str) -> Value {
    let args = ["audit", "lib.rhai", command, "--cases", "200", "--seed", seed, "--json"];
    project.run(&args).json()
}

/// With the findings on `command`, and the file of the first.
fn audited(command: &str) -> (Project, String) {
    let project = Project::with(&[("lib.rhai", LIBRARY)]);
    let file = audit(&project, command, "1")["findings"][0]["file"].as_str().unwrap().to_owned();
    (project, file)
}

/// Every file and folder but the journal.
fn snapshot(project: &Project) -> BTreeMap<String, Vec<u8>> {
    fn add(path: &Path, all: &mut BTreeMap<String, Vec<u8>>) {
        all.insert(path.display().to_string(), std::fs::read(path).unwrap_or_default());
        let inside = path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        inside.filter(|path| !path.ends_with(".caretcheck")).for_each(|path| add(&path, all));
    }
    let mut all = BTreeMap::new();
    add(&project.path(""), &mut all);
    all
}

fn statuses(project: &Project, path: &str) -> Vec<String> {
    let report = project.run(&["test", path, "--json"]).json();
    let tests = report["tests"].as_array().unwrap_or_else(|| panic!("{report}"));
    tests.iter().map(|test| test["status"].as_str().unwrap().to_owned()).collect()
}

const COMMANDS: [&str; 4] = ["rub_out", "home", "star", "step"];

#[test]
fn a_filed_bug_fails_in_the_suite_and_is_never_a_new_finding() {
    for command in COMMANDS {
        let (project, file) = audited(command);
        project.run(&["review", &file, "--bug"]).exits(0).says("caretcheck test tests");
        assert_eq!(statuses(&project, "tests"), ["failed"], "{command}");
        // This also moves the line of the crash.
        project.write("lib.rhai", format!("\n\n{LIBRARY}"));
        let filed = snapshot(&project);
        let again = audit(&project, command, "2");
        let [finding] = &again["findings"].as_array().unwrap()[..] else { panic!("{again}") };
        let moved = file.replace("findings", "tests");
        assert_eq!((&finding["file"], &finding["filed"]), (&json!(moved), &json!(true)));
        assert_eq!(snapshot(&project), filed, "{command}");
        project.run(&["review"]).exits(0).says("0 findings to review");
    }
}

#[test]
fn an_approved_behaviour_passes_and_is_left_out_while_the_docstring_stands() {
    for (command, status) in COMMANDS.into_iter().zip(["xfailed", "passed", "passed", "passed"]) {
        let (project, file) = audited(command);
        project.run(&["review", &file, "--correct"]).exits(0);
        assert_eq!(statuses(&project, "tests"), [status], "{command}");
        project.write("lib.rhai", format!("\n\n{LIBRARY}"));
        let again = audit(&project, command, "2");
        assert_eq!((&again["findings"], &again["approved"]), (&json!([]), &json!(1)), "{command}");

        project.write("lib.rhai", LIBRARY.replace(".\n", ".\n/// Truly.\n"));
        assert_eq!(audit(&project, command, "3")["findings"][0]["filed"], false, "{command}");
        // The new decision replaces the approval, which would contradict it.
        project.run(&["review", "--bug"]).exits(0);
        assert_eq!(statuses(&project, "tests"), ["failed"], "{command}");
    }
}

#[test]
fn wrong_docs_are_remembered_until_they_change() {
    let (project, file) = audited("step");
    project.run(&["review", "--docs-wrong"]).exits(0);
    assert_eq!(statuses(&project, "tests"), ["passed"]);
    let remembered = json!([{ "command": "step", "file": file.replace("findings", "tests") }]);
    assert_eq!(audit(&project, "step", "2")["wrong_docs"], remembered);
    project
        .run(&["audit", "lib.rhai", "step", "--cases", "200"])
        .exits(0)
        .says("called them wrong");
    project.write("lib.rhai", LIBRARY.replace("Move forward", "Move backward"));
    let again = audit(&project, "step", "2");
    assert_eq!((&again["wrong_docs"], &again["findings"]), (&json!([]), &json!([])));
}

#[test]
fn an_expected_state_passes_once_the_command_is_fixed() {
    let (project, _) = audited("step");
    project.run(&["review", "--expect", "|a"]).exits(2).says("the result it gives now");
    project.run(&["review", "--expect", "a"]).exits(2).says("in the state `a`");
    project.run(&["review", "--expect", "a|"]).exits(0);
    project.run(&["test", "tests", "--bless"]).exits(1).says("approved in a review");
    assert_eq!(audit(&project, "step", "2")["findings"][0]["filed"], true);
    let fixed = "if this.point < this.len { this.point += 1; }";
    project.write("lib.rhai", LIBRARY.replace("if this.point > 0 { this.point -= 1; }", fixed));
    assert_eq!(statuses(&project, "tests"), ["passed"]);
    let again = audit(&project, "step", "2");
    assert_eq!((&again["findings"], &again["fixed"]), (&json!([]), &json!([])));
}

const JUDGED: &str = r#"target ../lib.rhai

test step does what its documentation says
  origin suspect seed 1
  note command "step"
  note oracle "judge"
  note reason "it went back"
  note proposed "ab|"
  "a|b"
  run step
  "|ab"
"#;

#[test]
fn a_proposal_stays_marked_until_a_person_accepts_it() {
    let project = Project::with(&[("lib.rhai", LIBRARY), ("findings/a.caret", JUDGED)]);
    let origin = |args: &[&str]| project.run(args).exits(0).json()["decided"][0]["origin"].clone();
    assert_eq!(origin(&["review", "--bug", "--json"]), "proposed");
    let listed = project.run(&["review", "tests", "--json"]).exits(1).json();
    let finding = &listed["findings"][0];
    assert_eq!((&finding["expected"], &finding["proposed"]), (&json!("ab|"), &json!(true)));
    assert_eq!(origin(&["review", "tests", "--accept", "--json"]), "approved");
    assert!(project.read("tests/a.caret").ends_with("  run step\n  survives\n  \"ab|\"\n"));
    project.run(&["review", "tests"]).exits(0).says("0 findings to review");
}

#[test]
fn undo_restores_every_byte() {
    let written = format!("# Mine.\n{}", JUDGED.replace("  \"|ab\"", "\t\"|ab\"  # odd"));
    let utf16 = format!("\u{feff}{written}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [written.replace('\n', "\r\n").into_bytes(), utf16] {
        for flag in ["--bug", "--accept", "--correct", "--docs-wrong", "--expect=a|b"] {
            let project = Project::with(&[("lib.rhai", LIBRARY)]);
            project.write("findings/a.caret", &bytes);
            let before = snapshot(&project);
            project.run(&["review", flag, "--suite", "new/deep"]).exits(0);
            assert!(!project.path("findings/a.caret").exists());
            project.run(&["review", "--undo"]).exits(0).says("restored findings/a.caret");
            assert_eq!(snapshot(&project), before, "{flag}");
            project.run(&["review", "--undo"]).exits(2).says("no decision to undo");
        }
    }
}

#[test]
fn nothing_that_a_person_wrote_is_lost() {
    let (commented, mine) = (format!("# Mine.\n{JUDGED}"), "test mine\n\"|\"\nassert true\n");
    let project = Project::with(&[
        ("lib.rhai", LIBRARY),
        ("findings/a.caret", &commented),
        ("tests/a.caret", mine),
    ]);
    project.run(&["review", "--bug"]).exits(0);
    assert_eq!(project.read("tests/a.caret"), mine);
    let edited = project.read("tests/a-2.caret") + "# More.\n";
    assert!(edited.starts_with("# Mine.\n"));
    project.write("tests/a-2.caret", &edited);
    project.run(&["review", "--undo"]).exits(2).says("tests/a-2.caret has changed");
    assert_eq!(project.read("tests/a-2.caret"), edited);
}

#[test]
fn findings_that_share_a_file_are_decided_in_place() {
    let second = JUDGED.replace("target ../lib.rhai", "").replace('b', "c");
    let both = format!("{JUDGED}{second}\ntest  mine\n\"|\"\nassert   true");
    let project = Project::with(&[("lib.rhai", LIBRARY), ("findings/a.caret", &both)]);
    project.run(&["review", "--bug"]).exits(2).says("2 findings wait");
    project.run(&["review", "findings", "--bug"]).exits(0);
    assert_eq!(statuses(&project, "findings"), ["failed", "failed", "passed"]);
    assert!(project.read("findings/a.caret").ends_with("\ntest  mine\n\"|\"\nassert   true"));
    project.run(&["review", "--undo", "2"]).exits(0);
    assert_eq!(project.read("findings/a.caret"), both);
}

#[test]
fn a_decision_that_cannot_be_made_changes_nothing() {
    let (project, _) = audited("*");
    project.write("lib.rhai", LIBRARY.replace("this.point = this.len", "this.point = 0"));
    project.write("file", "");
    let before = snapshot(&project);
    let refusals: [(&[&str], &str); 5] = [
        (&["findings", "--correct"], "no longer shows"),
        (&["findings", "--accept"], "no model has proposed"),
        (&["findings", "--expect", "|"], "choose one"),
        (&["--filter", "nothing", "--bug"], "no such finding"),
        (&["findings", "--bug", "--suite", "file"], "cannot read file/"),
    ];
    for (args, why) in refusals {
        project.run(&[&["review"], args].concat()).exits(2).says(why);
        assert_eq!(snapshot(&project), before, "{args:?}");
    }
}

/// `project` has one finding, of a search with these arguments.
fn check_moved(project: &Project, search: &[&str]) {
    let search =
        [search, &["--cases", "100", "--seed", "1", "--suite", "a/b/c", "--json"]].concat();
    let found = project.run(&search).exits(1).json()["findings"].as_array().unwrap().len();
    project.run(&["review", "findings", "--correct", "--suite", "a/b/c"]).exits(0);
    std::fs::remove_dir(project.path("findings")).unwrap();
    assert_eq!(statuses(project, "a"), vec!["passed"; found]);
    assert_eq!(project.run(&search).exits(0).json()["approved"], found);
}

#[test]
fn a_moved_file_still_names_its_target() {
    let config = "[targets.mine]\nkind = 'rhai'\nload = 'lib.rhai'";
    let project = Project::with(&[("lib.rhai", LIBRARY), ("caretcheck.toml", config)]);
    check_moved(&project, &["audit", "mine", "step"]);
    let project = Project::with(&[("lib.rhai", LIBRARY)]);
    check_moved(&project, &["audit", "std", "step", "--load", "lib.rhai"]);
}

#[test]
fn a_moved_file_still_names_its_program() {
    let Some(python) = editor("python3") else { return };
    let program = std::fs::read_to_string(repo("examples/python/editor.py")).unwrap();
    let reference = "fn other() { this.insert(0, \"x\"); }";
    let project = Project::with(&[("editor.py", &program), ("other.rhai", reference)]);
    let target = format!("cmd:{python} editor.py");
    let listed = project.run(&["commands", &target, "--json"]).exits(0).json();
    let name = listed["commands"][0]["name"].as_str().unwrap();
    let pair = format!("{name}=other");
    check_moved(&project, &["fuzz", &target, name, "--against", "other.rhai", "--map", &pair]);
}

#[test]
fn a_moved_file_still_loads_its_emacs_package() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun my-step () \"Move forward one character.\" (interactive) (goto-char 1))";
    let project = Project::with(&[("my.el", package)]);
    check_moved(&project, &["audit", "emacs", "my-step", "--load", "my.el"]);
}

#[test]
fn findings_that_were_not_chosen_are_still_left() {
    let (project, file) = audited("home");
    audit(&project, "rub_out", "1");
    audit(&project, "star", "1");
    let all = project.run(&["review", "--json"]).json()["findings"].as_array().unwrap().len();
    let run = project.run(&["review", "--filter", "star", "--list"]);
    run.says(&format!("1 finding to review, and {} not chosen", all - 1));
    project.run(&["review", "--filter", "star", "--bug"]).says(&format!(", {} left", all - 1));
    project.run(&["review", &file, "--bug"]).says(&format!(", {} left", all - 2));
    project.run(&["review", "findings", "--bug"]).says(", 0 left");
}
