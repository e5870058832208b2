//! Runs the real program in a scratch folder.
#![allow(dead_code)]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_caretcheck");

/// A path in the repository.
pub(crate) fn repo(path: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    root.join(path).display().to_string()
}

pub(crate) struct Project(tempfile::TempDir);

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        self.start(PROGRAM, args)
    }

    fn start(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_WORKSPACE");
        // The manual's examples give no seed, and must not pass by luck.
        command.env("CARETCHECK_SEED", "1");
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Commits all that is in `folder`, which becomes a git repository if it is none.
    pub(crate) fn commit(&self, folder: &str) {
        let commit = "git -c user.name=test -c user.email=test@example.org commit -qm change";
        self.shell(&format!("cd {folder} && git init -q && git add -A && {commit}")).exits(0);
    }

    /// Types `line` into bash, with the program on the path and the repository in `$REPO`. None of
    /// the developer's own API keys and settings for git or colour reach it.
    pub(crate) fn shell(&self, line: &str) -> Run {
        let mut command = self.start("bash", &["-o", "pipefail", "-c", line]);
        for (name, _) in std::env::vars_os() {
            let own = ["ANTHROPIC_", "OPENAI_", "GIT_", "NO_COLOR", "CLICOLOR"];
            if own.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        let folder = Path::new(PROGRAM).parent().unwrap().display();
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        Run::of(command.env("REPO", repo("")).env("GIT_CONFIG_GLOBAL", "/dev/null"))
    }
}

/// As `--help` lists them.
pub(crate) fn verbs() -> Vec<String> {
    let help = Project::with(&[]).run(&["--help"]).exits(0).stdout;
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next());
    let verbs: Vec<String> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(verbs.iter().any(|verb| verb == "test"), "{help}");
    verbs
}

#[derive(Debug)]
pub(crate) struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "no `{words}` in:\n{all}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The program that runs for `name`, such as `emacs`. Where there is none, the test says that it
/// is skipped; in CI it fails.
pub(crate) fn editor(name: &str) -> Option<String> {
    let named = std::env::var(format!("CARETCHECK_{}", name.to_uppercase())).ok();
    let usual = if name == "helix" { "hx" } else { name };
    let program = named.filter(|program| !program.is_empty()).unwrap_or_else(|| usual.to_owned());
    let version = match name {
        "tmux" => "-V",
        "kak" => "-version",
        _ => "--version",
    };
    if Command::new(&program).arg(version).output().is_ok_and(|ran| ran.status.success()) {
        return Some(program);
    }
    skip(&program)
}

/// `$CARETCHECK_EVIL`, or where Debian puts evil. Without it, as for [`editor`].
pub(crate) fn evil_folder() -> Option<String> {
    std::env::var("CARETCHECK_EVIL").ok().or_else(|| debian_package("evil"))
}

/// Where Debian puts an Emacs package. Without it, as for [`editor`].
pub(crate) fn debian_package(name: &str) -> Option<String> {
    let installed = std::fs::read_dir("/usr/share/emacs/site-lisp/elpa").into_iter().flatten();
    let mut folders = installed.flatten().map(|entry| entry.path());
    let folder = folders.find(|folder| folder.join(format!("{name}.el")).exists());
    folder.map(|folder| folder.display().to_string()).or_else(|| skip(name))
}

fn skip(program: &str) -> Option<String> {
    skip_outside_ci(&format!("{program} is not installed"))
}

/// Says that the test is skipped; in CI it fails.
pub(crate) fn skip_outside_ci<T>(why: &str) -> Option<T> {
    let in_ci = std::env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    assert!(!in_ci, "{why}");
    say_skipped(why)
}

pub(crate) fn say_skipped<T>(why: &str) -> Option<T> {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Not `eprintln!`, which the harness hides when a test passes.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {why}");
    None
}
