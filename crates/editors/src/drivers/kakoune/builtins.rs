//! Kakoune's own keys as commands. Its manual lists them, but does not say in a regular way which take
//! a count, read something, or recall an earlier command.

use caretcheck_core::{COUNT, Command, Domain, Param, RelatedDoc, Step};

use super::catalogue::{Entry, Origin, Reads, Typing};
use super::manual::{self, Section, plain};

#[rustfmt::skip]
const OF_NORMAL_MODE: &[&str] = &[
    "Movement", "Changes", "Changes through external programs", "Searching", "Goto commands", "Marks",
    "Macros", "Jump list", "Multiple selections",
];

// The lists of keys below are divided by spaces.

/// The manual says only in general that these motions extend with Shift.
const SHIFTABLE: &str = "h j k l w b e f t <a-w> <a-b> <a-e> <a-f> <a-t> <a-h> <a-l>";
const TAKE_COUNT: &str = "h j k l w b e f t <a-w> <a-b> <a-e> <a-f> <a-t> H J K L W B E F T <a-W> \
    <a-B> <a-E> <a-F> <a-T> o O <a-o> <a-O> p P + > <lt> <a-gt> <a-lt> u U <a-u> <a-U> <c-j> <c-k> <a-&> \
    @ <a-@> <a-(> <a-)> ( ) / <a-/> ? <a-?> n N <a-n> <a-N> q <c-i> <c-o> C <a-C>";
const READ_CHAR: &str = "f t F T <a-f> <a-t> <a-F> <a-T> r i_<c-r> i_<c-v>";
const READ_REGEX: &str = "/ <a-/> ? <a-?> s S <a-k> <a-K>";
const READ_COMMAND: &str = "| <a-|> ! <a-!> $";

/// Beside those that run a shell. These depend on the window, go to other buffers, or are only the
/// first half of something.
const NOT_FOR_SEARCHES: &str = "<pageup> <pagedown> <c-b> <c-f> <c-u> <c-d> gt gc gb ga gf Gt Gc Gb \
    Ga Gf Q <esc> <a-z> <a-Z> i_<a-;>";

/// Keys, and what any one of them can recall. Spaces divide the steps of each alternative.
const NEEDS: &[(&str, &[&str])] = &[
    ("n N <a-n> <a-N>", &["/{word}<ret>", "*"]),
    ("<a-.>", &["f{char}", "<a-t>{char}", "]p"]),
    (".", &["i{char}<esc>", "a{word}<esc>", "c{char}<esc>"]),
    ("u <a-u> <c-k> g. G.", &["d", "<gt>", "i{word}<esc>"]),
    ("U <a-U> <c-j>", &["d u", "i{word}<esc> u"]),
    ("z <a-z> <a-Z>", &["Z l", "Z w", "Z d"]),
    ("q", &["QlQ", "QwdQ"]),
    ("<c-o>", &["<c-s> d", "ge"]),
    ("<c-i>", &["ge <c-o>"]),
];

/// Whether the command can put the buffer's name in a register or in the text.
pub(super) fn names_buffer(name: &str) -> bool {
    name == "Z" || name == "i_<c-r>"
}

fn lists(keys: &str, key: &str) -> bool {
    keys.split(' ').any(|listed| listed == key)
}

pub(super) fn entries(sections: &[Section]) -> Vec<Entry> {
    let titled = |title: &str| sections.iter().find(|section| section.title == title);
    let mut entries = Vec::new();
    for section in sections.iter().filter(|section| OF_NORMAL_MODE.contains(&&*section.title)) {
        for (key, documented) in keys_of(&section.entries) {
            let mut related = about(Some(section).filter(|it| it.title == "Movement"));
            // `<a-w>` is "the same as [wbe]".
            let plain_key = key.strip_prefix("<a-").and_then(|it| it.strip_suffix('>'));
            if documented.text.starts_with("same as [") {
                let mut others = keys_of(&section.entries);
                related.extend(others.find(|(it, _)| Some(*it) == plain_key).map(of_key));
            }
            entries.extend(menu(key, documented, &related));
            if lists(SHIFTABLE, key) {
                let others = related.iter().cloned();
                let related = [of_key((key, documented))].into_iter().chain(others).collect();
                let rule = section.introduction.rsplit(". ").next().unwrap_or_default();
                entries.push(entry(&shifted(key), &plain(rule), related));
            }
            entries.push(entry(key, &plain(&documented.text), related));
        }
    }
    for (key, documented) in titled("Insert mode").iter().flat_map(|it| keys_of(&it.entries)) {
        entries.push(entry(&format!("i_{key}"), &plain(&documented.text), Vec::new()));
    }
    for section in ["Whole object", "Inner object"].into_iter().filter_map(titled) {
        let related = [about(Some(section)), about(titled("Object Selection"))].concat();
        let objects = titled("Objects types").map_or(&[][..], |it| &it.entries);
        for (key, documented) in keys_of(&section.entries) {
            entries
                .extend(objects.iter().flat_map(|it| of_object((key, documented), it, &related)));
        }
    }
    entries
}

fn keys_of(entries: &[manual::Entry]) -> impl Iterator<Item = (&str, &manual::Entry)> {
    entries.iter().flat_map(|entry| entry.keys.iter().map(move |key| (key.as_str(), entry)))
}

fn about(section: Option<&Section>) -> Vec<RelatedDoc> {
    let about = |Section { title, introduction, .. }: &Section| RelatedDoc {
        title: format!("`:doc keys`, {title}"),
        text: plain(introduction),
        own: false,
    };
    section.into_iter().filter(|it| !it.introduction.is_empty()).map(about).collect()
}

fn of_key((key, documented): (&str, &manual::Entry)) -> RelatedDoc {
    RelatedDoc { title: format!("`:doc keys`, `{key}`"), text: plain(&documented.text), own: false }
}

/// `<a-w>` gives `<a-W>`.
fn shifted(key: &str) -> String {
    key.to_uppercase().replace("<A-", "<a-")
}

/// A command for each key that may follow `first`, such as `gh`.
fn menu(first: &str, documented: &manual::Entry, related: &[RelatedDoc]) -> Vec<Entry> {
    let related = [&[of_key((first, documented))], related].concat();
    let command = |(second, inner): (&str, &manual::Entry)| {
        let mut entry = entry(&format!("{first}{second}"), &plain(&inner.text), related.clone());
        entry.command.needs.extend(needs(first));
        entry.typing.answer = entry.typing.keys.pop();
        entry
    };
    keys_of(&documented.menu).map(command).collect()
}

/// Searches take an object by its first key alone.
fn of_object(
    (first, documented): (&str, &manual::Entry),
    object: &manual::Entry,
    related: &[RelatedDoc],
) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (index, key) in object.keys.iter().enumerate().filter(|(_, key)| *key != "<a-;>") {
        let text = plain(&object.text);
        let what = text.trim_start_matches("select ").replace("the whole ", "the ");
        let doc = format!("{}. The object is {what}.", plain(&documented.text));
        let mut entry = entry(&format!("{first}{key}"), &doc, related.to_vec());
        if "bBrau".contains(&*object.keys[0]) {
            entry.command.params.push(param(COUNT));
        }
        if key == "c" {
            entry.typing.reads = Reads::Line("pair of regexes");
        }
        if index > 0 || key == "c" {
            entry.origin = Origin::Unlisted;
        }
        entries.push(entry);
    }
    entries
}

fn entry(name: &str, doc: &str, related: Vec<RelatedDoc>) -> Entry {
    let (mode, keys) = name.strip_prefix("i_").map_or(("normal", name), |keys| ("insert", keys));
    let (reads, read) = match name {
        "g" | "G" => (Reads::Nothing, Some("line")),
        "i_<c-r>" => (Reads::Char, Some("register")),
        _ if lists(READ_CHAR, name) => (Reads::Char, Some("char")),
        _ if lists(READ_REGEX, name) => (Reads::Line("regex"), Some("regex")),
        _ if lists(READ_COMMAND, name) => (Reads::Line("shell command"), None),
        _ => (Reads::Nothing, None),
    };
    let params = lists(TAKE_COUNT, name).then_some(COUNT).into_iter().chain(read);
    let command = Command {
        name: name.to_owned(),
        doc: doc.to_owned(),
        params: params.map(param).collect(),
        modes: vec![mode.to_owned()],
        needs: needs(name),
        related,
        ..Command::default()
    };
    let is_listed = !lists(NOT_FOR_SEARCHES, name) && !lists(READ_COMMAND, name);
    let origin = if is_listed { Origin::BuiltIn } else { Origin::Unlisted };
    Entry { command, typing: Typing::new(mode, keys, reads), origin }
}

fn param(name: &str) -> Param {
    let domain = match name {
        COUNT => Domain::Count,
        "line" => Domain::Range(1, 6),
        "regex" => Domain::Word,
        "register" => Domain::OneOf(['"', '.', '#'].map(Into::into).into()),
        _ => Domain::Char,
    };
    Param { name: name.to_owned(), domain: Some(domain) }
}

fn needs(name: &str) -> Vec<Vec<Step>> {
    let alternatives = NEEDS.iter().filter(|(keys, _)| lists(keys, name)).flat_map(|(_, it)| *it);
    alternatives.map(|keys| keys.split(' ').map(|it| Step::Keys(it.into())).collect()).collect()
}
