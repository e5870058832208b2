//! `caretcheck.toml`: named targets, and documentation for commands that the user cannot edit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use caretcheck_core::Error;
use caretcheck_editors::{DRIVERS, Driver, driver_named};
use serde::Deserialize;

use crate::toml_file;

pub(crate) const CONFIG_FILE: &str = "caretcheck.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    /// The target of tests that name none.
    pub default: Option<String>,
    pub targets: BTreeMap<String, Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub kind: EntryKind,
    pub program: Option<Strings>,
    #[serde(default)]
    pub load: Strings,
    #[serde(default)]
    pub prelude: Strings,
    #[serde(default)]
    pub setup: Strings,
    #[serde(default)]
    pub commands: Strings,
    /// Whether the default commands are only those that the loads and the prelude define.
    #[serde(default)]
    pub only_loaded: bool,
    #[serde(default)]
    pub exclude: Strings,
    #[serde(default)]
    pub text: Strings,
    /// Those of generated cases.
    #[serde(default)]
    pub languages: Strings,
    /// For one case.
    pub timeout: Option<Seconds>,
    /// By command name or glob.
    #[serde(default)]
    pub docs: BTreeMap<String, Docs>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum EntryKind {
    Std,
    Rhai,
    Editor(&'static Driver),
    Cmd,
}

impl TryFrom<String> for EntryKind {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        match word.as_str() {
            "std" => Ok(Self::Std),
            "rhai" => Ok(Self::Rhai),
            "cmd" => Ok(Self::Cmd),
            _ => driver_named(&word).map(Self::Editor).ok_or_else(|| {
                let editors = editor_names().join("`, `");
                format!("unknown kind `{word}`, expected one of `std`, `rhai`, `{editors}`, `cmd`")
            }),
        }
    }
}

pub(crate) fn editor_names() -> Vec<&'static str> {
    DRIVERS.iter().map(|driver| driver.name).collect()
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Docs {
    doc: String,
    params: Strings,
    requires: Strings,
    ensures: Strings,
    checks: Strings,
    keeps: Strings,
    laws: Strings,
}

impl Docs {
    /// Whether it gives values for any parameter but the count.
    pub(crate) fn has_arguments(&self) -> bool {
        self.params
            .0
            .iter()
            .any(|param| param.split_whitespace().next() != Some(caretcheck_core::COUNT))
    }

    /// As it would be written in the command's own docstring.
    pub(crate) fn docstring(&self) -> String {
        let tags = [
            ("param", &self.params),
            ("requires", &self.requires),
            ("ensures", &self.ensures),
            ("check", &self.checks),
            ("keeps", &self.keeps),
            ("law", &self.laws),
        ];
        let lines = tags.into_iter().flat_map(|(tag, values)| {
            values
                .0
                .iter()
                .map(move |value| format!("\n@{tag} {}", value.replace(['\r', '\n'], " ")))
        });
        self.doc.clone() + lines.collect::<String>().as_str()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seconds(pub Duration);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seconds = f64::deserialize(deserializer).ok().filter(|it| (0.001..1e9).contains(it));
        let expected =
            || serde::de::Error::custom("expected a number of seconds, such as 5 or 0.5");
        seconds.map(|seconds| Self(Duration::from_secs_f64(seconds))).ok_or_else(expected)
    }
}

/// A list, or one string in its place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "OneOrMany")]
pub(crate) struct Strings(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Strings {
    fn from(written: OneOrMany) -> Self {
        Self(match written {
            OneOrMany::One(only) => vec![only],
            OneOrMany::Many(all) => all,
        })
    }
}

/// The nearest configuration in `folder` or above it.
pub(crate) fn find(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|path| path.is_file())
}

/// The folder of the configuration that holds in `folder`, or else that folder itself.
pub fn project_folder(folder: &Path) -> PathBuf {
    find(folder).as_deref().and_then(Path::parent).unwrap_or(folder).to_owned()
}

pub(crate) fn read(path: &Path) -> Result<Config, Error> {
    let config: Config = toml_file::read(path)?;
    let reads_as_other =
        |name: &&String| name.contains(':') || name.to_lowercase().ends_with(".rhai");
    if let Some(name) = config.targets.keys().find(reads_as_other) {
        let why = format!("`{name}` cannot name a target, since it reads as a file or a program");
        return Err(toml_file::at_key(path, &["targets", name], Error::new(why)));
    }
    Ok(config)
}

/// A path as written in a configuration in `folder`, where `~` is the home folder.
pub(crate) fn locate(written: &str, folder: &Path) -> PathBuf {
    match Path::new(written).strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((inside, home)) => home.join(inside),
        None => folder.join(written),
    }
}
