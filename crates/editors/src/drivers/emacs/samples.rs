//! A few starts on which most editing commands do something, and what comes of steps there.

use std::sync::Arc;

use caretcheck_core::{CLIPBOARD, Case, Error, Outcome, Selection, State, Step, Target, Trace};

const CODE: &str = "(alpha (beta a gamma) delta)\n(one \"two a\" b) ; a note\n";
const PROSE: &str = "alpha beta, a gamma.  Delta\n\n  Second (a) beta\nthird line\n";

/// Texts with an anchor and a caret. No caret is at a line's end, where evil has no cursor.
const CARETS: &[(&str, Option<usize>, usize)] =
    &[(CODE, None, 10), (PROSE, None, 33), (CODE, None, 7), (CODE, None, 36), (PROSE, None, 6)];
const SELECTIONS: &[(&str, Option<usize>, usize)] = &[(CODE, Some(7), 21), (PROSE, Some(0), 36)];

pub(super) struct Samples<'a> {
    pub target: &'a mut dyn Target,
    pub language: Option<Arc<str>>,
    /// Each hang costs seconds, so nothing more is run after one.
    pub hung: bool,
}

/// What the last step did in each case that got as far.
pub(super) struct Runs(pub Vec<Trace>);

impl Samples<'_> {
    pub(super) fn at_carets(&mut self, steps: &[Step]) -> Result<Runs, Error> {
        self.run(starts(CARETS)?, steps)
    }

    pub(super) fn on_selections(&mut self, steps: &[Step]) -> Result<Runs, Error> {
        self.run(starts(SELECTIONS)?, steps)
    }

    pub(super) fn run(&mut self, starts: Vec<State>, steps: &[Step]) -> Result<Runs, Error> {
        if self.hung {
            return Ok(Runs(Vec::new()));
        }
        let case =
            |start| Case { language: self.language.clone(), ..Case::new(start, steps.to_vec()) };
        let cases: Vec<Case> = starts.into_iter().map(case).collect();
        let mut traces: Vec<Trace> = self.target.run(&cases)?.into_iter().flatten().collect();
        self.hung = traces.iter().any(Trace::hung);
        traces.retain(|trace| trace.outcomes.len() == steps.len());
        Ok(Runs(traces))
    }
}

fn starts(samples: &[(&str, Option<usize>, usize)]) -> Result<Vec<State>, Error> {
    let start = |&(text, anchor, caret): &(&str, Option<usize>, usize)| {
        let side = [(CLIPBOARD, "kept".into())].into_iter().collect();
        Ok(State::new(text, Selection { anchor, caret })?.with_side(side))
    };
    samples.iter().map(start).collect()
}

/// The state before the last step.
pub(super) fn before_last(trace: &Trace) -> &State {
    trace.before(trace.outcomes.len().saturating_sub(1))
}

pub(super) fn acted(trace: &Trace) -> bool {
    let before = before_last(trace);
    matches!(trace.outcomes.last(), Some(Outcome::Done(after))
        if !after.same_text_and_selections(before) || after.side != before.side)
}

impl Runs {
    pub(super) fn acted(&self) -> bool {
        self.0.iter().any(acted)
    }

    pub(super) fn differ_from(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own.outcomes != other.outcomes)
    }

    pub(super) fn crashed(&self) -> bool {
        self.any(|outcome| matches!(outcome, Outcome::Crash(_)))
    }

    pub(super) fn always_crashed(&self) -> bool {
        self.crashed() && !self.any(|outcome| !matches!(outcome, Outcome::Crash(_)))
    }

    pub(super) fn asked_for_input(&self) -> bool {
        self.any(|it| matches!(it, Outcome::Blocked(why) if why.starts_with("it asks for input")))
    }

    /// Whether it had all the input that it wanted, and did not always refuse that.
    pub(super) fn took_input(&self) -> bool {
        !self.asked_for_input() && self.any(|outcome| matches!(outcome, Outcome::Done(_)))
    }

    fn any(&self, test: fn(&Outcome) -> bool) -> bool {
        self.0.iter().filter_map(|trace| trace.outcomes.last()).any(test)
    }
}
