use caretcheck_core::Command;
use caretcheck_runner::style::count;
use caretcheck_search::CommandResult;
use serde::{Deserialize, Serialize};

use super::finding::Run;

/// What was run and checked of one command. The counts are those of the search's stats.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandEntry {
    pub name: String,
    /// Why no case ran, if none did.
    pub skipped: Option<String>,
    /// Whether it got fewer cases or answers than planned.
    pub unfinished: bool,
    pub cases: u64,
    pub independent: u64,
    pub refused: u64,
    /// Earlier releases did not report it.
    pub acted: Option<u64>,
    pub blocked: u64,
    pub unrun: u64,
    pub classes: usize,
    pub late_classes: usize,
    pub unreached: Vec<String>,
    pub checked: Vec<Check>,
    /// The sentences of its docstring that nothing checked.
    pub unchecked: Vec<String>,
    /// Whether a reference was named that has no such command.
    pub unpaired: bool,
    /// Undeclared `@ensures` and `@law` lines that always held.
    pub laws: Vec<String>,
    /// These two are only for the HTML page.
    #[serde(skip)]
    pub command: Command,
    #[serde(skip)]
    pub examples: Vec<Run>,
}

/// A contract, law, claim or reference, and on how many cases it was checked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Check {
    pub what: String,
    pub cases: u64,
}

impl CommandEntry {
    pub(crate) fn of(result: &CommandResult) -> Self {
        let check = |(what, cases): &(String, u64)| Check { what: what.clone(), cases: *cases };
        Self {
            name: result.command.name.clone(),
            skipped: result.skipped.clone(),
            unfinished: result.unfinished,
            cases: result.counts.ran,
            independent: result.counts.independent,
            refused: result.counts.refused,
            acted: Some(result.counts.acted),
            blocked: result.counts.blocked,
            unrun: result.counts.unrun,
            classes: result.classes,
            late_classes: result.late_classes,
            unreached: result.unreached.clone(),
            checked: result.checks.iter().map(check).collect(),
            laws: result.discovered.clone(),
            command: result.command.clone(),
            examples: result.picks.iter().map(Run::of).collect(),
            ..Self::default()
        }
    }

    /// Why it cannot be called clean even without a finding.
    pub fn why_incomplete(&self) -> Option<String> {
        if self.unfinished {
            return Some(format!("it was stopped after {}", count(self.cases as usize, "case")));
        }
        self.skipped.clone()
    }

    /// The checks that applied to some case.
    pub fn checks(&self) -> Vec<String> {
        let applied = self.checked.iter().filter(|check| check.cases > 0);
        std::iter::once("no crash or hang".into())
            .chain(applied.map(|it| it.what.clone()))
            .collect()
    }

    /// What went unchecked, beside sentences.
    pub fn gaps(&self) -> Vec<String> {
        let idle = self.checked.iter().filter(|check| check.cases == 0);
        let mut gaps: Vec<_> =
            idle.map(|it| format!("{}: it applied to no case", it.what)).collect();
        if self.unpaired {
            gaps.push("the reference has no such command".into());
        }
        if self.blocked > 0 {
            gaps.push(format!("{} that waited for input", count(self.blocked as usize, "case")));
        }
        if self.unrun > 0 {
            let steps = count(self.unrun as usize, "step");
            gaps.push(format!("{steps} of the given tests that could not be run"));
        }
        if self.acted == Some(0) && self.cases > 0 {
            gaps.push("what it does: it changed nothing in any case".into());
        }
        gaps
    }
}
