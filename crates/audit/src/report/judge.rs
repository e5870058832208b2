//! A judge's part of a report.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::finding::FindingEntry;

#[derive(Debug, Default, Serialize)]
pub struct JudgeReport {
    #[serde(flatten)]
    pub account: Account,
    /// How many cases got a verdict.
    pub judged: usize,
    pub controls: Controls,
    /// The commands for which it passed a control.
    pub passed_controls_of: Vec<String>,
    pub gaps: Vec<Gap>,
    /// The suspects that it did not stand by when it was asked again.
    pub dismissed: Vec<FindingEntry>,
    pub discarded_contracts: Vec<Discarded>,
    pub saved_contracts: usize,
    pub contracts_file: String,
    /// Whether the search was that of an earlier run, whose prompts were waiting.
    pub reused_search: bool,
}

/// What asking has cost, and what is still unanswered.
#[derive(Debug, Default, Serialize)]
pub struct Account {
    /// Of the replies that came in this run.
    pub usage: Usage,
    pub saved_answers: usize,
    pub unjudged: usize,
    pub unjudged_reasons: Vec<Unanswered>,
    /// Prompt files without a reply.
    pub waiting: Vec<String>,
    /// Why the run stopped asking.
    pub stopped: Option<String>,
    /// A reason to doubt the answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// Only in a dry run.
    pub estimate: Option<Estimate>,
}

#[derive(Debug, Serialize)]
pub struct Unanswered {
    pub reason: String,
    pub count: usize,
    /// Whether these only wait for their reply files.
    #[serde(skip)]
    pub waiting: bool,
}

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub next: Usage,
    /// What later rounds would add if every command had a suspect.
    pub later: Usage,
}

/// Something that a command's docs leave open.
#[derive(Debug, Serialize)]
pub struct Gap {
    pub command: String,
    pub about: String,
    pub example: String,
}

#[derive(Debug, Serialize)]
pub struct Discarded {
    pub command: String,
    pub quote: String,
    pub reason: String,
}

/// What some requests cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    /// Thinking included, where a provider reports it.
    pub output_tokens: u64,
    /// Whether some of the tokens were counted here, and not by a provider.
    pub estimated: bool,
}

impl Usage {
    pub fn reported(input_tokens: u64, output_tokens: u64) -> Self {
        Self { requests: 1, input_tokens, output_tokens, estimated: false }
    }

    pub fn guessed(input_tokens: u64, output_tokens: u64) -> Self {
        Self { requests: 1, input_tokens, output_tokens, estimated: true }
    }

    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.requests = self.requests.saturating_add(more.requests);
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.estimated = self.estimated || more.estimated;
    }
}

/// The verdicts on results that were corrupted on purpose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    pub caught: usize,
    /// The judge said that they agree with the docs.
    pub passed: usize,
    /// The judge said that the docs do not decide them, which may be so.
    pub undecided: usize,
}

impl Controls {
    pub fn total(self) -> usize {
        self.caught + self.passed + self.undecided
    }

    /// Whether the judge's "agrees" means nothing.
    pub fn discredit(self) -> bool {
        self.passed > 0 && self.passed >= self.caught
    }
}

impl AddAssign for Controls {
    fn add_assign(&mut self, more: Self) {
        self.caught += more.caught;
        self.passed += more.passed;
        self.undecided += more.undecided;
    }
}
