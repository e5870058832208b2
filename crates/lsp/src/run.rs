//! Runs tests from the editor's text, off the server's thread, and remembers their failures.

use std::collections::HashMap;
use std::ops::Range;

use caretcheck_core::{Error, LineColumn, Span, pool};
use caretcheck_format::{Action, Expectation, Test};
use caretcheck_runner::style::count;
use caretcheck_runner::{
    Mismatch, Overrides, TestFile, TestResult, TestStatus, draft_blessing, explain, run_files,
    unexplained_deaths,
};

use crate::client::Level;
use crate::document::Document;
use crate::problems::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Run,
    /// Blesses only the tests in which nothing but a `?` fails.
    Fill,
    Bless,
}

pub(crate) struct Finished {
    /// As it was when the run began.
    pub document: Document,
    /// Counts the runs that were asked for.
    pub serial: usize,
    pub report: Result<Report, Error>,
}

pub(crate) struct Report {
    pub level: Level,
    pub summary: String,
    /// For each test that ran, its line and its failures.
    pub failures: Vec<(usize, Vec<Problem>)>,
    /// The new text, if something was blessed.
    pub source: Option<String>,
}

/// Runs the tests that start in `lines`.
pub(crate) fn run(
    file: &TestFile,
    lines: &Range<usize>,
    purpose: Purpose,
) -> Result<Report, Error> {
    let wanted = |_: &TestFile, test: &Test| {
        lines.contains(&test.line) && (purpose != Purpose::Fill || has_blank(test))
    };
    let files = std::slice::from_ref(file);
    let results = run_files(files, wanted, &Overrides::default(), pool::default_jobs())?;
    if results.is_empty() {
        let lacking = if purpose == Purpose::Fill { "`?`" } else { "test" };
        return Err(Error::new(format!("there is no {lacking} here")));
    }
    let failures = results.iter().map(|result| (result.test.line, problems(result))).collect();
    let (level, summary) = totals(&results);
    let report = Report { level, summary, failures, source: None };
    if purpose == Purpose::Run { Ok(report) } else { bless(results, purpose, report) }
}

pub(crate) fn has_blank(test: &Test) -> bool {
    test.actions().any(|action| *action == Action::Expect(Expectation::Blank))
}

/// Only the first failure, since the others may follow from it.
fn problems(TestResult { file, test, status, .. }: &TestResult) -> Vec<Problem> {
    let diagnostic = match status {
        TestStatus::Failed(failures) => {
            let why = explain(test, &file.suite.settings, &failures[0]);
            let why = anstream::adapter::strip_str(&why).to_string();
            // A row's step is written in its table's header, which speaks for every row.
            let item = &test.items[failures[0].item];
            let item = if item.lines.start < test.line { &test.items[0] } else { item };
            item.span().error(why.trim())
        }
        TestStatus::Invalid(diagnostic) => diagnostic.clone(),
        _ => return Vec::new(),
    };
    vec![Problem::error(diagnostic)]
}

fn totals(results: &[TestResult]) -> (Level, String) {
    let (mut passed, mut failed, mut skipped, mut xfailed) = (0, 0, 0, 0);
    for result in results {
        match result.status {
            TestStatus::Passed => passed += 1,
            TestStatus::Failed(_) | TestStatus::Invalid(_) => failed += 1,
            TestStatus::Skipped(_) => skipped += 1,
            TestStatus::Xfailed(_) => xfailed += 1,
        }
    }
    let mut summary = format!("{passed} passed, {failed} failed");
    for (number, word) in [(skipped, "skipped"), (xfailed, "xfailed")] {
        summary.extend((number > 0).then(|| format!(", {number} {word}")));
    }
    let death = unexplained_deaths(results).first().map(|it| format!("; there was {it}"));
    let is_clean = failed == 0 && death.is_none() && skipped < results.len();
    (
        if is_clean { Level::Info } else { Level::Warning },
        summary + death.as_deref().unwrap_or_default(),
    )
}

fn bless(results: Vec<TestResult>, purpose: Purpose, report: Report) -> Result<Report, Error> {
    let (mut left, mut failed) = (Vec::new(), Vec::new());
    for result in results {
        match &result.status {
            TestStatus::Invalid(error) => left.push((result.test.line, error.message.clone())),
            TestStatus::Failed(_) => match stale_line(&result) {
                Some(line) if purpose == Purpose::Fill => {
                    left.push((result.test.line, format!("line {line} fails too")));
                }
                _ => failed.push(result),
            },
            _ => {}
        }
    }
    if failed.is_empty() && left.is_empty() {
        return Ok(Report { summary: format!("nothing to write: {}", report.summary), ..report });
    }
    let (mut source, mut blessed) = (None, 0);
    if !failed.is_empty() {
        let draft = draft_blessing(&failed)?;
        for (result, why) in failed.iter().zip(draft.left) {
            blessed += usize::from(why.is_none());
            left.extend(why.map(|why| (result.test.line, why)));
        }
        source = (blessed > 0).then_some(draft.source);
    }
    let verb = if purpose == Purpose::Fill { "filled in" } else { "blessed" };
    let mut summary = format!("{} {verb}", count(blessed, "test"));
    if let Some((line, why)) = left.iter().min() {
        summary.push_str(&format!(", {} left; at line {line}, {why}", left.len()));
    }
    let level = if left.is_empty() { Level::Info } else { Level::Warning };
    Ok(Report { level, summary, source, ..report })
}

/// The line of a failing expectation that is not a `?`.
fn stale_line(TestResult { test, status, .. }: &TestResult) -> Option<usize> {
    let TestStatus::Failed(failures) = status else { return None };
    let unmet = failures.iter().filter(|failure| matches!(failure.mismatch, Mismatch::Unmet(_)));
    let mut items = unmet.map(|failure| &test.items[failure.item]);
    items.find(|item| item.action != Action::Expect(Expectation::Blank)).map(|it| it.lines.start)
}

/// The failures of a document's tests. They are filed under the text of their test and of the
/// file's head, so they move with their test, and go when either is edited.
#[derive(Default)]
pub(crate) struct Failures {
    head: String,
    /// By the text of a part, and then the line of a test in it. Lines count from the part's first.
    by_part: HashMap<String, HashMap<usize, Vec<Problem>>>,
}

impl Failures {
    /// `failures` are from a run of `document`.
    pub(crate) fn update(&mut self, document: &Document, failures: Vec<(usize, Vec<Problem>)>) {
        if self.head != text_of(document, 0) {
            *self = Self { head: text_of(document, 0).into(), ..Self::default() };
        }
        for (line, mut problems) in failures {
            let part = document.part_at(line);
            let first = document.parts[part].lines.start;
            problems.iter_mut().for_each(|it| move_lines(it, |line| line.saturating_sub(first)));
            let tests = self.by_part.entry(text_of(document, part).into()).or_default();
            tests.insert(line - first, problems);
        }
    }

    /// Those that still hold for `document`.
    pub(crate) fn of(&self, document: &Document) -> Vec<Problem> {
        let mut found = Vec::new();
        if self.head != text_of(document, 0) {
            return found;
        }
        for (index, part) in document.parts.iter().enumerate().skip(1) {
            let tests = self.by_part.get(text_of(document, index));
            for mut problem in tests.into_iter().flat_map(HashMap::values).flatten().cloned() {
                move_lines(&mut problem, |line| line + part.lines.start);
                found.push(problem);
            }
        }
        found
    }
}

fn text_of(document: &Document, part: usize) -> &str {
    document.text.lines(document.parts[part].lines.clone()).trim_end()
}

fn move_lines(problem: &mut Problem, moved: impl Fn(usize) -> usize) {
    let Span { start, end } = problem.diagnostic.span;
    let [start, end] = [start, end].map(|place| LineColumn { line: moved(place.line), ..place });
    problem.diagnostic.span = Span { start, end };
}
