use std::fmt;
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Span};

/// Bad input or a broken target, worded for the user. The program exits with status 2 on one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// With the diagnostics, as they are shown.
    text: String,
    diagnostics: Vec<(PathBuf, Diagnostic)>,
}

/// More would scroll the first, which is often the cause of the rest, off the screen.
const DIAGNOSTICS_SHOWN: usize = 100;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        let lines: Vec<String> = message.into().split('\n').map(shortened).collect();
        Self { text: lines.join("\n"), diagnostics: Vec::new() }
    }

    /// Mistakes in `file`, whose text is `source`.
    #[doc(hidden)]
    pub fn in_file(file: &Path, source: &str, diagnostics: &[Diagnostic]) -> Self {
        let name = file.display().to_string();
        let (shown, more) = diagnostics.split_at(diagnostics.len().min(DIAGNOSTICS_SHOWN));
        let last = shown.iter().map(|diagnostic| diagnostic.span.start.line).max().unwrap_or(0);
        let lines: Vec<&str> = source.lines().take(last).collect();
        let render = |diagnostic: &Diagnostic| {
            let line = lines.get(diagnostic.span.start.line.wrapping_sub(1));
            diagnostic.render(&name, line.unwrap_or(&""))
        };
        let mut parts: Vec<String> = shown.iter().map(render).collect();
        if !more.is_empty() {
            parts.push(format!("{name}: and {} more errors", more.len()));
        }
        let diagnostics = diagnostics.iter().map(|it| (file.to_owned(), it.clone())).collect();
        Self { diagnostics, ..Self::new(parts.join("\n")) }
    }

    /// Points the message at `span` in `file`, unless it has a place already.
    #[doc(hidden)]
    pub fn at(self, file: &Path, source: &str, span: Span) -> Self {
        if self.diagnostics.is_empty() {
            return Self::in_file(file, source, &[span.error(self.text)]);
        }
        self
    }

    /// Puts `what` (a file, a command) in front of the message. It goes below diagnostics, so that
    /// their lines still start with the place.
    #[doc(hidden)]
    pub fn within(self, what: impl fmt::Display) -> Self {
        if self.diagnostics.is_empty() {
            return Self::new(format!("{what}: {self}"));
        }
        Self::join(vec![self, Self::new(format!("note: reached from {what}"))])
    }

    /// One below the other.
    #[doc(hidden)]
    pub fn join(errors: Vec<Self>) -> Self {
        let text = errors.iter().map(|error| &*error.text).collect::<Vec<_>>().join("\n");
        Self { text, diagnostics: errors.into_iter().flat_map(|error| error.diagnostics).collect() }
    }

    /// Each mistake that has a place, with its file. None is left out.
    #[doc(hidden)]
    pub fn diagnostics(&self) -> &[(PathBuf, Diagnostic)] {
        &self.diagnostics
    }
}

/// Messages quote their input, which may be huge. The cause is at one end or the other.
fn shortened(line: &str) -> String {
    const KEPT: usize = 400;
    let head = line.char_indices().nth(KEPT);
    match head.zip(line.char_indices().nth_back(KEPT)) {
        Some(((head, _), (tail, _))) if head < tail => [&line[..head], &line[tail..]].join("…"),
        _ => line.into(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

/// "; did you mean `x`?" for the closest of `names`, or nothing when none is close.
pub fn did_you_mean<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let wrong = plain(wrong);
    let tolerance = wrong.chars().count().div_ceil(3);
    names
        .into_iter()
        .map(|name| (strsim::osa_distance(&wrong, &plain(name)), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diagnostics_keep_their_first_place_and_outlast_added_context() {
        let span = Span::of_bytes("ab", 1..2);
        let placed = |file: &str| Error::new("why").at(Path::new(file), "ab", span);
        let error =
            Error::join(vec![placed("a").within("x"), placed("b").at("c".as_ref(), "", span)]);
        assert_eq!(error.diagnostics(), ["a", "b"].map(|file| (file.into(), span.error("why"))));
        assert!(error.to_string().starts_with("a:1:2: why\n"), "{error}");
    }
}
