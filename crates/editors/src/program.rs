//! How to start a child: which program, where, and with what around it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use caretcheck_core::Error;

use crate::session::StartSession;

/// What a target does once, before its first case, and again after each restart.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    /// Absolute paths of files or folders.
    pub loads: Vec<PathBuf>,
    /// Code in the target's language, run after the loads.
    pub preludes: Vec<String>,
    /// How long one case may take before it has hung. Three seconds when not given.
    pub timeout: Option<Duration>,
    /// The project that the target was named in. See [`crate::Driver::project_around`].
    pub project: Option<PathBuf>,
}

impl Launch {
    pub(crate) fn timeout_or_default(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(3))
    }
}

#[derive(Clone)]
pub(crate) struct Program {
    /// What messages call it.
    pub(crate) label: String,
    pub(crate) path: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) place: Place,
    /// What to do when it cannot be started.
    pub(crate) remedy: String,
    /// Why its commands must be picked with a glob, if they must.
    pub(crate) needs_glob: Option<&'static str>,
    /// None for a program that speaks the protocol.
    pub(crate) session: Option<StartSession>,
}

impl Program {
    pub(crate) fn cannot_start(&self, error: &io::Error) -> Error {
        let Self { label, path, remedy, .. } = self;
        let path = path.display();
        Error::new(match error.kind() {
            io::ErrorKind::NotFound => format!("cannot find the program `{path}`; {remedy}"),
            _ => format!("cannot start {label} with `{path}`: {error}"),
        })
    }
}

#[derive(Clone)]
pub(crate) enum Place {
    /// The user's own program, in the user's folder. Every line that it prints is a reply.
    Folder(PathBuf),
    /// An editor, in an empty folder with an empty home. `driver` holds the names and texts of
    /// files, which are written to `../driver`; `$CARETCHECK_DRIVER` is that folder in full.
    ///
    /// Commands share its standard output, so the driver writes each reply as a newline,
    /// `$CARETCHECK_REPLY_PREFIX`, the JSON and another newline. Other lines are dropped.
    /// A case without `steps` has those of the case before it in the request. `{"busy":true}`
    /// restarts the wait for a case; a driver that sends it must itself notice a hang.
    Scratch { driver: &'static [(&'static str, &'static str)] },
}

/// A bare name is left for the PATH. A path is made absolute, since the child starts elsewhere.
pub(crate) fn locate(program: &Path, folder: &Path) -> PathBuf {
    if program.components().count() < 2 {
        return program.to_owned();
    }
    let path = folder.join(program);
    std::path::absolute(&path).unwrap_or(path)
}

/// Fills the empty folder `root`, and points `command` away from the user's own files.
pub(crate) fn prepare_scratch(
    root: &Path,
    driver: &[(&str, &str)],
    command: &mut Command,
) -> io::Result<()> {
    for folder in ["driver", "home", "tmp", "work"] {
        fs::create_dir(root.join(folder))?;
    }
    for (name, text) in driver {
        let path = root.join("driver").join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text)?;
    }
    for kind in ["CONFIG", "DATA", "STATE", "CACHE"] {
        command.env(format!("XDG_{kind}_HOME"), root.join("home").join(kind.to_lowercase()));
    }
    command
        .current_dir(root.join("work"))
        .env("PWD", root.join("work"))
        .env("HOME", root.join("home"))
        .env("TMPDIR", root.join("tmp"))
        .env("XDG_RUNTIME_DIR", root.join("tmp"))
        .env("CARETCHECK_DRIVER", root.join("driver"))
        .env("CARETCHECK_STARTED_IN", std::env::current_dir().unwrap_or_default())
        // Results must not depend on the user's language, nor reach the desktop's clipboard.
        .env("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" })
        .env_remove("LANGUAGE")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    Ok(())
}
