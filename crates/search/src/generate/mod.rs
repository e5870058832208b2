//! Makes cases for one command. Nothing here runs them.
//!
//! To add a generator, write its file and give it a row in [`GENERATORS`].

mod arguments;
mod draw;
mod example;
mod excerpt;
mod grammar;
mod hints;
mod language;
mod lines;
mod material;
mod mutate;
mod placement;
mod profile;
mod sequence;
mod swarm;
mod tiny;
mod topics;
mod words;

use caretcheck_core::{Abilities, Case, Command, Cursor, Selection, did_you_mean};

pub(crate) use self::arguments::may_omit_count;
pub(crate) use self::draw::Provenance;
use self::draw::{Draw, Turn};
pub use self::grammar::Grammar;
pub(crate) use self::hints::Hints;
pub use self::language::{Language, check_language, learn_languages};
pub use self::material::Material;
pub(crate) use self::placement::boundaries;
pub use self::profile::Profile;
use self::topics::TextKind::{Code, Data, Lisp, Markdown, Markup, Prose};

/// Named, since rand's own generators may change between its versions.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

pub struct Generator {
    pub name: &'static str,
    /// Its turns in one round of the default mix, without and with texts from the user.
    turns: [usize; 2],
    /// Whether it builds on cases that showed something new.
    grows: bool,
    draw: fn(&mut Draw, Turn) -> Option<(Case, Provenance)>,
}

#[rustfmt::skip]
pub static GENERATORS: &[Generator] = &[
    Generator { name: "swarm", turns: [6, 6], grows: false, draw: |draw, _| draw.swarm() },
    Generator { name: "grammar", turns: [4, 4], grows: false, draw: |draw, _| draw.any_grammar() },
    Generator { name: "mutation", turns: [6, 6], grows: true, draw: mutate::draw },
    Generator { name: "excerpt", turns: [1, 5], grows: false, draw: |draw, _| draw.excerpt() },
    Generator { name: "tiny", turns: [2, 2], grows: false, draw: tiny::draw },
    Generator { name: sequence::NAME, turns: [2, 2], grows: true, draw: sequence::draw },
    Generator { name: language::NAME, turns: [0, 0], grows: false, draw: language::draw },
    Generator { name: lines::NAME, turns: [0, 0], grows: false, draw: lines::draw },
    Generator { name: example::NAME, turns: [0, 0], grows: false, draw: example::draw },
    Generator { name: words::NAME, turns: [0, 0], grows: false, draw: words::draw },
    Generator { name: "prose", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Prose)) },
    Generator { name: "code", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Code)) },
    Generator { name: "lisp", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Lisp)) },
    Generator { name: "markdown", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Markdown)) },
    Generator { name: "markup", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Markup)) },
    Generator { name: "data", turns: [0, 0], grows: false, draw: |draw, _| draw.built_in(Some(Data)) },
];

/// The long texts of a user's grammar must not take all of a sweep.
const MOST_SWEPT: usize = 100;

/// Checks a name for [`Material::generators`].
pub fn generator_named(written: &str) -> Result<&'static str, String> {
    let names: Vec<&str> = GENERATORS.iter().map(|generator| generator.name).collect();
    let hint = did_you_mean(written, names.iter().copied());
    let unknown = || format!("the generators are {}{hint}", names.join(", "));
    names.iter().copied().find(|name| *name == written).ok_or_else(unknown)
}

/// `round`, with a turn for the generator `name` after every so many of its own.
fn with_turns(round: Vec<&'static Generator>, name: &str, every: usize) -> Vec<&'static Generator> {
    let added = GENERATORS.iter().find(|generator| generator.name == name);
    round.chunks(every).flat_map(|own| own.iter().copied().chain(added)).collect()
}

/// Draws the cases of one chunk, from generators that take turns.
pub(crate) struct CaseGenerator<'a> {
    draw: Draw<'a>,
    /// One round, interleaved so that even a few cases come from several generators.
    round: Vec<&'static Generator>,
}

impl<'a> CaseGenerator<'a> {
    /// `others` has the commands that sequences may use.
    pub(crate) fn new(
        seed: u64,
        command: &'a Command,
        hints: &'a Hints,
        abilities: Abilities,
        material: &'a Material,
        others: &[&'a Command],
    ) -> Self {
        let named = |name: &&str| GENERATORS.iter().find(|generator| generator.name == *name);
        let mut round: Vec<_> = material.generators.iter().filter_map(named).collect();
        if round.is_empty() {
            let turns = |of: &Generator| of.turns[usize::from(!material.texts.is_empty())];
            for turn in 0..GENERATORS.iter().map(turns).max().unwrap_or(0) {
                round.extend(GENERATORS.iter().filter(|generator| turn < turns(generator)));
            }
            round = language::with_turns(round, material);
            // An editor runs too few cases for random texts to fall into each ordinary layout by chance.
            if !abilities.in_process {
                round = with_turns(round, lines::NAME, 2);
            }
            if !hints.examples.is_empty() {
                round = with_turns(round, example::NAME, 7);
            }
            if command.original.is_some() {
                round = with_turns(round, words::NAME, 3);
            }
        }
        let (random, companions) =
            (rand::SeedableRng::seed_from_u64(seed), material.profile.weigh(others));
        Self { draw: Draw { random, command, hints, abilities, material, companions }, round }
    }

    /// The `number`th case of the command. `useful` holds earlier cases that showed something new.
    pub(crate) fn draw(&mut self, number: u64, useful: &[Case]) -> Option<(Case, Provenance)> {
        let (rounds, place) = (number / self.round.len() as u64, self.place(number));
        let generator = self.round[place];
        let turns = |among: &[&Generator]| {
            among.iter().filter(|it| std::ptr::eq(**it, generator)).count() as u64
        };
        let index = rounds * turns(&self.round) + turns(&self.round[..place]);
        let parent = rand::seq::IndexedRandom::choose(useful, &mut self.draw.random);
        let (mut case, provenance) = (generator.draw)(&mut self.draw, Turn { index, parent })?;
        language::assign(&mut self.draw, &mut case);
        Some((case, provenance))
    }

    /// A case much like one of these, if there are any.
    pub(crate) fn near(&mut self, parents: &[Case]) -> Option<Case> {
        let parent = rand::seq::IndexedRandom::choose(parents, &mut self.draw.random)?;
        mutate::near(&mut self.draw, parent)
    }

    pub(crate) fn grows_at(&self, number: u64) -> bool {
        self.round[self.place(number)].grows
    }

    fn place(&self, number: u64) -> usize {
        (number % self.round.len() as u64) as usize
    }

    /// `case` with an undo after it, where sequences are wanted.
    pub(crate) fn with_undo(&self, case: &Case) -> Option<Case> {
        if self.makes_sequences() { sequence::with_undo(case, &self.draw.abilities) } else { None }
    }

    /// `case` twice in a row, where sequences are wanted.
    pub(crate) fn twice(&self, case: &Case) -> Option<Case> {
        if self.makes_sequences() { sequence::twice(case, &self.draw.abilities) } else { None }
    }

    fn makes_sequences(&self) -> bool {
        self.round.iter().any(|generator| generator.name == sequence::NAME)
    }

    /// `case` with its one caret in each other place of its text.
    pub(crate) fn with_other_carets<'c>(
        &self,
        case: &'c Case,
    ) -> impl Iterator<Item = Case> + use<'c> {
        let (start, cursor) = (&case.start, self.draw.abilities.cursor);
        let Selection { caret: own, anchor } = start.primary();
        let movable =
            start.others().is_empty() && (anchor.is_none() || cursor == Cursor::BetweenCharacters);
        let places =
            if movable { placement::caret_places(start.text(), cursor) } else { Vec::new() };
        places.into_iter().filter(move |caret| *caret != own).take(MOST_SWEPT).filter_map(
            move |caret| {
                let start = start.reselected(Selection { caret, anchor }, Vec::new()).ok()?;
                Some(Case { start, ..case.clone() })
            },
        )
    }
}
