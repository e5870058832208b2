//! States reach the editor, and come back, as they are.
//!
//! A program reports only what changed, so a start that it misread still looks right. The proof is
//! therefore a command that acts near the caret: when text far from the caret is replaced, it must
//! do the same, and leave that text alone.

use caretcheck_core::{
    CLIPBOARD, Case, Cursor, Error, Outcome, Selection, State, Step, Target, run_all,
};

use super::{CaseResult, Check, CheckStatus, run_one, show_case, show_result, show_state};

/// The line on which commands act, and the primary caret in it: `zero one tw|o three four five`.
const LINE: &str = "zero one two three four five";
const CARET: usize = 11;
const MULTIBYTE: &str = "é 字 😀😀 e\u{301} end";
/// Commands have bugs of their own, so it is enough that one of so many does the same.
const PROBES: usize = 3;

/// Selections within [`LINE`], and what is on the clipboard.
struct Shape {
    name: &'static str,
    primary: Selection,
    others: &'static [Selection],
    clipboard: Option<&'static str>,
}

const fn at(anchor: Option<usize>, caret: usize) -> Selection {
    Selection { caret, anchor }
}

const LONE: Shape =
    Shape { name: "plain text", primary: at(None, CARET), others: &[], clipboard: None };

static SHAPES: [Shape; 6] = [
    LONE,
    Shape { name: "a selection", primary: at(Some(6), CARET), ..LONE },
    Shape { name: "a backward selection", primary: at(Some(16), CARET), ..LONE },
    Shape { name: "several carets", others: &[at(None, 2), at(None, 21)], ..LONE },
    Shape {
        name: "several selections",
        primary: at(Some(9), CARET),
        others: &[at(Some(1), 3), at(Some(19), 22)],
        ..LONE
    },
    Shape { name: "the clipboard", clipboard: Some("é😀\"clip"), ..LONE },
];

/// The text before and after [`LINE`].
#[derive(Clone)]
struct Surroundings {
    before: String,
    after: String,
}

impl Surroundings {
    /// A line of ordinary words keeps `far` away from the commands.
    fn new(far: &str, line_end: &str, ending: &str) -> Self {
        let near = format!("{line_end}some more words{line_end}");
        Self { before: format!("{far}{near}"), after: format!("{near}{far}{ending}") }
    }

    fn around(&self, line: &State) -> Result<State, Error> {
        let offset = self.before.chars().count();
        line.rewritten(format!("{}{}{}", self.before, line.text(), self.after), |at| at + offset)
    }

    /// The opposite of `around`. None if the surroundings were changed, or hold a selection's end.
    fn within(&self, state: &State) -> Option<State> {
        let line = state.text().strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        let offset = self.before.chars().count();
        if state.selections().any(|selection| selection.range().start < offset) {
            return None;
        }
        state.rewritten(line, |at| at - offset).ok()
    }
}

impl Shape {
    fn line(&self) -> Result<State, Error> {
        let mut state = State::with_selections(LINE, self.primary, self.others.to_vec())?;
        self.clipboard.into_iter().for_each(|text| state.side.set(CLIPBOARD, text.into()));
        Ok(state)
    }
}

/// A step that acted within [`LINE`], and that line afterwards.
struct Probe {
    step: Step,
    after: State,
}

#[derive(Default)]
struct Probes {
    motions: Vec<Probe>,
    edits: Vec<Probe>,
}

/// What the commands did on plain text.
pub(super) struct Samples {
    /// Every case that was run, but those that hung.
    pub(super) seen: Vec<(Case, CaseResult)>,
    /// A lone caret in plain text.
    pub(super) start: State,
    /// A space where the target has only one line.
    line_end: &'static str,
    /// A newline where the target refuses a text without a final one.
    ending: &'static str,
    /// For each of [`SHAPES`].
    probes: Vec<Probes>,
}

impl Samples {
    /// A case that does something ordinary, if any command did.
    pub(super) fn ordinary_case(&self) -> Case {
        let Probes { motions, edits } = &self.probes[0];
        let step = edits.iter().chain(motions).next().map(|probe| probe.step.clone());
        Case::new(self.start.clone(), step.into_iter().collect())
    }
}

/// Runs each step on each shape, and keeps as probes those that acted closest to the caret.
pub(super) fn sample(target: &mut dyn Target, steps: &[Step]) -> Result<Samples, Error> {
    let line_end = if target.abilities().forbidden.contains('\n') { " " } else { "\n" };
    let unended = Surroundings::new("plain", line_end, "").around(&LONE.line()?)?;
    let ending = if run_one(target, &Case::new(unended, Vec::new()))?.is_ok() { "" } else { "\n" };
    let plain = Surroundings::new("plain", line_end, ending);
    let start = plain.around(&LONE.line()?)?;
    let mut samples = Samples { seen: Vec::new(), start, line_end, ending, probes: Vec::new() };
    // Each step, with what it made of a lone caret.
    let mut steps: Vec<(&Step, Option<State>)> = steps.iter().map(|step| (step, None)).collect();
    for shape in &SHAPES {
        let (line, is_lone) = (shape.line()?, samples.probes.is_empty());
        let start = plain.around(&line)?;
        let cases = steps.iter().map(|(step, _)| Case::new(start.clone(), vec![(*step).clone()]));
        let cases: Vec<Case> = cases.collect();
        let results = run_all(target, &cases)?;
        let (mut found, mut left) = (Vec::new(), Vec::new());
        for ((case, result), (step, lone)) in cases.into_iter().zip(results).zip(steps) {
            if result.as_ref().is_ok_and(|trace| trace.hung()) {
                continue;
            }
            let state = last_state(&result);
            let lone = if is_lone { state.and_then(|state| plain.within(state)) } else { lone };
            let after = state.and_then(|state| plain.within(state));
            let compared = if is_lone { Some(&line) } else { lone.as_ref() };
            if let (Some(after), Some(compared)) = (after, compared)
                && shows_use_of(&line, &after, compared)
            {
                found.push(Probe { step: step.clone(), after });
            }
            left.push((step, lone));
            samples.seen.push((case, result));
        }
        steps = left;
        found.sort_by_key(|Probe { after, .. }| {
            after.caret().abs_diff(CARET) + after.len_chars().abs_diff(LINE.len())
        });
        let (mut motions, mut edits): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|probe| probe.after.text() == LINE);
        motions.truncate(PROBES);
        edits.truncate(PROBES);
        samples.probes.push(Probes { motions, edits });
    }
    Ok(samples)
}

/// Whether `after` differs from `compared` in a way that an echo of `start` could not explain.
fn shows_use_of(start: &State, after: &State, compared: &State) -> bool {
    !after.same_text(compared)
        || after.caret() != compared.caret()
        || after.others() != start.others()
}

fn last_state(result: &CaseResult) -> Option<&State> {
    result.as_ref().ok()?.outcomes.last().and_then(Outcome::state)
}

pub(super) fn checks(target: &mut dyn Target, samples: &Samples) -> Result<Vec<Check>, Error> {
    let Samples { line_end, ending, ref probes, .. } = *samples;
    let with = |far: &str| Surroundings::new(far, line_end, ending);
    let texts = [
        (LONE.name, with("other plain words")),
        ("multibyte text", with(MULTIBYTE)),
        ("CRLF line ends", Surroundings::new("plain", "\r\n", &ending.replace('\n', "\r\n"))),
        ("mixed line ends", with("one\r\ntwo\rthree\u{2028}four")),
        ("a final newline", Surroundings::new("plain", line_end, "\n")),
        ("no final newline", Surroundings::new("plain", line_end, "")),
        ("control characters", with("a\tb\u{1b}c\u{0}d\u{7f}e")),
        ("text that looks like code", with(r#"'a' "b" `c` \n \\ %s %{d} ${e} $(f) <Esc> | ; #"#)),
        ("a long text", with(&vec![MULTIBYTE; 3000].join(line_end))),
    ];
    let mut checks = Vec::new();
    for (name, text) in texts {
        let status = match check_within(target, &LONE, &text, &probes[0])? {
            CheckStatus::Unchecked(why) if name == LONE.name && why.starts_with(REFUSED) => {
                CheckStatus::Failed(why)
            }
            CheckStatus::Passed if probes[0].edits.is_empty() => CheckStatus::Unchecked(
                "no command made a small edit, so the text was not read back".into(),
            ),
            status => status,
        };
        checks.push(Check { name, status });
    }
    let is_on_character = target.abilities().cursor == Cursor::OnCharacter;
    let edges = [
        ("an empty text", "", 0),
        ("only a newline", "\n", 0),
        ("a caret at the end", "é😀a", if is_on_character { 2 } else { 3 }),
    ];
    for (name, text, caret) in edges {
        let start = State::new(text, Selection::at(caret))?;
        checks.push(Check { name, status: check_edge(target, start, &probes[0].motions)? });
    }
    for (shape, probes) in SHAPES.iter().zip(probes).skip(1) {
        let status = check_within(target, shape, &with(MULTIBYTE), probes)?;
        checks.push(Check { name: shape.name, status });
    }
    Ok(checks)
}

const REFUSED: &str = "it is refused";

/// None if the target takes `start`, and does not say that it has something else.
fn check_start(target: &mut dyn Target, start: &State) -> Result<Option<CheckStatus>, Error> {
    let result = run_one(target, &Case::new(start.clone(), Vec::new()))?;
    Ok(match &result {
        Err(rejection) => Some(CheckStatus::Unchecked(format!("{REFUSED}: {}", rejection.reason))),
        Ok(trace) if trace.start.satisfies(start) => None,
        Ok(_) => Some(CheckStatus::Failed(format!(
            "the start {} became {}; hold it exactly, or refuse it",
            show_state(start),
            show_result(&result, start)
        ))),
    })
}

fn check_within(
    target: &mut dyn Target,
    shape: &Shape,
    text: &Surroundings,
    probes: &Probes,
) -> Result<CheckStatus, Error> {
    let start = text.around(&shape.line()?)?;
    if let Some(status) = check_start(target, &start)? {
        return Ok(status);
    }
    if probes.motions.is_empty() && probes.edits.is_empty() {
        return Ok(CheckStatus::Unchecked("no command showed that it was read".into()));
    }
    for kind in [&probes.motions, &probes.edits] {
        let mut failures = Vec::new();
        for Probe { step, after } in kind {
            let (case, expected) =
                (Case::new(start.clone(), vec![step.clone()]), text.around(after)?);
            let result = run_one(target, &case)?;
            if last_state(&result).is_some_and(|state| state.same_text_and_selections(&expected)) {
                failures.clear();
                break;
            }
            failures.push(format!(
                "{}\ngives {},\nbut to judge by plain text it should give {}",
                show_case(&case),
                show_result(&result, &expected),
                show_state(&expected)
            ));
        }
        if let Some(first) = failures.into_iter().next() {
            return Ok(CheckStatus::Failed(first));
        }
    }
    Ok(CheckStatus::Passed)
}

/// A text with no room for [`LINE`] must stay as it is under a motion.
fn check_edge(
    target: &mut dyn Target,
    start: State,
    motions: &[Probe],
) -> Result<CheckStatus, Error> {
    if let Some(status) = check_start(target, &start)? {
        return Ok(status);
    }
    let mut failure = None;
    for Probe { step, .. } in motions {
        let case = Case::new(start.clone(), vec![step.clone()]);
        let result = run_one(target, &case)?;
        if last_state(&result).is_some_and(|state| state.same_text(&start)) {
            return Ok(CheckStatus::Passed);
        }
        let gives = show_result(&result, &start);
        failure.get_or_insert(format!("the motion {} gives {gives}", show_case(&case)));
    }
    let no_motion = || CheckStatus::Unchecked("no command made a small motion".into());
    Ok(failure.map_or_else(no_motion, CheckStatus::Failed))
}
