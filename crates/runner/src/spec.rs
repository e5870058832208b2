//! Which target is meant, as plain data: read from a command line or a file, and written back.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use caretcheck_core::{Error, Globs, did_you_mean};
use caretcheck_editors::{Driver, driver_named};
use caretcheck_format::{Settings, language_name};

use crate::config::{self, CONFIG_FILE, Entry, EntryKind, editor_names};
use crate::coverage::Coverage;
use crate::files::{absolute, folder_of, relative};
use crate::toml_file;

/// A target, with what it loads and sets up. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TargetSpec {
    pub(crate) kind: Kind,
    pub(crate) configured: Option<Arc<Configured>>,
    /// For an editor that is a library, the project in which it was named.
    pub(crate) project: Option<PathBuf>,
    /// These three come after the configured ones.
    pub loads: Vec<PathBuf>,
    pub preludes: Vec<String>,
    pub setups: Vec<String>,
    /// For the cases that name none.
    pub language: Option<String>,
    /// For one case in another process. It wins over the configured one.
    pub timeout: Option<Duration>,
    /// Where the lines that its cases reach are counted.
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Kind {
    Std,
    /// None when the library is just the configured files to load.
    Rhai(Option<PathBuf>),
    /// With the program, if the user named one.
    Editor(&'static Driver, Option<String>),
    Program {
        argv: Vec<String>,
        folder: PathBuf,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Configured {
    pub name: String,
    pub file: PathBuf,
    pub entry: Entry,
}

impl Configured {
    pub(crate) fn paths(&self, written: &[String]) -> Vec<PathBuf> {
        written.iter().map(|path| absolute(&config::locate(path, &folder_of(&self.file)))).collect()
    }
}

/// The ways to name a target, for `--help`.
pub fn target_help() -> String {
    let editors = editor_names().join(", ");
    format!("std, FILE.rhai, {editors}, EDITOR:PROGRAM, cmd:PROGRAM, or a name in {CONFIG_FILE}")
}

impl TargetSpec {
    /// Reads a target's name as written in `folder`. Without one, it is the configured default or `std`.
    pub fn parse(written: Option<&str>, folder: &Path) -> Result<Self, Error> {
        let folder = &absolute(folder);
        let Some(written) = written else {
            let Some(file) = config::find(folder) else { return Ok(Self::of(Kind::Std)) };
            let config = config::read(&file)?;
            let only = config.targets.keys().next().filter(|_| config.targets.len() == 1);
            let default = config.default.as_ref().or(only).map_or("std", String::as_str);
            return Self::parse(Some(default), &folder_of(&file))
                .map_err(|error| toml_file::at_key(&file, &["default"], error));
        };
        let (word, rest) = written.split_once(':').unwrap_or((written, ""));
        let driver = driver_named(word);
        // `[targets.emacs]` must not be passed over in silence.
        if (word == "std" || driver.is_some()) && rest.is_empty() && is_configured(written, folder)?
        {
            return Self::configured(written, config::find(folder));
        }
        let ends_with = |name: &str, end| name.to_ascii_lowercase().ends_with(end);
        let kind = match (word, rest, driver) {
            ("std", "", _) => Kind::Std,
            (_, program, Some(driver)) => Kind::Editor(driver, editor_program(program, folder)),
            ("cmd", line, _) => {
                Kind::Program { argv: split_command(line)?, folder: folder.clone() }
            }
            _ if ends_with(written, ".rhai") => Kind::Rhai(Some(absolute(&folder.join(written)))),
            _ => match written.rsplit_once(':') {
                Some((file, name)) if ends_with(file, ".toml") => {
                    return Self::configured(name, Some(absolute(&folder.join(file))));
                }
                _ => return Self::configured(written, config::find(folder)),
            },
        };
        Ok(Self::named_in(folder, kind))
    }

    /// What to write in `folder` for the default target, if a configuration holds there.
    pub fn default_name(folder: &Path) -> Result<Option<String>, Error> {
        let Some(_) = config::find(&absolute(folder)) else { return Ok(None) };
        Ok(Self::parse(None, folder)?.settings(Some(folder)).target)
    }

    /// Whether `word` is meant as a target in `folder`, be it a broken or misspelled one.
    pub fn is_meant_by(word: &str, folder: &Path) -> Result<bool, Error> {
        if Self::parse(Some(word), folder).is_ok() {
            return Ok(true);
        }
        let config = config::find(&absolute(folder)).as_deref().map(config::read).transpose()?;
        let (own, editors) = (config.unwrap_or_default().targets, editor_names());
        let names = ["std"].into_iter().chain(editors).chain(own.keys().map(String::as_str));
        Ok(word.starts_with("cmd:")
            || word.to_ascii_lowercase().contains(".toml:")
            || !did_you_mean(word, names).is_empty())
    }

    pub(crate) fn of(kind: Kind) -> Self {
        Self {
            kind,
            configured: None,
            project: None,
            loads: Vec::new(),
            preludes: Vec::new(),
            setups: Vec::new(),
            language: None,
            timeout: None,
            coverage: None,
        }
    }

    fn named_in(folder: &Path, kind: Kind) -> Self {
        let project = match kind {
            Kind::Editor(driver, _) => driver.project_around(folder),
            _ => None,
        };
        Self { project, ..Self::of(kind) }
    }

    fn configured(name: &str, file: Option<PathBuf>) -> Result<Self, Error> {
        let mut targets =
            file.as_deref().map(config::read).transpose()?.unwrap_or_default().targets;
        let Some((entry, file)) = targets.remove(name).zip(file.clone()) else {
            let config = file.map_or(CONFIG_FILE.into(), |file| file.display().to_string());
            let (editors, own) = (editor_names(), targets.keys().map(String::as_str));
            return Err(Error::new(format!(
                "there is no target `{name}`{}\nA target is std, FILE.rhai, {}, cmd:PROGRAM, or a name in {config}.",
                did_you_mean(name, ["std"].iter().chain(&editors).copied().chain(own)),
                editors.join(", ")
            )));
        };
        let kind = kind_of(&entry, &folder_of(&file));
        let kind =
            kind.map_err(|error| toml_file::at_key(&file, &["targets", name, "program"], error))?;
        if entry.only_loaded && !matches!(kind, Kind::Editor(..)) {
            let error = Error::new("`only_loaded` is for editors; pick commands with `commands`");
            return Err(toml_file::at_key(&file, &["targets", name, "only_loaded"], error));
        }
        let spec = Self::named_in(&folder_of(&file), kind);
        Ok(Self {
            configured: Some(Arc::new(Configured { name: name.to_owned(), file, entry })),
            ..spec
        })
    }

    /// `given`, with the configured globs where it names no commands. The configured exclusions
    /// may be there for safety, so they hold unless every command is asked for by its name.
    pub fn globs(&self, mut given: Globs) -> Globs {
        let Some(Configured { entry, .. }) = self.configured.as_deref() else { return given };
        let is_pattern = |glob: &String| glob.contains(['*', '?', '[', '{']);
        if given.include.is_empty() || given.include.iter().any(is_pattern) {
            given.exclude.extend(entry.exclude.0.iter().cloned());
        }
        if given.include.is_empty() {
            given.include.clone_from(&entry.commands.0);
            given.only_loaded = entry.only_loaded;
        }
        given
    }

    /// The name of its driver, if it is an editor.
    pub fn editor(&self) -> Option<&'static str> {
        if let Kind::Editor(driver, _) = self.kind { Some(driver.name) } else { None }
    }

    /// Whether it is only Rhai, so that opening it starts no program and can do no harm.
    pub fn is_sandboxed(&self) -> bool {
        matches!(self.kind, Kind::Std | Kind::Rhai(_))
    }

    /// The configured sample texts.
    pub fn texts(&self) -> Vec<PathBuf> {
        self.configured
            .iter()
            .flat_map(|configured| configured.paths(&configured.entry.text.0))
            .collect()
    }

    /// The configured languages of generated cases.
    pub fn languages(&self) -> Result<Vec<String>, Error> {
        let Some(Configured { name, file, entry }) = self.configured.as_deref() else {
            return Ok(Vec::new());
        };
        let names: Result<_, _> = entry.languages.0.iter().map(|it| language_name(it)).collect();
        names.map_err(|why| {
            toml_file::at_key(file, &["targets", name, "languages"], Error::new(why))
        })
    }

    /// The settings that name this target in a file in `folder`, or anywhere when that is not known.
    pub fn settings(&self, folder: Option<&Path>) -> Settings {
        let folder = folder.map(absolute);
        let path =
            |path: &Path| folder.as_ref().map_or(path.to_owned(), |folder| relative(path, folder));
        let text = |absolute: &Path| path(absolute).display().to_string();
        let program = |absolute: &Path| {
            Path::new(".").join(path(&without_detour(absolute))).display().to_string()
        };
        let target = match (self.configured.as_deref(), &self.kind) {
            (Some(Configured { name, file, .. }), _)
                if folder.as_deref().and_then(config::find).as_ref() == Some(file) =>
            {
                name.clone()
            }
            (Some(Configured { name, file, .. }), _) => format!("{}:{name}", text(file)),
            (None, Kind::Std | Kind::Rhai(None)) => "std".into(),
            (None, Kind::Rhai(Some(library))) => text(library),
            (None, Kind::Editor(Driver { name, .. }, named)) => match named {
                Some(path) if path.contains('/') => format!("{name}:{}", program(Path::new(path))),
                Some(named) => format!("{name}:{named}"),
                None => (*name).to_owned(),
            },
            (None, Kind::Program { argv, folder: home }) => {
                // The program will start in the new file's folder, so words that name files must follow.
                let moved = argv.iter().enumerate().map(|(index, word)| {
                    let names_file = word.contains('/') && home.join(word).exists()
                        || index > 0 && home.join(word).is_file();
                    let word = if names_file && Path::new(word).is_relative() {
                        program(&home.join(word))
                    } else {
                        word.clone()
                    };
                    shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from)
                });
                format!("cmd:{}", moved.collect::<Vec<_>>().join(" "))
            }
        };
        Settings {
            target: Some(target),
            loads: self.loads.iter().map(|load| text(load)).collect(),
            preludes: self.preludes.clone(),
            setups: self.setups.clone(),
            ..Settings::default()
        }
    }
}

/// `a/../b` would stop working once `a` is gone. A link at the end stays, as in [`editor_program`].
fn without_detour(path: &Path) -> PathBuf {
    let has_detour = path.components().any(|part| part == std::path::Component::ParentDir);
    match path.file_name().filter(|_| has_detour) {
        Some(name) => folder_of(path).join(name),
        None => path.to_owned(),
    }
}

fn is_configured(name: &str, folder: &Path) -> Result<bool, Error> {
    let config = config::find(folder).as_deref().map(config::read).transpose()?;
    Ok(config.is_some_and(|config| config.targets.contains_key(name)))
}

fn kind_of(entry: &Entry, folder: &Path) -> Result<Kind, Error> {
    let program = entry.program.as_ref().map_or(&[][..], |program| &program.0);
    Ok(match (entry.kind, program) {
        (EntryKind::Std, []) => Kind::Std,
        (EntryKind::Rhai, []) if !entry.load.0.is_empty() => Kind::Rhai(None),
        (EntryKind::Std | EntryKind::Rhai, _) => {
            return Err(Error::new(
                "a Rhai library is named with `load = [\"FILE.rhai\"]`, and has no `program`",
            ));
        }
        (EntryKind::Editor(driver), []) => Kind::Editor(driver, None),
        (EntryKind::Editor(driver), [named]) => Kind::Editor(driver, editor_program(named, folder)),
        (EntryKind::Editor(_), _) => {
            return Err(Error::new("an editor's `program` takes no arguments"));
        }
        (EntryKind::Cmd, []) => return Err(Error::new("kind `cmd` needs a `program`")),
        (EntryKind::Cmd, [line]) => {
            Kind::Program { argv: split_command(line)?, folder: folder.to_owned() }
        }
        (EntryKind::Cmd, argv) => Kind::Program { argv: argv.to_vec(), folder: folder.to_owned() },
    })
}

/// A bare name is left for the `PATH`. Links stay, since an editor finds its files by its own name.
fn editor_program(written: &str, folder: &Path) -> Option<String> {
    let located =
        if written.contains('/') { config::locate(written, folder) } else { written.into() };
    (!written.is_empty()).then(|| located.display().to_string())
}

fn split_command(line: &str) -> Result<Vec<String>, Error> {
    let argv = shlex::split(line)
        .ok_or_else(|| Error::new(format!("a quote is never closed in `{line}`")))?;
    if argv.is_empty() {
        return Err(Error::new("`cmd:` needs a program, as in `cmd:python3 editor.py`"));
    }
    Ok(argv)
}
