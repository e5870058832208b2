//! The examples in a command's documentation, and small changes to them.

use caretcheck_core::{Case, Step};
use rand::RngExt;

use super::draw::{Draw, Provenance, Turn};
use super::mutate;

pub(super) const NAME: &str = "example";

/// The examples take turns, first as they are.
pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let (examples, index) = (&draw.hints.examples, turn.index as usize);
    let Some(example) = examples.get(index % examples.len().max(1)) else { return draw.swarm() };
    // Oracles need to know a command's arguments, which typed keys do not tell.
    let is_run = example.steps.last().and_then(Step::command).is_some()
        && example.steps.iter().all(|step| draw.command.complete_args(step.args()).is_ok());
    let mut case = if is_run { example.clone() } else { draw.case_from(example.start.clone()) };
    let changes = if index < examples.len() { 0 } else { draw.random.random_range(1..=3) };
    for _ in 0..changes {
        case = mutate::near(draw, &case).unwrap_or(case);
    }
    Some((case, Provenance::Guided))
}
