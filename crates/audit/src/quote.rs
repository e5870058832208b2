//! Checks that a judge's quotation is really in the docstring, or in the related documentation.

use caretcheck_core::{Command, RelatedDoc, chars};

/// The words of a docstring that a verdict or a contract rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    /// As the docstring has them, on one line.
    pub words: String,
    /// Which sentence they begin in, from 0.
    sentence: usize,
    /// The title of the related documentation that has them, if the docstring does not.
    related: Option<String>,
}

impl Quote {
    /// Suspects that break one sentence count as one cause, whichever of its words they quote.
    pub fn cause(quoted: &str, command: &Command) -> String {
        match Self::find(quoted, command) {
            Ok(Self { sentence, related: None, .. }) => format!("sentence {}", sentence + 1),
            Ok(Self { sentence, related: Some(title), .. }) => {
                format!("sentence {} of {title}", sentence + 1)
            }
            Err(_) => quoted.to_owned(),
        }
    }

    /// The cause of a second fault that breaks the sentence which `cause` names.
    pub fn further_cause(cause: &str, symptom: &str) -> String {
        format!("{cause}; {symptom}")
    }

    /// The sentence's own cause, if `cause` is a further one.
    pub(crate) fn first_cause(cause: &str) -> Option<&str> {
        Some(cause.rsplit_once("; ")?.0)
    }

    /// Case, white space and the style of quotation marks may differ, and `…` may skip words.
    pub fn find(quoted: &str, command: &Command) -> Result<Self, String> {
        let doc = if command.doc.is_empty() { command.signature() } else { command.doc.clone() };
        let in_related = |doc: &RelatedDoc| {
            let quote = Self::find_in(quoted, &doc.text).ok()?;
            Some(Self { related: Some(doc.title.clone()), ..quote })
        };
        Self::find_in(quoted, &doc)
            .or_else(|missing| command.related.iter().find_map(in_related).ok_or(missing))
    }

    fn find_in(quoted: &str, doc: &str) -> Result<Self, String> {
        let doc: Vec<char> = one_line(doc).chars().collect();
        let (mut start, mut end) = (None, 0);
        let missing = || format!("{} is not in the docstring", chars::quote(quoted));
        for part in one_line(quoted).replace("...", "…").split('…') {
            let part: Vec<char> = part.trim_matches([' ', '.', ',', ';', '"']).chars().collect();
            if part.is_empty() {
                continue;
            }
            let at = (end..doc.len()).find(|at| stands_at(&part, &doc, *at)).ok_or_else(missing)?;
            start.get_or_insert(at);
            end = at + part.len();
        }
        let start = start.ok_or("nothing is quoted from the docstring")?;
        let sentence = doc[..start].windows(2).filter(|pair| pair == &['.', ' ']).count();
        Ok(Self { words: doc[start..end].iter().collect(), sentence, related: None })
    }
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As whole words, or else a single letter would quote almost any docstring.
fn stands_at(part: &[char], doc: &[char], at: usize) -> bool {
    let plain = |c: &char| match c {
        '‘' | '’' | '`' | '“' | '”' | '"' => '\'',
        c => c.to_ascii_lowercase(),
    };
    let inside_word = |at: usize| {
        at > 0 && at < doc.len() && doc[at - 1..=at].iter().all(|c| c.is_ascii_alphabetic())
    };
    let end = at + part.len();
    doc.get(at..end).is_some_and(|found| found.iter().map(plain).eq(part.iter().map(plain)))
        && !inside_word(at)
        && !inside_word(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(doc: &str, quoted: &str, expected: Option<(&str, usize)>) {
        let found = Quote::find(quoted, &Command::new("kill_word", &[], doc).unwrap()).ok();
        assert_eq!(found.as_ref().map(|quote| (quote.words.as_str(), quote.sentence)), expected);
    }

    #[test]
    fn only_the_docstrings_own_words_are_a_quote() {
        let doc = "Kill a word. It stops at\n  the ‘end’ of the line.";
        check(doc, "stops at the 'end'", Some(("stops at the ‘end’", 1)));
        check(doc, "kill … word.", Some(("Kill a word", 0)));
        check(doc, "word … kill", None);
        check(doc, "stops at the start", None);
        check(doc, "top", None);
        check(doc, "…", None);
        check(doc, "kill_word", None);
        check("", "kill_word", Some(("kill_word", 0)));
    }

    #[test]
    fn a_quote_from_related_documentation_has_a_cause_of_its_own() {
        let mut command = Command::new("kill_word", &[], "Kill a word. Stop at the end.").unwrap();
        let text = "Stop at the end. Keep the spaces.".into();
        command.related.push(RelatedDoc { title: "words.txt".into(), text, own: true });
        assert_eq!(Quote::cause("stop at the end", &command), "sentence 2");
        assert_eq!(Quote::cause("keep the spaces", &command), "sentence 2 of words.txt");
        assert!(Quote::find("kill a word … the spaces", &command).is_err());
    }
}
