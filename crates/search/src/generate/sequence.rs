//! Cases of several steps: the last again, a `.`, an undo, or other commands before or after this one.

use caretcheck_core::{Abilities, COMMAND_LOOP, Case, State, Step};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};

pub(super) const NAME: &str = "sequence";

/// Sequences stay short enough to read, and to shrink.
const LONGEST: usize = 6;

pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let mut case = turn.parent.cloned().or_else(|| Some(draw.swarm()?.0))?;
    case.steps.truncate(LONGEST - 3);
    let last = case.steps.pop()?;
    let count = draw.random.random_range(1..=2);
    let others: Vec<Step> = (0..count).map(|_| companion_step(draw, &case.start)).collect();
    if draw.abilities.side.get(COMMAND_LOOP).is_some() {
        // Kills join, and commands see `last-command`, only there.
        case.start.side.set(COMMAND_LOOP, true.into());
    }
    if let Some(repeat) = draw.abilities.repeat.clone()
        && draw.random.random_bool(0.3)
    {
        case.steps.extend([vec![last], others[1..].to_vec(), vec![repeat]].concat());
        return Some((case, Provenance::Guided));
    }
    case.steps.extend(match (draw.random.random_range(0..10), draw.abilities.undo.clone()) {
        (0, _) => vec![last.clone(), last],
        (1..=2, Some(undo)) => vec![last, undo],
        (3, Some(undo)) => vec![last.clone(), undo, last],
        (4, _) => [vec![last], others, vec![draw.step(draw.command, &case.start)]].concat(),
        // What a redo needs before it.
        (5, Some(undo)) => [others, vec![undo, last]].concat(),
        _ => [others, vec![last]].concat(),
    });
    Some((case, Provenance::Guided))
}

fn companion_step(draw: &mut Draw, start: &State) -> Step {
    let chosen = draw.companions.choose_weighted(&mut draw.random, |(_, weight)| *weight);
    draw.step(chosen.map_or(draw.command, |(command, _)| command), start)
}

/// `case` twice in a row, in an editor that joins kills in its command loop.
pub(super) fn twice(case: &Case, abilities: &Abilities) -> Option<Case> {
    abilities.side.get(COMMAND_LOOP)?;
    let mut twice = Case { steps: [&case.steps[..], &case.steps[..]].concat(), ..case.clone() };
    twice.start.side.set(COMMAND_LOOP, true.into());
    Some(twice)
}

/// An undo is worth trying after every case that shows something new.
pub(super) fn with_undo(case: &Case, abilities: &Abilities) -> Option<Case> {
    // An undo that is no command, such as that of the Rhai buffer, is not the user's code.
    let undo = abilities.undo.clone().filter(|undo| undo.command().is_some())?;
    let steps = [&case.steps[..], &[undo]].concat();
    (steps.len() <= LONGEST).then(|| Case { steps, ..case.clone() })
}
