//! What a target says about its commands. It is asked on a thread of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use caretcheck_core::{
    Abilities, Case, Command, Error, Globs, Selection, State, Target, did_you_mean,
};
use caretcheck_runner::{TargetSpec, target_sources};
use lsp_server::{RequestId, Response};
use serde_json::{Value, json};

use crate::{Event, definition, spawn};

/// The server's end of the thread. Dropping it ends the thread, and the target with it.
pub(crate) struct Catalogue {
    pub id: usize,
    pub spec: TargetSpec,
    /// None until the target has started.
    pub knowledge: Option<Result<Knowledge, Error>>,
    jobs: Sender<Job>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Knowledge {
    pub abilities: Abilities,
    /// Those to offer in a completion.
    pub names: BTreeSet<String>,
    /// Of the other names that were checked, None for a command, or else the hint for a mistake.
    pub others: BTreeMap<String, Option<String>>,
}

pub(crate) enum Job {
    /// Finds out whether these are commands. A target whose files have changed is started again.
    Check(Vec<String>),
    /// Makes the next check look at the files at once, and try a broken target again.
    Refresh,
    Hover {
        id: RequestId,
        command: String,
        range: Value,
    },
    Definition {
        id: RequestId,
        command: String,
    },
}

impl Catalogue {
    pub(crate) fn start(id: usize, spec: TargetSpec, events: Sender<Event>) -> Self {
        let (jobs, inbox) = mpsc::channel();
        let own = spec.clone();
        let started = spawn(move || Worker::new(id, own, events).work(&inbox));
        Self { id, spec, knowledge: started.err().map(Err), jobs }
    }

    /// False if the thread has ended, so that nothing will come of the job.
    pub(crate) fn ask(&self, job: Job) -> bool {
        self.jobs.send(job).is_ok()
    }

    pub(crate) fn known(&self) -> Option<&Knowledge> {
        self.knowledge.as_ref()?.as_ref().ok()
    }
}

/// An editor that nobody asks for this long is closed, until it is needed again.
const IDLE: Duration = Duration::from_secs(300);
/// How often the target's files are looked at while the user types.
const BETWEEN_LOOKS: Duration = Duration::from_secs(2);

struct Worker {
    id: usize,
    spec: TargetSpec,
    events: Sender<Event>,
    target: Option<Box<dyn Target>>,
    /// As the server was last told.
    knowledge: Option<Result<Knowledge, Error>>,
    /// The target's files, with the time at which each was changed.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    last_look: Option<Instant>,
}

impl Worker {
    fn new(id: usize, spec: TargetSpec, events: Sender<Event>) -> Self {
        Self { id, spec, events, target: None, knowledge: None, files: Vec::new(), last_look: None }
    }

    fn work(mut self, inbox: &Receiver<Job>) {
        loop {
            match inbox.recv_timeout(IDLE) {
                Ok(Job::Check(names)) => self.check(&names),
                Ok(Job::Refresh) => {
                    self.last_look = None;
                    self.knowledge.take_if(|knowledge| knowledge.is_err());
                }
                Ok(Job::Hover { id, command, range }) => {
                    let hover = self.hover(&command, range);
                    self.answer(id, hover);
                }
                Ok(Job::Definition { id, command }) => {
                    let told = self.target().and_then(|target| target.definition(&command));
                    let files = self.files.iter().map(|(path, _)| path.as_path());
                    let place = told.ok().flatten().or_else(|| definition::search(files, &command));
                    self.answer(id, place.and_then(definition::location));
                }
                Err(RecvTimeoutError::Timeout) => self.target = None,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn answer(&self, id: RequestId, result: Option<Value>) {
        let _ = self.events.send(Event::Answer(Response::new_ok(id, result)));
    }

    fn target(&mut self) -> Result<&mut dyn Target, Error> {
        let target = match self.target.take() {
            Some(target) => target,
            None => open(&self.spec)?,
        };
        Ok(self.target.insert(target).as_mut())
    }

    fn check(&mut self, names: &[String]) {
        if self.files_have_changed() {
            (self.target, self.knowledge) = (None, None);
        }
        let known = match &self.knowledge {
            None => self.list(),
            Some(Ok(known)) if names.iter().any(|name| !known.has_checked(name)) => {
                Ok(known.clone())
            }
            Some(_) => return,
        };
        let knowledge = known.and_then(|known| self.look_up(known, names));
        self.knowledge = Some(knowledge.clone());
        let _ = self.events.send(Event::Learned(self.id, knowledge));
    }

    fn files_have_changed(&mut self) -> bool {
        if self.last_look.is_some_and(|time| time.elapsed() < BETWEEN_LOOKS) {
            return false;
        }
        let paths = target_sources(&self.spec).into_iter().flat_map(|source| source.files());
        let stamp = |path: PathBuf| {
            let changed = path.metadata().and_then(|it| it.modified()).ok();
            (path, changed)
        };
        let earlier = std::mem::replace(&mut self.files, paths.map(stamp).collect());
        self.last_look = Some(Instant::now());
        earlier != self.files
    }

    fn list(&mut self) -> Result<Knowledge, Error> {
        let target = self.target()?;
        let names = target.command_names(&[])?.into_iter().collect();
        Ok(Knowledge { abilities: target.abilities().clone(), names, others: BTreeMap::new() })
    }

    fn look_up(&mut self, mut known: Knowledge, names: &[String]) -> Result<Knowledge, Error> {
        let new: Vec<String> = names.iter().filter(|it| !known.has_checked(it)).cloned().collect();
        if !new.is_empty() {
            let listed = self.target()?.command_names(&new)?;
            for name in new {
                let hint = || did_you_mean(&name, known.names.iter().map(String::as_str));
                let verdict = (!listed.contains(&name)).then(hint);
                known.others.insert(name, verdict);
            }
        }
        Ok(known)
    }

    fn hover(&mut self, name: &str, range: Value) -> Option<Value> {
        let commands = self.target().ok()?.commands(&Globs::only(name)).ok()?;
        let command = commands.iter().find(|command| command.name == name)?;
        // A docstring is not Markdown.
        let contents = json!({ "kind": "plaintext", "value": description(command) });
        Some(json!({ "contents": contents, "range": range }))
    }
}

impl Knowledge {
    fn has_checked(&self, name: &str) -> bool {
        self.names.contains(name) || self.others.contains_key(name)
    }
}

fn open(spec: &TargetSpec) -> Result<Box<dyn Target>, Error> {
    let mut target = spec.open()?;
    if spec.language.is_some() || !spec.all_setups().is_empty() {
        // A case with no steps loads what its language and its setup bring.
        target.run(&[Case::new(State::new("", Selection::at(0))?, Vec::new())])?;
    }
    Ok(target)
}

fn description(command: &Command) -> String {
    let own = command.related.iter().filter(|doc| doc.own);
    let own = own.map(|doc| format!("{}:\n{}", doc.title, doc.text));
    let tags: Vec<_> = command.tagged().map(|(tag, code)| format!("@{tag} {code}")).collect();
    let paragraphs = [command.signature(), command.doc.clone(), tags.join("\n")].into_iter();
    paragraphs.chain(own).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
