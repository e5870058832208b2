//! What a run did, in the terms in which a user would complain of it: lines joined, a bracket
//! lost, text changed away from the caret. Most runs of a command share a few outlines, so a rare
//! one is worth reading.

use std::cmp::Ordering;

use caretcheck_core::{CLIPBOARD, Difference, MODE, State, Value, chars};

use crate::observation::Observation;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Outline<'a> {
    refused: bool,
    /// How the numbers of lines, of letters and digits, and of punctuation marks changed.
    lines: Ordering,
    letters: Ordering,
    punctuation: Ordering,
    /// Where a caret that only moved went: to an earlier line, its own or a later one.
    line_reached: Option<Ordering>,
    /// Whether the text was balanced, and no longer is.
    unbalanced: bool,
    /// Whether the edit took a part of an operator such as `==`, and left the rest.
    torn_operator: bool,
    /// Whether a line was changed that the selection does not touch.
    other_line: bool,
    mode: Option<&'a Value>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(seen: &'a Observation) -> Option<Self> {
        let (before, after) = (seen.before(), seen.after()?);
        let change = Difference::between(before.text(), after.text());
        let growth = |is_counted: fn(&char) -> bool| {
            let count = |text: &str| text.chars().filter(is_counted).count();
            count(change.inserted).cmp(&count(change.removed))
        };
        let (edited, syntax) = (!before.same_text(after), before.syntax());
        let (selected, changed) = (before.primary().range(), change.old_range());
        let line = |position| line_of(before, position);
        Some(Self {
            refused: seen.outcome().is_signal(),
            lines: growth(|c| *c == '\n'),
            letters: growth(|c| c.is_alphanumeric()),
            punctuation: growth(char::is_ascii_punctuation),
            line_reached: (!edited).then(|| line(after.caret()).cmp(&line(before.caret()))),
            unbalanced: edited
                && syntax.is_balanced(before.text())
                && !syntax.is_balanced(after.text()),
            torn_operator: !changed.is_empty()
                && [changed.start, changed.end].iter().any(|at| is_inside_operator(before, *at)),
            other_line: edited
                && (line(changed.start) < line(selected.start)
                    || line(changed.end) > line(selected.end)),
            mode: after.side.get(MODE).filter(|mode| Some(*mode) != before.side.get(MODE)),
        })
    }

    /// Each way in which the run may have done harm, on its own.
    pub(crate) fn harms(&self) -> [i8; 6] {
        let flags = [self.unbalanced, self.torn_operator, self.other_line].map(i8::from);
        let growths = [self.lines, self.letters, self.punctuation].map(|growth| growth as i8);
        [flags[0], flags[1], flags[2], growths[0], growths[1], growths[2]]
    }
}

fn is_inside_operator(state: &State, position: usize) -> bool {
    let (behind, ahead) = state.split_at(position);
    let is_sign = |c| "+-*/<>=:&|!".contains(c);
    behind.ends_with(is_sign) && ahead.starts_with(is_sign)
}

fn line_of(state: &State, position: usize) -> usize {
    state.split_at(position).0.matches('\n').count()
}

/// Whether one step with no count or selection took a word to the clipboard, and left another for a
/// second run to take.
pub(crate) fn kills_one_of_several_words(seen: &Observation) -> bool {
    let (before, Some(after)) = (seen.before(), seen.after()) else { return false };
    let has_word = |text: &str| text.contains(chars::is_word);
    let killed = after.side.get(CLIPBOARD).filter(|it| Some(*it) != before.side.get(CLIPBOARD));
    let (behind, ahead) = after.split_at(after.caret());
    let went_back = after.caret() < before.caret();
    is_bare(seen)
        && killed.and_then(Value::as_text).is_some_and(has_word)
        && has_word(if went_back { behind } else { ahead })
}

fn is_bare(seen: &Observation) -> bool {
    seen.is_plain() && seen.before().primary().anchor.is_none() && has_no_count(seen)
}

fn has_no_count(seen: &Observation) -> bool {
    seen.step().args().iter().all(|arg| arg.as_int().is_none_or(|n| n == 1))
}

/// For the same step twice, when each put a word on the clipboard: whether the second kept the first's.
pub(crate) fn joins_clipboard(seen: &Observation) -> Option<bool> {
    let [first, second] = &seen.case().steps[..] else { return None };
    let clipboard = |state: &State| Some(state.side.get(CLIPBOARD)?.as_text()?.to_owned());
    let (start, once) = (clipboard(&seen.trace().start)?, clipboard(seen.before())?);
    let twice = clipboard(seen.after()?)?;
    let added = twice.replacen(&once, "", 1);
    let has_word = |text: &str| text.contains(chars::is_word);
    let is_telling =
        start != once && has_word(&once) && has_word(&added) && added.trim() != once.trim();
    (first == second && has_no_count(seen) && is_telling).then_some(added != twice)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::observed;

    #[track_caller]
    fn check(usual: [&str; 2], other: [&str; 2], is_alike: bool) {
        let [usual, other] = [usual, other].map(|[start, after]| observed(start, after));
        assert_eq!(Outline::of(&usual) == Outline::of(&other), is_alike);
    }

    #[test]
    fn runs_differ_by_the_harm_that_they_could_do_and_not_by_their_words() {
        check(["|a b", "|b"], ["x |yz  w", "x |w"], true);
        check(["|a b", "|b"], ["|a\nb", "|b"], false);
        check(["|.) b", "| b"], ["(|.) b", "(| b"], false);
        check(["|a-b", "|a_b"], ["|a-=b", "|a_=b"], false);
        check(["a |b", "|a b"], ["a\n|b", "|a\nb"], false);
    }
}
