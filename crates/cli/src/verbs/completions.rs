use caretcheck_core::Error;
use clap_complete::Shell;

use crate::output::{Output, Status};

/// Print the script that completes verbs and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(caretcheck completions bash)")]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(
    args: &Args,
    mut program: clap::Command,
    output: &Output,
) -> Result<Status, Error> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "caretcheck", &mut script);
    let script = String::from_utf8_lossy(&script);
    if !output.is_json() {
        output.data(&script)?;
    }
    output.json(|| serde_json::json!({ "script": script }))?;
    Ok(Status::Clean)
}
