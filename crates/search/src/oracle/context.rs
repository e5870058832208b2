use caretcheck_core::{Abilities, Command, Domain, Error, Param, State, Step, Value};
use caretcheck_script::{Condition, Conditions, Scene};
use rustc_hash::FxHashMap;

use crate::observation::Observation;
use crate::subject::Subject;

/// What an oracle can look up, and the engine that decides its conditions.
pub(crate) struct Context<'a> {
    /// The one that is being searched.
    pub subject: &'a Subject,
    /// All that were chosen, by name.
    pub subjects: FxHashMap<&'a str, &'a Subject>,
    /// What both the target and the reference can start from.
    pub abilities: Abilities,
    pub reference_name: String,
    pub conditions: Conditions,
    /// By their code.
    pub compiled: FxHashMap<String, Condition>,
    pub compiled_changes: FxHashMap<String, Condition>,
}

impl<'a> Context<'a> {
    pub(crate) fn command(&self, name: &str) -> Option<&'a Command> {
        self.subjects.get(name).map(|subject| &subject.command)
    }

    /// What a condition sees of the last step of `seen`. None if that left no state.
    pub(crate) fn scene<'s>(&self, seen: &'s Observation) -> Option<Scene<'s>>
    where
        'a: 's,
    {
        Some(Scene {
            start: &seen.trace().start,
            before: seen.before(),
            after: seen.after()?,
            refused: seen.outcome().is_signal(),
            saved: &[],
            call: Some((&self.subject.command, seen.step().args())),
        })
    }

    /// Whether the subject made the last step of `seen`, and `when` is true of it or absent.
    pub(crate) fn applies(
        &mut self,
        when: Option<&str>,
        seen: &Observation,
    ) -> Result<bool, Error> {
        match (self.scene(seen), when) {
            (Some(scene), Some(code)) if self.subject.ends(seen) => {
                Ok(self.holds(code, &scene)? == Ok(true))
            }
            (scene, _) => Ok(scene.is_some() && self.subject.ends(seen)),
        }
    }

    /// The inner error says why the condition cannot be decided in this scene.
    pub(crate) fn holds(
        &mut self,
        code: &str,
        scene: &Scene,
    ) -> Result<Result<bool, String>, Error> {
        let command = scene.call.map_or("", |(command, _)| &command.name);
        let place = |error: Error| error.within(format!("`{code}`, a condition on `{command}`"));
        if let Some(condition) = self.compiled.get(code) {
            return self.conditions.holds(condition, scene).map_err(place);
        }
        self.compiled.insert(code.to_owned(), self.conditions.compile(code).map_err(place)?);
        self.holds(code, scene)
    }

    /// What Rhai code that edits `this` makes of `state`. None when it throws.
    pub(crate) fn changed(&mut self, code: &str, state: &State) -> Result<Option<State>, Error> {
        if !self.compiled_changes.contains_key(code) {
            self.compiled_changes.insert(code.to_owned(), self.conditions.compile_change(code)?);
        }
        self.conditions.changed(&self.compiled_changes[code], state)
    }

    /// Whether every `@requires` of the step's command holds in `state`, for each of its carets.
    pub(crate) fn may_run(&mut self, step: &Step, state: &State) -> Result<bool, Error> {
        let Some(command) = step.command().and_then(|name| self.command(name)) else {
            return Ok(true);
        };
        if command.requires.is_empty() {
            return Ok(true);
        }
        // A law may hand a command the arguments of a relative, with which no requirement can be decided.
        let fits = |(param, value): (&Param, Value)| match &param.domain {
            Some(Domain::OneOf(all)) => {
                all.iter().any(|it| it.as_int().is_some() == value.as_int().is_some())
            }
            _ => true,
        };
        let args = command.complete_args(step.args());
        if !args.is_ok_and(|args| command.params.iter().zip(args).all(fits))
            || command.special_prefix(step.args()).is_some()
        {
            return Ok(false);
        }
        for code in &command.requires {
            for selection in state.selections() {
                let side = self.abilities.side.overlaid(&state.side);
                let start = &state.reselected(selection, Vec::new())?.with_side(side);
                let (before, after, call) = (start, start, Some((command, step.args())));
                let scene = Scene { start, before, after, refused: false, saved: &[], call };
                if self.holds(code, &scene)? != Ok(true) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
