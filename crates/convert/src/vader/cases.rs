//! Reads a Vader file into cases, by the rules of Vader's own parser.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use caretcheck_core::Error;
use caretcheck_runner::files;
use regex::Regex;

/// As in Vader.
const DEEPEST_INCLUDE: usize = 10;

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^Include(?:\s*\(.*\)\s*)?:(.*)$"));
/// The label, its argument, its comment, and the colon or semicolon.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(Before|After|Given|Execute|Expect|Do|Then)(?:\s+([^:;(]+))?\s*(?:\((.*)\))?\s*([:;])\s*$",
    )
});

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub label: String,
    /// A filetype, or the language of an `Execute`.
    pub argument: String,
    pub comment: String,
    pub lines: Vec<String>,
    /// In the top file, so that of the `Include` for a block from another.
    pub line: usize,
}

/// A `Do` or `Execute`, with the blocks that hold for it. One that is missing is empty.
pub(super) struct Case {
    pub given: Block,
    pub before: Block,
    pub action: Block,
    pub then: Block,
    pub expect: Option<Block>,
    pub after: Block,
}

struct Line {
    text: String,
    /// As in [`Block::line`].
    number: usize,
    /// Its own file and line, for messages.
    place: String,
}

/// The error is one for which Vader refuses the whole file.
pub(super) fn read(path: &Path) -> Result<Vec<Case>, Error> {
    let mut lines = Vec::new();
    add_lines(path, path.parent().unwrap_or(path), None, &mut lines)?;
    let mut cases = Vec::new();
    let (mut lasting, mut idle) = (Group::new(), Group::new());
    for mut group in groups(&lines)? {
        let Some(action) = group.remove("Execute").or(group.remove("Do")) else {
            // Of several groups in a row that run nothing, Vader keeps only the last.
            idle = group;
            continue;
        };
        let (then, expect) = (group.remove("Then").unwrap_or_default(), group.remove("Expect"));
        lasting.append(&mut idle);
        lasting.append(&mut group);
        let [given, before, after] =
            ["Given", "Before", "After"].map(|it| lasting.get(it).cloned().unwrap_or_default());
        cases.push(Case { given, before, action, then, expect, after });
    }
    Ok(cases)
}

/// Every `Include` starts at the top file's `folder`. `within` is that file's line, and the depth.
fn add_lines(
    path: &Path,
    folder: &Path,
    within: Option<(usize, usize)>,
    lines: &mut Vec<Line>,
) -> Result<(), Error> {
    for (index, text) in files::read_text(path)?.0.lines().enumerate() {
        let (number, depth) = within.unwrap_or((index + 1, 0));
        let place = format!("{}:{}", path.display(), index + 1);
        let Some(include) = INCLUDE.captures(text) else {
            lines.push(Line { text: text.into(), number, place });
            continue;
        };
        let included = folder.join(include[1].trim());
        if !included.is_file() {
            return Err(Error::new(format!("there is no {}", included.display())).within(place));
        } else if depth == DEEPEST_INCLUDE {
            return Err(Error::new("the files include one another without end").within(place));
        }
        add_lines(&included, folder, Some((number, depth + 1)), lines)?;
    }
    Ok(())
}

/// Blocks by their label. A `Given` starts a new group, as does a further action or hook.
type Group = BTreeMap<String, Block>;

fn groups(lines: &[Line]) -> Result<Vec<Group>, Error> {
    let (mut groups, mut group) = (Vec::new(), Group::new());
    // A raw block has no indentation and no comments.
    let (mut label, mut is_raw) = (String::new(), false);
    for Line { text, number, place } in lines {
        let refuse = |why: String| Err(Error::new(why).within(place));
        if !is_raw && text.starts_with(['#', '"', '=', '~', '*', '^', '-']) {
            continue;
        }
        let Some(heading) = HEADING.captures(text) else {
            if !(is_raw || text.is_empty() || text.starts_with("  ")) {
                return refuse("this is no label, and does not start with two spaces".into());
            }
            group.entry(label.clone()).or_default().lines.push(text.clone());
            continue;
        };
        end_block(group.get_mut(&label), is_raw);
        (label, is_raw) = (heading[1].into(), &heading[4] == ";");
        let has_action = group.contains_key("Do") || group.contains_key("Execute");
        match &*label {
            "Then" | "Expect" if !has_action => {
                return refuse(format!("`{label}` must follow a `Do` or an `Execute`"));
            }
            "Then" | "Expect" if group.contains_key(&label) => {
                return refuse(format!("a case can have only one `{label}`"));
            }
            "Then" | "Expect" => {}
            _ if has_action || label == "Given" => groups.push(std::mem::take(&mut group)),
            _ => {}
        }
        let part = |index| heading.get(index).map_or("", |it| it.as_str()).trim().to_owned();
        let (argument, comment, lines) = (part(2), part(3), Vec::new());
        let block = Block { label: label.clone(), argument, comment, lines, line: *number };
        group.insert(label.clone(), block);
    }
    end_block(group.get_mut(&label), is_raw);
    groups.push(group);
    Ok(groups)
}

/// Drops the empty lines at the end, and then the indentation: a last line of two spaces stays.
fn end_block(block: Option<&mut Block>, is_raw: bool) {
    let Some(Block { lines, .. }) = block else { return };
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    if !is_raw {
        lines.iter_mut().for_each(|line| *line = line.get(2..).unwrap_or_default().into());
    }
}
