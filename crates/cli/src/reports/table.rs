//! The short table of a search: a row for each command, or for each that needs a look.

use caretcheck_audit::report::{CommandEntry, Report};
use caretcheck_core::chars::visible;
use caretcheck_runner::style::{NOTICE, QUIET, paint};
use unicode_width::UnicodeWidthStr;

use crate::output::count;

/// With more commands than this, those that have nothing to tell share a row.
const MOST_ROWS: usize = 20;
const HEADINGS: [&str; 6] = ["command", "cases", "acted", "coverage", "checks", "findings"];

struct Row {
    cells: [String; 6],
    note: String,
}

pub(super) fn of(report: &Report) -> String {
    let findings = |it: &CommandEntry| {
        report.findings.iter().filter(|finding| finding.concerns(&it.name)).count()
    };
    let (mut own, mut shared): (Vec<&CommandEntry>, Vec<_>) =
        report.commands.iter().partition(|it| {
            report.commands.len() <= MOST_ROWS || findings(it) > 0 || shortfall(it).is_some()
        });
    if shared.len() == 1 {
        own.append(&mut shared);
    }
    let mut rows = vec![Row { cells: HEADINGS.map(String::from), note: String::new() }];
    rows.extend(own.iter().map(|it| Row {
        cells: cells(visible(&it.name), &[it], findings(it)),
        note: visible(&shortfall(it).unwrap_or_default()),
    }));
    if !shared.is_empty() {
        let name = count(shared.len(), if own.is_empty() { "command" } else { "other" });
        rows.push(Row { cells: cells(name, &shared, 0), note: String::new() });
    }
    let mut lines = aligned(&rows);
    lines[0] = paint(QUIET, &lines[0]);
    lines.push(paint(QUIET, footnote(report)));
    lines.join("\n")
}

fn cells(name: String, entries: &[&CommandEntry], findings: usize) -> [String; 6] {
    let sum =
        |of: fn(&CommandEntry) -> u64| entries.iter().map(|it| of(it)).fold(0, u64::saturating_add);
    let percent = |part: u64, whole: u64| match whole {
        0 => "-".to_owned(),
        // A command that acted once is not one that never did.
        _ if part > 0 && part.saturating_mul(100) < whole => "<1%".to_owned(),
        _ => format!("{}%", part.saturating_mul(100) / whole),
    };
    let acted =
        percent(sum(|it| it.acted.unwrap_or(0)), sum(|it| it.acted.map_or(0, |_| it.cases)));
    let lines = sum(|it| if it.cases > 0 { it.lines as u64 } else { 0 });
    let coverage = percent(lines.saturating_sub(sum(|it| it.unreached.len() as u64)), lines);
    let checks = sum(|it| it.checks().len() as u64);
    [
        name,
        sum(|it| it.cases).to_string(),
        acted,
        coverage,
        checks.to_string(),
        findings.to_string(),
    ]
}

/// Why a row with no findings says less than it seems to.
fn shortfall(entry: &CommandEntry) -> Option<String> {
    if let Some(why) = &entry.skipped {
        return Some(format!("skipped: {}", why.lines().next().unwrap_or_default()));
    }
    let most_left_out = |left_out: u64| left_out > entry.cases;
    let note = match entry {
        CommandEntry { unfinished: true, .. } => "unfinished",
        CommandEntry { acted: Some(0), .. } => "it changed nothing in any case",
        CommandEntry { unpaired: true, .. } => "the reference has no such command",
        _ if most_left_out(entry.blocked) => "most cases waited for input",
        _ if most_left_out(entry.rejected) => "most cases could not start",
        _ if entry.unrun > 0 => "some of the given tests could not be run",
        _ if entry.checks().len() == 1 && !entry.unchecked.is_empty() => "checked only for crashes",
        _ => return None,
    };
    Some(note.to_owned())
}

fn footnote(report: &Report) -> String {
    let sum = |of: fn(&CommandEntry) -> usize| report.commands.iter().map(of).sum::<usize>();
    let left = [
        (sum(|it| it.unchecked.len()), "sentence", " of the docs had no check"),
        (sum(|it| it.checked.iter().filter(|it| it.cases == 0).count()), "check", " never applied"),
        (sum(|it| (it.blocked + it.rejected) as usize), "case", " could not run"),
        (sum(|it| it.events.len()), "kind", " of warning or restart"),
    ];
    let said = left.iter().filter(|(n, ..)| *n > 0).map(|(n, noun, rest)| count(*n, noun) + *rest);
    match said.collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => "--verbose lists the checks.".to_owned(),
        some => format!("{some}. --verbose lists them, and the checks."),
    }
}

/// Names to the left, and numbers to the right.
fn aligned(rows: &[Row]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row.cells[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    let line = |Row { cells: [name, numbers @ ..], note }: &Row| {
        let mut line = format!("{name}{}", " ".repeat(widths[0] - name.width()));
        line.extend(numbers.iter().zip(&widths[1..]).map(|(it, width)| format!("  {it:>width$}")));
        if !note.is_empty() {
            line += &format!("  {}", paint(NOTICE, note));
        }
        line
    };
    rows.iter().map(line).collect()
}
