//! One run of a command, as it is put before a judge.

use caretcheck_core::{COUNT, Case, Command, Difference, Outcome, Side, State, Step};
use caretcheck_format::{Notation, marked_text, parse_state, quoted_state};
use caretcheck_search::Observation;
use serde::{Deserialize, Serialize};

use crate::markers::{self, Markers, literal};

/// What a judge writes in place of a state when the command should signal.
pub(crate) const REFUSES: &str = "REFUSES";

/// A change of more characters than this shows without help.
const SPELT_OUT: usize = 6;

/// A case whose last step ran the command and left a state.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct JudgedCase {
    /// The real run. A control has another result than this.
    pub(crate) observation: Observation,
    /// Before and after the last step, with all their side state.
    pub before: State,
    pub after: State,
    pub signal: Option<String>,
    /// The side state before that is not as in a fresh buffer.
    pub(crate) given: Side,
}

impl JudgedCase {
    /// None for a crash or a hang, which needs no judge. `fresh` is the target's default side state.
    pub(crate) fn new(observation: &Observation, fresh: &Side) -> Option<Self> {
        Some(Self {
            observation: observation.clone(),
            before: observation.before().clone(),
            after: observation.after()?.clone(),
            signal: observation.outcome().message().map(str::to_owned),
            given: observation.before().side.changed_since(fresh),
        })
    }

    pub(crate) fn case(&self) -> &Case {
        self.observation.case()
    }

    pub(crate) fn args(&self) -> &[caretcheck_core::Value] {
        self.observation.step().args()
    }

    /// One step, from one caret.
    pub(crate) fn is_plain(&self) -> bool {
        self.case().steps.len() == 1 && self.before.others().is_empty()
    }

    /// `"a|b" run kill_word 2 -> "a|"`, for people.
    pub(crate) fn summary(&self) -> String {
        let state = |state| quoted_state(state, &Notation::default());
        let step = self.observation.step();
        let signals = if self.signal.is_some() { "signals, " } else { "" };
        let language: String = self.case().language.iter().map(|it| format!(" in {it}")).collect();
        format!("{}{language} {step} -> {signals}{}", state(&self.before), state(&self.after))
    }

    /// Smaller is easier to read.
    pub(crate) fn size(&self) -> (usize, usize, usize) {
        (self.case().steps.len(), self.before.others().len(), self.before.len_chars())
    }

    pub(crate) fn has_outcome(&self, outcome: &Outcome) -> bool {
        outcome.state() == Some(&self.after) && outcome.is_signal() == self.signal.is_some()
    }

    /// Markers that can show all of `judged_cases`. None of them is in `taken` either.
    pub(crate) fn markers<'a>(
        judged_cases: impl IntoIterator<Item = &'a Self>,
        taken: &str,
    ) -> Markers {
        let mut taken = taken.to_owned();
        for Self { observation, before, after, given, .. } in judged_cases {
            let case = observation.case();
            taken.extend([case.start.text(), before.text(), after.text()]);
            // What a command may insert could be in the state that the judge expects.
            let values = case.steps.iter().flat_map(Step::args);
            let values = values.chain(given.iter().map(|(_, value)| value));
            taken.extend(values.map(markers::value));
        }
        Markers::avoiding(&taken)
    }

    /// `count=2 "a|b c"`: the arguments, the state before, and how it came about.
    pub(crate) fn start(&self, command: &Command, markers: &Markers) -> String {
        let has_count = self.args().len() == command.params.len();
        let args = command.named_args(self.args()).into_iter();
        let args = args.filter(|(name, _)| has_count || *name != COUNT);
        let mut text: String =
            args.map(|(name, value)| format!("{name}={} ", markers::value(&value))).collect();
        text.extend([markers.write(&self.before), with(&self.given)]);
        text.extend(self.case().language.iter().map(|name| format!(" (language {name})")));
        if let [earlier @ .., _] = &self.case().steps[..]
            && !earlier.is_empty()
        {
            let steps: Vec<String> =
                earlier.iter().map(|step| literal(&step.to_string())).collect();
            let start = markers.write(&self.case().start);
            text += &format!(" (reached from {start} by {})", steps.join(", "));
        }
        text
    }

    /// `"ab| c" (caret 1→2)`. A small change is spelt out, since models misread runs of like characters.
    pub(crate) fn result(&self, markers: &Markers) -> String {
        let Self { before, after, .. } = self;
        let refusal = self.signal.iter().map(|why| format!("{REFUSES} {}, ", literal(why)));
        let Difference { removed, inserted, .. } = Difference::between(before.text(), after.text());
        let change = match (removed, inserted) {
            ("", "") if before.caret() == after.caret() => String::new(),
            ("", "") => format!(" (caret {}→{})", before.caret(), after.caret()),
            _ if removed.chars().chain(inserted.chars()).count() > SPELT_OUT => String::new(),
            (_, "") => format!(" (-{})", literal(removed)),
            ("", _) => format!(" (+{})", literal(inserted)),
            _ => format!(" (-{} +{})", literal(removed), literal(inserted)),
        };
        let state = match before.same_text_and_selections(after) {
            true => "unchanged".to_owned(),
            false => [markers.write(after), change].concat(),
        };
        refusal.chain([state, with(&after.side.changed_since(&before.side))]).collect()
    }

    /// The same whatever else is in the prompt.
    pub(crate) fn key(&self, command: &Command) -> String {
        let markers = Self::markers([self], "");
        format!(
            "{} → {} {}",
            self.start(command, &markers),
            self.result(&markers),
            markers.legend()
        )
    }

    /// What a judge says the result should be. It must be readable, and not what happened.
    pub(crate) fn expected(
        &self,
        written: &str,
        with: &[Setting],
        markers: &Markers,
    ) -> Result<Expected, String> {
        let same = || Err("the expected result is the one that happened".to_owned());
        if written == REFUSES {
            return if self.signal.is_some() { same() } else { Ok(Expected::Refusal) };
        }
        let state = match written {
            "unchanged" => self.before.clone(),
            _ => markers.read(written)?,
        };
        let state = state.with_side(Setting::side(with, &self.after.side)?);
        if self.signal.is_none() && self.after.satisfies(&state) {
            return same();
        }
        let with = state.side.iter().map(|(key, value)| (key.to_owned(), value.clone())).collect();
        Ok(Expected::State { marked: marked_text(&state, &Notation::default()), with })
    }
}

pub(crate) fn with(side: &Side) -> String {
    side.iter().map(|(key, value)| format!(" with {key}={}", markers::value(value))).collect()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Expected {
    State { marked: String, with: Vec<(String, caretcheck_core::Value)> },
    Refusal,
}

impl Expected {
    pub(crate) fn state(&self) -> Option<State> {
        let Self::State { marked, with } = self else { return None };
        let state = parse_state(marked, &Notation::default()).ok()?;
        Some(state.with_side(with.iter().cloned().collect()))
    }
}

/// One key of side state in a reply.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Setting {
    key: String,
    value: caretcheck_core::Value,
}

impl Setting {
    pub(crate) fn schema() -> serde_json::Value {
        use crate::prompt::schema::{list, object, string};
        list(object([("key", string()), ("value", string())]))
    }

    /// The schema has only strings, so a value is read as the kind that `known` has for its key.
    pub(crate) fn side(settings: &[Self], known: &Side) -> Result<Side, String> {
        let read = |Self { key, value }: &Self| {
            let usual = known.get(key).ok_or_else(|| format!("there is no side state `{key}`"))?;
            let parsed = value.as_text().filter(|_| usual.as_text().is_none());
            let parsed = parsed.and_then(|text| serde_json::from_str(text).ok());
            Ok((key.clone(), parsed.unwrap_or_else(|| value.clone())))
        };
        settings.iter().map(read).collect()
    }
}
