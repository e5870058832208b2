//! Classes of characters, and how to write the ones that cannot be seen.

use std::fmt::Write;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Alphanumeric, or `_`.
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `text` has line ends, and each of them is a CRLF.
pub fn has_only_crlf(text: &str) -> bool {
    text.contains('\n') && text.match_indices('\n').all(|(at, _)| text[..at].ends_with('\r'))
}

/// A combining mark or variation selector, which is drawn on the character before it.
pub fn is_mark(c: char) -> bool {
    !c.is_ascii() && c.general_category_group() == GeneralCategoryGroup::Mark
}

/// A mark that is written as an escape, since with it a text looks like another (`e\u{301}` and
/// `é`). The vowel signs of South Asian scripts are ordinary writing, and stay readable.
pub fn is_accent(c: char) -> bool {
    is_mark(c) && !('\u{900}'..='\u{109f}').contains(&c)
}

/// Whether a reader would miss `c`, or a terminal would obey it: controls, format characters
/// such as bidirectional overrides, and every space but the plain one.
pub fn is_hidden(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    let filler = matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    filler || c.is_whitespace() || c.general_category_group() == GeneralCategoryGroup::Other
}

/// Appends `c` as it is written between quotes.
pub fn push_escaped(out: &mut String, c: char) {
    match c {
        '\\' => out.push_str("\\\\"),
        '"' => out.push_str("\\\""),
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        c if is_hidden(c) || is_accent(c) => push_code_point(out, c),
        c => out.push(c),
    }
}

/// Appends `c` as `\u{…}`.
pub fn push_code_point(out: &mut String, c: char) {
    // Writing to a string cannot fail.
    let _ = write!(out, "\\u{{{:x}}}", u32::from(c));
}

/// `text` in double quotes, on one line, with nothing hidden.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    text.chars().for_each(|c| push_escaped(&mut out, c));
    out + "\""
}

/// `text` made safe for a terminal: hidden characters other than `\n` become escapes.
pub fn visible(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if c != '\n' && is_hidden(c) {
            push_escaped(&mut out, c);
        } else {
            out.push(c);
        }
    }
    out
}
