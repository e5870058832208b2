use std::path::PathBuf;

use caretcheck_audit::CONTRACTS;
use caretcheck_core::Error;
use caretcheck_judge::{JudgeReviewer, JudgeSpec, SEED};

use super::fuzz;
use crate::destinations::inputs_of_tests;
use crate::judge_args::{Asking, Questioning};
use crate::output::{Output, Status, shell_word};
use crate::searching::Bar;

const CAPTURED: &str = "captured.caret";

/// Fuzz, and check what commands do against what their names and docstrings say
#[derive(clap::Args)]
#[group(id = "audit")]
#[command(
    after_help = "Examples:\n  caretcheck audit commands.rhai --text notes.md\n  caretcheck audit emacs 'my-*' --load my-package.el"
)]
pub(crate) struct Args {
    /// Audit the cases of these tests instead of generated ones; may be repeated
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// The file of contracts that a judge wrote [default: contracts.toml in the --out folder]
    #[arg(long, value_name = "FILE")]
    contracts: Option<PathBuf>,
    #[command(flatten)]
    pub search: fuzz::Args,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    questioning: Questioning,
}

impl Args {
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let contracts = self.contracts.clone().unwrap_or_else(|| self.search.out.join(CONTRACTS));
        let tests = inputs_of_tests(&self.tests, &Default::default());
        [self.search.inputs(), self.asking.inputs(), tests, vec![contracts]].concat()
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let (bar, mut plan) = (Bar::new(), args.questioning.plan(&args.asking)?);
    plan.contracts_for_all = args.contracts.is_some();
    let progress = &|done, all| bar.say(format!("{done} of {all} commands judged"));
    let has_judge = args.asking.judge != JudgeSpec::Offline;
    let judge = has_judge.then(|| args.asking.open(Some(&args.questioning))).transpose()?;
    let mut reviewer = judge.map(|judge| JudgeReviewer { judge, plan, progress });
    let reviewer = reviewer.as_mut().map(|reviewer| reviewer as _);
    let status = fuzz::search(&args.search, reviewer, &bar, output, |request| {
        request.reads_prose = true;
        (request.tests, request.contracts) = (args.tests.clone(), args.contracts.clone());
        if !args.tests.is_empty() {
            request.options.cases = Some(args.search.cases.unwrap_or(0));
            request.options.until = caretcheck_search::Until::AllCases;
        }
        if has_judge && !args.search.generators.has_seed() {
            request.options.seed = SEED;
        }
    })?;
    let captured = args.search.suite.join(CAPTURED);
    if status == Status::Clean && !args.asking.dry_run && !captured.exists() {
        let command = format!(
            "gen {}{} -o {}",
            args.search.selection.words(),
            args.search.generators.language_words(),
            shell_word(captured)
        );
        output.idea("To keep what they do now as tests", &command);
    }
    Ok(status)
}
