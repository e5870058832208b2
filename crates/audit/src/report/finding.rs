use std::path::PathBuf;

use caretcheck_core::{Case, Outcome, Side, State, Trace, Value};
use caretcheck_format::{Notation, marked_text, parse_state};
use caretcheck_search::{Finding, Observation, OracleInfo, Unusual, oracle_named};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A [`Finding`] as a report gives it.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindingEntry {
    pub command: String,
    #[serde(serialize_with = "write_oracle", deserialize_with = "read_oracle")]
    pub oracle: &'static OracleInfo,
    pub cause: String,
    /// What tells a difference from the others with its cause.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub symptom: String,
    /// Other commands that crash at the same place, or break the same habit on the same text.
    #[serde(default)]
    pub also: Vec<String>,
    pub reason: String,
    pub quote: Option<String>,
    /// These three are those of the step at fault.
    pub args: Vec<Value>,
    pub before: Marked,
    pub after: Option<Marked>,
    /// What a reference gave or a judge expected, with the side state that differs and its signal.
    pub expected: Option<Marked>,
    #[serde(default)]
    pub expected_with: Side,
    pub expected_signal: Option<String>,
    pub runs: Vec<Run>,
    #[serde(serialize_with = "write_path")]
    pub file: Option<PathBuf>,
    /// Whether a review has called it a bug already, so that `file` is its test in the suite.
    #[serde(default)]
    pub filed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consistency: Option<f64>,
    /// For an unusual case: how often its law failed, and how often it was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exceptions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tried: Option<u64>,
    /// As a `.caret` test.
    #[serde(skip)]
    pub test: String,
}

/// One case, and what came of its last step.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub start: Marked,
    pub with: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    pub steps: Vec<String>,
    pub outcome: String,
    pub message: Option<String>,
    pub after: Option<Marked>,
    /// The side state that the steps changed.
    pub changed: Option<Side>,
    /// Every state on the way, which pictures show and JSON leaves out.
    #[serde(skip)]
    pub trace: Option<Trace>,
}

/// A state that JSON gives as its text with markers.
#[derive(Debug)]
pub struct Marked(pub State);

impl FindingEntry {
    pub fn of(finding: &Finding) -> Self {
        let (fault, expected) = (&finding.fault, finding.expected.as_ref());
        let states = expected.and_then(Outcome::state).zip(fault.after());
        Self {
            command: finding.command.clone(),
            oracle: finding.oracle,
            also: finding.also.clone(),
            cause: finding.cause.clone(),
            symptom: finding.symptom.clone(),
            reason: finding.reason.clone(),
            quote: (!finding.quote.is_empty()).then(|| finding.quote.clone()),
            args: fault.step().args().to_vec(),
            before: Marked(fault.before().clone()),
            after: fault.after().cloned().map(Marked),
            expected: states.map(|(expected, _)| Marked(expected.clone())),
            expected_with: states
                .map(|(it, after)| it.side.changed_since(&after.side))
                .unwrap_or_default(),
            expected_signal: expected.and_then(Outcome::message).map(str::to_owned),
            runs: finding.runs().iter().map(|run| Run::of(&run.observation)).collect(),
            file: None,
            filed: false,
            consistency: finding.consistency,
            exceptions: None,
            tried: None,
            test: String::new(),
        }
    }

    pub(crate) fn of_unusual(Unusual { finding, exceptions, tried }: &Unusual) -> Self {
        Self { exceptions: Some(*exceptions), tried: Some(*tried), ..Self::of(finding) }
    }

    pub fn concerns(&self, command: &str) -> bool {
        self.command == command || self.also.iter().any(|other| other == command)
    }

    /// As [`Finding::key`].
    pub(crate) fn key(&self) -> [&str; 4] {
        [&self.command, self.oracle.word, &self.cause, &self.symptom]
    }

    /// Exceptions in a million cases.
    pub(crate) fn rate(&self) -> u64 {
        self.exceptions.unwrap_or(0).saturating_mul(1_000_000) / self.tried.unwrap_or(0).max(1)
    }
}

impl Run {
    pub fn of(seen: &Observation) -> Self {
        Self::new(seen.case(), seen.trace())
    }

    pub fn new(case: &Case, trace: &Trace) -> Self {
        let last = trace.outcomes.last();
        let after = last.and_then(Outcome::state);
        Self {
            start: Marked(case.start.clone()),
            with: case.start.side.clone(),
            language: case.language.as_deref().map(str::to_owned),
            steps: case.steps.iter().take(trace.outcomes.len()).map(ToString::to_string).collect(),
            outcome: last.map_or("done", Outcome::kind).into(),
            message: last.and_then(Outcome::message).map(str::to_owned),
            after: after.cloned().map(Marked),
            changed: after.map(|after| after.side.changed_since(&trace.start.side)),
            trace: Some(trace.clone()),
        }
    }
}

impl Serialize for Marked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        marked_text(&self.0, &Notation::default()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Marked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        parse_state(&written, &Notation::default()).map(Self).map_err(D::Error::custom)
    }
}

fn write_oracle<S: Serializer>(oracle: &&OracleInfo, serializer: S) -> Result<S::Ok, S::Error> {
    oracle.word.serialize(serializer)
}

fn read_oracle<'de, D: Deserializer<'de>>(from: D) -> Result<&'static OracleInfo, D::Error> {
    let word = String::deserialize(from)?;
    oracle_named(&word).ok_or_else(|| D::Error::custom(format!("there is no oracle `{word}`")))
}

/// Serde's own fails on a name that is not UTF-8.
fn write_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}
