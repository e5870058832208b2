//! The loop that takes each message and event to its handler, and the state that they share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, Sender};

use caretcheck_audit::draft_flip;
use caretcheck_core::{Error, LineColumn};
use caretcheck_runner::style::count;
use caretcheck_runner::{TargetSpec, TestFile};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::actions::{self, COMMANDS, Command};
use crate::catalogue::{Catalogue, Job};
use crate::client::{Client, Level};
use crate::document::Document;
use crate::run::{self, Failures, Finished, Purpose};
use crate::text::{Position, Text};
use crate::{Event, completion, problems, spawn, trust};

/// The most targets of one document that are kept open to know their commands.
const MOST_TARGETS: usize = 8;

pub(crate) struct Server {
    client: Client,
    events: Sender<Event>,
    /// By URI.
    open: BTreeMap<String, Open>,
    catalogues: Vec<Catalogue>,
    /// The targets outside the sandbox that may be started: those of a trusted file as it was opened
    /// or saved, and those that the user has run. Never one that is only being typed, since half a
    /// command line or prelude can do what the whole would not.
    allowed: Vec<TargetSpec>,
    /// Numbers the catalogues and the runs.
    serial: usize,
    is_shut_down: bool,
}

struct Open {
    document: Document,
    failures: Failures,
    /// The serial number of its latest run. An earlier one that ends later is ignored.
    latest_run: usize,
    /// The diagnostics that the client has. None after an edit, which may have moved them.
    published: Option<Value>,
}

/// Why a request failed.
struct Refusal(ErrorCode, String);

impl Server {
    pub(crate) fn new(client: Client, events: Sender<Event>) -> Self {
        let (open, catalogues, allowed) = Default::default();
        Self { client, events, open, catalogues, allowed, serial: 0, is_shut_down: false }
    }

    /// False if the client says `exit` without `shutdown`.
    pub(crate) fn serve(mut self, inbox: &Receiver<Event>) -> bool {
        while let Ok(first) = inbox.recv() {
            // Diagnostics wait until all that has piled up is handled, as in fast typing.
            let mut has_changed = false;
            for event in std::iter::once(first).chain(inbox.try_iter()) {
                has_changed |=
                    !matches!(event, Event::Answer(_) | Event::Message(Message::Request(_)));
                match event {
                    Event::Message(Message::Notification(it)) if it.method == "exit" => {
                        return self.is_shut_down;
                    }
                    Event::Disconnected => return true,
                    Event::Message(Message::Notification(it)) => self.notice(&it),
                    Event::Message(Message::Request(it)) => self.answer(it),
                    Event::Message(Message::Response(_)) => {}
                    Event::Learned(id, knowledge) => {
                        if let Some(catalogue) = self.catalogues.iter_mut().find(|it| it.id == id) {
                            catalogue.knowledge = Some(knowledge);
                        }
                    }
                    Event::Answer(response) => self.client.respond(response),
                    Event::Ran(finished) => self.finish_run(*finished),
                }
            }
            if has_changed && !self.is_shut_down {
                self.update_catalogues();
                self.publish();
            }
        }
        true
    }

    fn notice(&mut self, Notification { method, params }: &Notification) {
        let named = &params["textDocument"];
        let Some(uri) = named["uri"].as_str() else { return };
        let version = named["version"].as_i64().unwrap_or_default();
        let unit = self.client.unit;
        let read = |source: &str, version| {
            Document::new(uri.into(), version, Text::new(source.into(), unit))
        };
        match (method.as_str(), self.open.get_mut(uri)) {
            ("textDocument/didOpen", _) => {
                let document = read(named["text"].as_str().unwrap_or_default(), version);
                let failures = Failures::default();
                self.open.insert(
                    uri.into(),
                    Open { document, failures, latest_run: 0, published: None },
                );
                self.allow_if_trusted(uri);
            }
            ("textDocument/didChange", Some(open)) => {
                let last = params["contentChanges"].as_array().and_then(|changes| changes.last());
                if let Some(source) = last.and_then(|change| change["text"].as_str()) {
                    (open.document, open.published) = (read(source, version), None);
                }
            }
            ("textDocument/didSave", Some(open)) => {
                // The configuration may have changed too.
                open.document = read(&open.document.text.source, open.document.version);
                self.allow_if_trusted(uri);
                self.refresh_catalogues();
            }
            ("textDocument/didClose", _) => {
                self.open.remove(uri);
                let params = json!({ "uri": uri, "diagnostics": [] });
                self.client.notify("textDocument/publishDiagnostics", params);
            }
            _ => {}
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match method.as_str() {
            _ if self.is_shut_down => {
                Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Some(Value::Null))
            }
            "workspace/executeCommand" => self.execute(&params).map(|()| Some(Value::Null)),
            _ => self.query(&id, &method, &params),
        };
        match result {
            Ok(Some(result)) => self.client.respond(Response::new_ok(id, result)),
            Ok(None) => {}
            Err(Refusal(code, why)) => self.client.respond(Response::new_err(id, code as i32, why)),
        }
    }

    /// Answers a question about a document. None if a catalogue will.
    fn query(
        &self,
        id: &RequestId,
        method: &str,
        params: &Value,
    ) -> Result<Option<Value>, Refusal> {
        let open = || self.opened(&params["textDocument"]["uri"]);
        let document = || open().map(|open| &open.document);
        let place = |position: &Value| {
            let position = Position::deserialize(position).map_err(invalid)?;
            Ok::<_, Refusal>(document()?.text.place(position))
        };
        Ok(Some(match method {
            "textDocument/documentSymbol" => document()?.symbols(),
            "textDocument/codeLens" => actions::lenses(document()?),
            "textDocument/formatting" => {
                let text = &document()?.text;
                // A file that does not parse has its diagnostics to say so.
                caretcheck_format::format(&text.source).map_or(Value::Null, |it| text.edits_to(&it))
            }
            "textDocument/completion" => {
                let (document, place) = (document()?, place(&params["position"])?);
                let known = self.catalogue_at(document, place).and_then(Catalogue::known);
                completion::complete(&document.text, place, known)
            }
            "textDocument/codeAction" => {
                let (document, line) = (document()?, place(&params["range"]["start"])?.line);
                let problems = problems::find(document, &self.catalogues);
                let failures = open()?.failures.of(document);
                let mut actions =
                    actions::at_line(&self.client, document, line, &problems, &failures);
                if let Some(kinds) = params["context"]["only"].as_array() {
                    actions.retain(|action| kinds.contains(&action["kind"]));
                }
                actions.into()
            }
            "textDocument/hover" | "textDocument/definition" => {
                let (document, place) = (document()?, place(&params["position"])?);
                let found = document.command_at(place).zip(self.catalogue_at(document, place));
                let Some((word, catalogue)) = found else { return Ok(Some(Value::Null)) };
                let (id, command) = (id.clone(), word.name.clone());
                let job = match method {
                    "textDocument/definition" => Job::Definition { id, command },
                    _ => Job::Hover { id, command, range: document.text.range(word.span) },
                };
                return Ok((!catalogue.ask(job)).then_some(Value::Null));
            }
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no {method}"))),
        }))
    }

    fn opened(&self, uri: &Value) -> Result<&Open, Refusal> {
        let open = uri.as_str().and_then(|uri| self.open.get(uri));
        open.ok_or_else(|| invalid(format!("the document {uri} is not open")))
    }

    /// That of the test at `place`, or else the file's, if its target has started.
    fn catalogue_at(&self, document: &Document, place: LineColumn) -> Option<&Catalogue> {
        let part = document.part_at(place.line);
        let names_no_target = part > 0 && document.parts[part].settings.target.is_none();
        std::iter::once(part).chain(names_no_target.then_some(0)).find_map(|part| {
            let spec = document.target(part).as_ref().ok()?;
            self.catalogues.iter().find(|it| it.spec == *spec && it.known().is_some())
        })
    }

    /// Answers at once, since some clients wait. What comes of the command is shown as a message.
    fn execute(&mut self, params: &Value) -> Result<(), Refusal> {
        let (name, arguments) = (&params["command"], &params["arguments"]);
        let found = COMMANDS.iter().find(|(known, _)| name == known);
        let (_, command) = found.ok_or_else(|| invalid(format!("there is no command {name}")))?;
        let Document { uri, version, text, .. } = &self.opened(&arguments[0])?.document;
        let line = Option::<u32>::deserialize(&arguments[1]).map_err(invalid)?;
        let line = line.map(|line| line as usize + 1);
        // A copy for the command to keep, with the configuration as it is now.
        let document =
            Document::new(uri.clone(), *version, Text::new(text.source.clone(), self.client.unit));
        let done = match *command {
            Command::Run(purpose) => self.start_run(document, line, purpose),
            Command::Flip => self.flip(&document, line),
            Command::Trust => self.trust(&document),
        };
        if let Err(error) = done {
            self.client.show(Level::Error, error);
        }
        Ok(())
    }

    fn start_run(
        &mut self,
        document: Document,
        line: Option<usize>,
        purpose: Purpose,
    ) -> Result<(), Error> {
        parsed(&document)?;
        let lines = actions::lines_meant(&document, line);
        for (index, part) in document.parts.iter().enumerate() {
            let is_run = part.lines.start < lines.end && lines.start < part.lines.end && index > 0;
            let is_skipped = part.settings.under(&document.parts[0].settings).skip.is_some();
            if is_run && !is_skipped {
                self.allow(document.target(index).iter().cloned());
            }
        }
        self.serial += 1;
        let (serial, events) = (self.serial, self.events.clone());
        self.open.entry(document.uri.clone()).and_modify(|open| open.latest_run = serial);
        spawn(move || {
            let report = parsed(&document).and_then(|file| run::run(file, &lines, purpose));
            let _ = events.send(Event::Ran(Box::new(Finished { document, serial, report })));
        })
    }

    fn finish_run(&mut self, Finished { document, serial, report }: Finished) {
        self.refresh_catalogues();
        let open = self.open.get_mut(&document.uri).filter(|open| open.latest_run == serial);
        let Some(open) = open else { return };
        let report = match report {
            Ok(report) => report,
            Err(error) => return self.client.show(Level::Error, error),
        };
        open.failures.update(&document, report.failures);
        if let Some(source) = report.source {
            if open.document.text.source != document.text.source {
                let why = "nothing was written, since the file was edited during the run";
                return self.client.show(Level::Warning, why);
            }
            self.client.rewrite(&open.document, &source, &report.summary);
        }
        self.client.show(report.level, report.summary);
    }

    fn flip(&mut self, document: &Document, line: Option<usize>) -> Result<(), Error> {
        let lines = actions::lines_meant(document, line);
        let (flipped, source) = draft_flip(parsed(document)?, |test| lines.contains(&test.line))?;
        let summary = format!("{} flipped", count(flipped.len(), "suspect"));
        if !flipped.is_empty() {
            self.client.rewrite(document, &source, &summary);
        }
        self.client.show(Level::Info, summary);
        Ok(())
    }

    fn trust(&mut self, document: &Document) -> Result<(), Error> {
        let unsaved = || Error::new("save this text in a project first");
        let project = document.project.as_ref().ok_or_else(unsaved)?;
        let list = trust::trust(project)?;
        let uris: Vec<String> = self.open.keys().cloned().collect();
        uris.iter().for_each(|uri| self.allow_if_trusted(uri));
        self.update_catalogues();
        let message = format!("{} is now listed in {}", project.display(), list.display());
        self.client.show(Level::Info, message);
        Ok(())
    }

    fn allow_if_trusted(&mut self, uri: &str) {
        let Some(Open { document, .. }) = self.open.get(uri) else { return };
        if document.project.as_deref().is_some_and(trust::is_trusted) {
            let specs: Vec<_> = document.targets.iter().flatten().cloned().collect();
            self.allow(specs);
        }
    }

    fn allow(&mut self, specs: impl IntoIterator<Item = TargetSpec>) {
        for spec in specs {
            if !self.allowed.contains(&spec) {
                self.allowed.push(spec);
            }
        }
    }

    fn refresh_catalogues(&self) {
        self.catalogues.iter().for_each(|catalogue| _ = catalogue.ask(Job::Refresh));
    }

    /// Keeps a catalogue for each target that is in use and may be started, and has it check the
    /// commands that are run on it. This is the only place, but for a run, where a target starts.
    fn update_catalogues(&mut self) {
        let mut wanted: Vec<(&TargetSpec, BTreeSet<&String>)> = Vec::new();
        for Open { document, .. } in self.open.values() {
            let (room, head) = (wanted.len() + MOST_TARGETS, &document.parts[0]);
            for (index, part) in document.parts.iter().enumerate() {
                let Ok(spec) = document.target(index) else { continue };
                let is_skipped = part.settings.skip.is_some() || head.settings.skip.is_some();
                if is_skipped || !(spec.is_sandboxed() || self.allowed.contains(spec)) {
                    continue;
                }
                let names = part.commands.iter().map(|word| &word.name);
                match wanted.iter().position(|(known, _)| *known == spec) {
                    Some(known) => wanted[known].1.extend(names),
                    None if wanted.len() < room => wanted.push((spec, names.collect())),
                    None => {}
                }
            }
        }
        self.catalogues.retain(|it| wanted.iter().any(|(spec, _)| **spec == it.spec));
        for (spec, names) in wanted {
            let index =
                self.catalogues.iter().position(|it| it.spec == *spec).unwrap_or_else(|| {
                    self.serial += 1;
                    self.catalogues.push(Catalogue::start(
                        self.serial,
                        spec.clone(),
                        self.events.clone(),
                    ));
                    self.catalogues.len() - 1
                });
            self.catalogues[index].ask(Job::Check(names.into_iter().cloned().collect()));
        }
    }

    fn publish(&mut self) {
        for Open { document, failures, published, .. } in self.open.values_mut() {
            let mut problems = problems::find(document, &self.catalogues);
            let mut failures = failures.of(document);
            // A run also finds an unknown command.
            failures.retain(|failure| {
                problems.iter().all(|it| it.diagnostic.message != failure.diagnostic.message)
            });
            problems.extend(failures);
            problems.sort_by_key(|problem| problem.diagnostic.span.start);
            let mut diagnostics: Vec<_> =
                problems.iter().map(|it| it.to_json(&document.text)).collect();
            // Every row of a table blames the same header.
            diagnostics.dedup();
            let diagnostics = Value::from(diagnostics);
            if published.as_ref() != Some(&diagnostics) {
                let params = json!({ "uri": document.uri, "version": document.version, "diagnostics": diagnostics });
                self.client.notify("textDocument/publishDiagnostics", params);
                *published = Some(diagnostics);
            }
        }
    }
}

fn invalid(why: impl ToString) -> Refusal {
    Refusal(ErrorCode::InvalidParams, why.to_string())
}

fn parsed(document: &Document) -> Result<&TestFile, Error> {
    document.file.as_ref().map_err(|error| match error.diagnostics() {
        [(_, first), ..] => {
            Error::new(format!("mend line {} first: {}", first.span.start.line, first.message))
        }
        [] => error.clone(),
    })
}
