use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Case, Command, Error, Globs, Rejection, Selection, Side, State, Step, Trace, chars,
    did_you_mean,
};

/// Something that has commands and can run them: a Rhai library, a Rust type, an editor.
pub trait Target {
    fn abilities(&self) -> &Abilities;

    /// The commands that `globs` picks, sorted by name.
    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error>;

    /// The name of every command, which is cheaper than describing them all. Some commands, such as
    /// the plain functions of Emacs, are listed only if they are among the `exact` names.
    fn command_names(&mut self, _exact: &[String]) -> Result<Vec<String>, Error> {
        Ok(self.commands(&Globs::default())?.into_iter().map(|command| command.name).collect())
    }

    /// The file and the line, from 1, where a command is defined, if the target can tell.
    fn definition(&mut self, _command: &str) -> Result<Option<(PathBuf, usize)>, Error> {
        Ok(None)
    }

    /// Adds to `commands` what only running them shows: what they read, and what they need first.
    fn learn(&mut self, _commands: &mut [Command]) -> Result<(), Error> {
        Ok(())
    }

    /// Runs cases in order, each from a clean slate, and gives one result for each.
    ///
    /// It may stop after a case that hung, so that the caller can choose not to wait for more.
    /// An error means that the target itself is broken.
    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error>;

    /// Starts the `editor` of an [`Original`](crate::Original), with nothing loaded.
    fn open_original(&self, _editor: Option<&str>) -> Result<Box<dyn Target>, Error> {
        Err(Error::new(format!("{} cannot start an editor", self.abilities().name)))
    }

    /// Makes later traces hold [`Trace::hits`], where the target can see its commands' source.
    fn track_hits(&mut self) {}

    /// Lets a target for which tracking is costly leave out the hits of the next cases.
    fn pause_hits(&mut self, _paused: bool) {}

    /// The statements that `command` could reach, where the target can see them. One that cannot
    /// follow calls gives those of the functions in which the command `reached` some site.
    fn statements(
        &mut self,
        _command: &str,
        _reached: &BTreeSet<u32>,
    ) -> Result<Vec<Statement>, Error> {
        Ok(Vec::new())
    }

    /// Every statement that the target can track.
    fn all_statements(&mut self) -> Result<Vec<Statement>, Error> {
        Ok(Vec::new())
    }

    /// What has happened since the last call that no case's result shows.
    fn take_events(&mut self) -> Vec<Event> {
        Vec::new()
    }

    /// Called after the last case. An error means that the results so far cannot be trusted.
    fn finish(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

/// Something that befell a target, with its cause.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "message", rename_all = "lowercase")]
pub enum Event {
    /// Its process died, on a case that is harmless when it is run alone.
    Death(String),
    Restart(String),
    /// The code under test printed this.
    Warning(String),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Death(how) => write!(f, "a death that no single case explains: {how}"),
            Self::Restart(why) => write!(f, "a restart: {why}"),
            Self::Warning(text) => write!(f, "a warning: {text}"),
        }
    }
}

/// Makes a target. Each worker thread opens its own, so a target need not be `Send`.
pub type OpenTarget<'a> = dyn Fn() -> Result<Box<dyn Target>, Error> + Sync + 'a;

/// Runs every case, going on after those that hang.
pub fn run_all(
    target: &mut dyn Target,
    cases: &[Case],
) -> Result<Vec<Result<Trace, Rejection>>, Error> {
    let mut results = Vec::with_capacity(cases.len());
    while results.len() < cases.len() {
        let more = target.run(&cases[results.len()..])?;
        if more.is_empty() || results.len() + more.len() > cases.len() {
            let name = &target.abilities().name;
            return Err(Error::new(format!("{name} did not give one result for each case")));
        }
        results.extend(more);
    }
    Ok(results)
}

/// A statement in a command's source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// As in [`crate::Hit::site`].
    pub site: u32,
    /// The file's name in reports, which is the same on every machine.
    pub file: String,
    pub path: PathBuf,
    pub line: usize,
}

/// Which states a target can hold. Generators keep to these, and tests outside them are refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Abilities {
    /// With the version, where there is one: `Emacs 30.1`.
    pub name: String,
    pub selections: bool,
    /// Whether a selection can be active but empty, as something other than a caret.
    pub empty_selections: bool,
    pub several_carets: bool,
    pub cursor: Cursor,
    /// Characters that the text cannot hold, such as `\n` in a one-line editor.
    pub forbidden: String,
    /// Every side-state key, with its value in a fresh buffer without a selection.
    pub side: Side,
    /// The step that takes back the last edit.
    pub undo: Option<Step>,
    /// The step that does the last edit again, as `.` does in Vim.
    pub repeat: Option<Step>,
    /// Whether a case can name its language.
    pub languages: bool,
    /// Whether a case costs about as little as making it does.
    pub in_process: bool,
    /// Whether a hang costs milliseconds, rather than a time-out and a restart.
    pub cheap_hangs: bool,
    /// Whether running a case costs less than drawing it does.
    pub cheap_cases: bool,
    /// What a judge is told of this editor's habits. None for an editor with no tradition of its own.
    pub conventions: Option<&'static str>,
    /// Those that users change, and that a command should seldom depend on.
    pub options: &'static [EditorOption],
}

/// An option of an editor, or something else that differs from one user or moment to the next.
#[derive(Debug, PartialEq, Eq)]
pub struct EditorOption {
    pub name: &'static str,
    /// What gives it its default value, which may be nothing, and what gives it another.
    pub settings: [&'static str; 2],
    /// `{keys}` in a setting stands for those of these that the command does not type itself.
    pub keys: &'static str,
    /// Whether those are keys, and not code in the editor's language.
    pub is_typed: bool,
}

/// Where a target's cursor is when a start state names no mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cursor {
    BetweenCharacters,
    /// As in Vim: at the end of a line only when the line is empty.
    OnCharacter,
    /// As in Helix: the cursor is a selection of one grapheme, which may be the end of a line.
    Selecting,
    /// As in Kakoune: the cursor is a selection of one char, and a text ends in a newline for it.
    SelectingChar,
}

impl Cursor {
    /// Whether a lone caret stands for a selection.
    pub fn is_selection(self) -> bool {
        matches!(self, Self::Selecting | Self::SelectingChar)
    }

    /// `state` as a target with this cursor reports it. Where the cursor is a selection, `«a|»`,
    /// `«|a»` and `|a` are one state, which is written in the last way.
    pub fn canonical(self, state: &State) -> Cow<'_, State> {
        if !self.is_selection() {
            return Cow::Borrowed(state);
        }
        let shortest = |selection: Selection| {
            let is_wide = match (self, state.slice(selection.range())) {
                (Self::SelectingChar, "\r\n") => !chars::has_only_crlf(state.text()),
                (Self::SelectingChar, covered) => covered.chars().nth(1).is_some(),
                (_, covered) => covered.graphemes(true).nth(1).is_some(),
            };
            if is_wide { selection } else { Selection::at(selection.range().start) }
        };
        let others = state.others().iter().copied().map(shortest).collect();
        state.reselected(shortest(state.primary()), others).map_or(Cow::Borrowed(state), Cow::Owned)
    }
}

impl Abilities {
    /// Any text with one selection, and no side state.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            selections: true,
            empty_selections: true,
            several_carets: false,
            cursor: Cursor::BetweenCharacters,
            forbidden: String::new(),
            side: Side::default(),
            undo: None,
            repeat: None,
            languages: false,
            in_process: false,
            cheap_hangs: false,
            cheap_cases: false,
            conventions: None,
            options: &[],
        }
    }

    /// Refuses, by name, what the target cannot start from.
    pub fn check_start(&self, state: &State) -> Result<(), Rejection> {
        let cannot =
            |what: &str| Err(Rejection::of_start(format!("{} cannot hold {what}", self.name)));
        if !self.several_carets && !state.others().is_empty() {
            return cannot("several carets");
        }
        if !self.selections && state.selections().any(|selection| selection.anchor.is_some()) {
            return cannot("a selection");
        }
        if !self.empty_selections && state.selections().any(|it| it.anchor == Some(it.caret)) {
            return cannot("an empty selection");
        }
        if let Some(c) = self.forbidden.chars().find(|c| state.text().contains(*c)) {
            return cannot(&format!("{} in its text", chars::quote(&c.to_string())));
        }
        self.check_keys(&state.side).map_err(Rejection::of_start)?;
        for (key, value) in state.side.iter() {
            let other_kind = |fresh| std::mem::discriminant(fresh) != std::mem::discriminant(value);
            if let Some(fresh) = self.side.get(key).filter(|fresh| other_kind(fresh)) {
                return cannot(&format!("{value} as `{key}`, which takes a value like {fresh}"));
            }
        }
        Ok(())
    }

    /// Refuses side-state keys that the target does not know.
    pub fn check_keys(&self, side: &Side) -> Result<(), String> {
        let Some((key, _)) = side.iter().find(|(key, _)| self.side.get(key).is_none()) else {
            return Ok(());
        };
        let known: Vec<&str> = self.side.iter().map(|(key, _)| key).collect();
        let hint = match did_you_mean(key, known.iter().copied()) {
            hint if !hint.is_empty() => hint,
            _ if known.is_empty() => "; it has none".to_owned(),
            _ => format!("; it has {}", known.join(", ")),
        };
        Err(format!("{} has no side state `{key}`{hint}", self.name))
    }
}
