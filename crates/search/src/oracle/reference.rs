//! Differential testing: the same case on a second target.

use caretcheck_core::{Case, Error, MODE, Outcome, Side, Step};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use crate::finding::{Basis, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::{Pairing, Subject};
use crate::symptom;

pub(super) static REFERENCE: OracleInfo = OracleInfo {
    word: "reference",
    certainty: 70,
    title: "agrees with the reference",
    basis: Basis::Reference,
};

/// In the order in which they are looked for.
pub const DIFFERENCE_KINDS: [&str; 5] = ["text", "caret", "selection", "refusal", "side"];

pub(super) fn of(subject: &Subject) -> Oracles {
    subject.pairing.iter().map(|pairing| Box::new(pairing.clone()) as _).collect()
}

impl Oracle for Pairing {
    fn info(&self) -> &'static OracleInfo {
        &REFERENCE
    }

    fn label(&self) -> Option<String> {
        Some("agreement with the reference".into())
    }

    fn follow_ups(&self, seen: &Observation, cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        let is_special = cx.subject.special_prefix(seen).is_some() && !self.compares_prefixes;
        if is_special || !cx.applies(None, seen)? {
            return Ok(Vec::new());
        }
        let translated = |step: &Step| match step {
            Step::Run { name, args } => {
                Some(Step::run(&*cx.subjects.get(&**name)?.pairing.as_ref()?.name, args.clone()))
            }
            Step::Keys(_) => Some(step.clone()),
            Step::Eval(_) | Step::Check(_) => None,
        };
        let steps: Option<Vec<Step>> = seen.case().steps.iter().map(translated).collect();
        let Case { start, language, .. } = seen.case().clone();
        let case = steps.map(|steps| Case { language, ..Case::new(start, steps) });
        Ok(case.into_iter().map(FollowUp::OnReference).collect())
    }

    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        let [theirs] = more else { return Ok(CheckResult::NotApplicable) };
        let Some((kind, expected)) = difference(seen, theirs) else { return Ok(CheckResult::Held) };
        // A difference at a further caret is of the kind `selection`, even if nothing is selected.
        let mut states = seen.after().into_iter().chain(expected.state());
        let only_carets = kind == "selection"
            && states.all(|state| state.selections().all(|it| it.anchor.is_none()));
        for (index, accepted) in self.accepted.iter().enumerate() {
            if accepted.kind.as_deref().is_none_or(|it| it == kind || it == "caret" && only_carets)
                && cx.applies(accepted.when.as_deref(), seen)?
            {
                return Ok(CheckResult::Accepted(index));
            }
        }
        let (command, what) = (&cx.subject.command, kind.replace("side", "side state"));
        let symptom = symptom_of(kind, cx, seen, &expected);
        let other =
            if self.name == command.name { String::new() } else { format!("`{}` in ", self.name) };
        let reason =
            format!("the {what} differs from that of {other}{}: {symptom}", cx.reference_name);
        let finding = Finding::new(&REFERENCE, &command.name, kind.to_owned(), reason, seen);
        Ok(Finding { symptom, expected: Some(expected), ..finding }.into())
    }
}

fn symptom_of(kind: &str, cx: &Context, seen: &Observation, expected: &Outcome) -> String {
    let before = seen.before();
    let (own, wanted) = (seen.after().unwrap_or(before), expected.state().unwrap_or(before));
    let touched = symptom::touched(before, &[own, wanted]);
    let mut circumstances = symptom::of_step(&cx.subject.command, seen);
    circumstances.extend(
        symptom::reaches_edge(before, &touched, cx.abilities.cursor).then_some(symptom::EDGE),
    );
    circumstances.extend(before.slice(touched.clone()).contains('\n').then_some("across lines"));
    circumstances.extend(symptom::ingredients(before.slice(symptom::widened(before, touched))));
    symptom::written(&symptom::effect(kind, before, own, expected), &circumstances)
}

/// The kind of difference in the last step, and the reference's outcome with the side state that counts.
///
/// Unlike editors differ everywhere in when they beep and what they keep, so that counts only
/// between targets with the same side state, such as two versions of one editor.
pub(super) fn difference(
    own: &Observation,
    other: &Observation,
) -> Option<(&'static str, Outcome)> {
    let (after, wanted) = (own.after()?, other.after()?);
    if !own.before().same_text_and_selections(other.before()) {
        return None;
    }
    let alike = after.side.iter().map(|(key, _)| key).eq(wanted.side.iter().map(|(key, _)| key));
    let comparable = |key: &str| {
        (alike || key == MODE)
            && after.side.get(key).is_some()
            && own.before().side.get(key) == other.before().side.get(key)
    };
    let side = wanted.side.changed_since(&after.side);
    let side: Side = side
        .iter()
        .filter(|(key, _)| comparable(key))
        .map(|(key, value)| (key, value.clone()))
        .collect();
    let differs = [
        !after.same_text(wanted),
        after.caret() != wanted.caret(),
        !after.same_text_and_selections(wanted),
        alike && own.outcome().is_signal() != other.outcome().is_signal(),
        !side.is_empty(),
    ];
    let kind = DIFFERENCE_KINDS[differs.iter().position(|differs| *differs)?];
    let state = wanted.clone().with_side(side);
    Some(match other.outcome() {
        Outcome::Signal { message, .. } => {
            (kind, Outcome::Signal { message: message.clone(), state })
        }
        _ => (kind, Outcome::Done(state)),
    })
}
