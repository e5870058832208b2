//! GitHub Actions obeys *workflow commands* in whatever a job prints: a line that starts with `::`,
//! and in an older form `##[` anywhere in a line.

/// `text` with one character of each would-be command written as an escape, as in a test's strings.
pub fn escape_commands(text: &str) -> String {
    let escape = |line: &str| {
        let line = line.replace("##[", "##\\u{5b}");
        if line.trim_start().starts_with("::") { line.replacen(':', "\\u{3a}", 1) } else { line }
    };
    text.split_inclusive(['\n', '\r']).map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_are_escaped() {
        for (text, escaped) in [
            ("a::b #[c]\n", "a::b #[c]\n"),
            ("::error::a", "\\u{3a}:error::a"),
            ("a\n\u{a0} ::b::\r:::c", "a\n\u{a0} \\u{3a}:b::\r\\u{3a}::c"),
            ("a ###[error]b ##[c]", "a ###\\u{5b}error]b ##\\u{5b}c]"),
        ] {
            assert_eq!(escape_commands(text), escaped);
        }
    }
}
