//! The file of saved contracts. Entries are only ever added at its end, so edits and comments stay.

use std::path::{Path, PathBuf};

use caretcheck_core::{Command, Encoding, Error};
use caretcheck_runner::{files, toml_file};
use serde::{Deserialize, Serialize};

use super::Contract;
use crate::prompt::digest;
use crate::quote::one_line;

const VERSION: u32 = 1;
const HEADING: &str = "\
# Contracts that a model wrote from docstrings. `caretcheck audit` checks them, with no model.
# Edit them freely. An entry is stale, and is not checked, once its docstring has changed.
";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: u32,
    #[serde(default)]
    command: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    /// A digest of the docstring and the parameters.
    docstring: String,
    #[serde(default)]
    contract: Vec<Contract>,
}

#[derive(Debug, Clone)]
pub struct ContractFile {
    path: PathBuf,
    entries: Vec<Entry>,
}

pub(crate) enum Saved<'a> {
    Current(&'a [Contract]),
    Stale,
    Missing,
}

impl ContractFile {
    /// A file that does not exist has no entries.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (text, _) = text_of(path)?;
        let document: Document = toml_file::parse(path, &text)?;
        if document.version != VERSION {
            let why = format!("version {} needs a newer caretcheck", document.version);
            return Err(toml_file::at_key(path, &["version"], Error::new(why)));
        }
        Ok(Self { path: path.to_owned(), entries: document.command })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn saved(&self, command: &Command) -> Saved<'_> {
        let named = || self.entries.iter().filter(|entry| entry.name == command.name);
        match named().find(|entry| entry.docstring == fingerprint(command)) {
            Some(entry) => Saved::Current(&entry.contract),
            None if named().next().is_some() => Saved::Stale,
            None => Saved::Missing,
        }
    }

    pub(crate) fn add(&mut self, command: &Command, contract: Vec<Contract>) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Addition {
            command: [Entry; 1],
        }
        let _lock = files::lock_folder_of(&self.path);
        // Another run may have added it since this one began.
        *self = Self::read(&self.path)?;
        if matches!(self.saved(command), Saved::Current(_)) {
            return Ok(());
        }
        let entry = Entry { name: command.name.clone(), docstring: fingerprint(command), contract };
        let added = toml::to_string(&Addition { command: [entry] });
        let added = added.map_err(|error| Error::new(error.to_string()))?;
        let (text, encoding) = text_of(&self.path)?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let added = format!("\n{added}").replace('\n', line_end);
        files::write(&self.path, &encoding.encode(&[text, added].concat()))
    }
}

fn text_of(path: &Path) -> Result<(String, Encoding), Error> {
    if path.exists() {
        return files::read_text(path);
    }
    Ok((format!("{HEADING}version = {VERSION}\n"), Encoding::Utf8))
}

/// Filling a paragraph anew does not change it.
fn fingerprint(command: &Command) -> String {
    digest(&format!("{} {}", command.signature(), one_line(&command.doc)))
}
