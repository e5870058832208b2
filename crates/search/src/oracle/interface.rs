use caretcheck_core::{Case, Command, Error, Target};

use super::context::Context;
use super::habit::Support;
use crate::finding::{Finding, OracleInfo};
use crate::observation::Observation;
use crate::stats::Applied;

/// Says whether one run of a command was right.
///
/// An oracle runs nothing itself. It names the further cases that it needs, and the search runs
/// those of all oracles in one batch.
pub(crate) trait Oracle: Send + Sync {
    fn info(&self) -> &'static OracleInfo;

    /// How a summary lists it. None for one that every command has.
    fn label(&self) -> Option<String>;

    /// Fails if it could never apply, which would look as if it always held.
    fn validate(
        &self,
        _command: &Command,
        _language: Option<&str>,
        _target: &mut dyn Target,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it costs further runs that nobody asked for, and so is tried on only some cases.
    fn is_sampled(&self) -> bool {
        false
    }

    /// Whether its findings stand, given how it fared on all cases.
    fn support(&self, _applied: Applied) -> Support {
        Support::Unneeded
    }

    fn follow_ups(&self, _seen: &Observation, _cx: &mut Context) -> Result<Vec<FollowUp>, Error> {
        Ok(Vec::new())
    }

    /// `more` has one observation for each follow-up. This is not called if one of them left no state.
    fn decide(
        &self,
        seen: &Observation,
        more: &[&Observation],
        cx: &mut Context,
    ) -> Result<CheckResult, Error>;
}

pub(crate) type Oracles = Vec<Box<dyn Oracle>>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum FollowUp {
    /// Its earlier result is used, if it has one.
    Run(Case),
    /// A second, separate run of a case that has a result already.
    Rerun(Case),
    OnReference(Case),
}

pub(crate) enum CheckResult {
    NotApplicable,
    Held,
    /// A difference that the accepted one with this index covers.
    Accepted(usize),
    Broken(Box<Finding>),
}

impl From<Finding> for CheckResult {
    fn from(finding: Finding) -> Self {
        Self::Broken(Box::new(finding))
    }
}
