//! The fast lane, for cases of built-in commands in a Vim without plugins. See `plain.vim`.

use std::borrow::Cow;

use caretcheck_core::{
    CLIPBOARD, CLIPBOARD_KIND, Case, MODE, Outcome, REGISTERS, Rejection, Side, State, Step, Trace,
    Value,
};
use serde::{Deserialize, Serialize};

use super::actions::{action, builtin_keys, is_mark};
use super::catalogue::Catalogue;
use super::errors::{is_fault, without_command};
use super::layout::{self, Register, Visual, side_text};
use crate::drivers::vi::builtins::{Builtin, COMMANDS};
use crate::wire::Ran;

/// The parts of a [`layout::Layout`], and a `:normal` command for each step.
#[derive(Serialize)]
pub(super) struct Request<'a>(
    Vec<Cow<'a, str>>,
    usize,
    usize,
    Option<(char, usize, usize)>,
    Vec<String>,
);

/// After a step: the lines, the cursor's row and column, any selection, its error or "beep" if
/// any, and the parts of the [`Register`] that it yanked.
#[derive(Deserialize)]
pub(super) struct Seen(
    Vec<String>,
    usize,
    usize,
    Option<Visual>,
    String,
    Vec<String>,
    String,
    usize,
);

/// None for a case that needs the main loop, or that is to be refused.
pub(super) fn request(case: &Case) -> Option<Request<'_>> {
    let start = &case.start;
    let has_rare_side = start.side.get(CLIPBOARD_KIND).is_some()
        || matches!(start.side.get(REGISTERS), Some(Value::List(all)) if !all.is_empty())
        || side_text(start, CLIPBOARD).is_some_and(|text| text.ends_with('\n'));
    if has_rare_side || case.language.is_some() || !case.setup.is_empty() || may_compose(start) {
        return None;
    }
    let layout = layout::lay_out(start).ok()?;
    let mut commands = Vec::with_capacity(case.steps.len());
    for step in &case.steps {
        let (builtin, keys) = plain_command(step)?;
        // Later modes are known only afterwards, and then only `run` can be refused for one.
        let fits = match commands.is_empty() {
            true => builtin.modes.contains(&layout.mode),
            false => step.command().is_some(),
        };
        if !fits || keys.contains(['\n', '\r']) {
            return None;
        }
        commands.push(["normal! ", &keys].concat());
    }
    let (row, column) = layout.cursor;
    (!commands.is_empty()).then_some(Request(layout.lines, row, column, layout.selection, commands))
}

fn plain_command(step: &Step) -> Option<(&'static Builtin, String)> {
    let (name, args) = match step {
        Step::Run { name, args } => (&**name, &args[..]),
        Step::Keys(keys) if !keys.contains('<') && !keys.starts_with("v_") => (&**keys, &[][..]),
        _ => return None,
    };
    let builtin = COMMANDS.get(name).filter(|builtin| builtin.is_plain)?;
    Some((builtin, builtin_keys(name, builtin, args).ok()?))
}

/// Whether Vim could take a marker to be inside a character, or a selection to be of only one.
fn may_compose(start: &State) -> bool {
    // Arabic has pairs of letters that are drawn as one.
    let composes = |c| is_mark(c) || ('\u{600}'..'\u{700}').contains(&c);
    let range = start.primary().range();
    !start.text().is_ascii()
        && (start.split_at(range.end).1.starts_with(composes)
            || start.split_at(range.start).1.chars().take(2).any(composes))
}

pub(super) fn read(case: &Case, fresh: &Side, steps: impl Iterator<Item = Seen>) -> Ran {
    let mut side = fresh.overlaid(&case.start.side);
    if case.start.primary().anchor.is_some() && case.start.side.get(MODE).is_none() {
        side.set(MODE, "visual".into());
    }
    let start = case.start.clone().with_side(side).with_syntax(None);
    let mut trace = Trace::new(start, Vec::with_capacity(case.steps.len()));
    for (index, (step, seen)) in case.steps.iter().zip(steps).enumerate() {
        let before = trace.before(index);
        let mode = side_text(before, MODE).unwrap_or_default();
        if index > 0
            && let Err(reason) = action(step, mode, &Catalogue::default())
        {
            return Ran::Rejected(Rejection::of_step(index, reason));
        }
        let outcome = outcome(before, step, seen);
        let has_ended = outcome.state().is_none();
        trace.outcomes.push(outcome);
        if has_ended {
            break;
        }
    }
    Ran::Traced(trace)
}

fn outcome(before: &State, step: &Step, seen: Seen) -> Outcome {
    let Seen(lines, row, column, visual, failure, yanked, kind, widest) = seen;
    if !failure.is_empty() && is_fault(&failure, false) {
        return Outcome::Crash(without_command(&failure).into());
    }
    let (text, selection) = layout::read(&lines, (row, column), visual.as_ref());
    // That character is what JSON makes of a stray byte.
    let has_stray = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
    if has_stray(&text) && !has_stray(before.text()) && !has_stray(&step.to_string()) {
        return Outcome::Crash(format!("the text is no longer valid UTF-8: {text}"));
    }
    let mut side = before.side.clone();
    let mut update = |key, value: Cow<str>| {
        if side_text(before, key) != Some(&value) {
            side.set(key, value.into_owned().into());
        }
    };
    update(MODE, visual.as_ref().map_or("normal", |visual| &visual.0).into());
    if !yanked.is_empty() {
        let (kind, text) = Register(yanked, kind, widest).contents();
        update(CLIPBOARD, text.into());
        update(CLIPBOARD_KIND, kind);
    }
    let state = match text == before.text() {
        true => before.reselected(selection, Vec::new()),
        false => State::new(text, selection),
    };
    match state.map(|state| state.with_side(side)) {
        Ok(state) if failure.is_empty() => Outcome::Done(state),
        Ok(state) => Outcome::Signal { message: without_command(&failure).into(), state },
        Err(outside) => Outcome::Crash(outside.to_string()),
    }
}
