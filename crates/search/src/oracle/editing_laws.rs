//! The laws that editing commands have in common. An audit tries those that the documentation suggests.

use caretcheck_core::{COMMAND_LOOP, Case, Cursor, Selection, State, Step};
use caretcheck_script::reshape;

use super::first_run::FirstRun;
use super::relations::Relation;
use crate::generate::boundaries;

#[rustfmt::skip]
pub(super) static EDITING_LAWS: &[Relation] = &[
    Relation { name: "local", meaning: "text two paragraphs away is neither changed nor reached",
        assertion: "keeps_distant_paragraphs(start, after)", runs: surrounded },
    Relation { name: "acts", meaning: "it does something in the middle of a text",
        assertion: "!unchanged", runs: given_room },
    Relation { name: "count_matters", meaning: "a count of 2 differs from a count of 1 in the middle of a text",
        assertion: "after != first || second == first", runs: counts_compared },
    Relation { name: "toggles", meaning: "running it twice restores the text",
        assertion: "after.text == start.text", runs: |run| after_an_edit(run, run.seen.step().clone()) },
    Relation { name: "undone_by", meaning: "`OTHER` afterwards restores the text",
        assertion: "after.text == start.text", runs: |run| after_an_edit(run, run.other_step()) },
    Relation { name: "undoes", meaning: "after `OTHER`, it restores the text",
        assertion: "after.text == start.text", runs: after_the_other },
    Relation { name: "dot", meaning: "repeating it with `.` equals typing it again",
        assertion: "after.text == first.text", runs: typed_and_repeated },
    Relation { name: "kills_join", meaning: "after two kills in a row, a yank brings both back in order",
        assertion: "clipboard_has_removed(start, after)", runs: two_kills },
    Relation { name: "cancels", meaning: "cancelling it with Escape changes nothing, the mode included",
        assertion: "after == start && mode_unchanged(start, after)", runs: cancelled },
    Relation { name: "accents", meaning: "accented and ASCII letters agree",
        assertion: "with_ascii(after) == with_ascii(first)", runs: |run| respelt(run, reshape::with_accented_words) },
    Relation { name: "wide", meaning: "wide and ASCII letters agree",
        assertion: "with_narrow(after) == with_narrow(first)", runs: |run| respelt(run, reshape::with_wide_words) },
    Relation { name: "within", meaning: "what it selects or removes lies within what `OTHER` does",
        assertion: "selection_grows(first, after) && only_removes(first, after)", runs: beside_the_other },
    Relation { name: "selects_then", meaning: "it equals selecting with `OTHER` and then running `THEN`",
        assertion: "after.text == first.text", runs: selected_and_operated },
    Relation { name: "removes_crossed", meaning: "it removes what `OTHER` moves over",
        assertion: "removes_selection(spanning(start, first), after)", runs: moved_and_removed },
    Relation { name: "same_stops", meaning: "going back with `OTHER` and on again reaches the same place",
        assertion: "after == first", runs: back_and_on_again },
];

fn surrounded(run: &FirstRun) -> Option<Vec<Case>> {
    if run.takes_position() || run.count().is_some_and(|count| count != 1) {
        return None;
    }
    Some(vec![run.variant(reshape::surrounded(run.start()), vec![run.seen.step().clone()])])
}

fn given_room(run: &FirstRun) -> Option<Vec<Case>> {
    let start = reshape::with_room(run.start());
    (!run.takes_position()).then(|| vec![run.variant(start, vec![run.seen.step().clone()])])
}

fn counts_compared(run: &FirstRun) -> Option<Vec<Case>> {
    if run.takes_position() || !run.acted() {
        return None;
    }
    let (once, twice) = (run.with_count(1)?, run.with_count(2)?);
    // The second run tells whether the text has a further object for the count to reach.
    let steps = [vec![once.clone()], vec![once.clone(), once], vec![twice]];
    Some(steps.map(|steps| run.variant(reshape::with_room(run.start()), steps)).into())
}

fn after_an_edit(run: &FirstRun, next: Step) -> Option<Vec<Case>> {
    if run.edited() { run.followed_by(next) } else { None }
}

fn after_the_other(run: &FirstRun) -> Option<Vec<Case>> {
    Some(vec![run.variant(run.start().clone(), vec![run.other_step(), run.seen.step().clone()])])
}

fn typed_and_repeated(run: &FirstRun) -> Option<Vec<Case>> {
    let repeated = after_an_edit(run, run.abilities.repeat.clone()?)?;
    Some([run.followed_by(run.seen.step().clone())?, repeated].concat())
}

fn two_kills(run: &FirstRun) -> Option<Vec<Case>> {
    if !run.edited() {
        return None;
    }
    let mut start = run.start().clone();
    if run.abilities.side.get(COMMAND_LOOP).is_some() {
        start.side.set(COMMAND_LOOP, true.into());
    }
    Some(vec![run.variant(start, vec![run.seen.step().clone(); 2])])
}

/// With Escape in place of the motion that it reads.
fn cancelled(run: &FirstRun) -> Option<Vec<Case>> {
    let mut args = run.seen.step().args()[..run.place_of_motion()?].to_vec();
    args.push("\u{1b}".into());
    let step = Step::run(&*run.command.name, args);
    run.start()
        .primary()
        .anchor
        .is_none()
        .then(|| vec![run.variant(run.start().clone(), vec![step])])
}

fn respelt(run: &FirstRun, change: fn(&State) -> State) -> Option<Vec<Case>> {
    let changed = change(run.start());
    let seeks_letters =
        run.command.named_args(run.seen.step().args()).iter().any(|(name, value)| {
            *name != "motion" && value.as_text().is_some_and(|it| it.contains(char::is_alphabetic))
        });
    if !run.acted() || seeks_letters || changed.same_text(run.start()) {
        return None;
    }
    run.and_from(changed)
}

fn beside_the_other(run: &FirstRun) -> Option<Vec<Case>> {
    if run.acted() { run.and(run.start().clone(), vec![run.other_step()]) } else { None }
}

/// Where the cursor covers a character, selecting begins with that one, as after Vim's `v`.
fn selected_and_operated(run: &FirstRun) -> Option<Vec<Case>> {
    let (mut start, caret) = (run.start().clone(), run.start().caret());
    if !run.edited() || start.primary().anchor.is_some() {
        return None;
    }
    if run.abilities.cursor == Cursor::OnCharacter {
        let next = boundaries(start.text()).into_iter().find(|at| *at > caret)?;
        start = start.reselected(Selection::new(caret, next), Vec::new()).ok()?;
    }
    run.and(start, vec![run.other_step(), Step::run(&*run.others[1], Vec::new())])
}

fn moved_and_removed(run: &FirstRun) -> Option<Vec<Case>> {
    if !run.edited() || run.start().primary().anchor.is_some() {
        return None;
    }
    Some(vec![run.variant(run.start().clone(), vec![run.other_step()]), run.seen.case().clone()])
}

fn back_and_on_again(run: &FirstRun) -> Option<Vec<Case>> {
    let step = run.seen.step().clone();
    if run.acted() {
        run.and(run.start().clone(), vec![step.clone(), run.other_step(), step])
    } else {
        None
    }
}
