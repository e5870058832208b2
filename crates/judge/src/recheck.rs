//! Asks again about suspects, as they are and negated, and scores how consistent the judge is.

use caretcheck_core::Command;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Unjudged;
use crate::brief::{Brief, introduce_again};
use crate::judge::{Answers, Questions};
use crate::judged_case::JudgedCase;
use crate::prompt::schema::{integer, list, object, one_of, string};
use crate::prompt::{Prompt, items, only};

const TASK: &str = include_str!("prompts/recheck.md");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Vote {
    Upholds,
    Acquits,
    Open,
}

/// One pass over all the suspects of a command. Passes come in pairs: what one claims of a
/// suspect the next denies, so that a judge that says "true" to everything scores 0.
pub(crate) struct Recheck<'a> {
    pub brief: &'a Brief,
    pub command: &'a Command,
    pub suspects: Vec<&'a JudgedCase>,
    pub pass: usize,
}

impl Recheck<'_> {
    /// Decided by the suspect alone, so that a saved vote keeps its meaning among other suspects.
    fn is_negated(&self, index: usize) -> bool {
        let key = self.suspects[index].key(self.command);
        caretcheck_core::stable_hash(&key).count_ones() as usize % 2 == self.pass % 2
    }

    /// Each pass has another order than the one before it.
    fn order(&self, open: &[usize]) -> Vec<usize> {
        let mut order = open.to_vec();
        order.rotate_left(self.pass / 2 % open.len().max(1));
        if self.pass.is_multiple_of(2) {
            order.reverse();
        }
        order
    }
}

impl Questions for Recheck<'_> {
    type Answer = Vote;

    fn topic(&self) -> String {
        format!("{}{}", self.brief.topic(TASK, self.command), self.pass)
    }

    fn kind(&self) -> String {
        format!("{}{}", self.brief.kind(TASK), self.pass)
    }

    fn keys(&self) -> Vec<String> {
        self.suspects.iter().map(|suspect| suspect.key(self.command)).collect()
    }

    fn prompt(&self, open: &[usize], first: usize) -> Option<Prompt> {
        let markers = JudgedCase::markers(open.iter().map(|index| self.suspects[*index]), "");
        // Without this, a later pair of passes about one suspect would be the same two prompt files.
        let reading =
            if self.pass < 2 { String::new() } else { format!(", reading {}", self.pass / 2 + 1) };
        let mut body = format!(
            "{}\n## Claims{reading}\n{}\n",
            introduce_again(self.command),
            markers.legend()
        );
        for (number, index) in (first..).zip(self.order(open)) {
            let suspect = self.suspects[index];
            let (start, result) = (suspect.start(self.command, &markers), suspect.result(&markers));
            let must = if self.is_negated(index) { "must NOT be" } else { "must be" };
            body += &format!("{number}. From {start} the result {must}: {result}\n");
        }
        let verdict = one_of(&["true", "false", "open"]);
        let claim = object([("because", string()), ("claim", integer()), ("verdict", verdict)]);
        let (schema, likely_reply) = (object([("claims", list(claim))]), 45 * open.len() as u64);
        Some(Prompt { shared: self.brief.shared(TASK), body, schema, likely_reply })
    }

    fn read(&self, open: &[usize], first: usize, reply: &Value) -> Vec<Result<Vote, String>> {
        let order = self.order(open);
        let vote = |index: &usize| {
            let number = order.iter().take_while(|earlier| *earlier != index).count() + first;
            let claims = items(&reply["claims"]).iter().filter(|claim| claim["claim"] == number);
            let verdict = &only(claims)?["verdict"];
            match verdict.as_bool().or_else(|| verdict.as_str()?.parse().ok()) {
                Some(holds) if holds == self.is_negated(*index) => Ok(Vote::Upholds),
                Some(_) => Ok(Vote::Acquits),
                None if verdict == "open" => Ok(Vote::Open),
                None => Err("a claim's verdict is not `true`, `false` or `open`".to_owned()),
            }
        };
        open.iter().map(vote).collect()
    }
}

/// From -1, when every pass acquits the suspect with this index, to 1, when every pass upholds it.
pub(crate) fn consistency(passes: &[Answers<Vote>], index: usize) -> Result<f64, Unjudged> {
    let points = |pass: &Answers<Vote>| match pass.each[index].clone()? {
        Vote::Upholds => Ok(1.0),
        Vote::Acquits => Ok(-1.0),
        Vote::Open => Ok(0.0),
    };
    Ok(passes.iter().map(points).sum::<Result<f64, Unjudged>>()? / passes.len() as f64)
}
