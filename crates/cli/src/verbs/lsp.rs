use std::io::IsTerminal;

use caretcheck_core::Error;

use crate::output::{Output, Status};

/// Serve .caret files to an editor, as a language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck lsp")]
pub(crate) struct Args {
    /// Changes nothing; some clients pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn run(output: &Output) -> Result<Status, Error> {
    if output.is_json() {
        return Err(Error::new("`lsp` takes no --json: standard output is for its client"));
    }
    if std::io::stdin().is_terminal() {
        output.aside("Waiting for a language client. An editor starts this; Ctrl-C ends it.");
    }
    let was_orderly = caretcheck_lsp::serve()?;
    Ok(if was_orderly { Status::Clean } else { Status::Failed })
}
