//! All that caretcheck knows of an editor.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caretcheck_core::{Command, Error, Target};
use serde::Deserialize;

use crate::client::Client;
use crate::program::{Launch, Place, Program, locate};
use crate::session::StartSession;

#[derive(Debug)]
pub struct Driver {
    /// As a target, as a `kind` in the configuration, and for `init`.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Of the editor's source files, which are watched for changes.
    pub extensions: &'static [&'static str],
    pub starter: Starter,
    pub conformance: Conformance,
    /// See [`Target::learn`]. None where the descriptions of commands say all.
    pub learn: Option<Learn>,
    pub(crate) document: Option<Document>,
    /// What messages call the editor.
    pub(crate) title: &'static str,
    /// The program to start, unless the user names one, as the target or in `$CARETCHECK_NAME`.
    pub(crate) program: &'static str,
    pub(crate) args: fn() -> Vec<OsString>,
    /// See [`Place::Scratch`].
    pub(crate) files: &'static [(&'static str, &'static str)],
    /// The driver, if it is written in Rust. Otherwise `files` make the editor speak the protocol.
    pub(crate) session: Option<StartSession>,
    /// For an editor that is a library, its path within a project that has it installed. `program`
    /// then gets two more arguments: that project's folder, and the seconds that a case may take.
    pub(crate) library: Option<&'static str>,
    /// What to install when the program is missing.
    pub(crate) install: &'static str,
    pub(crate) needs_glob: Option<&'static str>,
    /// Part of a judge's prompts, so a change here discards users' cached verdicts.
    pub(crate) conventions: &'static str,
    pub(crate) options: &'static [caretcheck_core::EditorOption],
}

/// Completes commands by running cases on the target, in this language.
type Learn = fn(&mut dyn Target, Option<Arc<str>>, &mut [Command]) -> Result<(), Error>;

/// Adds to the commands that a driver has described the documentation that is read in Rust.
pub(crate) type Document = fn(&mut Client, &mut [Command]) -> Result<(), Error>;

/// What `init` writes for a kind of target.
#[derive(Debug)]
pub struct Starter {
    /// Tests that pass with nothing loaded.
    pub tests: &'static str,
    /// Examples of the two settings, in the target's language.
    pub prelude: &'static str,
    pub setup: &'static str,
    /// Looks at these files or folders, whose paths are absolute. After an error nothing is written.
    pub propose: fn(&[PathBuf]) -> Result<Proposal, Error>,
}

/// What `caretcheck conform` needs to know of an editor. Steps are written as in a `.caret` file,
/// and run on a few lines of words. A fault without a step is reported as unchecked.
#[derive(Debug)]
pub struct Conformance {
    /// Globs of the commands to try; all if there is none. They should include small motions and
    /// edits, and those that would show a leak, such as a paste.
    pub commands: &'static [&'static str],
    pub refusal: Option<&'static str>,
    pub crash: Option<&'static str>,
    /// It ends the editor's process.
    pub death: Option<&'static str>,
    pub hang: Option<&'static str>,
    pub prompt: Option<&'static str>,
}

impl Conformance {
    pub const NONE: Self =
        Self { commands: &[], refusal: None, crash: None, death: None, hang: None, prompt: None };
}

/// The settings that suit what a project loads, each named as in the configuration.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Proposal {
    pub prelude: Vec<String>,
    pub setup: Vec<String>,
    pub languages: Vec<String>,
    /// Names of commands, by the reason for leaving them out, which is written as a comment.
    pub exclude: BTreeMap<String, Vec<String>>,
    /// Whether searches should take the editor's own commands, since the loads define none.
    pub takes_all_commands: bool,
    /// What the user is told.
    pub notes: Vec<String>,
}

impl Driver {
    /// Starts the editor, as the program `named` if there is one.
    pub fn open(&self, named: Option<&str>, launch: &Launch) -> Result<Box<dyn Target>, Error> {
        Ok(Box::new(self.start(named, launch)?))
    }

    /// The nearest folder, from `path` up, in which the editor is installed as a library.
    pub fn project_around(&self, path: &Path) -> Option<PathBuf> {
        let library = self.library?;
        path.ancestors().find(|folder| folder.join(library).exists()).map(Path::to_owned)
    }

    /// What is loaded must use the same copy of the library as the driver, so its project comes first.
    fn project_of(&self, launch: &Launch) -> PathBuf {
        let here = env::current_dir().unwrap_or_default();
        let mut paths = launch.loads.iter().chain(&launch.project).chain([&here]);
        paths.find_map(|path| self.project_around(path)).unwrap_or_else(|| here.clone())
    }

    pub(crate) fn start(&self, named: Option<&str>, launch: &Launch) -> Result<Client, Error> {
        let mut client = Client::open(self.program(named, launch), launch)?;
        client.abilities.conventions = Some(self.conventions);
        (client.abilities.options, client.document) = (self.options, self.document);
        Ok(client)
    }

    pub(crate) fn program(&self, named: Option<&str>, launch: &Launch) -> Program {
        let Self { name, install, .. } = self;
        let variable = format!("CARETCHECK_{}", name.to_uppercase());
        let from_environment = env::var_os(&variable).filter(|value| !value.is_empty());
        let mut named = named.map(OsString::from).or(from_environment).map(PathBuf::from);
        let mut args = (self.args)();
        if self.library.is_some() {
            // A build of a library is a folder, so one may be named in place of the program.
            let project =
                named.take_if(|it| it.is_dir()).unwrap_or_else(|| self.project_of(launch));
            let seconds = launch.timeout_or_default().as_secs_f64().to_string();
            args.extend([std::path::absolute(&project).unwrap_or(project).into(), seconds.into()]);
        }
        Program {
            label: self.title.to_owned(),
            path: locate(&named.unwrap_or(self.program.into()), Path::new(".")),
            args,
            place: Place::Scratch { driver: self.files },
            remedy: format!(
                "install {install}, or name it with the target `{name}:PROGRAM` or in {variable}"
            ),
            needs_glob: self.needs_glob,
            session: self.session,
        }
    }
}

impl PartialEq for Driver {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Driver {}

/// The name and the text of each of these files, which lie beside the caller.
macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!($name))),*] };
}
pub(crate) use embed;
