//! A child process as a target: batches, restarts, and finding the step that hung or died.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use caretcheck_core::{
    Abilities, Case, Command, Error, Event, Globs, Outcome, Rejection, Statement, Target, Trace,
    did_you_mean,
};
use serde::de::DeserializeOwned;

use crate::connection::{Connection, Fault};
use crate::driver::Document;
use crate::process::{Silence, overlong};
use crate::program::{Launch, Place, Program};
use crate::session::Link;
use crate::source_map::SourceMap;
use crate::wire::{CaseReply, Catalogue, Definition, Entry, Functions, Ran, Request, WireCase};

/// Cases in one request.
const BATCH: usize = 1000;
/// Commands in one request to a driver, which may run each of them to describe it.
const MOST_DESCRIBED: usize = 8;
/// Processes that are kept for languages other than the present one.
const MOST_WAITING: usize = 8;

/// As in [`Case::language`].
type Language = Option<Arc<str>>;
type Exchanged = (Vec<Ran>, Option<(Silence, Link)>);

pub(crate) struct Client {
    program: Program,
    launch: Launch,
    pub(crate) abilities: Abilities,
    pub(crate) document: Option<Document>,
    /// None after a fault, until the next request starts the program again.
    connection: Option<Link>,
    /// The language of the cases that `connection` runs. None before the first case.
    language: Option<Language>,
    /// The processes for other languages.
    waiting: BTreeMap<Language, Link>,
    /// Every command's name, once a hint has needed them.
    names: Option<Vec<String>>,
    events: Vec<Event>,
    offers_coverage: bool,
    wants_hits: bool,
    hits_paused: bool,
    /// Asked for when it is first needed.
    source: Option<SourceMap>,
}

impl Client {
    pub(crate) fn open(program: Program, launch: &Launch) -> Result<Self, Error> {
        let (connection, abilities) = Link::open(&program, launch)?;
        let offers_coverage = matches!(&connection, Link::Protocol(it) if it.offers_coverage);
        let (launch, connection) = (launch.clone(), Some(connection));
        Ok(Self {
            program,
            launch,
            abilities,
            document: None,
            connection,
            language: None,
            waiting: BTreeMap::new(),
            names: None,
            events: Vec::new(),
            offers_coverage,
            wants_hits: false,
            hits_paused: false,
            source: None,
        })
    }

    /// The caller puts it back if it is still sound.
    fn take_connection(&mut self) -> Result<Link, Error> {
        let Some(mut link) = self.connection.take() else {
            return Ok(Link::open(&self.program, &self.launch)?.0);
        };
        if let Link::Protocol(connection) = &mut link {
            connection.refuse_surplus(Duration::ZERO)?;
        }
        Ok(link)
    }

    /// Turns to the process for the first case's language, and gives the cases that it can take.
    ///
    /// An editor gets a process for each language, since what one loads would stay for the next.
    fn switch_language<'c>(&mut self, cases: &'c [Case]) -> &'c [Case] {
        let (Place::Scratch { .. }, [first, ..]) = (&self.program.place, cases) else {
            return cases;
        };
        if let Some(language) = self.language.replace(first.language.clone())
            && language != first.language
        {
            let next = self.waiting.remove(&first.language);
            if self.waiting.len() == MOST_WAITING {
                self.waiting.pop_first();
            }
            let connection = std::mem::replace(&mut self.connection, next);
            self.waiting.extend(connection.map(|connection| (language, connection)));
        }
        &cases[..cases.iter().take_while(|case| case.language == first.language).count()]
    }

    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        doing: &str,
    ) -> Result<T, Error> {
        let Link::Protocol(mut connection) = self.take_connection()? else {
            return Err(Error::new(format!("{} has no way of {doing}", self.program.label)));
        };
        match connection.track(false).and_then(|()| connection.ask(request)) {
            Ok(reply) => {
                self.connection = Some(Link::Protocol(connection));
                Ok(reply)
            }
            Err(fault) => Err(connection.explain(fault, doing)),
        }
    }

    fn list(&mut self, request: &Request) -> Result<Vec<Entry>, Error> {
        Ok(self.ask::<Catalogue>(request, "listing its commands")?.commands)
    }

    /// The names of the commands at least, and perhaps their descriptions.
    fn catalogue(&mut self, include: &[String], only_loaded: bool) -> Result<Vec<Entry>, Error> {
        let link = self.take_connection()?;
        let Link::Session(session) = self.connection.insert(link) else {
            return self.list(&Request::Commands { include: include.into(), only_loaded });
        };
        Ok(session.commands(only_loaded)?.into_iter().map(Box::new).map(Entry::Whole).collect())
    }

    /// It is empty for a program that offers no coverage.
    fn source(&mut self) -> Result<&SourceMap, Error> {
        if self.source.is_none() && self.offers_coverage {
            let Functions { functions } = self.ask(&Request::Functions, "listing its functions")?;
            let folder = match &self.program.place {
                Place::Folder(folder) => folder,
                Place::Scratch { .. } => Path::new(""),
            };
            self.source = Some(SourceMap::new(&functions, &self.launch.loads, folder));
        }
        Ok(self.source.get_or_insert_default())
    }

    /// Like `exchange`, with hits if they are wanted. Tracking deepens the stack and shows in
    /// messages, so a case that crashes is run again without it, and keeps only its hits.
    fn exchange_tracked(&mut self, cases: &[&Case], limit: Duration) -> Result<Exchanged, Error> {
        let tracked = self.wants_hits && !self.hits_paused && !self.source()?.all().is_empty();
        let (mut answered, fault) = self.exchange(cases, limit, tracked)?;
        let crashed = answered.iter_mut().zip(cases).filter_map(|(ran, case)| match ran {
            Ran::Traced(trace)
                if tracked && matches!(trace.outcomes.last(), Some(Outcome::Crash(_))) =>
            {
                Some((trace, *case))
            }
            _ => None,
        });
        let (traces, again): (Vec<_>, Vec<_>) = crashed.unzip();
        if !again.is_empty() {
            let known_events = self.events.len();
            for (trace, ran) in traces.into_iter().zip(self.exchange(&again, limit, false)?.0) {
                if let Ran::Traced(plain) = ran {
                    trace.outcomes = plain.outcomes;
                }
            }
            self.events.truncate(known_events);
        }
        Ok((answered, fault))
    }

    /// Runs `cases` as one request, and those left in a new process whenever the program asks for
    /// one. If they are not all answered, the program is given back too.
    fn exchange(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        tracked: bool,
    ) -> Result<Exchanged, Error> {
        let mut answered = Vec::with_capacity(cases.len());
        let mut restarted_at = None;
        loop {
            let mut connection = self.take_connection()?;
            let ended = match connection {
                Link::Session(ref mut session) => {
                    session.run(&cases[answered.len()..], limit, &mut answered, &mut self.events)
                }
                Link::Protocol(mut protocol) => {
                    if let Err(fault) = protocol.track(tracked) {
                        return Err(protocol.explain(fault, "preparing to track lines"));
                    }
                    let ended = self.request(&mut protocol, cases, limit, &mut answered);
                    connection = Link::Protocol(protocol);
                    ended
                }
            };
            match ended {
                Ok(()) if answered.len() == cases.len() => {
                    self.connection = Some(connection);
                    return Ok((answered, None));
                }
                Ok(()) if restarted_at == Some(answered.len()) => {
                    let label = &self.program.label;
                    return Err(Error::new(format!("{label} asks to restart before any case")));
                }
                Ok(()) => restarted_at = Some(answered.len()),
                Err(Fault::Silent(silence)) => return Ok((answered, Some((silence, connection)))),
                Err(Fault::Broken(error)) => return Err(error),
            }
        }
    }

    /// Adds to `answered` until it is as long as `cases`, or the program asks to restart.
    fn request(
        &mut self,
        connection: &mut Connection,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
    ) -> Result<(), Fault> {
        let left = &cases[answered.len()..];
        let is_driver = matches!(self.program.place, Place::Scratch { .. });
        let mut requests = left.chunks(BATCH).map(|batch| {
            if is_driver {
                WireCase::sharing_steps(batch)
            } else {
                batch.iter().copied().map(WireCase::new).collect()
            }
        });
        let mut send_next = |connection: &Connection| {
            requests.next().map_or(Ok(()), |cases| connection.send(&Request::Run { cases }))
        };
        send_next(connection)?;
        for (index, case) in left.iter().enumerate() {
            let mut read = |mut reply: CaseReply| {
                if reply.busy && is_driver {
                    return Ok(None);
                }
                self.events.extend(reply.warnings.drain(..).map(Event::Warning));
                if reply.restart {
                    let why = reply.because.take().unwrap_or("the program asked for it".into());
                    self.events.push(Event::Restart(why));
                }
                (!reply.restart)
                    .then(|| reply.read(case, &self.abilities, self.source.as_ref()))
                    .transpose()
                    .map(Some)
            };
            let ran = loop {
                if let Some(ran) = connection.receive(limit, &mut read)? {
                    break ran;
                }
            };
            let Some(ran) = ran else { break };
            answered.push(ran);
            // One request waits, so that the program is never idle. With two, a command that read
            // standard input could swallow the first, and the replies would go to the wrong cases.
            if index % BATCH == 0 {
                send_next(connection)?;
            }
        }
        Ok(())
    }

    /// Runs a suspected case in a fresh process: with no steps, then with one more each time.
    /// That finds the step at fault and the states before it, or clears the case. A driver that
    /// holds replies back can tell from the first of those runs that it should not.
    fn isolate(&mut self, case: &Case) -> Result<Ran, Error> {
        let timeout = self.timeout();
        let mut so_far: Option<Trace> = None;
        for len in 0..=case.steps.len() {
            let shorter = Case { steps: case.steps[..len].to_vec(), ..case.clone() };
            let (mut answered, fault) = self.exchange(&[&shorter], timeout, false)?;
            let (why, ending): (_, fn(String) -> Outcome) = match (answered.pop(), fault) {
                (Some(Ran::Traced(trace)), _) if len < case.steps.len() && goes_on(&trace) => {
                    so_far = Some(trace);
                    continue;
                }
                (Some(ran), _) => return Ok(ran),
                (None, Some((Silence::Died, dead))) => (dead.describe_death(), Outcome::Crash),
                (None, Some((Silence::Overlong, _))) => {
                    let step = len.checked_sub(1);
                    return Ok(Ran::Rejected(Rejection { step, reason: overlong(), skips: false }));
                }
                (None, _) => (format!("no result within {timeout:?}"), Outcome::Hang),
            };
            return Ok(match so_far {
                None => Ran::Rejected(Rejection::of_start(format!("setting up failed: {why}"))),
                Some(mut trace) => {
                    trace.outcomes.push(ending(why));
                    Ran::Traced(trace)
                }
            });
        }
        Err(Error::new(format!("{} did not finish a case", self.program.label)))
    }

    fn timeout(&self) -> Duration {
        self.launch.timeout_or_default()
    }

    /// Turns an unknown command into a rejection that suggests a known one.
    fn result_of(&mut self, case: &Case, ran: Ran) -> Result<Result<Trace, Rejection>, Error> {
        let step = match ran {
            Ran::Traced(trace) => return Ok(Ok(trace)),
            Ran::Rejected(rejection) => return Ok(Err(rejection)),
            Ran::Unknown(step) => step,
        };
        if self.names.is_none() {
            self.names = Some(self.command_names(&[])?);
        }
        let name = case.steps[step].command().unwrap_or_default();
        let hint = did_you_mean(name, self.names.iter().flatten().map(String::as_str));
        let reason = format!("there is no command `{name}`{hint}{}", leader_hint(name));
        Ok(Err(Rejection::of_step(step, reason)))
    }
}

/// Vim and Neovim replace `<leader>` when a mapping is made, so no name has it.
fn leader_hint(written: &str) -> &'static str {
    if written.to_ascii_lowercase().contains("leader>") {
        "; write the leader's own key, which is `\\` unless it was set"
    } else {
        ""
    }
}

fn goes_on(trace: &Trace) -> bool {
    trace.outcomes.last().is_none_or(|last| last.state().is_some())
}

impl Target for Client {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        let (include, only_loaded) = (globs.include.as_slice(), globs.only_loaded);
        if let (Some(why), [], false) = (self.program.needs_glob, include, only_loaded) {
            return Err(Error::new(why));
        }
        let listed = self.catalogue(include, only_loaded)?;
        if only_loaded && listed.is_empty() {
            return Err(Error::new(
                "`only_loaded` is set, and `load` and `prelude` define no commands; \
                 add what defines yours, or name commands with a glob",
            ));
        }
        let picked = globs
            .pick(&listed.iter().map(Entry::name).collect::<Vec<_>>())
            .map_err(|error| Error::new(format!("{error}{}", leader_hint(&error.to_string()))))?;
        let mut entries: BTreeMap<_, _> = listed.iter().map(|e| (e.name(), e)).collect();
        let bare = picked.iter().filter(|name| matches!(entries[**name], Entry::Name(_)));
        let names: Vec<String> = bare.map(|name| (*name).to_owned()).collect();
        let is_driver = matches!(self.program.place, Place::Scratch { .. });
        let mut described = Vec::new();
        for names in names.chunks(if is_driver { MOST_DESCRIBED } else { usize::MAX }) {
            described.extend(self.list(&Request::Describe { names: names.to_vec() })?);
        }
        entries.extend(described.iter().map(|entry| (entry.name(), entry)));
        let command = |name: &&str| match entries[name] {
            Entry::Described(description) => description.to_command(),
            Entry::Whole(command) => Ok((**command).clone()),
            Entry::Name(_) => {
                Err(Error::new(format!("{} did not describe `{name}`", self.program.label)))
            }
        };
        let mut commands = picked.iter().map(command).collect::<Result<Vec<_>, _>>()?;
        if let Some(document) = self.document {
            document(self, &mut commands)?;
        }
        Ok(commands)
    }

    fn command_names(&mut self, exact: &[String]) -> Result<Vec<String>, Error> {
        Ok(self.catalogue(exact, false)?.iter().map(|entry| entry.name().to_owned()).collect())
    }

    fn definition(&mut self, command: &str) -> Result<Option<(PathBuf, usize)>, Error> {
        let link = self.take_connection()?;
        if !matches!(self.connection.insert(link), Link::Protocol(it) if it.offers_definitions) {
            return Ok(None);
        }
        let request = Request::Definition { name: command.into() };
        let Definition { file, line } = self.ask(&request, "finding a definition")?;
        let file = match &self.program.place {
            Place::Folder(folder) => file.map(|file| folder.join(file)),
            Place::Scratch { .. } => file,
        };
        Ok(file.map(|file| (file, line.unwrap_or(1))))
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        if !self.abilities.languages && cases.iter().any(|case| case.language.is_some()) {
            let plain = |case: &Case| Case { language: None, ..case.clone() };
            return self.run(&cases.iter().map(plain).collect::<Vec<_>>());
        }
        let mut results = Vec::with_capacity(cases.len());
        while results.len() < cases.len() {
            let batch = self.switch_language(&cases[results.len()..]);
            let check = |case: &Case| self.abilities.check_start(&case.start).err();
            let refusals: Vec<Option<Rejection>> = batch.iter().map(check).collect();
            let held = batch.iter().zip(&refusals).filter(|(_, refusal)| refusal.is_none());
            let held: Vec<&Case> = held.map(|(case, _)| case).collect();
            // A short wait is enough to suspect a case, since it then gets its full time alone.
            let (answered, fault) = self.exchange_tracked(&held, self.timeout() / 3)?;
            let mut event = fault.map(|(silence, connection)| match silence {
                Silence::Died => Event::Death(connection.describe_death()),
                _ => {
                    Event::Restart("it went silent on a case that ends when it is run alone".into())
                }
            });
            let mut answered = answered.into_iter();
            for (case, refusal) in batch.iter().zip(refusals) {
                if let Some(ran) = refusal.map(Ran::Rejected).or_else(|| answered.next()) {
                    results.push(self.result_of(case, ran)?);
                    continue;
                }
                // A hint may have started the program again; the suspect gets one to itself.
                self.connection = None;
                let ran = self.isolate(case)?;
                if matches!(&ran, Ran::Traced(trace) if goes_on(trace)) {
                    self.events.extend(event.take());
                }
                let hung = matches!(&ran, Ran::Traced(trace) if trace.hung());
                results.push(self.result_of(case, ran)?);
                if hung {
                    return Ok(results);
                }
                break;
            }
        }
        Ok(results)
    }

    fn track_hits(&mut self) {
        self.wants_hits = true;
    }

    fn pause_hits(&mut self, paused: bool) {
        self.hits_paused = paused;
    }

    fn statements(
        &mut self,
        command: &str,
        reached: &BTreeSet<u32>,
    ) -> Result<Vec<Statement>, Error> {
        Ok(if reached.is_empty() { Vec::new() } else { self.source()?.around(command, reached) })
    }

    fn all_statements(&mut self) -> Result<Vec<Statement>, Error> {
        Ok(self.source()?.all().to_vec())
    }

    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Replies are matched to cases only by their order, so one too many has put some out of step.
    fn finish(&mut self) -> Result<(), Error> {
        match (self.connection.take(), &self.program.place) {
            (Some(Link::Protocol(connection)), Place::Folder(_)) => {
                connection.close(self.timeout() / 3)
            }
            _ => Ok(()),
        }
    }
}
