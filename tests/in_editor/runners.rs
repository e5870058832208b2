//! The tests under ERT, `M-x compile` and Vim's quickfix list; and installing the Emacs package.

use pretty_assertions::assert_eq;

use super::{emacs_package, install_plugin, run_in};
use crate::support::{Project, editor, repo};

const WORDS: &str = r#"target emacs

test kill a word
  "|é b"
  run kill-word
  "| b"

test kill a word
  "|a b"
  run kill-word
  unchanged

test later
  skip "not yet"
  "|"
  run kill-word
  unchanged

cases forward-word
  "|a" -> unchanged
"#;

#[test]
fn one_form_makes_ert_tests_with_the_installed_emacs_package() {
    let Some(emacs) = editor("emacs") else { return };
    let form = std::fs::read_to_string(repo("tests/in_editor/words-test.el")).unwrap();
    let project = Project::with(&[("test/words.caret", WORDS), ("test/words-test.el", &form)]);
    let install = format!("(package-install-file {:?})", emacs_package());
    run_in(&project, &emacs, &["-Q", "--batch", "-l", "package", "--eval", &install]).exits(0);
    let ert = |selector: &str| {
        let run = format!("(ert-run-tests-batch-and-exit {selector:?})");
        let args = ["-Q", "--batch", "-f", "package-initialize", "-l", "test/words-test.el"];
        run_in(&project, &emacs, &[&args[..], &["--eval", &run]].concat())
    };
    ert("caret/")
        .exits(1)
        .says("Ran 4 tests, 1 results as expected, 2 unexpected, 1 skipped")
        .says("FAILED  caret/words/kill-a-word<2>")
        .says("words.caret:8: kill a word");
    ert("kill-a-word$").exits(0).says("Ran 1 tests, 1 results as expected");
    project.write("test/words.caret", WORDS.replace("target emacs", "target emacs\nload gone.el"));
    ert("caret/").exits(1).says("0 results as expected").says("cannot load");
}

#[test]
fn emacs_installs_the_package_from_a_repository_and_compiles_nothing_else() {
    let Some(emacs) = editor("emacs") else { return };
    let project = Project::with(&[]);
    if run_in(&project, &emacs, &["-Q", "--batch", "-l", "package-vc"]).status != Some(0) {
        crate::support::say_skipped::<()>("`package-vc-install` came with Emacs 29");
        return;
    }
    let parts = "editors .elpaignore crates/editors/src/drivers/emacs tests/in_editor";
    let copy = format!("mkdir clone && tar -C \"$REPO\" -c {parts} | tar -C clone -x");
    project.shell(&copy).exits(0);
    project.commit("clone");
    let install = r#"(progn (setq package-archives nil) (package-vc-install
        `(caret-mode :url ,(expand-file-name "clone") :lisp-dir "editors/emacs")))"#;
    let run = run_in(&project, &emacs, &["-Q", "--batch", "-l", "package", "--eval", install]);
    assert!(!run.stderr.contains("Error") && !run.stderr.contains("drivers/emacs/"), "{run:?}");
    let print = "(princ (list major-mode (commandp 'caret-record)))";
    run_in(
        &project,
        &emacs,
        &["-Q", "--batch", "-f", "package-initialize", "a.caret", "--eval", print],
    )
    .says("(caret-mode t)");
}

/// What each editor is to find in the output of two runs: failures, and then a mistake.
const PLACES: &str = "my words.caret:11:3\nmy words.caret:20:11\nmy words.caret:21:1\n";

fn check_places(visit: impl Fn(&Project) -> String) {
    let project = Project::with(&[(
        "my words.caret",
        &WORDS.replace("emacs", "std").replace('-', "_").replace("_>", "->"),
    )]);
    let failures = visit(&project);
    project.write("my words.caret", project.read("my words.caret") + "oops\n");
    assert_eq!(failures + visit(&project).as_str(), PLACES);
}

#[test]
fn emacs_s_compile_visits_each_failure() {
    let Some(emacs) = editor("emacs") else { return };
    let visit = r#"(with-current-buffer (compile "caretcheck test")
        (while compilation-in-progress (accept-process-output nil 0.05))
        (ignore-errors
          (while t
            (next-error)
            (with-current-buffer (window-buffer)
              (princ (format "%s:%d:%d\n" (buffer-name) (line-number-at-pos) (1+ (current-column))))))))"#;
    check_places(|project| {
        run_in(project, &emacs, &["-Q", "--batch", "--eval", visit]).exits(0).stdout
    });
}

const WRITE_PLACES: &str = "call writefile(map(filter(getqflist(), 'v:val.valid && v:val.lnum'), \
    'bufname(v:val.bufnr) . \":\" . v:val.lnum . \":\" . v:val.col'), 'places')";

#[test]
fn vim_and_neovim_put_each_failure_in_the_quickfix_list() {
    for (name, site, quiet) in
        [("vim", ".vim", "--not-a-term"), ("nvim", "data/nvim/site", "--headless")]
    {
        let Some(program) = editor(name) else { continue };
        check_places(|project| {
            if !project.path("vimrc").exists() {
                project.write("vimrc", "set nocompatible\nfiletype plugin on\nlet caret_lsp = 0\n");
                install_plugin(project, site);
            }
            let make = ["my words.caret", "-c", "silent make!", "-c", WRITE_PLACES, "-c", "qall!"];
            run_in(project, &program, &[&[quiet, "-n", "-u", "vimrc"], &make[..]].concat())
                .exits(0);
            project.read("places")
        });
    }
}

#[test]
fn neovim_s_default_errorformat_finds_a_failure() {
    let Some(neovim) = editor("nvim") else { return };
    let project = Project::with(&[("a.caret", "cases forward_word\n  \"|a\" -> unchanged\n")]);
    let read = "cgetexpr system('caretcheck test')";
    run_in(
        &project,
        &neovim,
        &["--clean", "--headless", "-c", read, "-c", WRITE_PLACES, "-c", "q"],
    );
    assert_eq!(project.read("places"), "a.caret:2:11\n");
}
