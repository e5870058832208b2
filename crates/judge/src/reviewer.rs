//! A judge as the reviewer of an audit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use caretcheck_audit::report::{Discarded, FindingEntry, Gap, JudgeReport};
use caretcheck_audit::{ContractFile, Review, Reviewer, Searched};
use caretcheck_core::Error;

use crate::brief::Brief;
use crate::dispatch::INTERRUPTED;
use crate::judgement::{Judgement, Suspect};
use crate::rounds::{Rounds, later_rounds};
use crate::sampling::{CommandCases, Sampler};
use crate::{Judge, Plan, Unjudged, cache};

/// Saved answers are of use only if the same cases come up again, so a judge's seed is not random.
pub const SEED: u64 = 0;

/// So many commands go through all the rounds together. A budget that runs out then leaves the
/// earlier ones finished, and not every one half done.
const GROUP: usize = 16;

pub struct JudgeReviewer<'a> {
    pub judge: Judge,
    pub plan: Plan,
    /// Is told how many commands are done, and how many there are.
    pub progress: &'a dyn Fn(usize, usize),
}

impl Reviewer for JudgeReviewer<'_> {
    fn cases(&self) -> usize {
        self.plan.cases
    }

    fn is_dry_run(&self) -> bool {
        self.judge.options().dry_run
    }

    fn folder_of_searches(&self) -> Option<PathBuf> {
        let is_kept = self.judge.works_in_rounds() && !self.is_dry_run();
        is_kept.then(|| cache::searches(&self.judge.options().cache))
    }

    fn is_fresh(&self) -> bool {
        self.judge.options().fresh
    }

    fn review(
        &mut self,
        searched: &Searched,
        contracts: &mut ContractFile,
    ) -> Result<Review, Error> {
        let sampler = Sampler::new(searched)?;
        let brief = sampler.brief(&self.plan.context);
        let (mut judgements, mut saved_contracts) = (Vec::new(), 0);
        for group in searched.examined.chunks(GROUP) {
            (self.progress)(judgements.len(), searched.examined.len());
            let commands = sampler.commands(group)?;
            let judged = judge_commands(
                &mut self.judge,
                &self.plan,
                &brief,
                &sampler,
                &commands,
                Some(contracts),
            )?;
            for (CommandCases { command, .. }, mut judgement) in commands.iter().zip(judged) {
                if self.judge.is_interrupted() {
                    // The search for violations may have been cut short, so nothing is known to hold.
                    judgement.leave(Unjudged::NoReply(INTERRUPTED.into()));
                } else if let (Some(new), false) = (judgement.contracts.take(), self.is_dry_run()) {
                    saved_contracts += new.len();
                    contracts.add(command, new)?;
                }
                judgements.push(judgement);
            }
        }
        let contracts_file = contracts.path().display().to_string();
        let report =
            JudgeReport { saved_contracts, contracts_file, ..report(&self.judge, &judgements) };
        let cases_judged = |judgement: &Judgement| {
            let is_settled = judgement.unjudged.is_empty() && !report.controls.discredit();
            (judgement.command.clone(), is_settled.then_some(judgement.judged))
        };
        Ok(Review {
            findings: judgements.iter().flat_map(|it| &it.suspects).map(Suspect::finding).collect(),
            cases_judged: judgements.iter().map(cases_judged).collect(),
            report,
        })
    }
}

fn report(judge: &Judge, judgements: &[Judgement]) -> JudgeReport {
    let (mut report, mut unjudged) = (JudgeReport::default(), BTreeMap::new());
    for judgement in judgements {
        let command = || judgement.command.clone();
        judgement.add_unjudged_to(&mut unjudged);
        report.judged += judgement.judged;
        report.controls += judgement.controls;
        report.passed_controls_of.extend((judgement.controls.passed > 0).then(command));
        report
            .dismissed
            .extend(judgement.dismissed.iter().map(|it| FindingEntry::of(&it.finding())));
        for (about, example) in &judgement.gaps {
            report.gaps.push(Gap {
                command: command(),
                about: about.clone(),
                example: example.summary(),
            });
        }
        for (quote, reason) in judgement.discarded.iter().cloned() {
            report.discarded_contracts.push(Discarded { command: command(), quote, reason });
        }
    }
    JudgeReport { account: judge.account(&unjudged), ..report }
}

pub(crate) fn judge_commands(
    judge: &mut Judge,
    plan: &Plan,
    brief: &Brief,
    sampler: &Sampler,
    commands: &[CommandCases],
    contracts: Option<&ContractFile>,
) -> Result<Vec<Judgement>, Error> {
    let judgements = Rounds::new(judge, plan, brief, commands).run(sampler, contracts)?;
    if judge.options().dry_run {
        let open = commands
            .iter()
            .zip(&judgements)
            .filter(|(_, judgement)| !judgement.unjudged.is_empty());
        open.for_each(|(shown, _)| judge.foresee(later_rounds(brief, plan, shown)));
    }
    Ok(judgements)
}
