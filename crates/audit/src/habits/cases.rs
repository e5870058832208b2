//! The runs that a habit speaks of.

use caretcheck_core::{CLIPBOARD, Command, Domain, MODE, Outcome, State, Value};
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
        _ if *name != "motion" => true,
        _ => {
            value.as_text() == Some("")
                || value.as_text() == Some("iw") && inside_a_word(command, seen)
        }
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

pub(super) fn only_moved(command: &Command, seen: &Observation) -> bool {
    moved(command, seen) && !edited(command, seen)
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

/// Few languages have names in which full-width letters differ in case.
pub(super) fn has_no_capitals(_: &Command, seen: &Observation) -> bool {
    !seen.before().text().contains(char::is_uppercase)
}

/// Vim counts one as a word.
pub(super) fn has_no_empty_line(_: &Command, seen: &Observation) -> bool {
    seen.before().text().split('\n').all(|line| !line.trim().is_empty())
}

pub(super) fn selects_no_line_break(_: &Command, seen: &Observation) -> bool {
    let start = &seen.case().start;
    !start.slice(start.primary().range()).contains('\n')
}

/// And not whole lines, as in Vim's linewise mode.
pub(super) fn selects_characters(command: &Command, seen: &Observation) -> bool {
    selection(command, seen) && mode(seen.before()) != "visual-line"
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
    holds("same_characters", seen)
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
    once(command, seen)
        && no_selection(command, seen)
        && holds("same_line", seen)
        && seen.after().is_some_and(|after| mode(after) == mode(seen.before()))
}

pub(super) fn grew(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| visible(after).len() > visible(seen.before()).len())
}

pub(super) fn keeps_a_selection(_: &Command, seen: &Observation) -> bool {
    seen.after().is_some_and(|after| after.primary().anchor.is_some())
}

/// With no motion, or one that takes the same lines again after an edit.
pub(super) fn by_whole_lines(command: &Command, seen: &Observation) -> bool {
    let args = command.named_args(seen.step().args());
    args.iter().all(|(name, value)| *name != "motion" || value.as_text() == Some("j"))
}

pub(super) fn refused(_: &Command, seen: &Observation) -> bool {
    seen.outcome().is_signal()
}

/// Vim's error for a `:substitute` or a search with no match.
pub(super) fn leaks_a_failed_search(_: &Command, seen: &Observation) -> bool {
    matches!(seen.outcome(), Outcome::Signal { message, .. } if message.contains("E486:"))
}

pub(super) fn has_a_word(_: &Command, seen: &Observation) -> bool {
    seen.before().text().contains(char::is_alphanumeric)
}

/// In an indentation, a command that goes back finds blanks where another text has a line break.
/// One on a selection has no cause to go back.
pub(super) fn past_the_indent(_: &Command, seen: &Observation) -> bool {
    let (before, range) = (seen.before(), seen.before().primary().range());
    let behind = before.split_at(range.start).0;
    !behind.rsplit('\n').next().unwrap_or_default().trim().is_empty()
        || before.slice(range).starts_with(char::is_alphanumeric)
}

/// With a word beside it on that line, which a command on whole lines would take too.
pub(super) fn selects_part_of_a_line(command: &Command, seen: &Observation) -> bool {
    let (before, range) = (seen.before(), seen.before().primary().range());
    let head = before.split_at(range.start).0.rsplit('\n').next();
    let tail = before.split_at(range.end).1.split('\n').next();
    selects_no_line_break(command, seen)
        && has_letters((head.unwrap_or_default(), tail.unwrap_or_default()))
}

/// In these languages, a heading or an item that is indented is something else.
pub(super) fn may_be_indented(_: &Command, seen: &Observation) -> bool {
    let language = seen.before().syntax().language.as_deref().unwrap_or_default();
    !["markdown", "gfm", "org", "outline", "rst", "asciidoc", "adoc"].contains(&language)
}

/// Commands differ on whether a selection that ends at the start of a line takes that line.
pub(super) fn selects_within_lines(command: &Command, seen: &Observation) -> bool {
    // A selection of whole lines is reported wider than it was put.
    let start = &seen.case().start;
    let selected = start.slice(start.primary().range());
    selection(command, seen) && !selected.ends_with('\n') && !selected.starts_with('\n')
}

/// From the start of one line to the start of a later one.
pub(super) fn selects_up_to_a_line(_: &Command, seen: &Observation) -> bool {
    let (before, range) = (seen.before(), seen.before().primary().range());
    let behind = before.split_at(range.start).0;
    (behind.is_empty() || behind.ends_with('\n')) && before.slice(range).ends_with('\n')
}

/// The same, where that line has a word.
pub(super) fn selects_whole_lines(command: &Command, seen: &Observation) -> bool {
    let ahead = seen.before().split_at(seen.before().primary().range().end).1;
    selects_up_to_a_line(command, seen)
        && ahead.lines().next().is_some_and(|line| line.contains(char::is_alphanumeric))
}

/// The selected text is no longer there, so the command did not pass it over for the text at its caret.
pub(super) fn edited_within_selection(_: &Command, seen: &Observation) -> bool {
    let selected = seen.before().slice(seen.before().primary().range());
    seen.after().is_some_and(|after| !after.text().contains(selected))
}

pub(super) fn selects_whole_pairs(command: &Command, seen: &Observation) -> bool {
    let before = seen.before();
    selection(command, seen) && before.syntax().is_balanced(before.slice(before.primary().range()))
}

/// On a letter, and with no more selected than that. Between objects, "inner" and "around" take different ones.
pub(super) fn within_one_object(_: &Command, seen: &Observation) -> bool {
    let range = seen.before().primary().range();
    range.len() <= 1 && seen.before().split_at(range.start).1.starts_with(char::is_alphanumeric)
}

/// After a letter, on a line that ends in a line break.
pub(super) fn within_a_line(_: &Command, seen: &Observation) -> bool {
    let (behind, ahead) = seen.before().split_at(seen.before().caret());
    behind.ends_with(char::is_alphanumeric) && ahead.contains('\n')
}

pub(super) fn one_line(_: &Command, seen: &Observation) -> bool {
    !seen.before().text().contains('\n')
}

pub(super) fn within_lines(command: &Command, seen: &Observation) -> bool {
    no_selection(command, seen) || selects_within_lines(command, seen)
}

pub(super) fn has_a_line_below(_: &Command, seen: &Observation) -> bool {
    let ahead = seen.before().split_at(seen.before().primary().range().end).1;
    ahead.split_once('\n').is_some_and(|(_, below)| !below.trim().is_empty())
}

pub(super) fn has_a_line_above(_: &Command, seen: &Observation) -> bool {
    let before = seen.before();
    let (behind, ahead) = before.split_at(before.primary().range().start);
    // After a final newline, the caret is on no line.
    behind.contains('\n') && !(ahead.is_empty() && behind.ends_with('\n'))
}

/// No sign of the text starts or ends a comment.
pub(super) fn has_no_comment_signs(_: &Command, seen: &Observation) -> bool {
    let comments = seen.before().syntax().comments.iter();
    let mut signs = comments.flat_map(|(start, end)| start.chars().chain(end.chars()));
    signs.all(|sign| sign == '\n' || !seen.before().text().contains(sign))
}

/// A second run then works on the same lines.
pub(super) fn stays_on_its_line(command: &Command, seen: &Observation) -> bool {
    no_selection(command, seen) && keeps_its_mode(command, seen) && holds("same_line", seen)
}

/// With no count above one. It may have a motion.
pub(super) fn uncounted(_: &Command, seen: &Observation) -> bool {
    seen.step().args().iter().filter_map(Value::as_int).all(|n| n == 1)
}

/// To many commands of Emacs, a prefix argument of 1 is not the same as none.
pub(super) fn no_prefix(command: &Command, seen: &Observation) -> bool {
    let takes_one = command.params.iter().any(|param| param.domain == Some(Domain::Prefix));
    !takes_one || seen.step().args().len() < command.params.len()
}

/// Whether this word of the vocabulary is true of the run.
fn holds(word: &str, seen: &Observation) -> bool {
    vocabulary::property(word)
        .zip(seen.after())
        .is_some_and(|(it, after)| (it.holds)(seen.before(), after))
}

fn has_letters((head, tail): (&str, &str)) -> bool {
    [head, tail].iter().any(|text| text.contains(char::is_alphanumeric))
}

pub(super) fn mode(state: &State) -> &str {
    state.side.get(MODE).and_then(Value::as_text).unwrap_or_default()
}

pub(super) fn visible(state: &State) -> String {
    state.text().split_whitespace().collect()
}
