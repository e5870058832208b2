//! One thread's open targets. It runs cases, and holds oracles against them.

use caretcheck_core::{Case, Cursor, Error, OpenTarget, Rejection, Target};
use caretcheck_script::{Conditions, LibrarySpec};
use rustc_hash::FxHashMap;

use crate::observation::Observation;
use crate::oracle::{CheckResult, Context, FollowUp, Oracle};
use crate::subject::Subject;

/// What to run cases on.
pub struct Targets<'a> {
    pub open: &'a OpenTarget<'a>,
    /// The Rhai functions that contracts and laws can call.
    pub helpers: LibrarySpec,
    pub reference: Option<&'a OpenTarget<'a>>,
}

pub(crate) struct Worker<'a> {
    pub target: Box<dyn Target>,
    pub cx: Context<'a>,
    /// While it sweeps, it tracks no hits and runs no follow-ups: both cost more than the case.
    pub sweeping: bool,
    open: &'a OpenTarget<'a>,
    /// The same target again, opened at the first sweep.
    untracked: Option<Box<dyn Target>>,
    reference: Option<Box<dyn Target>>,
    any_requires: bool,
    /// The results so far in this chunk. None for a case that could not be run.
    known: FxHashMap<FollowUp, Option<Observation>>,
}

/// What some oracles made of some observations.
pub(crate) struct Checked {
    /// For each oracle, one for each observation.
    pub results: Vec<Vec<CheckResult>>,
    /// The follow-ups on the target itself that left no state, which may be findings of their own.
    pub failed_follow_ups: Vec<Observation>,
}

impl<'a> Worker<'a> {
    /// Makes the worker in `slot` ready for `subject`, and opens it first if there is none.
    pub(crate) fn begin<'s>(
        slot: &'s mut Option<Self>,
        targets: &Targets<'a>,
        subjects: &'a [Subject],
        subject: &'a Subject,
    ) -> Result<&'s mut Self, Error> {
        let worker = match slot {
            Some(worker) => worker,
            None => slot.insert(Self::open(targets, subjects, subject)?),
        };
        (worker.cx.subject, worker.sweeping) = (subject, false);
        // Results must not depend on which chunks this worker happened to get before.
        worker.known.clear();
        Ok(worker)
    }

    fn open(
        targets: &Targets<'a>,
        all: &'a [Subject],
        subject: &'a Subject,
    ) -> Result<Self, Error> {
        let mut target = (targets.open)()?;
        target.track_hits();
        let reference = targets.reference.map(|open| open()).transpose()?;
        let (mut abilities, mut reference_name) = (target.abilities().clone(), String::new());
        if let Some(other) = reference.as_ref().map(|reference| reference.abilities()) {
            reference_name.clone_from(&other.name);
            abilities.selections &= other.selections;
            abilities.several_carets &= other.several_carets;
            abilities.forbidden.push_str(&other.forbidden);
            if other.cursor == Cursor::OnCharacter {
                abilities.cursor = other.cursor;
            }
        }
        let cx = Context {
            subject,
            subjects: all.iter().map(|subject| (&*subject.command.name, subject)).collect(),
            abilities,
            reference_name,
            conditions: Conditions::new(&targets.helpers)?,
            compiled: FxHashMap::default(),
            compiled_changes: FxHashMap::default(),
        };
        Ok(Self {
            target,
            cx,
            sweeping: false,
            open: targets.open,
            untracked: None,
            reference,
            any_requires: all.iter().any(|subject| !subject.command.requires.is_empty()),
            known: FxHashMap::default(),
        })
    }

    /// Sweeping pays only where a case costs about as little as making it does.
    pub(crate) fn can_sweep(&self) -> bool {
        self.cx.abilities.in_process && self.reference.is_none()
    }

    /// How many hangs to allow before giving up on a batch. It is lower for editors, where each one
    /// costs a timeout and a restart.
    pub(crate) fn most_hangs(&self) -> u64 {
        if self.cx.abilities.cheap_hangs { 8 } else { 2 }
    }

    /// Whether the first step of `case` meets its command's `@requires`.
    pub(crate) fn may_start(&mut self, case: &Case) -> Result<bool, Error> {
        match case.steps.first() {
            Some(step) if self.any_requires => self.cx.may_run(step, &case.start),
            first => Ok(first.is_some()),
        }
    }

    /// Runs cases up to the first that hangs, and leaves the rest in `cases`. One whose steps break
    /// a `@requires` counts as rejected.
    pub(crate) fn observe(
        &mut self,
        cases: &mut Vec<Case>,
    ) -> Result<Vec<Result<Observation, Rejection>>, Error> {
        let target = match &mut self.untracked {
            _ if !self.sweeping => &mut self.target,
            Some(target) => target,
            unopened => unopened.insert((self.open)()?),
        };
        let mut results = observe_on(target.as_mut(), cases)?;
        if self.any_requires {
            for result in &mut results {
                if let Ok(seen) = result
                    && !self.meets_requirements(seen)?
                {
                    *result = Err(Rejection::of_start("its @requires does not hold"));
                }
            }
        }
        Ok(results)
    }

    fn meets_requirements(&mut self, seen: &Observation) -> Result<bool, Error> {
        for (index, step) in seen.case().steps.iter().enumerate() {
            if !self.cx.may_run(step, seen.trace().before(index))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Keeps these results, so that no oracle has their cases run again.
    pub(crate) fn remember(&mut self, seen: &[Observation]) {
        for seen in seen {
            let case = FollowUp::Run(seen.case().clone());
            self.known.entry(case).or_insert_with(|| Some(seen.clone()));
        }
    }

    pub(crate) fn check(
        &mut self,
        oracles: &[Box<dyn Oracle>],
        seen: &[Observation],
    ) -> Result<Checked, Error> {
        let mut wanted: Vec<Vec<FollowUp>> = Vec::new();
        if !self.sweeping {
            for oracle in oracles {
                for seen in seen {
                    wanted.push(oracle.follow_ups(seen, &mut self.cx)?);
                }
            }
        }
        if wanted.iter().any(|follow_ups| !follow_ups.is_empty()) {
            self.remember(seen);
        }
        let failed_follow_ups = self.run_follow_ups(wanted.iter().flatten())?;

        let (mut wanted, mut results) = (wanted.iter(), Vec::new());
        let completed =
            |follow_up| self.known[follow_up].as_ref().filter(|it| it.after().is_some());
        for oracle in oracles {
            let decide = |seen| {
                let more: Option<Vec<_>> =
                    wanted.next().into_iter().flatten().map(completed).collect();
                more.map_or(Ok(CheckResult::NotApplicable), |more| {
                    oracle.decide(seen, &more, &mut self.cx)
                })
            };
            results.push(seen.iter().map(decide).collect::<Result<_, _>>()?);
        }
        Ok(Checked { results, failed_follow_ups })
    }

    /// Runs those that have no result yet. Gives the runs on the target itself that left no state.
    fn run_follow_ups<'f>(
        &mut self,
        wanted: impl Iterator<Item = &'f FollowUp>,
    ) -> Result<Vec<Observation>, Error> {
        let (mut own, mut theirs, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for follow_up in wanted {
            if !self.known.contains_key(follow_up) {
                self.known.insert(follow_up.clone(), None);
                match follow_up {
                    FollowUp::Run(case) | FollowUp::Rerun(case) => {
                        own.push((follow_up, case.clone()))
                    }
                    FollowUp::OnReference(case) => theirs.push((follow_up, case.clone())),
                }
            }
        }
        for (batch, on_reference) in [(own, false), (theirs, true)] {
            let (mut follow_ups, mut cases): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let mut hangs = 0;
            while !cases.is_empty() && hangs < self.most_hangs() {
                let results = match &mut self.reference {
                    Some(reference) if on_reference => observe_on(reference.as_mut(), &mut cases)?,
                    _ => self.observe(&mut cases)?,
                };
                for (follow_up, result) in follow_ups.drain(..results.len()).zip(results) {
                    let Ok(seen) = result else { continue };
                    hangs += u64::from(seen.trace().hung());
                    if !on_reference && seen.after().is_none() {
                        failed.push(seen.clone());
                    }
                    self.known.insert(follow_up.clone(), Some(seen));
                }
            }
        }
        Ok(failed)
    }
}

fn observe_on(
    target: &mut dyn Target,
    cases: &mut Vec<Case>,
) -> Result<Vec<Result<Observation, Rejection>>, Error> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let traces = target.run(cases)?;
    if traces.is_empty() || traces.len() > cases.len() {
        let name = &target.abilities().name;
        return Err(Error::new(format!("{name} did not give one result for each case")));
    }
    let observation = |(case, trace): (Case, Result<_, _>)| {
        Observation::new(case, trace?).ok_or_else(|| Rejection::of_start("no step ran"))
    };
    Ok(cases.drain(..traces.len()).zip(traces).map(observation).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use caretcheck_core::{Buffer, Command, RustTarget};

    use super::*;
    use crate::oracle::oracles_of;
    use crate::testing::observed;

    /// Checking these laws on one run, and then again, takes `expected` further runs of the command.
    #[track_caller]
    fn check(laws: &str, expected: usize) {
        let subjects = [Subject::new(Command::new("it", &[], laws).unwrap())];
        let (runs, mut target) = (Arc::new(AtomicUsize::new(0)), RustTarget::<Buffer>::default());
        let counter = runs.clone();
        target.add(subjects[0].command.clone(), move |_, _| {
            counter.fetch_add(1, Ordering::Relaxed);
            Ok(())
        });
        let open = || Ok(Box::new(target.clone()) as Box<dyn Target>);
        let targets = Targets { open: &open, helpers: LibrarySpec::default(), reference: None };
        let mut worker = Worker::open(&targets, &subjects, &subjects[0]).unwrap();
        let (oracles, seen) = (oracles_of(&subjects[0]).unwrap(), [observed("é|a\n", "é|a\n")]);
        for _ in 0..2 {
            let results = worker.check(&oracles, &seen).unwrap().results;
            assert!(results.iter().flatten().all(|result| matches!(result, CheckResult::Held)));
        }
        assert_eq!(runs.load(Ordering::Relaxed), expected);
    }

    #[test]
    fn no_case_is_run_twice_to_check_a_law() {
        check("@law graphemes", 0);
        check("@law crlf\n@law multibyte\n@law crlf if true", 2);
        // Running it again is what this law is about.
        check("@law deterministic", 1);
    }
}
