//! Native scans, for what a script would otherwise do one character at a time.

pub(crate) mod objects;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use caretcheck_core::{Buffer, chars, did_you_mean};
use regex::{Regex, RegexBuilder};
use rhai::{Dynamic, Engine, INT};
use rustc_hash::FxHashMap;

use crate::failure::{Fallible, fault};
use crate::handle::{Handle, int, optional};
use crate::meter::Meter;

type Class = fn(char) -> bool;

const CLASSES: [(&str, Class); 10] = [
    ("word", chars::is_word),
    ("space", char::is_whitespace),
    ("blank", |c| c.is_whitespace() && !matches!(c, '\n' | '\r')),
    ("newline", |c| matches!(c, '\n' | '\r')),
    ("letter", char::is_alphabetic),
    ("upper", char::is_uppercase),
    ("lower", char::is_lowercase),
    ("digit", |c| c.is_ascii_digit()),
    ("punctuation", |c| !chars::is_word(c) && !c.is_whitespace()),
    ("bracket", |c| BRACKETS.iter().any(|pair| c == pair.0 || c == pair.1)),
];
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];
/// A script that builds patterns without end must not fill the memory with them.
const CACHED_PATTERNS: usize = 64;
/// A compiled pattern does not tell its size, so these limits are tried in turn, in bytes.
const PATTERN_SIZES: [usize; 2] = [128 << 10, 2 << 20];
const PATTERN_BYTES_PER_OPERATION: usize = 64;

/// A name from [`CLASSES`], or `[…]` as in a regular expression. `!` before it means all others.
struct CharSet {
    members: Members,
    negated: bool,
}

enum Members {
    Named(Class),
    Listed(Rc<Regex>),
}

impl CharSet {
    fn holds(&self, c: char) -> bool {
        let is_member = match &self.members {
            Members::Named(holds) => holds(c),
            Members::Listed(set) => set.is_match(c.encode_utf8(&mut [0; 4])),
        };
        is_member != self.negated
    }
}

struct Pattern {
    regex: Rc<Regex>,
    /// The operations that compiling it counts as.
    cost: u64,
    /// The [`Meter::run`] that last paid for it. Each run does, so the cache changes no verdict.
    paid_in: u64,
}

pub(crate) struct Scans {
    meter: Rc<Meter>,
    patterns: RefCell<FxHashMap<String, Pattern>>,
    /// The text that was last searched. After an edit, a search first copies the buffer.
    searched: RefCell<Arc<str>>,
}

pub(crate) fn register(engine: &mut Engine, meter: &Rc<Meter>) -> Rc<Scans> {
    let shared = Rc::new(Scans {
        meter: meter.clone(),
        patterns: RefCell::default(),
        searched: RefCell::default(),
    });
    type Scan = fn(&Scans, &Buffer, usize, &str) -> Fallible<Dynamic>;
    let named: [(&str, Scan); 4] = [
        ("skip_forward", Scans::skip_forward),
        ("skip_backward", Scans::skip_backward),
        ("search_forward", Scans::search_forward),
        ("search_backward", Scans::search_backward),
    ];
    for (name, scan) in named {
        let scans = shared.clone();
        engine.register_fn(name, move |this: &mut Handle, i: INT, what: &str| {
            scan(&scans, &this.read(), this.position(i)?, what)
        });
    }
    let scans = shared.clone();
    engine.register_fn("matching_bracket", move |this: &mut Handle, i: INT| -> Fallible<Dynamic> {
        Ok(optional(scans.matching_bracket(&this.read(), this.char_position(i)?)))
    });
    shared
}

impl Scans {
    fn skip_forward(&self, buffer: &Buffer, from: usize, class: &str) -> Fallible<Dynamic> {
        Ok(int(from + self.run_length(buffer.chars_after(from), class)?).into())
    }

    fn skip_backward(&self, buffer: &Buffer, from: usize, class: &str) -> Fallible<Dynamic> {
        Ok(int(from - self.run_length(buffer.chars_before(from), class)?).into())
    }

    fn run_length(&self, text: impl Iterator<Item = char>, class: &str) -> Fallible<usize> {
        let set = self.char_set(class)?;
        let length = text.take_while(|c| set.holds(*c)).count();
        self.meter.charge(length);
        Ok(length)
    }

    fn char_set(&self, class: &str) -> Fallible<CharSet> {
        let (name, negated) = class.strip_prefix('!').map_or((class, false), |name| (name, true));
        let members = match CLASSES.iter().find(|(known, _)| *known == name) {
            Some((_, holds)) => Members::Named(*holds),
            None if name.starts_with('[') => Members::Listed(self.pattern(name)?),
            None => {
                let names = CLASSES.map(|(name, _)| name);
                let hint = did_you_mean(name, names);
                return Err(fault(format!(
                    "there is no class `{name}`, only {} and `[…]`{hint}",
                    names.join(", ")
                )));
            }
        };
        Ok(CharSet { members, negated })
    }

    /// The first match that starts at or after `from`.
    fn search_forward(&self, buffer: &Buffer, from: usize, pattern: &str) -> Fallible<Dynamic> {
        let (text, start) = (self.text(buffer), buffer.rope().char_to_byte(from));
        let found = self.pattern(pattern)?.find_at(text, start);
        self.meter.charge(found.map_or(text.len(), |found| found.end()) - start);
        Ok(char_range(buffer, found))
    }

    /// The last match that starts before `from`, of those found in a row from the start of a line.
    fn search_backward(&self, buffer: &Buffer, from: usize, pattern: &str) -> Fallible<Dynamic> {
        let (regex, text, limit) =
            (self.pattern(pattern)?, self.text(buffer), buffer.rope().char_to_byte(from));
        let find_at = |start: usize| {
            let found = regex.find_at(text, start);
            self.meter.charge_copy(found.map_or(text.len(), |found| found.end()) - start);
            found
        };
        let mut reach = 256;
        loop {
            let start = buffer.rope().char_to_byte(buffer.line_start(from.saturating_sub(reach)));
            let next = |last: &regex::Match| {
                let step =
                    if last.is_empty() { text[last.end()..].chars().next()?.len_utf8() } else { 0 };
                find_at(last.end() + step)
            };
            let matches = std::iter::successors(find_at(start), next);
            let found = matches.take_while(|found| found.start() < limit).last();
            self.meter.charge(limit - start);
            if found.is_some() || start == 0 {
                return Ok(char_range(buffer, found));
            }
            reach *= 4;
        }
    }

    /// Counts only brackets of the same kind, and knows nothing of strings or comments.
    fn matching_bracket(&self, buffer: &Buffer, at: usize) -> Option<usize> {
        let bracket = buffer.char_at(at);
        let (open, close) =
            BRACKETS.into_iter().find(|pair| bracket == pair.0 || bracket == pair.1)?;
        let forward = bracket == open;
        let mut text = if forward {
            buffer.rope().chars_at(at)
        } else {
            buffer.rope().chars_at(at + 1).reversed()
        };
        let mut depth = 0;
        let distance = text.position(|c| {
            depth += i64::from(c == open) - i64::from(c == close);
            depth == 0
        });
        self.meter.charge(distance.unwrap_or(buffer.len_chars()));
        distance.map(|distance| if forward { at + distance } else { at - distance })
    }

    fn text<'a>(&self, buffer: &'a Buffer) -> &'a str {
        if !Arc::ptr_eq(&self.searched.replace(buffer.text().clone()), buffer.text()) {
            self.meter.charge_copy(buffer.len_chars());
        }
        buffer.text()
    }

    fn pattern(&self, pattern: &str) -> Fallible<Rc<Regex>> {
        let mut patterns = self.patterns.borrow_mut();
        let run = self.meter.run();
        if let Some(known) = patterns.get_mut(pattern) {
            if std::mem::replace(&mut known.paid_in, run) != run {
                self.meter.spend(known.cost);
            }
            return Ok(known.regex.clone());
        }
        let (built, cost) = compile(pattern);
        self.meter.spend(cost);
        let regex = Rc::new(built.map_err(|error| fault(error.to_string()))?);
        if patterns.len() == CACHED_PATTERNS {
            patterns.retain(|_, known| known.paid_in == run);
        }
        if patterns.len() == CACHED_PATTERNS {
            patterns.clear();
        }
        patterns.insert(pattern.to_owned(), Pattern { regex: regex.clone(), cost, paid_in: run });
        Ok(regex)
    }
}

/// Also gives the operations that this counts as.
fn compile(pattern: &str) -> (Result<Regex, regex::Error>, u64) {
    let build = |size: usize| {
        let built = RegexBuilder::new(pattern).multi_line(true).crlf(true).size_limit(size).build();
        (built, (size / PATTERN_BYTES_PER_OPERATION + 8 * pattern.len()) as u64)
    };
    let [usual, largest] = PATTERN_SIZES;
    match build(usual) {
        (Err(regex::Error::CompiledTooBig(_)), _) => build(largest),
        other => other,
    }
}

fn char_range(buffer: &Buffer, found: Option<regex::Match>) -> Dynamic {
    let position = |byte| int(buffer.rope().byte_to_char(byte));
    found.map_or(Dynamic::UNIT, |found| {
        Dynamic::from(position(found.start())..position(found.end()))
    })
}
