//! The words for what editing commands have in common, such as losing no text.
//!
//! A "letter" here is a letter or a digit. The rest is white space, or a possible delimiter.

use std::ops::Range;

use caretcheck_core::{CLIPBOARD, MODE, REGISTERS, State, Value};

use super::{Property, around, folded, is_subsequence, line_number, same_items};
use crate::reshape::{FAR_AFTER, FAR_BEFORE};

pub(super) const EDITING: &[Property] = properties! {
    nothing_lost, "no letter or digit is lost", |a, b| is_subsequence(letters(a.text()), letters(b.text()));
    same_letters, "no letter or digit is lost or doubled", |a, b| same_items(letters(a.text()), letters(b.text()));
    only_inserts_visible, "text is only inserted, white space aside", |a, b| is_subsequence(visible(a.text()), visible(b.text()));
    only_delimiters_changed, "only punctuation and white space change", |a, b| letters(a.text()).eq(letters(b.text()));
    only_brackets_changed, "only brackets and quotes change", |a, b| unbracketed(a).eq(unbracketed(b));
    same_spelling, "only case, punctuation and white space change",
        |a, b| folded(a).filter(|c| c.is_alphanumeric()).eq(folded(b).filter(|c| c.is_alphanumeric()));
    keeps_words_apart, "no words that white space parted are run together", keeps_words_apart;
    keeps_unselected_lines, "the lines that the selection does not reach into stay as they were", keeps_unselected_lines;
    caret_keeps_its_letter, "as many letters and digits stand before the caret", |a, b| letters(around(a).0).count() == letters(around(b).0).count();
    keeps_distant_words, "words beyond the two nearest on each side survive", |a, b| survive(distant_words(a), b);
    keeps_distant_lines, "lines beyond the nearest on each side survive", |a, b| survive(distant_lines(a), b);
    keeps_distant_paragraphs, "the paragraphs that `surrounded` adds stay, with the selection between them", keeps_distant_paragraphs;
    progresses_forward, "the caret moves forward while there is a word ahead", |a, b| b.caret() > a.caret() || !has_word_ahead(a);
    progresses_backward, "the caret moves backward while there is a word behind", |a, b| b.caret() < a.caret() || !has_word_behind(a);
    moved_down, "the caret moves to a later line", |a, b| line_number(b) > line_number(a);
    moved_up, "the caret moves to an earlier line", |a, b| line_number(b) < line_number(a);
    skips_no_word, "the caret passes no whole word that stands between blanks", skips_no_word;
    lines_moved_down, "the line or the selected lines trade places with the line below", |a, b| {
        rearranged(a, b, |lines, own| lines.get_mut(own.start..own.end + 1).map(|it| it.rotate_right(1)))
    };
    lines_moved_up, "the line or the selected lines trade places with the line above", |a, b| {
        rearranged(a, b, |lines, own| lines.get_mut(own.start.checked_sub(1)?..own.end).map(|it| it.rotate_left(1)))
    };
    lines_doubled, "the line or the selected lines are there twice", |a, b| {
        rearranged(a, b, |lines, own| lines.get(own.clone()).map(<[_]>::to_vec).map(|copy| _ = lines.splice(own.end..own.end, copy)))
    };
    selection_grows, "the selection holds all of the old one", |a, b| {
        let (old, new) = (a.primary().range(), b.primary().range());
        old.is_empty() || new.start <= old.start && old.end <= new.end
    };
    same_text_selected, "the same text is selected, white space aside",
        |a, b| visible(a.slice(a.primary().range())).eq(visible(b.slice(b.primary().range())));
    removes_selection, "just the selected text is removed, white space aside", |a, b| {
        let range = a.primary().range();
        visible(a.split_at(range.start).0).chain(visible(a.split_at(range.end).1)).eq(visible(b.text()))
    };
    wraps_selection, "text is added only at the two ends of the selection, white space aside", wraps_selection;
    clipboard_has_removed, "the clipboard holds what was removed, white space aside", clipboard_has_removed;
    clipboard_unchanged, "the clipboard stays as it was", |a, b| a.side.get(CLIPBOARD) == b.side.get(CLIPBOARD);
    registers_unchanged, "the named registers stay as they were", |a, b| a.side.get(REGISTERS) == b.side.get(REGISTERS);
    mode_unchanged, "the mode stays as it was", |a, b| a.side.get(MODE) == b.side.get(MODE);
};

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}

fn unbracketed(state: &State) -> impl Iterator<Item = char> {
    state.text().chars().filter(|c| !"()[]{}\"'`".contains(*c))
}

fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Whether a word starts after the next white space.
pub fn has_word_ahead(state: &State) -> bool {
    around(state).1.split_once(char::is_whitespace).is_some_and(|(_, rest)| has_letter(rest))
}

pub fn has_word_behind(state: &State) -> bool {
    around(state).0.rsplit_once(char::is_whitespace).is_some_and(|(rest, _)| has_letter(rest))
}

fn keeps_words_apart(before: &State, after: &State) -> bool {
    let pieces: Vec<String> =
        before.text().split_whitespace().map(|it| letters(it).collect()).collect();
    let mut words = after.text().split(|c: char| !c.is_alphanumeric());
    words.all(|word| word.is_empty() || pieces.iter().any(|piece| piece.contains(word)))
}

/// A selection that ends at the start of a line does not reach into it.
fn keeps_unselected_lines(before: &State, after: &State) -> bool {
    let range = before.primary().range();
    let head = before.split_at(range.start).0.trim_end_matches(|c| c != '\n');
    let last = range.end - usize::from(!range.is_empty());
    let tail = before.split_at(last).1.trim_start_matches(|c| c != '\n');
    after.text().strip_prefix(head).is_some_and(|rest| rest.ends_with(tail))
}

fn wraps_selection(before: &State, after: &State) -> bool {
    let range = before.primary().range();
    let parts =
        [before.split_at(range.start).0, before.slice(range.clone()), before.split_at(range.end).1];
    let [head, selected, tail] = parts.map(|it| visible(it).collect::<String>());
    let all: String = visible(after.text()).collect();
    let middle = all.strip_prefix(&head).and_then(|rest| rest.strip_suffix(&tail));
    middle.is_some_and(|middle| middle.contains(&selected))
}

fn skips_no_word(before: &State, after: &State) -> bool {
    let (from, to) = (before.caret(), after.caret().min(before.len_chars()));
    let mut pieces = before.slice(from.min(to)..from.max(to)).split(char::is_whitespace);
    // The first and the last may be parts of words.
    pieces.next_back();
    !pieces.skip(1).any(has_letter)
}

/// Whether `after` has the lines that `change` makes of those of `before`, but for their indentation
/// and for empty ones at the end. It gets the lines that the selection touches, and gives none
/// where it cannot be made, so that nothing is asked.
fn rearranged(
    before: &State,
    after: &State,
    change: fn(&mut Vec<&str>, Range<usize>) -> Option<()>,
) -> bool {
    let range = before.primary().range();
    let line_at = |at| before.split_at(at).0.matches('\n').count();
    let own = line_at(range.start)..line_at(range.end - usize::from(!range.is_empty())) + 1;
    let mut lines: Vec<&str> = before.text().lines().map(str::trim).collect();
    let actual: Vec<&str> = after.text().lines().map(str::trim).collect();
    change(&mut lines, own).is_none() || lines.join("\n").trim_end() == actual.join("\n").trim_end()
}

/// The two ends of the text that `keeps_distant_words` protects.
pub fn distant_words(state: &State) -> (&str, &str) {
    beyond(state, char::is_whitespace, 2)
}

/// The same for `keeps_distant_lines`.
pub fn distant_lines(state: &State) -> (&str, &str) {
    beyond(state, |c| c == '\n', 1)
}

/// Cuts the text at each `separator`. Gives what lies beyond the pieces that the selection touches,
/// and beyond `near` further pieces with a letter on each side.
fn beyond(state: &State, separator: fn(char) -> bool, near: usize) -> (&str, &str) {
    let range = state.primary().range();
    let (mut head, mut tail) = (state.split_at(range.start).0, state.split_at(range.end).1);
    head = head.rsplit_once(separator).unwrap_or_default().0;
    tail = tail.split_once(separator).unwrap_or_default().1;
    for _ in 0..near {
        let to_letter = |c: char| !c.is_alphanumeric();
        head = head.trim_end_matches(to_letter).rsplit_once(separator).unwrap_or_default().0;
        tail = tail.trim_start_matches(to_letter).split_once(separator).unwrap_or_default().1;
    }
    (head, tail)
}

fn survive((head, tail): (&str, &str), after: &State) -> bool {
    let [head, tail, all] = [head, tail, after.text()].map(|it| letters(it).collect::<String>());
    all.strip_prefix(&head).is_some_and(|rest| rest.ends_with(&tail))
}

fn keeps_distant_paragraphs(_: &State, after: &State) -> bool {
    let range = after.primary().range();
    let (head, tail) = (after.split_at(range.start).0, after.split_at(range.end).1);
    head.starts_with(FAR_BEFORE[0].trim_end()) && tail.ends_with(FAR_AFTER[1].trim_start())
}

/// Where one stretch was removed, putting the clipboard there must give the old text. Where several
/// were, as by a kill that spares brackets, it must have their letters.
fn clipboard_has_removed(before: &State, after: &State) -> bool {
    let clipboard = after.side.get(CLIPBOARD).and_then(Value::as_text).unwrap_or_default();
    let [old, new, held] =
        [before.text(), after.text(), clipboard].map(|it| visible(it).collect::<Vec<_>>());
    let Some(removed) = old.len().checked_sub(new.len()) else { return false };
    let same_head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let mut places = new.len() - same_tail..=same_head;
    if removed == 0 {
        old == new
    } else if places.is_empty() {
        same_items(letters(before.text()), letters(after.text()).chain(letters(clipboard)))
    } else {
        places.any(|at| old[at..at + removed] == held)
    }
}

#[cfg(test)]
mod tests {
    use caretcheck_core::{Selection, Side};

    use super::*;

    /// `|` is the caret, `^` the anchor, and what follows `@` the clipboard.
    fn state(written: &str) -> State {
        let (marked, clipboard) = written.split_once('@').unwrap_or((written, ""));
        let place = |mark, other| marked.replace(other, "").find(mark);
        let selection = Selection { caret: place('|', '^').unwrap(), anchor: place('^', '|') };
        let side: Side = [(CLIPBOARD, clipboard.into())].into_iter().collect();
        State::new(marked.replace(['|', '^'], ""), selection).unwrap().with_side(side)
    }

    #[track_caller]
    fn check(word: &str, before: &str, holds: &[&str], fails: &[&str]) {
        let word = super::super::property(word).unwrap();
        for (afters, expected) in [(holds, true), (fails, false)] {
            for after in afters {
                assert_eq!((word.holds)(&state(before), &state(after)), expected, "{after}");
            }
        }
    }

    #[test]
    fn letters_are_neither_lost_nor_doubled() {
        check("nothing_lost", "|a, b", &["|a x b"], &["|a,"]);
        check("same_letters", "|a, b", &["|b a"], &["|a, b b"]);
        check("only_delimiters_changed", "(|a) b", &["(|a b)"], &["(|b a)", "(|a)"]);
        check("only_brackets_changed", "(|a ) b", &["(|a  b)"], &["(|a b )"]);
        check("same_spelling", "|oneTwo", &["|ONE_TWO"], &["|one"]);
    }

    #[test]
    fn only_near_text_may_go() {
        check("keeps_distant_words", "a b c d|d e f g", &["a |g"], &["|b c dd e f g", "a b c |"]);
        check("keeps_distant_lines", "a\nb\n\nc|\nd\ne", &["a\n|\ne"], &["a\nb\n\nc|\nd"]);
    }

    #[test]
    fn a_motion_may_rest_only_on_the_last_word() {
        check("progresses_forward", "|a b", &["a| b"], &["|a b"]);
        check("progresses_forward", "a |b .", &["a |b ."], &[]);
        check("progresses_backward", "a b|", &["a |b"], &["a b|"]);
    }

    #[test]
    fn words_and_lines_keep_to_themselves() {
        check("keeps_words_apart", "|a\nb(c)", &["b(c)\n|a", "|a bc"], &["|ab(c)\n"]);
        check("keeps_unselected_lines", "a\n^b\n|c", &["a\n#b\n|c"], &["a\n#b\n#|c", "#a\n#b\n|c"]);
        check("caret_keeps_its_letter", "a|b", &["# a|b"], &["|# ab"]);
        check("same_text_selected", "^a |b", &["b ^a|"], &["^b |a"]);
    }

    #[test]
    fn a_motion_by_words_visits_each() {
        check("skips_no_word", "|a b c", &["a |b c", "a b| c"], &["a b |c"]);
        check("skips_no_word", "a + b|", &["a| + b", "|a + b"], &[]);
    }

    #[test]
    fn lines_move_by_one_or_are_doubled() {
        check("lines_moved_down", "|\nb\nc", &["b\n|\nc", "b\n  |\nc\n"], &["|\nb\nc", "b\nc\n|"]);
        check("lines_moved_down", "a\n|b\n", &["a\n|b\n", "|"], &[]);
        check("lines_moved_up", "a\n^b\nc\n|d", &["|b\nc\na\nd"], &["|b\nc\nd\na"]);
        check("lines_doubled", "a\n|b", &["a\nb\n|b", "a\n|b\nb\n"], &["a\n|bb"]);
    }

    #[test]
    fn selections_grow_or_go() {
        check("selection_grows", "a^b|c", &["^abc|", "a^b|c"], &["ab^c|"]);
        check(
            "wraps_selection",
            "a ^b|c",
            &["a |(b)c", "a <i>\n b\n</i>|c"],
            &["a |(bc)", "|(a b)c"],
        );
        check("removes_selection", "a ^b| c", &["a |c"], &["a |", "a b| c"]);
    }

    #[test]
    fn a_kill_can_be_yanked_back() {
        check(
            "clipboard_has_removed",
            "ab cd|",
            &["|@ab cd", "ab |@cd", "abcd|"],
            &["|@cd ab", "ab |"],
        );
        check("clipboard_has_removed", "|a) b", &["|)@ab"], &["|)@a"]);
    }
}
