//! Conditions on one run: contracts, claims read from prose, and contracts that a judge wrote.

use caretcheck_core::{Error, Value};
use caretcheck_script::vocabulary;

use super::context::Context;
use super::conveniences;
use super::interface::{CheckResult, Oracle, Oracles};
use crate::finding::{Basis, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::{Rule, Subject};

const AS_DOCUMENTED: &str = "does what its documentation says";

pub(super) static CONTRACT: OracleInfo = OracleInfo {
    word: "contract",
    certainty: 90,
    title: "keeps its contract",
    basis: Basis::Certain,
};
pub static CLAIM: OracleInfo =
    OracleInfo { word: "claim", certainty: 50, title: AS_DOCUMENTED, basis: Basis::Prose };
pub static EXAMPLE: OracleInfo =
    OracleInfo { word: "example", certainty: 55, title: AS_DOCUMENTED, basis: Basis::Prose };
pub static JUDGE: OracleInfo =
    OracleInfo { word: "judge", certainty: 40, title: AS_DOCUMENTED, basis: Basis::Judge };
/// A judge's finding that breaks no sentence of the docs.
pub static UNWANTED: OracleInfo = OracleInfo {
    word: "unwanted",
    certainty: 30,
    title: "does nothing that no user would want",
    basis: Basis::Judge,
};

/// The rule of the line `@ensures CODE`.
pub(crate) fn contract(code: &str) -> Rule {
    Rule {
        oracle: &CONTRACT,
        code: code.to_owned(),
        when: None,
        cause: None,
        quote: format!("@ensures {code}"),
        meaning: vocabulary::property(code).map_or(format!("`{code}`"), |word| word.meaning.into()),
    }
}

pub(super) fn contracts(subject: &Subject) -> Oracles {
    subject.command.ensures.iter().map(|code| Box::new(contract(code)) as _).collect()
}

pub(super) fn given(subject: &Subject, oracle: &OracleInfo) -> Oracles {
    let rules = subject.rules.iter().filter(|rule| rule.oracle == oracle);
    rules.map(|rule| Box::new(rule.clone()) as _).collect()
}

impl Oracle for Rule {
    fn info(&self) -> &'static OracleInfo {
        self.oracle
    }

    fn label(&self) -> Option<String> {
        Some(if self.oracle.only_suspects() { &self.meaning } else { &self.quote }.clone())
    }

    fn decide(
        &self,
        seen: &Observation,
        _: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        // A negative prefix argument only turns a command round, so what its prose says of the text stands.
        let turns_round =
            |prefix: &Value| self.oracle == &CLAIM && prefix.as_int().is_some_and(|n| n < 0);
        // Prose describes a command on its own; a contract holds wherever the command runs.
        let in_scope = cx.subject.special_prefix(seen).is_none_or(turns_round)
            && seen.before().others().is_empty()
            && (seen.is_plain() || !self.oracle.only_suspects())
            && (!seen.outcome().is_signal() || speaks_of_refusals(&self.code))
            && cx.applies(self.when.as_deref(), seen)?;
        let (true, Some(scene)) = (in_scope, cx.scene(seen)) else {
            return Ok(CheckResult::NotApplicable);
        };
        let reason = match cx.holds(&self.code, &scene)? {
            Ok(true) => return Ok(CheckResult::Held),
            Ok(false)
                if self.oracle.only_suspects()
                    && conveniences::shows_one(scene.before, scene.after, cx.abilities.cursor) =>
            {
                return Ok(CheckResult::NotApplicable);
            }
            Ok(false) => format!("it should hold that {}", self.meaning),
            Err(_) if self.oracle.only_suspects() => return Ok(CheckResult::NotApplicable),
            Err(why) => format!("the contract cannot be decided: {why}"),
        };
        let cause = self.cause.as_ref().unwrap_or(&self.code).clone();
        let finding = Finding::new(self.oracle, &cx.subject.command.name, cause, reason, seen);
        let assertion = Some(unless_refused(&self.code));
        Ok(Finding { quote: self.quote.clone(), assertion, ..finding }.into())
    }
}

/// Any other condition is held only against the runs that did not refuse.
fn speaks_of_refusals(code: &str) -> bool {
    code == "refused" || code.starts_with("!refused ||")
}

/// Refusing is one way to fix a command, so a finding's test allows it.
fn unless_refused(code: &str) -> String {
    if speaks_of_refusals(code) {
        code.to_owned()
    } else if code.contains([';', '\n', '{']) {
        // A script of several statements cannot stand in parentheses.
        format!("if refused {{ return true; }}\n{code}")
    } else if code.contains(' ') {
        format!("refused || ({code})")
    } else {
        format!("refused || {code}")
    }
}
