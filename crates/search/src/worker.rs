//! One thread's open targets. It runs cases, and holds oracles against them.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use caretcheck_core::{Case, Cursor, Error, Event, OpenTarget, Rejection, Target};
use caretcheck_script::{Conditions, LibrarySpec};
use rustc_hash::FxHashMap;

use crate::observation::Observation;
use crate::oracle::{CheckResult, Context, FollowUp, Oracle};
use crate::subject::Subject;

/// A target gets so few cases at a time that it answers in about this long, and can be stopped.
const PORTION_TIME: Duration = Duration::from_millis(200);
const FIRST_PORTION: usize = 4;
/// The reason of a rejection that is the user's own wish.
pub(crate) const UNMET_REQUIREMENT: &str = "its @requires does not hold";

/// When a worker must give up what it is doing.
#[derive(Clone, Default)]
pub(crate) struct Limit {
    pub deadline: Option<Instant>,
    pub stop: Arc<AtomicBool>,
    /// Once this is set, the targets may have been killed.
    pub abort: Arc<AtomicBool>,
}

impl Limit {
    pub(crate) fn is_reached(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// For what a target answers. Once it has been killed, its errors must not cost the report.
    pub(crate) fn unless_aborted<T: Default>(&self, answer: Result<T, Error>) -> Result<T, Error> {
        if self.abort.load(Ordering::Relaxed) { Ok(T::default()) } else { answer }
    }
}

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
    /// While it sweeps, it runs no follow-ups, which cost more than the case.
    pub sweeping: bool,
    is_tracking: bool,
    pub limit: Limit,
    /// How many cases the target and the reference each get at a time.
    portions: [usize; 2],
    open: &'a OpenTarget<'a>,
    /// A target in this process cannot pause its tracking, so it is opened again without.
    untracked: Option<Box<dyn Target>>,
    reference: Option<Box<dyn Target>>,
    /// The editors of the subjects' originals, each opened when it is first needed. Where there is
    /// no reference, they take its place.
    originals: FxHashMap<Option<&'a str>, Box<dyn Target>>,
    any_requires: bool,
    /// The results so far in this chunk. None for a case that could not be run.
    known: FxHashMap<FollowUp, Option<Observation>>,
}

/// What some oracles made of some observations.
#[derive(Default)]
pub(crate) struct Checked {
    /// For each oracle, one for each observation.
    pub results: Vec<Vec<CheckResult>>,
    /// For each oracle, how many observations it wanted follow-ups for.
    pub followed: Vec<u64>,
    /// The follow-ups on the target itself that left no state, which may be findings of their own.
    pub failed_follow_ups: Vec<Observation>,
    /// Why the reference gave no result for some case.
    pub reference_fault: Option<String>,
}

impl<'a> Worker<'a> {
    /// Makes the worker in `slot` ready for `subject`, and opens it first if there is none. None if
    /// that fails because the run was aborted.
    pub(crate) fn begin<'s>(
        slot: &'s mut Option<Self>,
        targets: &Targets<'a>,
        (subjects, index): (&'a [Subject], usize),
        limit: Limit,
    ) -> Result<Option<&'s mut Self>, Error> {
        let worker = match slot {
            Some(worker) => worker,
            None => match Self::open(targets, subjects, &subjects[index]) {
                Err(_) if limit.abort.load(Ordering::Relaxed) => return Ok(None),
                opened => slot.insert(opened?),
            },
        };
        (worker.cx.subject, worker.sweeping) = (&subjects[index], false);
        (worker.limit, worker.portions) = (limit, [FIRST_PORTION; 2]);
        // Results must not depend on which chunks this worker happened to get before.
        worker.known.clear();
        Ok(Some(worker))
    }

    pub(crate) fn finish(worker: Option<Self>) -> Result<(), Error> {
        let Some(Self { target, reference, limit, .. }) = worker else { return Ok(()) };
        let mut targets = [target].into_iter().chain(reference);
        limit.unless_aborted(targets.try_for_each(|mut target| target.finish()))
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        let events = self.target.take_events();
        if self.limit.abort.load(Ordering::Relaxed) { Vec::new() } else { events }
    }

    fn open(
        targets: &Targets<'a>,
        all: &'a [Subject],
        subject: &'a Subject,
    ) -> Result<Self, Error> {
        let mut target = (targets.open)()?;
        target.track_hits();
        target.pause_hits(true);
        let reference = targets.reference.map(|open| open()).transpose()?;
        let (mut abilities, mut reference_name) = (target.abilities().clone(), String::new());
        if let Some(other) = reference.as_ref().map(|reference| reference.abilities()) {
            reference_name.clone_from(&other.name);
            abilities.selections &= other.selections;
            abilities.several_carets &= other.several_carets;
            abilities.forbidden.push_str(&other.forbidden);
            if matches!(other.cursor, Cursor::OnCharacter | Cursor::SelectingChar)
                || abilities.cursor == Cursor::BetweenCharacters
            {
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
            is_tracking: false,
            limit: Limit::default(),
            portions: [FIRST_PORTION; 2],
            open: targets.open,
            untracked: None,
            reference,
            originals: FxHashMap::default(),
            any_requires: all.iter().any(|subject| !subject.command.requires.is_empty()),
            known: FxHashMap::default(),
        })
    }

    /// Whether the next cases tell which lines they reach.
    pub(crate) fn track_hits(&mut self, is_tracking: bool) {
        self.is_tracking = is_tracking;
        self.target.pause_hits(!is_tracking);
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

    /// Runs cases up to the first that hangs or until the limit is reached, and leaves the rest in `cases`.
    pub(crate) fn observe(&mut self, cases: &mut Vec<Case>) -> Result<Vec<Observation>, Error> {
        let mut seen: Vec<Observation> = Vec::new();
        while !cases.is_empty()
            && !self.limit.is_reached()
            && !seen.last().is_some_and(|it| it.trace().hung())
        {
            seen.extend(self.observe_some(cases, false)?.into_iter().flatten());
        }
        Ok(seen)
    }

    /// Runs and removes the first few of `cases`. Only the last of them can have hung. One whose
    /// steps break a `@requires` counts as rejected.
    pub(crate) fn observe_some(
        &mut self,
        cases: &mut Vec<Case>,
        on_reference: bool,
    ) -> Result<Vec<Result<Observation, Rejection>>, Error> {
        let target = match (&mut self.reference, &mut self.untracked) {
            (Some(reference), _) if on_reference => reference,
            (None, _) if on_reference => {
                let editor =
                    self.cx.subject.command.original.as_ref().and_then(|it| it.editor.as_deref());
                match self.originals.entry(editor) {
                    Entry::Occupied(open) => open.into_mut(),
                    Entry::Vacant(slot) => match self.target.open_original(editor) {
                        Ok(opened) => slot.insert(opened),
                        Err(error) => return self.limit.unless_aborted(Err(error)),
                    },
                }
            }
            _ if self.is_tracking || !self.cx.abilities.in_process => &mut self.target,
            (_, Some(target)) => target,
            (_, unopened) => unopened.insert((self.open)()?),
        };
        let (portion, began) = (&mut self.portions[usize::from(on_reference)], Instant::now());
        let results = observe_on(target.as_mut(), cases, *portion);
        let mut results = self.limit.unless_aborted(results)?;
        let fitting = results.len() as f64 * PORTION_TIME.div_duration_f64(began.elapsed());
        *portion = (fitting as usize).clamp(1, portion.saturating_mul(8));
        if self.any_requires && !on_reference {
            for result in &mut results {
                if let Ok(seen) = result
                    && !self.meets_requirements(seen)?
                {
                    *result = Err(Rejection::of_start(UNMET_REQUIREMENT));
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
        self.check_where(oracles, seen, |_, _| true)
    }

    /// Holds an oracle against an observation only where `is_due` is true of their two indices.
    /// All follow-ups go to the target together, since each request to an editor has its cost.
    pub(crate) fn check_where(
        &mut self,
        oracles: &[Box<dyn Oracle>],
        seen: &[Observation],
        is_due: impl Fn(usize, usize) -> bool,
    ) -> Result<Checked, Error> {
        let mut wanted: Vec<Vec<FollowUp>> = Vec::new();
        let mut followed = vec![0; oracles.len()];
        let followed_up = if self.sweeping { &[] } else { oracles };
        for (at, oracle) in followed_up.iter().enumerate() {
            for (index, seen) in seen.iter().enumerate() {
                let follow_ups = match is_due(at, index) {
                    true => oracle.follow_ups(seen, &mut self.cx)?,
                    false => Vec::new(),
                };
                followed[at] += u64::from(!follow_ups.is_empty());
                wanted.push(follow_ups);
            }
        }
        if followed.iter().any(|cases| *cases > 0) {
            self.remember(seen);
        }
        let mut checked = Checked { followed, ..self.run_follow_ups(wanted.iter().flatten())? };

        let mut wanted = wanted.iter();
        let completed =
            |follow_up| self.known[follow_up].as_ref().filter(|it| it.after().is_some());
        for (at, oracle) in oracles.iter().enumerate() {
            let decide = |(index, seen)| {
                let more: Option<Vec<_>> =
                    wanted.next().into_iter().flatten().map(completed).collect();
                more.filter(|_| is_due(at, index)).map_or(Ok(CheckResult::NotApplicable), |more| {
                    oracle.decide(seen, &more, &mut self.cx)
                })
            };
            checked.results.push(seen.iter().enumerate().map(decide).collect::<Result<_, _>>()?);
        }
        Ok(checked)
    }

    /// Runs those that have no result yet. Gives what went wrong with them.
    fn run_follow_ups<'f>(
        &mut self,
        wanted: impl Iterator<Item = &'f FollowUp>,
    ) -> Result<Checked, Error> {
        let (mut own, mut theirs, mut checked) = (Vec::new(), Vec::new(), Checked::default());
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
            while !cases.is_empty() && hangs < self.most_hangs() && !self.limit.is_reached() {
                let results = self.observe_some(&mut cases, on_reference)?;
                for (follow_up, result) in follow_ups.drain(..results.len()).zip(results) {
                    let fault = match &result {
                        Ok(seen) if seen.after().is_some() => None,
                        Ok(seen) => seen.outcome().message(),
                        Err(rejection) => Some(&*rejection.reason),
                    };
                    if let (Some(fault), true) = (fault, on_reference && self.reference.is_some()) {
                        checked.reference_fault.get_or_insert_with(|| fault.into());
                    }
                    let Ok(seen) = result else { continue };
                    hangs += u64::from(seen.trace().hung());
                    if !on_reference && seen.after().is_none() {
                        checked.failed_follow_ups.push(seen.clone());
                    }
                    self.known.insert(follow_up.clone(), Some(seen));
                }
            }
        }
        Ok(checked)
    }
}

fn observe_on(
    target: &mut dyn Target,
    cases: &mut Vec<Case>,
    most: usize,
) -> Result<Vec<Result<Observation, Rejection>>, Error> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let traces = target.run(&cases[..most.min(cases.len())])?;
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
    use std::sync::atomic::AtomicUsize;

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
