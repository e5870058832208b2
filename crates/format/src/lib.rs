//! Internal to caretcheck: the `.caret` parser and printer. Nothing is run or read from disk here.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod assemble;
mod edit;
mod fmt;
mod line;
mod notation;
mod order;
mod outline;
mod print;
mod read_state;
mod settings;
mod suite;
mod tokens;
mod write_state;

pub use assemble::parse;
pub use edit::{LineEdit, apply_edits, replace_expectations};
pub use fmt::format;
pub use notation::Notation;
pub use outline::{Part, Word, outline};
pub use print::{print_expectation, print_motion, print_settings, print_test};
pub use read_state::{parse_state, parse_string};
pub use settings::{Origin, Settings, language_name};
pub use suite::{Action, Expectation, Item, Suite, Test};
pub use tokens::KEYWORDS;
pub use write_state::{marked_text, quoted_state, state_lines};
