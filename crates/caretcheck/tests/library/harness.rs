use std::process::Command;
use std::{env, fs};

use crate::{Tests, assert_contains};

pub(crate) const TESTS: Tests = &[
    ("each test is a case with a name of its own", listed),
    ("verdicts become those of cargo test", verdicts),
    ("a hang costs only its case", hang),
    ("tests that cannot be run fail", unrunnable),
    ("what init writes passes", starter),
];

fn starter() {
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/../runner/src/init/rust");
    let output = Command::new(env::current_exe().unwrap()).env("STARTER_SUITE", suite).output();
    assert_contains(&String::from_utf8(output.unwrap().stdout).unwrap(), "1 passed; 0 failed");
}

/// Whether `cargo test ARGS` passes on a folder with this suite, and what it prints.
fn run(suite: &str, args: &[&str]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.caret"), suite).unwrap();
    fs::write(folder.path().join("helpers.rhai"), "fn two() { 2 }").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(args).arg("--color=never").env("SUITE", ".").current_dir(folder.path());
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
pub(crate) fn check_failure(suite: &str, args: &[&str], parts: &[&str]) {
    let (passed, printed) = run(suite, args);
    assert!(!passed, "{printed}");
    parts.iter().for_each(|part| assert_contains(&printed, part));
}

const SUITE: &str = r#"target emacs
load helpers.rhai

test typing
  "|"
  run type "é" 2
  assert after.len == count && count == two()

test typing
  "a|b"
  run cut
  "a|"
  with clipboard "b"

test later
  skip "not written"
  "|a"
  run cut
  unchanged

test known
  xfail "counts bytes"
  "|é"
  run right 1
  "é|"
"#;

fn listed() {
    let (_, listed) = run(SUITE, &["--list", "--format=terse"]);
    let names = ["a.caret::typing", "a.caret::typing (line 9)", "a.caret::later"];
    let expected = names.map(|name| format!("{name}: test\n")).concat();
    assert_eq!(listed, expected + "[xfail] a.caret::known: test\n");
    assert_contains(&run(SUITE, &["--exact", names[1]]).1, "1 passed; 0 failed; 0 ignored");
}

fn verdicts() {
    let (passed, printed) = run(SUITE, &[]);
    assert!(passed, "{printed}");
    assert_contains(&printed, "3 passed; 0 failed; 1 ignored");
    check_failure(
        SUITE,
        &["--ignored"],
        &["a.caret:19", "the state changed", "0 passed; 1 failed"],
    );
    check_failure(&SUITE.replace("right 1", "right 2"), &[], &["it passes, but is marked"]);
}

fn hang() {
    let suite =
        "test a\n\"|a\"\nrun right 1\n\"a|\"\nrun spin\nsurvives\ncases cut\n\"|a\" -> \"|\"";
    let parts = ["a.caret:5", "hung: no result within 3s", "1 passed; 1 failed"];
    check_failure(suite, &["--test-threads=1"], &parts);
}

fn unrunnable() {
    for (suite, why) in [
        ("# nothing", "there are no tests in ."),
        ("test a\n\"a\"\nrun cut\nunchanged", "a.caret:2:"),
        ("cases right true\n\"|\" -> survives", "takes an integer from 0 up as `chars`, not true"),
        ("xfail \"x\"\ncases cat\n\"|\" -> unchanged", "did you mean `cut`"),
        ("prelude x\ncases cut\n\"|\" -> survives", "takes no `prelude`"),
        ("setup x\ncases cut\n\"|\" -> survives", "no language for `setup`"),
    ] {
        check_failure(suite, &[], &[why]);
    }
}
