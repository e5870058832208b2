//! One module for each verb, with its arguments and its report.

mod audit;
mod calibrate;
mod commands;
mod completions;
mod conform;
mod convert;
mod flip;
mod fmt;
mod fuzz;
mod generate;
mod init;
mod list;
mod lsp;
mod merge;
mod record;
mod reproduce;
mod review;
mod test;
mod try_one;

use std::path::PathBuf;

use caretcheck_core::Error;

use crate::destinations::{self, Destination};
use crate::output::{Output, Status};
use crate::reports::{self, Reports, github};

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
    Conform(conform::Args),
    Fmt(fmt::Args),
    Merge(merge::Args),
    Convert(convert::Args),
    Init(init::Args),
    List(list::Args),
    Record(record::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Verb {
    /// `program` describes the whole command line.
    pub(crate) fn run(
        mut self,
        program: fn() -> clap::Command,
        output: &Output,
    ) -> Result<Status, Error> {
        let filled_in = self.fill_in_target();
        let all = self.destinations();
        let inputs = if all.is_empty() { Vec::new() } else { self.inputs() };
        let (allowed, refusals) = destinations::check(&all, &inputs, output.is_json());
        let annotates = output.is_read_by_github() && self.reports().is_some();
        let result = match filled_in {
            Ok(()) if refusals.is_empty() => self.dispatch(program, output),
            Ok(()) => Err(Error::join(refusals)),
            Err(error) => Err(error),
        };
        result.inspect_err(|error| reports::write_error(error, &allowed, annotates, output))
    }

    pub(crate) fn is_read_by_github(&self) -> bool {
        github::is_running() || self.reports().is_some_and(|reports| reports.github)
    }

    fn fill_in_target(&mut self) -> Result<(), Error> {
        match self {
            Self::Gen(args) => args.selection.fill_in_target(),
            Self::Fuzz(args) => args.selection.fill_in_target(),
            Self::Audit(args) => args.search.selection.fill_in_target(),
            Self::Commands(args) => args.selection.fill_in_target(),
            Self::Conform(args) => args.selection.fill_in_target(),
            Self::Reproduce(args) => args.fill_in_target(),
            Self::Try(args) => args.fill_in_target(),
            _ => Ok(()),
        }
    }

    fn reports(&self) -> Option<&Reports> {
        match self {
            Self::Test(args) => Some(&args.reports),
            Self::Fuzz(args) => Some(&args.reports),
            Self::Audit(args) => Some(&args.search.reports),
            Self::Merge(args) => Some(&args.reports),
            _ => None,
        }
    }

    fn destinations(&self) -> Vec<Destination> {
        match self {
            Self::Test(args) => args.destinations(),
            Self::Gen(args) => args.destinations(),
            Self::Fuzz(args) => args.destinations(),
            Self::Audit(args) => args.search.destinations(),
            Self::Calibrate(args) => args.destinations(),
            Self::Reproduce(args) => args.destinations(),
            Self::Convert(args) => args.destinations(),
            _ => self.reports().map(Reports::destinations).unwrap_or_default(),
        }
    }

    /// Of the verbs that have destinations.
    fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Test(args) => args.inputs(),
            Self::Gen(args) => args.inputs(),
            Self::Fuzz(args) => args.inputs(),
            Self::Audit(args) => args.inputs(),
            Self::Calibrate(args) => args.inputs(),
            Self::Reproduce(args) => args.inputs(),
            Self::Convert(args) => args.inputs(),
            Self::Merge(args) => args.paths.clone(),
            _ => Vec::new(),
        }
    }

    fn dispatch(self, program: fn() -> clap::Command, output: &Output) -> Result<Status, Error> {
        match self {
            Self::Test(args) => test::run(&args, output),
            Self::Gen(args) => generate::run(&args, output),
            Self::Fuzz(args) => fuzz::run(&args, output),
            Self::Audit(args) => audit::run(&args, output),
            Self::Review(args) => review::run(&args, output),
            Self::Flip(args) => flip::run(&args, output),
            Self::Merge(args) => merge::run(&args, output),
            Self::Calibrate(args) => calibrate::run(&args, output),
            Self::Reproduce(args) => reproduce::run(&args, output),
            Self::Try(args) => try_one::run(&args, output),
            Self::Commands(args) => commands::run(&args, output),
            Self::Conform(args) => conform::run(args, output),
            Self::Fmt(args) => fmt::run(&args, output),
            Self::Convert(args) => convert::run(&args, output),
            Self::Init(args) => init::run(&args, output),
            Self::List(args) => list::run(&args, output),
            Self::Record(args) => record::run(&args, output),
            Self::Lsp(_) => lsp::run(output),
            Self::Completions(args) => completions::run(&args, program(), output),
        }
    }
}
