//! A document's text, and the way between the parser's places and the protocol's positions.

use std::ops::Range;

use caretcheck_core::{LineColumn, Span};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};

/// What a position's `character` counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Utf8,
    Utf16,
    Utf32,
}

impl Unit {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|unit| unit.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// Both count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub line: usize,
    pub character: usize,
}

const BOM: char = '\u{feff}';

pub(crate) struct Text {
    pub source: String,
    /// In bytes. That of the first line is after a byte order mark, as for the parser.
    line_starts: Vec<usize>,
    unit: Unit,
}

impl Text {
    pub(crate) fn new(source: String, unit: Unit) -> Self {
        let first = if source.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        let others = source.match_indices('\n').map(|(byte, _)| byte + 1);
        Self { line_starts: std::iter::once(first).chain(others).collect(), source, unit }
    }

    /// With their line ends. Lines count from 1, and those past the end are empty.
    pub(crate) fn lines(&self, lines: Range<usize>) -> &str {
        let start = |line: usize| {
            self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.source.len())
        };
        &self.source[start(lines.start)..start(lines.end.max(lines.start))]
    }

    /// Without its line end.
    pub(crate) fn line(&self, line: usize) -> &str {
        self.lines(line..line.saturating_add(1)).lines().next().unwrap_or_default()
    }

    /// What `span` covers of its first line.
    pub(crate) fn slice(&self, span: Span) -> String {
        let before_end = self.line(span.start.line).chars().take(span.end.column.saturating_sub(1));
        before_end.skip(span.start.column.saturating_sub(1)).collect()
    }

    /// A line without its indentation.
    pub(crate) fn span_of_line(&self, line: usize) -> Span {
        let text = self.line(line).trim_end();
        let indent = &text[..text.len() - text.trim_start().len()];
        LineColumn::line_start(line).after(indent).span(text.trim_start())
    }

    fn units_before(&self, line: usize) -> usize {
        if line == 1 && self.line_starts[0] > 0 { self.unit.width(BOM) } else { 0 }
    }

    pub(crate) fn position(&self, LineColumn { line, column }: LineColumn) -> Position {
        let before = self.line(line).chars().take(column.saturating_sub(1));
        let character = self.units_before(line) + before.map(|c| self.unit.width(c)).sum::<usize>();
        Position { line: line.saturating_sub(1), character }
    }

    /// A position inside a char is at its start, and one past the end of a line is at that end.
    pub(crate) fn place(&self, position: Position) -> LineColumn {
        let line = position.line.saturating_add(1);
        let mut units = self.units_before(line);
        let before = self.line(line).chars().take_while(|c| {
            units += self.unit.width(*c);
            units <= position.character
        });
        LineColumn { line, column: before.count() + 1 }
    }

    /// The protocol's `Range`.
    pub(crate) fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// The protocol's `TextEdit`s that make this text `new`. They touch only the lines that differ,
    /// so that the editor keeps its cursor and its marks.
    pub(crate) fn edits_to(&self, new: &str) -> Value {
        let old = self.lines(1..usize::MAX);
        let new = new.strip_prefix(BOM).unwrap_or(new);
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        // Without a final line end, there is no line after the last.
        let start_of = |index: usize| match self.line_starts.len() {
            count if index < count => LineColumn::line_start(index + 1),
            count => LineColumn::line_start(count).after(self.line(count)),
        };
        let diff = TextDiff::from_slices(&old, &new);
        let changes = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| {
            let span =
                Span { start: start_of(op.old_range().start), end: start_of(op.old_range().end) };
            json!({ "range": self.range(span), "newText": new[op.new_range()].concat() })
        });
        changes.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_counted_in_the_agreed_unit() {
        for (unit, characters) in
            [(Unit::Utf8, [4, 6]), (Unit::Utf16, [2, 3]), (Unit::Utf32, [2, 2])]
        {
            let text = Text::new("\u{feff}ab\r\né😀x".into(), unit);
            for (line, (column, character)) in [2, 3].into_iter().zip(characters).enumerate() {
                let place = LineColumn { line: line + 1, column };
                assert_eq!(text.position(place), Position { line, character });
                assert_eq!(text.place(Position { line, character }), place);
            }
        }
    }

    #[test]
    fn a_position_that_is_nowhere_goes_to_the_nearest_place() {
        let text = Text::new("😀a\n".into(), Unit::Utf16);
        let column = |line, character| text.place(Position { line, character }).column;
        assert_eq!([column(0, 1), column(0, 99), column(usize::MAX, 5)], [1, 3, 1]);
    }

    #[test]
    fn edits_touch_only_the_lines_that_differ() {
        let text = Text::new("a\nb\nc\n😀".into(), Unit::Utf16);
        let edit = |from: [u8; 2], to: [u8; 2], new: &str| {
            let [start, end] = [from, to].map(|[l, c]| json!({ "line": l, "character": c }));
            json!({ "range": { "start": start, "end": end }, "newText": new })
        };
        assert_eq!(
            text.edits_to("a\nB\nc\n😀\n"),
            json!([edit([1, 0], [2, 0], "B\n"), edit([3, 0], [3, 2], "😀\n")])
        );
    }
}
