//! `@law` lines, which relate two or more runs.

use caretcheck_core::{Command, Error, Globs, Target, did_you_mean};
use caretcheck_script::{Saved, Scene};

use super::context::Context;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use super::relations::{EACH_CARET, FirstRun, RELATIONS, Relation};
use crate::finding::{Basis, ComparedRun, Finding, OracleInfo};
use crate::observation::Observation;
use crate::subject::Subject;

pub(super) static RELATION: OracleInfo =
    OracleInfo { word: "relation", certainty: 80, title: "keeps its law", basis: Basis::Certain };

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
    fn info(&self) -> &'static OracleInfo {
        &RELATION
    }

    fn label(&self) -> Option<String> {
        Some(format!("@law {}", self.written))
    }

    fn validate(
        &self,
        command: &Command,
        _: Option<&str>,
        target: &mut dyn Target,
    ) -> Result<(), Error> {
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
            || cx.subject.special_prefix(seen).is_some()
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
