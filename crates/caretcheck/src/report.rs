use std::fmt;
use std::path::PathBuf;

use caretcheck_audit::report::{self, FindingEntry, describe};
use caretcheck_core::chars;

/// What a [`Search`](crate::Search) found, and what it did not cover. `Display` words it for people.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// One for each cause, shrunk, the most certain first.
    pub findings: Vec<Finding>,
    /// How many cases ran, of all commands.
    pub cases: u64,
    /// Each command that ran no case or fewer than planned, or has a contract, law or reference that
    /// applied to none, with the reason. So is one that never did anything, if it was named exactly
    /// or most did nothing.
    pub incomplete: Vec<(String, String)>,
    /// Each command with something that no case checked: a sentence of its docstring, a contract or
    /// law that never applied, or the comparison with a reference that lacks the command.
    pub unchecked: Vec<(String, String)>,
    seed: u64,
}

/// One wrong behaviour, on a small case. `Display` shows that case.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The command at fault.
    pub command: String,
    /// `crash`, `hang`, `contract`, `relation`, `reference`, or `claim` for what a docstring says.
    pub oracle: &'static str,
    /// What is wrong, in a sentence.
    pub reason: String,
    /// The case as a `.caret` test. A claim's is a suspect, which passes until it is flipped; any
    /// other fails until the command is fixed.
    pub test: String,
    /// Where that test is, when the search has [a folder](crate::Search::out).
    pub file: Option<PathBuf>,
    story: String,
}

impl Report {
    /// Whether every command got its cases, and nothing was found.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty() && self.incomplete.is_empty()
    }

    pub(crate) fn new(report: &report::Report) -> Self {
        let finding = |entry: &FindingEntry| Finding {
            command: entry.command.clone(),
            oracle: entry.oracle.word,
            reason: entry.reason.clone(),
            test: entry.test.clone(),
            file: entry.file.clone(),
            story: anstream::adapter::strip_str(&describe(entry)).to_string(),
        };
        let (mut incomplete, mut unchecked) = (Vec::new(), Vec::new());
        for entry in &report.commands {
            incomplete.extend(
                entry
                    .incomplete
                    .clone()
                    .or(entry.skipped.clone())
                    .map(|why| (entry.name.clone(), why)),
            );
            let sentences = entry.unchecked.iter().map(|sentence| chars::quote(sentence));
            unchecked.extend(sentences.chain(entry.gaps()).map(|what| (entry.name.clone(), what)));
        }
        let findings = report.findings.iter().map(finding).collect();
        Self { findings, cases: report.cases, incomplete, unchecked, seed: report.seed }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (command, what) in &self.unchecked {
            writeln!(f, "not checked in {command}: {what}")?;
        }
        for finding in &self.findings {
            writeln!(f, "{finding}")?;
        }
        for (command, why) in &self.incomplete {
            writeln!(f, "incomplete: {command}: {why}")?;
        }
        write!(f, "{} found in {} cases, seed {}", self.findings.len(), self.cases, self.seed)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { oracle, command, reason, story, .. } = self;
        write!(f, "{oracle} in {command}: {}\n{story}", chars::visible(reason))?;
        self.file.iter().try_for_each(|file| writeln!(f, "  see {}", file.display()))
    }
}
