//! Where a tag of a docstring ends. It may go on over several lines, and prose may follow it.

use crate::chars;

/// No sentence starts with one of these.
const OPERATORS: [&str; 8] = ["&&", "||", "==", "!=", "<=", ">=", "=>", "??"];
/// These may stand beside another word in code.
const KEYWORDS: [&str; 10] =
    ["if", "else", "in", "let", "const", "for", "while", "switch", "return", "throw"];

/// The tag that `lines` starts with, without its `@` and on one line, and how many lines it took.
pub(crate) fn read_tag(lines: &[&str]) -> Option<(String, usize)> {
    let (depth, first) = indented(lines.first()?);
    let (mut tag, mut taken) = (first.strip_prefix('@')?.to_owned(), 1);
    for (index, line) in lines.iter().enumerate().skip(1) {
        let (indentation, next) = indented(line);
        if next.is_empty() {
            continue;
        }
        let goes_on = if index == taken {
            !next.starts_with('@') && continues(&tag, next, indentation > depth)
        } else {
            starts_with_operator(next)
        };
        if !goes_on {
            break;
        }
        tag = format!("{} {next}", tag[..outline(&tag).len()].trim_end());
        taken = index + 1;
    }
    Some((tag, taken))
}

/// The width of a line's indentation, and its text.
fn indented(line: &str) -> (usize, &str) {
    // `--laws` offers lines as doc comments, and they get pasted into any kind of docstring.
    let line = line.trim_start().strip_prefix("///").unwrap_or(line);
    (line.chars().take_while(|c| c.is_whitespace()).count(), line.trim())
}

fn continues(tag: &str, next: &str, is_indented: bool) -> bool {
    let outline = outline(tag);
    let (name, code) = outline.split_once(char::is_whitespace).unwrap_or((&outline, ""));
    let (code, is_code) = (code.trim(), is_code(next));
    if name == "param" {
        // A description may follow the values, so only they can be unfinished.
        return match code.split_once(char::is_whitespace) {
            Some((_, values)) => values.trim_start().starts_with('[') && !values.contains(']'),
            None => is_indented,
        };
    }
    if starts_with_operator(next) || is_indented && is_code {
        return true;
    }
    // Until its `if`, a built-in law has only names, and those of Vim may be `(` or `,`.
    if name == "law" && !code.starts_with('{') && !code.contains(" if ") {
        return code.ends_with(" if") || is_code && next.starts_with("if ");
    }
    // `- word` is an item of a list.
    let is_list_item = next.get(1..).is_some_and(|it| it.trim().chars().all(char::is_alphabetic));
    let starts_inside = next.starts_with(['+', '-', '*', '/', '%', '<', '>', '|', '&', '^'])
        && !is_list_item
        || next.starts_with(['.', ';'])
        || ["in ", "!in ", "else "].iter().any(|word| next.starts_with(word));
    is_unfinished(code)
        || is_code && (starts_inside || code.ends_with([';', '}']) || code.is_empty())
}

fn starts_with_operator(line: &str) -> bool {
    // `====` underlines a heading.
    OPERATORS.iter().any(|operator| line.starts_with(operator)) && !line.starts_with("===")
}

fn is_unfinished(code: &str) -> bool {
    code.matches(['(', '[', '{']).count() > code.matches([')', ']', '}']).count()
        || code.ends_with(['&', '|', '=', '<', '>', '+', '-', '*', '/', '%', '!', '?', ','])
        || code.rsplit(' ').next().is_some_and(|word| KEYWORDS.contains(&word))
}

/// Prose has two words in a row, ends as a sentence does, or is a rule such as `----`.
fn is_code(line: &str) -> bool {
    let outline = outline(line);
    let words: Vec<&str> = outline.split_whitespace().collect();
    let in_a_row = |pair: &[&str]| {
        let last = pair[0].rsplit(|c| !chars::is_word(c)).next().unwrap_or_default();
        let first = pair[1].split(|c| !chars::is_word(c)).next().unwrap_or_default();
        [last, first].iter().all(|word| !word.is_empty() && !KEYWORDS.contains(word))
    };
    outline.contains(chars::is_word)
        && !outline.trim_end().ends_with(['.', ':', '!', '?'])
        && !outline.contains('`')
        && !words.windows(2).any(in_a_row)
}

/// `code` up to its `//` comment, with `_` for each byte of its strings and chars.
fn outline(code: &str) -> String {
    let (mut outline, mut rest) = (String::new(), code);
    while let Some(c) = rest.chars().next() {
        if rest.starts_with("//") {
            break;
        }
        let literal = literal_bytes(rest);
        match literal {
            Some(bytes) => outline.push_str(&"_".repeat(bytes)),
            None => outline.push(c),
        }
        rest = &rest[literal.unwrap_or(c.len_utf8())..];
    }
    outline
}

/// The length of the string or char that `code` starts with.
fn literal_bytes(code: &str) -> Option<usize> {
    if let Some(raw) = code.strip_prefix("#\"") {
        return Some(raw.find("\"#")? + 4);
    }
    let mut rest = code.char_indices();
    let (_, quote) = rest.next().filter(|(_, c)| matches!(c, '"' | '\''))?;
    while let Some((at, c)) = rest.next() {
        if c == quote {
            return Some(at + 1);
        } else if c == '\\' {
            rest.next();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(docstring: &str, tag: &str, taken: usize) {
        let lines: Vec<&str> = docstring.lines().collect();
        assert_eq!(read_tag(&lines), Some((tag.to_owned(), taken)), "{docstring}");
    }

    #[test]
    fn code_goes_on() {
        for docstring in [
            "@ensures a\n  && false",
            "@ensures a\n|| b\n&& c",
            "@ensures a &&\nb",
            "@ensures after.point == before.point\n+ 1",
            "@ensures after.point == before.point\n  - count",
            "@ensures after.text\n.contains(\"a b.\")",
            "@ensures after.point\nin [1, 2]",
            "@ensures f(a,\nb\n)",
            "@ensures let n = 1;\nafter.point == n",
            "@ensures a\n  moved_forward",
            "@ensures\n  a",
            "@requires before.len\n> 0",
            "@law idempotent\nif same_line",
            "@law idempotent if\nsame_line",
            "@law { this.point = 0; }\n=> after == first",
            "@param pair [\"]\",\n\"(\"]",
            "@param n\n  1..=3",
        ] {
            let lines: Vec<&str> = docstring[1..].lines().map(str::trim).collect();
            check(&format!("{docstring}\nSome prose."), &lines.join(" "), lines.len());
        }
        check("/// @ensures a // why\n///   && b", "ensures a && b", 2);
        check("@ensures a == \"//\"\n\n&& b", "ensures a == \"//\" && b", 3);
    }

    #[test]
    fn prose_stays() {
        for docstring in [
            "@ensures a\nIt never edits",
            "@ensures a\n  since it's a motion",
            "@ensures a\n  Always.",
            "@ensures a\n- fast\n- safe",
            "@ensures a\n  - see `b`",
            "@ensures a\n-----",
            "@ensures a\n=====",
            "@ensures a\n(see below)",
            "@ensures a\n\n    example(1)",
            "@ensures a;\nIt never edits",
            "@ensures a == '(' || b == #\"\\\"# // (\nNotes",
            "@ensures a &&\n@ensures b",
            "@law inverse (\nGoes back",
            "@law idempotent\nif it is run twice",
            "@param n 1..=3 how many (or,\n  roughly",
        ] {
            check(docstring, &docstring.lines().next().unwrap()[1..], 1);
        }
    }
}
