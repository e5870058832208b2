//! Gets from the search what is put before a judge.

use std::collections::{BTreeMap, HashSet};

use caretcheck_audit::{Contract, Examined, Searched};
use caretcheck_core::{Abilities, CLIPBOARD, Case, Command, Error, Globs, Target, run_all};
use caretcheck_script::Conditions;
use caretcheck_search::{DEFAULT_CASES, Observation, Options, Subject, Targets, search};

use crate::brief::{Brief, runs_once_for_each_caret};
use crate::contracts::may_break;
use crate::judged_case::JudgedCase;
use crate::rename::renamed;
use crate::siblings::{Sibling, siblings};

/// Of the user's own tests, at most so many are run in other letters, to make controls of.
const MOST_RENAMED: usize = 16;
/// So many commands usually share a request, which leaves no second one to read a cached preamble.
const IN_ONE_REQUEST: usize = 2;

/// A search that has been run, and can be run again with other checks.
pub(crate) struct Sampler<'a> {
    /// Without the reference.
    pub targets: Targets<'a>,
    pub abilities: Abilities,
    /// The cases of the user's own tests, by command. The judge is shown all of them.
    given: &'a BTreeMap<String, Vec<Case>>,
    pub options: &'a Options,
    /// Where siblings are looked for: the whole package, or else the chosen commands.
    package: Vec<Command>,
    is_for_many: bool,
}

pub(crate) struct CommandCases {
    pub command: Command,
    /// As [`Examined::has_finding`].
    pub has_finding: bool,
    pub siblings: Vec<Sibling>,
    /// The unusual ones first, then the smallest.
    pub picked: Vec<JudgedCase>,
    /// More runs of the search, random ones first, to make controls of and to try contracts on.
    pub kept: Vec<JudgedCase>,
}

/// A contract, and its smallest violation. The error says why it could not be checked.
pub(crate) type Checked = (Contract, Result<Option<JudgedCase>, String>);

impl<'a> Sampler<'a> {
    pub(crate) fn new(
        &Searched { targets, options, given, examined }: &Searched<'a>,
    ) -> Result<Self, Error> {
        let mut target = (targets.open)()?;
        // An editor that has loaded nothing has no package to list.
        let package = target.commands(&Globs { only_loaded: true, ..Globs::default() });
        let chosen = |_| examined.iter().map(|it| it.command.clone()).collect();
        Ok(Self {
            targets: Targets {
                open: targets.open,
                helpers: targets.helpers.clone(),
                reference: None,
            },
            abilities: target.abilities().clone(),
            given,
            options,
            package: package.unwrap_or_else(chosen),
            is_for_many: examined.len() > IN_ONE_REQUEST,
        })
    }

    pub(crate) fn brief(&self, context: &[String]) -> Brief {
        let mut brief = Brief::new(&self.abilities, context);
        brief.is_for_many = self.is_for_many;
        match self.options.material.languages.iter().find(|it| it.is_from_setup) {
            Some(language) => brief.in_language(&language.name),
            None => brief,
        }
    }

    pub(crate) fn commands(&self, examined: &[Examined]) -> Result<Vec<CommandCases>, Error> {
        let mut target = (self.targets.open)()?;
        examined.iter().map(|it| self.command(it, target.as_mut())).collect()
    }

    fn command(&self, examined: &Examined, target: &mut dyn Target) -> Result<CommandCases, Error> {
        let (command, mut given) = (&examined.command, Vec::new());
        if let Some(cases) = self.given.get(&command.name) {
            let runs = cases.iter().zip(run_all(target, cases)?);
            given.extend(
                runs.filter_map(|(case, trace)| Observation::new(case.clone(), trace.ok()?)),
            );
        }
        // What carets do to each other by caretcheck's rule is no fault of the command.
        let is_fair = |seen: &&Observation| {
            seen.case().start.others().is_empty() || !runs_once_for_each_caret(&self.abilities)
        };
        let mut picks: Vec<Observation> = examined.picks.iter().filter(is_fair).cloned().collect();
        if given.is_empty() && !speaks_of_clipboard(command) {
            drop_idle_clipboards(&mut picks, target)?;
        }
        let judged_case = |seen: &Observation| JudgedCase::new(seen, &self.abilities.side);
        let is_own = |seen: &&Observation| seen.step().command() == Some(&command.name);
        let mut known = HashSet::new();
        let own =
            picks.iter().chain(&given).filter(is_own).filter(|seen| known.insert(seen.case()));
        let picked: Vec<JudgedCase> = own.filter_map(judged_case).collect();
        let mut kept: Vec<JudgedCase> =
            examined.kept.iter().filter(is_fair).filter_map(judged_case).collect();
        if !given.is_empty() {
            for run in picked.iter().step_by(picked.len().div_ceil(MOST_RENAMED).max(1)) {
                kept.extend(renamed(run, target)?);
            }
        }
        let siblings = siblings(command, &self.package);
        Ok(CommandCases {
            command: command.clone(),
            has_finding: examined.has_finding,
            siblings,
            picked,
            kept,
        })
    }

    /// Finds and shrinks the violations of each command's contracts. An editor's are looked for among
    /// the runs that the search kept. In this process, running its cases again costs less than keeping them.
    pub(crate) fn try_contracts(
        &self,
        all: Vec<(&CommandCases, Vec<Contract>)>,
        sandbox: &mut Conditions,
    ) -> Result<Vec<Vec<Checked>>, Error> {
        let bare = |(shown, contracts): &(&CommandCases, Vec<Contract>)| {
            let mut given = self.given.get(&shown.command.name).cloned().unwrap_or_default();
            if !self.abilities.in_process {
                let runs = contracts.iter().flat_map(|it| may_break(it, shown, sandbox));
                given.extend(runs.map(|run| run.case().clone()));
            }
            Subject { given, ..Subject::unchecked(shown.command.clone()) }
        };
        let bare: Vec<Subject> = all.iter().map(bare).collect();
        let untried = |contracts: &[Contract]| {
            contracts.iter().map(|contract| (contract.clone(), Ok(None))).collect()
        };
        let mut checks: Vec<Vec<Checked>> =
            all.iter().map(|(_, contracts)| untried(contracts)).collect();
        let results = loop {
            let subject = |(bare, checks): (&Subject, &Vec<Checked>)| {
                let usable = checks.iter().filter(|(_, checked)| checked.is_ok());
                Subject {
                    rules: usable.map(|(contract, _)| contract.rule()).collect(),
                    ..bare.clone()
                }
            };
            let subjects = bare.iter().zip(&checks).map(subject).filter(|it| {
                !it.rules.is_empty() && (self.abilities.in_process || !it.given.is_empty())
            });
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
        for (Subject { command, .. }, checks) in bare.iter().zip(&mut checks) {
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

    fn quiet(&self) -> Options {
        let cases =
            if self.abilities.in_process { self.options.cases.unwrap_or(DEFAULT_CASES) } else { 0 };
        Options {
            cases: Some(cases),
            time: None,
            shard: None,
            picks: 0,
            keeps_runs: false,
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
