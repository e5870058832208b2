use std::cell::{Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use caretcheck_core::{Buffer, Domain, State, Value};
use rhai::{Dynamic, INT};

use crate::failure::{Fallible, fault};

/// A buffer as scripts see it. Copies are the same buffer, so a helper can be passed `this`.
#[derive(Clone)]
pub(crate) struct Handle {
    buffer: Rc<RefCell<Buffer>>,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Editable,
    /// `before`, `after` and the like, with whether the step that led to it was refused.
    Observed {
        refused: bool,
    },
}

impl Handle {
    pub(crate) fn editable(state: &State) -> Self {
        Self { buffer: Rc::new(Buffer::new(state).into()), role: Role::Editable }
    }

    pub(crate) fn observed(state: &State, refused: bool) -> Self {
        Self { role: Role::Observed { refused }, ..Self::editable(state) }
    }

    pub(crate) fn reset(&self, state: &State) {
        self.buffer.borrow_mut().reset(state);
    }

    pub(crate) fn refused(&self) -> bool {
        matches!(self.role, Role::Observed { refused: true })
    }

    pub(crate) fn read(&self) -> Ref<'_, Buffer> {
        self.buffer.borrow()
    }

    pub(crate) fn write(&self) -> Fallible<RefMut<'_, Buffer>> {
        match self.role {
            Role::Editable => Ok(self.buffer.borrow_mut()),
            Role::Observed { .. } => Err(fault("a condition can only read a state")),
        }
    }

    /// Runs `call` for each selection, with this handle showing that selection.
    pub(crate) fn for_each_selection(
        &self,
        mut call: impl FnMut() -> Fallible<()>,
    ) -> Fallible<()> {
        // The script borrows the buffer through the handle, so no borrow may last across a call.
        let order = self.buffer.borrow_mut().begin_command();
        let visit = |index| self.buffer.borrow_mut().visit_selection(index);
        let result = order.into_iter().take_while(|index| visit(*index)).try_for_each(|_| call());
        self.buffer.borrow_mut().end_command();
        result
    }

    /// A position from 0 to the end of the buffer.
    pub(crate) fn position(&self, i: INT) -> Fallible<usize> {
        let len = self.read().len_chars();
        let outside =
            || fault(format!("position {i} is outside the buffer, whose length is {len}"));
        usize::try_from(i).ok().filter(|i| *i <= len).ok_or_else(outside)
    }

    /// A position with a character after it.
    pub(crate) fn char_position(&self, i: INT) -> Fallible<usize> {
        let len = self.read().len_chars();
        let outside =
            || fault(format!("there is no character at {i} in the buffer, whose length is {len}"));
        usize::try_from(i).ok().filter(|i| *i < len).ok_or_else(outside)
    }

    pub(crate) fn range(&self, start: INT, end: INT) -> Fallible<Range<usize>> {
        if start > end {
            return Err(fault(format!("the range {start}..{end} ends before it starts")));
        }
        Ok(self.position(start)?..self.position(end)?)
    }
}

pub(crate) fn int(position: usize) -> INT {
    position as INT
}

/// `()` for none.
pub(crate) fn optional(position: Option<usize>) -> Dynamic {
    position.map_or(Dynamic::UNIT, |position| int(position).into())
}

/// An integer too large for Rhai becomes its largest.
pub(crate) fn to_dynamic(value: &Value) -> Dynamic {
    match value {
        Value::Bool(b) => (*b).into(),
        Value::Int(n) => INT::try_from(*n).unwrap_or(INT::MAX).into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().map(to_dynamic).collect(),
        other => other.to_string().into(),
    }
}

/// A parameter declared as `char` gets a Rhai char, which a test can only write as a string.
pub(crate) fn argument(domain: Option<&Domain>, value: &Value) -> Dynamic {
    match (domain, value.as_text().map(str::parse::<char>)) {
        (Some(Domain::Char), Some(Ok(c))) => c.into(),
        _ => to_dynamic(value),
    }
}

pub(crate) fn to_value(dynamic: &Dynamic) -> Fallible<Value> {
    if let Ok(items) = dynamic.as_array_ref() {
        return items.iter().map(to_value).collect::<Fallible<_>>().map(Value::List);
    }
    if dynamic.is_string() || dynamic.is_char() {
        return Ok(Value::Text(dynamic.to_string()));
    }
    let value = dynamic
        .as_bool()
        .map(Value::Bool)
        .or_else(|_| dynamic.as_int().map(|n| Value::Int(n.into())));
    value.map_err(|kind| {
        fault(format!("side state holds text, integers, booleans and arrays, not {kind}"))
    })
}
