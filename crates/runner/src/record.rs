//! Turns what a person did in an editor into a test, by doing it again on the file's target.
//!
//! The test expects what the person saw. The target decides the rest: where a key refused, which
//! keys are bound only in the person's own configuration, and which options and side state matter.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use caretcheck_core::{
    Case, Error, MODE, Outcome, Selection, Side, State, Step, Target, Trace, Value, run_all,
};
use caretcheck_format::{Action, Expectation, Settings, Test, language_name, print_test};
use serde::Deserialize;

use crate::config::editor_names;
use crate::files::{self, folder_of};
use crate::{Overrides, TargetSpec, TestFile, TestStatus, explain, run_files};

/// What an editor's plugin sends. `docs/editors.md` describes its fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    editor: String,
    #[serde(default)]
    name: String,
    language: Option<String>,
    /// Code that sets each option as the person has it. The test gets the lines that it needs.
    #[serde(default)]
    options: Vec<String>,
    start: Snapshot,
    end: Snapshot,
    inputs: Vec<Input>,
    /// What goes between the keys of two inputs.
    #[serde(default)]
    separator: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Snapshot {
    text: String,
    caret: usize,
    anchor: Option<usize>,
    #[serde(default)]
    side: BTreeMap<String, Value>,
}

/// Some keys, a command, or the keys that ran a command.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    keys: Option<String>,
    run: Option<String>,
    #[serde(default)]
    args: Vec<Value>,
    /// Code that is true where the keys lead to the command.
    bound: Option<String>,
}

/// A test that has been added to a file.
pub struct Recorded {
    pub name: String,
    pub line: usize,
    /// Why it does not pass, if it does not.
    pub fault: Option<String>,
}

/// Adds the test to the end of the file at `path`, which need not exist. A test that fails, or
/// whose target is broken, is added all the same, so that the recording is not lost.
pub fn record(recording: &Recording, path: &Path) -> Result<Recorded, Error> {
    recording.check()?;
    let existing = if path.exists() { Some(TestFile::read(path)?) } else { None };
    let file = existing.as_ref().map(|file| file.suite.settings.clone()).unwrap_or_default();
    let (start, end) = (recording.start.state()?, recording.end.state()?);
    let mut own = Settings::default();
    let spec = |own: &Settings| Overrides::default().spec(&own.under(&file), &folder_of(path));
    if spec(&own)?.editor() != Some(recording.editor.as_str()) {
        own.target = Some(recording.editor.clone());
    }
    let language = recording.language.clone().filter(|name| language_name(name).is_ok());
    own.language = language.filter(|name| file.language.as_ref() != Some(name));

    let replayed = Replay::open(&spec(&own)?, &file, &mut own, &start)
        .map(|mut replay| replay.actions(recording, &end, &mut own));
    // Running the finished test shows the same error again.
    let actions = replayed.unwrap_or_else(|_| {
        let steps: Vec<Step> = recording.inputs.iter().filter_map(Input::preferred).collect();
        as_recorded(&start, joined(&steps, &recording.separator), &end)
    });
    let mut test = Test::new(recording.name.trim().to_owned(), own, actions);
    if test.name.is_empty() {
        test.name = name_of(&test);
    }
    let source = append(existing.as_ref(), path, test)?;
    check_last_test(TestFile::parse(path, source)?)
}

impl Recording {
    fn check(&self) -> Result<(), Error> {
        if !editor_names().contains(&self.editor.as_str()) {
            let editors = editor_names().join(", ");
            return Err(Error::new(format!("a recording's `editor` is one of {editors}")));
        }
        if self.inputs.is_empty() {
            return Err(Error::new("no keys were recorded"));
        }
        if self.inputs.iter().any(|input| input.keys.is_none() && input.run.is_none()) {
            return Err(Error::new("each of the recording's `inputs` needs `keys` or `run`"));
        }
        Ok(())
    }
}

impl Snapshot {
    fn state(&self) -> Result<State, Error> {
        let selection = Selection { caret: self.caret, anchor: self.anchor };
        let state = State::new(self.text.as_str(), selection)?;
        Ok(state.with_side(self.side.clone().into_iter().collect()))
    }
}

impl Input {
    fn preferred(&self) -> Option<Step> {
        self.keys.clone().map(Step::Keys).or_else(|| self.command())
    }

    fn command(&self) -> Option<Step> {
        Some(Step::run(self.run.as_deref()?, self.args.clone()))
    }
}

/// A test's lines, where the target does not do the same and so can tell nothing about them.
fn as_recorded(start: &State, steps: Vec<Step>, end: &State) -> Vec<Action> {
    let start = Action::Start(only_mode(start));
    let end = Action::Expect(Expectation::State(only_mode(end)));
    [start].into_iter().chain(steps.into_iter().map(Action::Step)).chain([end]).collect()
}

/// Of the side state, only the mode is sure to matter.
fn only_mode(state: &State) -> State {
    state.clone().with_side(side_where(&state.side, |key| key == MODE))
}

fn side_where(side: &Side, keep: impl Fn(&str) -> bool) -> Side {
    side.iter().filter(|(key, _)| keep(key)).map(|(key, value)| (key, value.clone())).collect()
}

/// With each row of `keys` as one step.
fn joined(steps: &[Step], separator: &str) -> Vec<Step> {
    let mut joined: Vec<Step> = Vec::new();
    for step in steps {
        match (joined.last_mut(), step) {
            (Some(Step::Keys(earlier)), Step::Keys(keys)) => earlier.extend([separator, keys]),
            _ => joined.push(step.clone()),
        }
    }
    joined
}

/// An open target, and the start to try steps from.
struct Replay {
    target: Box<dyn Target>,
    start: Case,
}

impl Replay {
    /// Takes the language out of `own` if the target cannot start in it, as when the file's setup
    /// chooses another.
    fn open(
        spec: &TargetSpec,
        file: &Settings,
        own: &mut Settings,
        start: &State,
    ) -> Result<Self, Error> {
        let target = spec.open()?;
        let side = side_where(&start.side, |key| target.abilities().side.get(key).is_some());
        let start = Case {
            language: own.under(file).language.as_deref().map(Arc::from),
            setup: file.setups.iter().map(|code| code.as_str().into()).collect(),
            ..Case::new(start.clone().with_side(side), Vec::new())
        };
        let mut replay = Self { target, start };
        if own.language.is_some() && replay.run(Vec::new()).is_err() {
            replay.start.language = file.language.as_deref().map(Arc::from);
            replay.run(Vec::new())?;
            own.language = None;
        }
        Ok(replay)
    }

    fn run(&mut self, steps: Vec<Step>) -> Result<Trace, Error> {
        let case = Case { steps, ..self.start.clone() };
        let result = run_all(self.target.as_mut(), &[case])?.remove(0);
        result.map_err(|rejection| Error::new(rejection.reason))
    }

    /// The test's lines. The options that it needs are added to `own`.
    fn actions(&mut self, recording: &Recording, end: &State, own: &mut Settings) -> Vec<Action> {
        let Recording { inputs, separator, options, .. } = recording;
        let steps = self.keys_or_commands(inputs);
        let file_setups = self.start.setup.len();
        let mut reproduced = self.reproduce(&steps, separator, end);
        if reproduced.is_none() && !options.is_empty() {
            self.start.setup.extend(options.iter().map(|code| code.as_str().into()));
            reproduced = self.reproduce(&steps, separator, end);
        }
        let Some((steps, mut trace)) = reproduced else {
            return as_recorded(&self.start.start, joined(&steps, separator), end);
        };
        for index in (file_setups..self.start.setup.len()).rev() {
            self.simplify(&steps, &mut trace, |case| _ = case.setup.remove(index));
        }
        own.setups = self.start.setup[file_setups..].iter().map(ToString::to_string).collect();
        // Backwards, since a key such as `clipboard-kind` needs the one before it.
        let side = self.start.start.side.clone();
        let keys: Vec<&str> = side.iter().map(|(key, _)| key).filter(|key| *key != MODE).collect();
        for key in keys.into_iter().rev() {
            self.simplify(&steps, &mut trace, |case| {
                case.start.side = side_where(&case.start.side, |other| other != key);
            });
        }
        let mut actions = vec![Action::Start(self.start.start.clone())];
        for (step, outcome) in steps.into_iter().zip(&trace.outcomes) {
            actions.push(Action::Step(step));
            if let Outcome::Signal { message, .. } = outcome {
                actions.push(Action::Expect(Expectation::Signals(message.clone())));
            }
        }
        let after = last_state(&trace).unwrap_or(end);
        let changed = after.side.changed_since(&trace.start.side);
        actions.push(Action::Expect(Expectation::State(after.clone().with_side(changed))));
        actions
    }

    /// A step for each input: its keys where they run the same command on the target, or else that
    /// command. The same result from another command would make a test of the wrong one.
    fn keys_or_commands(&mut self, inputs: &[Input]) -> Vec<Step> {
        let (mut steps, mut known) = (Vec::new(), HashMap::new());
        for input in inputs {
            let is_bound = match &input.bound {
                None => true,
                Some(code) => *known.entry(code).or_insert_with(|| {
                    let trace = self.run([&steps[..], &[Step::Check(code.clone())]].concat());
                    trace.is_ok_and(|it| matches!(it.outcomes.last(), Some(Outcome::Done(_))))
                }),
            };
            let command = if is_bound { None } else { input.command() };
            steps.extend(command.or_else(|| input.preferred()));
        }
        steps
    }

    /// The test's steps and what they do, if they lead to `end`.
    fn reproduce(
        &mut self,
        steps: &[Step],
        separator: &str,
        end: &State,
    ) -> Option<(Vec<Step>, Trace)> {
        let steps = self.cut_at_refusals(steps, separator).ok()?;
        let trace = self.run(steps.clone()).ok()?;
        last_state(&trace)?.satisfies(&only_mode(end)).then_some((steps, trace))
    }

    /// Joins the keys, but ends a step at each key that refuses: a target drops the keys after that
    /// one, whereas the person typed on.
    fn cut_at_refusals(&mut self, steps: &[Step], separator: &str) -> Result<Vec<Step>, Error> {
        let mut cut: Vec<Step> = Vec::new();
        for mut rest in steps.chunk_by(|a, b| matches!((a, b), (Step::Keys(_), Step::Keys(_)))) {
            while !rest.is_empty() {
                let mut refuses = |length: usize| -> Result<bool, Error> {
                    let trace =
                        self.run([cut.clone(), joined(&rest[..length], separator)].concat());
                    Ok(matches!(trace?.outcomes.last(), Some(Outcome::Signal { .. })))
                };
                // The first refusal is after `sound` inputs, and within `length` of them.
                let (mut sound, mut length) = (0, rest.len());
                if refuses(length)? {
                    while length - sound > 1 {
                        let middle = sound.midpoint(length);
                        if refuses(middle)? { length = middle } else { sound = middle }
                    }
                }
                cut.extend(joined(&rest[..length], separator));
                rest = &rest[length..];
            }
        }
        Ok(cut)
    }

    /// Keeps a change to the start, such as leaving out a clipboard that is never pasted, if the
    /// steps still do what `trace` shows.
    fn simplify(&mut self, steps: &[Step], trace: &mut Trace, change: impl FnOnce(&mut Case)) {
        let earlier = self.start.clone();
        change(&mut self.start);
        match self.run(steps.to_vec()) {
            Ok(simpler) if same_outcomes(&simpler, trace) => *trace = simpler,
            _ => self.start = earlier,
        }
    }
}

fn last_state(trace: &Trace) -> Option<&State> {
    trace.outcomes.last()?.state()
}

fn same_outcomes(a: &Trace, b: &Trace) -> bool {
    let same = |(a, b): (&Outcome, &Outcome)| {
        let states = a.state().zip(b.state());
        a.kind() == b.kind() && states.is_some_and(|(a, b)| a.same_text_and_selections(b))
    };
    a.outcomes.len() == b.outcomes.len() && a.outcomes.iter().zip(&b.outcomes).all(same)
}

/// Its steps, or the first of them.
fn name_of(test: &Test) -> String {
    const LONGEST: usize = 60;
    let words = test.actions().filter_map(|action| match action {
        Action::Step(Step::Keys(keys)) => Some(keys.as_str()),
        Action::Step(step) => step.command(),
        _ => None,
    });
    let name: String = words.collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect();
    if name.trim().is_empty() { "recorded".into() } else { name }
}

/// Writes the file with `test` at its end, and gives its new text.
fn append(existing: Option<&TestFile>, path: &Path, mut test: Test) -> Result<String, Error> {
    let Some(file) = existing else {
        // A new file names its target for the tests to come, too.
        let target = Arc::make_mut(&mut test.settings).target.take();
        let head = target.map(|name| format!("target {name}\n\n")).unwrap_or_default();
        let source = head + print_test(&test, &Default::default()).as_str();
        TestFile::parse(path, source.clone())?;
        if !files::write_new(path, source.as_bytes())? {
            return Err(Error::new(format!("{} was made during this run", path.display())));
        }
        return Ok(source);
    };
    let notation = file.suite.settings.notation.clone().unwrap_or_default();
    let last_line = file.source.split_inclusive('\n').next_back().unwrap_or("\n");
    let gap = match (last_line.ends_with('\n'), last_line.trim().is_empty()) {
        (true, true) => "",
        (true, false) | (false, true) => "\n",
        (false, false) => "\n\n",
    };
    let line_end = if file.source.contains("\r\n") { "\r\n" } else { "\n" };
    let added = format!("{gap}{}", print_test(&test, &notation)).replace('\n', line_end);
    let source = file.source.clone() + added.as_str();
    file.rewrite(&source).map(|()| source)
}

/// Runs it as `test` would.
fn check_last_test(file: TestFile) -> Result<Recorded, Error> {
    let files = [file];
    let suite = &files[0].suite;
    let test = suite.tests.last().ok_or_else(|| Error::new("the file has no test"))?;
    let results = run_files(&files, |_, other| other.line == test.line, &Overrides::default(), 1);
    let fault = match results.map(|mut results| results.remove(0).status) {
        Ok(TestStatus::Passed) => None,
        Ok(TestStatus::Failed(failures)) => Some(explain(test, &suite.settings, &failures[0])),
        Ok(TestStatus::Skipped(why)) => Some(format!("it is skipped: {why}")),
        Ok(TestStatus::Xfailed(why)) => Some(format!("it fails, as its file expects: {why}")),
        Ok(TestStatus::Invalid(error)) => Some(error.message),
        Err(error) => Some(error.to_string()),
    };
    Ok(Recorded { name: test.name.clone(), line: test.line, fault })
}
