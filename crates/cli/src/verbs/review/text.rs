//! Pieces as the lines of a terminal. Markers are written as in a test, so colour is never needed.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::picture::{Mark, Piece, Row};

pub(super) const LABEL_WIDTH: usize = 9;

/// A row's label, and beside it its text in as many lines as that takes.
pub(super) fn row(row: &Row, width: usize) -> Vec<Line<'static>> {
    let room = width.saturating_sub(LABEL_WIDTH + 2);
    let lines = if row.is_buffer {
        wrap(row.pieces.iter().map(in_buffer), room, |text| text.graphemes(true).collect())
    } else {
        prose(&row.pieces, room + 2)
    };
    let labelled = |(index, line): (usize, Line<'static>)| {
        let label = format!("{:LABEL_WIDTH$}", if index == 0 { &row.label } else { "" });
        let margin = [label, if row.is_buffer { "▏ " } else { "" }.into()];
        margin.map(|text| Span::styled(text, Style::new().dim())).into_iter().chain(line).collect()
    };
    lines.into_iter().enumerate().map(labelled).collect()
}

/// Broken between words.
pub(super) fn prose(pieces: &[Piece], width: usize) -> Vec<Line<'static>> {
    let spans = pieces.iter().map(|Piece(text, marks)| Span::styled(text.clone(), style(marks)));
    wrap(spans, width, |text| {
        let words = text.split_inclusive([' ', '\n']);
        let parts = words.map(|word| match word.strip_suffix('\n') {
            _ if word.width() > width => word.graphemes(true).collect(),
            Some(word) => vec![word, "\n"],
            None => vec![word],
        });
        parts.flatten().collect()
    })
}

/// `split` cuts a text into the parts that stay together, of which `\n` is one.
fn wrap(
    spans: impl Iterator<Item = Span<'static>>,
    width: usize,
    split: impl Fn(&str) -> Vec<&str>,
) -> Vec<Line<'static>> {
    let (mut lines, mut line, mut used) = (Vec::new(), Line::default(), 0);
    for span in spans {
        for part in split(&span.content) {
            if part == "\n" || used > 0 && used + part.width() > width {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            if part != "\n" {
                used += part.width();
                line.push_span(Span::styled(part.to_owned(), span.style));
            }
        }
    }
    lines.push(line);
    lines
}

fn in_buffer(Piece(text, marks): &Piece) -> Span<'static> {
    let text = match marks.first() {
        Some(Mark::Caret | Mark::StartCaret) => "|".into(),
        Some(Mark::ExtraCaret) => "¦".into(),
        Some(Mark::SelectionStart) => "«".into(),
        Some(Mark::SelectionEnd) => "»".into(),
        _ if marks.contains(&Mark::Symbol) => text.clone(),
        _ => ["\\", "|", "¦", "«", "»"]
            .iter()
            .fold(text.clone(), |text, marker| text.replace(marker, &format!("\\{marker}"))),
    };
    Span::styled(text, style(marks))
}

fn style(marks: &[Mark]) -> Style {
    marks.iter().fold(Style::new(), |style, mark| match mark {
        Mark::Caret | Mark::ExtraCaret | Mark::StartCaret => style.magenta().bold(),
        Mark::SelectionStart | Mark::SelectionEnd => style.cyan().bold(),
        Mark::Selected => style.cyan(),
        Mark::Covered => style.reversed(),
        Mark::Removed => style.red().underlined(),
        Mark::Inserted => style.green().underlined(),
        Mark::Symbol => style.dim(),
        Mark::Stressed => style.yellow().bold(),
        Mark::Trouble => style.red(),
    })
}
