//! A real terminal, for editors that are typed at as a person would.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

pub(crate) fn missing_tmux() -> Option<String> {
    Command::new("tmux").arg("-V").output().is_err().then(|| "tmux".to_owned())
}

/// A tmux server of the test's own.
pub(crate) struct Terminal<'a>(pub(crate) &'a Path);

impl Terminal<'_> {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.join("socket")).args(args);
        command.current_dir(self.0).env("HOME", self.0);
        command
    }

    pub(crate) fn tmux(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn wait_for(&self, file: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.0.join(file).exists() {
            assert!(Instant::now() < deadline, "{}", self.tmux(&["capture-pane", "-p"]));
            thread::sleep(Duration::from_millis(20));
        }
        fs::read_to_string(self.0.join(file)).unwrap()
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.command(&["kill-server"]).output();
    }
}
