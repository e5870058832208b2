//! Emacs in batch mode. The driver, in `emacs/`, does the work.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use caretcheck_core::{
    Abilities, Case, Command, Error, Globs, Rejection, Target, Trace, stable_hash,
};

use crate::Launch;
use crate::client::Client;
use crate::program::{Place, Program, editor_path};

/// Starts `program`, or else `$CARETCHECK_EMACS`, or else `emacs`.
pub fn open_emacs(program: Option<&str>, launch: &Launch) -> Result<Box<dyn Target>, Error> {
    let args = ["-Q", "--batch", "-l", "../driver/caretcheck-start.el", "-f", "caretcheck-start"];
    let program = Program {
        label: "Emacs".to_owned(),
        path: editor_path(program, "CARETCHECK_EMACS", "emacs"),
        args: args.map(OsString::from).into_iter().chain([cache_stem().into()]).collect(),
        place: Place::Scratch { driver: DRIVER },
        remedy: "install Emacs 28 or later (`apt install emacs-nox`, `brew install emacs`), \
                 or name it with the target `emacs:PROGRAM` or in CARETCHECK_EMACS"
            .to_owned(),
    };
    Ok(Box::new(Emacs(Client::open(program, launch)?)))
}

const DRIVER: &[(&str, &str)] = &[
    ("caretcheck-case.el", include_str!("drivers/emacs/caretcheck-case.el")),
    ("caretcheck-catalogue.el", include_str!("drivers/emacs/caretcheck-catalogue.el")),
    ("caretcheck-evil.el", include_str!("drivers/emacs/caretcheck-evil.el")),
    ("caretcheck-input.el", include_str!("drivers/emacs/caretcheck-input.el")),
    ("caretcheck-server.el", include_str!("drivers/emacs/caretcheck-server.el")),
    ("caretcheck-reset.el", include_str!("drivers/emacs/caretcheck-reset.el")),
    ("caretcheck-start.el", include_str!("drivers/emacs/caretcheck-start.el")),
];

/// Where the compiled driver is kept, but for the version of Emacs at the end of the name.
fn cache_stem() -> PathBuf {
    let folder = |variable| env::var_os(variable).map(PathBuf::from).filter(|p| p.is_absolute());
    let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    let hash =
        DRIVER.iter().fold(0, |hash: u64, (_, text)| hash.rotate_left(1) ^ stable_hash(text));
    let cache = cache.unwrap_or_else(|| PathBuf::from("../tmp"));
    cache.join(format!("caretcheck/emacs-driver/{hash:016x}-"))
}

struct Emacs(Client);

impl Target for Emacs {
    fn abilities(&self) -> &Abilities {
        self.0.abilities()
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        if globs.include.is_empty() {
            return Err(Error::new(
                "name the Emacs commands with a glob, such as 'forward-*' or 'my-package-*': \
                 Emacs has thousands, and some of them delete files",
            ));
        }
        self.0.commands(globs)
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        self.0.run(cases)
    }
}
