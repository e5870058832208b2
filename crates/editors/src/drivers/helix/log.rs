//! The few records of Helix's log that matter. None of them is a promised interface.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use caretcheck_core::{Selection, chars};

/// Begins the driver's own messages, so that no text can pass for one.
pub(super) static MARK_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{:08x}", RandomState::new().hash_one(()) >> 32));

/// How much is kept of what is no record, such as the message of a panic.
const MOST_STRAY_BYTES: usize = 2000;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Record {
    /// A word that one of the driver's keys has echoed.
    Mark(String),
    Error(String),
    /// The selections and the text, still as Rust prints them for debugging.
    Dump(String),
    /// Whether a macro is now being recorded.
    Recording(bool),
    /// An option or the working folder has changed.
    OptionsChanged,
    /// Helix has nothing left to do.
    Idle,
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) records: Vec<Record>,
    /// The lines after the first of the latest record, or all from a panic on.
    stray: String,
    /// Whether further lines belong to an error.
    in_error: bool,
    unfinished: Vec<u8>,
}

impl Log {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished.extend_from_slice(piece);
            if self.unfinished.pop_if(|last| *last == b'\n').is_some() {
                let line = std::mem::take(&mut self.unfinished);
                self.add_line(&String::from_utf8_lossy(&line));
            }
        }
    }

    fn add_line(&mut self, line: &str) {
        let Some(message) = message_of(line) else {
            if let (true, Some(Record::Error(error))) = (self.in_error, self.records.last_mut()) {
                error.extend(["\n", line]);
            }
            if line.starts_with("thread '") && !self.stray.starts_with("thread '") {
                self.stray.clear();
            }
            if self.stray.len() < MOST_STRAY_BYTES {
                self.stray.extend([line, "\n"]);
            }
            return;
        };
        if !self.stray.starts_with("thread '") {
            self.stray.clear();
        }
        let record = record_of(message);
        self.in_error = matches!(record, Some(Record::Error(_)));
        self.records.extend(record);
    }

    /// Takes out the records so far. A line that is half read stays.
    pub(super) fn take_records(&mut self) -> Self {
        Self { records: std::mem::take(&mut self.records), ..Self::default() }
    }

    /// The index of the first record from `from` on that is this mark.
    pub(super) fn find(&self, mark: &str, from: usize) -> Option<usize> {
        let is_it = |record: &Record| matches!(record, Record::Mark(word) if word == mark);
        Some(from + self.records.get(from..)?.iter().position(is_it)?)
    }

    /// Helix's complaint about its configuration, after which it waits for Enter.
    pub(super) fn bad_config(&self) -> Option<&str> {
        let (complaint, _) = self.stray.split_once("Press <ENTER>")?;
        Some(complaint[complaint.find("Bad ").unwrap_or(0)..].trim())
    }

    /// What it printed last, beside its log.
    pub(super) fn last_words(&self) -> String {
        chars::visible(self.stray.trim())
    }

    /// The message of a panic, then its place.
    pub(super) fn panic(&self) -> Option<String> {
        let (_, rest) = self.stray.strip_prefix("thread '")?.split_once(" panicked at ")?;
        let (place, message) = rest.split_once(":\n")?;
        // A dependency's path starts in the home of whoever built the program.
        let folder = place.rfind("/src/").and_then(|end| place[..end].rfind('/'));
        let place = &place[folder.map_or(0, |slash| slash + 1)..];
        let message = message.split("\nnote: ").next().unwrap_or(message).trim();
        Some(format!("{}, at {place}", chars::visible(message)))
    }
}

/// A record begins `2025-07-01T10:00:00.000 helix_view::editor [DEBUG] `.
fn message_of(line: &str) -> Option<&str> {
    let is_dated = matches!(line.as_bytes().get(..11)?, [b'0'..=b'9', _, _, _, b'-', .., b'T']);
    if is_dated { line.split_once("] ").map(|(_, message)| message) } else { None }
}

fn record_of(message: &str) -> Option<Record> {
    if let Some(status) = message.strip_prefix("editor status: ") {
        return match status.split_once(' ')? {
            (first, word) if first == *MARK_PREFIX => Some(Record::Mark(word.to_owned())),
            (first @ ("Recording" | "Recorded"), rest) if rest.starts_with("to register") => {
                Some(Record::Recording(first == "Recording"))
            }
            _ => {
                status.starts_with("Current working directory is").then_some(Record::OptionsChanged)
            }
        };
    }
    if let Some(event) = message.strip_prefix("received editor event: ") {
        return match event {
            "IdleTimer" => Some(Record::Idle),
            _ => event.starts_with("ConfigEvent").then_some(Record::OptionsChanged),
        };
    }
    if let Some(error) = message.strip_prefix("editor error: ") {
        return Some(Record::Error(error.to_owned()));
    }
    message.strip_prefix("entering insert mode with sel: ").map(|dump| Record::Dump(dump.into()))
}

/// The text, the primary selection and the others, from a [`Record::Dump`] such as
/// `Selection { ranges: [Range { anchor: 0, head: 1, … }], primary_index: 0 }, text: "a\n"`.
pub(super) fn read_dump(dump: &str) -> Option<(String, Selection, Vec<Selection>)> {
    let (ranges, text) = dump.split_once(", text: \"")?;
    let number_after = |name: &str, within: &str| {
        let digits = within.split_once(name)?.1.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse::<usize>().ok()
    };
    let range =
        |it: &str| Some(Selection::new(number_after("anchor: ", it)?, number_after("head: ", it)?));
    let mut selections: Vec<_> =
        ranges.split("Range {").skip(1).map(range).collect::<Option<_>>()?;
    let index = number_after("primary_index: ", ranges).filter(|it| *it < selections.len())?;
    let primary = selections.remove(index);
    Some((unescape(text.strip_suffix('"')?)?, primary, selections))
}

fn unescape(escaped: &str) -> Option<String> {
    let (mut text, mut rest) = (String::new(), escaped.chars());
    while let Some(c) = rest.next() {
        text.push(match (c == '\\').then(|| rest.next()) {
            None => c,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(Some('0')) => '\0',
            Some(Some('u')) => {
                let digits: String = rest.by_ref().skip(1).take_while(|c| *c != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            Some(other) => other?,
        });
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "2025-07-01T10:00:00.000 helix_view::editor [DEBUG]";

    #[test]
    fn a_dump_gives_back_any_text() {
        let text = "a\\n\"'\0\r\n\te\u{301}\u{7f}😀, text: \"";
        let ranges = "[Range { anchor: 2, head: 0, x: None }, Range { anchor: 3, head: 14 }]";
        let dump = format!("Selection {{ ranges: {ranges}, primary_index: 1 }}, text: {text:?}");
        let wanted = (text.to_owned(), Selection::new(3, 14), vec![Selection::new(2, 0)]);
        assert_eq!(read_dump(&dump), Some(wanted));
        assert_eq!(read_dump(&dump.replace("index: 1", "index: 2")), None);
    }

    #[test]
    fn records_may_come_in_pieces_and_span_lines() {
        let mut log = Log::default();
        let lines = format!("{HEAD} editor error: one\ntwo\n{HEAD} editor status: fake end\nx\n");
        lines.as_bytes().chunks(7).for_each(|piece| log.add(piece));
        assert_eq!(log.records, [Record::Error("one\ntwo".into())]);
    }

    #[test]
    fn a_panic_is_told_without_the_builders_folders() {
        let mut log = Log::default();
        let panic =
            "thread 'main' panicked at /home/a/src/b/ropey-1/src/rope.rs:7:2:\nwhy\nnote: x";
        log.add(format!("\n{panic}\n{HEAD} more\n").as_bytes());
        assert_eq!(log.panic().as_deref(), Some("why, at ropey-1/src/rope.rs:7:2"));
    }
}
