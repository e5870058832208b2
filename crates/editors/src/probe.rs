//! The fuzzer's way in to the code that reads protocol messages.

use caretcheck_core::{Abilities, Case, Error, Selection, State, Step};

use crate::wire::{CaseReply, Catalogue, Entry, Hello, Ran, Request};

/// Reads `line` as each kind of message. True if it is a sound one of any kind.
pub fn probe(line: &[u8]) -> Result<bool, Error> {
    let side = [("clipboard", "".into())].into_iter().collect();
    let abilities = Abilities { side, several_carets: true, ..Abilities::new("probe") };
    let steps = ["one", "two"].map(|name| Step::Eval(name.into()));
    let case = Case::new(State::new("é😀\nab", Selection::at(1))?, steps.into());
    let reply = serde_json::from_slice::<CaseReply>(line).ok();
    let ran = reply.and_then(|reply| reply.read(&case, &abilities, None).ok());
    if let Some(Ran::Traced(trace)) = &ran
        && !(1..=case.steps.len()).contains(&trace.outcomes.len())
    {
        return Err(Error::new("a trace that does not fit its case was accepted"));
    }
    let hello = serde_json::from_slice::<Hello>(line).map(|hello| hello.into_abilities("probe"));
    let described = |entry: &Entry| match entry {
        Entry::Described(description) => description.to_command().is_ok(),
        Entry::Name(_) | Entry::Whole(_) => true,
    };
    let catalogue = serde_json::from_slice::<Catalogue>(line);
    let request = serde_json::from_slice(line).is_ok_and(|request| match request {
        Request::Run { cases } => cases.into_iter().all(|case| case.into_case().is_ok()),
        _ => true,
    });
    let listed = catalogue.is_ok_and(|catalogue| catalogue.commands.iter().all(described));
    Ok(ran.is_some() || hello.is_ok() || listed || request)
}
