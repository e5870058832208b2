//! The fuzzer's way in to the code that reads a judge's replies.

use caretcheck_core::{Abilities, Case, Command, Error, Outcome, Selection, State, Step, Trace};
use caretcheck_search::Observation;
use serde_json::Value;

use crate::brief::Brief;
use crate::contracts::ContractRequest;
use crate::judge::Questions;
use crate::judged_case::JudgedCase;
use crate::prompt::parse_reply;
use crate::recheck::Recheck;
use crate::reproduce;
use crate::verdict::Batch;

/// Reads `reply` as the answer to each kind of prompt. True if it holds a usable answer to any.
pub fn probe(reply: &str) -> Result<bool, Error> {
    let Ok(reply) = parse_reply(reply) else { return Ok(false) };
    let side = [("clipboard", "".into())].into_iter().collect();
    let abilities = Abilities { side, ..Abilities::new("probe") };
    let brief = &Brief::new(&abilities, &[]);
    let command = &Command::new("hop", &["count"], "Move right by one char. Keep the text.")?;
    let mut judged_cases = Vec::new();
    for caret in 0..2 {
        let at = |caret| State::new("é😀 b", Selection::at(caret));
        let (start, end) = (at(caret)?, at(3)?);
        let step = Step::Run { name: command.name.as_str().into(), args: vec![1.into()] };
        let trace = Trace::new(start.clone(), vec![Outcome::Done(end)]);
        let seen = Observation::new(Case::new(start, vec![step]), trace);
        judged_cases.extend(seen.and_then(|seen| JudgedCase::new(&seen, &abilities.side)));
    }
    let recheck = Recheck { brief, command, suspects: judged_cases.iter().collect(), pass: 0 };
    Ok(answers(&recheck, &reply)?
        | answers(&Batch::new(brief, command, judged_cases.clone()), &reply)?
        | answers(&ContractRequest { brief, command }, &reply)?
        | reproduce::is_runnable(&reply, std::slice::from_ref(command), &abilities))
}

fn answers(questions: &impl Questions, reply: &Value) -> Result<bool, Error> {
    let open: Vec<usize> = (0..questions.keys().len()).collect();
    let answers = questions.read(&open, 1, reply);
    if answers.len() != open.len() {
        return Err(Error::new("the answers do not match the questions one to one"));
    }
    Ok(answers.iter().any(Result::is_ok))
}
