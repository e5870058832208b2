//! Every verb on a real Helix.

use pretty_assertions::assert_eq;

use crate::conform::unchecked;
use crate::support::{Project, editor, repo};

#[test]
fn the_suites_pass() {
    let Some(_) = editor("helix") else { return };
    let report = Project::with(&[]).run(&["test", "--json", &repo("corpus/helix")]).exits(0).json();
    assert_eq!([&report["failed"], &report["skipped"]], [0, 0]);
}

#[test]
fn helix_conforms() {
    let Some(_) = editor("helix") else { return };
    assert_eq!(unchecked(&Project::with(&[]), &["helix"]), ["a crash"]);
}

#[test]
fn a_project_without_bindings_tests_and_generates_with_helixs_own_commands() {
    let Some(_) = editor("helix") else { return };
    let project = Project::with(&[]);
    project.run(&["init", "helix"]).exits(0);
    project.run(&["commands"]).exits(0).says("surround_replace(count, delimiter, replacement)");
    project.run(&["try", "|ab", "extend_char_right"]).exits(0).says("«ab|»");
    let generate = "gen project paste_after --cases 10 --search 30 -o tests/paste.caret";
    project.run(&generate.split(' ').collect::<Vec<_>>()).exits(0);
    project.run(&["test"]).exits(0).says("11 passed");
}

#[test]
fn a_line_end_that_is_added_for_the_cursor_is_no_finding() {
    let Some(_) = editor("helix") else { return };
    let suite = "target helix\ntest t\n\"|a\"\nrun delete_char_forward\n\"|\\n\"";
    let project = Project::with(&[("a.caret", suite)]);
    project.run(&["test", "a.caret"]).exits(0);
    let audit = project.run(&[
        "audit",
        "helix",
        "delete_char_forward",
        "--tests=a.caret",
        "--cases=30",
        "-v",
    ]);
    audit.exits(0).says("text is only removed");
}

#[test]
fn an_audit_holds_a_binding_to_its_docs_and_a_comparison_finds_a_changed_option() {
    let Some(program) = editor("helix") else { return };
    let config = "[targets.project]\nkind = 'helix'\nprelude = \"keys.normal.Y = 'delete_selection'\"\n\
                  docs.Y.ensures = ['after.text == before.text']";
    let project = Project::with(&[("caretcheck.toml", config)]);
    project.run(&["audit", "project", "Y", "--cases", "10"]).exits(1).says("after.text");
    project.run(&["test", "findings"]).exits(1);

    let other = format!("helix:{program}");
    let compare =
        ["fuzz", "helix", "indent", "--cases", "10", "--out", "other", "--against", &other];
    project.run(&compare).exits(0);
    project.run(&[&compare[..], &["--against-setup", ":indent-style 3"]].concat()).exits(1);
}
