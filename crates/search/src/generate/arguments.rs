//! Values for a command's parameters.

use caretcheck_core::{Abilities, Command, Domain, State, Step, Value};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::topics::PLAIN_WORDS;
use super::{Hints, Random, boundaries, swarm};

/// Whether leaving the count out, which means 1, stays within its declared values.
pub(crate) fn may_omit_count(command: &Command) -> bool {
    match command.count_index().and_then(|index| command.params[index].domain.as_ref()) {
        Some(Domain::Count | Domain::Prefix | Domain::Size) => true,
        Some(Domain::Range(low, high)) => (*low..=*high).contains(&1),
        _ => false,
    }
}

pub(super) fn draw(
    random: &mut Random,
    command: &Command,
    start: &State,
    hints: &Hints,
    abilities: &Abilities,
) -> Vec<Value> {
    let omitted =
        command.count_index().filter(|_| may_omit_count(command) && random.random_bool(0.4));
    let given = command.params.iter().enumerate().filter(|(index, _)| Some(*index) != omitted);
    given
        .filter_map(|(_, param)| match param.domain.as_ref()? {
            Domain::OneOf(values) if !abilities.in_process => {
                fitting(random, &param.name, values, start)
            }
            domain => value(random, domain, start, hints, abilities),
        })
        .collect()
}

/// One of the keys that an editor's command may read. A `motion` is empty just when a selection
/// takes its place, and a `char` is usually one that the text has.
fn fitting(random: &mut Random, name: &str, values: &[Value], start: &State) -> Option<Value> {
    let prefers_present = name == "char" && random.random_bool(0.7);
    let fits = |value: &&Value| match (name, value.as_text()) {
        ("motion", Some(motion)) => motion.is_empty() == start.primary().anchor.is_some(),
        (_, Some(key)) if prefers_present => start.text().contains(key),
        _ => true,
    };
    let fitting: Vec<&Value> = values.iter().filter(fits).collect();
    fitting.choose(random).copied().or_else(|| values.choose(random)).cloned()
}

fn value(
    random: &mut Random,
    domain: &Domain,
    start: &State,
    hints: &Hints,
    abilities: &Abilities,
) -> Option<Value> {
    let len = start.len_chars() as i128;
    let largest = i128::from(u64::MAX);
    Some(match domain {
        Domain::Count => Value::Int(*[1, 2, 2, 2, 2, 3, 3, 4, len + 2].choose(random)?),
        Domain::Prefix => match random.random_range(0..12) {
            0 => Value::Int(0),
            1 => "C-u".into(),
            2..=4 => Value::Int(*[-1, -1, -2, -3].choose(random)?),
            _ => value(random, &Domain::Count, start, hints, abilities)?,
        },
        Domain::Size => Value::Int(
            *[0, 1, 1, 2, 2, 3, len, len + 1, i128::from(u32::MAX), largest, largest]
                .choose(random)?,
        ),
        Domain::Range(low, high) => {
            let any = random.random_range(*low..=*high);
            let likely = [*low, *high, 0, 1, -1, 2, any, any, any, any];
            Value::Int(
                likely.choose(random).copied().filter(|n| (low..=high).contains(&n)).unwrap_or(any),
            )
        }
        Domain::Position => Value::Int(*boundaries(start.text()).choose(random)? as i128),
        Domain::Bool => Value::Bool(random.random()),
        Domain::OneOf(values) => values.choose(random)?.clone(),
        Domain::Text if random.random_bool(0.7) => Value::Text(text(random, hints, abilities)),
        // What is searched for should usually be there.
        Domain::Text => {
            let places = boundaries(start.text());
            let first = random.random_range(0..places.len());
            start
                .slice(
                    places[first]
                        ..places[(first + random.random_range(1..=3)).min(places.len() - 1)],
                )
                .into()
        }
        Domain::Word => {
            let present: Vec<&str> = start
                .text()
                .split(|c| !caretcheck_core::chars::is_word(c))
                .filter(|word| !word.is_empty())
                .collect();
            (*present
                .choose(random)
                .filter(|_| random.random_bool(0.7))
                .or(PLAIN_WORDS.choose(random))?)
            .into()
        }
        Domain::Char => {
            let from =
                if random.random_bool(0.8) { start.text() } else { swarm::fragment(random, hints) };
            let usable = |c: &char| {
                *c != '\r'
                    && !caretcheck_core::chars::is_mark(*c)
                    && *c != '\u{200d}'
                    && !abilities.forbidden.contains(*c)
            };
            let chars: Vec<char> = from.chars().filter(usable).collect();
            Value::Text(chars.choose(random).unwrap_or(&'a').to_string())
        }
    })
}

/// `step` with a letter and a word of the text in place of `{char}` and `{word}` in its keys. They
/// are ASCII, which every notation for keys reads as it stands.
pub(super) fn filled_in(random: &mut Random, step: &Step, start: &State) -> Step {
    let Step::Keys(keys) = step else { return step.clone() };
    let words = start.text().split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let word = words.choose(random).unwrap_or(&"a");
    let at = random.random_range(0..word.len());
    Step::Keys(keys.replace("{word}", word).replace("{char}", &word[at..=at]))
}

pub(super) fn text(random: &mut Random, hints: &Hints, abilities: &Abilities) -> String {
    let pieces = *[0, 1, 1, 1, 1, 1, 2, 2, 3].choose(random).unwrap_or(&1);
    (0..pieces)
        .flat_map(|_| swarm::fragment(random, hints).chars())
        .filter(|c| !abilities.forbidden.contains(*c))
        .collect()
}
