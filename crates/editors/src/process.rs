//! One child process, seen as lines in and lines out.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use caretcheck_core::{Error, chars};
use tempfile::TempDir;

use crate::hang_timer::{HangTimer, Status, TICK};
use crate::program::{Place, Program, prepare_scratch};
use crate::watchdog;

/// A longer line is not kept, so that endless output cannot use up our memory.
pub(crate) const LONGEST_LINE: usize = 64 << 20;
/// How much of the end of standard error is kept, and how much of that a message shows.
const STDERR_TAIL_BYTES: usize = 1 << 16;
const STDERR_SHOWN_BYTES: usize = 1000;

/// Dropping it kills the child. Threads serve its pipes, so that no call blocks on a stuck child.
pub(crate) struct Process {
    child: Child,
    requests: Sender<Vec<u8>>,
    replies: Receiver<Result<Vec<Line>, Silence>>,
    unread: VecDeque<Line>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when standard error ends.
    errors_open: Receiver<()>,
    scratch: Option<TempDir>,
}

pub(crate) struct Line {
    /// From 1, in the child's standard output.
    pub(crate) number: usize,
    pub(crate) bytes: Vec<u8>,
}

/// Takes the replies that have arrived. False once nobody listens.
pub(crate) type Deliver<'a> = &'a dyn Fn(Result<Vec<Line>, Silence>) -> bool;

/// Why no line came.
#[derive(Clone, Copy)]
pub(crate) enum Silence {
    Hung,
    Died,
    Overlong,
}

/// What to say of [`Silence::Overlong`].
pub(crate) fn overlong() -> String {
    format!("the reply is longer than the limit of {} MiB", LONGEST_LINE >> 20)
}

impl Process {
    pub(crate) fn start(program: &Program) -> Result<Self, Error> {
        Self::start_with(program, |_, _| Ok(()), read_lines)
    }

    /// For a driver that adds to its scratch folder in `prepare`, and whose replies are not lines.
    /// `read` gets the output and the prefix of replies.
    pub(crate) fn start_with(
        program: &Program,
        prepare: impl FnOnce(&Path, &mut Command) -> io::Result<()>,
        read: impl FnOnce(ChildStdout, &str, Deliver) + Send + 'static,
    ) -> Result<Self, Error> {
        Self::spawn(program, prepare, read).map_err(|error| program.cannot_start(&error))
    }

    fn spawn(
        program: &Program,
        prepare: impl FnOnce(&Path, &mut Command) -> io::Result<()>,
        read: impl FnOnce(ChildStdout, &str, Deliver) + Send + 'static,
    ) -> io::Result<Self> {
        let mut command = Command::new(&program.path);
        command.args(&program.args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (scratch, prefix) = match &program.place {
            Place::Folder(folder) => {
                command.current_dir(folder);
                (None, String::new())
            }
            Place::Scratch { driver } => {
                let no_scratch = |error| io::Error::other(format!("no scratch folder: {error}"));
                let scratch = TempDir::with_prefix("caretcheck-").map_err(no_scratch)?;
                prepare_scratch(scratch.path(), driver, &mut command).map_err(no_scratch)?;
                prepare(scratch.path(), &mut command).map_err(no_scratch)?;
                let prefix = format!("{:08x}", RandomState::new().hash_one(()) >> 32);
                command.env("CARETCHECK_REPLY_PREFIX", &prefix);
                (Some(scratch), prefix)
            }
        };
        let mut child = watchdog::spawn(&mut command, scratch.as_ref().map(TempDir::path))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (lines, replies) = mpsc::sync_channel(64);
        let (open, errors_open) = mpsc::channel();
        let stderr_tail = Arc::<Mutex<Vec<u8>>>::default();
        let kept = stderr_tail.clone();
        let unread = VecDeque::new();
        let process = Self { child, requests, replies, unread, stderr_tail, errors_open, scratch };
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            return Err(io::Error::other("it has no pipes"));
        };
        let thread = thread::Builder::new;
        thread().spawn(move || to_write.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        thread().spawn(move || read(output, &prefix, &|some| lines.send(some).is_ok()))?;
        thread().spawn(move || {
            keep_end(errors, &kept);
            drop(open);
        })?;
        Ok(process)
    }

    /// Queues one line. If the child is dead, the next [`Self::receive`] says so.
    pub(crate) fn send(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        let _ = self.requests.send(line);
    }

    /// See [`Place::Scratch`]. Empty for the user's own program.
    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.as_ref().map_or(Path::new(""), TempDir::path)
    }

    pub(crate) fn close_input(&mut self) {
        self.requests = mpsc::channel().0;
    }

    /// A reply that has come already.
    pub(crate) fn poll(&mut self) -> Option<Line> {
        self.unread.pop_front().or_else(|| self.replies.try_recv().ok()?.ok()?.into_iter().next())
    }

    /// The next reply, if it comes before the child has had `limit`.
    pub(crate) fn receive(&mut self, limit: Duration) -> Result<Line, Silence> {
        let mut timer = None;
        let mut status = Status::Running;
        loop {
            if let Some(line) = self.unread.pop_front() {
                return Ok(line);
            }
            // A hang or an exit counts only after one more wait, since the reply may be on its way.
            match (self.replies.recv_timeout(TICK), &status) {
                (Ok(lines), _) => self.unread = lines?.into(),
                (Err(RecvTimeoutError::Disconnected), _) | (_, Status::Exited) => {
                    return Err(Silence::Died);
                }
                (_, Status::Hung) => return Err(Silence::Hung),
                (_, Status::Running) => {
                    let begin = || HangTimer::new(self.child.id(), limit);
                    status = timer.get_or_insert_with(begin).tick();
                }
            }
        }
    }

    /// How a child that has closed its output ended, with the end of its standard error.
    pub(crate) fn describe_exit(self) -> String {
        self.stop().describe()
    }

    pub(crate) fn stop(mut self) -> Exit {
        // An interpreter closes its output a moment before it exits; a kill would hide the status.
        let _ = self.errors_open.recv_timeout(TICK * 10);
        thread::sleep(TICK / 5);
        let status = watchdog::stop(&mut self.child);
        let stderr = self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Exit { status, stderr }
    }
}

/// How a process ended.
pub(crate) struct Exit {
    status: String,
    pub(crate) stderr: Vec<u8>,
}

impl Exit {
    pub(crate) fn describe(&self) -> String {
        let Self { status, stderr } = self;
        let shown = &stderr[stderr.len().saturating_sub(STDERR_SHOWN_BYTES)..];
        match chars::visible(String::from_utf8_lossy(shown).trim()) {
            tail if tail.is_empty() => format!("({status})"),
            tail => format!("({status}): {tail}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        watchdog::stop(&mut self.child);
    }
}

/// Hands on the lines that start with `prefix`, without it, as many at once as have arrived.
fn read_lines(mut output: impl Read, prefix: &str, deliver: Deliver) {
    let mut chunk = vec![0; 1 << 16];
    let mut line = Vec::new();
    let mut number = 0;
    while let Some(bytes) = read_some(&mut output, &mut chunk) {
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(piece);
            if !prefix.as_bytes().iter().zip(&line).all(|(wanted, byte)| wanted == byte) {
                // No reply, so its start is enough to remember that.
                line.truncate(prefix.len());
            }
            if line.len() > LONGEST_LINE {
                _ = deliver(Ok(lines)) && deliver(Err(Silence::Overlong));
                return;
            }
            if piece.ends_with(b"\n") {
                number += 1;
                let reply = line.strip_prefix(prefix.as_bytes()).map(<[u8]>::trim_ascii);
                let reply = reply.filter(|bytes| !bytes.is_empty());
                lines.extend(reply.map(|bytes| Line { number, bytes: bytes.to_vec() }));
                line.clear();
            }
        }
        if !lines.is_empty() && !deliver(Ok(lines)) {
            return;
        }
    }
}

fn keep_end(mut errors: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = vec![0; 1 << 14];
    while let Some(bytes) = read_some(&mut errors, &mut chunk) {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend_from_slice(bytes);
        let excess = kept.len().saturating_sub(STDERR_TAIL_BYTES);
        kept.drain(..excess);
    }
}

/// None at the end of the stream.
pub(crate) fn read_some<'a>(stream: &mut impl Read, chunk: &'a mut [u8]) -> Option<&'a [u8]> {
    loop {
        match stream.read(chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return None,
            Ok(len) => return Some(&chunk[..len]),
        }
    }
}
