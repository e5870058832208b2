//! Decides which cases get the work that costs more than running them: fine features, and the laws that
//! the documentation only suggests.

use crate::oracle::Support;
use crate::stats::Applied;

/// A law is tried on every case until it has applied to this many.
pub(super) const FIRST_SAMPLE: u64 = 40;
/// After this many tries, one that seldom came to a verdict waits for its turn too.
const MOST_FIRST_TRIES: u64 = 80;
/// The laws that go on share the cases out, but each gets a part between these.
const FEWEST_TURNS: usize = 3;
const MOST_TURNS: usize = 8;

/// In this process, the fine features of a case cost more than the case. After so many cases, only
/// one in `FINE_PERIOD` gets them. The period is a prime, so that it falls to every generator.
const ALL_FINE: u64 = 300;
const FINE_PERIOD: u64 = 5;

pub(super) fn is_fine(earlier_cases: u64) -> bool {
    earlier_cases < ALL_FINE || earlier_cases.is_multiple_of(FINE_PERIOD)
}

/// The law is tried on one case in so many of the next batch, or on none. There are `suggested` such
/// laws. `applied` counts only this chunk, and the first chunk has told whether the law is usually kept.
pub(super) fn period(
    applied: Applied,
    support: Support,
    suggested: usize,
    is_first_chunk: bool,
) -> Option<usize> {
    let has_its_sample = applied.cases >= FIRST_SAMPLE;
    if has_its_sample && support != Support::Usually {
        None
    } else if is_first_chunk && !has_its_sample && applied.followed < MOST_FIRST_TRIES {
        Some(1)
    } else {
        Some(suggested.clamp(FEWEST_TURNS, MOST_TURNS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_law_gets_a_first_sample_and_then_turns_while_it_is_kept() {
        let of = |cases, followed, support, is_first_chunk| {
            period(Applied { cases, followed, ..Applied::default() }, support, 5, is_first_chunk)
        };
        assert_eq!(of(10, 20, Support::TooFewCases, true), Some(1));
        assert_eq!(of(10, 20, Support::TooFewCases, false), Some(5));
        assert_eq!(of(2, 90, Support::TooFewCases, true), Some(5));
        assert_eq!(of(40, 40, Support::Usually, true), Some(5));
        assert_eq!(of(40, 40, Support::Mixed, true), None);
    }
}
