//! The suite that every target must pass: `caretcheck conform`.
//!
//! It checks the way to an editor and back, and never whether the editor's commands are right.

mod faults;
mod order;
mod states;

use caretcheck_core::{
    COUNT, Case, Command, Domain, Error, Globs, Outcome, Rejection, State, Step, Target, Trace,
    Value, chars, run_all,
};
use caretcheck_editors::Conformance;
use caretcheck_format::{Notation, quoted_state};
use serde::Serialize;

pub use faults::FaultSteps;

use crate::TargetSpec;
use crate::spec::Kind;

/// Of a longer list of commands, so many are tried, evenly spread.
const MOST_COMMANDS: usize = 200;
/// A longer text is not quoted in a message.
const LONGEST_QUOTED: usize = 200;

const RHAI: Conformance = Conformance {
    commands: &[],
    refusal: Some("eval throw \"no\""),
    crash: Some("eval no_such_function()"),
    death: None,
    hang: Some("eval loop {}"),
    prompt: None,
};

#[derive(Debug, Serialize)]
pub struct ConformanceReport {
    /// With its version, where it tells one.
    pub target: String,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    #[serde(flatten)]
    pub status: CheckStatus,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", content = "reason", rename_all = "lowercase")]
pub enum CheckStatus {
    Passed,
    Failed(String),
    /// Nothing that was seen speaks for it or against it.
    Unchecked(String),
}

type CaseResult = Result<Trace, Rejection>;

/// Runs the suite with the commands that `globs` picks. An editor's driver supplies the commands
/// and the steps that are not given.
pub fn conform(
    spec: &TargetSpec,
    mut globs: Globs,
    given: &FaultSteps,
) -> Result<ConformanceReport, Error> {
    let known = match &spec.kind {
        Kind::Std | Kind::Rhai(_) => &RHAI,
        Kind::Editor(driver, _) => &driver.conformance,
        Kind::Program { .. } => &Conformance::NONE,
    };
    let faults = faults::choose(given, known)?;
    if globs.include.is_empty() && !globs.only_loaded {
        globs.include = known.commands.iter().map(|glob| (*glob).to_owned()).collect();
    }
    let mut target = spec.open()?;
    let commands = target.commands(&globs)?;
    let stride = commands.len().div_ceil(MOST_COMMANDS).max(1);
    let steps: Vec<Step> = commands.iter().step_by(stride).filter_map(simplest_step).collect();

    let samples = states::sample(&mut *target, &steps)?;
    let mut checks = states::checks(&mut *target, &samples)?;
    checks.extend(order::checks(&mut *target, &|| spec.open(), &samples.seen)?);
    checks.extend(faults::checks(&mut *target, &faults, &samples)?);
    target.finish()?;
    Ok(ConformanceReport { target: target.abilities().name.clone(), checks })
}

/// None if the values of a parameter are not known.
fn simplest_step(command: &Command) -> Option<Step> {
    let value = |domain: &Domain| match domain {
        Domain::Count | Domain::Prefix | Domain::Size => Some(Value::Int(1)),
        Domain::Position => Some(Value::Int(0)),
        Domain::Range(low, high) => Some(Value::Int(1.clamp(*low, *high))),
        Domain::Bool => Some(true.into()),
        Domain::Char | Domain::Word | Domain::Text => Some("o".into()),
        Domain::OneOf(values) => values.first().cloned(),
    };
    let params = command.params.iter().filter(|param| param.name != COUNT);
    let args: Option<_> = params.map(|param| value(param.domain.as_ref()?)).collect();
    Some(Step::run(command.name.as_str(), args?))
}

fn run_one(target: &mut dyn Target, case: &Case) -> Result<CaseResult, Error> {
    Ok(run_all(target, std::slice::from_ref(case))?.remove(0))
}

/// Whether two runs of a case agree. The message of a crash may hold an address or a process id.
fn agree(one: &CaseResult, other: &CaseResult) -> bool {
    let (Ok(one), Ok(other)) = (one, other) else { return one == other };
    let same = |(a, b): (&Outcome, &Outcome)| a.kind() == b.kind() && a.state() == b.state();
    one.start == other.start
        && one.outcomes.len() == other.outcomes.len()
        && one.outcomes.iter().zip(&other.outcomes).all(same)
}

fn show_state(state: &State) -> String {
    if state.len_chars() > LONGEST_QUOTED {
        return format!("{} characters with the caret at {}", state.len_chars(), state.caret());
    }
    quoted_state(state, &Notation::default())
}

/// `run left` on "a|b"
fn show_case(case: &Case) -> String {
    let steps: Vec<_> = case.steps.iter().map(|step| format!("`{step}`")).collect();
    format!("{} on {}", steps.join(" then "), show_state(&case.start))
}

/// How a case ended, with the side state that is not as `fresh` has it.
fn show_result(result: &CaseResult, fresh: &State) -> String {
    let with_side = |state: &State| {
        let side = state.side.changed_since(&fresh.side);
        let side: String = side.iter().map(|(key, value)| format!(" with {key} {value}")).collect();
        show_state(state) + side.as_str()
    };
    let trace = match result {
        Ok(trace) => trace,
        Err(rejection) => return format!("a rejection ({})", chars::visible(&rejection.reason)),
    };
    match trace.outcomes.last() {
        None => with_side(&trace.start),
        Some(Outcome::Done(state)) => with_side(state),
        Some(other) => {
            let message = chars::visible(other.message().unwrap_or_default());
            let state = other.state().map(|state| format!(" and {}", with_side(state)));
            format!("`{}` ({message}){}", other.kind(), state.unwrap_or_default())
        }
    }
}
