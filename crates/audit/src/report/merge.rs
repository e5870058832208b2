//! Adds up the reports of the shards of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use caretcheck_core::Error;
use caretcheck_runner::files;
use caretcheck_search::drop_repeats;

use super::{CommandEntry, Report};

pub fn merge(paths: &[PathBuf]) -> Result<Report, Error> {
    let mut shards: BTreeMap<u64, Report> = BTreeMap::new();
    let mut count = 0;
    for path in paths {
        let fault = |why: String| Error::new(why).within(path.display());
        let report: Report = serde_json::from_str(&files::read_text(path)?.0).map_err(|error| {
            fault(format!("this is no --json report of fuzz or audit: {error}"))
        })?;
        let (index, of) = report.shard.ok_or_else(|| fault("this run had no --shard".into()))?;
        if shards.values().any(|other| other.seed != report.seed || count != of) {
            return Err(fault("its seed or its number of shards differs from the others'".into()));
        }
        let first = shards.values().next().unwrap_or(&report);
        let mut names = first.request.keys().chain(report.request.keys());
        if let Some(what) = names.find(|what| first.request.get(*what) != report.request.get(*what))
        {
            let [ours, theirs] =
                [&report, first].map(|it| it.request.get(what).map_or("not given", |it| it));
            return Err(fault(format!(
                "it is a shard of another run: it differs from the others in its {what} ({ours}, and not {theirs})"
            )));
        }
        count = of;
        if shards.insert(index, report).is_some() {
            return Err(fault(format!("shard {index} is given twice")));
        }
    }
    let missing = (1..=count.min(u16::MAX.into())).filter(|index| !shards.contains_key(index));
    let missing: Vec<String> = missing.map(|index| index.to_string()).collect();
    let mut all = shards.into_values().reduce(add_report).unwrap_or_default();
    // Whether each command was checked is decided anew, from all its cases. Old reports cannot say.
    all.complete |= !all.request.is_empty();
    if !missing.is_empty() {
        all.complete = false;
        all.warnings
            .push(format!("incomplete: there is no report of shard {}", missing.join(", ")));
    }
    all.commands.sort_by(|a, b| a.name.cmp(&b.name));
    all.findings = drop_repeats(all.findings, |a, b| a.key() == b.key());
    all.unusual = drop_repeats(all.unusual, |a, b| a.key() == b.key());
    all.wrong_docs = drop_repeats(all.wrong_docs, PartialEq::eq);
    all.warnings = drop_repeats(all.warnings, PartialEq::eq);
    Ok(Report { shard: None, ..all }.finished())
}

fn add_report(mut all: Report, more: Report) -> Report {
    all.complete &= more.complete;
    all.findings.extend(more.findings);
    all.unusual.extend(more.unusual);
    all.approved = all.approved.max(more.approved);
    all.wrong_docs.extend(more.wrong_docs);
    all.vanished.retain(|difference| more.vanished.contains(difference));
    all.warnings.extend(more.warnings);
    for entry in more.commands {
        match all.commands.iter_mut().find(|known| known.name == entry.name) {
            Some(known) => add_command(known, entry),
            None => all.commands.push(entry),
        }
    }
    all
}

fn add_command(all: &mut CommandEntry, more: CommandEntry) {
    let add = |all: &mut u64, more: u64| *all = all.saturating_add(more);
    all.skipped = all.skipped.take().and(more.skipped);
    all.unfinished |= more.unfinished;
    add(&mut all.cases, more.cases);
    add(&mut all.independent, more.independent);
    add(&mut all.independent_checked, more.independent_checked);
    add(&mut all.rejected, more.rejected);
    all.rejection = all.rejection.take().or(more.rejection);
    for repeated in more.events {
        match all.events.iter_mut().find(|known| known.event == repeated.event) {
            Some(known) => add(&mut known.times, repeated.times),
            None => all.events.push(repeated),
        }
    }
    add(&mut all.refused, more.refused);
    add(&mut all.edited, more.edited);
    add(&mut all.blocked, more.blocked);
    add(&mut all.unrun, more.unrun);
    add(&mut all.untracked, more.untracked);
    all.acted = all.acted.into_iter().chain(more.acted).reduce(u64::saturating_add);
    // Shards share most of their classes, and reports do not name them.
    (all.classes, all.late_classes) =
        (all.classes, all.late_classes).max((more.classes, more.late_classes));
    all.lines = all.lines.max(more.lines);
    all.unreached.retain(|line| more.unreached.contains(line));
    all.laws.retain(|law| more.laws.contains(law));
    for check in more.checked {
        match all.checked.iter_mut().find(|known| known.what == check.what) {
            Some(known) => add(&mut known.cases, check.cases),
            None => all.checked.push(check),
        }
    }
}
