//! The examples in documentation, which are run as tests and which further cases grow from.

mod arrows;
mod tables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use caretcheck_core::{Case, Command, Error, Outcome, Selection, State, Step, Target, run_all};
use caretcheck_runner::style::count;
use caretcheck_runner::{TargetSpec, files};
use caretcheck_search::{EXAMPLE, Finding, Language, Observation, Subject};
use regex::Regex;

use crate::quote::one_line;
use crate::report::{Check, CommandEntry};

/// Words before an example that make it depend on a setting.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)non-nil|\bis (set|nil|t|true|false|on|off|enabled|disabled)\b|\b(set(ting)?s?|options?|variables?|configur\w+|customi\w+)\b|-mode'|\blet [gb]:|\bsetup ?[({]",
    )
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are tested")
}

#[derive(Debug, Clone, PartialEq)]
struct Example {
    /// As it is written, on one line.
    quote: String,
    /// The cases that it may mean, each with its result, the likeliest first. It holds if any does.
    readings: Vec<(Case, State)>,
    has_caret: bool,
    /// Whether it is laid out over several lines, so that its white space cannot be trusted.
    is_loose: bool,
    /// If not, it may need a setting or an argument that was not understood, and may rightly fail.
    is_sure: bool,
}

impl Example {
    fn is_met_by(&self, after: &State, result: &State) -> bool {
        let parts = |state: &State| {
            let at = |position| if self.has_caret { position } else { 0 };
            let Selection { caret, anchor } = state.primary();
            // Most notations cannot show a selection, so one counts only where it is written.
            let anchor = anchor.filter(|_| result.primary().anchor.is_some());
            let before = |position| state.split_at(at(position)).0;
            // The dot keeps the blanks before a caret from being trimmed.
            let texts = [
                state.text().into(),
                format!("{}.", before(caret)),
                format!("{}.", before(anchor.unwrap_or(caret))),
            ];
            texts.map(|text: String| match self.is_loose {
                true => text.split_whitespace().collect(),
                // A page shows neither tabs nor the blanks at a line's end.
                false => text.split('\n').map(without_tabs).collect::<Vec<_>>().join("\n"),
            })
        };
        parts(after) == parts(result)
    }

    fn finding(&self, command: &str, seen: &Observation) -> Finding {
        let reason = "it does not do what this example shows".to_owned();
        let finding = Finding::new(&EXAMPLE, command, self.quote.clone(), reason, seen);
        let reading = self.readings.iter().find(|(case, _)| case.start == seen.case().start);
        let (_, result) = reading.unwrap_or(&self.readings[0]);
        let text = serde_json::Value::from(result.text());
        Finding {
            quote: self.quote.clone(),
            expected: self.has_caret.then(|| Outcome::Done(result.clone())),
            assertion: (!self.has_caret).then(|| format!("after.text == {text}")),
            ..finding
        }
    }
}

/// The examples of each command, by its name, and what came of them.
#[derive(Default)]
pub(crate) struct Examples {
    all: BTreeMap<String, Vec<Example>>,
    /// For each of a command's examples, whether it was seen to hold or to fail.
    decided: BTreeMap<String, Vec<bool>>,
    pub findings: Vec<Finding>,
}

impl Examples {
    /// Reads the subjects' own documentation and the manuals that `spec` loads, and gives each
    /// subject the cases to grow others from.
    pub(crate) fn read(subjects: &mut [Subject], spec: Option<&TargetSpec>) -> Self {
        let commands: Vec<&Command> = subjects.iter().map(|subject| &subject.command).collect();
        let mut texts = spec.map(manuals).unwrap_or_default();
        let mut found = Vec::new();
        // A mode's docstring shows the commands of its keymap.
        for command in commands.iter().filter(|command| !command.name.ends_with("-mode")) {
            let own = command.related.iter().filter(|doc| doc.own).map(|doc| &doc.text);
            for text in [&command.doc].into_iter().chain(own) {
                found.extend(arrows::read(text, command).into_iter().map(|it| (*command, it)));
            }
            texts.push(command.doc.clone());
        }
        found.extend(texts.iter().flat_map(|text| tables::read(text, &commands)));
        let mut all = BTreeMap::<String, Vec<Example>>::new();
        for (command, example) in found {
            let known = all.entry(command.name.clone()).or_default();
            if known.iter().all(|it| it.quote != example.quote) {
                known.push(example);
            }
        }
        for subject in subjects {
            let own = all.get(&subject.command.name).into_iter().flatten();
            subject.examples = own.map(|it| it.readings[0].0.clone()).collect();
        }
        Self { all, ..Self::default() }
    }

    /// Runs them. One that crashes or hangs is left to the search, as a case to replay.
    pub(crate) fn run(
        &mut self,
        subjects: &mut [Subject],
        languages: &[Language],
        target: &mut dyn Target,
    ) -> Result<(), Error> {
        let chosen = languages.iter().map(|it| (!it.is_from_setup).then(|| it.name.clone()));
        let mut languages: Vec<Option<Arc<str>>> = chosen.collect();
        if languages.is_empty() {
            // Nobody said what language the examples are in, and most with arrows are in Lisp.
            languages.push(None);
            languages.extend(target.abilities().languages.then(|| Some("elisp".into())));
        }
        for Subject { command, replays, .. } in subjects {
            for example in self.all.get(&command.name).into_iter().flatten() {
                let (is_met, runs) = try_readings(example, &languages, target)?;
                let ended = runs.iter().find(|seen| seen.after().is_some());
                let failed = ended.filter(|seen| !is_met && example.is_sure && !is_foreign(seen));
                self.findings.extend(failed.map(|seen| example.finding(&command.name, seen)));
                let is_decided = is_met || failed.is_some();
                self.decided.entry(command.name.clone()).or_default().push(is_decided);
                let is_fatal = |it: &&Observation| {
                    matches!(it.outcome(), Outcome::Crash(_) | Outcome::Hang(_))
                };
                replays.extend(runs.iter().find(is_fatal).map(|seen| seen.case().clone()));
            }
        }
        Ok(())
    }

    /// Says in a command's summary which of its examples were checked.
    pub(crate) fn add_to(&self, entry: &mut CommandEntry) {
        let (Some(all), Some(decided)) = (self.all.get(&entry.name), self.decided.get(&entry.name))
        else {
            return;
        };
        // The claims list each paragraph with examples as unchecked.
        let is_read = |paragraph: &String| {
            all.iter().any(|it| one_line(&arrows::cleaned(paragraph)).contains(&it.quote))
        };
        entry.unchecked.retain(|paragraph| !is_read(paragraph));
        let undecided = all.iter().zip(decided).filter(|(_, is_decided)| !**is_decided);
        entry.unchecked.extend(undecided.map(|(example, _)| example.quote.clone()));
        if let cases @ 1.. = decided.iter().filter(|it| **it).count() {
            let what = format!("{} in its documentation", count(cases, "example"));
            entry.checked.push(Check { what, cases: cases as u64, declared: false });
        }
    }
}

/// Whether any reading gives the result, and the runs of those before it.
fn try_readings(
    example: &Example,
    languages: &[Option<Arc<str>>],
    target: &mut dyn Target,
) -> Result<(bool, Vec<Observation>), Error> {
    let mut runs = Vec::new();
    for language in languages {
        for (reading, result) in &example.readings {
            let case = Case { language: language.clone(), ..reading.clone() };
            let trace = run_all(target, std::slice::from_ref(&case))?.remove(0);
            let Some(seen) = trace.ok().and_then(|it| Observation::new(case, it)) else { continue };
            if seen.after().is_some_and(|after| example.is_met_by(after, result)) {
                return Ok((true, runs));
            }
            let hung = seen.trace().hung();
            runs.push(seen);
            if hung {
                return Ok((false, runs));
            }
        }
    }
    Ok((false, runs))
}

/// Whether the start looks like another language than the one that it was run in.
fn is_foreign(seen: &Observation) -> bool {
    static SINGLE_QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\B'\w+'\B"));
    let (syntax, text) = (seen.trace().start.syntax(), seen.case().start.text());
    let is_typed = matches!(seen.step(), Step::Keys(_));
    let is_lisp = syntax.comments.iter().any(|(start, _)| start.starts_with(';'));
    !is_typed
        && (SINGLE_QUOTED.is_match(text) && !syntax.quotes.contains('\'')
            || is_lisp && text.contains("</"))
}

/// The help files and READMEs of what an editor loads.
fn manuals(spec: &TargetSpec) -> Vec<String> {
    let files_in = |folder: &Path, is_wanted: fn(&str) -> bool| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let wanted =
            entries.filter(|it| is_wanted(&it.file_name().to_string_lossy().to_lowercase()));
        let mut paths: Vec<PathBuf> = wanted.map(|entry| entry.path()).collect();
        paths.sort();
        paths
    };
    let mut paths = Vec::new();
    for load in spec.editor_loads() {
        let mut root = if load.is_dir() { load } else { files::folder_of(&load) };
        if root.ends_with("plugin") {
            root.pop();
        }
        paths.extend(files_in(&root.join("doc"), |name| name.ends_with(".txt")));
        paths.extend(files_in(&root, |name| name.starts_with("readme")));
    }
    let texts = paths.iter().filter(|path| path.is_file()).flat_map(|path| files::read_text(path));
    texts.map(|(text, _)| text).collect()
}

/// The lines as one text, without their common margin and without blank lines at either end.
fn dedented(lines: &[String]) -> String {
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = filled.map(|line| line.len() - line.trim_start_matches(' ').len()).min();
    let lines = lines.iter().map(|line| line.get(margin.unwrap_or(0)..).unwrap_or_default());
    lines.map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// The line as it looks, with spaces for its tabs and no blanks at its end.
fn without_tabs(line: &str) -> String {
    let mut plain = String::new();
    for (index, part) in line.trim_end().split('\t').enumerate() {
        let gap = if index == 0 { 0 } else { 8 - plain.chars().count() % 8 };
        plain += &(" ".repeat(gap) + part);
    }
    plain
}

/// `text` without its one `marker`, and with the caret there.
fn at_marker(text: &str, marker: char) -> Option<State> {
    let (before, after) = text.split_once(marker).filter(|(_, after)| !after.contains(marker))?;
    State::new([before, after].concat(), Selection::at(before.chars().count())).ok()
}

#[cfg(test)]
fn summary(example: &Example) -> String {
    let marked = |state| caretcheck_format::marked_text(state, &Default::default());
    let (case, result) = &example.readings[0];
    let result = if example.has_caret { marked(result) } else { result.text().to_owned() };
    let doubt = if example.is_sure { "" } else { " ?" };
    format!("{} / {} / {result}{doubt}", marked(&case.start), case.steps[0])
}
