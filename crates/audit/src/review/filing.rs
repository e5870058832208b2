//! Carries out a decision: the rewritten test is run, then moved to the suite.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use caretcheck_core::{Encoding, Error};
use caretcheck_format::{LineEdit, Settings, Test, apply_edits, print_settings, print_test};
use caretcheck_runner::{Overrides, TestFile, TestStatus, files, run_files};

use super::approvals::Approvals;
use super::journal::{Change, Journal, read};
use super::rewrite::decided_test;
use super::{Decision, Pending, Ruling};

#[derive(Debug, Clone)]
pub struct Decided {
    pub ruling: Ruling,
    /// Where the test is now.
    pub file: PathBuf,
    pub origin: &'static str,
    /// Whether `test` fails on it today.
    pub fails: bool,
    /// What [`Journal::undo`] takes.
    pub step: u64,
}

/// Makes one decision on every finding, or on none.
pub fn decide_all(
    findings: &[Pending],
    decision: &Decision,
    suite: &Path,
    journal: &Journal,
) -> Result<Vec<Decided>, Error> {
    let mut all: Vec<Decided> = Vec::new();
    let mut approvals = Approvals::read(suite);
    for pending in findings {
        let previous = all.last().map(|decided| decided.step);
        match pending.decide_after(previous, &mut approvals, decision, suite, journal) {
            Ok(decided) => all.push(decided),
            Err(error) => {
                all.iter().rev().try_for_each(|earlier| journal.undo(earlier.step).map(drop))?;
                return Err(error.within(pending.file.display()));
            }
        }
    }
    Ok(all)
}

impl Pending {
    /// Saves `decision` at once. A finding that shares its file with other tests, or is in `suite`
    /// already, is rewritten where it is.
    pub fn decide(
        &self,
        decision: &Decision,
        suite: &Path,
        journal: &Journal,
    ) -> Result<Decided, Error> {
        self.decide_after(None, &mut Approvals::read(suite), decision, suite, journal)
    }

    /// `previous` is the journal's step for the decision before, among several.
    fn decide_after(
        &self,
        previous: Option<u64>,
        approvals: &mut Approvals,
        decision: &Decision,
        suite: &Path,
        journal: &Journal,
    ) -> Result<Decided, Error> {
        let old_bytes = read(&self.file)?;
        let (_, encoding) = Encoding::decode(old_bytes.clone().unwrap_or_default())?;
        let file = TestFile::read(&self.file)?;
        let test = file.suite.tests.get(self.index);
        let Some(test) = test.filter(|test| self.is_still(test, &file)) else {
            return Err(Error::new(format!("{} changed during this review", self.file.display())));
        };
        let mut decided = decided_test(self, &file, test, decision)?;
        let moves = file.suite.tests.len() == 1
            && !files::absolute(&self.file).starts_with(files::absolute(suite));
        let (mut edits, mut path) = (Vec::new(), self.file.clone());
        if moves {
            let spec = Overrides::default().spec(&self.settings, &files::folder_of(&self.file))?;
            let Settings { target, loads, .. } = spec.settings(Some(suite));
            let head = Settings { target, loads, ..Settings::default() };
            let own = Arc::make_mut(&mut decided.settings);
            (own.target, own.loads) = (None, Vec::new());
            edits = head_edits(&file, test, &head);
            // The new decision replaces an approval of this very case.
            let cases = self.runs.iter().map(|run| run.case().clone()).collect();
            path = approvals.take(&head, cases).unwrap_or_else(|| self.free_name_in(suite));
        }
        edits.push(test_edit(&file, test, &decided));
        let draft = [TestFile::parse(&path, apply_edits(&file.source, edits))?];

        let new = Some(encoding.encode(&draft[0].source));
        let mut changes = vec![Change { path: path.clone(), before: read(&path)?, after: new }];
        changes.extend(moves.then(|| Change {
            path: self.file.clone(),
            before: old_bytes,
            after: None,
        }));
        let ruling = decision.ruling();
        let mut fails = false;
        let step = journal.apply(previous, &self.file, changes, || {
            fails = self.try_out(&draft, ruling)?;
            Ok(())
        })?;
        approvals.add(&draft[0]);
        let origin = decided.settings.origin.as_ref().map_or("", |origin| origin.word);
        Ok(Decided { ruling, file: path, origin, fails, step })
    }

    /// Its lines may have moved, by a decision on a test above it.
    fn is_still(&self, test: &Test, file: &TestFile) -> bool {
        test.actions().eq(self.test.actions())
            && test.settings.under(&file.suite.settings).notes == self.settings.notes
    }

    /// Whether the new test fails. It is an error if that contradicts the decision.
    fn try_out(&self, draft: &[TestFile; 1], ruling: Ruling) -> Result<bool, Error> {
        let line = draft[0].suite.tests[self.index].line;
        let results = run_files(draft, |_, test| test.line == line, &Overrides::default(), 1)?;
        let unsteady = || Error::new("its result differs from run to run, so nothing was saved");
        match results.first().map(|result| &result.status) {
            Some(TestStatus::Invalid(error)) => Err(Error::new(error.message.clone())),
            Some(TestStatus::Failed(_)) if ruling != Ruling::Bug => Err(unsteady()),
            Some(TestStatus::Passed) if ruling == Ruling::Bug && self.shows => Err(Error::new(
                "the test would pass on this bug, so nothing was saved; give the expected state",
            )),
            status => Ok(matches!(status, Some(TestStatus::Failed(_)))),
        }
    }

    fn free_name_in(&self, suite: &Path) -> PathBuf {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let mut path = suite.join(format!("{stem}.caret"));
        for copy in 2.. {
            if path.symlink_metadata().is_err() {
                break;
            }
            path = suite.join(format!("{stem}-{copy}.caret"));
        }
        path
    }
}

/// Puts `head` in place of the `target` and `load` lines above `test`, whose paths are relative.
fn head_edits(file: &TestFile, test: &Test, head: &Settings) -> Vec<LineEdit> {
    let names_path = |line: &str| {
        let word = line.split_whitespace().next().unwrap_or_default();
        word.eq_ignore_ascii_case("target") || word.eq_ignore_ascii_case("load")
    };
    let old = (1..test.line).zip(file.source.lines()).filter(|(_, line)| names_path(line));
    let mut edits: Vec<LineEdit> = old
        .map(|(number, _)| LineEdit { lines: number..number + 1, replacement: Vec::new() })
        .collect();
    match edits.first_mut() {
        Some(first) => first.replacement = print_settings(head),
        None => edits.push(LineEdit { lines: 1..1, replacement: print_settings(head) }),
    }
    edits
}

fn test_edit(file: &TestFile, old: &Test, new: &Test) -> LineEdit {
    let end = old.items.iter().map(|item| item.lines.end).fold(old.line + 1, usize::max);
    let printed = print_test(new, &file.suite.settings.notation.clone().unwrap_or_default());
    LineEdit { lines: old.line..end, replacement: printed.lines().map(String::from).collect() }
}
