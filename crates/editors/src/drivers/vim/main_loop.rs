//! A case that is typed into Vim's main loop: the request for `case.vim`, and what its reply means.

use std::collections::BTreeMap;
use std::path::PathBuf;

use caretcheck_core::{
    CLIPBOARD, CLIPBOARD_KIND, Case, MODE, Outcome, REGISTERS, Rejection, Side, State, Step,
    Syntax, Trace, Value,
};
use serde::{Deserialize, Serialize};

use super::actions::{Action, action};
use super::catalogue::Catalogue;
use super::errors::{Heard, is_fault, without_command};
use super::layout::{self, Assignment, Layout, Place, Register, Visual};
use crate::drivers::vi::builtins::COMMANDS;
use crate::drivers::vi::pattern;
use crate::wire::Ran;

pub(super) const MORE_KEYS: &str = "the command waits for more keys";
pub(super) const LINE_PROMPT: &str = "the command asks for input at a prompt";
const OTHER_PROMPT: &str = "the command asks for input at the command line, or for a choice";

const MODES: [&str; 7] =
    ["normal", "insert", "replace", "visual", "visual-line", "visual-block", "operator"];

#[derive(Serialize)]
pub(super) struct Request<'a> {
    #[serde(flatten)]
    layout: Layout<'a>,
    /// These enter insert or replace mode.
    mode_keys: &'static str,
    registers: Vec<Assignment<'a>>,
    filetype: Option<String>,
    setup: Vec<String>,
    /// Vim stops before a step that has no action for its mode.
    steps: Vec<Vec<InModes<'a>>>,
}

#[derive(Serialize)]
struct InModes<'a> {
    modes: Vec<&'static str>,
    #[serde(flatten)]
    action: Action<'a>,
}

#[derive(Deserialize)]
pub(super) struct Reply {
    /// The state before the setup, and what putting it in place set off. None for an unknown filetype.
    placed: Option<Taken>,
    failed_setup: Option<Taken>,
    /// After a setup: 'filetype', 'matchpairs', 'commentstring' and 'quoteescape'.
    options: Option<[String; 4]>,
    start: Option<Seen>,
    steps: Vec<Taken>,
}

/// What came of a step.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Taken {
    /// None if it did not end.
    state: Option<Seen>,
    /// As in `Settle` in `keyboard.vim`.
    waits_for: String,
    /// By beeping.
    refused: bool,
    heard: Heard,
    /// What a `check` gave, if that was not true.
    gave: Option<String>,
    /// By a `check`.
    thrown: Option<String>,
}

#[derive(Deserialize, PartialEq)]
struct Seen {
    lines: Vec<String>,
    is_utf8: bool,
    cursor: Place,
    mode: String,
    selection: Option<Visual>,
    unnamed: Register,
    named: BTreeMap<String, Register>,
}

fn cannot_hold(what: &str) -> Ran {
    Ran::Rejected(Rejection::of_start(format!("Vim cannot hold {what}")))
}

/// The error is the result of a case that need not be sent.
pub(super) fn request<'a>(case: &'a Case, catalogue: &Catalogue) -> Result<Request<'a>, Box<Ran>> {
    let is_unknown = |name| !COMMANDS.contains_key(name) && !catalogue.added.contains_key(name);
    if let Some(index) = case.steps.iter().position(|it| it.command().is_some_and(is_unknown)) {
        return Err(Ran::Unknown(index).into());
    }
    let layout = layout::lay_out(&case.start).map_err(|what| cannot_hold(&what))?;
    let registers = layout::registers_of(&case.start).map_err(|what| cannot_hold(&what))?;
    let at_end = layout.cursor.1 > layout.lines[layout.cursor.0 - 1].len();
    let mode_keys = match (layout.mode, at_end) {
        ("insert", false) => "i",
        ("insert", true) => "A",
        ("replace", false) => "R",
        ("replace", true) => "A<Insert>",
        _ => "",
    };
    let filetype = case.language.as_deref().map(filetype_of);
    let setting = filetype.iter().map(|name| format!("setlocal filetype={name}"));
    let setup = setting.chain(case.setup.iter().map(|code| code.to_string())).collect();
    let steps = case.steps.iter().map(|step| actions_by_mode(step, catalogue)).collect();
    Ok(Request { layout, mode_keys, registers, filetype, setup, steps })
}

fn actions_by_mode<'a>(step: &'a Step, catalogue: &Catalogue) -> Vec<InModes<'a>> {
    let mut all: Vec<InModes> = Vec::new();
    for mode in MODES {
        let Ok(action) = action(step, mode, catalogue) else { continue };
        match all.iter_mut().find(|known| known.action == action) {
            Some(known) => known.modes.push(mode),
            None => all.push(InModes { modes: vec![mode], action }),
        }
    }
    all
}

fn filetype_of(language: &str) -> String {
    let language = language.to_lowercase();
    let filetype = match &*language {
        "elisp" | "emacs-lisp" | "common-lisp" => "lisp",
        "c-like" => "c",
        "c++" => "cpp",
        "csharp" => "cs",
        "js" => "javascript",
        "ts" => "typescript",
        "py" => "python",
        "shell" => "sh",
        "md" => "markdown",
        same => same,
    };
    filetype.into()
}

impl Reply {
    /// Whether earlier cases may be to blame. A setup that defines something can fail for having run
    /// before, and a script is autoloaded again only for a function, and while autocommands run.
    pub(super) fn is_doubtful(&self) -> bool {
        let misses_name = |error: &str| pattern!("E(117|121|700): .*#").is_match(error);
        let mut errors =
            self.steps.iter().flat_map(|it| it.heard.messages.iter().chain(&it.thrown));
        self.failed_setup.is_some() || errors.any(|error| misses_name(error))
    }

    pub(super) fn read(self, case: &Case, catalogue: &Catalogue, loads: &[PathBuf]) -> Ran {
        let reject = |reason| Ran::Rejected(Rejection::of_start(reason));
        let Some(placed) = &self.placed else {
            let language = case.language.as_deref().unwrap_or_default();
            let hint = "check the name, or load the plugin that has it";
            return reject(format!("Vim has no filetype for the language `{language}`; {hint}"));
        };
        if let Some(what) = placed.state.as_ref().and_then(|seen| misplaced(case, seen)) {
            return cannot_hold(what);
        }
        if let Some(failed) = &self.failed_setup {
            let why = failed.heard.crash(loads).or(failed.heard.error.clone());
            let why = why.unwrap_or_else(|| failed.why_blocked().into());
            return reject(format!("the setup failed: {why}"));
        }
        let syntax = self.options.as_ref().map(syntax_of);
        if let (Some(language), Some([filetype, ..])) = (&case.language, &self.options)
            // A filetype can be several, as in `c.doxygen`.
            && !filetype.split('.').any(|part| part == filetype_of(language))
        {
            return reject(format!(
                "the language is {language}, but the setup sets the filetype `{filetype}`; \
                 leave one of them out"
            ));
        }
        let start = match self.start.as_ref().map(Seen::to_state) {
            Some(Ok(start)) => start.with_syntax(syntax),
            Some(Err(why)) => return reject(format!("after the setup, {why}")),
            None => {
                return reject(format!(
                    "while the start was put in place, {}",
                    placed.why_blocked()
                ));
            }
        };
        if let Some(crash) = placed.heard.crash(loads) {
            let crash = format!("while the start was put in place: {crash}");
            return match case.steps.is_empty() {
                true => reject(crash),
                false => Ran::Traced(Trace::new(start, vec![Outcome::Crash(crash)])),
            };
        }
        let mut trace = Trace::new(start, Vec::new());
        for (index, step) in case.steps.iter().enumerate() {
            let before = trace.before(index);
            let Some(taken) = self.steps.get(index) else {
                let mode = layout::side_text(before, MODE).unwrap_or_default();
                let reason = action(step, mode, catalogue).err().unwrap_or_default();
                return Ran::Rejected(Rejection::of_step(index, reason));
            };
            let outcome = taken.outcome(step, before, loads);
            let after = outcome.state();
            if matches!(step, Step::Check(_)) && after.is_some_and(|after| after != before) {
                let reason = "a `check` must change nothing, and this one did; use `eval`";
                return Ran::Rejected(Rejection::of_step(index, reason));
            }
            let has_ended = after.is_none();
            trace.outcomes.push(outcome);
            if has_ended {
                break;
            }
        }
        Ran::Traced(trace)
    }
}

/// Vim moves a marker that is inside a composed character, and gives one character no direction.
fn misplaced(case: &Case, seen: &Seen) -> Option<&'static str> {
    let asked = case.start.primary();
    let (_, got) = layout::read(&seen.lines, seen.cursor, seen.selection.as_ref());
    // Insert mode has not begun, so a caret at the end of a line is still on its last character.
    let at_line_end =
        matches!(case.start.split_at(asked.caret).1.chars().next(), None | Some('\n'));
    if got == asked || case.start.text().is_ascii() || at_line_end && asked.anchor.is_none() {
        None
    } else if got.range() == asked.range() {
        Some(layout::BACKWARD_CHARACTER)
    } else if asked.anchor.is_some() {
        Some("a selection that ends inside a composed character")
    } else {
        Some("a caret inside a composed character")
    }
}

impl Taken {
    fn why_blocked(&self) -> &'static str {
        match &*self.waits_for {
            "char" => MORE_KEYS,
            "line" => LINE_PROMPT,
            _ => OTHER_PROMPT,
        }
    }

    fn outcome(&self, step: &Step, before: &State, loads: &[PathBuf]) -> Outcome {
        let thrown = self.thrown.as_deref();
        // What is no error of Vim's was thrown by code, and nothing caught it.
        let is_bug = |thrown: &&str| is_fault(thrown, true) || !thrown.starts_with("Vim");
        let crash = thrown.filter(is_bug).map(|thrown| without_command(thrown).into());
        if let Some(crash) = crash.or_else(|| self.heard.crash(loads)) {
            return Outcome::Crash(crash);
        }
        let state = match self.state.as_ref().map(Seen::to_state) {
            Some(Ok(state)) => state.with_syntax_of(before),
            Some(Err(why)) => return Outcome::Crash(why),
            None => return Outcome::Blocked(self.why_blocked().into()),
        };
        // Keys that the test's code runs itself are the test's own, and so is their beep.
        let runs_keys = |code| pattern!("(?-u:\\b)(norm(al)?[! ]|feedkeys)").is_match(code);
        let refused = self.refused
            || self.heard.beeped && matches!(step, Step::Eval(code) if runs_keys(code));
        let error = thrown.or(self.heard.error.as_deref()).map(|it| without_command(it).into());
        let gave = self.gave.as_ref().map(|value| format!("it gave {value}"));
        match error.or(gave).or(refused.then(|| "beep".into())) {
            Some(message) => Outcome::Signal { message, state },
            None => Outcome::Done(state),
        }
    }
}

impl Seen {
    fn to_state(&self) -> Result<State, String> {
        let (text, selection) = layout::read(&self.lines, self.cursor, self.selection.as_ref());
        if !self.is_utf8 {
            return Err(format!("the text is no longer valid UTF-8: {text}"));
        }
        let named = self.named.iter().map(|(name, register)| {
            let (kind, text) = register.contents();
            Value::List(vec![name.as_str().into(), (*kind).into(), text.into()])
        });
        let (kind, clipboard) = self.unnamed.contents();
        let side = Side::from_iter([
            (MODE, self.mode.as_str().into()),
            (CLIPBOARD, clipboard.into()),
            (CLIPBOARD_KIND, (*kind).into()),
            (REGISTERS, Value::List(named.collect())),
        ]);
        Ok(State::new(text, selection).map_err(|outside| outside.to_string())?.with_side(side))
    }
}

fn syntax_of([filetype, pairs, comment, escapes]: &[String; 4]) -> Syntax {
    let bracket = |pair: &str| match pair.as_bytes() {
        &[opener, b':', closer] => Some((opener.into(), closer.into())),
        _ => None,
    };
    let language = filetype.split('.').next().filter(|name| !name.is_empty());
    // A buffer of no language may have C's 'commentstring'.
    let comment = language.and(comment.split_once("%s")).map(|(start, end)| {
        (start.trim().into(), if end.trim().is_empty() { "\n" } else { end.trim() }.into())
    });
    Syntax {
        brackets: pairs.split(',').filter_map(bracket).collect(),
        escapes: escapes.clone(),
        comments: comment.into_iter().collect(),
        language: language.map(Into::into),
        ..Syntax::default()
    }
}
