//! Requests and replies over one process, from `hello` on.

use std::time::Duration;

use caretcheck_core::{Abilities, Error, chars};
use serde::de::DeserializeOwned;

use crate::process::{Line, Process, Silence, overlong};
use crate::program::{Launch, Program};
use crate::wire::{Failure, Hello, Request, Tracking, VERSION, Version};

/// For requests other than `run`. Loading a large package, or building the program, takes a while.
const SLOW_REPLY: Duration = Duration::from_secs(60);

pub(crate) struct Connection {
    process: Process,
    label: String,
    pub(crate) offers_coverage: bool,
    pub(crate) offers_definitions: bool,
    /// Whether its results hold hits.
    tracking: bool,
}

/// Why a request came to nothing. The connection is of no more use after any of these.
pub(crate) enum Fault {
    Silent(Silence),
    Broken(Error),
}

impl Connection {
    pub(crate) fn open(program: &Program, launch: &Launch) -> Result<(Self, Abilities), Error> {
        let mut connection = Self {
            process: Process::start(program)?,
            label: program.label.clone(),
            offers_coverage: false,
            offers_definitions: false,
            tracking: false,
        };
        let (load, prelude) = (launch.loads.as_slice().into(), launch.preludes.as_slice().into());
        let hello = Request::Hello { protocol: VERSION, load, prelude };
        match connection.send(&hello).and_then(|()| connection.read_hello()) {
            Ok(abilities) => Ok((connection, abilities)),
            Err(fault) => Err(connection.explain(fault, "starting")),
        }
    }

    fn read_hello(&mut self) -> Result<Abilities, Fault> {
        let line = self.process.receive(SLOW_REPLY).map_err(Fault::Silent)?;
        match serde_json::from_slice(&line.bytes) {
            Ok(Version { protocol }) if protocol != VERSION => {
                Err(Fault::Broken(Error::new(format!(
                    "{} speaks version {protocol} of the protocol, and this caretcheck speaks {VERSION}",
                    self.label
                ))))
            }
            _ => {
                let hello: Hello = self.decode(&line, Ok)?;
                self.offers_coverage = hello.coverage;
                self.offers_definitions = hello.definitions;
                Ok(hello.into_abilities(&self.label))
            }
        }
    }

    /// Has the program begin or stop tracking lines, unless it is already so.
    pub(crate) fn track(&mut self, on: bool) -> Result<(), Fault> {
        if on != self.tracking {
            self.send(&Request::Track { on })?;
            self.tracking = self.receive(SLOW_REPLY, |Tracking { tracking }| {
                if tracking == on { Ok(on) } else { Err(format!("`tracking` should be {on}")) }
            })?;
        }
        Ok(())
    }

    /// Sends a request that has one reply.
    pub(crate) fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Fault> {
        self.send(request)?;
        self.receive(SLOW_REPLY, Ok)
    }

    pub(crate) fn send(&self, request: &Request) -> Result<(), Fault> {
        let unsendable = |error| Error::new(format!("cannot write to {}: {error}", self.label));
        self.process.send(serde_json::to_vec(request).map_err(unsendable).map_err(Fault::Broken)?);
        Ok(())
    }

    /// The next reply, as `read` understands it. What `read` refuses is a malformed reply.
    pub(crate) fn receive<T: DeserializeOwned, R>(
        &mut self,
        limit: Duration,
        read: impl FnOnce(T) -> Result<R, String>,
    ) -> Result<R, Fault> {
        let line = self.process.receive(limit).map_err(Fault::Silent)?;
        self.decode(&line, read)
    }

    /// Fails if a line that nobody has asked for comes within `limit`.
    pub(crate) fn refuse_surplus(&mut self, limit: Duration) -> Result<(), Error> {
        let line =
            if limit.is_zero() { self.process.poll() } else { self.process.receive(limit).ok() };
        line.map_or(Ok(()), |Line { number, bytes }| {
            Err(Error::new(format!(
                "line {number} from {} answers no request, so earlier replies may have been taken for \
                 the wrong cases; reply once to each case\n  {}",
                self.label,
                excerpt(&bytes)
            )))
        })
    }

    /// Ends the program's input, and gives it `limit` to exit with no further reply.
    pub(crate) fn close(mut self, limit: Duration) -> Result<(), Error> {
        self.process.close_input();
        self.refuse_surplus(limit)
    }

    fn decode<T: DeserializeOwned, R>(
        &self,
        line: &Line,
        read: impl FnOnce(T) -> Result<R, String>,
    ) -> Result<R, Fault> {
        // serde would take an array for a struct.
        let parsed = match line.bytes.first() {
            Some(b'{') => serde_json::from_slice(&line.bytes)
                .map_err(|error| error.to_string().replace(" at line 1 column ", " at column ")),
            _ => Err("it is no JSON object; other output belongs on standard error".to_owned()),
        };
        parsed.and_then(read).map_err(|why| {
            Fault::Broken(Error::new(match serde_json::from_slice(&line.bytes) {
                Ok(Failure { error }) if line.bytes.starts_with(b"{") => {
                    format!("{}: {}", self.label, chars::visible(&error))
                }
                _ => format!(
                    "line {} from {} is not a valid reply: {}\n  {}",
                    line.number,
                    self.label,
                    chars::visible(&why),
                    excerpt(&line.bytes)
                ),
            }))
        })
    }

    /// Ends the process, which failed while `doing` something other than a case.
    pub(crate) fn explain(self, fault: Fault, doing: &str) -> Error {
        let Self { process, label, .. } = self;
        match fault {
            Fault::Broken(error) => error,
            Fault::Silent(Silence::Died) => {
                Error::new(format!("{label} exited while {doing} {}", process.describe_exit()))
            }
            Fault::Silent(Silence::Overlong) => {
                Error::new(format!("{label}, while {doing}: {}", overlong()))
            }
            Fault::Silent(Silence::Hung) => Error::new(format!(
                "{label} gave no reply within {SLOW_REPLY:?} while {doing}; \
                 it is stuck, or does not flush its output"
            )),
        }
    }

    /// Ends the process, which died during a case, and tells how.
    pub(crate) fn describe_death(self) -> String {
        format!("{} died {}", self.label, self.process.describe_exit())
    }
}

fn excerpt(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    match text.char_indices().nth(300) {
        Some((end, _)) => chars::visible(&text[..end]) + "…",
        None => chars::visible(&text),
    }
}
