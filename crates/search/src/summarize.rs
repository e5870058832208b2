//! From a command's stats to its result: shrinks the findings, and picks the cases to show.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use caretcheck_core::{Command, Error};
use rustc_hash::FxHashSet;

use crate::discover;
use crate::explore::Task;
use crate::finding::Finding;
use crate::observation::Observation;
use crate::options::{Options, Pick};
use crate::oracle::CheckResult;
use crate::shrink::shrink;
use crate::stats::{Counts, Stats};
use crate::worker::Worker;

const MOST_UNUSUAL: usize = 3;

/// What a search learnt about one command.
#[derive(Debug, Clone)]
pub struct CommandResult {
    pub command: Command,
    /// Why no case ran, if none did.
    pub skipped: Option<String>,
    pub counts: Counts,
    /// Whether it got fewer cases than planned, because time ran out or the user stopped the run.
    pub unfinished: bool,
    pub classes: usize,
    /// The classes that first showed in the last tenth of the cases.
    pub late_classes: usize,
    /// Each contract, law, claim or reference, and on how many cases it was checked.
    pub checks: Vec<(String, u64)>,
    /// Shrunk, one for each cause. A sequence may blame another command.
    pub findings: Vec<Finding>,
    /// The rarest first.
    pub unusual: Vec<Unusual>,
    /// Undeclared `@ensures` and `@law` lines that always held.
    pub discovered: Vec<String>,
    /// The smallest first.
    pub picks: Vec<Observation>,
    /// `file:line` of each statement that no case reached.
    pub unreached: Vec<String>,
    /// The indices of the pairing's accepted differences that were seen.
    pub accepted_seen: BTreeSet<usize>,
}

/// The smallest exception to something that nearly always holds.
#[derive(Debug, Clone)]
pub struct Unusual {
    pub finding: Finding,
    pub exceptions: u64,
    pub tried: u64,
}

/// `reached` has the places that any command reached, since a helper may have parts for each.
pub(crate) fn summarize(
    worker: &mut Worker,
    task: &Task,
    stats: Stats,
    reached: &BTreeSet<u32>,
    options: &Options,
) -> Result<CommandResult, Error> {
    let (command, counts, picks) = (&task.subject.command, stats.counts, picks(&stats, options));
    let hangs = if options.stop.load(Ordering::Relaxed) { 1 } else { 3 * worker.most_hangs() };
    let mut findings = Vec::new();
    for (oracle, mut finding) in stats.findings {
        if !finding.replayed {
            // Another command's own search shrinks its hang.
            let hangs = if finding.command == command.name { hangs } else { 1 };
            finding =
                shrink(worker, &task.oracles[oracle..=oracle], finding, hangs, &options.stop)?;
        }
        findings.push(finding);
    }

    let (always, mut nearly): (Vec<usize>, Vec<usize>) =
        discover::noteworthy(task.subject, &task.candidates, &stats.candidates)
            .partition(|index| stats.candidates[*index].failed == 0);
    let rate = |index: &usize| {
        stats.candidates[*index].failed * 1_000_000 / stats.candidates[*index].tried
    };
    nearly.sort_by_key(rate);
    let mut unusual: Vec<Unusual> = Vec::new();
    for index in nearly.into_iter().take(MOST_UNUSUAL) {
        let (oracle, tally) = (&task.candidates[index..=index], &stats.candidates[index]);
        let result = worker.check(oracle, tally.exception.as_slice())?.results.remove(0).pop();
        let Some(CheckResult::Broken(finding)) = result else { continue };
        let mut finding = shrink(worker, oracle, *finding, hangs, &options.stop)?;
        let usual = finding.reason.replace("it should hold that ", "");
        finding.reason = format!("{usual} in all but {} of {} cases", tally.failed, tally.tried);
        finding.quote.clear();
        let mut shown = findings.iter().chain(unusual.iter().map(|old| &old.finding));
        if shown.all(|old| old.fault != finding.fault) {
            unusual.push(Unusual { finding, exceptions: tally.failed, tried: tally.tried });
        }
    }

    let mut unreached = worker.target.statements(&command.name);
    unreached.retain(|statement| counts.ran > 0 && !reached.contains(&statement.site));
    let mut unreached: Vec<String> =
        unreached.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
    unreached.dedup();
    let why_none = task.skipped.clone().or(stats.obstacle).unwrap_or("no case was run".into());
    let checks = task.oracles.iter().zip(stats.applied);
    let last_tenth = counts.classed - counts.classed / 10;
    Ok(CommandResult {
        command: command.clone(),
        skipped: (counts.ran == 0).then_some(why_none),
        counts,
        unfinished: false,
        classes: stats.classes.len(),
        late_classes: if counts.classed == 0 { 0 } else { stats.classes.new_since(last_tenth) },
        checks: checks.filter_map(|(oracle, cases)| Some((oracle.label()?, cases))).collect(),
        findings,
        unusual,
        discovered: always.into_iter().filter_map(|index| task.candidates[index].label()).collect(),
        picks,
        unreached,
        accepted_seen: stats.accepted,
    })
}

fn picks(stats: &Stats, options: &Options) -> Vec<Observation> {
    let mut picks =
        if options.pick == Pick::Diverse { stats.classes.pick(options.picks) } else { Vec::new() };
    let picked: FxHashSet<_> = picks.iter().map(|pick| pick.case().clone()).collect();
    let more = stats.random.iter().filter(|seen| !picked.contains(seen.case()));
    picks.extend(more.take(options.picks - picked.len()).cloned());
    picks
}
