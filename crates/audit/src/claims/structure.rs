//! Which commands promise to keep brackets and quotes balanced.

use caretcheck_core::Command;

use super::table::Scope;
use super::wording::{Wording, matches};

/// Verbs that mean nothing else.
const LIST_VERBS: &str = r"\b(slurp|barf|convolute)\b";
/// Verbs that count only where the name or the first sentence speaks of lists.
const COMMON_VERBS: &str = r"\b(splice|raise|(un|re)?wrap|split|join)\b";
/// First sentences that tell of an edit to whole lists.
const LIST_EDITS: &str = concat!(
    r"^(splice|raise|(un|re)?wrap|split|join|slurp|barf|convolute)s? ([a-z]+ ){0,3}<LIST>\b",
    r"|^<DELETE> ([a-z]+ ){0,4}balanced expression",
    r"|^(transpose|swap|clone|absorb|add|change|push|move)s? ((the|all|previous|next|hybrid|inside of|enclosing) )*(sexp|(s-)?expression)",
    r"|(^moves?|^swaps?|by moving) (the|its) (opening|closing|enclosing) <BRACKET>|^inserts? a balanced",
);
/// In any sentence.
const PROMISES: &str = concat!(
    r"\b(keep|leav|stay|remain)[a-z]* ([a-z-]+ ){0,4}balanced\b",
    r"|\b(respect|preserv|keep|maintain|skip)[a-z]* ((over|the|any|all|intervening) )*(<BRACKET>|balance|structure)\b",
    r"|(\bwithout|\bnot|\bnever|n't) (break[a-z]* (the )?(balance|structure)|unbalanc)",
    r"|\brefuses? to delete unless\b|\bunbalanced, <REFUSES>|\bsexp-aware\b",
);
const TAKEN_BACK: &str = concat!(
    r"(\bwithout|\bnot|\bnever|n't) ([a-z]+ )?(keep|respect|preserv|maintain|stay|remain)",
    r"|\b(may|can|might|will) (leave [a-z ]*unbalanced|break the (balance|structure)|unbalance)",
);
/// A sentence that says that a count turns the care off. No claim is checked with a plain `C-u`.
const NOT_WITH_A_COUNT: &str = r"^with (a |an |arg )?(numeric )?(prefix|count)( arg[a-z]*)?( n)?,? (just |simply )?(skip|ignore|force|(do|call) `)";
/// A first sentence that tells of something else than an edit.
const NO_EDIT: &str = r"^(toggle|cancel|enable|disable|test|show|display)|\b(minor mode|window)\b";

pub(super) const ESCAPES_MEANING: &str =
    "no backslash is moved to or from a bracket or quote, leaving it unpaired";

/// Conditions that share the failures between two rules: the usual ones, and those in which a
/// backslash escapes something else, as when killing the `n` of `"\n"`. Many commands have that
/// fault, and since a rule makes one finding, it would hide their others.
pub(super) fn runs_by_cause() -> [String; 2] {
    ["!", ""].map(|not| format!("(balanced || {not}__escapes_moved)"))
}

/// The runs in which `command` keeps the balance, and the words that say so.
pub(super) fn promise<'a>(command: &Command, wording: &'a Wording) -> Option<(Scope, &'a str)> {
    let speaks_of_lists =
        [&wording.name, &wording.summary].iter().any(|text| matches(r"\b<LIST>\b", text));
    let quote = if let Some(sentence) = wording.sentence(PROMISES) {
        sentence
    } else if matches(LIST_EDITS, &wording.summary) {
        wording.sentences.first()?
    } else if wording.is_named(LIST_VERBS) || wording.is_named(COMMON_VERBS) && speaks_of_lists {
        &wording.written_name
    } else {
        return None;
    };
    let is_vetoed = matches(NO_EDIT, &wording.summary)
        || wording.sentence(TAKEN_BACK).is_some()
        || command.count_index().is_some() && wording.sentence(NOT_WITH_A_COUNT).is_some();
    let scope =
        if wording.is_named(r"\b(region|selection)$") { Scope::Selection } else { Scope::Onward };
    (!is_vetoed).then_some((scope, quote))
}
