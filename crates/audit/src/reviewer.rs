//! What reads a finished search beside the documentation, such as a language model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use caretcheck_core::{Case, Command, Error};
use caretcheck_search::{CommandResult, Finding, Observation, Options, Targets};

use crate::contracts::ContractFile;
use crate::report::JudgeReport;

pub trait Reviewer {
    /// How many cases of each command it wants the search to pick.
    fn cases(&self) -> usize;

    /// Whether it only estimates its cost, so that the run must write nothing.
    fn is_dry_run(&self) -> bool;

    /// Where to keep the search while its prompts wait, if they can.
    fn folder_of_searches(&self) -> Option<PathBuf>;

    /// Whether the user has asked that nothing saved be used.
    fn is_fresh(&self) -> bool;

    /// It checks the saved `contracts`, and may add to them.
    fn review(
        &mut self,
        searched: &Searched,
        contracts: &mut ContractFile,
    ) -> Result<Review, Error>;
}

/// A finished search, with what is needed to run more cases.
pub struct Searched<'a> {
    pub targets: &'a Targets<'a>,
    pub options: &'a Options,
    /// The cases of the user's own tests, by command.
    pub given: &'a BTreeMap<String, Vec<Case>>,
    pub examined: &'a [Examined],
}

/// The runs of one command that a search leaves to a reviewer.
pub struct Examined {
    pub command: Command,
    /// Whether the search has found something in it already.
    pub has_finding: bool,
    /// The unusual ones first, then the smallest.
    pub picks: Vec<Observation>,
    /// As [`CommandResult::kept`].
    pub kept: Vec<Observation>,
}

impl Examined {
    /// One for each command that was not skipped.
    pub fn of(results: &[CommandResult]) -> Vec<Self> {
        let examined = |result: &CommandResult| {
            let unusual = result.unusual.iter().map(|unusual| &unusual.finding.fault);
            let picks = unusual.chain(&result.picks).cloned().collect();
            let has_finding = !result.findings.is_empty();
            Self { command: result.command.clone(), has_finding, picks, kept: result.kept.clone() }
        };
        results.iter().filter(|result| result.skipped.is_none()).map(examined).collect()
    }
}

pub struct Review {
    pub findings: Vec<Finding>,
    /// By command. None where questions are still open, or the answers cannot be trusted.
    pub cases_judged: BTreeMap<String, Option<usize>>,
    pub report: JudgeReport,
}
