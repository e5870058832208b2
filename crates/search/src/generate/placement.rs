//! Where carets and selections go: often on the boundaries where commands go wrong, and never inside
//! a grapheme, where no editor puts one.

use caretcheck_core::{Abilities, Cursor, MODE, Selection, Side, State, Value, chars};
use rand::RngExt;
use rand::seq::IndexedRandom;
use unicode_segmentation::UnicodeSegmentation;

use super::{Hints, Random};

/// The grapheme boundaries of `text`, in chars, both ends included.
pub(crate) fn boundaries(text: &str) -> Vec<usize> {
    if text.bytes().all(|byte| byte.is_ascii() && byte != b'\r') {
        return (0..=text.len()).collect();
    }
    let ends = text.graphemes(true).scan(0, |at, grapheme| {
        *at += grapheme.chars().count();
        Some(*at)
    });
    std::iter::once(0).chain(ends).collect()
}

/// `text` with a final line end, if the editor cannot do without one.
pub(super) fn ended(mut text: String, cursor: Cursor) -> String {
    if cursor == Cursor::SelectingChar && !text.ends_with('\n') {
        text += if chars::has_only_crlf(&text) { "\r\n" } else { "\n" };
    }
    text
}

/// Where a lone caret can be.
pub(super) fn caret_places(text: &str, cursor: Cursor) -> Vec<usize> {
    let mut places = boundaries(text);
    if cursor == Cursor::OnCharacter {
        let chars: Vec<char> = text.chars().collect();
        let ends_line = |at: usize| chars.get(at).is_none_or(|c| *c == '\n');
        places.retain(|&at| !ends_line(at) || at == 0 || ends_line(at - 1));
    }
    if cursor == Cursor::SelectingChar {
        places.pop();
    }
    places
}

/// A start in `mode`, for a command that says in which modes it runs.
pub(super) fn place_in_mode(
    random: &mut Random,
    text: String,
    cursor: Cursor,
    mode: &str,
) -> Option<State> {
    let chars: Vec<char> = text.chars().collect();
    let mut side = Side::default();
    // A start with no mode is in one of these two, by whether it has a selection.
    if !matches!(mode, "normal" | "visual") {
        side.set(MODE, mode.into());
    }
    let selection = if mode.starts_with("visual") {
        let mut places = boundaries(&text);
        let anchor = position(random, &places, &chars)?;
        places.retain(|at| *at != anchor);
        held(Selection::new(anchor, position(random, &places, &chars)?), &text, cursor)
    } else {
        Selection::at(position(random, &caret_places(&text, cursor_in(&side, cursor)), &chars)?)
    };
    Some(State::new(text, selection).ok()?.with_side(side))
}

/// While typing, a cursor that was on a character is between two.
pub(super) fn cursor_in(side: &Side, usual: Cursor) -> Cursor {
    let is_typing = matches!(side.get(MODE).and_then(Value::as_text), Some("insert" | "replace"));
    if is_typing && usual == Cursor::OnCharacter { Cursor::BetweenCharacters } else { usual }
}

/// Where the cursor covers a character, a selection of just that one has no direction.
pub(super) fn held(selection: Selection, text: &str, cursor: Cursor) -> Selection {
    let range = selection.range();
    let is_single = || boundaries(text).iter().filter(|at| range.contains(at)).count() == 1;
    if cursor.is_selection() && is_single() {
        return Selection::at(range.start);
    }
    if cursor == Cursor::OnCharacter && selection.is_backward() && is_single() {
        return Selection::new(range.start, range.end);
    }
    selection
}

pub(super) fn place(
    random: &mut Random,
    text: String,
    abilities: &Abilities,
    hints: &Hints,
) -> Option<State> {
    let chars: Vec<char> = text.chars().collect();
    let (places, lone) = (boundaries(&text), caret_places(&text, abilities.cursor));
    let selecting = if !abilities.selections {
        0.0
    } else if hints.reads_selection || abilities.cursor.is_selection() {
        0.5
    } else {
        0.1
    };
    let selection = |random: &mut Random| {
        if !random.random_bool(selecting) {
            return position(random, &lone, &chars).map(Selection::at);
        }
        let selection =
            Selection::new(position(random, &places, &chars)?, position(random, &places, &chars)?);
        let holdable = abilities.cursor == Cursor::BetweenCharacters && abilities.empty_selections
            || !selection.range().is_empty();
        if holdable {
            Some(held(selection, &text, abilities.cursor))
        } else {
            position(random, &lone, &chars).map(Selection::at)
        }
    };
    let primary = selection(random)?;
    let mut others: Vec<Selection> = Vec::new();
    let several = if abilities.cursor.is_selection() { 0.25 } else { 0.05 };
    if abilities.several_carets && random.random_bool(several) {
        for _ in 0..random.random_range(1..=2) {
            let apart = |new: &Selection, old: &Selection| {
                new.range().start > old.range().end || old.range().start > new.range().end
            };
            let further = selection(random)
                .filter(|new| apart(new, &primary) && others.iter().all(|old| apart(new, old)));
            others.extend(further);
        }
    }
    State::with_selections(text, primary, others).ok()
}

fn position(random: &mut Random, places: &[usize], chars: &[char]) -> Option<usize> {
    let sides = |at: usize| (at.checked_sub(1).map(|at| chars[at]), chars.get(at).copied());
    let weight = |at: &usize| match sides(*at) {
        (Some(a), Some(b)) if a.is_lowercase() && b.is_lowercase() => 2,
        (None, _) | (_, None) => 4,
        _ => 3,
    };
    places.choose_weighted(random, weight).ok().copied()
}
