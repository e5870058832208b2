//! Lines of plain words, on which a command and the one that it replaces should agree.

use caretcheck_core::Case;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};
use super::topics::PLAIN_WORDS;

pub(super) const NAME: &str = "words";

pub(super) fn draw(draw: &mut Draw, _: Turn) -> Option<(Case, Provenance)> {
    let random = &mut draw.random;
    // The other texts have indentation, double and trailing blanks, and empty lines.
    let untidiness = if random.random_bool(0.5) { 0.0 } else { 0.3 };
    let mut lines = Vec::new();
    for _ in 0..random.random_range(2..=5) {
        let words =
            if random.random_bool(untidiness / 2.0) { 0 } else { random.random_range(1..=4) };
        let mut line = String::new();
        for place in 0..=words {
            let is_between = place > 0 && place < words;
            let extra = if random.random_bool(untidiness) { random.random_range(1..=2) } else { 0 };
            line += &" ".repeat(usize::from(is_between) + extra);
            if place < words {
                line += PLAIN_WORDS.choose(random)?;
            }
        }
        lines.push(line);
    }
    let start =
        draw.start_in(lines.join("\n").replace(|c| draw.abilities.forbidden.contains(c), " "))?;
    Some((draw.case_from(start), Provenance::Independent))
}
