//! Where a command is defined, as a place that an editor can open.

use std::path::{Path, PathBuf};

use caretcheck_core::stable_hash;
use caretcheck_runner::files;
use caretcheck_script::bundled_source;
use serde_json::{Value, json};
use url::Url;

use crate::user_folder;

/// The protocol's `Location` for a file and a line from 1.
pub(crate) fn location((path, line): (PathBuf, usize)) -> Option<Value> {
    let path = if path.is_absolute() { path } else { copy_of_bundled(&path)? };
    let uri = Url::from_file_path(path).ok()?;
    let start = json!({ "line": line.saturating_sub(1), "character": 0 });
    Some(json!({ "uri": uri.as_str(), "range": { "start": start, "end": start } }))
}

/// `std` is inside the program, so an editor is shown a copy in the cache.
fn copy_of_bundled(name: &Path) -> Option<PathBuf> {
    let source = bundled_source(name.to_str()?.strip_suffix(".rhai")?)?;
    let cache = user_folder("XDG_CACHE_HOME", ".cache").ok()?;
    let path = cache.join(format!("bundled/{:016x}", stable_hash(source))).join(name);
    files::write_new(&path, source.as_bytes()).ok().map(|_| path)
}

/// For a target that cannot tell: the first line of its files that looks like the definition.
pub(crate) fn search<'a>(
    mut paths: impl Iterator<Item = &'a Path>,
    command: &str,
) -> Option<(PathBuf, usize)> {
    paths.find_map(|path| {
        let (source, _) = files::read_text(path).ok()?;
        let index = source.lines().position(|line| defines(line, command))?;
        Some((path.to_owned(), index + 1))
    })
}

/// Whether the name follows a word such as `def`, `nnoremap` or `keymap.set`, with only options
/// and a mode between them.
fn defines(line: &str, command: &str) -> bool {
    let name = command.strip_prefix(':').unwrap_or(command);
    let pieces = line.split(|c: char| c.is_whitespace() || c == '\'' || c == '"');
    let mut words = pieces.flat_map(|piece| match piece {
        whole if whole == name => vec![whole],
        _ => piece.split(['(', '{', '}', ',']).collect(),
    });
    let is_definer = |word: &str| {
        let word = word.trim_end_matches('!');
        matches!(word, "fn" | "function" | "const")
            || word.starts_with("def")
            || ["map", "keymap.set", "command"].iter().any(|end| word.ends_with(end))
    };
    let is_option =
        |word: &&str| *word != name && (word.chars().count() <= 1 || word.starts_with(['-', '<']));
    words.any(is_definer) && words.find(|word| !is_option(word)) == Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_use() {
        for (line, command, expected) in [
            ("def forward_char(state, count):", "forward_char", true),
            ("nnoremap <silent> g, :call Comma()<CR>", "g,", true),
            ("vim.keymap.set({ 'n', 'x' }, 'gs', sort)", "gs", true),
            ("command! -range Tidy call tidy#run()", ":Tidy", true),
            ("define-command hop %{", "hop", true),
            ("    return forward_char(state, 1)", "forward_char", false),
            ("nmap gs w", "w", false),
        ] {
            assert_eq!(defines(line, command), expected, "{line}");
        }
    }
}
