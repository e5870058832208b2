//! Saved answers: `v1/TOPIC/PROMPT.json`, one file for each reply and each command in it.
//!
//! A file is written whole and never edited, so a killed run loses nothing that arrived and two
//! runs can share the folder. One that cannot be read counts as missing.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use caretcheck_core::{Error, read_file};
use caretcheck_runner::files;
use serde::{Deserialize, Serialize};

use crate::Usage;

const VERSION: &str = "v1";

/// The usable answers of one reply.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Digests, of the prompt and of the reply.
    pub prompt: String,
    pub reply: String,
    pub usage: Usage,
    /// By the digest of the question.
    pub answers: BTreeMap<String, serde_json::Value>,
}

/// The records on a topic, the oldest first.
pub(crate) fn load(cache: &Path, topic: &str) -> Vec<Record> {
    let entries = fs::read_dir(folder(cache, topic)).into_iter().flatten().flatten();
    let read = |entry: fs::DirEntry| {
        let record: Record = serde_json::from_slice(&read_file(&entry.path()).ok()?).ok()?;
        Some(((entry.metadata().ok()?.modified().ok(), entry.file_name()), record))
    };
    entries.filter_map(read).collect::<BTreeMap<_, _>>().into_values().collect()
}

pub(crate) fn save(cache: &Path, topic: &str, record: &Record) -> Result<(), Error> {
    let json = serde_json::to_vec(record).map_err(|error| Error::new(error.to_string()))?;
    files::write(&folder(cache, topic).join(format!("{}.json", record.prompt)), &json)
}

/// Fails before any tokens are spent when the answers could not be kept.
pub(crate) fn prepare(cache: &Path) -> Result<(), Error> {
    files::write_new(&cache.join(VERSION).join(".gitignore"), b"*\n").map(drop)
}

/// Where searches are kept between the rounds of a `dir:` judge.
pub(crate) fn searches(cache: &Path) -> PathBuf {
    folder(cache, "searches")
}

fn folder(cache: &Path, topic: &str) -> PathBuf {
    cache.join(VERSION).join(topic)
}

#[cfg(test)]
mod tests {
    use caretcheck_audit::Contract;

    use super::*;
    use crate::verdict::Verdict;

    #[test]
    fn a_released_cache_is_read() {
        let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/released/0.1/cache");
        let answers = |topic| load(&cache, topic).remove(0).answers;
        let verdict = &answers("2b9c86d0a5e4e369")["8ce9da964da9b7d0"];
        assert_eq!(Verdict::deserialize(verdict).unwrap(), Verdict::Agrees);
        let contracts = &answers("5fad98c25a92deef")["cbf29ce484222325"];
        assert_eq!(Vec::<Contract>::deserialize(contracts).unwrap().len(), 1);
    }

    #[test]
    fn a_released_verdict_of_unwanted_is_read() {
        let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/released/0.2/cache");
        let verdict = &load(&cache, "5395988f7eae8a7d").remove(0).answers["27929a3a62434a3e"];
        assert!(matches!(Verdict::deserialize(verdict).unwrap(), Verdict::Unwanted(_)));
    }
}
