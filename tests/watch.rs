//! `test --watch`, as a process whose files change under it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use caretcheck_runner::files;
use pretty_assertions::assert_eq;

use crate::support::{Project, editor};

struct Watcher {
    project: Project,
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(files: &[(&str, &str)]) -> Self {
        let project = Project::with(files);
        let mut command = project.command(&["test", "--watch"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { project, child, lines }
    }

    /// The next round's report, less the details of failures.
    #[track_caller]
    fn reports(&self, expected: &str) {
        let lines =
            std::iter::repeat_with(|| self.lines.recv_timeout(Duration::from_secs(60)).unwrap());
        let round = lines.take_while(|line| !line.starts_with("Watching"));
        let round = round
            .filter(|line| !line.is_empty() && !line.starts_with(' ') && !line.contains("FAILED"));
        assert_eq!(round.collect::<Vec<_>>().join("; "), expected);
    }

    /// At once, so that one change is one round.
    fn write(&self, name: &str, text: &str) -> &Self {
        files::write(&self.project.path(name), text.as_bytes()).unwrap();
        self
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

const TEST: &str = "test moves\n\"|ab\"\nrun hop\n\"a|b\"\n";
const RIGHT: &str = "fn hop() { this.point = 1; }";
const WRONG: &str = "fn hop() { this.point = 0 + 2; }";

#[test]
fn a_change_runs_the_files_that_it_touches() {
    let watcher = Watcher::start(&[
        ("a.caret", &format!("target one/lib.rhai\n{TEST}")),
        ("b.caret", &format!("target two/lib.rhai\n{TEST}")),
        ("one/lib.rhai", "import \"parts/hop\";"),
        ("one/parts/hop.rhai", RIGHT),
        ("two/lib.rhai", RIGHT),
    ]);
    watcher.reports("Running 2 files; 2 passed, 0 failed");
    watcher.write("one/parts/hop.rhai", WRONG).reports("Running a.caret; 0 passed, 1 failed");
    let still = "still failing: a.caret";
    watcher
        .write("two/lib.rhai", "fn (")
        .reports(&format!("Running b.caret; No test ran.; 1 file could not run; {still}"));
    watcher
        .write("two/lib.rhai", RIGHT)
        .reports(&format!("Running b.caret; 1 passed, 0 failed; {still}"));
    watcher
        .write("a.caret", &format!("target two/lib.rhai\n{TEST}{TEST}"))
        .reports("Running a.caret; 2 passed, 0 failed");
}

#[test]
fn new_files_and_the_configuration_are_noticed() {
    let watcher = Watcher::start(&[("a.caret", TEST), ("right/lib.rhai", RIGHT)]);
    let broken = "No test ran.; 1 file could not run";
    watcher.reports(&format!("Running a.caret; {broken}"));
    watcher
        .write("caretcheck.toml", "default = 'right/lib.rhai'")
        .reports("Running a.caret; 1 passed, 0 failed");
    watcher.write("new/b.caret", "test").reports(&format!("Running new/b.caret; {broken}"));
    let config = "[targets.later]\nkind = 'rhai'\nload = 'later/lib.rhai'";
    watcher
        .write("caretcheck.toml", config)
        .reports("Running 2 files; No test ran.; 2 files could not run");
    watcher
        .write("later/lib.rhai", RIGHT)
        .reports("Running a.caret; 1 passed, 0 failed; still failing: new/b.caret");
    std::fs::remove_file(watcher.project.path("new/b.caret")).unwrap();
    watcher.reports("");
}

#[test]
fn what_a_file_loaded_in_emacs_requires_is_noticed() {
    let Some(_) = editor("emacs") else { return };
    let part = |to: &str| format!("(defun hop () (goto-char {to})) (provide 'part)");
    let watcher = Watcher::start(&[
        ("a.caret", &format!("target emacs\nload lisp/main.el\n{TEST}")),
        ("lisp/main.el", "(require 'part)"),
        ("lisp/part.el", &part("(point-max)")),
    ]);
    watcher.reports("Running a.caret; 0 passed, 1 failed");
    watcher.write("lisp/part.el", &part("2")).reports("Running a.caret; 1 passed, 0 failed");
}

#[test]
fn what_cannot_be_watched_is_refused() {
    let project = Project::with(&[("a.caret", TEST)]);
    for other in ["--bless", "--json", "--junit=a.xml", "missing"] {
        project.run(&["test", "--watch", other]).exits(2).says(other.split('=').next().unwrap());
    }
}
