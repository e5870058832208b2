//! Starts the target that a spec names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use caretcheck_core::{
    Abilities, COUNT, Case, Command, Error, Event, Globs, Rejection, Selection, State, Statement,
    Target, Trace, run_all,
};
use caretcheck_editors::{Driver, Launch, driver_named};
use caretcheck_script::{LibraryFile, LibrarySpec, RhaiTarget};

use crate::files::has_extension;
use crate::spec::{Configured, Kind, TargetSpec};
use crate::toml_file;

impl TargetSpec {
    pub fn open(&self) -> Result<Box<dyn Target>, Error> {
        Ok(Box::new(self.prepare()?))
    }

    /// With `label` after its name, as in `Emacs 30.1 (old)`, to tell it from another of its kind.
    pub fn open_as(&self, label: &str) -> Result<Box<dyn Target>, Error> {
        let mut target = self.prepare()?;
        let name = format!("{} ({label})", target.abilities().name);
        target.renamed = Some(Abilities { name, ..target.abilities().clone() });
        Ok(Box::new(target))
    }

    fn prepare(&self) -> Result<Prepared, Error> {
        check_exist(&self.all_loads())?;
        let entry = self.configured.as_ref().map(|configured| &configured.entry);
        let configured_timeout = entry.and_then(|entry| entry.timeout).map(|seconds| seconds.0);
        let launch = Launch {
            loads: self.editor_loads(),
            preludes: self.all_preludes(),
            timeout: self.timeout.or(configured_timeout),
            project: self.project.clone(),
        };
        let target = match &self.kind {
            Kind::Std | Kind::Rhai(_) => Box::new(RhaiTarget::open(&self.rhai())?),
            Kind::Editor(driver, program) => driver.open(program.as_deref(), &launch)?,
            Kind::Program { argv, folder } => {
                caretcheck_editors::open_program(argv, folder, &launch)?
            }
        };
        let target = match &self.coverage {
            Some(coverage) => coverage.record(target)?,
            None => target,
        };
        let driver = if let Kind::Editor(driver, _) = self.kind { Some(driver) } else { None };
        let setups = self.all_setups().into_iter().map(Arc::from).collect();
        let language = self.language.as_deref().map(Arc::from);
        let bare = driver.map(|_| Self { timeout: launch.timeout, ..Self::of(self.kind.clone()) });
        let configured = self.configured.clone();
        Ok(Prepared { target, language, setups, configured, driver, bare, renamed: None })
    }

    /// The Rhai code that conditions can call: the library itself, or for an editor its `.rhai` loads.
    pub fn rhai(&self) -> LibrarySpec {
        let loads = self.all_loads().into_iter();
        let main = match &self.kind {
            Kind::Std => Some(LibraryFile::Bundled("std".into())),
            Kind::Rhai(library) => library.clone().map(LibraryFile::Path),
            _ => {
                let files = loads
                    .filter(|path| has_extension(path, "rhai"))
                    .map(LibraryFile::Path)
                    .collect();
                return LibrarySpec { files, preludes: Vec::new() };
            }
        };
        LibrarySpec {
            files: main.into_iter().chain(loads.map(LibraryFile::Path)).collect(),
            preludes: self.all_preludes(),
        }
    }

    /// Every file that the target's behaviour is known to depend on.
    pub fn all_loads(&self) -> Vec<PathBuf> {
        let configured = self
            .configured
            .iter()
            .flat_map(|configured| configured.paths(&configured.entry.load.0));
        configured.chain(self.loads.iter().cloned()).collect()
    }

    /// Those that an editor or a program loads: all but the Rhai files.
    pub fn editor_loads(&self) -> Vec<PathBuf> {
        self.all_loads().into_iter().filter(|path| !has_extension(path, "rhai")).collect()
    }

    pub fn all_setups(&self) -> Vec<String> {
        let configured = self.configured.iter().flat_map(|configured| &configured.entry.setup.0);
        configured.chain(&self.setups).cloned().collect()
    }

    pub fn all_preludes(&self) -> Vec<String> {
        let configured = self.configured.iter().flat_map(|configured| &configured.entry.prelude.0);
        configured.chain(&self.preludes).cloned().collect()
    }
}

pub(crate) fn check_exist(loads: &[PathBuf]) -> Result<(), Error> {
    let Some(missing) = loads.iter().find(|path| !path.exists()) else { return Ok(()) };
    Err(Error::new(format!("cannot load {}: there is no such file or folder", missing.display())))
}

/// A target with the user's language and setup for each case, and the user's docs on each command.
struct Prepared {
    target: Box<dyn Target>,
    language: Option<Arc<str>>,
    setups: Vec<Arc<str>>,
    configured: Option<Arc<Configured>>,
    driver: Option<&'static Driver>,
    /// The same editor, with nothing loaded.
    bare: Option<TargetSpec>,
    renamed: Option<Abilities>,
}

/// The first installed editor that has the commands of `name`.
fn open_editor(name: &str) -> Result<Box<dyn Target>, Error> {
    let names = if name == "vim" { &["nvim", "vim"][..] } else { &[name] };
    let mut errors = Vec::new();
    for driver in names.iter().filter_map(|name| driver_named(name)) {
        match TargetSpec::of(Kind::Editor(driver, None)).open() {
            Ok(editor) => return Ok(editor),
            Err(error) => errors.push(error),
        }
    }
    Err(errors
        .into_iter()
        .next()
        .unwrap_or_else(|| Error::new(format!("there is no editor `{name}`"))))
}

/// The parameters of a command with modes are the keys that an editor saw it read. Those in the
/// configuration say all that it reads, so they take the place of these and of conditions on them.
fn forget_what_it_reads(command: &mut Command) {
    if !command.modes.is_empty() {
        command.params.retain(|param| param.name == COUNT);
        command.requires.retain(|condition| !condition.starts_with("(motion "));
    }
}

impl Target for Prepared {
    fn abilities(&self) -> &Abilities {
        self.renamed.as_ref().unwrap_or_else(|| self.target.abilities())
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        let mut commands = self.target.commands(globs)?;
        let Some(configured) = &self.configured else { return Ok(commands) };
        let mut given_params = BTreeSet::new();
        for (glob, docs) in &configured.entry.docs {
            let keys = ["targets", &configured.name, "docs", glob];
            let at_key = |error| toml_file::at_key(&configured.file, &keys, error);
            // Asking the target makes a misspelt name an error, and not a contract that is never checked.
            let documented = self.target.commands(&Globs::only(glob)).map_err(at_key)?;
            for command in commands
                .iter_mut()
                .filter(|command| documented.iter().any(|d| d.name == command.name))
            {
                if docs.has_arguments() && given_params.insert(command.name.clone()) {
                    forget_what_it_reads(command);
                }
                command.document(&docs.docstring()).map_err(at_key)?;
            }
        }
        Ok(commands)
    }

    fn command_names(&mut self, exact: &[String]) -> Result<Vec<String>, Error> {
        self.target.command_names(exact)
    }

    fn definition(&mut self, command: &str) -> Result<Option<(PathBuf, usize)>, Error> {
        self.target.definition(command)
    }

    fn learn(&mut self, commands: &mut [Command]) -> Result<(), Error> {
        let Some(learn) = self.driver.and_then(|driver| driver.learn) else { return Ok(()) };
        let configured = self.configured.as_ref().and_then(|it| it.entry.languages.0.first());
        let language = self.language.clone().or(configured.map(|name| name.as_str().into()));
        learn(self, language, commands)
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        if self.setups.is_empty() && self.language.is_none() {
            return self.target.run(cases);
        }
        let prepared = |case: &Case| Case {
            language: case.language.clone().or(self.language.clone()),
            setup: [&self.setups[..], &case.setup].concat(),
            ..case.clone()
        };
        let cases: Vec<Case> = cases.iter().map(prepared).collect();
        self.target.run(&cases)
    }

    fn open_original(&self, editor: Option<&str>) -> Result<Box<dyn Target>, Error> {
        let mut bare = match (editor, &self.bare) {
            (Some(name), _) => return open_editor(name),
            (None, Some(bare)) => bare.prepare()?,
            (None, None) => return self.target.open_original(None),
        };
        // The options that the user's setup sets hold for both. What needs the package fails here.
        let start = State::new("a b", Selection::at(0))?;
        for code in &self.setups {
            let case = Case { setup: vec![code.clone()], ..Case::new(start.clone(), Vec::new()) };
            if run_all(&mut bare, &[case])?.remove(0).is_ok() {
                bare.setups.push(code.clone());
            }
        }
        Ok(Box::new(bare))
    }

    fn track_hits(&mut self) {
        self.target.track_hits();
    }

    fn pause_hits(&mut self, paused: bool) {
        self.target.pause_hits(paused);
    }

    fn statements(
        &mut self,
        command: &str,
        reached: &BTreeSet<u32>,
    ) -> Result<Vec<Statement>, Error> {
        self.target.statements(command, reached)
    }

    fn all_statements(&mut self) -> Result<Vec<Statement>, Error> {
        self.target.all_statements()
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.target.take_events()
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.target.finish()
    }
}
