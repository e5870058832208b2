//! What a command's name, docstring and source say about the texts that matter to it.

use std::collections::BTreeSet;

use caretcheck_core::{Case, Command, Domain};

use rustc_hash::FxHashSet;

use super::topics::{TOPICS, Topic};
use crate::shape::kind;

/// More literals than this would thin each other out.
const MOST_LITERALS: usize = 24;
/// Related documentation says what a command is about in its first characters, and then digresses.
const RELATED_CHARS: usize = 200;
/// For a command that encodes or decodes: characters as XML, URLs and C write them, and as they are.
const ENCODED: [&str; 10] =
    ["&amp;", "&lt;", "&quot;", "&#65;", "%20", "%26", "\\n", "\\x41", "&", "<"];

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
    /// Whether the command acts only after other steps.
    pub needs_steps: bool,
}

impl Hints {
    pub(crate) fn of(command: &Command) -> Self {
        let own = command.related.iter().filter(|doc| doc.own).map(|doc| doc.text.as_str());
        let (name, sections) = (spaced(command.telling_name()), own.collect::<Vec<_>>());
        let prose = format!("{name} {} {}", command.doc, sections.join(" ")).to_lowercase();
        let mentions = |stems: &str| has_word(&prose, stems);
        let related = command.related.iter().map(|doc| {
            let words = doc.text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
            words.take(RELATED_CHARS).collect::<String>().to_lowercase()
        });
        let related = related.collect::<Vec<_>>().join("\n");
        let is_about = |stems: &str| mentions(stems) || has_word(&related, stems);
        let mut literals = quoted(&command.doc, &['`', '"', '\'']);
        literals.extend(lone_punctuation(&command.doc));
        let is_sign =
            |it: &String| it.len() == 1 && it.starts_with(|c: char| c.is_ascii_punctuation());
        literals.extend(quoted(&related, &['`', '"', '\'']).into_iter().filter(is_sign));
        if is_about("encod decod entity entities unescap") {
            literals.extend(ENCODED.map(String::from));
        }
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
        let mentioned: Vec<bool> = TOPICS.iter().map(|topic| is_about(topic.words)).collect();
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
            needs_steps: !command.needs.is_empty(),
        }
    }

    pub(crate) fn with_examples(self, examples: &[Case]) -> Self {
        Self { examples: examples.to_vec(), ..self }
    }

    /// Every topic, with whether it is mentioned.
    pub(super) fn topics(&self) -> impl Iterator<Item = (&'static Topic, bool)> {
        TOPICS.iter().zip(self.mentioned.iter().copied())
    }

    /// Whether the topic that has this word is mentioned.
    pub(super) fn mentions(&self, word: &str) -> bool {
        self.topics().any(|(topic, mentioned)| mentioned && has_word(topic.words, word))
    }

    /// Whether characters like `c` are mentioned.
    pub(crate) fn mentions_class(&self, c: char) -> bool {
        self.kinds.contains(&kind(c, &[]))
    }
}

/// With a space between the words of `move_line`, `move-line` and `MoveLine`.
fn spaced(name: &str) -> String {
    let mut words = String::new();
    for c in name.chars() {
        words.extend((c.is_uppercase() && words.ends_with(char::is_lowercase)).then_some(' '));
        words.push(if "_-".contains(c) { ' ' } else { c });
    }
    words
}

/// Whether a word of `prose` starts with one of the `stems`, which spaces separate.
fn has_word(prose: &str, stems: &str) -> bool {
    let mut words = prose.split(|c: char| !c.is_alphabetic() && c != '-');
    words.any(|word| stems.split(' ').any(|stem| word.starts_with(stem)))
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
