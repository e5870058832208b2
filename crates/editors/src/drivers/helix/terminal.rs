//! One Helix process on a pseudo-terminal: keys go in, and its log and its drawing come out.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use pty_process::blocking::{Pts, Pty};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::log::Log;
use crate::hang_timer::{HangTimer, Status, TICK};
use crate::process::Silence;
use crate::program::{Program, prepare_scratch};
use crate::watchdog;

/// Helix reads 1024 bytes at a time, and leaves any more unread until further input comes.
const LONGEST_WRITE: usize = 1000;
/// Of the drawing and the log together, in one wait.
const MOST_OUTPUT: usize = 64 << 20;
const ESCAPE: u8 = 0x1b;
/// Helix asks what the terminal can do, and waits for the answer.
const ATTRIBUTES_QUERY: &[u8] = b"\x1b[c";
const ATTRIBUTES: &str = "\x1b[?62c";
/// OSC 52, by which Helix hands text to the terminal's clipboard.
const COPY: &[u8] = b"\x1b]52;c;";

/// Dropping it kills the process.
pub(super) struct Terminal {
    child: Child,
    pty: Pty,
    /// Helix's end, kept to see whether it has read all input.
    pts: Pts,
    stderr: ChildStderr,
    unsent: Vec<u8>,
    query_answered: bool,
    pub(super) output: Output,
    scratch: TempDir,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) drawn: Vec<u8>,
    pub(super) log: Log,
}

impl Terminal {
    /// `size` is rows and columns. `configure` fills Helix's folder of configuration.
    pub(super) fn start(
        program: &Program,
        size: (u16, u16),
        configure: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let no_scratch = |error| io::Error::other(format!("no scratch folder: {error}"));
        let scratch = TempDir::with_prefix("caretcheck-").map_err(no_scratch)?;
        let (root, mut isolated) = (scratch.path(), Command::new(&program.path));
        let folder = root.join("home/config/helix");
        prepare_scratch(root, &[], &mut isolated)
            // This marks the workspace, so that Helix reads no configuration from further up.
            .and_then(|()| std::fs::create_dir(root.join("work/.helix")))
            .and_then(|()| std::fs::create_dir_all(&folder))
            .and_then(|()| configure(&folder))
            .map_err(no_scratch)?;
        let mut command = pty_process::blocking::Command::new(&program.path)
            .args(&program.args)
            .current_dir(root.join("work"))
            .env("TERM", "xterm-256color")
            .env("RUST_BACKTRACE", "0")
            .stderr(Stdio::piped());
        for (name, value) in isolated.get_envs() {
            command = match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let (pty, pts) = pty_process::blocking::open().map_err(no_terminal)?;
        pty.resize(pty_process::Size::new(size.0, size.1)).map_err(no_terminal)?;
        let spawn = || {
            command.spawn_borrowed(&pts).map_err(|error| match error {
                pty_process::Error::Io(error) => error,
                other => no_terminal(other),
            })
        };
        let mut child = watchdog::spawn_with(spawn, Some(root))?;
        let Some(stderr) = child.stderr.take() else {
            watchdog::stop(&mut child);
            return Err(io::Error::other("it has no pipe for its log"));
        };
        let (unsent, output) = Default::default();
        Ok(Self { child, pty, pts, stderr, unsent, query_answered: false, output, scratch })
    }

    /// The file that Helix knows as `~/NAME`.
    pub(super) fn home_file(&self, name: &str) -> PathBuf {
        self.scratch.path().join("home").join(name)
    }

    /// Queues input, which [`Self::wait`] sends.
    pub(super) fn send(&mut self, input: &str) {
        self.unsent.extend(input.bytes());
    }

    /// Sends input and collects output until `is_done`. Whenever Helix has read all and is silent,
    /// it is sent `nudge` too.
    pub(super) fn wait(
        &mut self,
        limit: Duration,
        nudge: &str,
        mut is_done: impl FnMut(&Output) -> bool,
    ) -> Result<(), Silence> {
        let mut timer = HangTimer::new(self.child.id(), limit);
        let (mut last_tick, mut received) = (Instant::now(), 0);
        loop {
            self.write_some().map_err(|_| Silence::Died)?;
            let pause = Duration::from_millis(if self.unsent.is_empty() { 10 } else { 1 });
            let read = self.read_some(pause);
            if is_done(&self.output) {
                // What was drawn before the last line of the log may not have been read yet.
                while self.read_some(Duration::ZERO).is_ok_and(|len| len > 0) {}
                return Ok(());
            }
            match read.map_err(|_| Silence::Died)? {
                0 if self.unsent.is_empty() && self.has_read_all() => self.send(nudge),
                len => received += len,
            }
            if received > MOST_OUTPUT {
                return Err(Silence::Overlong);
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                match timer.tick() {
                    Status::Running => {}
                    Status::Hung => return Err(Silence::Hung),
                    Status::Exited => {
                        while self.read_some(Duration::ZERO).is_ok_and(|len| len > 0) {}
                        return if is_done(&self.output) { Ok(()) } else { Err(Silence::Died) };
                    }
                }
            }
        }
    }

    /// All that has come since the last call.
    pub(super) fn take_output(&mut self) -> Output {
        Output {
            drawn: std::mem::take(&mut self.output.drawn),
            log: self.output.log.take_records(),
        }
    }

    /// Ends the process, and gives its exit status.
    pub(super) fn stop(&mut self) -> String {
        // It closes its log a moment before it exits; a kill would hide the status.
        std::thread::sleep(TICK / 5);
        watchdog::stop(&mut self.child)
    }

    fn has_read_all(&self) -> bool {
        let mut input = [PollFd::new(&self.pts, PollFlags::IN)];
        poll(&mut input, Some(&Timespec::default())).is_ok_and(|ready| ready == 0)
    }

    /// Never blocks, since it writes only to an empty terminal.
    fn write_some(&mut self) -> io::Result<()> {
        if self.unsent.is_empty() || !self.has_read_all() {
            return Ok(());
        }
        let mut len = self.unsent.len().min(LONGEST_WRITE);
        // Cut off from its sequence, it would be the Escape key.
        if len > 1 && self.unsent[len - 1] == ESCAPE {
            len -= 1;
        }
        self.pty.write_all(self.unsent.drain(..len).as_slice())
    }

    /// How many bytes came within `pause`. The end of the log is an error.
    fn read_some(&mut self, pause: Duration) -> io::Result<usize> {
        let mut streams =
            [PollFd::new(&self.pty, PollFlags::IN), PollFd::new(&self.stderr, PollFlags::IN)];
        match poll(&mut streams, Timespec::try_from(pause).ok().as_ref()) {
            Err(rustix::io::Errno::INTR) => return Ok(0),
            polled => polled?,
        };
        let [has_drawn, has_logged] = streams.map(|stream| !stream.revents().is_empty());
        let mut chunk = [0; 1 << 13];
        let drawn = if has_drawn { self.pty.read(&mut chunk)? } else { 0 };
        self.output.drawn.extend_from_slice(&chunk[..drawn]);
        if !self.query_answered && drawn > 0 && self.output.has_drawn(ATTRIBUTES_QUERY) {
            self.query_answered = true;
            self.send(ATTRIBUTES);
        }
        let logged = if has_logged { self.stderr.read(&mut chunk)? } else { 0 };
        self.output.log.add(&chunk[..logged]);
        if has_logged && logged == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(drawn + logged)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        watchdog::stop(&mut self.child);
    }
}

impl Output {
    pub(super) fn has_drawn(&self, bytes: &[u8]) -> bool {
        self.drawn.windows(bytes.len()).any(|window| window == bytes)
    }

    /// What Helix last copied to the system clipboard.
    pub(super) fn copied(&self) -> Option<String> {
        let start = self.drawn.windows(COPY.len()).rposition(|window| window == COPY)? + COPY.len();
        let len = self.drawn[start..].iter().position(u8::is_ascii_control)?;
        let bytes = base64::prelude::BASE64_STANDARD.decode(&self.drawn[start..][..len]).ok()?;
        String::from_utf8(bytes).ok()
    }
}

fn no_terminal(error: pty_process::Error) -> io::Error {
    io::Error::other(format!("no pseudo-terminal: {error}"))
}
