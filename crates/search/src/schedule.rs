//! Shares a search out between workers, within its budgets.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use caretcheck_core::{Command, Error, pool};

use crate::explore::{Chunk, Task, explore};
use crate::observation::Observation;
use crate::options::Options;
use crate::stats::Stats;
use crate::subject::{Subject, ungenerable};
use crate::summarize::{CommandResult, summarize};
use crate::worker::{Targets, Worker};

/// A small first chunk gives every command some cases before any gets many.
const FIRST_CHUNK: u64 = 1000;
const CHUNK: u64 = 5000;

/// Sent after each chunk, in the same order whatever the number of jobs.
pub struct Progress<'a> {
    pub command: &'a str,
    /// Cases so far, of all commands, and how many are planned if that is known.
    pub done: u64,
    pub planned: Option<u64>,
    pub findings: usize,
    pub observations: &'a [Observation],
}

/// Gives one result for each subject, in their order, but for those that fall wholly to other shards.
pub fn search(
    targets: &Targets,
    subjects: &[Subject],
    options: &Options,
    mut progress: impl FnMut(Progress) -> Result<(), Error>,
) -> Result<Vec<CommandResult>, Error> {
    let commands = subjects.iter().map(|subject| &subject.command);
    let others: Vec<&Command> = commands.filter(|command| ungenerable(command).is_none()).collect();
    let tasks = subjects.iter().map(|subject| Task::new(subject, &others, options));
    let tasks: Vec<Task> = tasks.collect::<Result<_, _>>()?;
    let deadline = options.time.map(|time| Instant::now() + time);
    let stopped = AtomicBool::new(false);
    let must_stop = || {
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        stopped.fetch_or(is_late || options.stop.load(Ordering::Relaxed), Ordering::Relaxed);
        stopped.load(Ordering::Relaxed)
    };

    let planned = planned_cases(&tasks, options);
    let total = options.cases.map(|_| planned.iter().flatten().sum());
    let (mut all_stats, mut done): (Vec<Stats>, _) =
        (tasks.iter().map(Task::empty_stats).collect(), 0);
    let work = |slot: &mut _, chunk: Chunk| {
        let task = &tasks[chunk.task];
        let worker = Worker::begin(slot, targets, subjects, task.subject)?;
        Ok((chunk.task, explore(worker, task, &others, &chunk, options, &must_stop)?))
    };
    let chunks = chunks(&tasks, options).take_while(|_| !must_stop());
    pool::map_in_order(options.jobs, chunks, work, |(index, (stats, log))| {
        done += stats.counts.drawn;
        all_stats[index].merge(stats, options.picks);
        let findings = all_stats.iter().map(|stats| stats.findings.len()).sum();
        let command = &subjects[index].command.name;
        progress(Progress { command, done, planned: total, findings, observations: &log })
    })?;

    let (mut results, stopped) = (Vec::new(), stopped.into_inner());
    let reached = all_stats.iter().flat_map(|stats| &stats.sites).copied().collect();
    let ours = all_stats.into_iter().enumerate().filter(|(index, _)| planned[*index].is_some());
    let work = |slot: &mut _, (index, stats): (usize, Stats)| {
        let (task, planned) = (&tasks[index], planned[index].unwrap_or(0));
        let due = match options.cases {
            Some(_) => planned,
            None if options.stop.load(Ordering::Relaxed) => u64::MAX,
            // A run that is given only a time is done when that is up, if every command had a turn.
            None => planned.min(1),
        };
        let unfinished = stopped && stats.counts.drawn < due;
        let worker = Worker::begin(slot, targets, subjects, task.subject)?;
        Ok(CommandResult { unfinished, ..summarize(worker, task, stats, &reached, options)? })
    };
    pool::map_in_order(options.jobs, ours, work, |result| {
        results.push(result);
        Ok(())
    })?;
    Ok(results)
}

/// For each task, its cases in this shard, or none if it has no chunk here. A run that has only a
/// time limit has no end, so its first rounds stand for it.
fn planned_cases(tasks: &[Task], options: &Options) -> Vec<Option<u64>> {
    let shards = options.shard.map_or(1, |shard| shard.count);
    let horizon = if options.cases.is_some() { u64::MAX } else { CHUNK * shards };
    let mut planned = vec![None; tasks.len()];
    for chunk in chunks(tasks, options).take_while(|chunk| chunk.numbers.start < horizon) {
        *planned[chunk.task].get_or_insert(0) += chunk.numbers.end - chunk.numbers.start;
    }
    planned
}

/// Round by round, a chunk of each command. The first round has one even for a command with no
/// cases to generate, since it may have given ones.
fn chunks<'a>(tasks: &'a [Task], options: &'a Options) -> impl Iterator<Item = Chunk> + Send + 'a {
    let any_generated = tasks.iter().any(|task| task.skipped.is_none());
    let limit = if any_generated { options.cases.unwrap_or(u64::MAX) } else { 0 };
    let start = |round: u64| if round == 0 { 0 } else { FIRST_CHUNK + (round - 1) * CHUNK };
    let rounds = (0..).take_while(move |round| *round == 0 || start(*round) < limit);
    rounds.flat_map(move |round| {
        tasks.iter().enumerate().filter_map(move |(index, task)| {
            let ours = options
                .shard
                .is_none_or(|shard| (index as u64 + round) % shard.count == shard.index);
            let end = if task.skipped.is_some() { 0 } else { start(round + 1).min(limit) };
            let may_sweep = options.sweep && !is_thorough(round);
            (ours && (round == 0 || end > 0)).then(|| Chunk {
                task: index,
                numbers: start(round)..end,
                may_sweep,
            })
        })
    })
}

/// The rounds of a default run are never swept. Later ones are rare, since each costs as much as
/// dozens of swept ones. The period is a prime, so that they fall to every shard.
fn is_thorough(round: u64) -> bool {
    matches!(round, 0 | 1 | 4 | 17) || round % 127 == 63
}
