//! Reviewing findings: which ones wait, and what each decision does to their files.
//!
//! A decided finding is a test in the suite with a `note review`, which later searches read.

mod approvals;
mod filing;
mod journal;
mod rewrite;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caretcheck_core::{Command, Error, State};
use caretcheck_format::{Action, Expectation, Notation, Settings, Test, parse_state};
use caretcheck_runner::{
    Overrides, TestFile, TestResult, TestStatus, files, last_command, observe_files,
};
use caretcheck_search::{JUDGE, Observation, OracleInfo, oracle_named};

pub use filing::{Decided, decide_all};
pub use journal::Journal;

/// What a person says of a finding.
#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Bug,
    /// A bug, and this is the right result.
    Expect(State),
    /// A bug, and the result that a model proposed is the right one.
    Accept,
    Correct,
    DocsWrong,
}

/// What a decision says of the behaviour, as `note review` records it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Bug,
    Correct,
    DocsWrong,
}

const NOTE: &str = "review";

impl Ruling {
    pub fn word(self) -> &'static str {
        ["bug", "correct", "docs-wrong"][self as usize]
    }

    /// `origin approved` alone, as a person might write it, says that the behaviour is correct.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        let mut all = [Self::Bug, Self::Correct, Self::DocsWrong].into_iter();
        let noted = all.find(|ruling| settings.note(NOTE) == Some(ruling.word()));
        noted.or(settings.has_origin("approved").then_some(Self::Correct))
    }

    /// False only for a file that has none, at less cost than parsing it.
    pub(crate) fn may_be_in(source: &str) -> bool {
        source.lines().any(|line| {
            let mut words = line.split_whitespace().skip(1);
            words.next().is_some_and(|word| word == NOTE || word.eq_ignore_ascii_case("approved"))
        })
    }
}

impl Decision {
    fn ruling(&self) -> Ruling {
        match self {
            Self::Bug | Self::Expect(_) | Self::Accept => Ruling::Bug,
            Self::Correct => Ruling::Correct,
            Self::DocsWrong => Ruling::DocsWrong,
        }
    }
}

/// A finding that waits for a decision, and what its target does today.
#[derive(Debug, Clone)]
pub struct Pending {
    pub file: PathBuf,
    pub test: Test,
    /// The test's own, under those of its file.
    pub settings: Settings,
    pub oracle: &'static OracleInfo,
    pub command_name: String,
    pub command: Option<Arc<Command>>,
    /// One for each start. A relation has several.
    pub runs: Vec<Observation>,
    /// False once the target no longer does what was found.
    pub shows: bool,
    /// Its place among the tests of its file.
    index: usize,
}

/// Runs the findings in `paths` whose name contains `filter`, and gives them, the most certain first.
pub fn pending(paths: &[PathBuf], filter: &str, jobs: usize) -> Result<Vec<Pending>, Error> {
    // A folder that a review has emptied is no mistake.
    let is_empty = |path: &Path| path.is_dir() && files::find_in_folder(path) == Ok(Vec::new());
    let paths: Vec<PathBuf> = paths.iter().filter(|path| !is_empty(path)).cloned().collect();
    let files = TestFile::read_all(&paths)?;
    let wanted = |file: &TestFile, test: &Test| {
        test.name.contains(filter) && waits(test, &test.settings.under(&file.suite.settings))
    };
    let (results, observed) = observe_files(&files, wanted, &Overrides::default(), jobs)?;
    let mut all = Vec::new();
    for (TestResult { file, test, status, .. }, observed) in results.into_iter().zip(observed) {
        if let TestStatus::Invalid(error) = status {
            return Err(file.error(&[error]));
        }
        let settings = test.settings.under(&file.suite.settings);
        let oracle = settings.note("oracle").and_then(oracle_named);
        let runs = observed.runs.into_iter();
        all.push(Pending {
            file: file.path.clone(),
            index: file.suite.tests.iter().take_while(|other| other.line < test.line).count(),
            test: test.clone(),
            oracle: oracle.unwrap_or(&JUDGE),
            command_name: settings.note("command").or(last_command(test)).unwrap_or("").into(),
            command: observed.command,
            runs: runs.filter_map(|(case, trace)| Observation::new(case, trace)).collect(),
            shows: holds(&status, &settings) == settings.has_origin("suspect"),
            settings,
        });
    }
    all.sort_by_key(|pending| (!pending.shows, std::cmp::Reverse(pending.oracle.certainty)));
    Ok(all)
}

/// How many findings wait in `paths`. Nothing is run, and what cannot be read is passed over.
pub fn count_pending(paths: &[PathBuf]) -> usize {
    let found = paths.iter().flat_map(|path| files::find_tests(std::slice::from_ref(path)));
    let found: HashSet<PathBuf> = found.flatten().map(|path| files::absolute(&path)).collect();
    let count = |TestFile { suite, .. }: TestFile| {
        suite.tests.iter().filter(|test| waits(test, &test.settings.under(&suite.settings))).count()
    };
    found.iter().flat_map(|path| TestFile::read(path)).map(count).sum()
}

/// A row of a table has no settings of its own, so it could not record a decision.
fn waits(test: &Test, settings: &Settings) -> bool {
    let is_finding = settings.has_origin("suspect") || settings.note("oracle").is_some();
    let undecided = is_finding && Ruling::of(settings).is_none();
    (undecided || settings.has_origin("proposed")) && settings.skip.is_none() && !test.is_row()
}

/// Whether the expectations held, whatever an `xfail` makes of that.
fn holds(status: &TestStatus, settings: &Settings) -> bool {
    match status {
        TestStatus::Failed(_) => settings.xfail.is_some(),
        other => *other == TestStatus::Passed,
    }
}

impl Pending {
    /// Whether what it expects comes from a model, and no person has approved that.
    pub fn has_proposal(&self) -> bool {
        let is_suspect = self.settings.has_origin("suspect");
        self.settings.has_origin("proposed")
            || is_suspect && self.settings.note("proposed").is_some()
    }

    /// The result that a model proposed, an example shows or a reference gave.
    pub fn expected(&self) -> Option<State> {
        if self.settings.has_origin("suspect") {
            let written = self.settings.note("proposed").or(self.settings.note("expected"))?;
            return parse_state(written, &Notation::default()).ok();
        }
        self.test.last_expectations().iter().find_map(|item| match &item.action {
            Action::Expect(Expectation::State(state)) => Some(state.clone()),
            _ => None,
        })
    }
}
