//! Changes to a whole state, with which laws say what a second run should start from and give.

use caretcheck_core::{Difference, Selection, State, chars};

/// Lines far enough away that no local command should see them.
const PADDING: &str = "far\n\n";
const PADDING_AFTER: &str = "\n\nfar";
/// Two paragraphs for each side. A command may reach the inner one, but has no business with the outer.
pub(crate) const FAR_BEFORE: [&str; 2] = ["Far up.\n\n", "Near it. Or so.\nAnd on.\n\n"];
pub(crate) const FAR_AFTER: [&str; 2] = ["\n\nNear it. Or so.\nAnd on.", "\n\nFar down."];
/// From an ASCII letter to its full-width form.
const TO_WIDE: u32 = 0xfee0;
/// ASCII letters, and letters of the same case that take two or three bytes.
const LETTERS: [(char, char); 6] =
    [('a', 'à'), ('A', 'À'), ('e', 'ế'), ('E', 'Ế'), ('o', 'ö'), ('O', 'Ö')];
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
/// Words that mean nothing to any command, so that generated texts can be respelt.
pub const NEUTRAL_WORDS: &[&str] =
    &["ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen", "ibis", "jay", "koi", "lark", "mole"];
/// Signs that are no part of a word, and that mean something in patterns or replacements.
const SIGNS: &str = "&%^~@!=|*()[]{}";

type Reshape = fn(&State) -> State;

/// By the names that conditions call them.
pub(crate) const RESHAPES: [(&str, Reshape); 11] = [
    ("with_crlf", with_crlf),
    ("with_lf", with_lf),
    ("with_multibyte", with_multibyte),
    ("with_ascii", with_ascii),
    ("mirrored", mirrored),
    ("padded", padded),
    ("surrounded", surrounded),
    ("with_narrow", with_narrow),
    ("with_plain_signs", with_plain_signs),
    ("condensed", condensed),
    ("undoubled", undoubled),
];

/// Replaces each char by what `change` writes for it, given the chars around it. Positions follow.
fn map_chars(
    state: &State,
    change: impl Fn(Option<char>, char, Option<char>, &mut Vec<char>),
) -> State {
    let old: Vec<char> = state.text().chars().collect();
    let (mut new, mut places) = (Vec::new(), vec![0]);
    for (i, c) in old.iter().enumerate() {
        change(i.checked_sub(1).map(|i| old[i]), *c, old.get(i + 1).copied(), &mut new);
        places.push(new.len());
    }
    rewritten(state, new.into_iter().collect(), |position| places[position])
}

/// Every caller maps positions into its new text, so the fallback is never taken.
fn rewritten(state: &State, text: String, moved: impl Fn(usize) -> usize) -> State {
    state.rewritten(text, moved).unwrap_or_else(|_| state.clone())
}

pub fn with_crlf(state: &State) -> State {
    map_chars(state, |previous, c, _, out| {
        out.extend((c == '\n' && previous != Some('\r')).then_some('\r'));
        out.push(c);
    })
}

/// A position inside a CRLF, or a stray CR, stays visible: only whole, unsplit pairs become LF.
pub fn with_lf(state: &State) -> State {
    let splits = |position: usize| matches!(state.split_at(position), (a, b) if a.ends_with('\r') && b.starts_with('\n'));
    if state.selections().any(|s| splits(s.range().start) || splits(s.range().end)) {
        return state.clone();
    }
    map_chars(state, |_, c, next, out| out.extend((c != '\r' || next != Some('\n')).then_some(c)))
}

pub fn with_multibyte(state: &State) -> State {
    map_chars(state, |_, c, _, out| {
        out.push(LETTERS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1))
    })
}

pub fn with_ascii(state: &State) -> State {
    map_chars(state, |_, c, _, out| {
        out.push(LETTERS.iter().find(|pair| pair.1 == c).map_or(c, |pair| pair.0))
    })
}

/// Changes the letters of each neutral word, and of each of one or two letters other than a keyword, an escape, a tag or the
/// prefix of a string. A command may know a longer word, such as `true`.
fn in_short_words(state: &State, change: impl Fn(char) -> char) -> State {
    const KEYWORDS: [&str; 12] =
        ["do", "or", "as", "of", "on", "no", "if", "fi", "in", "is", "fn", "eq"];
    let old: Vec<char> = state.text().chars().collect();
    let is_part = |c: &char| c.is_alphanumeric() || chars::is_mark(*c) || "\\&<?".contains(*c);
    let mut end = 0;
    let words = old.chunk_by(|a, b| is_part(a) && is_part(b)).flat_map(|word| {
        let before = &old[..end];
        end += word.len();
        let is_prefix =
            matches!(word, ['b' | 'f' | 'r' | 'u'] | ['b' | 'f', 'r'] | ['r', 'b' | 'f'])
                && matches!(old.get(end), Some('"' | '\''));
        let spelt = String::from_iter(word);
        let is_plain = (word.len() <= 2 || NEUTRAL_WORDS.contains(&&*spelt.to_lowercase()))
            && !is_prefix
            && !before.ends_with(&['<', '/'])
            && word.iter().all(char::is_ascii_alphabetic)
            && !KEYWORDS.contains(&&*spelt);
        let change = &change;
        word.iter().map(move |c| if is_plain { change(*c) } else { *c })
    });
    rewritten(state, words.collect(), |position| position)
}

pub fn with_accented_words(state: &State) -> State {
    in_short_words(state, |c| LETTERS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1))
}

pub fn with_wide_words(state: &State) -> State {
    in_short_words(state, |c| char::from_u32(u32::from(c) + TO_WIDE).unwrap_or(c))
}

/// With ASCII letters in place of full-width ones.
pub fn with_narrow(state: &State) -> State {
    map_chars(state, |_, c, _, out| {
        let narrow = u32::from(c).checked_sub(TO_WIDE).and_then(char::from_u32);
        out.push(narrow.filter(char::is_ascii_alphabetic).unwrap_or(c))
    })
}

/// With `+` in place of each bracket and operator.
pub fn with_plain_signs(state: &State) -> State {
    map_chars(state, |_, c, _, out| out.push(if SIGNS.contains(c) { '+' } else { c }))
}

/// Without blanks and empty lines. A position in white space goes to the end of the text before it.
pub fn condensed(state: &State) -> State {
    let (mut text, mut places, mut has_line_ended) = (Vec::new(), vec![0], false);
    for c in state.text().chars() {
        if c.is_whitespace() {
            has_line_ended |= c == '\n';
        } else {
            text.extend((std::mem::take(&mut has_line_ended) && !text.is_empty()).then_some('\n'));
            text.push(c);
        }
        places.push(text.len());
    }
    rewritten(state, text.into_iter().collect(), |position| places[position])
}

/// With each word of one letter written twice, but for one that the selection touches.
pub fn with_longer_words(state: &State) -> State {
    let is_part = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || "\\?'".contains(c));
    let (range, at) = (state.primary().range(), std::cell::Cell::new(0));
    map_chars(state, |previous, c, next, out| {
        let here = at.replace(at.get() + 1);
        let is_touched = (here..=here + 1).any(|edge| edge == range.start || edge == range.end);
        let is_word = c.is_ascii_alphabetic() && !is_part(previous) && !is_part(next);
        out.extend(std::iter::repeat_n(c, if is_word && !is_touched { 2 } else { 1 }));
    })
}

/// With one letter in place of each run of the same. A position inside a run goes to its start.
pub fn undoubled(state: &State) -> State {
    map_chars(state, |_, c, next, out| {
        out.extend((!c.is_alphabetic() || next != Some(c)).then_some(c))
    })
}

/// With a space in place of each line break.
pub fn on_one_line(state: &State) -> State {
    map_chars(state, |_, c, _, out| out.push(if c == '\n' { ' ' } else { c }))
}

/// With an empty line before and after.
pub fn with_blank_edges(state: &State) -> State {
    rewritten(state, format!("\n{}\n", state.text()), |position| position + 1)
}

/// With a tab before each line that is not empty.
pub fn indented(state: &State) -> State {
    let tab = if state.text().starts_with(|c| c != '\n') { "\t" } else { "" };
    let first = rewritten(state, [tab, state.text()].concat(), |position| position + tab.len());
    map_chars(&first, |_, c, next, out| {
        out.push(c);
        out.extend((c == '\n' && next.is_some_and(|next| next != '\n')).then_some('\t'));
    })
}

/// Read from right to left, with brackets turned round.
pub fn mirrored(state: &State) -> State {
    let turned = |c| {
        BRACKETS
            .iter()
            .find_map(|&(a, b)| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == c))
            .map_or(c, |pair| pair.1)
    };
    rewritten(state, state.text().chars().rev().map(turned).collect(), |position| {
        state.len_chars() - position
    })
}

/// With a paragraph of its own before and after.
pub fn padded(state: &State) -> State {
    rewritten(state, format!("{PADDING}{}{PADDING_AFTER}", state.text()), |position| {
        position + PADDING.len()
    })
}

/// With two paragraphs before and after.
pub fn surrounded(state: &State) -> State {
    let (head, tail) = (FAR_BEFORE.concat(), FAR_AFTER.concat());
    rewritten(state, format!("{head}{}{tail}", state.text()), |position| position + head.len())
}

/// With two short lines before and after, so that a command has room to act, and to act twice.
pub fn with_room(state: &State) -> State {
    const HEAD: &str = "one\ntwo\n";
    rewritten(state, format!("{HEAD}{}\nsix\nten", state.text()), |position| position + HEAD.len())
}

/// `from`, selected from its own caret to that of `to`.
pub fn spanning(from: &State, to: &State) -> State {
    let selection = Selection::new(from.caret(), to.caret().min(from.len_chars()));
    from.reselected(selection, Vec::new()).unwrap_or_else(|_| from.clone())
}

/// Whether several carets did `together` what each did `alone`, as far as that can be told.
pub(crate) fn combines(together: &State, start: &State, alone: &[State]) -> bool {
    combined(start, alone).is_none_or(|expected| expected.same_text_and_selections(together))
}

/// What several carets should give together, from what each gave alone, the primary one first.
/// None when their edits or results meet, since the order would then matter.
fn combined(start: &State, alone: &[State]) -> Option<State> {
    let changes: Vec<Difference> =
        alone.iter().map(|state| Difference::between(start.text(), state.text())).collect();
    let growth = |change: &Difference| {
        change.inserted.chars().count() as isize - change.old_range().len() as isize
    };
    // What each run touched, in the positions of the start.
    let touched =
        start.selections().zip(alone).zip(&changes).map(|((selection, state), change)| {
            let (old, new) = (selection.range(), state.primary().range());
            let (low, high) = (
                old.start.min(new.start),
                old.end.max(new.end.saturating_add_signed(-growth(change))),
            );
            if start.same_text(state) {
                low..high
            } else {
                low.min(change.start)..high.max(change.old_range().end)
            }
        });
    let mut order: Vec<_> = touched.zip(0..).collect();
    order.sort_by_key(|(range, _)| range.start);
    let edits = alone.iter().any(|state| !start.same_text(state));
    let same_line = |a: usize, b: usize| !start.slice(a..b).contains('\n');
    let meet = |a: usize, b: usize| a >= b || edits && same_line(a, b);
    if order.len() != start.selections().count()
        || order.windows(2).any(|pair| meet(pair[0].0.end, pair[1].0.start))
    {
        return None;
    }
    let (mut text, mut copied, mut shift) = (String::new(), 0, 0);
    let mut selections = vec![Selection::at(0); alone.len()];
    for (_, index) in order {
        selections[index] =
            alone[index].primary().map(|position| position.saturating_add_signed(shift));
        if !start.same_text(&alone[index]) {
            text.extend([start.slice(copied..changes[index].start), changes[index].inserted]);
            (copied, shift) = (changes[index].old_range().end, shift + growth(&changes[index]));
        }
    }
    text.push_str(start.split_at(copied).1);
    State::with_selections(text, selections.remove(0), selections).ok()
}
