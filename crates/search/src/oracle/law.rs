//! `@law` lines, which relate two or more runs.

use caretcheck_core::{Command, Error, Globs, Target, did_you_mean};
use caretcheck_script::{Saved, Scene};

use super::context::Context;
use super::first_run::FirstRun;
use super::interface::{CheckResult, FollowUp, Oracle, Oracles};
use super::relations::{self, EACH_CARET, Relation};
use super::variation_laws::IGNORES;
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
    /// The other commands that a built-in law names.
    others: Vec<String>,
    /// The change that a user's own law makes.
    change: String,
    pub meaning: String,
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
                others: Vec::new(),
                change: change.trim().into(),
                meaning: format!("`{assertion}` after the change"),
                assertion: assertion.into(),
                when: None,
            });
        }
        let (head, when) =
            written.split_once(" if ").map_or((written, None), |(head, when)| (head, Some(when)));
        let words: Vec<&str> = head.split_whitespace().collect();
        let relation = relations::all().find(|relation| words.first() == Some(&relation.name));
        let others: Vec<String> = words.iter().skip(1).map(|word| (*word).to_owned()).collect();
        let relation = match relation.map(|relation| (relation, relation.others())) {
            Some((relation, wanted)) if wanted == others.len() => relation,
            Some((law, _)) if law.name == IGNORES => {
                return Err(Error::new("this law names one option"));
            }
            Some((_, 1)) => return Err(Error::new("this law names one other command")),
            Some((_, 2)) => return Err(Error::new("this law names two other commands")),
            _ => return Err(unknown_law(head)),
        };
        Ok(Self {
            written: written.into(),
            relation: Some(relation),
            meaning: [("THEN", 1), ("OTHER", 0)].iter().fold(
                relation.meaning.into(),
                |text, (word, at)| {
                    text.replacen(word, others.get(*at).map_or("", String::as_str), 1)
                },
            ),
            others,
            change: String::new(),
            assertion: relation.assertion.into(),
            when: when.map(str::to_owned),
        })
    }

    fn is(&self, name: &str) -> bool {
        self.relation.is_some_and(|relation| relation.name == name)
    }
}

fn unknown_law(written: &str) -> Error {
    let form = |law: &Relation| format!("{}{}", law.name, " NAME".repeat(law.others()));
    Error::new(format!(
        "there is no such law{}\nThe laws are {} and {{ CHANGE }} => CONDITION.",
        did_you_mean(written, relations::all().map(|law| law.name)),
        relations::all().map(form).collect::<Vec<_>>().join(", ")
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
        if self.is(IGNORES) {
            let known: Vec<&str> = target.abilities().options.iter().map(|it| it.name).collect();
            return match known.join(", ") {
                _ if known.contains(&&*self.others[0]) => Ok(()),
                names if names.is_empty() => Err(Error::new("the target has no options to vary")),
                names => Err(Error::new(format!("the options that can be varied are {names}"))),
            };
        }
        for other in &self.others {
            target.commands(&Globs::only(other))?;
        }
        if (self.is("repeats") || self.is("count_matters")) && command.count_index().is_none() {
            Err(Error::new("the command has no `count`"))
        } else if (self.is("cancels") || self.is("takes_selection"))
            && command.params.iter().all(|param| param.name != "motion")
        {
            Err(Error::new("the command reads no `motion`"))
        } else if self.is("dot") && target.abilities().repeat.is_none() {
            Err(Error::new("the target has no command that repeats the last edit"))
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
        let changed = match self.relation {
            Some(_) => None,
            None => cx
                .changed(&self.change, seen.before())
                .map_err(|error| error.within(format!("a law of `{}`", command.name)))?,
        };
        let first = FirstRun { seen, command, others: &self.others, abilities: &cx.abilities };
        let runs = match self.relation {
            Some(relation) => (relation.runs)(&first),
            None => changed.and_then(|changed| {
                // A start names only the side state that differs from a fresh buffer's.
                let side = changed.side.changed_since(&seen.before().side);
                first.and_from(changed.with_side(case.start.side.overlaid(&side)))
            }),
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
        let name = |n| match n {
            _ if self.is(EACH_CARET) => format!("alone{n}"),
            1 => "first".into(),
            _ => "second".into(),
        };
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
