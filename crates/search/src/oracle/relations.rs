//! The built-in laws: how each changes a case, and what should then hold between the results.

use caretcheck_core::{Case, Difference, State, chars};
use caretcheck_script::reshape;

use super::editing_laws::EDITING_LAWS;
use super::first_run::FirstRun;
use super::variation_laws::VARIATION_LAWS;

/// A built-in law.
pub(crate) struct Relation {
    pub name: &'static str,
    /// `OTHER` and `THEN` stand for the commands that follow the law's name, where any do.
    pub meaning: &'static str,
    /// Should hold after the last run. It knows the runs before that as `first` and `second`.
    pub assertion: &'static str,
    /// The runs to compare. None where the law says nothing about the first run.
    pub(super) runs: fn(&FirstRun) -> Option<Vec<Case>>,
}

/// The laws that are also tried undeclared. To add one, add a row here or in `editing_laws.rs`, and
/// one to the table in `docs/fuzzing.md`.
#[rustfmt::skip]
pub(crate) static RELATIONS: &[Relation] = &[
    Relation { name: "deterministic", meaning: "the same case gives the same result",
        assertion: "after == first && refused == first.refused", runs: |run| run.and_from(run.start().clone()) },
    Relation { name: "idempotent", meaning: "running it twice equals running it once",
        assertion: "first.refused || after == first", runs: twice },
    Relation { name: "repeats", meaning: "a count of N equals N runs",
        assertion: "first.refused || refused || after == first", runs: repeated },
    Relation { name: "padding", meaning: "distant text changes nothing",
        assertion: "first.refused || after == padded(first)", runs: padded },
    Relation { name: "crlf", meaning: "LF and CRLF agree",
        assertion: "with_lf(after) == with_lf(first)", runs: with_crlf },
    Relation { name: "multibyte", meaning: "ASCII and multibyte letters agree",
        assertion: "with_ascii(after) == with_ascii(first)", runs: with_multibyte },
    Relation { name: "graphemes", meaning: "no grapheme or CRLF is split",
        assertion: "whole_graphemes", runs: splittable },
    Relation { name: "undo", meaning: "undo restores the text",
        assertion: "after.text == start.text", runs: undone },
    Relation { name: EACH_CARET, meaning: "several carets act as each does alone",
        assertion: "refused || after.combines(start, [ALONE])", runs: each_alone },
    Relation { name: "inverse", meaning: "`OTHER` takes it back",
        assertion: "after == start", runs: inverted },
    Relation { name: "mirror", meaning: "`OTHER` does the same on the mirrored text",
        assertion: "after == mirrored(first)", runs: mirrored },
];

/// The one law about several carets. It has a run for each, whose names take the place of `ALONE`.
pub(super) const EACH_CARET: &str = "each_caret";
/// Longer runs of repeats say nothing more, and make long tests.
const MOST_REPEATS: i128 = 6;

impl Relation {
    /// How many other commands it names.
    pub(crate) fn others(&self) -> usize {
        ["OTHER", "THEN"].into_iter().filter(|word| self.meaning.contains(word)).count()
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Relation> + Clone {
    RELATIONS.iter().chain(EDITING_LAWS).chain(VARIATION_LAWS)
}

fn twice(run: &FirstRun) -> Option<Vec<Case>> {
    if !run.acted() {
        return None;
    }
    run.and(run.start().clone(), vec![run.seen.step().clone(); 2])
}

fn inverted(run: &FirstRun) -> Option<Vec<Case>> {
    if run.acted() { run.followed_by(run.other_step()) } else { None }
}

fn undone(run: &FirstRun) -> Option<Vec<Case>> {
    let edited = !run.seen.before().same_text(run.seen.after()?);
    if edited { run.followed_by(run.abilities.undo.clone()?) } else { None }
}

/// The step with a count of one, as many times as its count.
fn repeated(run: &FirstRun) -> Option<Vec<Case>> {
    let count = run.count()?;
    if !(2..=MOST_REPEATS).contains(&count) {
        return None;
    }
    run.and(run.start().clone(), vec![run.with_count(1)?; count as usize])
}

fn mirrored(run: &FirstRun) -> Option<Vec<Case>> {
    let has_order = |c: char| c == '\r' || !c.is_ascii() && !c.is_alphabetic() || chars::is_mark(c);
    if run.takes_position() || run.start().text().contains(has_order) {
        return None;
    }
    run.and(reshape::mirrored(run.start()), vec![run.other_step()])
}

/// Only for a run that kept clear of the buffer's ends, which padding moves.
fn padded(run: &FirstRun) -> Option<Vec<Case>> {
    let (before, after) = (run.seen.before(), run.seen.after()?);
    let is_inside = |state: &State, range: std::ops::Range<usize>| {
        let has_text = |side: &str| !side.trim().is_empty();
        has_text(state.split_at(range.start).0) && has_text(state.split_at(range.end).1)
    };
    let edit = Difference::between(before.text(), after.text()).old_range();
    let kept_clear = is_inside(before, before.primary().range())
        && is_inside(after, after.primary().range())
        && (before.same_text(after) || is_inside(before, edit));
    if run.takes_position() || !run.acted() || !kept_clear {
        return None;
    }
    run.and_from(reshape::padded(run.start()))
}

fn with_crlf(run: &FirstRun) -> Option<Vec<Case>> {
    let has_only_lf = run.start().text().contains('\n') && !run.start().text().contains('\r');
    if run.takes_position() || !has_only_lf || run.is_given(|c| matches!(c, '\n' | '\r')) {
        return None;
    }
    run.and_from(reshape::with_crlf(run.start()))
}

fn with_multibyte(run: &FirstRun) -> Option<Vec<Case>> {
    let wide = reshape::with_multibyte(run.start());
    if run.is_given(char::is_alphabetic) || wide.same_text(run.start()) {
        return None;
    }
    run.and_from(wide)
}

fn splittable(run: &FirstRun) -> Option<Vec<Case>> {
    let could_be_split = run.start().text().contains(|c: char| c == '\r' || !c.is_ascii());
    could_be_split.then(|| vec![run.seen.case().clone()])
}

/// A run from each caret alone, and then this one.
fn each_alone(run: &FirstRun) -> Option<Vec<Case>> {
    if run.takes_position() || run.seen.outcome().is_signal() {
        return None;
    }
    let case = run.seen.case();
    let alone = |selection| {
        Some(Case { start: case.start.reselected(selection, Vec::new()).ok()?, ..case.clone() })
    };
    case.start.selections().map(alone).chain([Some(case.clone())]).collect()
}

#[cfg(test)]
mod tests {
    use caretcheck_script::{Conditions, LibrarySpec};

    #[test]
    fn every_built_in_law_is_decided_without_rhai() {
        let conditions = Conditions::new(&LibrarySpec::default()).unwrap();
        for law in super::all() {
            assert!(conditions.compile(law.assertion).unwrap().is_native(), "{}", law.name);
        }
    }
}
