//! A few short, ordinary lines in which no word comes twice, so that a reader sees at once what a
//! command took, moved or doubled. What varies is the layout: indentation, empty lines, punctuation
//! and brackets beside the words.

use std::iter::Cycle;
use std::slice::Iter;

use caretcheck_core::{Case, Cursor, Selection, State};
use caretcheck_script::reshape::NEUTRAL_WORDS;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};
use super::placement::{caret_places, cursor_in};
use super::{Hints, Random, swarm};

pub(super) const NAME: &str = "lines";

const OPERATORS: &[&str] = &["=", "+", "-", "*", "/", ".", ",", ":", "==", "->", "::", "&&", "<="];
/// Those that are usually written with no space around them.
const JOINTS: &[&str] = &[".", "->", "::", "/", "="];
const WIDE_WORDS: &[&str] = &["été", "añil", "über", "мир", "çay", "東京", "smør"];
const STOPS: &[&str] = &[",", ".", ";", ":", "!"];
const PAIRS: &[(&str, &str)] = &[("(", ")"), ("(", ")"), ("(", ")"), ("[", "]"), ("\"", "\"")];

pub(super) fn draw(draw: &mut Draw, _: Turn) -> Option<(Case, Provenance)> {
    let comment = draw.material.languages.first().and_then(|language| language.line_comment());
    let text = text(&mut draw.random, draw.hints, comment);
    let mut case = draw.case_in(text)?;
    if draw.hints.mentions_class('(')
        && draw.random.random_bool(0.5)
        && let Some(start) = beside_brackets(draw, &case.start)
    {
        case = draw.case_from(start);
    }
    if draw.random.random_bool(0.3)
        && let Some(start) = whole_lines(draw, &case.start)
    {
        case = draw.case_from(start);
    }
    Some((case, Provenance::Independent))
}

/// `start` with its selection run on from the start of a line to that of another, as people select lines.
fn whole_lines(draw: &Draw, start: &State) -> Option<State> {
    let own = start.primary();
    let is_free = draw.abilities.cursor == Cursor::BetweenCharacters && start.others().is_empty();
    let range = own.anchor.filter(|_| is_free).map(|_| own.range())?;
    let first = range.start
        - start.split_at(range.start).0.chars().rev().take_while(|c| *c != '\n').count();
    let last = range.end + start.split_at(range.end).1.chars().position(|c| c == '\n')? + 1;
    let (anchor, caret) = if own.is_backward() { (last, first) } else { (first, last) };
    start.reselected(Selection::new(anchor, caret), Vec::new()).ok()
}

/// `start` with its lone caret beside a bracket, and if it can be, mostly between two. There a command
/// must choose which pair is meant.
fn beside_brackets(draw: &mut Draw, start: &State) -> Option<State> {
    if start.primary().anchor.is_some() || !start.others().is_empty() {
        return None;
    }
    let is_bracket = |c| "()[]{}".contains(c);
    let weight = |at: &usize| {
        let (behind, ahead) = start.split_at(*at);
        match (behind.ends_with(is_bracket), ahead.starts_with(is_bracket)) {
            (true, true) => 8,
            (behind, ahead) => u32::from(behind || ahead),
        }
    };
    let places = caret_places(start.text(), cursor_in(&start.side, draw.abilities.cursor));
    let caret = places.choose_weighted(&mut draw.random, weight).ok()?;
    start.reselected(Selection::at(*caret), Vec::new()).ok()
}

fn text(random: &mut Random, hints: &Hints, comment: Option<&str>) -> String {
    let lines = *[1, 1, 1, 2, 2, 2, 3, 3, 4, 5].choose(random).unwrap_or(&1);
    let most_items = if lines > 2 { 2 } else { 4 - lines / 2 };
    let words = if random.random_bool(0.08) { WIDE_WORDS } else { NEUTRAL_WORDS };
    let mut writer = Writer { random, hints, comment, words: words.iter().cycle() };
    (0..lines).map(|_| writer.line(most_items)).collect::<Vec<_>>().join("\n")
}

struct Writer<'a> {
    random: &'a mut Random,
    hints: &'a Hints,
    /// What starts a comment in the language of the text.
    comment: Option<&'a str>,
    words: Cycle<Iter<'static, &'static str>>,
}

impl Writer<'_> {
    fn line(&mut self, most_items: usize) -> String {
        if self.random.random_bool(0.16) {
            return self.one_of(&["", "", "", "  "]).into();
        }
        let mut line = self.one_of(&["", "", "", "", "", "  ", "  ", "\t"]).to_owned();
        let commented = if self.hints.mentions("comment") { 0.4 } else { 0.05 };
        if let Some(comment) = self.comment
            && self.random.random_bool(commented)
        {
            line += &format!("{comment} ");
        }
        let count = self.random.random_range(1..=most_items);
        line += &self.items(count, 0);
        if self.random.random_bool(0.08) {
            line.push(' ');
        }
        line
    }

    fn items(&mut self, count: usize, depth: u32) -> String {
        let mut text = String::new();
        for index in 0..count {
            let item = self.item(depth);
            let may_touch = text.ends_with([')', ']']) && item.starts_with(['(', '[']);
            if index > 0 && !(may_touch && self.random.random_bool(0.5)) {
                text += self.one_of(&[" ", " ", " ", " ", " ", " ", " ", "  "]);
            }
            text += &item;
        }
        text
    }

    fn item(&mut self, depth: u32) -> String {
        let bracketed = if self.hints.mentions_class('(') { 0.5 } else { 0.06 };
        if depth < 2 && self.random.random_bool(bracketed / f64::from(2 * depth + 1)) {
            let (open, close) = PAIRS.choose(self.random).unwrap_or(&PAIRS[0]);
            let count = *[0, 1, 1, 1, 2, 2].choose(self.random).unwrap_or(&1);
            let [left, right] = [(); 2].map(|()| self.one_of(&["", "", "", "", "", "", " "]));
            return [open, left, &self.items(count, depth + 1), right, close].concat();
        }
        match self.random.random_range(0..20) {
            0..=1 => self.one_of(OPERATORS).into(),
            2 => [&self.name(), self.one_of(OPERATORS), self.word()].concat(),
            3 | 8 => [&self.name(), self.one_of(JOINTS), self.word()].concat(),
            4 => [self.word(), self.one_of(STOPS)].concat(),
            5..=7 => swarm::fragment(self.random, self.hints).replace('\r', ""),
            _ => self.name(),
        }
    }

    /// A word, or a name of two words.
    fn name(&mut self) -> String {
        let is_about_names = self.hints.mentions_class('A') || self.hints.mentions_class('_');
        let first = self.word();
        if !self.random.random_bool(if is_about_names { 0.3 } else { 0.06 }) {
            return first.into();
        }
        let second = self.word();
        let (initial, rest) = second.split_at(second.chars().next().map_or(0, char::len_utf8));
        let name = match self.one_of(&["", "", "_", "-", "_x_"]) {
            "" => return [first, &initial.to_uppercase(), rest].concat(),
            joint => [first, joint, second].concat(),
        };
        if self.random.random_bool(0.25) { name.to_uppercase() } else { name }
    }

    fn word(&mut self) -> &'static str {
        self.words.next().unwrap_or(&"")
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(self.random).unwrap_or(&"")
    }
}

#[cfg(test)]
mod tests {
    use caretcheck_core::Command;

    use super::*;

    /// Each of `parts` is in one of fifty texts for a command with this docstring.
    #[track_caller]
    fn check(doc: &str, parts: &[&str]) {
        let hints = Hints::of(&Command::new("it", &[], doc).unwrap());
        let mut random = rand::SeedableRng::seed_from_u64(1);
        let texts = [(); 1000].map(|()| text(&mut random, &hints, Some("#")));
        for part in parts {
            assert!(texts.iter().filter(|text| text.contains(part)).count() >= 20, "{part:?}");
        }
        assert!(
            texts.iter().all(|text| text.matches("bee").count() <= 2 && text.chars().count() < 200)
        );
    }

    #[test]
    fn the_layout_varies_and_follows_the_docs() {
        check("", &["ant bee", "\n\n", "\n  ", " \n"]);
        check("Slurp.", &["(ant)", "()", ")(", " )"]);
        check("Comment it out.", &["# ant"]);
        check("Decode it.", &["&"]);
    }
}
