//! The exceptions to a habit that are harmless.

use caretcheck_core::{CLIPBOARD, CLIPBOARD_KIND, Outcome, State};
use caretcheck_script::reshape::{
    condensed, spanning, undoubled, with_ascii, with_narrow, with_plain_signs,
};
use caretcheck_search::Observation;

use super::cases::{mode, visible};
use crate::claims::matches;

/// The runs that a law compares, or the one run of any other habit.
type Runs<'a> = [&'a Observation];

pub(super) fn never(_: &Runs) -> bool {
    false
}

/// At the end of the text, editors differ in whether a count does nothing or as much as it can.
pub(super) fn some_step_was_idle(runs: &Runs) -> bool {
    some_step_kept(runs, State::same_text_and_selections)
}

/// The same, for a run in which some step only moved the caret.
pub(super) fn some_step_made_no_edit(runs: &Runs) -> bool {
    some_step_kept(runs, State::same_text)
}

/// Whether some step refused, or led to a state that `is_same` as the one before it.
fn some_step_kept(runs: &Runs, is_same: fn(&State, &State) -> bool) -> bool {
    runs.iter().any(|run| {
        run.trace().outcomes.iter().enumerate().any(|(index, outcome)| match outcome {
            Outcome::Done(after) => is_same(after, run.trace().before(index)),
            _ => true,
        })
    })
}

fn only_space_differs(a: &State, b: &State) -> bool {
    !a.same_text(b) && visible(a) == visible(b)
}

/// Reindenting and the like, in a run that should give its start back.
pub(super) fn restored_but_for_space(runs: &Runs) -> bool {
    let restored = |run: &&Observation| {
        run.after().is_some_and(|after| only_space_differs(&run.trace().start, after))
    };
    some_step_made_no_edit(runs) || runs.iter().any(restored)
}

/// Two runs that should agree differ only in white space, or in where an edit leaves the caret.
pub(super) fn agree_but_for_space(runs: &Runs) -> bool {
    let [first, .., last] = runs else { return false };
    let Some((a, b)) = first.after().zip(last.after()) else { return true };
    let edited = !a.same_text(&first.trace().start);
    some_step_was_idle(runs)
        || only_space_differs(a, b)
        || edited && a.same_text(b) && a.primary() != b.primary()
}

/// The same, or a deletion ran out of text. That pushes Vim's cursor back, where a repeat finds more.
pub(super) fn repeats_differ_harmlessly(runs: &Runs) -> bool {
    let pushed_back = |(before, after): (&State, &State)| {
        let kept = before.text().chars().zip(after.text().chars()).take_while(|(a, b)| a == b);
        after.cursor_covers_character() && !after.same_text(before) && after.caret() < kept.count()
    };
    let counted = runs.first().and_then(|run| Some((run.before(), run.after()?)));
    agree_but_for_space(runs) || counted.is_some_and(pushed_back)
}

/// A motion by lines that finds no other line may still go to the first non-blank.
pub(super) fn stayed_in_the_indent(runs: &Runs) -> bool {
    runs.iter().all(|run| {
        let Some(after) = run.after() else { return false };
        let line = after.split_at(after.caret()).0.rsplit('\n').next().unwrap_or_default();
        line.trim().is_empty() && run.before().caret() + line.chars().count() >= after.caret()
    })
}

/// To comment out a block comment's marker, a command must disguise it, and may use digits for that.
pub(super) fn has_block_marker(runs: &Runs) -> bool {
    runs.iter().any(|run| {
        let blocks = run.before().syntax().comments.iter().filter(|(_, end)| end != "\n");
        blocks.flat_map(|(start, end)| [start, end]).any(|it| run.before().text().contains(it))
    })
}

/// Selecting begins with one character. Where that is the whole object, the object then takes a larger one.
pub(super) fn object_was_selected_already(runs: &Runs) -> bool {
    runs[0].after().is_some_and(|after| after.len_chars() + 1 == runs[0].before().len_chars())
}

/// Vim's cursor cannot pass the last character of a line, though an operator takes it.
pub(super) fn cursor_cannot_follow(runs: &Runs) -> bool {
    let at_line_end = |after: &State| {
        let ahead = after.split_at(after.caret() + 1).1;
        after.cursor_covers_character() && (ahead.is_empty() || ahead.starts_with('\n'))
    };
    some_step_was_idle(runs) || runs[0].after().is_some_and(at_line_end)
}

/// A backslash that comes to escape something else is a claim's own finding. And a target that has
/// no language may have another idea of strings than ours.
pub(super) fn may_be_read_otherwise(runs: &Runs) -> bool {
    runs.iter().map(|run| run.before()).any(|before| {
        before.text().contains('\\')
            || before.text().contains('"') && before.syntax().comments.is_empty()
    })
}

/// A kill that removes nothing visible, or spares a bracket, is no test of how kills join.
pub(super) fn some_kill_is_unfit(runs: &Runs) -> bool {
    let [run] = runs else { return true };
    let states = [Some(&run.trace().start), Some(run.before()), run.after()];
    let letters = states.map(|state| state.map_or(0, letters));
    letters[0] <= letters[1] || letters[1] <= letters[2]
}

/// With no object left, a motion may go to the end of the text, which is no stop of its opposite.
pub(super) fn ran_out_of_objects(runs: &Runs) -> bool {
    some_step_was_idle(runs) || runs[0].after().is_some_and(is_at_an_end)
}

/// The two spellings of a text got the same edit. Indentation rightly follows the width of letters,
/// and an editor may keep the cursor's column in bytes.
pub(super) fn same_edit_in_both_spellings(runs: &Runs) -> bool {
    let plain = |run: &Observation| Some(visible(&with_narrow(&with_ascii(run.after()?))));
    let [first, last] = runs else { return false };
    is_edit(first) && is_edit(last) && plain(first) == plain(last)
}

/// In Emacs, "kill" may mean only to put in the kill ring.
pub(super) fn copied(runs: &Runs) -> bool {
    let clipboard = |state: &State| state.side.get(CLIPBOARD).cloned();
    runs.iter().all(|run| run.after().is_some_and(|it| clipboard(it) != clipboard(run.before())))
}

/// Vim's operators go to the start of their text even when they only take note of it, as the first of two exchanges does.
pub(super) fn only_stepped_back(runs: &Runs) -> bool {
    runs.iter().all(|run| {
        let (before, Some(after)) = (run.before(), run.after()) else { return false };
        let start = before.primary().range().start;
        after.cursor_covers_character()
            && after.caret() <= start
            && !before.slice(after.caret()..start).contains('\n')
    })
}

/// "Move the item down" may speak of the text.
pub(super) fn moved_text(runs: &Runs) -> bool {
    let sorted = |state: &State| {
        let mut all: Vec<char> = visible(state).chars().collect();
        all.sort_unstable();
        all
    };
    runs.iter().all(|run| {
        let (before, Some(after)) = (run.before(), run.after()) else { return false };
        visible(before) != visible(after) && sorted(before) == sorted(after)
    })
}

/// `|aB` becomes `|b`: what is left of a name keeps its style.
pub(super) fn removed_but_for_case(runs: &Runs) -> bool {
    runs.iter().all(|run| {
        let (before, Some(after)) = (run.before(), run.after()) else { return false };
        let (head, tail) = after.split_at(after.caret());
        let mut rest = tail.chars();
        let Some(first) = rest.next().filter(char::is_ascii_lowercase) else { return false };
        let kept = format!("{}{}", first.to_ascii_uppercase(), rest.as_str());
        before.text().strip_prefix(head).is_some_and(|it| it.ends_with(&kept) && it != kept)
    })
}

/// The clipboard then has the block's lines in a form of its own.
pub(super) fn took_a_block(runs: &Runs) -> bool {
    let is_block = |state: &State| state.side.get(CLIPBOARD_KIND) == Some(&"block".into());
    runs.iter().any(|run| run.after().is_some_and(is_block))
}

/// `09` and one more is `10`, which no longer shows that it was padded.
pub(super) fn had_a_leading_zero(runs: &Runs) -> bool {
    runs.iter().any(|run| matches(r"(^|[^0-9])0[0-9]", run.trace().start.text()))
}

/// Such as the brackets of an empty list, which nobody would yank.
pub(super) fn removed_no_letters(runs: &Runs) -> bool {
    runs.iter().all(|run| run.after().is_some_and(|after| letters(after) == letters(run.before())))
}

fn letters(state: &State) -> usize {
    state.text().matches(char::is_alphanumeric).count()
}

/// The results of the first and the last run.
fn results<'a>(runs: &Runs<'a>) -> Option<[&'a State; 2]> {
    Some([runs.first()?.after()?, runs.last()?.after()?])
}

fn is_edit(run: &&Observation) -> bool {
    run.after().is_some_and(|after| !after.same_text(run.before()))
}

pub(super) fn none_edited(runs: &Runs) -> bool {
    !runs.iter().any(is_edit)
}

/// The runs made the same edit but for white space, wherever they left the caret. From a selection,
/// or into a mode for typing, that holds for no edit too.
pub(super) fn same_edit(runs: &Runs) -> bool {
    let Some([a, b]) = results(runs) else { return true };
    let had_selection = runs[0].before().primary().anchor.is_some();
    (!none_edited(runs) || had_selection || mode(a) == "insert")
        && condensed(&with_plain_signs(a)).same_text(&condensed(&with_plain_signs(b)))
}

/// The same, or the first run met the edge of the text: it refused or had nowhere to take its selection, or
/// the other went beyond the last word.
pub(super) fn met_the_edge(runs: &Runs) -> bool {
    let is_in_the_margin = |after: &State| {
        let range = after.primary().range();
        let sides = [after.split_at(range.start).0, after.split_at(range.end).1];
        sides.iter().any(|side| side.is_empty())
    };
    same_edit(runs)
        || same_visible_text(runs)
        || (runs[0].outcome().is_signal() || runs[0].before().primary().anchor.is_some())
            && !is_edit(&runs[0])
        || none_edited(runs) && results(runs).is_some_and(|[_, last]| is_in_the_margin(last))
}

/// Some run came so near to an end of the text that the last sign may have stopped it.
pub(super) fn some_run_ran_out(runs: &Runs) -> bool {
    none_edited(runs) && runs.iter().any(|run| run.after().is_some_and(is_at_an_end))
}

fn is_at_an_end(state: &State) -> bool {
    let (behind, ahead) = state.split_at(state.caret());
    [behind, ahead].iter().any(|side| !side.contains(char::is_alphanumeric))
}

/// The text after a run, and what it has selected, less the blanks around that.
fn text_and_selected<'a>(run: &&'a Observation) -> Option<(&'a str, &'a str)> {
    run.after().map(|after| (after.text(), after.slice(after.primary().range()).trim()))
}

/// The command only moves the caret, or the first two runs show that it cares about the very place.
pub(super) fn place_matters(runs: &Runs) -> bool {
    let [own, beside, ..] = runs else { return true };
    !is_edit(own) && text_and_selected(own).is_none_or(|(_, selected)| selected.is_empty())
        || text_and_selected(own) != text_and_selected(beside)
}

/// The first and the last run differ only in white space, of the text or at the ends of the selection.
pub(super) fn differ_in_blanks(runs: &Runs) -> bool {
    results(runs).is_some_and(|[a, b]| only_space_differs(a, b))
        || runs.first().and_then(text_and_selected) == runs.last().and_then(text_and_selected)
}

pub(super) fn same_but_for_space(runs: &Runs) -> bool {
    same_edit(runs) || same_visible_text(runs) || may_be_read_otherwise(runs)
}

/// Some run made an edit, and the results differ at most in white space.
pub(super) fn same_visible_text(runs: &Runs) -> bool {
    !none_edited(runs) && results(runs).is_some_and(|[a, b]| visible(a) == visible(b))
}

/// Under another option, an edit may leave the caret elsewhere.
pub(super) fn same_exact_edit(runs: &Runs) -> bool {
    same_edit(runs) && results(runs).is_none_or(|[a, b]| a.same_text(b))
}

/// Vim's own operators take other blanks and line breaks when selections are exclusive.
pub(super) fn differ_as_selections_may(runs: &Runs) -> bool {
    let selects = |state: &State| state.primary().anchor.is_some();
    same_edit(runs)
        || results(runs).is_some_and(|[a, b]| only_space_differs(a, b) || selects(a) || selects(b))
}

/// The runs made the same edit, wherever they left the caret.
pub(super) fn same_edit_but_for_length(runs: &Runs) -> bool {
    !none_edited(runs) && results(runs).is_some_and(|[a, b]| undoubled(a).same_text(&undoubled(b)))
}

/// No motion crossed the place of a line break, or one ran out of words.
pub(super) fn kept_to_its_line(runs: &Runs) -> bool {
    let (start, Some(ends)) = (runs[0].before(), results(runs)) else { return true };
    let stays = |end: &State| !spanned(start, end).contains('\n');
    ends.into_iter().all(stays) || ends.into_iter().any(is_at_an_end)
}

fn spanned<'a>(from: &'a State, to: &State) -> &'a str {
    from.slice(spanning(from, to).primary().range())
}

/// A name in neither of a toggle's two styles comes back in one of them.
pub(super) fn came_back_respelt(runs: &Runs) -> bool {
    let spelling = |state: &State| state.text().to_lowercase().replace(['_', '-'], "");
    runs.iter()
        .all(|run| run.after().is_some_and(|it| spelling(it) == spelling(&run.trace().start)))
}

/// A toggle may trim the ends of lines, but must give each its indentation back.
pub(super) fn restored_but_for_line_ends(runs: &Runs) -> bool {
    let trimmed =
        |state: &State| state.text().split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n");
    let restored = |run: &&Observation| {
        let start = &run.trace().start;
        run.after().is_some_and(|after| !after.same_text(start) && trimmed(after) == trimmed(start))
    };
    some_step_made_no_edit(runs) || runs.iter().any(restored)
}
