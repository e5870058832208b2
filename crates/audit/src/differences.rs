//! How the commands of two targets are paired, and which of their differences are known.

use std::collections::BTreeMap;
use std::path::Path;

use caretcheck_core::{Domain, Error, Globs, Target};
use caretcheck_runner::toml_file;
use caretcheck_search::{Accepted, CommandResult, DIFFERENCE_KINDS, Pairing, Subject};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Differences {
    /// The reference's name for each command that it calls something else.
    names: BTreeMap<String, String>,
    /// The same, from the command line.
    #[serde(skip)]
    pub flags: BTreeMap<String, String>,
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

    /// The indices of the entries that speak of `command`, which is one of `subjects`.
    fn entries_for(&self, command: &str, subjects: &[Subject]) -> Vec<usize> {
        let all: Vec<&str> = subjects.iter().map(|subject| &*subject.command.name).collect();
        let covers = |index: &usize| {
            Globs::only(&self.accept[*index].command)
                .pick(&all)
                .is_ok_and(|names| names.contains(&command))
        };
        (0..self.accept.len()).filter(covers).collect()
    }

    /// A misspelt name would silently pair nothing. A file may serve several targets, so for its
    /// names there is only a warning.
    pub(crate) fn check_names(
        &self,
        target: &mut dyn Target,
        reference: &mut dyn Target,
    ) -> Result<Vec<String>, Error> {
        let find = |name: &String, target: &mut dyn Target| {
            let is_exact = target.commands(&Globs::only(name))?.iter().any(|it| it.name == *name);
            is_exact
                .then_some(())
                .ok_or_else(|| Error::new(format!("`{name}` is a pattern, and no name")))
        };
        for (own, theirs) in &self.flags {
            let found = find(own, target)
                .and(find(theirs, reference).map_err(|it| it.within("the reference")));
            found.map_err(|error| error.within(format!("--map {own}={theirs}")))?;
        }
        let unknown = self.names.keys().filter_map(|own| find(own, target).err());
        Ok(unknown
            .map(|error| format!("a pair of names in the file of differences is unused: {error}"))
            .collect())
    }

    /// Gives each subject its counterpart, if it has one. `_` and `-` in a name count as the same.
    pub(crate) fn pair(
        &self,
        subjects: &mut [Subject],
        reference: &mut dyn Target,
    ) -> Result<(), Error> {
        for index in 0..subjects.len() {
            let mut has = |name: &str| {
                Ok(reference.commands(&Globs::only(name))?.iter().any(|it| it.name == name))
            };
            let own = &subjects[index].command.name;
            let name = match self.flags.get(own).or(self.names.get(own)) {
                Some(mapped) => has(mapped)
                    .map_err(|error: Error| error.within("the reference"))?
                    .then(|| mapped.clone()),
                None => [own.clone(), own.replace('_', "-"), own.replace('-', "_")]
                    .into_iter()
                    .find(|name| has(name) == Ok(true)),
            };
            let entries = self.entries_for(own, subjects).into_iter().map(|at| &self.accept[at]);
            let accepted: Vec<_> = entries
                .map(|it| Accepted { kind: it.kind.clone(), when: it.when.clone() })
                .collect();
            subjects[index].pairing = name.map(|name| {
                let theirs = reference.commands(&Globs::only(&name)).unwrap_or_default();
                let takes_prefix = theirs
                    .iter()
                    .flat_map(|it| &it.params)
                    .any(|it| it.domain == Some(Domain::Prefix));
                // An accepted difference's condition may take the count for a number.
                let compares_prefixes = takes_prefix && accepted.iter().all(|it| it.when.is_none());
                Pairing { name, accepted, compares_prefixes }
            });
        }
        if subjects.iter().all(|subject| subject.pairing.is_none()) {
            return Err(Error::new(
                "the reference has none of these commands; pair them with `--map NAME=ITS_NAME`",
            ));
        }
        Ok(())
    }

    /// The accepted differences of commands that ran, which no case showed.
    pub(crate) fn vanished(&self, results: &[CommandResult], subjects: &[Subject]) -> Vec<String> {
        let mut seen = BTreeMap::<usize, bool>::new();
        for result in results.iter().filter(|result| result.counts.ran > 0 && !result.unfinished) {
            let entries = self.entries_for(&result.command.name, subjects);
            for (own_index, index) in entries.into_iter().enumerate() {
                *seen.entry(index).or_default() |= result.accepted_seen.contains(&own_index);
            }
        }
        let worded = |Entry { command, why, .. }: &Entry| {
            if why.is_empty() { command.clone() } else { format!("{command}: {why}") }
        };
        seen.into_iter()
            .filter(|(_, seen)| !seen)
            .map(|(index, _)| worded(&self.accept[index]))
            .collect()
    }
}
