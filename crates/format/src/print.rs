//! Writes tests, in the layout that `fmt` gives.

use caretcheck_core::{Selection, State, Step, chars};

use crate::write_state::{motion_lines, plain_lines};
use crate::{Action, Expectation, Notation, Settings, Test, state_lines};

pub(crate) const INDENT: &str = "  ";

/// A test's lines, each with its line end. `notation` is the file's.
pub fn print_test(test: &Test, notation: &Notation) -> String {
    let notation = test.settings.notation.as_ref().unwrap_or(notation);
    let mut lines = print_settings(&test.settings);
    for (index, action) in test.actions().enumerate() {
        let below_a_state = lines.last().is_some_and(|line| line.starts_with(['"', '>']));
        if below_a_state && matches!(action, Action::Expect(Expectation::State(_))) {
            lines.push(String::new());
        }
        lines.extend(match action {
            Action::Start(state) if index == 0 => state_lines(state, notation),
            Action::Start(state) => introduced("given", state, notation),
            Action::Step(Step::Eval(code)) => code_lines("eval", code),
            Action::Step(Step::Check(code)) => code_lines("check", code),
            Action::Step(step) => vec![step.to_string()],
            Action::Save(name) => vec![format!("save {name}")],
            Action::Expect(expectation) => print_expectation(expectation, notation),
        });
    }
    let body: String = lines
        .iter()
        .flat_map(|line| [if line.is_empty() { "" } else { INDENT }, line, "\n"])
        .collect();
    format!("test {}\n{body}", one_line(&test.name))
}

/// Without indentation.
pub fn print_settings(settings: &Settings) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(settings.target.iter().map(|spec| format!("target {}", path(spec))));
    lines.extend(settings.loads.iter().map(|load| format!("load {}", path(load))));
    lines.extend(settings.preludes.iter().flat_map(|code| code_lines("prelude", code)));
    lines.extend(settings.language.iter().map(|name| format!("language {name}")));
    lines.extend(settings.setups.iter().flat_map(|code| code_lines("setup", code)));
    lines.extend(settings.notation.iter().flat_map(Notation::setting_lines));
    lines.extend(settings.skip.iter().map(|why| format!("skip {}", chars::quote(why))));
    lines.extend(settings.xfail.iter().map(|why| format!("xfail {}", chars::quote(why))));
    lines.extend(settings.origin.iter().map(|origin| one_line(&origin.to_string())));
    lines.extend(settings.notes.iter().map(|(key, value)| format!("note {key} {value}")));
    lines
}

/// Without indentation.
pub fn print_expectation(expectation: &Expectation, notation: &Notation) -> Vec<String> {
    match expectation {
        Expectation::State(state) | Expectation::MotionEnd(state) => state_lines(state, notation),
        Expectation::Blank => vec!["?".into()],
        Expectation::Unchanged => vec!["unchanged".into()],
        Expectation::Not(state) => introduced("not", state, notation),
        Expectation::Text(text) => under_keyword("text", plain_lines(text, notation), 0),
        Expectation::Signals(part) if part.is_empty() => vec!["signals".into()],
        Expectation::Signals(part) => vec![format!("signals {}", chars::quote(part))],
        Expectation::Survives => vec!["survives".into()],
        Expectation::Assert(code) => code_lines("assert", code),
        Expectation::Check(code) => code_lines("check", code),
    }
}

/// A `motion` that takes the caret from `start` to `end`, without indentation.
pub fn print_motion(start: &State, end: Selection) -> Vec<String> {
    under_keyword("motion", motion_lines(start, end), 0)
}

fn introduced(keyword: &str, state: &State, notation: &Notation) -> Vec<String> {
    under_keyword(keyword, state_lines(state, notation), state.side.iter().count())
}

/// A state of one line shares it with the keyword.
fn under_keyword(keyword: &str, mut lines: Vec<String>, with_lines: usize) -> Vec<String> {
    if lines.len() == with_lines + 1 {
        lines[0] = format!("{keyword} {}", lines[0]);
    } else {
        lines.insert(0, keyword.to_owned());
    }
    lines
}

fn code_lines(keyword: &str, code: &str) -> Vec<String> {
    let mut lines = code.lines().peekable();
    // The keyword's own line is trimmed when read, so it only takes what survives that.
    let first = lines.next_if(|line| !line.is_empty() && line.trim() == *line);
    let first = first.map_or(keyword.to_owned(), |line| format!("{keyword} {line}"));
    let more = lines.map(|line| if line.is_empty() { "...".into() } else { format!("... {line}") });
    std::iter::once(first).chain(more).collect()
}

fn path(text: &str) -> String {
    let plain = text.trim() == text && !text.starts_with('"') && !text.contains(chars::is_hidden);
    if plain { text.to_owned() } else { chars::quote(text) }
}

fn one_line(text: &str) -> String {
    chars::visible(text).replace('\n', "\\n")
}
