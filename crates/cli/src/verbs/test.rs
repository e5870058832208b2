mod page;
mod report;
mod watch;

use std::path::PathBuf;

use caretcheck_convert::read_tests;
use caretcheck_core::Error;
use caretcheck_runner::style::{NOTICE, paint};
use caretcheck_runner::{
    Overrides, TestFile, TestResult, TestRun, can_bless, files, unexplained_deaths,
};

use crate::args::{Jobs, Preparation, typed_without};
use crate::destinations::{Destination, inputs_of_tests};
use crate::output::{Output, Status, count, shell_word, shown};
use crate::reports::{Entry, Lcov, Reports, Standing};
use report::{Ending, Row, Totals};

/// Run .caret files, or .erts and .vader files as they are
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck test tests/ --filter word")]
pub(crate) struct Args {
    /// Files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run on this target instead of the files' own
    #[arg(long)]
    target: Option<String>,
    /// The major mode or filetype of the tests that name no language
    #[arg(long, value_name = "NAME", value_parser = caretcheck_format::language_name)]
    language: Option<String>,
    /// Run only the tests whose name contains this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Rewrite failing expectations, and each `?`, to say what happened
    #[arg(long)]
    bless: bool,
    /// Keep going, and run again whatever a change touches
    #[arg(long, conflicts_with_all = ["bless", "Reports", "coverage"])]
    watch: bool,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    lcov: Lcov,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        self.reports.destinations().into_iter().chain(self.lcov.destination()).collect()
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        inputs_of_tests(&self.paths, &self.preparation.overrides(self.target.as_deref()))
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let overrides = Overrides {
        language: args.language.clone(),
        coverage: args.lcov.counts(),
        ..args.preparation.overrides(args.target.as_deref())
    };
    let run = &TestRun {
        filter: args.filter.clone().unwrap_or_default(),
        overrides,
        jobs: args.jobs.get(),
    };
    for link in args.paths.iter().flat_map(|path| files::broken_links(path)) {
        let warning = paint(NOTICE, "warning:");
        output.aside(format!(
            "{warning} no test is run from {}, a link that leads nowhere",
            shown(&link)
        ));
    }
    if args.watch {
        return watch::run(&args.paths, run, output);
    }
    run_once(args, run, output)
}

fn run_once(args: &Args, run: &TestRun, output: &Output) -> Result<Status, Error> {
    let files = read_tests(&args.paths)?;
    let omitted = note_conversions(&files, output);
    let (results, observed) = if args.reports.wants_page() {
        run.observations(&files)?
    } else {
        (run.results(&files)?, Vec::new())
    };
    if results.is_empty() {
        return Err(Error::new(match (&args.filter, &files[..]) {
            (Some(filter), _) => format!("no test has `{filter}` in its name"),
            (None, [only]) => format!("there are no tests in {}", only.path.display()),
            (None, _) => "there are no tests in these files".into(),
        }));
    }
    let mut rows = Vec::new();
    if args.bless {
        run.bless(&results, |blessed| rows.push(Row::of_blessed(blessed)));
    } else {
        rows.extend(results.iter().map(Row::of));
    }
    let totals = Totals::of(&rows);
    let mut entries: Vec<_> = rows.iter().map(Row::entry).collect();
    let deaths = unexplained_deaths(&results);
    let death = deaths
        .first()
        .map(|it| format!("incomplete: there was {it} ({})", count(deaths.len(), "time")));
    if let Some(message) = death.clone() {
        entries.push(Entry {
            name: "the run".into(),
            place: None,
            standing: Standing::Broken,
            message,
        });
    }
    report::print(&rows, output);
    death.iter().for_each(|message| output.aside(message));
    args.reports.write(&entries, output)?;
    args.reports.write_page(|| page::of(&rows, &results, &observed))?;
    args.lcov.write(output)?;
    output.json(|| report::document(&rows))?;
    if totals.skipped == rows.len() {
        output.aside("Nothing ran: every test is skipped.");
        return Ok(Status::Incomplete);
    }
    suggest(args, &results, &rows, output);
    Ok(match (totals.failed, death) {
        (1.., _) => Status::Failed,
        (0, Some(_)) => Status::Incomplete,
        (0, None) if omitted > 0 => Status::Incomplete,
        (0, None) => Status::Clean,
    })
}

/// Warns of what may differ in files of other formats, and gives the number of tests left out.
fn note_conversions(files: &[TestFile], output: &Output) -> usize {
    let mut omitted = 0;
    for file in files {
        let Some(foreign) = &file.foreign else { continue };
        omitted += foreign.omitted;
        for warning in &foreign.warnings {
            output.aside(format!("{} {}: {warning}", paint(NOTICE, "warning:"), shown(&file.path)));
        }
    }
    omitted
}

/// Ends with the next thing to type: this command line, with one more flag.
fn suggest(args: &Args, results: &[TestResult], rows: &[Row], output: &Output) {
    const WATCH: &str = "To run again on each change";
    let with = |flag: &str| {
        let mut words = typed_without("--bless");
        words
            .insert(words.iter().position(|word| word == "--").unwrap_or(words.len()), flag.into());
        words.join(" ")
    };
    let failing = rows.iter().filter(|row| row.status == Ending::Failed);
    let failing: Vec<&str> = failing.map(|row| row.name.as_str()).collect();
    if !args.bless && can_bless(results) {
        return output.next("If what happened is right", &with("--bless"));
    }
    match failing[..] {
        _ if args.reports.are_asked_for() => {}
        [] => output.idea(WATCH, &with("--watch")),
        [first, _, ..] if args.filter.is_none() => {
            output.next("To run one alone", &with(&format!("--filter {}", shell_word(first))));
        }
        _ => output.next(WATCH, &with("--watch")),
    }
}
