//! Runs many files in parallel, each test on the target that it names.

use std::path::{Path, PathBuf};
use std::time::Duration;

use caretcheck_core::{Error, Event, pool};
use caretcheck_format::{Settings, Test};

use crate::files::{absolute, folder_of};
use crate::{Coverage, Observed, Session, TargetSpec, TestFile, TestStatus};

/// What the command line adds to, or puts in place of, the files' own settings.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// As written in the working folder.
    pub target: Option<String>,
    pub loads: Vec<PathBuf>,
    pub setups: Vec<String>,
    /// For the tests that name none.
    pub language: Option<String>,
    pub timeout: Option<Duration>,
    pub coverage: Option<Coverage>,
}

impl Overrides {
    /// The target of a test with these settings, whose file is in `folder`. The settings' own
    /// `setup` is left to its cases, so that tests which differ only in that share a process.
    pub fn spec(&self, settings: &Settings, folder: &Path) -> Result<TargetSpec, Error> {
        let mut spec = match &self.target {
            Some(target) => TargetSpec::parse(Some(target), Path::new("."))?,
            None => TargetSpec::parse(settings.target.as_deref(), folder)?,
        };
        let own_loads = settings.loads.iter().map(|load| folder.join(load));
        spec.loads =
            self.loads.iter().cloned().chain(own_loads).map(|load| absolute(&load)).collect();
        (spec.preludes, spec.setups, spec.timeout) =
            (settings.preludes.clone(), self.setups.clone(), self.timeout);
        spec.language.clone_from(&self.language);
        spec.coverage.clone_from(&self.coverage);
        Ok(spec)
    }
}

pub struct TestResult<'a> {
    pub file: &'a TestFile,
    pub test: &'a Test,
    pub status: TestStatus,
    /// What befell the target in the batch that this test was the first of.
    pub events: Vec<Event>,
}

/// Enough to hide a round trip to an editor, and few enough to share out between workers.
const BATCH: usize = 200;

/// Runs the tests that `wanted` picks. The results are in the order of the files, whatever `jobs` is.
pub fn run_files<'a>(
    files: &'a [TestFile],
    wanted: impl Fn(&TestFile, &Test) -> bool,
    overrides: &Overrides,
    jobs: usize,
) -> Result<Vec<TestResult<'a>>, Error> {
    let run = |session: &mut Session, tests: &[(&Test, &Settings)]| {
        Ok(session.run(tests)?.into_iter().map(|status| (status, ())).collect())
    };
    Ok(run_with(files, wanted, overrides, jobs, run)?.0)
}

/// Like [`run_files`], and also gives what the target did in each test.
pub fn observe_files<'a>(
    files: &'a [TestFile],
    wanted: impl Fn(&TestFile, &Test) -> bool,
    overrides: &Overrides,
    jobs: usize,
) -> Result<(Vec<TestResult<'a>>, Vec<Observed>), Error> {
    run_with(files, wanted, overrides, jobs, Session::observe)
}

fn run_with<'a, Kept: Default + Clone + Send>(
    files: &'a [TestFile],
    wanted: impl Fn(&TestFile, &Test) -> bool,
    overrides: &Overrides,
    jobs: usize,
    run: impl Fn(&mut Session, &[(&Test, &Settings)]) -> Result<Vec<(TestStatus, Kept)>, Error> + Sync,
) -> Result<(Vec<TestResult<'a>>, Vec<Kept>), Error> {
    let mut results = Vec::new();
    let mut groups: Vec<(TargetSpec, Vec<usize>)> = Vec::new();
    for file in files {
        let mut file_group = None;
        for test in file.suite.tests.iter().filter(|test| wanted(file, test)) {
            let own = &test.settings;
            let skip = own.skip.as_ref().or(file.suite.settings.skip.as_ref());
            // A skipped test starts no target, which may be why it is skipped.
            if skip.is_none() {
                let plain = own.target.is_none() && own.loads.is_empty() && own.preludes.is_empty();
                let group = match file_group.filter(|_| plain) {
                    Some(group) => group,
                    None => group_of(file, test, overrides, &mut groups)?,
                };
                file_group = plain.then_some(group).or(file_group);
                groups[group].1.push(results.len());
            }
            results.push(TestResult {
                file,
                test,
                status: TestStatus::Skipped(skip.cloned().unwrap_or_default()),
                events: Vec::new(),
            });
        }
    }
    let batches: Vec<_> = groups
        .iter()
        .enumerate()
        .flat_map(|(group, (_, tests))| tests.chunks(BATCH).map(move |batch| (group, batch)))
        .collect();
    let finish =
        |open: Option<(usize, Session)>| open.map_or(Ok(()), |(_, mut it)| it.target.finish());
    let work = |open: &mut Option<(usize, Session)>, (group, batch): (usize, &[usize])| {
        let TestResult { file, test, .. } = results[batch[0]];
        let in_file = |error| file.target_error(test, &groups[group].0, error);
        let session = match open {
            Some((current, session)) if *current == group => session,
            _ => {
                finish(open.take())?;
                &mut open.insert((group, open_session(&groups[group].0).map_err(in_file)?)).1
            }
        };
        let tests: Vec<_> = batch
            .iter()
            .map(|&index| (results[index].test, &results[index].file.suite.settings))
            .collect();
        Ok((run(session, &tests).map_err(in_file)?, (batch[0], session.target.take_events())))
    };
    let (mut statuses, mut all_events) = (Vec::new(), Vec::new());
    pool::map_in_order(jobs, batches.iter().copied(), work, finish, |(batch, events)| {
        all_events.push(events);
        statuses.extend(batch);
        Ok(())
    })?;
    all_events.into_iter().for_each(|(index, events)| results[index].events = events);
    let mut kept = vec![Kept::default(); results.len()];
    for (&index, status) in groups.iter().flat_map(|(_, tests)| tests).zip(statuses) {
        (results[index].status, kept[index]) = status;
    }
    Ok((results, kept))
}

fn open_session(spec: &TargetSpec) -> Result<Session, Error> {
    Ok(Session::new(spec.open()?, spec.rhai()))
}

fn group_of(
    file: &TestFile,
    test: &Test,
    overrides: &Overrides,
    groups: &mut Vec<(TargetSpec, Vec<usize>)>,
) -> Result<usize, Error> {
    let spec = overrides.spec(&test.settings.under(&file.suite.settings), &folder_of(&file.path));
    let spec = spec.map_err(|error| error.within(file.path.display()))?;
    Ok(groups.iter().position(|(known, _)| *known == spec).unwrap_or_else(|| {
        groups.push((spec, Vec::new()));
        groups.len() - 1
    }))
}
