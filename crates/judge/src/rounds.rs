//! The rounds of an audit, for several commands at once so that their requests overlap:
//! verdicts on picked cases, contracts, verdicts on their violations, and rechecks of suspects.

use caretcheck_audit::{Contract, ContractFile};
use caretcheck_core::{Command, Error};
use caretcheck_script::Conditions;

use crate::brief::Brief;
use crate::causes::by_cause;
use crate::contracts::{ContractRequest, shared_objection, vet};
use crate::controls::controls;
use crate::judge::Questions;
use crate::judged_case::JudgedCase;
use crate::judgement::{Judgement, Suspect};
use crate::recheck::{Recheck, consistency};
use crate::sampling::{CommandCases, Sampler};
use crate::verdict::{Batch, Verdict};
use crate::{Judge, Usage};

/// A longer list tires a model, and may not fit a local one's context.
const LARGEST_BATCH: usize = 48;
const CONTROLS_IN_A_BATCH: usize = 2;
/// Documentation that leaves more than one case in this many open is too vague for a contract.
const OPEN_ONE_IN: usize = 4;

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
    /// Whether an editor's command gets contracts even where they are unlikely to find anything.
    pub contracts_for_all: bool,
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
        let mut tried = self.try_contracts(sampler, file, &verdicts, &mut sandbox)?;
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
        verdicts: &[Vec<(JudgedCase, Verdict)>],
        sandbox: &mut Conditions,
    ) -> Result<Vec<TriedContracts>, Error> {
        let saved = |command: &Command| file?.saved(command);
        // A few given tests are too little to try a new contract on.
        let wanted = self.plan.write_contracts && sampler.options.cases != Some(0);
        let for_all = self.plan.contracts_for_all || sampler.abilities.in_process;
        let promising = self.commands.iter().zip(verdicts);
        let promising = promising.filter(|(shown, verdicts)| promises_more(shown, verdicts));
        let promising: Vec<&str> = promising.map(|(shown, _)| &*shown.command.name).collect();
        let is_due = |CommandCases { command, picked, .. }: &&CommandCases| {
            wanted
                && (for_all || promising.contains(&&*command.name))
                && ContractRequest::is_worth_asking(command)
                && !picked.is_empty()
                && saved(command).is_none()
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
            admitted.push((shown, contracts));
            all.push(tried);
        }
        for (at, checked) in sampler.try_contracts(admitted, sandbox)?.into_iter().enumerate() {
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
            let suspects: Vec<_> = causes.values().map(|suspect| &suspect.judged_case).collect();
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
            for (index, (cause, suspect)) in causes.into_iter().enumerate() {
                match consistency(votes, index)
                    .map(|consistency| Suspect { consistency, ..suspect })
                {
                    Ok(upheld) if upheld.consistency >= self.plan.threshold => {
                        judgement.suspects.push(upheld)
                    }
                    Ok(dismissed) => {
                        judgement.dismissed.push(dismissed);
                        continue;
                    }
                    Err(why) => judgement.leave(why),
                }
                closed[at].push(cause);
            }
        }
        Ok(())
    }
}

/// Whether a contract may find what the picked cases did not: the judge has read them all, none is
/// suspect, the search found nothing, and the documentation decided most.
fn promises_more(shown: &CommandCases, verdicts: &[(JudgedCase, Verdict)]) -> bool {
    let open = verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Silent(_)));
    !shown.has_finding
        && verdicts.len() == shown.picked.len()
        && verdicts.iter().all(|(_, verdict)| verdict.objection().is_none())
        && open.count() * OPEN_ONE_IN <= verdicts.len()
}

/// The picked cases, with a few corrupted ones among them.
fn first_batches<'a>(brief: &'a Brief, shown: &'a CommandCases) -> Vec<Batch<'a>> {
    let CommandCases { command, siblings, picked, kept, .. } = shown;
    let batches = picked.len().div_ceil(LARGEST_BATCH).max(1);
    let mut controls = controls(picked, kept, batches * CONTROLS_IN_A_BATCH).into_iter();
    let batch = |cases: &[JudgedCase]| {
        let mut batch = Batch { siblings, ..Batch::new(brief, command, cases.to_vec()) };
        for control in controls.by_ref().take(CONTROLS_IN_A_BATCH) {
            // Cases come by size, so a control out of that order would show.
            let at = batch.judged_cases.iter().filter(|it| it.size() <= control.size()).count();
            batch.controls.iter_mut().filter(|index| **index >= at).for_each(|index| *index += 1);
            batch.controls.push(at);
            batch.judged_cases.insert(at, control);
        }
        batch
    };
    picked.chunks(picked.len().div_ceil(batches).max(1)).map(batch).collect()
}

/// What the later rounds would cost if this command had violations and a suspect.
pub(crate) fn later_rounds(brief: &Brief, plan: &Plan, shown: &CommandCases) -> Usage {
    let (command, some) = (&shown.command, shown.picked.iter().take(1));
    let open: Vec<usize> = (0..some.len()).collect();
    let confirmation = Batch::new(brief, command, some.clone().cloned().collect()).prompt(&open, 1);
    let recheck =
        |pass| Recheck { brief, command, suspects: some.clone().collect(), pass }.prompt(&open, 1);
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
