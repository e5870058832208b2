//! Steers a search toward the cases on which its command does something.
//!
//! A slurp acts only inside a list that has a neighbour, and a random text seldom has one. So when
//! too few cases act, some turns go to small changes of those that did. The other turns stay as
//! they are, and keep checking that the command rightly does nothing.

use caretcheck_core::Case;

use crate::observation::Observation;

/// The share of cases that should act.
const GOAL: f64 = 0.45;
/// The share of turns that may be steered.
const MOST_STEERED: f64 = 0.75;
/// Until there are this many parents, any case that acts is one. Then only those that show something new are.
const FEW_PARENTS: usize = 20;

#[derive(Default)]
pub(crate) struct Steering {
    parents: Vec<Case>,
    /// Once the command has edited the text, only an edit counts as acting.
    edits: bool,
    share: f64,
    /// The part of a steered turn that is owed.
    owed: f64,
    /// In this batch.
    cases: u32,
    acted: u32,
}

impl Steering {
    /// `is_new` is whether the case showed a new behaviour.
    pub(crate) fn note(&mut self, seen: &Observation, is_new: bool) {
        let Some(after) = seen.after() else {
            // A crash did not act, and some commands crash on most random texts.
            self.cases += 1;
            return;
        };
        let edited = !after.same_text(seen.before());
        if edited && !self.edits {
            *self = Self { edits: true, cases: self.cases, ..Self::default() };
        }
        self.cases += 1;
        if edited || !self.edits && !after.same_text_and_selections(seen.before()) {
            self.acted += 1;
            if is_new || self.parents.len() < FEW_PARENTS {
                self.parents.push(seen.case().clone());
            }
        }
    }

    /// Steers the next batch more if the last fell short of the goal, and less if it passed it.
    pub(crate) fn begin_batch(&mut self) {
        if self.cases > 0 && !self.parents.is_empty() {
            let shortfall = GOAL - f64::from(self.acted) / f64::from(self.cases);
            self.share = (self.share + 1.5 * shortfall).clamp(0.0, MOST_STEERED);
        }
        (self.cases, self.acted) = (0, 0);
    }

    /// The cases to stay near, if the next turn is steered. Otherwise none.
    pub(crate) fn next_turn(&mut self) -> &[Case] {
        self.owed += self.share;
        if self.owed < 1.0 {
            return &[];
        }
        self.owed -= 1.0;
        &self.parents
    }
}

#[cfg(test)]
mod tests {
    use caretcheck_core::{Outcome, Trace};

    use super::*;
    use crate::testing::observed;

    /// After a batch with these results from `|a`, so many of the next 100 turns are steered.
    #[track_caller]
    fn check(results: &[(&str, usize)], expected: std::ops::RangeInclusive<usize>) {
        let mut steering = Steering::default();
        for (after, times) in results {
            (0..*times).for_each(|_| steering.note(&observed("|a", after), false));
        }
        steering.begin_batch();
        let steered = (0..100).filter(|_| !steering.next_turn().is_empty()).count();
        assert!(expected.contains(&steered), "{steered}");
    }

    #[test]
    fn only_a_command_that_seldom_acts_is_steered() {
        check(&[("|a", 50), ("a|", 50)], 0..=0);
        check(&[("|a", 100)], 0..=0);
        check(&[("|a", 97), ("a|", 3)], 55..=75);
        // It moves often, and seldom edits.
        check(&[("a|", 97), ("|", 3)], 55..=75);
    }

    #[test]
    fn a_crash_counts_as_a_case_that_did_not_act() {
        let (mut steering, acted) = (Steering::default(), observed("|a", "a|"));
        let trace = Trace::new(acted.before().clone(), vec![Outcome::Crash("broken".into())]);
        let crashed = Observation::new(acted.case().clone(), trace).unwrap();
        [&acted].into_iter().chain([&crashed; 9]).for_each(|seen| steering.note(seen, false));
        steering.begin_batch();
        assert!(steering.share > 0.5, "{}", steering.share);
    }
}
