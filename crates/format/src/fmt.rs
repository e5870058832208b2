//! Lays a file out. States, code and comments stay as they were written.

use caretcheck_core::Diagnostic;
use unicode_width::UnicodeWidthStr;

use crate::assemble::is_header;
use crate::print::INDENT;
use crate::tokens::{Rule, Token, tokenize};
use crate::{edit, parse};

/// A start state wider than this does not push the other rows' arrows out.
const WIDEST_ALIGNED: usize = 50;

enum Shape {
    Blank,
    Comment(String),
    Header(String),
    Row(String, String),
    Other(String),
}

/// Gives `source` the standard indentation, spacing and keyword case, and keeps its line ends.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    parse(source)?;
    let shapes = source
        .trim_start_matches('\u{feff}')
        .lines()
        .zip(1..)
        .map(|(text, number)| shape(text, number));
    let shapes: Vec<Shape> = shapes.collect::<Result<_, _>>().map_err(|error| vec![error])?;
    let mut lines: Vec<String> = Vec::new();
    let (mut indent, mut arrow_column, mut comments_end, mut leads_header) = ("", 0, 0, false);
    for (index, shape) in shapes.iter().enumerate() {
        // The comments right above a header belong to it, and the blank line goes above them.
        if index >= comments_end {
            let comments =
                shapes[index..].iter().take_while(|shape| matches!(shape, Shape::Comment(_)));
            comments_end = index + comments.count() + 1;
            leads_header = matches!(shapes.get(comments_end - 1), Some(Shape::Header(_)));
            if leads_header {
                push_blank(&mut lines);
            }
        }
        match shape {
            Shape::Blank => push_blank(&mut lines),
            Shape::Header(text) => {
                (indent, arrow_column) = (INDENT, widest_start(&shapes[index + 1..]));
                lines.push(text.clone());
            }
            Shape::Comment(text) if leads_header => lines.push(text.clone()),
            Shape::Comment(text) | Shape::Other(text) => lines.push(format!("{indent}{text}")),
            Shape::Row(start, rest) => {
                let padding = " ".repeat(arrow_column.saturating_sub(start.width()));
                lines.push(format!("{indent}{start}{padding} {rest}"));
            }
        }
    }
    lines.pop_if(|line| line.is_empty());
    let line_end = edit::line_end(source);
    Ok(lines.iter().flat_map(|line| [line, line_end]).collect())
}

fn push_blank(lines: &mut Vec<String>) {
    if lines.last().is_some_and(|line| !line.is_empty()) {
        lines.push(String::new());
    }
}

fn widest_start(below_header: &[Shape]) -> usize {
    let table = below_header.iter().take_while(|shape| !matches!(shape, Shape::Header(_)));
    let widths =
        table.filter_map(
            |shape| if let Shape::Row(start, _) = shape { Some(start.width()) } else { None },
        );
    widths.filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0)
}

fn shape(text: &str, number: usize) -> Result<Shape, Diagnostic> {
    let tokens = tokenize(text, number)?;
    Ok(match &tokens[..] {
        [] => Shape::Blank,
        [only] if only.as_rule() == Rule::comment => Shape::Comment(joined(&tokens)),
        [start, arrow, ..] if arrow.as_rule() == Rule::arrow => {
            Shape::Row(start.as_str().into(), joined(&tokens[1..]))
        }
        _ if is_header(text) => Shape::Header(joined(&tokens)),
        _ => Shape::Other(joined(&tokens)),
    })
}

fn joined(tokens: &[Token]) -> String {
    let (mut line, mut gap) = (String::new(), "");
    for (index, token) in tokens.iter().enumerate() {
        let text = token.as_str();
        let opens = index == 0 || tokens[index - 1].as_rule() == Rule::arrow;
        line.push_str(if token.as_rule() == Rule::comment && index > 0 { "  " } else { gap });
        match token.as_rule() {
            Rule::more_code if text.len() > "... ".len() => line.push_str(text),
            Rule::quoted | Rule::block | Rule::comment | Rule::more_code => {
                line.push_str(text.trim_end())
            }
            _ if opens => line.push_str(&text.to_ascii_lowercase()),
            _ => line.push_str(text.trim_end()),
        }
        gap = if token.as_rule() == Rule::marker_name { "=" } else { " " };
    }
    line
}
