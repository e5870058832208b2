//! Turns a suspect, which passes on the bug, into a test that fails on it.

use caretcheck_core::{Error, LineColumn, State};
use caretcheck_format::{
    Action, Expectation, LineEdit, Notation, Origin, Settings, Test, apply_edits, parse_state,
    replace_expectations,
};
use caretcheck_runner::TestFile;

/// Flips the suspects that `wanted` picks, in place, and gives them. Nothing else in the file changes.
pub fn flip(file: &TestFile, wanted: impl Fn(&Test) -> bool) -> Result<Vec<&Test>, Error> {
    let (flipped, source) = draft_flip(file, wanted)?;
    if !flipped.is_empty() {
        file.rewrite(&source)?;
    }
    Ok(flipped)
}

/// Like [`flip`], but gives the new text in place of writing it.
pub fn draft_flip(
    file: &TestFile,
    wanted: impl Fn(&Test) -> bool,
) -> Result<(Vec<&Test>, String), Error> {
    let is_suspect = |test: &&Test| test.settings.under(&file.suite.settings).has_origin("suspect");
    let flipped: Vec<&Test> =
        file.suite.tests.iter().filter(is_suspect).filter(|test| wanted(test)).collect();
    let mut edits = Vec::new();
    let lines: Vec<&str> = file.source.lines().collect();
    for test in &flipped {
        edits.extend(flip_edits(file, &lines, test)?);
    }
    Ok((flipped, apply_edits(&file.source, edits)))
}

/// The edits that flip one suspect of `file`, which has these lines.
pub(crate) fn flip_edits(
    file: &TestFile,
    lines: &[&str],
    test: &Test,
) -> Result<Vec<LineEdit>, Error> {
    let settings = test.settings.under(&file.suite.settings);
    let cannot = |why: &str| {
        let span = LineColumn::line_start(test.line).span(lines[test.line - 1]);
        file.error(&[span.error(format!("this suspect cannot be flipped: {why}"))])
    };
    let (word, mut expectations) = inverted(test, &settings).map_err(|why| cannot(&why))?;
    // A row has room for one expectation.
    expectations.retain(|expectation| !test.is_row() || *expectation != Expectation::Survives);
    let notation = settings.notation.clone().unwrap_or_default();
    let replaced =
        replace_expectations(lines, test, test.last_expectations(), &expectations, &notation);
    let details = settings.origin.as_ref().map_or("", |origin| &origin.details);
    let origin = Origin::new(word, details).to_string();
    let origin = match &test.settings.origin {
        Some(own) => LineEdit { lines: own.line..own.line + 1, replacement: vec![origin] },
        // The file's origin also speaks of its other tests, so this one gets its own, below its header.
        None => {
            let header = if test.is_row() { test.items[1].lines.start } else { test.line };
            LineEdit { lines: header + 1..header + 1, replacement: vec![origin] }
        }
    };
    Ok(vec![
        origin,
        replaced.ok_or_else(|| cannot("write its start and its result as two states first"))?,
    ])
}

/// The new origin, and what the last step is then expected to do. Refusing is one way to be fixed.
fn inverted(test: &Test, settings: &Settings) -> Result<(&'static str, Vec<Expectation>), String> {
    let allowing_refusal = |word, expectation| Ok((word, vec![Expectation::Survives, expectation]));
    // A model proposed the one, and an example or a built-in command gave the other.
    for (note, origin) in [("proposed", "proposed"), ("expected", "flipped")] {
        let Some(written) = settings.note(note) else { continue };
        let state =
            parse_state(written, &Notation::default()).map_err(|error| error.to_string())?;
        // With the state that it already has, what was wrong is that it refused, or that it did not.
        if last_state(test).is_none_or(|captured| !captured.same_text_and_selections(&state)) {
            return allowing_refusal(origin, Expectation::State(state));
        }
    }
    let old: Vec<&Action> = test.last_expectations().iter().map(|item| &item.action).collect();
    let refused =
        old.iter().any(|action| matches!(action, Action::Expect(Expectation::Signals(_))));
    let earlier = test.actions().rev().skip(old.len()).find_map(state_of);
    let expectation = match (settings.note("claim"), last_state(test)) {
        (Some(claim), _)
            if claim == "refused"
                || claim.trim_start_matches('!').starts_with("refused ||")
                || claim.starts_with("if refused") =>
        {
            Expectation::Assert(claim.to_owned())
        }
        (Some(claim), _) => Expectation::Assert(format!("refused || ({claim})")),
        (None, _) if refused => Expectation::Assert("!refused".into()),
        // A refusal would leave this same state, so `not` could never pass.
        (None, Some(state)) if earlier.is_some_and(|earlier| earlier.satisfies(state)) => {
            Expectation::Assert("refused || !unchanged".into())
        }
        (None, Some(state)) => Expectation::Not(state.clone()),
        (None, None) => {
            return Err("it has no `note claim`, and ends in no state to rule out".into());
        }
    };
    allowing_refusal("flipped", expectation)
}

fn state_of(action: &Action) -> Option<&State> {
    match action {
        Action::Start(state)
        | Action::Expect(Expectation::State(state) | Expectation::MotionEnd(state)) => Some(state),
        _ => None,
    }
}

/// The state that the test ends in, if it says.
fn last_state(test: &Test) -> Option<&State> {
    let mut last = test.last_expectations().iter().map(|item| &item.action);
    let unchanged = last.clone().any(|action| *action == Action::Expect(Expectation::Unchanged));
    last.find_map(state_of)
        .or_else(|| test.actions().rev().find_map(state_of).filter(|_| unchanged))
}
