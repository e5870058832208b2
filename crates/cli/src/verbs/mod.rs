//! One module for each verb, with its arguments and its report.

mod audit;
mod calibrate;
mod commands;
mod completions;
mod convert;
mod flip;
mod fmt;
mod fuzz;
mod generate;
mod init;
mod merge;
mod reproduce;
mod review;
mod test;
mod try_one;

use caretcheck_core::Error;

use crate::output::{Output, Status};

#[derive(clap::Subcommand)]
pub(crate) enum Verb {
    Test(test::Args),
    Gen(generate::Args),
    Fuzz(Box<fuzz::Args>),
    Audit(Box<audit::Args>),
    Review(review::Args),
    Flip(flip::Args),
    Calibrate(calibrate::Args),
    Reproduce(reproduce::Args),
    Try(try_one::Args),
    Commands(commands::Args),
    Fmt(fmt::Args),
    Merge(merge::Args),
    Convert(convert::Args),
    Init(init::Args),
    Completions(completions::Args),
}

impl Verb {
    /// `program` describes the whole command line.
    pub(crate) fn run(
        self,
        program: fn() -> clap::Command,
        output: &Output,
    ) -> Result<Status, Error> {
        match self {
            Self::Test(args) => test::run(&args, output),
            Self::Gen(args) => generate::run(&args, output),
            Self::Fuzz(args) => fuzz::run(&args, output)
                .inspect_err(|error| args.reports.write_error(error, output)),
            Self::Audit(args) => audit::run(&args, output)
                .inspect_err(|error| args.search.reports.write_error(error, output)),
            Self::Review(args) => review::run(&args, output),
            Self::Flip(args) => flip::run(&args, output),
            Self::Merge(args) => merge::run(&args, output)
                .inspect_err(|error| args.reports.write_error(error, output)),
            Self::Calibrate(args) => calibrate::run(&args, output),
            Self::Reproduce(args) => reproduce::run(&args, output),
            Self::Try(args) => try_one::run(&args, output),
            Self::Commands(args) => commands::run(&args, output),
            Self::Fmt(args) => fmt::run(&args, output),
            Self::Convert(args) => convert::run(&args, output),
            Self::Init(args) => init::run(&args, output),
            Self::Completions(args) => completions::run(&args, program(), output),
        }
    }
}
