//! The oracles. To add one, write its file and give it a row in [`ORACLES`].

mod context;
mod conveniences;
mod editing_laws;
mod editor_code;
mod failure;
mod first_run;
mod habit;
mod interface;
mod law;
mod original;
mod reference;
mod relations;
mod rule;
mod variation_laws;

use caretcheck_core::Error;

pub(crate) use self::context::Context;
use self::failure::{CRASH, Failure, HANG};
pub(crate) use self::habit::Support;
pub use self::habit::{HABIT, Habit};
pub(crate) use self::interface::{CheckResult, FollowUp, Oracle, Oracles};
pub(crate) use self::law::Law;
pub(crate) use self::original::{Agreement, ORIGINAL};
pub use self::reference::DIFFERENCE_KINDS;
pub(crate) use self::relations::RELATIONS;
pub(crate) use self::rule::contract;
pub use self::rule::{CLAIM, EXAMPLE, JUDGE, UNWANTED};
use crate::finding::OracleInfo;
use crate::subject::Subject;

/// Gives the oracles of one kind that a subject has, which may be none.
type Build = fn(&Subject) -> Result<Oracles, Error>;

/// In the order in which a summary lists what was checked.
const ORACLES: &[(&OracleInfo, Build)] = &[
    (&CRASH, |_| Ok(vec![Box::new(Failure(&CRASH))])),
    (&HANG, |_| Ok(vec![Box::new(Failure(&HANG))])),
    (&rule::CONTRACT, |subject| Ok(rule::contracts(subject))),
    (&rule::CONTRACT, |subject| Ok(editor_code::declared(subject))),
    (&CLAIM, |subject| Ok(rule::given(subject, &CLAIM))),
    (&JUDGE, |subject| Ok(rule::given(subject, &JUDGE))),
    (&UNWANTED, |_| Ok(Vec::new())),
    // Examples need no search, so the audit runs them itself.
    (&EXAMPLE, |_| Ok(Vec::new())),
    (&ORIGINAL, |subject| Ok(original::of(subject))),
    (&law::RELATION, law::declared),
    (&reference::REFERENCE, |subject| Ok(reference::of(subject))),
    (&HABIT, habit::suggested),
];

/// The oracle that files and reports call `word`.
pub fn oracle_named(word: &str) -> Option<&'static OracleInfo> {
    ORACLES.iter().map(|(info, _)| *info).find(|info| info.word == word)
}

pub(crate) fn oracles_of(subject: &Subject) -> Result<Oracles, Error> {
    let mut oracles = Vec::new();
    for (_, build) in ORACLES {
        oracles.extend(build(subject)?);
    }
    Ok(oracles)
}
