//! Runs tests on one open target.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use caretcheck_core::{
    Case, Command, Diagnostic, Error, Globs, Rejection, Step, Target, Trace, run_all,
};
use caretcheck_format::{Action, Expectation, Item, Settings, Test};
use caretcheck_script::{Condition, Conditions, LibrarySpec, Scene};

use crate::status::{Failure, Mismatch, TestStatus, failures};

pub struct Session {
    pub(crate) target: Box<dyn Target>,
    helpers: LibrarySpec,
    /// Made at the first `assert`, since an engine takes longer to start than a small file to run.
    conditions: Option<Conditions>,
    compiled: HashMap<String, Condition>,
    /// None for a command that the catalogue does not list.
    commands: HashMap<String, Option<Arc<Command>>>,
    learned: HashMap<String, Option<Arc<Command>>>,
}

/// What a target did in one test.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// One for each start.
    pub runs: Vec<(Case, Trace)>,
    /// The command that the test is about, if the target lists it.
    pub command: Option<Arc<Command>>,
}

/// The name in the last `run` of `test`.
pub fn last_command(test: &Test) -> Option<&str> {
    test.actions().rev().find_map(|action| match action {
        Action::Step(step) => step.command(),
        _ => None,
    })
}

/// The key of a `note` which lets an `xfail` test pass.
pub const MAY_PASS: &str = "may-pass";

const CACHED_CONDITIONS: usize = 256;

/// What a test asks of its target: one case for each start. `file` has the file's settings.
pub fn cases_of(test: &Test, file: &Settings) -> Vec<Case> {
    let setup: Vec<Arc<str>> =
        file.setups.iter().chain(&test.settings.setups).map(|code| code.as_str().into()).collect();
    let language = test.settings.language.as_deref().or(file.language.as_deref()).map(Arc::from);
    let mut cases: Vec<Case> = Vec::new();
    for action in test.actions() {
        match (action, cases.last_mut()) {
            (Action::Start(start), _) => {
                let (language, setup) = (language.clone(), setup.clone());
                cases.push(Case { language, setup, ..Case::new(start.clone(), Vec::new()) })
            }
            (Action::Step(step), Some(case)) => case.steps.push(step.clone()),
            (Action::Expect(Expectation::Check(code)), Some(case)) => {
                case.steps.push(Step::Check(code.clone()))
            }
            _ => {}
        }
    }
    cases
}

impl Session {
    /// `helpers` has the Rhai functions that `assert` can call.
    pub fn new(target: Box<dyn Target>, helpers: LibrarySpec) -> Self {
        Self {
            target,
            helpers,
            conditions: None,
            compiled: HashMap::new(),
            commands: HashMap::new(),
            learned: HashMap::new(),
        }
    }

    /// Runs tests as one batch. Each comes with the settings of its file.
    pub fn run(&mut self, tests: &[(&Test, &Settings)]) -> Result<Vec<TestStatus>, Error> {
        let results = self.results(tests)?;
        Ok(tests
            .iter()
            .zip(results)
            .map(|((test, file), own)| self.status(test, file, own))
            .collect())
    }

    /// Like [`Self::run`], and keeps what the target did.
    pub(crate) fn observe(
        &mut self,
        tests: &[(&Test, &Settings)],
    ) -> Result<Vec<(TestStatus, Observed)>, Error> {
        let results = self.results(tests)?;
        let observe =
            |((test, file), own): (&(&Test, &Settings), Vec<Result<Trace, Rejection>>)| {
                let traces = own.iter().map_while(|result| result.clone().ok());
                let runs = cases_of(test, file).into_iter().zip(traces).collect();
                let name = test.settings.note("command").or_else(|| last_command(test));
                let command = name.and_then(|name| self.command(name));
                (self.status(test, file, own), Observed { runs, command })
            };
        Ok(tests.iter().zip(results).map(observe).collect())
    }

    /// For each test, one result for each of its starts.
    fn results(
        &mut self,
        tests: &[(&Test, &Settings)],
    ) -> Result<Vec<Vec<Result<Trace, Rejection>>>, Error> {
        let (mut cases, mut counts) = (Vec::new(), Vec::new());
        for (test, file) in tests {
            let own =
                if skip_reason(test, file).is_some() { Vec::new() } else { cases_of(test, file) };
            counts.push(own.len());
            cases.extend(own);
        }
        let mut traces = run_all(self.target.as_mut(), &cases)?.into_iter();
        Ok(counts.into_iter().map(|count| traces.by_ref().take(count).collect()).collect())
    }

    fn status(
        &mut self,
        test: &Test,
        file: &Settings,
        results: Vec<Result<Trace, Rejection>>,
    ) -> TestStatus {
        let mut rejections = results.iter().filter_map(|result| result.as_ref().err());
        let lacking = rejections.find(|it| it.skips).map(|it| it.reason.clone());
        match skip_reason(test, file).cloned().or(lacking) {
            Some(why) => TestStatus::Skipped(why),
            None => self.compare(test, file, results).unwrap_or_else(TestStatus::Invalid),
        }
    }

    fn command(&mut self, name: &str) -> Option<Arc<Command>> {
        let look_up = || {
            let found = self.target.commands(&Globs::only(name)).ok()?;
            found.into_iter().find(|command| command.name == name).map(Arc::new)
        };
        self.commands.entry(name.to_owned()).or_insert_with(look_up).clone()
    }

    /// The command with the parameters that `step` gives, which may be answers to its prompts.
    fn command_of(&mut self, step: &Step) -> Option<Arc<Command>> {
        let declared = self.command(step.command()?)?;
        if step.args().is_empty() || declared.complete_args(step.args()).is_ok() {
            return Some(declared);
        }
        let learn = || {
            let mut commands = [Command::clone(&declared)];
            self.target.learn(&mut commands).ok()?;
            commands.into_iter().next().map(Arc::new)
        };
        self.learned.entry(declared.name.clone()).or_insert_with(learn).clone()
    }

    fn compare(
        &mut self,
        test: &Test,
        file: &Settings,
        results: Vec<Result<Trace, Rejection>>,
    ) -> Result<TestStatus, Diagnostic> {
        for item in &test.items {
            if let Action::Expect(Expectation::State(state) | Expectation::Not(state)) =
                &item.action
            {
                self.target
                    .abilities()
                    .check_keys(&state.side)
                    .map_err(|why| item.span().error(why))?;
            }
        }
        let located = results.into_iter().enumerate().map(|(run, result)| {
            result.map_err(|rejection| {
                rejected_item(test, run, &rejection).span().error(rejection.reason)
            })
        });
        let traces: Vec<Trace> = located.collect::<Result<_, _>>()?;
        let cursor = self.target.abilities().cursor;
        let found = failures(test, &traces, cursor, &mut |code, scene, step| {
            self.assert(code, scene, step)
        })?;
        Ok(match (test.settings.xfail.as_ref().or(file.xfail.as_ref()), traces.first()) {
            _ if found.is_empty()
                && test.settings.notes.contains(&(MAY_PASS.into(), true.into())) =>
            {
                TestStatus::Passed
            }
            (Some(why), Some(Trace { start, .. })) if found.is_empty() => {
                let mismatch = Mismatch::UnexpectedPass(why.clone());
                TestStatus::Failed(vec![Failure {
                    item: 0,
                    mismatch,
                    before: start.clone(),
                    after: start.clone(),
                }])
            }
            (Some(why), _) => TestStatus::Xfailed(why.clone()),
            (None, _) if found.is_empty() => TestStatus::Passed,
            (None, _) => TestStatus::Failed(found),
        })
    }

    fn assert(
        &mut self,
        code: &str,
        scene: Scene,
        step: Option<&Step>,
    ) -> Result<Result<bool, String>, Error> {
        let command = step.and_then(|step| self.command_of(step));
        let conditions = match &mut self.conditions {
            Some(conditions) => conditions,
            unmade => unmade.insert(Conditions::new(&self.helpers)?),
        };
        if self.compiled.len() == CACHED_CONDITIONS {
            self.compiled.clear();
        }
        let condition = match self.compiled.entry(code.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(conditions.compile(code)?),
        };
        let call = command.as_deref().zip(step.map(Step::args));
        conditions.holds(condition, &Scene { call, ..scene })
    }
}

fn skip_reason<'a>(test: &'a Test, file: &'a Settings) -> Option<&'a String> {
    test.settings.skip.as_ref().or(file.skip.as_ref())
}

/// The start or the step that the target rejected in the test's `run`th case.
fn rejected_item<'a>(test: &'a Test, run: usize, rejection: &Rejection) -> &'a Item {
    let is_start = |index: &usize| matches!(test.items[*index].action, Action::Start(_));
    let items = &test.items[(0..test.items.len()).filter(is_start).nth(run).unwrap_or(0)..];
    let mut steps = items.iter().filter(|item| {
        matches!(item.action, Action::Step(_) | Action::Expect(Expectation::Check(_)))
    });
    rejection.step.and_then(|index| steps.nth(index)).unwrap_or(&items[0])
}
