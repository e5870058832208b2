//! `audit` and `flip`: from a plain docstring to a failing test, and on to a clean audit.

use crate::support::{Project, Run, repo};

/// `at_start` is what it does when no word is behind the caret.
fn library(at_start: &str) -> String {
    format!(
        "/// Move back to the start of the previous word. Digits count as letters.
         fn backward_word() {{
             let end = this.skip_backward(this.point, \"!word\");
             if end == 0 {{ {at_start} }} else {{ this.point = this.skip_backward(end, \"word\"); }}
         }}"
    )
}

const BUG: &str = "this.point = this.skip_forward(0, \"!word\");";

fn audit(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["audit", "lib.rhai", "--seed", "1", "--cases", "600"], more].concat())
}

#[test]
fn the_whole_loop_ends_clean_whether_the_fix_moves_or_refuses() {
    for fix in ["this.point = 0;", "throw \"no word\";"] {
        let project =
            Project::with(&[("lib.rhai", &library(BUG)), ("notes.txt", "  Some real text.\n")]);
        let first = audit(&project, &["--text", "notes.txt", "--json"]).exits(1);
        let report = first.json();
        let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!(
            [&finding["oracle"], &finding["before"], &finding["after"]],
            ["claim", "| ", " |"]
        );
        assert_eq!(finding["quote"], "Move back to the start of the previous word.");
        assert_eq!(report["commands"][0]["unchecked"][0], "Digits count as letters.");
        project.run(&["test", "findings"]).exits(0);

        assert_eq!(audit(&project, &["--text", "notes.txt", "--json"]).stdout, first.stdout);
        project.run(&["flip", "findings"]).exits(0).says("1 suspect flipped");
        project.run(&["test", "findings"]).exits(1).says("0 passed, 1 failed");
        project.run(&["audit", "lib.rhai", "--seed", "2", "--cases", "600"]).exits(1);
        assert_eq!(std::fs::read_dir(project.path("findings")).unwrap().count(), 1);

        project.write("lib.rhai", library(fix));
        project.run(&["test", "findings"]).exits(0);
        audit(&project, &["--verbose"])
            .exits(0)
            .says("no longer shows")
            .says("with 99% confidence")
            .says("unchecked “Digits");
    }
}

#[test]
fn each_labelled_bug_of_the_example_is_found() {
    let project = Project::with(&[]);
    let report = project
        .run(&[
            "audit",
            &repo("scripts/examples/buggy.rhai"),
            "--seed",
            "1",
            "--cases",
            "1000",
            "--json",
        ])
        .exits(1)
        .json();
    let found = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|f| format!("{} {}", f["oracle"], f["command"]).replace('"', ""));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "crash delete_backward",
            "contract select_line",
            "claim backward_word",
            "claim move_line_down"
        ]
    );
    project.run(&["test", "findings"]).exits(1).says("2 passed, 2 failed");
}

#[test]
fn existing_tests_can_be_audited_alone() {
    let tests = "target lib.rhai\ntest fine\n\"ab cd|\"\nrun backward_word\n\"ab |cd\"\n";
    let project = Project::with(&[("lib.rhai", &library(BUG)), ("a.caret", tests)]);
    let run = || project.run(&["audit", "lib.rhai", "--tests", "a.caret", "--json"]);
    assert_eq!(run().exits(0).json()["cases"], 1);
    project.write(
        "a.caret",
        format!("{tests}test captured\n\"|   some text\"\nrun backward_word\n\"   |some text\"\n"),
    );
    assert_eq!(run().exits(1).json()["findings"][0]["before"], "| ");
    let unfit =
        "test k\n\"|\"\nkeys \"b\"\nunchanged\ntest n\n\"|\"\nrun backward_word 1\nunchanged\n";
    project.write("a.caret", format!("{tests}{unfit}"));
    let run = project.run(&["audit", "lib.rhai", "--tests", "a.caret", "--out", "none", "-v"]);
    run.says("1 test with no `run` step").says("1 step of the given tests that could not be run");
}

#[test]
fn flip_rules_the_state_out_when_there_is_no_claim_and_touches_nothing_else() {
    let suspect =
        "test s\r\n\torigin suspect by eye\r\n\t\"| a\"\r\n\trun backward_word\r\n\t\" |a\"\r\n";
    let other = "test  kept\r\n\"a|\" # as it is\r\nrun backward_word\r\n\"|a\"";
    let project = Project::with(&[
        ("lib.rhai", &library(BUG)),
        ("a.caret", &format!("target lib.rhai\r\n{suspect}{other}")),
    ]);
    project.run(&["flip", "a.caret"]).exits(0);
    let flipped = suspect
        .replace("origin suspect", "origin flipped")
        .replace("\t\" |a\"", "\tsurvives\r\n\tnot \" |a\"");
    assert_eq!(project.read("a.caret"), format!("target lib.rhai\r\n{flipped}{other}"));
    project.run(&["test"]).exits(1).says("1 passed, 1 failed");
    project.run(&["flip", "a.caret"]).exits(0).says("0 suspects flipped");
    project.write("lib.rhai", library("throw \"no word\";"));
    project.run(&["test"]).exits(0);
}

#[test]
fn a_suspect_that_did_nothing_is_fixed_by_refusing() {
    let suspect = "target lib.rhai\ntest s\norigin suspect\n\"|\"\nrun backward_word\nunchanged\n";
    let project = Project::with(&[("lib.rhai", &library("")), ("a.caret", suspect)]);
    project.run(&["flip", "a.caret"]).exits(0);
    project.run(&["test"]).exits(1);
    project.write("lib.rhai", library("throw \"no word\";"));
    project.run(&["test"]).exits(0);
}

#[test]
fn a_line_mover_may_add_lines_only_where_it_runs_out_of_them() {
    let adding = |when: &str| {
        let body = format!("if {when} {{ this.insert(this.len, \"\\n\\n\\n\"); }}");
        let library = format!("/// Move the current line down.\nfn sink(count) {{ {body} }}");
        Project::with(&[("lib.rhai", &library)])
            .run(&["audit", "lib.rhai", "--cases", "3000", "--seed", "1"])
    };
    let at_the_end = adding("count > 1 && count >= this.line_count");
    assert!(
        at_the_end.stdout.contains("cases") && !at_the_end.stdout.contains("keeps the same lines")
    );
    adding("count == 2").exits(1).says("keeps the same lines");
}

#[test]
fn the_library_obeys_a_decision_that_review_has_moved_to_the_suite() {
    let commands = caretcheck::commands! {
        /// Move backward.
        fn left(buffer: &mut caretcheck::Buffer) { buffer.set_caret(buffer.len_chars()) }
    };
    let project = Project::with(&[
        ("caretcheck.toml", "[targets.served]\nkind = 'rhai'\nload = 'lib.rhai'"),
        ("lib.rhai", "/// Move backward.\nfn left() { this.point = this.len; }"),
    ]);
    let audit =
        || commands.audit().cases(200).out(project.path("findings")).suite(project.path("tests"));
    assert_eq!(audit().run().unwrap().findings[0].oracle, "claim");
    project.run(&["review", "--correct"]).exits(0).says("correct: tests/");
    audit().assert_clean();
}
