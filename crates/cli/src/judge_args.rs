//! The flags that go with a judge.

use std::path::PathBuf;
use std::time::Duration;

use caretcheck_core::Error;
use caretcheck_judge::{Judge, JudgeSpec, Options, Plan};
use caretcheck_runner::files;
use clap::{Args, value_parser};

use crate::args::duration;
use crate::interrupt;
use crate::output::Status;

/// Who is asked, and within what limits.
#[derive(Args)]
#[command(next_help_heading = "Judge")]
pub(crate) struct Asking {
    #[arg(long, value_name = "JUDGE", default_value = "offline", value_parser = JudgeSpec::parse, help = JudgeSpec::FORMS)]
    pub judge: JudgeSpec,
    /// Another server that speaks the judge's API, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL", requires = "judge")]
    base_url: Option<String>,
    /// A glossary or related docs to put in every prompt; may be repeated
    #[arg(long, value_name = "FILE", requires = "judge")]
    context: Vec<PathBuf>,
    /// Estimate the requests and tokens; send nothing and write nothing
    #[arg(long, requires = "judge")]
    pub dry_run: bool,
    /// Stop asking before this many tokens are used, prompts and replies together
    #[arg(long, value_name = "N", requires = "judge")]
    max_tokens_total: Option<u64>,
    /// The longest reply, thinking included
    #[arg(long, value_name = "N", default_value_t = 8000, value_parser = value_parser!(u32).range(1..))]
    max_reply_tokens: u32,
    /// How many requests are on their way at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// How long one attempt at a request may take
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    judge_timeout: Duration,
    /// How often a request is tried again after a passing fault
    #[arg(long, value_name = "N", default_value_t = 2)]
    retries: u8,
    /// Where answers are saved
    #[arg(long, value_name = "DIR", default_value = ".caretcheck-cache")]
    cache: PathBuf,
    /// Start again, without the answers and searches that are saved
    #[arg(long, requires = "judge")]
    fresh: bool,
}

impl Asking {
    /// From now on Ctrl-C stops the asking, and keeps what has arrived.
    pub(crate) fn open(&self, questioning: Option<&Questioning>) -> Result<Judge, Error> {
        let options = Options {
            base_url: self.base_url.clone(),
            cache: self.cache.clone(),
            fresh: self.fresh,
            dry_run: self.dry_run,
            max_tokens_total: self.max_tokens_total,
            max_reply_tokens: self.max_reply_tokens.into(),
            concurrency: self.concurrency.into(),
            commands_per_request: questioning.map_or(1, |it| it.commands_per_request.into()),
            timeout: self.judge_timeout,
            retries: self.retries.into(),
        };
        Judge::open(&self.judge, options, interrupt::stop_flag())
    }

    /// A dry run that has given its estimate has done all that was asked of it.
    pub(crate) fn status(&self, status: Status) -> Status {
        if self.dry_run && status == Status::Incomplete { Status::Clean } else { status }
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let own = match &self.judge {
            JudgeSpec::Program(argv) => argv.iter().map(PathBuf::from).collect(),
            JudgeSpec::Folder(folder) => vec![folder.clone()],
            _ => Vec::new(),
        };
        [own, self.context.clone(), vec![self.cache.clone()]].concat()
    }

    pub(crate) fn context(&self) -> Result<Vec<String>, Error> {
        self.context.iter().map(|path| Ok(files::read_text(path)?.0)).collect()
    }
}

/// What is asked about each command.
#[derive(Args)]
#[command(next_help_heading = "Judge")]
pub(crate) struct Questioning {
    /// How many cases of each command the judge reads
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = value_parser!(u16).range(1..))]
    judge_cases: u16,
    /// How many commands one request may be about, if they are small
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    commands_per_request: u16,
    /// How often each suspect is asked about again, both as it is and negated
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=10))]
    rechecks: u8,
    /// The least consistency, from -1 to 1, of a suspect that is reported
    #[arg(long, value_name = "SCORE", default_value_t = 0.75, value_parser = score, allow_negative_numbers = true)]
    threshold: f64,
    /// Do not ask the judge to write contracts
    #[arg(long)]
    no_new_contracts: bool,
}

impl Questioning {
    pub(crate) fn plan(&self, asking: &Asking) -> Result<Plan, Error> {
        Ok(Plan {
            cases: self.judge_cases.into(),
            context: asking.context()?,
            rechecks: self.rechecks.into(),
            threshold: self.threshold,
            write_contracts: !self.no_new_contracts,
            contracts_for_all: false,
        })
    }
}

fn score(written: &str) -> Result<f64, String> {
    let score = written.parse().ok().filter(|score| (-1.0..=1.0).contains(score));
    score.ok_or_else(|| "write a number from -1 to 1".into())
}
