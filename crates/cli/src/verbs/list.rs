use std::path::PathBuf;

use caretcheck_convert::read_tests;
use caretcheck_core::{Error, chars};
use caretcheck_format::{Action, Test};
use caretcheck_runner::files::folder_of;
use caretcheck_runner::{Overrides, TestFile, cases_of};
use serde_json::json;

use crate::output::{Output, Status, count, shown};

/// List tests without running them; with --json, also the start and the steps of each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck list tests/")]
pub(crate) struct Args {
    /// Files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Only the test that this line of the one file belongs to
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// Read the one file's text from standard input, as an editor has it
    #[arg(long)]
    stdin: bool,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let files = match (&args.paths[..], args.stdin) {
        ([path], true) => {
            let source = std::io::read_to_string(std::io::stdin())
                .map_err(|error| Error::new(format!("cannot read standard input: {error}")))?;
            vec![TestFile::parse(path, source)?]
        }
        (_, true) => return Err(Error::new("--stdin goes with one file")),
        (paths, false) => read_tests(paths)?,
    };
    let tests: Vec<(&TestFile, &Test)> = match (args.line, &files[..]) {
        (None, _) => files
            .iter()
            .flat_map(|file| file.suite.tests.iter().map(move |it| (file, it)))
            .collect(),
        (Some(line), [file]) => {
            let none = || Error::new(format!("line {line} of {} is in no test", shown(&file.path)));
            vec![(file, file.suite.test_at(line).ok_or_else(none)?)]
        }
        (Some(_), _) => return Err(Error::new("--line goes with one file")),
    };
    for (file, test) in &tests {
        output.say(format!("{}:{}: {}", shown(&file.path), test.line, chars::visible(&test.name)));
    }
    output.say(count(tests.len(), "test"));
    if output.is_json() {
        let entries = tests.iter().map(|(file, test)| entry(file, test, args.line));
        let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
        output.json(|| json!({ "tests": entries }))?;
    }
    Ok(Status::Clean)
}

/// Of a test with several starts, the one that holds at `line`, or else the first.
fn entry(file: &TestFile, test: &Test, line: Option<usize>) -> Result<serde_json::Value, Error> {
    let settings = test.settings.under(&file.suite.settings);
    let spec = Overrides::default().spec(&settings, &folder_of(&file.path));
    let spec = spec.map_err(|error| error.within(file.path.display()))?;
    let starts = test.items.iter().filter(|item| matches!(item.action, Action::Start(_)));
    let index = starts.skip(1).filter(|start| Some(start.lines.start) <= line).count();
    let case = cases_of(test, &file.suite.settings).swap_remove(index);
    let loads = spec.editor_loads();
    Ok(json!({
        "name": test.name,
        "file": file.path.display().to_string(),
        "line": test.line,
        "editor": spec.editor(),
        "load": loads.iter().map(|path| path.display().to_string()).collect::<Vec<_>>(),
        "prelude": spec.all_preludes(),
        "language": settings.language,
        "setup": ([spec.all_setups(), settings.setups].concat()),
        "start": {
            "text": case.start.text(),
            "caret": case.start.caret(),
            "anchor": case.start.primary().anchor,
            "side": case.start.side,
        },
        "steps": case.steps.iter().map(ToString::to_string).collect::<Vec<_>>(),
    }))
}
