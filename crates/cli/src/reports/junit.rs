//! JUnit XML: a suite for each file, and a case for each entry.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use caretcheck_core::Error;
use caretcheck_runner::files;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::entry::{Entry, Standing};
use crate::output::shown;

pub(super) fn write(entries: &[Entry], path: &Path) -> Result<(), Error> {
    let mut report = Report::new("caretcheck");
    for in_file in by_file(entries) {
        let mut suite = TestSuite::new(file(in_file[0]));
        let names = distinct(in_file.iter().map(|entry| entry.shown_name()).collect());
        suite.add_test_cases(in_file.into_iter().zip(names).map(|(entry, name)| case(entry, name)));
        report.add_test_suite(suite);
    }
    let xml =
        report.to_string().map_err(|error| Error::new(error.to_string()).within(path.display()))?;
    files::write(path, xml.as_bytes())
}

/// In the order in which the files first appear.
fn by_file(entries: &[Entry]) -> Vec<Vec<&Entry>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for entry in entries {
        let place = *places.entry(file(entry)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(entry);
    }
    groups
}

/// Readers know a case by its file and name, and would let a later pass hide a failure. So `a`, `a`
/// become `a`, `a (2)`, while a name that is there once never changes.
fn distinct(names: Vec<String>) -> Vec<String> {
    let written: HashSet<String> = names.iter().cloned().collect();
    let mut last_numbers = HashMap::new();
    let number = |name: String| {
        let last = last_numbers.entry(name.clone()).or_insert(0);
        loop {
            *last += 1;
            let numbered = format!("{name} ({last})");
            if *last == 1 {
                return name;
            } else if !written.contains(&numbered) {
                return numbered;
            }
        }
    };
    names.into_iter().map(number).collect()
}

fn file(entry: &Entry) -> String {
    entry.place.as_ref().map_or("caretcheck".into(), |(file, _)| shown(file))
}

fn case(entry: &Entry, name: String) -> TestCase {
    let mut status = match entry.standing {
        Standing::Passed => TestCaseStatus::success(),
        Standing::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Standing::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        Standing::Skipped => TestCaseStatus::skipped(),
    };
    let message = entry.shown_message();
    status.set_message(message.lines().next().unwrap_or_default());
    status.set_description(message);
    let mut case = TestCase::new(name, status);
    case.set_classname(file(entry));
    if let Some((_, line)) = &entry.place {
        case.extra.insert("file".into(), file(entry).into());
        case.extra.insert("line".into(), line.to_string().into());
    }
    case
}
