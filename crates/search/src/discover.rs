//! Laws that nobody declared. Correct commands break plausible laws, so these never make a finding:
//! those that always held are offered, and the rare exceptions to the others are called unusual.

use caretcheck_core::Command;
use caretcheck_script::vocabulary::PROPERTIES;

use crate::oracle::{Law, Oracles, RELATIONS, contract};
use crate::stats::Tally;
use crate::subject::Subject;

/// Fewer tries than this say nothing about "always".
const ENOUGH: u64 = 40;
/// "Nearly always" is no more than one failure in this many.
const RARE: u64 = 50;

const OPPOSITES: [(&str, &str); 12] = [
    ("forward", "backward"),
    ("forward", "back"),
    ("next", "previous"),
    ("next", "prev"),
    ("right", "left"),
    ("down", "up"),
    ("end", "start"),
    ("end", "beginning"),
    ("indent", "dedent"),
    ("indent", "outdent"),
    ("increment", "decrement"),
    ("comment", "uncomment"),
];

/// Properties that go without saying once the first holds, by the starts of their words.
const IMPLIED: &[(&str, &str)] = &[
    ("unchanged", "*"),
    (
        "text_unchanged",
        "same_length same_line_count same_characters same_visible_characters same_lines only_ never_lowercases never_uppercases keeps_ edit_touches_caret balanced",
    ),
    ("caret_unmoved", "never_backward never_forward same_line selection_holds_caret"),
    ("moved_forward", "never_backward"),
    ("moved_backward", "never_forward"),
    ("same_lines", "same_characters same_length same_line_count"),
    (
        "same_characters",
        "same_length same_line_count same_visible_characters never_lowercases never_uppercases",
    ),
    (
        "only_space_changed",
        "same_visible_characters only_removes_visible never_lowercases never_uppercases balanced",
    ),
    ("same_visible_characters", "never_lowercases never_uppercases"),
    ("only_removes", "only_removes_visible never_lowercases never_uppercases"),
    ("only_case_changed", "same_line_count balanced"),
    ("at_buffer_start", "at_line_start at_any_ never_forward whole_graphemes"),
    ("at_line_start", "at_any_"),
    ("at_word_start", "at_any_word_start"),
    ("at_word_end", "at_any_word_end"),
    ("at_line_end", "at_any_"),
];

/// Every property of the vocabulary, in its order, then every relation that could fit `command`.
pub(crate) fn candidates(command: &Command, others: &[&Command]) -> Oracles {
    // `whole_graphemes` is among the properties already.
    let alone = RELATIONS.iter().filter(|law| law.others() == 0 && law.name != "graphemes");
    let mut laws: Vec<String> = alone.map(|law| law.name.to_owned()).collect();
    for other in others {
        if other.params == command.params && are_opposite(&command.name, &other.name) {
            let paired = RELATIONS.iter().filter(|law| law.others() == 1);
            laws.extend(paired.map(|law| format!("{} {}", law.name, other.name)));
        }
    }
    let laws = laws.iter().filter_map(|law| Some(Box::new(Law::parse(law).ok()?) as _));
    PROPERTIES.iter().map(|property| Box::new(contract(property.word)) as _).chain(laws).collect()
}

/// Whether two names differ, and only by words that are opposites.
fn are_opposite(a: &str, b: &str) -> bool {
    let (a, b): (Vec<&str>, Vec<&str>) =
        (a.split(['_', '-']).collect(), b.split(['_', '-']).collect());
    let fits = |(a, b): (&&str, &&str)| {
        a == b || OPPOSITES.contains(&(a, b)) || OPPOSITES.contains(&(b, a))
    };
    a != b && a.len() == b.len() && a.iter().zip(&b).all(fits)
}

/// Whether it is worth trying on more cases.
pub(crate) fn is_open(tally: &Tally) -> bool {
    tally.failed < 10 || tally.failed * RARE <= 4 * tally.tried
}

/// Whether its failures would still be rare if it held in all the rest of so many `tries`.
pub(crate) fn may_be_rare(tally: &Tally, tries: usize) -> bool {
    tally.failed * RARE <= tries as u64
}

fn nearly_always(tally: &Tally) -> bool {
    tally.tried >= ENOUGH && tally.failed * RARE <= tally.tried
}

/// The indices of the candidates that held always or nearly always, less those that the subject
/// declares or that another implies.
pub(crate) fn noteworthy(
    subject: &Subject,
    candidates: &Oracles,
    tallies: &[Tally],
) -> impl Iterator<Item = usize> + use<> {
    let word = |index: usize| PROPERTIES.get(index).map_or("", |property| property.word);
    let held: Vec<usize> = (0..tallies.len()).filter(|at| nearly_always(&tallies[*at])).collect();
    let is_implied = |index| held.iter().any(|strong| implies(word(*strong), word(index)));
    let is_declared = |index: usize| {
        let says_it = |code: &String| code.split("&&").any(|part| part.trim() == word(index));
        let is_it = |law: &String| candidates[index].label() == Some(format!("@law {law}"));
        // What a claim says is still worth declaring, but its exceptions are findings already.
        subject.command.ensures.iter().any(says_it)
            || subject.command.laws.iter().any(is_it)
            || tallies[index].failed > 0 && subject.rules.iter().any(|rule| says_it(&rule.code))
    };
    let new = held.iter().copied().filter(|index| !is_implied(*index) && !is_declared(*index));
    new.collect::<Vec<_>>().into_iter()
}

fn implies(strong: &str, weak: &str) -> bool {
    let rows = IMPLIED.iter().filter(|(known, _)| *known == strong && strong != weak);
    rows.flat_map(|(_, weaker)| weaker.split(' '))
        .any(|start| start == "*" || weak.starts_with(start))
}
