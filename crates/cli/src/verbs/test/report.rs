//! The results of `test`, for people and as JSON.

use std::path::PathBuf;

use caretcheck_core::{LineColumn, chars};
use caretcheck_runner::style::{BAD, GOOD, NOTICE, labelled, paint};
use caretcheck_runner::{Blessed, TestResult, TestStatus, explain};
use serde::{Serialize, Serializer};

use crate::output::{Output, shown};
use crate::reports::{Entry, Standing};

/// What is reported of one test. Its fields are those of the JSON.
#[derive(Serialize)]
pub(super) struct Row {
    pub name: String,
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    line: usize,
    pub status: Ending,
    /// Why it failed, was skipped or was expected to fail.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "colourless")]
    message: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    blessed: bool,
    /// Why `--bless` left it failing.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_blessed: Option<String>,
    #[serde(skip)]
    at_fault: LineColumn,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ending {
    Passed,
    Failed,
    Skipped,
    Xfailed,
}

impl Row {
    pub(super) fn of(TestResult { file, test, status, .. }: &TestResult) -> Self {
        let mut at_fault = LineColumn::line_start(test.line);
        let (status, message) = match status {
            TestStatus::Passed => (Ending::Passed, None),
            TestStatus::Failed(failures) => {
                at_fault = test.items[failures[0].item].span().start.max(at_fault);
                (Ending::Failed, Some(explain(test, &file.suite.settings, &failures[0])))
            }
            TestStatus::Invalid(error) => (Ending::Failed, Some(chars::visible(&error.message))),
            TestStatus::Skipped(why) => (Ending::Skipped, Some(chars::visible(why))),
            TestStatus::Xfailed(why) => (Ending::Xfailed, Some(chars::visible(why))),
        };
        let (name, file, line) = (test.name.clone(), file.path.clone(), test.line);
        Self { name, file, line, status, message, blessed: false, not_blessed: None, at_fault }
    }

    pub(super) fn of_blessed((result, blessing): Blessed) -> Self {
        let blessed = matches!(blessing, Some(Ok(_)));
        Self { blessed, not_blessed: blessing.and_then(Result::err), ..Self::of(result) }
    }

    pub(super) fn entry(&self) -> Entry {
        let (standing, lead) = match self.status {
            Ending::Passed => (Standing::Passed, ""),
            Ending::Failed => (Standing::Failed, ""),
            Ending::Skipped => (Standing::Skipped, ""),
            Ending::Xfailed => (Standing::Skipped, "failed as expected: "),
        };
        let message = anstream::adapter::strip_str(self.message.as_deref().unwrap_or_default());
        let place = Some((self.file.clone(), self.at_fault.line));
        Entry { name: self.name.clone(), place, standing, message: format!("{lead}{message}") }
    }

    fn print(&self, output: &Output) {
        let heading = |word: String| {
            format!("{word} {}:{}  {}", shown(&self.file), self.line, chars::visible(&self.name))
        };
        let message = self.message.as_deref().unwrap_or_default();
        if self.blessed {
            output.say(heading(paint(GOOD, "blessed")));
        }
        match self.status {
            Ending::Failed => {
                // Editors follow a place in this form, at the start of a line.
                let LineColumn { line, column } = self.at_fault;
                let place = format!("{}:{line}:{}", shown(&self.file), column.max(1));
                let (word, name) = (paint(BAD, "FAILED"), chars::visible(&self.name));
                let left =
                    self.not_blessed.iter().map(|why| labelled("unblessed", &chars::visible(why)));
                let left: String = left.collect();
                output.say(format!("{place}: {word} {name}\n{message}{left}"));
            }
            Ending::Skipped => {
                output.say(format!("{}: {message}", heading(paint(NOTICE, "skipped"))))
            }
            Ending::Passed | Ending::Xfailed => {}
        }
    }
}

fn lossy<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn colourless<S: Serializer>(text: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&anstream::adapter::strip_str(text.as_deref().unwrap_or_default()))
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Totals {
    passed: usize,
    pub failed: usize,
    pub skipped: usize,
    xfailed: usize,
    /// These are also counted by how they end after the rewrite.
    #[serde(skip_serializing_if = "is_zero")]
    blessed: usize,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Totals {
    pub(super) fn of(rows: &[Row]) -> Self {
        let count = |status| rows.iter().filter(|row| row.status == status).count();
        Self {
            passed: count(Ending::Passed),
            failed: count(Ending::Failed),
            skipped: count(Ending::Skipped),
            xfailed: count(Ending::Xfailed),
            blessed: rows.iter().filter(|row| row.blessed).count(),
        }
    }

    fn line(self) -> String {
        let others =
            [(self.skipped, "skipped"), (self.xfailed, "xfailed"), (self.blessed, "blessed")];
        let others = others.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!(", {n} {word}"));
        paint(
            if self.failed > 0 { BAD } else { GOOD },
            format!("{} passed, {} failed{}", self.passed, self.failed, others.collect::<String>()),
        )
    }
}

pub(super) fn print(rows: &[Row], output: &Output) {
    rows.iter().for_each(|row| row.print(output));
    output.say(Totals::of(rows).line());
}

pub(super) fn document(rows: &[Row]) -> impl Serialize {
    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        totals: Totals,
        tests: &'a [Row],
    }
    Document { totals: Totals::of(rows), tests: rows }
}
