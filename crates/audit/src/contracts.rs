//! The file of saved contracts. Entries are only ever added at its end, so edits and comments stay.

use std::path::{Path, PathBuf};

use caretcheck_core::{Command, Encoding, Error, stable_hash};
use caretcheck_runner::{files, toml_file};
use caretcheck_search::{JUDGE, Rule};
use serde::{Deserialize, Serialize};

use crate::quote::{Quote, one_line};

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

#[derive(Debug, Default)]
pub struct ContractFile {
    path: PathBuf,
    entries: Vec<Entry>,
}

/// A condition that a judge wrote from a docstring.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    /// The words of the docstring that it checks.
    pub quote: String,
    pub code: String,
}

impl Contract {
    pub fn rule(&self) -> Rule {
        let (code, quote) = (self.code.clone(), self.quote.clone());
        let meaning = format!("the contract for “{quote}” is met");
        Rule { oracle: &JUDGE, code, when: None, cause: None, quote, meaning }
    }
}

impl ContractFile {
    /// A file that does not exist has no entries.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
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

    /// The contracts for the docstring that `command` has now.
    pub fn saved(&self, command: &Command) -> Option<Vec<Contract>> {
        let saved_for = |command: &Command| {
            let digest = fingerprint(command);
            let is_its = |it: &&Entry| it.name == command.name && it.docstring == digest;
            self.entries.iter().find(is_its).map(|entry| entry.contract.clone())
        };
        if let exact @ Some(_) = saved_for(command) {
            return exact;
        }
        // An editor may since have found that the command takes a count. Contracts from before
        // that speak only of a run without one.
        let uncounted = Command { params: Vec::new(), ..command.clone() };
        let only_counts = !command.modes.is_empty() && command.params.len() == 1;
        let without_a_count = |Contract { quote, code }| Contract {
            quote,
            code: format!("if count == 1 {{ {code}\n}} else {{ true }}"),
        };
        (only_counts && command.count_index().is_some())
            .then(|| Some(saved_for(&uncounted)?.into_iter().map(without_a_count).collect()))?
    }

    /// Whether the command has contracts, but only for a docstring that it no longer has.
    pub(crate) fn is_stale(&self, command: &Command) -> bool {
        self.saved(command).is_none() && self.entries.iter().any(|it| it.name == command.name)
    }

    /// Their causes are those that a judge's suspects have, so that one bug is one finding with a
    /// judge and without.
    pub(crate) fn rules(&self, command: &Command) -> Vec<Rule> {
        let rule =
            |it: &Contract| Rule { cause: Some(Quote::cause(&it.quote, command)), ..it.rule() };
        self.saved(command).unwrap_or_default().iter().map(rule).collect()
    }

    pub fn add(&mut self, command: &Command, contract: Vec<Contract>) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Addition {
            command: [Entry; 1],
        }
        let _lock = files::lock_folder_of(&self.path);
        // Another run may have added it since this one began.
        *self = Self::read(&self.path)?;
        if self.saved(command).is_some() {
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
    format!(
        "{:016x}",
        stable_hash(&format!("{} {}", command.declared_signature(), one_line(&command.doc)))
    )
}

#[cfg(test)]
mod tests {
    use caretcheck_core::RelatedDoc;

    use super::*;

    #[test]
    fn contracts_lapse_with_the_docstring_and_not_with_related_documentation() {
        let command = Command::new("hop", &[], "Hop.").unwrap();
        let related = vec![RelatedDoc { title: "hop.txt".into(), text: "Far.".into(), own: true }];
        let with_help = Command { related, ..command.clone() };
        assert_eq!(fingerprint(&with_help), fingerprint(&command));
        let reworded = Command { doc: "Hop far.".into(), ..with_help };
        assert_ne!(fingerprint(&reworded), fingerprint(&command));
    }

    #[test]
    fn contracts_outlast_the_discovery_of_a_count() {
        let mapping = |params, doc| Command {
            modes: vec!["normal".into()],
            ..Command::new("gs", params, doc).unwrap()
        };
        let entry = Entry {
            name: "gs".into(),
            docstring: fingerprint(&mapping(&[], "Swap.")),
            contract: vec![Contract { quote: "Swap".into(), code: "holds".into() }],
        };
        let file = ContractFile { entries: vec![entry], ..ContractFile::default() };
        let code = |params, doc| file.saved(&mapping(params, doc)).map(|it| it[0].code.clone());
        assert_eq!(code(&[], "Swap.").unwrap(), "holds");
        assert_eq!(code(&["count"], "Swap.").unwrap(), "if count == 1 { holds\n} else { true }");
        assert_eq!(code(&["count"], "Sort."), None);
        assert_eq!(code(&["other"], "Swap."), None);
    }
}
