//! What some cases of one command have shown. The stats of chunks merge into those of the whole run.

use std::collections::{BTreeMap, BTreeSet};

use caretcheck_core::{Case, Event};
use rustc_hash::FxHashSet;

use crate::classes::Classes;
use crate::duplicates::keep_clearest;
use crate::finding::Finding;
use crate::observation::{Observation, rank};
use crate::oracle::Agreement;

const MOST_MESSAGES: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Stats {
    pub counts: Counts,
    pub classes: Classes,
    /// Distinct independent cases in the order drawn, for `--pick random` and to fill up a large pick.
    pub random: Vec<Observation>,
    random_cases: FxHashSet<Case>,
    /// For each of the command's oracles, how many cases it applied to.
    pub applied: Vec<Applied>,
    /// One for each candidate law.
    pub candidates: Vec<Tally>,
    /// One for each cause, with the index of its oracle.
    pub findings: Vec<(usize, Finding)>,
    /// The indices of the accepted differences that were seen.
    pub accepted: BTreeSet<usize>,
    /// With the command's original.
    pub agreement: Agreement,
    /// The places in the source that were reached.
    pub sites: BTreeSet<u32>,
    /// Why the first case that could not be run, or asked for input, did so.
    pub obstacle: Option<String>,
    /// Why the first case that the target rejected was.
    pub rejection: Option<String>,
    /// Why the reference gave no result for some case.
    pub reference_fault: Option<String>,
    /// How often each happened.
    pub events: BTreeMap<Event, u64>,
}

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Applied {
    pub cases: u64,
    pub broken: u64,
    pub independent: u64,
    /// The cases that took further runs, whether or not it then applied.
    pub followed: u64,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Counts {
    /// The cases asked of the generators, whether or not they ran.
    pub drawn: u64,
    /// Those of them that were sorted into classes.
    pub classed: u64,
    pub ran: u64,
    /// Those that ran and were drawn at random, with no regard to the others.
    pub independent: u64,
    /// Those of them in which the command changed something.
    pub independent_acted: u64,
    pub refused: u64,
    /// Those in which the command changed something.
    pub acted: u64,
    /// Those in which it changed the text.
    pub edited: u64,
    /// Cases that asked for input. They are not among those that ran.
    pub blocked: u64,
    /// Cases that the target or a setup rejected. They are not among those that ran.
    pub rejected: u64,
    pub hangs: u64,
    /// Given cases that the target rejected, that broke a `@requires`, or that ended early.
    pub unrun: u64,
    /// Cases for which an editor was not asked what lines they reached.
    pub untracked: u64,
}

/// How one candidate law fared.
#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    pub tried: u64,
    pub failed: u64,
    /// The smallest case that it failed on.
    pub exception: Option<Observation>,
}

impl Tally {
    pub(crate) fn count(&mut self, exception: Option<&Observation>) {
        self.tried += 1;
        self.failed += u64::from(exception.is_some());
        self.keep(exception);
    }

    fn keep(&mut self, exception: Option<&Observation>) {
        if let Some(new) = exception
            && self.exception.as_ref().is_none_or(|old| rank(new.case()) < rank(old.case()))
        {
            self.exception = Some(new.clone());
        }
    }
}

impl Stats {
    pub(crate) fn new(oracles: usize, candidates: usize) -> Self {
        let (applied, candidates) =
            (vec![Applied::default(); oracles], vec![Tally::default(); candidates]);
        Self { applied, candidates, ..Self::default() }
    }

    /// Past a few different messages, each further one counts as the first of its kind.
    pub(crate) fn count_event(&mut self, event: Event, times: u64) {
        let same_kind = |it: &&Event| std::mem::discriminant(*it) == std::mem::discriminant(&event);
        let kept: Vec<&Event> = self.events.keys().filter(same_kind).collect();
        let is_full = kept.len() >= MOST_MESSAGES && !kept.contains(&&event);
        *self.events.entry(if is_full { kept[0].clone() } else { event }).or_default() += times;
    }

    pub(crate) fn keep_random(&mut self, seen: &Observation, wanted: usize) {
        if self.random.len() < wanted && self.random_cases.insert(seen.case().clone()) {
            self.random.push(seen.clone());
        }
    }

    pub(crate) fn merge(&mut self, later: Self, random_wanted: usize) {
        self.classes.merge(later.classes, self.counts.classed);
        let (all, more) = (&mut self.counts, later.counts);
        *all = Counts {
            drawn: all.drawn + more.drawn,
            classed: all.classed + more.classed,
            ran: all.ran + more.ran,
            independent: all.independent + more.independent,
            independent_acted: all.independent_acted + more.independent_acted,
            rejected: all.rejected + more.rejected,
            refused: all.refused + more.refused,
            edited: all.edited + more.edited,
            acted: all.acted + more.acted,
            blocked: all.blocked + more.blocked,
            hangs: all.hangs + more.hangs,
            unrun: all.unrun + more.unrun,
            untracked: all.untracked + more.untracked,
        };
        later.random.iter().for_each(|seen| self.keep_random(seen, random_wanted));
        for (all, more) in self.applied.iter_mut().zip(later.applied) {
            all.cases += more.cases;
            all.broken += more.broken;
            all.followed += more.followed;
            all.independent += more.independent;
        }
        later.events.into_iter().for_each(|(event, times)| self.count_event(event, times));
        self.rejection = self.rejection.take().or(later.rejection);
        self.reference_fault = self.reference_fault.take().or(later.reference_fault);
        for (tally, more) in self.candidates.iter_mut().zip(&later.candidates) {
            tally.tried += more.tried;
            tally.failed += more.failed;
            tally.keep(more.exception.as_ref());
        }
        for (oracle, finding) in later.findings {
            keep_clearest(&mut self.findings, oracle, finding);
        }
        self.accepted.extend(later.accepted);
        self.agreement.merge(later.agreement);
        self.sites.extend(later.sites);
        self.obstacle = self.obstacle.take().or(later.obstacle);
    }
}
