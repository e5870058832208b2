//! The rounds of an audit, for several commands at once so that their requests overlap:
//! verdicts on picked cases, contracts, verdicts on their violations, and rechecks of suspects.

use std::collections::BTreeMap;

use caretcheck_audit::{Contract, ContractFile};
use caretcheck_core::{Command, Error, stable_hash};
use caretcheck_script::Conditions;

use crate::brief::Brief;
use crate::contracts::{ContractRequest, shared_objection, vet};
use crate::judge::Questions;
use crate::judged_case::JudgedCase;
use crate::judgement::{Judgement, Suspect};
use crate::recheck::{Recheck, consistency};
use crate::sampling::{CommandCases, Sampler};
use crate::verdict::{Batch, Verdict};
use crate::{Judge, Usage, corrupt};

/// A longer list tires a model, and may not fit a local one's context.
const LARGEST_BATCH: usize = 48;
const CONTROLS_IN_A_BATCH: usize = 2;
/// In characters more than a usual case has.
const LONGEST_CONTROL: usize = 20;
/// Of the cases that break one sentence, the smallest are asked about again.
const RECHECKED_PER_CAUSE: usize = 2;

/// How hard a judge is questioned.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The cases shown for each command.
    pub cases: usize,
    /// Texts that the user adds to every prompt.
    pub context: Vec<String>,
    /// How many times each suspect is asked about again, both as it is and negated.
    pub rechecks: usize,
    /// The least consistency of a suspect that is reported.
    pub threshold: f64,
    pub write_contracts: bool,
}

pub(crate) struct Rounds<'a> {
    pub judge: &'a mut Judge,
    pub plan: &'a Plan,
    pub brief: &'a Brief,
    pub commands: &'a [CommandCases],
    /// One for each command.
    judgements: Vec<Judgement>,
}

/// A command's contracts, each with its smallest violation.
#[derive(Default)]
struct TriedContracts {
    contracts: Vec<(Contract, Option<JudgedCase>)>,
    /// Whether the judge has just written them. Saved ones are their owner's to change.
    are_new: bool,
}

impl<'a> Rounds<'a> {
    pub(crate) fn new(
        judge: &'a mut Judge,
        plan: &'a Plan,
        brief: &'a Brief,
        commands: &'a [CommandCases],
    ) -> Self {
        let begin = |shown: &CommandCases| Judgement {
            command: shown.command.name.clone(),
            ..Judgement::default()
        };
        Self { judge, plan, brief, commands, judgements: commands.iter().map(begin).collect() }
    }

    pub(crate) fn run(
        mut self,
        sampler: &Sampler,
        file: Option<&ContractFile>,
    ) -> Result<Vec<Judgement>, Error> {
        let batches = self.commands.iter().map(|shown| first_batches(self.brief, shown));
        let verdicts = self.verdicts(batches.collect())?;
        let mut sandbox = Conditions::new(&sampler.targets.helpers)?;
        let mut tried = self.try_contracts(sampler, file, &mut sandbox)?;
        // A violation gets a second look even when it has passed among many other cases.
        let closer = self.brief.scoped("violations");
        let all = self.commands.iter().zip(&mut tried).zip(&verdicts);
        let batches = all.map(|((CommandCases { command, .. }, tried), verdicts)| {
            let mut unconfirmed: Vec<JudgedCase> = Vec::new();
            for (contract, violation) in &mut tried.contracts {
                match shared_objection(contract, command, verdicts, &mut sandbox) {
                    Some(shared) => *violation = Some(shared.clone()),
                    None => unconfirmed
                        .extend(violation.clone().filter(|new| !unconfirmed.contains(new))),
                }
            }
            vec![Batch::new(&closer, command, unconfirmed)]
        });
        let confirmations = self.verdicts(batches.collect())?;
        let mut closed = vec![Vec::new(); self.commands.len()];
        self.recheck(&verdicts, &mut closed)?;
        self.recheck(&confirmations, &mut closed)?;
        for ((judgement, tried), verdicts) in
            self.judgements.iter_mut().zip(tried).zip(confirmations)
        {
            settle_contracts(judgement, tried, &verdicts);
        }
        Ok(self.judgements)
    }

    /// For each command, the real cases that got a verdict.
    fn verdicts(
        &mut self,
        batches: Vec<Vec<Batch>>,
    ) -> Result<Vec<Vec<(JudgedCase, Verdict)>>, Error> {
        let numbered = batches.into_iter().enumerate();
        let (owners, batches): (Vec<usize>, Vec<Batch>) =
            numbered.flat_map(|(at, own)| own.into_iter().map(move |batch| (at, batch))).unzip();
        let answers = self.judge.ask(&batches)?;
        let mut verdicts = vec![Vec::new(); self.commands.len()];
        for ((at, batch), answers) in owners.into_iter().zip(batches).zip(answers) {
            let judgement = &mut self.judgements[at];
            judgement.cost += answers.cost;
            for (index, (judged_case, answer)) in
                batch.judged_cases.into_iter().zip(answers.each).enumerate()
            {
                match (answer, batch.controls.contains(&index)) {
                    (Ok(verdict), true) => judgement.count_control(&verdict),
                    (Err(_), true) => {}
                    (Err(why), false) => judgement.leave(why),
                    (Ok(verdict), false) => {
                        judgement.judged += 1;
                        if let Verdict::Silent(about) = &verdict {
                            note_gap(judgement, about, &judged_case);
                        }
                        verdicts[at].push((judged_case, verdict));
                    }
                }
            }
        }
        Ok(verdicts)
    }

    fn try_contracts(
        &mut self,
        sampler: &Sampler,
        file: Option<&ContractFile>,
        sandbox: &mut Conditions,
    ) -> Result<Vec<TriedContracts>, Error> {
        let saved = |command: &Command| file?.saved(command);
        // A few given tests are too little to try a new contract on.
        let wanted = self.plan.write_contracts && sampler.options.cases != Some(0);
        let is_due = |CommandCases { command, picked, .. }: &&CommandCases| {
            wanted && !command.doc.is_empty() && !picked.is_empty() && saved(command).is_none()
        };
        let contract_request = |shown: &'a CommandCases| ContractRequest {
            brief: self.brief,
            command: &shown.command,
        };
        let contract_requests: Vec<_> =
            self.commands.iter().filter(is_due).map(contract_request).collect();
        let mut written = self.judge.ask(&contract_requests)?.into_iter();
        let (mut admitted, mut all) = (Vec::new(), Vec::new());
        for (shown, judgement) in self.commands.iter().zip(&mut self.judgements) {
            let mut tried = TriedContracts::default();
            let mut contracts = saved(&shown.command).unwrap_or_default();
            if let Some(answers) = is_due(&shown).then(|| written.next()).flatten() {
                judgement.cost += answers.cost;
                match answers.each.into_iter().next() {
                    Some(Ok(new)) => (contracts, tried.are_new) = (new, true),
                    Some(Err(why)) => judgement.leave(why),
                    None => {}
                }
                contracts.retain(|contract| {
                    let vetted = vet(contract, shown, sandbox);
                    vetted
                        .map_err(|why| judgement.discarded.push((contract.quote.clone(), why)))
                        .is_ok()
                });
            }
            admitted.push((&shown.command, contracts));
            all.push(tried);
        }
        for (at, checked) in sampler.try_contracts(admitted)?.into_iter().enumerate() {
            for (contract, violation) in checked {
                match (violation, file) {
                    (Ok(violation), _) => all[at].contracts.push((contract, violation)),
                    (Err(why), Some(file)) if !all[at].are_new => {
                        return Err(Error::new(why).within(file.path().display()));
                    }
                    (Err(why), _) => self.judgements[at].discarded.push((contract.quote, why)),
                }
            }
        }
        Ok(all)
    }

    /// `closed` has, for each command, the causes that are upheld or still wait for an answer.
    fn recheck(
        &mut self,
        verdicts: &[Vec<(JudgedCase, Verdict)>],
        closed: &mut [Vec<String>],
    ) -> Result<(), Error> {
        let commands = || self.commands.iter().map(|shown| &shown.command);
        let causes: Vec<_> = (commands().zip(verdicts).zip(&*closed))
            .map(|((command, verdicts), closed)| by_cause(command, verdicts, closed))
            .collect();
        let (brief, passes) = (self.brief, 2 * self.plan.rechecks);
        let rechecks = commands().zip(&causes).flat_map(|(command, causes)| {
            let suspects: Vec<_> =
                causes.values().flatten().map(|suspect| &suspect.judged_case).collect();
            (0..passes).map(move |pass| Recheck {
                brief,
                command,
                suspects: suspects.clone(),
                pass,
            })
        });
        let answers = self.judge.ask(&rechecks.collect::<Vec<_>>())?;
        for (at, (causes, votes)) in causes.into_iter().zip(answers.chunks(passes)).enumerate() {
            let judgement = &mut self.judgements[at];
            votes.iter().for_each(|pass| judgement.cost += pass.cost);
            let mut scores = (0..).map(|index| consistency(votes, index));
            for (cause, suspects) in causes {
                let scored = suspects.into_iter().zip(&mut scores);
                let scored: Vec<_> = scored
                    .map(|(suspect, score)| {
                        score.map(|consistency| Suspect { consistency, ..suspect })
                    })
                    .collect();
                let stands = |suspect: &&Suspect| suspect.consistency >= self.plan.threshold;
                if let Some(upheld) = scored.iter().flatten().find(stands) {
                    judgement.suspects.push(upheld.clone());
                } else if let Some(why) = scored.iter().find_map(|suspect| suspect.as_ref().err()) {
                    judgement.leave(why.clone());
                } else {
                    judgement.dismissed.extend(scored.into_iter().flatten());
                    continue;
                }
                closed[at].push(cause);
            }
        }
        Ok(())
    }
}

/// The picked cases, with a few corrupted ones among them.
fn first_batches<'a>(brief: &'a Brief, shown: &'a CommandCases) -> Vec<Batch<'a>> {
    let CommandCases { command, picked, sample, .. } = shown;
    // A control should look like the other cases, and not show one of them with another result.
    let usual = picked.get(picked.len() / 2).map_or(0, |run| run.before.len_chars());
    let mut spare: Vec<&JudgedCase> = sample.iter().chain(picked).collect();
    spare.retain(|run| run.is_plain() && run.signal.is_none());
    spare.sort_by_key(|run| {
        let is_shown = picked.iter().any(|shown| shown.before == run.before);
        let unlike = run.before.len_chars().abs_diff(usual);
        (unlike > LONGEST_CONTROL, is_shown, run.before == run.after, unlike)
    });
    let mut controls = spare.into_iter().filter_map(corrupt::control);
    let size = picked.len().div_ceil(picked.len().div_ceil(LARGEST_BATCH).max(1)).max(1);
    let batch = |cases: &[JudgedCase]| {
        let mut batch = Batch::new(brief, command, cases.to_vec());
        for control in controls.by_ref().take(CONTROLS_IN_A_BATCH) {
            let at =
                1 + (stable_hash(&control.key(command)) % batch.judged_cases.len() as u64) as usize;
            batch.controls.iter_mut().filter(|index| **index >= at).for_each(|index| *index += 1);
            batch.controls.push(at);
            batch.judged_cases.insert(at, control);
        }
        batch
    };
    picked.chunks(size).map(batch).collect()
}

/// What the later rounds would cost if this command had violations and a suspect.
pub(crate) fn later_rounds(brief: &Brief, plan: &Plan, shown: &CommandCases) -> Usage {
    let (command, some) = (&shown.command, shown.picked.iter().take(RECHECKED_PER_CAUSE));
    let open: Vec<usize> = (0..some.len()).collect();
    let confirmation = Batch::new(brief, command, some.clone().cloned().collect()).prompt(&open);
    let recheck =
        |pass| Recheck { brief, command, suspects: some.clone().collect(), pass }.prompt(&open);
    let mut usage = Usage::default();
    for prompt in (0..2 * plan.rechecks).filter_map(recheck).chain(confirmation) {
        usage += Usage::guessed(prompt.tokens(), prompt.likely_reply);
    }
    usage
}

fn note_gap(judgement: &mut Judgement, about: &str, judged_case: &JudgedCase) {
    match judgement.gaps.iter_mut().find(|(known, _)| known == about) {
        Some((_, example)) if judged_case.size() < example.size() => *example = judged_case.clone(),
        Some(_) => {}
        None => judgement.gaps.push((about.to_owned(), judged_case.clone())),
    }
}

/// The smallest suspects for each sentence of the docstring that is not `closed`.
fn by_cause(
    command: &Command,
    verdicts: &[(JudgedCase, Verdict)],
    closed: &[String],
) -> BTreeMap<String, Vec<Suspect>> {
    let mut causes: BTreeMap<String, Vec<Suspect>> = BTreeMap::new();
    for suspect in verdicts
        .iter()
        .filter_map(|(judged_case, verdict)| Suspect::new(judged_case, verdict, command))
    {
        causes.entry(suspect.cause.clone()).or_default().push(suspect);
    }
    causes.retain(|cause, _| !closed.contains(cause));
    for suspects in causes.values_mut() {
        suspects.sort_by_key(|suspect| suspect.judged_case.size());
        suspects.truncate(RECHECKED_PER_CAUSE);
    }
    causes
}

/// A contract is kept only if it holds, or the judge upholds its violation.
fn settle_contracts(
    judgement: &mut Judgement,
    tried: TriedContracts,
    verdicts: &[(JudgedCase, Verdict)],
) {
    let mut kept = Vec::new();
    for (contract, violation) in tried.contracts {
        let is_dismissed = |violation: &JudgedCase| {
            let verdict = verdicts.iter().find(|(judged_case, _)| judged_case == violation);
            verdict.is_some_and(|(_, verdict)| verdict.objection().is_none())
                || judgement.dismissed.iter().any(|suspect| suspect.judged_case == *violation)
        };
        match violation.filter(is_dismissed) {
            None => kept.push(contract),
            Some(violation) => {
                let whose = if tried.are_new { "it" } else { "this saved contract" };
                let why =
                    format!("{whose} rejects {}, which the judge does not", violation.summary());
                judgement.discarded.push((contract.quote, why));
            }
        }
    }
    judgement.contracts = (tried.are_new && judgement.unjudged.is_empty()).then_some(kept);
}
