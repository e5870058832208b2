//! Every tiny buffer over a small alphabet with every caret, the shortest first.

use caretcheck_core::{Case, Cursor, Selection, State};

use super::draw::{Draw, Provenance, Turn};
use super::placement;

pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let mut start = nth(turn.index, &alphabet(draw), draw.abilities.cursor)?;
    if !draw.command.modes.is_empty() && draw.command.modes.iter().all(|mode| mode != "normal") {
        start = draw.start_in(start.text().to_owned())?;
    }
    Some((draw.case_from(start), Provenance::Guided))
}

fn alphabet(Draw { material, hints, abilities, .. }: &Draw) -> Vec<char> {
    let mentioned = "()\"1A\t_'"
        .chars()
        .filter(|c| hints.mentions_class(*c))
        .chain(hints.special.iter().copied());
    let chosen = "a \n".chars().chain(mentioned.chain(['.']).take(2));
    let mut letters: Vec<char> = if material.alphabet.is_empty() {
        chosen.collect()
    } else {
        material.alphabet.chars().collect()
    };
    let mut seen = std::collections::BTreeSet::new();
    letters.retain(|c| !abilities.forbidden.contains(*c) && seen.insert(*c));
    letters
}

/// With one letter, the enumeration would reach long texts quickly.
const LONGEST: u32 = 40;

/// None for a caret that the editor cannot have.
fn nth(mut index: u64, alphabet: &[char], cursor: Cursor) -> Option<State> {
    let base = alphabet.len() as u64;
    for len in 0..LONGEST {
        let carets = u64::from(len) + 1;
        let states = base.saturating_pow(len).saturating_mul(carets);
        if index < states {
            let digits = std::iter::successors(Some(index / carets), |rest| rest.checked_div(base));
            let text: String =
                digits.take(len as usize).map(|digit| alphabet[(digit % base) as usize]).collect();
            let text = placement::ended(text, cursor);
            let caret = (index % carets) as usize;
            placement::caret_places(&text, cursor).contains(&caret).then_some(())?;
            return State::new(text, Selection::at(caret)).ok();
        }
        index -= states;
    }
    None
}
