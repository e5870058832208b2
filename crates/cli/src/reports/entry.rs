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
        |entry: &&CommandEntry| report.findings.iter().all(|it| !it.concerns(&entry.name));
    let clean = report.commands.iter().filter(is_clean).map(|entry| {
        let (standing, message) = match (&entry.incomplete, &entry.skipped) {
            (Some(why), _) => (Standing::Broken, format!("incomplete: {why}")),
            (None, Some(why)) => (Standing::Skipped, why.clone()),
            (None, None) if entry.acted == Some(0) => (Standing::Skipped, entry.gaps().join("\n")),
            (None, None) => (Standing::Passed, String::new()),
        };
        Entry { name: entry.name.clone(), place: None, standing, message }
    });
    let mut entries: Vec<Entry> = report.findings.iter().map(of_finding).chain(clean).collect();
    if !report.is_conclusive()
        && entries.iter().all(|entry| entry.standing != Standing::Broken)
        && report.findings.is_empty()
    {
        let message = format!("incomplete: not every case was run\n{}", report.warnings.join("\n"));
        entries.push(Entry {
            name: "the run".into(),
            place: None,
            standing: Standing::Broken,
            message,
        });
    }
    entries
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
