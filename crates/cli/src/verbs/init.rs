use std::path::PathBuf;

use caretcheck_core::Error;
use caretcheck_editors::DRIVERS;
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;

use crate::output::{Output, Status};

/// Write a starter caretcheck.toml and a passing test in this folder; nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck init emacs --load my-package.el")]
pub(crate) struct Args {
    /// What runs your commands
    #[arg(value_parser = kinds(), default_value = "rhai")]
    kind: String,
    /// Your library, package or plugin folder; may be repeated
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
}

fn kinds() -> PossibleValuesParser {
    let editors = DRIVERS.iter().map(|it| PossibleValue::new(it.name).aliases(it.aliases));
    PossibleValuesParser::new(["rhai".into(), "rust".into()].into_iter().chain(editors))
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let (is_rust, warn) = (args.kind == "rust", |warning| output.aside(warning));
    let files = match (is_rust, &args.load[..]) {
        (true, []) => caretcheck_runner::init_rust(warn)?,
        (true, _) => return Err(Error::new("`init rust` takes no --load: cargo builds the crate")),
        (false, loads) => caretcheck_runner::init(&args.kind, loads, warn)?,
    };
    files.iter().for_each(|name| output.say(format!("wrote {name}")));
    if is_rust {
        output.say(
            "Build it first, with `cargo test`. Then put your editor in tests/adapter/mod.rs.",
        );
    }
    output.next("Run the test", "test");
    output.json(|| json!({ "files": files }))?;
    Ok(Status::Clean)
}
