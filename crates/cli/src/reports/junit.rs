//! JUnit XML: a suite for each file, and a case for each entry.

use std::path::Path;

use caretcheck_core::Error;
use caretcheck_runner::files;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::entry::{Entry, Standing};
use crate::output::shown;

pub(super) fn write(entries: &[Entry], path: &Path) -> Result<(), Error> {
    let mut report = Report::new("caretcheck");
    for in_file in entries.chunk_by(|a, b| file(a) == file(b)) {
        let mut suite = TestSuite::new(file(&in_file[0]));
        suite.add_test_cases(in_file.iter().map(case));
        report.add_test_suite(suite);
    }
    let xml =
        report.to_string().map_err(|error| Error::new(error.to_string()).within(path.display()))?;
    files::write(path, xml.as_bytes())
}

fn file(entry: &Entry) -> String {
    entry.place.as_ref().map_or("caretcheck".into(), |(file, _)| shown(file))
}

fn case(entry: &Entry) -> TestCase {
    let mut status = match entry.standing {
        Standing::Passed => TestCaseStatus::success(),
        Standing::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Standing::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        Standing::Skipped => TestCaseStatus::skipped(),
    };
    let message = entry.shown_message();
    status.set_message(message.lines().next().unwrap_or_default());
    status.set_description(message);
    let mut case = TestCase::new(entry.shown_name(), status);
    case.set_classname(file(entry));
    if let Some((_, line)) = &entry.place {
        case.extra.insert("file".into(), file(entry).into());
        case.extra.insert("line".into(), line.to_string().into());
    }
    case
}
