//! The commands: Vim's own, and the mappings and user commands that the loads add.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use caretcheck_core::{COUNT, Command, Domain, Error, Original, Param, Step};
use serde::Deserialize;

use crate::drivers::vi::builtins::{Builtin, COMMANDS, NORMAL, VISUAL};
use crate::drivers::vi::help::Help;
use crate::drivers::vi::related::{Library, Mapping};

/// What is defined once everything is loaded.
#[derive(Default, Deserialize)]
pub(super) struct Definitions {
    mappings: Vec<Mapping>,
    commands: Vec<UserCommand>,
}

#[derive(Deserialize)]
struct UserCommand {
    name: String,
    needs_arguments: bool,
    takes_range: bool,
}

#[derive(Default)]
pub(super) struct Catalogue {
    /// By name: a mapping's keys, or `:Name`.
    pub added: BTreeMap<String, Added>,
    mappings: Vec<Mapping>,
}

#[derive(Default)]
pub(super) struct Added {
    pub modes: Vec<&'static str>,
    /// In Vim's notation. None for a user command.
    pub keys: Option<String>,
    /// What the mapping types. It is never empty, which tells a mapping from other commands.
    source: String,
    /// The mapping itself, which in a pair comes after the operator.
    own_keys: String,
    needs_arguments: bool,
}

impl Added {
    pub(super) fn is_for_insert_mode(&self) -> bool {
        self.modes.contains(&"insert")
    }
}

impl Catalogue {
    pub(super) fn new(Definitions { mut mappings, commands }: Definitions) -> Self {
        mappings.retain(|mapping| !mapping.keys.starts_with("<SNR>"));
        mappings.sort_by_key(|mapping| "nxoi".find(mapping.mode));
        let mut added = BTreeMap::<String, Added>::new();
        for Mapping { mode, keys, rhs, .. } in &mappings {
            let new = |typed: &str, modes: &[&'static str]| Added {
                modes: modes.into(),
                keys: Some(typed.into()),
                source: if rhs.is_empty() { "<Nop>".into() } else { rhs.clone() },
                own_keys: keys.clone(),
                needs_arguments: false,
            };
            match mode {
                'n' | 'x' => {
                    let modes = if *mode == 'n' { NORMAL } else { VISUAL };
                    added.entry(keys.clone()).or_insert_with(|| new(keys, &[])).modes.extend(modes);
                }
                'o' => {
                    added.entry(keys.clone()).and_modify(|alone| alone.modes.push("operator"));
                    for pair in ["d", "c", "y"].map(|operator| format!("{operator}{keys}")) {
                        added.entry(pair).or_insert_with_key(|pair| new(pair, NORMAL));
                    }
                }
                _ => {
                    _ = added
                        .insert(format!("i_{keys}"), new(keys, &["normal", "insert", "replace"]))
                }
            }
        }
        for UserCommand { name, needs_arguments, takes_range } in commands {
            let modes = if takes_range { [NORMAL, VISUAL].concat() } else { NORMAL.into() };
            added.insert(format!(":{name}"), Added { modes, needs_arguments, ..Added::default() });
        }
        Self { added, mappings }
    }

    /// A mapping hides the built-in command with its keys.
    pub(super) fn describe(
        &self,
        runtime: &Path,
        loads: &[PathBuf],
        only_loaded: bool,
    ) -> Result<Vec<Command>, Error> {
        let help = Help::read(runtime).map_err(|error| error.within("Vim"))?;
        let library = Library::new("Vim", &help, &self.mappings, loads, &[]);
        let twins = if only_loaded { self.twins() } else { HashSet::new() };
        let added = self.added.iter().filter(|(_, added)| !twins.contains(&*added.own_keys));
        let mut commands: Vec<Command> = added
            .map(|(name, added)| Command {
                related: library.related(name),
                original: COMMANDS
                    .contains_key(name)
                    .then(|| Original { name: name.clone(), editor: None }),
                ..describe(name, added)
            })
            .collect();
        commands.iter_mut().for_each(|command| library.add_arguments(command));
        if !only_loaded {
            let visible = COMMANDS.iter().filter(|(name, _)| !self.added.contains_key(*name));
            commands.extend(visible.map(|(name, builtin)| describe_builtin(name, builtin, &help)));
        }
        Ok(commands)
    }

    /// The `<Plug>` mappings that are only another name: in each of their modes, another mapping
    /// leads to them or does the same.
    fn twins(&self) -> HashSet<&str> {
        let bodies: Vec<String> = self.mappings.iter().map(|it| it.rhs.to_lowercase()).collect();
        let is_plug = |mapping: &Mapping| mapping.keys.starts_with("<Plug>");
        let is_reached = |plug: &Mapping| {
            let wanted = plug.keys.to_lowercase();
            let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let others = self.mappings.iter().zip(&bodies).filter(|(it, _)| it.keys != plug.keys);
            let mut rests = others.flat_map(|(_, body)| body.split(&wanted).skip(1));
            rests.any(|rest| !(wanted.ends_with(is_word) && rest.starts_with(is_word)))
        };
        // Of those that do the same, the first is kept.
        let mut in_order: Vec<(bool, &Mapping)> =
            self.mappings.iter().map(|it| (is_plug(it) && !is_reached(it), it)).collect();
        in_order.sort_by_key(|(is_unreached, mapping)| (*is_unreached, &mapping.keys));
        let (mut seen, mut kept) = (HashSet::new(), HashSet::new());
        for (is_unreached, mapping) in in_order {
            let is_first = seen.insert((mapping.mode, &mapping.rhs));
            if !is_plug(mapping) || is_unreached && is_first {
                kept.insert(&mapping.keys);
            }
        }
        self.mappings.iter().filter(|it| !kept.contains(&it.keys)).map(|it| &*it.keys).collect()
    }
}

pub(super) fn as_steps(alternatives: &[String]) -> Vec<Vec<Step>> {
    alternatives.iter().map(|keys| vec![Step::Keys(keys.clone())]).collect()
}

/// With the modes in which generated cases start. `selection` is as in [`Builtin::selection`].
fn in_modes(name: &str, params: &[&str], modes: &[&str], selection: Option<bool>) -> Command {
    let is_start =
        |mode: &&&str| mode.starts_with("visual") || **mode == "normal" && selection != Some(true);
    let relation = |is_needed| if is_needed { "!=" } else { "==" };
    Command {
        modes: modes.iter().filter(is_start).map(|&mode| mode.into()).collect(),
        requires: selection
            .iter()
            .map(|&it| format!("before.anchor {} ()", relation(it)))
            .collect(),
        ..Command::undocumented(name, params)
    }
}

fn describe_builtin(name: &str, builtin: &Builtin, help: &Help) -> Command {
    let params: &[&str] = if builtin.takes_count { &[COUNT] } else { &[] };
    let mut command = in_modes(name, params, builtin.modes, builtin.selection);
    if builtin.reads_char {
        command.params.push(Param { name: "char".into(), domain: Some(Domain::Char) });
    }
    Command { doc: builtin.doc(help), needs: as_steps(builtin.needs), is_built_in: true, ..command }
}

/// `usage.rs` adds what a mapping reads.
fn describe(name: &str, added: &Added) -> Command {
    let params: &[&str] = match added.keys {
        Some(_) if !added.is_for_insert_mode() => &[COUNT],
        None if added.needs_arguments => &["args"],
        _ => &[],
    };
    let selection = match (added.modes.contains(&"normal"), added.modes.contains(&"visual")) {
        (true, true) => None,
        (_, is_visual) => Some(is_visual),
    };
    let mut command = in_modes(name, params, &added.modes, selection);
    if added.is_for_insert_mode() {
        command.modes = vec!["insert".into()];
    } else if added.own_keys == name && selection != Some(true) {
        // An object such as `n` has only its keys in common with the built-in command.
        command.needs = COMMANDS.get(name).map(|it| as_steps(it.needs)).unwrap_or_default();
    }
    Command { source: added.source.clone(), ..command }
}
