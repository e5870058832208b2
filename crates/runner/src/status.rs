//! Compares what a target did with what a test expects.

use caretcheck_core::{Cursor, Diagnostic, Error, Outcome, State, Step, Trace};
use caretcheck_format::{Action, Expectation, Item, Test};
use caretcheck_script::{Saved, Scene};

#[derive(Debug, Clone, PartialEq)]
pub enum TestStatus {
    Passed,
    /// Never empty. Those after the first may only follow from it.
    Failed(Vec<Failure>),
    Skipped(String),
    /// Failed, as `xfail` said it would.
    Xfailed(String),
    /// The test cannot be run as written.
    Invalid(Diagnostic),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// The index in the test's items of the expectation or step at fault.
    pub item: usize,
    pub mismatch: Mismatch,
    /// The state before the latest steps.
    pub before: State,
    /// The last state that was reached.
    pub after: State,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mismatch {
    /// The expectation does not hold. For `signals`, the text is the signal that came instead; for a
    /// condition, why it could not be decided.
    Unmet(Option<String>),
    UnexpectedSignal(String),
    Crash(String),
    Hang(String),
    Blocked(String),
    /// An `xfail` test passed.
    UnexpectedPass(String),
}

/// Evaluates `assert` code, given the last step that ran.
pub(crate) type Assert<'a> =
    dyn FnMut(&str, Scene, Option<&Step>) -> Result<Result<bool, String>, Error> + 'a;

/// Where a test has got to in one of its runs.
struct Progress<'a> {
    start: &'a State,
    before: &'a State,
    after: &'a State,
    last_step: Option<&'a Step>,
    signal: Option<&'a str>,
    /// Whether an expectation has been read since the last step, so that the next begins a new group.
    expected: bool,
    outcomes: std::slice::Iter<'a, Outcome>,
}

/// `traces` has one for each start in `test`.
pub(crate) fn failures(
    test: &Test,
    traces: &[Trace],
    cursor: Cursor,
    assert: &mut Assert,
) -> Result<Vec<Failure>, Diagnostic> {
    let (mut failures, mut saved, mut traces) = (Vec::new(), Vec::new(), traces.iter());
    let mut progress = None;
    for (index, item) in test.items.iter().enumerate() {
        if let Action::Start(_) = item.action {
            progress = traces.next().map(Progress::new);
        }
        let run =
            progress.as_mut().ok_or_else(|| item.span().error("a test starts with a state"))?;
        let mismatch = match &item.action {
            Action::Start(_) => None,
            Action::Save(name) => {
                saved.push(Saved {
                    name: name.clone(),
                    state: run.after.clone(),
                    refused: run.signal.is_some(),
                });
                None
            }
            Action::Step(step) => run.step(step, &test.items[index + 1..]),
            Action::Expect(expectation) => run
                .expect(expectation, cursor, &saved, assert)
                .map_err(|error| item.span().error(error.to_string()))?,
        };
        if let Some(mismatch) = mismatch {
            let ended =
                matches!(mismatch, Mismatch::Crash(_) | Mismatch::Hang(_) | Mismatch::Blocked(_));
            failures.push(Failure {
                item: index,
                mismatch,
                before: run.before.clone(),
                after: run.after.clone(),
            });
            if ended {
                break;
            }
        }
    }
    Ok(failures)
}

impl<'a> Progress<'a> {
    fn new(trace: &'a Trace) -> Self {
        let start = &trace.start;
        Self {
            start,
            before: start,
            after: start,
            last_step: None,
            signal: None,
            expected: false,
            outcomes: trace.outcomes.iter(),
        }
    }

    /// The next outcome's state and signal, or why there is none.
    fn next_outcome(&mut self) -> Result<(&'a State, Option<&'a str>), Mismatch> {
        match self.outcomes.next() {
            Some(Outcome::Done(state)) => Ok((state, None)),
            Some(Outcome::Signal { message, state }) => Ok((state, Some(message))),
            Some(Outcome::Crash(why)) => Err(Mismatch::Crash(why.clone())),
            Some(Outcome::Hang(why)) => Err(Mismatch::Hang(why.clone())),
            Some(Outcome::Blocked(why)) => Err(Mismatch::Blocked(why.clone())),
            None => Err(Mismatch::Crash("the target gave no outcome for this step".into())),
        }
    }

    fn step(&mut self, step: &'a Step, later: &[Item]) -> Option<Mismatch> {
        if std::mem::take(&mut self.expected) {
            self.before = self.after;
        }
        self.last_step = Some(step);
        match self.next_outcome() {
            Ok(outcome) => (self.after, self.signal) = outcome,
            Err(mismatch) => return Some(mismatch),
        }
        let message = self.signal?;
        if allows_signal(later) { None } else { Some(Mismatch::UnexpectedSignal(message.into())) }
    }

    fn expect(
        &mut self,
        expectation: &Expectation,
        cursor: Cursor,
        saved: &[Saved],
        assert: &mut Assert,
    ) -> Result<Option<Mismatch>, Error> {
        self.expected = true;
        let Self { start, before, after, signal, .. } = *self;
        let (holds, detail) = match expectation {
            Expectation::State(state) | Expectation::MotionEnd(state) => {
                (after.satisfies(&cursor.canonical(state)), None)
            }
            Expectation::Blank => (false, None),
            Expectation::Unchanged => (after == before, None),
            Expectation::Not(state) => (!after.satisfies(&cursor.canonical(state)), None),
            Expectation::Text(text) => (after.text() == text, None),
            Expectation::Signals(part) => {
                (signal.is_some_and(|message| message.contains(part)), signal.map(str::to_owned))
            }
            Expectation::Survives => (true, None),
            Expectation::Assert(code) => {
                let scene =
                    Scene { start, before, after, refused: signal.is_some(), saved, call: None };
                let result = assert(code, scene, self.last_step)?;
                (result == Ok(true), result.err())
            }
            Expectation::Check(_) => match self.next_outcome() {
                Ok((_, signal)) => (signal.is_none(), signal.map(str::to_owned)),
                Err(mismatch) => return Ok(Some(mismatch)),
            },
        };
        Ok((!holds).then_some(Mismatch::Unmet(detail)))
    }
}

/// `signals` speaks of the last step only; `survives` of every step since the last expectation.
fn allows_signal(later: &[Item]) -> bool {
    let in_run = later
        .iter()
        .map(|item| &item.action)
        .take_while(|action| !matches!(action, Action::Start(_)));
    let mut actions = in_run.filter(|action| !matches!(action, Action::Save(_))).peekable();
    let is_last_step = !matches!(actions.peek(), Some(Action::Step(_)));
    let expectations = actions.skip_while(|action| matches!(action, Action::Step(_)));
    expectations.take_while(|action| matches!(action, Action::Expect(_))).any(|action| match action
    {
        Action::Expect(Expectation::Signals(_)) => is_last_step,
        other => *other == Action::Expect(Expectation::Survives),
    })
}
