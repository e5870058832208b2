//! The commands that `run` knows, and how each is typed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use caretcheck_core::{Command, Error};

use super::{builtins, keys, manual, plugins};

pub(super) struct Catalogue {
    entries: BTreeMap<String, Entry>,
    /// Why some commands cannot be listed: Kakoune's own, and those that were loaded.
    no_manual: Option<Error>,
    bad_docstring: Option<Error>,
}

pub(super) struct Entry {
    pub(super) command: Command,
    pub(super) typing: Typing,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    BuiltIn,
    Loaded,
    /// Tests can run it, but searches leave it out.
    Unlisted,
}

#[derive(Clone)]
pub(super) struct Typing {
    pub(super) mode: &'static str,
    /// After the count.
    pub(super) keys: Vec<String>,
    /// A further key, which is left out if the command has refused by then.
    pub(super) answer: Option<String>,
    pub(super) reads: Reads,
}

/// What the arguments of a command are typed as.
#[derive(Clone, Copy)]
pub(super) enum Reads {
    Nothing,
    Char,
    /// In a prompt. This says what of.
    Line(&'static str),
    /// Up to so many on the command line, and then as for `Anything`.
    Words(usize),
    /// Each is a key or a line, by what is waiting for it.
    Anything,
}

impl Typing {
    pub(super) fn new(mode: &'static str, keys: &str, reads: Reads) -> Self {
        Self { mode, keys: keys::parse(keys).unwrap_or_default(), answer: None, reads }
    }

    pub(super) fn of_typed_command(name: &str, most_words: usize) -> Self {
        Self {
            mode: "normal",
            keys: keys::of_line(name),
            answer: None,
            reads: Reads::Words(most_words),
        }
    }
}

impl Catalogue {
    pub(super) fn new(runtime: &Path, definitions: &[Vec<String>]) -> Self {
        let path = runtime.join("doc/keys.asciidoc");
        let page = fs::read_to_string(&path).map_err(|error| {
            let path = path.display();
            Error::new(format!("cannot read {path}, which documents Kakoune's keys: {error}"))
        });
        let built_in = builtins::entries(&manual::read(page.as_deref().unwrap_or_default()));
        let (loaded, bad_docstring) = plugins::entries(definitions);
        // A mapping hides the built-in command with the same keys.
        let entries = built_in.into_iter().chain(loaded).map(|it| (it.command.name.clone(), it));
        Self { entries: entries.collect(), no_manual: page.err(), bad_docstring }
    }

    pub(super) fn commands(&self, only_loaded: bool) -> Result<Vec<Command>, Error> {
        let no_manual = self.no_manual.iter().filter(|_| !only_loaded);
        if let Some(error) = no_manual.chain(&self.bad_docstring).next() {
            return Err(error.clone());
        }
        let is_wanted = |entry: &&Entry| match entry.origin {
            Origin::BuiltIn => !only_loaded,
            Origin::Loaded => true,
            Origin::Unlisted => false,
        };
        Ok(self.entries.values().filter(is_wanted).map(|entry| entry.command.clone()).collect())
    }

    /// Whether this is a built-in command for which a buffer's name and past make no difference.
    pub(super) fn ignores_history(&self, name: &str) -> bool {
        self.entries.get(name).is_some_and(|Entry { command, origin, .. }| {
            *origin == Origin::BuiltIn && command.needs.is_empty() && !builtins::names_buffer(name)
        })
    }

    /// Only Kakoune can tell whether it has a typed command such as `:sort`.
    pub(super) fn typing(&self, name: &str) -> Option<Typing> {
        let respelt = || self.entries.get(&keys::parse(name).ok()?.concat());
        if let Some(entry) = self.entries.get(name).or_else(respelt) {
            return Some(entry.typing.clone());
        }
        let is_word = |c: char| c.is_alphanumeric() || "-_!".contains(c);
        let is_typed =
            name.strip_prefix(':').is_some_and(|it| !it.is_empty() && it.chars().all(is_word));
        is_typed.then(|| Typing::of_typed_command(name, usize::MAX))
    }
}
