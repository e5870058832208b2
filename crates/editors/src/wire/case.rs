//! A case on its way to a program.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use caretcheck_core::{Case, Error, Selection, Side, State, Step, Value};
use serde::{Deserialize, Serialize};

pub(super) type WireSide = BTreeMap<String, Value>;

pub(super) fn wire_side(side: &Side) -> WireSide {
    side.iter().map(|(key, value)| (key.to_owned(), value.clone())).collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WireCase<'a> {
    text: Cow<'a, str>,
    caret: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<WireSelection>,
    #[serde(default, skip_serializing_if = "WireSide::is_empty")]
    side: WireSide,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    setup: Cow<'a, [Arc<str>]>,
    /// Left out only for the bundled drivers.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<WireStep<'a>>>,
}

impl<'a> WireCase<'a> {
    pub(crate) fn new(case: &'a Case) -> Self {
        let steps = Some(case.steps.iter().map(WireStep::new).collect());
        Self { steps, ..Self::without_steps(case) }
    }

    /// Leaves out steps that are those of the case before, which halves an editor's decoding.
    pub(crate) fn sharing_steps(cases: &[&'a Case]) -> Vec<Self> {
        let mut earlier = None;
        let shorten = |case: &&'a Case| match earlier.replace(&case.steps) {
            Some(steps) if *steps == case.steps => Self::without_steps(case),
            _ => Self::new(case),
        };
        cases.iter().map(shorten).collect()
    }

    fn without_steps(case: &'a Case) -> Self {
        Self {
            text: case.start.text().into(),
            caret: case.start.caret(),
            anchor: case.start.primary().anchor,
            others: WireSelection::others_of(&case.start),
            side: wire_side(&case.start.side),
            language: case.language.clone(),
            setup: case.setup.as_slice().into(),
            steps: None,
        }
    }

    pub(crate) fn into_case(self) -> Result<Case, Error> {
        let steps = self.steps.ok_or_else(|| Error::new("a case has no `steps`"))?;
        let primary = Selection { caret: self.caret, anchor: self.anchor };
        let others = self.others.into_iter().map(Selection::from).collect();
        let start = State::with_selections(self.text, primary, others)?;
        Ok(Case {
            start: start.with_side(self.side.into_iter().collect()),
            language: self.language,
            setup: self.setup.into_owned(),
            steps: steps.into_iter().map(WireStep::into_step).collect(),
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WireSelection {
    caret: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<usize>,
}

impl WireSelection {
    pub(super) fn others_of(state: &State) -> Vec<Self> {
        state.others().iter().map(|&Selection { caret, anchor }| Self { caret, anchor }).collect()
    }
}

impl From<WireSelection> for Selection {
    fn from(WireSelection { caret, anchor }: WireSelection) -> Self {
        Self { caret, anchor }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a step: an object with `run`, `keys`, `eval` or `check`")]
pub(crate) enum WireStep<'a> {
    Run {
        run: Cow<'a, str>,
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        args: Cow<'a, [Value]>,
    },
    Keys {
        keys: Cow<'a, str>,
    },
    Eval {
        eval: Cow<'a, str>,
    },
    Check {
        check: Cow<'a, str>,
    },
}

impl<'a> WireStep<'a> {
    pub(super) fn new(step: &'a Step) -> Self {
        match step {
            Step::Run { name, args } => Self::Run { run: Cow::Borrowed(name), args: args.into() },
            Step::Keys(keys) => Self::Keys { keys: keys.into() },
            Step::Eval(code) => Self::Eval { eval: code.into() },
            Step::Check(code) => Self::Check { check: code.into() },
        }
    }

    pub(super) fn into_step(self) -> Step {
        match self {
            Self::Run { run, args } => Step::run(run, args.into_owned()),
            Self::Keys { keys } => Step::Keys(keys.into_owned()),
            Self::Eval { eval } => Step::Eval(eval.into_owned()),
            Self::Check { check } => Step::Check(check.into_owned()),
        }
    }
}
