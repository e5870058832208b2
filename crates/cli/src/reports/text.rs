//! A search's report for people: the findings, a table of the commands, and the totals.

use caretcheck_audit::report::{CommandEntry, FindingEntry, Report, describe};
use caretcheck_core::chars::visible;
use caretcheck_runner::style::{BAD, GOOD, NOTICE, QUIET, STRONG, labelled, paint};
use caretcheck_search::{Finding, UNWANTED};

use super::{Detail, coverage, judge, table};
use crate::output::{Output, count, shown};

/// With `--verbose`, and without `--laws`.
const UNUSUAL_SHOWN: usize = 3;
const SENTENCES_SHOWN: usize = 6;

pub(super) fn print(report: &Report, Detail { verbose, laws }: Detail, output: &Output) {
    let note = |style, word, text: String| {
        output.say(format!("{} {}", paint(style, word), visible(&text)))
    };
    if verbose || laws {
        report.commands.iter().for_each(|entry| output.say(summary(entry, laws).trim_end()));
        output.say("");
    }
    let listed = match (laws, report.findings.len()) {
        (true, _) => usize::MAX,
        (false, 0) if verbose => UNUSUAL_SHOWN,
        (false, _) => 0,
    };
    for unusual in report.unusual.iter().take(listed) {
        note(QUIET, "unusual", format!("{}: {}", unusual.command, unusual.reason));
        output.say(describe(unusual));
    }
    report.judge.iter().for_each(|judged| judge::say_asides(judged, output));
    let (unwanted, others): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.oracle == &UNWANTED);
    others.iter().for_each(|finding| output.say(finding_lines(finding)));
    if !unwanted.is_empty() {
        output.say(
            "The docs do not mention these, but the judge thinks that no user would want them:\n",
        );
    }
    unwanted.iter().for_each(|finding| output.say(finding_lines(finding)));
    report.fixed.iter().for_each(|file| note(GOOD, "fixed", format!("{file} no longer shows")));
    for docs in &report.wrong_docs {
        note(
            NOTICE,
            "docs",
            format!("of {} are unchanged since {} called them wrong", docs.command, docs.file),
        );
    }
    for difference in &report.vanished {
        note(NOTICE, "vanished", format!("an accepted difference did not show: {difference}"));
    }
    output.say(table::of(report));
    let held: usize = report.commands.iter().map(|entry| entry.laws.len()).sum();
    if verbose && !laws && held + report.unusual.len() > 0 {
        let (held, odd) =
            (count(held, "undeclared law"), count(report.unusual.len(), "unusual case"));
        output.say(paint(
            QUIET,
            format!("--laws lists {held} that always held and {odd}. Neither is a finding."),
        ));
    }
    output.say(totals(report));
    report.judge.iter().for_each(|judged| judge::say_totals(judged, output));
}

/// One line, for a finding of a search that is still running.
pub(crate) fn early_notice(finding: &Finding) -> String {
    let reason = finding.reason.lines().next().unwrap_or_default();
    paint(QUIET, visible(&format!("so far, in {}: {reason}", finding.command)))
}

/// A command's name, and how much of its behaviour the cases reached.
pub(crate) fn heading(entry: &CommandEntry) -> String {
    let name = paint(STRONG, visible(&entry.name));
    if let Some(why) = &entry.skipped {
        return format!("{name}: {}, {}", paint(NOTICE, "skipped"), visible(why));
    }
    let mut line = format!("{name}: {}", count(entry.cases as usize, "case"));
    if entry.classes > 0 {
        line += &format!(", {}", count(entry.classes, "behaviour class"));
        line += &match entry.late_classes {
            0 => " (none new in the last tenth)".to_owned(),
            late => format!(" (still appearing: {late} in the last tenth)"),
        };
    }
    let percent = |part: u64| part.saturating_mul(100) / entry.cases.max(1);
    match (entry.acted, entry.edited) {
        (None, _) => {}
        (Some(acted), 0) => line += &format!("; {}% acted", percent(acted)),
        (Some(acted), edited) => {
            line += &format!("; {}% acted, {}% edited the text", percent(acted), percent(edited))
        }
    }
    if !entry.unreached.is_empty() {
        let who = if entry.untracked > 0 { "the tracked cases " } else { "" };
        line += &format!("; {who}never reached {}", visible(&coverage::ranges(&entry.unreached)));
    }
    line
}

fn summary(entry: &CommandEntry, laws: bool) -> String {
    let mut lines = heading(entry) + "\n";
    if entry.skipped.is_some() {
        return lines;
    }
    let mut gaps = entry.gaps();
    gaps.extend(entry.unchecked.iter().take(SENTENCES_SHOWN).map(|it| format!("“{it}”")));
    if let more @ 1.. = entry.unchecked.len().saturating_sub(SENTENCES_SHOWN) {
        gaps.push(format!("and {}, listed by --json", count(more, "more sentence")));
    }
    let held =
        if laws { entry.laws.iter().map(|law| format!("/// {law}")).collect() } else { Vec::new() };
    let events: Vec<_> = entry
        .events
        .iter()
        .map(|it| format!("{} ({})", it.event, count(it.times as usize, "time")))
        .collect();
    let rows = [
        ("checked", entry.checks().join("; ")),
        ("unchecked", gaps.join("\n")),
        ("there was", events.join("\n")),
        ("held", held.join("\n")),
    ];
    lines.extend(
        rows.iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| labelled(label, &visible(text))),
    );
    lines
}

fn finding_lines(finding: &FindingEntry) -> String {
    let word = if finding.filed {
        paint(BAD, "FILED")
    } else if finding.oracle == &UNWANTED {
        paint(NOTICE, "UNWANTED")
    } else if finding.oracle.only_suspects() {
        paint(NOTICE, "SUSPECT")
    } else {
        paint(BAD, finding.oracle.word.to_uppercase())
    };
    let (command, reason) = (paint(STRONG, visible(&finding.command)), visible(&finding.reason));
    let file =
        finding.file.as_deref().map(|file| labelled("file", &shown(file))).unwrap_or_default();
    format!("{word} {command}: {reason}\n{}{file}", describe(finding))
}

/// A line for each reason that keeps the run from being clean, with the commands that it holds for.
pub(crate) fn incomplete(report: &Report) -> Vec<String> {
    let mut by_reason = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for entry in &report.commands {
        entry.incomplete.iter().for_each(|why| by_reason.entry(why).or_default().push(&entry.name));
    }
    by_reason
        .iter()
        .map(|(why, names)| visible(&format!("  {}: {why}", names.join(", "))))
        .collect()
}

pub(super) fn totals(report: &Report) -> String {
    let (ran, found) =
        (report.commands.iter().filter(|it| it.cases > 0).count(), report.findings.len());
    let asides = [
        (report.commands.iter().filter(|it| it.skipped.is_some()).count(), "skipped"),
        (report.approved, "approved and left out"),
    ];
    let asides: String =
        asides.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!(", {n} {what}")).collect();
    let (findings, cases) = (count(found, "finding"), count(report.cases as usize, "case"));
    let headline =
        format!("{findings} in {cases} of {}{asides}, seed {}", count(ran, "command"), report.seed);
    let mut lines = vec![paint(
        if found > 0 {
            BAD
        } else if report.complete {
            GOOD
        } else {
            NOTICE
        },
        headline,
    )];
    if !report.languages.is_empty() {
        lines.push(visible(&format!("Most texts were in {}.", report.languages.join(", "))));
    }
    if !report.complete {
        lines
            .push(paint(NOTICE, "Incomplete: not every command has had all its cases and checks."));
    }
    lines.extend(incomplete(report));
    if let Some((cases, bound)) = report.failure_bound() {
        // Rounded up, since it is a bound.
        let percent = (bound * 100_000.0).ceil() / 1000.0;
        lines.push(format!(
            "Each check held on at least {cases} independent random cases that it applied to: with 99% confidence, \
             under {percent}% of such cases fail what was checked. That says nothing of what was not."
        ));
    }
    lines.join("\n")
}
