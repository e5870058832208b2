//! The main question: does each of these runs agree with the documentation, and with what users expect?

use caretcheck_audit::{Quote, one_line};
use caretcheck_core::Command;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::brief::{Brief, introduce, introduce_siblings};
use crate::judge::Questions;
use crate::judged_case::{Expected, JudgedCase, Setting};
use crate::markers::Markers;
use crate::prompt::schema::{integer, list, object, one_of, string};
use crate::prompt::{Prompt, items, only};
use crate::siblings::Sibling;

const TASK: &str = include_str!("prompts/verdicts.md");
/// With these, the preamble is longer than the 1,024 tokens below which providers cache none.
const EXAMPLES: &str = include_str!("prompts/examples.md");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Agrees,
    Contradicts(Objection),
    /// The behaviour looks intended, and the docstring mistaken.
    DocsWrong(Objection),
    /// The docs do not mention it, but no user would want it. Nothing is quoted.
    Unwanted(Objection),
    /// With what the docs leave open.
    Silent(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Objection {
    pub because: String,
    pub quote: String,
    pub expected: Expected,
}

impl Verdict {
    pub(crate) fn objection(&self) -> Option<&Objection> {
        match self {
            Self::Contradicts(objection)
            | Self::DocsWrong(objection)
            | Self::Unwanted(objection) => Some(objection),
            Self::Agrees | Self::Silent(_) => None,
        }
    }
}

/// Runs of one command.
pub(crate) struct Batch<'a> {
    pub brief: &'a Brief,
    pub command: &'a Command,
    pub siblings: &'a [Sibling],
    pub judged_cases: Vec<JudgedCase>,
    /// The indices of the cases whose results were corrupted on purpose.
    pub controls: Vec<usize>,
    /// Characters not to use as markers.
    pub not_markers: &'static str,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(
        brief: &'a Brief,
        command: &'a Command,
        judged_cases: Vec<JudgedCase>,
    ) -> Self {
        Self { brief, command, siblings: &[], judged_cases, controls: Vec::new(), not_markers: "" }
    }

    fn markers(&self, open: &[usize]) -> Markers {
        JudgedCase::markers(open.iter().map(|index| &self.judged_cases[*index]), self.not_markers)
    }

    fn objection(
        &self,
        fault: &Value,
        case: &Value,
        at: usize,
        markers: &Markers,
    ) -> Result<Verdict, String> {
        let quote = match fault["verdict"].as_str() {
            Some("unwanted") => String::new(),
            _ => Quote::find(fault["quote"].as_str().unwrap_or_default(), self.command)?.words,
        };
        let written = case["expected"].as_str().ok_or("a fault has no expected state")?;
        let with = Option::<Vec<Setting>>::deserialize(&case["with"]);
        let with = with.map_err(|error| format!("in `with`: {error}"))?.unwrap_or_default();
        let objection = Objection {
            because: one_line(fault["because"].as_str().unwrap_or_default()),
            quote,
            expected: self.judged_cases[at].expected(written, &with, markers)?,
        };
        match fault["verdict"].as_str() {
            Some("contradicts") => Ok(Verdict::Contradicts(objection)),
            Some("docs_wrong") => Ok(Verdict::DocsWrong(objection)),
            Some("unwanted") => Ok(Verdict::Unwanted(objection)),
            _ => {
                Err("a fault's verdict is neither `contradicts`, `docs_wrong` nor `unwanted`"
                    .into())
            }
        }
    }
}

impl Questions for Batch<'_> {
    type Answer = Verdict;

    fn topic(&self) -> String {
        self.brief.topic(TASK, self.command)
    }

    fn kind(&self) -> String {
        self.brief.kind(TASK)
    }

    fn keys(&self) -> Vec<String> {
        self.judged_cases.iter().map(|judged_case| judged_case.key(self.command)).collect()
    }

    fn prompt(&self, open: &[usize], first: usize) -> Option<Prompt> {
        if open.iter().all(|index| self.controls.contains(index)) {
            return None;
        }
        let markers = self.markers(open);
        let mut body = [introduce(self.command), introduce_siblings(self.siblings)].concat();
        body += &format!("\n## Cases\n{}\n", markers.legend());
        for (number, index) in (first..).zip(open) {
            let judged_case = &self.judged_cases[*index];
            let (start, result) =
                (judged_case.start(self.command, &markers), judged_case.result(&markers));
            body += &format!("{number}. {start} → {result}\n");
        }
        let likely_reply = 200 + 4 * open.len() as u64;
        let shared = self.brief.shared(TASK) + if self.brief.is_for_many { EXAMPLES } else { "" };
        Some(Prompt { shared, body, schema: schema(), likely_reply })
    }

    fn read(&self, open: &[usize], first: usize, reply: &Value) -> Vec<Result<Verdict, String>> {
        let markers = self.markers(open);
        let verdict = |(number, at): (usize, &usize)| {
            let mut faults = items(&reply["faults"]).iter().filter_map(|fault| {
                let case = items(&fault["cases"]).iter().find(|case| case["case"] == number)?;
                Some(self.objection(fault, case, *at, &markers))
            });
            let names = |numbers: &Value| items(numbers).iter().any(|named| *named == number);
            let gap = items(&reply["gaps"]).iter().find(|gap| names(&gap["cases"]));
            let gap = gap.map(|gap| one_line(gap["about"].as_str().unwrap_or_default()));
            // A case may have two faults, but cannot be in two lists.
            let given = [
                faults.next(),
                gap.map(|about| Ok(Verdict::Silent(about))),
                names(&reply["ok"]).then_some(Ok(Verdict::Agrees)),
            ];
            only(given.into_iter().flatten())?
        };
        (first..).zip(open).map(verdict).collect()
    }
}

/// Models write fields in the order of their names, so these put the reasoning first.
fn schema() -> Value {
    let case = object([("case", integer()), ("expected", string()), ("with", Setting::schema())]);
    let fault = object([
        ("because", string()),
        ("cases", list(case)),
        ("quote", string()),
        ("verdict", one_of(&["contradicts", "docs_wrong", "unwanted"])),
    ]);
    let gap = object([("about", string()), ("cases", list(integer()))]);
    object([("faults", list(fault)), ("gaps", list(gap)), ("ok", list(integer()))])
}
