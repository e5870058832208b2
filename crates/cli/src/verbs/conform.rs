use caretcheck_core::{Error, chars};
use caretcheck_runner::style::{BAD, GOOD, NOTICE, STRONG, paint};
use caretcheck_runner::{Check, CheckStatus, FaultSteps, conform};

use crate::args::Selection;
use crate::output::{Output, Status};

/// Check that a target holds states exactly, forgets each case, and tells faults apart
#[derive(clap::Args)]
#[command(
    after_help = "A STEP is written as in a test: 'run NAME', 'keys \"KEYS\"' or 'eval CODE'. \
    The editors have their own.\n\nExample:\n  caretcheck conform std '*_word*'"
)]
pub(crate) struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// A step that refuses on purpose
    #[arg(long, value_name = "STEP")]
    refusal: Option<String>,
    /// A step with a programming error
    #[arg(long, value_name = "STEP")]
    crash: Option<String>,
    /// A step that ends the target's process
    #[arg(long, value_name = "STEP")]
    death: Option<String>,
    /// A step that never ends
    #[arg(long, value_name = "STEP")]
    hang: Option<String>,
    /// A step that waits for input
    #[arg(long, value_name = "STEP")]
    prompt: Option<String>,
}

pub(crate) fn run(args: Args, output: &Output) -> Result<Status, Error> {
    let Args { selection, refusal, crash, death, hang, prompt } = args;
    let (spec, globs) = selection.resolve()?;
    let report = conform(&spec, globs, &FaultSteps { refusal, crash, death, hang, prompt })?;
    output.say(paint(STRONG, chars::visible(&report.target)));
    let (mut passed, mut failed, mut unchecked) = (0, 0, 0);
    for Check { name, status } in &report.checks {
        let (tally, label, reason) = match status {
            CheckStatus::Passed => (&mut passed, paint(GOOD, "passed   "), String::new()),
            CheckStatus::Failed(why) => (&mut failed, paint(BAD, "FAILED   "), format!("\n{why}")),
            CheckStatus::Unchecked(why) => {
                (&mut unchecked, paint(NOTICE, "unchecked"), format!(": {why}"))
            }
        };
        *tally += 1;
        let reason = chars::visible(&reason).replace('\n', "\n              ");
        output.say(format!("  {label} {name}{reason}"));
    }
    output.say(format!("{passed} passed, {failed} failed, {unchecked} unchecked"));
    output.json(|| &report)?;
    Ok(if failed == 0 { Status::Clean } else { Status::Failed })
}
