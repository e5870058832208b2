//! The `caretcheck` program: arguments in, reports out. Everything is decided in the other crates.

mod args;
mod destinations;
mod interrupt;
mod judge_args;
mod log;
mod output;
mod picture;
mod reports;
mod searching;
mod verbs;

use std::process::ExitCode;

use caretcheck_core::{Error, pool};
use clap::{CommandFactory, Parser};

use crate::output::{Output, Status};
use crate::verbs::Verb;

/// Scripts and searches make many small, short-lived values.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Test, fuzz and audit text-editing commands, with buffers that have carets in them.
#[derive(Parser)]
#[command(name = "caretcheck", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// Print one JSON document on standard output, and nothing else there
    #[arg(long, global = true)]
    json: bool,
    /// When to use colour; NO_COLOR is also obeyed
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

const AFTER_HELP: &str = "Start with `caretcheck init`. Each verb's --help has an example.\n\n\
    Exit status: 0 clean; 1 failed tests or findings; 2 bad input or a broken target; 3 incomplete.";

fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output::new(cli.json, cli.color, cli.verb.is_read_by_github());
    interrupt::install();
    // Scripts also run on this thread, and need the same room to recurse as on a worker's.
    let work = move || cli.verb.run(Cli::command, &output);
    let thread = std::thread::Builder::new().stack_size(pool::STACK_BYTES).spawn(work);
    let result = match thread.map(|thread| thread.join()) {
        Ok(Ok(result)) => result,
        Ok(Err(_)) => Err(Error::new("caretcheck itself failed; this is a bug in it")),
        Err(error) => Err(Error::new(format!("cannot start a thread: {error}"))),
    };
    caretcheck_editors::stop_all();
    let status = result.unwrap_or_else(|error| {
        output.error(&error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}
