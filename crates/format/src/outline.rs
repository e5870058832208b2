//! The parts of a file and the names in them. Unlike `parse`, this reads a file that is half written.

use std::ops::Range;

use caretcheck_core::{LineColumn, Span, Step};

use crate::Settings;
use crate::assemble::{is_header, leading_settings};
use crate::line::{Content, parse_line};
use crate::tokens::tokenize;

/// The head of a file, a test or a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Part {
    /// What follows `test` or `cases`.
    pub title: String,
    pub is_table: bool,
    /// From its header up to the next one, counted from 1.
    pub lines: Range<usize>,
    /// Its own, as far as they are sound.
    pub settings: Settings,
    /// Those that it runs.
    pub commands: Vec<Word>,
    pub side_keys: Vec<Word>,
    pub has_eval: bool,
}

/// A name, and where it is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub name: String,
    pub span: Span,
}

/// The first part is the file's head, even where that is empty.
pub fn outline(source: &str) -> Vec<Part> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    let lines: Vec<(&str, usize)> = source.lines().zip(1..).collect();
    let head = lines.iter().take_while(|(text, _)| !is_header(text)).count();
    let (head, rest) = lines.split_at(head);
    let sections = rest.chunk_by(|_, (next, _)| !is_header(next));
    std::iter::once(head).chain(sections).map(part).collect()
}

fn part(lines: &[(&str, usize)]) -> Part {
    let (first, start) = lines.first().copied().unwrap_or(("", 1));
    let parsed: Vec<_> = lines.iter().map(|(text, number)| parse_line(text, *number)).collect();
    let mut part = Part {
        lines: start..start + lines.len(),
        settings: leading_settings(&parsed[usize::from(is_header(first))..]),
        ..Part::default()
    };
    if is_header(first) {
        let header = first.trim();
        let (keyword, title) = header.split_once(char::is_whitespace).unwrap_or((header, ""));
        (part.title, part.is_table) = (title.trim().into(), keyword.eq_ignore_ascii_case("cases"));
    }
    for (line, &(text, number)) in parsed.iter().zip(lines) {
        let word = |name: &str| Some(Word { name: name.into(), span: second_token(text, number)? });
        match line.as_ref().map(|line| &line.content) {
            Ok(Content::Step(Step::Run { name, .. }) | Content::Cases(Step::Run { name, .. })) => {
                part.commands.extend(word(name));
            }
            Ok(Content::With(key, _)) => part.side_keys.extend(word(key)),
            Ok(Content::Code(keyword, _)) if keyword == "eval" => part.has_eval = true,
            _ => {}
        }
    }
    part
}

fn second_token(text: &str, number: usize) -> Option<Span> {
    let token = tokenize(text, number).ok()?.into_iter().nth(1)?;
    let before = &text[..token.as_span().start()];
    Some(LineColumn::line_start(number).after(before).span(token.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_test_keeps_its_settings_and_its_names() {
        let parts = outline("test é\n  language c\n  \"no end\n  run \"a b\" 2\nCASES left\ntest");
        let shapes: Vec<_> = parts.iter().map(|it| (&*it.title, it.lines.clone())).collect();
        assert_eq!(shapes, [("", 1..1), ("é", 1..5), ("left", 5..6), ("", 6..7)]);
        assert_eq!(parts[1].settings.language.as_deref(), Some("c"));
        let span = LineColumn { line: 4, column: 7 }.span("\"a b\"");
        assert_eq!(parts[1].commands, [Word { name: "a b".into(), span }]);
        assert!(parts[2].is_table && parts[2].commands[0].name == "left");
    }
}
