use std::path::PathBuf;

use caretcheck_core::Error;

use crate::output::{Output, Status};
use crate::reports::{Detail, Reports};

/// Combine the --json reports of the shards of one fuzz or audit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck merge shard-1.json shard-2.json --json > all.json")]
pub(crate) struct Args {
    #[arg(value_name = "REPORT", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    detail: Detail,
    #[command(flatten)]
    pub reports: Reports,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let report = caretcheck_audit::report::merge(&args.paths)?;
    args.reports.write_search(&report, "merged shards", args.detail, output)?;
    Ok(Status::of(&report))
}
