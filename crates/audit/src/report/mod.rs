//! The report of a search. It is the `--json` document, and every other form is drawn from it.
//!
//! Programs read these fields, so none may be renamed or removed. A new one needs a default, since
//! `merge` reads the reports of earlier releases.

mod command;
mod describe;
mod finding;
mod judge;
mod merge;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use caretcheck_search::Options;
use serde::{Deserialize, Serialize};

pub use self::command::{Check, CommandEntry, Repeated};
pub use self::describe::describe;
pub use self::finding::{FindingEntry, Marked, Run};
pub use self::judge::{
    Account, Controls, Discarded, Estimate, Gap, JudgeReport, Unanswered, Usage,
};
pub use self::merge::merge;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub seed: u64,
    /// Its number from 1, and how many there are.
    pub shard: Option<(u64, u64)>,
    /// What the shards of one run must have in common, by what it is called.
    #[serde(default)]
    pub request: BTreeMap<String, String>,
    /// Those that were chosen, or that the setup was seen to choose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<String>,
    pub cases: u64,
    pub complete: bool,
    /// The most certain first.
    pub findings: Vec<FindingEntry>,
    /// Rare exceptions to laws that nobody declared, the rarest first. They are no findings.
    pub unusual: Vec<FindingEntry>,
    /// How many findings were left out because a person has approved them.
    pub approved: usize,
    pub wrong_docs: Vec<WrongDocs>,
    /// The files of earlier findings that did not show again.
    pub fixed: Vec<String>,
    /// Accepted differences that did not show.
    pub vanished: Vec<String>,
    #[serde(skip_deserializing)]
    pub judge: Option<JudgeReport>,
    pub commands: Vec<CommandEntry>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// A command whose docstring a review called wrong, and the test that says so.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongDocs {
    pub command: String,
    pub file: String,
}

impl Report {
    pub(crate) fn new(options: &Options) -> Self {
        let shard = options.shard.map(|shard| (shard.index + 1, shard.count));
        let languages = options.material.languages.iter().map(|it| it.name.to_string()).collect();
        Self { seed: options.seed, shard, languages, complete: true, ..Self::default() }
    }

    /// With its totals, and its lists in order.
    pub(crate) fn finished(mut self) -> Self {
        self.cases = self.commands.iter().fold(0, |all, entry| all.saturating_add(entry.cases));
        let has_finding =
            |entry: &CommandEntry| self.findings.iter().any(|it| it.concerns(&entry.name));
        let idle = self.commands.iter().filter(|entry| entry.is_idle() && !has_finding(entry));
        let most_are_idle = 2 * idle.count() > self.commands.len();
        for entry in &mut self.commands {
            entry.incomplete = entry.why_incomplete(has_finding(entry), most_are_idle);
            self.complete &= entry.incomplete.is_none();
        }
        self.findings.sort_by_key(|finding| Reverse(finding.oracle.certainty));
        self.unusual.sort_by_key(FindingEntry::rate);
        self
    }

    /// Whether its having no findings would mean anything. A dry run has only to give its estimate.
    pub fn is_conclusive(&self) -> bool {
        let is_dry_run = self.judge.as_ref().is_some_and(|judge| judge.account.estimate.is_some());
        self.complete && self.cases > 0 || is_dry_run
    }

    /// Why the run is bad input, if no command could be run at all.
    pub fn why_nothing_ran(&self) -> Option<String> {
        if self.cases > 0
            || !self.findings.is_empty()
            || self.commands.iter().any(|it| it.unfinished)
            || self.shard.is_some()
        {
            return None;
        }
        let reason = |it: &CommandEntry| {
            format!("\n  {}: {}", it.name, it.skipped.as_deref().unwrap_or_default())
        };
        Some(format!(
            "no command could be run{}",
            self.commands.iter().map(reason).collect::<String>()
        ))
    }

    /// For a clean run: the fewest independent cases that any check had, and the
    /// share of such cases that, with 99% confidence, fewer than fail.
    pub fn failure_bound(&self) -> Option<(u64, f64)> {
        let ran = self.commands.iter().filter(|entry| entry.cases > 0);
        let cases = ran.map(|entry| entry.independent_checked).min()?;
        let applies = cases > 0 && self.complete && self.findings.is_empty() && self.approved == 0;
        applies.then(|| (cases, 1.0 - 0.01f64.powf(1.0 / cases as f64)))
    }
}
