//! Checks that need two signs: the words of the documentation, and what the command usually does.
//!
//! Real documentation is terse, so its words alone only suggest a check. The check is tried, and
//! its tally decides. If it nearly always holds, the exceptions are suspects. If it never does and
//! the words are plain, the command is one. Anything between means that the words were misread.

use caretcheck_core::{Command, Error};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use super::law::Law;
use super::rule::contract;
use crate::finding::{Basis, Finding, OracleInfo};
use crate::observation::Observation;
use crate::stats::Applied;
use crate::subject::{Rule, Subject};

pub static HABIT: OracleInfo = OracleInfo {
    word: "habit",
    certainty: 45,
    title: "does what commands of its kind do",
    basis: Basis::Prose,
};

/// With fewer cases than these, a tally cannot show "usually", or "never".
const FEWEST_FOR_USUALLY: u64 = 25;
const FEWEST_FOR_NEVER: u64 = 12;
/// A habit that allows no exception needs no tally, but only a sign that its kind of case is not a freak.
const FEWEST_FOR_ALWAYS: u64 = 4;
/// "Never" allows for this share of lucky cases.
const LUCK: f64 = 0.1;

/// Something that commands of some kind do, and that this one's documentation suggests.
#[derive(Debug, Clone)]
pub struct Habit {
    /// A Rhai condition on one run, or `@law` and a law.
    pub check: String,
    /// The cause of its findings.
    pub name: &'static str,
    /// Worded to follow "it should hold that". If empty, that of the word or the law.
    pub meaning: &'static str,
    pub quote: String,
    /// It speaks of the runs that all of these pick.
    pub applies: Vec<fn(&Command, &Observation) -> bool>,
    /// Whether the run, or the runs that a law compares, say nothing either way. They are not counted.
    pub is_harmless: fn(&[&Observation]) -> bool,
    /// The same, asked only where the habit is broken.
    pub is_excused: fn(&[&Observation]) -> bool,
    /// The share of cases in which it must hold for the others to be suspects. None if they never are.
    pub usual_share: Option<f64>,
    /// Whether the words leave no doubt, so that a command which never behaves so is a suspect.
    pub is_plain: bool,
}

/// What a check's tally says of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    /// It needs none: any failure is a finding.
    Unneeded,
    Usually,
    Never,
    /// The command is not of the kind that its words suggested.
    Mixed,
    TooFewCases,
}

impl Support {
    /// Whether the check tells nothing of the command.
    pub(crate) fn is_lacking(self) -> bool {
        matches!(self, Self::Mixed | Self::TooFewCases)
    }
}

struct Tried {
    habit: Habit,
    check: Box<dyn Oracle>,
    meaning: String,
    is_law: bool,
}

/// The laws come last, since they are checked on a sample.
pub(super) fn suggested(subject: &Subject) -> Result<Oracles, Error> {
    let mut all = subject.habits.iter().map(tried).collect::<Result<Vec<_>, _>>()?;
    all.sort_by_key(|tried| tried.is_law);
    Ok(all.into_iter().map(|tried| Box::new(tried) as _).collect())
}

fn tried(habit: &Habit) -> Result<Tried, Error> {
    let law = habit.check.strip_prefix("@law ").map(Law::parse).transpose()?;
    let is_law = law.is_some();
    let (meaning, check): (_, Box<dyn Oracle>) = match law {
        Some(law) => (law.meaning.clone(), Box::new(law)),
        None => {
            let rule = Rule { oracle: &HABIT, ..contract(&habit.check) };
            (rule.meaning.clone(), Box::new(rule))
        }
    };
    let meaning = if habit.meaning.is_empty() { meaning } else { habit.meaning.into() };
    Ok(Tried { habit: habit.clone(), check, meaning, is_law })
}

impl Tried {
    fn applies(&self, seen: &Observation, cx: &Context) -> bool {
        seen.is_plain()
            && seen.after().is_some()
            && cx.subject.ends(seen)
            && self.habit.applies.iter().all(|picks| picks(&cx.subject.command, seen))
    }
}

impl Oracle for Tried {
    fn info(&self) -> &'static OracleInfo {
        &HABIT
    }

    fn label(&self) -> Option<String> {
        Some(self.meaning.clone())
    }

    fn is_sampled(&self) -> bool {
        self.is_law
    }

    fn support(&self, applied: Applied) -> Support {
        support(&self.habit, applied)
    }

    fn follow_ups(&self, seen: &Observation, cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        if self.is_law && self.applies(seen, cx) {
            self.check.follow_ups(seen, cx)
        } else {
            Ok(Vec::new())
        }
    }

    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        // A finding's test allows a refusal, so one cannot be held against the command.
        let refused = more.last().is_some_and(|last| last.outcome().is_signal());
        if refused || !self.applies(seen, cx) {
            return Ok(CheckResult::NotApplicable);
        }
        let runs = if self.is_law { more } else { std::slice::from_ref(&seen) };
        Ok(match self.check.decide(seen, more, cx)? {
            CheckResult::NotApplicable => CheckResult::NotApplicable,
            _ if (self.habit.is_harmless)(runs) => CheckResult::NotApplicable,
            CheckResult::Broken(_) if (self.habit.is_excused)(runs) => CheckResult::NotApplicable,
            CheckResult::Broken(_) if breaks_a_rule(seen, cx)? => CheckResult::NotApplicable,
            CheckResult::Broken(finding) => CheckResult::from(Finding {
                oracle: &HABIT,
                cause: self.habit.name.into(),
                reason: format!("it should hold that {}", self.meaning),
                quote: self.habit.quote.clone(),
                ..*finding
            }),
            held => held,
        })
    }
}

/// Such a run is the finding of that claim or contract. The habit goes on looking for other exceptions.
fn breaks_a_rule(seen: &Observation, cx: &mut Context) -> Result<bool, Error> {
    let subject = cx.subject;
    let contracts = subject.command.ensures.iter().map(|code| contract(code));
    for rule in subject.rules.iter().cloned().chain(contracts) {
        if matches!(rule.decide(seen, &[], cx)?, CheckResult::Broken(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn support(habit: &Habit, Applied { cases, broken, .. }: Applied) -> Support {
    let share = (cases - broken) as f64 / cases.max(1) as f64;
    if habit.usual_share == Some(0.0) && (FEWEST_FOR_ALWAYS..FEWEST_FOR_USUALLY).contains(&cases) {
        Support::Usually
    } else if cases < FEWEST_FOR_NEVER {
        Support::TooFewCases
    } else if habit.is_plain && share <= LUCK {
        Support::Never
    } else if habit.usual_share.is_none_or(|usual| share < usual) {
        Support::Mixed
    } else if cases < FEWEST_FOR_USUALLY {
        Support::TooFewCases
    } else {
        Support::Usually
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(
        (usual_share, is_plain): (Option<f64>, bool),
        held: u64,
        broken: u64,
        expected: Support,
    ) {
        let habit = Habit {
            check: String::new(),
            name: "",
            meaning: "",
            quote: String::new(),
            applies: Vec::new(),
            is_harmless: |_| false,
            is_excused: |_| false,
            usual_share,
            is_plain,
        };
        let applied = Applied { cases: held + broken, broken, ..Applied::default() };
        assert_eq!(support(&habit, applied), expected);
    }

    #[test]
    fn a_suspect_needs_both_signs() {
        check((Some(0.9), false), 95, 5, Support::Usually);
        check((Some(0.9), true), 60, 40, Support::Mixed);
        check((Some(0.9), true), 2, 98, Support::Never);
        check((Some(0.9), false), 0, 100, Support::Mixed);
        check((None, true), 99, 1, Support::Mixed);
        check((Some(0.9), true), 19, 1, Support::TooFewCases);
        check((Some(0.9), true), 0, 5, Support::TooFewCases);
        check((Some(0.0), false), 0, 5, Support::Usually);
        check((Some(0.0), false), 1, 2, Support::TooFewCases);
    }
}
