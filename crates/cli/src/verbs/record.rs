use std::io::IsTerminal;
use std::path::PathBuf;

use caretcheck_core::{Error, chars};
use caretcheck_runner::files::has_extension;
use caretcheck_runner::{Recorded, Recording, record};
use serde_json::json;

use crate::output::{Output, Status, shown};

/// Add a test that an editor recorded to a .caret file; the editors' plugins call this
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck record tests/recorded.caret < emacs-recording.json")]
pub(crate) struct Args {
    /// The file to add it to; the recording is JSON on standard input
    file: PathBuf,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    if !has_extension(&args.file, "caret") {
        return Err(Error::new(format!("{} is no .caret file", args.file.display())));
    }
    if std::io::stdin().is_terminal() {
        return Err(Error::new(
            "this reads a recording from standard input; to make one, use `M-x caret-record` in \
             Emacs or `:CaretRecord` in Neovim",
        ));
    }
    let recording: Recording = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|error| Error::new(format!("standard input holds no recording: {error}")))?;
    let Recorded { name, line, fault } = record(&recording, &args.file)?;
    output.say(format!("recorded {}:{line}  {}", shown(&args.file), chars::visible(&name)));
    let fault = fault.map(|why| anstream::adapter::strip_str(&why).to_string());
    if let Some(why) = &fault {
        output.say(format!("It does not pass:\n{}", chars::visible(why.trim_end())));
    }
    let (file, passes) = (args.file.display().to_string(), fault.is_none());
    output.json(
        || json!({ "name": name, "file": file, "line": line, "passes": passes, "message": fault }),
    )?;
    Ok(if passes { Status::Clean } else { Status::Failed })
}
