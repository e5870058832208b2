//! From one use of a carettest macro to a test with the same verdict.

use caretcheck_core::{State, Step, Value};
use caretcheck_format::{Action, Expectation, Settings, Test};

use super::arguments::{Function, Keywords, elements, keyword};
use super::helpers::CALL;
use super::markers;
use crate::lisp::Form;
use crate::lisp_text::symbol_name;

pub(crate) const TESMO: &str = "carettest-tesmo-test";
pub(crate) const TESMUT: &str = "carettest-tesmut-test";
pub(crate) const TESPROP: &str = "carettest-tesprop";
pub(crate) const TRANSIENT_MARK: &str = "transient-mark-mode";

const COMMON: [&str; 2] = [":setup", ":transient-mark-mode"];
const MARKERS: [&str; 2] = [":point-marker", ":mark-marker"];
const RESULT: &str = ":expected-result";

/// After these, comparing the text too is no stricter, and a state reads better than an `assert`.
const MOTIONS: &str = "forward-char backward-char forward-word backward-word forward-line \
    forward-symbol forward-sexp backward-sexp forward-list backward-list up-list down-list \
    backward-up-list forward-sentence backward-sentence forward-paragraph backward-paragraph \
    beginning-of-line end-of-line back-to-indentation beginning-of-buffer end-of-buffer goto-char";

/// With [`MOTIONS`], commands that do the same whatever `this-command` is, so `run` may call them.
const EDITS: &str = "kill-word backward-kill-word kill-line kill-region kill-sexp yank delete-char \
    upcase-word downcase-word capitalize-word upcase-region downcase-region transpose-words";

/// `head` is one of the three macros.
pub(crate) fn test(head: &str, arguments: &[Form]) -> Result<Test, String> {
    let (name, arguments) = arguments
        .split_first()
        .and_then(|(name, rest)| Some((symbol_name(name.atom()?), rest)))
        .ok_or("the test has no name")?;
    let (keywords, mut start, mut actions) = match head {
        TESMO => motion(arguments)?,
        TESMUT => mutation(arguments)?,
        _ => properties(arguments)?,
    };
    let mut settings = Settings::default();
    if keywords.choice(":transient-mark-mode", ["t", "nil"])? == "nil" {
        start.side.set(TRANSIENT_MARK, Value::Bool(false));
        // carettest activates the mark, which turns the mode on for as long as the region lasts.
        settings.setups.extend(start.primary().anchor.map(|_| "(activate-mark)".to_owned()));
    }
    let setup = keywords.get(":setup").filter(|form| !form.is_nil()).map(Form::code);
    if keywords.choice(RESULT, [":passed", ":failed"])? == ":failed" {
        settings.xfail = Some("expected to fail".into());
        // The setup may be what fails, and a failing `setup` is bad input.
        actions.splice(0..0, setup.map(|code| Action::Step(Step::Eval(code))));
    } else {
        settings.setups.extend(setup);
    }
    actions.insert(0, Action::Start(start));
    Ok(Test::new(name, settings, actions))
}

/// The keyword arguments, the start, and what follows it.
type Parts<'f> = Result<(Keywords<'f>, State, Vec<Action>), String>;

fn motion<'f>(arguments: &'f [Form<'f>]) -> Parts<'f> {
    let [text, function, rest @ ..] = arguments else {
        return Err("it needs a text and a function".into());
    };
    let keywords = Keywords::all(rest, &[&COMMON[..], &[RESULT, ":points", ":marks"]].concat())?;
    let [p0, p1] = keywords.two_markers(":points", ["<p0>", "<p1>"])?;
    let [m0, m1] = keywords.two_markers(":marks", ["<m0>", "<m1>"])?;
    let (text, [p0, p1, m0, m1]) =
        markers::strip(&text.text()?, [&p0, &p1, &m0, &m1], str::eq_ignore_ascii_case);
    let function = Function::evaluated(function);
    let ending = if !p1.is_empty() && keywords.get(":setup").is_none() && only_moves(&function) {
        Expectation::State(markers::state(&text, &p1, &m1)?)
    } else {
        Expectation::Assert(markers::ending_assertion(p1.first().copied(), m1.first().copied()))
    };
    let actions = vec![Action::Step(plain_call(&function)), Action::Expect(ending)];
    Ok((keywords, markers::state(&text, &p0, &m0)?, actions))
}

fn only_moves(function: &Function) -> bool {
    let is_motion = |name: &str| MOTIONS.split(' ').any(|known| known == name);
    let is_plain = |(name, arguments): (&str, &[Form])| {
        is_motion(name) && arguments.iter().all(|argument| argument.atom().is_some())
    };
    match function {
        Function::Named(name) => is_motion(name),
        Function::Body(forms) => forms.iter().all(|form| form.call().is_some_and(is_plain)),
        Function::Computed(_) | Function::Dynamic(_) => false,
    }
}

fn mutation<'f>(arguments: &'f [Form<'f>]) -> Parts<'f> {
    let (by_position, rest) = match arguments {
        [first, _, _, ..] if keyword(first).is_none() => arguments.split_at(3),
        _ => (&[][..], arguments),
    };
    let own = [":before", ":after", ":function", ":buffer-states", ":functions", RESULT];
    let keywords = Keywords::all(rest, &[&COMMON[..], &MARKERS, &own].concat())?;
    let (states, functions) =
        match [0, 1, 2, 3, 4].map(|i| keywords.get(own[i]).or(by_position.get(i))) {
            [Some(before), Some(after), Some(function), ..] => {
                (vec![before, after], vec![Function::evaluated(function)])
            }
            [.., Some(states), Some(functions)] => {
                (elements(states)?.iter().collect(), Function::all_in(functions)?)
            }
            _ => return Err("it lacks its states or its function".into()),
        };
    if functions.is_empty() || states.len() != functions.len() + 1 {
        return Err("it needs a start, and then one state for each function".into());
    }
    let [point, mark] = point_and_mark(&keywords)?;
    let (text, [points, marks]) =
        markers::strip(&states[0].text()?, [&point, &mark], str::eq_ignore_ascii_case);
    let mut actions = Vec::new();
    for (function, state) in functions.iter().zip(&states[1..]) {
        actions.push(Action::Step(command_call(function)));
        actions.extend(expected(&state.text()?, &point, &mark)?.into_iter().map(Action::Expect));
    }
    Ok((keywords, markers::state(&text, &points, &marks)?, actions))
}

fn point_and_mark(keywords: &Keywords) -> Result<[String; 2], String> {
    Ok([keywords.marker(MARKERS[0], "<p>")?, keywords.marker(MARKERS[1], "<m>")?])
}

/// carettest writes the markers into the result and compares strings, so some states never pass.
fn expected(written: &str, point: &str, mark: &str) -> Result<Vec<Expectation>, String> {
    let (text, [points, marks]) = markers::strip(written, [point, mark], |a, b| a == b);
    if points.len() > 1 || marks.len() > 1 {
        return Err("an expected state has the same marker twice".into());
    }
    let never = |why: &str| Expectation::Assert(format!("false // carettest fails {why}"));
    if points.is_empty() {
        return Ok(vec![Expectation::Text(text), never("a state without a point marker")]);
    }
    let state = Expectation::State(markers::state(&text, &points, &marks)?);
    let mark_first = written.contains(&format!("{mark}{point}"));
    let never = mark_first.then(|| never("an empty region whose mark is written first"));
    Ok(std::iter::once(state).chain(never).collect())
}

fn properties<'f>(arguments: &'f [Form<'f>]) -> Parts<'f> {
    let (text, rest) = arguments.split_first().ok_or("it needs a text")?;
    let (keywords, forms) = Keywords::leading(rest, &[COMMON, MARKERS].concat())?;
    let [point, mark] = point_and_mark(&keywords)?;
    let (text, [points, marks]) =
        markers::strip(&text.text()?, [&point, &mark], str::eq_ignore_ascii_case);
    if points.len() > 1 || marks.len() > 1 {
        return Err("its text has the same marker twice, which carettest refuses".into());
    }
    // One `check`, since each form sees what those before it did, and a second `check` would not.
    let code = match forms {
        [only] => only.code(),
        _ => format!("(and {})", forms.iter().map(Form::code).collect::<Vec<_>>().join("\n     ")),
    };
    let check = Action::Expect(Expectation::Check(code));
    Ok((keywords, markers::state(&text, &points, &marks)?, vec![check]))
}

/// With no arguments, even for a command.
fn plain_call(function: &Function) -> Step {
    Step::Eval(match function {
        Function::Named(name) => format!("({name})"),
        Function::Body([]) => "nil".into(),
        Function::Body(forms) => forms.iter().map(Form::code).collect::<Vec<_>>().join("\n"),
        Function::Computed(form) => format!("(funcall {})", form.code()),
        Function::Dynamic(form) => format!("(funcall '{})", form.code()),
    })
}

/// Interactively, where it is a symbol that is a command.
fn command_call(function: &Function) -> Step {
    match function {
        Function::Named(name)
            if MOTIONS.split(' ').chain(EDITS.split(' ')).any(|it| it == *name) =>
        {
            Step::run(symbol_name(name), Vec::new())
        }
        Function::Named(name) => Step::Eval(format!("({CALL} '{name})")),
        Function::Computed(form) if !matches!(form.call(), Some(("lambda", _))) => {
            Step::Eval(format!("({CALL} {})", form.code()))
        }
        _ => plain_call(function),
    }
}
