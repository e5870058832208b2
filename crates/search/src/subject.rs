use caretcheck_core::{Case, Command, Domain, Value};

use crate::finding::OracleInfo;
use crate::observation::Observation;
use crate::oracle::Habit;

/// A command to search, and what is known about it beyond its own tags.
#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub command: Command,
    /// Checked beside the command's own contracts and laws.
    pub rules: Vec<Rule>,
    /// What its documentation suggests, for its behaviour to confirm.
    pub habits: Vec<Habit>,
    /// Cases of earlier findings. They run first, and one that still fails is reported as it is.
    pub replays: Vec<Case>,
    /// Cases to run beside, or in place of, generated ones. Each ends with this command.
    pub given: Vec<Case>,
    /// Its counterpart on the reference target.
    pub pairing: Option<Pairing>,
    /// The name and version of the editor that has its original, if it is to be compared with that.
    pub original_editor: Option<String>,
    /// The cases in its documentation, which others grow from.
    pub examples: Vec<Case>,
}

/// A condition that should hold after each run from one caret that did not refuse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub oracle: &'static OracleInfo,
    /// In Rhai, as its finding's test will assert it.
    pub code: String,
    /// A condition that picks the runs that the rule speaks of.
    pub when: Option<String>,
    /// The documentation that it rests on.
    pub quote: String,
    /// What it means, worded to follow "it should hold that".
    pub meaning: String,
    /// The cause of its findings, if that is not its code.
    pub cause: Option<String>,
}

/// How a command is compared with the reference target.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pairing {
    /// The command's name there.
    pub name: String,
    pub accepted: Vec<Accepted>,
    /// Whether to compare runs whose prefix argument is no positive count.
    pub compares_prefixes: bool,
}

/// A difference that is known, and no finding.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Accepted {
    /// One kind of difference, or any.
    pub kind: Option<String>,
    /// A Rhai condition on the target's own run.
    pub when: Option<String>,
}

impl Subject {
    pub fn new(command: Command) -> Self {
        Self { command, ..Self::default() }
    }

    /// Without the command's contracts and laws, so that only crashes and hangs are found.
    pub fn unchecked(command: Command) -> Self {
        let (ensures, checks, keeps, laws) = Default::default();
        Self::new(Command { ensures, checks, keeps, laws, ..command })
    }

    pub(crate) fn special_prefix<'a>(&self, seen: &'a Observation) -> Option<&'a Value> {
        self.command.special_prefix(seen.step().args())
    }

    /// Whether the last step of `seen` ran this command.
    pub(crate) fn ends(&self, seen: &Observation) -> bool {
        seen.step().command() == Some(&self.command.name)
    }
}

/// Why no cases can be made for `command`, and what to do about it.
pub(crate) fn ungenerable(command: &Command) -> Option<String> {
    let param = &command.params.iter().find(|param| param.domain.is_none())?.name;
    Some(format!(
        "its parameter `{param}` cannot be generated; add `@param {param} VALUES` to its docstring \
         (or to `params` in caretcheck.toml), where VALUES is {}",
        Domain::FORMS
    ))
}
