use std::fmt;
use std::sync::Arc;

use crate::{State, Value, chars};

/// What a target is asked to do: start afresh from a state, then take steps.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Case {
    pub start: State,
    /// The language of the text, which chooses an editor's major mode or filetype.
    pub language: Option<Arc<str>>,
    /// Code in the target's language, run in order once the start is in place.
    pub setup: Vec<Arc<str>>,
    pub steps: Vec<Step>,
}

impl Case {
    pub fn new(start: State, steps: Vec<Step>) -> Self {
        Self { start, language: None, setup: Vec::new(), steps }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Run {
        name: Arc<str>,
        args: Vec<Value>,
    },
    /// Keys in the target's own notation.
    Keys(String),
    /// Code in the target's own language.
    Eval(String),
    /// A condition in the target's own language: `Done` when true, `Signal` when false.
    /// Later steps do not see that it ran.
    Check(String),
}

impl Step {
    pub fn run(name: impl Into<Arc<str>>, args: Vec<Value>) -> Self {
        Self::Run { name: name.into(), args }
    }

    /// The command's name, if this step runs one.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Run { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn args(&self) -> &[Value] {
        match self {
            Self::Run { args, .. } => args,
            _ => &[],
        }
    }
}

/// As written in a `.caret` file, but with code on plain lines.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run { name, args } => {
                let awkward = |c: char| c == ' ' || chars::is_hidden(c);
                if name.is_empty() || name.starts_with('"') || name.contains(awkward) {
                    write!(f, "run {}", chars::quote(name))?;
                } else {
                    write!(f, "run {name}")?;
                }
                args.iter().try_for_each(|arg| write!(f, " {arg}"))
            }
            Self::Keys(keys) => write!(f, "keys {}", chars::quote(keys)),
            Self::Eval(code) => write!(f, "eval {code}"),
            Self::Check(code) => write!(f, "check {code}"),
        }
    }
}

/// What came of one step.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Done(State),
    /// The command refused on purpose. Later steps go on from `state`.
    Signal {
        message: String,
        state: State,
    },
    /// A programming error, a panic or a dead process.
    Crash(String),
    /// The step did not end. The text says how that was decided.
    Hang(String),
    /// The step asked for input that a test cannot give. That fails a test, but is no bug.
    Blocked(String),
}

impl Outcome {
    /// The state afterwards. Without one, the case ends here.
    pub fn state(&self) -> Option<&State> {
        match self {
            Self::Done(state) | Self::Signal { state, .. } => Some(state),
            Self::Crash(_) | Self::Hang(_) | Self::Blocked(_) => None,
        }
    }

    /// One word, as in JSON reports.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Done(_) => "done",
            Self::Signal { .. } => "signal",
            Self::Crash(_) => "crash",
            Self::Hang(_) => "hang",
            Self::Blocked(_) => "blocked",
        }
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Done(_) => None,
            Self::Signal { message, .. }
            | Self::Crash(message)
            | Self::Hang(message)
            | Self::Blocked(message) => Some(message),
        }
    }

    pub fn is_signal(&self) -> bool {
        matches!(self, Self::Signal { .. })
    }
}

/// What a target saw while it ran a case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The state after setup, with every side-state key that the target knows.
    pub start: State,
    /// One for each step, up to the first that leaves no state.
    pub outcomes: Vec<Outcome>,
    /// The places in the source that the last step reached, when the target tracks them.
    pub hits: Vec<Hit>,
    /// The sites that the steps before it reached, in no order.
    pub earlier_sites: Vec<u32>,
}

impl Trace {
    pub fn new(start: State, outcomes: Vec<Outcome>) -> Self {
        Self { start, outcomes, hits: Vec::new(), earlier_sites: Vec::new() }
    }

    /// The state that the step with this index began in.
    pub fn before(&self, step: usize) -> &State {
        let earlier = self.outcomes.iter().take(step).rev();
        earlier.filter_map(Outcome::state).next().unwrap_or(&self.start)
    }

    pub fn hung(&self) -> bool {
        matches!(self.outcomes.last(), Some(Outcome::Hang(_)))
    }
}

/// How often a step reached one place in the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hit {
    pub site: u32,
    pub times: u32,
}

/// A case that cannot be run as written: an unknown command, a state that the target cannot hold,
/// a setup that fails. It is bad input in a test, and is left out when generated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rejection {
    /// The index of the step at fault; none for the start or the setup.
    pub step: Option<usize>,
    pub reason: String,
    /// The case is sound, and this machine lacks something that it needs. Its test is skipped.
    pub skips: bool,
}

impl Rejection {
    pub fn of_start(reason: impl Into<String>) -> Self {
        Self { step: None, reason: reason.into(), skips: false }
    }

    pub fn of_step(step: usize, reason: impl Into<String>) -> Self {
        Self { step: Some(step), reason: reason.into(), skips: false }
    }
}
