//! The laws that vary what should not matter to a command, such as the end at which a selection was begun.

use std::ops::Range;

use caretcheck_core::{Case, Cursor, MODE, REGISTERS, Selection, State, Step, Value};
use caretcheck_script::reshape;

use super::first_run::FirstRun;
use super::relations::Relation;

/// Where the first two runs differ, the command cares about the very place, and nothing is asked.
const AGREES_WITH_BOTH: &str = "first.text != second.text || first.selected != second.selected \
    || after.text == first.text && after.selected == first.selected";

#[rustfmt::skip]
pub(super) static VARIATION_LAWS: &[Relation] = &[
    Relation { name: "blank_edges", meaning: "empty lines before and after the text change nothing",
        assertion: "condensed(after) == condensed(first)", runs: |run| reshaped(run, reshape::with_blank_edges) },
    Relation { name: "indented", meaning: "indenting the text changes nothing but white space",
        assertion: "condensed(after) == condensed(first)", runs: |run| reshaped(run, reshape::indented) },
    Relation { name: "signs", meaning: "brackets and operators agree with `+`",
        assertion: "with_plain_signs(after) == with_plain_signs(first)", runs: |run| reshaped(run, reshape::with_plain_signs) },
    Relation { name: "word_length", meaning: "a word of one letter counts as a longer one does",
        assertion: "undoubled(after) == undoubled(first)", runs: |run| reshaped(run, reshape::with_longer_words) },
    Relation { name: "line_breaks", meaning: "it stops at the same place after a line break as after a space",
        assertion: "after.point == first.point", runs: |run| reshaped(run, reshape::on_one_line) },
    Relation { name: "keeps_registers", meaning: "the named registers keep their text and kind",
        assertion: "registers_unchanged", runs: with_full_registers },
    Relation { name: "either_end", meaning: "a selection gives the same text with the caret at either end",
        assertion: "after.text == first.text", runs: turned_round },
    Relation { name: "anywhere_in_word", meaning: "it does the same at the edge of a word as within it",
        assertion: AGREES_WITH_BOTH, runs: across_the_word },
    Relation { name: "anywhere_on_line", meaning: "it does the same at the edge of a line as within it",
        assertion: AGREES_WITH_BOTH, runs: across_the_line },
    Relation { name: "takes_selection", meaning: "a motion gives the same text as selecting with it",
        assertion: "after.text == first.text", runs: selected_by_its_motion },
    Relation { name: IGNORES, meaning: "the option `OTHER` changes nothing",
        assertion: "after == first", runs: under_both_settings },
];

/// The one law that names an option of the editor, and no command.
pub(super) const IGNORES: &str = "ignores";

fn reshaped(run: &FirstRun, change: fn(&State) -> State) -> Option<Vec<Case>> {
    let changed = change(run.start());
    let is_sign = |c: char| c.is_ascii_punctuation();
    let seeks_what_changes =
        run.is_given(is_sign) && changed.len_chars() == run.start().len_chars();
    if run.takes_position() || seeks_what_changes || changed.same_text(run.start()) {
        return None;
    }
    run.and_from(changed)
}

fn turned_round(run: &FirstRun) -> Option<Vec<Case>> {
    let own = run.start().primary();
    // Where the cursor covers a character, a selection of just that one has no direction.
    let anchor = own.anchor.filter(|_| own.range().len() > 1)?;
    run.and_from(run.start().reselected(Selection::new(own.caret, anchor), Vec::new()).ok()?)
}

/// For a word of lower-case letters between blanks.
fn across_the_word(run: &FirstRun) -> Option<Vec<Case>> {
    let word = around_caret(run.start(), char::is_whitespace);
    let is_plain = run.start().slice(word.clone()).chars().all(|c| c.is_ascii_lowercase());
    let caret = run.start().caret();
    let beside = [caret + 1, caret.checked_sub(1)?].into_iter();
    if is_plain { from_within_and_edge(run, word, beside) } else { None }
}

fn across_the_line(run: &FirstRun) -> Option<Vec<Case>> {
    let line = around_caret(run.start(), |c| c == '\n');
    let word = around_caret(run.start(), char::is_whitespace);
    let is_in_another_word = |at: &usize| {
        !word.contains(at) && run.start().split_at(*at).1.starts_with(char::is_alphanumeric)
    };
    from_within_and_edge(run, line.clone(), line.filter(is_in_another_word))
}

/// The positions between the nearest separators.
fn around_caret(state: &State, separator: fn(char) -> bool) -> Range<usize> {
    let (behind, ahead) = state.split_at(state.caret());
    let before = behind.chars().rev().take_while(|c| !separator(*c)).count();
    state.caret() - before..state.caret() + ahead.chars().take_while(|c| !separator(*c)).count()
}

/// This run, one from the first of `others` that is within `span` too, and one from its nearer edge.
fn from_within_and_edge(
    run: &FirstRun,
    span: Range<usize>,
    mut others: impl Iterator<Item = usize>,
) -> Option<Vec<Case>> {
    let (start, caret) = (run.start(), run.start().caret());
    let last = span.end.checked_sub(usize::from(run.seen.before().cursor_covers_character()))?;
    let within = span.start + 1..last;
    if !run.acted()
        || run.takes_position()
        || start.primary().anchor.is_some()
        || !within.contains(&caret)
    {
        return None;
    }
    let other = others.find(|at| within.contains(at))?;
    let edge = if caret - span.start <= last - caret { span.start } else { last };
    let from = |at| {
        let start = start.reselected(Selection::at(at), Vec::new()).ok()?;
        Some(run.variant(start, vec![run.seen.step().clone()]))
    };
    [caret, other, edge].into_iter().map(from).collect()
}

/// For an operator that takes a selection in place of its motion. These motions cover the same text in both uses.
fn selected_by_its_motion(run: &FirstRun) -> Option<Vec<Case>> {
    let mut args = run.seen.step().args().to_vec();
    let motion = std::mem::replace(&mut args[run.place_of_motion()?], "".into());
    let motion = motion.as_text().filter(|it| matches!(*it, "iw" | "e" | "i("))?;
    let steps = vec![Step::Keys(format!("v{motion}")), Step::run(&*run.command.name, args)];
    if run.edited() { run.and(run.start().clone(), steps) } else { None }
}

fn under_both_settings(run: &FirstRun) -> Option<Vec<Case>> {
    let option = run.abilities.options.iter().find(|option| option.name == run.others[0])?;
    let mode = run.seen.before().side.get(MODE).and_then(Value::as_text).unwrap_or_default();
    let (start, is_about_selections) = (run.seen.before(), option.name.contains("selection"));
    let ahead = start.split_at(start.primary().range().end).1;
    let can_grow = start.caret() == start.primary().range().end
        && ahead.starts_with(|c: char| c.is_ascii_graphic() || c == ' ');
    // Keys would be text while typing. A selection is left and taken up again.
    let (leave, resume) = match mode {
        _ if !option.is_typed || mode == "normal" => ("", ""),
        "visual" | "visual-line" if !is_about_selections => ("<Esc>", "gv"),
        "visual" if option.name == "selection" && can_grow => ("<Esc>", "gv"),
        _ => return None,
    };
    let step = if option.is_typed { Step::Keys } else { Step::Eval };
    let texts = run.seen.step().args().iter().filter_map(Value::as_text);
    let typed: String = texts.chain([run.command.name.as_str()]).collect();
    let untyped: String = option.keys.chars().filter(|key| !typed.contains(*key)).collect();
    let after = |setting: &str| {
        // An exclusive selection of the same text reaches one character further.
        let further = if mode == "visual" && setting.contains("=exclusive") { "l" } else { "" };
        let setting = [leave, &setting.replace("{keys}", &untyped), resume, further].concat();
        let setting = (!setting.is_empty()).then(|| step(setting));
        let steps = setting.into_iter().chain([run.seen.step().clone()]);
        run.variant(run.start().clone(), steps.collect())
    };
    Some(option.settings.map(after).into())
}

/// In Vim. The first and the last are those that code most often borrows. A kind is lost if only the text is put back.
fn with_full_registers(run: &FirstRun) -> Option<Vec<Case>> {
    run.abilities.side.get(REGISTERS).filter(|_| run.abilities.cursor == Cursor::OnCharacter)?;
    let register = |name: &str| Value::List(vec![name.into(), "block".into(), "a\nb".into()]);
    let mut start = run.start().clone();
    start.side.set(REGISTERS, Value::List(["a", "z"].map(register).into()));
    run.acted().then(|| vec![run.variant(start, vec![run.seen.step().clone()])])
}
