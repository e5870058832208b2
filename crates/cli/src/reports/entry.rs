//! For the reports that programs read, every verb gives the same plain list of entries.

use std::path::PathBuf;

use caretcheck_audit::report::{CommandEntry, FindingEntry, Report, describe};
use caretcheck_core::chars;
use caretcheck_runner::TestFile;

/// A test, or a finding.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: String,
    /// The file, as the user would name it, and the line.
    pub place: Option<(PathBuf, usize)>,
    pub standing: Standing,
    /// Why, without colours. The first line stands alone as a summary.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    /// Not run, or expected to fail.
    Skipped,
    /// Bad input or a broken target.
    Broken,
}

/// How much of users' text the report for people holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Printed {
    OnlyEntries,
    MoreText,
}

impl Entry {
    /// These two show hidden characters as escapes, which also keeps out what XML cannot hold.
    pub(super) fn shown_name(&self) -> String {
        chars::visible(&self.name)
    }

    pub(super) fn shown_message(&self) -> String {
        chars::visible(self.message.trim())
    }
}

/// A search's findings, and each command without one.
pub(super) fn of_search(report: &Report) -> Vec<Entry> {
    let is_clean =
        |entry: &&CommandEntry| report.findings.iter().all(|it| it.command != entry.name);
    let clean = report.commands.iter().filter(is_clean).map(|entry| {
        let why = entry.why_incomplete();
        let standing = if why.is_some() { Standing::Skipped } else { Standing::Passed };
        Entry { name: entry.name.clone(), place: None, standing, message: why.unwrap_or_default() }
    });
    report.findings.iter().map(of_finding).chain(clean).collect()
}

fn of_finding(finding: &FindingEntry) -> Entry {
    let place = finding.file.as_ref().map(|file| {
        let line = TestFile::read(file).ok().and_then(|read| Some(read.suite.tests.first()?.line));
        (file.clone(), line.unwrap_or(1))
    });
    Entry {
        name: format!("{}: {}", finding.command, finding.oracle.word),
        place,
        standing: Standing::Failed,
        message: format!(
            "{}\n{}",
            finding.reason,
            anstream::adapter::strip_str(&describe(finding))
        ),
    }
}
