//! Reads `doc/keys.asciidoc` of the installed Kakoune.

use std::fs;
use std::path::Path;

use super::keys;

/// A heading of either level, and what follows it.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Section {
    pub(super) title: String,
    /// The prose that belongs to no key.
    pub(super) introduction: String,
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entry {
    /// Each as [`keys::parse`] spells it, and once.
    pub(super) keys: Vec<String>,
    pub(super) text: String,
    /// The keys that may follow.
    pub(super) menu: Vec<Entry>,
}

/// Debian's build does not know its version, but has the changelog.
pub(super) fn newest_release(runtime: &Path) -> Option<String> {
    let changelog = fs::read_to_string(runtime.join("doc/changelog.asciidoc")).ok()?;
    changelog.lines().find_map(|line| line.strip_prefix("== Kakoune ")).map(str::to_owned)
}

pub(super) fn read(page: &str) -> Vec<Section> {
    let mut sections = Vec::<Section>::new();
    // Prose in the first column ends an entry, unless it is the fence of an example.
    let mut in_entry = false;
    for line in page.lines().filter(|line| !line.starts_with("----")) {
        if let Some(title) = line.strip_prefix("== ").or(line.strip_prefix("=== ")) {
            sections.push(Section { title: title.into(), ..Section::default() });
            in_entry = false;
            continue;
        }
        let Some(Section { introduction, entries, .. }) = sections.last_mut() else { continue };
        if let Some(label) = line.trim().strip_suffix("::").filter(|it| it.starts_with('*')) {
            let entry = Entry { keys: keys_of(label.trim_end_matches(':')), ..Entry::default() };
            match entries.last_mut() {
                Some(outer) if label.ends_with(':') => outer.menu.push(entry),
                _ => entries.push(entry),
            }
            in_entry = true;
        } else if let Some(Entry { text, menu, .. }) = entries.last_mut()
            && in_entry
            && (line.is_empty() || line.starts_with(' '))
        {
            append(menu.last_mut().map_or(text, |inner| &mut inner.text), line);
        } else {
            in_entry = false;
            append(introduction, line);
        }
    }
    sections
}

fn append(text: &mut String, line: &str) {
    if !text.is_empty() && !line.trim().is_empty() {
        text.push(' ');
    }
    *text += line.trim();
}

/// `text` without its emphasis, and with each link `<<page#,words>>` as its words.
pub(super) fn plain(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, link)) = rest.split_once("<<")
        && let Some((link, after)) = link.split_once(">>")
    {
        plain.extend([before, link.split_once(',').map_or(link, |(_, words)| words.trim())]);
        rest = after;
    }
    (plain + rest).replace('*', "`")
}

/// `*g*, *k*` gives two keys, and so does `*<a-[ft]>*`.
fn keys_of(label: &str) -> Vec<String> {
    let mut found = Vec::new();
    for written in label.split(", ") {
        let written = written.strip_prefix('*').unwrap_or(written);
        let written = written.strip_suffix('*').unwrap_or(written);
        let written = written.replace("***", "*").replace('␣', " ");
        let choices = written.strip_prefix("<a-[").and_then(|it| it.strip_suffix("]>"));
        let spellings = match choices {
            Some(letters) => letters.chars().map(|letter| format!("<a-{letter}>")).collect(),
            None => vec![written],
        };
        for key in spellings.iter().filter_map(|it| keys::parse(it).ok()).map(|it| it.concat()) {
            if !found.contains(&key) {
                found.push(key);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_with_their_menus_and_every_way_of_writing_them() {
        let sections = read(
            "= Keys\n\n== Hops\n\nAll hop.\n\n*<a-[xy]>*, ***, *<*, *<lt>*::\n    hop *far*\n    \
             (see <<a#b, `:doc a`>>)\n\n*g*::\n    then:\n\n    *␣*:::\n        rest\n\nSo it goes.\n",
        );
        let [Section { title, introduction, entries }] = &sections[..] else { panic!() };
        assert_eq!((&**title, &**introduction), ("Hops", "All hop. So it goes."));
        assert_eq!(entries[0].keys, ["<a-x>", "<a-y>", "*", "<lt>"]);
        assert_eq!(plain(&entries[0].text), "hop `far` (see `:doc a`)");
        let rest = Entry { keys: vec!["<space>".into()], text: "rest".into(), menu: Vec::new() };
        assert_eq!((&*entries[1].text, &entries[1].menu[..]), ("then:", &[rest][..]));
    }
}
