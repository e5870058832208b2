//! Cuts documentation out of the installed `:help` files, word for word.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use caretcheck_core::Error;

const FILES: [&str; 8] =
    ["motion", "change", "visual", "insert", "undo", "repeat", "pattern", "various"];
/// How far after its tag a paragraph is looked for.
const FARTHEST_LINE: usize = 80;

/// The help on editing.
#[derive(Default)]
pub(crate) struct Help {
    /// Without tags, and with spaces for tabs.
    lines: Vec<String>,
    tag_lines: HashMap<String, usize>,
}

/// A stretch of the help.
pub(super) struct Source {
    pub tag: String,
    /// For a paragraph of prose, words on its first line. None for a command's entry.
    pub opening: Option<&'static str>,
}

impl Help {
    /// `runtime` is the editor's `$VIMRUNTIME`.
    pub(crate) fn read(runtime: &Path) -> Result<Self, Error> {
        let mut help = Self::default();
        for name in FILES {
            let path = runtime.join(format!("doc/{name}.txt"));
            let bytes = fs::read(&path).map_err(|error| {
                Error::new(format!("its help is not installed: {}: {error}", path.display()))
            })?;
            String::from_utf8_lossy(&bytes).lines().for_each(|line| help.add_line(line));
        }
        Ok(help)
    }

    fn add_line(&mut self, raw: &str) {
        let mut text = raw.trim_ascii_end();
        while text.ends_with('*')
            && let Some((rest, word)) = text.rsplit_once([' ', '\t'])
            && let Some(tag) = tag_in(word)
        {
            self.tag_lines.insert(tag.into(), self.lines.len());
            text = rest.trim_ascii_end();
        }
        let mut expanded = String::new();
        for piece in text.split_inclusive('\t') {
            expanded += piece.trim_end_matches('\t');
            if piece.ends_with('\t') {
                expanded += &"        "[expanded.len() % 8..];
            }
        }
        self.lines.push(expanded);
    }

    pub(super) fn quote(&self, sources: &[Source]) -> String {
        let mut texts = Vec::new();
        for Source { tag, opening } in sources {
            let text = match opening {
                Some(opening) => self.paragraph(tag, opening),
                None => self.entry(tag),
            };
            texts.extend(text.filter(|text| !texts.contains(text)));
        }
        texts.join("\n\n")
    }

    /// The description in the entry of a command.
    pub(super) fn entry(&self, tag: &str) -> Option<String> {
        let mut lines = self.lines[*self.tag_lines.get(tag)?..].iter();
        let (first, column) = lines.find_map(|line| Some((line, description_column(line)?)))?;
        let mut cut = vec![first.get(column..)?];
        for line in lines {
            let (margin, description) = line.split_at_checked(column).unwrap_or((line, ""));
            // A `<` in the margin only ends an example.
            if !(margin.trim_ascii().is_empty() || margin.trim_ascii_end() == "<") {
                break;
            }
            cut.push(description);
        }
        Some(cut.join("\n").trim_ascii().into())
    }

    /// Prose, from the first line after the tag that holds `opening`, to the paragraph's end.
    fn paragraph(&self, tag: &str, opening: &str) -> Option<String> {
        let lines = self.lines[*self.tag_lines.get(tag)?..].iter().take(FARTHEST_LINE + 1);
        let from_opening = lines.skip_while(|line| line.is_empty() || !line.contains(opening));
        let cut: Vec<&str> = from_opening.take_while(|it| !it.is_empty()).map(|it| &**it).collect();
        (!cut.is_empty()).then(|| cut.join("\n"))
    }
}

/// `word` less its stars, if it is a tag such as `*gUU*`.
pub(super) fn tag_in(word: &str) -> Option<&str> {
    let tag = word.strip_prefix('*')?.strip_suffix('*')?;
    (!tag.is_empty() && !tag.contains(['*', '|'])).then_some(tag)
}

/// An entry has its keys on the left, and its description from the second or third tab stop on.
fn description_column(line: &str) -> Option<usize> {
    [16, 24].into_iter().find(|&column| match line.as_bytes().get(column - 2..) {
        Some([_, b' ', b'o', b'r']) => false,
        Some([gap, b' ', first, ..]) => *first != b' ' && (*gap == b' ' || column == 24),
        _ => false,
    })
}
