//! The input that puts a case's start in place, and leaves nothing to undo or to jump back to.

use caretcheck_core::{CLIPBOARD, Case, MODE, Selection, State, Value, chars};
use unicode_segmentation::UnicodeSegmentation;

use super::config::{Action, MODES, spare_key};
use super::steps::Input;

/// Other names for Helix's languages, which the other editors take too.
#[rustfmt::skip]
const LANGUAGE_ALIASES: &[(&str, &str)] = &[
    ("c++", "cpp"), ("cs", "c-sharp"), ("csharp", "c-sharp"), ("emacs-lisp", "elisp"),
    ("js", "javascript"), ("lisp", "common-lisp"), ("md", "markdown"), ("py", "python"),
    ("sh", "bash"), ("shell", "bash"), ("ts", "typescript"), ("zsh", "bash"),
];

/// One step in making the selections after the first.
enum Move {
    /// Selects the next match too, facing as the primary selection does, and makes it primary.
    Add(String),
    /// Drops the selection before the primary one.
    DropPrevious,
    FlipAll,
}

pub(super) fn mode(state: &State) -> &str {
    state.side.get(MODE).and_then(Value::as_text).unwrap_or(MODES[0])
}

pub(super) fn clipboard(state: &State) -> &str {
    state.side.get(CLIPBOARD).and_then(Value::as_text).unwrap_or_default()
}

/// Whether counting characters is sure to reach the start, so that it need not be read back.
pub(super) fn is_simple(case: &Case) -> bool {
    let start = &case.start;
    // Versions of Unicode disagree on graphemes, but not before the first combining mark.
    start.text().chars().all(|c| c < '\u{300}')
        && start.others().is_empty()
        && case.setup.is_empty()
}

/// Opens `~/text`. An error says what Helix cannot hold.
pub(super) fn type_start(input: &mut Input, case: &Case) -> Result<(), String> {
    let start = &case.start;
    if !MODES.contains(&mode(start)) {
        return Err(format!("Helix has no mode `{}`; it has {}", mode(start), MODES.join(", ")));
    }
    let (ranges, bounds) = ranges(start)?;
    let moves = moves(start, &ranges, &bounds);
    input.key(Action::Open.key());
    if !clipboard(start).is_empty() || !moves.is_empty() {
        fill_registers(input, start, &moves)?;
        input.key(Action::Reopen.key());
    }
    if let Some(language) = &case.language {
        set_language(input, language)?;
    }
    // Later, this would move a cursor at the end of the text onto the last character.
    input.repeat("select_mode", (mode(start) == "select").into());
    let first = ranges[0].range();
    let graphemes_before = |position| bounds.partition_point(|bound| *bound < position);
    input.repeat("move_char_right", graphemes_before(first.start));
    let width = graphemes_before(first.end) - graphemes_before(first.start);
    input.repeat("extend_char_right", width.saturating_sub(1));
    input.repeat("flip_selections", ranges[0].is_backward().into());
    select_others(input, &moves);
    let after_primary = start.in_text_order().iter().rev().take_while(|(_, is)| !is).count();
    (0..after_primary).for_each(|_| input.command("rotate_selections_backward"));
    if mode(start) == "insert" {
        enter_insert_mode(input, start);
    }
    case.setup.iter().try_for_each(|code| input.command_lines(code))
}

/// Helix's own selections in the order of the text, and the boundaries of its graphemes.
fn ranges(start: &State) -> Result<(Vec<Selection>, Vec<usize>), String> {
    let mut bounds = vec![0];
    for grapheme in start.text().graphemes(true) {
        bounds.push(bounds[bounds.len() - 1] + grapheme.chars().count());
    }
    let mut ranges: Vec<Selection> = Vec::new();
    for (selection, _) in start.in_text_order() {
        let find = |position| bounds.binary_search(&position).ok();
        let covered = selection.range();
        let (Some(first), Some(_)) = (find(covered.start), find(covered.end)) else {
            return Err("Helix cannot hold a marker inside a grapheme or a CRLF".to_owned());
        };
        let next = bounds.get(first + 1).copied();
        let range = match selection.anchor {
            Some(_) if covered.is_empty() && next.is_some() => {
                return Err("Helix cannot hold an empty selection before the end".to_owned());
            }
            Some(_) => selection,
            None => Selection::new(covered.start, next.unwrap_or(covered.start)),
        };
        let overlaps = |last: &Selection| {
            last.range().end > covered.start || last.range().start == covered.start
        };
        if ranges.last().is_some_and(overlaps) {
            return Err("Helix cannot hold a caret on a character that is selected already".into());
        }
        ranges.push(range);
    }
    Ok((ranges, bounds))
}

/// Only a search adds one selection and leaves the others. To reach each range, one search selects
/// the text between it and the last range, a second selects the range, and the first is dropped.
fn moves(start: &State, ranges: &[Selection], bounds: &[usize]) -> Vec<Move> {
    let search = |from: usize, to: usize| {
        let literal = start.slice(from..to).chars().map(|c| format!("\\x{{{:x}}}", u32::from(c)));
        Move::Add(format!("(?:{})", literal.collect::<String>()))
    };
    let mut moves = Vec::new();
    // How the primary selection faces now, and whether all face the opposite of what is wanted.
    let (mut is_backward, mut flipped) = (ranges[0].is_backward(), false);
    for pair in ranges.windows(2) {
        let (mut at, range) = (pair[0].range().end, pair[1].range());
        let mut on_helper = false;
        // An empty match becomes a forward selection of one grapheme, whichever way the rest face.
        if at < range.start && (is_backward != flipped) != pair[1].is_backward() {
            if !is_backward {
                moves.push(Move::FlipAll);
                flipped = !flipped;
            }
            moves.push(search(at, at));
            (is_backward, on_helper) = (false, true);
            at = bounds[bounds.partition_point(|bound| *bound <= at)];
        }
        if at < range.start {
            moves.push(search(at, range.start));
            moves.extend(on_helper.then_some(Move::DropPrevious));
            on_helper = true;
        }
        moves.push(search(range.start, range.end));
        moves.extend(on_helper.then_some(Move::DropPrevious));
    }
    moves.extend(flipped.then_some(Move::FlipAll));
    moves
}

/// A prompt stores its line in a register, but also in the jump list, so this comes before `Reopen`.
fn fill_registers(input: &mut Input, start: &State, moves: &[Move]) -> Result<(), String> {
    for (index, step) in moves.iter().enumerate() {
        if let Move::Add(regex) = step {
            input.command("select_register");
            input.key(spare_key(index));
            input.command("keep_selections");
            input.answer(regex)?;
        }
    }
    if !clipboard(start).is_empty() {
        input.key(Action::OpenClipboard.key());
        input.command("yank");
    }
    Ok(())
}

fn select_others(input: &mut Input, moves: &[Move]) {
    for (index, step) in moves.iter().enumerate() {
        match step {
            Move::Add(_) => {
                input.command("select_register");
                input.key(spare_key(index));
                input.command("extend_search_next");
            }
            Move::DropPrevious => {
                input.command("rotate_selections_backward");
                input.command("remove_primary_selection");
            }
            Move::FlipAll => input.command("flip_selections"),
        }
    }
}

fn enter_insert_mode(input: &mut Input, start: &State) {
    // This turns every selection backward.
    input.command("insert_mode");
    let is_forward = |it: Selection| it.anchor.is_some_and(|anchor| anchor < it.caret);
    input.repeat("flip_selections", start.selections().any(is_forward).into());
}

fn set_language(input: &mut Input, language: &str) -> Result<(), String> {
    let alias = LANGUAGE_ALIASES.iter().find(|(alias, _)| *alias == language);
    let name = alias.map_or(language, |(_, name)| name);
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
        return Err(format!("Helix has no language {}", chars::quote(name)));
    }
    input.command_lines(&format!("set-language {name}"))
}
