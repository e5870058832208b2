//! Gives some turns to the habits that seldom apply.
//!
//! A habit may speak only of a plain run inside a pair, or above another line. Too few random cases
//! are like that to tell what is usual, so more are made from those that were.

use caretcheck_core::Case;

use crate::oracle::CheckResult;

/// A habit that has applied to fewer cases than this gets turns.
pub(super) const ENOUGH: u64 = 120;
/// One turn in this many is theirs.
const PERIOD: u64 = 4;
const MOST_PARENTS: usize = 40;

#[derive(Default)]
pub(super) struct Starved {
    /// By the index of its oracle, each habit's first case, and then those in which it held. Cases
    /// near an exception would often be exceptions too, and make those seem usual.
    parents: Vec<(usize, Vec<Case>)>,
}

impl Starved {
    pub(super) fn note(&mut self, oracle: usize, case: &Case, result: &CheckResult) {
        let known = self.parents.iter_mut().find(|(known, _)| *known == oracle);
        match (known, result) {
            (Some((_, cases)), CheckResult::Held) if cases.len() < MOST_PARENTS => {
                cases.push(case.clone())
            }
            (None, CheckResult::Held | CheckResult::Broken(_)) => {
                self.parents.push((oracle, vec![case.clone()]))
            }
            _ => {}
        }
    }

    pub(super) fn keep_only(&mut self, is_starved: impl Fn(usize) -> bool) {
        self.parents.retain(|(oracle, _)| is_starved(*oracle));
    }

    /// The cases to stay near, if the case with this number is a habit's turn. Otherwise none.
    pub(super) fn parents_for(&self, number: u64) -> &[Case] {
        match (number % PERIOD, (number / PERIOD).checked_rem(self.parents.len() as u64)) {
            (0, Some(turn)) => &self.parents[turn as usize].1,
            _ => &[],
        }
    }
}
