//! Makes a failing case as small and plain as it can be while it fails in the same way.

use std::ops::Range;

use caretcheck_core::{Case, Command, Domain, Error, Selection, Side, State, Step, Value};
use rustc_hash::FxHashSet;

use crate::explore::Task;
use crate::finding::Finding;
use crate::generate::{boundaries, may_omit_count};
use crate::observation::{Observation, PLAIN, rank};
use crate::oracle::{CheckResult, Oracle};
use crate::symptom::{EDGE, adds_only_edge, effect_in};
use crate::worker::Worker;

/// Candidates go to the target this many at a time, so that an editor's round trip is shared.
const BATCH: usize = 24;
const SLOW_BATCH: usize = 12;
/// How many candidates one finding may cost, in this process and in another.
const MOST_RUNS: usize = 20_000;
const MOST_SLOW_RUNS: usize = 4_000;
/// The same for a case that is only unusual, and was the smallest of its like to begin with.
const MOST_SLOW_RUNS_IF_UNUSUAL: usize = 60;
/// Pairs of places are tried only in a text this short.
const SHORT: usize = 24;

/// Shrinks each finding, which comes with the index of its oracle. Those that turn out to have the
/// cause of another are dropped.
pub(crate) fn shrink_all(
    worker: &mut Worker,
    task: &Task,
    findings: &mut Vec<(usize, Finding)>,
) -> Result<(), Error> {
    findings.sort_by_key(|(_, it)| (!it.replayed, it.circumstances()));
    let mut done: Vec<(usize, Finding)> = Vec::new();
    for (oracle, mut finding) in findings.drain(..) {
        if !finding.replayed {
            // Another command's own search shrinks its hang.
            let is_own = finding.command == task.subject.command.name;
            let hangs = if is_own { 3 * worker.most_hangs() } else { 1 };
            finding = shrink(worker, &task.oracles[oracle..=oracle], finding, hangs, Some(&done))?;
        }
        // Without the time to shrink it, there is no telling that its circumstances matter.
        let is_unshrunk = !finding.replayed && worker.limit.is_reached();
        let repeats = |old: &Finding| {
            old.key() == finding.key() || is_unshrunk && finding.is_narrower_than(old)
        };
        if !done.iter().any(|(_, old)| repeats(old)) {
            done.push((oracle, finding));
        }
    }
    let all: Vec<Finding> = done.iter().map(|(_, finding)| finding.clone()).collect();
    done.retain(|(_, it)| {
        let is_same_inside = |wide: &Finding| {
            it.is_narrower_than(wide) && adds_only_edge(&it.symptom, &wide.symptom)
        };
        it.replayed || !all.iter().any(is_same_inside)
    });
    *findings = done;
    Ok(())
}

/// `oracle` holds the one that made the finding. Each candidate that hangs may cost a timeout, so
/// shrinking ends after `hangs` of them. It also ends on coming to the cause of a finding that is `done`,
/// which is none for a case that is only unusual.
pub(crate) fn shrink(
    worker: &mut Worker,
    oracle: &[Box<dyn Oracle>],
    mut best: Finding,
    mut hangs: u64,
    done: Option<&[(usize, Finding)]>,
) -> Result<Finding, Error> {
    let (batch_size, most_runs) = match done {
        _ if worker.cx.abilities.in_process => (BATCH, MOST_RUNS),
        Some(_) => (SLOW_BATCH, MOST_SLOW_RUNS),
        None => (SLOW_BATCH, MOST_SLOW_RUNS_IF_UNUSUAL),
    };
    let mut tried = FxHashSet::default();
    'smaller: loop {
        if done.into_iter().flatten().any(|(_, old)| old.key() == best.key()) {
            return Ok(best);
        }
        let fault = best.fault.clone();
        let is_valid = fault.is_valid(&fault.case().start);
        let commands: Vec<_> =
            fault.case().steps.iter().map(|step| worker.cx.command(step.command()?)).collect();
        let limit = rank(fault.case());
        let mut candidates = candidates(&fault, &commands)
            .filter(|case| is_whole(&case.start) && rank(case) < limit)
            .filter(|case| !is_valid || fault.is_valid(&case.start));
        while hangs > 0 && tried.len() < most_runs && !worker.limit.is_reached() {
            let mut batch: Vec<Case> = candidates
                .by_ref()
                .filter(|case| tried.insert(case.clone()))
                .take(batch_size)
                .collect();
            if batch.is_empty() {
                break;
            }
            let seen = worker.observe(&mut batch)?;
            // Those after a hang never ran.
            batch.iter().for_each(|case| _ = tried.remove(case));
            hangs -= u64::from(seen.last().is_some_and(|last| last.trace().hung()));
            let results = worker.check(oracle, &seen)?.results.into_iter().flatten();
            let same = results.filter_map(|result| match result {
                CheckResult::Broken(finding) if has_same_symptom(&finding, &best) => Some(*finding),
                _ => None,
            });
            let order =
                |it: &Finding| (!fault.is_valid(&it.fault.case().start), rank(it.fault.case()));
            if let Some(smaller) = same.min_by_key(order) {
                best = smaller;
                continue 'smaller;
            }
        }
        return Ok(best);
    }
}

/// A command that moves or edits wrongly must not shrink to one that has nothing to do, which may
/// break the same check and be harmless.
fn has_same_symptom(new: &Finding, old: &Finding) -> bool {
    let action = |Finding { fault, .. }: &Finding| {
        let after = fault.after()?;
        Some((after.same_text(fault.before()), after.same_text_and_selections(fault.before())))
    };
    if is_one_caret_of(new, old) {
        return true;
    }
    new.key()[..3] == old.key()[..3]
        && effect_in(&new.symptom) == effect_in(&old.symptom)
        && new.circumstances() <= old.circumstances()
        && (old.symptom.contains(EDGE) || !new.symptom.contains(EDGE))
        && (!new.symptom.is_empty() || action(new) == action(old))
}

/// A difference at a further caret counts as one of selections. Alone, that caret shows its real kind.
fn is_one_caret_of(new: &Finding, old: &Finding) -> bool {
    let (lone, several) = (&new.fault.case().start, &old.fault.case().start);
    old.cause == "selection"
        && !old.symptom.is_empty()
        && lone.others().is_empty()
        && lone.same_text(several)
        && several.others().contains(&lone.primary())
}

/// Shrinking must not lead to a start that no generator would make.
fn is_whole(state: &State) -> bool {
    let places = boundaries(state.text());
    let mut selections: Vec<Selection> = state.selections().collect();
    selections.sort_by_key(|selection| selection.caret);
    selections.windows(2).all(|pair| pair[0].caret != pair[1].caret)
        && selections
            .iter()
            .flat_map(|s| [s.range().start, s.range().end])
            .all(|at| places.binary_search(&at).is_ok())
}

/// The boldest first.
fn candidates<'a>(
    fault: &'a Observation,
    commands: &'a [Option<&'a Command>],
) -> impl Iterator<Item = Case> + 'a {
    let case = fault.case();
    let places = boundaries(case.start.text());
    let count = places.len() - 1;
    let widths =
        std::iter::successors(Some(count), |width| (*width > 1).then(|| width.div_ceil(2)))
            .filter(|width| *width > 0);
    let spans: Vec<Range<usize>> = widths
        .flat_map(|width| {
            (0..count)
                .step_by(if count > SHORT { width } else { 1 })
                .map(move |at| at..(at + width).min(count))
        })
        .map(|span| places[span.start]..places[span.end])
        .collect();
    let units: Vec<Range<usize>> = places.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let short = if count <= SHORT { units.clone() } else { Vec::new() };
    let cut = move |case: &Case, span: &Range<usize>| replaced(case, commands, span.clone(), "");

    let cuts = spans.into_iter().filter_map(move |span| cut(case, &span));
    // Brackets and quotes go in pairs, and a count with the objects that it counts.
    let pairs = short.clone().into_iter().filter_map(move |late| Some((cut(case, &late)?, late)));
    let pairs = pairs.flat_map(move |(once, late)| {
        let earlier = short
            .iter()
            .filter(|early| early.end <= late.start)
            .filter_map(|early| cut(&once, early));
        earlier.chain(simpler_arguments(&once, commands)).collect::<Vec<_>>()
    });
    let plainer = units.into_iter().flat_map(move |unit| {
        let old = case.start.slice(unit.clone());
        let here = PLAIN
            .into_iter()
            .filter_map(move |plain| replaced(case, commands, unit.clone(), plain));
        PLAIN[..2]
            .iter()
            .filter_map(move |plain| everywhere(case, commands, old, plain))
            .chain(here)
    });
    let simpler = fewer_steps(fault)
        .into_iter()
        .chain(simpler_start(case))
        .chain(simpler_arguments(case, commands));
    let groups = groups(case.start.text()).into_iter().flat_map(move |group| {
        let (open, close) = (group.start..group.start + 1, group.end - 1..group.end);
        let (earlier, later) = (0..group.start, group.end..case.start.len_chars());
        let both = |late, early| cut(&cut(case, &late)?, &early);
        [both(later, earlier), cut(case, &group), both(close, open)]
    });
    // A count may only be what carries the caret to the place that matters.
    let elsewhere = simpler_arguments(case, commands).into_iter().take(1);
    let carets = places.clone();
    let elsewhere =
        elsewhere.flat_map(move |it| moved_carets(&it, carets.clone()).collect::<Vec<_>>());
    let smaller = simpler.chain(cuts).chain(groups.flatten()).chain(pairs).chain(plainer);
    smaller.chain(moved_carets(case, places)).chain(elsewhere)
}

/// Each pair of brackets or double quotes with what it holds, in chars, the outer ones first.
fn groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, c) in text.chars().enumerate() {
        if let Some((start, _)) = open.pop_if(|(_, closer)| *closer == c) {
            groups.push(start..at + 1);
        } else if let Some(kind) = "([{\"".find(c) {
            open.push((at, char::from(b")]}\""[kind])));
        }
    }
    groups.reverse();
    groups
}

fn fewer_steps(fault: &Observation) -> Vec<Case> {
    let case = fault.case();
    let without = |index: usize| Case {
        steps: [&case.steps[..index], &case.steps[index + 1..]].concat(),
        ..case.clone()
    };
    let from = |index: usize| Case {
        start: fault.trace().before(index).clone().with_side(case.start.side.clone()),
        steps: case.steps[index..].to_vec(),
        ..case.clone()
    };
    let earlier = 0..case.steps.len() - 1;
    [fault.last_step_alone()]
        .into_iter()
        .chain(earlier.clone().map(without))
        .chain(earlier.map(|index| from(index + 1)))
        .collect()
}

fn simpler_start(case: &Case) -> Vec<Case> {
    let start = &case.start;
    let all: Vec<Selection> = start.selections().collect();
    let mut choices: Vec<Vec<Selection>> = all.iter().map(|only| vec![*only]).collect();
    for (index, selection) in all.iter().enumerate() {
        let range = selection.range();
        let collapsed = [&[][..], &[Selection::at(range.start)], &[Selection::at(range.end)]];
        choices.extend(collapsed.map(|new| [&all[..index], new, &all[index + 1..]].concat()));
    }
    let reselected = choices
        .iter()
        .filter_map(|choice| start.reselected(*choice.first()?, choice[1..].to_vec()).ok());
    let mut sides = vec![Side::default()];
    for (key, value) in start.side.iter() {
        sides.extend(
            simpler_values(&Domain::Text, value)
                .into_iter()
                .map(|new| start.side.overlaid(&[(key, new)].into_iter().collect())),
        );
    }
    let states = reselected.chain(sides.into_iter().map(|side| start.clone().with_side(side)));
    states.map(|start| Case { start, ..case.clone() }).collect()
}

fn moved_carets(case: &Case, places: Vec<usize>) -> impl Iterator<Item = Case> {
    let Selection { caret, anchor } = case.start.primary();
    let moved = places.into_iter().take(SHORT).flat_map(move |at| {
        [Selection { caret: at, anchor }, Selection { caret, anchor: anchor.map(|_| at) }]
    });
    moved.filter_map(|primary| {
        Some(Case {
            start: case.start.reselected(primary, case.start.others().to_vec()).ok()?,
            ..case.clone()
        })
    })
}

fn simpler_arguments(case: &Case, commands: &[Option<&Command>]) -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, (step, command)) in case.steps.iter().zip(commands).enumerate() {
        let Some(command) = command else { continue };
        let args = step.args();
        let mut with = |args: Vec<Value>| {
            let mut simpler = case.clone();
            simpler.steps[index] = Step::run(command.name.as_str(), args);
            cases.push(simpler);
        };
        if let Some(count) = command
            .count_index()
            .filter(|_| args.len() == command.params.len() && may_omit_count(command))
        {
            with([&args[..count], &args[count + 1..]].concat());
        }
        for (at, domain) in domains(command, args) {
            for value in simpler_values(domain, &args[at]) {
                with([&args[..at], &[value], &args[at + 1..]].concat());
            }
        }
    }
    cases
}

/// Each argument's index and domain.
fn domains<'a>(command: &'a Command, args: &[Value]) -> impl Iterator<Item = (usize, &'a Domain)> {
    let omitted = command.count_index().filter(|_| args.len() < command.params.len());
    let given = command
        .params
        .iter()
        .enumerate()
        .filter(move |(index, _)| Some(*index) != omitted)
        .take(args.len());
    given.enumerate().filter_map(|(at, (_, param))| Some((at, param.domain.as_ref()?)))
}

fn simpler_values(domain: &Domain, value: &Value) -> Vec<Value> {
    let between = |low: i128, high: i128, n: i128| {
        let values = [0, 1, 2, -1, low, n / 2, n - n.signum()].into_iter();
        values.filter(|smaller| (low..=high).contains(smaller)).map(Value::Int).collect()
    };
    match (domain, value) {
        (Domain::Count, Value::Int(n)) => between(1, *n, *n),
        (Domain::Prefix, Value::Int(n)) => between(-1, n.abs().max(1), *n),
        (Domain::Size | Domain::Position, Value::Int(n)) => between(0, *n, *n),
        (Domain::Range(low, high), Value::Int(n)) => between(*low, *high, *n),
        (Domain::Bool, _) => vec![Value::Bool(false)],
        (Domain::OneOf(values), _) => values.clone(),
        (Domain::Char | Domain::Word, _) => vec!["a".into(), "b".into()],
        (Domain::Text, Value::Text(text)) => {
            let halves =
                text.char_indices().take(SHORT).flat_map(|(at, _)| [&text[..at], &text[at..]]);
            halves.chain(["a", "b"]).map(Value::from).collect()
        }
        _ => Vec::new(),
    }
}

/// `case` with part of its text replaced. Carets follow, and so do arguments that are positions.
fn replaced(
    case: &Case,
    commands: &[Option<&Command>],
    span: Range<usize>,
    new: &str,
) -> Option<Case> {
    let text = [case.start.split_at(span.start).0, new, case.start.split_at(span.end).1].concat();
    let moved = |at: usize| {
        if at < span.end { at.min(span.start) } else { at - span.len() + new.chars().count() }
    };
    let mut smaller = Case { start: case.start.rewritten(text, moved).ok()?, ..case.clone() };
    let position =
        |arg: &Value| Some(Value::Int(moved(usize::try_from(arg.as_int()?).ok()?) as i128));
    change_arguments(&mut smaller, commands, |domain| *domain == Domain::Position, position)?;
    Some(smaller)
}

/// `case` with one character replaced throughout, in its arguments too.
fn everywhere(case: &Case, commands: &[Option<&Command>], old: &str, new: &str) -> Option<Case> {
    let old: char = old.parse().ok()?;
    let mut plainer = Case {
        start: case.start.rewritten(case.start.text().replace(old, new), |at| at).ok()?,
        ..case.clone()
    };
    let is_text = |domain: &Domain| matches!(domain, Domain::Char | Domain::Word | Domain::Text);
    change_arguments(&mut plainer, commands, is_text, |arg| {
        Some(Value::Text(arg.as_text()?.replace(old, new)))
    })?;
    Some(plainer)
}

fn change_arguments(
    case: &mut Case,
    commands: &[Option<&Command>],
    wanted: impl Fn(&Domain) -> bool,
    change: impl Fn(&Value) -> Option<Value>,
) -> Option<()> {
    for (step, command) in case.steps.iter_mut().zip(commands) {
        let (Step::Run { args, .. }, Some(command)) = (step, command) else { continue };
        for (at, _) in domains(command, &args.clone()).filter(|(_, domain)| wanted(domain)) {
            args[at] = change(&args[at])?;
        }
    }
    Some(())
}
