//! Makes sure that no child outlives us.
//!
//! Beside each child runs a shell that waits on a pipe from us. When the pipe closes, because we
//! closed it or because we died in any way, it kills the child's process group and removes its
//! scratch folder. Both are outside our own group, so a Ctrl-C at the terminal reaches neither.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Kills every child and removes the scratch folders. No target can start or restart afterwards.
pub fn stop_all() {
    let mut watched = watched();
    watched.stopped = true;
    std::mem::take(&mut watched.shells).into_values().for_each(trigger);
}

/// Editors give their own children new groups, so descendants are found by parentage too.
const SCRIPT: &str = r#"trap '' HUP INT TERM
kill_tree() {
    kill -s STOP "$1"
    for child in $(cat /proc/"$1"/task/*/children || pgrep -P "$1"); do kill_tree "$child"; done
    kill -s KILL -- "-$1" "$1"
}
read -r child && { read -r _; kill_tree "$child"; }
[ -z "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;

struct Watched {
    /// By the id of the child that each one watches.
    shells: BTreeMap<u32, Child>,
    stopped: bool,
}

fn watched() -> MutexGuard<'static, Watched> {
    static WATCHED: Mutex<Watched> =
        Mutex::new(Watched { shells: BTreeMap::new(), stopped: false });
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts `command` in a process group of its own. It must be given to [`stop`] in the end.
pub(crate) fn spawn(command: &mut Command, scratch: Option<&Path>) -> io::Result<Child> {
    spawn_with(|| spawn_apart(command), scratch)
}

/// Like [`spawn`], for a child that `start` itself puts in a new process group or session.
pub(crate) fn spawn_with(
    start: impl FnOnce() -> io::Result<Child>,
    scratch: Option<&Path>,
) -> io::Result<Child> {
    let mut watched = watched();
    if watched.stopped {
        return Err(io::Error::other("the run was interrupted"));
    }
    if cfg!(not(unix)) {
        return start();
    }
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "caretcheck-watchdog"]).args(scratch);
    let mut shell =
        spawn_apart(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()))?;
    match start() {
        Ok(child) => {
            // If someone has killed the shell, `stop` still kills the child itself.
            let _ = shell.stdin.as_mut().map(|pipe| writeln!(pipe, "{}", child.id()));
            watched.shells.insert(child.id(), shell);
            Ok(child)
        }
        Err(error) => {
            trigger(shell);
            Err(error)
        }
    }
}

/// Kills `child` and whatever it started, and tells how it ended.
pub(crate) fn stop(child: &mut Child) -> String {
    // The child is reaped last, so that its id cannot pass to another process before the kill.
    let shell = watched().shells.remove(&child.id());
    shell.into_iter().for_each(trigger);
    let _ = child.kill();
    child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
}

fn trigger(mut shell: Child) {
    // Waiting closes its input first.
    let _ = shell.wait();
}

fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}
