//! Reads checkable claims from a command's name and prose.
//!
//! A false alarm costs more than a miss, so every pattern has words that veto it, and where the
//! wording is unclear nothing is claimed. `kinds.rs` tells what sort of command it is, and
//! `table.rs` what each sort claims. A command of any sort may promise balance, in `structure.rs`.

mod kinds;
mod phrases;
mod structure;
mod table;
mod wording;

use caretcheck_core::{Command, Domain};
use caretcheck_script::vocabulary;
use caretcheck_search::{CLAIM, Rule};

use kinds::{KINDS, Kind};
use table::{CLAIMS, Claim, STATEMENTS, Scope};
pub(crate) use wording::{Wording, captured, matches, place_of, replaced};

/// The claims that are also checked with a negative prefix argument.
const HOLD_BOTH_WAYS: &[&str] =
    &["text_unchanged", "only_removes", "only_removes_visible", "only_case_changed", "balanced"];

#[derive(Debug, Clone, Default)]
pub struct Claims {
    pub rules: Vec<Rule>,
    /// The sentences that no rule came from, and the examples.
    pub unchecked: Vec<String>,
}

pub fn read_claims(command: &Command) -> Claims {
    let wording = Wording::of(command);
    let mut rules: Vec<Rule> = Vec::new();
    let balance = structure::promise(command, &wording);
    if let Some((kind, quote)) = kind(&wording) {
        let kind =
            if kind == Kind::Deletion && balance.is_some() { Kind::ListDeletion } else { kind };
        let claims = CLAIMS.iter().filter(|claim| claim.kinds.contains(&kind));
        rules.extend(claims.filter_map(|claim| {
            let quote = cue(claim, &wording, quote)?;
            rule(command, claim.holds, claim.meaning, claim.scope, claim.when, quote)
        }));
    }
    if let Some((scope, quote)) = balance {
        let [usual, by_escape] = structure::runs_by_cause();
        rules.extend(rule(command, "balanced", "", scope, Some(&usual), quote));
        let second =
            rule(command, "balanced", structure::ESCAPES_MEANING, scope, Some(&by_escape), quote);
        rules.extend(second.map(|rule| Rule { cause: Some("escape".into()), ..rule }));
    }
    for (sentence, clause) in wording.clauses() {
        let statements = STATEMENTS.iter().filter(|statement| matches(statement.says, &clause));
        rules.extend(
            statements.filter_map(|s| rule(command, s.holds, s.meaning, s.scope, s.when, sentence)),
        );
    }
    // A contract that says the same is the more certain, and one bug is one finding.
    let mut known: Vec<String> = command
        .ensures
        .iter()
        .flat_map(|code| code.split("&&"))
        .map(|part| part.trim().to_owned())
        .collect();
    let unchecked = wording
        .sentences
        .iter()
        .filter(|sentence| rules.iter().all(|rule| rule.quote != **sentence))
        .chain(&wording.examples)
        .cloned()
        .collect();
    rules.retain(|rule| {
        let is_new = !known.contains(&rule.code) && !known.contains(&rule.meaning);
        known.push(rule.meaning.clone());
        is_new
    });
    Claims { rules, unchecked }
}

/// What sort of command it is, and the words that say so. The docstring speaks before the name.
fn kind(wording: &Wording) -> Option<(Kind, &str)> {
    let by_summary = KINDS.iter().find(|kind| matches(kind.says, &wording.summary));
    let by_name = KINDS.iter().find(|kind| wording.is_named(kind.named));
    let (found, quote) = match (by_summary, by_name) {
        (Some(said), Some(named))
            if said.kind != named.kind && said.kind == Kind::Motion && !named.kind.keeps_text() =>
        {
            return None;
        }
        (Some(said), _) => (said, wording.sentences.first()?),
        (None, Some(named)) if !matches(phrases::OTHER_VERBS, &wording.summary) => {
            (named, &wording.written_name)
        }
        (None, _) => return None,
    };
    (!matches(found.unless, &wording.whole)).then_some((found.kind, quote))
}

/// The words that make `claim`, if any do and none take it back.
fn cue<'a>(claim: &Claim, wording: &'a Wording, kind_quote: &'a str) -> Option<&'a str> {
    let vetoed = matches(claim.unless, &wording.whole)
        || matches(claim.unless_first, &wording.summary)
        || matches(claim.unless_first, &wording.name)
        || matches(claim.unless_later, &wording.exceptions);
    match (claim.says, claim.named) {
        _ if vetoed => None,
        ("", "") => Some(kind_quote),
        (says, _) if matches(says, &wording.summary) => {
            wording.sentences.first().map(String::as_str)
        }
        // A name gives a direction that the docstring leaves out, but never a place that it does not name.
        (_, named)
            if wording.is_named(named)
                && (claim.scope != Scope::Once || wording.sentences.is_empty()) =>
        {
            Some(&wording.written_name)
        }
        _ => None,
    }
}

fn rule(
    command: &Command,
    holds: &str,
    meaning: &str,
    scope: Scope,
    when: Option<&str>,
    quote: &str,
) -> Option<Rule> {
    let mut conditions: Vec<String> = when.into_iter().map(str::to_owned).collect();
    match scope {
        Scope::Always => {}
        Scope::WithinLines => conditions.extend(command.count_index().map(|index| {
            let (count, line) = (&command.params[index].name, "before.line_of(before.point)");
            format!("({count} == 1 || {count} <= {line} && {count} < before.line_count - {line})")
        })),
        Scope::Selection => conditions.push("before.selected != \"\"".into()),
        Scope::Caret | Scope::Onward | Scope::Once => conditions.push("before.anchor == ()".into()),
    }
    // A negative prefix argument turns a command round, or gives it another meaning altogether.
    let prefix = command.params.iter().find(|param| param.domain == Some(Domain::Prefix));
    if let Some(prefix) = prefix
        && !matches!(scope, Scope::Onward | Scope::Once)
        && !HOLD_BOTH_WAYS.contains(&holds)
    {
        conditions.push(format!("{} > 0", prefix.name));
    }
    for param in command.params.iter().filter(|_| matches!(scope, Scope::Onward | Scope::Once)) {
        let name = &param.name;
        match &param.domain {
            // Any of these may turn the command round, or send it somewhere else.
            Some(Domain::Bool) if !matches("select|extend|shift", name) => return None,
            Some(Domain::OneOf(_)) if matches("dir|side|way", name) => return None,
            Some(Domain::OneOf(values)) if scope == Scope::Once && values[0].as_int().is_none() => {
                return None;
            }
            Some(Domain::Position) => return None,
            Some(Domain::Count | Domain::Prefix | Domain::Size | Domain::Range(..))
                if scope == Scope::Once =>
            {
                conditions.push(format!("{name} == 1"))
            }
            Some(Domain::Prefix | Domain::Size | Domain::Range(..)) => {
                conditions.push(format!("{name} > 0"))
            }
            Some(Domain::OneOf(values)) if values.iter().all(|value| value.as_int().is_some()) => {
                conditions.push(format!("{name} == 1"))
            }
            _ => {}
        }
    }
    let meaning = vocabulary::property(holds)
        .filter(|_| meaning.is_empty())
        .map_or(meaning, |property| property.meaning);
    Some(Rule {
        oracle: &CLAIM,
        code: holds.to_owned(),
        when: (!conditions.is_empty()).then(|| conditions.join(" && ")),
        cause: None,
        quote: quote.to_owned(),
        meaning: meaning.to_owned(),
    })
}
