//! Changes some lines of a file and keeps every other byte.

use std::ops::Range;

use crate::tokens::{Rule, tokenize};
use crate::{Expectation, Item, Notation, Test, print_expectation, quoted_state};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineEdit {
    /// Counted from 1. An empty range inserts before its start.
    pub lines: Range<usize>,
    /// Without indentation, which is taken from the first line of the range.
    pub replacement: Vec<String>,
}

/// The file's first line end, which new lines copy.
pub(crate) fn line_end(source: &str) -> &'static str {
    if source.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) {
        "\r\n"
    } else {
        "\n"
    }
}

/// Applies edits that do not overlap; equal ones count once. A comment at the end of a replaced
/// line stays there if the new line can have one. Other comments are kept above the new lines.
pub fn apply_edits(source: &str, mut edits: Vec<LineEdit>) -> String {
    edits.sort_by_key(|edit| (edit.lines.start, edit.lines.end));
    edits.dedup();
    let old: Vec<&str> = source.split_inclusive('\n').collect();
    let (mut out, mut next) = (String::new(), 0);
    let mut last_end = line_end(source);
    for LineEdit { lines, replacement } in edits {
        let start = lines.start.saturating_sub(1).clamp(next, old.len());
        let end = lines.end.saturating_sub(1).clamp(start, old.len());
        out.extend(old[next..start].iter().copied());
        let model = old.get(start).copied().unwrap_or_default();
        let indent = &model[..model.len() - model.trim_start_matches([' ', '\t']).len()];
        last_end = line_end(if model.ends_with('\n') { model } else { source });
        for line in with_comments(&old[start..end], replacement) {
            out.extend([if line.is_empty() { "" } else { indent }, &line, last_end]);
        }
        next = end;
    }
    out.extend(old[next..].iter().copied());
    if !source.ends_with('\n') && out.ends_with(last_end) {
        out.truncate(out.len() - last_end.len());
    }
    out
}

fn with_comments(old: &[&str], mut new: Vec<String>) -> Vec<String> {
    let mut above = Vec::new();
    for (index, line) in old.iter().enumerate() {
        let Some((code, comment)) = split_comment(line.trim_end_matches(['\r', '\n'])) else {
            continue;
        };
        match new.get(index).map(|new| new.clone() + comment) {
            Some(joined) if !code.is_empty() && split_comment(&joined).is_some() => {
                new[index] = joined
            }
            _ => above.push(comment.trim().to_owned()),
        }
    }
    [above, new].concat()
}

/// What a line says, and its comment with the space before it.
fn split_comment(line: &str) -> Option<(&str, &str)> {
    let last = tokenize(line, 0).ok()?.pop().filter(|last| last.as_rule() == Rule::comment)?;
    Some(line.split_at(line[..last.as_span().start()].trim_end().len()))
}

/// The edit that puts `new` where the adjacent expectations `old` of `test` are written.
///
/// None where they do not fit: a table row holds one line, and a `motion` has its end in its start.
pub fn replace_expectations(
    file_lines: &[&str],
    test: &Test,
    old: &[Item],
    new: &[Expectation],
    notation: &Notation,
) -> Option<LineEdit> {
    let (first, last) = (old.first()?, old.last()?);
    if matches!(last.action, crate::Action::Expect(Expectation::MotionEnd(_))) {
        return None;
    }
    let lines = first.lines.start..last.lines.end;
    let mut replacement: Vec<String> =
        new.iter().flat_map(|new| print_expectation(new, notation)).collect();
    if test.is_row() {
        let right = match new {
            [Expectation::State(state)] if state.side.is_empty() => quoted_state(state, notation),
            [Expectation::Not(state)] if state.side.is_empty() => {
                format!("not {}", quoted_state(state, notation))
            }
            _ if replacement.len() == 1 => replacement.concat(),
            _ => return None,
        };
        let left: String =
            file_lines.get(lines.start - 1)?.chars().take(first.columns.start - 1).collect();
        replacement = vec![format!("{}{right}", left.trim_start())];
    }
    Some(LineEdit { lines, replacement })
}
