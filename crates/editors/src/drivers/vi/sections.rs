//! Cuts the part about one mapping out of a plugin's help file or README, word for word.
//!
//! Each public function looks for a name in one way.

use super::manual::{Manual, Place, bare, normal};
use super::pattern;

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 2000;

/// The section of the name's tag. That may add the plugin's name, or the likes of `{motion}`.
pub(super) fn tagged(manual: &Manual, name: &str) -> Option<String> {
    let wanted = normal(name);
    let stem = manual.name.trim_end_matches(".txt").to_ascii_lowercase();
    let exact = [wanted.clone(), format!("{stem}-{wanted}"), format!("{stem}.{wanted}")];
    let line = exact.iter().find_map(|tag| manual.tags.get(tag)).or_else(|| {
        let longer = manual.tags.iter().filter(|(tag, _)| tag.contains(['[', '{']));
        longer.filter(|(tag, _)| bare(tag) == wanted).map(|(_, line)| line).min()
    });
    section(manual, *line?)
}

/// The section of the first heading of keys that has these keys and one more, as `i(` is for `i`.
pub(super) fn with_longer_keys(manual: &Manual, keys: &str) -> Option<String> {
    let line = manual.lines.iter().position(|line| {
        let first_word = line.text.split_ascii_whitespace().next().unwrap_or_default();
        let rest = first_word.strip_prefix(keys).map(str::as_bytes);
        line.place.is_some() && matches!(rest, Some([key]) if key.is_ascii_punctuation())
    });
    section(manual, line?)
}

/// What is written under a name that has no tag: a heading's section, a table's row or a list's item.
pub(super) fn definition(manual: &Manual, name: &str) -> Option<String> {
    let wanted = normal(name);
    manual.lines.iter().enumerate().find_map(|(index, line)| {
        let text = &*line.text;
        if manual.is_markdown && manual.starts_section(index) && quotes(text, name) {
            let end = (index + 1..).find(|&it| manual.starts_section(it))?;
            return cut_lines(manual, index, end - 1);
        }
        if manual.is_markdown && is_table_row(text) && text.matches('|').count() > 1 {
            return table_row(manual, index, name);
        }
        let unmarked = after_bullet(text).unwrap_or(text).trim_ascii_start();
        let (head, rest) = unmarked.split_at(unmarked.find([' ', '\t'])?);
        let (is_quoted, is_bare) = (quotes(head, name), bare(head) == wanted);
        if !is_quoted && !is_bare {
            return None;
        }
        let is_item = pattern!("^ +[-:] +[a-zA-Z]").is_match(rest)
            || head.ends_with(':') && pattern!("^ +[a-zA-Z]").is_match(rest);
        let is_entry = !(manual.is_markdown || line.is_code)
            && pattern!(r"^[ \t]{2,}[A-Z][a-z]+ [a-z]").is_match(rest);
        let defines = if is_item { is_quoted } else { is_entry && is_bare };
        if defines { item(manual, index) } else { None }
    })
}

/// The line of a Lua configuration that sets these keys, if a comment beside or above it explains it.
pub(super) fn setting(manual: &Manual, keys: &str) -> Option<String> {
    let values = [format!("= '{keys}',"), format!("= \"{keys}\",")];
    let is_comment = |index: usize| manual.text(index).trim_ascii_start().starts_with("-- ");
    let (first, last) = manual.lines.iter().enumerate().find_map(|(index, line)| {
        let (name, rest) = values.iter().find_map(|value| line.text.split_once(value))?;
        let first = index - (0..index).rev().take_while(|&above| is_comment(above)).count();
        let is_setting = pattern!(r"^[ \t]+[[:word:]]+[ \t]*$").is_match(name);
        (is_setting && (first < index || rest.contains("-- "))).then_some((first, index))
    })?;
    cut_lines(manual, first, last)
}

/// The first item of a list, or else paragraph, that has the name between backquotes or as a link.
pub(super) fn mention(manual: &Manual, name: &str) -> Option<String> {
    let index = manual.lines.iter().position(|line| match manual.is_markdown {
        _ if line.is_code => false,
        true => !is_table_row(&line.text) && quotes(&line.text, name),
        false if !line.text.contains('|') => quotes(&line.text, name),
        false => quotes(&pattern!(r"\|([^ \t]*?)\|").replace_all(&line.text, "`$1`"), name),
    })?;
    let has_bullet = |index| after_bullet(manual.text(index)).is_some();
    let mut first = index;
    while first > 0 && !manual.text(first - 1).is_empty() && !has_bullet(first) {
        first -= 1;
    }
    if has_bullet(first) { item(manual, first) } else { paragraph(manual, index) }
}

fn indent(line: &str) -> usize {
    let blanks = line.bytes().take_while(u8::is_ascii_whitespace);
    blanks.map(|byte| if byte == b'\t' { 8 } else { 1 }).sum()
}

fn after_bullet(line: &str) -> Option<&str> {
    line.trim_ascii_start().strip_prefix(['-', '*', '+'])?.strip_prefix(' ')
}

fn is_table_row(line: &str) -> bool {
    line.trim_ascii_start().starts_with('|')
}

fn with_backquotes(text: &str) -> String {
    text.replace("<kbd>", "`").replace("</kbd>", "`")
}

/// Whether the text has the name between backquotes.
fn quotes(text: &str, name: &str) -> bool {
    if !text.contains('`') && !text.contains("<kbd>") {
        return false;
    }
    let wanted = normal(name);
    pattern!("`[^`]+`").find_iter(&with_backquotes(text)).any(|quoted| {
        let quoted = quoted.as_str().trim_matches('`');
        bare(quoted) == wanted || quoted.strip_suffix("()") == Some(name)
    })
}

fn cut_lines(manual: &Manual, first: usize, last: usize) -> Option<String> {
    cut(manual.lines[first..=last].iter().map(|line| &*line.text))
}

/// These lines without their common margin, cut short where they are too long.
fn cut<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let (mut kept, mut bytes, mut is_short) = (Vec::new(), 0, false);
    for line in lines.map(|line| line.trim_ascii_end().replace('\t', "    ")) {
        bytes += line.len() + 1;
        is_short = kept.len() == MOST_LINES || bytes > MOST_BYTES;
        if is_short {
            break;
        }
        kept.push(line);
    }
    let margin = kept.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).min()?;
    let lines = kept.iter().map(|line| line.get(margin..).unwrap_or_default());
    let text = lines.chain(is_short.then_some("…")).collect::<Vec<_>>().join("\n");
    text.contains(|c: char| c.is_ascii_alphanumeric()).then(|| text.trim_ascii().into())
}

/// The paragraph around a line, with the indented examples after it.
fn paragraph(manual: &Manual, at: usize) -> Option<String> {
    let (mut first, mut last) = (at, at);
    while first > 0 && !manual.text(first - 1).is_empty() && !manual.starts_section(first - 1) {
        first -= 1;
    }
    while !manual.starts_section(last + 1) {
        let following = manual.text(last + 1);
        let is_outer = !following.is_empty() && indent(following) <= indent(manual.text(first));
        if manual.text(last).is_empty() && is_outer {
            break;
        }
        last += 1;
    }
    cut_lines(manual, first, last)
}

/// What a tag stands over: from the run of headings that it is in, to the next tag or outer text.
fn section(manual: &Manual, at: usize) -> Option<String> {
    if manual.place(at) == Some(Place::Prose) {
        return paragraph(manual, at);
    }
    let mut last = at;
    while manual.place(last) == Some(Place::Heading) && manual.place(last + 1).is_some() {
        last += 1;
    }
    let (mut margin, mut in_first_paragraph) = (usize::MAX, true);
    while !manual.starts_section(last + 1) {
        let line = manual.text(last + 1);
        if line.is_empty() {
            let is_entry = manual.place(at) == Some(Place::Entry);
            if is_entry && in_first_paragraph && indent(manual.text(last + 2)) == 0 {
                break;
            }
            in_first_paragraph &= margin == usize::MAX;
        } else if in_first_paragraph {
            margin = margin.min(indent(line));
        } else if indent(line) < margin && !line.starts_with(['<', '>'])
            || manual.place(last + 1).is_some()
        {
            break;
        }
        last += 1;
    }
    cut_lines(manual, at, last)
}

/// A line and those that hang under it.
fn item(manual: &Manual, first: usize) -> Option<String> {
    let hangs = |&index: &usize| {
        !manual.starts_section(index) && indent(manual.text(index)) > indent(manual.text(first))
    };
    cut_lines(manual, first, first + (first + 1..).take_while(hangs).count())
}

fn cells(row: &str) -> Vec<&str> {
    let inner = &row.trim_ascii_start()[1..];
    inner.strip_suffix('|').unwrap_or(inner).split('|').map(str::trim_ascii).collect()
}

/// The row in which a cell holds this name and no prose, with each cell under its column's title.
fn table_row(manual: &Manual, at: usize, name: &str) -> Option<String> {
    let has_prose = |cell: &str| {
        let cell = with_backquotes(cell);
        pattern!("`[^`]*`").replace_all(&cell, "").contains(|c: char| c.is_ascii_alphabetic())
    };
    let row = cells(manual.text(at));
    row.iter().find(|cell| quotes(cell, name) && !has_prose(cell))?;
    let top = at - (0..at).rev().take_while(|&above| is_table_row(manual.text(above))).count();
    let titles = cells(manual.text(top)).into_iter().chain(std::iter::repeat(""));
    let said: Vec<String> = titles
        .zip(row)
        .filter(|(_, cell)| cell.contains(|c: char| c.is_ascii_alphanumeric() || c == '`'))
        .map(|(title, cell)| format!("{title}: {cell}"))
        .collect();
    cut(said.iter().map(String::as_str))
}
