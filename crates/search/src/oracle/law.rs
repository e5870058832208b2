//! Metamorphic relations: a change to a case, and what should then hold between the results.

use caretcheck_core::{
    Case, Command, Difference, Domain, Error, Globs, State, Step, Target, Value, chars,
    did_you_mean,
};
use caretcheck_script::{Saved, Scene, reshape};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use crate::finding::{Basis, ComparedRun, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::Subject;

pub(super) static RELATION: OracleInfo =
    OracleInfo { word: "relation", certainty: 80, title: "keeps its law", basis: Basis::Certain };

/// A built-in law.
pub(crate) struct Relation {
    pub name: &'static str,
    /// `OTHER` stands for the command that follows the law's name, where one does.
    meaning: &'static str,
    /// Should hold after the last run. It knows the run before that as `first`.
    assertion: &'static str,
    /// The runs to compare. None where the law says nothing about the first run.
    runs: fn(&FirstRun) -> Option<Vec<Case>>,
}

/// To add a law, add a row here, and one to the table in `docs/fuzzing.md`.
#[rustfmt::skip]
pub(crate) static RELATIONS: &[Relation] = &[
    Relation { name: "deterministic", meaning: "the same case gives the same result",
        assertion: "after == first && refused == first.refused", runs: |run| run.and_from(run.start().clone()) },
    Relation { name: "idempotent", meaning: "running it twice equals running it once",
        assertion: "first.refused || after == first", runs: twice },
    Relation { name: "repeats", meaning: "a count of N equals N runs",
        assertion: "first.refused || refused || after == first", runs: repeated },
    Relation { name: "padding", meaning: "distant text changes nothing",
        assertion: "first.refused || after == padded(first)", runs: padded },
    Relation { name: "crlf", meaning: "LF and CRLF agree",
        assertion: "with_lf(after) == with_lf(first)", runs: with_crlf },
    Relation { name: "multibyte", meaning: "ASCII and multibyte letters agree",
        assertion: "with_ascii(after) == with_ascii(first)", runs: with_multibyte },
    Relation { name: "graphemes", meaning: "no grapheme or CRLF is split",
        assertion: "whole_graphemes", runs: splittable },
    Relation { name: "undo", meaning: "undo restores the text",
        assertion: "after.text == start.text", runs: undone },
    Relation { name: EACH_CARET, meaning: "several carets act as each does alone",
        assertion: "refused || after.combines(start, [ALONE])", runs: each_alone },
    Relation { name: "inverse", meaning: "`OTHER` takes it back",
        assertion: "after == start", runs: inverted },
    Relation { name: "mirror", meaning: "`OTHER` does the same on the mirrored text",
        assertion: "after == mirrored(first)", runs: mirrored },
];

/// The one law about several carets. It has a run for each, whose names take the place of `ALONE`.
const EACH_CARET: &str = "each_caret";
/// Longer runs of repeats say nothing more, and make long tests.
const MOST_REPEATS: i128 = 6;

/// A `@law` line.
pub(crate) struct Law {
    written: String,
    /// None for a user's own law.
    relation: Option<&'static Relation>,
    /// The other command that a built-in law names, or the change that a user's own law makes.
    argument: String,
    meaning: String,
    assertion: String,
    /// A condition on the first run.
    when: Option<String>,
}

pub(super) fn declared(Subject { command, .. }: &Subject) -> Result<Oracles, Error> {
    let law = |written: &String| match Law::parse(written) {
        Ok(law) => Ok(Box::new(law) as _),
        Err(error) => Err(error.within(format!("`@law {written}` of `{}`", command.name))),
    };
    command.laws.iter().map(law).collect()
}

impl Relation {
    pub(crate) fn names_other(&self) -> bool {
        self.meaning.contains("OTHER")
    }
}

impl Law {
    /// `written` is what follows `@law`.
    pub(crate) fn parse(written: &str) -> Result<Self, Error> {
        if let Some(custom) = written.strip_prefix('{') {
            let parts = custom.match_indices("=>").find_map(|(at, _)| {
                Some((custom[..at].trim_end().strip_suffix('}')?, custom[at + 2..].trim()))
            });
            let (change, assertion) = parts
                .ok_or_else(|| Error::new("a law of your own is `{ CHANGE } => CONDITION`"))?;
            return Ok(Self {
                written: written.into(),
                relation: None,
                argument: change.trim().into(),
                meaning: format!("`{assertion}` after the change"),
                assertion: assertion.into(),
                when: None,
            });
        }
        let (head, when) =
            written.split_once(" if ").map_or((written, None), |(head, when)| (head, Some(when)));
        let words: Vec<&str> = head.split_whitespace().collect();
        let relation = RELATIONS.iter().find(|relation| words.first() == Some(&relation.name));
        let (relation, other) = match (relation, &words[..]) {
            (Some(relation), [_]) if !relation.names_other() => (relation, ""),
            (Some(relation), [_, other]) if relation.names_other() => (relation, *other),
            (Some(relation), _) if relation.names_other() => {
                return Err(Error::new("this law names one other command"));
            }
            _ => return Err(unknown_law(head)),
        };
        Ok(Self {
            written: written.into(),
            relation: Some(relation),
            argument: other.into(),
            meaning: relation.meaning.replace("OTHER", other),
            assertion: relation.assertion.into(),
            when: when.map(str::to_owned),
        })
    }

    fn is(&self, name: &str) -> bool {
        self.relation.is_some_and(|relation| relation.name == name)
    }
}

fn unknown_law(written: &str) -> Error {
    let form = |law: &Relation| [law.name, if law.names_other() { " NAME" } else { "" }].concat();
    Error::new(format!(
        "there is no such law{}\nThe laws are {} and {{ CHANGE }} => CONDITION.",
        did_you_mean(written, RELATIONS.iter().map(|law| law.name)),
        RELATIONS.iter().map(form).collect::<Vec<_>>().join(", ")
    ))
}

impl Oracle for Law {
    fn label(&self) -> Option<String> {
        Some(format!("@law {}", self.written))
    }

    fn validate(&self, command: &Command, target: &mut dyn Target) -> Result<(), Error> {
        if self.relation.is_some_and(Relation::names_other) {
            target.commands(&Globs::only(&self.argument)).map(drop)
        } else if self.is("repeats") && command.count_index().is_none() {
            Err(Error::new("the command has no `count`"))
        } else if self.is("undo") && target.abilities().undo.is_none() {
            Err(Error::new("the target has no undo"))
        } else {
            Ok(())
        }
    }

    fn follow_ups(&self, seen: &Observation, cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        let (case, command) = (seen.case(), &cx.subject.command);
        if case.steps.len() > 1
            || case.start.others().is_empty() == self.is(EACH_CARET)
            || !cx.applies(self.when.as_deref(), seen)?
        {
            return Ok(Vec::new());
        }
        let undo = cx.abilities.undo.clone();
        let first = FirstRun { seen, command, other: &self.argument, undo };
        let runs = match self.relation {
            Some(relation) => (relation.runs)(&first),
            None => {
                let place = |error: Error| error.within(format!("a law of `{}`", command.name));
                cx.changed(&self.argument, seen.before()).map_err(place)?.and_then(|changed| {
                    // A start names only the side state that differs from a fresh buffer's.
                    let side = changed.side.changed_since(&seen.before().side);
                    first.and_from(changed.with_side(case.start.side.overlaid(&side)))
                })
            }
        };
        let follow_up = |(index, case)| match index {
            1 if self.is("deterministic") => FollowUp::Rerun(case),
            _ => FollowUp::Run(case),
        };
        Ok(runs.into_iter().flatten().enumerate().map(follow_up).collect())
    }

    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error> {
        let Some(scene) = more.last().and_then(|last| cx.scene(last)) else {
            return Ok(CheckResult::NotApplicable);
        };
        let name = |n| if self.is(EACH_CARET) { format!("alone{n}") } else { "first".into() };
        let names: Vec<String> = (1..more.len()).map(name).collect();
        let saved = more.iter().zip(&names).filter_map(|(run, name)| {
            let refused = run.outcome().is_signal();
            Some(Saved { name: name.clone(), state: run.after()?.clone(), refused })
        });
        let mut assertion = self.assertion.clone();
        if self.is(EACH_CARET) {
            assertion = assertion.replace("ALONE", &names.join(", "));
        }
        // In the written test, no expectation stands between the steps of one run.
        let scene = Scene { before: scene.start, saved: &saved.collect::<Vec<_>>(), ..scene };
        if cx.holds(&assertion, &scene)? == Ok(true) {
            return Ok(CheckResult::Held);
        }
        let mut names = names.into_iter();
        let run = |run: &&Observation| ComparedRun {
            observation: (*run).clone(),
            saved_as: names.next(),
        };
        let reason = format!("it should hold that {}", self.meaning);
        Ok(CheckResult::from(Finding {
            quote: format!("@law {}", self.written),
            compared: more.iter().map(run).collect(),
            assertion: Some(assertion),
            ..Finding::new(&RELATION, &cx.subject.command.name, self.written.clone(), reason, seen)
        }))
    }
}

/// The run of one step that a law starts from.
struct FirstRun<'a> {
    seen: &'a Observation,
    command: &'a Command,
    /// The other command that the law names.
    other: &'a str,
    undo: Option<Step>,
}

impl FirstRun<'_> {
    fn start(&self) -> &State {
        &self.seen.case().start
    }

    fn variant(&self, start: State, steps: Vec<Step>) -> Case {
        Case { start, setup: self.seen.case().setup.clone(), steps }
    }

    /// This run, and then these steps from `start`.
    fn and(&self, start: State, steps: Vec<Step>) -> Option<Vec<Case>> {
        Some(vec![self.seen.case().clone(), self.variant(start, steps)])
    }

    fn and_from(&self, start: State) -> Option<Vec<Case>> {
        self.and(start, vec![self.seen.step().clone()])
    }

    /// One run, with `next` after this one's step.
    fn followed_by(&self, next: Step) -> Option<Vec<Case>> {
        Some(vec![self.variant(self.start().clone(), vec![self.seen.step().clone(), next])])
    }

    fn other_step(&self) -> Step {
        Step::run(self.other, self.seen.step().args().to_vec())
    }

    fn acted(&self) -> bool {
        let changed = |after: &State| !self.seen.before().same_text_and_selections(after);
        !self.seen.outcome().is_signal() && self.seen.after().is_some_and(changed)
    }

    /// An argument that is a position would have to move with the text.
    fn takes_position(&self) -> bool {
        self.command.params.iter().any(|param| param.domain == Some(Domain::Position))
    }

    /// Whether an argument or the side state, which no law changes, has such a character.
    fn is_given(&self, wanted: fn(char) -> bool) -> bool {
        let side = self.start().side.iter().map(|(_, value)| value);
        let values = self.seen.step().args().iter().chain(side);
        values.filter_map(Value::as_text).any(|text| text.contains(wanted))
    }
}

fn twice(run: &FirstRun) -> Option<Vec<Case>> {
    if !run.acted() {
        return None;
    }
    run.and(run.start().clone(), vec![run.seen.step().clone(); 2])
}

fn inverted(run: &FirstRun) -> Option<Vec<Case>> {
    if run.acted() { run.followed_by(run.other_step()) } else { None }
}

fn undone(run: &FirstRun) -> Option<Vec<Case>> {
    let edited = !run.seen.before().same_text(run.seen.after()?);
    if edited { run.followed_by(run.undo.clone()?) } else { None }
}

/// The step with a count of one, as many times as its count.
fn repeated(run: &FirstRun) -> Option<Vec<Case>> {
    let mut args = run.command.complete_args(run.seen.step().args()).ok()?;
    let count = std::mem::replace(&mut args[run.command.count_index()?], Value::Int(1)).as_int()?;
    if !(2..=MOST_REPEATS).contains(&count) {
        return None;
    }
    run.and(run.start().clone(), vec![Step::run(&*run.command.name, args); count as usize])
}

fn mirrored(run: &FirstRun) -> Option<Vec<Case>> {
    let has_order = |c: char| c == '\r' || !c.is_ascii() && !c.is_alphabetic() || chars::is_mark(c);
    if run.takes_position() || run.start().text().contains(has_order) {
        return None;
    }
    run.and(reshape::mirrored(run.start()), vec![run.other_step()])
}

/// Only for a run that kept clear of the buffer's ends, which padding moves.
fn padded(run: &FirstRun) -> Option<Vec<Case>> {
    let (before, after) = (run.seen.before(), run.seen.after()?);
    let is_inside = |state: &State, range: std::ops::Range<usize>| {
        let has_text = |side: &str| !side.trim().is_empty();
        has_text(state.split_at(range.start).0) && has_text(state.split_at(range.end).1)
    };
    let edit = Difference::between(before.text(), after.text()).old_range();
    let kept_clear = is_inside(before, before.primary().range())
        && is_inside(after, after.primary().range())
        && (before.same_text(after) || is_inside(before, edit));
    if run.takes_position() || !run.acted() || !kept_clear {
        return None;
    }
    run.and_from(reshape::padded(run.start()))
}

fn with_crlf(run: &FirstRun) -> Option<Vec<Case>> {
    let has_only_lf = run.start().text().contains('\n') && !run.start().text().contains('\r');
    if run.takes_position() || !has_only_lf || run.is_given(|c| matches!(c, '\n' | '\r')) {
        return None;
    }
    run.and_from(reshape::with_crlf(run.start()))
}

fn with_multibyte(run: &FirstRun) -> Option<Vec<Case>> {
    let wide = reshape::with_multibyte(run.start());
    if run.is_given(char::is_alphabetic) || wide.same_text(run.start()) {
        return None;
    }
    run.and_from(wide)
}

fn splittable(run: &FirstRun) -> Option<Vec<Case>> {
    let could_be_split = run.start().text().contains(|c: char| c == '\r' || !c.is_ascii());
    could_be_split.then(|| vec![run.seen.case().clone()])
}

/// A run from each caret alone, and then this one.
fn each_alone(run: &FirstRun) -> Option<Vec<Case>> {
    if run.takes_position() || run.seen.outcome().is_signal() {
        return None;
    }
    let case = run.seen.case();
    let alone = |selection| {
        Some(Case { start: case.start.reselected(selection, Vec::new()).ok()?, ..case.clone() })
    };
    case.start.selections().map(alone).chain([Some(case.clone())]).collect()
}

#[cfg(test)]
mod tests {
    use caretcheck_script::{Conditions, LibrarySpec};

    #[test]
    fn every_built_in_law_is_decided_without_rhai() {
        let conditions = Conditions::new(&LibrarySpec::default()).unwrap();
        for law in super::RELATIONS {
            assert!(conditions.compile(law.assertion).unwrap().is_native(), "{}", law.name);
        }
    }
}
