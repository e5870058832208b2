//! What a search found and saw, as a page.

use caretcheck_audit::CAUTION;
use caretcheck_audit::report::{FindingEntry, Report};

use super::page::{Card, Page, Status};
use crate::output::count;
use crate::picture::{Motions, Row, docstring, side, story};
use crate::reports::text;

pub(crate) fn of_search(report: &Report, title: &str) -> Page {
    let mut page = cards(report, title);
    text::totals(report)
        .lines()
        .for_each(|line| page.remark(anstream::adapter::strip_str(line).to_string()));
    if !report.wrong_docs.is_empty() {
        let names: Vec<&str> = report.wrong_docs.iter().map(|it| &*it.command).collect();
        let docs = count(names.len(), "docstring");
        page.remark(format!("A review called {docs} wrong: {}", names.join(", ")));
    }
    for entry in &report.commands {
        let summary = page.summary(&entry.name, None);
        summary.checked = entry.skipped.is_none().then(|| entry.checks());
        let gaps = if entry.skipped.is_none() { entry.gaps() } else { Vec::new() };
        summary.unchecked = Some([gaps, entry.unchecked.clone()].concat());
    }
    page
}

pub(crate) fn of_generated(report: &Report, title: &str) -> Page {
    let mut page = cards(report, title);
    page.remark(format!("Generated with seed {}. {CAUTION}", report.seed));
    page
}

fn cards(report: &Report, title: &str) -> Page {
    let mut page = Page::new(title);
    report.findings.iter().for_each(|finding| page.add(card(finding, report)));
    for unusual in &report.unusual {
        page.add(Card { status: Status::Unusual, oracle: None, ..card(unusual, report) });
    }
    for entry in &report.commands {
        for example in &entry.examples {
            let runs = vec![story(example, Motions::InOneBuffer)];
            page.add(Card { runs, ..Card::new(Status::Example, &entry.name) });
        }
        // A report that was read back has no docstrings.
        let summary =
            page.summary(&entry.name, Some(&entry.command).filter(|it| it.name == entry.name));
        (summary.cases, summary.classes) = (entry.cases, Some(entry.classes));
        summary.skipped.clone_from(&entry.skipped);
    }
    page
}

fn card(finding: &FindingEntry, report: &Report) -> Card {
    let mut runs: Vec<_> =
        finding.runs.iter().map(|run| story(run, Motions::InOneBuffer)).collect();
    if let (Some(expected), Some(last)) = (&finding.expected, runs.last_mut()) {
        last.push(Row::result("expected", &finding.before.0, &expected.0));
        last.extend(side(&finding.expected_with, "sets"));
        last.extend(
            finding.expected_signal.iter().map(|message| Row::text("signal", message, &[])),
        );
    }
    if let (Some(last), false) = (runs.last_mut(), finding.also.is_empty()) {
        last.push(Row::text("also in", &finding.also.join(", "), &[]));
    }
    let entry = report.commands.iter().find(|entry| entry.name == finding.command);
    let is_suspect = finding.oracle.only_suspects() && !finding.filed;
    Card {
        oracle: Some(if finding.filed { "filed" } else { finding.oracle.word }),
        place: finding.file.as_ref().map(|file| file.display().to_string()).unwrap_or_default(),
        // That of a crash or a hang is in its run.
        reason: if finding.after.is_some() { finding.reason.clone() } else { String::new() },
        doc: finding.quote.as_ref().map(|quote| docstring(entry.map(|it| &it.command), quote)),
        runs,
        ..Card::new(if is_suspect { Status::Suspect } else { Status::Finding }, &finding.command)
    }
}
