//! From a state to the most readable text that reads back as exactly that state.

use std::borrow::Cow;

use caretcheck_core::{Selection, State, Value, chars};

use crate::notation::{MOTION, Mark, Notation, Style};

/// The lines of a state in a `.caret` file, `with` lines included, without indentation.
pub fn state_lines(state: &State, notation: &Notation) -> Vec<String> {
    let mut lines = text_lines(&pieces(state, notation), notation);
    lines.extend(state.side.iter().map(|(key, value)| format!("with {key} {}", side_value(value))));
    lines
}

/// Text and selections on one line, in quotes, with nothing hidden.
pub fn quoted_state(state: &State, notation: &Notation) -> String {
    format!("\"{}\"", escaped(&pieces(state, notation), notation, chars::push_escaped))
}

/// Text and selections for programs: only backslashes and text that looks like a marker are escaped.
pub fn marked_text(state: &State, notation: &Notation) -> String {
    let push = |out: &mut String, c| if c == '\\' { out.push_str("\\\\") } else { out.push(c) };
    escaped(&pieces(state, notation), notation, push)
}

/// The lines of a text without markers.
pub(crate) fn plain_lines(text: &str, notation: &Notation) -> Vec<String> {
    text_lines(&[Piece { text: text.into(), marker: "" }], notation)
}

/// The lines of a motion's one buffer. `start` gives the text.
pub(crate) fn motion_lines(start: &State, end: Selection) -> Vec<String> {
    let marks = [
        (start.primary().anchor, Mark::Anchor),
        (Some(start.caret()), Mark::Caret),
        (end.anchor, Mark::EndAnchor),
        (Some(end.caret), Mark::EndCaret),
    ];
    let mut marks: Vec<_> = marks.into_iter().filter_map(|(at, mark)| Some((at?, mark))).collect();
    marks.sort_by_key(|(at, _)| *at);
    let (notation, mut pieces, mut position) = (MOTION, Vec::new(), 0);
    for (at, mark) in marks {
        pieces
            .push(Piece { text: start.slice(position..at).into(), marker: notation.text_of(mark) });
        position = at;
    }
    pieces.push(Piece { text: start.split_at(position).1.into(), marker: "" });
    text_lines(&pieces, &notation)
}

/// A word such as a mode needs no quotes.
fn side_value(value: &Value) -> String {
    let is_word = |text: &str| {
        text.len() > 1
            && text.starts_with(|c: char| c.is_ascii_lowercase())
            && text.chars().all(|c| c.is_ascii_lowercase() || c == '-')
            && !matches!(text, "true" | "false")
    };
    value.as_text().filter(|text| is_word(text)).map_or_else(|| value.to_string(), str::to_owned)
}

/// Some text, then the marker that follows it. The last piece's marker is empty.
struct Piece<'a> {
    text: Cow<'a, str>,
    marker: &'a str,
}

fn pieces<'a>(state: &'a State, notation: &'a Notation) -> Vec<Piece<'a>> {
    let (mut pieces, mut rest, mut position) = (Vec::new(), state.text(), 0);
    let (mut past_primary, mut after_selection) = (false, false);
    // A newline that the reader would drop is written twice.
    let written = |rest: &'a str, bytes: usize, after_selection: bool| {
        let (before, text) = (&state.text()[..state.text().len() - rest.len()], &rest[..bytes]);
        match notation.dropped_newline(before, text) {
            newline if after_selection && !newline.is_empty() => {
                Cow::Owned([newline, text].concat())
            }
            _ => Cow::Borrowed(text),
        }
    };
    for (selection, primary) in state.in_text_order() {
        past_primary |= primary;
        let main_caret = primary || past_primary && notation.style == Style::Zed;
        for (at, mark) in marks(selection, main_caret, notation.style) {
            let byte = rest.char_indices().nth(at - position).map_or(rest.len(), |(byte, _)| byte);
            let text = written(rest, byte, after_selection);
            pieces.push(Piece { text, marker: notation.text_of(mark) });
            after_selection = matches!(mark, Mark::RangeEnd { .. });
            (rest, position) = (&rest[byte..], at);
        }
    }
    pieces.push(Piece { text: written(rest, rest.len(), after_selection), marker: "" });
    pieces
}

fn marks(selection: Selection, primary: bool, style: Style) -> Vec<(usize, Mark)> {
    let std::ops::Range { start, end } = selection.range();
    let caret = (selection.caret, if primary { Mark::Caret } else { Mark::Extra });
    match (style, selection.anchor) {
        (Style::Helix, anchor) => vec![
            (start, Mark::RangeStart { primary, caret: selection.caret == start }),
            (end, Mark::RangeEnd { primary, caret: anchor.is_some() && selection.caret == end }),
        ],
        (_, None) => vec![caret],
        (Style::Carettest, Some(_)) if primary && selection.is_backward() => {
            vec![caret, (end, Mark::Anchor)]
        }
        (Style::Carettest, Some(_)) if primary => vec![(start, Mark::Anchor), caret],
        _ => vec![(start, Mark::Open), caret, (end, Mark::Close)],
    }
}

fn text_lines(pieces: &[Piece], notation: &Notation) -> Vec<String> {
    let raw: String = pieces.iter().flat_map(|piece| [&*piece.text, piece.marker]).collect();
    if raw.contains('\n') && fits_a_block(&raw, pieces, notation) {
        return raw.split('\n').map(|line| format!("> {line}").trim_end().to_owned()).collect();
    }
    // A real line break after each `\n` shows where to cut: the text has no others left.
    let push = |out: &mut String, c| {
        chars::push_escaped(out, c);
        out.extend((c == '\n').then_some('\n'));
    };
    let text = escaped(pieces, notation, push);
    let text = text.strip_suffix('\n').unwrap_or(&text);
    text.split('\n').map(|line| format!("\"{line}\"")).collect()
}

/// A block has no escapes, so it can hold nothing that needs one.
fn fits_a_block(raw: &str, pieces: &[Piece], notation: &Notation) -> bool {
    let hides = |line: &str| {
        line.ends_with(' ') || line.contains(|c| chars::is_hidden(c) || chars::is_accent(c))
    };
    !raw.split('\n').any(hides) && escaped(pieces, notation, String::push) == raw
}

/// Joins the pieces, writing plain characters with `push` and escaping any that would read as a marker.
fn escaped(pieces: &[Piece], notation: &Notation, push: impl Fn(&mut String, char)) -> String {
    let starts_a_marker =
        |text: &str| notation.markers.iter().any(|(_, marker)| marker.starts_with(text));
    let (mut out, mut previous_marker) = (String::new(), "");
    for piece in pieces {
        let mut rest = &*piece.text;
        while let Some(c) = rest.chars().next() {
            let extends_previous =
                !previous_marker.is_empty() && starts_a_marker(&format!("{previous_marker}{c}"));
            let runs_into_next = !piece.marker.is_empty() && starts_a_marker(rest);
            // `\#[` before the marker `|]#` would read as the escape of the longer `#[|`.
            let may_grow = runs_into_next
                && notation.markers.iter().any(|(_, it)| it.starts_with(rest) && it != rest);
            let mut written = c.len_utf8();
            match notation.marker_at(rest) {
                Some((_, marker)) if !may_grow && !marker.starts_with(['n', 'r', 't', 'u']) => {
                    out.extend(["\\", marker]);
                    written = marker.len();
                }
                None if !extends_previous && !runs_into_next && !notation.reads_as_space(c) => {
                    push(&mut out, c)
                }
                _ => chars::push_code_point(&mut out, c),
            }
            (rest, previous_marker) = (&rest[written..], "");
        }
        out.push_str(piece.marker);
        previous_marker = piece.marker;
    }
    out
}
