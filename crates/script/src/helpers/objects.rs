//! Scans that find the bounds of text objects. Each goes either way, and reads only as far as it must.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use caretcheck_core::Buffer;
use regex::Regex;
use rhai::{Dynamic, Engine, INT};

use super::{BRACKETS, CharSet, Scans};
use crate::failure::{Fallible, fault};
use crate::handle::{Handle, int, optional};

/// Scripts write it as 1 or -1.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Forward,
    Backward,
}

impl Way {
    fn of(sign: INT) -> Fallible<Self> {
        match sign {
            1 => Ok(Self::Forward),
            -1 => Ok(Self::Backward),
            _ => Err(fault(format!("a way is 1 for forward or -1 for backward, not {sign}"))),
        }
    }
}

pub(crate) fn register(engine: &mut Engine, scans: &Rc<Scans>) {
    type Scan = fn(&Scans, &Buffer, usize, Way, &str) -> Fallible<Dynamic>;
    let named: [(&str, Scan); 4] = [
        ("skip_graphemes", |scans, buffer, from, way, class| {
            Ok(int(scans.skip_graphemes(buffer, from, way, &scans.char_set(class)?)).into())
        }),
        ("nearest_run", |scans, buffer, from, way, class| {
            Ok(optional_range(scans.nearest_run(buffer, from, way, scans.char_set(class)?)))
        }),
        ("nearest_match", |scans, buffer, from, way, pattern| {
            Ok(optional_range(scans.nearest_match(buffer, from, way, &*scans.pattern(pattern)?)))
        }),
        ("unmatched_bracket", |scans, buffer, from, way, ignored| {
            let ignored = (!ignored.is_empty()).then(|| scans.pattern(ignored)).transpose()?;
            Ok(optional(scans.unmatched_bracket(buffer, from, way, ignored.as_deref())))
        }),
    ];
    for (name, scan) in named {
        let scans = scans.clone();
        engine.register_fn(name, move |this: &mut Handle, i: INT, way: INT, what: &str| {
            scan(&scans, &this.read(), this.position(i)?, Way::of(way)?, what)
        });
    }
}

impl Scans {
    /// Passes the graphemes whose first char is in `set`.
    fn skip_graphemes(&self, buffer: &Buffer, from: usize, way: Way, set: &CharSet) -> usize {
        let outsider = chars_from(buffer, from, way)
            .find(|(at, c)| !set.holds(*c) && is_boundary(buffer, *at))
            .map(|(at, _)| at);
        let stop = match (way, outsider) {
            (Way::Forward, outsider) => outsider.unwrap_or(buffer.len_chars()),
            (Way::Backward, None) => 0,
            (Way::Backward, Some(at)) => {
                (at + 1..from).find(|end| is_boundary(buffer, *end)).unwrap_or(from)
            }
        };
        self.meter.charge(stop.abs_diff(from));
        stop
    }

    /// The first run of graphemes in `set` that ends after `from`, or the last that starts before it.
    fn nearest_run(
        &self,
        buffer: &Buffer,
        from: usize,
        way: Way,
        set: CharSet,
    ) -> Option<Range<usize>> {
        let from = match way {
            _ if is_boundary(buffer, from) => from,
            Way::Forward => buffer.prev_grapheme(from),
            Way::Backward => buffer.next_grapheme(from),
        };
        let member = chars_from(buffer, from, way)
            .find(|(at, c)| set.holds(*c) && is_boundary(buffer, *at))
            .map(|(at, _)| at);
        self.meter.charge(member.map_or(buffer.len_chars(), |at| at.abs_diff(from)));
        let edge = |way| member.map(|at| self.skip_graphemes(buffer, at, way, &set));
        Some(edge(Way::Backward)?..edge(Way::Forward)?)
    }

    /// The first match that ends after `from`, or the last that starts before it.
    fn nearest_match(
        &self,
        buffer: &Buffer,
        from: usize,
        way: Way,
        regex: &Regex,
    ) -> Option<Range<usize>> {
        let line = buffer.line_of(from);
        let matches = |line| self.matches_in_line(buffer, line, regex);
        let is_whole =
            |m: &Range<usize>| is_boundary(buffer, m.start) && is_boundary(buffer, m.end);
        match way {
            Way::Forward => {
                (line..buffer.len_lines()).flat_map(matches).find(|m| m.end > from && is_whole(m))
            }
            Way::Backward => (0..=line).flat_map(matches).rfind(|m| m.start < from && is_whole(m)),
        }
    }

    /// The matches found in a row in one line, which is searched without its line break.
    fn matches_in_line(&self, buffer: &Buffer, line: usize, regex: &Regex) -> Vec<Range<usize>> {
        let whole: Cow<str> = buffer.rope().line(line).into();
        let text = whole.strip_suffix("\r\n").or(whole.strip_suffix('\n')).unwrap_or(&whole);
        let (mut byte, mut position) = (0, buffer.rope().line_to_char(line));
        let mut advance = |to: usize| {
            position += text[byte..to].chars().count();
            byte = to;
            position
        };
        let matches: Vec<_> = regex
            .find_iter(text)
            .map(|found| advance(found.start())..advance(found.end()))
            .collect();
        self.meter.charge(text.len() + 16 * (1 + matches.len()));
        matches
    }

    /// The first bracket that closes, as seen going `way`, what was not opened on the way there.
    fn unmatched_bracket(
        &self,
        buffer: &Buffer,
        from: usize,
        way: Way,
        ignored: Option<&Regex>,
    ) -> Option<usize> {
        let (mut depth, mut searched_line, mut hidden) = (0, None, Vec::new());
        let found = chars_from(buffer, from, way).find(|&(at, c)| {
            let Some(pair) = BRACKETS.iter().find(|pair| c == pair.0 || c == pair.1) else {
                return false;
            };
            if let Some(regex) = ignored {
                let line = buffer.line_of(at);
                if searched_line.replace(line) != Some(line) {
                    hidden = self.matches_in_line(buffer, line, regex);
                }
                let next = hidden.partition_point(|range| range.end <= at);
                if hidden.get(next).is_some_and(|range| range.contains(&at)) {
                    return false;
                }
            }
            depth += if (c == pair.0) == (way == Way::Forward) { 1 } else { -1 };
            depth < 0
        });
        self.meter.charge(found.map_or(buffer.len_chars(), |(at, _)| at.abs_diff(from)));
        found.map(|(at, _)| at)
    }
}

/// The chars on one side of `from`, nearest first, each with its position.
fn chars_from(buffer: &Buffer, from: usize, way: Way) -> impl Iterator<Item = (usize, char)> {
    let mut ahead = (way == Way::Forward).then(|| buffer.chars_after(from));
    let mut behind = (way == Way::Backward).then(|| buffer.chars_before(from));
    (0..).map_while(move |passed| match &mut ahead {
        Some(ahead) => ahead.next().map(|c| (from + passed, c)),
        None => behind.as_mut()?.next().map(|c| (from - passed - 1, c)),
    })
}

/// Whether no grapheme lies across `at`.
fn is_boundary(buffer: &Buffer, at: usize) -> bool {
    at == 0 || buffer.next_grapheme(at - 1) == at
}

fn optional_range(range: Option<Range<usize>>) -> Dynamic {
    range.map_or(Dynamic::UNIT, |range| Dynamic::from(int(range.start)..int(range.end)))
}
