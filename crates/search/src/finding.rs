use caretcheck_core::Outcome;

use crate::observation::Observation;
use crate::symptom;

/// One wrong behaviour, shown on one case.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub oracle: &'static OracleInfo,
    /// The command at fault.
    pub command: String,
    /// The same for every case that fails in the same way, also after the source is edited.
    pub cause: String,
    /// For a difference between two targets, whose cause is only its kind: what tells it from the
    /// others of that kind. Otherwise empty.
    pub symptom: String,
    /// Other commands that crash at the same place, or break the same habit on the same text.
    pub also: Vec<String>,
    pub reason: String,
    /// The documentation that is contradicted, if any.
    pub quote: String,
    /// Its last step is the one at fault.
    pub fault: Observation,
    /// For a law, the runs that it compares. Otherwise empty.
    pub compared: Vec<ComparedRun>,
    /// A Rhai condition that is false after the last run, and true once the command is fixed.
    pub assertion: Option<String>,
    /// What the reference target gave, or a judge expected.
    pub expected: Option<Outcome>,
    /// Whether the case is that of an earlier run's finding. It is then kept as it is.
    pub replayed: bool,
    /// For a judge's finding: how firmly the judge stood by it when asked again, from -1 to 1.
    pub consistency: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ComparedRun {
    pub observation: Observation,
    /// The name by which the assertion knows this run's result. The last run has none.
    pub saved_as: Option<String>,
}

/// What the rest of the program needs to know about an oracle.
#[derive(Debug, PartialEq, Eq)]
pub struct OracleInfo {
    /// Its name in files and JSON, which must never change.
    pub word: &'static str,
    /// Findings are listed from the highest down.
    pub certainty: u8,
    /// The name of a finding's test, after that of the command.
    pub title: &'static str,
    pub basis: Basis,
}

/// Where an oracle gets its idea of what is right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// It holds for any command, or the command's author has declared it.
    Certain,
    /// Another target.
    Reference,
    /// The command that it replaces or imitates.
    Original,
    /// Rules that read names and docstrings.
    Prose,
    /// A model that reads docstrings.
    Judge,
}

impl OracleInfo {
    /// Whether it may misread the documentation, so that a person must confirm what it finds.
    pub fn only_suspects(&self) -> bool {
        matches!(self.basis, Basis::Original | Basis::Prose | Basis::Judge)
    }
}

impl Finding {
    pub fn new(
        oracle: &'static OracleInfo,
        command: &str,
        cause: String,
        reason: String,
        fault: &Observation,
    ) -> Self {
        Self {
            oracle,
            command: command.to_owned(),
            cause,
            symptom: String::new(),
            also: Vec::new(),
            reason,
            quote: String::new(),
            fault: fault.clone(),
            compared: Vec::new(),
            assertion: None,
            expected: None,
            replayed: false,
            consistency: None,
        }
    }

    /// Two findings with the same key are one bug.
    pub fn key(&self) -> [&str; 4] {
        [&self.command, self.oracle.word, &self.cause, &self.symptom]
    }

    /// Whether this is the difference that `wide` is, in further circumstances.
    pub(crate) fn is_narrower_than(&self, wide: &Self) -> bool {
        self.key()[..3] == wide.key()[..3] && symptom::is_narrower(&self.symptom, &wide.symptom)
    }

    pub(crate) fn circumstances(&self) -> usize {
        symptom::circumstances_in(&self.symptom).count()
    }

    /// Whether the step at fault left no state, as in a crash or a hang.
    pub fn is_fatal(&self) -> bool {
        self.fault.after().is_none()
    }

    /// The compared runs, or else the one at fault.
    pub fn runs(&self) -> Vec<ComparedRun> {
        if self.compared.is_empty() {
            return vec![ComparedRun { observation: self.fault.clone(), saved_as: None }];
        }
        self.compared.clone()
    }
}
