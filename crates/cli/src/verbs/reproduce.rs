use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use caretcheck_core::{Error, Globs, chars};
use caretcheck_format::{Notation, print_settings, print_test};
use caretcheck_judge::{BugReport, Ending, Reproduction, reproduce};
use caretcheck_runner::files;
use caretcheck_runner::style::{BAD, QUIET, paint};
use serde_json::json;

use crate::args::{Preparation, insert_default_target, optional_target_help};
use crate::destinations::{Destination, Kind};
use crate::judge_args::Asking;
use crate::output::{Output, Status, count, shell_word, shown};
use crate::reports::judge::say_account;

/// Have a judge turn a bug report in prose into a test that fails
#[derive(clap::Args)]
#[command(
    override_usage = "caretcheck reproduce [OPTIONS] [TARGET] <REPORT> [GLOB]...",
    after_help = "Example:\n  caretcheck reproduce commands.rhai report.txt --judge dir:prompts\n\n\
    Exit status: 1 reproduced; 3 not reproduced, or waiting for a reply."
)]
pub(crate) struct Args {
    #[arg(help = optional_target_help())]
    target: String,
    /// A text file that describes the bug
    report: Option<PathBuf>,
    /// The commands that the test may use; all if there is none
    #[arg(value_name = "GLOB")]
    globs: Vec<String>,
    /// Commands that it may not use; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// How many tests the judge may propose
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=20))]
    rounds: u8,
    /// A new file for the test; by default the report's name with .caret
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    asking: Asking,
}

impl Args {
    pub(crate) fn fill_in_target(&mut self) -> Result<(), Error> {
        if Path::new(&self.target).is_file()
            && let Some(report) = insert_default_target(&mut self.target)?
        {
            let glob = self.report.replace(report.into());
            self.globs.splice(..0, glob.map(|it| it.display().to_string()));
        }
        let missing = || Error::new("give a target, and a text file that describes the bug");
        self.report.as_ref().map(drop).ok_or_else(missing)
    }

    fn report(&self) -> PathBuf {
        self.report.clone().unwrap_or_default()
    }

    pub(crate) fn destinations(&self) -> Vec<Destination> {
        vec![Destination { flag: "--output", path: self.test_file(), kind: Kind::Tests }]
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        [self.preparation.inputs(&self.target), self.asking.inputs(), vec![self.report()]].concat()
    }

    fn test_file(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| self.report().with_extension("caret"))
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let (report, _) = files::read_text(&args.report())?;
    if report.trim().is_empty() {
        return Err(Error::new(format!("the report {} is empty", args.report().display())));
    }
    let mut judge = args.asking.open(None)?;
    let spec = args.preparation.spec(&args.target)?;
    let globs = spec.globs(Globs::new(args.globs.clone(), args.exclude.clone()));
    let mut target = spec.open()?;
    let commands = target.commands(&globs)?;
    if commands.is_empty() {
        return Err(Error::new("no command is left for a test to use"));
    }
    let context = args.asking.context()?;
    let bug = BugReport {
        report: &report,
        commands: &commands,
        context: &context,
        rounds: args.rounds.into(),
    };
    let Reproduction { misses, ending } = reproduce(&mut judge, target, &bug)?;
    for (number, miss) in (1..).zip(&misses) {
        output.say(paint(QUIET, format!("attempt {number}: {}", chars::visible(miss))));
    }

    let (mut unjudged, mut file) = (BTreeMap::new(), None);
    let why_not = match ending {
        Ending::Reproduced(test) => {
            let path = args.test_file();
            let test = print_test(&test, &Notation::default());
            output.say(format!(
                "{} this test was run, and fails:\n\n{test}",
                paint(BAD, "Reproduced;")
            ));
            let settings = print_settings(&spec.settings(Some(&files::folder_of(&path))));
            if !args.asking.dry_run {
                write_or_keep(&path, &format!("{}\n\n{test}", settings.join("\n")))?;
                file = Some(path);
            }
            None
        }
        Ending::GaveUp(why) => Some(format!("the judge gave up: {why}")),
        Ending::OutOfRounds => {
            Some(format!("no test showed the bug in {}", count(misses.len(), "round")))
        }
        Ending::Unanswered(why) => {
            unjudged.insert(why, 1);
            Some("the judge has not answered".into())
        }
    };
    why_not.iter().for_each(|why| {
        output.say(format!("Not reproduced: {}.", chars::visible(why).trim_end_matches('.')))
    });
    let account = judge.account(&unjudged);
    say_account(&account, output);
    if let Some(file) = &file {
        output.next(
            &format!("Written to {}. To run it", shown(file)),
            &format!("test {}", shell_word(file)),
        );
    }
    output.json(|| {
        let file = file.as_ref().map(|file| file.display().to_string());
        json!({ "reproduced": why_not.is_none(), "reason": why_not, "file": file, "attempts": misses, "judge": account })
    })?;
    Ok(args.asking.status(if why_not.is_none() { Status::Failed } else { Status::Incomplete }))
}

/// The file may hold a test that someone has edited or approved since.
fn write_or_keep(path: &Path, text: &str) -> Result<(), Error> {
    if files::write_new(path, text.as_bytes())? || files::read_text(path)?.0 == text {
        return Ok(());
    }
    Err(Error::new(format!(
        "{} exists and is left alone; name another file with -o",
        path.display()
    )))
}
