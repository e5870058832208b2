//! What the unit tests share.

use caretcheck_core::{Case, Outcome, State, Step, Trace};
use caretcheck_format::{Notation, parse_state};

use crate::observation::Observation;

pub(crate) fn state(written: &str) -> State {
    parse_state(written, &Notation::default()).unwrap()
}

/// A run of the command `it`.
pub(crate) fn observed(start: &str, after: &str) -> Observation {
    let trace = Trace::new(state(start), vec![Outcome::Done(state(after))]);
    Observation::new(Case::new(state(start), vec![Step::run("it", Vec::new())]), trace).unwrap()
}
