use caretcheck_core::{Command, State, Value};

/// What a condition can see.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub start: &'a State,
    pub before: &'a State,
    pub after: &'a State,
    /// Whether the last step signalled.
    pub refused: bool,
    pub saved: &'a [Saved],
    /// The last step's command and arguments, which are seen by name.
    pub call: Option<(&'a Command, &'a [Value])>,
}

#[derive(Debug, Clone)]
pub struct Saved {
    pub name: String,
    pub state: State,
    pub refused: bool,
}

impl<'a> Scene<'a> {
    /// The state of this name, and whether the step that led to it was refused.
    pub(crate) fn state(&self, name: &str) -> Option<(&'a State, bool)> {
        match name {
            "start" => Some((self.start, false)),
            "before" => Some((self.before, false)),
            "after" => Some((self.after, self.refused)),
            _ => self.saved.iter().rfind(|it| it.name == name).map(|it| (&it.state, it.refused)),
        }
    }

    /// The place of the last command's parameter of this name, and its argument.
    pub(crate) fn argument(&self, name: &str) -> Option<(usize, Value)> {
        let (command, args) = self.call?;
        let index = command.params.iter().position(|param| param.name == name)?;
        Some((index, command.complete_args(args).ok()?.swap_remove(index)))
    }
}
