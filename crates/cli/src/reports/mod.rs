//! Draws reports: for the terminal, as JUnit XML, as GitHub annotations and as a web page.

mod coverage;
mod entry;
pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod judge;
mod junit;
mod table;
pub(crate) mod text;

use std::path::PathBuf;

use caretcheck_audit::report::Report;
use caretcheck_core::{Error, chars};
use caretcheck_runner::style::{NOTICE, paint};

pub(crate) use self::coverage::Lcov;
pub(crate) use self::entry::{Entry, Standing};
use self::html::{Card, Page, Status};
use crate::destinations::{Destination, Kind};
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Reports {
    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the results to this file as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print GitHub annotations for failures; in GitHub Actions this needs no asking
    #[arg(long)]
    pub github: bool,
}

/// How much of a search's report the terminal shows.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Detail {
    /// Show for each command what was checked and what was not, and the lines that no case reached
    #[arg(short, long)]
    pub verbose: bool,
    /// List the laws that always held, and every unusual case
    #[arg(long)]
    pub laws: bool,
}

impl Reports {
    pub(crate) fn are_asked_for(&self) -> bool {
        self.junit.is_some() || self.github || self.wants_page()
    }

    pub(crate) fn destinations(&self) -> Vec<Destination> {
        let junit = Destination::of("--junit", &self.junit, Kind::Junit);
        junit.into_iter().chain(Destination::of("--html", &self.html, Kind::Page)).collect()
    }

    pub(crate) fn wants_page(&self) -> bool {
        self.html.is_some()
    }

    /// `page` is built only when it was asked for.
    pub(crate) fn write_page(&self, page: impl FnOnce() -> Page) -> Result<(), Error> {
        self.html.as_deref().map_or(Ok(()), |path| page().write(path))
    }

    /// The annotations and the JUnit file, where they are wanted.
    pub(crate) fn write(&self, entries: &[Entry], output: &Output) -> Result<(), Error> {
        if output.is_read_by_github() {
            github::annotate(entries, output);
        }
        self.junit.as_deref().map_or(Ok(()), |path| junit::write(entries, path))
    }

    /// Writes a search's report in every form.
    pub(crate) fn write_search(
        &self,
        report: &Report,
        title: &str,
        detail: Detail,
        output: &Output,
    ) -> Result<(), Error> {
        report.warnings.iter().for_each(|it| output.aside(paint(NOTICE, chars::visible(it))));
        text::print(report, detail, output);
        self.write(&entry::of_search(report), output)?;
        self.write_page(|| html::of_search(report, title))?;
        output.json(|| report)
    }
}

/// Reports a run that ended in `error`, so that an earlier run's file is not taken for its result.
pub(crate) fn write_error(error: &Error, to: &[&Destination], annotates: bool, output: &Output) {
    let (name, message) = ("caretcheck could not run".into(), error.to_string());
    let entries = [Entry { name, place: None, standing: Standing::Broken, message }];
    if annotates {
        github::annotate(&entries, output);
    }
    for Destination { path, kind, .. } in to {
        // The first error is the one to tell.
        let _ = match kind {
            Kind::Junit => junit::write(&entries, path),
            Kind::Page => error_page(error).write(path),
            Kind::Coverage => caretcheck_runner::files::write(path, b""),
            Kind::Log | Kind::Calibration | Kind::Tests | Kind::LispTests => Ok(()),
        };
    }
}

fn error_page(error: &Error) -> Page {
    let mut page = Page::new("could not run");
    page.add(Card { reason: error.to_string(), ..Card::new(Status::Error, "") });
    page
}
