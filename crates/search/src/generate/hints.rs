//! What a command's name, docstring and source say about the texts that matter to it.

use std::collections::BTreeSet;

use caretcheck_core::{Case, Command, Domain};

use rustc_hash::FxHashSet;

use super::topics::{TOPICS, Topic};
use crate::shape::kind;

/// More literals than this would thin each other out.
const MOST_LITERALS: usize = 24;

pub(crate) struct Hints {
    /// For each of [`TOPICS`], whether it is mentioned.
    mentioned: Vec<bool>,
    /// Short texts that the docstring quotes or the source holds.
    pub literals: Vec<String>,
    /// The punctuation among them. Each is a kind of its own to this command.
    pub special: Vec<char>,
    /// The texts that a parameter is declared to choose from.
    pub choices: Vec<String>,
    /// The kinds of character that are mentioned.
    kinds: FxHashSet<u32>,
    pub reads_selection: bool,
    pub pastes: bool,
    /// The cases in its documentation.
    pub examples: Vec<Case>,
}

impl Hints {
    pub(crate) fn of(command: &Command) -> Self {
        let prose =
            format!("{} {}", command.name.replace(['_', '-'], " "), command.doc).to_lowercase();
        let words: Vec<&str> = prose.split(|c: char| !c.is_alphabetic() && c != '-').collect();
        let mentions = |stems: &str| {
            stems.split(' ').any(|stem| words.iter().any(|word| word.starts_with(stem)))
        };
        let mut literals = quoted(&command.doc, &['`', '"', '\'']);
        literals.extend(lone_punctuation(&command.doc));
        let mut choices = Vec::new();
        for domain in command.params.iter().filter_map(|param| param.domain.as_ref()) {
            if let Domain::OneOf(values) = domain {
                choices
                    .extend(values.iter().filter_map(|value| value.as_text()).map(str::to_owned));
            }
        }
        // A longer choice is the name of an option, and no text to look for.
        literals.extend(choices.iter().filter(|choice| choice.chars().count() <= 2).cloned());
        let code = command
            .source
            .lines()
            .filter(|line| !line.contains("throw ") && !line.trim_start().starts_with("//"));
        literals.extend(code.flat_map(|line| quoted(line, &['"', '\''])));
        // Code names a CR to find a CRLF. A lone one is rare in real text, and editors disagree on it.
        literals
            .iter_mut()
            .filter(|literal| literal.contains('\r'))
            .for_each(|literal| *literal = "\r\n".into());
        let mut seen = BTreeSet::new();
        literals.retain(|literal| !literal.is_empty() && seen.insert(literal.clone()));
        literals.truncate(MOST_LITERALS);

        let special: BTreeSet<char> = literals
            .iter()
            .flat_map(|literal| literal.chars())
            .filter(char::is_ascii_punctuation)
            .collect();
        let special: Vec<char> = special.into_iter().collect();
        let mentioned: Vec<bool> = TOPICS.iter().map(|topic| mentions(topic.words)).collect();
        let topical = TOPICS
            .iter()
            .zip(&mentioned)
            .filter(|(_, mentioned)| **mentioned)
            .flat_map(|(topic, _)| topic.kinds.chars());
        let kinds = topical.chain(special.iter().copied()).map(|c| kind(c, &[])).collect();
        let reads_selection = mentions("selection selected region anchor mark visual")
            || command.requires.iter().any(|code| code.contains("anchor !="));
        let pastes = mentions("yank paste put clipboard register append")
            || command.source.contains("clipboard");
        Self {
            mentioned,
            literals,
            choices,
            special,
            kinds,
            reads_selection,
            pastes,
            examples: Vec::new(),
        }
    }

    pub(crate) fn with_examples(self, examples: &[Case]) -> Self {
        Self { examples: examples.to_vec(), ..self }
    }

    /// Every topic, with whether it is mentioned.
    pub(super) fn topics(&self) -> impl Iterator<Item = (&'static Topic, bool)> {
        TOPICS.iter().zip(self.mentioned.iter().copied())
    }

    /// Whether characters like `c` are mentioned.
    pub(crate) fn mentions_class(&self, c: char) -> bool {
        self.kinds.contains(&kind(c, &[]))
    }
}

/// The short texts between pairs of these quotes, with the usual escapes read.
fn quoted(text: &str, quotes: &[char]) -> Vec<String> {
    let (mut found, mut chars, mut previous) = (Vec::new(), text.chars(), ' ');
    while let Some(opener) = chars.next() {
        // An apostrophe in a word opens nothing.
        if quotes.contains(&opener) && !previous.is_alphanumeric() {
            let (mut inside, mut ahead) = (String::new(), chars.clone());
            while let Some(c) = ahead.next().filter(|c| *c != '\n' && inside.len() < 40) {
                if c == opener
                    || opener == '`'
                        && c == '\''
                        && !inside.is_empty()
                        && !ahead.as_str().contains('`')
                {
                    found.extend((inside.chars().count() <= 12).then_some(inside));
                    chars = ahead;
                    break;
                }
                inside.push(match (c, ahead.clone().next()) {
                    ('\\', Some(escaped)) if opener != '`' => {
                        ahead.next();
                        [('n', '\n'), ('r', '\r'), ('t', '\t')]
                            .into_iter()
                            .find(|pair| pair.0 == escaped)
                            .map_or(escaped, |pair| pair.1)
                    }
                    _ => c,
                });
            }
        }
        previous = opener;
    }
    found
}

/// Punctuation that stands as a word of its own, as in "ends at . or !".
fn lone_punctuation(doc: &str) -> impl Iterator<Item = String> {
    let words = doc
        .split_whitespace()
        .map(|word| if word.len() > 1 { word.trim_end_matches([',', '.']) } else { word });
    words
        .filter(|word| word.len() <= 2 && word.chars().all(|c| c.is_ascii_punctuation()))
        .map(str::to_owned)
}
