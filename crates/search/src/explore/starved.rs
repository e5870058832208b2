//! Gives some turns to the habits that seldom apply.
//!
//! A habit may speak only of a plain run inside a pair, or above another line. Too few random cases
//! are like that to tell what is usual, so more are made from those that were.

use caretcheck_core::Case;

/// A habit that has applied to fewer cases than this gets turns.
pub(super) const ENOUGH: u64 = 120;
/// One turn in this many is theirs.
const PERIOD: u64 = 4;
const MOST_PARENTS: usize = 40;

#[derive(Default)]
pub(super) struct Starved {
    /// By the index of its oracle, cases that each habit applied to. They are taken whether or not it
    /// held, since cases near only those of one kind would tilt its tally.
    parents: Vec<(usize, Vec<Case>)>,
}

impl Starved {
    pub(super) fn note(&mut self, oracle: usize, case: &Case) {
        match self.parents.iter_mut().find(|(known, _)| *known == oracle) {
            Some((_, cases)) if cases.len() < MOST_PARENTS => cases.push(case.clone()),
            Some(_) => {}
            None => self.parents.push((oracle, vec![case.clone()])),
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
