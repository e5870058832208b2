//! The same run in other letters.

use caretcheck_core::{Case, Error, State, Step, Target, Value, run_all};
use caretcheck_search::Observation;

use crate::judged_case::JudgedCase;

/// The same case in other letters, if it has any and the command does the same with those.
pub(crate) fn renamed(
    judged_case: &JudgedCase,
    target: &mut dyn Target,
) -> Result<Option<JudgedCase>, Error> {
    let state = |state: &State| {
        let side = state.side.iter().map(|(key, side)| (key, rename_value(side))).collect();
        state
            .rewritten(rename(state.text()), |position| position)
            .map(|state| state.with_side(side))
    };
    let step = |step: &Step| match step {
        Step::Run { name, args } => {
            Step::run(name.clone(), args.iter().map(rename_value).collect())
        }
        other => other.clone(),
    };
    let case = Case {
        start: state(&judged_case.case().start)?,
        steps: judged_case.case().steps.iter().map(step).collect(),
        ..judged_case.case().clone()
    };
    let after = state(&judged_case.after)?;
    let same = |run: &JudgedCase| {
        run.after == after && run.signal.is_some() == judged_case.signal.is_some()
    };
    let trace = run_all(target, std::slice::from_ref(&case))?.remove(0).ok();
    let seen = trace.and_then(|trace| Observation::new(case, trace));
    let run = seen.and_then(|seen| JudgedCase::new(&seen, &target.abilities().side));
    Ok(run.filter(|run| run.case() != judged_case.case() && same(run)))
}

/// Each ASCII letter becomes the next.
fn rename(text: &str) -> String {
    let next = |c| match c {
        'z' => 'a',
        'Z' => 'A',
        'a'..='y' | 'A'..='Y' => char::from(c as u8 + 1),
        _ => c,
    };
    text.chars().map(next).collect()
}

fn rename_value(value: &Value) -> Value {
    value.as_text().map_or_else(|| value.clone(), |text| Value::Text(rename(text)))
}
