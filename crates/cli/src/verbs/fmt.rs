use std::path::PathBuf;

use caretcheck_convert::refuse_other_formats;
use caretcheck_core::Error;
use caretcheck_runner::TestFile;
use serde_json::json;

use crate::args::typed_without;
use crate::output::{Output, Status, count, shown};

/// Lay out .caret files in place, keeping comments, states and line ends as written
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck fmt --check tests/")]
pub(crate) struct Args {
    /// Files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    refuse_other_formats(&args.paths)?;
    let files = TestFile::read_all(&args.paths)?;
    let verb = if args.check { "would change" } else { "changed" };
    let (mut changed, mut errors) = (Vec::new(), Vec::new());
    for file in &files {
        let tidy = caretcheck_format::format(&file.source).map_err(|errors| file.error(&errors))?;
        if tidy != file.source {
            if !args.check
                && let Err(error) = file.rewrite(&tidy)
            {
                errors.push(error);
                continue;
            }
            output.say(format!("{verb} {}", shown(&file.path)));
            changed.push(file.path.display().to_string());
        }
    }
    output.say(format!("{} of {} {verb}", changed.len(), count(files.len(), "file")));
    if !errors.is_empty() {
        return Err(Error::join(errors));
    }
    output.json(|| json!({ "files": files.len(), "changed": changed }))?;
    if !args.check || changed.is_empty() {
        return Ok(Status::Clean);
    }
    output.next("To lay them out", &typed_without("--check").join(" "));
    Ok(Status::Failed)
}
