//! The runs that a habit speaks of, and the exceptions to it that are harmless.

use caretcheck_core::{CLIPBOARD, Command, Domain, MODE, Outcome, State, Value};
use caretcheck_script::reshape::{with_ascii, with_narrow};
use caretcheck_script::vocabulary::{
    self, distant_lines, distant_words, has_word_ahead, has_word_behind,
};
use caretcheck_search::Observation;

pub(super) type Applies = fn(&Command, &Observation) -> bool;

/// Editors differ on purpose over CRs, emoji and blocks, and only two laws are about letters beyond ASCII.
pub(super) fn ordinary(command: &Command, seen: &Observation) -> bool {
    let text = seen.before().text();
    text.is_ascii()
        && !text.contains('\r')
        && mode(seen.before()) != "visual-block"
        && command.special_prefix(seen.step().args()).is_none()
}

pub(super) fn balanced(_: &Command, seen: &Observation) -> bool {
    seen.before().syntax().is_balanced(seen.before().text())
}

pub(super) fn no_selection(_: &Command, seen: &Observation) -> bool {
    seen.before().primary().anchor.is_none()
}

pub(super) fn selection(_: &Command, seen: &Observation) -> bool {
    !seen.before().primary().range().is_empty()
}

/// With no count above one, and no motion that could reach any distance.
pub(super) fn once(command: &Command, seen: &Observation) -> bool {
    let args = command.named_args(seen.step().args());
    args.iter().all(|(name, value)| match value {
        Value::Int(n) => *n == 1,
        _ => *name != "motion" || value.as_text() == Some(""),
    })
}

/// With no argument that could send it the other way.
pub(super) fn onward(command: &Command, seen: &Observation) -> bool {
    let may_turn = |domain| matches!(domain, &Domain::Position | &Domain::Bool);
    no_selection(command, seen)
        && !command.params.iter().filter_map(|param| param.domain.as_ref()).any(may_turn)
        && seen.step().args().iter().filter_map(Value::as_int).all(|n| n > 0)
}

/// With no argument that could bring letters in, or name a tag to remove.
pub(super) fn given_no_letters(command: &Command, seen: &Observation) -> bool {
    command.named_args(seen.step().args()).iter().all(|(name, value)| {
        matches!(*name, "motion" | "keys" | "line")
            && value.as_text().is_some_and(|it| *name == "motion" || it.starts_with(':'))
            || value.as_text().is_none_or(|text| !text.contains(char::is_alphanumeric))
    })
}

/// With no argument that names a character or an object, which the text may lack.
pub(super) fn seeks_nothing(_: &Command, seen: &Observation) -> bool {
    seen.step().args().iter().all(|value| value.as_text().is_none_or(str::is_empty))
}

/// Helix leaves select mode after an edit, also when there was nothing to edit.
pub(super) fn acted(_: &Command, seen: &Observation) -> bool {
    let (before, Some(after)) = (seen.before(), seen.after()) else { return false };
    let was_selecting = before.side.get(MODE).and_then(Value::as_text) == Some("select");
    after != before && !(was_selecting && after.same_text_and_selections(before))
}

pub(super) fn moved(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| after.caret() != seen.before().caret())
}

pub(super) fn edited(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| !after.same_text(seen.before()))
}

pub(super) fn edited_visibly(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| visible(after) != visible(seen.before()))
}

/// Removing a comment's marker may uncover another, which a second toggle then removes too.
pub(super) fn only_added(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| after.len_chars() >= seen.before().len_chars())
}

pub(super) fn selected(command: &Command, seen: &Observation) -> bool {
    acted(command, seen) && seen.after().is_some_and(|after| !after.primary().range().is_empty())
}

pub(super) fn several_lines(_: &Command, seen: &Observation) -> bool {
    seen.before().text().trim().contains('\n')
}

/// From an empty line, Vim's operators take whole lines where a selection takes characters.
pub(super) fn off_empty_lines(_: &Command, seen: &Observation) -> bool {
    let (behind, ahead) = seen.before().split_at(seen.before().caret());
    behind.ends_with(|c| c != '\n') || ahead.starts_with(|c| c != '\n')
}

pub(super) fn word_ahead(_: &Command, seen: &Observation) -> bool {
    has_word_ahead(seen.before())
}

pub(super) fn word_behind(_: &Command, seen: &Observation) -> bool {
    has_word_behind(seen.before())
}

/// `a|b`: whatever a command looks for, the caret is on no edge of it.
pub(super) fn inside_a_word(_: &Command, seen: &Observation) -> bool {
    let (behind, ahead) = seen.before().split_at(seen.before().caret());
    let is_letter = |c: char| c.is_ascii_lowercase();
    behind.ends_with(is_letter) && ahead.starts_with(is_letter)
}

/// `|ab`
pub(super) fn before_two_letters(_: &Command, seen: &Observation) -> bool {
    let ahead = seen.before().split_at(seen.before().caret()).1;
    ahead.chars().take(2).filter(char::is_ascii_lowercase).count() == 2
}

/// `(a|b)`, with one of those brackets as its first character, and any further one of another pair.
pub(super) fn inside_the_named_pair(_: &Command, seen: &Observation) -> bool {
    let (behind, ahead) = seen.before().split_at(seen.before().caret());
    let texts = seen.step().args().iter().filter_map(Value::as_text);
    let mut characters = texts.filter(|text| text.chars().count() == 1);
    let Some(named) = characters.next() else { return false };
    let is_named = |pair: &&str| pair.contains(named);
    let Some(pair) = ["()", "[]", "{}"].into_iter().find(is_named) else { return false };
    let is_plain = |c: char| !"()[]{}\\\"'".contains(c);
    // Strings and comments that begin before the caret may hide a bracket.
    behind.trim_end_matches(is_plain).ends_with(&pair[..1])
        && ahead.trim_start_matches(is_plain).starts_with(&pair[1..])
        && !behind.contains(['\\', '"', '\''])
        && seen
            .before()
            .syntax()
            .comments
            .iter()
            .all(|(start, _)| !seen.before().text().contains(start.as_str()))
        && characters.all(|other| "()[]{}".contains(other) && !pair.contains(other))
}

/// The text has as many lines as the count, on the side that the caret went to.
pub(super) fn has_lines_for_its_count(_: &Command, seen: &Observation) -> bool {
    let count = seen.step().args().iter().filter_map(Value::as_int).next_back().unwrap_or(1);
    let (behind, ahead) = seen.before().split_at(seen.before().caret());
    let lines = |text: &str| text.matches('\n').count() as i128;
    let went_up = seen.after().is_some_and(|after| after.caret() < seen.before().caret());
    if went_up { lines(behind) >= count } else { lines(ahead) > count }
}

/// Emacs counts these as letters of the Latin script, and ends a word where the script changes.
pub(super) fn has_no_word_signs(_: &Command, seen: &Observation) -> bool {
    !seen.before().text().contains(['%', '$'])
}

pub(super) fn has_only_words(_: &Command, seen: &Observation) -> bool {
    seen.before().text().chars().all(|c| c.is_alphanumeric() || c.is_whitespace())
}

/// Outside Vim, a last line with no newline gets one when it is moved.
pub(super) fn has_whole_lines(_: &Command, seen: &Observation) -> bool {
    let (before, text) = (seen.before(), seen.before().text());
    let is_above_the_end = before.primary().range().end < before.len_chars();
    !text.trim().is_empty()
        && (before.cursor_covers_character() || text.ends_with('\n') && is_above_the_end)
}

/// The text keeps its characters, in whatever order.
pub(super) fn only_reordered(_: &Command, seen: &Observation) -> bool {
    let holds = |after| {
        vocabulary::property("same_characters").is_some_and(|it| (it.holds)(seen.before(), after))
    };
    seen.after().is_some_and(holds)
}

pub(super) fn has_distant_words(_: &Command, seen: &Observation) -> bool {
    has_letters(distant_words(seen.before()))
}

pub(super) fn has_distant_lines(_: &Command, seen: &Observation) -> bool {
    has_letters(distant_lines(seen.before()))
}

pub(super) fn has_clipboard(_: &Command, seen: &Observation) -> bool {
    seen.before().side.get(CLIPBOARD).is_some()
}

pub(super) fn is_modal(_: &Command, seen: &Observation) -> bool {
    mode(seen.before()) == "normal"
}

/// One that starts a mode for typing leaves the editing to the user.
pub(super) fn keeps_its_mode(command: &Command, seen: &Observation) -> bool {
    ends_in_normal_mode(command, seen)
        || seen.after().is_some_and(|after| mode(after) == mode(seen.before()))
}

/// Typing the command again is then a command, and not text.
pub(super) fn ends_in_normal_mode(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| mode(after) == "normal")
}

/// A second run then works on the same text.
pub(super) fn stays_put(command: &Command, seen: &Observation) -> bool {
    let line = |state: &State| state.split_at(state.caret()).0.matches('\n').count();
    once(command, seen)
        && no_selection(command, seen)
        && seen.after().is_some_and(|after| {
            line(after) == line(seen.before()) && mode(after) == mode(seen.before())
        })
}

fn has_letters((head, tail): (&str, &str)) -> bool {
    [head, tail].iter().any(|text| text.contains(char::is_alphanumeric))
}

fn mode(state: &State) -> &str {
    state.side.get(MODE).and_then(Value::as_text).unwrap_or_default()
}

fn visible(state: &State) -> String {
    state.text().split_whitespace().collect()
}

/// The runs that a law compares, or the one run of any other habit.
type Runs<'a> = [&'a Observation];

pub(super) fn never(_: &Runs) -> bool {
    false
}

/// At the end of the text, editors differ in whether a count does nothing or as much as it can.
pub(super) fn some_step_was_idle(runs: &Runs) -> bool {
    runs.iter().any(|run| {
        run.trace().outcomes.iter().enumerate().any(|(index, outcome)| match outcome {
            Outcome::Done(after) => after.same_text_and_selections(run.trace().before(index)),
            _ => true,
        })
    })
}

/// The same, for a run in which some step only moved the caret.
pub(super) fn some_step_made_no_edit(runs: &Runs) -> bool {
    runs.iter().any(|run| {
        run.trace().outcomes.iter().enumerate().any(|(index, outcome)| match outcome {
            Outcome::Done(after) => after.same_text(run.trace().before(index)),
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

/// To comment out the end of a comment, a command must disguise it, and may use digits for that.
pub(super) fn has_comment_end(runs: &Runs) -> bool {
    runs.iter().any(|run| {
        let mut ends = run.before().syntax().comments.iter().map(|(_, end)| end);
        ends.any(|end| end != "\n" && run.before().text().contains(end.as_str()))
    })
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
    let is_at_an_end = |after: &State| {
        let (behind, ahead) = after.split_at(after.caret());
        [behind, ahead].iter().any(|side| !side.contains(char::is_alphanumeric))
    };
    some_step_was_idle(runs) || runs[0].after().is_some_and(is_at_an_end)
}

/// The two spellings of a text got the same edit. Indentation rightly follows the width of letters,
/// and an editor may keep the cursor's column in bytes.
pub(super) fn same_edit_in_both_spellings(runs: &Runs) -> bool {
    let plain = |run: &Observation| Some(visible(&with_narrow(&with_ascii(run.after()?))));
    let [first, last] = runs else { return false };
    let is_edit = |run: &Observation| run.after().is_some_and(|it| !it.same_text(run.before()));
    is_edit(first) && is_edit(last) && plain(first) == plain(last)
}

/// Such as the brackets of an empty list, which nobody would yank.
pub(super) fn removed_no_letters(runs: &Runs) -> bool {
    runs.iter().all(|run| run.after().is_some_and(|after| letters(after) == letters(run.before())))
}

fn letters(state: &State) -> usize {
    state.text().matches(char::is_alphanumeric).count()
}

/// To many commands of Emacs, a prefix argument of 1 is not the same as none.
pub(super) fn was_given_a_count(runs: &Runs) -> bool {
    runs.iter().any(|run| run.step().args().iter().any(|arg| arg.as_int().is_some()))
}
