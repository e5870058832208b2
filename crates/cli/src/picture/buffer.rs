//! One state as pieces.

use std::collections::BTreeMap;
use std::ops::Range;

use caretcheck_core::{State, chars};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Piece(pub String, pub Vec<Mark>);

/// The names are the classes of the HTML report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mark {
    /// These five have no text, and stand between characters.
    Caret,
    ExtraCaret,
    StartCaret,
    SelectionStart,
    SelectionEnd,
    Selected,
    /// Under a block cursor.
    Covered,
    Removed,
    Inserted,
    /// Stands for what cannot be seen, or was left out.
    Symbol,
    /// A command, or the words of a docstring that a finding quotes.
    Stressed,
    Trouble,
}

/// How many chars of a long buffer are shown on each side of a caret, an anchor or a change.
const CONTEXT: usize = 160;

/// `changed` has the chars that get its mark. `from` is where a motion began.
pub(super) fn draw(
    state: &State,
    changed: (&[Range<usize>], Mark),
    from: Option<usize>,
) -> Vec<Piece> {
    let between = marks_between(state, from);
    let changed_ranges = changed.0.iter().filter(|range| !range.is_empty());
    let mut notable: Vec<usize> = between.keys().copied().collect();
    notable.extend(changed_ranges.flat_map(|range| [range.start, range.end]));
    notable.sort_unstable();
    let is_shown = |at: usize| {
        let next = notable.get(notable.partition_point(|near| near + CONTEXT < at));
        state.len_chars() <= 3 * CONTEXT || next.is_some_and(|near| *near <= at + CONTEXT)
    };
    let covered = state.cursor_covers_character().then(|| {
        let primary = state.primary();
        primary.caret - usize::from(primary.anchor.is_some_and(|anchor| anchor < primary.caret))
    });

    let (mut pieces, mut skipping) = (Vec::new(), false);
    for (at, c) in state.text().chars().map(Some).chain([None]).enumerate() {
        let here = between.get(&at).into_iter().flatten();
        pieces.extend(here.map(|mark| Piece(String::new(), vec![*mark])));
        let Some(c) = c else { break };
        let was_skipping = std::mem::replace(&mut skipping, !is_shown(at));
        if skipping {
            pieces.extend((!was_skipping).then(|| Piece(" … ".into(), vec![Mark::Symbol])));
            continue;
        }
        let marks = [
            (Mark::Selected, state.selections().any(|selection| selection.range().contains(&at))),
            (Mark::Covered, covered == Some(at)),
            (changed.1, changed.0.iter().any(|range| range.contains(&at))),
        ];
        let marks: Vec<Mark> = marks.iter().filter(|(_, has)| *has).map(|it| it.0).collect();
        if c == ' ' && at + 1 == state.len_chars() {
            // Nothing follows it to show that it is there.
            pieces.push(Piece("·".into(), [marks, vec![Mark::Symbol]].concat()));
        } else {
            push_char(&mut pieces, c, marks);
        }
    }
    pieces
}

/// By position, in the order in which they are written.
fn marks_between(state: &State, from: Option<usize>) -> BTreeMap<usize, Vec<Mark>> {
    let mut between: BTreeMap<usize, Vec<Mark>> =
        from.into_iter().map(|at| (at, vec![Mark::StartCaret])).collect();
    for (selection, is_primary) in state.in_text_order() {
        let (range, has_anchor) = (selection.range(), selection.anchor.is_some());
        let marks = [
            has_anchor.then_some((range.start, Mark::SelectionStart)),
            Some((selection.caret, if is_primary { Mark::Caret } else { Mark::ExtraCaret })),
            has_anchor.then_some((range.end, Mark::SelectionEnd)),
        ];
        for (at, mark) in marks.into_iter().flatten() {
            between.entry(at).or_default().push(mark);
        }
    }
    between
}

fn push_char(pieces: &mut Vec<Piece>, c: char, marks: Vec<Mark>) {
    let mut push = |text: &str, marks: Vec<Mark>| match pieces.last_mut() {
        Some(Piece(last, same)) if *same == marks => last.push_str(text),
        _ => pieces.push(Piece(text.to_owned(), marks)),
    };
    if c == '\n' {
        push("↵", [marks, vec![Mark::Symbol]].concat());
        push("\n", Vec::new());
    } else if chars::is_hidden(c) || chars::is_accent(c) {
        let mut escape = String::new();
        chars::push_escaped(&mut escape, c);
        push(&escape, [marks, vec![Mark::Symbol]].concat());
    } else {
        push(c.encode_utf8(&mut [0; 4]), marks);
    }
}
