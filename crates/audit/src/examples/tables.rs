//! Tables of old text, keys and new text, as the help files of Vim plugins have them.
//!
//! ```text
//! Before       Keys     After
//! (re*d) fox   gs)      red fox
//! ```

use std::sync::LazyLock;

use caretcheck_core::{Case, Command, MODE, Selection, State, Step};
use regex::Regex;

use super::{Example, SETTING, at_marker, pattern, without_tabs};
use crate::quote::one_line;

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"(?: {2,}| *\| *)";
    pattern(&format!(
        r"(?i)^[ |]*((?:old|before|original|input|start)(?: text)?|text){gap}(command|keys?|keystrokes?|mapping|typed?|press){gap}((?:new|after|result|output)(?: text)?)[ |~]*$"
    ))
});
/// Where a row shows no cursor, it is tried on so many of the first characters.
const MOST_PLACES: usize = 40;

/// Each example of the tables in `text`, with the one of `commands` that its keys run.
pub(super) fn read<'a>(text: &str, commands: &[&'a Command]) -> Vec<(&'a Command, Example)> {
    let lines: Vec<String> = text.lines().map(without_tabs).collect();
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Some(heading) = HEADING.captures(line) else { continue };
        let is_rule =
            |line: &&String| !line.is_empty() && line.chars().all(|c| "-=|: ".contains(c));
        let body = lines[at + 1..].iter().skip_while(is_rule);
        let body = body.take_while(|it| {
            !(is_rule(it) || it.is_empty() || it.starts_with("```") || *it == "<")
        });
        let rows = if line.contains('|') {
            body.filter_map(|line| markdown_row(line)).collect()
        } else {
            aligned_rows(body, [1, 2, 3].map(|cell| heading.get(cell).map_or(0, |it| it.start())))
        };
        let above = lines[..at].iter().rev().skip_while(|it| it.is_empty() || is_rule(it));
        let above: Vec<&str> = above.take_while(|it| !it.is_empty()).map(String::as_str).collect();
        let is_sure = !above.iter().any(|line| SETTING.is_match(line));
        found.extend(rows.iter().filter_map(|row| example(row, commands, is_sure)));
    }
    found
}

/// The old text, the keys and the new text.
type Row = [String; 3];

fn markdown_row(line: &str) -> Option<Row> {
    let guarded = line.trim().replace("\\|", "\0");
    let cells = guarded.trim_matches('|').split('|').map(|cell| {
        let cell = cell.trim().replace('\0', "|");
        cell.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(&cell).to_owned()
    });
    cells.collect::<Vec<_>>().try_into().ok()
}

/// A line with no keys goes on with the texts of the row above.
fn aligned_rows<'a>(
    lines: impl Iterator<Item = &'a String>,
    [old, keys, new]: [usize; 3],
) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for line in lines {
        let chars: Vec<char> = line.chars().collect();
        let is_blank = |at: usize| chars.get(at).is_none_or(|c| *c == ' ');
        // The last cell may be out of line.
        let after_gap = || {
            (keys..chars.len())
                .find(|at| is_blank(at - 1) && is_blank(at - 2) && *at > keys && !is_blank(*at))
        };
        let Some(new) = is_blank(new - 1).then_some(new).or_else(after_gap) else { continue };
        if !is_blank(keys - 1) {
            continue;
        }
        let cell = |from: usize, to: usize| {
            chars.iter().take(to).skip(from).collect::<String>().trim_end().to_owned()
        };
        let row = [cell(old, keys), cell(keys, new), cell(new, usize::MAX)];
        match rows.last_mut() {
            Some(last) if row[1].is_empty() => {
                for at in [0, 2].into_iter().filter(|at| !row[*at].is_empty()) {
                    last[at] += &format!("\n{}", row[at]);
                }
            }
            _ => rows.push(row),
        }
    }
    rows
}

/// The command with the longest name that the keys begin with, after a count. Keys that begin by
/// selecting may have it anywhere.
fn command_of<'a>(keys: &str, commands: &[&'a Command]) -> Option<&'a Command> {
    let spelt = |keys: &str| {
        if keys.starts_with('<') { keys.replacen("<c-", "<C-", 1) } else { keys.into() }
    };
    let keys = spelt(keys.trim_start_matches(|c: char| c.is_ascii_digit()));
    let fits = |command: &&&Command| {
        let name = command.name.strip_prefix("i_").unwrap_or(&command.name);
        let is_control = |(own, typed): ((&str, &str), (&str, &str))| {
            own.0.eq_ignore_ascii_case(typed.0) && typed.1.starts_with(own.1)
        };
        let selects =
            keys.starts_with(['v', 'V']) && command.modes.first().is_some_and(|it| it == "visual");
        // A built-in operator would take the rows of a plugin's mapping that is not there.
        (name.len() > 1
            || !command.related.is_empty()
            || command.modes.iter().all(|it| it != "normal"))
            && (keys.starts_with(name)
                || name.starts_with('<')
                    && name.split_once('>').zip(keys.split_once('>')).is_some_and(is_control)
                || selects && keys.contains(name))
    };
    commands.iter().filter(fits).max_by_key(|command| command.name.len()).copied()
}

fn example<'a>(
    row: &Row,
    commands: &[&'a Command],
    is_sure: bool,
) -> Option<(&'a Command, Example)> {
    let [old, keys, new] = row;
    let command = command_of(keys, commands)?;
    let marker = ['*', '|', '█', '‸'].into_iter().find(|marker| old.matches(*marker).count() == 1);
    let mut starts = match (marker, &old.split('|').collect::<Vec<_>>()[..]) {
        (Some(marker), _) => vec![at_marker(old, marker)?],
        (None, [before, selected, after]) => {
            let (anchor, len) = (before.chars().count(), selected.chars().count());
            vec![
                State::new(
                    [*before, selected, after].concat(),
                    Selection::new(anchor, anchor + len),
                )
                .ok()?,
            ]
        }
        (None, _) => {
            let places = 0..old.chars().count().clamp(1, MOST_PLACES);
            places.filter_map(|at| State::new(old.as_str(), Selection::at(at)).ok()).collect()
        }
    };
    if command.name.starts_with("i_") {
        starts.iter_mut().for_each(|start| start.side.set(MODE, "insert".into()));
    }
    // Tables leave out the <CR> that ends a prompt.
    let typings = [keys.clone(), format!("{keys}<CR>")];
    let case =
        |start: &State, keys: &String| Case::new(start.clone(), vec![Step::Keys(keys.clone())]);
    // Where the cursor ends is often a matter of settings, so only the text is held against it.
    let result = marker.and_then(|marker| at_marker(new, marker));
    let result = result.or_else(|| State::new(new.as_str(), Selection::at(0)).ok())?;
    let cases = starts.iter().flat_map(|start| typings.iter().map(|keys| case(start, keys)));
    let readings = cases.map(|case| (case, result.clone())).collect();
    let (quote, is_loose) = (one_line(&row.join(" ")), row.iter().any(|cell| cell.contains('\n')));
    Some((command, Example { quote, readings, has_caret: false, is_loose, is_sure }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::summary;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let commands = ["gs", "gss", "i_<C-G>s"].map(|name| Command::undocumented(name, &[]));
        let found = read(text, &commands.iter().collect::<Vec<_>>());
        let found = found.iter().map(|(command, it)| format!("{}: {}", command.name, summary(it)));
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_row_belongs_to_the_command_that_its_keys_run() {
        let table = "  Old text   Command   New text ~\n  r*ed       2gss)     ((red))\n  |a| b      gs)       (a) b\n  \
                     a*         <C-g>s)   a(\n                       *)\n  a*b        zz        ab\n\n  b*c        gs        c";
        let expected = [
            "gss: r|ed / keys \"2gss)\" / ((red))",
            "gs: «a|» b / keys \"gs)\" / (a) b",
            "i_<C-G>s: a| / keys \"<C-g>s)\" / a(\n)",
        ];
        check(table, &expected);
    }

    #[test]
    fn in_markdown_and_after_a_setting() {
        let table = "| Before | Keys | After |\n|---|---|---|\n| `a\\|b` | `gs` | `ba` |";
        check(table, &["gs: a|b / keys \"gs\" / ba"]);
        check(&format!("let g:swap = 1\n\n{table}"), &["gs: a|b / keys \"gs\" / ba ?"]);
    }
}
