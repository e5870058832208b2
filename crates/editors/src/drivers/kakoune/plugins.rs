//! What was loaded: its scripts, and the commands and mappings that they defined.
//!
//! A definition is the words of a command that `main.kak` watches: `["map", "global", "user", …]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use caretcheck_core::{COUNT, Command, Error, Param, RelatedDoc};
use walkdir::{DirEntry, WalkDir};

use super::catalogue::{Entry, Origin, Reads, Typing};
use super::keys;

/// The switches of the watched commands that are followed by a value.
const SWITCHES_WITH_VALUE: &[&str] =
    &["-docstring", "-group", "-params", "-shell-script-candidates", "-shell-script-completion"];

/// Folders of a plugin whose scripts are not part of it.
const SKIPPED_FOLDERS: &[&str] = &["colors", "test", "tests"];

struct Definition<'a> {
    command: &'a str,
    /// With their values, or else an empty one.
    switches: BTreeMap<&'a str, &'a str>,
    arguments: Vec<&'a str>,
}

impl<'a> Definition<'a> {
    fn new(words: &'a [String]) -> Self {
        let mut words = words.iter().map(String::as_str);
        let command = words.next().unwrap_or_default();
        let (mut switches, mut arguments) = (BTreeMap::new(), Vec::new());
        while let Some(word) = words.next() {
            if word == "--" {
                arguments.extend(&mut words);
            } else if word.starts_with('-') {
                let has_value = SWITCHES_WITH_VALUE.contains(&word);
                switches
                    .insert(word, if has_value { words.next().unwrap_or_default() } else { "" });
            } else {
                arguments.push(word);
            }
        }
        Self { command, switches, arguments }
    }

    fn switch(&self, name: &str) -> &'a str {
        self.switches.get(name).copied().unwrap_or_default()
    }

    /// A scope may be cut short, and a highlighter's is the start of its path.
    fn is_global(&self) -> bool {
        let scope = self.arguments.first().and_then(|it| it.split('/').next()).unwrap_or_default();
        "global".starts_with(scope) || scope == "shared"
    }
}

pub(super) fn scripts_of(loads: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut scripts = Vec::new();
    for load in loads {
        if load.is_dir() {
            scripts.extend(scripts_in(load)?);
        } else {
            scripts.push(load.clone());
        }
    }
    Ok(scripts)
}

/// Every `.kak` file beneath `folder`, as Kakoune's `autoload` would take them, in a fixed order.
pub(super) fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut scripts = Vec::new();
    for entry in walk.filter_entry(|entry| !is_skipped(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => scripts.push(entry.into_path()),
            Err(error)
                if error.io_error().is_some_and(|it| it.kind() != std::io::ErrorKind::NotFound) =>
            {
                return Err(Error::new(format!("cannot load {}: {error}", folder.display())));
            }
            // A folder, or a link that leads nowhere or in a circle.
            _ => {}
        }
    }
    scripts.retain(|path| path.extension().is_some_and(|it| it == "kak"));
    Ok(scripts)
}

/// Whether the effect of this definition stays when the case's buffer and window have gone.
pub(super) fn outlasts_buffer(words: &[String]) -> bool {
    let definition = Definition::new(words);
    match definition.command {
        // What the module defines, if it had not been required before, is reported too.
        "require-module" => false,
        "add-highlighter" | "remove-highlighter" | "alias" | "unalias" | "hook"
        | "remove-hooks" | "map" | "unmap" => definition.is_global(),
        _ => true,
    }
}

/// Whether this is a hook that the first case could use up.
pub(super) fn fires_once(words: &[String]) -> bool {
    let Definition { command, switches, arguments } = &Definition::new(words);
    let is_spent_early =
        |hook| ["KakBegin", "ClientCreate", "ModuleLoaded", "KakEnd"].contains(hook);
    *command == "hook"
        && switches.contains_key("-once")
        && !arguments.get(1).is_some_and(is_spent_early)
}

/// The modules that were provided, and not required.
pub(super) fn unused_modules(definitions: &[Vec<String>]) -> Vec<&str> {
    let named_by = |command: &'static str| {
        let all = definitions.iter().map(|words| Definition::new(words));
        all.filter(move |it| it.command == command).filter_map(|it| it.arguments.first().copied())
    };
    named_by("provide-module")
        .filter(|it| !named_by("require-module").any(|name| name == *it))
        .collect()
}

/// The commands and mappings, and the first mistake in the `@` lines of their docstrings.
pub(super) fn entries(definitions: &[Vec<String>]) -> (Vec<Entry>, Option<Error>) {
    let (mut commands, mut mappings) = (BTreeMap::new(), BTreeMap::new());
    let spelt = |key| keys::parse(key).map(|it| it.concat()).unwrap_or_default();
    for definition in definitions.iter().map(|words| Definition::new(words)) {
        match (definition.command, &definition.arguments[..]) {
            ("define-command", &[name, _]) => drop(commands.insert(name, definition)),
            ("map", &[_, mode, key, _]) if definition.is_global() => {
                mappings.insert((mode, spelt(key)), definition);
            }
            ("unmap", &[_, mode, key, ..]) => drop(mappings.remove(&(mode, spelt(key)))),
            ("unmap", &[_, mode]) => mappings.retain(|(its_mode, _), _| *its_mode != mode),
            _ => {}
        }
    }
    let typed = commands.values().map(|it| (of_command(it, &commands), it));
    let mapped = mappings.iter().flat_map(|((mode, key), it)| {
        of_mapping(mode, key, it, &commands).into_iter().map(move |entry| (entry, it))
    });
    let (mut entries, mut mistake) = (Vec::new(), None);
    for (mut entry, definition) in typed.chain(mapped) {
        mistake =
            mistake.or(entry.command.document(&dedented(definition.switch("-docstring"))).err());
        entries.push(entry);
    }
    (entries, mistake)
}

type Commands<'a> = BTreeMap<&'a str, Definition<'a>>;

fn of_command(definition: &Definition, commands: &Commands) -> Entry {
    let (name, body) = (format!(":{}", definition.arguments[0]), definition.arguments[1]);
    let written = definition.switch("-params");
    let (least, most) = written.split_once("..").unwrap_or((written, written));
    let most = if written.ends_with("..") { usize::MAX } else { most.parse().unwrap_or(0) };
    let source = with_callees(body, commands);
    let takes_count = most == 0 && (source.contains("val{count}") || source.contains("kak_count"));
    let mut command = Command::undocumented(&name, if takes_count { &[COUNT] } else { &[] });
    // `@param` lines name the arguments, where there are any.
    if !definition.switch("-docstring").contains("@param") {
        let numbers = 1..=least.parse().unwrap_or(0_u8);
        command.params.extend(numbers.map(|it| Param { name: format!("arg{it}"), domain: None }));
    }
    (command.source, command.modes) = (source, vec!["normal".into()]);
    let is_hidden = definition.switches.contains_key("-hidden");
    let origin = if is_hidden { Origin::Unlisted } else { Origin::Loaded };
    Entry { command, typing: Typing::of_typed_command(&name, most), origin }
}

/// Its names are the keys that reach it, or `MODE_KEY` where those depend on another mapping.
fn of_mapping(mode: &str, key: &str, definition: &Definition, commands: &Commands) -> Vec<Entry> {
    let ways = match mode {
        "normal" => vec![(String::new(), String::new())],
        "insert" => vec![("i_".into(), String::new())],
        "user" => vec![("<space>".into(), "<space>".into())],
        "goto" => vec![("g".into(), "g".into())],
        "object" => ["<a-i>", "<a-a>"].map(|keys| (keys.into(), keys.into())).into(),
        "prompt" | "menu" | "view" => Vec::new(),
        _ => vec![(format!("{mode}_"), format!(":enter-user-mode {mode}<ret>"))],
    };
    let typed = definition.arguments[3];
    let documents = |callee: &Definition| RelatedDoc {
        title: format!("`:{}`, which it runs", callee.arguments[0]),
        text: dedented(callee.switch("-docstring")),
        own: false,
    };
    let related = callees(typed, commands).map(documents).filter(|it| !it.text.is_empty());
    let related: Vec<RelatedDoc> = related.collect();
    let takes_count = matches!(mode, "normal" | "user" | "object");
    let mode = if mode == "insert" { "insert" } else { "normal" };
    let entry = |(prefix, keys): (String, String)| Entry {
        command: Command {
            source: with_callees(typed, commands),
            related: related.clone(),
            modes: vec![mode.into()],
            ..Command::undocumented(&(prefix + key), if takes_count { &[COUNT] } else { &[] })
        },
        typing: Typing::new(mode, &(keys + key), Reads::Anything),
        origin: Origin::Loaded,
    };
    ways.into_iter().map(entry).collect()
}

fn callees<'a>(code: &'a str, commands: &'a Commands) -> impl Iterator<Item = &'a Definition<'a>> {
    let words = code.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    words.filter_map(|word| commands.get(word))
}

/// `code`, then on further lines the bodies of the commands that it names.
fn with_callees(code: &str, commands: &Commands) -> String {
    let bodies = callees(code, commands).map(|callee| callee.arguments[1]);
    [code].into_iter().chain(bodies).collect::<Vec<_>>().join("\n")
}

fn dedented(docstring: &str) -> String {
    docstring.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}
