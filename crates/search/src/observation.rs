use caretcheck_core::{CLIPBOARD, Case, Outcome, State, Step, Trace, Value};

/// A case, and what came of it. Its last step is the one that it is about.
///
/// There is one outcome for each step, and at least one step.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observation {
    case: Case,
    trace: Trace,
}

impl Observation {
    /// Drops the steps that never ran. None when none did.
    pub fn new(mut case: Case, trace: Trace) -> Option<Self> {
        case.steps.truncate(trace.outcomes.len());
        (!case.steps.is_empty() && case.steps.len() == trace.outcomes.len())
            .then_some(Self { case, trace })
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn step(&self) -> &Step {
        &self.case.steps[self.case.steps.len() - 1]
    }

    pub fn outcome(&self) -> &Outcome {
        &self.trace.outcomes[self.case.steps.len() - 1]
    }

    /// The state before the last step.
    pub fn before(&self) -> &State {
        self.trace.before(self.case.steps.len() - 1)
    }

    /// None after a crash, a hang or a prompt.
    pub fn after(&self) -> Option<&State> {
        self.outcome().state()
    }

    /// Whether the last step edited, or else moved or copied without refusing. A change of mode is not enough.
    pub fn acted(&self) -> bool {
        let (before, Some(after)) = (self.before(), self.after()) else { return false };
        let copied = before.side.get(CLIPBOARD) != after.side.get(CLIPBOARD);
        let moved = !before.same_text_and_selections(after);
        !before.same_text(after) || (moved || copied) && !self.outcome().is_signal()
    }

    /// One step, from one caret.
    pub(crate) fn is_plain(&self) -> bool {
        self.case.steps.len() == 1 && self.case.start.others().is_empty()
    }

    /// Whether the brackets and strings of `start` are closed, as far as this case has a language.
    pub(crate) fn is_valid(&self, start: &State) -> bool {
        let syntax = self.trace.start.syntax();
        self.case.language.is_none() && syntax.language.is_none()
            || syntax.is_balanced(start.text())
    }

    /// The last step alone, from the state that it began in.
    pub(crate) fn last_step_alone(&self) -> Case {
        let changed = self.before().side.changed_since(&self.trace.start.side);
        let start = self.before().clone().with_side(self.case.start.side.overlaid(&changed));
        Case { start, steps: vec![self.step().clone()], ..self.case.clone() }
    }
}

/// Orders cases by size. Among equals, earlier letters, smaller numbers and earlier carets read more easily.
pub(crate) fn rank(case: &Case) -> (u32, u128, u64, usize) {
    let args = || case.steps.iter().flat_map(Step::args);
    let numbers = args().filter_map(Value::as_int).map(i128::unsigned_abs).sum();
    let texts = args().filter_map(Value::as_text).chain([case.start.text()]);
    let oddness = |c: char| {
        let place = PLAIN.iter().position(|plain| plain.starts_with(c));
        place.map_or(100 + u64::from(c), |place| place as u64)
    };
    let places = case.start.selections().map(|it| it.range().start + it.range().end).sum();
    (size(case), numbers, texts.flat_map(str::chars).map(oddness).sum(), places)
}

/// What shrinking may replace any character by, the plainest first.
pub(crate) const PLAIN: [&str; 11] = ["a", "b", " ", "\n", "A", "1", "0", ".", "(", ")", "é"];

/// How much a reader must take in, in tenths of a plain character.
pub(crate) fn size(case: &Case) -> u32 {
    let selections =
        case.start.selections().map(|selection| 30 + 20 * u32::from(selection.anchor.is_some()));
    let steps = case
        .steps
        .iter()
        .map(|step| 60 + step.args().iter().map(|arg| 5 + value_size(arg)).sum::<u32>());
    let side = case.start.side.iter().map(|(_, value)| 40 + value_size(value));
    selections.chain(steps).chain(side).fold(text_size(case.start.text()), u32::saturating_add) - 90
}

fn text_size(text: &str) -> u32 {
    let char_size = |c: char| match c {
        'a'..='z' | ' ' => 10,
        '\n' | '!'..='~' => 11,
        _ => 18,
    };
    text.chars().map(char_size).fold(0, u32::saturating_add)
}

fn value_size(value: &Value) -> u32 {
    match value {
        Value::Bool(b) => u32::from(*b),
        Value::Int(n) => 2 * (128 - n.unsigned_abs().leading_zeros()).min(10) + u32::from(*n < 0),
        Value::Text(text) => text_size(text),
        Value::List(items) => items.iter().map(value_size).sum(),
        other => text_size(&other.to_string()),
    }
}
