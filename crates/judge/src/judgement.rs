//! What a judge made of one command.

use std::collections::BTreeMap;

use caretcheck_audit::report::Controls;
use caretcheck_audit::{Contract, Quote};
use caretcheck_core::{Command, Outcome};
use caretcheck_search::{Finding, JUDGE, OracleInfo, UNWANTED};

use crate::judged_case::JudgedCase;
use crate::verdict::{Objection, Verdict};
use crate::{Unjudged, Usage};

#[derive(Debug, Default)]
pub(crate) struct Judgement {
    pub command: String,
    /// One for each cause.
    pub suspects: Vec<Suspect>,
    /// Those that the judge did not stand by when it was asked again.
    pub dismissed: Vec<Suspect>,
    /// What the docs leave open, each with its smallest example.
    pub gaps: Vec<(String, JudgedCase)>,
    /// How many cases got a verdict.
    pub judged: usize,
    /// How many questions have no answer, for each reason.
    pub unjudged: BTreeMap<Unjudged, usize>,
    pub controls: Controls,
    /// The quotation of each contract that was thrown out, and why.
    pub discarded: Vec<(String, String)>,
    /// New contracts to save. None until every one of them has been settled.
    pub(crate) contracts: Option<Vec<Contract>>,
    /// Of all the replies behind this, saved ones included.
    pub cost: Usage,
}

#[derive(Debug, Clone)]
pub(crate) struct Suspect {
    pub judged_case: JudgedCase,
    pub(crate) objection: Objection,
    /// Whether the judge blames the docstring, and not the command.
    pub(crate) docs_wrong: bool,
    pub(crate) oracle: &'static OracleInfo,
    /// From -1 to 1.
    pub consistency: f64,
    /// The sentence that it breaks, if any, until [`by_cause`](crate::causes::by_cause) names it in full.
    pub(crate) cause: String,
}

impl Suspect {
    pub(crate) fn new(
        judged_case: &JudgedCase,
        verdict: &Verdict,
        command: &Command,
    ) -> Option<Self> {
        let objection = verdict.objection()?;
        let (oracle, cause) = match verdict {
            Verdict::Unwanted(_) => (&UNWANTED, String::new()),
            _ => (&JUDGE, Quote::cause(&objection.quote, command)),
        };
        Some(Self {
            oracle,
            cause,
            judged_case: judged_case.clone(),
            objection: objection.clone(),
            docs_wrong: matches!(verdict, Verdict::DocsWrong(_)),
            consistency: 0.0,
        })
    }

    /// When the docs look wrong, what they ask for is not proposed as the fix.
    pub(crate) fn finding(&self) -> Finding {
        let fault = &self.judged_case.observation;
        let command = fault.step().command().unwrap_or_default();
        let refusal = || Outcome::Signal { message: String::new(), state: fault.before().clone() };
        let expected = self.objection.expected.state().map_or_else(refusal, Outcome::Done);
        Finding {
            consistency: Some(self.consistency),
            quote: self.objection.quote.clone(),
            expected: (!self.docs_wrong).then_some(expected),
            ..Finding::new(self.oracle, command, self.cause.clone(), self.reason(), fault)
        }
    }

    fn reason(&self) -> String {
        let because = &self.objection.because;
        match (self.docs_wrong, because.is_empty()) {
            (true, _) => format!("the docs look wrong: {because}"),
            (false, true) if self.oracle == &UNWANTED => self.cause.clone(),
            (false, true) => "the judge finds that this contradicts the docs".into(),
            (false, false) => because.clone(),
        }
    }
}

impl Judgement {
    pub(crate) fn add_unjudged_to(&self, all: &mut BTreeMap<Unjudged, usize>) {
        self.unjudged.iter().for_each(|(why, count)| *all.entry(why.clone()).or_default() += count);
    }

    pub(crate) fn count_control(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Agrees => self.controls.passed += 1,
            Verdict::Silent(_) => self.controls.undecided += 1,
            Verdict::Contradicts(_) | Verdict::DocsWrong(_) | Verdict::Unwanted(_) => {
                self.controls.caught += 1
            }
        }
    }

    pub(crate) fn leave(&mut self, why: Unjudged) {
        *self.unjudged.entry(why).or_default() += 1;
    }
}
