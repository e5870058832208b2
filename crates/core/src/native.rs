//! Commands written in Rust, as a target.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::{
    Abilities, Case, Command, Editor, Error, Globs, Outcome, Refusal, Rejection, State, Step,
    Target, Trace, Value, catch_panic, did_you_mean,
};

/// A command with its arguments in place.
pub type Bound<E> = Box<dyn Fn(&mut E) -> Result<(), Refusal>>;

/// Takes one value for each of a command's parameters. Its error is bad input.
pub type Bind<E> = Arc<dyn Fn(Vec<Value>) -> Result<Bound<E>, String> + Send + Sync>;

/// Rust functions on an [`Editor`], as a target. A panic is a crash of that case alone.
pub struct RustTarget<E> {
    abilities: Abilities,
    commands: BTreeMap<String, (Command, Bind<E>)>,
}

impl<E> Clone for RustTarget<E> {
    fn clone(&self) -> Self {
        Self { abilities: self.abilities.clone(), commands: self.commands.clone() }
    }
}

impl<E: Editor> Default for RustTarget<E> {
    fn default() -> Self {
        Self {
            abilities: Abilities { in_process: true, cheap_cases: true, ..E::features().0 },
            commands: BTreeMap::new(),
        }
    }
}

impl<E: Editor> RustTarget<E> {
    /// `body` gets one value for each of the command's parameters.
    pub fn add(
        &mut self,
        command: Command,
        body: impl Fn(&mut E, &[Value]) -> Result<(), Refusal> + Send + Sync + 'static,
    ) {
        let body = Arc::new(body);
        let bind = move |args: Vec<Value>| -> Result<Bound<E>, String> {
            let body = body.clone();
            Ok(Box::new(move |editor| body(editor, &args)))
        };
        self.add_checked(command, Arc::new(bind));
    }

    pub fn add_checked(&mut self, command: Command, bind: Bind<E>) {
        if command.name == "undo" && command.complete_args(&[]).is_ok() {
            self.abilities.undo = Some(Step::run("undo", Vec::new()));
        }
        self.commands.insert(command.name.clone(), (command, bind));
    }

    /// `before_step` sees the trace so far, which is all that is left of a case that never ends.
    pub fn run_case(
        &self,
        case: &Case,
        mut before_step: impl FnMut(&Trace),
    ) -> Result<Trace, Rejection> {
        let (start, mut editor) = self.build(case)?;
        let mut trace = Trace::new(start, Vec::with_capacity(case.steps.len()));
        for (index, step) in case.steps.iter().enumerate() {
            before_step(&trace);
            let outcome = self.run_step(&mut editor, step);
            trace.outcomes.push(outcome.map_err(|reason| Rejection::of_step(index, reason))?);
            if trace.outcomes[index].state().is_none() {
                break;
            }
        }
        // What a command broke may only show when the editor is dropped.
        let last = trace.outcomes.last_mut().filter(|last| last.state().is_some());
        if let (Err(panic), Some(last)) = (catch_panic(|| drop(editor)), last) {
            *last = Outcome::Crash(format!("dropping the editor {panic}"));
        }
        Ok(trace)
    }

    fn build(&self, case: &Case) -> Result<(State, E), Rejection> {
        self.abilities.check_start(&case.start)?;
        if !case.setup.is_empty() {
            return Err(Rejection::of_start("a Rust target has no language for `setup`"));
        }
        let cannot_hold = |why: &dyn Display| {
            Rejection::of_start(format!("{} cannot hold this state: {why}", self.abilities.name))
        };
        let built = catch_panic(|| {
            let editor = E::from_state(&self.with_all_keys(case.start.clone()))?;
            Ok((self.read(&editor)?, editor))
        });
        let (start, editor) = built
            .map_err(|panic| cannot_hold(&panic))?
            .map_err(|error: Error| cannot_hold(&error))?;
        if !start.satisfies(&case.start) {
            return Err(cannot_hold(&"it reads back as another"));
        }
        Ok((start, editor))
    }

    fn run_step(&self, editor: &mut E, step: &Step) -> Result<Outcome, String> {
        let Step::Run { name, args } = step else {
            return Err("a Rust target has only `run` steps; use `assert` for conditions".into());
        };
        let Some((command, bind)) = self.commands.get(&**name) else {
            let hint = did_you_mean(name, self.commands.keys().map(String::as_str));
            return Err(format!("there is no command `{name}`{hint}"));
        };
        let bound = bind(command.complete_args(args)?)?;
        let ran = catch_panic(|| (editor.perform(&bound), self.read(editor)));
        Ok(match ran {
            Err(panic) => Outcome::Crash(panic),
            Ok((_, Err(error))) => Outcome::Crash(error.to_string()),
            Ok((Ok(()), Ok(state))) => Outcome::Done(state),
            Ok((Err(Refusal(message)), Ok(state))) => Outcome::Signal { message, state },
        })
    }

    fn read(&self, editor: &E) -> Result<State, Error> {
        let state = editor.to_state()?;
        self.abilities.check_keys(&state.side).map_err(Error::new)?;
        Ok(self.with_all_keys(state))
    }

    fn with_all_keys(&self, mut state: State) -> State {
        state.side = self.abilities.side.overlaid(&state.side);
        state
    }
}

impl<E: Editor> Target for RustTarget<E> {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        let names: Vec<&str> = self.commands.keys().map(String::as_str).collect();
        Ok(globs.pick(&names)?.into_iter().map(|name| self.commands[name].0.clone()).collect())
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        Ok(cases.iter().map(|case| self.run_case(case, |_| {})).collect())
    }
}
