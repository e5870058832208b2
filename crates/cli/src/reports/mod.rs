//! Draws reports: for the terminal, as JUnit XML, as GitHub annotations and as a web page.

mod entry;
mod github;
pub(crate) mod html;
pub(crate) mod judge;
mod junit;
pub(crate) mod text;

use std::path::PathBuf;

use caretcheck_audit::report::Report;
use caretcheck_core::{Error, chars};
use caretcheck_runner::style::{NOTICE, paint};

pub(crate) use self::entry::{Entry, Printed, Standing};
use self::html::{Card, Page, Status};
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
    github: bool,
}

impl Reports {
    pub(crate) fn are_asked_for(&self) -> bool {
        self.junit.is_some() || self.github || self.wants_page()
    }

    pub(crate) fn wants_page(&self) -> bool {
        self.html.is_some()
    }

    /// `page` is built only when it was asked for.
    pub(crate) fn write_page(&self, page: impl FnOnce() -> Page) -> Result<(), Error> {
        self.html.as_deref().map_or(Ok(()), |path| page().write(path))
    }

    /// Calls `print` for the report that people read, then writes those that were asked for.
    pub(crate) fn write(
        &self,
        entries: &[Entry],
        printed: Printed,
        output: &Output,
        print: impl FnOnce(),
    ) -> Result<(), Error> {
        if self.github || github::is_running() {
            github::annotate(entries, printed, output, print);
        } else {
            print();
        }
        self.junit.as_deref().map_or(Ok(()), |path| junit::write(entries, path))
    }

    /// Writes a search's report in every form. `laws` is whether the terminal's lists those that held.
    pub(crate) fn write_search(
        &self,
        report: &Report,
        title: &str,
        laws: bool,
        output: &Output,
    ) -> Result<(), Error> {
        let print = || {
            report.warnings.iter().for_each(|it| output.aside(paint(NOTICE, chars::visible(it))));
            text::print(report, laws, output);
        };
        self.write(&entry::of_search(report), Printed::MoreText, output, print)?;
        self.write_page(|| html::of_search(report, title))?;
        output.json(|| report)
    }

    /// Reports a run that ended in `error`, so that an earlier run's file is not taken for its result.
    pub(crate) fn write_error(&self, error: &Error, output: &Output) {
        let (name, message) = ("caretcheck could not run".into(), error.to_string());
        let entry = Entry { name, place: None, standing: Standing::Broken, message };
        // The first error is the one to tell.
        let _ = self.write(&[entry], Printed::OnlyEntries, output, || {});
        let _ = self.write_page(|| error_page(error));
    }
}

pub(crate) fn error_page(error: &Error) -> Page {
    let mut page = Page::new("could not run");
    page.add(Card { reason: error.to_string(), ..Card::new(Status::Error, "") });
    page
}
