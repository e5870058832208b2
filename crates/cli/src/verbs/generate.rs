use std::path::{Path, PathBuf};

use caretcheck_audit::Generated;
use caretcheck_audit::report::describe;
use caretcheck_core::{Error, chars};
use caretcheck_runner::files;
use caretcheck_runner::style::{BAD, paint};
use caretcheck_search::Options;
use serde_json::json;

use crate::args::Selection;
use crate::destinations::{Destination, Kind};
use crate::output::{Output, Status, count, shell_word, shown};
use crate::reports::{Lcov, html, text};
use crate::searching::{Bar, Generators};

/// Write tests that capture what commands do now, and so pass by construction
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  caretcheck gen commands.rhai 'forward_*' --text notes.md -o tests/motions.caret"
)]
pub(crate) struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// Tests for each command
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    cases: u32,
    /// Cases to run for each command, which the tests are picked from
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000_000))]
    search: Option<u64>,
    /// The file to write; standard output without it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the tests in this file, as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    lcov: Lcov,
    #[command(flatten)]
    generators: Generators,
}

impl Args {
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        let tests = Destination::of("--output", &self.output, Kind::Tests);
        tests
            .into_iter()
            .chain(Destination::of("--html", &self.html, Kind::Page))
            .chain(self.lcov.destination())
            .collect()
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        [self.selection.inputs(), self.generators.inputs()].concat()
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    if let Some(path) = args.output.as_ref().filter(|path| path.is_file() && !args.force) {
        return Err(exists(path));
    }
    let (mut spec, globs) = args.selection.resolve()?;
    spec.coverage = args.lcov.counts();
    let options = Options {
        picks: args.cases as usize,
        cases: args.search,
        ..args.generators.options(&spec)?
    };
    let (folder, bar) = (args.output.as_deref().map(files::folder_of), Bar::new());
    let Generated { text, tests, report } =
        caretcheck_audit::generate(&spec, &globs, options, folder.as_deref(), |progress| {
            bar.show(&progress);
            Ok(())
        })?;
    bar.clear();
    report.commands.iter().for_each(|entry| output.aside(text::heading(entry)));
    for finding in &report.findings {
        let word = paint(BAD, finding.oracle.word.to_uppercase());
        let what = format!("in {}, kept as an xfail test: {}", finding.command, finding.reason);
        output.aside(format!("{word} {}\n{}", chars::visible(&what), describe(finding)));
    }
    if !report.complete {
        output.aside(format!("Incomplete:\n{}", text::incomplete(&report).join("\n")));
    }
    if tests == 0 {
        return Err(Error::new("no test could be generated"));
    }
    match &args.output {
        Some(path) if args.force || path.exists() && !path.is_file() => {
            files::write(path, text.as_bytes())?
        }
        Some(path) => {
            files::write_new(path, text.as_bytes())?.then_some(()).ok_or_else(|| exists(path))?
        }
        None if output.is_json() => {}
        None => output.tests(&text, "#")?,
    }
    if let Some(path) = &args.html {
        html::of_generated(&report, args.selection.target()).write(path)?;
    }
    args.lcov.write(output)?;
    let place =
        args.output.as_deref().map(|path| format!(" to {}", shown(path))).unwrap_or_default();
    output.aside(format!("wrote {}{place}, seed {}", count(tests, "test"), report.seed));
    if let Some(path) = &args.output {
        output.next("Read them, then run them", &format!("test {}", shell_word(path)));
    }
    output.json(|| {
        json!({
            "seed": report.seed,
            "tests": tests,
            "file": args.output.as_ref().map(|path| path.display().to_string()),
            "text": args.output.is_none().then_some(&text),
            "findings": report.findings,
            "commands": report.commands,
        })
    })?;
    Ok(Status::of(&report))
}

fn exists(path: &Path) -> Error {
    Error::new(format!(
        "{} exists already; choose another name, or replace it with --force",
        path.display()
    ))
}
