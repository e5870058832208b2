//! From written lines to a state: first the text and where its markers are, then the selections.

use caretcheck_core::{Diagnostic, Error, LineColumn, Selection, Span, State, chars};

use crate::notation::{MOTION, Mark, Notation, Style};

/// Reads a state as it stands between quotes, though `"` and line breaks need no escape.
pub fn parse_state(marked: &str, notation: &Notation) -> Result<State, Error> {
    let written = Written { text: marked, start: LineColumn::line_start(1), form: Form::Quoted };
    read_state(&[written], notation).map_err(|error| {
        Error::new(error.message).within(format!("in the state `{}`", chars::visible(marked)))
    })
}

/// Reads a string in double quotes, with the escapes of a state.
pub fn parse_string(quoted: &str) -> Result<String, String> {
    let inside = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = inside.ok_or("it is not in double quotes")?;
    unescape(Written { text, start: LineColumn::line_start(1), form: Form::Quoted })
        .map_err(|error| error.message)
}

/// One line of a state, without its quotes or `> `.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Written<'a> {
    text: &'a str,
    start: LineColumn,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Quoted,
    Block,
}

impl<'a> Written<'a> {
    pub(crate) fn quoted(token: &'a str, start: LineColumn) -> Self {
        Self { text: &token[1..token.len() - 1], start: start.after("\""), form: Form::Quoted }
    }

    pub(crate) fn block(token: &'a str, start: LineColumn) -> Result<Self, Diagnostic> {
        let (text, start) = (token.get(2..).unwrap_or_default(), start.after("> "));
        let (seen, blanks) = text.split_at(text.trim_end().len());
        if !blanks.is_empty() {
            return Err(start.after(seen).span(blanks).error(format!(
                "this block line ends in white space, which nobody can see; \
                 remove it, or quote the state: {}",
                chars::quote(text)
            )));
        }
        Ok(Self { text, start, form: Form::Block })
    }

    pub(crate) fn span(&self) -> Span {
        self.start.span(self.text)
    }
}

#[derive(Debug, Clone, Copy)]
struct Placed {
    mark: Mark,
    position: usize,
    span: Span,
}

/// The text of a quoted string that is no state.
pub(crate) fn unescape(written: Written) -> Result<String, Diagnostic> {
    // With no markers to find, an escaped one must still mean what it means in a state.
    let notation = Notation::default();
    let (mut text, mut rest) = (String::new(), written.text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let at = || written.start.after(&written.text[..written.text.len() - escape.len() - 1]);
        rest = read_escape(escape, &notation, &mut text)
            .map_err(|message| escape_span(at(), escape).error(message))?;
    }
    Ok(text + rest)
}

/// The span of a backslash at `start` and the bad escape that follows it.
fn escape_span(start: LineColumn, escape: &str) -> Span {
    let length = match escape.find('}') {
        Some(close) if escape.starts_with("u{") => close + 1,
        _ => escape.chars().next().map_or(0, char::len_utf8),
    };
    Span { start, end: start.after("\\").after(&escape[..length]) }
}

/// Reads what follows a backslash into `text`, and gives what is left.
fn read_escape<'a>(
    escape: &'a str,
    notation: &Notation,
    text: &mut String,
) -> Result<&'a str, String> {
    if let Some(digits) = escape.strip_prefix("u{") {
        let (digits, rest) = digits.split_once('}').unwrap_or_default();
        let c = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        text.push(
            c.ok_or("`\\u{…}` needs the hexadecimal number of a character, such as `\\u{e9}`")?,
        );
        return Ok(rest);
    }
    let first = escape.chars().next();
    match (first, notation.marker_at(escape)) {
        (Some('n'), _) => text.push('\n'),
        (Some('r'), _) => text.push('\r'),
        (Some('t'), _) => text.push('\t'),
        (_, Some((_, marker))) => {
            text.push_str(marker);
            return Ok(&escape[marker.len()..]);
        }
        (Some(c @ ('\\' | '"' | '|')), _) => text.push(c),
        _ => {
            return Err(format!(
                "`\\{}` is no escape; a backslash is `\\\\`, and the others are \\\" \\n \\r \\t \\u{{…}}",
                first.map(String::from).unwrap_or_default()
            ));
        }
    }
    Ok(&escape[1..])
}

fn scan(lines: &[Written], notation: &Notation) -> Result<(String, Vec<Placed>), Diagnostic> {
    let (mut text, mut marks) = (String::new(), Vec::new());
    let (mut position, mut counted_bytes) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        if index > 0 && line.form == Form::Block {
            text.push('\n');
        }
        let (mut rest, mut at, mut since_at) = (line.text, line.start, line.text);
        while let Some(c) = rest.chars().next() {
            let passed = &since_at[..since_at.len() - rest.len()];
            if let Some((mark, marker)) = notation.marker_at(rest) {
                position += text[counted_bytes..].chars().count();
                (counted_bytes, at, since_at) = (text.len(), at.after(passed), rest);
                marks.push(Placed { mark, position, span: at.span(marker) });
                rest = &rest[marker.len()..];
            } else if c == '\\' && line.form == Form::Quoted {
                rest = read_escape(&rest[1..], notation, &mut text)
                    .map_err(|why| escape_span(at.after(passed), &rest[1..]).error(why))?;
            } else {
                text.push(if notation.reads_as_space(c) { ' ' } else { c });
                rest = &rest[c.len_utf8()..];
            }
        }
    }
    if notation.style == Style::Helix {
        text = drop_newlines(&text, &mut marks, notation);
    }
    Ok((text, marks))
}

/// `written` without each [`Notation::dropped_newline`]. The marks move to match.
fn drop_newlines(written: &str, marks: &mut [Placed], notation: &Notation) -> String {
    let (mut text, mut rest) = (String::new(), written);
    let (mut position, mut dropped, mut after_selection) = (0, 0, false);
    for placed in marks.iter_mut().map(Some).chain([None]) {
        let end = placed.as_ref().and_then(|it| rest.char_indices().nth(it.position - position));
        let (piece, later) = rest.split_at(end.map_or(rest.len(), |(byte, _)| byte));
        let newline = if after_selection { notation.dropped_newline(&text, piece) } else { "" };
        text.push_str(&piece[newline.len()..]);
        (rest, dropped) = (later, dropped + newline.len());
        if let Some(placed) = placed {
            (position, placed.position) = (placed.position, placed.position - dropped);
            after_selection = matches!(placed.mark, Mark::RangeEnd { .. });
        }
    }
    text
}

/// The text of a state that has no markers.
pub(crate) fn read_text(lines: &[Written], notation: &Notation) -> Result<String, Diagnostic> {
    let (text, marks) = scan(lines, notation)?;
    let Some(first) = marks.first() else { return Ok(text) };
    let marker = notation.text_of(first.mark);
    Err(first.span.error(format!(
        "`text` compares only the text, so its state has no markers; \
         remove this one, or write `\\{marker}` in a quoted state if it is text"
    )))
}

/// The start and the end of a `motion`. `lines` is not empty.
pub(crate) fn read_motion(lines: &[Written]) -> Result<(State, State), Diagnostic> {
    let (text, marks) = scan(lines, &MOTION)?;
    let position = |wanted: Mark| {
        let mut places = marks.iter().filter(|placed| placed.mark == wanted);
        match (places.next(), places.next()) {
            (_, Some(second)) => {
                Err(second.span.error(format!("a motion has one `{}`", MOTION.text_of(wanted))))
            }
            (first, None) => Ok(first.map(|placed| placed.position)),
        }
    };
    let state = |caret: Mark, anchor: Mark| {
        let missing = "a motion needs `<p0>` where the caret starts and `<p1>` where it ends";
        let caret = position(caret)?.ok_or_else(|| lines[0].span().error(missing))?;
        State::new(&*text, Selection { caret, anchor: position(anchor)? })
            .map_err(|error| lines[0].span().error(error.to_string()))
    };
    Ok((state(Mark::Caret, Mark::Anchor)?, state(Mark::EndCaret, Mark::EndAnchor)?))
}

/// `lines` is not empty.
pub(crate) fn read_state(lines: &[Written], notation: &Notation) -> Result<State, Diagnostic> {
    let (text, marks) = scan(lines, notation)?;
    let cursors = match notation.style {
        Style::Helix => helix_cursors(&marks)?,
        _ => bracketed_cursors(&marks, notation)?,
    };
    let caret =
        if notation.style == Style::Helix { "#[|]#" } else { notation.text_of(Mark::Caret) };
    let fail = |message: &str| Err(lines[0].span().error(message));
    let mut primaries = cursors.iter().enumerate().filter(|(_, cursor)| cursor.primary);
    let Some((primary_index, first)) = primaries.next() else {
        let kind = if cursors.is_empty() { "caret" } else { "primary caret" };
        return fail(&format!("this state has no {kind}; put `{caret}` where it is"));
    };
    if let Some((_, second)) = primaries.next()
        && notation.style != Style::Zed
    {
        return Err(second.span.error(second_caret(first, second, lines[0].form, notation)));
    }
    let mut others: Vec<Selection> = cursors.iter().map(|cursor| cursor.selection).collect();
    let mut primary = others.remove(primary_index);
    for anchor in marks.iter().filter(|placed| placed.mark == Mark::Anchor) {
        if primary.anchor.replace(anchor.position).is_some() {
            return Err(anchor.span.error("the caret already has a selection"));
        }
    }
    let count = others.len();
    match State::with_selections(text, primary, others) {
        Ok(state) if state.others().len() == count => Ok(state),
        Ok(_) => fail("selections cannot overlap"),
        Err(error) => fail(&error.to_string()),
    }
}

/// The message for a state with two primary carets.
fn second_caret(first: &Cursor, second: &Cursor, form: Form, notation: &Notation) -> String {
    if notation.style == Style::Helix {
        return "a state has one primary selection; write further ones as `#(…|)#`".into();
    }
    let (caret, extra) = (notation.text_of(Mark::Caret), notation.text_of(Mark::Extra));
    let literal = format!(
        "for a literal `{caret}`, {}write `\\{caret}`, or choose other `markers`; a further caret is `{extra}`",
        if form == Form::Block { "quote the state and " } else { "" }
    );
    if first.span.start.line == second.span.start.line {
        return format!("this is a second caret, and a state has one; {literal}");
    }
    format!(
        "this is a second caret, after the one on line {}. If these are two states in a row, \
         put a step such as `run NAME` between them; {literal}",
        first.span.start.line
    )
}

struct Cursor {
    selection: Selection,
    primary: bool,
    span: Span,
}

fn bracketed_cursors(marks: &[Placed], notation: &Notation) -> Result<Vec<Cursor>, Diagnostic> {
    let [open, close, caret] =
        [Mark::Open, Mark::Close, Mark::Caret].map(|mark| notation.text_of(mark));
    let misshapen = |placed: &Placed, fault: &str| {
        Err(placed.span.error(format!(
            "{fault}: a selection is `{open}ab{caret}{close}` or `{open}{caret}ab{close}`; \
             in a quoted state, a backslash before a marker makes it text"
        )))
    };
    let is_caret = |placed: &Placed| matches!(placed.mark, Mark::Caret | Mark::Extra);
    let cursor = |head: &Placed, anchor| Cursor {
        selection: Selection { caret: head.position, anchor },
        primary: head.mark == Mark::Caret,
        span: head.span,
    };
    let (mut cursors, mut rest) = (Vec::new(), marks);
    while let Some((first, later)) = rest.split_first() {
        rest = match (first.mark, later) {
            (Mark::Anchor, _) => later,
            (Mark::Open, [head, end, later @ ..]) if is_caret(head) && end.mark == Mark::Close => {
                if head.position != first.position && head.position != end.position {
                    return misshapen(head, "the caret must be at one end");
                }
                cursors.push(cursor(head, Some(first.position + end.position - head.position)));
                later
            }
            (Mark::Open, _) if later.iter().any(|placed| placed.mark == Mark::Close) => {
                return misshapen(first, "this selection needs exactly one caret");
            }
            (Mark::Open, _) => {
                return misshapen(first, &format!("this selection is never closed with `{close}`"));
            }
            (Mark::Close, _) => {
                return misshapen(first, &format!("this `{close}` closes no selection"));
            }
            _ => {
                cursors.push(cursor(first, None));
                later
            }
        };
    }
    Ok(cursors)
}

/// `#[|]#` is a lone caret, and `#[||]#` an active, empty selection.
fn helix_cursors(marks: &[Placed]) -> Result<Vec<Cursor>, Diagnostic> {
    let cursor = |pair: &[Placed]| {
        let (start, end) = (pair[0], *pair.get(1)?);
        let (
            Mark::RangeStart { primary, caret: at_start },
            Mark::RangeEnd { primary: closes, caret: at_end },
        ) = (start.mark, end.mark)
        else {
            return None;
        };
        let selection = match (at_start, at_end, start.position == end.position) {
            (true, false, true) => Selection::at(start.position),
            (true, false, false) => Selection::new(end.position, start.position),
            (false, true, _) | (true, true, true) => Selection::new(start.position, end.position),
            _ => return None,
        };
        (primary == closes).then_some(Cursor { selection, primary, span: start.span })
    };
    let shape =
        "a Helix selection is `#[ab|]#` or `#[|ab]#`, and a further one `#(ab|)#` or `#(|ab)#`";
    marks.chunks(2).map(|pair| cursor(pair).ok_or_else(|| pair[0].span.error(shape))).collect()
}
