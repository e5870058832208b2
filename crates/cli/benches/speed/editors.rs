//! Each editor through caretcheck, beside the least that it can do on its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use caretcheck_core::{Case, Selection, State, Step, Target, run_all};
use caretcheck_editors::{Launch, driver_named};

use crate::measure::{caretcheck, compare, finish, timed};

const CASES: usize = 10_000;

pub(crate) fn emacs(folder: &Path) {
    let cases = cases(&write_starts(folder), "forward-word");
    fs::write(folder.join("bare-loop.el"), include_str!("bare-loop.el")).unwrap();
    let mut emacs = driver_named("emacs").unwrap().open(None, &Launch::default()).unwrap();
    for (baseline, tuning) in [
        ("its bare loop", "nil"),
        ("that loop with a 16 MB GC threshold", "(setq gc-cons-threshold (* 16 1024 1024))"),
    ] {
        let mut bare = emacs_in(folder);
        bare.args(["--eval", tuning, "-l", "bare-loop.el", "-f", "bare-loop"]);
        against_bare_loop(&mut *emacs, &cases, baseline, &mut bare);
    }
}

pub(crate) fn neovim(folder: &Path) {
    let cases = cases(&write_starts(folder), "diw");
    fs::write(folder.join("bare-loop.lua"), include_str!("bare-loop.lua")).unwrap();
    let mut neovim = driver_named("nvim").unwrap().open(None, &Launch::default()).unwrap();
    let mut bare = Command::new(env::var_os("CARETCHECK_NVIM").unwrap_or("nvim".into()));
    bare.args(["--clean", "--headless", "-n", "-c", "luafile bare-loop.lua", "-c", "cquit"]);
    against_bare_loop(&mut *neovim, &cases, "its bare loop", bare.current_dir(folder));
}

pub(crate) fn vim(folder: &Path) {
    let cases = cases(&write_starts(folder), "diw");
    fs::write(folder.join("bare-loop.vim"), include_str!("bare-loop.vim")).unwrap();
    let mut vim = driver_named("vim").unwrap().open(None, &Launch::default()).unwrap();
    let mut bare = Command::new(env::var_os("CARETCHECK_VIM").unwrap_or("vim".into()));
    bare.args(["-u", "NONE", "-i", "NONE", "-N", "-n", "-es", "-S", "bare-loop.vim"]);
    against_bare_loop(&mut *vim, &cases, "its bare loop", bare.current_dir(folder));
}

/// Kakoune has no clock, so a shell reads one before and after its loop.
pub(crate) fn kakoune(folder: &Path) {
    let starts: Vec<_> = (0..CASES).map(start).map(|(text, caret)| (text + "\n", caret)).collect();
    let mut script =
        include_str!("bare-loop.kak").to_owned() + "declare-option str began %sh{date +%s%N}\n";
    for (text, caret) in &starts {
        script += &format!("bare-case '{text}' 1.{0},1.{0}\n", caret + 1);
    }
    script += "echo -to-file /dev/stdout %sh{printf %s $(($(date +%s%N) - kak_opt_began))e-9} %opt{bare_sum}\nkill!";
    fs::write(folder.join("bare-loop.kak"), script).unwrap();
    let mut kakoune = driver_named("kak").unwrap().open(None, &Launch::default()).unwrap();
    let mut bare = Command::new(env::var_os("CARETCHECK_KAK").unwrap_or("kak".into()));
    bare.args(["-n", "-ui", "dummy", "-e", "source bare-loop.kak"]).env("XDG_RUNTIME_DIR", folder);
    against_bare_loop(
        &mut *kakoune,
        &cases(&starts, "d"),
        "its bare loop",
        bare.current_dir(folder),
    );
}

/// Helix is far slower than the others, so it gets fewer cases.
pub(crate) fn helix(folder: &Path) {
    let starts: Vec<_> = (0..CASES / 20).map(start).collect();
    fs::write(folder.join("cases.json"), serde_json::to_string(&starts).unwrap()).unwrap();
    let cases = cases(&starts, "move_next_word_start");
    fs::write(folder.join("bare-helix.py"), include_str!("bare-helix.py")).unwrap();
    let mut helix = driver_named("helix").unwrap().open(None, &Launch::default()).unwrap();
    let mut bare = Command::new("python3");
    bare.arg("bare-helix.py").arg(env::var_os("CARETCHECK_HELIX").unwrap_or("hx".into()));
    against_bare_loop(&mut *helix, &cases, "its bare loop", bare.current_dir(folder));
}

/// `CARETCHECK_CODEMIRROR` must name a project that has it installed.
pub(crate) fn codemirror(folder: &Path) {
    let Some(project) = env::var_os("CARETCHECK_CODEMIRROR") else {
        return println!("CodeMirror is skipped: CARETCHECK_CODEMIRROR names no project");
    };
    let cases = cases(&write_starts(folder), "deleteGroupForward");
    let mut target = driver_named("codemirror").unwrap().open(None, &Launch::default()).unwrap();
    run_all(&mut *target, &cases).unwrap();
    let starts = folder.join("cases.json");
    for (baseline, extensions) in
        [("its bare loop", "history"), ("that loop without a history or keys", "none")]
    {
        let mut bare = Command::new("node");
        bare.args(["--input-type=module", "--eval", include_str!("bare-loop.mjs"), extensions]);
        against_bare_loop(&mut *target, &cases, baseline, bare.arg(&starts).current_dir(&project));
    }
}

fn write_starts(folder: &Path) -> Vec<(String, usize)> {
    let starts: Vec<(String, usize)> = (0..CASES).map(start).collect();
    fs::write(folder.join("cases.json"), serde_json::to_string(&starts).unwrap()).unwrap();
    starts
}

/// A line of six words, different for each `index`, and a caret on one of its characters.
fn start(index: usize) -> (String, usize) {
    let words = ["a", "of", "the", "word", "caret", "buffer", "editing"];
    let text = [1, 7, 49, 343, 2401, 16807].map(|unit| words[index / unit % 7]).join(" ");
    let caret = index * 31 % text.len();
    (text, caret)
}

fn cases(starts: &[(String, usize)], command: &str) -> Vec<Case> {
    let case = |(text, caret): &(String, usize)| {
        let start = State::new(text.as_str(), Selection::at(*caret)).unwrap();
        Case::new(start, vec![Step::run(command, Vec::new())])
    };
    starts.iter().map(case).collect()
}

pub(crate) fn emacs_in(folder: &Path) -> Command {
    let mut emacs = Command::new(env::var_os("CARETCHECK_EMACS").unwrap_or("emacs".into()));
    emacs.args(["-Q", "--batch"]).current_dir(folder);
    emacs
}

/// Neither side counts the start of the editor. Their results are compared too.
fn against_bare_loop(target: &mut dyn Target, cases: &[Case], baseline: &str, bare: &mut Command) {
    let name = target.abilities().name.clone();
    compare(&name, baseline, "cases a second", || {
        let printed = finish(bare).printed;
        let (bare_seconds, bare_sum) = printed.split_once(' ').unwrap();
        let (results, seconds) = timed(|| run_all(target, cases).unwrap());
        let sum: usize = results.iter().map(|ran| ran.as_ref().unwrap().before(1).caret()).sum();
        assert_eq!(sum.to_string(), bare_sum, "the two sides disagree");
        [seconds, bare_seconds.parse().unwrap()].map(|seconds| cases.len() as f64 / seconds)
    });
}

/// Both sides are whole programs, from their start to their exit, with one Emacs each.
pub(crate) fn against_ert(folder: &Path) {
    let (mut suite, mut ert) = ("target emacs\n".to_owned(), "(require 'ert)\n".to_owned());
    for (index, (text, caret)) in (0..CASES).map(start).enumerate() {
        let end = text[caret + 1..].find(' ').map_or(text.len(), |offset| caret + 1 + offset);
        let (before, passed, after) = (&text[..caret], &text[caret..end], &text[end..]);
        suite += &format!(
            "\ntest t{index}\n  motion \"{before}<p0>{passed}<p1>{after}\"\n  run forward-word\n"
        );
        ert += &format!(
            "(ert-deftest t{index} () (with-temp-buffer (insert {text:?}) (goto-char {}) \
             (forward-word) (should (= (point) {}))))\n",
            caret + 1,
            end + 1
        );
    }
    fs::write(folder.join("motions.caret"), suite).unwrap();
    fs::write(folder.join("motions.el"), ert).unwrap();
    let mut ours = caretcheck(folder, "test --jobs 1 motions.caret");
    let mut ert = emacs_in(folder);
    ert.args(["-l", "motions.el", "-f", "ert-run-tests-batch-and-exit"]);
    compare("test of 10,000 Emacs motions", "plain ERT", "s", || {
        [&mut ours, &mut ert].map(|program| finish(program).seconds)
    });
}
