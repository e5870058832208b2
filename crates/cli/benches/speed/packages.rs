//! The commands of a plugin and of a package, in a buffer of their language.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use caretcheck_core::{Case, Selection, State, Step, run_all};
use caretcheck_editors::{Launch, driver_named};

use crate::defaults::against_older;
use crate::editors::emacs_in;
use crate::measure::{caretcheck, compare, finish, timed};

const CASES: usize = 2000;
const PLUGIN: (&str, &str) = ("toggle-comment.lua", include_str!("toggle-comment.lua"));

/// A command of a sample file, for caretcheck to run as a bare loop does.
struct Work {
    editor: &'static str,
    file: (&'static str, &'static str),
    command: &'static str,
    language: &'static str,
    /// Makes a text of three words, in which the command can act at offset 3.
    text: fn([&str; 3]) -> String,
}

pub(crate) fn neovim_plugin(folder: &Path) {
    fs::write(folder.join("bare-plugin.lua"), include_str!("bare-plugin.lua")).unwrap();
    let mut bare = Command::new(env::var_os("CARETCHECK_NVIM").unwrap_or("nvim".into()));
    bare.args(["--clean", "--headless", "-n", "-c", "luafile bare-plugin.lua", "-c", "cquit"]);
    let text = |[a, b, c]: [&str; 3]| format!("local {a} = {b}({c}, 1)");
    let work = Work { editor: "nvim", file: PLUGIN, command: "gl", language: "lua", text };
    against_bare_loops(folder, &work, bare.current_dir(folder));
}

pub(crate) fn emacs_package(folder: &Path) {
    fs::write(folder.join("bare-package.el"), include_str!("bare-package.el")).unwrap();
    let mut bare = emacs_in(folder);
    bare.args(["-l", "slurp.el", "-l", "bare-package.el", "-f", "bare-package"]);
    let work = Work {
        editor: "emacs",
        file: ("slurp.el", include_str!("slurp.el")),
        command: "slurp-forward",
        language: "elisp",
        text: |[a, b, c]| format!("((f {a})\n ({b} 1) {c})"),
    };
    against_bare_loops(folder, &work, &mut bare);
}

fn words(index: usize) -> [&'static str; 3] {
    let words = ["a", "to", "the", "word", "caret", "buffer", "editing"];
    [1, 7, 49].map(|unit| words[index / unit % 7])
}

/// Neither side counts the start of the editor. Their results are compared too.
fn against_bare_loops(folder: &Path, work: &Work, bare: &mut Command) {
    let starts: Vec<_> = (0..CASES).map(|index| ((work.text)(words(index)), 3)).collect();
    fs::write(folder.join("cases.json"), serde_json::to_string(&starts).unwrap()).unwrap();
    fs::write(folder.join(work.file.0), work.file.1).unwrap();
    let case = |(text, caret): &(String, usize)| {
        let start = State::new(text.as_str(), Selection::at(*caret)).unwrap();
        let steps = vec![Step::run(work.command, Vec::new())];
        Case { language: Some(work.language.into()), ..Case::new(start, steps) }
    };
    let cases: Vec<Case> = starts.iter().map(case).collect();
    let launch = Launch { loads: vec![folder.join(work.file.0)], ..Launch::default() };
    let mut target = driver_named(work.editor).unwrap().open(None, &launch).unwrap();
    let name = format!("`{}` in {} on {}", work.command, work.language, target.abilities().name);
    for (baseline, buffers) in
        [("its bare loop, with a new buffer for each", "new"), ("that loop in one buffer", "one")]
    {
        compare(&name, baseline, "cases a second", || {
            let printed = finish(bare.env("BARE_BUFFERS", buffers)).printed;
            let (bare_seconds, bare_sum) = printed.split_once(' ').unwrap();
            let (results, seconds) = timed(|| run_all(&mut *target, &cases).unwrap());
            let carets = results.iter().map(|ran| ran.as_ref().unwrap().before(1).caret());
            assert_eq!(carets.sum::<usize>().to_string(), bare_sum, "the two sides disagree");
            [seconds, bare_seconds.parse().unwrap()].map(|seconds| CASES as f64 / seconds)
        });
    }
}

/// With the same number of cases on both sides, so that only their cost differs.
pub(crate) fn fuzz_plugin_cases(folder: &Path) {
    fuzz_plugin_with(folder, "fuzz of a Lua plugin, 1,000 cases", &["--cases", "1000"]);
}

pub(crate) fn fuzz_plugin(folder: &Path) {
    fuzz_plugin_with(folder, "default fuzz of a Lua plugin", &[]);
}

fn fuzz_plugin_with(folder: &Path, work: &str, flags: &[&str]) {
    let plugin = folder.join(PLUGIN.0);
    fs::write(&plugin, PLUGIN.1).unwrap();
    let fuzz = ["fuzz", "nvim", "gl", "--load", plugin.to_str().unwrap()];
    against_older(
        folder,
        work,
        &[&fuzz, &["--setup", "vim.bo.filetype = 'lua'"][..], flags].concat(),
    );
}

/// Both sides are whole programs, from their start to their exit, with one Emacs each.
pub(crate) fn org_against_ert(folder: &Path) {
    for count in [100, 2000] {
        let (mut suite, mut ert) = ("target emacs\n".to_owned(), "(require 'ert)\n".to_owned());
        for index in 0..count {
            let [a, b, c] = words(index);
            let (passed, rest) = (format!("* {a} {index}\n{b}\n"), format!("** {c}"));
            suite += &format!(
                "\ntest t{index}\n  setup (org-mode)\n  motion {:?}\n  run org-next-visible-heading\n",
                format!("<p0>{passed}<p1>{rest}")
            );
            ert += &format!(
                "(ert-deftest t{index} () (with-temp-buffer (insert {:?}) (goto-char 1) (org-mode) \
                 (org-next-visible-heading 1) (should (= (point) {}))))\n",
                format!("{passed}{rest}"),
                passed.len() + 1
            );
        }
        fs::write(folder.join("org.caret"), suite).unwrap();
        fs::write(folder.join("org-tests.el"), ert).unwrap();
        let mut ours = caretcheck(folder, "test --jobs 1 org.caret");
        let mut ert = emacs_in(folder);
        ert.args(["-l", "org-tests.el", "-f", "ert-run-tests-batch-and-exit"]);
        compare(&format!("test of {count} motions in Org mode"), "plain ERT", "s", || {
            [&mut ours, &mut ert].map(|program| finish(program).seconds)
        });
    }
}
