//! `test`, `try`, `commands` and `fmt` on files as people write them, mistakes included.

use crate::support::{Project, repo};

pub(crate) const LIBRARY: &str = r#"
/// Move right COUNT characters.
fn right(count) { this.point += count; }

/// Select everything.
fn all() { this.select(0, this.len); }

/// Insert TEXT.
fn put(text) { this.insert(this.point, text); }

/// Copy the selection.
fn copy() {
    if this.anchor == () { throw "nothing is selected"; }
    this.clipboard = this.selected;
}
"#;

fn project(body: &str) -> Project {
    Project::with(&[
        ("lib.rhai", LIBRARY),
        ("a.caret", &format!("target lib.rhai\ntest t\n{body}\n")),
    ])
}

#[test]
fn every_part_of_the_format_runs() {
    let run = Project::with(&[]).run(&["test", &repo("corpus/format"), "--json"]).exits(0).json();
    assert_eq!([&run["passed"], &run["failed"], &run["skipped"], &run["xfailed"]], [17, 0, 1, 1]);
}

#[test]
fn a_failure_says_what_differs() {
    for (body, words) in [
        ("\"|ab\"\nrun right\n\"ab|\"", "the caret differs: expected at 2, got at 1"),
        ("\"|ab\"\nrun all\n\"«|ab»\"", "the direction differs"),
        ("\"|ab\"\nrun all\n\"a«b|»\"", "the anchor differs: expected at 1, got at 0"),
        (
            "\"|a\\r\\n\"\nrun right\n\"a|\\n\"",
            "the text differs at position 1: expected nothing, got \"\\r\"",
        ),
        ("\"|a\\u{a0}\"\nrun right\n\"a| \"", "got \"\\u{a0}\""),
        ("\"|a¦b\"\nrun right\n\"a|b\"", "the number of carets differs"),
        ("\"«a|»\"\nrun copy\nunchanged", "`clipboard` differs"),
        ("\"|a\"\nrun copy\nunchanged", "has no `signals`"),
        ("\"|a\"\nrun copy\nrun copy\nsignals", "has no `signals`"),
        ("\"|a\"\nrun copy\nsignals \"other\"", "does not contain"),
        ("\"|a\"\nrun right\nsignals", "expected to refuse"),
        (
            "\"|a\"\nrun right 2\nnot \"|a\"",
            "crashed: position 2 is outside the buffer, whose length is 1, at lib.rhai:3",
        ),
        ("\"|a\"\nrun right 2\nsurvives", "crashed"),
        ("\"|a\"\nrun right\n?", "still `?`"),
        ("\"|a\"\nrun right\nassert after.point == count + 1", "is false"),
        ("\"|a\"\ncheck this.point == 1", "is false"),
        ("xfail \"why\"\n\"|a\"\nrun right\n\"a|\"", "it passes, but is marked"),
    ] {
        project(body).run(&["test"]).exits(1).says("a.caret:").says(": FAILED ").says(words);
    }
}

#[test]
fn a_long_text_is_compared_line_by_line_in_colour() {
    let lines: String = (0..40).map(|n| format!("> line {n}\n")).collect();
    let body = format!("{lines}> |\nrun put \"x\"\n{}> |x", lines.replace("line 20", "lime 20"));
    let run =
        project(&body).run(&["test"]).exits(1).says("- \"lime 20\\n\"").says("+ \"line 20\\n\"");
    assert!(!run.stdout.contains("line 10") && !run.stdout.contains('\u{1b}'), "{}", run.stdout);
    project(&body).run(&["test", "--color", "always"]).says("\u{1b}[32m");
}

#[test]
fn tests_that_cannot_run_as_written_are_bad_input() {
    for (body, words) in [
        (
            "\"|\"\nrun rihgt\nunchanged",
            "a.caret:4:1: there is no command `rihgt`; did you mean `right`?",
        ),
        ("xfail \"x\"\n\"|\"\nrun nope\nunchanged", "there is no command"),
        ("\"|\"\nrun all 1\nunchanged", "takes 0 arguments, not 1"),
        ("\"|\"\nwith clipbord \"x\"\nrun all\nsurvives", "did you mean `clipboard`?"),
        ("\"|\"\nrun all\nnot \"|\"\nwith mode insert", "no side state `mode`"),
        ("\"|\"\nkeys \"w\"\nunchanged", "has no keys"),
        ("\"|\"\nassert aftr.point == 0", "did you mean `after`?"),
        ("\"|\"\nassert after.point", "not true or false"),
        ("\"|\"\nrnu all", "did you mean `run`?"),
        ("target nope.rhai\n\"|\"\nrun all\nsurvives", "nope.rhai"),
        ("target emcs\n\"|\"\nrun all\nsurvives", "did you mean `emacs`?"),
    ] {
        project(body).run(&["test"]).exits(2).says(words);
    }
}

#[test]
fn running_nothing_is_never_clean() {
    let project = project("skip \"later\"\n\"|\"\nrun all\nsurvives");
    project.write("empty/notes.txt", "");
    project.write("none.caret", "# nothing\n");
    project.write("latin1.txt", b"test caf\xe9\n");
    project.run(&["test", "a.caret"]).exits(3).says("Nothing ran");
    project.run(&["test", "empty"]).exits(2).says("no .caret files");
    project.run(&["test", "none.caret"]).exits(2).says("no tests");
    project.run(&["test", "missing.caret"]).exits(2).says("cannot read missing.caret");
    project.run(&["test", "latin1.txt"]).exits(2).says("line 1 is not UTF-8");
    let refused = project.run(&["test", "a.caret", "--filter", "zzz", "--json"]).exits(2).json();
    assert_eq!(refused["error"], "no test has `zzz` in its name");
}

#[test]
fn results_keep_their_order_whatever_the_jobs() {
    let rows: String = (0..900).map(|n| format!("\"|{n}\" -> \"{n}|\"\n")).collect();
    let project = project(&format!("\"|\"\nrun all\nsurvives\ncases right\n{rows}"));
    let [one, many] = ["1", "5"].map(|jobs| project.run(&["test", "--json", "-j", jobs]).exits(1));
    assert_eq!(one.stdout, many.stdout);
    assert_eq!(one.json()["passed"], 11);
}

#[test]
fn fmt_keeps_the_encoding_and_damages_nothing() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::with(&[("lib.rhai", LIBRARY)]);
    project.write(
        "a.caret",
        utf16("target lib.rhai\r\nTEST é\r\n\"|é\" # why\r\nRun right\r\n\"é|\""),
    );
    project.run(&["test"]).exits(0);
    project.run(&["fmt", "--check"]).exits(1);
    project.run(&["fmt"]).exits(0);
    let tidy =
        utf16("target lib.rhai\r\n\r\ntest é\r\n  \"|é\"  # why\r\n  run right\r\n  \"é|\"\r\n");
    assert_eq!(std::fs::read(project.path("a.caret")).unwrap(), tidy);
    project.run(&["fmt", "--check"]).exits(0);
    project.write("b.caret", "test   t\nrnu");
    project.run(&["fmt"]).exits(2);
    assert_eq!(project.read("b.caret"), "test   t\nrnu");
}

#[test]
fn try_prints_one_result() {
    let project = project("");
    let result = |args: &[&str], status| {
        project.run(&[&["try", "lib.rhai"], args].concat()).exits(status).stdout
    };
    assert_eq!(result(&["|a\\nb", "right", "2"], 0), "\"a\\n|b\"\n");
    assert_eq!(result(&["|", "put", "\"12\""], 0), "\"|12\"\n");
    assert_eq!(result(&["«a|»", "copy"], 0), "\"«a|»\"\nwith clipboard \"a\"\n");
    assert_eq!(result(&["|", "copy"], 0), "signals \"nothing is selected\"\n\"|\"\n");
    assert!(result(&["|", "right"], 1).starts_with("crash: position 1"));
    project.run(&["try", "lib.rhai", "ab", "right"]).exits(2).says("no caret");
}

#[test]
fn commands_lists_docstrings_and_parameters() {
    let listed = project("").run(&["commands", "lib.rhai", "r*", "put", "--json"]).exits(0).json();
    assert_eq!(
        listed["commands"][0]["params"],
        serde_json::json!([{ "name": "text", "values": null }])
    );
    assert_eq!(listed["commands"][1]["doc"], "Move right COUNT characters.");
}

#[test]
fn a_test_that_forgets_its_target_is_told_which_it_got() {
    let project = Project::with(&[("a.caret", "test t\n\"|\"\nrun mine\nunchanged\n")]);
    project.run(&["test", "a.caret"]).exits(2).says("no command `mine` in the target `std`");
}
