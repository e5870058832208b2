//! From the records of a case to what came of it.

use std::time::Duration;

use caretcheck_core::{
    Case, Cursor, Event, MODE, Outcome, Rejection, Side, State, Step, Syntax, Trace,
};

use super::editor::Editor;
use super::errors::{Failure, shell_warnings};
use super::records::Record;
use super::script::Plan;
use super::{buffer, languages, plugins, registers};
use crate::process::Silence;
use crate::wire::Ran;

/// What `learn` knows a waiting command by.
pub(super) const WAITS_FOR_KEY: &str = "Kakoune waits for a key";
pub(super) const WAITS_AT_PROMPT: &str = "Kakoune waits at a prompt";

pub(super) struct Reader<'a> {
    editor: &'a mut Editor,
    events: &'a mut Vec<Event>,
    limit: Duration,
    /// The modes on top of the first normal mode.
    modes: Vec<String>,
    syntax: Option<Syntax>,
    /// Why the case's start could not be put in place.
    no_start: Option<String>,
    /// What the case did that cannot be undone.
    pub(super) lasting_change: Option<String>,
    pub(super) searched: bool,
    /// Whether the searches of earlier cases came to light.
    pub(super) saw_old_search: bool,
}

/// What the records say up to a state.
struct Seen {
    /// An error says how the buffer is corrupt.
    state: Result<State, String>,
    failures: Vec<Failure>,
    waiting: Option<&'static str>,
}

pub(super) fn fresh_side() -> Side {
    let mut side: Side = [(MODE, "normal".into())].into_iter().collect();
    registers::report(&mut side, &[], &[], "");
    side
}

impl<'a> Reader<'a> {
    pub(super) fn new(editor: &'a mut Editor, events: &'a mut Vec<Event>, limit: Duration) -> Self {
        let (modes, syntax, no_start, lasting_change, searched, saw_old_search) =
            Default::default();
        Self {
            editor,
            events,
            limit,
            modes,
            syntax,
            no_start,
            lasting_change,
            searched,
            saw_old_search,
        }
    }

    /// Takes all of the case's records, also those after the step that ends it.
    pub(super) fn read(&mut self, case: &Case, plan: &Plan) -> Result<Ran, Silence> {
        let start = if plan.reads_start {
            start_of(self.next_state()?, self.events)
        } else {
            let side = fresh_side().overlaid(&case.start.side);
            Ok(Cursor::SelectingChar.canonical(&case.start).into_owned().with_side(side))
        };
        let mut ran = match start {
            Ok(start) => Ran::Traced(Trace::new(start, Vec::new())),
            Err(why) => Ran::Rejected(Rejection::of_start(why)),
        };
        for (index, (step, mode)) in case.steps.iter().zip(&plan.modes).enumerate() {
            let seen = self.next_state()?;
            let Ran::Traced(trace) = &mut ran else { continue };
            if trace.outcomes.last().is_some_and(|last| last.state().is_none()) {
                continue;
            }
            match unfit(index, step, *mode, trace.before(index), &seen) {
                Some(rejection) => ran = rejection,
                None => trace.outcomes.push(outcome(step, seen)),
            }
        }
        Ok(self.no_start.take().map_or(ran, |why| Ran::Rejected(Rejection::of_start(why))))
    }

    fn next_state(&mut self) -> Result<Seen, Silence> {
        let (mut failures, mut other_registers) = (Vec::new(), Vec::new());
        loop {
            let mut record = self.editor.receive(self.limit)?;
            match &*record.kind {
                "error" => failures.push(Failure::parse(record.word(0))),
                "no-start" => {
                    let why = Failure::parse(record.word(0)).describe();
                    self.no_start = Some(format!("setting up failed: {why}"));
                }
                "log" => {
                    failures.extend(Failure::of_hooks(record.word(0)));
                    self.events.extend(shell_warnings(record.word(0)).map(Event::Warning));
                }
                "mode" => self.change_mode(record.word(0)),
                "left" => self.modes.clear(),
                "syntax" => self.syntax = languages::syntax(record.words()),
                "registers" => other_registers = record.lists.split_off(1),
                "ran" if plugins::outlasts_buffer(record.words()) => {
                    let what = format!("a case changed the editor with `{}`", record.word(0));
                    self.lasting_change.get_or_insert(what);
                }
                "state" => {
                    let state = self.state(&record, &other_registers);
                    return Ok(Seen { state, failures, waiting: self.waiting() });
                }
                _ => {}
            }
        }
    }

    /// `push:normal:insert` or `pop:insert:normal`.
    fn change_mode(&mut self, change: &str) {
        let mut parts = change.splitn(3, ':');
        let [kind, old, new] = [(); 3].map(|()| parts.next().unwrap_or_default());
        if kind == "push" {
            return self.modes.push(new.to_owned());
        }
        // Two modes that end at once are told of in the wrong order, and one that is taken from
        // beneath the top is not told of at all.
        if self.modes.last().is_some_and(|top| top == old) {
            self.modes.pop();
        }
        self.modes.truncate(self.modes.iter().rposition(|it| it == new).map_or(0, |at| at + 1));
    }

    fn waiting(&self) -> Option<&'static str> {
        match self.modes.last()?.as_str() {
            "insert" => None,
            "prompt" | "menu" => Some(WAITS_AT_PROMPT),
            _ => Some(WAITS_FOR_KEY),
        }
    }

    fn state(&mut self, record: &Record, other_registers: &[Vec<String>]) -> Result<State, String> {
        let [_, selections, buffers, default_register, text] = &record.lists[..] else {
            return Err("Kakoune's state cannot be read".into());
        };
        if record.word(0) != "text"
            || buffers.iter().any(|name| name != "text" && name != "*debug*")
        {
            self.lasting_change.get_or_insert("a case went to another buffer".into());
        }
        if !registers::newest(other_registers, '|').is_empty() {
            self.lasting_change
                .get_or_insert("a case added to the history of shell commands".into());
        }
        let search = registers::newest(other_registers, '/');
        self.searched |= !search.is_empty();
        self.saw_old_search |= search == "caretcheck-old-search";
        if record.is_lossy {
            return Err("the buffer or a register is no longer valid UTF-8".into());
        }
        let mode = if self.modes.is_empty() { "normal" } else { "insert" };
        let mut side: Side = [(MODE, mode.into())].into_iter().collect();
        registers::report(&mut side, default_register, other_registers, &self.editor.folder);
        let text = text.first().map_or("", String::as_str);
        let state = buffer::read_state(text, record.word(1) == "crlf", selections)?;
        Ok(state.with_side(side).with_syntax(self.syntax.clone()))
    }
}

/// Kakoune carries on after an error in a hook, and so does the setup.
fn start_of(
    Seen { state, failures, waiting }: Seen,
    events: &mut Vec<Event>,
) -> Result<State, String> {
    let (of_hooks, failures): (Vec<_>, Vec<_>) =
        failures.into_iter().partition(|it| it.hook.is_some());
    events.extend(
        of_hooks.iter().map(|it| Event::Warning(format!("while setting up: {}", it.describe()))),
    );
    match (failures.first(), waiting) {
        (Some(failure), _) => Err(format!("setting up failed: {}", failure.describe())),
        (None, Some(waits)) => Err(format!("after the setup, {waits}")),
        (None, None) => state.map_err(|why| format!("after the setup, {why}")),
    }
}

/// What shows only once a `run` step has been typed.
fn unfit(
    index: usize,
    step: &Step,
    mode: Option<&str>,
    before: &State,
    seen: &Seen,
) -> Option<Ran> {
    let (name, mode) = (step.command()?, mode?);
    let rejected = |why| Some(Ran::Rejected(Rejection::of_step(index, why)));
    if before.side.get(MODE) != Some(&mode.into()) {
        return rejected(format!("`{name}` is a command of {mode} mode"));
    }
    let Failure { cause, commands, hook: None } = seen.failures.first()? else { return None };
    match (&commands[..], cause.as_str()) {
        ([only], _) if name.strip_prefix(':') != Some(only) => None,
        ([_], "no such command") => Some(Ran::Unknown(index)),
        ([_], "wrong argument count") => rejected(format!("`{name}` takes other arguments")),
        _ => None,
    }
}

fn outcome(step: &Step, Seen { state, failures, waiting }: Seen) -> Outcome {
    let is_crash = |failure: &&Failure| match step {
        // A slip in a typed command is the typist's.
        Step::Keys(keys) if keys.contains(':') && failure.hook.is_none() => {
            failure.is_mistake() && failure.commands.len() > 1
        }
        _ => failure.is_mistake(),
    };
    if let Some(mistake) = failures.iter().find(is_crash) {
        return Outcome::Crash(mistake.describe());
    }
    match (state, waiting, failures.into_iter().next()) {
        (Err(why), ..) => Outcome::Crash(why),
        (_, Some(waits), _) => Outcome::Blocked(waits.into()),
        (Ok(state), _, Some(Failure { cause, .. })) => Outcome::Signal { message: cause, state },
        (Ok(state), ..) => Outcome::Done(state),
    }
}
