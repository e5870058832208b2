//! Small changes to a start that showed something new, mostly near its caret.

use caretcheck_core::{Abilities, Case, Domain, Selection, State};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};
use super::placement::{boundaries, caret_places, place};
use super::{Hints, Random, swarm};

const LONGEST: usize = 48;

pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let Some(parent) = turn.parent else { return draw.swarm() };
    let mut start = mutated(&mut draw.random, &parent.start, draw.hints, &draw.abilities)?;
    if draw.random.random_bool(0.4) {
        start = mutated(&mut draw.random, &start, draw.hints, &draw.abilities)?;
    }
    let has_position = draw.command.params.iter().any(|it| it.domain == Some(Domain::Position));
    let keeps_step = parent.steps.len() == 1 && !has_position && draw.random.random_bool(0.75);
    let case = if keeps_step {
        Case { start, ..parent.clone() }
    } else {
        Case { language: parent.language.clone(), ..draw.case_from(start) }
    };
    Some((case, Provenance::Guided))
}

fn mutated(
    random: &mut Random,
    parent: &State,
    hints: &Hints,
    abilities: &Abilities,
) -> Option<State> {
    let places = boundaries(parent.text());
    let first = places
        .choose_weighted(random, |at| 1 + 12 / (2 + at.abs_diff(parent.caret())))
        .ok()
        .copied()?;
    let later = |steps: usize| {
        places.iter().copied().filter(|at| *at >= first).take(steps + 1).last().unwrap_or(first)
    };
    let (end, new) = match random.random_range(0..10) {
        0 => {
            return Some(
                place(random, parent.text().to_owned(), abilities, hints)?
                    .with_side(parent.side.clone()),
            );
        }
        1..=2 => (later(random.random_range(1..=4)), ""),
        3..=4 => (later(1), swarm::fragment(random, hints)),
        5 => (first, parent.slice(first..later(random.random_range(1..=4)))),
        _ => (first, swarm::fragment(random, hints)),
    };
    let text = [parent.split_at(first).0, new, parent.split_at(end).1].concat();
    if new.contains(|c| abilities.forbidden.contains(c))
        || text.chars().count() > LONGEST.max(parent.len_chars())
    {
        return None;
    }
    let pushes_caret = random.random_bool(0.5);
    let moved = |at: usize| {
        if at < end || at == first && !pushes_caret {
            at.min(first)
        } else {
            at - (end - first) + new.chars().count()
        }
    };
    let (whole, lone) = (boundaries(&text), caret_places(&text, abilities.cursor));
    let child = parent.rewritten(text, moved).ok()?;
    let child = child.reselected(child.primary(), Vec::new()).ok()?;
    let fits = match child.primary() {
        Selection { caret, anchor: None } => lone.contains(&caret),
        Selection { caret, anchor: Some(anchor) } => {
            whole.contains(&caret) && whole.contains(&anchor)
        }
    };
    fits.then_some(child)
}
