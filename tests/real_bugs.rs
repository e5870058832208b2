//! The editors' bugs in corpus/bugs still show. `.ci/adapters.sh` runs those of the Rust crates.

use std::process::Command;

use crate::support::{Project, Run, editor, evil_folder, repo, skip_outside_ci};

/// How many tests of the suite failed as it says, and how many passed though it says that they fail.
fn shown_and_fixed(suite: &str, more: &[&str]) -> (u64, usize) {
    let suite = repo(&format!("corpus/bugs/{suite}.caret"));
    let run = Project::with(&[]).run(&[&["test", "--json", &suite], more].concat());
    (run.json()["xfailed"].as_u64().unwrap(), run.stdout.matches("it passes, but is").count())
}

/// Which of these versions of the editor is installed. Another may have fixed a bug, so in CI it
/// fails the test until someone has checked it and listed it here.
fn version_among<'a>(name: &str, versions: &[&'a str]) -> Option<&'a str> {
    let banner = Run::of(Command::new(editor(name)?).arg("--version")).stdout;
    let known = versions.iter().copied().find(|version| banner.starts_with(version));
    let found = banner.lines().next().unwrap_or_default();
    known
        .or_else(|| skip_outside_ci(&format!("the bugs are known in {versions:?}, not in {found}")))
}

#[test]
fn those_of_emacs() {
    if version_among("emacs", &["GNU Emacs 28.2", "GNU Emacs 30.2"]).is_some() {
        assert_eq!(shown_and_fixed("emacs", &[]), (4, 0));
    }
}

#[test]
fn those_of_evil_under_emacs() {
    let known = |folder: String| match folder.ends_with("1.14.2") {
        true => Some(folder),
        false => skip_outside_ci("the bugs are known in evil 1.14.2"),
    };
    if let (Some(folder), Some(_)) = (evil_folder().and_then(known), editor("emacs")) {
        assert_eq!(shown_and_fixed("evil", &["--load", &folder]), (6, 0));
    }
}

#[test]
fn those_of_neovim_0_7_are_gone_in_0_12() {
    if let Some(version) = version_among("nvim", &["NVIM v0.7.", "NVIM v0.12."]) {
        let counts = if version == "NVIM v0.7." { (2, 0) } else { (0, 2) };
        assert_eq!(shown_and_fixed("neovim-0.7", &[]), counts);
    }
}
