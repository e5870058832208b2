//! What the table says of one habit.

use caretcheck_core::{Abilities, Command};
use caretcheck_search::Observation;

use super::cases::Applies;
use super::family::Relative;
use super::harmless::never;
use super::signs::Kind;

pub(super) struct Row {
    /// The cause of its findings, which must never change. Of the rows with one name, the first that fits is used.
    pub name: &'static str,
    /// A Rhai condition, or a `@law`.
    pub check: &'static str,
    /// The command that the law names.
    pub relative: Option<Relative>,
    /// Needed only when `check` is more than a word or a law.
    pub meaning: &'static str,
    /// It is tried on a command of any of these kinds, or of any at all if there are none.
    pub kinds: &'static [Kind],
    /// Further words that it needs, and words that rule it out, in the name or the opening.
    pub says: &'static str,
    pub not: &'static str,
    /// Words that it needs anywhere, in related documentation too.
    pub mentions: &'static str,
    /// Words that rule it out, wherever they stand.
    pub never_mentions: &'static str,
    /// Whether the command and its target have what the check needs.
    pub needs: fn(&Command, &Abilities) -> bool,
    pub applies: &'static [Applies],
    pub is_harmless: fn(&[&Observation]) -> bool,
    pub is_excused: fn(&[&Observation]) -> bool,
    /// The share of cases in which it must hold for the exceptions to be suspects.
    pub usual_share: Option<f64>,
    /// Words anywhere that may tell of those exceptions.
    pub unless: &'static str,
    /// A command that is plainly of these kinds, and has these words, must behave so in some cases.
    pub plain: &'static [Kind],
    pub plain_says: &'static str,
}

/// Its exceptions are suspects, and so is a command of these kinds that never behaves so.
pub(super) const fn habit(
    check: &'static str,
    kinds: &'static [Kind],
    applies: &'static [Applies],
) -> Row {
    Row {
        name: check,
        check,
        relative: None,
        meaning: "",
        kinds,
        says: "",
        not: "",
        mentions: "",
        never_mentions: "",
        needs: |_, _| true,
        applies,
        is_harmless: never,
        is_excused: never,
        usual_share: Some(0.8),
        unless: "",
        plain: kinds,
        plain_says: "",
    }
}

/// Correct commands have exceptions to it, but none fails it throughout.
pub(super) const fn at_times(
    check: &'static str,
    kinds: &'static [Kind],
    applies: &'static [Applies],
) -> Row {
    Row { usual_share: None, ..habit(check, kinds, applies) }
}

/// Many correct commands never keep it, but one that nearly always does should have no exceptions.
pub(super) const fn if_usual(
    check: &'static str,
    kinds: &'static [Kind],
    applies: &'static [Applies],
) -> Row {
    Row { usual_share: Some(0.9), plain: &[], ..habit(check, kinds, applies) }
}
