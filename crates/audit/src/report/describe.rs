//! A finding, for people.

use caretcheck_core::{Side, chars};
use caretcheck_format::Notation;
use caretcheck_runner::excerpt;
use caretcheck_runner::style::labelled;

use super::finding::{FindingEntry, Marked};

/// Indented, coloured lines: the words that it relies on, and each run from its start to its result.
pub fn describe(finding: &FindingEntry) -> String {
    let mut lines = String::new();
    if let Some(quote) = &finding.quote {
        lines += &labelled(
            if *quote == finding.command { "name" } else { "docs" },
            &chars::visible(quote),
        );
    }
    if let Some(language) = finding.runs.first().and_then(|run| run.language.as_ref()) {
        lines += &labelled("language", &chars::visible(language));
    }
    for (index, run) in finding.runs.iter().enumerate() {
        lines +=
            &state_line(if index == 0 { "start" } else { "but from" }, &run.start, &run.with, None);
        for step in &run.steps {
            let (keyword, rest) = step.split_once(' ').unwrap_or_default();
            lines += &labelled(&chars::visible(keyword), &chars::visible(rest));
        }
        if let Some((after, changed)) = run.after.as_ref().zip(run.changed.as_ref()) {
            lines += &state_line("gives", after, changed, run.message.as_deref());
        }
    }
    if let Some(expected) = &finding.expected {
        lines += &state_line(
            "expected",
            expected,
            &finding.expected_with,
            finding.expected_signal.as_deref(),
        );
    }
    if !finding.also.is_empty() {
        lines += &labelled("also in", &chars::visible(&finding.also.join(", ")));
    }
    lines
}

fn state_line(label: &str, Marked(state): &Marked, side: &Side, signal: Option<&str>) -> String {
    let mut text = excerpt(state, &Notation::default());
    text.extend(side.iter().map(|(key, value)| format!("  with {} {value}", chars::visible(key))));
    text.extend(signal.map(|message| format!("  signals {}", chars::quote(message))));
    labelled(label, &text)
}
