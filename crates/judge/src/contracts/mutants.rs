//! Wrong results made on purpose, to see whether a contract checks anything.

use caretcheck_core::{Selection, State};

use crate::judged_case::JudgedCase;

/// Results that differ from `judged_case`'s in every way that a docstring may speak of.
pub(super) fn mutants(judged_case: &JudgedCase) -> Vec<JudgedCase> {
    let JudgedCase { before, after, .. } = judged_case;
    let (selection, end) = (after.primary(), after.len_chars());
    let toggled = Selection { anchor: selection.anchor.xor(Some(0)), ..selection };
    let moved = [0, end].map(|caret| Selection { caret, ..selection });
    let reselected = moved.into_iter().chain([toggled]);
    let states = reselected
        .filter_map(|selection| after.reselected(selection, Vec::new()).ok())
        .chain(nudged(after))
        .chain(with_stray_letter(after))
        .chain(after.rewritten("", |_| 0).ok())
        .chain([before.clone(), after.clone().with_side(before.side.clone())]);
    states
        .filter(|state| state != after)
        .map(|after| JudgedCase { after, ..judged_case.clone() })
        .collect()
}

/// With the caret one character back, or on.
fn nudged(state: &State) -> impl Iterator<Item = State> {
    let carets = state.caret().checked_sub(1).into_iter().chain([state.caret() + 1]);
    carets.filter_map(|caret| {
        state.reselected(Selection { caret, ..state.primary() }, Vec::new()).ok()
    })
}

fn with_stray_letter(state: &State) -> Option<State> {
    let at = state.len_chars() / 2;
    let (head, tail) = state.split_at(at);
    let moved = |position| position + usize::from(position > at);
    state.rewritten(format!("{head}k{tail}"), moved).ok()
}
