//! Where reports go. With `--json`, standard output holds one document and nothing else.

use std::hash::{BuildHasher, RandomState};
use std::io::{IsTerminal, Write};
use std::path::Path;

use caretcheck_audit::report::Report;
use caretcheck_core::workflow::escape_commands;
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
    /// Whether GitHub Actions reads both streams, and obeys the workflow commands in them.
    github: bool,
}

// Write errors are ignored on purpose: a reader that closed the pipe has seen all that it wants.
impl Output {
    pub(crate) fn new(json: bool, color: clap::ColorChoice, github: bool) -> Self {
        match color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        Self { json, github }
    }

    pub(crate) fn is_json(self) -> bool {
        self.json
    }

    pub(crate) fn is_read_by_github(self) -> bool {
        self.github
    }

    /// A line of the report for people. Users' text in it has been through [`chars::visible`].
    pub(crate) fn say(self, text: impl std::fmt::Display) {
        if !self.is_json() {
            let _ = writeln!(anstream::stdout().lock(), "{}", self.without_commands(text));
        }
    }

    /// A line on standard error, beside whatever standard output holds.
    pub(crate) fn aside(self, text: impl std::fmt::Display) {
        let _ = writeln!(anstream::stderr().lock(), "{}", self.without_commands(text));
    }

    /// `::stop-commands::` would not do here: GitHub reads the two streams in no fixed order.
    fn without_commands(self, text: impl std::fmt::Display) -> String {
        let text = text.to_string();
        if !self.github {
            return text;
        }
        let plain = anstream::adapter::strip_str(&text).to_string();
        let escaped = escape_commands(&plain);
        if escaped == plain { text } else { escaped }
    }

    /// A line that GitHub is meant to obey. With `--json`, standard output is taken.
    pub(crate) fn workflow_command(self, line: &str) {
        let unguarded = Self { github: false, ..self };
        if self.json { unguarded.aside(line) } else { unguarded.say(line) }
    }

    /// Like [`Self::data`], for a file of tests in which `comment` starts a comment. An escape could
    /// change a test, so GitHub's commands are turned off instead, by comments around the tests.
    pub(crate) fn tests(self, text: &str, comment: &str) -> Result<(), Error> {
        if !self.github || escape_commands(text) == text {
            return self.data(text);
        }
        let token = format!("caretcheck{:x}", RandomState::new().hash_one(0));
        // Emacs reads settings from the first line.
        let first = text.split_inclusive('\n').next().unwrap_or_default();
        let stays_first = first.starts_with(comment) && escape_commands(first) == first;
        let (first, rest) = text.split_at(if stays_first { first.len() } else { 0 });
        self.data(&format!(
            "{first}{comment} ##[stop-commands]{token}\n{rest}{comment} ##[{token}]\n"
        ))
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
        // The same JSON, with nothing that GitHub takes for a command. No line of it starts with `::`.
        let text = if self.github { text.replace("##[", "##\\u005b") } else { text };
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
