//! Named properties of one run, for `@ensures`, `assert` and the claims read from docstrings.
//!
//! They look at the primary selection. Where the cursor covers a character, as in Vim, "at the end"
//! means on the last one.

use caretcheck_core::{Difference, MODE, State, chars};
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

pub struct Property {
    pub word: &'static str,
    pub meaning: &'static str,
    /// Takes the states before and after.
    pub holds: fn(&State, &State) -> bool,
}

pub fn property(word: &str) -> Option<&'static Property> {
    all().chain(FOR_CLAIMS).find(|property| property.word == word)
}

pub fn all() -> impl Iterator<Item = &'static Property> {
    PROPERTIES.iter().chain(editing::EDITING)
}

macro_rules! properties {
    ($($word:ident, $meaning:literal, $holds:expr;)*) => {
        &[$(Property { word: stringify!($word), meaning: $meaning, holds: $holds }),*]
    };
}

mod editing;

pub use editing::{distant_lines, distant_words, has_word_ahead, has_word_behind};

/// The words that are also tried undeclared.
pub const PROPERTIES: &[Property] = properties! {
    unchanged, "text and selections stay as they were", State::same_text_and_selections;
    text_unchanged, "the text stays as it was", State::same_text;
    caret_unmoved, "the caret stays where it was", |a, b| b.caret() == a.caret();
    moved_forward, "the caret moves forward", |a, b| b.caret() > a.caret();
    moved_backward, "the caret moves backward", |a, b| b.caret() < a.caret();
    never_backward, "the caret does not move backward", |a, b| b.caret() >= a.caret();
    never_forward, "the caret does not move forward", |a, b| b.caret() <= a.caret();
    same_line, "the caret stays on its line", |a, b| line_number(a) == line_number(b);
    same_length, "the text keeps its length", |a, b| a.len_chars() == b.len_chars();
    same_line_count, "the number of lines stays the same", |a, b| newlines(a.text()) == newlines(b.text());
    same_characters, "the text keeps the same characters", |a, b| same_items(a.text().chars(), b.text().chars());
    same_visible_characters, "the text keeps the same characters, white space aside",
        |a, b| same_items(visible(a), visible(b));
    same_lines, "the text keeps the same lines", same_lines;
    only_removes, "text is only removed", only_removes;
    only_inserts, "text is only inserted", |a, b| is_subsequence(a.text().chars(), b.text().chars());
    only_removes_visible, "text is only removed, white space aside", |a, b| is_subsequence(visible(b), visible(a));
    only_case_changed, "only the case of letters changes", |a, b| folded(a).eq(folded(b));
    only_space_changed, "only white space changes", |a, b| visible(a).eq(visible(b));
    never_lowercases, "no letter is turned to lower case", |a, b| count(b, char::is_lowercase) <= count(a, char::is_lowercase);
    never_uppercases, "no letter is turned to upper case", |a, b| count(b, char::is_uppercase) <= count(a, char::is_uppercase);
    keeps_text_before, "the text before the caret stays", |a, b| b.text().starts_with(around(a).0);
    keeps_text_after, "the text after the caret stays", |a, b| b.text().ends_with(around(a).1);
    keeps_unselected_text, "the text outside the selection stays", |a, b| keeps_outside(a, b, a.primary().range());
    keeps_other_lines, "the other lines stay as they were", keeps_other_lines;
    edit_touches_caret, "what changes touches the caret", edit_touches_caret;
    balanced, "balanced brackets and string quotes stay balanced", balanced;
    at_word_start, "the caret lands at the start of a word", |_, b| word_sides(b, b.caret()) == (false, true);
    at_word_end, "the caret lands at the end of a word", |_, b| word_sides(b, covered_end(b)) == (true, false);
    at_any_word_start, "the caret lands where some editor would start a word", |_, b| is_any_word_edge(b, b.caret(), around(b).1.chars().next());
    at_any_word_end, "the caret lands where some editor would end a word", |_, b| at_any_word_end(b);
    at_line_start, "the caret lands at the start of a line", |_, b| line_before(b).is_empty();
    at_line_end, "the caret lands at the end of a line", at_line_end;
    at_indentation, "the caret lands after its line's indentation", at_indentation;
    at_buffer_start, "the caret lands at the start of the buffer", |_, b| b.caret() == 0;
    at_buffer_end, "the caret lands at the end of the buffer", |_, b| covered_end(b) == b.len_chars();
    has_selection, "there is a selection afterwards", |_, b| b.primary().anchor.is_some();
    no_selection, "there is no selection afterwards", |_, b| b.primary().anchor.is_none();
    selection_holds_caret, "the selection holds the old caret", |a, b| {
        let range = b.primary().range();
        (range.start..=range.end).contains(&a.caret())
    };
    whole_graphemes, "no position falls inside a grapheme or a CRLF", |_, b| {
        b.selections().all(|s| is_boundary(b, s.range().start) && is_boundary(b, s.range().end))
    };
};

/// These pick the runs that a claim speaks of. They are no part of the vocabulary, and no test has them.
const FOR_CLAIMS: &[Property] = properties! {
    __only_reindented, "the text keeps its lines, but not their indentation", |a, b| {
        let trimmed = |state: &'_ State| state.text().split('\n').map(|line| line.trim_start().to_owned()).collect::<Vec<_>>();
        !same_lines(a, b) && same_items(trimmed(a).into_iter(), trimmed(b).into_iter())
    };
    __escapes_moved, "a backslash comes to or leaves a bracket or quote", |a, b| {
        let gained = |part: &str| b.text().matches(part).count() as isize - a.text().matches(part).count() as isize;
        let escaped = |c: &str| gained(&format!("\\{c}"));
        ["(", ")", "[", "]", "{", "}", "\""].into_iter().any(|c| escaped(c) > 0 || escaped(c) < gained(c).min(0))
    };
};

fn around(state: &State) -> (&str, &str) {
    state.split_at(state.caret())
}

fn newlines(text: &str) -> usize {
    text.bytes().filter(|byte| *byte == b'\n').count()
}

fn line_number(state: &State) -> usize {
    newlines(around(state).0)
}

fn line_before(state: &State) -> &str {
    around(state).0.rsplit('\n').next().unwrap_or_default()
}

fn starts_at_line_end(text: &str) -> bool {
    text.is_empty() || text.starts_with('\n') || text.starts_with("\r\n")
}

/// Helix selects back as far as a word's end, where Vim takes its last character too.
fn at_any_word_end(state: &State) -> bool {
    let ends_at = |at| is_any_word_edge(state, at, state.split_at(at).0.chars().next_back());
    ends_at(covered_end(state)) || state.primary().is_backward() && ends_at(state.caret())
}

/// The position after the character that the cursor covers, or else the caret.
fn covered_end(state: &State) -> usize {
    let (selection, ahead) = (state.primary(), around(state).1);
    let covers =
        state.cursor_covers_character() && (selection.anchor.is_none() || selection.is_backward());
    let covered = ahead.graphemes(true).next().filter(|_| covers && !starts_at_line_end(ahead));
    state.caret() + covered.map_or(0, |grapheme| grapheme.chars().count())
}

/// To an editor that knows only LF, the end of a CRLF line is between the two. That counts too.
fn at_line_end(_: &State, after: &State) -> bool {
    starts_at_line_end(after.split_at(covered_end(after)).1) || starts_at_line_end(around(after).1)
}

fn at_indentation(_: &State, after: &State) -> bool {
    let is_blank = |c| c == ' ' || c == '\t';
    let mut line =
        line_before(after).chars().chain(around(after).1.chars().take_while(|c| *c != '\n'));
    // A blank line has no such place, so any will do.
    line.all(char::is_whitespace)
        || line_before(after).chars().all(char::is_whitespace)
            && !around(after).1.starts_with(is_blank)
}

/// Whether the characters before and after a position belong to words.
fn word_sides(state: &State, position: usize) -> (bool, bool) {
    let (behind, ahead) = state.split_at(position);
    let base_behind = behind.chars().rfind(|c| !chars::is_mark(*c));
    (base_behind.is_some_and(chars::is_word), ahead.starts_with(chars::is_word))
}

/// Editors disagree on what a word is, and many stop at the ends of lines. But none has an edge
/// between two lower-case ASCII letters, or takes the `inner` white space for a word.
fn is_any_word_edge(after: &State, position: usize, inner: Option<char>) -> bool {
    let ((behind, ahead), plain) = (after.split_at(position), |c: char| c.is_ascii_lowercase());
    let in_word = behind.ends_with(plain) && ahead.starts_with(plain);
    line_before(after).is_empty()
        || at_line_end(after, after)
        || !in_word && !inner.is_some_and(char::is_whitespace)
}

fn is_boundary(state: &State, position: usize) -> bool {
    let text = state.text();
    GraphemeCursor::new(state.char_to_byte(position), text.len(), true)
        .is_boundary(text, 0)
        .unwrap_or(true)
}

fn visible(state: &State) -> impl Iterator<Item = char> {
    state.text().chars().filter(|c| !c.is_whitespace())
}

fn count(state: &State, class: fn(char) -> bool) -> usize {
    state.text().chars().filter(|c| class(*c)).count()
}

/// Down, up and down again, so that `ẞ`, `ß` and `SS` meet. Editors differ on the dot of `İ`.
fn folded(state: &State) -> impl Iterator<Item = char> {
    let lower = state.text().chars().flat_map(char::to_lowercase);
    lower.flat_map(char::to_uppercase).flat_map(char::to_lowercase).filter(|c| *c != '\u{307}')
}

fn same_items<T: Ord>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> bool {
    let (mut a, mut b): (Vec<T>, Vec<T>) = (a.collect(), b.collect());
    a.sort_unstable();
    b.sort_unstable();
    a == b
}

/// The edge of a block can cut through a tab or a wide character, whose other part becomes spaces.
fn only_removes(before: &State, after: &State) -> bool {
    is_subsequence(after.text().chars(), before.text().chars())
        || before.side.get(MODE).is_some_and(|mode| mode.as_text() == Some("visual-block"))
            && is_subsequence(visible(after), visible(before))
}

/// A final newline may count as ending the last line or as starting an empty one.
fn same_lines(before: &State, after: &State) -> bool {
    fn split(state: &State) -> impl Iterator<Item = &str> {
        state.text().split('\n').map(|line| line.trim_end_matches('\r'))
    }
    same_items(split(before), split(after))
        || same_items(before.text().lines(), after.text().lines())
        || same_items(split(before), after.text().lines())
}

fn is_subsequence(
    mut part: impl Iterator<Item = char>,
    mut whole: impl Iterator<Item = char>,
) -> bool {
    part.all(|wanted| whole.any(|c| c == wanted))
}

fn keeps_outside(before: &State, after: &State, range: std::ops::Range<usize>) -> bool {
    let (head, tail) = (before.split_at(range.start).0, before.split_at(range.end).1);
    after.text().strip_prefix(head).is_some_and(|rest| rest.ends_with(tail))
}

/// The line breaks around the caret's line may go with it.
fn keeps_other_lines(before: &State, after: &State) -> bool {
    let (behind, ahead) = around(before);
    let head = behind.rsplit_once('\n').map_or("", |(head, _)| head.trim_end_matches('\r'));
    let tail = ahead.split_once('\n').map_or("", |(_, tail)| tail);
    after.text().strip_prefix(head).is_some_and(|rest| rest.ends_with(tail))
}

/// A last backslash unbalances nothing, but would escape whatever is put after it. So it is allowed
/// afterwards, where it is given a newline to escape, and nothing is asked of a text that had one.
fn balanced(before: &State, after: &State) -> bool {
    before.same_text(after)
        || !before.syntax().is_balanced(before.text())
        || after.syntax().is_balanced(&format!("{}\n", after.text()))
}

/// True when some way to read the change as one replacement has the caret in or beside it.
fn edit_touches_caret(before: &State, after: &State) -> bool {
    let change = Difference::between(before.text(), after.text());
    let same_tail = before
        .text()
        .chars()
        .rev()
        .zip(after.text().chars().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let earliest =
        (before.len_chars() - same_tail).saturating_sub(change.old_range().len()).min(change.start);
    before.same_text(after) || (earliest..=change.old_range().end).contains(&before.caret())
}
