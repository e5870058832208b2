use caretcheck_core::{Command, Event, Globs};
use caretcheck_runner::style::count;
use caretcheck_search::{CheckCount, CommandResult};
use serde::{Deserialize, Serialize};

use super::finding::Run;

/// What was run and checked of one command. The counts are those of the search's stats.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandEntry {
    pub name: String,
    /// Why no case ran, if none did.
    pub skipped: Option<String>,
    /// Whether it got fewer cases or answers than planned.
    pub unfinished: bool,
    /// Why it keeps the run from being clean, and how to mend that.
    pub incomplete: Option<String>,
    /// Whether it was chosen by its exact name.
    pub named: bool,
    pub cases: u64,
    pub independent: u64,
    pub independent_checked: u64,
    pub refused: u64,
    /// None where no case was generated, and in the reports of earlier releases.
    pub acted: Option<u64>,
    pub edited: u64,
    pub blocked: u64,
    pub rejected: u64,
    /// Why the first of those was.
    pub rejection: Option<String>,
    pub events: Vec<Repeated>,
    pub unrun: u64,
    pub classes: usize,
    pub late_classes: usize,
    /// The lines of its code that have statements. None are known for some targets.
    pub lines: usize,
    pub unreached: Vec<String>,
    /// The cases that `unreached` takes no account of.
    #[serde(default)]
    pub untracked: u64,
    pub checked: Vec<Check>,
    /// The sentences of its docstring that nothing checked.
    pub unchecked: Vec<String>,
    /// Whether a reference was named that has no such command.
    pub unpaired: bool,
    /// Undeclared `@ensures` and `@law` lines that always held.
    pub laws: Vec<String>,
    /// These two are only for the HTML page.
    #[serde(skip)]
    pub command: Command,
    #[serde(skip)]
    pub examples: Vec<Run>,
}

/// A contract, law, claim or reference, and on how many cases it was checked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Check {
    pub what: String,
    pub cases: u64,
    /// Whether the user asked for it, so that it must apply to some case.
    #[serde(default)]
    pub declared: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Repeated {
    #[serde(flatten)]
    pub event: Event,
    pub times: u64,
}

impl CommandEntry {
    pub(crate) fn of(result: &CommandResult, globs: &Globs) -> Self {
        let check = |it: &CheckCount| Check {
            what: it.what.clone(),
            cases: it.cases,
            declared: !it.oracle.only_suspects(),
        };
        let repeated =
            |(event, times): (&Event, &u64)| Repeated { event: event.clone(), times: *times };
        Self {
            name: result.command.name.clone(),
            skipped: result.skipped.clone(),
            unfinished: result.unfinished,
            cases: result.counts.ran,
            independent: result.counts.independent,
            refused: result.counts.refused,
            acted: (result.counts.drawn > 0).then_some(result.counts.acted),
            named: globs.include.contains(&result.command.name),
            independent_checked: result.independent_checked,
            rejected: result.counts.rejected,
            rejection: result.rejection.clone(),
            events: result.events.iter().map(repeated).collect(),
            edited: result.counts.edited,
            blocked: result.counts.blocked,
            unrun: result.counts.unrun,
            classes: result.classes,
            late_classes: result.late_classes,
            lines: result.lines,
            unreached: result.unreached.clone(),
            untracked: result.counts.untracked,
            checked: result.checks.iter().map(check).collect(),
            laws: result.discovered.clone(),
            command: result.command.clone(),
            examples: result.picks.iter().map(Run::of).collect(),
            ..Self::default()
        }
    }

    /// Whether it ran no case, or changed nothing in any.
    pub(super) fn is_idle(&self) -> bool {
        self.skipped.is_some() || self.acted == Some(0) && self.cases > 0
    }

    fn death(&self) -> Option<&Repeated> {
        self.events.iter().find(|it| matches!(it.event, Event::Death(_)))
    }

    /// A command that `has_finding` has been seen to do something, whatever its counts say.
    pub(super) fn why_incomplete(&self, has_finding: bool, most_are_idle: bool) -> Option<String> {
        let unapplied = self.checked.iter().find(|check| check.declared && check.cases == 0);
        let matters = self.named || most_are_idle;
        Some(match (self.death(), &self.skipped, unapplied) {
            // With no count of cases, so that all such commands share one line of the report.
            _ if self.unfinished => {
                "it was stopped early, or waits for the judge; run it again, with more --time if that ran out".into()
            }
            (Some(Repeated { event, .. }), ..) => {
                format!("there was {event}; look for state that the program keeps from one case to the next")
            }
            _ if has_finding => return None,
            (_, Some(why), _) if matters || unapplied.is_some() => format!("it was skipped: {why}. Mend that, or --exclude it"),
            (_, None, Some(Check { what, .. })) => format!(
                "{what} applied to no case; run more --cases, give it some that fit with --text, --setup or @param, or remove that check"
            ),
            _ if self.unpaired && self.named => "the reference has no such command; pair it with --map, or --exclude it".into(),
            _ if self.is_idle() && matters => {
                "it changed nothing in any case; give it what it needs with --text, --setup or @param, or --exclude it".into()
            }
            _ => return None,
        })
    }

    /// The checks that applied to some case.
    pub fn checks(&self) -> Vec<String> {
        let applied = self.checked.iter().filter(|check| check.cases > 0).map(|it| it.what.clone());
        let survived =
            (self.cases > 0 && self.death().is_none()).then(|| "no crash or hang".into());
        survived.into_iter().chain(applied).collect()
    }

    /// What went unchecked, beside sentences.
    pub fn gaps(&self) -> Vec<String> {
        let idle = self.checked.iter().filter(|check| check.cases == 0);
        let mut gaps: Vec<_> =
            idle.map(|it| format!("{}: it applied to no case", it.what)).collect();
        if self.unpaired {
            gaps.push("the reference has no such command".into());
        }
        if self.blocked > 0 {
            gaps.push(format!("{} that waited for input", count(self.blocked as usize, "case")));
        }
        if let Some(why) = &self.rejection {
            gaps.push(format!(
                "{} that could not start or go on, as in: {why}",
                count(self.rejected as usize, "case")
            ));
        }
        if self.unrun > 0 {
            let steps = count(self.unrun as usize, "step");
            gaps.push(format!("{steps} of the given tests that could not be run"));
        }
        if self.acted == Some(0) && self.cases > 0 {
            gaps.push("what it does: it changed nothing in any case".into());
        }
        gaps
    }
}
