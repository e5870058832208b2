//! The commands whose names are nearest to a command's own. Terse docs often make sense only beside
//! theirs: "kill a symbol" says what "kill a word" leaves alone.

use caretcheck_audit::one_line;
use caretcheck_core::Command;

const MOST: usize = 3;
/// In characters.
const LONGEST_SUMMARY: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sibling {
    pub name: String,
    /// The first sentence of its documentation.
    pub summary: String,
}

/// Those of `all` whose name differs in one word, or in one key. The most alike in their docs come first.
pub(crate) fn siblings(command: &Command, all: &[Command]) -> Vec<Sibling> {
    let (own_parts, own_summary) = (parts(&command.name), summary(command));
    let is_near = |other: &&Command| {
        let parts = parts(&other.name);
        parts.len().max(own_parts.len()) > 1 && strsim::generic_levenshtein(&own_parts, &parts) == 1
    };
    let sibling = |other: &Command| Sibling { name: other.name.clone(), summary: summary(other) };
    let mut found: Vec<Sibling> = all.iter().filter(is_near).map(sibling).collect();
    found.retain(|it| !it.summary.is_empty() && it.summary != own_summary);
    let likeness = |it: &Sibling| strsim::sorensen_dice(&it.summary, &own_summary);
    found.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    found.truncate(MOST);
    found
}

/// The words of a name such as `kill-word`, or the keys of one such as `]e`.
fn parts(name: &str) -> Vec<&str> {
    let words: Vec<&str> = name.split(['-', '_', '/']).collect();
    if words.iter().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 3) {
        return words;
    }
    name.split_inclusive(|_| true).collect()
}

fn summary(command: &Command) -> String {
    let own = command.related.iter().find(|doc| doc.own).map_or("", |doc| &doc.text);
    let doc = one_line(if command.doc.is_empty() { own } else { &command.doc });
    let sentence = doc.split_inclusive(". ").next().unwrap_or_default();
    sentence.trim().chars().take(LONGEST_SUMMARY).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sibling_differs_in_one_word_or_key_and_has_something_to_say() {
        let all = [
            ("kill-word", "Kill a word. Twice."),
            ("mark-word", "Select it."),
            ("backward-kill-word", "Kill a word backward."),
            ("kill-line", ""),
            ("mark-line", "Select a line."),
            ("]e", "Move the line down."),
            ("[e", "Move the line up."),
            ("w", "A word on."),
            ("b", "A word back."),
        ];
        let all = all.map(|(name, doc)| Command::new(name, &[], doc).unwrap());
        let names = |at: usize| -> Vec<_> {
            siblings(&all[at], &all).into_iter().map(|it| it.name).collect()
        };
        assert_eq!(names(0), ["backward-kill-word", "mark-word"]);
        assert_eq!(names(5), ["[e"]);
        assert_eq!(names(7), [""; 0]);
        assert_eq!(siblings(&all[1], &all[..1])[0].summary, "Kill a word.");
    }
}
