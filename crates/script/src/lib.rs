//! Internal to caretcheck: the Rhai engine and its sandbox. It reads no files but libraries.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod api;
mod builtins;
mod bundled;
mod catalogue;
mod condition;
mod failure;
mod handle;
mod helpers;
mod library;
mod meter;
mod predicate;
pub mod reshape;
mod sandbox;
mod scene;
mod sizes;
mod sources;
mod strict;
mod target;
pub mod vocabulary;

pub use bundled::source as bundled_source;
pub use condition::{Condition, Conditions};
pub use library::LibrarySpec;
pub use sandbox::interrupt;
pub use scene::{Saved, Scene};
pub use sources::{LibraryFile, PRELUDE};
pub use target::RhaiTarget;
