//! What the driver says, amid the drawing commands on Kakoune's standard output.
//!
//! A record is a list of quoted words, `'it''s' 'two'`, between two marks that no text has. It may
//! span lines. Within it, the opening mark also divides lists.

use std::io::Read;

use crate::process::{Deliver, LONGEST_LINE, Line, Silence, read_some};

#[derive(Debug, PartialEq)]
pub(super) struct Record {
    pub(super) kind: String,
    /// There is at least one.
    pub(super) lists: Vec<Vec<String>>,
    /// Whether bytes that are no UTF-8 were replaced.
    pub(super) is_lossy: bool,
}

impl Record {
    /// From the opening mark up to the closing one.
    pub(super) fn parse(bytes: &[u8]) -> Self {
        let mut words = unquote(&String::from_utf8_lossy(bytes)).into_iter();
        let (mark, kind) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let mut lists = vec![Vec::new()];
        for word in words {
            match lists.last_mut() {
                Some(list) if word != mark => list.push(word),
                _ => lists.push(Vec::new()),
            }
        }
        Self { kind, lists, is_lossy: str::from_utf8(bytes).is_err() }
    }

    pub(super) fn words(&self) -> &[String] {
        &self.lists[0]
    }

    /// Empty if there is none.
    pub(super) fn word(&self, index: usize) -> &str {
        self.words().get(index).map_or("", String::as_str)
    }
}

/// As one word of a command, in which nothing is expanded.
pub(super) fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn unquote(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    // The pieces are outside and inside quotes in turn. An empty one outside is a doubled quote.
    let mut pieces = text.split('\'');
    while let (Some(outside), Some(inside)) = (pieces.next(), pieces.next()) {
        match words.last_mut() {
            Some(word) if outside.is_empty() => word.extend(["'", inside]),
            _ => words.push(inside.to_owned()),
        }
    }
    words
}

/// Hands on each record as soon as its closing mark has come.
pub(super) fn read(mut output: impl Read, begin: &str, end: &str, deliver: Deliver) {
    let (begin, end) = (quote(begin), quote(end));
    let find = |bytes: &[u8], mark: &str| memchr::memmem::find(bytes, mark.as_bytes());
    let (mut chunk, mut unread, mut number) = (vec![0; 1 << 16], Vec::new(), 0);
    while let Some(bytes) = read_some(&mut output, &mut chunk) {
        let searched = unread.len().saturating_sub(end.len());
        unread.extend_from_slice(bytes);
        let (mut records, mut taken) = (Vec::new(), 0);
        while let Some(offset) = find(&unread[searched.max(taken)..], &end) {
            let stop = searched.max(taken) + offset;
            if let Some(start) = find(&unread[taken..stop], &begin) {
                number += 1;
                records.push(Line { number, bytes: unread[taken + start..stop].to_vec() });
            }
            taken = stop + end.len();
        }
        unread.drain(..taken);
        if !records.is_empty() && !deliver(Ok(records)) {
            return;
        }
        if unread.len() > LONGEST_LINE {
            deliver(Err(Silence::Overlong));
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn records_are_found_amid_other_output_however_it_is_cut() {
        let words = ["", "'", "it's", "a' 'b\n", "''"];
        let written = words.map(quote).join(" ");
        let output =
            format!("{{'draw'}}\n'B' 'one' {written} 'B' 'x' 'E'noise'B' 'two' 'E''B' 'cut");
        for cut in 0..output.len() {
            let (first, rest) = output.as_bytes().split_at(cut);
            let seen = RefCell::new(Vec::new());
            read(first.chain(rest), "B", "E", &|lines| {
                let lines = lines.ok().into_iter().flatten();
                seen.borrow_mut().extend(lines.map(|line| Record::parse(&line.bytes)));
                true
            });
            let [one, two] = &seen.into_inner()[..] else { panic!("cut at {cut}") };
            assert_eq!((&*one.kind, &*two.kind), ("one", "two"));
            assert_eq!(one.lists, [&words[..], &["x"]]);
        }
    }
}
