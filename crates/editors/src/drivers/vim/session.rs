//! One running Vim. Its standard input is its keyboard, so a request is put in a file.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use caretcheck_core::{Abilities, Case, Command, Cursor, Error, Event, Side, Step, chars};
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Definitions};
use super::errors::Heard;
use super::{layout, main_loop, plain};
use crate::connection::Fault;
use crate::process::{Process, Silence};
use crate::program::{Launch, Program};
use crate::session::Session;
use crate::wire::Ran;

const LONGEST_START: Duration = Duration::from_secs(60);
/// Cases in one request. It starts small, since those after a restart are encoded in vain.
const BATCHES: [usize; 2] = [16, 1000];

struct Vim {
    process: Process,
    loads: Vec<PathBuf>,
    /// Whether anything was loaded, which closes the fast lane.
    has_plugins: bool,
    runtime: PathBuf,
    catalogue: Catalogue,
    fresh_side: Side,
    /// Whether a case has run here.
    is_used: bool,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request<'a> {
    Hello { load: &'a [PathBuf], prelude: &'a [String] },
    Run { cases: Vec<&'a Lane<'a>> },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Lane<'a> {
    Plain(plain::Request<'a>),
    MainLoop(Box<main_loop::Request<'a>>),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Hello(Hello),
    /// The steps of one or more whole cases.
    Plain(Vec<plain::Seen>),
    Ran(Box<main_loop::Reply>),
    /// Why this case and the rest need a new process.
    Restart(String),
    Error(String),
}

#[derive(Deserialize)]
struct Hello {
    /// As in `v:versionlong`.
    version: u32,
    runtime: PathBuf,
    heard: Box<Heard>,
    definitions: Definitions,
}

pub(super) fn start(
    program: &Program,
    launch: &Launch,
) -> Result<(Box<dyn Session>, Abilities), Error> {
    let mut process = Process::start(program)?;
    let request = Request::Hello { load: &launch.loads, prelude: &launch.preludes };
    let hello = match send(&process, &request).and_then(|()| receive(&mut process, LONGEST_START)) {
        Ok(Reply::Hello(hello)) => hello,
        Ok(_) => return Err(out_of_turn()),
        Err(Fault::Broken(error)) => return Err(error),
        Err(Fault::Silent(Silence::Died)) => {
            return Err(Error::new(format!(
                "Vim exited while starting {}",
                process.describe_exit()
            )));
        }
        Err(Fault::Silent(_)) => {
            let why = "it is stuck, or what it loads asks for input";
            return Err(Error::new(format!("Vim did not start within {LONGEST_START:?}; {why}")));
        }
    };
    if let Some(crash) = hello.heard.crash(&launch.loads) {
        return Err(Error::new(format!("Vim: loading failed: {crash}")));
    }
    let [major, minor, patch] =
        [hello.version / 1_000_000, hello.version / 10_000 % 100, hello.version % 10_000];
    let abilities = Abilities {
        cursor: Cursor::OnCharacter,
        side: layout::fresh_side(),
        undo: Some(Step::Keys("<C-\\><C-N>u".into())),
        repeat: Some(Step::Keys("<C-\\><C-N>.".into())),
        languages: true,
        ..Abilities::new(format!("Vim {major}.{minor}.{patch}"))
    };
    let vim = Vim {
        process,
        loads: launch.loads.clone(),
        has_plugins: !(launch.loads.is_empty() && launch.preludes.is_empty()),
        runtime: hello.runtime,
        catalogue: Catalogue::new(hello.definitions),
        fresh_side: layout::fresh_side(),
        is_used: false,
    };
    Ok((Box::new(vim), abilities))
}

fn out_of_turn() -> Error {
    Error::new("Vim gave a reply that fits no request")
}

/// Vim must be waiting for it: at any other time, the key that announces it would be typed.
fn send(process: &Process, request: &Request) -> Result<(), Fault> {
    let write =
        || fs::write(process.scratch().join("driver/request.json"), serde_json::to_vec(request)?);
    write().map_err(|error| Fault::Broken(Error::new(format!("cannot write to Vim: {error}"))))?;
    process.send(Vec::new());
    Ok(())
}

fn receive(process: &mut Process, limit: Duration) -> Result<Reply, Fault> {
    let line = process.receive(limit).map_err(Fault::Silent)?;
    let why = match serde_json::from_str(&String::from_utf8_lossy(&line.bytes)) {
        Ok(Reply::Error(why)) => why,
        Ok(reply) => return Ok(reply),
        Err(error) => format!("its reply cannot be read: {error}"),
    };
    Err(Fault::Broken(Error::new(format!("Vim: {}", chars::visible(&why)))))
}

impl Vim {
    /// The error is the result of a case that need not be sent.
    fn lane<'a>(&self, case: &'a Case) -> Result<Lane<'a>, Box<Ran>> {
        match if self.has_plugins { None } else { plain::request(case) } {
            Some(request) => Ok(Lane::Plain(request)),
            None => Ok(Lane::MainLoop(main_loop::request(case, &self.catalogue)?.into())),
        }
    }

    /// Gives the reason for a restart, if one is needed to go on.
    fn run_batch(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
    ) -> Result<Option<String>, Fault> {
        let lanes: Vec<_> = cases.iter().map(|case| self.lane(case)).collect();
        if lanes.iter().any(Result::is_ok) {
            send(&self.process, &Request::Run { cases: lanes.iter().flatten().collect() })?;
        }
        let mut plain_steps = Vec::new().into_iter();
        for (case, lane) in cases.iter().zip(lanes) {
            if let Err(result) = lane {
                answered.push(*result);
                continue;
            }
            let was_used = std::mem::replace(&mut self.is_used, true);
            if plain_steps.len() == 0 {
                match receive(&mut self.process, limit)? {
                    Reply::Plain(steps) => plain_steps = steps.into_iter(),
                    Reply::Restart(why) => return Ok(Some(why)),
                    Reply::Ran(reply) if was_used && reply.is_doubtful() => {
                        return Ok(Some(
                            "a `setup` failed, or a case missed an autoloaded name".into(),
                        ));
                    }
                    Reply::Ran(reply) => {
                        answered.push(reply.read(case, &self.catalogue, &self.loads));
                        continue;
                    }
                    Reply::Hello(_) | Reply::Error(_) => return Err(Fault::Broken(out_of_turn())),
                }
            }
            let mut steps = plain_steps.by_ref().take(case.steps.len());
            answered.push(plain::read(case, &self.fresh_side, steps.by_ref()));
            // Vim goes on after a step that ends the case.
            steps.for_each(drop);
        }
        Ok(None)
    }
}

impl Session for Vim {
    fn commands(&mut self, only_loaded: bool) -> Result<Vec<Command>, Error> {
        self.catalogue.describe(&self.runtime, &self.loads, only_loaded)
    }

    fn run(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        let mut left = cases;
        while !left.is_empty() {
            let batch;
            (batch, left) = left.split_at(left.len().min(BATCHES[usize::from(self.is_used)]));
            if let Some(why) = self.run_batch(batch, limit, answered)? {
                events.push(Event::Restart(why));
                break;
            }
        }
        Ok(())
    }

    fn describe_death(self: Box<Self>) -> String {
        format!("Vim died {}", self.process.describe_exit())
    }
}
