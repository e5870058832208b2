//! Contracts in the target's own language, for what only the editor knows.

use caretcheck_core::{Case, Command, Error, Selection, State, Step, Target, run_all};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use super::rule::CONTRACT;
use crate::finding::{ComparedRun, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::Subject;

enum EditorCode {
    /// It is true after the command.
    Check(String),
    /// It runs without a signal after the command, if it did before: `(check-parens)`.
    Keeps(String),
}

pub(super) fn declared(Subject { command, .. }: &Subject) -> Oracles {
    let checks = command.checks.iter().cloned().map(EditorCode::Check);
    let keeps = command.keeps.iter().cloned().map(EditorCode::Keeps);
    checks.chain(keeps).map(|contract| Box::new(contract) as _).collect()
}

impl EditorCode {
    fn step(&self) -> Step {
        match self {
            Self::Check(code) => Step::Check(code.clone()),
            Self::Keeps(code) => Step::Eval(code.clone()),
        }
    }

    fn written(&self) -> String {
        match self {
            Self::Check(code) => format!("@check {code}"),
            Self::Keeps(code) => format!("@keeps {code}"),
        }
    }
}

impl Oracle for EditorCode {
    fn info(&self) -> &'static OracleInfo {
        &CONTRACT
    }

    fn label(&self) -> Option<String> {
        Some(self.written())
    }

    /// A mistake in the code must not pass for a crash of the command.
    fn validate(
        &self,
        _: &Command,
        language: Option<&str>,
        target: &mut dyn Target,
    ) -> Result<(), Error> {
        let case = Case::new(State::new("a b", Selection::at(1))?, vec![self.step()]);
        let case = Case { language: language.map(Into::into), ..case };
        match run_all(target, &[case])?.remove(0) {
            Err(rejection) if rejection.step.is_some() => Err(Error::new(rejection.reason)),
            Ok(trace) => match trace.outcomes.last() {
                Some(last) if last.state().is_none() => {
                    Err(Error::new(last.message().unwrap_or_default()))
                }
                _ => Ok(()),
            },
            Err(_) => Ok(()),
        }
    }

    fn follow_ups(&self, seen: &Observation, cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        if seen.outcome().is_signal()
            || cx.subject.special_prefix(seen).is_some()
            || !cx.applies(None, seen)?
        {
            return Ok(Vec::new());
        }
        let (case, all) = (seen.case(), seen.case().steps.len());
        let after = |steps| {
            FollowUp::Run(Case {
                steps: [&case.steps[..steps], &[self.step()]].concat(),
                ..case.clone()
            })
        };
        Ok(match self {
            Self::Check(_) => vec![after(all)],
            Self::Keeps(_) => vec![after(all - 1), after(all)],
        })
    }

    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        let (after, reason) = match (self, more) {
            (Self::Check(code), [after]) => (after, format!("`{code}` should be true afterwards")),
            (Self::Keeps(code), [before, after]) if !before.outcome().is_signal() => {
                (after, format!("`{code}` should still pass afterwards"))
            }
            _ => return Ok(CheckResult::NotApplicable),
        };
        if !after.outcome().is_signal() {
            return Ok(CheckResult::Held);
        }
        Ok(CheckResult::from(Finding {
            quote: self.written(),
            compared: vec![ComparedRun { observation: (*after).clone(), saved_as: None }],
            assertion: matches!(self, Self::Keeps(_)).then(|| "!refused".into()),
            ..Finding::new(&CONTRACT, &cx.subject.command.name, self.written(), reason, seen)
        }))
    }
}
