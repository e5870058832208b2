//! Tells when a command has stopped showing anything new, and shares out the cases that this saves.
//!
//! Only cases are counted, never time, so a seed repeats.

use std::collections::VecDeque;

use caretcheck_core::Hit;
use rustc_hash::FxHashSet;

use crate::options::DEFAULT_CASES;

/// The latest cases, which are looked at.
const WINDOW: u64 = 400;
/// The new classes that they may show. Rare mixes of characters never quite stop giving some.
const FEW_CLASSES: usize = 24;

/// What all of a command's chunks have shown so far.
#[derive(Debug, Default, Clone)]
pub(crate) struct Growth {
    classes: FxHashSet<u64>,
    sites: FxHashSet<u32>,
    cases: u64,
    /// The numbers of the cases in the window that showed a new class.
    recent: VecDeque<u64>,
    /// The number of the last case that reached a new place in the source.
    last_site: u64,
    /// Whether the search has ended the command's thorough cases.
    pub is_settled: bool,
}

impl Growth {
    pub(crate) fn note(&mut self, class: Option<u64>, hits: &[Hit]) {
        self.cases += 1;
        if class.is_some_and(|class| self.classes.insert(class)) {
            self.recent.push_back(self.cases);
        }
        if self.recent.front().is_some_and(|number| number + WINDOW <= self.cases) {
            self.recent.pop_front();
        }
        let known = self.sites.len();
        self.sites.extend(hits.iter().map(|hit| hit.site));
        if self.sites.len() > known {
            self.last_site = self.cases;
        }
    }

    pub(crate) fn cases(&self) -> u64 {
        self.cases
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.cases >= self.last_site + WINDOW && self.recent.len() <= FEW_CLASSES
    }
}

/// The cases that each of the commands which are still `growing` gets of those that others have `saved`.
pub(crate) fn extra_cases(saved: u64, growing: usize) -> u64 {
    (saved / growing.max(1) as u64).min(DEFAULT_CASES / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `case` gives the class and the site of each case, from its number.
    #[track_caller]
    fn check(case: fn(u64) -> (u64, u32), expected: Option<u64>) {
        let mut growth = Growth::default();
        let stop = (1..5000).find(|number| {
            let (class, site) = case(*number);
            growth.note(Some(class), &[Hit { site, times: 1 }]);
            growth.has_stopped()
        });
        assert_eq!(stop, expected);
    }

    #[test]
    fn it_stops_when_no_line_and_few_classes_are_new() {
        check(|_| (0, 0), Some(401));
        check(|number| (number / 50, 0), Some(401));
        check(|number| (number.min(100), 0), Some(476));
        check(|number| (number / 10, 0), None);
        check(|number| (0, (number / 300) as u32), None);
    }

    #[test]
    fn no_more_is_given_than_was_saved() {
        assert_eq!(extra_cases(0, 1), 0);
        assert_eq!(extra_cases(5000, 10), 500);
        assert_eq!(extra_cases(50_000, 1), 3000);
    }
}
