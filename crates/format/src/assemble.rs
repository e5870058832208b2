//! From lines to tests: which lines belong together, and in which order they may stand.

use std::sync::Arc;

use caretcheck_core::{Diagnostic, LineColumn, Side, Span, State, Step};

use crate::line::{Content, Line, parse_line};
use crate::order::{check_ending, check_order};
use crate::read_state::{Written, read_motion, read_state, read_text};
use crate::{Action, Expectation, Item, Notation, Settings, Suite, Test, quoted_state};

const MOST_LINES: usize = 2_000_000;
const LONGEST_LINE: usize = 16 << 20;

/// Parses a file's text. The errors are the first of each test, and of each row of a table.
pub fn parse(source: &str) -> Result<Suite, Vec<Diagnostic>> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    check_size(source).map_err(|error| vec![error])?;
    let (mut suite, mut errors) = (Suite::default(), Vec::new());
    let mut lines = source.lines().zip(1..).peekable();
    let mut section = Vec::new();
    loop {
        while let Some((text, number)) = lines.next_if(|(text, _)| !is_header(text)) {
            section.push(parse_line(text, number));
        }
        read_section(&section, &mut suite, &mut errors);
        let Some((header, number)) = lines.next() else { break };
        section.clear();
        section.push(parse_line(header, number));
    }
    if errors.is_empty() { Ok(suite) } else { Err(errors) }
}

fn check_size(source: &str) -> Result<(), Diagnostic> {
    for (text, line) in source.lines().zip(1..) {
        let message = if line > MOST_LINES {
            format!("the file has more than the limit of {MOST_LINES} lines; split it")
        } else if text.len() > LONGEST_LINE {
            format!("this line is longer than the limit of {} MiB", LONGEST_LINE >> 20)
        } else {
            continue;
        };
        return Err(LineColumn::line_start(line).span(text).error(message));
    }
    Ok(())
}

pub(crate) fn is_header(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first.eq_ignore_ascii_case("test") || first.eq_ignore_ascii_case("cases")
}

/// The settings at the top of `lines`, as far as they are sound.
pub(crate) fn leading_settings(lines: &[Parsed]) -> Settings {
    let mut settings = Settings::default();
    let mut section = Section { rest: lines, notation: Notation::default(), last_line: 0 };
    // `parse` reports the mistake.
    let _ = section.settings(&mut settings);
    settings
}

pub(crate) type Parsed<'a> = Result<Line<'a>, Diagnostic>;

/// Reads the head of the file, one test or one table.
fn read_section(lines: &[Parsed], suite: &mut Suite, errors: &mut Vec<Diagnostic>) {
    let notation = suite.settings.notation.clone().unwrap_or_default();
    let mut section = Section { rest: lines, notation, last_line: 0 };
    let result = match lines.first() {
        Some(Ok(Line { span, content: Content::Test(name) })) => {
            section.advance();
            section.test(name, *span).map(|test| suite.tests.push(test))
        }
        Some(Ok(Line { span, content: Content::Cases(step) })) => {
            section.advance();
            section.table(step, *span, &mut suite.tests, errors)
        }
        _ => section.file_head(&mut suite.settings),
    };
    errors.extend(result.err());
}

/// The lines of a section that are still to read.
struct Section<'l, 'a> {
    rest: &'l [Parsed<'a>],
    notation: Notation,
    last_line: usize,
}

impl<'l, 'a> Section<'l, 'a> {
    fn advance(&mut self) {
        if let Some((line, rest)) = self.rest.split_first() {
            self.last_line =
                line.as_ref().map_or_else(|error| error.span, |line| line.span).start.line;
            self.rest = rest;
        }
    }

    /// What the very next line says, if it is sound.
    fn adjacent(&self) -> Option<&'l Content<'a>> {
        self.rest.first()?.as_ref().ok().map(|line| &line.content)
    }

    /// The next line that says something.
    fn peek(&mut self) -> Result<Option<&'l Line<'a>>, Diagnostic> {
        while let Some(Content::Nothing) = self.adjacent() {
            self.rest = &self.rest[1..];
        }
        self.rest.first().map(|line| line.as_ref().map_err(Clone::clone)).transpose()
    }

    fn file_head(&mut self, settings: &mut Settings) -> Result<(), Diagnostic> {
        self.settings(settings)?;
        let message = "this line is outside any test; start one with `test NAME` above it";
        self.peek()?.map_or(Ok(()), |line| Err(line.span.error(message)))
    }

    fn settings(&mut self, settings: &mut Settings) -> Result<(), Diagnostic> {
        while let Ok(Some(Line { span, content })) = self.peek() {
            match content {
                Content::Setting(setting) => {
                    self.advance();
                    settings
                        .apply(setting.clone(), span.start.line, &self.notation)
                        .map_err(|why| span.error(why))?;
                }
                Content::Code(keyword, first) if keyword == "prelude" || keyword == "setup" => {
                    self.advance();
                    let (code, starts) = self.code(keyword, first, *span)?;
                    if keyword == "setup" {
                        settings.setups.push(code);
                    } else {
                        settings.preludes.push(code);
                        settings.prelude_starts.extend(starts);
                    }
                }
                _ => break,
            }
        }
        if let Some(notation) = &settings.notation {
            self.notation = notation.clone();
        }
        Ok(())
    }

    /// The code that begins on the line of `keyword`, and where each of its lines starts.
    fn code(
        &mut self,
        keyword: &str,
        first: &'a str,
        span: Span,
    ) -> Result<(String, Vec<LineColumn>), Diagnostic> {
        let (mut lines, mut starts) = (Vec::new(), Vec::new());
        if !first.is_empty() {
            lines.push(first);
            starts.push(LineColumn { column: span.end.column - first.chars().count(), ..span.end });
        }
        while let Some(Ok(Line { span, content: Content::MoreCode(more) })) = self.rest.first() {
            lines.push(more);
            starts.push(span.start.after("... "));
            self.advance();
        }
        if lines.iter().all(|line| line.trim().is_empty()) {
            return Err(span.error(format!("`{keyword}` needs code after it")));
        }
        Ok((lines.join("\n"), starts))
    }

    /// `first` and the lines of the same form right below it.
    fn state_from(&mut self, first: Written<'a>) -> Result<Vec<Written<'a>>, Diagnostic> {
        let mut lines = vec![first];
        while let Some(Content::State(more)) = self.adjacent() {
            if more.form != first.form {
                return Err(more.span().error(
                    "a state is all quoted lines or all `>` lines. If these are two states in a row, \
                     put a step such as `run NAME` between them",
                ));
            }
            lines.push(*more);
            self.advance();
        }
        // A broken line may hold the caret, so its error comes before "no caret".
        if let Some(Err(error)) = self.rest.first() {
            return Err(error.clone());
        }
        Ok(lines)
    }

    /// The state on the line of `keyword`, or else the one below it.
    fn introduced(
        &mut self,
        keyword: &str,
        inline: Option<Written<'a>>,
        span: Span,
    ) -> Result<Vec<Written<'a>>, Diagnostic> {
        if let Some(written) = inline {
            return Ok(vec![written]);
        }
        let Some(Line { content: Content::State(first), .. }) = self.peek()? else {
            return Err(span.error(format!("`{keyword}` needs a state, on its line or below it")));
        };
        self.advance();
        self.state_from(*first)
    }

    fn side(&mut self) -> Result<Side, Diagnostic> {
        let mut side = Side::default();
        while let Ok(Some(Line { span, content: Content::With(key, value) })) = self.peek() {
            if side.get(key).is_some() {
                return Err(span.error(format!("`{key}` is given twice for this state")));
            }
            side.set(key, value.clone());
            self.advance();
        }
        Ok(side)
    }

    fn state(&mut self, lines: &[Written]) -> Result<State, Diagnostic> {
        Ok(read_state(lines, &self.notation)?.with_side(self.side()?))
    }

    fn item(&self, action: Action, span: Span) -> Item {
        Item {
            action,
            lines: span.start.line..self.last_line + 1,
            columns: span.start.column..span.end.column,
        }
    }

    fn test(&mut self, name: &str, header: Span) -> Result<Test, Diagnostic> {
        let mut settings = Settings::default();
        self.settings(&mut settings)?;
        let (mut items, mut motion_end) = (Vec::<Item>::new(), None);
        while let Some(line) = self.peek()? {
            self.advance();
            let action = match &line.content {
                Content::Introduces(keyword, inline) if keyword == "motion" && items.is_empty() => {
                    let (start, end) = read_motion(&self.introduced(keyword, *inline, line.span)?)?;
                    motion_end =
                        Some(self.item(Action::Expect(Expectation::MotionEnd(end)), line.span));
                    Action::Start(start.with_side(self.side()?))
                }
                Content::Introduces(keyword, _) if keyword == "given" && motion_end.is_some() => {
                    return Err(line.span.error(
                        "a `motion` test has one start; write its states out to use `given`",
                    ));
                }
                _ => match self.action(line)? {
                    Action::Expect(Expectation::State(start)) if items.is_empty() => {
                        Action::Start(start)
                    }
                    action => action,
                },
            };
            check_order(&items, &action).map_err(|why| line.span.error(why))?;
            items.push(self.item(action, line.span));
        }
        if let Some(end) = motion_end {
            if !items.iter().any(|item| matches!(item.action, Action::Step(_))) {
                return Err(
                    header.error("this motion has no step; add one such as `run NAME` below it")
                );
            }
            items.push(end);
        }
        check_ending(&items, header)?;
        items.shrink_to_fit();
        Ok(Test {
            name: name.to_owned(),
            line: header.start.line,
            settings: Arc::new(settings),
            items,
        })
    }

    /// What starts on `line`, which has just been passed. A bare state is read as an expectation.
    fn action(&mut self, line: &Line<'a>) -> Result<Action, Diagnostic> {
        let misplaced = |why: &str| Err(line.span.error(why));
        Ok(Action::Expect(match &line.content {
            Content::Step(step) => return Ok(Action::Step(step.clone())),
            Content::Save(name) => return Ok(Action::Save((*name).to_owned())),
            Content::State(first) => {
                let lines = self.state_from(*first)?;
                Expectation::State(self.state(&lines)?)
            }
            Content::Introduces(keyword, inline) => {
                let lines = self.introduced(keyword, *inline, line.span)?;
                match keyword.as_str() {
                    "given" => return Ok(Action::Start(self.state(&lines)?)),
                    "not" => Expectation::Not(self.state(&lines)?),
                    "text" => Expectation::Text(read_text(&lines, &self.notation)?),
                    _ => return misplaced("`motion` gives a test's start, so it comes first"),
                }
            }
            Content::Code(keyword, first) => {
                match (keyword.as_str(), self.code(keyword, first, line.span)?.0) {
                    ("eval", code) => return Ok(Action::Step(Step::Eval(code))),
                    ("check", code) => Expectation::Check(code),
                    ("assert", code) => Expectation::Assert(code),
                    _ => return misplaced(LATE_SETTING),
                }
            }
            Content::Blank => Expectation::Blank,
            Content::Unchanged => Expectation::Unchanged,
            Content::Survives => Expectation::Survives,
            Content::Signals(part) => Expectation::Signals(part.clone()),
            Content::Setting(_) => return misplaced(LATE_SETTING),
            Content::With(..) => {
                return misplaced("`with` belongs right below a state that has a caret");
            }
            Content::MoreCode(_) => {
                return misplaced("`...` continues code, and the line above has none");
            }
            Content::Row(..) => {
                return misplaced(
                    "a row with `->` belongs in a table; start one with `cases NAME`",
                );
            }
            Content::Nothing | Content::Test(_) | Content::Cases(_) => {
                return misplaced(NO_EXPECTATION);
            }
        }))
    }

    fn table(
        &mut self,
        step: &Step,
        header: Span,
        tests: &mut Vec<Test>,
        errors: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut settings = Settings::default();
        self.settings(&mut settings)?;
        let (settings, side) = (Arc::new(settings), self.side()?);
        if matches!(self.peek(), Ok(None)) {
            return Err(header.error("this table has no rows; write them as `\"|a\" -> \"a|\"`"));
        }
        let step_name = step.to_string();
        let step_name = step_name.strip_prefix("run ").unwrap_or(&step_name);
        while let Some(line) = self.peek().transpose() {
            self.advance();
            let row = line.and_then(|line| {
                let (start, expectation) = self.row(line)?;
                let name = format!("{step_name} {}", quoted_state(&start, &self.notation));
                let items = vec![
                    self.item(Action::Start(start.with_side(side.clone())), line.span),
                    Item {
                        action: Action::Step(step.clone()),
                        lines: header.start.line..header.start.line + 1,
                        columns: header.start.column..header.end.column,
                    },
                    expectation,
                ];
                Ok(Test { name, line: line.span.start.line, settings: settings.clone(), items })
            });
            match row {
                Ok(test) => tests.push(test),
                Err(error) => errors.push(error),
            }
        }
        Ok(())
    }

    fn row(&mut self, line: &Line<'a>) -> Result<(State, Item), Diagnostic> {
        let Content::Row(start, right) = &line.content else {
            return Err(line.span.error(
                "a table holds only rows such as `\"|a\" -> \"a|\"`, with any settings above them; \
                 start a longer test with `test NAME`",
            ));
        };
        let start = read_state(&[*start], &self.notation)?;
        // A row is one line, so its right side is read with nothing below it.
        let mut alone =
            Section { rest: &[], notation: self.notation.clone(), last_line: line.span.start.line };
        match alone.action(right)? {
            action @ Action::Expect(_) => Ok((start, alone.item(action, right.span))),
            _ => Err(right.span.error(NO_EXPECTATION)),
        }
    }
}

const LATE_SETTING: &str =
    "a setting belongs at the top of the file, or in a test above its first state";
const NO_EXPECTATION: &str =
    "after `->` comes a quoted state, or an expectation such as `unchanged`";
