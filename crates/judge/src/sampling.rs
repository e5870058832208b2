//! Gets from the search what is put before a judge.

use std::collections::{BTreeMap, HashSet};

use caretcheck_audit::{Contract, Searched};
use caretcheck_core::{Abilities, CLIPBOARD, Case, Command, Error, Target, run_all};
use caretcheck_search::{
    CommandResult, DEFAULT_CASES, Observation, Options, Pick, Subject, Targets, search,
};

use crate::judged_case::JudgedCase;

/// How many cases are drawn for a command's sample, and how many of them are kept.
const DRAWN: u64 = 400;
const SAMPLED: usize = 150;

/// A search that has been run, and can be run again with other checks.
pub(crate) struct Sampler<'a> {
    /// Without the reference.
    pub targets: Targets<'a>,
    pub abilities: Abilities,
    /// The cases of the user's own tests, by command. The judge is shown all of them.
    given: &'a BTreeMap<String, Vec<Case>>,
    pub options: &'a Options,
}

pub(crate) struct CommandCases {
    pub command: Command,
    /// The unusual ones first, then the smallest.
    pub picked: Vec<JudgedCase>,
    /// Drawn at random, to make controls of and to try contracts on.
    pub sample: Vec<JudgedCase>,
}

/// A contract, and its smallest violation. The error says why it could not be checked.
pub(crate) type Checked = (Contract, Result<Option<JudgedCase>, String>);

impl<'a> Sampler<'a> {
    pub(crate) fn new(
        &Searched { targets, options, given, .. }: &Searched<'a>,
    ) -> Result<Self, Error> {
        let abilities = (targets.open)()?.abilities().clone();
        let targets =
            Targets { open: targets.open, helpers: targets.helpers.clone(), reference: None };
        Ok(Self { targets, abilities, given, options })
    }

    pub(crate) fn commands(&self, results: &[&CommandResult]) -> Result<Vec<CommandCases>, Error> {
        let subjects: Vec<_> = results.iter().map(|result| self.bare(&result.command)).collect();
        let cases = Some(self.options.cases.map_or(DRAWN, |cases| cases.min(DRAWN)));
        let options = Options { cases, picks: SAMPLED, pick: Pick::Random, ..self.quiet() };
        let samples = search(&self.targets, &subjects, &options, |_| Ok(()))?;
        let mut target = (self.targets.open)()?;
        let judged_case = |seen: &Observation| JudgedCase::new(seen, &self.abilities.side);
        let mut commands = Vec::new();
        for (result, sample) in results.iter().zip(samples) {
            let (name, mut given) = (&result.command.name, Vec::new());
            if let Some(cases) = self.given.get(name) {
                let runs = cases.iter().zip(run_all(target.as_mut(), cases)?);
                given.extend(
                    runs.filter_map(|(case, trace)| Observation::new(case.clone(), trace.ok()?)),
                );
            }
            let unusual = result.unusual.iter().map(|unusual| &unusual.finding.fault);
            let mut picks: Vec<Observation> = unusual.chain(&result.picks).cloned().collect();
            let mut sample = sample.picks;
            if given.is_empty() && !speaks_of_clipboard(&result.command) {
                drop_idle_clipboards(&mut picks, target.as_mut())?;
                drop_idle_clipboards(&mut sample, target.as_mut())?;
            }
            let all = picks.iter().chain(&given);
            let mut known = HashSet::new();
            let own =
                all.filter(|seen| seen.step().command() == Some(name) && known.insert(seen.case()));
            commands.push(CommandCases {
                command: result.command.clone(),
                picked: own.filter_map(judged_case).collect(),
                sample: sample.iter().filter_map(judged_case).collect(),
            });
        }
        Ok(commands)
    }

    /// Searches each command anew for violations of its contracts, and shrinks them.
    pub(crate) fn try_contracts(
        &self,
        all: Vec<(&Command, Vec<Contract>)>,
    ) -> Result<Vec<Vec<Checked>>, Error> {
        let untried = |contracts: &[Contract]| {
            contracts.iter().map(|contract| (contract.clone(), Ok(None))).collect()
        };
        let mut checks: Vec<Vec<Checked>> =
            all.iter().map(|(_, contracts)| untried(contracts)).collect();
        let results = loop {
            let subject = |((command, _), checks): (&(&Command, _), &Vec<Checked>)| {
                let usable = checks.iter().filter(|(_, checked)| checked.is_ok());
                Subject {
                    rules: usable.map(|(contract, _)| contract.rule()).collect(),
                    ..self.bare(command)
                }
            };
            let subjects =
                all.iter().zip(&checks).map(subject).filter(|subject| !subject.rules.is_empty());
            let error = match search(
                &self.targets,
                &subjects.collect::<Vec<_>>(),
                &self.quiet(),
                |_| Ok(()),
            ) {
                Ok(results) => break results,
                Err(error) => error,
            };
            // A mistake in a branch that the sample never took ends the search, which names the code.
            let message = error.to_string();
            let at_fault = checks.iter_mut().flatten().find_map(|(contract, checked)| {
                let rest = message.strip_prefix(&format!("`{}`, ", contract.code))?;
                checked.is_ok().then_some((checked, rest))
            });
            let (checked, why) = at_fault.ok_or(error.clone())?;
            *checked = Err(why.to_owned());
        };
        for ((command, _), checks) in all.iter().zip(&mut checks) {
            let result = results.iter().find(|result| result.command.name == command.name);
            for (contract, checked) in checks.iter_mut().filter(|(_, checked)| checked.is_ok()) {
                let mut violations = result.iter().flat_map(|result| &result.findings);
                let violation = violations.find(|violation| violation.cause == contract.code);
                *checked =
                    Ok(violation
                        .and_then(|found| JudgedCase::new(&found.fault, &self.abilities.side)));
            }
        }
        Ok(checks)
    }

    /// The command with its given cases, and without the checks that have been made already.
    fn bare(&self, command: &Command) -> Subject {
        let given = self.given.get(&command.name).cloned().unwrap_or_default();
        Subject { given, ..Subject::unchecked(command.clone()) }
    }

    fn quiet(&self) -> Options {
        let cases = self.options.cases.or(Some(DEFAULT_CASES));
        Options {
            cases,
            time: None,
            shard: None,
            picks: 0,
            discover: false,
            log: false,
            ..self.options.clone()
        }
    }
}

/// If so, a clipboard that makes no difference may be the very bug.
fn speaks_of_clipboard(command: &Command) -> bool {
    let words = format!("{} {}", command.name, command.doc).to_lowercase();
    ["clip", "kill", "yank", "paste", "cop", "cut", "regist"]
        .iter()
        .any(|word| words.contains(word))
}

/// Takes the clipboard out of the cases that do the same without it: it costs tokens and distracts.
fn drop_idle_clipboards(runs: &mut [Observation], target: &mut dyn Target) -> Result<(), Error> {
    let is_untouched = |seen: &&mut Observation| {
        let given = seen.case().start.side.get(CLIPBOARD);
        given.is_some() && seen.after().is_some_and(|after| after.side.get(CLIPBOARD) == given)
    };
    let runs: Vec<&mut Observation> = runs.iter_mut().filter(is_untouched).collect();
    let without = |seen: &&mut Observation| {
        let Case { start, .. } = seen.case();
        let side = start.side.iter().filter(|(key, _)| *key != CLIPBOARD);
        let side = side.map(|(key, value)| (key, value.clone())).collect();
        Case { start: start.clone().with_side(side), ..seen.case().clone() }
    };
    let cases: Vec<Case> = runs.iter().map(without).collect();
    let traces = run_all(target, &cases)?;
    for ((seen, case), trace) in runs.into_iter().zip(cases).zip(traces) {
        let same = |plain: &Observation| {
            let (old, new) = (seen.outcome(), plain.outcome());
            let states = old.state().zip(new.state());
            plain.case().steps == seen.case().steps
                && old.message() == new.message()
                && states.is_some_and(|(old, new)| old.same_text_and_selections(new))
        };
        if let Some(plain) = trace.ok().and_then(|trace| Observation::new(case, trace)).filter(same)
        {
            *seen = plain;
        }
    }
    Ok(())
}
