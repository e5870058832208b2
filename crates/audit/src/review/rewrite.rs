//! The test that a finding becomes.

use caretcheck_core::{Error, State};
use caretcheck_format::{Action, Expectation, Origin, Settings, Test, apply_edits};
use caretcheck_runner::TestFile;

use super::{Decision, NOTE, Pending};
use crate::capture::{captured, doc_hash};
use crate::flip::flip_edits;

/// `test` is the finding as it stands in `file`.
pub(super) fn decided_test(
    pending: &Pending,
    file: &TestFile,
    test: &Test,
    decision: &Decision,
) -> Result<Test, Error> {
    let mut settings = Settings::clone(&test.settings);
    let (origin, actions) = match decision {
        Decision::Bug => failing(pending, file, test)?,
        Decision::Accept if !pending.has_proposal() => {
            return Err(Error::new("no model has proposed a result for this finding"));
        }
        Decision::Accept => ("approved", failing(pending, file, test)?.1),
        Decision::Expect(state) => ("approved", expecting(pending, state)?),
        Decision::Correct | Decision::DocsWrong => {
            // No expectation holds after a crash or a hang.
            let ended = pending.runs.iter().find(|run| run.after().is_none());
            settings.xfail = ended.map(|run| format!("this {} is approved", run.outcome().kind()));
            ("approved", as_it_is(pending)?)
        }
    };
    let details = pending.settings.origin.as_ref().map_or("", |origin| &origin.details);
    settings.origin = Some(Origin::new(origin, details));
    // The person has read today's docstring, which may not be the one that the search read.
    let doc = pending.command.as_deref().map(|command| ("doc", doc_hash(command)));
    settings.notes.retain(|(key, _)| key != "proposed" && key != "expected");
    for (key, text) in doc.into_iter().chain([(NOTE, decision.ruling().word().to_owned())]) {
        settings.notes.retain(|(known, _)| known != key);
        settings.notes.push((key.to_owned(), text.as_str().into()));
    }
    let name = match decision {
        Decision::Correct => format!("{} is right to do this", pending.command_name),
        Decision::DocsWrong => format!("{} does this, whatever its docs say", pending.command_name),
        _ => test.name.clone(),
    };
    Ok(Test::new(name, settings, actions))
}

/// The origin and the actions of a test that fails on the bug.
fn failing(
    pending: &Pending,
    file: &TestFile,
    test: &Test,
) -> Result<(&'static str, Vec<Action>), Error> {
    let parts = |test: &Test| {
        let origin = test.settings.origin.as_ref().or(pending.settings.origin.as_ref());
        (origin.map_or("flipped", |origin| origin.word), test.actions().cloned().collect())
    };
    if !pending.settings.has_origin("suspect") {
        return Ok(parts(test));
    }
    let edits = flip_edits(file, &file.source.lines().collect::<Vec<_>>(), test)?;
    let flipped = TestFile::parse(&file.path, apply_edits(&file.source, edits))?;
    Ok(parts(&flipped.suite.tests[pending.index]))
}

/// A contract or a law that the test asserts still holds beside the new state.
fn expecting(pending: &Pending, state: &State) -> Result<Vec<Action>, Error> {
    let now = pending.runs.last().and_then(|run| run.after());
    if pending.shows && now.is_some_and(|now| now.satisfies(state)) {
        return Err(Error::new(
            "that is the result it gives now; change it, or decide that it is correct",
        ));
    }
    let mut actions: Vec<Action> = pending.test.actions().cloned().collect();
    let old = actions.split_off(actions.len() - pending.test.last_expectations().len());
    actions.extend([Expectation::Survives, Expectation::State(state.clone())].map(Action::Expect));
    let is_certain = |action: &Action| {
        matches!(action, Action::Expect(Expectation::Assert(_))) && !pending.oracle.only_suspects()
    };
    actions.extend(old.into_iter().filter(is_certain));
    Ok(actions)
}

fn as_it_is(pending: &Pending) -> Result<Vec<Action>, Error> {
    if !pending.shows {
        // Approving its cause would hide the bug if it came back.
        return Err(Error::new(
            "this finding no longer shows, so there is nothing to approve; \
             file it as a bug to keep its test, or delete its file",
        ));
    }
    Ok(pending.runs.iter().flat_map(captured).collect())
}
