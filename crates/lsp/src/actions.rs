//! What the user can ask for at a line: the code actions and the code lenses.

use std::ops::Range;

use caretcheck_format::Test;
use caretcheck_runner::TestFile;
use serde_json::{Value, json};

use crate::client::Client;
use crate::document::Document;
use crate::problems::Problem;
use crate::run::{Purpose, has_blank};
use crate::trust::is_trusted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    Run(Purpose),
    Flip,
    Trust,
}

/// Each takes a document's URI, and then a line from 0 unless the whole file is meant.
pub(crate) const COMMANDS: [(&str, Command); 5] = [
    ("caretcheck.run", Command::Run(Purpose::Run)),
    ("caretcheck.fill", Command::Run(Purpose::Fill)),
    ("caretcheck.bless", Command::Run(Purpose::Bless)),
    ("caretcheck.flip", Command::Flip),
    ("caretcheck.trust", Command::Trust),
];

/// Where the tests start that a line stands for: a table's row, or else the whole test or table.
pub(crate) fn lines_meant(document: &Document, line: Option<usize>) -> Range<usize> {
    let Some(line) = line else { return 1..usize::MAX };
    let tests = document.file.iter().flat_map(|file| &file.suite.tests);
    if tests.into_iter().any(|test| test.line == line) {
        return line..line + 1;
    }
    document.parts[document.part_at(line)].lines.clone()
}

/// The protocol's `CodeAction`s. `problems` are the document's, and `failures` those of its runs.
pub(crate) fn at_line(
    client: &Client,
    document: &Document,
    line: usize,
    problems: &[Problem],
    failures: &[Problem],
) -> Vec<Value> {
    let on_line = problems.iter().filter(|problem| problem.diagnostic.span.start.line == line);
    let mut actions: Vec<Value> = on_line.filter_map(|it| fix(client, document, it)).collect();
    let mut offer = |title: &str, command, line| {
        actions.push(json!({ "title": title, "command": call(document, title, command, line) }));
    };
    if let Ok(file) = &document.file {
        let part = &document.parts[document.part_at(line)];
        let lines = lines_meant(document, Some(line));
        let here = if part.is_table && lines == part.lines { "this table" } else { "this test" };
        for (scope, line) in [(here, Some(line)), ("this file", None)] {
            let lines = lines_meant(document, line);
            let tests: Vec<_> =
                file.suite.tests.iter().filter(|it| lines.contains(&it.line)).collect();
            if tests.is_empty() {
                continue;
            }
            offer(&format!("Run {scope}"), Command::Run(Purpose::Run), line);
            if tests.iter().any(|test| has_blank(test)) {
                offer(&format!("Fill in each ? of {scope}"), Command::Run(Purpose::Fill), line);
            }
            // What is wrong should have been seen before it is written down as right.
            let fails = |test: &&Test| failures.iter().any(|failure| is_in(failure, test));
            if tests.iter().any(fails) {
                offer(&format!("Bless {scope}"), Command::Run(Purpose::Bless), line);
            }
            if tests.iter().any(|test| is_suspect(file, test)) {
                offer(&format!("Flip each suspect of {scope}"), Command::Flip, line);
            }
        }
    }
    let runs_code = document.targets.iter().flatten().any(|spec| !spec.is_sandboxed());
    if let Some(project) = &document.project
        && runs_code
        && !is_trusted(project)
    {
        let title = format!("Trust {}, to check and complete its commands", project.display());
        offer(&title, Command::Trust, None);
    }
    actions
}

/// The protocol's `CodeLens` for each test and table.
pub(crate) fn lenses(document: &Document) -> Value {
    let lens = |line| {
        let command = call(document, "Run", Command::Run(Purpose::Run), Some(line));
        json!({ "range": document.text.range(document.text.span_of_line(line)), "command": command })
    };
    document.parts[1..].iter().map(|part| lens(part.lines.start)).collect()
}

fn is_in(failure: &Problem, test: &Test) -> bool {
    let end = test.items.iter().map(|item| item.lines.end).max().unwrap_or(0);
    (test.line..end).contains(&failure.diagnostic.span.start.line)
}

fn is_suspect(file: &TestFile, test: &Test) -> bool {
    test.settings.under(&file.suite.settings).has_origin("suspect")
}

fn fix(client: &Client, document: &Document, problem: &Problem) -> Option<Value> {
    let word = problem.suggestion(&document.text)?;
    let edit = json!({ "range": document.text.range(problem.diagnostic.span), "newText": word });
    Some(json!({
        "title": format!("Change to {word}"),
        "kind": "quickfix",
        "diagnostics": [problem.to_json(&document.text)],
        "edit": client.workspace_edit(document, json!([edit])),
    }))
}

/// The protocol's `Command`. `line` counts from 1.
fn call(document: &Document, title: &str, command: Command, line: Option<usize>) -> Value {
    let name = COMMANDS.iter().find(|(_, it)| *it == command).map(|(name, _)| *name);
    let arguments = [json!(document.uri)].into_iter().chain(line.map(|line| json!(line - 1)));
    json!({ "title": title, "command": name, "arguments": arguments.collect::<Vec<_>>() })
}
