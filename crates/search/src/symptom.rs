//! Tells one difference between two targets from another of the same kind.
//!
//! A symptom is an effect, and then its circumstances: `it ends earlier, with a count, near quotes`.
//! Shrinking keeps the effect and sheds what circumstances it can, so those that are left belong
//! to the cause.

use std::ops::Range;

use caretcheck_core::{Command, Cursor, Difference, Outcome, State, Value, chars};

use crate::observation::Observation;

pub(crate) const COUNT: &str = "with a count";
pub(crate) const EDGE: &str = "at the edge of the text";
const SEPARATOR: &str = ", ";

pub(crate) fn written(effect: &str, circumstances: &[&str]) -> String {
    [&[effect], circumstances].concat().join(SEPARATOR)
}

pub(crate) fn effect_in(symptom: &str) -> &str {
    symptom.split(SEPARATOR).next().unwrap_or_default()
}

pub(crate) fn circumstances_in(symptom: &str) -> impl Iterator<Item = &str> {
    symptom.split(SEPARATOR).skip(1)
}

/// Whether `narrow` is `wide` with further circumstances.
pub(crate) fn is_narrower(narrow: &str, wide: &str) -> bool {
    narrow != wide
        && effect_in(narrow) == effect_in(wide)
        && circumstances_in(wide).all(|it| circumstances_in(narrow).any(|own| own == it))
}

/// Whether `narrow` is `wide` at the edge of the text, which shrinking cannot lead away from.
pub(crate) fn adds_only_edge(narrow: &str, wide: &str) -> bool {
    narrow.replace(&format!("{SEPARATOR}{EDGE}"), "") == wide
}

/// How the result `own` departs from `expected`, given their kind of difference.
pub(crate) fn effect(kind: &str, before: &State, own: &State, expected: &Outcome) -> String {
    let wanted = expected.state().unwrap_or(before);
    let effect = match kind {
        "text" if own.same_text(before) => "it makes no edit",
        "text" if wanted.same_text(before) => "only it makes an edit",
        "text" => return edit(own.text(), wanted.text()),
        "caret" if !own.same_text(before) => "it ends elsewhere after the same edit",
        "caret" if own.caret() == before.caret() => "it stays",
        "caret" if wanted.caret() == before.caret() => "only it moves",
        "caret" if own.caret() < wanted.caret() => "it ends earlier",
        "caret" => "it ends later",
        "selection" => match own.primary().range().len().cmp(&wanted.primary().range().len()) {
            std::cmp::Ordering::Less => "it selects less",
            std::cmp::Ordering::Equal => "it selects as much",
            std::cmp::Ordering::Greater => "it selects more",
        },
        "refusal" if expected.is_signal() => "it does not refuse",
        "refusal" => "only it refuses",
        _ => {
            let keys: Vec<&str> = wanted.side.iter().map(|(key, _)| key).collect();
            return format!("it has another {}", keys.join(" and "));
        }
    };
    effect.into()
}

fn edit(own: &str, wanted: &str) -> String {
    let Difference { removed: missing, inserted: extra, .. } = Difference::between(wanted, own);
    let is_space = |text: &str| text.chars().all(char::is_whitespace);
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    let what = if visible(missing) != visible(extra) {
        "text"
    } else if missing.matches('\n').count() != extra.matches('\n').count() {
        "line breaks"
    } else {
        "blanks"
    };
    match (missing, extra) {
        (_, "") => format!("it lacks {what}"),
        ("", _) => format!("it has extra {what}"),
        _ if !is_space(extra) && missing.to_lowercase() == extra.to_lowercase() => {
            "it has another case".into()
        }
        _ => format!("it has other {what}"),
    }
}

/// What is special about how the last step of `seen` was run.
pub(crate) fn of_step(command: &Command, seen: &Observation) -> Vec<&'static str> {
    let (args, before) = (seen.step().args(), seen.before());
    let count = command.count_index().filter(|_| args.len() == command.params.len());
    let count = count.and_then(|at| args.get(at)).and_then(Value::as_int);
    let all = [
        (seen.case().steps.len() > 1, "after other steps"),
        (count > Some(1), COUNT),
        (command.special_prefix(args).is_some(), "with a prefix that is no count"),
        (before.primary().anchor.is_some(), "from a selection"),
        (!before.others().is_empty(), "from several carets"),
    ];
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words).collect()
}

/// The chars of `before` that any of the `results` has crossed, selected or changed.
pub(crate) fn touched(before: &State, results: &[&State]) -> Range<usize> {
    let of_result = |after: &&State| match after.same_text(before) {
        true => after.primary().range(),
        false => Difference::between(before.text(), after.text()).old_range(),
    };
    let joined = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    results.iter().map(of_result).fold(before.primary().range(), joined)
}

/// Whether a command that `touched` these chars came to the end of the text, or went back to its start.
pub(crate) fn reaches_edge(before: &State, touched: &Range<usize>, cursor: Cursor) -> bool {
    let rest = before.split_at(touched.end).1.trim_end();
    rest.chars().count() <= usize::from(cursor == Cursor::OnCharacter)
        || touched.start == 0 && before.primary().range().start > 0
}

/// `range`, as far as the first visible character on each side, which may be what stopped a command.
pub(crate) fn widened(state: &State, range: Range<usize>) -> Range<usize> {
    let (earlier, later) = (state.split_at(range.start).0, state.split_at(range.end).1);
    let back = earlier.chars().rev().take_while(|c| c.is_whitespace()).count() + 1;
    // A cursor may cover the first character after the range.
    let on = later.chars().skip(1).take_while(|c| c.is_whitespace()).count() + 2;
    range.start.saturating_sub(back)..(range.end + on).min(state.len_chars())
}

/// The kinds of character in `text`, other than small ASCII letters, spaces and line feeds.
pub(crate) fn ingredients(text: &str) -> Vec<&'static str> {
    let ingredient = |c: char| {
        Some(match c {
            'a'..='z' | ' ' | '\n' => return None,
            'A'..='Z' => "near capitals",
            '0'..='9' => "near digits",
            '_' => "near an underscore",
            '\t' => "near a tab",
            '\r' => "near a CR",
            '(' | ')' | '[' | ']' | '{' | '}' => "near brackets",
            '"' | '\'' | '`' => "near quotes",
            _ if c.is_ascii() => "near punctuation",
            _ if chars::is_word(c) && !chars::is_mark(c) => "near non-ASCII letters",
            _ => "near non-ASCII symbols",
        })
    };
    let mut all: Vec<_> = text.chars().filter_map(ingredient).collect();
    all.sort_unstable();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::state;

    #[track_caller]
    fn check(kind: &str, [before, own, wanted]: [&str; 3], expected: &str) {
        let (before, own, wanted) = (state(before), state(own), state(wanted));
        let near = before.slice(widened(&before, touched(&before, &[&own, &wanted])));
        let effect = effect(kind, &before, &own, &Outcome::Done(wanted));
        assert_eq!(written(&effect, &ingredients(near)), expected);
    }

    #[test]
    fn a_symptom_says_how_results_differ_and_near_what() {
        check(
            "caret",
            ["|a_b c (", "a_|b c (", "a_b |c ("],
            "it ends earlier, near an underscore, near brackets",
        );
        check("caret", ["( ab |cd", "( ab |cd", "( ab cd|"], "it stays");
        check("text", ["a |b\n c", "a |c", "a |\n c"], "it lacks line breaks");
        check("text", ["|ab cd", "| cd", "|cd"], "it has extra blanks");
        check("text", ["|ab", "|Ab", "|AB"], "it has another case");
        check("selection", ["|ab", "a«b|»", "«ab|»"], "it selects less");
    }

    #[test]
    fn the_edge_is_reached_by_going_there() {
        let reaches = |before, after, cursor| {
            let before = state(before);
            reaches_edge(&before, &touched(&before, &[&state(after)]), cursor)
        };
        assert!(reaches("a|b \n", "ab| \n", Cursor::BetweenCharacters));
        assert!(reaches("a|b c", "|ab c", Cursor::BetweenCharacters));
        assert!(reaches("|abc", "ab|c", Cursor::OnCharacter));
        assert!(!reaches("|abc", "ab|c", Cursor::BetweenCharacters));
    }

    #[test]
    fn a_narrower_symptom_has_the_same_effect_and_more_circumstances() {
        assert!(is_narrower("it stays, with a count, near quotes", "it stays, near quotes"));
        assert!(!is_narrower("it stays, with a count", "it stays, near quotes"));
        assert!(!is_narrower("it stays, with a count", "it ends later"));
        assert!(!is_narrower("it stays", "it stays"));
    }
}
