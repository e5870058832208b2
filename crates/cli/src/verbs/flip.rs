use std::path::PathBuf;

use caretcheck_audit::flip;
use caretcheck_convert::refuse_other_formats;
use caretcheck_core::{Error, chars};
use caretcheck_runner::TestFile;
use serde_json::json;

use crate::output::{Output, Status, count, shell_word, shown};

/// Turn suspects into tests that fail until the command is fixed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck flip findings/backward_word_claim_*.caret")]
pub(crate) struct Args {
    /// Files, and folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Flip only the suspects whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    refuse_other_formats(&args.paths)?;
    let files = TestFile::read_all(&args.paths)?;
    let (mut flipped, mut errors) = (Vec::new(), Vec::new());
    for file in &files {
        let tests = flip(file, |test| test.name.contains(&args.filter));
        for test in tests.map_err(|error| errors.push(error)).unwrap_or_default() {
            output.say(format!("flipped {}  {}", shown(&file.path), chars::visible(&test.name)));
            flipped.push(json!({ "name": test.name, "file": file.path.display().to_string() }));
        }
    }
    if !errors.is_empty() {
        return Err(Error::join(errors));
    }
    let others = files.iter().map(|file| file.suite.tests.len()).sum::<usize>() - flipped.len();
    output.say(format!(
        "{} flipped, {} left alone",
        count(flipped.len(), "suspect"),
        count(others, "other test")
    ));
    if !flipped.is_empty() {
        let paths: Vec<String> = args.paths.iter().map(shell_word).collect();
        output.next(
            "They pass only once the commands are fixed",
            &format!("test {}", paths.join(" ")),
        );
    }
    output.json(|| json!({ "flipped": flipped }))?;
    Ok(Status::Clean)
}
