//! Internal to caretcheck: the line protocol and the drivers of editors.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.
//!
//! Every target here is a `client::Client` around a child process. Most children speak the
//! protocol of `docs/protocol.md`, an editor by way of the driver that it is given. An editor
//! that cannot is driven by a `session::Session`.

mod client;
mod connection;
mod driver;
mod drivers;
pub mod hang_timer;
mod probe;
mod process;
mod program;
mod server;
mod session;
mod source_map;
mod user_program;
mod watchdog;
mod wire;

pub use driver::{Conformance, Driver, Proposal, Starter};
pub use drivers::{DRIVERS, driver_named};
pub use probe::probe;
pub use program::Launch;
pub use server::serve;
pub use user_program::open_program;
pub use watchdog::stop_all;
