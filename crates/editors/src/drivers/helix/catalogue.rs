//! Which commands are offered to a search, and what each one reads. The palette says neither.

use caretcheck_core::{COUNT, Command, Domain, Param, RelatedDoc, Step, Value};

use super::build::Build;
use super::config::Binding;

/// What a command reads once it has been started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Nothing,
    /// One key for each of these parameters.
    Keys(&'static [&'static str]),
    /// A line in a prompt.
    Line(&'static str),
}

/// Parts of the names of commands that tests can run, but searches leave out. They start other
/// programs, need a language server or a repository, go to other files and windows, or are only the
/// first half of something.
#[rustfmt::skip]
const NOT_FOR_SEARCHES: &[&str] = &[
    "shell_", "suspend", "dap_", "picker", "explorer", "palette", "global_search", "command_mode",
    "_view", "view_", "split_new", "hsplit", "vsplit", "wclose", "wonly", "_buffer", "accessed_file",
    "modified_file", "_diag", "_change", "definition", "declaration", "implementation", "reference",
    "code_action", "signature_help", "hover", "completion", "rename_symbol", "format_selections",
    "tabstop", "register", "_macro", "clipboard", "goto_word", "extend_to_word",
];

/// The typed commands that only edit. Most others reach files or programs.
const TYPED_FOR_SEARCHES: &[&str] = &[":goto", ":reflow", ":sort", ":yank-join"];

#[rustfmt::skip]
const FOR_INSERT_MODE: &[&str] = &[
    "commit_undo_checkpoint", "delete_char_backward", "delete_char_forward", "delete_word_backward",
    "delete_word_forward", "insert_newline", "insert_tab", "kill_to_line_end", "kill_to_line_start",
    "smart_tab",
];

/// The letters of the text objects that need no language, and the delimiters.
const OBJECTS: &str = "wWpm(){}[]<>\"'`";
const DELIMITERS: &str = "m(){}[]<>\"'`*";

pub(super) fn reads(name: &str) -> Reads {
    match name {
        "find_next_char"
        | "find_prev_char"
        | "find_till_char"
        | "till_prev_char"
        | "extend_next_char"
        | "extend_prev_char"
        | "extend_till_char"
        | "extend_till_prev_char"
        | "replace" => Reads::Keys(&["char"]),
        "surround_add" | "surround_delete" => Reads::Keys(&["delimiter"]),
        "surround_replace" => Reads::Keys(&["delimiter", "replacement"]),
        "select_textobject_around" | "select_textobject_inner" => Reads::Keys(&["object"]),
        "insert_register" | "select_register" => Reads::Keys(&["register"]),
        "copy_between_registers" => Reads::Keys(&["from", "to"]),
        "search" | "rsearch" | "select_regex" | "split_selection" | "keep_selections"
        | "remove_selections" => Reads::Line("regex"),
        _ if name == "command_mode" || name.starts_with("shell_") => Reads::Line("command"),
        _ => Reads::Nothing,
    }
}

pub(super) fn built_in(build: &Build) -> impl Iterator<Item = Command> {
    let offered = build.palette.iter().filter(|(name, _)| is_for_searches(name));
    offered.map(|(name, doc)| {
        let params = match (name.as_str(), reads(name)) {
            (":goto", _) => vec!["line"],
            (":reflow", _) => vec!["width"],
            _ if name.starts_with(':') || FOR_INSERT_MODE.contains(&name.as_str()) => Vec::new(),
            (_, Reads::Nothing) => vec![COUNT],
            (_, Reads::Keys(keys)) => [&[COUNT], keys].concat(),
            (_, Reads::Line(line)) => vec![COUNT, line],
        };
        Command {
            name: name.clone(),
            doc: doc.clone(),
            params: params.into_iter().map(param).collect(),
            modes: modes(name).iter().map(|mode| (*mode).to_owned()).collect(),
            needs: needs(name),
            ..Command::default()
        }
    })
}

/// A binding in select or insert mode is told from one in normal mode as in Vim's help: `v_x`, `i_x`.
pub(super) fn binding_name(Binding { mode, keys, .. }: &Binding) -> String {
    match *mode {
        "select" => format!("v_{keys}"),
        "insert" => format!("i_{keys}"),
        _ => keys.clone(),
    }
}

/// What a binding reads is what its last command does.
pub(super) fn binding_reads(binding: &Binding) -> Reads {
    binding.commands.last().map_or(Reads::Nothing, |last| reads(last))
}

/// None for a binding that does something which searches leave out.
pub(super) fn of_binding(build: &Build, binding: &Binding) -> Option<Command> {
    let is_safe = |command: &String| match command.strip_prefix('@') {
        // These keys lead to the command line, the shell, files and pickers.
        Some(keys) => {
            ![":", "|", "!", "$", "gf", " ", "<space>"].iter().any(|it| keys.contains(it))
        }
        None => is_for_searches(command.split(' ').next().unwrap_or_default()),
    };
    if !binding.commands.iter().all(is_safe) {
        return None;
    }
    let mut params = if binding.mode == "insert" { Vec::new() } else { vec![COUNT] };
    match binding_reads(binding) {
        Reads::Nothing => {}
        Reads::Keys(keys) => params.extend(keys),
        Reads::Line(line) => params.push(line),
    }
    let part = |name: &String| {
        let text = build.doc(name.split(' ').next()?)?.to_owned();
        Some(RelatedDoc { title: format!("`{name}`, which it runs"), text, own: false })
    };
    let (doc, related) = match &binding.commands[..] {
        [only] => (build.doc(only).unwrap_or_default().to_owned(), Vec::new()),
        several => (String::new(), several.iter().filter_map(part).collect()),
    };
    Some(Command {
        name: binding_name(binding),
        doc,
        related,
        params: params.into_iter().map(param).collect(),
        modes: vec![binding.mode.to_owned()],
        source: binding.commands.join("\n"),
        ..Command::default()
    })
}

fn is_for_searches(name: &str) -> bool {
    if name.starts_with(':') {
        return TYPED_FOR_SEARCHES.contains(&name);
    }
    // `goto_file` opens the selected path or address, unlike `goto_file_start`.
    name != "goto_file" && !NOT_FOR_SEARCHES.iter().any(|part| name.contains(part))
}

fn param(name: &str) -> Param {
    let one_of = |keys: &str| Domain::OneOf(keys.chars().map(|c| Value::Text(c.into())).collect());
    let domain = match name {
        COUNT => Domain::Count,
        "line" => Domain::Range(1, 6),
        "width" => Domain::Range(1, 40),
        "object" => one_of(OBJECTS),
        "delimiter" | "replacement" => one_of(DELIMITERS),
        "regex" => Domain::Word,
        _ => Domain::Char,
    };
    Param { name: name.to_owned(), domain: Some(domain) }
}

fn modes(name: &str) -> &'static [&'static str] {
    if FOR_INSERT_MODE.contains(&name) { &["insert"] } else { &["normal", "select"] }
}

/// Any one of these lists of steps gives the command something to recall.
fn needs(name: &str) -> Vec<Vec<Step>> {
    let run = |names: &[&str]| names.iter().map(|name| Step::run(*name, Vec::new())).collect();
    let keys = |keys: &str| vec![Step::Keys(keys.to_owned())];
    match name {
        "search_next" | "search_prev" | "extend_search_next" | "extend_search_prev" => {
            vec![keys("/{word}<ret>"), run(&["search_selection"])]
        }
        "make_search_word_bounded" => vec![run(&["search_selection"])],
        "repeat_last_motion" => {
            vec![keys("f{char}"), keys("T{char}"), run(&["goto_next_paragraph"])]
        }
        "undo" | "earlier" | "goto_last_modification" => {
            vec![run(&["delete_selection"]), run(&["indent"])]
        }
        "redo" | "later" => vec![run(&["delete_selection", "undo"])],
        "jump_backward" => vec![run(&["save_selection", "delete_selection", "goto_file_start"])],
        "jump_forward" => vec![run(&["goto_file_end", "jump_backward"])],
        "shrink_selection" => vec![run(&["expand_selection"])],
        _ => Vec::new(),
    }
}
