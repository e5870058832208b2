//! The brackets, strings and comments of a language.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

/// The default is that of plain text: `()`, `[]`, `{}`, double quotes, a backslash, no comments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Syntax {
    /// Each opening bracket with its closing one.
    pub brackets: Vec<(char, char)>,
    /// Each of these starts a string, which the same character ends.
    pub quotes: String,
    /// Outside comments, each of these makes the next character an ordinary one.
    pub escapes: String,
    /// What starts a comment, with what ends it: `("//", "\n")`. Comments do not nest.
    pub comments: Vec<(String, String)>,
    /// What the editor calls the buffer's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
}

impl Default for Syntax {
    fn default() -> Self {
        let brackets = vec![('(', ')'), ('[', ']'), ('{', '}')];
        Self {
            brackets,
            quotes: "\"".into(),
            escapes: "\\".into(),
            comments: Vec::new(),
            language: None,
        }
    }
}

impl Syntax {
    /// Whether brackets pair up, and no string, block comment or escape is left open. O(n).
    pub fn is_balanced(&self, text: &str) -> bool {
        let (mut rest, mut closers, mut quote) = (text, Vec::new(), None);
        while let Some(c) = rest.chars().next() {
            if quote.is_none()
                && let Some((start, end)) = self.comment_at(rest)
            {
                match rest[start.len()..].split_once(end.as_str()) {
                    Some((_, after)) => rest = after,
                    None => return end == "\n" && closers.is_empty(),
                }
                continue;
            }
            rest = &rest[c.len_utf8()..];
            if self.escapes.contains(c) {
                let Some(escaped) = rest.chars().next() else { return false };
                rest = &rest[escaped.len_utf8()..];
            } else if quote == Some(c) {
                quote = None;
            } else if quote.is_some() {
                continue;
            } else if self.quotes.contains(c) {
                quote = Some(c);
            } else if let Some((_, closer)) = self.brackets.iter().find(|pair| pair.0 == c) {
                closers.push(*closer);
            } else if self.brackets.iter().any(|pair| pair.1 == c) && closers.pop() != Some(c) {
                return false;
            }
        }
        closers.is_empty() && quote.is_none()
    }

    /// The kind of comment that `text` starts with. Lua's `--[[` wins over its `--`.
    fn comment_at(&self, text: &str) -> Option<&(String, String)> {
        let fitting =
            self.comments.iter().filter(|(start, _)| !start.is_empty() && text.starts_with(start));
        fitting.max_by_key(|(start, _)| start.len())
    }
}

/// The syntax that an editor reported with a state. All are equal, since it is no part of the state.
#[derive(Debug, Clone, Default, Eq)]
pub(crate) struct ReportedSyntax(pub Option<Arc<Syntax>>);

impl ReportedSyntax {
    pub(crate) fn or_plain(&self) -> &Syntax {
        static PLAIN: LazyLock<Syntax> = LazyLock::new(Syntax::default);
        self.0.as_deref().unwrap_or_else(|| &PLAIN)
    }
}

impl PartialEq for ReportedSyntax {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for ReportedSyntax {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(syntax: &Syntax, balanced: &[&str], unbalanced: &[&str]) {
        balanced.iter().for_each(|text| assert!(syntax.is_balanced(text), "{text}"));
        unbalanced.iter().for_each(|text| assert!(!syntax.is_balanced(text), "{text}"));
    }

    #[test]
    fn brackets_count_unless_escaped_or_in_a_string() {
        let balanced = ["", "(é [b] {})", "it's", r#"("(" \) "\"")"#, r"\é()"];
        check(&Syntax::default(), &balanced, &["(", ")(", "([)]", "\"a", r"(\)", r"a\", "; ("]);
    }

    #[test]
    fn nothing_counts_in_a_comment() {
        let comments = [("--", "\n"), ("--[[", "]]"), ("", "")].map(|(a, b)| (a.into(), b.into()));
        let lua = Syntax { comments: comments.into(), quotes: "'\"".into(), ..Syntax::default() };
        let balanced = ["-- it's (", "(-- \\\n)", "--[[\n(]]()", "('--\"')"];
        check(&lua, &balanced, &["(-- )", "--[[ a", "--\n)", "it's"]);
    }
}
