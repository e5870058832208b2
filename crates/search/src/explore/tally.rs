//! Adds what a batch of cases showed to its chunk's stats.

use caretcheck_core::{Error, Outcome};
use caretcheck_script::vocabulary::PROPERTIES;

use super::{Explorer, sampling, starved};
use crate::duplicates::keep_clearest;
use crate::generate::Provenance;
use crate::observation::Observation;
use crate::options::Until;
use crate::oracle::{CheckResult, HABIT, ORIGINAL, Oracle, Support};
use crate::outline::kills_one_of_several_words;
use crate::stats::Applied;
use crate::{behaviour, discover};

/// Each relation that nobody declared is tried on this many cases of a chunk.
const LAW_SAMPLE: usize = 160;
const EDITOR_LAW_SAMPLE: usize = 80;
/// After each such part of the sample, those that have failed too often are given up.
const LAW_PORTION: usize = 20;
/// Of one batch.
const MOST_KILLED_TWICE: usize = 8;

impl Explorer<'_, '_> {
    pub(super) fn check(&mut self, seen: &[Observation], tallying: Tallying) -> Result<(), Error> {
        let oracles = &self.task.oracles;
        let suggested = oracles.iter().filter(|oracle| oracle.is_sampled()).count();
        let period = |(oracle, applied): (&dyn Oracle, &Applied)| match tallying {
            _ if !oracle.is_sampled() => Some(1),
            Tallying::Replayed => Some(1),
            Tallying::Counted(_) if !self.worker.sweeping => {
                sampling::period(*applied, oracle.support(*applied), suggested, self.is_first_chunk)
            }
            _ => None,
        };
        let periods: Vec<_> =
            oracles.iter().map(AsRef::as_ref).zip(&self.stats.applied).map(period).collect();
        let is_due = |oracle: usize, index: usize| {
            periods[oracle].is_some_and(|period| (index + oracle).is_multiple_of(period))
        };
        let checked = self.worker.check_where(oracles, seen, is_due)?;
        for (oracle, results) in checked.results.into_iter().enumerate() {
            if tallying != Tallying::Replayed {
                self.stats.applied[oracle].followed += checked.followed[oracle];
            }
            for (index, result) in results.into_iter().enumerate() {
                if let Tallying::Counted(independent) = tallying
                    && !matches!(result, CheckResult::NotApplicable)
                {
                    let applied = &mut self.stats.applied[oracle];
                    applied.cases += 1;
                    applied.broken += u64::from(matches!(result, CheckResult::Broken(_)));
                    applied.independent += u64::from(independent[index]);
                    if self.is_starved(oracle) {
                        self.starved.note(oracle, seen[index].case());
                    }
                }
                if self.task.oracles[oracle].info() == &ORIGINAL && tallying != Tallying::Replayed {
                    self.stats.agreement.count(&self.task.subject.command, &seen[index], &result);
                }
                match result {
                    CheckResult::NotApplicable | CheckResult::Held => {}
                    CheckResult::Accepted(index) => _ = self.stats.accepted.insert(index),
                    CheckResult::Broken(mut finding) => {
                        finding.replayed = tallying == Tallying::Replayed;
                        keep_clearest(&mut self.stats.findings, oracle, *finding);
                    }
                }
            }
        }
        self.stats.reference_fault = self.stats.reference_fault.take().or(checked.reference_fault);
        // These left no state, so they have no follow-ups of their own.
        if !checked.failed_follow_ups.is_empty() {
            self.check(&checked.failed_follow_ups, Tallying::Uncounted)?;
        }
        Ok(())
    }

    /// Whether it is a habit that wants more of its cases. A law has had its sample sooner.
    pub(super) fn is_starved(&self, oracle: usize) -> bool {
        let (applied, oracle) = (self.stats.applied[oracle], &self.task.oracles[oracle]);
        let wanted = if oracle.is_sampled() { sampling::FIRST_SAMPLE } else { starved::ENOUGH };
        self.is_first_chunk
            && oracle.info() == &HABIT
            && applied.cases < wanted
            && oracle.support(applied) != Support::Mixed
    }

    pub(super) fn count(&mut self, seen: &Observation, provenance: Provenance, number: u64) {
        let (stats, name) = (&mut self.stats, &self.task.subject.command.name);
        if let Some(other) = seen.step().command().filter(|other| other != name) {
            if matches!(seen.outcome(), Outcome::Hang(_) | Outcome::Blocked(_)) {
                self.excluded.insert(other.to_owned());
            }
            let own_step_ran = seen.case().steps.iter().any(|step| step.command() == Some(name));
            stats.counts.ran += u64::from(own_step_ran);
            return;
        }
        if let Outcome::Blocked(why) = seen.outcome() {
            stats.counts.blocked += 1;
            stats.obstacle = Some(format!("it waits for input: {why}"));
            return;
        }
        let is_independent = provenance != Provenance::Guided;
        stats.counts.ran += 1;
        stats.counts.independent += u64::from(is_independent);
        stats.counts.hangs += u64::from(seen.trace().hung());
        if seen.step().command() != Some(name) {
            return;
        }
        stats.sites.extend(seen.trace().hits.iter().map(|hit| hit.site));
        let Some(after) = seen.after() else {
            self.growth.note(None, &seen.trace().hits);
            return self.steering.note(seen, false);
        };
        stats.counts.refused += u64::from(seen.outcome().is_signal());
        stats.counts.acted += u64::from(after != seen.before());
        stats.counts.edited += u64::from(!after.same_text(seen.before()));
        stats.counts.independent_acted += u64::from(is_independent && after != seen.before());
        if self.worker.sweeping {
            return;
        }
        if self.options.until == Until::Picked {
            return stats.keep_random(seen, self.options.picks);
        }
        let in_process = self.worker.cx.abilities.in_process;
        // Where cases are picked, any may be the one that shows most. Otherwise features only guide the search.
        let is_fine =
            !in_process || self.options.picks > 0 || sampling::is_fine(self.growth.cases());
        let behaviour =
            behaviour::describe(seen, provenance, &self.task.hints, in_process, is_fine);
        self.growth.note(behaviour.as_ref().map(|it| it.visible_class), &seen.trace().hits);
        let is_new = behaviour.is_some_and(|behaviour| stats.classes.add(seen, behaviour, number));
        if is_new {
            self.useful.push(seen.case().clone());
        }
        if !in_process && self.killing.len() < MOST_KILLED_TWICE && kills_one_of_several_words(seen)
        {
            self.killing.push(seen.case().clone());
        }
        if seen.is_plain() || !self.task.subject.command.needs.is_empty() {
            self.steering.note(seen, is_new);
        }
        if is_independent || !self.options.material.generators.is_empty() {
            stats.keep_random(seen, self.options.random_wanted());
        }
        if !self.discovering {
            return;
        }
        let several_carets = !seen.case().start.others().is_empty();
        let sample = if in_process { LAW_SAMPLE } else { EDITOR_LAW_SAMPLE };
        let room = if several_carets { sample + sample / 4 } else { sample };
        if is_independent && self.law_sample.len() < room {
            self.law_sample.push(seen.clone());
        }
        // The first candidates are the words of the vocabulary, which are cheap enough for every case.
        if seen.is_plain()
            && !seen.outcome().is_signal()
            && self.task.subject.special_prefix(seen).is_none()
        {
            for (property, tally) in PROPERTIES.iter().zip(&mut stats.candidates) {
                if discover::is_open(tally) {
                    tally.count((!(property.holds)(seen.before(), after)).then_some(seen));
                }
            }
        }
    }

    pub(super) fn try_candidate_laws(&mut self) -> Result<(), Error> {
        let sample = std::mem::take(&mut self.law_sample);
        let laws = &self.task.candidates[PROPERTIES.len()..];
        for portion in sample.chunks(LAW_PORTION) {
            let tallies = &mut self.stats.candidates[PROPERTIES.len()..];
            let is_open = |law: usize, _| discover::may_be_rare(&tallies[law], 2 * sample.len());
            let checked = self.worker.check_where(laws, portion, is_open)?;
            for (tally, results) in tallies.iter_mut().zip(checked.results) {
                for (seen, result) in portion.iter().zip(results) {
                    match result {
                        CheckResult::Broken(_) => tally.count(Some(seen)),
                        CheckResult::Held => tally.count(None),
                        CheckResult::NotApplicable | CheckResult::Accepted(_) => {}
                    }
                }
            }
            self.check(&checked.failed_follow_ups, Tallying::Uncounted)?;
        }
        Ok(())
    }
}

/// Whether some observations count among the cases that an oracle was checked on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tallying<'a> {
    /// With whether each was drawn independently.
    Counted(&'a [bool]),
    Uncounted,
    /// Uncounted, and from an earlier run's findings.
    Replayed,
}
