//! Cases taken from tests that exist already.

use std::collections::BTreeMap;

use caretcheck_core::{Case, Step};
use caretcheck_format::{Settings, Test};
use caretcheck_runner::{TestFile, cases_of, last_command};

/// For each step of `test` that runs a command, the case that ends with that step.
pub(crate) fn cases_by_step(test: &Test, file: &Settings) -> Vec<Case> {
    let mut cases = Vec::new();
    for mut whole in cases_of(test, file) {
        whole.steps.retain(|step| !matches!(step, Step::Check(_)));
        let ends = (0..whole.steps.len()).filter(|last| whole.steps[*last].command().is_some());
        cases.extend(
            ends.map(|last| Case { steps: whole.steps[..=last].to_vec(), ..whole.clone() }),
        );
    }
    cases
}

/// The cases of all tests that are not skipped, by the command that they end with.
pub(crate) fn cases_by_command(files: &[TestFile]) -> BTreeMap<String, Vec<Case>> {
    let mut by_command = BTreeMap::<String, Vec<Case>>::new();
    for suite in files.iter().map(|file| &file.suite) {
        let tests = suite
            .tests
            .iter()
            .filter(|test| test.settings.skip.is_none() && suite.settings.skip.is_none());
        for case in tests.flat_map(|test| cases_by_step(test, &suite.settings)) {
            let name = case.steps.last().and_then(Step::command).unwrap_or_default().to_owned();
            by_command.entry(name).or_default().push(case);
        }
    }
    by_command
}

pub(crate) fn tests_without_a_run(files: &[TestFile]) -> usize {
    let tests = files.iter().flat_map(|file| &file.suite.tests);
    tests.filter(|test| !test.items.is_empty() && last_command(test).is_none()).count()
}

/// A warning for each test of another format that could not be converted, and so has no items.
pub(crate) fn not_converted(files: &[TestFile]) -> Vec<String> {
    let mut warnings = Vec::new();
    for TestFile { path, suite, .. } in files {
        for test in suite.tests.iter().filter(|test| test.items.is_empty()) {
            let why = test.settings.skip.as_deref().unwrap_or_default();
            warnings.push(format!("not audited: {}:{} was {why}", path.display(), test.line));
        }
    }
    warnings
}
