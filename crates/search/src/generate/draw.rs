//! What all generators draw with, and the way from a text to a case.

use caretcheck_core::{Abilities, CLIPBOARD, Case, Command, MODE, State, Step};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::hints::Hints;
use super::material::Material;
use super::topics::TextKind;
use super::{Random, arguments, excerpt, grammar, placement, swarm};

pub(super) struct Draw<'a> {
    pub random: Random,
    pub command: &'a Command,
    pub hints: &'a Hints,
    pub abilities: Abilities,
    pub material: &'a Material,
    /// The commands that sequences draw on, each with its weight.
    pub companions: Vec<(&'a Command, u32)>,
}

pub(super) struct Turn<'a> {
    /// How many turns this generator has had before.
    pub index: u64,
    /// An earlier case that showed something new.
    pub parent: Option<&'a Case>,
}

/// Where a case came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provenance {
    /// Drawn with no regard to earlier cases, so that it counts towards the statistical bound.
    Independent,
    /// The same, from the user's own text or grammar.
    Own,
    /// Enumerated, or grown from an earlier case.
    Guided,
}

impl Draw<'_> {
    pub(super) fn swarm(&mut self) -> Option<(Case, Provenance)> {
        let text = swarm::text(&mut self.random, self.hints);
        self.case_in_sample(text)
    }

    pub(super) fn excerpt(&mut self) -> Option<(Case, Provenance)> {
        if self.material.texts.is_empty() {
            let text = excerpt::cut(&mut self.random, &excerpt::BUILT_IN);
            return self.case_in_sample(text);
        }
        let text = excerpt::cut(&mut self.random, &self.material.texts);
        Some((self.case_in(text)?, Provenance::Own))
    }

    /// In the default mix, the user's grammars get half of the turns.
    pub(super) fn any_grammar(&mut self) -> Option<(Case, Provenance)> {
        let own_share = if self.material.generators.is_empty() { 0.5 } else { 1.0 };
        if let Some(own) = self.material.grammars.choose(&mut self.random)
            && self.random.random_bool(own_share)
        {
            let text = own.text(&mut self.random, self.material.depth);
            return Some((self.case_in(text)?, Provenance::Own));
        }
        self.built_in(None)
    }

    pub(super) fn built_in(&mut self, only: Option<TextKind>) -> Option<(Case, Provenance)> {
        let text = grammar::built_in_text(&mut self.random, only, self.hints, self.material.depth);
        self.case_in_sample(text)
    }

    /// A text that is not the user's own sometimes gets CRLF line ends.
    pub(super) fn case_in_sample(&mut self, mut text: String) -> Option<(Case, Provenance)> {
        let crlf_share = if self.hints.mentions_class('\r') { 0.25 } else { 0.12 };
        if text.contains('\n') && self.random.random_bool(crlf_share) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Some((self.case_in(text)?, Provenance::Independent))
    }

    pub(super) fn case_in(&mut self, mut text: String) -> Option<Case> {
        text.retain(|c| !self.abilities.forbidden.contains(c));
        let mut start = self.start_in(text)?;
        let Self { random, hints, abilities, .. } = self;
        // An editor's terse docs may not say that a command pastes.
        let filled = if hints.pastes {
            0.7
        } else if abilities.in_process {
            0.0
        } else {
            0.08
        };
        if abilities.side.get(CLIPBOARD).is_some() && filled > 0.0 && random.random_bool(filled) {
            start.side.set(CLIPBOARD, arguments::text(random, hints, abilities).into());
        }
        Some(self.case_from(start))
    }

    pub(super) fn case_from(&mut self, start: State) -> Case {
        let step = self.step(self.command, &start);
        let mut steps = Vec::with_capacity(1);
        // A few cases go without, to see that the command copes.
        if let Some(needed) = self.command.needs.choose(&mut self.random)
            && self.random.random_bool(0.9)
        {
            steps.extend(
                needed.iter().map(|step| arguments::filled_in(&mut self.random, step, &start)),
            );
        }
        steps.push(step);
        Case::new(start, steps)
    }

    /// Its carets, and its mode if the command says in which it runs.
    pub(super) fn start_in(&mut self, text: String) -> Option<State> {
        let text = placement::ended(text, self.abilities.cursor);
        // Most uses of a command start from a lone cursor.
        let weight = |mode: &String| {
            if mode.contains('-') {
                1
            } else if mode == "visual" || mode == "select" {
                2
            } else {
                6
            }
        };
        match self.command.modes.choose_weighted(&mut self.random, weight) {
            // Such an editor has selections in every mode.
            Ok(mode) if self.abilities.cursor.is_selection() => {
                let mut start =
                    placement::place(&mut self.random, text, &self.abilities, self.hints)?;
                if mode != "normal" {
                    start.side.set(MODE, mode.as_str().into());
                }
                Some(start)
            }
            Ok(mode) => {
                placement::place_in_mode(&mut self.random, text, self.abilities.cursor, mode)
            }
            Err(_) => placement::place(&mut self.random, text, &self.abilities, self.hints),
        }
    }

    pub(super) fn step(&mut self, command: &Command, start: &State) -> Step {
        let args = arguments::draw(&mut self.random, command, start, self.hints, &self.abilities);
        Step::run(command.name.as_str(), args)
    }
}
