//! Draws a chunk's next batch of cases.

use std::ops::Range;

use caretcheck_core::{Case, Error};

use super::{Batch, Explorer, SWEPT_BATCH, guided};
use crate::generate::{CaseGenerator, Provenance};

/// How often a case is drawn again to meet a `@requires`.
const REDRAWS: u64 = 30;

impl Explorer<'_, '_> {
    pub(super) fn draw_guided(
        &mut self,
        from: &mut CaseGenerator,
        numbers: Range<u64>,
    ) -> Result<Batch, Error> {
        let fresh = &self.useful[std::mem::replace(&mut self.undone, self.useful.len())..];
        let mut extended: Vec<Case> =
            fresh.iter().filter_map(|case| from.with_undo(case)).collect();
        extended.extend(self.killing.drain(..).filter_map(|case| from.twice(&case)));
        let mut batch = Batch::default();
        // Whoever names the generators gets only their cases.
        let is_steered = self.options.material.generators.is_empty();
        if is_steered {
            self.steering.begin_batch();
        }
        let starved: Vec<bool> =
            (0..self.task.oracles.len()).map(|at| self.is_starved(at)).collect();
        self.starved.keep_only(|oracle| is_steered && starved[oracle]);
        for number in numbers {
            let parents = match self.starved.parents_for(number) {
                [] => self.steering.next_turn(),
                parents => parents,
            };
            if let Some(case) = from.near(parents)
                && self.worker.may_start(&case)?
            {
                batch.extend([(case, Provenance::Guided)]);
                continue;
            }
            // An undo or a second kill takes the turn of a case that would have grown from an earlier one anyway.
            batch.extend(match extended.pop_if(|_| from.grows_at(number)) {
                Some(case) => Some((case, Provenance::Guided)),
                None => self.draw(from, number)?,
            });
        }
        Ok(batch)
    }

    /// Leaves out the turns of the generators that enumerate, or grow from earlier cases.
    pub(super) fn draw_independent(
        &mut self,
        from: &mut CaseGenerator,
        numbers: Range<u64>,
    ) -> Result<Batch, Error> {
        let mut batch = Batch::default();
        for number in numbers {
            if !from.grows_at(number) {
                batch.extend(self.draw(from, number)?.filter(|it| it.1 != Provenance::Guided));
            }
        }
        Ok(batch)
    }

    pub(super) fn draw_swept(
        &mut self,
        from: &mut CaseGenerator,
        numbers: Range<u64>,
    ) -> Result<Batch, Error> {
        let size = numbers.clone().count();
        let mut cases = Vec::with_capacity(size + SWEPT_BATCH / 8);
        for number in numbers {
            let Some((case, _)) = self.draw(from, number)? else { continue };
            for moved in from.with_other_carets(&case) {
                if self.worker.may_start(&moved)? {
                    cases.push(moved);
                }
            }
            cases.push(case);
            if cases.len() >= size {
                break;
            }
        }
        cases.truncate(size);
        Ok(guided(cases))
    }

    fn draw(
        &mut self,
        from: &mut CaseGenerator,
        number: u64,
    ) -> Result<Option<(Case, Provenance)>, Error> {
        // An enumeration would give the same case again, so a redraw takes another generator's turn.
        for number in number..number + REDRAWS {
            if let Some((case, provenance)) = from.draw(number, &self.useful)
                && self.worker.may_start(&case)?
            {
                return Ok(Some((case, provenance)));
            }
        }
        self.stats.obstacle.get_or_insert_with(|| "no generated case met its @requires".into());
        Ok(None)
    }
}
