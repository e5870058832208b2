use std::path::PathBuf;

use caretcheck_core::{Error, Globs, chars};
use caretcheck_judge::{Calibration, CalibrationRequest, SEED, SET_NAMES, SetScore, calibrate};
use caretcheck_runner::files;
use caretcheck_runner::style::{BAD, GOOD, NOTICE, STRONG, paint};
use caretcheck_search::Options;
use serde_json::json;

use crate::args::Jobs;
use crate::destinations::{Destination, Kind};
use crate::interrupt;
use crate::judge_args::{Asking, Questioning};
use crate::output::{Output, Status, count};
use crate::reports::judge::{cost, say_account, warn_of_controls};

/// Measure a judge on the bundled benchmark of commands with planted bugs
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  caretcheck calibrate --set tuning backward_word --judge dir:prompts\n\n\
    Exit status: 0 fit; 1 unfit; 3 replies are missing."
)]
pub(crate) struct Args {
    /// Only these commands of the benchmark, for a cheaper and rougher measure
    #[arg(value_name = "GLOB")]
    globs: Vec<String>,
    /// Only this set of commands
    #[arg(long, value_name = "SET", value_parser = SET_NAMES, default_values = SET_NAMES, hide_default_value = true)]
    set: Vec<String>,
    /// Which cases are generated
    #[arg(long, value_name = "N", default_value_t = SEED)]
    seed: u64,
    /// Write the figures of a complete run to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Show what has changed since the run that was saved in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    questioning: Questioning,
}

impl Args {
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        Destination::of("--save", &self.save, Kind::Calibration).into_iter().collect()
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.asking.inputs().into_iter().chain(self.baseline.clone()).collect()
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let baseline = args.baseline.as_deref().map(Calibration::read).transpose()?;
    let plan = args.questioning.plan(&args.asking)?;
    let mut judge = args.asking.open(Some(&args.questioning))?;
    let globs = Globs::new(args.globs.clone(), Vec::new());
    let search =
        Options { jobs: args.jobs.get(), stop: interrupt::stop_flag(), ..Options::new(args.seed) };
    let request =
        CalibrationRequest { sets: &args.set, globs: &globs, plan: &plan, search: &search };
    let mut progress = |set: &str| output.aside(format!("Judging the {set} set…"));
    let (calibration, unjudged) = calibrate(&mut judge, &request, &mut progress)?;
    let account = judge.account(&unjudged);

    let drift =
        baseline.filter(|_| calibration.complete).map(|earlier| calibration.drift(&earlier));
    if calibration.complete {
        say_figures(&calibration, output);
        if let Some(path) = &args.save {
            let json = serde_json::to_string_pretty(&calibration)
                .map_err(|error| Error::new(error.to_string()))?;
            files::write(path, (json + "\n").as_bytes())?;
        }
    }
    if let Some(drift) = &drift {
        output.say(format!(
            "{} {}",
            paint(STRONG, "Drift since the baseline:"),
            count(drift.len(), "change")
        ));
        drift.iter().for_each(|line| output.say(format!("  {}", chars::visible(line))));
        if account.saved_answers > 0 {
            output.say("  Saved answers cannot drift; --fresh asks again.");
        }
    }
    say_account(&account, output);
    warn_of_controls(calibration.controls, &[], output);
    output.json(|| {
        let mut document = json!(calibration);
        (document["drift"], document["judge"]) = (json!(drift), json!(account));
        document
    })?;
    let (status, verdict) = match calibration.fit {
        Some(true) => (Status::Clean, paint(GOOD, "This judge is fit.")),
        Some(false) => (Status::Failed, paint(BAD, "This judge is unfit:")),
        None if calibration.complete => (
            Status::Incomplete,
            paint(NOTICE, "No verdict: these commands have no bug for a judge to find."),
        ),
        None => {
            (Status::Incomplete, paint(NOTICE, "No figures until every request has its reply."))
        }
    };
    output.say(verdict);
    calibration.shortcomings.iter().for_each(|why| output.say(format!("  {why}")));
    Ok(args.asking.status(status))
}

fn say_figures(calibration: &Calibration, output: &Output) {
    let row = |label: &str, value: String| output.say(format!("  {label:30} {value}"));
    for set in &calibration.sets {
        let SetScore { name, recall, recall_with_crashes, precision, usage, .. } = set;
        let about = if usage.estimated { "about " } else { "" };
        let (mean, most) = (set.tokens_per_command, set.most_tokens_for_a_command);
        output.say(paint(STRONG, format!("The {name} set, by command")));
        row(
            "recall",
            format!("{recall}; with crashes and hangs, which need no judge, {recall_with_crashes}"),
        );
        row("precision", precision.to_string());
        row("tokens a command", format!("{about}{mean}, and at most {most}"));
        row(
            "tokens a bug",
            set.tokens_per_bug.map_or("no bug found".into(), |tokens| format!("{about}{tokens}")),
        );
        row("in all", cost(*usage));
        for (label, names) in [("missed", &set.missed), ("false alarms", &set.false_alarms)] {
            if !names.is_empty() {
                row(label, names.join(", "));
            }
        }
    }
    output.say(paint(STRONG, "Without labels: the verdicts that"));
    calibration
        .invariance
        .named()
        .into_iter()
        .for_each(|(what, share)| row(what, share.to_string()));
    let controls = calibration.controls;
    row("catch a control", format!("{} of {}", controls.caught, controls.total()));
}
