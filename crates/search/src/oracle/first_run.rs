use caretcheck_core::{Abilities, Case, Command, Domain, State, Step, Value};

use crate::observation::Observation;

/// The run of one step that a law starts from.
pub(super) struct FirstRun<'a> {
    pub seen: &'a Observation,
    pub command: &'a Command,
    /// The other commands that the law names.
    pub others: &'a [String],
    pub abilities: &'a Abilities,
}

impl FirstRun<'_> {
    pub(super) fn start(&self) -> &State {
        &self.seen.case().start
    }

    pub(super) fn variant(&self, start: State, steps: Vec<Step>) -> Case {
        Case { start, steps, ..self.seen.case().clone() }
    }

    /// This run, and then these steps from `start`.
    pub(super) fn and(&self, start: State, steps: Vec<Step>) -> Option<Vec<Case>> {
        Some(vec![self.seen.case().clone(), self.variant(start, steps)])
    }

    pub(super) fn and_from(&self, start: State) -> Option<Vec<Case>> {
        self.and(start, vec![self.seen.step().clone()])
    }

    /// One run, with `next` after this one's step.
    pub(super) fn followed_by(&self, next: Step) -> Option<Vec<Case>> {
        Some(vec![self.variant(self.start().clone(), vec![self.seen.step().clone(), next])])
    }

    pub(super) fn other_step(&self) -> Step {
        Step::run(&*self.others[0], self.seen.step().args().to_vec())
    }

    pub(super) fn count(&self) -> Option<i128> {
        self.command.complete_args(self.seen.step().args()).ok()?[self.command.count_index()?]
            .as_int()
    }

    pub(super) fn with_count(&self, count: i128) -> Option<Step> {
        let mut args = self.command.complete_args(self.seen.step().args()).ok()?;
        args[self.command.count_index()?] = Value::Int(count);
        Some(Step::run(&*self.command.name, args))
    }

    /// Among the step's arguments, which may leave out the count.
    pub(super) fn place_of_motion(&self) -> Option<usize> {
        let params = &self.command.params;
        let motion = params.iter().position(|param| param.name == "motion")?;
        (motion + self.seen.step().args().len()).checked_sub(params.len())
    }

    pub(super) fn edited(&self) -> bool {
        self.acted() && self.seen.after().is_some_and(|after| !self.seen.before().same_text(after))
    }

    pub(super) fn acted(&self) -> bool {
        let changed = |after: &State| !self.seen.before().same_text_and_selections(after);
        !self.seen.outcome().is_signal() && self.seen.after().is_some_and(changed)
    }

    /// An argument that is a position would have to move with the text.
    pub(super) fn takes_position(&self) -> bool {
        self.command.params.iter().any(|param| param.domain == Some(Domain::Position))
    }

    /// Whether an argument or the side state, which no law changes, has such a character.
    pub(super) fn is_given(&self, wanted: fn(char) -> bool) -> bool {
        let side = self.start().side.iter().map(|(_, value)| value);
        let values = self.seen.step().args().iter().chain(side);
        values.filter_map(Value::as_text).any(|text| text.contains(wanted))
    }
}
