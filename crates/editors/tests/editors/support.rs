//! What the tests of every target share: a short notation, and skipping what is not installed.

use std::env;
use std::process::{Command, Stdio};

use caretcheck_core::{
    Case, Outcome, Rejection, Selection, State, Step, Target, Trace, Value, run_all,
};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

/// `trials!(missing; a, b)` makes the functions `a` and `b` into tests. See [`trial`].
macro_rules! trials {
    ($missing:expr; $($test:ident),* $(,)?) => {{
        let missing: Option<String> = $missing;
        let module = module_path!().trim_start_matches("editors::");
        vec![$($crate::support::trial(
            format!("{module}::{}", stringify!($test)), missing.clone(), $test
        )),*]
    }};
}
pub(crate) use trials;

/// A test that is ignored, or fails in CI, when `missing` names something that it needs.
pub(crate) fn trial(name: String, missing: Option<String>, test: fn()) -> Trial {
    let Some(missing) = missing else {
        return Trial::test(name, move || {
            test();
            Ok(())
        });
    };
    let in_ci = env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    let reason = format!("{missing} is not installed");
    let trial = Trial::test(name, {
        let reason = reason.clone();
        move || Err(reason.into())
    });
    // nextest reads the plain list, and takes no kinds in it.
    let kind = if env::var_os("NEXTEST").is_some() { String::new() } else { reason };
    trial.with_kind(kind).with_ignored_flag(!in_ci)
}

/// The program in the environment `variable`, or else `usual`, if it does not run.
pub(crate) fn missing_program(variable: &str, usual: &str) -> Option<String> {
    let named = env::var(variable).ok().filter(|name| !name.is_empty());
    let program = named.unwrap_or_else(|| usual.to_owned());
    let ran = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
    (!ran.is_ok_and(|output| output.status.success())).then_some(program)
}

/// The state that `marked` shows with `|` for the caret and `^` for the anchor.
pub(crate) fn state(marked: &str) -> State {
    let place = |marker, other| marked.replace(other, "").chars().position(|c| c == marker);
    let selection = Selection { caret: place('|', '^').expect("a caret"), anchor: place('^', '|') };
    State::new(marked.replace(['|', '^'], ""), selection).unwrap()
}

pub(crate) fn case(marked: &str, steps: impl IntoIterator<Item = Step>) -> Case {
    Case::new(state(marked), steps.into_iter().collect())
}

pub(crate) fn with_side(mut case: Case, key: &str, value: impl Into<Value>) -> Case {
    case.start.side.set(key, value.into());
    case
}

pub(crate) fn with_setup(mut case: Case, code: &str) -> Case {
    case.setup.push(code.into());
    case
}

/// `run("forward-word 2")`. An argument is an integer if it looks like one, else a string.
pub(crate) fn run(line: &str) -> Step {
    let mut words = line.split(' ');
    let name = words.next().unwrap();
    Step::run(name, words.map(|word| word.parse().map_or(word.into(), Value::Int)).collect())
}

/// The last outcome on one line: the marked text, then the side state that the steps changed.
pub(crate) fn show(result: &Result<Trace, Rejection>) -> String {
    let trace = match result {
        Ok(trace) => trace,
        Err(Rejection { step: None, reason, .. }) => return format!("rejected: {reason}"),
        Err(Rejection { step: Some(step), reason, .. }) => {
            return format!("rejected {step}: {reason}");
        }
    };
    let marked = |state: &State| {
        let mut chars: Vec<char> = state.text().chars().collect();
        let Selection { caret, anchor } = state.primary();
        chars.insert(caret, '|');
        anchor.into_iter().for_each(|at| chars.insert(at + usize::from(at > caret), '^'));
        let changed = state.side.changed_since(&trace.start.side);
        let side = changed.iter().map(|(key, value)| format!(" {key}={value}"));
        String::from_iter(chars) + &side.collect::<String>()
    };
    let last = trace.outcomes.len().saturating_sub(1);
    match trace.outcomes.last() {
        None => marked(&trace.start),
        Some(Outcome::Done(state)) => marked(state),
        Some(Outcome::Signal { message, state }) => format!("{} signal: {message}", marked(state)),
        Some(Outcome::Crash(why)) => format!("crash {last}: {why}"),
        Some(Outcome::Hang(why)) => format!("hang {last}: {why}"),
        Some(Outcome::Blocked(why)) => format!("blocked {last}: {why}"),
    }
}

/// Runs the cases as one batch, and compares each with [`show`]. A final `…` matches any rest.
#[track_caller]
pub(crate) fn check(target: &mut dyn Target, table: &[(Case, &str)]) {
    let cases: Vec<Case> = table.iter().map(|(case, _)| case.clone()).collect();
    let results = run_all(target, &cases).unwrap();
    let (mut wanted, mut got) = (Vec::new(), Vec::new());
    for ((case, expected), result) in table.iter().zip(&results) {
        let steps: Vec<String> = case.steps.iter().map(Step::to_string).collect();
        let shown = show(result);
        let fits = expected.strip_suffix('…').is_some_and(|start| shown.starts_with(start));
        wanted.push(format!("{} -> {expected}", steps.join("; ")));
        got.push(format!("{} -> {}", steps.join("; "), if fits { expected } else { &*shown }));
    }
    assert_eq!(wanted, got);
}
