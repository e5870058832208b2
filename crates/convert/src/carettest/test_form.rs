//! From one test to the carettest form that says the same: `tesmut` for states, `tesmo` for an
//! assertion on point and mark alone, and `tesprop` for the rest.

use caretcheck_core::{CLIPBOARD, State, Step, Value};
use caretcheck_format::{Action, Expectation, Settings, Test};

use super::helpers::{KEYS, REFUSAL, RUN, START, STEP};
use super::macros::{TESMO, TESMUT, TESPROP, TRANSIENT_MARK};
use super::markers;
use crate::lisp::{self, Kind};
use crate::lisp_text::{string, symbol};

const SEEN: &str = "(list (buffer-string) (point) (and mark-active (mark t)))";

/// Steps, and what is expected after them.
#[derive(Default)]
struct Stage<'t> {
    steps: Vec<&'t Step>,
    expectations: Vec<&'t Expectation>,
}

/// `settings` has the file's too.
pub(crate) fn test_form(name: &str, test: &Test, settings: &Settings) -> Result<String, String> {
    let (start, stages) = stages(test)?;
    let mut keywords = start_keywords(start, settings)?;
    let expected_result = settings.xfail.as_ref().map(|_| ":expected-result :failed".to_owned());
    let specific = match motion(start, &stages)? {
        Some(arguments) => Some((TESMO, arguments)),
        None => mutation(start, &stages, settings)?.map(|arguments| (TESMUT, arguments)),
    };
    if let Some((head, mut arguments)) = specific {
        arguments.extend(keywords.into_iter().chain(expected_result));
        return Ok(form(&format!("{head} {name}"), &arguments));
    }
    let (texts, markers) = marked(&[start]);
    keywords.splice(0..0, texts.into_iter().chain(markers));
    let forms = stages.iter().map(conditions).collect::<Result<Vec<_>, _>>()?.concat();
    Ok(match expected_result {
        None => form(&format!("{TESPROP} {name}"), &[keywords, forms].concat()),
        // `tesprop` itself cannot be expected to fail.
        Some(expected_result) => {
            keywords.extend(forms.iter().map(|form| format!("(should {form})")));
            let body = form("carettest-with-tesprop-buffer", &keywords);
            form(&format!("ert-deftest {name} ()"), &[expected_result, body])
        }
    })
}

fn form(head: &str, arguments: &[String]) -> String {
    format!("({head}\n  {})", arguments.join("\n  "))
}

fn stages(test: &Test) -> Result<(&State, Vec<Stage<'_>>), String> {
    let (mut start, mut stages, mut stage) = (None, Vec::new(), Stage::default());
    for action in test.actions() {
        match action {
            Action::Start(state) if start.is_none() => start = Some(state),
            Action::Start(_) | Action::Save(_) => {
                return Err("carettest has nothing like `given` and `save`".into());
            }
            Action::Step(step) => {
                stages.extend((!stage.expectations.is_empty()).then(|| std::mem::take(&mut stage)));
                stage.steps.push(step);
            }
            Action::Expect(expectation) => stage.expectations.push(expectation),
        }
    }
    stages.push(stage);
    let start = start.ok_or("it has no start")?;
    if !start.others().is_empty() || expected_states(&stages).any(|it| !it.others().is_empty()) {
        return Err("Emacs cannot hold several carets".into());
    }
    Ok((start, stages))
}

fn expected_states<'t>(stages: &[Stage<'t>]) -> impl Iterator<Item = &'t State> {
    stages.iter().flat_map(|stage| &stage.expectations).filter_map(|expected| match expected {
        Expectation::State(state) | Expectation::MotionEnd(state) | Expectation::Not(state) => {
            Some(state)
        }
        _ => None,
    })
}

/// The side state and the setup.
fn start_keywords(start: &State, settings: &Settings) -> Result<Vec<String>, String> {
    if settings.language.is_some() {
        return Err("carettest has nothing like `language`; turn the mode on with `setup`".into());
    }
    let (mut keywords, mut setup) = (Vec::new(), vec![format!("({START})")]);
    for (key, value) in start.side.iter() {
        match (key, value) {
            (CLIPBOARD, Value::Text(text)) => {
                setup.extend((!text.is_empty()).then(|| format!("(kill-new {})", string(text))));
            }
            (TRANSIENT_MARK, Value::Bool(true)) => {}
            (TRANSIENT_MARK, Value::Bool(false)) => {
                keywords.push(":transient-mark-mode nil".to_owned());
                // Activating the mark, as carettest does, has turned the mode on in this buffer.
                let undo = "(kill-local-variable 'transient-mark-mode)";
                setup.extend(start.primary().anchor.map(|_| undo.to_owned()));
            }
            _ => return Err(unknown_side(key)),
        }
    }
    let own = settings.setups.iter().map(|code| one_form(code));
    setup.extend(own.collect::<Result<Vec<_>, _>>()?);
    match &setup[..] {
        [only] => keywords.push(format!(":setup {only}")),
        several => keywords.push(format!(":setup (progn {})", several.join(" "))),
    }
    Ok(keywords)
}

fn unknown_side(key: &str) -> String {
    format!("carettest has nothing like `with {key}`")
}

fn motion(start: &State, stages: &[Stage]) -> Result<Option<Vec<String>>, String> {
    let [Stage { steps, expectations }] = stages else { return Ok(None) };
    let [Expectation::Assert(code)] = expectations[..] else { return Ok(None) };
    let in_text = |(point, mark): &(Option<usize>, _)| *point.max(mark) <= Some(start.len_chars());
    let Some((point, mark)) = markers::asserted_ending(code).filter(in_text) else {
        return Ok(None);
    };
    let [p0, m0, p1, m1] =
        ["p0", "m0", "p1", "m1"].map(|name| markers::unused(name, &[start.text()]));
    let places =
        [(&*p0, Some(start.caret())), (&m0, start.primary().anchor), (&p1, point), (&m1, mark)];
    let mut arguments = vec![string(&markers::insert(start.text(), &places)), lambda(steps)?];
    if [&p0, &m0, &p1, &m1].iter().any(|marker| marker.contains('\'')) {
        arguments.push(format!(r#":points ("{p0}" "{p1}") :marks ("{m0}" "{m1}")"#));
    }
    Ok(Some(arguments))
}

fn mutation(
    start: &State,
    stages: &[Stage],
    settings: &Settings,
) -> Result<Option<Vec<String>>, String> {
    let (mut states, mut functions) = (vec![start], Vec::new());
    for stage in stages {
        states.push(match stage.expectations[..] {
            [Expectation::State(state) | Expectation::MotionEnd(state)]
                if state.side.is_empty() =>
            {
                state
            }
            // A setup may have moved on from the start that is written.
            [Expectation::Unchanged] if settings.setups.is_empty() => states[states.len() - 1],
            _ => return Ok(None),
        });
        functions.push(lambda(&stage.steps)?);
    }
    let (texts, markers) = marked(&states);
    let arguments = match (&texts[..], &functions[..]) {
        ([before, after], [function]) => vec![
            format!(":before {before}"),
            format!(":after {after}"),
            format!(":function {function}"),
        ],
        _ => vec![
            format!(":buffer-states '({})", texts.join("\n                   ")),
            // A quoted lambda would lose lexical binding.
            format!(":functions (list {})", functions.join("\n                   ")),
        ],
    };
    Ok(Some([arguments, markers].concat()))
}

/// The states as strings, and the keyword arguments for markers that had to be others than usual.
fn marked(states: &[&State]) -> (Vec<String>, Vec<String>) {
    let texts: Vec<&str> = states.iter().map(|state| state.text()).collect();
    let [point, mark] = ["p", "m"].map(|name| markers::unused(name, &texts));
    let written = states.iter().map(|state| {
        let places = [(&*point, Some(state.caret())), (&mark, state.primary().anchor)];
        string(&markers::insert(state.text(), &places))
    });
    let others =
        [("point", &point), ("mark", &mark)].into_iter().filter(|(_, it)| it.contains('\''));
    (written.collect(), others.map(|(key, marker)| format!(":{key}-marker \"{marker}\"")).collect())
}

/// Forms that take the steps of a stage, and are all true when its expectations hold.
fn conditions(stage: &Stage) -> Result<Vec<String>, String> {
    let mut steps = stage.steps.iter().map(|step| code(step)).collect::<Result<Vec<_>, _>>()?;
    let signal = stage.expectations.iter().filter_map(|expectation| match expectation {
        Expectation::Signals(part) => Some(part.as_str()),
        _ => None,
    });
    let parts: Vec<&str> = signal.collect();
    let refusal = steps.pop_if(|_| !parts.is_empty()).map(|last| refuses(&last, &parts));
    let plain = (!steps.is_empty()).then(|| format!("(progn {} t)", steps.join(" ")));
    let mut forms: Vec<String> = plain.into_iter().chain(refusal).collect();
    if stage.expectations.contains(&&Expectation::Unchanged) {
        forms = vec![format!(
            "(equal {SEEN}\n         (and {}\n              {SEEN}))",
            forms.join(" ")
        )];
    }
    for expectation in &stage.expectations {
        forms.push(match expectation {
            Expectation::State(state) | Expectation::MotionEnd(state) => is_in(state)?,
            Expectation::Not(state) => format!("(not {})", is_in(state)?),
            Expectation::Text(text) => format!("(equal (buffer-string) {})", string(text)),
            Expectation::Check(code) => one_form(code)?,
            Expectation::Unchanged | Expectation::Signals(_) => continue,
            Expectation::Assert(_) => return Err("its `assert` is Rhai, not Lisp".into()),
            Expectation::Blank => return Err("its expectation is still `?`".into()),
            Expectation::Survives => return Err("carettest has nothing like `survives`".into()),
        });
    }
    Ok(forms)
}

/// True when `code` signals on purpose, with each of `parts` in its message.
fn refuses(code: &str, parts: &[&str]) -> String {
    let parts: String = parts.iter().map(|part| format!(" {}", string(part))).collect();
    format!("(let ((text-quoting-style 'grave))\n    ({REFUSAL} (should-error {code}){parts}))")
}

fn is_in(state: &State) -> Result<String, String> {
    let mark = state.primary().anchor.map_or("nil".into(), |anchor| (anchor + 1).to_string());
    let seen = format!("(equal {SEEN} '({} {} {mark}))", string(state.text()), state.caret() + 1);
    let side = state.side.iter().map(|(key, value)| match key {
        CLIPBOARD => Ok(format!("\n       (equal (or (car kill-ring) \"\") {})", literal(value))),
        TRANSIENT_MARK => {
            Ok(format!("\n       (eq (and transient-mark-mode t) {})", literal(value)))
        }
        _ => Err(unknown_side(key)),
    });
    let side: String = side.collect::<Result<_, _>>()?;
    Ok(if side.is_empty() { seen } else { format!("(and {seen}{side})") })
}

fn lambda(steps: &[&Step]) -> Result<String, String> {
    let body = steps.iter().map(|step| code(step)).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("(lambda () {})", body.join(" ")))
}

fn code(step: &Step) -> Result<String, String> {
    Ok(match step {
        Step::Run { name, args } => {
            let arguments: String = args.iter().map(|arg| format!(" {}", literal(arg))).collect();
            format!("({RUN} '{}{arguments})", symbol(name))
        }
        Step::Keys(keys) => format!("({KEYS} {})", string(keys)),
        Step::Eval(code) | Step::Check(code) => format!("({STEP} {})", one_form(code)?),
    })
}

/// `code` as one form that other text can follow on its line.
fn one_form(code: &str) -> Result<String, String> {
    let forms =
        lisp::read(code).map_err(|error| format!("`{code}` is not Lisp: {}", error.message))?;
    Ok(match &forms[..] {
        [.., last] if matches!(last.kind, Kind::Comment) => format!("(progn {code}\n  )"),
        [only] => only.source.to_owned(),
        _ => format!("(progn {code})"),
    })
}

fn literal(value: &Value) -> String {
    match value {
        Value::Bool(true) => "t".into(),
        Value::Bool(false) => "nil".into(),
        Value::Text(text) => string(text),
        Value::List(items) => {
            format!("(list {})", items.iter().map(literal).collect::<Vec<_>>().join(" "))
        }
        number => number.to_string(),
    }
}
