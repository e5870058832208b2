//! Says why a test failed.

use caretcheck_core::{State, chars};
use caretcheck_format::{Action, Expectation, Notation, Settings, Test, quoted_state};

use crate::diff::{diff, differences, excerpt, text_difference};
use crate::style::{STRONG, labelled, paint};
use crate::{Failure, Mismatch};

/// Indented, coloured lines: what is wrong, the start and the steps, then expected against actual.
/// The first line stands alone as a summary. `file` has the settings of the test's file.
pub fn explain(test: &Test, file: &Settings, failure: &Failure) -> String {
    let settings = test.settings.under(file);
    let notation = &settings.notation.clone().unwrap_or_default();
    let actual = || labelled("actual", &excerpt(&failure.after, notation));
    let (summary, details) = match (&failure.mismatch, &test.items[failure.item].action) {
        (Mismatch::UnexpectedPass(why), _) => (
            format!(
                "it passes, but is marked `xfail {}`; remove that line if this is fixed",
                chars::quote(why)
            ),
            String::new(),
        ),
        (Mismatch::UnexpectedSignal(message), _) => {
            (format!("the step refused, and the test has no `signals` for it: {message}"), actual())
        }
        (Mismatch::Crash(why), _) => (format!("crashed: {why}"), String::new()),
        (Mismatch::Hang(why), _) => (format!("hung: {why}"), String::new()),
        (Mismatch::Blocked(why), _) => (format!("the step waited for input: {why}"), String::new()),
        (Mismatch::Unmet(detail), Action::Expect(expectation)) => {
            let (summary, details) = unmet(expectation, detail.as_deref(), failure, notation);
            (summary, details.unwrap_or_else(actual))
        }
        (Mismatch::Unmet(_), _) => ("the expectation does not hold".into(), actual()),
    };
    let summary = chars::visible(&summary).replace('\n', "\n  ");
    let reason = settings.note("reason").map(|reason| labelled("reason", &chars::visible(reason)));
    format!(
        "  {}\n{}{details}{}",
        paint(STRONG, summary),
        starts_and_steps(test, failure.item, notation),
        reason.unwrap_or_default()
    )
}

/// The starts and steps up to the item at fault.
fn starts_and_steps(test: &Test, until: usize, notation: &Notation) -> String {
    let line = |action: &Action| match action {
        Action::Start(state) => {
            let side: String =
                state.side.iter().map(|(key, value)| format!("\nwith {key} {value}")).collect();
            labelled("start", &(excerpt(state, notation) + side.as_str()))
        }
        Action::Step(step) => {
            let written = chars::visible(&step.to_string());
            let (keyword, rest) = written.split_once(' ').unwrap_or_default();
            labelled(keyword, rest)
        }
        Action::Save(name) => labelled("save", name),
        Action::Expect(_) => String::new(),
    };
    test.actions().take(until + 1).map(line).collect()
}

/// The summary, and the comparison where there is one to show.
fn unmet(
    expectation: &Expectation,
    detail: Option<&str>,
    failure: &Failure,
    notation: &Notation,
) -> (String, Option<String>) {
    let compared = |lead: &str, expected: &State| {
        let shown =
            diff(&quoted_state(expected, notation), &quoted_state(&failure.after, notation));
        (format!("{lead}{}", differences(expected, &failure.after).join("; ")), Some(shown))
    };
    let summary = match (expectation, detail) {
        (Expectation::State(expected) | Expectation::MotionEnd(expected), _) => {
            return compared("", expected);
        }
        (Expectation::Unchanged, _) => return compared("the state changed: ", &failure.before),
        (Expectation::Text(text), _) => {
            let actual = failure.after.text();
            return (
                text_difference(text, actual),
                Some(diff(&chars::quote(text), &chars::quote(actual))),
            );
        }
        (Expectation::Blank, _) => "the expectation is still `?`".into(),
        (Expectation::Not(_), _) => "the state is the one that `not` rules out".into(),
        (Expectation::Signals(part), Some(message)) => {
            format!("the signal {} does not contain {}", chars::quote(message), chars::quote(part))
        }
        (Expectation::Signals(_), None) => "the step was expected to refuse, and did not".into(),
        (Expectation::Assert(code), Some(why)) => {
            format!("`assert {code}` could not be decided: {why}")
        }
        (Expectation::Assert(code), None) => format!("`assert {code}` is false"),
        (Expectation::Check(code), _) => format!("`check {code}` is false"),
        (Expectation::Survives, _) => "the steps did not survive".into(),
    };
    (summary, None)
}
