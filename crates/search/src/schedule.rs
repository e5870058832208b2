//! Shares a search out between workers, within its budgets.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use caretcheck_core::pool::{self, Pool};
use caretcheck_core::{Command, Error};

use crate::explore::{Chunk, Explored, Task, explore};
use crate::finding::Finding;
use crate::observation::Observation;
use crate::options::{DEFAULT_CASES, Options, Until};
use crate::oracle::ORIGINAL;
use crate::plan::Plan;
use crate::stats::Stats;
use crate::subject::{Subject, ungenerable};
use crate::summarize::{CommandResult, summarize};
use crate::worker::{Limit, Targets, Worker};

/// With a time limit, shrinking gets as long again, and at least this.
const LEAST_SHRINKING: Duration = Duration::from_secs(5);

/// Sent after each chunk, in the same order whatever the number of jobs, and then before each
/// command's findings are shrunk.
pub struct Progress<'a> {
    pub command: &'a str,
    pub shrinking: bool,
    /// Cases so far, of all commands, and how many are planned if that is known. While shrinking, commands.
    pub done: u64,
    pub planned: Option<u64>,
    pub findings: usize,
    /// Those that this chunk was the first to show. They are not shrunk yet, and may prove to be duplicates.
    pub new_findings: Vec<&'a Finding>,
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
    let plan = Plan::new(&tasks, options);
    let run = Run { targets, subjects, tasks: &tasks, others: &others, plan: &plan, options };
    // One pool for all rounds and the shrinking, so that each editor is started and warmed once.
    pool::with_workers(options.jobs, &Worker::finish, |workers| {
        let (stop, abort) = (options.stop.clone(), options.abort.clone());
        let limit = Limit { deadline: options.time.map(|time| Instant::now() + time), stop, abort };
        let (all_stats, ended) = run.explore_all(workers, &limit, &mut progress)?;
        let (stopped, interrupted) = (limit.is_reached(), options.stop.load(Ordering::Relaxed));
        let planned = plan.cases_by_task();
        let ours = all_stats.into_iter().enumerate().filter(|(index, _)| planned[*index].is_some());
        let mut results = run.summarize_all(workers, ours.collect(), progress)?;
        let ours =
            planned.into_iter().zip(ended).filter_map(|(cases, ended)| Some((cases?, ended)));
        for (result, (planned, has_ended)) in results.iter_mut().zip(ours) {
            let due = match options.cases {
                _ if has_ended => 0,
                Some(_) if options.until == Until::Settled && planned > 0 => DEFAULT_CASES,
                Some(_) => planned,
                None if interrupted => u64::MAX,
                // A run that is given only a time is done when that is up, if every command had a turn.
                None => planned.min(1),
            };
            result.unfinished = stopped && (result.counts.drawn < due || result.counts.unrun > 0);
            if result.counts.ran == 0 && !result.unfinished {
                result.skipped.get_or_insert("no case was run".into());
            }
        }
        Ok(results)
    })
}

type Workers<'scope, 'env, 'a> = Pool<'scope, 'env, Option<Worker<'a>>>;

/// What all parts of one search share.
#[derive(Clone, Copy)]
struct Run<'r, 'a> {
    targets: &'r Targets<'a>,
    subjects: &'a [Subject],
    tasks: &'r [Task<'a>],
    /// The commands that sequences draw on.
    others: &'r [&'a Command],
    plan: &'r Plan,
    options: &'r Options,
}

impl<'r, 'a> Run<'r, 'a> {
    /// Gives each task's stats, and whether it needed no further cases.
    fn explore_all(
        self,
        workers: &mut Workers<'_, 'r, 'a>,
        limit: &Limit,
        mut progress: impl FnMut(Progress) -> Result<(), Error>,
    ) -> Result<(Vec<Stats>, Vec<bool>), Error> {
        let Self { targets, subjects, tasks, others, plan, options } = self;
        // Half of a command's share, so that a last slow case leaves the others theirs.
        let turn = options.time.map(|time| share(time, others.len(), options.jobs) / 2);
        let is_fixed = options.cases.is_some() && options.until == Until::AllCases;
        let total = is_fixed.then(|| plan.cases_by_task().iter().flatten().sum());
        let (mut ended, mut announced) = (vec![false; tasks.len()], BTreeSet::new());
        let mut all_stats: Vec<Stats> = tasks.iter().map(Task::empty_stats).collect();
        let own_limit = limit.clone();
        let work = move |slot: &mut _, chunk: Chunk| {
            let worker = Worker::begin(slot, targets, (subjects, chunk.task), own_limit.clone())?;
            let turn_ends = turn.map(|turn| Instant::now() + turn);
            let explore =
                |worker| explore(worker, &tasks[chunk.task], others, &chunk, options, turn_ends);
            Ok((chunk.task, worker.map(explore).transpose()?))
        };
        let (mut chunks, mut done): (Box<dyn Iterator<Item = Chunk> + Send + 'r>, _) =
            (Box::new(plan.chunks()), 0);
        for round in 1.. {
            let (mut put_off, mut open) = (Vec::new(), Vec::new());
            let until = limit.clone();
            let due = chunks.take_while(move |_| !until.is_reached());
            workers.map_in_order(due, work.clone(), |(index, explored)| {
                let Some(Explored { stats, growth, has_ended, log, rest }) = explored else {
                    return Ok(());
                };
                ended[index] = has_ended;
                if !has_ended && options.until == Until::Settled {
                    open.push((index, growth));
                }
                done += stats.counts.drawn;
                put_off.extend(rest);
                all_stats[index].merge(stats, options.random_wanted());
                let findings = all_stats.iter().map(|stats| stats.findings.len()).sum();
                let command = &subjects[index].command.name;
                let mut new_findings = reportable(&tasks[index], &all_stats[index]);
                new_findings.retain(|finding| announced.insert(finding.key().map(str::to_owned)));
                progress(Progress {
                    command,
                    new_findings,
                    shrinking: false,
                    done,
                    planned: total,
                    findings,
                    observations: &log,
                })
            })?;
            let drawn: Vec<u64> = all_stats.iter().map(|stats| stats.counts.drawn).collect();
            put_off.extend(plan.later_chunks(round, open, &drawn));
            if put_off.is_empty() || limit.is_reached() {
                break;
            }
            chunks = Box::new(put_off.into_iter());
        }

        Ok((all_stats, ended))
    }

    fn summarize_all(
        self,
        workers: &mut Workers<'_, 'r, 'a>,
        all_stats: Vec<(usize, Stats)>,
        mut progress: impl FnMut(Progress) -> Result<(), Error>,
    ) -> Result<Vec<CommandResult>, Error> {
        let Self { targets, subjects, tasks, options, .. } = self;
        let reached = all_stats.iter().flat_map(|(_, stats)| &stats.sites).copied().collect();
        let findings = all_stats.iter().map(|(_, stats)| stats.findings.len()).sum();
        let names: Vec<&str> =
            all_stats.iter().map(|(at, _)| &*subjects[*at].command.name).collect();
        let mut announce = |done: usize| {
            let Some(command) = names.get(done) else { return Ok(()) };
            let (done, planned) = (done as u64, Some(names.len() as u64));
            let (new_findings, observations) = (Vec::new(), &[]);
            progress(Progress {
                command,
                shrinking: true,
                done,
                planned,
                findings,
                new_findings,
                observations,
            })
        };
        let time = options.time.map(|time| time.max(LEAST_SHRINKING));
        let with_findings =
            all_stats.iter().filter(|(_, stats)| !stats.findings.is_empty()).count();
        let commands = names.len();
        let work = move |slot: &mut _, (index, stats): (usize, Stats)| {
            // One with no finding has only unusual cases to shrink, which matter less.
            let among = if stats.findings.is_empty() { 2 * commands } else { with_findings };
            let deadline = time.map(|time| Instant::now() + share(time, among, options.jobs));
            // After a request to stop, shrinking goes on until the run is aborted.
            let limit =
                Limit { deadline, stop: options.abort.clone(), abort: options.abort.clone() };
            let worker = Worker::begin(slot, targets, (subjects, index), limit)?;
            summarize(worker, &tasks[index], stats, &reached, options)
        };
        let mut results = Vec::new();
        announce(0)?;
        workers.map_in_order(all_stats.into_iter(), work, |result| {
            results.push(result);
            announce(results.len())
        })?;
        Ok(results)
    }
}

/// The findings that would stand if the search ended here. A disagreement with an original is told
/// from a meant one only when it has been shrunk.
fn reportable<'a>(task: &Task, stats: &'a Stats) -> Vec<&'a Finding> {
    let stands = |(at, finding): &&(usize, Finding)| {
        finding.oracle != &ORIGINAL && !task.support(*at, stats).is_lacking()
    };
    stats.findings.iter().filter(stands).map(|(_, finding)| finding).collect()
}

/// What each of `among` commands gets of `time`.
fn share(time: Duration, among: usize, jobs: usize) -> Duration {
    time.mul_f64((jobs.max(1) as f64 / among.max(1) as f64).min(1.0))
}
