//! `gen`: tests that capture what commands do now.

use std::path::Path;
use std::sync::Arc;

use caretcheck_core::Error;
use caretcheck_format::{Notation, Origin, Settings, Test, print_settings, print_test};
use caretcheck_runner::TargetSpec;
use caretcheck_search::{
    DEFAULT_CASES, Finding, Options, Pick, Progress, Subject, Targets, Until, learn_languages,
    search, without_duplicates,
};

use crate::capture::{captured_test, case_settings, finding_test};
use crate::examples::Examples;
use crate::report::{CommandEntry, FindingEntry, Report};

pub const CAUTION: &str =
    "These tests record what the commands did, which may not be what they should do.";

pub struct Generated {
    /// A `.caret` file.
    pub text: String,
    pub tests: usize,
    /// Its findings are crashes and hangs, and its commands' examples are the other tests.
    pub report: Report,
}

/// Writes `options.picks` tests for each command, for a file in `folder` if that is known. They are
/// picked from `options.cases` cases, or else from enough.
pub fn generate(
    spec: &TargetSpec,
    globs: &caretcheck_core::Globs,
    options: Options,
    folder: Option<&Path>,
    progress: impl FnMut(Progress) -> Result<(), Error>,
) -> Result<Generated, Error> {
    // A generator that is named may grow its cases from the classes.
    let only_picks = options.pick == Pick::Random
        && options.cases.is_none()
        && options.material.generators.is_empty();
    let until = if only_picks { Until::Picked } else { Until::AllCases };
    let least = if options.pick == Pick::Diverse { DEFAULT_CASES } else { 200 };
    let cases = options.cases.or(Some(least.max(4 * options.picks as u64)));
    let mut options = Options { cases, until, sweep: false, ..options };
    let mut target = spec.open()?;
    let mut commands = target.commands(globs)?;
    target.learn(&mut commands)?;
    let mut subjects: Vec<_> = commands.into_iter().map(Subject::unchecked).collect();
    Examples::read(&mut subjects, Some(spec));
    let origin =
        Origin::new("captured", format!("seed {}, {}", options.seed, target.abilities().name));
    options.material.languages = learn_languages(&options.material.languages, target.as_mut())?;
    drop(target);
    let targets = Targets { open: &|| spec.open(), helpers: spec.rhai(), reference: None };
    let mut results = search(&targets, &subjects, &options, progress)?;
    let findings = results.iter().flat_map(|result| result.findings.clone()).collect();
    let findings = without_duplicates(findings, &[]);

    let (mut report, mut tests) = (Report::new(&options), Vec::new());
    for result in &mut results {
        let own = || findings.iter().filter(|finding| finding.command == result.command.name);
        result.picks.truncate(options.picks.saturating_sub(own().count()));
        tests.extend(own().map(expected_failure).chain(result.picks.iter().map(captured_test)));
        report.commands.push(CommandEntry::of(result, globs));
    }
    report.findings = findings.iter().map(FindingEntry::of).collect();
    let mut text = format!("# {CAUTION}\n");
    let head = print_settings(&Settings { origin: Some(origin), ..spec.settings(folder) });
    head.iter().for_each(|line| text.extend([line, "\n"]));
    tests.iter().for_each(|test| text.extend(["\n", &print_test(test, &Notation::default())]));
    Ok(Generated { text, tests: tests.len(), report: report.finished() })
}

/// A crash is kept as a test that is expected to fail, so that the file still passes.
fn expected_failure(finding: &Finding) -> Test {
    let xfail = Some(format!("{}: {}", finding.oracle.word, finding.reason));
    let settings = Arc::new(Settings { xfail, ..case_settings(&finding.fault) });
    Test { name: captured_test(&finding.fault).name, settings, ..finding_test(finding, None, "") }
}
