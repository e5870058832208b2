use std::collections::BTreeMap;
use std::path::Path;

use caretcheck_core::{Command, Error, chars};
use caretcheck_runner::files;
use serde::Serialize;

use crate::picture::{Piece, Row, docstring};

/// The fields of these three types are described again, for the type check, in `page.js`.
#[derive(Serialize)]
pub(crate) struct Page {
    title: String,
    /// How the run was made, and what it left out.
    remarks: Vec<String>,
    commands: BTreeMap<String, Summary>,
    cards: Vec<Card>,
}

/// Of one command. What a verb does not measure is none.
#[derive(Default, Serialize)]
pub(crate) struct Summary {
    signature: String,
    doc: Vec<Piece>,
    pub cases: u64,
    pub classes: Option<usize>,
    pub checked: Option<Vec<String>>,
    pub unchecked: Option<Vec<String>>,
    pub skipped: Option<String>,
}

/// A test, a finding or an example.
#[derive(Serialize)]
pub(crate) struct Card {
    pub status: Status,
    /// What the badge says, where the status is not all.
    pub oracle: Option<&'static str>,
    pub command: String,
    pub name: String,
    pub place: String,
    pub reason: String,
    /// Where words are quoted. Otherwise the command's is shown.
    pub doc: Option<Vec<Piece>>,
    pub runs: Vec<Vec<Row>>,
}

/// In the order of the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    /// Bad input or a broken target.
    Error,
    Failed,
    Finding,
    Suspect,
    Unusual,
    Xfailed,
    Skipped,
    Passed,
    /// What a command did, which nothing says is right.
    Example,
}

impl Card {
    pub(crate) fn new(status: Status, command: &str) -> Self {
        let (oracle, name, place, reason, doc, runs) = Default::default();
        Self { status, command: command.to_owned(), oracle, name, place, reason, doc, runs }
    }
}

impl Page {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        let (remarks, commands, cards) = Default::default();
        Self { title: title.into(), remarks, commands, cards }
    }

    pub(crate) fn remark(&mut self, text: impl Into<String>) {
        self.remarks.push(text.into());
    }

    pub(crate) fn add(&mut self, card: Card) {
        self.cards.push(card);
    }

    pub(crate) fn summary(&mut self, name: &str, command: Option<&Command>) -> &mut Summary {
        let summary = self.commands.entry(chars::visible(name)).or_default();
        if let Some(command) = command.filter(|_| summary.signature.is_empty()) {
            (summary.signature, summary.doc) = (command.signature(), docstring(Some(command), ""));
        }
        summary
    }

    pub(crate) fn write(mut self, path: &Path) -> Result<(), Error> {
        self.cards.sort_by_key(|card| card.status);
        let mut data =
            serde_json::to_value(&self).map_err(|error| Error::new(error.to_string()))?;
        show_hidden(&mut data);
        // Only `<` can end a script element, and in JSON it stands only inside strings.
        let data = data.to_string().replace('<', "\\u003c");
        let page = format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js"),
        );
        files::write(path, page.as_bytes())
    }
}

/// Done to all of the data at once, so that no field can be forgotten.
fn show_hidden(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::String(text) => *text = chars::visible(text),
        serde_json::Value::Array(items) => items.iter_mut().for_each(show_hidden),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(show_hidden),
        _ => {}
    }
}
