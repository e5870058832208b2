//! A case gives the same whatever ran before it, and a step the same whatever follows it.

use caretcheck_core::{Case, Error, Event, Target, run_all};

use super::{CaseResult, Check, CheckStatus, agree, show_case, show_result};

/// `seen` holds the cases that `target` has run, in that order.
pub(super) fn checks(
    target: &mut dyn Target,
    open: &dyn Fn() -> Result<Box<dyn Target>, Error>,
    seen: &[(Case, CaseResult)],
) -> Result<[Check; 2], Error> {
    let seen: Vec<_> = seen.iter().filter(|(_, result)| result.is_ok()).collect();
    let acted = seen
        .iter()
        .copied()
        .filter(|(_, result)| result.as_ref().is_ok_and(|trace| *trace.before(1) != trace.start));
    let acted: Vec<_> = acted.collect();
    let statuses = if acted.is_empty() {
        [(); 2].map(|()| CheckStatus::Unchecked("no command changed anything".into()))
    } else {
        [any_order(target, open, &seen)?, later_steps(target, &acted)?]
    };
    let [order, steps] = statuses;
    Ok([
        Check { name: "cases in any order", status: order },
        Check { name: "several steps", status: steps },
    ])
}

/// Backward in a new process, then in the old one with the cases of each command together.
fn any_order(
    target: &mut dyn Target,
    open: &dyn Fn() -> Result<Box<dyn Target>, Error>,
    seen: &[&(Case, CaseResult)],
) -> Result<CheckStatus, Error> {
    let mut fresh = open()?;
    let backward: Vec<_> = seen.iter().copied().rev().collect();
    let mut by_command = seen.to_vec();
    by_command.sort_by_key(|(case, _)| case.steps[0].command());
    let failure = match first_difference(&mut *fresh, &backward)? {
        None => first_difference(target, &by_command)?,
        failure => failure,
    };
    fresh.finish()?;
    let mut events = fresh.take_events().into_iter().chain(target.take_events());
    let death = events.find(|event| matches!(event, Event::Death(_)));
    Ok(failure.or(death.map(|it| it.to_string())).map_or(CheckStatus::Passed, CheckStatus::Failed))
}

fn first_difference(
    target: &mut dyn Target,
    seen: &[&(Case, CaseResult)],
) -> Result<Option<String>, Error> {
    let cases: Vec<Case> = seen.iter().map(|(case, _)| case.clone()).collect();
    let results = run_all(target, &cases)?;
    let mut pairs = seen.iter().zip(&results);
    let Some(((case, first), again)) = pairs.find(|((_, first), again)| !agree(first, again))
    else {
        return Ok(None);
    };
    let start = first.as_ref().map_or(&case.start, |trace| &trace.start);
    Ok(Some(format!(
        "{}\ngave {},\nand after other cases {}.\n\
         Something is left over from earlier cases; if the command is random, --exclude it",
        show_case(case),
        show_result(first, start),
        show_result(again, start)
    )))
}

/// Takes each step twice. A result that shares memory with the editor would show the second one.
fn later_steps(
    target: &mut dyn Target,
    seen: &[&(Case, CaseResult)],
) -> Result<CheckStatus, Error> {
    let twice = |(case, _): &&(Case, CaseResult)| {
        Case::new(case.start.clone(), [&case.steps[..], &case.steps].concat())
    };
    let cases: Vec<Case> = seen.iter().map(twice).collect();
    let mut went_on = false;
    for ((case, (_, alone)), result) in cases.iter().zip(seen).zip(run_all(target, &cases)?) {
        // The first step may have led to a mode in which the second is rejected.
        let Ok(mut trace) = result else { continue };
        went_on |= trace.before(2) != trace.before(1);
        trace.outcomes.truncate(1);
        let (start, first) = (trace.start.clone(), Ok(trace));
        if !agree(alone, &first) {
            return Ok(CheckStatus::Failed(format!(
                "the first step of {}\ngives {},\nbut alone it gave {}",
                show_case(case),
                show_result(&first, &start),
                show_result(alone, &start)
            )));
        }
    }
    if !went_on {
        return Ok(CheckStatus::Unchecked("no second step went on from its first".into()));
    }
    Ok(CheckStatus::Passed)
}
