//! What reads a finished search beside the documentation, such as a language model.

use std::collections::BTreeMap;

use caretcheck_core::{Case, Error};
use caretcheck_search::{CommandResult, Finding, Options, Targets};

use crate::contracts::ContractFile;
use crate::report::JudgeReport;

pub trait Reviewer {
    /// How many cases of each command it wants the search to pick.
    fn cases(&self) -> usize;

    /// Whether it only estimates its cost, so that the run must write nothing.
    fn is_dry_run(&self) -> bool;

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
    pub results: &'a [CommandResult],
}

pub struct Review {
    pub findings: Vec<Finding>,
    /// By command. None where questions are still open, or the answers cannot be trusted.
    pub cases_judged: BTreeMap<String, Option<usize>>,
    pub report: JudgeReport,
}
