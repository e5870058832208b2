use std::ops::Range;
use std::sync::Arc;

use caretcheck_core::{LineColumn, Span, State, Step};

use crate::Settings;

/// A parsed `.caret` file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Suite {
    pub settings: Settings,
    pub tests: Vec<Test>,
}

impl Suite {
    /// The test that a line belongs to: the last that starts on or above it. A table's header, and
    /// the lines below that, belong to its first row.
    pub fn test_at(&self, line: usize) -> Option<&Test> {
        let next = self.tests.partition_point(|test| test.line <= line);
        // A row's step is written in the header.
        let is_in_header = |row: &&Test| row.is_row() && row.items[1].lines.start <= line;
        let header_of = |test: &Test| test.is_row().then(|| test.items[1].lines.start);
        let last = next.checked_sub(1).map(|index| &self.tests[index]);
        match self.tests.get(next).filter(is_in_header) {
            Some(row) if last.is_none_or(|last| header_of(last) != header_of(row)) => Some(row),
            _ => last,
        }
    }
}

/// A `test`, or one row of a `cases` table.
///
/// A parsed test begins with [`Action::Start`] and holds at least one expectation.
#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub name: String,
    /// Of the `test` line or the row; 0 for a test that was not read from a file.
    pub line: usize,
    /// Its own or its table's. [`Settings::under`] adds the file's.
    pub settings: Arc<Settings>,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub action: Action,
    /// Where it is written, counted from 1.
    pub lines: Range<usize>,
    /// What it takes of its first line, in chars from 1.
    pub columns: Range<usize>,
}

impl Item {
    /// Of its first line.
    pub fn span(&self) -> Span {
        let at = |column| LineColumn { line: self.lines.start, column };
        Span { start: at(self.columns.start), end: at(self.columns.end) }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// The first state, or a `given`.
    Start(State),
    /// Never a [`Step::Check`], which is an expectation here.
    Step(Step),
    Save(String),
    Expect(Expectation),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expectation {
    State(State),
    /// The end of a `motion`, which is written in the same lines as its start.
    MotionEnd(State),
    /// `?`
    Blank,
    Unchanged,
    Not(State),
    Text(String),
    /// With this in the message.
    Signals(String),
    Survives,
    Assert(String),
    Check(String),
}

impl Test {
    /// A test to print.
    pub fn new(name: String, settings: Settings, actions: Vec<Action>) -> Self {
        let items = actions.into_iter().map(|action| Item { action, lines: 0..0, columns: 0..0 });
        Self { name, line: 0, settings: Arc::new(settings), items: items.collect() }
    }

    pub fn actions(&self) -> impl DoubleEndedIterator<Item = &Action> {
        self.items.iter().map(|item| &item.action)
    }

    pub fn is_row(&self) -> bool {
        self.line > 0 && self.items.first().is_some_and(|start| start.lines.start == self.line)
    }

    /// The expectations that follow the last step.
    pub fn last_expectations(&self) -> &[Item] {
        let is_expectation = |item: &&Item| matches!(item.action, Action::Expect(_));
        &self.items[self.items.len() - self.items.iter().rev().take_while(is_expectation).count()..]
    }
}
