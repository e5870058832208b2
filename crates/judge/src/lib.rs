//! Internal to caretcheck: prompts, model providers and the verdict cache.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.
//!
//! Every run starts from the beginning and asks only what has no saved answer. That one rule gives
//! free re-runs, resuming, and the rounds of a `dir:` judge, so the same input must always lead to
//! the same prompts. Nothing in a reply is trusted: it is checked in code, or run in the sandbox.

mod brief;
mod cache;
mod calibrate;
mod causes;
mod contracts;
mod controls;
mod dispatch;
mod judge;
mod judged_case;
mod judgement;
mod markers;
mod packing;
mod probe;
mod prompt;
mod provider;
mod recheck;
mod rename;
mod reproduce;
mod reviewer;
mod rounds;
mod sampling;
mod siblings;
mod spec;
mod tokens;
mod verdict;

use caretcheck_audit::report::Usage;

pub use calibrate::{Calibration, CalibrationRequest, SET_NAMES, SetScore, calibrate};
pub use dispatch::Unjudged;
pub use judge::Judge;
pub use probe::probe;
pub use reproduce::{BugReport, Ending, Reproduction, reproduce};
pub use reviewer::{JudgeReviewer, SEED};
pub use rounds::Plan;
pub use spec::{JudgeSpec, Options};
