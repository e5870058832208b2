//! Compares a command with the one that it replaces or imitates.
//!
//! A replacement differs on purpose: one stops at capitals, another keeps brackets. So agreement is
//! tallied for each ingredient of a text, and a disagreement is a suspect only where the two
//! commands nearly always agree on all that it needs.

use std::collections::BTreeMap;

use caretcheck_core::{Case, Command, Cursor, Error, MODE, Outcome, Side, State, Step, Value};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use super::reference::difference;
use crate::finding::{Basis, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::Subject;
use crate::symptom::{self, COUNT};

pub(crate) static ORIGINAL: OracleInfo = OracleInfo {
    word: "original",
    certainty: 48,
    title: "agrees with its original",
    basis: Basis::Original,
};

/// The commands normally agree if they do in this share of at least so many cases.
const USUAL_SHARE: f64 = 0.9;
const FEWEST_CASES: u64 = 20;
/// Editors differ in what they make of a count that runs off the text.
const LARGEST_COUNT: i128 = 4;

/// What a case with no circumstances is tallied under.
const PLAIN: &str = "";
const EMPTY_LINE: &str = "near an empty line";
const BLANKS: &str = "near extra blanks";
/// Authors tend to forget these rather than treat them otherwise, unless their docs have such words.
const OVERLOOKED: [(&str, &[&str]); 3] = [
    (COUNT, &[]),
    (EMPTY_LINE, &["empty", "blank", "newline", "paragraph"]),
    (BLANKS, &["indent", "space", "blank"]),
];

struct Comparison {
    name: String,
    title: String,
    is_imitation: bool,
}

pub(super) fn of(subject: &Subject) -> Oracles {
    let (Some(original), Some(editor)) = (&subject.command.original, &subject.original_editor)
    else {
        return Vec::new();
    };
    let (name, is_imitation) = (original.name.clone(), original.editor.is_some());
    let title = format!("the built-in `{name}` of {editor}");
    vec![Box::new(Comparison { name, title, is_imitation })]
}

impl Oracle for Comparison {
    fn info(&self) -> &'static OracleInfo {
        &ORIGINAL
    }

    fn label(&self) -> Option<String> {
        Some(format!("agreement with {} on texts where they normally agree", self.title))
    }

    fn follow_ups(&self, seen: &Observation, cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        let (start, args) = (&seen.case().start, seen.step().args());
        let is_large = |arg: &Value| arg.as_int().is_some_and(|n| n > LARGEST_COUNT);
        // One editor takes a final line break for the end of a line, and another for the start of one.
        let ends_oddly = start.text().is_empty() || start.text().ends_with('\n');
        let is_fair = seen.is_plain()
            && start.text().is_ascii()
            && !start.text().contains('\r')
            && !(self.is_imitation && ends_oddly)
            && !args.iter().any(is_large)
            && cx.subject.special_prefix(seen).is_none();
        if !is_fair || !cx.applies(None, seen)? {
            return Ok(Vec::new());
        }
        // The setup that chose a language may need the package, which the original's editor lacks.
        let language = seen.trace().start.syntax().language.as_deref().map(Into::into);
        let language = seen.case().language.clone().or(language).filter(|_| !self.is_imitation);
        let step = translated(&self.name, &cx.subject.command, args);
        Ok(vec![FollowUp::OnReference(Case { language, ..Case::new(start.clone(), vec![step]) })])
    }

    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        let ([theirs], Some(after)) = (more, seen.after()) else {
            return Ok(CheckResult::NotApplicable);
        };
        let (before, wanted) = (seen.before(), theirs.after().unwrap_or(after));
        let is_idle = theirs.outcome().is_signal() || wanted.same_text_and_selections(before);
        // To act where the original gives up is what most replacements are for.
        if is_idle && !after.same_text_and_selections(before)
            || theirs.outcome().is_signal() && !wanted.same_text_and_selections(before)
            || !before.same_text_and_selections(theirs.before())
        {
            return Ok(CheckResult::NotApplicable);
        }
        // What to do on running out of text is a matter of taste.
        let touched = symptom::touched(before, &[after, wanted]);
        if symptom::reaches_edge(before, &touched, cx.abilities.cursor) {
            return Ok(CheckResult::NotApplicable);
        }
        if cx.abilities.cursor == Cursor::BetweenCharacters && only_tidies(before, after, wanted) {
            return Ok(CheckResult::NotApplicable);
        }
        let mode =
            wanted.side.get(MODE).filter(|it| after.side.get(MODE).is_some_and(|own| own != *it));
        let side: Side = mode.map(|mode| (MODE, mode.clone())).into_iter().collect();
        let kind = match difference(seen, theirs) {
            Some((kind @ ("text" | "caret" | "selection"), _)) => kind,
            _ if !side.is_empty() => "side",
            // Doing nothing alike is no sign that they mean the same.
            _ if is_idle => return Ok(CheckResult::NotApplicable),
            _ => return Ok(CheckResult::Held),
        };
        let (command, expected) = (&cx.subject.command, wanted.clone().with_side(side));
        let expected = Outcome::Done(expected);
        let effect = symptom::effect(kind, before, after, &expected);
        let symptom = symptom::written(&effect, &circumstances(command, seen, &[after, wanted]));
        let reason = format!("it normally agrees with {}, but here {symptom}", self.title);
        let finding = Finding::new(&ORIGINAL, &command.name, kind.into(), reason, seen);
        // A state that is written in a note has no mode.
        let assertion = mode.and_then(Value::as_text).filter(|_| kind == "side");
        let assertion = assertion.map(|mode| format!("after.side(\"{MODE}\") == {mode:?}"));
        Ok(Finding { symptom, assertion, expected: Some(expected), ..finding }.into())
    }
}

/// Whether an edit differs from the original's only by blanks, as when it reindents afterwards.
fn only_tidies(before: &State, after: &State, wanted: &State) -> bool {
    let visible = |state: &State| {
        let (earlier, later) = state.split_at(state.caret());
        [earlier, later].map(|text| text.replace([' ', '\t'], ""))
    };
    !after.same_text(before)
        && !after.same_text_and_selections(wanted)
        && visible(after) == visible(wanted)
}

/// The original's step. Vim's operators are named together with their motion, as in `dw`.
fn translated(name: &str, command: &Command, args: &[Value]) -> Step {
    let omitted = command.count_index().filter(|_| args.len() < command.params.len());
    let given = command.params.iter().enumerate().filter(|(at, _)| Some(*at) != omitted);
    let (mut name, mut kept) = (name.to_owned(), Vec::new());
    for ((_, param), arg) in given.zip(args) {
        match (param.name.as_str(), arg.as_text()) {
            ("motion", Some(motion)) => name += motion,
            // These only tell a driver how to type the others.
            ("keys" | "nothing", _) => {}
            _ => kept.push(arg.clone()),
        }
    }
    Step::run(name, kept)
}

fn circumstances(command: &Command, seen: &Observation, results: &[&State]) -> Vec<&'static str> {
    let before = seen.before();
    let near = symptom::widened(before, symptom::touched(before, results));
    let mut all = symptom::of_step(command, seen);
    all.extend(symptom::ingredients(before.slice(near.clone())));
    let (earlier, later) = (before.split_at(near.start).0, before.split_at(near.end).0);
    let (first, last) = (earlier.matches('\n').count(), later.matches('\n').count());
    let lines = || before.text().split('\n').take(last + 1).skip(first);
    let has_blanks = |line: &str| line.contains("  ") || line.trim_matches(' ') != line;
    all.extend(lines().any(|line| line.trim().is_empty()).then_some(EMPTY_LINE));
    all.extend(lines().any(has_blanks).then_some(BLANKS));
    all
}

/// How often the two commands agreed, for each circumstance in the cases that had no other.
#[derive(Debug, Default)]
pub(crate) struct Agreement(BTreeMap<&'static str, Share>);

#[derive(Debug, Default, Clone, Copy)]
struct Share {
    agreed: u64,
    cases: u64,
}

impl Agreement {
    pub(crate) fn count(&mut self, command: &Command, seen: &Observation, result: &CheckResult) {
        let agreed = match result {
            CheckResult::Held => true,
            // A mode alone differs where the original did nothing, and such cases are not tallied.
            CheckResult::Broken(finding) if finding.cause != "side" => false,
            _ => return,
        };
        let mut results: Vec<&State> = seen.after().into_iter().collect();
        if let CheckResult::Broken(finding) = result {
            results.extend(finding.expected.as_ref().and_then(Outcome::state));
        }
        let circumstance = match circumstances(command, seen, &results)[..] {
            [] => PLAIN,
            [only] => only,
            _ => return,
        };
        self.add(circumstance, Share { agreed: agreed.into(), cases: 1 });
    }

    pub(crate) fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|(circumstance, share)| self.add(circumstance, share));
    }

    fn add(&mut self, circumstance: &'static str, more: Share) {
        let share = self.0.entry(circumstance).or_default();
        (share.agreed, share.cases) = (share.agreed + more.agreed, share.cases + more.cases);
    }

    /// None if there were too few cases to tell.
    fn is_usual(&self, circumstance: &str) -> Option<bool> {
        let Share { agreed, cases } = *self.0.get(circumstance)?;
        (cases >= FEWEST_CASES).then_some(agreed as f64 >= USUAL_SHARE * cases as f64)
    }

    /// Whether the commands normally agree in these circumstances.
    fn covers<'a>(&self, command: &Command, circumstances: impl Iterator<Item = &'a str>) -> bool {
        let own = command.related.iter().filter(|doc| doc.own).map(|doc| doc.text.as_str());
        let docs = own.chain([&*command.name, &*command.doc]).collect::<String>().to_lowercase();
        let is_overlooked = |circumstance: &&str| {
            let is_unmentioned = |words: &[&str]| !words.iter().any(|word| docs.contains(word));
            OVERLOOKED.iter().any(|(it, words)| it == circumstance && is_unmentioned(words))
        };
        let needed: Vec<&str> = circumstances.filter(|it| !is_overlooked(it)).collect();
        match self.is_usual(PLAIN) {
            Some(false) => false,
            None if needed.is_empty() => false,
            _ => needed.iter().all(|it| self.is_usual(it) == Some(true)),
        }
    }

    /// Whether a disagreement is a suspect. Once it is shrunk, all that is left of its text is needed.
    pub(crate) fn supports(&self, command: &Command, finding: &Finding, is_shrunk: bool) -> bool {
        let text = if is_shrunk { finding.fault.before().text() } else { "" };
        let all = symptom::circumstances_in(&finding.symptom).chain(symptom::ingredients(text));
        self.covers(command, all)
    }

    /// The tallied cases in which a disagreement would have been a suspect.
    pub(crate) fn cases_checked(&self, command: &Command) -> u64 {
        let is_covered =
            |it: &str| self.covers(command, [it].into_iter().filter(|it| *it != PLAIN));
        self.0.iter().filter(|(it, _)| is_covered(it)).map(|(_, share)| share.cases).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tally` has how many of 100 cases agreed.
    #[track_caller]
    fn check(doc: &str, tally: &[(&'static str, u64)], circumstances: &[&str], expected: bool) {
        let shares = tally.iter().map(|&(it, agreed)| (it, Share { agreed, cases: 100 }));
        let command = Command::new("it", &[], doc).unwrap();
        let covers = Agreement(shares.collect()).covers(&command, circumstances.iter().copied());
        assert_eq!(covers, expected);
    }

    #[test]
    fn a_disagreement_counts_only_where_they_normally_agree() {
        let tally = [(PLAIN, 98), ("near capitals", 50), ("near digits", 99), (BLANKS, 30)];
        check("", &tally, &[], true);
        check("", &tally, &["near digits", COUNT], true);
        check("", &tally, &["near digits", "near capitals"], false);
        check("", &tally, &["near quotes"], false);
        check("", &tally, &[BLANKS], true);
        check("Go to the indentation.", &tally, &[BLANKS], false);
        check("", &[(PLAIN, 60), ("near digits", 99)], &["near digits"], false);
        check("", &[("near brackets", 99)], &["near brackets"], true);
        check("", &[], &[COUNT], false);
    }
}
