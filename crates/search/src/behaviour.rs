//! Describes what happened in a run, as a coarse class and as many fine features.
//!
//! Two runs of one class did the same thing in the same kind of place. Features say how they still
//! differ: a set of cases that covers every feature shows most of what a command does.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use caretcheck_core::{CLIPBOARD, COMMAND_LOOP, Difference, MODE, State, Value};
use rustc_hash::FxHasher;

use crate::generate::{Hints, Provenance};
use crate::observation::Observation;
use crate::outline::{Outline, joins_clipboard};
use crate::shape::{EDGE, PUNCTUATION, Text, coarse, fill, kind, runs};

#[derive(Debug, Clone)]
pub(crate) struct Behaviour {
    pub class: u64,
    /// Its class, whatever lines it reached.
    pub visible_class: u64,
    /// Sorted, each once.
    pub features: Vec<Feature>,
    /// What is added to the size of its case, since a reader could tell little from it.
    pub surcharge: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Feature {
    id: u32,
    /// How much it is worth to have a case that shows it.
    pub worth: u16,
}

// What features are worth. Only the ratios matter.
const ESSENTIAL: f32 = 60.0;
const MAJOR: f32 = 30.0;
const NOTABLE: f32 = 20.0;
const USEFUL: f32 = 11.0;
const MINOR: f32 = 7.0;
const SLIGHT: f32 = 4.0;
const FAINT: f32 = 2.0;
// Factors: for characters that the documentation mentions; for each odd one in a row that it does
// not; and for a run in which the command did nothing.
const MENTIONED: f32 = 2.5;
const UNMENTIONED: f32 = 0.3;
const IDLE: f32 = 0.5;

/// The characters of a long span that are looked at, from each end.
const SPAN_ENDS: usize = 24;
const RECOGNISABLE: usize = 12;
/// As much as twenty more characters.
const ODD_TEXT: u32 = 200;

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Describer<'a> {
    hints: &'a Hints,
    features: Vec<Feature>,
    /// Whether the command did anything. What it passes over counts for more than what it ignores.
    acted: bool,
    /// An editor looks after line ends and graphemes itself, so a few cases are enough for those.
    in_editor: bool,
    surcharge: u32,
}

impl Describer<'_> {
    fn add(&mut self, worth: f32, what: impl Hash) {
        let worth = if self.acted { worth } else { worth * IDLE };
        self.features.push(Feature {
            id: (hash((self.acted, what)) >> 20) as u32,
            worth: (worth * 10.0) as u16,
        });
    }

    /// Characters in a row at some place. They count for more when the documentation mentions them.
    fn add_chars(&mut self, worth: f32, place: &str, row: &[char]) {
        let mentioned = row.iter().filter(|c| self.hints.mentions_class(**c)).count();
        let kinds =
            row.iter().fold(0u64, |all, c| all << 21 | u64::from(kind(*c, &self.hints.special)));
        let exotic = row
            .iter()
            .filter(|c| {
                !matches!(**c, 'a'..='z' | ' ' | '\n' | EDGE) && !self.hints.mentions_class(**c)
            })
            .count();
        let is_foreign = |c: &char| (!c.is_ascii() && *c != EDGE) || *c == '\r';
        let worth = if self.in_editor && row.iter().any(is_foreign) {
            worth * UNMENTIONED * UNMENTIONED
        } else if exotic > 0 && row.len() > 1 {
            worth * UNMENTIONED.powi(exotic as i32)
        } else {
            worth
        };
        self.add(if mentioned > 0 { worth * MENTIONED } else { worth }, (place, row.len(), kinds));
    }

    fn add_surroundings(&mut self, place: [&str; 3], text: &Text, position: usize) {
        let [behind, ahead] = [text.at(position, -1), text.at(position, 0)];
        self.add_chars(USEFUL, place[0], &[behind]);
        self.add_chars(USEFUL, place[1], &[ahead]);
        self.add_chars(SLIGHT, place[2], &[behind, ahead]);
        self.add(USEFUL, (place[2], coarse(behind), coarse(ahead)));
        self.add(
            SLIGHT,
            (
                place[2],
                coarse(text.at(position, -2)),
                coarse(behind),
                coarse(ahead),
                coarse(text.at(position, 1)),
            ),
        );
    }

    /// What the command passed over or changed, with one character more on each side.
    fn add_span(&mut self, text: &Text, span: Range<usize>) {
        let near_end = |at: &usize| at - span.start < SPAN_ENDS || span.end - at < SPAN_ENDS;
        for at in (span.start..=span.end).filter(near_end) {
            let [a, b, c] = [-1, 0, 1].map(|offset| text.at(at, offset));
            self.add_chars(MINOR, "pair", &[a, b]);
            if at < span.end {
                self.add_chars(NOTABLE, "inside", &[b]);
                self.add_chars(FAINT, "triple", &[a, b, c]);
            }
        }
        let inside = &text.0[span.clone()];
        let depths = inside.iter().scan(0i32, |depth, c| {
            *depth +=
                i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
            Some(*depth)
        });
        let (low, high, last) = depths
            .fold((0, 0, 0), |(low, high, _), depth| (depth.min(low), depth.max(high), depth));
        let brackets = if self.hints.mentions_class('(') { NOTABLE } else { FAINT };
        self.add(brackets, ("nesting", low.max(-2), high.min(3), last.signum()));
        self.add(NOTABLE, ("lines", inside.iter().filter(|c| **c == '\n').count().min(3)));
        self.add(MINOR, ("length", inside.len().min(3)));
        self.add(MINOR, ("runs", runs(inside.iter(), 4)));
        self.add(MINOR, ("runs ahead", runs(text.0[span.end..].iter(), 3)));
        self.add(MINOR, ("runs behind", runs(text.0[..span.start].iter().rev(), 3)));
    }

    /// What a run in an editor did as a whole, alone and with each thing that may have decided it.
    /// A rare outline then has a case of its own, and so has each pair of count and selection.
    fn add_outline(&mut self, seen: &Observation, text: &Text, span: &Range<usize>) {
        let Some(outline) = Outline::of(seen) else { return };
        let (before, caret) = (seen.before(), seen.before().caret());
        let selected = before.primary().anchor.map(|_| {
            (before.side.get(MODE), before.slice(before.primary().range()).contains('\n'))
        });
        let count = seen.step().args().iter().find_map(Value::as_int).filter(|n| *n != 1);
        let count = count.map(i128::signum);
        self.add(ESSENTIAL, outline);
        if self.surcharge == 0 {
            outline.harms().into_iter().enumerate().for_each(|it| self.add(ESSENTIAL * 3.0, it));
        }
        // Packages often take bytes for characters.
        let line_start = text.line(caret).start;
        let has_wide = |part: &[char]| part.iter().any(|c| !c.is_ascii() && c.is_alphabetic());
        let places = [&text.0[line_start..caret.max(line_start)], &text.0[span.clone()]];
        for (place, _) in places.into_iter().enumerate().filter(|(_, part)| has_wide(part)) {
            self.add(if self.acted { ESSENTIAL * 2.0 } else { FAINT }, ("multibyte", place));
        }
        self.add(ESSENTIAL, ("given", selected, count, seen.outcome().is_signal()));
        self.add(NOTABLE, (outline, selected.is_some(), count));
        if selected.is_none() {
            self.add_ordinary_use(seen, text, span);
        }
        if selected.is_some() || count.is_some() {
            return;
        }
        // The plain call is the one that docs speak of, so its edges are worth the most.
        let (behind, ahead) = (text.at(caret, -1), text.at(caret, 0));
        let line = text.line(caret);
        let place = |at: usize| {
            let own = text.line(at);
            (fill(&text.0[own.start..at]), fill(&text.0[at..own.end.max(at)]))
        };
        self.add(MAJOR, ("place", place(caret), line.start == 0, line.end == text.0.len()));
        self.add(MAJOR, ("reach", place(span.start), place(span.end), outline));
        self.add(NOTABLE, ("between", coarse(behind), coarse(ahead), outline));
        if [behind, ahead].iter().all(|c| coarse(*c) == PUNCTUATION) {
            self.add_chars(NOTABLE, "between signs", &[behind, ahead]);
        }
        if self.hints.mentions_class('(') && self.surcharge == 0 {
            let brackets = [behind, ahead].map(|c| ("([{".contains(c), ")]}".contains(c)));
            self.add(ESSENTIAL * 2.0, ("brackets beside", brackets));
        }
    }

    /// A use on plain words, from each place in a line and with a small count. Odd characters show more
    /// features, and would crowd out these cases, which are the commonest and the easiest to judge.
    fn add_ordinary_use(&mut self, seen: &Observation, text: &Text, span: &Range<usize>) {
        let caret = seen.before().caret();
        let line = text.line(caret);
        let is_plain = |c: &char| matches!(c, 'a'..='z' | ' ' | '\t' | '\n');
        let is_ordinary = self.acted
            && self.surcharge == 0
            && text.at(caret, 0).is_ascii_lowercase()
            && text.0[line.start.min(span.start)..line.end.max(span.end)].iter().all(is_plain);
        if !is_ordinary {
            return;
        }
        let has_gap = |part: &[char]| part.windows(2).any(|it| it[0] > ' ' && it[1] <= ' ');
        let (is_first, is_last) =
            (!has_gap(&text.0[line.start..caret]), !has_gap(&text.0[caret..line.end]));
        match seen.step().args().iter().find_map(Value::as_int) {
            None | Some(1) if !(is_first && is_last) => {
                let is_indented = text.0[line.start].is_whitespace();
                self.add(ESSENTIAL * 2.0, ("ordinary", is_first, is_last, is_indented));
            }
            Some(2 | 3) if !is_last && span.end < text.0.len() => {
                self.add(ESSENTIAL * 2.0, ("ordinary count", text.at(caret, 1) > ' '));
            }
            _ => {}
        }
    }

    fn add_lines(&mut self, text: &Text, caret: usize, span: &Range<usize>) {
        let worth = if self.hints.mentions_class('\n') { USEFUL } else { USEFUL / 4.0 };
        let line = text.line(caret);
        let next = text.0[line.end..]
            .iter()
            .position(|c| *c == '\n')
            .map(|at| text.line_shape(line.end + at + 1));
        let previous = line
            .start
            .checked_sub(1)
            .map(|at| text.line_shape(at - usize::from(text.at(at, -1) == '\r')));
        let (own, fill_of) = (text.line_shape(caret), |shape: Option<(u8, char, bool, char)>| {
            shape.map(|shape| shape.0)
        });
        self.add(worth, ("line", own));
        self.add(worth / 2.0, ("next line", next));
        self.add(worth / 2.0, ("previous line", previous));
        self.add(worth, ("neighbours", fill_of(previous), own.0, fill_of(next)));
        self.add(worth / 2.0, ("last line", text.line_shape(span.end)));
        let (behind, ahead) = (&text.0[line.start..caret], &text.0[caret..line.end]);
        self.add(worth, ("column", fill(behind), fill(ahead), own.1));
        self.add(USEFUL, ("rest of line", fill(ahead), own.3));
        self.add(USEFUL, ("line so far", runs(behind.iter(), 3), behind.contains(&'\t')));
        // The lines that were passed or reached, each against the caret's column.
        let starts =
            (span.start..span.end).filter(|at| text.0[*at] == '\n').map(|at| text.line(at + 1));
        let passed = starts.take(3).fold(1u32, |all, line| {
            all << 3
                | u32::from(fill(&text.0[line.clone()])) << 1
                | u32::from(line.len() < behind.len())
        });
        self.add(worth, ("lines passed", passed));
    }
}

/// How a run changed the text and the primary selection, whatever the characters.
fn effect(
    seen: &Observation,
    before: &State,
    after: &State,
    change: &Difference,
) -> impl Hash + Copy + use<> {
    let shape = |state: &State| state.primary().anchor.map(|anchor| state.caret().cmp(&anchor));
    let edit = (
        !change.removed.is_empty(),
        !change.inserted.is_empty(),
        after.len_chars().cmp(&before.len_chars()),
    );
    let reselected = (before.primary().anchor != after.primary().anchor).then(|| shape(after));
    (
        seen.outcome().is_signal(),
        edit,
        after.caret().cmp(&before.caret()),
        reselected,
        before.side != after.side,
    )
}

/// A package's documentation seldom says what becomes of such a text.
fn is_odd(state: &State, hints: &Hints) -> bool {
    let is_stray = |c: char| c == '\r' || !c.is_ascii() && !c.is_alphabetic();
    state.text().contains(|c| is_stray(c) && !hints.mentions_class(c))
        || !state.syntax().is_balanced(state.text())
}

fn argument_kind(value: &Value, len: usize, hints: &Hints) -> u64 {
    match value {
        Value::Int(n) if *n > i128::from(u16::MAX) => 9,
        Value::Int(n) if *n > 3 && *n > len as i128 => 8,
        Value::Int(n) => hash((*n).clamp(-2, 3)),
        Value::Text(text) if hints.choices.contains(text) => hash(text),
        Value::Text(text) => hash((
            text.chars().count().min(2),
            text.chars().next().map(|c| kind(c, &hints.special)),
            text.contains('\n'),
        )),
        other => hash(other),
    }
}

/// Describes the last step. None when it left no state. The lines reached are part of its class
/// only `in_process`, where every case is tracked, since one behaviour must not have two classes.
/// Unless it `is_fine`, it has the same class but only the features that cost next to nothing.
pub(crate) fn describe(
    seen: &Observation,
    provenance: Provenance,
    hints: &Hints,
    in_process: bool,
    is_fine: bool,
) -> Option<Behaviour> {
    let (before, after) = (seen.before(), seen.after()?);
    let change = Difference::between(before.text(), after.text());
    let effect = effect(seen, before, after, &change);
    let (old, new, caret) = (Text::of(before), Text::of(after), before.caret());
    let acted = !before.same_text_and_selections(after) || before.side != after.side;
    let (features, in_editor) = (Vec::with_capacity(128), !in_process);
    let surcharge = if in_editor && is_odd(before, hints) { ODD_TEXT } else { 0 };
    let mut describer = Describer { hints, features, acted, in_editor, surcharge };
    let hits = &seen.trace().hits;
    let path = hits.iter().fold(0, |path, hit| hash((path, hit.site)));
    describer.add(ESSENTIAL, effect);
    for hit in hits {
        describer
            .features
            .push(Feature { id: hash(hit.site) as u32, worth: (MAJOR * 10.0) as u16 });
    }
    if !(seen.is_plain() || hints.needs_steps && before.others().is_empty()) {
        // A longer case is worth reading only for what no plain one can show.
        let several_carets = !before.others().is_empty();
        if several_carets {
            describer.add(MAJOR, ("carets", after.others().len() < before.others().len()));
        }
        if let Some(joined) = joins_clipboard(seen) {
            describer.add(ESSENTIAL * 4.0, ("twice", joined));
        }
        // Worth nothing to read, but a new kind of state is one to grow sequences from.
        let start = &seen.trace().start;
        let keys =
            before.side.changed_since(&start.side).iter().fold(0, |all, (key, _)| hash((all, key)));
        let selection = before.primary().anchor.map(|anchor| caret.cmp(&anchor));
        describer.add(0.0, ("reached", before.same_text(start), keys, selection, old.0.is_empty()));
        return Some(describer.finish(hash((effect, several_carets)), 0));
    }
    let context = |text: &Text, at| (coarse(text.at(at, -1)), coarse(text.at(at, 0)));
    let class = hash((effect, context(&old, caret), context(&new, after.caret())));
    let class_path = if in_process { path } else { 0 };
    describer.add(USEFUL, path);
    if !is_fine {
        return Some(describer.finish(class, class_path));
    }
    // Neighbouring places are the two sides of a branch, or a loop's test and its body.
    for pair in hits.windows(2).filter(|pair| pair[0].times != pair[1].times || pair[1].times > 1) {
        describer
            .add(MINOR, (pair[0].site, pair[1].site, pair[0].times.min(3), pair[1].times.min(3)));
    }

    let mut span = caret..caret;
    let mut cover =
        |range: Range<usize>| span = span.start.min(range.start)..span.end.max(range.end);
    if before.same_text(after) {
        let kept_anchor = before.primary().anchor == after.primary().anchor;
        cover(if kept_anchor { after.caret()..after.caret() } else { after.primary().range() });
    } else {
        cover(change.old_range());
        for (place, text) in [("removed", change.removed), ("inserted", change.inserted)] {
            text.chars().take(SPAN_ENDS).for_each(|c| describer.add_chars(USEFUL, place, &[c]));
        }
    }
    if !acted {
        // Nothing shows how far the command looked, and its line is the likeliest.
        cover(old.line(caret));
    }
    describer.add_surroundings(["behind", "ahead", "start"], &old, caret);
    if acted {
        describer.add_surroundings(["behind first", "first", "from"], &old, span.start);
        describer.add_surroundings(["last", "after last", "to"], &old, span.end);
        describer.add_surroundings(
            ["behind landing", "ahead of landing", "landing"],
            &new,
            after.caret(),
        );
    }
    describer.add_lines(&old, caret, &span);
    describer.add_span(&old, span.clone());
    if !in_process {
        describer.add_outline(seen, &old, &span);
    }

    let selection = before.primary().anchor.map(|anchor| caret.cmp(&anchor));
    describer.add(if hints.reads_selection { ESSENTIAL } else { USEFUL }, ("selection", selection));
    if let Some(anchor) = before.primary().anchor.filter(|_| hints.reads_selection) {
        let range = before.primary().range();
        let ends = [range.start, range.end]
            .map(|at| (coarse(old.at(at, -1)).min(2), coarse(old.at(at, 0)).min(2)));
        describer.add(USEFUL, ("selection ends", ends, anchor < caret));
    }
    let edges = (span.start == 0, span.end == old.0.len(), old.0.is_empty());
    describer.add(MAJOR, ("edges", edges));
    // The outline has the mode, and a clipboard matters only to a command that pastes it.
    let matters = |(key, value): &(&str, &Value)| match *key {
        MODE | COMMAND_LOOP => in_process,
        CLIPBOARD => {
            let pasted =
                |text: &str| !text.trim().is_empty() && change.inserted.contains(text.trim());
            in_process || value.as_text().is_some_and(pasted)
        }
        _ => true,
    };
    let side = seen.case().start.side.iter().filter(matters).map(|(_, value)| value);
    let values = seen.step().args().iter().chain(side);
    let arguments: Vec<u64> =
        values.map(|value| argument_kind(value, old.0.len(), hints)).collect();
    for argument in arguments.iter().enumerate() {
        describer.add(MAJOR, ("argument", argument));
        describer.add(USEFUL, (argument, edges, effect));
        describer.add(SLIGHT, (argument, path));
    }
    for (key, value) in after.side.changed_since(&before.side).iter() {
        let shape = value
            .as_text()
            .map(|text| runs(text.chars().take(SPAN_ENDS).collect::<Vec<_>>().iter(), 3));
        describer.add(USEFUL, ("side", key, shape));
    }
    // Whoever gives their own text expects to recognise it in a good share of the cases.
    if provenance == Provenance::Own && old.0.len() >= RECOGNISABLE {
        describer.add(ESSENTIAL * 4.0, ("own text", context(&old, caret)));
    }
    Some(describer.finish(class, class_path))
}

impl Describer<'_> {
    fn finish(mut self, visible_class: u64, path: u64) -> Behaviour {
        self.features.sort_unstable();
        self.features.dedup();
        let class = hash((visible_class, path));
        Behaviour { class, visible_class, features: self.features, surcharge: self.surcharge }
    }
}
