//! Tests of a judge that need no labels: change the question in a way whose effect is known.

use caretcheck_core::{Case, Error, State, Step, Target, Value, run_all};
use caretcheck_search::Observation;

use super::report::{Invariance, Share};
use crate::brief::Brief;
use crate::judged_case::JudgedCase;
use crate::judgement::Judgement;
use crate::sampling::CommandCases;
use crate::verdict::{Batch, Verdict};
use crate::{Judge, corrupt};

const CASES: usize = 12;

/// Adds what `commands` show. Their cost and their unanswered questions go to `account`.
pub(super) fn measure(
    judge: &mut Judge,
    brief: &Brief,
    commands: &[&CommandCases],
    target: &mut dyn Target,
    invariance: &mut Invariance,
    account: &mut Judgement,
) -> Result<(), Error> {
    let briefs = ["plain", "order", "words", "notation", "corrupt"].map(|name| brief.scoped(name));
    // With each batch, where its cases are in the plain one.
    let (mut batches, mut places) = (Vec::new(), Vec::new());
    for CommandCases { command, picked, .. } in commands {
        let plain: Vec<(usize, JudgedCase)> =
            picked.iter().take(CASES).cloned().enumerate().collect();
        let mut reworded = Vec::new();
        for (at, judged_case) in &plain {
            reworded.extend(renamed(judged_case, target)?.map(|judged_case| (*at, judged_case)));
        }
        // Every other one, or the judge might simply learn that all are wrong.
        let corrupted = plain.iter().filter_map(|(at, judged_case)| match at % 2 {
            0 => Some((*at, corrupt::control(judged_case)?)),
            _ => Some((*at, judged_case.clone())),
        });
        let reversed = plain.iter().rev().cloned().collect();
        let variants = [plain.clone(), reversed, reworded, plain.clone(), corrupted.collect()];
        for ((brief, cases), not_markers) in briefs.iter().zip(variants).zip(["", "", "", "|", ""])
        {
            let (place, judged_cases): (Vec<usize>, _) = cases.into_iter().unzip();
            batches.push(Batch { not_markers, ..Batch::new(brief, command, judged_cases) });
            places.push(place);
        }
    }
    let mut verdicts: Vec<Vec<(usize, Verdict)>> = Vec::new();
    for (answers, place) in judge.ask(&batches)?.into_iter().zip(places) {
        account.cost += answers.cost;
        let answered = place.into_iter().zip(answers.each);
        let answered = answered
            .filter_map(|(at, answer)| Some((at, answer.map_err(|why| account.leave(why)).ok()?)));
        verdicts.push(answered.collect());
    }
    for [plain, order, words, notation, corrupted] in verdicts.as_chunks().0 {
        let first =
            |at: &usize| plain.iter().find(|(place, _)| place == at).map(|(_, verdict)| verdict);
        let survive = |share: &mut Share, again: &[(usize, Verdict)]| {
            for (first, again) in again.iter().filter_map(|(at, again)| Some((first(at)?, again))) {
                share.count(first.objection().is_some() == again.objection().is_some());
            }
        };
        survive(&mut invariance.reordered, order);
        survive(&mut invariance.renamed, words);
        survive(&mut invariance.other_notation, notation);
        for (at, again) in corrupted {
            if at % 2 == 0 && first(at) == Some(&Verdict::Agrees) {
                invariance.corrupted.count(again.objection().is_some());
            }
        }
    }
    Ok(())
}

/// The same case in other letters, if it has any and the command does the same with those.
fn renamed(judged_case: &JudgedCase, target: &mut dyn Target) -> Result<Option<JudgedCase>, Error> {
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
    let case = Case::new(
        state(&judged_case.case().start)?,
        judged_case.case().steps.iter().map(step).collect(),
    );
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
