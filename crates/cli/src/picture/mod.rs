//! Buffers, steps and docstrings as marked pieces of text, which the review screen and the HTML
//! report both draw. Nothing in a piece is hidden, and only `\n` is a control character.

mod buffer;
mod changes;

use caretcheck_audit::report::Run;
use caretcheck_core::{Command, Side, State, chars};
use serde::Serialize;

pub(crate) use self::buffer::{Mark, Piece};

/// A labelled line of a story.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Row {
    pub label: String,
    pub pieces: Vec<Piece>,
    #[serde(rename = "buffer")]
    pub is_buffer: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motions {
    InOneBuffer,
    BeforeAndAfter,
}

impl Row {
    pub(crate) fn text(label: &str, text: &str, marks: &[Mark]) -> Self {
        Self {
            label: label.into(),
            pieces: vec![Piece(chars::visible(text), marks.to_vec())],
            is_buffer: false,
        }
    }

    /// `state`, with what it has that `earlier` has not marked as inserted.
    pub(crate) fn result(label: &'static str, earlier: &State, state: &State) -> Self {
        let (_, inserted) = changes::between(earlier, state);
        Self::buffer(label, buffer::draw(state, (&inserted, Mark::Inserted), None))
    }

    /// The two states, each with what the other lacks marked.
    pub(crate) fn comparison(expected: &State, actual: &State) -> [Self; 2] {
        let (unwanted, _) = changes::between(actual, expected);
        let drawn = buffer::draw(actual, (&unwanted, Mark::Removed), None);
        [Self::result("expected", actual, expected), Self::buffer("actual", drawn)]
    }

    fn buffer(label: &'static str, pieces: Vec<Piece>) -> Self {
        Self { label: label.into(), pieces, is_buffer: true }
    }
}

/// One run: its start, its steps, and what came of them.
pub(crate) fn story(run: &Run, motions: Motions) -> Vec<Row> {
    let start = run.trace.as_ref().map_or(&run.start.0, |trace| &trace.start);
    let end = run.after.as_ref().map(|after| &after.0);
    let (removed, _) = end.map(|end| changes::between(start, end)).unwrap_or_default();
    let is_motion = |end: &&State| {
        let is_plain = start.primary().anchor.is_none() && start.others().is_empty();
        motions == Motions::InOneBuffer && is_plain && start.same_text(end)
    };
    let moved = end.filter(is_motion);
    let mut rows = Vec::new();
    if moved.is_none() {
        rows.push(Row::buffer("before", buffer::draw(start, (&removed, Mark::Removed), None)));
    }
    rows.extend(side(&run.with, "with"));
    rows.extend(run.language.iter().map(|name| Row::text("language", name, &[])));
    for (index, step) in run.steps.iter().enumerate() {
        let (keyword, rest) = step.split_once(' ').unwrap_or_default();
        rows.push(Row::text(keyword, rest, &[Mark::Stressed]));
        let (kind, message) = match run.trace.as_ref().map(|trace| &trace.outcomes[index]) {
            Some(outcome) => (outcome.kind(), outcome.message()),
            None if index + 1 == run.steps.len() => (&*run.outcome, run.message.as_deref()),
            None => continue,
        };
        rows.extend(message.map(|message| Row::text(kind, message, &[Mark::Trouble])));
    }
    if let Some(end) = end {
        rows.push(match moved {
            Some(_) if start.same_text_and_selections(end) => Row::result("stays", end, end),
            Some(_) => {
                Row::buffer("moves", buffer::draw(end, (&[], Mark::Inserted), Some(start.caret())))
            }
            None => Row::result("after", start, end),
        });
        rows.extend(run.changed.iter().flat_map(|changed| side(changed, "sets")));
    }
    rows
}

pub(crate) fn side(side: &Side, label: &'static str) -> impl Iterator<Item = Row> {
    side.iter().map(move |(key, value)| Row::text(label, &format!("{key} {value}"), &[]))
}

/// A command's prose and related documentation, with `quote` stressed however its lines are broken.
/// A quote that is not in the prose, such as a contract or the command's name, follows it.
pub(crate) fn docstring(command: Option<&Command>, quote: &str) -> Vec<Piece> {
    let doc = command.map(|command| unfilled(&command.doc)).unwrap_or_default();
    let doc = doc.trim().replace('\t', " ");
    let related = command.iter().flat_map(|command| &command.related);
    let related: String =
        related.map(|doc| format!("\n\n{}:\n{}", doc.title, unfilled(&doc.text).trim())).collect();
    let related = related.replace('\t', " ");
    let all = format!("{doc}{related}");
    let all = all.trim_start();
    let parts = match find_words(all, quote) {
        Some((start, end)) => [&all[..start], &all[start..end], &all[end..]].map(String::from),
        None if quote.is_empty() => [all.into(), String::new(), String::new()],
        None if doc.is_empty() => [doc, quote.into(), related],
        None => [doc + "\n", quote.into(), related],
    };
    let pieces = parts.into_iter().zip([vec![], vec![Mark::Stressed], vec![]]);
    let pieces = pieces.filter(|(text, _)| !text.is_empty());
    pieces.map(|(text, marks)| Piece(chars::visible(&text), marks)).collect()
}

/// Joins the lines that were broken only to fit, so that they can be broken to fit again.
fn unfilled(doc: &str) -> String {
    const SHORTEST_FULL_LINE: usize = 55;
    let (mut joined, mut is_full) = (String::new(), false);
    for line in doc.lines() {
        let goes_on = is_full && !line.is_empty() && !line.starts_with([' ', '\t', '-', '*']);
        joined.extend([if goes_on { " " } else { "\n" }, line]);
        is_full = line.chars().count() >= SHORTEST_FULL_LINE;
    }
    joined
}

/// The bytes of `text` that spell `words`, whatever white space is between them.
fn find_words(text: &str, words: &str) -> Option<(usize, usize)> {
    let first = words.split_whitespace().next()?;
    text.match_indices(first).find_map(|(start, _)| {
        let mut words = words.split_whitespace();
        let rest =
            words.try_fold(&text[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        Some((start, text.len() - rest.len()))
    })
}
