//! Suggests habits from the words of a command's name and documentation, wherever they stand.
//!
//! Unlike a claim, a habit need not be read correctly: the search keeps only those that the
//! command's behaviour confirms. `signs.rs` tells the possible kinds of a command, `table.rs` the
//! habits of each kind, `cases.rs` the runs that they speak of, `harmless.rs` the exceptions that do
//! not count, and `family.rs` its related commands.

mod cases;
mod family;
mod harmless;
mod row;
mod signs;
mod table;

use caretcheck_core::Abilities;
use caretcheck_search::{Habit, Subject};

use crate::claims::matches;
pub(crate) use family::Family;
use row::Row;
use signs::Signs;
use table::HABITS;

/// Those that the subject has no contract, law or claim for already.
pub(crate) fn suggest(subject: &Subject, abilities: &Abilities, family: &mut Family) -> Vec<Habit> {
    let (command, signs) = (&subject.command, Signs::of(&subject.command));
    let is_checked = |row: &Row| {
        let law = row.check.strip_prefix("@law ").and_then(|law| law.split(' ').next());
        let is_it = |declared: &String| match law {
            Some("ignores") => {
                row.check.ends_with(declared.split(" if ").next().unwrap_or_default())
            }
            _ => declared.split(' ').next() == law,
        };
        command.laws.iter().any(is_it)
            || command
                .ensures
                .iter()
                .flat_map(|code| code.split("&&"))
                .any(|it| it.trim() == row.check)
            || row.name == row.check && subject.rules.iter().any(|rule| rule.code == row.check)
    };
    let mut habits: Vec<Habit> = Vec::new();
    for row in HABITS {
        let option = row.check.strip_prefix("@law ignores ");
        if option.is_some_and(|name| abilities.options.iter().all(|option| option.name != name)) {
            continue;
        }
        if !is_suggested(row, &signs) || !(row.needs)(command, abilities) || is_checked(row) {
            continue;
        }
        let check = match row.relative {
            None => row.check.to_owned(),
            Some(relation) => match family.find(relation, command, &signs) {
                Some(names) => format!("{} {names}", row.check),
                None => continue,
            },
        };
        let is_plain = signs.plain.is_some_and(|kind| row.plain.contains(&kind))
            && (row.plain_says.is_empty() || matches(row.plain_says, &signs.lead));
        let usual_share = row.usual_share.filter(|_| !matches(row.unless, &signs.whole));
        if (is_plain || usual_share.is_some()) && habits.iter().all(|old| old.name != row.name) {
            let mut applies = [&[cases::ordinary as _], row.applies].concat();
            applies.extend(signs.speaks_of_pairs.then_some(cases::balanced as fn(&_, &_) -> _));
            // In a selection, the operator would not wait for the other half.
            applies.extend(signs.halves.as_ref().map(|_| cases::no_selection as fn(&_, &_) -> _));
            habits.push(Habit {
                check,
                name: row.name,
                meaning: row.meaning,
                quote: signs.quote(row.says).to_owned(),
                applies,
                is_harmless: row.is_harmless,
                is_excused: row.is_excused,
                usual_share,
                is_plain,
            });
        }
    }
    habits
}

fn is_suggested(row: &Row, signs: &Signs) -> bool {
    (row.kinds.is_empty() || row.kinds.iter().any(|kind| signs.kinds.contains(kind)))
        && (row.says.is_empty() || matches(row.says, &signs.lead))
        && (row.mentions.is_empty() || matches(row.mentions, &signs.all))
        && !matches(row.not, &signs.lead)
        && !matches(row.never_mentions, &signs.all)
}
