//! The motions, text objects, operators and edits of Vim and Neovim, named by their keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::help::{Help, Source};

pub(crate) const NORMAL: &[&str] = &["normal"];
pub(crate) const VISUAL: &[&str] = &["visual", "visual-line", "visual-block"];
const NORMAL_OR_VISUAL: &[&str] = &["normal", "visual", "visual-line", "visual-block"];
const VISUAL_OR_OPERATOR: &[&str] = &["visual", "visual-line", "visual-block", "operator"];
const ANY_BUT_INSERT: &[&str] = &["normal", "visual", "visual-line", "visual-block", "operator"];

pub(crate) static COMMANDS: LazyLock<BTreeMap<String, Builtin>> = LazyLock::new(commands);

pub(crate) static LISTS: LazyLock<Lists> =
    LazyLock::new(|| serde_json::from_str(super::BUILTINS).expect("builtins.json is valid"));

pub(crate) struct Builtin {
    /// Typed before the count.
    pub prefix: &'static str,
    pub keys: String,
    pub takes_count: bool,
    pub reads_char: bool,
    /// Where its keys mean this command.
    pub modes: &'static [&'static str],
    /// Whether generated cases must have a selection, or must not. None if either will do.
    pub selection: Option<bool>,
    /// It reads only the text, cursor and selection, and writes only those and the unnamed register.
    pub is_plain: bool,
    /// Keys, any of which give it something to recall.
    pub needs: &'static [String],
    role: Role,
    /// As in [`Lists`]. In a pair, the motion or object.
    key: &'static str,
}

#[derive(Clone, Copy)]
enum Role {
    Alone,
    Object,
    ObjectAfterV,
    OnSelection,
    /// The operator, and `Motion` or `Object`.
    Pair(&'static str, &'static str),
}

/// Each string holds keys with spaces between them.
#[derive(Deserialize)]
pub(crate) struct Lists {
    motions: String,
    objects: String,
    operators: String,
    edits: String,
    visual_edits: String,
    uncounted: String,
    counted_in_visual_mode: String,
    reading_a_character: String,
    /// These recall something, depend on the window, print a message or end in insert mode.
    not_plain: String,
    pub preparations: Vec<Preparation>,
}

/// What some commands need before them. `{char}` and `{word}` stand for a letter and a word of the text.
#[derive(Deserialize)]
pub(crate) struct Preparation {
    r#for: String,
    pub keys: Vec<String>,
}

impl Builtin {
    /// The words of the installed help. In a pair, each half has a heading.
    pub(crate) fn doc(&self, help: &Help) -> String {
        let key = self.key;
        let mut sources = sources_of(key);
        let doc = match self.role {
            Role::Alone => help.quote(&sources),
            Role::OnSelection => help.quote(&visual_sources_of(key)),
            Role::Object | Role::ObjectAfterV => {
                sources.push(prose("v_object-select", ""));
                match self.role {
                    Role::Object => help.quote(&sources),
                    _ => format!("Object `{key}`, after `v`:\n{}", help.quote(&sources)),
                }
            }
            Role::Pair(operator, kind) => {
                sources.extend(rules_with_an_operator(operator, key, kind));
                let (first, second) = (help.quote(&sources_of(operator)), help.quote(&sources));
                format!("Operator `{operator}`:\n{first}\n\n{kind} `{key}`:\n{second}")
            }
        };
        doc.trim().into()
    }

    /// The tag that its documentation starts at.
    pub(crate) fn first_tag(&self) -> String {
        match self.role {
            Role::OnSelection => visual_sources_of(self.key).remove(0).tag,
            Role::Pair(operator, _) => tag_of(operator),
            _ => tag_of(self.key),
        }
    }
}

pub(crate) fn tag_of(key: &str) -> String {
    match key {
        "|" => "bar".into(),
        "*" => "star".into(),
        "a\"" => "aquote".into(),
        "i\"" => "iquote".into(),
        _ if !key.contains("<C-") => key.into(),
        _ => super::pattern!("<C-(.)>").replace_all(key, "CTRL-$1").into(),
    }
}

fn entry(tag: &str) -> Source {
    Source { tag: tag.into(), opening: None }
}

fn prose(tag: &str, opening: &'static str) -> Source {
    Source { tag: tag.into(), opening: Some(opening) }
}

/// The command's entry, and the paragraph that defines the words which that uses.
fn sources_of(key: &str) -> Vec<Source> {
    let term = match key {
        "w" | "e" | "b" | "ge" | "aw" | "iw" => Some(prose("word", "")),
        "W" | "E" | "B" | "gE" | "aW" | "iW" => Some(prose("WORD", "")),
        "(" | ")" | "as" | "is" => Some(prose("sentence", "")),
        "{" | "}" | "ap" | "ip" => Some(prose("paragraph", "")),
        "j" | "k" => Some(prose("up-down-motions", "move to the specified line")),
        "i\"" | "i'" | "i`" => Some(entry("aquote")),
        "J" | "gJ" => Some(prose("gJ", "insert one space in place")),
        "d" => Some(prose("d-special", "")),
        _ => None,
    };
    [entry(&tag_of(key))].into_iter().chain(term).collect()
}

fn visual_sources_of(key: &str) -> Vec<Source> {
    match key {
        "gu" | "gU" | "g~" => vec![entry(&format!("v_{}", &key[1..]))],
        "p" | "P" => vec![prose("put-Visual-mode", ""), prose(&format!("v_{key}"), "")],
        _ => vec![entry(&format!("v_{}", tag_of(key)))],
    }
}

fn rules_with_an_operator(operator: &str, key: &str, kind: &str) -> Vec<Source> {
    if kind == "Object" {
        return vec![prose("o_object-select", "")];
    }
    let mut rules =
        vec![prose("exclusive", "1. If the motion is exclusive"), prose("exclusive-linewise", "")];
    if key.eq_ignore_ascii_case("w") {
        rules.push(prose("word", "Another special case"));
        rules.extend((operator == "c").then(|| prose("word", "Special case: \"cw\"")));
    }
    rules
}

fn is_among(key: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == key)
}

fn single(key: &'static str, modes: &'static [&'static str]) -> Builtin {
    let keys = match key.as_bytes() {
        [b'<', b'C', b'-', letter, b'>'] => char::from(letter - b'@').into(),
        _ => key.into(),
    };
    let preparation = LISTS.preparations.iter().find(|it| is_among(key, &it.r#for));
    Builtin {
        prefix: "",
        keys,
        takes_count: !is_among(key, &LISTS.uncounted),
        reads_char: is_among(key, &LISTS.reading_a_character),
        modes,
        selection: None,
        is_plain: !is_among(key, &LISTS.not_plain),
        needs: preparation.map_or(&[], |it| &it.keys),
        role: Role::Alone,
        key,
    }
}

fn on_selection(key: &'static str, modes: &'static [&'static str]) -> Builtin {
    let takes_count = is_among(key, &LISTS.counted_in_visual_mode);
    let role = Role::OnSelection;
    Builtin { selection: Some(true), takes_count, needs: &[], role, ..single(key, modes) }
}

fn commands() -> BTreeMap<String, Builtin> {
    let lists: &'static Lists = &LISTS;
    let in_normal_mode = |key| Builtin { selection: Some(false), ..single(key, NORMAL) };
    let mut all = BTreeMap::new();
    // In normal mode an operator waits for the next step's motion.
    let operators: Vec<(&str, bool)> =
        lists.operators.split(' ').map(|it| (it, !is_among(it, &lists.not_plain))).collect();
    for &(operator, _) in &operators {
        let command = Builtin { is_plain: false, ..on_selection(operator, NORMAL_OR_VISUAL) };
        all.insert(operator.into(), command);
    }
    for (keys, kind) in [(&lists.motions, "Motion"), (&lists.objects, "Object")] {
        for key in keys.split(' ') {
            let alone = in_normal_mode(key);
            for &(operator, is_plain) in &operators {
                let (keys, role) = (format!("{operator}{key}"), Role::Pair(operator, kind));
                let is_plain = is_plain && alone.is_plain;
                all.insert(keys.clone(), Builtin { keys, role, is_plain, ..alone });
            }
        }
    }
    all.extend(lists.motions.split(' ').map(|key| (key.into(), single(key, ANY_BUT_INSERT))));
    for key in lists.objects.split(' ') {
        let object = single(key, VISUAL_OR_OPERATOR);
        all.insert(key.into(), Builtin { selection: Some(true), role: Role::Object, ..object });
        let selecting = Builtin { prefix: "v", role: Role::ObjectAfterV, ..in_normal_mode(key) };
        all.insert(format!("v{key}"), selecting);
    }
    all.extend(lists.edits.split(' ').map(|key| (key.into(), in_normal_mode(key))));
    // Named as in `:help`, since these keys mean something else in normal mode.
    all.extend(
        lists.visual_edits.split(' ').map(|it| (format!("v_{it}"), on_selection(it, VISUAL))),
    );
    all
}
