//! The editors' bugs in corpus/bugs still show. `.ci/adapters.sh` runs those of the Rust crates.
//! The scorer of corpus/real-bugs is tried on a repository that its test makes.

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
fn those_of_vim_9_0_but_one_are_gone_in_9_2() {
    let versions = ["VIM - Vi IMproved 9.0", "VIM - Vi IMproved 9.2"];
    if let Some(version) = version_among("vim", &versions) {
        let counts = if version == versions[0] { (3, 0) } else { (1, 2) };
        assert_eq!(shown_and_fixed("vim", &[]), counts);
    }
}

#[test]
fn those_of_surround_under_vim() {
    let folder = "/usr/share/vim-scripts/surround";
    if !std::path::Path::new(folder).exists() {
        skip_outside_ci::<()>("Debian's vim-scripts is not installed");
    } else if editor("vim").is_some() {
        assert_eq!(shown_and_fixed("vim-surround", &["--load", folder]), (2, 0));
    }
}

#[test]
fn those_of_paredit() {
    let file = "/usr/share/emacs/site-lisp/elpa/paredit-26/paredit.el";
    if !std::path::Path::new(file).exists() {
        skip_outside_ci::<()>("the bugs are known in Debian's paredit 26");
    } else if editor("emacs").is_some() {
        assert_eq!(shown_and_fixed("paredit", &["--load", file]), (4, 0));
    }
}

#[test]
fn those_of_kakoune() {
    let Some(_) = editor("kak") else { return };
    // Debian's program does not print its version, but the driver finds it.
    let captured = Project::with(&[]).run(&["gen", "kak", "l", "--cases", "1", "--search", "5"]);
    let known = [("Kakoune 2022.10.31", (6, 0)), ("Kakoune 2024.05.18", (4, 2))];
    match known.iter().find(|(version, _)| captured.stdout.contains(version)) {
        Some((_, counts)) => assert_eq!(shown_and_fixed("kakoune", &[]), *counts),
        None => _ = skip_outside_ci::<()>("the bugs are not known in this Kakoune"),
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

#[test]
fn those_of_helix() {
    if version_among("helix", &["helix 25.07.1"]).is_some() {
        assert_eq!(shown_and_fixed("helix", &[]), (1, 0));
    }
}

#[test]
fn those_of_prompt_toolkit() {
    if let Some(target) = crate::conform::prompt_toolkit() {
        assert_eq!(shown_and_fixed("prompt-toolkit", &["--target", &target]), (3, 0));
    }
}

#[test]
fn the_scorer_tells_a_bug_that_is_found_from_one_that_is_only_shown() {
    let (Some(_), Some(_)) = (editor("git"), editor("python3")) else { return };
    let library = |crash: &str, sign: &str| {
        format!(
            "fn hop() {{ this.point = {crash}; }}\nfn sign() {{ this.insert(0, \"{sign}\"); }}\nfn stay() {{ this.point = 0; }}"
        )
    };
    let entry = |command: &str, result: &str| {
        format!(
            "repo = 'someone/tiny'\nbuggy = 'HEAD~'\nfixed = 'HEAD'\nkind = 'rhai'\nload = 'lib.rhai'\n\
             commands = ['{command}']\ntest = '''\ntest it\n  \"a|\"\n  run {command}\n  \"{result}\"\n'''"
        )
    };
    let project = Project::with(&[
        ("set/hop.toml", &entry("hop", "a|")),
        ("set/sign.toml", &entry("sign", "#a|")),
        ("set/stay.toml", &entry("stay", "|a")),
    ]);
    let score = "$REPO/corpus/real-bugs/score.py clones --set set --cases 100";
    project.shell(score).exits(2).says("there is no clone of someone/tiny");

    project.write("clones/tiny/lib.rhai", library("this.point + 1", "%"));
    project.commit("clones/tiny");
    project.write("clones/tiny/lib.rhai", library("min(this.point + 1, this.len)", "#"));
    project.commit("clones/tiny");
    let printed = project.shell(score).exits(0).stdout;
    let rows: Vec<String> =
        printed.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "hop stated found shown differs other findings: 0",
        "sign stated shown differs other findings: 0",
        "stay other findings: 0",
    ];
    assert_eq!(rows[..3], expected);
    assert!(rows[3].contains(r#""bugs": 3, "stated": 2, "found": 1, "shown": 2, "differs": 2"#));
    assert_eq!(project.shell("git -C clones/tiny status --short").exits(0).stdout, "");

    let judged = format!("{score} --bug sign --measure found --judge asked --keep work");
    project.shell(&judged).exits(3).says(r#""waiting": 1, "errors": 0, "tokens a command": 0}"#);
    let prompt = std::fs::read_dir(project.path("asked")).unwrap().next().unwrap().unwrap();
    let reply = prompt.file_name().into_string().unwrap().replace("prompt.md", "reply.json");
    let all: Vec<u32> = (1..=50).collect();
    project.write(&format!("asked/{reply}"), format!(r#"{{"ok": {all:?}}}"#));
    let answered = project.shell(&judged).exits(0).says(", tokens: ").stdout;
    assert_eq!(project.shell(&judged).exits(0).stdout, answered, "a reply is counted once");
}
