//! Internal to caretcheck: generators, oracles, behaviour classes and shrinking.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.
//!
//! [`search`] cuts each command's cases into chunks that have seeds of their own. Chunks are explored
//! in any order on any thread, and merged in one order, so the result does not depend on `jobs`.

mod behaviour;
mod classes;
mod discover;
mod duplicates;
mod explore;
mod finding;
mod generate;
mod growth;
mod observation;
mod options;
mod oracle;
mod outline;
mod plan;
mod schedule;
mod shape;
mod shrink;
mod stats;
mod steering;
mod subject;
mod summarize;
mod symptom;
#[cfg(test)]
mod testing;
mod worker;

pub use duplicates::{drop_repeats, fold_shared_causes, without_duplicates};
pub use finding::{Basis, Finding, OracleInfo};
pub use generate::{
    GENERATORS, Grammar, Language, Material, Profile, check_language, generator_named,
    learn_languages,
};
pub use observation::Observation;
pub use options::{DEFAULT_CASES, KEPT_RANDOM, Options, Pick, Shard, Until};
pub use oracle::{CLAIM, DIFFERENCE_KINDS, EXAMPLE, HABIT, Habit, JUDGE, UNWANTED, oracle_named};
pub use schedule::{Progress, search};
pub use subject::{Accepted, Pairing, Rule, Subject};
pub use summarize::{CheckCount, CommandResult, Unusual};
pub use worker::Targets;
