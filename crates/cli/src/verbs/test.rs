mod bless;
mod page;
mod report;
mod watch;

use std::path::PathBuf;

use caretcheck_core::Error;
use caretcheck_format::Test;
use caretcheck_runner::{
    Observed, Overrides, TestFile, TestResult, Verdict, blessings, observe_files, run_files,
};

use crate::args::{Jobs, Preparation, typed_without};
use crate::output::{Output, Status, shell_word};
use crate::reports::{Printed, Reports};
use report::{Ending, Row, Totals};

/// Run .caret files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck test tests/ --filter word")]
pub(crate) struct Args {
    /// Files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run on this target instead of the files' own
    #[arg(long)]
    target: Option<String>,
    /// Run only the tests whose name contains this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Rewrite failing expectations, and each `?`, to say what happened
    #[arg(long)]
    bless: bool,
    /// Keep going, and run again whatever a change touches
    #[arg(long, conflicts_with_all = ["bless", "Reports"])]
    watch: bool,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    jobs: Jobs,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    if args.watch {
        return watch::run(args, output);
    }
    run_once(args, output).inspect_err(|error| args.reports.write_error(error, output))
}

fn run_once(args: &Args, output: &Output) -> Result<Status, Error> {
    let files = TestFile::read_all(&args.paths)?;
    let (results, observed) = if args.reports.wants_page() {
        args.observations(&files)?
    } else {
        (args.results(&files)?, Vec::new())
    };
    if results.is_empty() {
        return Err(Error::new(match (&args.filter, &files[..]) {
            (Some(filter), _) => format!("no test has `{filter}` in its name"),
            (None, [only]) => format!("there are no tests in {}", only.path.display()),
            (None, _) => "there are no tests in these files".into(),
        }));
    }
    let rows =
        if args.bless { bless::run(args, &results) } else { results.iter().map(Row::of).collect() };
    let totals = Totals::of(&rows);
    let entries: Vec<_> = rows.iter().map(Row::entry).collect();
    args.reports.write(&entries, Printed::OnlyEntries, output, || report::print(&rows, output))?;
    args.reports.write_page(|| page::of(&rows, &results, &observed))?;
    output.json(|| report::document(&rows))?;
    if totals.skipped == rows.len() {
        output.aside("Nothing ran: every test is skipped.");
        return Ok(Status::Incomplete);
    }
    suggest(args, &results, &rows, output);
    Ok(if totals.failed > 0 { Status::Failed } else { Status::Clean })
}

impl Args {
    fn overrides(&self) -> Overrides {
        self.preparation.overrides(self.target.as_deref())
    }

    fn results<'a>(&self, files: &'a [TestFile]) -> Result<Vec<TestResult<'a>>, Error> {
        let results = run_files(files, self.wanted(), &self.overrides(), self.jobs.get())?;
        refuse_invalid(&results)?;
        Ok(results)
    }

    fn observations<'a>(
        &self,
        files: &'a [TestFile],
    ) -> Result<(Vec<TestResult<'a>>, Vec<Observed>), Error> {
        let observed = observe_files(files, self.wanted(), &self.overrides(), self.jobs.get())?;
        refuse_invalid(&observed.0)?;
        Ok(observed)
    }

    fn wanted(&self) -> impl Fn(&TestFile, &Test) -> bool {
        |_, test| test.name.contains(self.filter.as_deref().unwrap_or_default())
    }
}

/// Tests that cannot run as written are bad input, like those that do not parse.
fn refuse_invalid(results: &[TestResult]) -> Result<(), Error> {
    let mut messages = Vec::new();
    for in_file in by_file(results) {
        let invalid = |result: &TestResult| {
            if let Verdict::Invalid(error) = &result.verdict { Some(error.clone()) } else { None }
        };
        let mut errors: Vec<_> = in_file.iter().filter_map(invalid).collect();
        // Every row of a table blames the same line.
        errors.dedup();
        messages.extend((!errors.is_empty()).then(|| in_file[0].file.error(&errors)));
    }
    if messages.is_empty() { Ok(()) } else { Err(Error::join(messages)) }
}

fn by_file<'r, 'a>(results: &'r [TestResult<'a>]) -> impl Iterator<Item = &'r [TestResult<'a>]> {
    results.chunk_by(|a, b| std::ptr::eq(a.file, b.file))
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
    let can_bless = || by_file(results).flat_map(blessings).flatten().any(|it| it.is_ok());
    if !args.bless && can_bless() {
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
