//! What is wrong in a document before anything is run.

use std::collections::HashSet;

use caretcheck_core::{Diagnostic, Error, LineColumn, Side, Span};
use caretcheck_format::{Part, Word};
use serde_json::{Value, json};

use crate::catalogue::{Catalogue, Knowledge};
use crate::document::Document;
use crate::text::Text;

/// The protocol's `DiagnosticSeverity`.
#[derive(Clone, Copy)]
pub(crate) enum Severity {
    Error = 1,
    Warning = 2,
}

#[derive(Clone)]
pub(crate) struct Problem {
    pub diagnostic: Diagnostic,
    pub severity: Severity,
}

impl Problem {
    pub(crate) fn error(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, severity: Severity::Error }
    }

    /// The protocol's `Diagnostic`.
    pub(crate) fn to_json(&self, text: &Text) -> Value {
        json!({
            "range": text.range(self.diagnostic.span),
            "severity": self.severity as u8,
            "source": "caretcheck",
            "message": self.diagnostic.message,
        })
    }

    /// The word that the message offers in place of the one that it points at.
    pub(crate) fn suggestion(&self, text: &Text) -> Option<&str> {
        let (cause, rest) = self.diagnostic.message.split_once("; did you mean `")?;
        let (wrong, right) = (text.slice(self.diagnostic.span), rest.split_once("`?")?.0);
        let fits = cause.contains(&format!("`{wrong}`")) && !right.contains(char::is_whitespace);
        fits.then_some(right)
    }
}

pub(crate) fn find(document: &Document, catalogues: &[Catalogue]) -> Vec<Problem> {
    let syntax = document.file.as_ref().err().map_or(&[][..], Error::diagnostics);
    let mut problems: Vec<_> = syntax.iter().map(|(_, it)| Problem::error(it.clone())).collect();
    let head = &document.parts[0];
    // The settings below a mistake in the head are not read, so the target may be another.
    if syntax.iter().any(|(_, it)| head.lines.contains(&it.span.start.line)) {
        return problems;
    }
    let mut told = HashSet::new();
    for (index, part) in document.parts.iter().enumerate() {
        if part.settings.skip.is_some() || head.settings.skip.is_some() {
            continue;
        }
        let spec = document.target(index).as_ref();
        let catalogue = spec.map(|spec| catalogues.iter().find(|it| it.spec == *spec));
        match catalogue.map(|it| it.and_then(|it| Some((it.knowledge.as_ref()?, &it.spec)))) {
            Ok(Some((Ok(known), spec))) => {
                problems.extend(unknown_names(part, known, spec.is_sandboxed()));
            }
            Err(error) | Ok(Some((Err(error), _))) => {
                // Once for all the tests that inherit the target.
                let message = error.to_string();
                if told.insert(message.clone()) || part.settings.target.is_some() {
                    let span = target_span(part, &document.text);
                    problems.push(Problem::error(span.error(message)));
                }
            }
            Ok(None) => {}
        }
    }
    problems
}

fn unknown_names(part: &Part, known: &Knowledge, is_sandboxed: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Word { name, span } in &part.side_keys {
        let side = Side::from_iter([(name.as_str(), true.into())]);
        let fault = known.abilities.check_keys(&side).err();
        problems.extend(fault.map(|why| Problem::error(span.error(why))));
    }
    // In an editor, a test's own code may define a command, and is not run as the user types.
    if !is_sandboxed && (part.has_eval || !part.settings.setups.is_empty()) {
        return problems;
    }
    let severity = if is_sandboxed { Severity::Error } else { Severity::Warning };
    for Word { name, span } in &part.commands {
        if let Some(Some(hint)) = known.others.get(name) {
            let diagnostic = span.error(format!("there is no command `{name}`{hint}"));
            problems.push(Problem { diagnostic, severity });
        }
    }
    problems
}

/// The name on the part's `target` line, or else its first line.
fn target_span(part: &Part, text: &Text) -> Span {
    let named = part.lines.clone().find_map(|line| {
        let written = text.line(line).trim_end();
        let (keyword, name) = written.trim_start().split_once(char::is_whitespace)?;
        let before = &written[..written.len() - name.trim_start().len()];
        let span = LineColumn::line_start(line).after(before).span(name.trim_start());
        keyword.eq_ignore_ascii_case("target").then_some(span)
    });
    named.unwrap_or_else(|| text.span_of_line(part.lines.start))
}
