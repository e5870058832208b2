//! No command may crash or hang.

use caretcheck_core::{Error, Outcome};

use super::context::Context;
use super::interface::{CheckResult, Oracle};
use crate::finding::{Basis, Finding, OracleInfo};
use crate::observation::Observation;

pub(super) static CRASH: OracleInfo =
    OracleInfo { word: "crash", certainty: 100, title: "does not crash", basis: Basis::Certain };
pub(super) static HANG: OracleInfo =
    OracleInfo { word: "hang", certainty: 95, title: "does not hang", basis: Basis::Certain };

/// `CRASH` or `HANG`.
pub(super) struct Failure(pub &'static OracleInfo);

impl Oracle for Failure {
    fn info(&self) -> &'static OracleInfo {
        self.0
    }

    fn label(&self) -> Option<String> {
        None
    }

    fn decide(
        &self,
        seen: &Observation,
        _: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        let (cause, message) = match seen.outcome() {
            Outcome::Crash(message) if self.0 == &CRASH => (signature(message), message),
            Outcome::Hang(message) if self.0 == &HANG => ("hang".to_owned(), message),
            _ => return Ok(CheckResult::Held),
        };
        // In a sequence, the step that failed may run another command than the subject.
        let command = seen.step().command().unwrap_or(&cx.subject.command.name);
        Ok(Finding::new(self.0, command, cause, message.clone(), seen).into())
    }
}

/// A crash's message without what varies from case to case: numbers, and the text that it quotes.
/// A `file:line` stays, since it tells two crashes of one kind apart.
fn signature(message: &str) -> String {
    let is_place = |word: &&str| {
        word.split_once(':').is_some_and(|(file, line)| {
            file.contains('.')
                && !file.contains('"')
                && line.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let place = message
        .split_whitespace()
        .find(is_place)
        .map(|place| place.rsplit('/').next().unwrap_or(place));
    let unquoted = message.split(['"', '`', '\'', '(', '\n']).next().unwrap_or_default();
    let words =
        unquoted.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    let words: Vec<&str> = words.take(6).collect();
    // A message may open with the bracket, as a Lisp error does.
    let fallback = || message.split_whitespace().next().unwrap_or_default().to_owned();
    let kind = if words.is_empty() { fallback() } else { words.join(" ") };
    place.map_or(kind, |place| place.trim_end_matches([':', ',', ')']).to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cause_leaves_out_what_varies_with_the_case() {
        for (message, cause) in [
            ("position 7 is outside the buffer, at lib/a.rhai:12", "a.rhai:12"),
            ("[string \"a b...\"]:1: no value, at lua/a.lua:7", "a.lua:7"),
            ("Args out of range: 3, 9", "Args out of range:"),
            ("no match for \"ab\" at 2", "no match for"),
            ("(wrong-type-argument stringp nil)", "(wrong-type-argument"),
        ] {
            assert_eq!(super::signature(message), cause);
        }
    }
}
