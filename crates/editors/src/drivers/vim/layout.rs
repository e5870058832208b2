//! Converts between states and Vim's lines, byte columns and registers.
//!
//! A text is its lines joined by line feeds. Within a line, Vim script has a line feed for a NUL.

use std::borrow::Cow;

use caretcheck_core::{CLIPBOARD, CLIPBOARD_KIND, MODE, REGISTERS, Selection, Side, State, Value};
use serde::{Deserialize, Serialize};

/// A row and a byte column, both from 1.
pub(super) type Place = (usize, usize);

/// A start in Vim's terms.
#[derive(Serialize)]
pub(super) struct Layout<'a> {
    #[serde(skip)]
    pub mode: &'a str,
    pub lines: Vec<Cow<'a, str>>,
    pub cursor: Place,
    /// The key that starts it, and its other end.
    pub selection: Option<(char, usize, usize)>,
}

/// The mode, the row and column of the other end, and the bytes that it and the cursor cover.
#[derive(Deserialize, PartialEq)]
pub(super) struct Visual(pub String, usize, usize, usize, usize);

/// Its lines, its type as in `getregtype()`, and the width of its widest line.
#[derive(Deserialize, PartialEq)]
pub(super) struct Register(pub Vec<String>, pub String, pub usize);

pub(super) fn fresh_side() -> Side {
    let texts = [(MODE, "normal"), (CLIPBOARD, ""), (CLIPBOARD_KIND, "char")];
    let mut side: Side = texts.map(|(key, text)| (key, Value::from(text))).into_iter().collect();
    side.set(REGISTERS, Value::List(Vec::new()));
    side
}

pub(super) fn side_text<'a>(state: &'a State, key: &str) -> Option<&'a str> {
    state.side.get(key)?.as_text()
}

/// The error is what Vim cannot hold.
pub(super) fn lay_out(state: &State) -> Result<Layout<'_>, String> {
    let Selection { caret, anchor } = state.primary();
    let mode = side_text(state, MODE).unwrap_or(if anchor.is_some() { "visual" } else { "normal" });
    let visual_key = match mode {
        "normal" | "insert" | "replace" => None,
        "visual" => Some('v'),
        "visual-line" => Some('V'),
        "visual-block" => Some('\x16'),
        "operator" => {
            let why =
                "a start in operator mode, which names no operator; type one with `keys \"d\"`";
            return Err(why.into());
        }
        _ => {
            let modes = "normal, insert, replace, visual, visual-line, visual-block and operator";
            return Err(format!("`{mode}` as its mode; the modes are {modes}"));
        }
    };
    let lines = split(state.text());
    let (cursor, selection) = match (visual_key, anchor) {
        (None, Some(_)) => return Err(format!("a selection in {mode} mode")),
        (Some(_), None) => return Err(format!("{mode} mode without a selection")),
        (None, None) => (place_of(state, caret), None),
        (Some(key), Some(anchor)) => {
            // Only on an empty last line is there no character for the selection to cover.
            if anchor == caret && (caret < state.len_chars() || lines.last() != Some(&"".into())) {
                return Err("an empty selection".into());
            }
            // Vim moves a cursor from within a composed character to its start.
            let (row, column) = place_of(state, anchor - usize::from(anchor > caret));
            (place_of(state, caret - usize::from(caret > anchor)), Some((key, row, column)))
        }
    };
    if anchor == Some(caret + 1) {
        return Err(BACKWARD_CHARACTER.into());
    }
    if mode == "normal" && cursor.1 > 1 && cursor.1 > lines[cursor.0 - 1].len() {
        let why = "a caret at the end of a line in normal mode, where the cursor is on a character";
        return Err(why.into());
    }
    Ok(Layout { mode, lines, cursor, selection })
}

pub(super) const BACKWARD_CHARACTER: &str =
    "a backward selection of one character; write it as «a|»";

fn place_of(state: &State, position: usize) -> Place {
    let (before, _) = state.split_at(position);
    match before.rfind('\n') {
        Some(feed) => (before.matches('\n').count() + 1, before.len() - feed),
        None => (1, before.len() + 1),
    }
}

fn split(text: &str) -> Vec<Cow<'_, str>> {
    let has_nul = text.contains('\0');
    text.split('\n')
        .map(|it| if has_nul { it.replace('\0', "\n").into() } else { it.into() })
        .collect()
}

fn join(lines: &[String]) -> String {
    if lines.iter().any(|line| line.contains('\n')) {
        return lines.iter().map(|line| line.replace('\n', "\0")).collect::<Vec<_>>().join("\n");
    }
    lines.join("\n")
}

/// The text and the selection that Vim shows. A place one past a line's end is the next line's start.
pub(super) fn read(
    lines: &[String],
    cursor: Place,
    visual: Option<&Visual>,
) -> (String, Selection) {
    let text = join(lines);
    let position = |(row, column): Place| {
        let above: usize = lines.iter().take(row.saturating_sub(1)).map(|it| it.len() + 1).sum();
        let before = text.bytes().take(above + column.saturating_sub(1));
        before.filter(|byte| !(0x80..0xC0).contains(byte)).count()
    };
    let selection = match visual {
        None => Selection::at(position(cursor)),
        Some(&Visual(_, row, column, _, covered)) if (row, column) <= cursor => {
            Selection::new(position((row, column)), position((cursor.0, cursor.1 + covered)))
        }
        Some(&Visual(_, row, column, covered, _)) => {
            Selection::new(position((row, column + covered)), position(cursor))
        }
    };
    (text, selection)
}

impl Register {
    /// Its kind and its text, as side state has them.
    pub(super) fn contents(&self) -> (Cow<'static, str>, String) {
        let Self(lines, kind, widest) = self;
        match (kind.as_str(), kind.strip_prefix('\x16')) {
            _ if lines.is_empty() => ("char".into(), String::new()),
            ("V", _) => ("line".into(), join(lines) + "\n"),
            (_, Some(width)) if width == widest.to_string() => ("block".into(), join(lines)),
            (_, Some(width)) => (format!("block-{width}").into(), join(lines)),
            (_, None) => ("char".into(), join(lines)),
        }
    }
}

/// The arguments of `setreg()`.
pub(super) type Assignment<'a> = (&'a str, Vec<Cow<'a, str>>, String);

/// What fills the start's registers. The error is what Vim cannot hold.
pub(super) fn registers_of(state: &State) -> Result<Vec<Assignment<'_>>, String> {
    let mut wanted = Vec::new();
    if let Some(Value::List(entries)) = state.side.get(REGISTERS) {
        for entry in entries {
            if let Value::List(parts) = entry
                && let [Value::Text(name), Value::Text(kind), Value::Text(text)] = &parts[..]
                && matches!(name.as_bytes(), [b'a'..=b'z'])
            {
                wanted.push((&**name, Some(&**kind), &**text));
            } else {
                let form = "give a letter, a kind and a text for each: [[a, char, \"one\"]]";
                return Err(format!("these `registers`; {form}"));
            }
        }
    }
    let clipboard = side_text(state, CLIPBOARD).unwrap_or_default();
    wanted.push(("\"", side_text(state, CLIPBOARD_KIND), clipboard));
    wanted
        .into_iter()
        .filter_map(|(name, kind, text)| assign(name, kind, text).transpose())
        .collect()
}

/// Without a kind, a final line feed makes it linewise, as with `:let`.
fn assign<'a>(
    name: &'a str,
    kind: Option<&str>,
    text: &'a str,
) -> Result<Option<Assignment<'a>>, String> {
    let kind = kind.unwrap_or(if text.ends_with('\n') { "line" } else { "char" });
    let width = kind.strip_prefix("block-").and_then(|digits| digits.parse::<u16>().ok());
    let (text, code) = match (kind, width) {
        // Every register starts unset.
        ("char", _) if text.is_empty() => return Ok(None),
        ("char", _) => (text, "v".into()),
        ("line", _) => match text.strip_suffix('\n') {
            Some(lines) => (lines, "V".into()),
            None => return Err("a linewise register whose text does not end in a line feed".into()),
        },
        ("block", _) => (text, "b".into()),
        (_, Some(width @ 1..=9999)) => (text, format!("b{width}")),
        _ => {
            let kinds = "char, line, block, or block-WIDTH";
            return Err(format!("`{kind}` as the kind of a register; the kinds are {kinds}"));
        }
    };
    Ok(Some((name, split(text), code)))
}
