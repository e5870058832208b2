//! Tries a model's contract on a sample of runs, before any trust is put in it.

use caretcheck_audit::{Contract, Quote};
use caretcheck_core::Command;
use caretcheck_script::{Condition, Conditions, Scene};
use caretcheck_search::KEPT_RANDOM;

use super::mutants::mutants;
use crate::judged_case::JudgedCase;
use crate::sampling::CommandCases;
use crate::verdict::Verdict;

/// A contract that fails on more of the runs than this is taken to misread the docstring.
const NEARLY_ALL: f64 = 0.9;
/// After this many runs, one that has ended in an error on most is given up: it may loop for ever.
const TRIAL_RUNS: usize = 20;
/// More than one, in case a run comes out otherwise the second time.
const MOST_VIOLATIONS: usize = 3;

/// The error says why the contract is thrown out.
pub(crate) fn vet(
    contract: &Contract,
    shown: &CommandCases,
    sandbox: &mut Conditions,
) -> Result<(), String> {
    let command = &shown.command;
    Quote::find(&contract.quote, command)?;
    let condition = sandbox.compile(&contract.code).map_err(|error| error.to_string())?;
    let runs: Vec<_> = shown
        .kept
        .iter()
        .take(KEPT_RANDOM)
        .chain(&shown.picked)
        .filter(|run| is_checked(run, command))
        .collect();
    let (mut broken, mut undecided) = (0, 0);
    for (done, run) in (1..).zip(&runs) {
        match holds(sandbox, &condition, command, run)? {
            Some(holds) => broken += usize::from(!holds),
            None => undecided += 1,
        }
        if done >= TRIAL_RUNS.min(runs.len()) && undecided * 2 > done {
            return Err("it ends in an error on most runs".into());
        }
    }
    if broken as f64 > NEARLY_ALL * (runs.len() - undecided) as f64 {
        return Err("it fails nearly everywhere".into());
    }
    let mut wrong = runs.into_iter().flat_map(mutants);
    if broken == 0 && !wrong.any(|run| holds(sandbox, &condition, command, &run) == Ok(Some(false)))
    {
        return Err("it is vacuous: it accepts wrong results too".into());
    }
    Ok(())
}

/// The smallest case that both the contract and the judge reject, if they agree on all that the
/// judge has passed. Then the contract's violations need no request of their own.
pub(crate) fn shared_objection<'a>(
    contract: &Contract,
    command: &Command,
    verdicts: &'a [(JudgedCase, Verdict)],
    sandbox: &mut Conditions,
) -> Option<&'a JudgedCase> {
    let condition = sandbox.compile(&contract.code).ok()?;
    let mut rejected: Vec<_> =
        verdicts.iter().filter(|(run, _)| is_checked(run, command)).collect();
    rejected.retain(|(run, _)| holds(sandbox, &condition, command, run) == Ok(Some(false)));
    let agreed = rejected.iter().all(|(_, verdict)| verdict.objection().is_some());
    rejected.into_iter().map(|(run, _)| run).min_by_key(|run| run.size()).filter(|_| agreed)
}

/// The smallest few of the first search's runs that the contract rejects, or cannot be held against.
pub(crate) fn may_break<'a>(
    contract: &Contract,
    shown: &'a CommandCases,
    sandbox: &mut Conditions,
) -> Vec<&'a JudgedCase> {
    let (command, condition) = (&shown.command, sandbox.compile(&contract.code));
    let mut runs: Vec<_> = shown.kept.iter().filter(|run| is_checked(run, command)).collect();
    runs.sort_by_key(|run| run.size());
    let is_suspect = |run: &&JudgedCase| match &condition {
        Ok(condition) => {
            matches!(holds(sandbox, condition, command, run), Ok(Some(false)) | Err(_))
        }
        Err(_) => true,
    };
    runs.into_iter().filter(is_suspect).take(MOST_VIOLATIONS).collect()
}

/// As in the search, which holds a contract against no other runs.
fn is_checked(run: &JudgedCase, command: &Command) -> bool {
    run.is_plain() && run.signal.is_none() && command.special_prefix(run.args()).is_none()
}

/// None when it ends in an error on this run. The error is a mistake such as an unknown name.
fn holds(
    sandbox: &mut Conditions,
    condition: &Condition,
    command: &Command,
    run: &JudgedCase,
) -> Result<Option<bool>, String> {
    let (before, after, call) = (&run.before, &run.after, Some((command, run.args())));
    let scene = Scene { start: before, before, after, refused: false, saved: &[], call };
    sandbox.holds(condition, &scene).map(Result::ok).map_err(|error| error.to_string())
}
