//! Runs one chunk of one command's cases, and gathers stats on what they show.

mod draw;
mod sampling;
mod starved;
mod tally;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Instant;

use caretcheck_core::{Case, Command, Error, Step, stable_hash};

use crate::discover;
use crate::generate::{CaseGenerator, Hints, Language, Provenance};
use crate::growth::Growth;
use crate::observation::Observation;
use crate::options::{DEFAULT_CASES, Options, Until};
use crate::oracle::{Oracles, Support, oracles_of};
use crate::plan::FIRST_CHUNK;
use crate::stats::Stats;
use crate::steering::Steering;
use crate::subject::{Subject, ungenerable};
use crate::worker::{UNMET_REQUIREMENT, Worker};
use starved::Starved;
use tally::Tallying;

/// Cases go to the target this many at a time. What one batch shows guides the next.
const BATCH: usize = 200;
/// An editor's cases are slow, so the search must learn from fewer, until it has had this many.
const EDITOR_BATCH: usize = 50;
const EARLY_CASES: u64 = 400;
/// A larger one would not stay in the processor's cache.
const SWEPT_BATCH: usize = 300;
/// Tracking slows an editor's case by up to a half, so only the first of each chunk have it.
const EDITOR_TRACKED: u64 = 1000;
/// A command that seldom acts, or a check that seldom applies, shows little that is new because it
/// has seen too little. It does not settle before it has had these, or the cases in all.
const FEWEST_ACTED: u64 = 100;
const FEWEST_APPLIED: u64 = 30;
const MOST_CASES_FOR_THOSE: u64 = 2000;

/// A subject, with everything about it that all its chunks share.
pub(crate) struct Task<'a> {
    pub subject: &'a Subject,
    pub hints: Hints,
    pub oracles: Oracles,
    /// Laws that nobody declared, which might hold.
    pub candidates: Oracles,
    /// Why no cases are generated for it.
    pub skipped: Option<String>,
}

impl<'a> Task<'a> {
    pub(crate) fn new(
        subject: &'a Subject,
        others: &[&Command],
        options: &Options,
    ) -> Result<Self, Error> {
        let command = &subject.command;
        Ok(Self {
            subject,
            hints: Hints::of(command).with_examples(&subject.examples),
            oracles: oracles_of(subject)?,
            candidates: if options.discover {
                discover::candidates(command, others)
            } else {
                vec![]
            },
            skipped: ungenerable(command),
        })
    }

    /// What the tally of the oracle with this index says of it.
    pub(crate) fn support(&self, oracle: usize, stats: &Stats) -> Support {
        self.oracles[oracle].support(stats.applied[oracle])
    }

    pub(crate) fn empty_stats(&self) -> Stats {
        Stats::new(self.oracles.len(), self.candidates.len())
    }
}

/// Some of a command's cases, by their numbers.
#[derive(Debug, Clone)]
pub(crate) struct Chunk {
    pub task: usize,
    pub numbers: Range<u64>,
    /// Whether it is swept, where that pays: each text is run from many carets, and the costly
    /// classes and laws are left to the other chunks.
    pub may_sweep: bool,
    /// What the earlier chunks showed, where the search goes on until the command settles.
    pub growth: Growth,
}

struct Explorer<'a, 'b> {
    worker: &'a mut Worker<'b>,
    task: &'a Task<'a>,
    options: &'a Options,
    stats: Stats,
    growth: Growth,
    log: Vec<Observation>,
    /// Cases that showed something new, from which others grow.
    useful: Vec<Case>,
    /// How many of those have been tried with an undo after them.
    undone: usize,
    /// Cases of the last batch that killed a word, to be run twice in the next.
    killing: Vec<Case>,
    steering: Steering,
    starved: Starved,
    is_first_chunk: bool,
    discovering: bool,
    /// Other commands that hung or waited for input in a sequence, and are left out from then on.
    excluded: BTreeSet<String>,
    /// The runs on which relations that nobody declared are tried.
    law_sample: Vec<Observation>,
    turn_ends: Option<Instant>,
}

pub(crate) struct Explored {
    pub stats: Stats,
    pub growth: Growth,
    /// Whether the command needs no further chunk.
    pub has_ended: bool,
    /// Every observation, if they are logged.
    pub log: Vec<Observation>,
    /// The part of the chunk that its turn had no time for.
    pub rest: Option<Chunk>,
}

/// Runs at least a few cases, and then goes on until `turn_ends`, if that is given.
pub(crate) fn explore(
    worker: &mut Worker,
    task: &Task,
    others: &[&Command],
    chunk: &Chunk,
    options: &Options,
    turn_ends: Option<Instant>,
) -> Result<Explored, Error> {
    let (command, numbers) = (&task.subject.command, chunk.numbers.clone());
    let seed = stable_hash(&format!("{} {} {}", options.seed, numbers.start, command.name));
    let (abilities, material) = (worker.cx.abilities.clone(), &options.material);
    let mut generator = CaseGenerator::new(seed, command, &task.hints, abilities, material, others);
    let can_sweep = worker.can_sweep() && material.generators.is_empty();
    // Where cases are cheap, a command that has settled still gets the rest of them.
    let sweeps_the_rest = can_sweep && worker.cx.abilities.cheap_cases;
    let most_hangs = worker.most_hangs();
    // More cases than these would slow a run down, and add little to "nearly always".
    let discovered_in = if options.until == Until::Settled { 1 } else { DEFAULT_CASES };
    let mut explorer = Explorer {
        worker,
        task,
        options,
        stats: task.empty_stats(),
        growth: chunk.growth.clone(),
        log: Vec::new(),
        useful: Vec::new(),
        undone: 0,
        killing: Vec::new(),
        steering: Steering::default(),
        starved: Starved::default(),
        is_first_chunk: numbers.start < FIRST_CHUNK,
        discovering: options.discover && numbers.start < discovered_in,
        excluded: BTreeSet::new(),
        law_sample: Vec::new(),
        turn_ends,
    };
    if numbers.start == 0 {
        let validated = explorer.validate_oracles();
        explorer.worker.limit.unless_aborted(validated)?;
        explorer.run_known_cases()?;
    }
    let mut next = numbers.start;
    while next < numbers.end && explorer.stats.counts.hangs < most_hangs && !explorer.must_stop() {
        let sweeping =
            can_sweep && chunk.may_sweep || sweeps_the_rest && explorer.growth.is_settled;
        if !sweeping && (explorer.growth.is_settled || explorer.has_its_picks()) {
            break;
        }
        explorer.worker.sweeping = sweeping;
        let batch_size = match explorer.worker.cx.abilities.in_process {
            true if sweeping => SWEPT_BATCH,
            false if next < EARLY_CASES && options.until != Until::Picked => EDITOR_BATCH,
            _ => BATCH,
        };
        let size = (numbers.end - next).min(batch_size as u64);
        let batch = if sweeping {
            explorer.draw_swept(&mut generator, next..next + size)?
        } else if options.until == Until::Picked {
            explorer.draw_independent(&mut generator, next..next + size)?
        } else {
            explorer.draw_guided(&mut generator, next..next + size)?
        };
        let (_, left) = explorer.run(batch, next - numbers.start, most_hangs)?;
        let size = if explorer.must_stop() { size - left } else { size };
        explorer.stats.counts.drawn += size;
        explorer.stats.counts.classed += if sweeping { 0 } else { size };
        next += size;
        explorer.growth.is_settled |= explorer.has_settled(next);
    }
    explorer.worker.sweeping = false;
    if explorer.discovering && !explorer.must_stop() {
        explorer.try_candidate_laws()?;
    }
    let has_ended = explorer.growth.is_settled && !sweeps_the_rest || explorer.has_its_picks();
    let was_cut_short =
        next < numbers.end && explorer.stats.counts.hangs < most_hangs && !has_ended;
    let Explorer { mut stats, growth, log, .. } = explorer;
    worker.take_events().into_iter().for_each(|event| stats.count_event(event, 1));
    let rest = was_cut_short.then(|| Chunk { numbers: next..numbers.end, ..chunk.clone() });
    Ok(Explored { stats, growth, has_ended, log, rest })
}

/// Cases, and where each came from.
type Batch = (Vec<Case>, Vec<Provenance>);

fn guided(cases: Vec<Case>) -> Batch {
    let provenances = vec![Provenance::Guided; cases.len()];
    (cases, provenances)
}

impl Explorer<'_, '_> {
    fn must_stop(&self) -> bool {
        let has_begun = self.stats.counts.ran + self.stats.counts.drawn > 0;
        self.worker.limit.is_reached()
            || has_begun && self.turn_ends.is_some_and(|it| Instant::now() >= it)
    }

    /// After this many cases of the command.
    fn has_settled(&self, cases: u64) -> bool {
        let Stats { counts, applied, .. } = &self.stats;
        let has_seen_little = counts.acted < FEWEST_ACTED
            || applied.iter().any(|it| (1..FEWEST_APPLIED).contains(&it.cases));
        let owes_a_check = self.task.oracles.iter().zip(applied).any(|(oracle, applied)| {
            applied.cases == 0 && !oracle.info().only_suspects() && oracle.label().is_some()
        });
        self.options.until == Until::Settled
            && self.growth.has_stopped()
            && !(has_seen_little && cases < MOST_CASES_FOR_THOSE)
            && !(owes_a_check && cases < DEFAULT_CASES)
    }

    fn has_its_picks(&self) -> bool {
        self.options.until == Until::Picked && self.stats.random.len() >= self.options.picks
    }

    fn validate_oracles(&mut self) -> Result<(), Error> {
        let command = &self.task.subject.command;
        let language = self.options.material.languages.first().and_then(Language::for_case);
        self.task.oracles.iter().try_for_each(|oracle| {
            let place = format!("`{}` of `{}`", oracle.label().unwrap_or_default(), command.name);
            oracle
                .validate(command, language.as_deref(), self.worker.target.as_mut())
                .map_err(|error| error.within(place))
        })
    }

    fn run_known_cases(&mut self) -> Result<(), Error> {
        let subject = self.task.subject;
        let (mut replays, mut replayed) = (subject.replays.clone(), Vec::new());
        while !replays.is_empty() && !self.worker.limit.is_reached() {
            replayed.extend(self.worker.observe(&mut replays)?);
        }
        // A run's figures and cases must not depend on what earlier runs left behind.
        self.check(&replayed, Tallying::Replayed)?;
        // The user's own cases are not put off to another turn.
        let turn_ends = self.turn_ends.take();
        for given in subject.given.chunks(BATCH) {
            let (seen, _) = self.run(guided(given.to_vec()), 0, u64::MAX)?;
            let whole = seen.iter().filter(|seen| subject.ends(seen)).count();
            self.stats.counts.unrun += given.len().saturating_sub(whole) as u64;
            let later_steps =
                seen.iter().filter(|seen| seen.case().steps.len() > 1 && seen.after().is_some());
            self.run(guided(later_steps.map(Observation::last_step_alone).collect()), 0, u64::MAX)?;
        }
        (self.stats.counts.hangs, self.turn_ends) = (0, turn_ends);
        Ok(())
    }

    /// Runs a batch whose first case has this `number` in its chunk, and holds every oracle against it.
    /// Also gives the number of cases that it had no time for.
    fn run(
        &mut self,
        (mut waiting, mut provenances): Batch,
        number: u64,
        most_hangs: u64,
    ) -> Result<(Vec<Observation>, u64), Error> {
        let (mut seen, mut independent) = (Vec::with_capacity(waiting.len()), Vec::new());
        let mut may_exclude = true;
        let untracked = !self.worker.cx.abilities.in_process && number >= EDITOR_TRACKED;
        while !waiting.is_empty() && self.stats.counts.hangs < most_hangs && !self.must_stop() {
            // How many cases run at a time depends on the clock, so this is done only at fixed points.
            if !self.excluded.is_empty() && std::mem::take(&mut may_exclude) {
                let is_excluded =
                    |step: &Step| step.command().is_some_and(|name| self.excluded.contains(name));
                let all = waiting.into_iter().zip(provenances);
                (waiting, provenances) =
                    all.filter(|(case, _)| !case.steps.iter().any(is_excluded)).unzip();
            }
            // Follow-ups and shrinking have no use for hits.
            self.worker.track_hits(!untracked && !self.worker.sweeping);
            let results = self.worker.observe_some(&mut waiting, false)?;
            self.worker.track_hits(false);
            self.stats.counts.untracked += if untracked { results.len() as u64 } else { 0 };
            may_exclude = matches!(results.last(), Some(Ok(last)) if last.trace().hung());
            for (provenance, result) in provenances.drain(..results.len()).zip(results) {
                match result {
                    Ok(observation) => {
                        self.count(&observation, provenance, number + seen.len() as u64);
                        seen.push(observation);
                        independent.push(provenance != Provenance::Guided);
                    }
                    Err(rejection) => {
                        if rejection.reason != UNMET_REQUIREMENT {
                            self.stats.counts.rejected += 1;
                            self.stats.rejection.get_or_insert_with(|| rejection.reason.clone());
                        }
                        self.stats.obstacle.get_or_insert(rejection.reason);
                    }
                }
            }
        }
        if self.discovering {
            self.worker.remember(&seen);
        }
        self.check(&seen, Tallying::Counted(&independent))?;
        if self.options.log {
            self.log.extend(seen.iter().cloned());
        }
        Ok((seen, waiting.len() as u64))
    }
}
