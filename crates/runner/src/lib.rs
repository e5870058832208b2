//! Internal to caretcheck: files, configuration and the test runner.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod bless;
mod config;
mod conformance;
mod coverage;
mod diff;
mod explain;
pub mod files;
mod init;
mod init_rust;
mod open;
mod record;
mod revision;
mod run;
mod session;
mod sources;
mod spec;
mod status;
pub mod style;
mod test_file;
mod test_run;
pub mod toml_file;

pub use config::project_folder;
pub use conformance::{Check, CheckStatus, ConformanceReport, FaultSteps, conform};
pub use coverage::Coverage;
pub use diff::excerpt;
pub use explain::explain;
pub use init::init;
pub use init_rust::init_rust;
pub use record::{Recorded, Recording, record};
pub use revision::Revision;
pub use run::{Overrides, TestResult, observe_files, run_files};
pub use session::{MAY_PASS, Observed, Session, cases_of, last_command};
pub use sources::{Source, sources_of, target_sources};
pub use spec::{TargetSpec, target_help};
pub use status::{Failure, Mismatch, TestStatus};
pub use test_file::{Foreign, TestFile};
pub use test_run::{Blessed, Draft, TestRun, can_bless, draft_blessing, unexplained_deaths};
