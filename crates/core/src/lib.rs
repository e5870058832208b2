//! Internal to caretcheck: states, the buffer and the target trait. No I/O happens here.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod buffer;
mod case;
pub mod chars;
mod command;
mod diagnostic;
mod difference;
mod domain;
mod editor;
mod encoding;
mod error;
mod file;
mod globs;
mod native;
mod navigation;
mod panics;
pub mod pool;
mod state;
mod syntax;
mod tag_lines;
mod target;
mod value;
pub mod workflow;

pub use buffer::Buffer;
pub use case::{Case, Hit, Outcome, Rejection, Step, Trace};
pub use command::{COUNT, Command, Original, Param, RelatedDoc};
pub use diagnostic::{Diagnostic, LineColumn, Span};
pub use difference::Difference;
pub use domain::Domain;
pub use editor::{Editor, Features, Refusal};
pub use encoding::Encoding;
pub use error::{Error, did_you_mean};
pub use file::read_file;
pub use globs::Globs;
pub use native::{Bind, Bound, RustTarget};
pub use panics::catch_panic;
pub use state::{Selection, State};
pub use syntax::Syntax;
pub use target::{Abilities, Cursor, EditorOption, Event, OpenTarget, Statement, Target, run_all};
pub use value::{CLIPBOARD, CLIPBOARD_KIND, COMMAND_LOOP, MODE, REGISTERS, Side, Value};

/// A hash that is the same on every platform and in every release (FNV-1a), for seeds and file names.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
