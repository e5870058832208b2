//! Helix's configuration: the user's, with the driver's options and keys laid over it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use caretcheck_core::Error;
use toml::{Table, Value};

use super::keys::FIRST_SPARE;
use super::log::MARK_PREFIX;
use crate::program::Launch;

pub(super) const MODES: [&str; 3] = ["normal", "select", "insert"];

/// These two are no characters, so that a command or prompt that still waits takes no text from
/// them. The first logs the state and resets the editor, and the second marks the `end`.
pub(super) const READ: &str = "\x1b[57387;7u";
pub(super) const END: &str = "\x1b[57386;7u";

/// Nothing may depend on timing, on the files around the scratch folder or on other programs.
const OPTIONS: &str = r#"
[editor]
auto-completion = false
auto-info = false
auto-save = false
clipboard-provider = "termcode"
editor-config = false
idle-timeout = 5
path-completion = false
lsp.enable = false
"#;

/// The driver's own keys.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Empties the registers, opens `~/text` and marks the `begin`.
    Open,
    /// Opens it again, with a new history and jump list, and marks the `begin` again.
    Reopen,
    /// Opens `~/clipboard`, and selects it.
    OpenClipboard,
    /// Marks the place from which to wait for Helix to be idle.
    Pause,
    Palette,
    Dump,
    Close,
    Insert,
    /// Leaves insert mode, without the edits that `normal_mode` makes.
    Leave,
    /// Marks that `.` has repeated the driver's own insertion.
    Tripwire,
    Copy,
    Find,
    Search,
    /// The keys of Helix's commands follow.
    Commands,
}

impl Action {
    pub(super) fn key(self) -> char {
        spare_key(self as usize)
    }
}

/// The key of the command with this index among those that [`UserConfig::write`] is given.
pub(super) fn command_key(index: usize) -> char {
    spare_key(Action::Commands as usize + index)
}

pub(super) fn spare_key(index: usize) -> char {
    char::from_u32(FIRST_SPARE + index as u32).unwrap_or(char::MAX)
}

/// What the loads and the preludes say.
#[derive(Default)]
pub(super) struct UserConfig {
    config: Table,
    languages: Option<PathBuf>,
    runtime: Option<PathBuf>,
}

/// Keys that the user has bound.
pub(super) struct Binding {
    pub(super) mode: &'static str,
    /// As in a `keys` step.
    pub(super) keys: String,
    pub(super) commands: Vec<String>,
}

impl UserConfig {
    pub(super) fn read(launch: &Launch) -> Result<Self, Error> {
        let mut user = Self::default();
        for load in &launch.loads {
            if !load.is_dir() {
                user.load(load)?;
                continue;
            }
            let parts = ["config.toml", "languages.toml", "runtime"].map(|name| load.join(name));
            if !parts.iter().any(|part| part.exists()) {
                let folder = load.display();
                return Err(Error::new(format!(
                    "{folder} has no config.toml, languages.toml or runtime folder for Helix"
                )));
            }
            parts.iter().filter(|part| part.exists()).try_for_each(|part| user.load(part))?;
        }
        for prelude in &launch.preludes {
            merge(&mut user.config, parse(prelude, "the prelude")?);
        }
        Ok(user)
    }

    fn load(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.display().to_string();
        let slot = if path.is_dir() {
            &mut self.runtime
        } else if path.ends_with("languages.toml") {
            &mut self.languages
        } else {
            let unreadable = |error| Error::new(format!("cannot read {name}: {error}"));
            merge(&mut self.config, parse(&fs::read_to_string(path).map_err(unreadable)?, &name)?);
            return Ok(());
        };
        match slot.replace(path.to_owned()) {
            Some(other) if other != path => {
                Err(Error::new(format!("Helix cannot load both {} and {name}", other.display())))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn bindings(&self) -> Vec<Binding> {
        let mut found = Vec::new();
        for mode in MODES {
            if let Some(keymap) = self.config.get("keys").and_then(|keys| keys.get(mode)) {
                add_bindings(mode, String::new(), keymap, &mut found);
            }
        }
        found
    }

    /// Fills Helix's folder of configuration, with a key for each of `commands`.
    pub(super) fn write(&self, folder: &Path, commands: &[&str]) -> io::Result<()> {
        let mut config = self.config.clone();
        merge(&mut config, OPTIONS.parse().map_err(io::Error::other)?);
        let keymaps = MODES.map(|mode| (mode.to_owned(), Value::Table(keymap(mode, commands))));
        merge(&mut config, Table::from_iter([("keys".into(), Table::from_iter(keymaps).into())]));
        fs::write(folder.join("config.toml"), config.to_string())?;
        for (name, source) in [("languages.toml", &self.languages), ("runtime", &self.runtime)] {
            if let Some(source) = source {
                std::os::unix::fs::symlink(source, folder.join(name))?;
            }
        }
        Ok(())
    }
}

fn keymap(mode: &str, commands: &[&str]) -> Table {
    use Action::*;
    let mark = |word: &str| format!(":echo {} {word}", *MARK_PREFIX);
    // Helix would take a language from a first line that starts with `#!`.
    let (open, plain, begin) = (":open ~/text", ":set-language text", mark("begin"));
    let actions: [(Action, &[&str]); 13] = [
        (Open, &[":clear-register", open, plain, &begin]),
        (Reopen, &[":buffer-close-all!", open, plain, &begin]),
        (OpenClipboard, &[":open ~/clipboard", "select_all"]),
        (Pause, &[&mark("pause")]),
        (Palette, &["command_palette"]),
        (Dump, &[&mark(mode), "insert_mode"]),
        (Close, &[":buffer-close-all!"]),
        (Insert, &["insert_mode"]),
        (Leave, &["select_mode", "exit_select_mode"]),
        (Tripwire, &[&mark("tripwire")]),
        (Copy, &["copy_between_registers"]),
        (Find, &["find_next_char"]),
        (Search, &["search_selection"]),
    ];
    let mut keymap: Table = (actions.iter())
        .map(|(action, commands)| (action.key().into(), commands.to_vec().into()))
        .collect();
    let named = commands.iter().enumerate();
    keymap.extend(named.map(|(index, name)| (command_key(index).into(), Value::from(*name))));
    keymap.insert("C-A-F24".into(), read_macro().into());
    keymap.insert("C-A-F23".into(), mark("end").into());
    keymap
}

/// A macro is drawn once, however many keys it has.
fn read_macro() -> String {
    use Action::*;
    let keys = |actions: &[Action]| actions.iter().map(|it| it.key()).collect::<String>();
    [
        "@".to_owned(),
        keys(&[Dump, Leave, Close]),
        // To the terminal. If the register is empty, the `+` is typed into a buffer that is dropped.
        keys(&[Insert, Copy]) + "\"+" + &keys(&[Leave, Close]),
        // What `.` repeats cannot be emptied, so it is made to show when it is used.
        keys(&[Insert, Tripwire, Leave]),
        // The last motion becomes one that finds nothing, and searches use `/` again.
        keys(&[Find, Tripwire, Search]),
    ]
    .concat()
}

fn add_bindings(mode: &'static str, keys: String, bound: &Value, found: &mut Vec<Binding>) {
    let commands = match bound {
        Value::Table(keymap) => {
            for (key, bound) in keymap {
                let key = match key.as_str() {
                    "<" => "<lt>".to_owned(),
                    _ if key.chars().count() == 1 => key.clone(),
                    _ => format!("<{}>", key.replace('<', "lt").replace('>', "gt")),
                };
                add_bindings(mode, format!("{keys}{key}"), bound, found);
            }
            return;
        }
        Value::Array(commands) => commands.as_slice(),
        one => std::slice::from_ref(one),
    };
    let commands = commands.iter().filter_map(Value::as_str).map(String::from).collect();
    found.push(Binding { mode, keys, commands });
}

fn parse(text: &str, what: &str) -> Result<Table, Error> {
    let invalid = |why| format!("{what} is not TOML, as in Helix's config.toml: {why}");
    text.trim_start_matches('\u{feff}').parse().map_err(|why| Error::new(invalid(why).trim_end()))
}

fn merge(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Table(below)), Value::Table(above)) => merge(below, above),
            (_, value) => _ = below.insert(key, value),
        }
    }
}
