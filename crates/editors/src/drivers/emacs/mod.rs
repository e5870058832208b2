//! Emacs in batch mode. The Lisp files in this folder do the work.

mod answers;
mod ask;
mod learn;
mod propose;
mod samples;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use caretcheck_core::{EditorOption, stable_hash};

use crate::driver::{Conformance, Driver, Starter, embed};

pub(super) const DRIVER: Driver = Driver {
    name: "emacs",
    aliases: &[],
    extensions: &["el", "elc"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "(require 'my-extras)",
        setup: "(my-mode 1)",
        propose: propose::propose,
    },
    conformance: Conformance {
        commands: &[
            "{forward,backward,kill,mark,upcase,transpose}-{char,word,line,sexp,region}",
            "{yank,yank-pop,undo,delete-char,exchange-point-and-mark,set-mark-command}",
        ],
        refusal: Some(r#"eval (user-error "No")"#),
        crash: Some("eval (car 1)"),
        death: Some("eval (kill-emacs 3)"),
        hang: Some("eval (while t)"),
        prompt: Some(r#"eval (read-string "Name: ")"#),
    },
    learn: Some(learn::learn),
    document: None,
    title: "Emacs",
    program: "emacs",
    args: || ARGS.iter().map(OsString::from).chain([cache_stem().into()]).collect(),
    files: FILES,
    session: None,
    library: None,
    install: "Emacs 28 or later (`apt install emacs-nox`, `brew install emacs`)",
    needs_glob: Some(
        "name the Emacs commands with a glob, such as 'forward-*' or 'my-package-*': \
         Emacs has thousands, and some of them delete files",
    ),
    options: OPTIONS,
    conventions: "The caret is point and a selection is the active region. `count` is the prefix \
        argument and `clipboard` the latest kill. Only \\n ends a line. Words, sentences and sexps are \
        as in Emacs, where a signal at a buffer's edge is usual.",
};

#[rustfmt::skip]
const OPTIONS: &[EditorOption] = &[
    EditorOption { name: "case-fold-search", settings: ["(setq case-fold-search t)", "(setq case-fold-search nil)"], keys: "", is_typed: false },
    EditorOption { name: "kill-whole-line", settings: ["(setq-local kill-whole-line nil)", "(setq-local kill-whole-line t)"], keys: "", is_typed: false },
];

const ARGS: &[&str] =
    &["-Q", "--batch", "-l", "../driver/caretcheck-start.el", "-f", "caretcheck-start"];

const FILES: &[(&str, &str)] = embed! {
    "caretcheck-compiled.el" "caretcheck-coverage.el" "caretcheck-docs.el"
    "caretcheck-case.el" "caretcheck-catalogue.el" "caretcheck-check.el" "caretcheck-errors.el"
    "caretcheck-evil.el" "caretcheck-input.el" "caretcheck-objects.el" "caretcheck-reset.el"
    "caretcheck-screen.el" "caretcheck-server.el" "caretcheck-start.el" "caretcheck-language.el"
    "caretcheck-package.el" "caretcheck-backtrace.el" "caretcheck-init.el" "caretcheck-run.el"
    "caretcheck-traits.el" "caretcheck-original.el"
};

/// Where the compiled driver is kept, but for the version of Emacs at the end of the name.
fn cache_stem() -> PathBuf {
    let folder = |variable| env::var_os(variable).map(PathBuf::from).filter(|p| p.is_absolute());
    let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    let hash = FILES.iter().fold(0, |hash: u64, (_, text)| hash.rotate_left(1) ^ stable_hash(text));
    let cache = cache.unwrap_or_else(|| PathBuf::from("../tmp"));
    cache.join(format!("caretcheck/emacs-driver/{hash:016x}-"))
}
