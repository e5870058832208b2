//! How the commands of two targets are paired, and which of their differences are known.

use std::collections::BTreeMap;
use std::path::Path;

use caretcheck_core::{Command, Error, Globs, Target};
use caretcheck_runner::toml_file;
use caretcheck_search::{Accepted, DIFFERENCE_KINDS, Pairing, Report};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Differences {
    /// The reference's name for each command that it calls something else.
    pub names: BTreeMap<String, String>,
    accept: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// A name or a glob.
    command: String,
    kind: Option<String>,
    when: Option<String>,
    #[serde(default)]
    why: String,
}

impl Differences {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read: Self = toml_file::read(path)?;
        for (index, entry) in read.accept.iter().enumerate() {
            if let Some(kind) = entry.kind.as_deref().filter(|it| !DIFFERENCE_KINDS.contains(it)) {
                let why =
                    format!("there is no kind `{kind}`, only {}", DIFFERENCE_KINDS.join(", "));
                let keys = ["accept", &index.to_string(), "kind"];
                return Err(toml_file::at_key(path, &keys, Error::new(why)));
            }
        }
        Ok(read)
    }

    /// The indices of the entries that speak of `command`, which is one of `all`.
    fn entries_for(&self, command: &str, all: &[&str]) -> Vec<usize> {
        let covers = |entry: &Entry| {
            Globs::only(&entry.command).pick(all).is_ok_and(|names| names.contains(&command))
        };
        (0..self.accept.len()).filter(|index| covers(&self.accept[*index])).collect()
    }

    /// None when the reference has no such command. `_` and `-` in a name count as the same.
    pub(crate) fn pairing(
        &self,
        command: &Command,
        all: &[&str],
        reference: &mut dyn Target,
    ) -> Result<Option<Pairing>, Error> {
        let mut look_up = |name: &str| {
            reference
                .commands(&Globs::only(name))
                .map(|found| found.iter().any(|other| other.name == name))
        };
        let name = match self.names.get(&command.name) {
            Some(mapped) => look_up(mapped)
                .map_err(|error| error.within("the reference"))?
                .then(|| mapped.clone()),
            None => [
                command.name.clone(),
                command.name.replace('_', "-"),
                command.name.replace('-', "_"),
            ]
            .into_iter()
            .find(|name| look_up(name) == Ok(true)),
        };
        let accepted = |index: usize| Accepted {
            kind: self.accept[index].kind.clone(),
            when: self.accept[index].when.clone(),
        };
        Ok(name.map(|name| Pairing {
            name,
            accepted: self.entries_for(&command.name, all).into_iter().map(accepted).collect(),
        }))
    }

    /// The accepted differences of commands that ran, which no case showed.
    pub(crate) fn vanished(&self, reports: &[Report], all: &[&str]) -> Vec<String> {
        let mut seen = BTreeMap::<usize, bool>::new();
        for report in reports.iter().filter(|report| report.cases > 0 && !report.unfinished) {
            for (own_index, index) in
                self.entries_for(&report.command.name, all).into_iter().enumerate()
            {
                *seen.entry(index).or_default() |= report.accepted_seen.contains(&own_index);
            }
        }
        let unseen =
            seen.into_iter().filter(|(_, seen)| !seen).map(|(index, _)| &self.accept[index]);
        unseen
            .map(
                |Entry { command, why, .. }| {
                    if why.is_empty() { command.clone() } else { format!("{command}: {why}") }
                },
            )
            .collect()
    }
}
