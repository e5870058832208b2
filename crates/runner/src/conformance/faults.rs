//! Refusals, crashes, deaths, hangs and prompts are told apart, and each costs only its own case.

use caretcheck_core::{Case, Error, Step, Target, run_all};
use caretcheck_editors::Conformance;
use caretcheck_format::Action;

use super::states::Samples;
use super::{Check, CheckStatus, agree, run_one, show_case, show_result};

/// Steps that go wrong on purpose, each written as in a `.caret` file.
#[derive(Debug, Default)]
pub struct FaultSteps {
    pub refusal: Option<String>,
    pub crash: Option<String>,
    pub death: Option<String>,
    pub hang: Option<String>,
    pub prompt: Option<String>,
}

pub(super) struct Fault {
    name: &'static str,
    flag: &'static str,
    /// As [`caretcheck_core::Outcome::kind`] gives it.
    outcome: &'static str,
    step: Option<Step>,
}

pub(super) fn choose(given: &FaultSteps, known: &Conformance) -> Result<Vec<Fault>, Error> {
    let table = [
        ("a refusal", "--refusal", "signal", &given.refusal, known.refusal),
        ("a crash", "--crash", "crash", &given.crash, known.crash),
        ("a death", "--death", "crash", &given.death, known.death),
        ("a hang", "--hang", "hang", &given.hang, known.hang),
        ("a prompt", "--prompt", "blocked", &given.prompt, known.prompt),
    ];
    let mut faults = Vec::new();
    for (name, flag, outcome, given, known) in table {
        let step = given.as_deref().or(known).map(|line| parse_step(flag, line)).transpose()?;
        faults.push(Fault { name, flag, outcome, step });
    }
    Ok(faults)
}

fn parse_step(flag: &str, line: &str) -> Result<Step, Error> {
    let suite = caretcheck_format::parse(&format!("test it\n\"|\"\n{line}\nsurvives")).ok();
    let actions: Vec<_> =
        suite.iter().flat_map(|suite| &suite.tests).flat_map(|test| test.actions()).collect();
    match actions[..] {
        [_, Action::Step(step), _] => Ok(step.clone()),
        _ => Err(Error::new(format!(
            "{flag} takes one step, such as 'run NAME', 'keys \"KEYS\"' or 'eval CODE', not `{line}`"
        ))),
    }
}

pub(super) fn checks(
    target: &mut dyn Target,
    faults: &[Fault],
    samples: &Samples,
) -> Result<Vec<Check>, Error> {
    let ordinary = samples.ordinary_case();
    let mut checks =
        vec![Check { name: "an unknown command", status: unknown(target, &ordinary)? }];
    for fault in faults {
        checks.push(Check { name: fault.name, status: check(target, fault, &ordinary)? });
    }
    Ok(checks)
}

fn unknown(target: &mut dyn Target, ordinary: &Case) -> Result<CheckStatus, Error> {
    let case = Case::new(ordinary.start.clone(), vec![Step::run("no_such_command", Vec::new())]);
    let result = run_one(target, &case)?;
    if result.is_err() {
        return Ok(CheckStatus::Passed);
    }
    let gives = show_result(&result, &case.start);
    Ok(CheckStatus::Failed(format!("{} gives {gives}, and should be rejected", show_case(&case))))
}

/// Runs the faulty case in one batch with two ordinary ones.
fn check(target: &mut dyn Target, fault: &Fault, ordinary: &Case) -> Result<CheckStatus, Error> {
    let Fault { name, flag, outcome, step } = fault;
    let Some(step) = step else {
        return Ok(CheckStatus::Unchecked(format!("no step is known to cause one; see {flag}")));
    };
    let expected = run_one(target, ordinary)?;
    let faulty = Case::new(ordinary.start.clone(), vec![step.clone()]);
    let results = run_all(target, &[ordinary.clone(), faulty, ordinary.clone()])?;
    let start = expected.as_ref().map_or(&ordinary.start, |trace| &trace.start);
    let last = results[1].as_ref().ok().and_then(|trace| trace.outcomes.last());
    if last.is_none_or(|last| last.kind() != *outcome) {
        let gives = show_result(&results[1], start);
        return Ok(CheckStatus::Failed(format!("`{step}` gives {gives}, and not `{outcome}`")));
    }
    Ok(match [&results[0], &results[2]].into_iter().find(|result| !agree(result, &expected)) {
        None => CheckStatus::Passed,
        Some(other) => CheckStatus::Failed(format!(
            "{}\ngave {},\nand next to {name} {}",
            show_case(ordinary),
            show_result(&expected, start),
            show_result(other, start)
        )),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_takes_exactly_one_step() {
        assert_eq!(parse_step("--hang", "keys \"f\"").ok(), Some(Step::Keys("f".into())));
        for line in ["", "spin", "unchanged", "run a\nrun b"] {
            let error = parse_step("--hang", line).unwrap_err().to_string();
            assert!(error.starts_with("--hang takes one step"), "{error}");
        }
    }
}
