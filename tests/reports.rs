//! JUnit XML and GitHub annotations.

use pretty_assertions::assert_eq;
use quick_junit::{NonSuccessKind, Report, TestCaseStatus};

use crate::support::{Project, Run};

const TESTS: &str = r#"test passes
  "|a"
  assert true
test <b> & "c": 50%, ]]>
  "|a"
  eval throw "\x1b[2J\u202e\uffff\n::warning::]]>"
  unchanged
test skips
  skip "later"
  "|a"
  assert true
test known
  xfail "a bug"
  "|a"
  assert false
"#;

fn junit(project: &Project) -> Report {
    Report::deserialize_from_str(&project.read("out/junit.xml")).unwrap()
}

#[test]
fn junit_has_a_case_for_each_test_and_text_stays_text() {
    let project = Project::with(&[("a.caret", TESTS), ("b.caret", "test b\n\"|\"\nassert true")]);
    project.run(&["test", "--junit", "out/junit.xml"]).exits(1);
    let report = junit(&project);
    assert_eq!((report.tests, report.failures, report.test_suites.len()), (5, 1, 2));
    let cases = report.test_suites[0].test_cases.iter().map(|case| match &case.status {
        TestCaseStatus::Success { .. } => (case.name.as_str(), ""),
        TestCaseStatus::Skipped { message, .. } => {
            (case.name.as_str(), message.as_deref().unwrap())
        }
        TestCaseStatus::NonSuccess { description, .. } => {
            let description = description.as_deref().unwrap();
            assert!(description.contains("\\u{1b}[2J\\u{202e}\\u{ffff}\n"), "{description}");
            (case.name.as_str(), "failed")
        }
    });
    let expected = [
        ("passes", ""),
        ("<b> & \"c\": 50%, ]]>", "failed"),
        ("skips", "later"),
        ("known", "failed as expected: a bug"),
    ];
    assert_eq!(cases.collect::<Vec<_>>(), expected);
}

#[test]
fn bad_input_replaces_an_earlier_junit_file() {
    let project = Project::with(&[("a.caret", "tset"), ("out/junit.xml", "<testsuites/>")]);
    project.run(&["test", "--junit", "out/junit.xml"]).exits(2);
    let status = &junit(&project).test_suites[0].test_cases[0].status;
    assert!(matches!(status, TestCaseStatus::NonSuccess { kind: NonSuccessKind::Error, .. }));
    project.write("a.caret", TESTS);
    project.run(&["test", "--junit", "out"]).exits(2).says("cannot write out");
}

/// The lines that GitHub would obey.
fn commands(log: &str) -> Vec<&str> {
    let (mut obeyed, mut resume) = (Vec::new(), None);
    let is_command = |line: &&str| line.starts_with("::") || line.contains("##[");
    for line in log.lines().map(str::trim_start).filter(is_command) {
        match (&resume, line.split_once("##[stop-commands]")) {
            (Some(_), _) => resume = resume.filter(|resume| !line.contains(resume)),
            (None, Some((_, token))) => resume = Some(format!("##[{token}]")),
            (None, None) => obeyed.push(line),
        }
    }
    assert_eq!(resume, None, "{log}");
    obeyed
}

#[test]
fn github_gets_one_annotation_for_each_failure_and_no_other_command() {
    let project = Project::with(&[("sub/a,b.caret", TESTS)]);
    assert!(!project.run(&["test"]).stdout.contains("::error"));
    let mut command = project.command(&["test"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", project.path(""));
    let in_actions = Run::of(command.current_dir(project.path("sub"))).exits(1);
    let with_json = project.run(&["test", "--github", "--json"]).exits(1);
    assert_eq!(with_json.json()["failed"], 1);
    for log in [in_actions.stdout, with_json.stderr] {
        let [annotation] = commands(&log)[..] else { panic!("{log}") };
        let head = "::error file=sub/a%2Cb.caret,line=6,title=<b> & \"c\"%3A 50%25%2C ]]>::the step refused";
        assert!(annotation.starts_with(head) && annotation.contains("%0A"), "{annotation}");
    }
}

#[test]
fn a_search_reports_its_findings_and_the_commands_without_one() {
    let library =
        "fn fine() { this.point = 0; }\nfn needs(what) {}\nfn crashes() { this.point = -1; }";
    for verb in ["fuzz", "audit"] {
        let project = Project::with(&[("lib.rhai", library)]);
        let args = [verb, "lib.rhai", "--cases", "50", "--github", "--junit", "out/junit.xml"];
        let run = project.run(&args).exits(1).says("::error file=findings/crashes_crash_");
        run.says(".caret,line=3,title=crashes%3A crash::position -1");
        let report = junit(&project);
        let skipped: usize = report.test_suites.iter().map(|suite| suite.skipped).sum();
        assert_eq!((report.tests, report.failures, skipped), (3, 1, 1));
        project.run(&[verb, "missing.rhai", "--junit", "out/junit.xml"]).exits(2);
        assert_eq!((junit(&project).tests, junit(&project).errors), (1, 1));
    }
}

#[test]
fn no_verb_passes_on_a_workflow_command() {
    let library = r###"
/// ::warning::doc ##[warning]
fn loud() { print("::warning::a\n ::warning::b ##[warning]"); this.insert(0, "#" + "#[warning]"); }
fn falls() { throw "a\n::warning::thrown ##[warning]"; }
/// @ensures after.text == "##[warning]"
fn wrong() { this.insert(0, "a"); }
"###;
    let project = Project::with(&[
        ("lib.rhai", library),
        ("a.caret", "target lib.rhai\ntest ##[warning]\n\"|\"\nrun loud\nrun falls\n\"|\"\n"),
        ("broken.caret", "::warning::a ##[warning]\n"),
        ("a.el", "(carettest-tesmo-test a \"<p0>#<p1>##[warning]\" 'forward-char)"),
    ]);
    for line in [
        "test a.caret",
        "test a.caret --json",
        "test broken.caret",
        "fmt broken.caret",
        "fuzz lib.rhai --cases 30",
        "audit lib.rhai --cases 30 --json",
        "review --list",
        "commands lib.rhai",
        "gen lib.rhai --search 30 | tee made.caret",
        "convert a.el | tee lisp.caret",
        "convert lisp.caret",
    ] {
        let run = project.shell(&format!("GITHUB_ACTIONS=true caretcheck {line}"));
        let log = [run.stdout, run.stderr].concat();
        assert!(log.contains("warning"), "{line}: {log}");
        assert!(commands(&log).iter().all(|it| it.starts_with("::error ")), "{line}: {log}");
    }
    project.run(&["test", "made.caret"]).exits(0);
    let report = project.run(&["test", "a.caret", "--json", "--github"]).json();
    assert_eq!(report["tests"][0]["name"], "##[warning]");
}

#[test]
fn annotations_are_as_few_and_as_short_as_github_shows() {
    let long = "é".repeat(5000);
    let failing = |n| format!("test t{n} {long}\n\"|\"\nassert \"{long}\" == \"\"\n");
    for (failures, last) in [(10, "title=t9 é"), (25, "title=16 more failures::")] {
        let project =
            Project::with(&[("a.caret", &(0..failures).map(failing).collect::<String>())]);
        let log = project.run(&["test", "--github"]).exits(1).stdout;
        let annotations = commands(&log);
        assert_eq!(annotations.len(), 10);
        assert!(annotations[9].contains(last), "{}", annotations[9]);
        assert!(annotations.iter().all(|it| it.len() < 4500));
    }
}

#[test]
fn tests_with_one_name_are_told_apart_in_junit() {
    let tests =
        ["a", "a", "a (2)", "b", "a"].map(|name| format!("test {name}\n\"|\"\nassert true\n"));
    let project = Project::with(&[("a.caret", &tests.concat())]);
    project.run(&["test", "--junit", "out/junit.xml"]).exits(0);
    let report = junit(&project);
    let names = report.test_suites[0].test_cases.iter().map(|case| case.name.as_str());
    assert_eq!(names.collect::<Vec<_>>(), ["a", "a (3)", "a (2)", "b", "a (4)"]);
}

#[test]
fn findings_with_one_name_are_told_apart_in_junit() {
    let library = "/// @ensures after.len == 0\n/// @ensures after.point < 0\nfn stay() {}";
    let project = Project::with(&[("lib.rhai", library)]);
    let mut report = project
        .run(&["fuzz", "lib.rhai", "--cases", "50", "--shard", "1/1", "--seed", "1", "--json"])
        .json();
    for finding in report["findings"].as_array_mut().unwrap() {
        finding["file"] = "both.caret".into();
    }
    project.write("report.json", report.to_string());
    project.run(&["merge", "report.json", "--junit", "out/junit.xml"]).exits(1);
    let report = junit(&project);
    let names = report.test_suites[0].test_cases.iter().map(|case| case.name.as_str());
    assert_eq!(names.collect::<Vec<_>>(), ["stay: contract", "stay: contract (2)"]);
}
