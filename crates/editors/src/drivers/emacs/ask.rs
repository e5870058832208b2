//! Questions for the driver's Lisp, which are put as cases and so see the user's setup.

use std::sync::Arc;

use caretcheck_core::{Case, Error, Outcome, Selection, State, Step, Target, run_all};
use serde::de::DeserializeOwned;

/// Reads the value of the Lisp `form` as JSON. Fails when the case does not get as far as that.
pub(super) fn ask<T: DeserializeOwned>(
    target: &mut dyn Target,
    language: Option<&Arc<str>>,
    form: &str,
) -> Result<T, Error> {
    // An error's message comes back as it is, whatever modes the buffer is in.
    let step = Step::Eval(format!("(error \"%s\" (caretcheck-server-encode {form}))"));
    let start = State::new("", Selection::at(0))?;
    let case = Case { language: language.cloned(), ..Case::new(start, vec![step]) };
    let why = match run_all(target, &[case])?.pop() {
        Some(Ok(mut trace)) => match trace.outcomes.pop() {
            Some(Outcome::Signal { message, .. }) => match serde_json::from_str(&message) {
                Ok(answer) => return Ok(answer),
                Err(_) => message,
            },
            Some(Outcome::Crash(why) | Outcome::Hang(why) | Outcome::Blocked(why)) => why,
            _ => "there is no answer".into(),
        },
        Some(Err(rejection)) => rejection.reason,
        None => "there is no answer".into(),
    };
    Err(Error::new(why))
}

/// `text` as a Lisp string.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
