//! Turns a state into your editor and back, and lists its commands.

use caretcheck::{Commands, Editor, Error, Features, Selection, State, commands, position};

/// Put your editor in the place of these fields.
pub struct Adapter {
    text: String,
    cursor: usize,
}

impl Editor for Adapter {
    fn features() -> Features {
        Features::new(env!("CARGO_PKG_NAME")).without_selections()
    }

    fn from_state(state: &State) -> Result<Self, Error> {
        let cursor = position::to_byte(state.text(), state.caret())?;
        Ok(Adapter { text: state.text().into(), cursor })
    }

    fn to_state(&self) -> Result<State, Error> {
        let caret = position::from_byte(&self.text, self.cursor)?;
        State::new(self.text.as_str(), Selection::at(caret))
    }
}

pub fn commands() -> Commands<Adapter> {
    commands! {
        /// Move to the end of the buffer.
        fn end_of_buffer(editor: &mut Adapter) { editor.cursor = editor.text.len() }
    }
}
