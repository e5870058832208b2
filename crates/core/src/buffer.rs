use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use ropey::Rope;

use crate::syntax::ReportedSyntax;
use crate::{Selection, Side, State};

/// Up to here, walking a text costs less than building its rope.
pub(crate) const SHORT_BYTES: usize = 256;

/// An editable text with directed selections that follow its edits, undo and side state.
///
/// A command sees one selection, the current one, and is run once for each.
/// Positions count chars. Reading and editing cost O(log n), plus O(1) for each selection.
///
/// # Panics
///
/// Methods panic on a position past the end of the text. Inside a command that is a crash of its case.
#[derive(Debug, Clone)]
pub struct Buffer {
    now: Snapshot,
    current: usize,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// The selections at the start of the running command, until its first edit makes an undo step.
    pending_undo: Option<Vec<Selection>>,
    time_travelled: bool,
    pub side: Side,
    syntax: ReportedSyntax,
}

/// Has the text as a string, as a rope or both, each made from the other when it is first needed.
/// Ropes share their storage, so keeping one for each undo step is cheap.
#[derive(Debug, Clone)]
struct Snapshot {
    /// Kept until the next edit, so that a motion copies nothing.
    text: OnceCell<Arc<str>>,
    rope: OnceCell<Rope>,
    len_chars: usize,
    /// The primary one is first.
    selections: Vec<Selection>,
}

impl Buffer {
    pub fn new(state: &State) -> Self {
        let selections: Vec<_> = state.selections().collect();
        Self {
            pending_undo: Some(selections.clone()),
            now: Snapshot {
                text: state.shared_text().clone().into(),
                rope: OnceCell::new(),
                len_chars: state.len_chars(),
                selections,
            },
            current: 0,
            undo: Vec::new(),
            redo: Vec::new(),
            time_travelled: false,
            side: state.side.clone(),
            syntax: state.syntax.clone(),
        }
    }

    /// Starts afresh from `state`, and keeps the rope if the text is the very one that it has.
    #[doc(hidden)]
    pub fn reset(&mut self, state: &State) {
        let same = self.now.text.get().is_some_and(|text| Arc::ptr_eq(text, state.shared_text()));
        let rope = if same { std::mem::take(&mut self.now.rope) } else { OnceCell::new() };
        *self = Self::new(state);
        self.now.rope = rope;
    }

    /// O(n) once the text has been edited.
    pub fn state(&self) -> State {
        let text = self.text().clone();
        let (primary, others) = (self.now.selections[0], self.now.selections[1..].to_vec());
        let mut state = State::from_checked(text, self.len_chars(), primary, others);
        (state.side, state.syntax) = (self.side.clone(), self.syntax.clone());
        state
    }

    /// O(n) the first time after an edit.
    pub fn text(&self) -> &Arc<str> {
        self.now
            .text
            .get_or_init(|| self.now.rope.get().map(String::from).unwrap_or_default().into())
    }

    #[doc(hidden)]
    pub fn rope(&self) -> &Rope {
        self.now.rope.get_or_init(|| Rope::from_str(self.text()))
    }

    /// The text before and after `char_idx`, where that is quicker to find than through a rope.
    pub(crate) fn halves(&self, char_idx: usize) -> Option<(&str, &str)> {
        let text = self.now.text.get().filter(|_| char_idx <= self.len_chars())?;
        if text.len() == self.len_chars() {
            return text.split_at_checked(char_idx);
        }
        let mut after = (text.len() <= SHORT_BYTES).then(|| text.chars())?;
        char_idx.checked_sub(1).and_then(|last| after.nth(last));
        text.split_at_checked(text.len() - after.as_str().len())
    }

    pub fn len_chars(&self) -> usize {
        self.now.len_chars
    }

    pub fn char_at(&self, char_idx: usize) -> char {
        let at_hand = self.halves(char_idx).and_then(|(_, after)| after.chars().next());
        at_hand.unwrap_or_else(|| self.rope().char(char_idx))
    }

    /// The chars from `char_idx` on.
    #[doc(hidden)]
    pub fn chars_after(&self, char_idx: usize) -> impl Iterator<Item = char> {
        let flat = self.halves(char_idx).map(|(_, after)| after.chars());
        let rope = flat.is_none().then(|| self.rope().chars_at(char_idx));
        either(flat, rope)
    }

    /// The chars before `char_idx`, the nearest first.
    #[doc(hidden)]
    pub fn chars_before(&self, char_idx: usize) -> impl Iterator<Item = char> {
        let flat = self.halves(char_idx).map(|(before, _)| before.chars().rev());
        let rope = flat.is_none().then(|| self.rope().chars_at(char_idx).reversed());
        either(flat, rope)
    }

    pub fn slice(&self, range: Range<usize>) -> String {
        self.rope().slice(range).into()
    }

    /// The current selection.
    pub fn selection(&self) -> Selection {
        self.now.selections[self.current]
    }

    pub fn selection_count(&self) -> usize {
        self.now.selections.len()
    }

    pub fn set_selection(&mut self, selection: Selection) {
        let (end, len) = (selection.range().end, self.len_chars());
        assert!(end <= len, "position {end} is outside the buffer, which has {len} characters");
        self.now.selections[self.current] = selection;
    }

    pub fn caret(&self) -> usize {
        self.selection().caret
    }

    /// Moves the current caret. Its anchor stays.
    pub fn set_caret(&mut self, caret: usize) {
        self.set_selection(Selection { caret, ..self.selection() });
    }

    /// Positions after `char_idx` move right; one at `char_idx` stays.
    pub fn insert(&mut self, char_idx: usize, text: &str) {
        self.replace(char_idx..char_idx, text);
    }

    /// Positions inside go to the start of the range; later ones move left.
    pub fn delete(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// Positions inside go to the start of the range. One at the end of a range that is not empty
    /// goes to the end of the new text, so a selection of the old text selects the new.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let Range { start, end } = range;
        let len = self.len_chars();
        assert!(start <= end && end <= len, "{start}..{end} is no range of {len} characters");
        if start == end && text.is_empty() {
            return;
        }
        if let Some(selections) = self.pending_undo.take() {
            let rope = self.rope().clone().into();
            self.undo.push(Snapshot { text: OnceCell::new(), rope, len_chars: len, selections });
        }
        self.redo.clear();
        let mut rope = self.now.rope.take().unwrap_or_else(|| Rope::from_str(self.text()));
        rope.remove(start..end);
        rope.insert(start, text);
        self.now.text.take();
        (self.now.len_chars, self.now.rope) = (rope.len_chars(), rope.into());
        let new_end = start + text.chars().count();
        for selection in &mut self.now.selections {
            *selection = selection.map(|position| match position {
                _ if position <= start => position,
                _ if position < end => start,
                _ => position - end + new_end,
            });
        }
    }

    /// Takes back the last command that edited, and restores the selections from before it.
    /// False when there is none.
    pub fn undo(&mut self) -> bool {
        let Some(earlier) = self.undo.pop() else { return false };
        let undone = self.travel_to(earlier);
        self.redo.push(undone);
        true
    }

    /// Does again what was last undone. False when there is nothing, or an edit came since.
    pub fn redo(&mut self) -> bool {
        let Some(later) = self.redo.pop() else { return false };
        let left = self.travel_to(later);
        self.undo.push(left);
        true
    }

    fn travel_to(&mut self, snapshot: Snapshot) -> Snapshot {
        self.current = 0;
        self.time_travelled = true;
        self.pending_undo = Some(snapshot.selections.clone());
        std::mem::replace(&mut self.now, snapshot)
    }

    /// Runs one command: once for each selection in the order of the text, as one undo step.
    /// Selections that meet are merged afterwards. An undo or redo acts once, however many there are.
    #[doc(hidden)]
    pub fn for_each_selection<E>(
        &mut self,
        mut command: impl FnMut(&mut Buffer) -> Result<(), E>,
    ) -> Result<(), E> {
        let order = self.begin_command();
        let visit = |index| if self.visit_selection(index) { command(self) } else { Ok(()) };
        let result = order.into_iter().try_for_each(visit);
        self.end_command();
        result
    }

    /// The first part of [`Buffer::for_each_selection`], for callers that cannot keep the buffer
    /// borrowed. Gives the selections to visit.
    #[doc(hidden)]
    pub fn begin_command(&mut self) -> Vec<usize> {
        self.pending_undo = Some(self.now.selections.clone());
        self.time_travelled = false;
        let mut order: Vec<usize> = (0..self.selection_count()).collect();
        order.sort_by_key(|&index| self.now.selections[index].range().start);
        order
    }

    /// False when an undo or redo has replaced the selections.
    #[doc(hidden)]
    pub fn visit_selection(&mut self, index: usize) -> bool {
        if !self.time_travelled {
            self.current = index;
        }
        !self.time_travelled
    }

    #[doc(hidden)]
    pub fn end_command(&mut self) {
        self.current = 0;
        if self.selection_count() == 1 {
            return;
        }
        let (primary, others) = (self.now.selections[0], self.now.selections[1..].to_vec());
        let merged = State::from_checked("".into(), 0, primary, others);
        let mut others = merged.others().to_vec();
        others.dedup();
        others.retain(|other| *other != merged.primary());
        self.now.selections = [vec![merged.primary()], others].concat();
    }
}

fn either<T>(
    mut one: Option<impl Iterator<Item = T>>,
    mut other: Option<impl Iterator<Item = T>>,
) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || match &mut one {
        Some(one) => one.next(),
        None => other.as_mut()?.next(),
    })
}
