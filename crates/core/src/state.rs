use std::ops::Range;
use std::sync::Arc;

use crate::syntax::ReportedSyntax;
use crate::{Error, MODE, Side, Syntax, Value};

/// A caret, and the other end of its selection if it has one. Positions count chars.
///
/// `a«bc|»` is `caret: 3, anchor: Some(1)`. An anchor equal to the caret is an active, empty selection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Selection {
    pub caret: usize,
    pub anchor: Option<usize>,
}

impl Selection {
    /// A caret with nothing selected.
    pub fn at(caret: usize) -> Self {
        Self { caret, anchor: None }
    }

    pub fn new(anchor: usize, caret: usize) -> Self {
        Self { caret, anchor: Some(anchor) }
    }

    /// What is covered, lowest position first. Empty for a lone caret.
    pub fn range(self) -> Range<usize> {
        let anchor = self.anchor.unwrap_or(self.caret);
        anchor.min(self.caret)..anchor.max(self.caret)
    }

    pub fn is_backward(self) -> bool {
        self.anchor.is_some_and(|anchor| self.caret < anchor)
    }

    /// Moves both ends.
    pub fn map(self, moved: impl Fn(usize) -> usize) -> Self {
        Self { caret: moved(self.caret), anchor: self.anchor.map(moved) }
    }
}

/// A text, its selections and the side state: `one «two|» ¦three`.
///
/// Every position is inside the text and no two selections overlap, so every state can be written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    text: Arc<str>,
    len_chars: usize,
    primary: Selection,
    /// In the order of the text.
    others: Vec<Selection>,
    pub side: Side,
    pub(crate) syntax: ReportedSyntax,
}

impl State {
    /// A state with one selection. Fails when a position is past the end of the text.
    pub fn new(text: impl Into<Arc<str>>, selection: Selection) -> Result<Self, Error> {
        Self::with_selections(text, selection, Vec::new())
    }

    /// A state with further selections, in any order. Those that overlap are merged.
    pub fn with_selections(
        text: impl Into<Arc<str>>,
        primary: Selection,
        others: Vec<Selection>,
    ) -> Result<Self, Error> {
        let text = text.into();
        let len_chars = text.chars().count();
        Self::of_length(text, len_chars, primary, others)
    }

    fn of_length(
        text: Arc<str>,
        len_chars: usize,
        primary: Selection,
        others: Vec<Selection>,
    ) -> Result<Self, Error> {
        let ends = others.iter().map(|selection| selection.range().end);
        let last = ends.fold(primary.range().end, usize::max);
        if last > len_chars {
            return Err(Error::new(format!(
                "position {last} is outside the text, which has {len_chars} characters"
            )));
        }
        Ok(Self::from_checked(text, len_chars, primary, others))
    }

    pub(crate) fn from_checked(
        text: Arc<str>,
        len_chars: usize,
        primary: Selection,
        others: Vec<Selection>,
    ) -> Self {
        let (primary, others) = merge_overlaps(primary, others);
        Self {
            text,
            len_chars,
            primary,
            others,
            side: Side::default(),
            syntax: ReportedSyntax(None),
        }
    }

    /// This state with other side state.
    pub fn with_side(self, side: Side) -> Self {
        Self { side, ..self }
    }

    /// This state in the syntax that an editor reported, or else in the plain one.
    #[doc(hidden)]
    pub fn with_syntax(self, syntax: Option<Syntax>) -> Self {
        Self { syntax: ReportedSyntax(syntax.map(Arc::new)), ..self }
    }

    #[doc(hidden)]
    pub fn with_syntax_of(self, other: &State) -> Self {
        Self { syntax: other.syntax.clone(), ..self }
    }

    #[doc(hidden)]
    pub fn syntax(&self) -> &Syntax {
        self.syntax.or_plain()
    }

    /// This state with another text, and each position where `moved` puts it.
    #[doc(hidden)]
    pub fn rewritten(
        &self,
        text: impl Into<Arc<str>>,
        moved: impl Fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let others = self.others.iter().map(|other| other.map(&moved)).collect();
        let state = Self::with_selections(text, self.primary.map(&moved), others)?;
        Ok(state.with_side(self.side.clone()).with_syntax_of(self))
    }

    /// This text and side state with other selections.
    #[doc(hidden)]
    pub fn reselected(&self, primary: Selection, others: Vec<Selection>) -> Result<Self, Error> {
        let state = Self::of_length(self.text.clone(), self.len_chars, primary, others)?;
        Ok(state.with_side(self.side.clone()).with_syntax_of(self))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn shared_text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn len_chars(&self) -> usize {
        self.len_chars
    }

    pub fn primary(&self) -> Selection {
        self.primary
    }

    /// The primary caret.
    pub fn caret(&self) -> usize {
        self.primary.caret
    }

    /// The selections beside the primary one, in the order of the text.
    pub fn others(&self) -> &[Selection] {
        &self.others
    }

    /// Every selection, the primary one first.
    pub fn selections(&self) -> impl Iterator<Item = Selection> {
        std::iter::once(self.primary).chain(self.others.iter().copied())
    }

    /// Every selection in the order of the text, each with whether it is the primary one.
    #[doc(hidden)]
    pub fn in_text_order(&self) -> Vec<(Selection, bool)> {
        in_text_order(self.primary, &self.others)
    }

    /// The byte offset of a char position; the text's length for one past its end. O(n).
    #[doc(hidden)]
    pub fn char_to_byte(&self, char_idx: usize) -> usize {
        if self.len_chars == self.text.len() {
            return char_idx.min(self.len_chars);
        }
        self.text.char_indices().nth(char_idx).map_or(self.text.len(), |(byte, _)| byte)
    }

    /// The text before and after a char position.
    pub fn split_at(&self, char_idx: usize) -> (&str, &str) {
        self.text.split_at(self.char_to_byte(char_idx))
    }

    /// The text of a range of chars, cut off at the end of the text.
    pub fn slice(&self, range: Range<usize>) -> &str {
        let start = self.char_to_byte(range.start);
        &self.text[start..self.char_to_byte(range.end).max(start)]
    }

    #[doc(hidden)]
    pub fn same_text(&self, other: &State) -> bool {
        Arc::ptr_eq(&self.text, &other.text) || self.text == other.text
    }

    /// Whether text and selections are equal, whatever the side state.
    #[doc(hidden)]
    pub fn same_text_and_selections(&self, other: &State) -> bool {
        self.primary == other.primary && self.others == other.others && self.same_text(other)
    }

    /// Whether this state meets `expected`, of whose side state only the named keys count.
    #[doc(hidden)]
    pub fn satisfies(&self, expected: &State) -> bool {
        self.same_text_and_selections(expected)
            && expected.side.iter().all(|(key, value)| self.side.get(key) == Some(value))
    }

    /// Whether the cursor covers a character, as in Vim's normal and visual modes.
    #[doc(hidden)]
    pub fn cursor_covers_character(&self) -> bool {
        let mode = self.side.get(MODE).and_then(Value::as_text);
        mode.is_some_and(|mode| matches!(mode, "normal" | "select") || mode.starts_with("visual"))
    }
}

fn in_text_order(primary: Selection, others: &[Selection]) -> Vec<(Selection, bool)> {
    let mut all: Vec<_> = others.iter().map(|other| (*other, false)).collect();
    all.push((primary, true));
    all.sort_by_key(|(s, is_primary)| (s.range().start, s.range().end, s.anchor, !is_primary));
    all
}

/// A merged selection is primary if either part was, and points the way that the earlier part did.
fn merge_overlaps(primary: Selection, others: Vec<Selection>) -> (Selection, Vec<Selection>) {
    if others.is_empty() {
        return (primary, others);
    }
    let mut merged: Vec<(Selection, bool)> = Vec::new();
    for (next, next_is_primary) in in_text_order(primary, &others) {
        match merged.last_mut() {
            Some((last, is_primary)) if next.range().start < last.range().end => {
                let (start, end) = (last.range().start, last.range().end.max(next.range().end));
                let (anchor, caret) = if last.is_backward() { (end, start) } else { (start, end) };
                *last = Selection::new(anchor, caret);
                *is_primary |= next_is_primary;
            }
            _ => merged.push((next, next_is_primary)),
        }
    }
    let primary = merged.iter().find(|(_, is_primary)| *is_primary).map_or(primary, |(s, _)| *s);
    let others = merged.into_iter().filter(|(_, is_primary)| !is_primary);
    (primary, others.map(|(selection, _)| selection).collect())
}
