//! The rules that keep a test from passing without checking anything.

use caretcheck_core::{Diagnostic, Span};

use crate::{Action, Expectation, Item};

/// Names that `assert` already gives a meaning.
const RESERVED: [&str; 4] = ["start", "before", "after", "refused"];

/// Whether `next` may follow the items so far.
pub(crate) fn check_order(earlier: &[Item], next: &Action) -> Result<(), String> {
    let since_start = earlier
        .iter()
        .rev()
        .map(|item| &item.action)
        .take_while(|a| !matches!(a, Action::Start(_)));
    let stepped = since_start.clone().any(|action| matches!(action, Action::Step(_)));
    let has_state = since_start
        .take_while(|action| !matches!(action, Action::Step(_)))
        .any(|action| matches!(action, Action::Expect(Expectation::State(_))));
    match next {
        Action::Start(_) => Ok(()),
        _ if earlier.is_empty() => Err("a test starts with a state, such as \"a|b\"".into()),
        Action::Save(name) if !is_identifier(name) || RESERVED.contains(&name.as_str()) => {
            Err(format!(
                "`assert` could not use the name `{name}`; choose letters, digits and `_`, and none of {}",
                RESERVED.join(", ")
            ))
        }
        Action::Expect(Expectation::State(_)) if !stepped || has_state => {
            Err("these are two states in a row; put a step such as `run NAME` between them, \
             or remove the blank or comment line if they are one state"
                .into())
        }
        Action::Expect(Expectation::Assert(_) | Expectation::Check(_)) => Ok(()),
        Action::Expect(_) if !stepped => {
            Err("nothing has run since the start; put a step such as `run NAME` above this line"
                .into())
        }
        _ => Ok(()),
    }
}

pub(crate) fn check_ending(items: &[Item], header: Span) -> Result<(), Diagnostic> {
    let Some(last) = items.iter().rfind(|item| !matches!(item.action, Action::Save(_))) else {
        return Err(header.error("this test is empty; write a state, a step such as `run NAME`, and the state afterwards"));
    };
    let expects = items.iter().any(|item| matches!(item.action, Action::Expect(_)));
    let fault = match last.action {
        Action::Expect(_) => return Ok(()),
        _ if expects => "nothing is expected after this line",
        _ => "this test expects nothing",
    };
    Err(last.span().error(format!(
        "{fault}; end the test with the state afterwards, or `unchanged`, `signals` or `survives`"
    )))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
