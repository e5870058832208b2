//! The results of `test` as a page.

use caretcheck_audit::report::Run;
use caretcheck_format::{Action, Expectation};
use caretcheck_runner::{Observed, TestResult, TestStatus, last_command};

use super::report::{Ending, Row};
use crate::picture::{self, Motions, docstring, story};
use crate::reports::html::{Card, Page, Status};

/// The three lists have one item for each test.
pub(super) fn of(rows: &[Row], results: &[TestResult], observed: &[Observed]) -> Page {
    let mut page = Page::new("test");
    for ((row, result), Observed { runs, command }) in rows.iter().zip(results).zip(observed) {
        let TestResult { file, test, .. } = result;
        let name = test.settings.note("command").or(last_command(test)).unwrap_or_default();
        let status = match row.status {
            Ending::Passed => Status::Passed,
            Ending::Failed => Status::Failed,
            Ending::Skipped => Status::Skipped,
            Ending::Xfailed => Status::Xfailed,
        };
        let drawn =
            runs.iter().map(|(case, trace)| story(&Run::new(case, trace), Motions::InOneBuffer));
        let mut drawn: Vec<_> = drawn.collect();
        if let Some(failure) = failure(result).filter(|_| status == Status::Failed) {
            drawn.push(failure);
        }
        let message = row.entry().message;
        let reason = message.trim().lines().take(1).chain(test.settings.note("reason"));
        page.summary(name, command.as_deref()).cases += u64::from(status != Status::Skipped);
        page.add(Card {
            name: test.name.clone(),
            place: format!("{}:{}", file.path.display(), test.line),
            reason: reason.collect::<Vec<_>>().join("\n"),
            doc: test.settings.note("quote").map(|quote| docstring(command.as_deref(), quote)),
            runs: drawn,
            ..Card::new(status, name)
        });
    }
    page
}

/// The first state that was not met, beside what there was at that point of the test.
fn failure(TestResult { test, status, .. }: &TestResult) -> Option<Vec<picture::Row>> {
    let TestStatus::Failed(failures) = status else { return None };
    let failure = failures.first()?;
    let expected = match &test.items[failure.item].action {
        Action::Expect(Expectation::State(state) | Expectation::MotionEnd(state)) => state,
        Action::Expect(Expectation::Unchanged) => &failure.before,
        _ => return None,
    };
    Some(picture::Row::comparison(expected, &failure.after).into())
}
