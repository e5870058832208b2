//! A plugin's help file or README, as lines with their tags.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex::Captures;

use super::help::tag_in;
use super::pattern;

pub(super) struct Manual {
    /// The file's, without its folder.
    pub name: String,
    pub is_markdown: bool,
    pub lines: Vec<Line>,
    /// The index of each tag's line, by the tag's [`normal`] form.
    pub tags: HashMap<String, usize>,
}

pub(super) struct Line {
    /// Without the stars around tags.
    pub text: String,
    /// None for a line without tags.
    pub place: Option<Place>,
    pub is_code: bool,
}

/// What a line with a tag is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Heading,
    Entry,
    Prose,
}

/// One spelling for `<C-G>`, `<c-g>` and `CTRL-G`.
pub(super) fn normal(keys: &str) -> String {
    if !keys.contains('<') && !keys.contains("CTRL-") {
        return keys.into();
    }
    let keys = pattern!("_?CTRL-(.)_?").replace_all(keys, "<c-$1>");
    let lower = |name: &Captures| name[0].to_ascii_lowercase();
    pattern!("<[[:alnum:]-]+.?>").replace_all(&keys, lower).replace("<lt>", "<")
}

/// As [`normal`], and without the likes of `[count]` and `{motion}`.
pub(super) fn bare(written: &str) -> String {
    if !written.contains(['[', '{']) {
        return normal(written);
    }
    normal(&pattern!(r"\[count\]|\{[[:alpha:]]{2,}\}").replace_all(written, ""))
}

impl Manual {
    pub(super) fn read(path: &Path) -> Option<Self> {
        let text = String::from_utf8_lossy(&fs::read(path).ok()?).replace('\0', "");
        let name = path.file_name()?.to_string_lossy().into_owned();
        let is_markdown = name.to_ascii_lowercase().starts_with("readme");
        let mut manual = Self { name, is_markdown, lines: Vec::new(), tags: HashMap::new() };
        let mut is_code = false;
        for line in text.lines().map(str::trim_ascii_end) {
            if is_markdown {
                is_code ^= line.trim_ascii_start().starts_with("```");
            } else if line.starts_with(|c: char| !c.is_ascii_whitespace()) {
                is_code = false;
            }
            if is_markdown || is_code {
                manual.lines.push(Line { text: line.into(), place: None, is_code });
            } else {
                manual.add_help_line(line);
                // An example starts after a `>`, which may name its language.
                let head = line.trim_end_matches(|c: char| c.is_ascii_lowercase());
                is_code = head == ">" || head.ends_with(" >");
            }
        }
        Some(manual)
    }

    fn add_help_line(&mut self, raw: &str) {
        let tags: Vec<&str> = raw.split_ascii_whitespace().filter_map(tag_in).collect();
        if tags.is_empty() {
            return self.lines.push(Line { text: raw.into(), place: None, is_code: false });
        }
        let without_tag =
            |word: &Captures| tag_in(&word[0]).map_or(word[0].into(), |_| String::new());
        let rest = pattern!("[[:^space:]]+").replace_all(raw, without_tag);
        let joined = tags.join(" ");
        let has_only_keys = rest.split_ascii_whitespace().all(|word| joined.contains(word));
        let above = self.lines.last().map_or("", |line| &line.text);
        let goes_on = pattern!(r"^\*[^ \t*]+\* [a-z]").is_match(raw)
            && pattern!(r"^[^ \t].*[a-z]$").is_match(above);
        let in_sentence = goes_on
            || pattern!(r"[a-zA-Z] \*[^ \t*]+\*").is_match(raw)
                && !pattern!(r"([ \t] |\t)\*").is_match(raw);
        let indented = raw.trim_ascii_start();
        let on_the_right =
            !indented.starts_with('*') && !in_sentence || raw.len() - indented.len() >= 8;
        let text = match on_the_right {
            true => rest,
            false => pattern!(r"\*([^ \t*|]+)\*").replace_all(raw, "$1"),
        };
        let place = match (has_only_keys, in_sentence) {
            (true, _) => Place::Heading,
            (false, true) => Place::Prose,
            (false, false) => Place::Entry,
        };
        self.tags.extend(tags.iter().map(|tag| (normal(tag), self.lines.len())));
        self.lines.push(Line { text: text.into(), place: Some(place), is_code: false });
    }

    /// Empty after the last line.
    pub(super) fn text(&self, index: usize) -> &str {
        self.lines.get(index).map_or("", |line| &line.text)
    }

    pub(super) fn place(&self, index: usize) -> Option<Place> {
        self.lines.get(index)?.place
    }

    /// The end of the file counts as the start of a section.
    pub(super) fn starts_section(&self, index: usize) -> bool {
        let Some(Line { text, place, is_code }) = self.lines.get(index) else { return true };
        if self.is_markdown {
            return text.starts_with('#')
                && text.trim_start_matches('#').starts_with(' ')
                && !is_code;
        }
        let is_rule = text.len() >= 4 && text.bytes().all(|byte| matches!(byte, b'=' | b'-'));
        let is_modeline = text.contains("ft=help") && pattern!(r"^[ \t]*vim?:").is_match(text);
        is_rule || is_modeline || place.is_some_and(|place| place != Place::Prose)
    }
}
