//! A mistake at a place in a text, and how it is shown.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::chars;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
}

/// From `start` up to, but not including, `end`. It is empty where something is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: LineColumn,
    pub end: LineColumn,
}

/// Both count from 1, the column in chars.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl LineColumn {
    pub fn line_start(line: usize) -> Self {
        Self { line, column: 1 }
    }

    /// The place just after `text`, which starts here and stays on this line.
    pub fn after(self, text: &str) -> Self {
        Self { column: self.column + text.chars().count(), ..self }
    }

    /// The span of `text`, which starts here and stays on this line.
    pub fn span(self, text: &str) -> Span {
        Span { start: self, end: self.after(text) }
    }
}

impl Span {
    /// Takes a pass over `source` up to the end of `bytes`.
    pub fn of_bytes(source: &str, bytes: Range<usize>) -> Self {
        let [start, end] = [bytes.start, bytes.end].map(|byte| {
            let before = source.get(..byte).unwrap_or(source);
            let in_line = before.rsplit('\n').next().unwrap_or_default();
            LineColumn::line_start(before.matches('\n').count() + 1).after(in_line)
        });
        Self { start, end }
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: self, message: message.into() }
    }
}

/// How much of a long line is shown on each side of the start of the span.
const CONTEXT_CHARS: usize = 70;

impl Diagnostic {
    /// `file:line:column: message`, which editors can follow, above `line` with the span underlined.
    /// `line` is the one where the span starts.
    pub(crate) fn render(&self, file: &str, line: &str) -> String {
        let Span { start, end } = self.span;
        let first = start.column.saturating_sub(1);
        let length = if end.line == start.line {
            end.column.saturating_sub(start.column).min(CONTEXT_CHARS)
        } else {
            CONTEXT_CHARS
        };
        let skipped = first.saturating_sub(CONTEXT_CHARS);
        let mut rest = line.chars().skip(skipped);
        let [left, marked, right] =
            [first - skipped, length, CONTEXT_CHARS - length].map(|count| {
                chars::visible(&rest.by_ref().take(count).collect::<String>().replace('\t', " "))
            });
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        let left = format!("{}{left}", ellipsis(skipped > 0));
        let shown = format!("{left}{marked}{right}{}", ellipsis(rest.next().is_some()));
        let underline = AnnotationKind::Primary.span(left.len()..left.len() + marked.len());
        let snippet = Snippet::source(&shown).line_start(start.line).annotation(underline);
        // The line is short already, so the renderer is given room enough not to cut it again.
        let renderer = Renderer::plain().term_width(shown.len() + 100);
        let snippet = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let heading = format!("{file}:{}:{}: {}", start.line, start.column, self.message);
        format!("{}\n{snippet}", chars::visible(&heading))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The span is between `«` and `»`.
    #[track_caller]
    fn check(marked: &str, place: &str, line: &str, underline: &str) {
        let bytes = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let source = marked.replace(['«', '»'], "");
        let diagnostic = Span::of_bytes(&source, bytes).error("why");
        let number = diagnostic.span.start.line;
        let rendered = diagnostic.render("f", source.lines().nth(number - 1).unwrap_or_default());
        assert_eq!(rendered, format!("f:{place}: why\n  |\n{number} |{line}\n  | {underline}"));
    }

    #[test]
    fn the_span_is_underlined() {
        check("a\né «bc» d", "2:3", " é bc d", "  ^^");
        check("日本«語»", "1:3", " 日本語", "    ^^");
        check("a«»", "1:2", " a", " ^");
        check("a\n«»", "2:1", "", "^");
        check("a «(b\nc)»", "1:3", " a (b", "  ^^");
    }

    #[test]
    fn hidden_characters_and_long_lines_are_not_shown_as_they_are() {
        check("\u{1b}\t«\u{202e}»", "1:3", " \\u{1b} \\u{202e}", "       ^^^^^^^^");
        let (long, kept) = ("x".repeat(999), "x".repeat(CONTEXT_CHARS));
        let underline = " ".repeat(CONTEXT_CHARS + 1) + &"^".repeat(CONTEXT_CHARS);
        check(&format!("{long}«{long}»"), "1:1000", &format!(" …{kept}{kept}…"), &underline);
    }
}
