//! Filetypes. Kakoune's own scripts for them are loaded only where a case names a language.

use std::fs;
use std::path::{Path, PathBuf};

use caretcheck_core::Syntax;

use super::plugins::scripts_in;
use super::records::quote;

#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("elisp", "lisp"), ("emacs-lisp", "lisp"), ("common-lisp", "lisp"), ("racket", "scheme"),
    ("c-like", "c"), ("c++", "cpp"), ("js", "javascript"), ("ts", "typescript"), ("py", "python"),
    ("shell", "sh"), ("bash", "sh"), ("zsh", "sh"), ("md", "markdown"), ("gfm", "markdown"),
    ("xhtml", "html"),
];

/// Reports what [`syntax`] reads.
pub(super) const SAY_SYNTAX: &str = "try %{ caretcheck-say syntax %opt{filetype} \
    %opt{comment_line} %opt{comment_block_begin} %opt{comment_block_end} }\n";

pub(super) fn filetype(language: &str) -> &str {
    OTHER_NAMES.iter().find(|(other, _)| *other == language).map_or(language, |(_, own)| own)
}

pub(super) fn set_filetype(language: &str) -> String {
    format!("set-option -- buffer filetype {}\n", quote(filetype(language)))
}

/// Those that detect a type from the text or open windows are left out, as is any of which the user
/// loads a copy.
pub(super) fn bundled_scripts(runtime: &Path, loaded: &[PathBuf]) -> Vec<PathBuf> {
    let folders = ["rc/filetype", "rc/tools"].map(|folder| runtime.join(folder));
    let scripts = folders.iter().flat_map(|folder| scripts_in(folder).unwrap_or_default());
    let is_copy = |own: &PathBuf, script: &PathBuf| {
        own.file_name() == script.file_name() && first_definition(own) == first_definition(script)
    };
    scripts.filter(|script| !loaded.iter().any(|own| is_copy(own, script))).collect()
}

fn first_definition(script: &Path) -> Option<String> {
    let text = fs::read_to_string(script).ok()?;
    text.lines().find(|line| line.starts_with(char::is_alphabetic)).map(str::to_owned)
}

/// The filetypes that the hooks among these definitions wait for, as in `filetype=(c|cpp)`.
pub(super) fn named_by(definitions: &[Vec<String>]) -> impl Iterator<Item = &str> {
    let hooks = definitions.iter().filter(|words| words[0] == "hook");
    let filters = hooks.flatten().filter_map(|word| word.strip_prefix("filetype="));
    let names = filters.flat_map(|filter| filter.split(['(', ')', '|', '?', ':']));
    names.filter(|name| name.starts_with(char::is_alphabetic))
}

pub(super) fn syntax(words: &[String]) -> Option<Syntax> {
    let [filetype, line, begin, end] = words else { return None };
    let comments = [(line.clone(), "\n".to_owned()), (begin.clone(), end.clone())];
    let comments = comments.into_iter().filter(|(begin, end)| !begin.is_empty() && !end.is_empty());
    let language = Some(filetype.clone());
    Some(Syntax { comments: comments.collect(), language, ..Syntax::default() })
}
