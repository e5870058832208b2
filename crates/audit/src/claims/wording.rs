//! A name and a docstring, cut up and cleaned for the patterns to match.

use std::cell::RefCell;
use std::collections::HashMap;

use caretcheck_core::Command;
use regex::Regex;

use super::phrases::{self, FRAGMENTS};

/// Everything but `sentences` and `written_name` is in lower case, with one word for the caret.
pub(crate) struct Wording {
    pub written_name: String,
    /// As written, on one line each.
    pub sentences: Vec<String>,
    /// The paragraphs that hold examples, which are no prose.
    pub examples: Vec<String>,
    /// The name's words, with spaces between them.
    pub name: String,
    /// The same, less a first word that may be a package's prefix.
    short_name: String,
    /// What the first sentence says the command does.
    pub summary: String,
    /// The same, with the next sentence if the first has only a few words.
    pub opening: String,
    /// What all sentences say it does: without negated words, and without the cases in which it
    /// does nothing or has a negative count.
    pub whole: String,
    /// The part of `whole` that tells of other cases than the usual one.
    pub exceptions: String,
}

impl Wording {
    pub(crate) fn of(command: &Command) -> Self {
        let (mut sentences, mut examples) = (Vec::new(), Vec::new());
        for paragraph in prose(command).split("\n\n") {
            if paragraph.contains('|') && matches("<ARROW>", paragraph) {
                sentences.extend(split_sentences(&replaced(phrases::EXAMPLE, paragraph, "$prose")));
                examples.push(on_one_line(paragraph));
            } else {
                sentences.extend(split_sentences(paragraph));
            }
        }
        let name = name_words(&command.name);
        let mut said: Vec<String> =
            sentences.iter().map(|sentence| affirmed(&normalised(sentence))).collect();
        if matches(phrases::NAMED_FOR_THE_CARET, &name) {
            said.iter_mut().for_each(|it| *it = replaced(phrases::THE_SELECTION, it, "$1 caret"));
        }
        let summary = said.first().cloned().unwrap_or_default();
        let later = said.iter().skip(1).filter(|sentence| matches(phrases::OTHER_CASE, sentence));
        let aside = with_regex(phrases::ASIDE, |regex| {
            regex.find(&summary).map(|found| summary[found.start()..].to_owned())
        });
        // One word says too little: `tab-next` is no motion.
        let short_name = match name.split_once(' ') {
            Some((_, rest)) if rest.contains(' ') && !matches(phrases::NO_PREFIX, &name) => rest,
            _ => &name,
        };
        Self {
            written_name: command.name.clone(),
            short_name: short_name.to_owned(),
            name,
            exceptions: aside.flatten().iter().chain(later).cloned().collect::<Vec<_>>().join(". "),
            opening: said[..said.len().min(if summary.split(' ').count() < 3 { 2 } else { 1 })]
                .join(". "),
            whole: said.join(". "),
            summary,
            sentences,
            examples,
        }
    }

    /// Whether the name matches, with its prefix or without.
    pub(crate) fn is_named(&self, pattern: &'static str) -> bool {
        matches(pattern, &self.name) || matches(pattern, &self.short_name)
    }

    /// The first sentence that matches, negated words and all.
    pub(crate) fn sentence(&self, pattern: &'static str) -> Option<&str> {
        self.sentences.iter().map(String::as_str).find(|text| matches(pattern, &normalised(text)))
    }

    /// Each clause that can stand alone, with its sentence. One that a condition may govern is left out.
    pub(crate) fn clauses(&self) -> impl Iterator<Item = (&str, String)> {
        self.sentences.iter().flat_map(|sentence| {
            let plain = normalised(sentence);
            let parts = plain.split("; ").map(str::to_owned).collect::<Vec<_>>();
            let governed = matches(phrases::OTHER_CASE, &parts[0]);
            parts
                .into_iter()
                .take(if governed { 1 } else { usize::MAX })
                .map(move |clause| (sentence.as_str(), clause))
        })
    }
}

/// The docstring. One of only a few words is followed by the command's own section of a manual,
/// unless it has several, which would each tell of one mode, or that tells of going to another text.
fn prose(command: &Command) -> String {
    const FEW_WORDS: usize = 4;
    const OTHER_TEXTS: &str = r"(?i)\b(file|buffer|window|tab|director|quickfix)(s|y|ies)?\b";
    let own: Vec<_> = command.related.iter().filter(|doc| doc.own).collect();
    match own[..] {
        [section]
            if command.doc.split_whitespace().count() <= FEW_WORDS
                && !matches(OTHER_TEXTS, &section.text) =>
        {
            // A help file has keys on lines of their own, and in the margin before a gap.
            let text = replaced(r"\A(\s*\S+\n)+|(?m)^\S+( \S+)?   +", &section.text, "");
            format!("{}\n\n{}", command.doc, text.trim())
        }
        _ => command.doc.clone(),
    }
}

fn split_sentences(paragraph: &str) -> Vec<String> {
    let (mut all, mut sentence) = (Vec::new(), Vec::new());
    let mut words = paragraph.split_whitespace().peekable();
    while let Some(word) = words.next() {
        sentence.push(word);
        let bare = word.trim_end_matches([')', '"']);
        // A lone full stop may be a key, as in "type . 3 times".
        let precedes_capital =
            words.peek().is_some_and(|next| next.starts_with(char::is_uppercase));
        let ends = bare.ends_with(['.', '!', '?'])
            && (bare.len() > 1 || bare == "." && precedes_capital)
            && !matches!(bare.trim_start_matches('('), "e.g." | "i.e." | "..." | "vs.");
        if words.peek().is_none_or(|next| ends && !next.starts_with(char::is_lowercase)) {
            all.push(std::mem::take(&mut sentence).join(" "));
        }
    }
    all
}

fn normalised(sentence: &str) -> String {
    let lower = sentence.to_lowercase().replace('’', "'").replace('|', "");
    let plain = phrases::SYNONYMS
        .iter()
        .fold(lower, |text, (pattern, word)| replaced(pattern, &text, word));
    plain.trim_end_matches(['.', '!']).to_owned()
}

fn affirmed(sentence: &str) -> String {
    let kept = phrases::UNSAID
        .iter()
        .fold(sentence.to_owned(), |text, pattern| replaced(pattern, &text, " "));
    on_one_line(&kept)
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `forward-word`, `ForwardWord`, `<Plug>(forward_word)` and `my-lib/forward-word` are all `forward word`.
fn name_words(name: &str) -> String {
    let bare = replaced(r"(?i)^.*<plug>|^.*[a-z](/|--|#)(?<rest>[a-z]+[-_])", name, "$rest");
    let spaced = replaced("([a-z])([A-Z])|([A-Z])([A-Z][a-z])", &bare, "$1$3 $2$4");
    replaced("[-_:./#() ]+", &spaced, " ").trim().to_lowercase()
}

/// An empty pattern matches nothing.
pub(crate) fn matches(pattern: &'static str, text: &str) -> bool {
    !pattern.is_empty() && with_regex(pattern, |regex| regex.is_match(text)) == Some(true)
}

/// Where the first match starts.
pub(crate) fn place_of(pattern: &'static str, text: &str) -> Option<usize> {
    with_regex(pattern, |regex| Some(regex.find(text)?.start()))?
}

/// The first group of the first match.
pub(crate) fn captured(pattern: &'static str, text: &str) -> Option<String> {
    with_regex(pattern, |regex| Some(regex.captures(text)?.get(1)?.as_str().to_owned()))?
}

pub(crate) fn replaced(pattern: &'static str, text: &str, with: &str) -> String {
    with_regex(pattern, |regex| regex.replace_all(text, with).into_owned())
        .unwrap_or_else(|| text.to_owned())
}

/// Compiles a pattern on first use, with each `<FRAGMENT>` filled in.
fn with_regex<T>(pattern: &'static str, work: impl FnOnce(&Regex) -> T) -> Option<T> {
    thread_local! {
        static COMPILED: RefCell<HashMap<&'static str, Option<Regex>>> = RefCell::default();
    }
    let compile = || {
        let filled = FRAGMENTS.iter().fold(pattern.to_owned(), |text, (name, part)| {
            text.replace(name, &format!("(?:{part})"))
        });
        // ASCII word boundaries keep the regex engine on its fast path.
        let regex = Regex::new(&filled.replace(r"\b", r"(?-u:\b)"));
        debug_assert!(regex.is_ok(), "{regex:?}");
        regex.ok()
    };
    COMPILED.with_borrow_mut(|compiled| {
        compiled.entry(pattern).or_insert_with(compile).as_ref().map(work)
    })
}

#[cfg(test)]
mod tests {
    use caretcheck_core::RelatedDoc;

    use super::*;

    #[track_caller]
    fn check(doc: &str, related: &[(bool, &str)], expected: &[&str]) {
        let mut command = Command::new("gs", &[], doc).unwrap();
        let piece = |(own, text): &(bool, &str)| RelatedDoc {
            title: String::new(),
            text: (*text).into(),
            own: *own,
        };
        command.related = related.iter().map(piece).collect();
        assert_eq!(Wording::of(&command).sentences, expected);
    }

    #[test]
    fn a_commands_own_section_is_read_after_a_short_docstring() {
        check("", &[(true, "gs{motion}      Go to the next comma.")], &["Go to the next comma."]);
        check("Hop", &[(true, "gs\ngS\n\n  Go on."), (false, "Sleep.")], &["Hop", "Go on."]);
        check("Hop over the next word", &[(true, "Go on.")], &["Hop over the next word"]);
        check("", &[(true, "Go on."), (true, "Select more.")], &[]);
        check("", &[(true, "Go to the next file.")], &[]);
    }
}
