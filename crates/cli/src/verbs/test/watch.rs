//! `test --watch`. It polls, which also sees files that do not exist yet, editors that save by
//! renaming, and mounted folders that send no events.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use caretcheck_convert::{find_tests, read_test_file, read_tests};
use caretcheck_core::Error;
use caretcheck_runner::style::{BAD, QUIET, paint};
use caretcheck_runner::{Source, TestRun, sources_of};

use super::report::{self, Ending, Row};
use crate::output::{Output, Status, count, shown};

const PAUSE: Duration = Duration::from_millis(150);
/// Where looking is slow, the pause is this many times as long as the look.
const REST: u32 = 10;

/// Each file of a source, with its time and size if it exists.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// What a test file depends on, as it was just before its last run.
type Seen = BTreeMap<Source, Stamps>;

pub(super) fn run(paths: &[PathBuf], run: &TestRun, output: &Output) -> Result<Status, Error> {
    if output.is_json() {
        return Err(Error::new("--watch reports many times, so it does not go with --json"));
    }
    // A misspelt path is an error at the start. One that goes missing later may come back.
    find_tests(paths)?;
    let (mut seen, mut failing) = (BTreeMap::<PathBuf, Seen>::new(), BTreeSet::new());
    loop {
        let began = Instant::now();
        let found = test_files(paths);
        let known = seen.len();
        seen.retain(|path, _| found.contains(path));
        failing.retain(|path| found.contains(path));
        let touched = touched(&found, &seen);
        let pause = PAUSE.max(began.elapsed() * REST);
        if touched.is_empty() && seen.len() == known {
            std::thread::sleep(pause);
            continue;
        }
        let mut now = BTreeMap::new();
        for path in &touched {
            let sources = sources_of(path, &run.overrides, read_test_file).into_iter();
            let stamped = sources.map(|source| (source.clone(), stamps(&source, &mut now).clone()));
            seen.insert(path.clone(), stamped.collect());
            failing.remove(path);
        }
        if !touched.is_empty() {
            let which =
                if let [only] = &touched[..] { shown(only) } else { count(touched.len(), "file") };
            output.say(paint(QUIET, format!("\nRunning {which}")));
            failing.extend(round(run, &touched, output));
        }
        for path in failing.iter().filter(|path| !touched.contains(path)) {
            output.say(format!("{} {}", paint(BAD, "still failing:"), shown(path)));
        }
        output.say(paint(
            QUIET,
            format!("Watching {}; Ctrl-C stops.", count(found.len(), "test file")),
        ));
    }
}

fn test_files(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let inside = |path| find_tests(std::slice::from_ref(path)).unwrap_or_default();
    paths.iter().flat_map(inside).collect()
}

/// The test files that are new, or that depend on something that has changed.
fn touched(found: &BTreeSet<PathBuf>, seen: &BTreeMap<PathBuf, Seen>) -> Vec<PathBuf> {
    let mut now = BTreeMap::new();
    let mut is_stale =
        |seen: &Seen| seen.iter().any(|(source, old)| stamps(source, &mut now) != old);
    found.iter().filter(|path| seen.get(*path).is_none_or(&mut is_stale)).cloned().collect()
}

/// `now` keeps what has been looked at, since many test files share their sources.
fn stamps<'a>(source: &Source, now: &'a mut Seen) -> &'a Stamps {
    let stamp = |path: PathBuf| {
        let stamp = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
        (path, stamp)
    };
    now.entry(source.clone()).or_insert_with(|| source.files().into_iter().map(stamp).collect())
}

/// Runs and reports these files, and gives those that fail or are broken.
fn round(run: &TestRun, paths: &[PathBuf], output: &Output) -> Vec<PathBuf> {
    let rows_of = |paths: &[PathBuf]| -> Result<Vec<Row>, Error> {
        Ok(run.results(&read_tests(paths)?)?.iter().map(Row::of).collect())
    };
    let mut failing = Vec::new();
    // One broken file or target must not keep the others from running.
    let rows = rows_of(paths).unwrap_or_else(|together| {
        let mut rows = Vec::new();
        for path in paths {
            let alone = if paths.len() == 1 {
                Err(together.clone())
            } else {
                rows_of(std::slice::from_ref(path))
            };
            match alone {
                Ok(more) => rows.extend(more),
                Err(error) => {
                    output.error(&error);
                    failing.push(path.clone());
                }
            }
        }
        rows
    });
    if rows.is_empty() {
        output.say("No test ran.");
    } else {
        report::print(&rows, output);
    }
    if !failing.is_empty() {
        output.say(paint(BAD, format!("{} could not run", count(failing.len(), "file"))));
    }
    failing.extend(rows.into_iter().filter(|row| row.status == Ending::Failed).map(|row| row.file));
    failing
}
