//! From a command's stats to its result: shrinks the findings, and picks the cases to show.

use std::collections::{BTreeMap, BTreeSet};

use caretcheck_core::{Command, Error, Event};
use rustc_hash::FxHashSet;

use crate::discover;
use crate::explore::Task;
use crate::finding::{Finding, OracleInfo};
use crate::observation::Observation;
use crate::options::{Options, Pick};
use crate::oracle::{CheckResult, HABIT, ORIGINAL, Oracle, Support};
use crate::shrink::{shrink, shrink_all};
use crate::stats::{Applied, Counts, Stats};
use crate::worker::Worker;

const MOST_UNUSUAL: usize = 3;
const MOST_KEPT: usize = 1000;

/// What a search learnt about one command.
#[derive(Debug, Clone)]
pub struct CommandResult {
    pub command: Command,
    /// Why no case ran, if none did.
    pub skipped: Option<String>,
    pub counts: Counts,
    /// The fewest independent cases that any check had. An idle case is no check for crashes.
    pub independent_checked: u64,
    /// Whether it got fewer cases than planned, because time ran out or the user stopped the run.
    pub unfinished: bool,
    pub classes: usize,
    /// The classes that first showed in the last tenth of the cases.
    pub late_classes: usize,
    pub checks: Vec<CheckCount>,
    /// Shrunk, one for each cause. A sequence may blame another command.
    pub findings: Vec<Finding>,
    /// The causes of the habits that some case broke, but too many or with too few others to tell.
    pub unsupported: Vec<String>,
    /// The rarest first.
    pub unusual: Vec<Unusual>,
    /// Undeclared `@ensures` and `@law` lines that always held.
    pub discovered: Vec<String>,
    /// The smallest first.
    pub picks: Vec<Observation>,
    /// With `keeps_runs`: random runs, and then the smallest of each class and feature.
    pub kept: Vec<Observation>,
    /// `file:line` of each statement that no case reached.
    pub unreached: Vec<String>,
    /// How many lines have statements, reached or not. None are known for some targets.
    pub lines: usize,
    /// The indices of the pairing's accepted differences that were seen.
    pub accepted_seen: BTreeSet<usize>,
    /// Why the target rejected some case, and why the reference gave no result for some.
    pub rejection: Option<String>,
    pub reference_fault: Option<String>,
    pub events: BTreeMap<Event, u64>,
}

/// The smallest exception to something that nearly always holds.
#[derive(Debug, Clone)]
pub struct Unusual {
    pub finding: Finding,
    pub exceptions: u64,
    pub tried: u64,
}

/// A contract, law, claim or reference, and how much of it was checked.
#[derive(Debug, Clone)]
pub struct CheckCount {
    pub what: String,
    pub cases: u64,
    pub oracle: &'static OracleInfo,
}

/// `reached` has the places that any command reached, since a helper may have parts for each.
/// Without a worker, nothing is shrunk.
pub(crate) fn summarize(
    worker: Option<&mut Worker>,
    task: &Task,
    mut stats: Stats,
    reached: &BTreeSet<u32>,
    options: &Options,
) -> Result<CommandResult, Error> {
    let (command, counts, mut picks) =
        (&task.subject.command, stats.counts, picks(&stats, options));
    let mut kept = Vec::new();
    if options.keeps_runs {
        kept.extend(stats.random.iter().chain(stats.classes.runs()).take(MOST_KEPT).cloned());
    }
    let (always, nearly): (Vec<usize>, Vec<usize>) =
        discover::noteworthy(task.subject, &task.candidates, &stats.candidates)
            .partition(|index| stats.candidates[*index].failed == 0);
    let (mut unusual, mut unreached, mut lines) = (Vec::new(), Vec::new(), 0);
    keep_rare_disagreements(task, &mut stats, false);
    let mut unsupported = keep_supported(task, &mut stats);
    if let Some(worker) = worker {
        shrink_all(worker, task, &mut stats.findings)?;
        unsupported.extend(drop_weak_habits(worker, &mut stats.findings)?);
        unusual = exceptions(worker, task, &stats, nearly)?;
        keep_rare_disagreements(task, &mut stats, true);
        if options.keeps_runs {
            picks = unexplained(worker, task, &stats, picks)?;
        }
        let statements = worker.target.statements(&command.name, &stats.sites);
        let mut statements = worker.limit.unless_aborted(statements)?;
        lines = statements.iter().map(|it| (&it.file, it.line)).collect::<BTreeSet<_>>().len();
        statements.retain(|statement| counts.ran > 0 && !reached.contains(&statement.site));
        unreached = statements.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
        unreached.dedup();
    } else {
        keep_rare_disagreements(task, &mut stats, true);
    }
    add_tallies_to_reasons(task, &mut stats);
    let support = |oracle: usize| task.oracles[oracle].support(stats.applied[oracle]);
    let unconditional = (0..task.oracles.len()).filter(|at| support(*at) == Support::Unneeded);
    let applied = unconditional.map(|at| stats.applied[at]).filter(|applied| applied.cases > 0);
    let check = |(oracle, applied): (&dyn Oracle, &Applied)| {
        // A command that is unlike its original, or unlike its kind, was not checked against it.
        if oracle.info() == &ORIGINAL && applied.cases == 0 || oracle.support(*applied).is_lacking()
        {
            return None;
        }
        Some(CheckCount { what: oracle.label()?, cases: applied.cases, oracle: oracle.info() })
    };
    let last_tenth = counts.classed - counts.classed / 10;
    Ok(CommandResult {
        command: command.clone(),
        skipped: if counts.ran == 0 { task.skipped.clone().or(stats.obstacle) } else { None },
        counts,
        independent_checked: applied
            .map(|it| it.independent)
            .fold(counts.independent_acted, u64::min),
        unfinished: false,
        classes: stats.classes.len(),
        late_classes: if counts.classed == 0 { 0 } else { stats.classes.new_since(last_tenth) },
        checks: task
            .oracles
            .iter()
            .map(AsRef::as_ref)
            .zip(&stats.applied)
            .filter_map(check)
            .collect(),
        findings: stats.findings.into_iter().map(|(_, finding)| finding).collect(),
        unsupported,
        unusual,
        discovered: always.into_iter().filter_map(|index| task.candidates[index].label()).collect(),
        picks,
        kept,
        unreached,
        lines,
        accepted_seen: stats.accepted,
        rejection: stats.rejection,
        reference_fault: stats.reference_fault,
        events: stats.events,
    })
}

/// Drops the findings of the habits that the command's behaviour does not confirm, and gives their causes.
fn keep_supported(task: &Task, stats: &mut Stats) -> Vec<String> {
    let support = |oracle: usize| task.oracles[oracle].support(stats.applied[oracle]);
    let dropped = stats.findings.extract_if(.., |(oracle, _)| support(*oracle).is_lacking());
    let causes = dropped.map(|(_, finding)| finding.cause).collect();
    // A command that is wrong throughout breaks many habits, and one says enough.
    let oracles = stats.findings.iter().map(|(oracle, _)| *oracle);
    if let Some(first) = oracles.filter(|oracle| support(*oracle) == Support::Never).min() {
        stats.findings.retain(|(at, _)| *at == first || support(*at) == Support::Unneeded);
    }
    causes
}

/// Drops the habits' findings that repeat an earlier one or would not show again, and gives their causes.
fn drop_weak_habits(
    worker: &mut Worker,
    findings: &mut Vec<(usize, Finding)>,
) -> Result<Vec<String>, Error> {
    let mut dropped = Vec::new();
    for (own, habit) in findings.iter().filter(|(_, it)| it.oracle == &HABIT) {
        let mut is_weak = !habit.replayed && ends_otherwise_now(worker, habit)?;
        for (_, earlier) in findings.iter().filter(|(at, _)| at < own) {
            is_weak |= breaks(worker, habit, earlier)? && breaks(worker, earlier, habit)?;
        }
        dropped.extend(is_weak.then(|| habit.cause.clone()));
    }
    findings.retain(|(_, it)| it.oracle != &HABIT || !dropped.contains(&it.cause));
    Ok(dropped)
}

/// Whether the case of `one` breaks the condition of `other`, even where that is not checked.
fn breaks(worker: &mut Worker, one: &Finding, other: &Finding) -> Result<bool, Error> {
    // What a law or an original asserts speaks only of its own runs.
    let is_general = other.compared.is_empty() && other.oracle != &ORIGINAL;
    match (other.assertion.as_ref().filter(|_| is_general), worker.cx.scene(&one.fault)) {
        (Some(condition), Some(scene)) => Ok(worker.cx.holds(condition, &scene)? == Ok(false)),
        _ => Ok(false),
    }
}

/// The runs that a law compares differ by themselves if the command reads a clock.
fn ends_otherwise_now(worker: &mut Worker, finding: &Finding) -> Result<bool, Error> {
    let old = || finding.compared.iter().map(|run| &run.observation);
    let new = worker.observe(&mut old().map(|seen| seen.case().clone()).collect())?;
    Ok(old().zip(&new).any(|(old, new)| old.after() != new.after()))
}

/// Those of `runs` that show none of the findings. A judge would spend its tokens on finding those again.
fn unexplained(
    worker: &mut Worker,
    task: &Task,
    stats: &Stats,
    runs: Vec<Observation>,
) -> Result<Vec<Observation>, Error> {
    let has_finding = |oracle, _| stats.findings.iter().any(|(at, _)| *at == oracle);
    let results = worker.check_where(&task.oracles, &runs, has_finding)?.results;
    let shows = |result: &CheckResult| match result {
        CheckResult::Broken(new) => {
            stats.findings.iter().any(|(_, old)| old.key()[..3] == new.key()[..3])
        }
        _ => false,
    };
    let is_new =
        |(index, _): &(usize, _)| !results.iter().any(|of_oracle| shows(&of_oracle[*index]));
    Ok(runs.into_iter().enumerate().filter(is_new).map(|(_, run)| run).collect())
}

fn add_tallies_to_reasons(task: &Task, stats: &mut Stats) {
    for (oracle, finding) in &mut stats.findings {
        let applied @ Applied { cases, broken, .. } = stats.applied[*oracle];
        finding.reason += &match task.oracles[*oracle].support(applied) {
            Support::Usually if (1..cases / 2).contains(&broken) => {
                format!(", as it did in {} of {cases} cases", cases - broken)
            }
            Support::Usually | Support::Never if broken > 0 => {
                format!(", but that failed in {broken} of {cases} cases")
            }
            _ => continue,
        };
    }
}

/// Drops the disagreements with the command's original that may be meant, and the count of such cases.
fn keep_rare_disagreements(task: &Task, stats: &mut Stats, are_shrunk: bool) {
    let Some(oracle) = task.oracles.iter().position(|it| it.info() == &ORIGINAL) else { return };
    let (command, agreement) = (&task.subject.command, &stats.agreement);
    stats.findings.retain(|(at, it)| {
        *at != oracle || it.replayed || agreement.supports(command, it, are_shrunk)
    });
    let applied = &mut stats.applied[oracle];
    applied.cases = agreement.cases_checked(command);
    applied.independent = applied.independent.min(applied.cases);
}

/// The smallest exceptions to the rarest broken of these candidate laws, unless a finding shows them.
fn exceptions(
    worker: &mut Worker,
    task: &Task,
    stats: &Stats,
    mut laws: Vec<usize>,
) -> Result<Vec<Unusual>, Error> {
    laws.sort_by_key(|at| stats.candidates[*at].failed * 1_000_000 / stats.candidates[*at].tried);
    let mut unusual: Vec<Unusual> = Vec::new();
    for index in laws.into_iter().take(MOST_UNUSUAL) {
        let (oracle, tally) = (&task.candidates[index..=index], &stats.candidates[index]);
        let result = worker.check(oracle, tally.exception.as_slice())?.results.remove(0).pop();
        let Some(CheckResult::Broken(finding)) = result else { continue };
        let mut finding = shrink(worker, oracle, *finding, worker.most_hangs(), None)?;
        let usual = finding.reason.replace("it should hold that ", "");
        finding.reason = format!("{usual} in all but {} of {} cases", tally.failed, tally.tried);
        finding.quote.clear();
        let found = stats.findings.iter().map(|(_, old)| old);
        if found.chain(unusual.iter().map(|old| &old.finding)).all(|old| old.fault != finding.fault)
        {
            unusual.push(Unusual { finding, exceptions: tally.failed, tried: tally.tried });
        }
    }
    Ok(unusual)
}

fn picks(stats: &Stats, options: &Options) -> Vec<Observation> {
    let mut picks =
        if options.pick == Pick::Diverse { stats.classes.pick(options.picks) } else { Vec::new() };
    let picked: FxHashSet<_> = picks.iter().map(|pick| pick.case().clone()).collect();
    let more = stats.random.iter().filter(|seen| !picked.contains(seen.case()));
    picks.extend(more.take(options.picks - picked.len()).cloned());
    picks
}
