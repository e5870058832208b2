//! What editors do of their own accord around an edit. A command's prose seldom mentions it, so a
//! run that shows one of these is not held against that prose.

use caretcheck_core::{Cursor, State};

const PAIRS: [&str; 6] = ["()", "[]", "{}", "\"\"", "''", "``"];

pub(super) fn shows_one(before: &State, after: &State, cursor: Cursor) -> bool {
    cursor.is_selection() && made_room_for_cursor(before, after)
        || deleted_empty_pair(before, after)
        || trimmed_broken_line(before, after)
        || reindented_after_removing(before, after)
}

/// `|a` becomes `|\n`: a cursor that is a selection needs a character to be on.
fn made_room_for_cursor(before: &State, after: &State) -> bool {
    !before.text().ends_with('\n') && after.text().ends_with('\n')
}

/// `(|)` becomes `|`.
fn deleted_empty_pair(before: &State, after: &State) -> bool {
    let (head, tail) = before.split_at(before.caret());
    PAIRS.iter().any(|pair| {
        let (open, close) = pair.split_at(1);
        head.strip_suffix(open).zip(tail.strip_prefix(close)) == Some(after.split_at(after.caret()))
    })
}

/// `a |b` becomes `a\n|b`, perhaps indented.
fn trimmed_broken_line(before: &State, after: &State) -> bool {
    let is_blank = |c: char| c.is_whitespace() && !"\r\n".contains(c);
    let (head, tail) = before.split_at(before.caret());
    let trimmed = head.trim_end_matches(is_blank);
    let added = after.text().strip_prefix(trimmed).and_then(|rest| rest.strip_suffix(tail));
    trimmed.len() < head.len()
        && added.is_some_and(|added| matches!(added.trim_end_matches(is_blank), "\n" | "\r\n"))
}

/// In a programming language, `|a(b\nc)` becomes `|(b\n c)`.
fn reindented_after_removing(before: &State, after: &State) -> bool {
    let visible = |state: &State| state.text().chars().filter(|c| !c.is_whitespace()).count();
    let is_deeper =
        |(old, new): (&str, &str)| new.len() > old.len() && new.trim_start() == old.trim_start();
    before.syntax().language.is_some()
        && !before.syntax().comments.is_empty()
        && visible(after) < visible(before)
        && before.text().rsplit('\n').zip(after.text().rsplit('\n')).any(is_deeper)
}

#[cfg(test)]
mod tests {
    use caretcheck_core::Selection;

    use super::*;

    fn state(marked: &str) -> State {
        State::new(marked.replace('|', ""), Selection::at(marked.find('|').unwrap())).unwrap()
    }

    #[test]
    fn only_the_exact_conveniences_count() {
        for (before, after, cursor, expected) in [
            ("|a", "|\n", Cursor::Selecting, true),
            ("|a", "|\n", Cursor::BetweenCharacters, false),
            ("|a\n", "|\n\n", Cursor::Selecting, false),
            ("a(|)b", "a|b", Cursor::BetweenCharacters, true),
            ("a(|]b", "a|b", Cursor::BetweenCharacters, false),
            ("a(|)b", "a|", Cursor::BetweenCharacters, false),
            ("  a |b", "  a\n  |b", Cursor::BetweenCharacters, true),
            ("a |b", "a\n|", Cursor::BetweenCharacters, false),
            ("a|b", "a\n|b", Cursor::BetweenCharacters, false),
        ] {
            assert_eq!(shows_one(&state(before), &state(after), cursor), expected, "{before:?}");
        }
    }
}
