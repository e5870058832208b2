//! What every verb does alike: help, colour, pipes, and the next thing to type.

use std::process::Stdio;

use crate::support::{Project, Run, editor, verbs};

/// A library with one bug, tests that pass and fail, and the files that `--help` names.
fn project() -> Project {
    let project = Project::with(&[]);
    project.shell(r#"cp -R "$REPO"/tests/habits/* ."#).exits(0);
    project
}

/// What `line` shows on a pseudo-terminal, for which util-linux has `script`.
fn on_terminal(project: &Project, line: &str) -> String {
    let line = shlex::try_quote(line).unwrap();
    project.shell(&format!("TERM=xterm script -qec {line} /dev/null")).stdout
}

const ESCAPE: char = '\u{1b}';
const AUDIT: &str = "caretcheck audit commands.rhai --cases 200 --seed 1";

#[test]
fn each_verb_has_examples_that_work() {
    for verb in verbs() {
        let project = project();
        let help = project.run(&[&verb, "--help"]).exits(0).stdout;
        let below = help.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
        let examples: Vec<&str> = below.take_while(|line| line.starts_with(' ')).collect();
        assert!(!examples.is_empty(), "`{verb} --help` has no example");
        for example in examples {
            assert!(example.contains(&format!("caretcheck {verb}")), "{verb}: {example}");
            if example.contains("emacs") && editor("emacs").is_none() {
                continue;
            }
            let shard = |n| format!("{AUDIT} --shard {n}/2 --json > shard-{n}.json;");
            let earlier = match verb.as_str() {
                "flip" | "review" => format!("{AUDIT};"),
                "merge" => [1, 2].map(shard).concat(),
                _ => String::new(),
            };
            // Only to keep the test short.
            let smaller = match verb.as_str() {
                "fuzz" | "audit" => " --cases 50",
                "gen" => " --search 50",
                "calibrate" => " --judge-cases 1",
                _ => "",
            };
            let run = project.shell(&format!("{earlier}{example}{smaller}"));
            assert!(matches!(run.status, Some(0 | 1 | 3)), "{example}: {run:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_unless_it_is_turned_off() {
    for line in ["caretcheck test", "caretcheck test nowhere", "caretcheck --help"] {
        assert!(on_terminal(&project(), line).contains(ESCAPE), "{line}");
        assert!(!on_terminal(&project(), &format!("NO_COLOR=1 {line}")).contains(ESCAPE), "{line}");
    }
    assert!(!on_terminal(&project(), "caretcheck test --color never").contains(ESCAPE));
}

#[test]
fn a_pipe_gets_no_colour_no_progress_and_no_ideas() {
    let run = project().shell(AUDIT).exits(1);
    assert!(
        !run.stdout.contains([ESCAPE, '\r']) && !run.stderr.contains([ESCAPE, '\r']),
        "{run:?}"
    );
    assert!(run.stderr.lines().all(|line| line.starts_with("so far")), "{run:?}");
    let run = project().run(&["test", "--filter", "passes"]).exits(0);
    assert_eq!([run.stdout, run.stderr], ["1 passed, 0 failed\n", ""]);
    assert!(project().run(&["commands", "commands.rhai"]).stdout.ends_with("\n2 commands\n"));
}

#[test]
fn a_closed_pipe_changes_no_status() {
    for (args, status) in [
        (&["--help"][..], 0),
        (&["commands", "std"], 0),
        (&["completions", "bash"], 0),
        (&["try", "std", "|a", "forward_word"], 0),
        (&["gen", "commands.rhai", "--search", "50"], 0),
        (&["convert", "test-words.el"], 0),
        (&["audit", "commands.rhai", "--cases", "200", "--seed", "1"], 1),
        (&["test"], 1),
        (&["test", "--json"], 1),
        (&["test", "--github"], 1),
        (&["test", "nowhere"], 2),
    ] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let run = Run::of(project().command(args).stdout(closed()).stderr(closed()));
        assert_eq!(run.status, Some(status), "{args:?}");
    }
}

#[test]
fn a_mistake_is_pointed_out_under_wide_characters() {
    let project = Project::with(&[("a.caret", "test t\n\"|日本e\u{301}😀|\"\n")]);
    // The quote and the bar, three characters of two columns, and an accented letter.
    let pointer = format!("\n  | {}^", " ".repeat(2 + 3 * 2 + 1));
    project.run(&["test"]).exits(2).says(&pointer);
}

/// `line` ends by suggesting `next`, which can be typed as it stands.
#[cfg(target_os = "linux")]
fn check_next(project: &Project, line: &str, next: &str) {
    let shown = on_terminal(project, &format!("NO_COLOR=1 {line}"));
    assert!(shown.trim_end().ends_with(&format!(": caretcheck {next}")), "{line}:\n{shown}");
    if !next.ends_with("--watch") {
        let run = project.shell(&format!("caretcheck {next}"));
        assert!(matches!(run.status, Some(0 | 1)), "{next}: {run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_ends_with_the_next_thing_to_type() {
    let few = "--cases 50 --seed 1";
    for (line, next) in [
        ("init", "test"),
        ("test", "test --bless"),
        ("test --filter passes", "test --filter passes --watch"),
        ("test --bless", "test --filter 'it is far'"),
        ("test --bless --filter 'is far'", "test --filter 'is far' --watch"),
        ("fmt --check tests", "fmt tests"),
        ("commands commands.rhai", "audit commands.rhai backward_word"),
        ("gen commands.rhai --search 50 -o a.caret", "test a.caret"),
        (&format!("fuzz commands.rhai {few}"), &format!("audit commands.rhai {few}")),
        (&format!("audit commands.rhai {few}"), "review findings"),
        (
            &format!("audit commands.rhai 'f*' --setup this.len {few}"),
            "gen commands.rhai 'f*' --setup this.len -o tests/captured.caret",
        ),
    ] {
        let project = if line == "init" { Project::with(&[]) } else { project() };
        check_next(&project, &format!("caretcheck {line}"), next);
    }
    for (line, next) in [("flip findings", "test findings"), ("review --bug", "test tests")] {
        let project = project();
        project.shell(AUDIT).exits(1);
        check_next(&project, &format!("caretcheck {line}"), next);
    }
}
