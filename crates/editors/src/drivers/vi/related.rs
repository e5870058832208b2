//! Finds what is written about a plugin's command, and about the built-in one that it replaces.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use caretcheck_core::{Command, Domain, RelatedDoc, Value};
use serde::Deserialize;

use super::builtins::{COMMANDS, tag_of};
use super::help::Help;
use super::manual::{Manual, normal};
use super::{pattern, sections};

#[derive(Deserialize)]
pub(crate) struct Mapping {
    /// `n`, `x`, `o` or `i`.
    pub mode: char,
    /// In Vim's notation.
    pub keys: String,
    #[serde(default)]
    pub rhs: String,
    is_expr: bool,
    /// For one that calls a Lua function, each name that leads to that.
    #[serde(default)]
    functions: Vec<String>,
}

/// Everything that documentation is looked for in.
pub(crate) struct Library<'a> {
    /// `Vim` or `Neovim`.
    editor: &'a str,
    help: &'a Help,
    mappings: &'a [Mapping],
    /// The help files of all the loads, and then their READMEs.
    manuals: Vec<Manual>,
}

const ON: &str = "on";

impl<'a> Library<'a> {
    /// `modules` are the Lua modules that are loaded. Where some of a plugin's help files are named
    /// after one, as in a collection of plugins, only those are read.
    pub(crate) fn new(
        editor: &'a str,
        help: &'a Help,
        mappings: &'a [Mapping],
        loads: &[PathBuf],
        modules: &[String],
    ) -> Self {
        let modules: Vec<String> = modules.iter().map(|name| letters(name)).collect();
        let is_module = |path: &PathBuf| {
            modules.contains(&letters(&path.file_stem().unwrap_or_default().to_string_lossy()))
        };
        let (mut helps, mut readmes) = (Vec::new(), Vec::new());
        for folder in loads.iter().map(|path| plugin_folder(path)) {
            let all = files_in(&folder.join("doc"), |name| name.ends_with(".txt"));
            let any_is_module = all.iter().any(is_module);
            helps.extend(all.into_iter().filter(|path| !any_is_module || is_module(path)));
            readmes.extend(files_in(folder, |name| name.to_lowercase().starts_with("readme")));
        }
        let manuals = helps.iter().chain(&readmes).filter_map(|path| Manual::read(path)).collect();
        Self { editor, help, mappings, manuals }
    }

    /// `name` is keys, `i_` and keys, an operator and an object, or `:Name`.
    pub(crate) fn related(&self, name: &str) -> Vec<RelatedDoc> {
        let mut found = Vec::new();
        let inserted = name.strip_prefix("i_").and_then(|keys| self.mapping('i', keys));
        let mappings = [self.mapping('n', name), self.mapping('x', name), inserted];
        if mappings.iter().any(Option::is_some) {
            mappings.iter().flatten().for_each(|mapping| self.add_mapping(&mut found, mapping));
            let text = mappings.into_iter().flatten().find_map(called_name);
            let title = RelatedDoc::MAPPED_TO.into();
            found.extend(text.map(|text| RelatedDoc { title, text, own: false }));
        } else if let Some(keys) = name.strip_prefix(['d', 'c', 'y'])
            && let Some(object) = self.mapping('o', keys)
        {
            let title = format!("The operator: {}'s `{}`", self.editor, &name[..1]);
            let text = self.help.entry(&name[..1]);
            found.extend(text.map(|text| RelatedDoc { title, text, own: false }));
            self.add_mapping(&mut found, object);
        } else if name.starts_with(':') {
            let tagged = self.first(&[name], true, ON, sections::tagged);
            found.extend(tagged.or_else(|| self.first(&[name], true, ON, sections::definition)));
        }
        found
    }

    /// Gives a user command that needs arguments those that the manuals' mappings call it with.
    pub(crate) fn add_arguments(&self, command: &mut Command) {
        let Some(param) = command.params.iter_mut().find(|it| it.name == "args") else { return };
        let call =
            pattern!(r"(?::|<[Cc]md>|<C-[Uu]>)([A-Z][[:alnum:]]*)([ (][-+ ,()[:word:]]+)<(?i:cr)>");
        let lines = self.manuals.iter().flat_map(|manual| &manual.lines);
        let calls = lines.flat_map(|line| call.captures_iter(&line.text));
        let own = calls.filter(|call| command.name.strip_prefix(':') == Some(&call[1]));
        let written: BTreeSet<String> = own.map(|call| call[2].trim().to_owned()).collect();
        if !written.is_empty() {
            param.domain = Some(Domain::OneOf(written.into_iter().map(Value::Text).collect()));
        }
    }

    fn mapping(&self, mode: char, keys: &str) -> Option<&'a Mapping> {
        self.mappings.iter().find(|it| it.mode == mode && it.keys == keys)
    }

    fn add_mapping(&self, found: &mut Vec<RelatedDoc>, mapping: &Mapping) {
        let mut docs = self.plugin_docs(mapping);
        if mapping.mode == 'o' {
            for doc in &mut docs {
                (doc.own, doc.title) = (false, format!("The object or motion: {}", doc.title));
            }
        }
        let title =
            format!("{}'s built-in `{}`, which this mapping replaces", self.editor, mapping.keys);
        docs.extend(self.replaced_help(mapping).map(|text| RelatedDoc { title, text, own: false }));
        for doc in docs {
            if found.iter().all(|earlier| earlier.text != doc.text) {
                found.push(doc);
            }
        }
    }

    fn plugin_docs(&self, mapping: &Mapping) -> Vec<RelatedDoc> {
        let names = self.key_names(mapping);
        let prefix = match mapping.mode {
            'n' => String::new(),
            'x' => "v_".into(),
            other => format!("{other}_"),
        };
        let by_keys = self.first(&names, true, ON, |manual, name| {
            sections::tagged(manual, &format!("{prefix}{name}"))
                .or_else(|| sections::tagged(manual, name))
                .or_else(|| sections::tagged(manual, without_plug(name, manual)?))
        });
        if let Some(doc) = by_keys {
            return vec![doc];
        }
        let (functions, is_whole) = function_names(mapping);
        let by_function = self.first(&functions, is_whole, ON, |manual, name| {
            sections::tagged(manual, &format!("{name}()"))
                .or_else(|| sections::tagged(manual, name))
        });
        let mut other = self.first(&names, true, ON, sections::definition);
        if other.is_none() && by_function.is_none() {
            other = self.first(&functions, is_whole, ON, sections::definition);
        }
        if other.is_none() && mapping.is_expr {
            other =
                self.first(&names, false, "on keys that begin with", sections::with_longer_keys);
        }
        let other = other
            .or_else(|| self.first(&names, false, "where it sets", sections::setting))
            .or_else(|| self.first(&names, false, "where it mentions", sections::mention));
        by_function.into_iter().chain(other).collect()
    }

    /// The keys, with the `<Plug>` name that they lead to or the keys that lead to them.
    fn key_names<'m>(&'m self, mapping: &'m Mapping) -> Vec<&'m str> {
        // The user may have given the keys another meaning than the manual does, so the name comes first.
        let is_plug = pattern!(r"^<[Pp]lug>[^ \t]+$").is_match(&mapping.rhs);
        let mut names =
            if is_plug { vec![&*mapping.rhs, &mapping.keys] } else { vec![&*mapping.keys] };
        if mapping.keys.starts_with("<Plug>") {
            let wanted = normal(&mapping.keys);
            let leads_here = |other: &&Mapping| {
                let is_alike = other.mode == mapping.mode && other.rhs.len() == mapping.keys.len();
                is_alike && normal(&other.rhs) == wanted
            };
            names.extend(self.mappings.iter().filter(leads_here).map(|other| &*other.keys));
        }
        names
    }

    /// The first text that `find` gives for any of the names in any of the manuals.
    fn first(
        &self,
        names: &[impl AsRef<str>],
        own: bool,
        relation: &str,
        find: impl Fn(&Manual, &str) -> Option<String>,
    ) -> Option<RelatedDoc> {
        self.manuals.iter().find_map(|manual| {
            names.iter().map(AsRef::as_ref).find_map(|name| {
                let text = find(manual, name)?;
                Some(RelatedDoc {
                    title: format!("{}, {relation} `{name}`", manual.name),
                    text,
                    own,
                })
            })
        })
    }

    /// The editor's help for what these keys do in this mode without the plugin.
    fn replaced_help(&self, Mapping { mode, keys, .. }: &Mapping) -> Option<String> {
        let known = COMMANDS.get(keys);
        let tag = known.map_or_else(|| tag_of(keys), |it| it.first_tag());
        let plain_tag = tag.strip_prefix("v_").unwrap_or(&tag);
        // Motions and objects are the commands that can follow an operator.
        let moves = known.is_some_and(|it| it.modes.contains(&"operator"));
        match mode {
            'n' if known.is_some_and(|it| !it.modes.contains(&"normal")) => None,
            'n' if tag.len() > 3 && !tag.starts_with("CTRL") => None,
            'n' => self.help.entry(plain_tag),
            'i' => self.help.entry(&format!("i_{tag}")),
            // Alone, these only begin an object.
            _ if keys == "a" || keys == "i" => None,
            _ if moves => self.help.entry(&tag),
            'x' => self.help.entry(&format!("v_{plain_tag}")),
            _ => None,
        }
    }
}

/// `HopWord` for `<Plug>HopWord`. The tag `Hop` would be that of the whole plugin.
fn without_plug<'a>(name: &'a str, manual: &Manual) -> Option<&'a str> {
    let bare = pattern!(r"^<[Pp]lug>([[:word:]]+)$").captures(name)?.get(1)?.as_str();
    (!letters(&manual.name).starts_with(&letters(bare))).then_some(bare)
}

/// The `<Plug>` mapping, the user command or the function that is all that a mapping leads to.
fn called_name(mapping: &Mapping) -> Option<String> {
    let direct =
        pattern!(r"^(?:<[Pp]lug>[^ \t<]+|(?::(?:<C-[Uu]>)?|<[Cc]md>)([A-Z][[:alnum:]]+)<CR>)$");
    match direct.captures(&mapping.rhs) {
        Some(found) => Some(found.get(1).map_or(&found[0], |name| name.as_str()).to_owned()),
        None => function_names(mapping).0.into_iter().next(),
    }
}

/// The function that a mapping calls, by each name that a manual may use, and whether the mapping
/// is that function and no more, so that it has no arguments.
fn function_names(mapping: &Mapping) -> (Vec<String>, bool) {
    let rhs = pattern!(r#"require *\(? *['"]([^'"]+)['"] *\)?"#).replace_all(&mapping.rhs, "$1");
    let rhs = pattern!(r"v:lua\.|<[Pp]lug>[^ \t]*").replace_all(&rhs, "");
    let call = pattern!(r"([a-zA-Z_][[:word:].#-]*[.#][[:word:]]+)\((.)").captures(&rhs);
    let mut names = mapping.functions.clone();
    names.extend(call.as_ref().map(|call| call[1].to_owned()));
    names.sort();
    let last_part = names.first().and_then(|name| pattern!("[[:word:]]+$").find(name));
    names.extend(last_part.map(|part| part.as_str().to_owned()));
    (names, call.is_none_or(|call| &call[2] == ")"))
}

/// The loaded folder, or for a script the one that it or its `plugin` folder is in.
pub(crate) fn plugin_folder(load: &Path) -> &Path {
    match load.parent() {
        Some(folder) if !load.is_dir() && folder.ends_with("plugin") => {
            folder.parent().unwrap_or(folder)
        }
        Some(folder) if !load.is_dir() => folder,
        _ => load,
    }
}

fn files_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = wanted.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}
