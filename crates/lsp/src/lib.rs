//! Internal to caretcheck: the language server for `.caret` files.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.
//!
//! One thread owns the documents and answers the client. It never touches a target: catalogues and
//! runs have threads of their own, which report to it as events, so a hung target delays only what
//! was asked of that target.

mod actions;
mod catalogue;
mod client;
mod completion;
mod definition;
mod document;
mod problems;
mod run;
mod server;
mod text;
mod trust;

use std::path::PathBuf;
use std::sync::mpsc;

use caretcheck_core::{Error, pool};
use lsp_server::{Connection, Message, Response};

use crate::client::Client;
use crate::server::Server;

/// Serves standard input and output until the client leaves. False if it said `exit` without
/// `shutdown` first, which the protocol counts as a failure.
pub fn serve() -> Result<bool, Error> {
    let (connection, io_threads) = Connection::stdio();
    let mut was_orderly = true;
    // An error here is a client that left before it began.
    if let Ok((id, params)) = connection.initialize_start() {
        let sender = connection.sender.clone();
        // A client that has stopped reading will also close its end, which ends the server.
        let client =
            Client::greet(Box::new(move |message| drop(sender.send(message))), id, &params);
        let (events, inbox) = mpsc::channel();
        let (messages, forward) = (connection.receiver.clone(), events.clone());
        spawn(move || {
            let _ = messages.iter().try_for_each(|it| forward.send(Event::Message(it)).ok());
            let _ = forward.send(Event::Disconnected);
        })?;
        was_orderly = Server::new(client, events).serve(&inbox);
    }
    drop(connection);
    io_threads
        .join()
        .map_err(|error| Error::new(format!("the language client failed: {error}")))?;
    Ok(was_orderly)
}

/// What the server's thread waits for.
enum Event {
    Message(Message),
    Disconnected,
    /// From the catalogue with this id.
    Learned(usize, Result<catalogue::Knowledge, Error>),
    /// To a request that a catalogue was left to answer.
    Answer(Response),
    Ran(Box<run::Finished>),
}

/// A thread with room for a script to recurse.
fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    let thread = std::thread::Builder::new().stack_size(pool::STACK_BYTES).spawn(work);
    thread.map(drop).map_err(|error| Error::new(format!("cannot start a thread: {error}")))
}

/// Caretcheck's folder in the one that `variable` names, or else in `usual` below the home folder.
fn user_folder(variable: &str, usual: &str) -> Result<PathBuf, Error> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = named.or_else(|| Some(std::env::home_dir()?.join(usual)));
    let unknown = || Error::new(format!("there is no home folder, and {variable} is not set"));
    Ok(folder.ok_or_else(unknown)?.join("caretcheck"))
}
