//! The shape of a text: its kinds of character, runs and lines, whatever the letters.

use std::ops::Range;

use caretcheck_core::{State, chars};

/// Stands for the ends of the buffer.
pub(crate) const EDGE: char = '\u{10ffff}';

/// The kind of a character, as finely as commands tend to tell them apart.
pub(crate) fn kind(c: char, special: &[char]) -> u32 {
    u32::from(match c {
        _ if special.contains(&c) => c,
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0' | ' ' | '\t' | '\n' | '\r' | '_' | '"' | '\'' | '\\' | ',' | '-' | EDGE => c,
        '1'..='9' => '1',
        '(' | '[' | '{' => '(',
        ')' | ']' | '}' => ')',
        '.' | '!' | '?' => '.',
        _ if c.is_ascii() => '*',
        _ if c.is_whitespace() => '\u{a0}',
        _ if chars::is_mark(c) => '\u{301}',
        _ if c.to_uppercase().len() + c.to_lowercase().len() > 2 => 'ß',
        _ if c.is_alphabetic() => 'é',
        _ => '🙂',
    })
}

/// The [`coarse`] kind of whatever is neither white space nor part of a word.
pub(crate) const PUNCTUATION: u8 = 4;

pub(crate) fn coarse(c: char) -> u8 {
    match c {
        EDGE => 0,
        '\n' | '\r' => 1,
        _ if c.is_whitespace() => 2,
        _ if chars::is_word(c) => 3,
        _ => PUNCTUATION,
    }
}

/// The coarse kinds of the first few runs of like characters: `ab  (` is word, blank, punctuation.
pub(crate) fn runs<'a>(text: impl Iterator<Item = &'a char>, count: usize) -> u32 {
    let mut previous = None;
    let kinds = text.map(|c| coarse(*c)).filter(|kind| previous.replace(*kind) != Some(*kind));
    kinds.take(count).fold(1, |all, kind| all << 3 | u32::from(kind))
}

/// 0 when empty, 1 when blank, else 2.
pub(crate) fn fill(text: &[char]) -> u8 {
    u8::from(!text.is_empty()) + u8::from(text.iter().any(|c| !c.is_whitespace()))
}

pub(crate) struct Text(pub Vec<char>);

impl Text {
    pub(crate) fn of(state: &State) -> Self {
        Self(state.text().chars().collect())
    }

    pub(crate) fn at(&self, position: usize, offset: isize) -> char {
        position.checked_add_signed(offset).and_then(|at| self.0.get(at)).copied().unwrap_or(EDGE)
    }

    /// Without its line end.
    pub(crate) fn line(&self, position: usize) -> Range<usize> {
        let start = self.0[..position].iter().rposition(|c| *c == '\n').map_or(0, |at| at + 1);
        start
            ..self.0[position..]
                .iter()
                .position(|c| matches!(c, '\n' | '\r'))
                .map_or(self.0.len(), |at| position + at)
    }

    /// Empty, blank or not; how it is indented; whether white space trails; and how it ends.
    pub(crate) fn line_shape(&self, position: usize) -> (u8, char, bool, char) {
        let line = self.line(position);
        let (chars, ending) = (&self.0[line.clone()], self.at(line.end, 0));

        let indent = chars.first().copied().filter(|c| matches!(c, ' ' | '\t')).unwrap_or('a');
        (
            fill(chars),
            indent,
            fill(chars) == 2 && chars.last().is_some_and(|c| c.is_whitespace()),
            ending,
        )
    }
}
