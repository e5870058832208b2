//! Whole runs with default settings, beside an older build or carettest.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use crate::editors::emacs_in;
use crate::measure::{caretcheck, compare, finish, timed};

const OURS: &str = env!("CARGO_BIN_EXE_caretcheck");
const BENCHMARK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/benchmark/tuning");
const MOTIONS: &str = "forward-word backward-word beginning-of-line end-of-line";

pub(crate) fn rhai_audit(folder: &Path) {
    let library = format!("{BENCHMARK}/correct.rhai");
    against_older(folder, "default audit of a Rhai library", &["audit", &library]);
}

pub(crate) fn emacs_audit(folder: &Path) {
    let words = "forward-word backward-word kill-word backward-kill-word transpose-words \
                 upcase-word downcase-word capitalize-word mark-word";
    let args: Vec<&str> = ["audit", "emacs"].into_iter().chain(words.split(' ')).collect();
    against_older(folder, "default audit of Emacs's word commands", &args);
}

pub(crate) fn first_finding(folder: &Path) {
    let work = "first finding in an audit of a faulty Rhai library";
    let Some(older) = named_by("CARETCHECK_BASELINE", work) else { return };
    let seconds = |program: &OsStr| {
        let (folder, (printed, output)) =
            (tempfile::tempdir_in(folder).unwrap(), std::io::pipe().unwrap());
        let mut audit =
            search(program, folder.path(), &["audit", &format!("{BENCHMARK}/faulty.rhai")]);
        let began = Instant::now();
        let mut child = audit.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
        drop(audit);
        let is_finding =
            |line: &str| ["so far", "CRASH", "HANG"].iter().any(|it| line.starts_with(it));
        assert!(BufReader::new(printed).lines().any(|line| is_finding(&line.unwrap())));
        let seconds = began.elapsed().as_secs_f64();
        child.kill().and_then(|()| child.wait()).unwrap();
        seconds
    };
    compare(work, "the older build", "s", || [OURS.as_ref(), &*older].map(seconds));
}

/// Both sides are whole programs, and write 4,000 tests of the same motions on the same text.
pub(crate) fn random_tests(folder: &Path) {
    let work = "gen of 4,000 random tests in Emacs";
    let Some(clone) = named_by("CARETCHECK_CARETTEST", work) else { return };
    let text = "The ferry leaves at nine.  Buy a ticket first,\nor pay on board (cards only).\n";
    fs::write(folder.join("text.txt"), text).unwrap();
    let flags =
        "--pick random --cases 1000 --text text.txt --jobs 1 --seed 1 -o tests.caret --force";
    let mut ours = caretcheck(folder, &format!("gen emacs {MOTIONS} {flags}"));
    let mut theirs = emacs_in(folder);
    theirs.arg("-L").arg(clone).args(["-l", "carettest-tesmo-generator", "--eval"]);
    theirs.arg(format!(
        "(carettest-tesmo-generate-tests {text:?} 1000 '({MOTIONS}) \"t\" :output-file \"tests.el\")"
    ));
    compare(work, "carettest", "s", || {
        let seconds = [&mut ours, &mut theirs].map(|program| finish(program).seconds);
        // It would add to the file of the last round.
        fs::remove_file(folder.join("tests.el")).unwrap();
        seconds
    });
}

pub(crate) fn against_older(folder: &Path, work: &str, args: &[&str]) {
    let Some(older) = named_by("CARETCHECK_BASELINE", work) else { return };
    let seconds = |program: &OsStr| {
        // A folder of its own, so that no run meets the findings of another.
        let folder = tempfile::tempdir_in(folder).unwrap();
        let mut run = search(program, folder.path(), args);
        let (ended, seconds) = timed(|| run.stdout(Stdio::null()).stderr(Stdio::null()).status());
        // The status 1 is for findings.
        assert!(matches!(ended.unwrap().code(), Some(0 | 1)), "{run:?} failed");
        seconds
    };
    compare(work, "the older build", "s", || [OURS.as_ref(), &*older].map(seconds));
}

fn search(program: &OsStr, folder: &Path, args: &[&str]) -> Command {
    let mut search = Command::new(program);
    search.args(args).args(["--jobs", "1", "--seed", "1"]).current_dir(folder);
    search
}

fn named_by(variable: &str, work: &str) -> Option<OsString> {
    let path = env::var_os(variable);
    if path.is_none() {
        println!("{work} is skipped: {variable} is not set");
    }
    path
}
