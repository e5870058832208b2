//! Rhai conditions on states: `assert`, `@requires`, `@ensures` and laws, for every kind of target.

use std::cell::LazyCell;
use std::rc::Rc;

use caretcheck_core::{Error, State, catch_panic, did_you_mean};
use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use crate::failure::{Fallible, describe, fault, root_cause};
use crate::handle::{Handle, argument};
use crate::library::{Library, LibrarySpec};
use crate::meter::Meter;
use crate::predicate::Predicate;
use crate::reshape;
use crate::sandbox::Sandbox;
use crate::scene::Scene;
use crate::strict;
use crate::vocabulary::{self, Property, property};

/// A compiled condition. It runs only in the [`Conditions`] that compiled it.
pub struct Condition {
    ast: AST,
    /// Its words, so that only variables that it may name are built.
    variables: Vec<String>,
    predicate: Option<Predicate>,
}

impl Condition {
    /// Whether it is decided without running Rhai.
    pub fn is_native(&self) -> bool {
        self.predicate.is_some()
    }
}

/// Compiles and runs conditions in the sandbox. They can call the functions of a library.
pub struct Conditions {
    /// Making one takes as long as a thousand cases do, and most conditions never need it.
    sandbox: LazyCell<Sandbox>,
    /// Compiles conditions, for the sandbox to run.
    strict: Engine,
    library: AST,
    is_watched: bool,
}

/// In bytes. No condition this short nests deeply enough to overflow a stack.
const LONGEST_UNCHECKED: usize = 128;
const CHANGE_FUNCTION: &str = "caretcheck_change";

fn new_sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    register_state_functions(&mut sandbox.engine, &sandbox.meter);
    sandbox
}

impl Conditions {
    pub fn new(helpers: &LibrarySpec) -> Result<Self, Error> {
        let mut sandbox: LazyCell<Sandbox> = LazyCell::new(new_sandbox);
        let mut library = AST::empty();
        if *helpers != LibrarySpec::default() {
            let Library { ast, has_top_level, .. } = Library::load(helpers, &mut sandbox.engine)?;
            library = if has_top_level { ast } else { ast.clone_functions_only() };
        }
        Ok(Self { sandbox, strict: strict::parser(), library, is_watched: false })
    }

    pub fn compile(&self, code: &str) -> Result<Condition, Error> {
        // The sandbox refuses more, such as deep nesting, and words its errors in terms of what was written.
        let short = (code.len() <= LONGEST_UNCHECKED).then(|| self.strict.compile(code).ok());
        let own = match short.flatten().filter(|own| Predicate::of(own).is_some()) {
            Some(own) => Ok(own),
            None => self.sandbox.engine.compile(code).and_then(|_| self.strict.compile(code)),
        };
        let own = own
            .map_err(|error| Error::new(format!("`{code}` is no Rhai expression: {}", error.0)))?;
        strict::check(&own, &self.library)?;
        let words =
            code.split(|c| !caretcheck_core::chars::is_word(c)).filter(|word| !word.is_empty());
        let mut variables: Vec<String> = words.map(str::to_owned).collect();
        variables.sort();
        variables.dedup();
        // A library's function wins over a built-in one of its name.
        let is_named =
            |function: rhai::ScriptFnMetadata| variables.iter().any(|it| it == function.name);
        let calls_library = code.contains('(') && self.library.iter_functions().any(is_named);
        let predicate = if calls_library { None } else { Predicate::of(&own) };
        // Merging copies the library, which only a call or a namespace can need.
        let ast = if code.contains(['(', ':']) { self.library.merge(&own) } else { own };
        Ok(Condition { ast, variables, predicate })
    }

    /// The outer error is a mistake in the condition that no state could avoid, such as an unknown
    /// name. The inner one came of these states, such as a position out of range.
    pub fn holds(
        &mut self,
        condition: &Condition,
        scene: &Scene,
    ) -> Result<Result<bool, String>, Error> {
        if let Some(holds) = condition.predicate.as_ref().and_then(|native| native.holds(scene)) {
            return Ok(Ok(holds));
        }
        let mut scope = Scope::new();
        for name in &condition.variables {
            if let Some(value) = variable(name, scene) {
                scope.push_dynamic(name.as_str(), value);
            }
        }
        self.sandbox.allow(scene.before.len_chars().max(scene.after.len_chars()), 1);
        let engine = &self.sandbox.engine;
        match catch_panic(|| engine.eval_ast_with_scope::<Dynamic>(&mut scope, &condition.ast)) {
            Ok(Ok(value)) => match value.as_bool() {
                Ok(holds) => Ok(Ok(holds)),
                Err(kind) => {
                    Err(Error::new(format!("the condition gives {kind}, not true or false")))
                }
            },
            Ok(Err(_)) if self.needs_exact_charges() => self.holds(condition, scene),
            Ok(Err(error)) => sort_failure(*error, Some(scene)).map(Err),
            Err(panic) => Ok(Err(panic)),
        }
    }

    /// Compiles code that edits `this`, for [`Conditions::changed`].
    pub fn compile_change(&self, code: &str) -> Result<Condition, Error> {
        let own = self.sandbox.engine.compile(format!("fn {CHANGE_FUNCTION}() {{ {code}\n}}"));
        let own =
            own.map_err(|error| Error::new(format!("`{code}` is no Rhai code: {}", error.0)))?;
        // The change has no answer, so its last statement is dropped too.
        let unanswered = format!("fn {CHANGE_FUNCTION}() {{ {{ {code}\n}}; 0 }}");
        if let Ok(statements) = self.strict.compile(unanswered) {
            let why = "a comparison here changes nothing; an assignment has one `=`";
            if strict::drops_a_test(&statements, &self.library) {
                return Err(Error::new(why).within(format!("`{code}`")));
            }
        }
        Ok(Condition { ast: self.library.merge(&own), variables: Vec::new(), predicate: None })
    }

    /// What `change` makes of `state`. None when it throws or does not fit this state.
    pub fn changed(&mut self, change: &Condition, state: &State) -> Result<Option<State>, Error> {
        let buffer = Handle::editable(state);
        let mut this = Dynamic::from(buffer.clone());
        self.sandbox.allow(state.len_chars(), 1);
        let options = CallFnOptions::new().bind_this_ptr(&mut this);
        let engine = &self.sandbox.engine;
        let call = || {
            engine.call_fn_with_options::<Dynamic>(
                options,
                &mut Scope::new(),
                &change.ast,
                CHANGE_FUNCTION,
                (),
            )
        };
        match catch_panic(call).map_err(Error::new)? {
            Ok(_) => Ok(Some(buffer.read().state())),
            Err(_) if self.needs_exact_charges() => self.changed(change, state),
            Err(error) => sort_failure(*error, None).map(|_| None),
        }
    }

    /// Whether the operations ran out for the first time. From then on they are counted exactly.
    fn needs_exact_charges(&mut self) -> bool {
        let is_first = self.sandbox.meter.is_spent() && !self.is_watched;
        if is_first {
            self.is_watched = true;
            self.sandbox.watch(|_| {});
        }
        is_first
    }
}

fn variable(name: &str, scene: &Scene) -> Option<Dynamic> {
    if name == "refused" {
        return Some(scene.refused.into());
    }
    if let Some((state, refused)) = scene.state(name) {
        return Some(Dynamic::from(Handle::observed(state, refused)));
    }
    if let Some(((command, _), (index, value))) = scene.call.zip(scene.argument(name)) {
        return Some(argument(command.params[index].domain.as_ref(), &value));
    }
    property(name).map(|property| (property.holds)(scene.before, scene.after).into())
}

fn sort_failure(error: EvalAltResult, scene: Option<&Scene>) -> Result<String, Error> {
    let (cause, _) = root_cause(error);
    if let Some(why) = strict::mistake(&cause) {
        return Err(Error::new(why));
    }
    match &cause {
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            let mut known = vec!["start", "before", "after", "refused"];
            known.extend(vocabulary::all().map(|property| property.word));
            known.extend(
                scene.iter().flat_map(|scene| scene.saved).map(|saved| saved.name.as_str()),
            );
            let params = scene
                .and_then(|scene| scene.call)
                .into_iter()
                .flat_map(|(command, _)| &command.params);
            known.extend(params.map(|param| param.name.as_str()));
            Err(Error::new(format!("a condition knows no `{name}`{}", did_you_mean(name, known))))
        }
        EvalAltResult::ErrorUnboundThis(_) => {
            Err(Error::new("a condition sees `before` and `after`, not `this`"))
        }
        EvalAltResult::ErrorFunctionNotFound(signature, _)
            if !signature.contains("()") || !signature.contains(',') =>
        {
            Err(Error::new(describe(&cause)))
        }
        EvalAltResult::ErrorDotExpr(..) | EvalAltResult::ErrorPropertyNotFound(..) => {
            Err(Error::new(describe(&cause)))
        }
        _ => Ok(describe(&cause)),
    }
}

fn register_state_functions(engine: &mut Engine, meter: &Rc<Meter>) {
    // Each of these functions passes over the states that it is given.
    let reader = || {
        let meter = meter.clone();
        move |handle: &Handle| {
            meter.charge(handle.read().len_chars());
            handle.read().state()
        }
    };
    for (operator, when_same) in [("==", true), ("!=", false)] {
        let read = reader();
        engine.register_fn(operator, move |a: &mut Handle, b: Handle| {
            read(a).same_text_and_selections(&read(&b)) == when_same
        });
    }
    engine.register_get("refused", |state: &mut Handle| state.refused());
    for Property { word, holds, .. } in vocabulary::all() {
        let read = reader();
        engine.register_fn(*word, move |a: &mut Handle, b: Handle| holds(&read(a), &read(&b)));
    }
    for (name, reshape) in reshape::RESHAPES {
        let read = reader();
        engine.register_fn(name, move |state: &mut Handle| {
            Handle::observed(&reshape(&read(state)), state.refused())
        });
    }
    let read = reader();
    engine.register_fn("spanning", move |from: &mut Handle, to: Handle| {
        Handle::observed(&reshape::spanning(&read(from), &read(&to)), false)
    });
    let read = reader();
    engine.register_fn(
        "combines",
        move |together: &mut Handle, start: Handle, alone: Array| -> Fallible<bool> {
            let state = |item: Dynamic| item.try_cast::<Handle>().map(|handle| read(&handle));
            let alone: Option<Vec<State>> = alone.into_iter().map(state).collect();
            let alone = alone.ok_or_else(|| fault("`combines` takes an array of states"))?;
            Ok(reshape::combines(&read(together), &read(&start), &alone))
        },
    );
}

#[cfg(test)]
mod tests {
    use caretcheck_core::{Command, Selection};
    use proptest::prelude::*;

    use super::*;
    use crate::scene::Saved;

    fn states() -> impl Strategy<Value = State> {
        ("[aé (\r\n]{0,4}", 0..5usize, prop::option::of(0..5usize)).prop_map(
            |(text, caret, anchor)| {
                let len = text.chars().count();
                State::new(text, Selection { caret, anchor }.map(|at| at.min(len))).unwrap()
            },
        )
    }

    /// On the state `a|b`, with two helpers.
    fn decide(code: &str) -> Result<bool, String> {
        let helpers = "fn is_loose(a) { a == 9; a != \"1\" } fn complain() { throw 1 }";
        let spec = LibrarySpec { files: Vec::new(), preludes: vec![helpers.into()] };
        let mut conditions = Conditions::new(&spec).unwrap();
        let start = &State::new("ab", Selection::at(1)).unwrap();
        let scene =
            Scene { start, before: start, after: start, refused: false, saved: &[], call: None };
        let holds = conditions.compile(code).and_then(|it| conditions.holds(&it, &scene));
        holds.map(Result::unwrap).map_err(|error| error.to_string())
    }

    #[track_caller]
    fn check_mistakes(words: &str, codes: &[&str]) {
        for code in codes {
            let result = decide(code);
            assert!(result.as_ref().is_err_and(|why| why.contains(words)), "{code}: {result:?}");
        }
    }

    #[test]
    fn a_dropped_test_is_a_mistake() {
        let codes = [
            "after.point == 99; true",
            "moved_forward; true",
            "!unchanged; true",
            "after.refused; true",
            "unchanged && after.len > 5; true",
            "same_lines(start, after); true",
            "after.text.contains('x'); true",
            "1 in [2]; true",
            "if unchanged { after.point == 99 } true",
            "if unchanged { after.point == 99; true } else { false }",
            "for i in 0..2 { after.char_at(i) == 'x' } true",
            "switch 1 { 1 => after.point == 99 } true",
            "[1].all(|i| { i == 2; true })",
            "let a = { after.point == 99; true }; a",
        ];
        check_mistakes("is dropped", &codes);
        let conditions = Conditions::new(&LibrarySpec::default()).unwrap();
        assert!(conditions.compile_change("this.point == 0;").is_err());
        assert!(conditions.compile_change("if this.point == 1 { this.point = 0 }").is_ok());
    }

    #[test]
    fn comparing_different_types_is_a_mistake() {
        check_mistakes("compares a state with string", &[r#"after != "a|""#]);
        check_mistakes("compares char with i64", &["after.char_at(0) != 97"]);
        check_mistakes("compares bool with i64", &["unchanged != 0"]);
        check_mistakes("compares range with string", &[r#"after.selection != "a""#]);
        check_mistakes("never equal", &[r#"after.char_at(0) != "ab""#, r#""" != 'a'"#]);
        let codes = [
            r#"after.point != "1""#,
            r#"!(after.point < "1")"#,
            r#"unchanged && 1 != "1""#,
            r#"after.point !in ["1", "2"]"#,
            r#"[after.point] != ["1"]"#,
            r#"#{ a: 1 } != #{ a: "1" }"#,
            r#"[1].all(|i| i != "1")"#,
            r#"try { after.point != "1" } catch { return true; }"#,
        ];
        check_mistakes("compares i64 with string", &codes);
    }

    #[test]
    fn the_rest_of_rhai_stays() {
        for code in [
            "let a = after.point == 1; a;",
            r#"1 in [1.0] && 'a' in ["a"] && "a" in ['a'] && "ab" !in ['a', "b"] && 2 !in [1]"#,
            "[1].all(|i| i == 1) && [2].all(|i| i == 2)",
            "is_loose(1); is_loose(1)",
            "unchanged || complain(); true",
            "let n = 0; for i in 0..3 { if i in [1, \"a\"] || i !in 0..2 { n += 1; } } n == 2",
            "after.anchor == () && after.point != () && after != () && !(after.anchor > 0)",
            "after.point == 1.0 && after.char_at(0) == \"a\" && after.text != 'a'",
            "1 + 1 < 3 == 2 >= -1 && 'a' in after.text && 1 !in [] && [1, 'a'] == [1, 'a']",
            "`${after.point == 1}` == \"true\" && after == before",
        ] {
            assert_eq!(decide(code), Ok(true), "{code}");
        }
        assert_eq!(decide("after.char_at(0) != \"a\""), Ok(false));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        /// A finding's test must fail exactly when the check did, whichever of the two runs it.
        #[test]
        fn a_predicate_agrees_with_rhai(before in states(), after in states(), first in states(), refused: bool) {
            let mut conditions = Conditions::new(&LibrarySpec::default()).unwrap();
            let (command, args) = (Command::undocumented("it", &["count"]), [2.into()]);
            let saved = [Saved { name: "first".into(), state: first, refused: !refused }];
            let (before, after, call) = (&before, &after, Some((&command, &args[..])));
            let scene = Scene { start: before, before, after, refused, saved: &saved, call };
            for code in [
                "moved_forward || text_unchanged && !moved_backward",
                "refused == first.refused || (after == first) != (after.text == start.text)",
                "before.anchor == () && count <= before.len - before.point || after.point + 1 > count",
                "before.selected != \"\" || before.line_of(before.point) < after.line_count - 1",
                "before.line_end(before.point) >= after.len",
                "before.search_forward(0, \"^[ (]$\") == ()",
                "removes_selection(spanning(start, first), after) || same_letters(first, after)",
                "with_lf(after) == mirrored(first) || after.combines(start, [first])",
            ] {
                let mut condition = conditions.compile(code).unwrap();
                let native = condition.predicate.take().and_then(|it| it.holds(&scene)).expect(code);
                prop_assert_eq!(conditions.holds(&condition, &scene), Ok(Ok(native)), "{}", code);
            }
        }
    }
}
