//! What `test` does with its files: run the chosen tests, and bless those that fail.

use caretcheck_core::{Error, Event};
use caretcheck_format::{LineEdit, Test, apply_edits};

use crate::bless::{Blessing, blessings};
use crate::run::{Overrides, TestResult, observe_files, run_files};
use crate::{Observed, TestFile, TestStatus};

const UNSTEADY: &str = "it fails with the new expectation too, so its result may vary between runs";

pub struct TestRun {
    /// Only the tests that have this in their name.
    pub filter: String,
    pub overrides: Overrides,
    pub jobs: usize,
}

/// A test after blessing, and what blessing did. That is none if the test had not failed.
pub type Blessed<'r, 'a> = (&'r TestResult<'a>, Option<Blessing>);

impl TestRun {
    pub fn results<'a>(&self, files: &'a [TestFile]) -> Result<Vec<TestResult<'a>>, Error> {
        let results = run_files(files, self.wanted(), &self.overrides, self.jobs)?;
        refuse_invalid(&results).map(|()| results)
    }

    pub fn observations<'a>(
        &self,
        files: &'a [TestFile],
    ) -> Result<(Vec<TestResult<'a>>, Vec<Observed>), Error> {
        let observed = observe_files(files, self.wanted(), &self.overrides, self.jobs)?;
        refuse_invalid(&observed.0).map(|()| observed)
    }

    fn wanted(&self) -> impl Fn(&TestFile, &Test) -> bool {
        |_, test| test.name.contains(&self.filter)
    }

    /// Rewrites each file once its new expectations have been seen to hold, and tells `report` of each test.
    pub fn bless(&self, results: &[TestResult], mut report: impl FnMut(Blessed)) {
        for in_file in by_file(results) {
            let mut plans: Vec<Option<Blessing>> = blessings(in_file).collect();
            let file = in_file[0].file;
            let rewritten = settle(
                file,
                &mut plans,
                |draft| self.results(draft),
                |draft, results, plans| {
                    file.rewrite(&draft.source)?;
                    results.iter().zip(plans.iter().cloned()).for_each(&mut report);
                    Ok(())
                },
            );
            if let Err(error) = &rewritten {
                let planned = plans.iter_mut().flatten().filter(|plan| plan.is_ok());
                planned.for_each(|plan| *plan = Err(error.to_string()));
            }
            if rewritten != Ok(true) {
                in_file.iter().zip(plans).for_each(&mut report);
            }
        }
    }
}

/// A file's text after blessing, for a caller that does not want the file written.
pub struct Draft {
    pub source: String,
    /// For each of the results, why it was left failing, if it was.
    pub left: Vec<Option<String>>,
}

/// Blesses `results`, which are of one file and not empty.
pub fn draft_blessing(results: &[TestResult]) -> Result<Draft, Error> {
    let file = results[0].file;
    // Blessing moves lines, but keeps the order of the tests.
    let index = |file: &TestFile, test: &Test| {
        file.suite.tests.partition_point(|other| other.line < test.line)
    };
    let picked: Vec<usize> = results.iter().map(|result| index(file, result.test)).collect();
    let wanted = |file: &TestFile, test: &Test| picked.binary_search(&index(file, test)).is_ok();
    let mut plans: Vec<Option<Blessing>> = blessings(results).collect();
    let mut source = file.source.clone();
    settle(
        file,
        &mut plans,
        |draft| run_files(draft, wanted, &Overrides::default(), 1),
        |draft, _, _| {
            source.clone_from(&draft.source);
            Ok(())
        },
    )?;
    Ok(Draft { source, left: plans.into_iter().map(|plan| plan?.err()).collect() })
}

/// Withdraws the plans that do not work. If some are left, gives `accept` the file as they make it,
/// with its results, and is true.
fn settle(
    file: &TestFile,
    plans: &mut [Option<Blessing>],
    run: impl for<'a> Fn(&'a [TestFile]) -> Result<Vec<TestResult<'a>>, Error>,
    accept: impl FnOnce(&TestFile, &[TestResult], &[Option<Blessing>]) -> Result<(), Error>,
) -> Result<bool, Error> {
    loop {
        let edits: Vec<LineEdit> = plans.iter().flatten().flatten().flatten().cloned().collect();
        if edits.is_empty() {
            return Ok(false);
        }
        let draft = [TestFile::parse(&file.path, apply_edits(&file.source, edits))?];
        let (results, mut holds) = (run(&draft)?, true);
        for (plan, result) in plans.iter_mut().zip(&results) {
            if matches!(plan, Some(Ok(_))) && result.status != TestStatus::Passed {
                (*plan, holds) = (Some(Err(UNSTEADY.into())), false);
            }
        }
        if holds {
            return accept(&draft[0], &results, plans).map(|()| true);
        }
    }
}

/// How a target's process died, each time that no single test explains it.
pub fn unexplained_deaths<'a>(results: &'a [TestResult]) -> Vec<&'a Event> {
    let events = results.iter().flat_map(|result| &result.events);
    events.filter(|event| matches!(event, Event::Death(_))).collect()
}

/// Whether blessing would rewrite any of these tests.
pub fn can_bless(results: &[TestResult]) -> bool {
    by_file(results).flat_map(blessings).flatten().any(|plan| plan.is_ok())
}

/// Tests that cannot run as written are bad input, like those that do not parse.
fn refuse_invalid(results: &[TestResult]) -> Result<(), Error> {
    let mut messages = Vec::new();
    for in_file in by_file(results) {
        let invalid = |result: &TestResult| {
            if let TestStatus::Invalid(error) = &result.status { Some(error.clone()) } else { None }
        };
        let mut errors: Vec<_> = in_file.iter().filter_map(invalid).collect();
        // Every row of a table blames the same line.
        errors.dedup();
        messages.extend((!errors.is_empty()).then(|| in_file[0].file.error(&errors)));
    }
    if messages.is_empty() { Ok(()) } else { Err(Error::join(messages)) }
}

fn by_file<'r, 'a>(results: &'r [TestResult<'a>]) -> impl Iterator<Item = &'r [TestResult<'a>]> {
    results.chunk_by(|a, b| std::ptr::eq(a.file, b.file))
}
