//! Small changes to a start that showed something new, mostly near its caret.

use caretcheck_core::{Case, Cursor, Domain, MODE, Selection, Side, State};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};
use super::placement::{boundaries, caret_places, cursor_in, ended, held};
use super::swarm;

const LONGEST: usize = 48;

pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let Some(parent) = turn.parent else { return draw.swarm() };
    let mut start = mutated(draw, &parent.start)?;
    if draw.random.random_bool(0.4) {
        start = mutated(draw, &start)?;
    }
    Some((child(draw, parent, start, 0.75), Provenance::Guided))
}

/// A smaller change, after which the command is likely still to do what it did in `parent`.
pub(super) fn near(draw: &mut Draw, parent: &Case) -> Option<Case> {
    let start = mutated(draw, &parent.start)?;
    Some(child(draw, parent, start, 0.85))
}

/// A case from `start`, which has the steps of `parent` with this `chance`.
fn child(draw: &mut Draw, parent: &Case, start: State, chance: f64) -> Case {
    let has_position = draw.command.params.iter().any(|it| it.domain == Some(Domain::Position));
    let is_plain = parent.steps.len() == 1 || !draw.command.needs.is_empty();
    if is_plain && !has_position && draw.random.random_bool(chance) {
        return Case { start, ..parent.clone() };
    }
    Case { language: parent.language.clone(), ..draw.case_from(start) }
}

fn mutated(draw: &mut Draw, parent: &State) -> Option<State> {
    let Draw { random, hints, abilities, .. } = draw;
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
            let moved = draw.start_in(parent.text().to_owned())?;
            let kept: Side = parent
                .side
                .iter()
                .filter(|(key, _)| *key != MODE)
                .map(|(key, value)| (key, value.clone()))
                .collect();
            return Some(moved.clone().with_side(kept.overlaid(&moved.side)));
        }
        1..=2 => (later(random.random_range(1..=4)), ""),
        3..=4 => (later(1), swarm::fragment(random, hints)),
        5 => (first, parent.slice(first..later(random.random_range(1..=4)))),
        _ => (first, swarm::fragment(random, hints)),
    };
    let text = [parent.split_at(first).0, new, parent.split_at(end).1].concat();
    let text = ended(text, abilities.cursor);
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
    let (whole, lone) =
        (boundaries(&text), caret_places(&text, cursor_in(&parent.side, abilities.cursor)));
    let child = parent.rewritten(text, moved).ok()?;
    let child =
        child.reselected(held(child.primary(), child.text(), abilities.cursor), Vec::new()).ok()?;
    let fits = match child.primary() {
        Selection { caret, anchor: None } => lone.contains(&caret),
        Selection { caret, anchor: Some(anchor) } => {
            let is_holdable = caret != anchor || abilities.cursor == Cursor::BetweenCharacters;
            is_holdable && whole.contains(&caret) && whole.contains(&anchor)
        }
    };
    fits.then_some(child)
}
