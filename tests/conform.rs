//! `conform`: every target passes, and an adapter with a mistake does not.

use std::path::PathBuf;
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::support::{Project, Run, editor, repo, skip_outside_ci};

/// Runs the suite, which must not fail, and gives the names of the checks that were unchecked.
#[track_caller]
pub(crate) fn unchecked(project: &Project, args: &[&str]) -> Vec<String> {
    let run = project.run(&[&["conform", "--json", "--timeout", "1s"], args].concat());
    with_status(&run.exits(0), "unchecked")
}

fn with_status(run: &Run, status: &str) -> Vec<String> {
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().iter().filter(|it| it["status"] == status);
    checks.map(|check| check["name"].as_str().unwrap().to_owned()).collect()
}

/// The adapter as a target, under the Python that `.ci/run` sets up or else the one on the PATH.
pub(crate) fn prompt_toolkit() -> Option<String> {
    let home = || std::env::home_dir().unwrap_or_default().join(".cache");
    let cache = std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    let own = cache.join("caretcheck/python/bin/python").display().to_string();
    let has_it = |python: &&str| {
        let ran = Command::new(python).args(["-c", "import prompt_toolkit"]).output();
        ran.is_ok_and(|ran| ran.status.success())
    };
    match [own.as_str(), "python3"].into_iter().find(has_it) {
        Some(python) => Some(format!("cmd:'{python}' '{}'", repo("examples/python/ptk.py"))),
        None => skip_outside_ci("prompt_toolkit is not installed"),
    }
}

#[test]
fn std_conforms() {
    assert_eq!(unchecked(&Project::with(&[]), &["std"]), ["a death", "a prompt"]);
}

#[test]
fn emacs_conforms() {
    if editor("emacs").is_some() {
        let names = unchecked(&Project::with(&[]), &["emacs"]);
        assert_eq!(names, ["several carets", "several selections"]);
    }
}

#[test]
fn vim_conforms() {
    if editor("vim").is_some() {
        let names = unchecked(&Project::with(&[]), &["vim"]);
        assert_eq!(names, ["several carets", "several selections"]);
    }
}

#[test]
fn neovim_conforms() {
    if editor("nvim").is_some() {
        let names = unchecked(&Project::with(&[]), &["nvim"]);
        assert_eq!(names, ["several carets", "several selections"]);
    }
}

#[test]
fn the_prompt_toolkit_adapter_conforms() {
    let Some(target) = prompt_toolkit() else { return };
    let args = [
        &target,
        "--refusal=eval app.output.bell()",
        "--crash=eval 1/0",
        "--death=eval import os; os._exit(3)",
        "--hang=eval while True: pass",
        "--prompt=run quoted-insert",
    ];
    let selections =
        ["a selection", "a backward selection", "several carets", "several selections"];
    assert_eq!(unchecked(&Project::with(&[]), &args), selections);
}

#[test]
fn the_prompt_toolkit_adapter_passes_counts_and_keeps_a_clipboard_and_undo() {
    let Some(target) = prompt_toolkit() else { return };
    let suite = r#"
test kills in a row are joined, and can be undone
  "😀 |one two three"
  run kill-word
  run kill-word
  "😀 | three"
  with clipboard "one two"
  run undo
  "😀 | two three"
  run self-insert 2 "é"
  "😀 éé| two three"

test the bell is a refusal
  "|a"
  run backward-delete-char
  signals "bell"
"#;
    let project = Project::with(&[("ptk.caret", suite)]);
    project.run(&["test", "--target", &target, "ptk.caret"]).exits(0).says("2 passed");
    project.run(&["try", &target, "|a", "yank", "x"]).exits(2).says("the arguments are (count)");
}

/// The Python example, with one piece of its source replaced.
fn faulty(old: &str, new: &str, more: &[&str]) -> Run {
    let source = std::fs::read_to_string(repo("examples/python/editor.py")).unwrap();
    assert!(source.contains(old), "{old}");
    let project = Project::with(&[("editor.py", &source.replacen(old, new, 1))]);
    project.run(&[&["conform", "--json", "cmd:python3 editor.py"], more].concat())
}

#[test]
fn each_mistake_of_an_adapter_fails_its_own_check() {
    let start = r#"Buffer(case["text"], case["caret"])"#;
    let with_text = |text: &str| format!(r#"Buffer(case["text"]{text}, case["caret"])"#);
    let done = "steps.append(dataclasses.asdict(buffer))";
    let utf16 = r#"steps.append({"text": buffer.text, "caret": len(buffer.text[:buffer.caret].encode("utf-16-le")) // 2})"#;
    let leak = format!(
        "{start}; buffer.caret -= hasattr(run, 'used'); case['steps'] and setattr(run, 'used', 1)"
    );
    let table: [(&str, &str, &[&str]); 6] = [
        (start, &with_text(r#".replace("\r\n", "\n")"#), &["CRLF line ends", "mixed line ends"]),
        (start, &with_text(r#".removesuffix("\n")"#), &["a final newline", "only a newline"]),
        (start, &with_text(r#".split("\0")[0]"#), &["control characters"]),
        (done, utf16, &["multibyte text", "a long text", "a caret at the end"]),
        (done, "steps.append(vars(buffer))", &["several steps"]),
        (
            r#"return {"unknown": step["run"]}"#,
            r#"return {"steps": [{}]}"#,
            &["an unknown command"],
        ),
    ];
    for (old, new, failing) in table {
        assert_eq!(with_status(&faulty(old, new, &[]).exits(1), "failed"), failing, "{new}");
    }
    let failed = with_status(&faulty(start, &leak, &[]).exits(1), "failed");
    assert!(failed.contains(&"cases in any order".to_owned()), "{failed:?}");
}

#[test]
fn a_crash_that_is_reported_as_a_refusal_fails() {
    let crash = ["--crash", "run forward_char \"x\""];
    let sound = faulty("", "", &crash).exits(0);
    assert!(with_status(&sound, "passed").contains(&"a crash".to_owned()));
    let run = faulty(r#"{"crash": repr"#, r#"{"signal": repr"#, &crash).exits(1);
    assert_eq!(with_status(&run, "failed"), ["a crash"]);
}

#[test]
fn a_selection_that_is_claimed_and_ignored_does_not_pass() {
    let run = faulty(r#""selections": False"#, r#""several_carets": True"#, &[]).exits(0);
    let unchecked = with_status(&run, "unchecked");
    let selections =
        ["a selection", "a backward selection", "several carets", "several selections"];
    assert_eq!(unchecked[..4], selections);
}
