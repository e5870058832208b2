//! Internal to caretcheck: the pipeline from a request to a report, claims read from docstrings, and
//! findings with their files.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod capture;
mod claims;
mod contracts;
mod differences;
mod examples;
mod flip;
mod generate;
mod given;
mod habits;
mod originals;
mod pipeline;
mod quote;
pub mod report;
mod resume;
mod review;
mod reviewer;
mod store;

pub use claims::{Claims, read_claims};
pub use contracts::{Contract, ContractFile};
pub use differences::Differences;
pub use flip::{draft_flip, flip};
pub use generate::{CAUTION, Generated, generate};
pub use pipeline::{CONTRACTS, Request, SUITE, run};
pub use quote::{Quote, one_line};
pub use review::{Decided, Decision, Journal, Pending, Ruling, count_pending, decide_all, pending};
pub use reviewer::{Examined, Review, Reviewer, Searched};
