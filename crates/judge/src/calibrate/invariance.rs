//! Tests of a judge that need no labels: change the question in a way whose effect is known.

use caretcheck_core::{Error, Target};

use super::report::{Invariance, Share};
use crate::Judge;
use crate::brief::Brief;
use crate::controls::control;
use crate::judged_case::JudgedCase;
use crate::judgement::Judgement;
use crate::rename::renamed;
use crate::sampling::CommandCases;
use crate::verdict::{Batch, Verdict};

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
            0 => Some((*at, control(judged_case)?)),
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
