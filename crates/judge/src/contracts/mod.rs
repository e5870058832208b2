//! Docstrings compiled to Rhai contracts, which then check any number of runs for no tokens.

mod ask;
mod mutants;
mod vet;

pub(crate) use self::ask::ContractRequest;
pub(crate) use self::vet::{may_break, shared_objection, vet};
