//! The colours and layout of reports. Whoever prints one strips colours that are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A report's indented line: a quiet label, then a value that may have several lines.
pub fn labelled(label: &str, value: &str) -> String {
    let value = value.replace('\n', &format!("\n{:12}", ""));
    format!("  {} {value}\n", paint(QUIET, format!("{label:9}")))
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}
