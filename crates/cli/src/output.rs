//! Where reports go. With `--json`, standard output holds one document and nothing else.

use std::io::{IsTerminal, Write};
use std::path::Path;

use caretcheck_audit::report::Report;
use caretcheck_core::{Error, chars};
pub(crate) use caretcheck_runner::style::count;
use caretcheck_runner::style::{BAD, QUIET, paint};

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Clean = 0,
    /// Failed tests, or findings.
    Failed = 1,
    BadInput = 2,
    /// Stopped early, with nothing wrong so far.
    Incomplete = 3,
}

impl Status {
    pub(crate) fn of(report: &Report) -> Self {
        match (report.findings.len(), report.is_conclusive()) {
            (1.., _) => Self::Failed,
            (0, true) => Self::Clean,
            (0, false) => Self::Incomplete,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Output {
    json: bool,
}

// Write errors are ignored on purpose: a reader that closed the pipe has seen all that it wants.
impl Output {
    pub(crate) fn new(json: bool, color: clap::ColorChoice) -> Self {
        match color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        Self { json }
    }

    pub(crate) fn is_json(self) -> bool {
        self.json
    }

    /// A line of the report for people. Users' text in it has been through [`chars::visible`].
    pub(crate) fn say(self, text: impl std::fmt::Display) {
        if !self.is_json() {
            let _ = writeln!(anstream::stdout().lock(), "{text}");
        }
    }

    /// A line on standard error, beside whatever standard output holds.
    pub(crate) fn aside(self, text: impl std::fmt::Display) {
        let _ = writeln!(anstream::stderr().lock(), "{text}");
    }

    /// Standard output that is the result itself, so that losing it is an error.
    pub(crate) fn data(self, text: &str) -> Result<(), Error> {
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// The report for programs. It is built only with `--json`.
    pub(crate) fn json<T: serde::Serialize>(
        self,
        document: impl FnOnce() -> T,
    ) -> Result<(), Error> {
        if !self.is_json() {
            return Ok(());
        }
        let text = serde_json::to_string_pretty(&document())
            .map_err(|error| Error::new(error.to_string()))?;
        self.data(&(text + "\n"))
    }

    /// Ends a report with the next thing to type.
    pub(crate) fn next(self, why: &str, command: &str) {
        self.say(format!(
            "{} caretcheck {}",
            paint(QUIET, format!("{why}:")),
            chars::visible(command)
        ));
    }

    /// The same after a run that left nothing to do, and so only for a person at a terminal.
    pub(crate) fn idea(self, why: &str, command: &str) {
        if std::io::stdout().is_terminal() {
            self.next(why, command);
        }
    }

    pub(crate) fn error(self, error: &Error) {
        let text = chars::visible(&error.to_string().replace('\t', " "));
        // Vim follows `file:line:column` only at the start of a line.
        let has_place = !error.diagnostics().is_empty();
        self.aside(if has_place { text } else { format!("{} {text}", paint(BAD, "error:")) });
        let _ = self.json(|| serde_json::json!({ "error": error.to_string() }));
    }
}

pub(crate) fn shown(path: &Path) -> String {
    chars::visible(&path.display().to_string())
}

/// As one word of a shell command.
pub(crate) fn shell_word(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().display().to_string();
    shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from)
}
