//! What can be typed at a place: a keyword, a command or a key of the side state.

use caretcheck_core::{LineColumn, Span, Step};
use caretcheck_format::KEYWORDS;
use serde_json::{Value, json};

use crate::catalogue::Knowledge;
use crate::text::Text;

/// Those that can follow the arrow of a row.
const EXPECTATIONS: [&str; 7] =
    ["unchanged", "not", "text", "signals", "survives", "assert", "check"];

// The protocol's `CompletionItemKind`.
const FUNCTION: u8 = 3;
const PROPERTY: u8 = 10;
const KEYWORD: u8 = 14;

/// The protocol's `CompletionList`.
pub(crate) fn complete(text: &Text, place: LineColumn, known: Option<&Knowledge>) -> Value {
    let start = LineColumn::line_start(place.line);
    let left = text.slice(Span { start, end: place });
    let typed = left.rsplit(char::is_whitespace).next().unwrap_or_default();
    let before = &left[..left.len() - typed.len()];
    // The range is given, since an editor's own idea of a word ends at `-` or `(`.
    let range = text.range(start.after(before).span(typed));
    let mut choices = choices(before.trim(), known);
    // A looser match is offered only for want of a better, since clients keep the order.
    if choices.iter().any(|choice| choice.word.starts_with(typed)) {
        choices.retain(|choice| choice.word.starts_with(typed));
    }
    choices.retain(|choice| is_subsequence(typed, &choice.word));
    let item = |Choice { word, kind, detail }| {
        let edit = json!({ "range": range, "newText": word });
        json!({ "label": word, "kind": kind, "detail": detail, "textEdit": edit })
    };
    let items: Vec<_> = choices.into_iter().map(item).collect();
    // The client is to ask again, since the list is narrowed and a target may still be starting.
    json!({ "isIncomplete": true, "items": items })
}

struct Choice {
    word: String,
    kind: u8,
    detail: String,
}

/// `before` is the line up to the word that is being typed.
fn choices(before: &str, known: Option<&Knowledge>) -> Vec<Choice> {
    let keywords = KEYWORDS.into_iter().map(|(word, example)| Choice {
        word: word.into(),
        kind: KEYWORD,
        detail: example.into(),
    });
    let command = |name: &String| {
        // With quotes, if it needs them.
        let word = Step::run(name.as_str(), Vec::new()).to_string().split_off("run ".len());
        Choice { word, kind: FUNCTION, detail: String::new() }
    };
    let side_key = |(key, fresh): (&str, &caretcheck_core::Value)| Choice {
        word: key.into(),
        kind: PROPERTY,
        detail: format!("at first {fresh}"),
    };
    match (before.to_ascii_lowercase().as_str(), known) {
        ("", _) => keywords.collect(),
        ("run" | "cases", Some(known)) => known.names.iter().map(command).collect(),
        ("with", Some(known)) => known.abilities.side.iter().map(side_key).collect(),
        (row, _) if is_row_up_to_arrow(row) => {
            keywords.filter(|choice| EXPECTATIONS.contains(&choice.word.as_str())).collect()
        }
        _ => Vec::new(),
    }
}

fn is_row_up_to_arrow(line: &str) -> bool {
    let start = line.strip_suffix("->").map(str::trim_end);
    start.is_some_and(|start| start.len() > 1 && start.starts_with('"') && start.ends_with('"'))
}

/// Whether `word` has the chars of `typed` in their order, in any case.
fn is_subsequence(typed: &str, word: &str) -> bool {
    let mut rest = word.chars();
    typed.chars().all(|wanted| rest.any(|c| c.eq_ignore_ascii_case(&wanted)))
}
