//! Cuts each command's cases into chunks, and deals them out to shards.

use crate::explore::{Chunk, Task};
use crate::growth::{Growth, extra_cases};
use crate::options::{DEFAULT_CASES, Options, Shard, Until};

/// A small first chunk gives every command some cases before any gets many.
pub(crate) const FIRST_CHUNK: u64 = 1000;
const CHUNK: u64 = 5000;

#[derive(Clone)]
pub(crate) struct Plan {
    /// For each task, whether cases are generated for it.
    generated: Vec<bool>,
    /// For each task. None means no end.
    cases: Option<u64>,
    until: Until,
    sweep: bool,
    shard: Shard,
    /// Whether each shard takes a part of every chunk, since there are too few to go round.
    splits: bool,
}

impl Plan {
    pub(crate) fn new(tasks: &[Task], options: &Options) -> Self {
        let generated = tasks.iter().map(|task| task.skipped.is_none()).collect();
        Self::of(generated, options)
    }

    fn of(generated: Vec<bool>, options: &Options) -> Self {
        let shard = options.shard.unwrap_or(Shard { index: 0, count: 1 });
        let Options { cases, until, sweep, .. } = *options;
        let plan = Self { generated, cases, until, sweep, shard, splits: false };
        let is_idle = |index| {
            let other = Self { shard: Shard { index, ..shard }, ..plan.clone() };
            other.chunks().all(|chunk| chunk.numbers.is_empty())
        };
        Self { splits: (0..shard.count).any(is_idle), ..plan.clone() }
    }

    /// Round by round, a chunk of each task. The first round has one even for a task with no cases
    /// to generate, since it may have given ones. Where the results decide how many cases a command
    /// gets, this is only the first round.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = Chunk> + Send + '_ {
        let cases = if self.generated.contains(&true) { self.cases.unwrap_or(u64::MAX) } else { 0 };
        let first_chunk = if self.until == Until::Picked { cases } else { FIRST_CHUNK };
        let start =
            move |round: u64| if round == 0 { 0 } else { first_chunk + (round - 1) * CHUNK };
        let rounds = (0..).take_while(move |round| {
            *round == 0 || start(*round) < cases && self.until == Until::AllCases
        });
        let Shard { index, count } = self.shard;
        rounds.flat_map(move |round| {
            (0..self.generated.len()).filter_map(move |task| {
                let len = if self.generated[task] {
                    start(round + 1).min(cases) - start(round)
                } else {
                    0
                };
                let (first, last) = if self.splits { (index, index + 1) } else { (0, count) };
                let numbers = start(round) + (len * first).div_ceil(count)
                    ..start(round) + (len * last).div_ceil(count);
                let is_ours = self.splits || (task as u64 + round) % count == index;
                let has_work = !numbers.is_empty() || round == 0 && first == 0;
                let may_sweep = self.sweep && !is_thorough(round);
                let growth = Growth::default();
                (is_ours && has_work).then_some(Chunk { task, numbers, may_sweep, growth })
            })
        })
    }

    /// The chunks of a later round of a search that goes on until each command settles. `open` has
    /// each command that has not ended, and `drawn` the cases of every command so far.
    pub(crate) fn later_chunks(
        &self,
        round: usize,
        mut open: Vec<(usize, Growth)>,
        drawn: &[u64],
    ) -> Vec<Chunk> {
        open.retain(|(task, _)| self.generated[*task]);
        let numbers = match round {
            1 => FIRST_CHUNK..DEFAULT_CASES,
            2 => {
                // One that fell short has hung.
                open.retain(|(task, growth)| !growth.is_settled && drawn[*task] >= DEFAULT_CASES);
                let generated = drawn.iter().zip(&self.generated).filter(|(_, it)| **it);
                let saved = generated.map(|(drawn, _)| DEFAULT_CASES.saturating_sub(*drawn)).sum();
                DEFAULT_CASES..DEFAULT_CASES + extra_cases(saved, open.len())
            }
            _ => 0..0,
        };
        let chunk =
            |(task, growth)| Chunk { task, numbers: numbers.clone(), may_sweep: false, growth };
        if numbers.is_empty() { Vec::new() } else { open.into_iter().map(chunk).collect() }
    }

    /// For each task, its cases in this shard, or none if it has no chunk here. The first rounds
    /// stand for a run that has no end.
    pub(crate) fn cases_by_task(&self) -> Vec<Option<u64>> {
        let horizon = if self.cases.is_some() { u64::MAX } else { CHUNK * self.shard.count };
        let mut planned = vec![None; self.generated.len()];
        for chunk in self.chunks().take_while(|chunk| chunk.numbers.start < horizon) {
            *planned[chunk.task].get_or_insert(0) += chunk.numbers.end - chunk.numbers.start;
        }
        planned
    }
}

/// The rounds of a default run are never swept. Later ones are rare, since each costs as much as
/// dozens of swept ones. The period is a prime, so that they fall to every shard.
fn is_thorough(round: u64) -> bool {
    matches!(round, 0 | 1 | 4 | 17) || round % 127 == 63
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(generated: &[bool], cases: u64, expected: &[u64]) {
        let count = expected.len() as u64;
        let of_shard = |index| {
            let options = Options {
                cases: Some(cases),
                shard: Some(Shard { index, count }),
                ..Options::new(0)
            };
            Plan::of(generated.to_vec(), &options).cases_by_task().into_iter().flatten().sum()
        };
        assert_eq!((0..count).map(of_shard).collect::<Vec<u64>>(), expected);
    }

    #[test]
    fn every_shard_gets_cases_and_they_add_up() {
        check(&[true], 6000, &[1000, 5000]);
        check(&[true], 1000, &[500, 500]);
        check(&[true, false], 1000, &[500, 500]);
        check(&[true, true], 10, &[8, 6, 6]);
    }
}
