//! Drivers that are written in Rust, for editors that cannot speak the protocol themselves.
//!
//! Such a driver only runs cases in one process. The [`Client`](crate::client::Client) around it
//! restarts that process, and finds the step that hung or died, as for any other target.

use std::time::Duration;

use caretcheck_core::{Abilities, Case, Command, Error, Event};

use crate::connection::{Connection, Fault};
use crate::program::{Launch, Program};
use crate::wire::Ran;

/// Starts the editor, loads what the user asked for, and tells what it can hold.
pub(crate) type StartSession =
    fn(&Program, &Launch) -> Result<(Box<dyn Session>, Abilities), Error>;

/// One running editor. Dropping it ends the process.
pub(crate) trait Session {
    /// Every command, or only those that the loads and preludes defined.
    fn commands(&mut self, only_loaded: bool) -> Result<Vec<Command>, Error>;

    /// Adds a result to `answered` for each case in turn, waiting up to `limit` for each one.
    ///
    /// To have the rest run in a new process, it returns `Ok` early. After a [`Fault::Silent`],
    /// the first case without a result is the suspect.
    fn run(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault>;

    /// Ends the process, which died during a case, and tells how.
    fn describe_death(self: Box<Self>) -> String;
}

/// A running child, and the way to talk to it.
pub(crate) enum Link {
    Protocol(Connection),
    Session(Box<dyn Session>),
}

impl Link {
    pub(crate) fn open(program: &Program, launch: &Launch) -> Result<(Self, Abilities), Error> {
        if let Some(start) = program.session {
            let (session, abilities) = start(program, launch)?;
            return Ok((Self::Session(session), abilities));
        }
        let (connection, abilities) = Connection::open(program, launch)?;
        Ok((Self::Protocol(connection), abilities))
    }

    pub(crate) fn describe_death(self) -> String {
        match self {
            Self::Protocol(connection) => connection.describe_death(),
            Self::Session(session) => session.describe_death(),
        }
    }
}
