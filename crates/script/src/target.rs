//! A Rhai library as a target.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use caretcheck_core::{
    Abilities, Case, Command, Error, Globs, Hit, Outcome, Rejection, Statement, Step, Target,
    Trace, Value, catch_panic, did_you_mean,
};
use rhai::{AST, CallFnOptions, Dynamic, EvalAltResult, Position, Scope};
use rustc_hash::FxHashMap;

use crate::catalogue;
use crate::failure::{Fallible, describe, root_cause};
use crate::handle::{Handle, argument};
use crate::library::{Library, LibrarySpec, throws_at};
use crate::sandbox::Sandbox;
use crate::sources::{LibraryFile, Sources};
use crate::strict;

pub struct RhaiTarget {
    sandbox: Sandbox,
    library: Library,
    commands: BTreeMap<String, Vec<Command>>,
    abilities: Abilities,
    /// That of the last case, so that a big text is loaded once.
    buffer: Option<Handle>,
    /// Present once hits are tracked.
    watch: Option<Rc<RefCell<Watch>>>,
    /// Whether each place that raised an error holds a `throw`, which takes a walk to find out.
    throws: FxHashMap<Position, bool>,
    /// `std` is also what a test gets when it names no target by mistake.
    is_std: bool,
    /// The latest `setup`, `eval` and `check` code, compiled, and whether it is a `check`.
    snippets: FxHashMap<(String, bool), Rc<Snippet>>,
}

/// What the running step has reached.
#[derive(Default)]
struct Watch {
    hits: FxHashMap<u32, u32>,
    last: Position,
}

/// The library with one more function, which holds a test's code.
struct Snippet {
    ast: AST,
    sources: Sources,
}

const SNIPPET_FUNCTION: &str = "caretcheck_snippet";
const CACHED_SNIPPETS: usize = 64;

impl RhaiTarget {
    pub fn open(spec: &LibrarySpec) -> Result<Self, Error> {
        let mut sandbox = Sandbox::interruptible();
        let library = Library::load(spec, &mut sandbox.engine)?;
        let commands = catalogue::commands(&library)?;
        let abilities = Abilities {
            several_carets: true,
            in_process: true,
            cheap_hangs: true,
            side: catalogue::side_state(&library, &sandbox.engine)?,
            undo: Some(match commands.get("undo") {
                Some(_) => Step::run("undo", Vec::new()),
                None => Step::Eval("this.undo_edit()".into()),
            }),
            ..Abilities::new("the Rhai library")
        };
        Ok(Self {
            sandbox,
            library,
            commands,
            abilities,
            buffer: None,
            watch: None,
            throws: Default::default(),
            is_std: matches!(spec.files[..], [LibraryFile::Bundled(_)]),
            snippets: Default::default(),
        })
    }

    fn run_case(&mut self, case: &Case) -> Result<Trace, Rejection> {
        let was_watched = self.watch.is_some();
        let result = self.run_once(case);
        // An error had no place, or the operations ran out. Only a watched engine can tell more.
        if self.watch.is_some() && !was_watched { self.run_once(case) } else { result }
    }

    fn run_once(&mut self, case: &Case) -> Result<Trace, Rejection> {
        self.abilities.check_start(&case.start)?;
        let mut start =
            case.start.clone().with_side(self.abilities.side.overlaid(&case.start.side));
        let kept = self.buffer.take().inspect(|buffer| buffer.reset(&start));
        let buffer = self.buffer.insert(kept.unwrap_or_else(|| Handle::editable(&start))).clone();
        for code in &case.setup {
            match self.run_snippet(&buffer, "setup", code).map_err(Rejection::of_start)?.0 {
                Outcome::Done(state) => start = state,
                Outcome::Signal { message: why, .. }
                | Outcome::Crash(why)
                | Outcome::Hang(why)
                | Outcome::Blocked(why) => {
                    return Err(Rejection::of_start(format!("the setup failed: {why}")));
                }
            }
        }
        let mut trace = Trace::new(start, Vec::with_capacity(case.steps.len()));
        for (index, step) in case.steps.iter().enumerate() {
            if let (Some(watch), 1..) = (&self.watch, index) {
                trace.earlier_sites.extend(watch.borrow().hits.keys());
            }
            let outcome = self.run_step(&buffer, step);
            trace.outcomes.push(outcome.map_err(|reason| Rejection::of_step(index, reason))?);
            if trace.outcomes[index].state().is_none() {
                break;
            }
        }
        if let Some(watch) = &self.watch {
            trace.hits =
                watch.borrow().hits.iter().map(|(&site, &times)| Hit { site, times }).collect();
            trace.hits.sort_unstable_by_key(|hit| hit.site);
        }
        Ok(trace)
    }

    fn run_step(&mut self, buffer: &Handle, step: &Step) -> Result<Outcome, String> {
        match step {
            Step::Run { name, args } => {
                let args = self.arguments(name, args)?;
                Ok(self.call(buffer, None, name, &args)?.0)
            }
            Step::Keys(_) => {
                Err("a Rhai library has no keys; run its commands with `run NAME`".into())
            }
            Step::Eval(code) => Ok(self.run_snippet(buffer, "eval", code)?.0),
            Step::Check(code) => {
                let state = buffer.read().state();
                let alone = state
                    .reselected(state.primary(), Vec::new())
                    .map_err(|error| error.to_string())?;
                Ok(match self.run_snippet(&Handle::editable(&alone), "check", code)? {
                    (Outcome::Done(_), value) => match value.as_bool() {
                        Ok(true) => Outcome::Done(state),
                        Ok(false) => Outcome::Signal { message: "false".into(), state },
                        Err(kind) => {
                            return Err(format!("this check gives {kind}, not true or false"));
                        }
                    },
                    (failure, _) => failure,
                })
            }
        }
    }

    fn arguments(&self, name: &str, given: &[Value]) -> Result<Vec<Dynamic>, String> {
        let Some(overloads) = self.commands.get(name) else {
            if self.library.ast.iter_functions().any(|function| function.name == name) {
                return Err(format!("`{name}` is private, so it is no command"));
            }
            let hint = did_you_mean(name, self.commands.keys().map(String::as_str));
            let place = if self.is_std { " in the target `std`" } else { "" };
            return Err(format!("there is no command `{name}`{place}{hint}"));
        };
        let command = overloads
            .iter()
            .find(|command| command.params.len() == given.len())
            .unwrap_or(&overloads[0]);
        let values = command.complete_args(given)?;
        Ok(command
            .params
            .iter()
            .zip(&values)
            .map(|(param, value)| argument(param.domain.as_ref(), value))
            .collect())
    }

    fn run_snippet(
        &mut self,
        buffer: &Handle,
        keyword: &str,
        code: &str,
    ) -> Result<(Outcome, Dynamic), String> {
        let is_check = keyword == "check";
        let key = (code.to_owned(), is_check);
        if !self.snippets.contains_key(&key) {
            let mut sources = self.library.sources.clone();
            let function = format!("fn {SNIPPET_FUNCTION}() {{ {code}\n}}");
            let own = sources.compile(&self.sandbox.engine, keyword, None, &function);
            // The runner points at the test's own line.
            let mut own = own.map_err(|error| match error.diagnostics() {
                [(_, mistake)] => format!("this `{keyword}` is no Rhai code: {}", mistake.message),
                _ => error.to_string(),
            })?;
            if is_check {
                sources = self.library.sources.clone();
                own = (sources.compile(&strict::parser(), keyword, None, &function))
                    .and_then(|own| strict::check(&own, &self.library.ast).map(|()| own))
                    .map_err(|error| error.to_string())?;
            }
            if self.snippets.len() == CACHED_SNIPPETS {
                self.snippets.clear();
            }
            self.snippets.insert(
                key.clone(),
                Rc::new(Snippet { ast: self.library.ast.merge(&own), sources }),
            );
        }
        let snippet = self.snippets[&key].clone();
        self.call(buffer, Some(&snippet), SNIPPET_FUNCTION, &[])
    }

    /// Calls a function once for each selection. Also gives the value of its last call.
    fn call(
        &mut self,
        buffer: &Handle,
        snippet: Option<&Snippet>,
        name: &str,
        args: &[Dynamic],
    ) -> Result<(Outcome, Dynamic), String> {
        let repeats =
            args.iter().filter_map(|arg| arg.as_int().ok()).map(|n| n.unsigned_abs()).max();
        let argument_bytes: usize =
            args.iter().filter_map(|arg| Some(arg.as_immutable_string_ref().ok()?.len())).sum();
        self.sandbox.allow(buffer.read().len_chars() + argument_bytes, repeats.unwrap_or(1));
        if let Some(watch) = &self.watch {
            watch.borrow_mut().hits.clear();
        }
        let ast = snippet.map_or(&self.library.ast, |snippet| &snippet.ast);
        let mut value = Dynamic::UNIT;
        let call_once = || -> Fallible<()> {
            self.sandbox.meter.restart();
            let mut this = Dynamic::from(buffer.clone());
            let options =
                CallFnOptions::new().eval_ast(self.library.has_top_level).rewind_scope(false);
            let options = options.bind_this_ptr(&mut this);
            value = self.sandbox.engine.call_fn_with_options(
                options,
                &mut Scope::new(),
                ast,
                name,
                args.to_vec(),
            )?;
            Ok(())
        };
        let outcome = match catch_panic(|| buffer.for_each_selection(call_once)) {
            Ok(Ok(())) => Outcome::Done(buffer.read().state()),
            Ok(Err(error)) => self.failure(*error, buffer, snippet)?,
            Err(panic) => Outcome::Crash(panic),
        };
        Ok((outcome, value))
    }

    /// The error is a mistake in a `check`, or an interruption.
    fn failure(
        &mut self,
        error: EvalAltResult,
        buffer: &Handle,
        snippet: Option<&Snippet>,
    ) -> Result<Outcome, String> {
        let (cause, mut position) = root_cause(error);
        if let Some(why) = strict::mistake(&cause) {
            return Err(why);
        }
        if matches!(cause, EvalAltResult::ErrorRuntime(..)) {
            let in_library = || self.library.all_files().any(|ast| throws_at(ast, position));
            let thrown = *self.throws.entry(position).or_insert_with(in_library);
            if thrown || snippet.is_some_and(|snippet| throws_at(&snippet.ast, position)) {
                let state = buffer.read().state();
                return Ok(Outcome::Signal { message: describe(&cause), state });
            }
        }
        let hung = matches!(cause, EvalAltResult::ErrorTerminated(..));
        if hung && !self.sandbox.meter.is_spent() {
            return Err("the run was interrupted".into());
        }
        // Rhai moves the place of an exceeded limit out to the caller, so it is found by watching.
        if cause.is_system_exception() || position.is_none() {
            self.track_hits();
            if let Some(watch) = self.watch.as_ref().map(|watch| watch.borrow()) {
                position = if hung { watch.hottest() } else { watch.last };
            }
        }
        let place =
            snippet.map_or(&self.library.sources, |snippet| &snippet.sources).place(position);
        if hung {
            let operations = self.sandbox.meter.operations();
            return Ok(Outcome::Hang(format!(
                "still looping after {operations} operations, at {place}"
            )));
        }
        Ok(Outcome::Crash(format!("{}, at {place}", describe(&cause))))
    }
}

impl Watch {
    /// The first place in the source of those that ran about as often as any.
    fn hottest(&self) -> Position {
        let most = self.hits.values().max().copied().unwrap_or(0);
        // A loop with an empty body has no statement that ran often.
        if most < 100 {
            return self.last;
        }
        let hot = self.hits.iter().filter(|(site, times)| **site != 0 && **times > most / 4);
        hot.map(|(site, _)| *site).min().map_or(self.last, catalogue::position)
    }
}

impl Target for RhaiTarget {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        let names: Vec<&str> = self.commands.keys().map(String::as_str).collect();
        let with_source = |name| Command {
            source: catalogue::source(&self.library, name),
            ..self.commands[name][0].clone()
        };
        Ok(globs.pick(&names)?.into_iter().map(with_source).collect())
    }

    fn command_names(&mut self, _exact: &[String]) -> Result<Vec<String>, Error> {
        Ok(self.commands.keys().cloned().collect())
    }

    fn definition(&mut self, command: &str) -> Result<Option<(PathBuf, usize)>, Error> {
        Ok(catalogue::definition(&self.library, command))
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        let mut results: Vec<Result<Trace, Rejection>> = Vec::with_capacity(cases.len());
        for case in cases {
            results.push(self.run_case(case));
            if matches!(results.last(), Some(Ok(trace)) if trace.hung()) {
                break;
            }
        }
        Ok(results)
    }

    fn track_hits(&mut self) {
        if self.watch.is_some() {
            return;
        }
        let watch = self.watch.insert(Rc::default()).clone();
        self.sandbox.watch(move |position| {
            let mut watch = watch.borrow_mut();
            watch.last = position;
            *watch.hits.entry(catalogue::site(position)).or_default() += 1;
        });
    }

    fn statements(&mut self, command: &str, _: &BTreeSet<u32>) -> Result<Vec<Statement>, Error> {
        Ok(catalogue::statements(&self.library, Some(command)))
    }

    fn all_statements(&mut self) -> Result<Vec<Statement>, Error> {
        Ok(catalogue::statements(&self.library, None))
    }
}
