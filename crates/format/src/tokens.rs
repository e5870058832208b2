//! Cuts one line into tokens with the pest grammar, and explains the lines that it refuses.

use caretcheck_core::{Diagnostic, LineColumn, did_you_mean};
use pest::Parser;
use pest::iterators::Pair;

mod grammar {
    #![allow(unreachable_pub, reason = "pest derives a public `Rule`")]

    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/caret.pest"]
    pub(super) struct LineParser;
}

pub(crate) use grammar::Rule;

pub(crate) type Token<'a> = Pair<'a, Rule>;

/// Each keyword, with an example of its line.
pub const KEYWORDS: [(&str, &str); 27] = [
    ("test", "test a name for the test"),
    ("cases", "cases forward_word 2"),
    ("run", "run forward_word 2 \"text\" true"),
    ("keys", "keys \"dw\""),
    ("eval", "eval CODE"),
    ("save", "save first"),
    ("given", "given \"a|b\""),
    ("motion", "motion \"<p0>a<p1>b\""),
    ("with", "with clipboard \"x\""),
    ("unchanged", "unchanged"),
    ("not", "not \"a|b\""),
    ("text", "text \"ab\""),
    ("signals", "signals \"part of the message\""),
    ("survives", "survives"),
    ("assert", "assert after.point > 0"),
    ("check", "check CODE"),
    ("target", "target commands.rhai"),
    ("load", "load package.el"),
    ("prelude", "prelude CODE"),
    ("language", "language python"),
    ("setup", "setup CODE"),
    ("notation", "notation helix"),
    ("markers", "markers caret=\"^\" open=\"[\" close=\"]\""),
    ("skip", "skip \"why\""),
    ("xfail", "xfail \"why\""),
    ("origin", "origin approved"),
    ("note", "note reason \"why\""),
];

pub(crate) fn tokenize(text: &str, line: usize) -> Result<Vec<Token<'_>>, Diagnostic> {
    let span = |byte, part| LineColumn::line_start(line).after(&text[..byte]).span(part);
    if let Some(byte) = text.find('\r') {
        let message = "a carriage return is inside this line; end lines with LF or CRLF, \
                       and write `\\r` for one in a quoted state";
        return Err(span(byte, "\r").error(message));
    }
    match grammar::LineParser::parse(Rule::line, text) {
        Ok(tokens) => Ok(tokens.filter(|token| token.as_rule() != Rule::EOI).collect()),
        Err(error) => {
            let (pest::error::InputLocation::Pos(byte)
            | pest::error::InputLocation::Span((byte, _))) = error.location;
            let (byte, message) = explain(text, byte);
            let word = text[byte..].split(char::is_whitespace).next().unwrap_or_default();
            Err(span(byte, word).error(message))
        }
    }
}

/// The cause in the user's words, and the byte where it is. The grammar got as far as `stuck`.
fn explain(text: &str, stuck: usize) -> (usize, String) {
    let content = text.trim_start();
    let indent = text.len() - content.len();
    let first = content.split_whitespace().next().unwrap_or_default();
    let keyword = KEYWORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(first));
    let rest = text[stuck..].trim_start();
    let stuck = text.len() - rest.len();

    if content.starts_with('>') {
        return (indent + 1, "a block line has a space after its `>`".into());
    }
    if rest.starts_with(['“', '”', '„', '‘', '’']) {
        return (stuck, "these are curly quotes; write straight ones: \"…\"".into());
    }
    if let Some(open) = unclosed_quote(text)
        && (keyword.is_some() || first.starts_with('"'))
    {
        let curly =
            if text.contains(['“', '”']) { " (curly quotes do not close it)" } else { "" };
        return (open, format!("this quote is never closed{curly}; a quote in the text is `\\\"`"));
    }
    if rest.starts_with('\'') {
        return (stuck, "text is written in double quotes: \"…\"".into());
    }
    if let Some((word, example)) = keyword {
        let quoting = matches!(*word, "run" | "cases") && !rest.is_empty();
        let hint = if quoting {
            "; an argument is an integer, \"quoted text\", true or false"
        } else {
            ""
        };
        return (stuck, format!("this `{word}` line should look like `{example}`{hint}"));
    }
    if first.starts_with('"') {
        let message = if text[..stuck].trim_end().ends_with("->") {
            "after `->` comes a quoted state, or an expectation such as `unchanged`"
        } else {
            "only a comment, or `->` in a `cases` table, may follow a quoted state; \
             a quote in the text is `\\\"`"
        };
        return (stuck, message.into());
    }
    let shown: String = first.chars().take(40).collect();
    let hint = match did_you_mean(&shown, KEYWORDS.map(|(word, _)| word)) {
        hint if !hint.is_empty() => hint,
        _ if content.contains('|') => "; a state is written in double quotes, or after `> `".into(),
        _ => "; a command is run with `run NAME`, and a comment starts with `#`".into(),
    };
    (indent, format!("`{shown}` is not a keyword{hint}"))
}

fn unclosed_quote(text: &str) -> Option<usize> {
    let mut open = None;
    let mut chars = text.char_indices();
    while let Some((byte, c)) = chars.next() {
        match c {
            '\\' if open.is_some() => _ = chars.next(),
            '"' => open = open.xor(Some(byte)),
            _ => {}
        }
    }
    open
}
