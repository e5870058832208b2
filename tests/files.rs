//! No file is lost to an output or a rewrite, and none is passed over in a search for tests.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;

use pretty_assertions::assert_eq;

use crate::support::{Project, repo};

const PASSES: &str = "test passes\n  \"|a\"\n  assert true\n";
const FAILS: &str = "test fails\n  \"|a\"\n  assert false\n";
const LISP: &str = "(carettest-tesmo-test a \"<p0>a<p1>\" 'forward-char)\n";

fn project() -> Project {
    let project = Project::with(&[
        ("a.caret", PASSES),
        ("b.caret", PASSES),
        ("loads.caret", &format!("load empty.rhai\n{PASSES}")),
        ("motion.caret", "target emacs\ntest a\n  \"|a\"\n  run forward-char\n  \"a|\"\n"),
        ("lib.rhai", "fn star() { this.insert(0, \"*\"); }\n"),
        ("empty.rhai", ""),
        ("notes.md", "Some words.\n"),
        ("index.html", "<!doctype html>\n<title>caretcheck</title>\n"),
        ("pom.xml", "<?xml version=\"1.0\"?>\n<project><testsuites/></project>\n"),
        ("data.json", "{\"command\": \"x\", \"version\": 1}\n"),
        ("earlier.xml", "<testsuites/>\n"),
        ("tests.el", LISP),
        ("package.el", "(defun mine ())\n"),
        ("caretcheck.toml", "default = 'std'\n[targets.own]\nkind = 'std'\ntext = 'earlier.xml'\n"),
    ]);
    for name in ["calibration.json", "shard-1.json"] {
        fs::copy(repo(&format!("tests/released/0.1/{name}")), project.path(name)).unwrap();
    }
    symlink("a.caret", project.path("link.xml")).unwrap();
    symlink("new", project.path("dangling")).unwrap();
    symlink(".", project.path("here")).unwrap();
    fs::hard_link(project.path("a.caret"), project.path("hard.xml")).unwrap();
    project
}

fn contents(project: &Project) -> BTreeMap<PathBuf, Option<String>> {
    let paths = fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read_to_string(path).ok())).collect()
}

#[test]
fn an_output_replaces_no_input_and_no_file_of_another_kind() {
    const INPUT: &str = "this run reads it";
    let project = project();
    let before = contents(&project);
    for (line, why) in [
        ("test --junit [ab].caret", "a.caret for --junit: it is not a JUnit report"),
        ("test a.caret --html a.caret", INPUT),
        ("test --junit b.caret", INPUT),
        ("test a.caret --junit link.xml", INPUT),
        ("test a.caret --junit here/./a.caret", INPUT),
        ("test a.caret --junit missing/../link.xml", INPUT),
        ("test a.caret --junit hard.xml", "not a JUnit report"),
        ("test loads.caret --junit empty.rhai", INPUT),
        ("test a.caret --load empty.rhai --html empty.rhai", INPUT),
        ("test a.caret --junit caretcheck.toml", INPUT),
        ("test a.caret --junit pom.xml", "not a JUnit report"),
        ("test a.caret --html index.html", "not a page that caretcheck wrote"),
        ("test a.caret --html earlier.xml", "not a page"),
        ("test a.caret --junit new.caret", "a name for tests"),
        ("test a.caret --junit new/", "it is a folder"),
        ("test a.caret --junit here", "it is a folder"),
        ("test a.caret --junit new --html ./new", "--html names it too"),
        ("test a.caret --junit new --html dangling", "--html names it too"),
        ("test missing.caret --junit notes.md", "not a JUnit report"),
        ("fuzz lib.rhai --log lib.rhai", INPUT),
        ("fuzz lib.rhai --text notes.md --log notes.md", INPUT),
        ("fuzz lib.rhai --text earlier.xml --junit earlier.xml", INPUT),
        ("fuzz own --junit earlier.xml", INPUT),
        ("fuzz lib.rhai --against empty.rhai --log empty.rhai", INPUT),
        ("fuzz lib.rhai --log data.json", "not a log"),
        ("fuzz lib.rhai --log new --junit new", "--log names it too"),
        ("fuzz lib.rhai --log findings", INPUT),
        ("fuzz missing.rhai --html lib.rhai", "not a page"),
        ("audit lib.rhai --log findings/contracts.toml", INPUT),
        ("audit lib.rhai --judge dir:d --context earlier.xml --junit earlier.xml", INPUT),
        ("audit lib.rhai --tests loads.caret --log empty.rhai", INPUT),
        ("merge shard-1.json --junit shard-1.json", INPUT),
        ("gen lib.rhai -o lib.rhai --force", INPUT),
        ("gen lib.rhai --text a.caret -o a.caret --force", INPUT),
        ("gen lib.rhai -o notes.md --force", "not a file of .caret tests"),
        ("gen lib.rhai -o new --html new", "--html names it too"),
        ("gen missing.rhai --html notes.md", "not a page"),
        ("convert tests.el -o notes.md --force", "not a file of .caret tests"),
        ("convert motion.caret -o package.el --force", "not a file of Lisp tests"),
        ("convert a.caret -o link.xml --force", INPUT),
        ("calibrate --judge dir:d --save data.json", "not a saved calibration"),
        ("calibrate --judge dir:d --baseline calibration.json --save calibration.json", INPUT),
        ("reproduce lib.rhai notes.md --judge dir:d -o notes.md", INPUT),
    ] {
        project.shell(&format!("caretcheck {line}")).exits(2).says(why);
        assert_eq!(contents(&project), before, "{line}");
    }
    project
        .shell("caretcheck test a.caret --json --junit new > new")
        .exits(2)
        .says("goes there too");
}

#[test]
fn an_earlier_output_is_replaced() {
    let project = project();
    for line in [
        "test a.caret --junit earlier.xml --html page",
        "test a.caret --junit /dev/null --html /dev/null",
        "test <(cat a.caret) --junit /dev/stdout | grep testsuites",
        "test a.caret --junit \"$(mktemp -p .)\"",
        "fuzz lib.rhai --cases 20 --junit earlier.xml --html page --log dangling; test -s new",
        "gen lib.rhai --search 20 --html page -o made.txt --force",
        "convert motion.caret -o tests.el --force",
        "convert tests.el -o b.caret --force",
    ] {
        for _ in 0..2 {
            let run = project.shell(&format!("caretcheck {line}"));
            assert!(!run.stderr.contains("cannot write"), "{line}: {run:?}");
            run.exits(0);
        }
    }
    assert!(project.path("dangling").is_symlink() && project.read("earlier.xml").contains("star"));
    let calibrate =
        "calibrate --set tuning backward_word --judge dir:d --dry-run --save calibration.json";
    project.shell(&format!("caretcheck {calibrate}")).exits(0);
    // A refusal is reported like any other error, in the reports that may be written.
    project.shell("caretcheck test a.caret --junit earlier.xml --html notes.md").exits(2);
    assert!(project.read("earlier.xml").contains("cannot write notes.md"));
}

/// It is untidy and fails, and as a suspect it can be flipped and reviewed.
const UNTIDY: &str = "test   a\norigin suspect\n\"|a b\"\nrun forward_word\n\"a| b\"\n";
const REWRITES: [(&str, &str, i32); 4] = [
    ("test --bless findings", "test a\n\"|a b\"\nrun forward_word\n\"|\"\n", 1),
    ("fmt findings", UNTIDY, 2),
    ("flip findings", UNTIDY, 2),
    ("review findings --bug", UNTIDY, 2),
];

#[test]
fn a_read_only_file_is_left_alone() {
    for (line, text, status) in REWRITES {
        let project = Project::with(&[("findings/a.caret", text), ("findings/b.caret", text)]);
        fs::set_permissions(project.path("findings/a.caret"), Permissions::from_mode(0o444))
            .unwrap();
        let run = project.shell(&format!("caretcheck {line}"));
        run.exits(status).says("a.caret was left alone, since it is read-only");
        assert_eq!(project.read("findings/a.caret"), text);
        // A review decides all or none.
        assert_eq!(project.read("findings/b.caret") == text, line.starts_with("review"), "{line}");
    }
}

#[test]
fn a_file_keeps_its_owner() {
    for (line, text, _) in REWRITES {
        let project = Project::with(&[("findings/a.caret", text)]);
        // Only root can give a file away; for others this checks their own ownership.
        let _ = chown(project.path("findings/a.caret"), Some(1234), Some(5678));
        let owner = |name| project.path(name).metadata().map(|it| (it.uid(), it.gid())).unwrap();
        let before = owner("findings/a.caret");
        project.shell(&format!("caretcheck {line}")).exits(0);
        if line.starts_with("review") {
            assert_eq!(owner("tests/a.caret"), before);
            project.run(&["review", "--undo"]).exits(0);
        } else {
            assert_ne!(project.read("findings/a.caret"), text);
        }
        assert_eq!(owner("findings/a.caret"), before, "{line}");
    }
}

#[test]
fn linked_folders_are_searched_once() {
    let project = Project::with(&[
        ("tests/own/a.caret", PASSES),
        ("shared/b.caret", FAILS),
        ("outside.caret", FAILS),
    ]);
    for (link, target) in [
        ("tests/alias", "own"),
        ("tests/linked", "../shared"),
        ("tests/twice", "../shared"),
        ("tests/up", ".."),
        ("tests/gone", "../missing"),
        ("tests/self", "self"),
        ("shared/back", "../tests"),
        ("shared/round", "."),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    let run = project.run(&["test", "tests", "--json"]).exits(1);
    let report = run.says("tests/gone, a link that leads nowhere").json();
    let files =
        report["tests"].as_array().unwrap().iter().map(|test| test["file"].as_str().unwrap());
    assert_eq!(files.collect::<Vec<_>>(), ["tests/own/a.caret", "tests/linked/b.caret"]);
    symlink("missing", project.path("tests/c.caret")).unwrap();
    project.run(&["test", "tests"]).exits(2).says("cannot read tests/c.caret");
}
