//! Groups a command's suspects by cause, so that one bug is one finding, and a slight one hides no other.
//!
//! A cause is stored with its finding, and an approval covers it. So it is named from the documentation
//! and the run, and never in the judge's words, which differ from one reply to the next.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use caretcheck_audit::Quote;
use caretcheck_core::{Command, State};

use crate::judged_case::JudgedCase;
use crate::judgement::Suspect;
use crate::verdict::{Objection, Verdict};

/// The smallest suspect of each cause that is not `closed`.
///
/// The cases to which the judge gives one reason have one cause. It is the sentence that they break, or
/// else their symptom. A terse docstring has one sentence for all faults, so further ones have both.
pub(crate) fn by_cause(
    command: &Command,
    verdicts: &[(JudgedCase, Verdict)],
    closed: &[String],
) -> BTreeMap<String, Suspect> {
    let suspects = verdicts.iter().filter_map(|(run, verdict)| Suspect::new(run, verdict, command));
    let mut suspects: Vec<Suspect> = suspects.collect();
    suspects.sort_by_key(|suspect| suspect.judged_case.size());
    let (mut of_reason, mut of_sentence) = (BTreeMap::new(), BTreeMap::new());
    let mut causes: BTreeMap<String, Suspect> = BTreeMap::new();
    for suspect in suspects {
        let sentence = &suspect.cause;
        let reason = (sentence.clone(), suspect.objection.because.clone());
        let symptom: &String = of_reason.entry(reason).or_insert_with(|| symptom(&suspect));
        let cause = if sentence.is_empty() {
            symptom.clone()
        } else if of_sentence.entry(sentence.clone()).or_insert_with(|| symptom.clone()) == symptom
        {
            sentence.clone()
        } else {
            Quote::further_cause(sentence, symptom)
        };
        if !closed.contains(&cause) {
            causes.entry(cause.clone()).or_insert(Suspect { cause, ..suspect });
        }
    }
    causes
}

fn symptom(Suspect { judged_case: run, objection, .. }: &Suspect) -> String {
    let given = if run.case().steps.len() > 1 {
        ", after other steps"
    } else if run.before.primary().anchor.is_some() {
        ", with a selection"
    } else if run.args().iter().any(|arg| arg.as_int().is_some_and(|n| n != 1)) {
        ", with a count"
    } else {
        ""
    };
    [harm(run, objection), given].concat()
}

/// How the result differs from the right one.
fn harm(run: &JudgedCase, objection: &Objection) -> &'static str {
    let Some(expected) = objection.expected.state() else { return "it should refuse" };
    let count =
        |state: &State, wanted: fn(&char) -> bool| state.text().chars().filter(wanted).count();
    let compared = |wanted| count(&run.after, wanted).cmp(&count(&expected, wanted));
    if run.after.same_text_and_selections(&expected) {
        return if run.signal.is_some() { "it refuses" } else { "wrong side state" };
    }
    if run.after.same_text_and_selections(&run.before) {
        return "it does nothing";
    }
    match (compared(|c| !c.is_whitespace()), compared(|c| *c == '\n')) {
        _ if run.after.same_text(&expected) => "wrong place",
        (Ordering::Less, _) => "text is lost",
        (Ordering::Greater, _) => "text is left over",
        (_, Ordering::Less) => "a line is lost",
        (_, Ordering::Greater) => "a line is left over",
        _ => "wrong text",
    }
}
