//! A real terminal to type into and read from: a tmux server of the test's own.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{Project, Run, editor};

pub(crate) struct Terminal {
    tmux: String,
    pub folder: Project,
}

impl Terminal {
    /// Without tmux, as for [`editor`].
    pub(crate) fn new() -> Option<Self> {
        Some(Self { tmux: editor("tmux")?, folder: Project::with(&[]) })
    }

    /// Opens its one window, which runs `argv` in the project's folder.
    pub(crate) fn start(&self, project: &Project, (width, height): (u16, u16), argv: &[&str]) {
        let (width, height) = (width.to_string(), height.to_string());
        let home = project.path("").display().to_string();
        let window = ["new-session", "-d", "-x", &width, "-y", &height, "-c", &home];
        self.tmux(&[&window[..], argv].concat());
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.tmux);
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.folder.path("socket")).args(args);
        command
    }

    pub(crate) fn tmux(&self, args: &[&str]) -> String {
        Run::of(&mut self.command(args)).exits(0).stdout
    }

    /// Each is the name of a key, or else a text to type.
    pub(crate) fn press(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }

    /// Waits until all of these are on the screen.
    #[track_caller]
    pub(crate) fn shows(&self, parts: &[&str]) -> &Self {
        let screen = || self.tmux(&["capture-pane", "-p"]);
        let shown = soon(|| {
            let screen = screen();
            parts.iter().all(|part| screen.contains(part))
        });
        assert!(shown, "no {parts:?} in:\n{}", screen());
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command(&["kill-server"]).output();
    }
}

pub(crate) fn soon(holds: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(30));
    }
    true
}
