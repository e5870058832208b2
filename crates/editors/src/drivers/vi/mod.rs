//! What Vim and Neovim share: the catalogue of built-in commands, and the readers of `:help`.
//!
//! Neovim's Lua reads the two JSON files here as well.

pub(super) mod builtins;
pub(super) mod help;
mod manual;
pub(super) mod related;
mod sections;

use caretcheck_core::EditorOption;

/// The keys of the built-in commands, by kind. `builtins.rs` explains the fields.
pub(super) const BUILTINS: &str = include_str!("builtins.json");

/// The numbers of the errors that are programming errors, and no refusals.
///
/// `always`: unknown names, wrong types, bad syntax, bad indexes, changes to what is locked, endless
/// recursion, an exception that nothing caught, and the editor's own internal errors. `in_code`:
/// a malformed pattern or command, or a buffer that is gone. A person may type one; code must not.
pub(super) const FAULTS: &str = include_str!("faults.json");

/// Part of a judge's prompts.
pub(super) const CONVENTIONS: &str = "A command is typed after its count. `clipboard` is the unnamed \
    register. Only \\n ends a line, and the file's final one is not shown. Vim's general rules for \
    motions and operators hold, and a beep is a refusal.";

/// They are typed, since Neovim is started afresh after each case that runs code.
pub(super) const OPTIONS: &[EditorOption] = &[
    option("ignorecase", [":set noignorecase<CR>", ":set ignorecase<CR>"]),
    option("gdefault", [":set nogdefault<CR>", ":set gdefault<CR>"]),
    option("selection", [":set selection=inclusive<CR>", ":set selection=exclusive<CR>"]),
    option("virtualedit", [":set virtualedit=<CR>", ":set virtualedit=all<CR>"]),
    option("last-selection", ["", "<C-V><Esc>"]),
    EditorOption { keys: "hjklwbe0$^_%GvVdcypPxsiao", ..option("mappings", ["", MAP_KEYS]) },
];

/// Makes an Escape of each key that has no mapping.
const MAP_KEYS: &str = ":for k in split('{keys}', '\\zs') | if maparg(k) == '' \
    | exe 'noremap <lt>buffer>' k '<lt>Esc>' | endif | endfor<CR>";

const fn option(name: &'static str, settings: [&'static str; 2]) -> EditorOption {
    EditorOption { name, settings, keys: "", is_typed: true }
}

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:literal) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*COMPILED
    }};
}
pub(super) use pattern;
