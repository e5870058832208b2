//! The figures of a calibration. They are also its JSON report, and the file that it saves.

use std::path::Path;

use caretcheck_audit::report::{Controls, Usage};
use caretcheck_core::Error;
use caretcheck_runner::files;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const FIT_RECALL: f64 = 0.8;
const FIT_PRECISION: f64 = 0.9;
/// The share of verdicts that must survive, or flip, in each test without labels.
const FIT_INVARIANCE: f64 = 0.8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub version: u32,
    pub seed: u64,
    /// Whether every request got a reply, usable or not. Until then there is no verdict.
    pub complete: bool,
    pub fit: Option<bool>,
    /// Why the judge is unfit.
    pub shortcomings: Vec<String>,
    pub sets: Vec<SetScore>,
    pub controls: Controls,
    pub invariance: Invariance,
}

/// Counted by command, each twin as one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SetScore {
    pub name: String,
    /// Of the bugs that give a wrong result, those with a suspect on which the twins differ.
    pub recall: Share,
    /// Of all bugs, those and the crashes and hangs that the search met.
    pub recall_with_crashes: Share,
    /// Of the twins with a suspect, those with one on which the twins differ.
    pub precision: Share,
    pub usage: Usage,
    pub tokens_per_command: u64,
    pub most_tokens_for_a_command: u64,
    pub tokens_per_bug: Option<u64>,
    pub missed: Vec<String>,
    pub false_alarms: Vec<String>,
}

/// For each change to the question, how many verdicts did as they should.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Invariance {
    pub reordered: Share,
    pub renamed: Share,
    pub other_notation: Share,
    pub corrupted: Share,
    pub usage: Usage,
}

impl Invariance {
    pub fn named(&self) -> [(&'static str, Share); 4] {
        [
            ("survive reordering", self.reordered),
            ("survive renamed words", self.renamed),
            ("survive another notation", self.other_notation),
            ("flip with a corrupted result", self.corrupted),
        ]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub hits: usize,
    pub of: usize,
    /// None of nothing.
    pub rate: Option<f64>,
}

impl Share {
    fn new(hits: usize, of: usize) -> Self {
        Self { hits, of, rate: (of > 0).then(|| hits as f64 / of as f64) }
    }

    pub(super) fn count(&mut self, hit: impl Into<usize>) {
        *self = Self::new(self.hits + hit.into(), self.of + 1);
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.rate {
            Some(rate) => write!(f, "{rate:.2} ({}/{})", self.hits, self.of),
            None => f.write_str("not measured"),
        }
    }
}

impl Calibration {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            version: VERSION,
            seed,
            complete: false,
            fit: None,
            shortcomings: Vec::new(),
            sets: Vec::new(),
            controls: Controls::default(),
            invariance: Invariance::default(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let wrong = |why| Error::new(format!("{} is no saved calibration: {why}", path.display()));
        let saved: Self = serde_json::from_str(&files::read_text(path)?.0)
            .map_err(|error| wrong(error.to_string()))?;
        match saved.version {
            VERSION => Ok(saved),
            other => Err(wrong(format!("version {other} needs a newer caretcheck"))),
        }
    }

    /// Gives the verdict, on all the sets together.
    pub(super) fn conclude(&mut self) {
        let overall = |share: fn(&SetScore) -> Share| {
            let shares = self.sets.iter().map(share);
            Share::new(shares.clone().map(|s| s.hits).sum(), shares.map(|s| s.of).sum())
        };
        let (recall, precision) = (overall(|set| set.recall), overall(|set| set.precision));
        let invariants = self.invariance.named().into_iter();
        let invariants = invariants
            .map(|(what, share)| (format!("verdicts that {what}"), share, FIT_INVARIANCE));
        let bars =
            [("recall".into(), recall, FIT_RECALL), ("precision".into(), precision, FIT_PRECISION)];
        let low = bars.into_iter().chain(invariants);
        let low = low.filter(|(_, share, bar)| share.rate.is_some_and(|rate| rate < *bar));
        self.shortcomings =
            low.map(|(what, share, bar)| format!("{what}: {share}, under {bar:.2}")).collect();
        if self.controls.discredit() || self.controls.caught == 0 {
            let Controls { caught, passed, .. } = self.controls;
            self.shortcomings.push(format!("corrupted results: {caught} caught, {passed} passed"));
        }
        self.complete = true;
        // With no bug to find, nothing has shown that the judge can find one.
        self.fit = Some(self.shortcomings.is_empty()).filter(|fit| !fit || recall.of > 0);
    }

    /// What has changed since `earlier`, a line for each thing.
    pub fn drift(&self, earlier: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut compare = |what: String, then: String, now: String| {
            lines.extend((then != now).then(|| format!("{what}: {then} -> {now}")));
        };
        compare("seed".into(), earlier.seed.to_string(), self.seed.to_string());
        for now in &self.sets {
            let Some(then) = earlier.sets.iter().find(|then| then.name == now.name) else {
                compare(now.name.clone(), "not run".into(), "run".into());
                continue;
            };
            let names =
                |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
            let facts = |set: &SetScore| {
                [
                    ("recall", set.recall.to_string()),
                    ("precision", set.precision.to_string()),
                    ("tokens a command", set.tokens_per_command.to_string()),
                    ("missed", names(&set.missed)),
                    ("false alarms", names(&set.false_alarms)),
                ]
            };
            for ((what, then), (_, value)) in facts(then).into_iter().zip(facts(now)) {
                compare(format!("{} {what}", now.name), then, value);
            }
        }
        for ((what, then), (_, now)) in
            earlier.invariance.named().into_iter().zip(self.invariance.named())
        {
            compare(format!("verdicts that {what}"), then.to_string(), now.to_string());
        }
        let caught = |controls: Controls| Share::new(controls.caught, controls.total()).to_string();
        compare("corrupted results caught".into(), caught(earlier.controls), caught(self.controls));
        lines
    }
}
