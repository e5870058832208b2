//! Finds the command that a test's code is about, so that an audit can hold it to its docstring.

use caretcheck_core::{State, Step, Value};

use crate::lisp::Form;
use crate::lisp_text::symbol_name;

/// The code's last form as a `run` step, after the forms before it as setups. None unless that
/// form calls a function with arguments that are known without running anything.
pub(super) fn last_call(code: &Form, start: &State) -> Option<(Vec<String>, Step)> {
    if let Some(name) = code.atom() {
        return Some((Vec::new(), Step::run(symbol_name(name), Vec::new())));
    }
    let ("lambda", [_, earlier @ .., last]) = code.call()? else { return None };
    let setups = earlier.iter().map(|form| form.source.to_owned()).collect();
    let step = match last.call()? {
        ("call-interactively", [command]) => {
            Step::run(symbol_name(command.quoted()?.atom()?), Vec::new())
        }
        ("progn" | "should" | "ignore" | "and" | "or", _) => return None,
        (name, arguments) => {
            let start = earlier.iter().all(only_sets_options).then_some(start);
            let values = arguments.iter().map(|argument| value(argument, start));
            Step::run(symbol_name(name), values.collect::<Option<_>>()?)
        }
    };
    Some((setups, step))
}

fn only_sets_options(form: &Form) -> bool {
    form.call().is_some_and(|(name, _)| name.ends_with("-mode") || name.starts_with("setq"))
}

/// `start` is given where the buffer is still in that state.
fn value(form: &Form, start: Option<&State>) -> Option<Value> {
    let position = |offset: usize| Some(Value::from(i64::try_from(offset + 1).ok()?));
    match (form.atom(), form.call()) {
        (Some("t"), _) => Some(true.into()),
        (Some("nil"), _) => Some(false.into()),
        (Some(number), _) => number.parse::<i64>().ok().map(Value::from),
        (_, Some(("point-min", []))) => start.and(position(0)),
        (_, Some(("point", []))) => position(start?.caret()),
        (_, Some(("point-max", []))) => position(start?.len_chars()),
        _ => form.text().ok().map(Value::from),
    }
}
