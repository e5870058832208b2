//! Turns what was observed into tests.

use caretcheck_core::{Command, Outcome, State, Step, stable_hash};
use caretcheck_format::{Action, Expectation, Notation, Origin, Settings, Test, marked_text};
use caretcheck_search::{Basis, Finding, Observation};

use crate::quote::one_line;

/// A test that passes by construction. Its name depends only on its case.
pub(crate) fn captured_test(seen: &Observation) -> Test {
    Test::new(case_name(seen), case_settings(seen), captured(seen))
}

fn case_name(seen: &Observation) -> String {
    let case = seen.case();
    let steps: Vec<String> = case.steps.iter().map(Step::to_string).collect();
    let written = caretcheck_format::state_lines(&case.start, &Notation::default());
    let language = case.language.iter().map(ToString::to_string).collect();
    let hash = stable_hash(&[written, steps, language].concat().join("\n"));
    let step = seen.step().to_string();
    format!("{} [{:08x}]", step.strip_prefix("run ").unwrap_or(&step), (hash ^ hash >> 32) as u32)
}

/// What a test must say to start as this case did.
pub(crate) fn case_settings(seen: &Observation) -> Settings {
    Settings {
        language: seen.case().language.as_deref().map(str::to_owned),
        setups: seen.case().setup.iter().map(ToString::to_string).collect(),
        ..Settings::default()
    }
}

pub(crate) fn captured(seen: &Observation) -> Vec<Action> {
    let mut actions = vec![Action::Start(seen.case().start.clone())];
    for (index, (step, outcome)) in seen.case().steps.iter().zip(&seen.trace().outcomes).enumerate()
    {
        actions.push(Action::Step(step.clone()));
        actions.extend(
            expectations(seen.trace().before(index), outcome).into_iter().map(Action::Expect),
        );
    }
    actions
}

/// What a step that began in `before` is expected to do, so that `outcome` passes.
fn expectations(before: &State, outcome: &Outcome) -> Vec<Expectation> {
    let Some(after) = outcome.state() else { return vec![Expectation::Survives] };
    let changed = after.side.changed_since(&before.side);
    let state = if after == before {
        Expectation::Unchanged
    } else {
        Expectation::State(after.clone().with_side(changed))
    };
    let signal = outcome
        .message()
        .map(|message| Expectation::Signals(message.lines().next().unwrap_or_default().to_owned()));
    signal.into_iter().chain([state]).collect()
}

/// Identifies the documentation that a finding was judged against.
pub(crate) fn doc_hash(command: &Command) -> String {
    format!("{:016x}", stable_hash(&one_line(&command.doc)))
}

/// A suspect is a test that passes and carries its reason. Any other finding is a test that fails
/// until the command is fixed, whether by doing the right thing or by refusing.
pub(crate) fn finding_test(
    finding: &Finding,
    command: Option<&Command>,
    origin_details: &str,
) -> Test {
    let Finding { oracle, fault, .. } = finding;
    let mut notes = vec![
        ("command", finding.command.clone()),
        ("oracle", oracle.word.into()),
        ("reason", finding.reason.clone()),
    ];
    notes.extend((!finding.quote.is_empty()).then(|| ("quote", finding.quote.clone())));
    let (origin, actions) = if oracle.only_suspects() {
        notes.extend(finding.assertion.clone().map(|assertion| ("claim", assertion)));
        let expected = finding.expected.as_ref().and_then(Outcome::state);
        let note = if oracle.basis == Basis::Judge { "proposed" } else { "expected" };
        notes.extend(expected.map(|state| (note, marked_text(state, &Notation::default()))));
        ("suspect", if finding.compared.is_empty() { captured(fault) } else { broken_law(finding) })
    } else {
        (if oracle.basis == Basis::Reference { "reference" } else { "flipped" }, failing(finding))
    };
    notes.push(("cause", finding.cause.clone()));
    notes.extend((!finding.symptom.is_empty()).then(|| ("symptom", finding.symptom.clone())));
    notes.extend(command.map(|command| ("doc", doc_hash(command))));
    let settings = Settings {
        origin: Some(Origin::new(origin, origin_details)),
        notes: notes
            .into_iter()
            .map(|(key, text)| (key.to_owned(), text.as_str().into()))
            .collect(),
        ..case_settings(fault)
    };
    Test::new(format!("{} {}", finding.command, oracle.title), settings, actions)
}

/// Passes while the law is broken. Only the last run's expectations are flipped, so the others must
/// hold after a fix too.
fn broken_law(finding: &Finding) -> Vec<Action> {
    let mut actions = failing(finding);
    if let Some(Action::Expect(Expectation::Assert(law))) = actions.last_mut() {
        *law = format!("!refused && !({law})");
    }
    actions
}

fn failing(finding: &Finding) -> Vec<Action> {
    let mut actions = Vec::new();
    let survives = || Action::Expect(Expectation::Survives);
    for run in finding.runs() {
        let case = run.observation.case();
        actions.push(Action::Start(case.start.clone()));
        actions.extend(case.steps.iter().cloned().map(Action::Step));
        // A contract's `before` is the state before the last step, which an expectation marks off.
        if case.steps.len() > 1 && finding.compared.is_empty() && !finding.is_fatal() {
            actions.insert(actions.len() - 1, survives());
        }
        match &finding.expected {
            Some(Outcome::Signal { .. }) if finding.cause == "refusal" => {
                actions.push(Action::Expect(Expectation::Signals(String::new())))
            }
            Some(Outcome::Done(_)) if finding.cause == "refusal" => {}
            _ => actions.push(survives()),
        }
        actions.extend(run.saved_as.map(Action::Save));
    }
    let expected =
        finding.expected.as_ref().and_then(Outcome::state).cloned().map(Expectation::State);
    actions.extend(
        expected
            .into_iter()
            .chain(finding.assertion.clone().map(Expectation::Assert))
            .map(Action::Expect),
    );
    actions
}
