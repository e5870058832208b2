//! What came of a case, on its way back. Each state is sent as its changes from the one before.

use caretcheck_core::{Abilities, Case, Outcome, Rejection, Selection, State, Syntax, Trace};
use serde::{Deserialize, Deserializer, Serialize};

use super::case::{WireSelection, WireSide, wire_side};
use crate::source_map::{Lines, SourceMap};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `steps`, `reject` or `unknown`")]
pub(crate) struct CaseReply {
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Change>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    syntax: Option<Syntax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    /// See [`Rejection::skips`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    skip: bool,
    /// No result yet. See [`crate::program::Place::Scratch`].
    #[serde(default, skip_serializing)]
    pub(crate) busy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<String>,
    /// The program cannot reset itself for this case, and a new process can.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) restart: bool,
    /// Why it must restart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) because: Option<String>,
    /// What the code under test printed for the user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
}

/// A reply that fits its case.
pub(crate) enum Ran {
    Traced(Trace),
    Rejected(Rejection),
    /// The step with this index runs a command that the program does not have.
    Unknown(usize),
}

impl CaseReply {
    pub(crate) fn new(case: &Case, abilities: &Abilities, ran: &Result<Trace, Rejection>) -> Self {
        match ran {
            Ok(trace) => {
                let step = |(index, outcome)| Change::of_outcome(trace.before(index), outcome);
                Self {
                    start: Some(Change::between(&asked_start(case, abilities), &trace.start)),
                    steps: Some(trace.outcomes.iter().enumerate().map(step).collect()),
                    ..Self::default()
                }
            }
            Err(Rejection { step, reason, skips }) => {
                Self { reject: Some(reason.clone()), step: *step, skip: *skips, ..Self::default() }
            }
        }
    }

    /// An error says why this cannot be the reply to `case`.
    pub(crate) fn read(
        self,
        case: &Case,
        abilities: &Abilities,
        source: Option<&SourceMap>,
    ) -> Result<Ran, String> {
        if let Some(name) = self.unknown {
            let index = case.steps.iter().position(|step| step.command() == Some(&name));
            return index.map(Ran::Unknown).ok_or(format!("no step of the case runs `{name}`"));
        }
        if let Some(reason) = self.reject {
            return match self.step {
                Some(step) if step >= case.steps.len() => Err(format!("there is no step {step}")),
                step => Ok(Ran::Rejected(Rejection { step, reason, skips: self.skip })),
            };
        }
        let changes = self.steps.ok_or("it has none of `steps`, `reject` and `unknown`")?;
        let mut start = asked_start(case, abilities).with_syntax(self.syntax);
        if let Some(change) = self.start {
            let Outcome::Done(changed) = change.into_outcome(&start, abilities)? else {
                return Err("`start` holds only a state; a failed setup is a `reject`".to_owned());
            };
            start = changed;
        }
        let (given, wanted) = (changes.len(), case.steps.len());
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(given);
        let (mut hits, mut earlier_sites) = (Vec::new(), Vec::new());
        for change in changes {
            if let Some(source) = source {
                let earlier = std::mem::replace(&mut hits, source.hits(&change.hits));
                earlier_sites.extend(earlier.iter().map(|hit| hit.site));
            }
            let before = outcomes.last().map_or(Some(&start), Outcome::state);
            let before = before.ok_or("`steps` goes on after a step that ended the case")?;
            let says_it_ended = change.ends_the_case();
            let outcome = change.into_outcome(before, abilities)?;
            // The program went on from a position outside the text, not knowing that it is one.
            let is_lost = outcome.state().is_none() && !says_it_ended;
            outcomes.push(outcome);
            if is_lost {
                break;
            }
        }
        let ended = outcomes.last().is_some_and(|last| last.state().is_none());
        if given > wanted || given < wanted && !ended {
            return Err(format!("the length of `steps` is {given}, and the case has {wanted}"));
        }
        Ok(Ran::Traced(Trace { hits, earlier_sites, ..Trace::new(start, outcomes) }))
    }
}

fn asked_start(case: &Case, abilities: &Abilities) -> State {
    case.start.clone().with_side(abilities.side.overlaid(&case.start.side))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object that holds what changed")]
struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caret: Option<usize>,
    /// Null ends the selection.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    anchor: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    others: Option<Vec<WireSelection>>,
    #[serde(skip_serializing_if = "WireSide::is_empty")]
    side: WireSide,
    #[serde(skip_serializing_if = "Option::is_none")]
    signal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hang: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hits: Vec<Lines>,
}

fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<usize>>, D::Error> {
    Option::deserialize(field).map(Some)
}

impl Change {
    fn between(before: &State, after: &State) -> Self {
        let (old, new) = (before.primary(), after.primary());
        Self {
            text: (!after.same_text(before)).then(|| after.text().to_owned()),
            caret: (new.caret != old.caret).then_some(new.caret),
            anchor: (new.anchor != old.anchor).then_some(new.anchor),
            others: (after.others() != before.others()).then(|| WireSelection::others_of(after)),
            side: wire_side(&after.side.changed_since(&before.side)),
            ..Self::default()
        }
    }

    fn of_outcome(before: &State, outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Done(state) => Self::between(before, state),
            Outcome::Signal { message, state } => {
                Self { signal: Some(message.clone()), ..Self::between(before, state) }
            }
            Outcome::Crash(why) => Self { crash: Some(why.clone()), ..Self::default() },
            Outcome::Hang(why) => Self { hang: Some(why.clone()), ..Self::default() },
            Outcome::Blocked(why) => Self { blocked: Some(why.clone()), ..Self::default() },
        }
    }

    fn ends_the_case(&self) -> bool {
        self.crash.is_some() || self.hang.is_some() || self.blocked.is_some()
    }

    fn into_outcome(self, before: &State, abilities: &Abilities) -> Result<Outcome, String> {
        let ending = self.crash.map(Outcome::Crash).or(self.hang.map(Outcome::Hang));
        if let Some(ending) = ending.or(self.blocked.map(Outcome::Blocked)) {
            return Ok(ending);
        }
        let mut side = before.side.clone();
        for (key, value) in self.side {
            if abilities.side.get(&key).is_none() {
                abilities.check_keys(&[(&key, value.clone())].into_iter().collect())?;
            }
            side.set(&key, value);
        }
        let primary = Selection {
            caret: self.caret.unwrap_or(before.caret()),
            anchor: self.anchor.unwrap_or(before.primary().anchor),
        };
        let others = match self.others {
            Some(others) => others.into_iter().map(Selection::from).collect(),
            None => before.others().to_vec(),
        };
        let state = match self.text {
            Some(text) if text != before.text() => State::with_selections(text, primary, others),
            _ => before.reselected(primary, others),
        };
        // A position outside the text is the command's fault, as on every other target.
        Ok(match (state.map(|state| state.with_side(side).with_syntax_of(before)), self.signal) {
            (Err(outside), _) => Outcome::Crash(outside.to_string()),
            (Ok(state), Some(message)) => Outcome::Signal { message, state },
            (Ok(state), None) => Outcome::Done(state),
        })
    }
}
