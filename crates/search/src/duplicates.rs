//! One bug is one finding. Every stage of a run, and `merge`, removes duplicates with this module.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::finding::{Basis, Finding};
use crate::observation::rank;
use crate::oracle::{CLAIM, HABIT};
use crate::outline::Outline;

/// A crash message that varies with the case must not turn one bug into hundreds of findings.
const MOST_FATAL_CAUSES: usize = 12;
/// Two commands may break a habit on one small text by chance.
const FEWEST_FOR_A_FAMILY: usize = 3;

/// The commands of a package break these for one reason, such as a pattern that knows only ASCII.
const SHARED_CAUSES: [&str; 4] =
    ["@law ignores ", "@law accents", "@law wide", "nothing_to_change"];

/// Adds `new`, unless `kept` shows its cause at least as clearly. Each finding has a tag, for the
/// search to remember the oracle that made it.
pub(crate) fn keep_clearest<Tag>(kept: &mut Vec<(Tag, Finding)>, tag: Tag, new: Finding) {
    let same_oracle = |(_, old): &&(Tag, Finding)| old.oracle == new.oracle;
    if let Some(old) = kept.iter_mut().find(|(_, old)| old.key() == new.key()) {
        if obscurity(&new) < obscurity(&old.1) {
            *old = (tag, new);
        }
    } else if kept.iter().any(|(_, old)| is_explained_by(&new, old)) {
        // It adds nothing.
    } else if !new.is_fatal() || kept.iter().filter(same_oracle).count() < MOST_FATAL_CAUSES {
        kept.retain(|(_, old)| !is_explained_by(old, &new));
        kept.push((tag, new));
    }
}

/// A difference with one circumstance may have a cause of its own, which only shrinking can tell.
/// There are too many with several to shrink them all.
fn is_explained_by(narrow: &Finding, wide: &Finding) -> bool {
    !narrow.replayed && narrow.circumstances() > 1 && narrow.is_narrower_than(wide)
}

/// Those of `new` that show a bug which neither `known` nor a clearer one shows, the most certain first.
pub fn without_duplicates(mut new: Vec<Finding>, known: &[Finding]) -> Vec<Finding> {
    new.sort_by_cached_key(|finding| (Reverse(finding.oracle.certainty), obscurity(finding)));
    let mut kept = drop_repeats(new, |old, new| repeats(new, old));
    kept.retain(|finding| !known.iter().any(|old| repeats(finding, old)));
    kept.sort_by(|a, b| (b.oracle.certainty, a.key()).cmp(&(a.oracle.certainty, b.key())));
    kept
}

/// Makes one finding of several commands' findings that come from the same code. One that an
/// earlier run has filed stays a finding of its own.
pub fn fold_shared_causes(findings: &mut Vec<Finding>) {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, finding) in findings.iter().enumerate() {
        if let Some(shared) = shared_cause(finding) {
            groups.entry(shared).or_default().push(at);
        }
    }
    let mut folded = Vec::new();
    for mut group in groups.into_values() {
        group.sort_by_cached_key(|at| obscurity(&findings[*at]));
        let clearest = group[0];
        if findings[clearest].is_fatal() || group.len() >= FEWEST_FOR_A_FAMILY {
            for &at in group[1..].iter().filter(|at| !findings[**at].replayed).collect::<Vec<_>>() {
                let command = findings[at].command.clone();
                findings[clearest].also.push(command);
                folded.push(at);
            }
            findings[clearest].also.sort();
        }
    }
    let mut places = 0..;
    findings.retain(|_| places.next().is_some_and(|at| !folded.contains(&at)));
}

/// A crash's line of the source, a habit that commands break for one reason, or any other and the smallest text that breaks it.
fn shared_cause(finding: &Finding) -> Option<(String, String)> {
    let cause = finding.cause.clone();
    if finding.oracle == &HABIT && SHARED_CAUSES.iter().any(|shared| cause.starts_with(shared)) {
        return Some((cause, String::new()));
    } else if finding.oracle == &HABIT {
        return Some((cause, finding.fault.case().start.text().to_owned()));
    }
    let has_line = cause.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    // A panic's line may be in a library that reports any misuse there.
    (finding.is_fatal() && has_line && !finding.reason.contains("panicked"))
        .then(|| (cause, String::new()))
}

/// Keeps each item that is no repeat of one before it.
pub fn drop_repeats<T>(items: Vec<T>, is_repeat: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if !kept.iter().any(|old| is_repeat(old, &item)) {
            kept.push(item);
        }
    }
    kept
}

/// A suspect adds nothing to a finding on its very case, or to a surer reading of its sentence.
/// A habit is no reading of the sentence that it quotes.
fn repeats(new: &Finding, old: &Finding) -> bool {
    let same_sentence = old.oracle.only_suspects()
        && old.oracle.certainty > new.oracle.certainty
        && new.oracle != &HABIT
        && !new.quote.is_empty()
        && old.quote.contains(&new.quote)
        // Only a claim checks all that its sentence says. A judge may see another fault in it.
        && (old.oracle == &CLAIM
            || new.oracle.basis != Basis::Judge
            || Outline::of(&old.fault) == Outline::of(&new.fault));
    new.key() == old.key()
        || new.oracle.only_suspects()
            && new.command == old.command
            && (new.fault.case() == old.fault.case() || same_sentence)
}

/// Lower is better. An earlier run's case stays, so that its file does. Editors often differ on
/// purpose over emoji, so plain text comes before small size. So does valid text.
fn obscurity(finding: &Finding) -> impl Ord + use<> {
    let case = finding.fault.case();
    (
        !finding.replayed,
        !case.start.text().is_ascii(),
        !finding.fault.is_valid(&case.start),
        rank(case),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::oracle_named;
    use crate::testing::observed;

    /// Each finding is `ORACLE CAUSE START`, and quotes its cause.
    #[track_caller]
    fn check(findings: &[&str], expected: &[&str]) {
        let finding = |written: &&str| {
            let [oracle, cause, start] = written.split(' ').collect::<Vec<_>>()[..] else {
                panic!()
            };
            let (oracle, seen) = (oracle_named(oracle).unwrap(), observed(start, start));
            let finding = Finding::new(oracle, "it", cause.into(), (*written).into(), &seen);
            Finding { quote: cause.into(), ..finding }
        };
        let kept = without_duplicates(findings.iter().map(finding).collect(), &[]);
        assert_eq!(kept.iter().map(|it| &it.reason).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn one_bug_is_shown_once_by_its_surest_oracle_and_plainest_case() {
        check(&["claim x ab|", "claim x é|", "claim x abc|"], &["claim x ab|"]);
        check(&["claim x a|", "contract y a|"], &["contract y a|"]);
        check(&["relation x a|", "contract y a|"], &["contract y a|", "relation x a|"]);
        check(&["judge x a|", "claim xy b|", "judge z c|"], &["claim xy b|", "judge z c|"]);
        check(&["claim x a|", "claim xy b|"], &["claim x a|", "claim xy b|"]);
        check(&["claim x a|", "habit x b|"], &["claim x a|", "habit x b|"]);
    }

    #[test]
    fn three_commands_that_break_a_habit_on_one_text_share_a_finding() {
        let finding = |(command, start): (&str, &str)| {
            Finding::new(
                &HABIT,
                command,
                "same_line".into(),
                String::new(),
                &observed(start, start),
            )
        };
        let mut all =
            [("a", "x|"), ("b", "|x"), ("c", "x|"), ("d", "y|"), ("e", "y|")].map(finding).to_vec();
        fold_shared_causes(&mut all);
        assert_eq!(all.iter().map(|it| it.also.len()).sum::<usize>(), 2);
        assert_eq!(all[1..].iter().map(|it| &*it.command).collect::<Vec<_>>(), ["d", "e"]);
    }
}
