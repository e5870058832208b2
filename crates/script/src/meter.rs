use std::cell::{Cell, RefCell};

use rhai::ImmutableString;

/// An error can leave an expected use behind, and a loop many of them.
const MOST_CHEAP_USES: usize = 256;

/// A use of a variable that may not touch all of its value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum CheapUse {
    /// `a[i]`
    Indexed,
    /// `a.b`
    Field,
    /// `a = b`
    Replaced,
    /// `a += b`
    Extended,
}

/// The allowance of the running script. It counts work, never time, so a verdict is the same on
/// every machine.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    operations: Cell<u64>,
    /// With the work of native helpers, which Rhai counts as one operation however long it takes.
    spent: Cell<u64>,
    /// How often the allowance has been given.
    runs: Cell<u64>,
    longest_buffer: Cell<usize>,
    cheap_uses: RefCell<Vec<(ImmutableString, CheapUse)>>,
}

impl Meter {
    /// Sets the limits for work on `chars` characters that is repeated up to `repeats` times.
    ///
    /// A script may pass over the buffer hundreds of times, and up to a point once for each of its
    /// characters: slow code on a big buffer is no hang.
    pub(crate) fn allow(&self, chars: usize, repeats: u64) {
        let n = chars as u64;
        let quadratic = n.saturating_mul(n).saturating_mul(30).min(300_000_000);
        let repeated = repeats.saturating_mul(200 + 30 * n).min(100_000_000);
        self.operations.set(1_000_000 + 500 * n + quadratic + repeated);
        self.restart();
        self.longest_buffer.set((1 << 20) + 16 * chars);
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent.get() > self.operations()
    }

    /// Differs for each time that the allowance is given.
    pub(crate) fn run(&self) -> u64 {
        self.runs.get()
    }

    pub(crate) fn operations(&self) -> u64 {
        self.operations.get()
    }

    pub(crate) fn longest_buffer(&self) -> usize {
        self.longest_buffer.get()
    }

    /// Counts a pass over this many chars.
    pub(crate) fn charge(&self, chars: usize) {
        self.spend(chars as u64 / 8);
    }

    /// Counts a copy of this many chars, which is much quicker than looking at each.
    pub(crate) fn charge_copy(&self, chars: usize) {
        self.spend(chars as u64 / 256);
    }

    /// Counts a copy of this many items of an array, or a walk over them.
    pub(crate) fn charge_items(&self, items: usize) {
        self.spend(items as u64 / 16);
    }

    pub(crate) fn expect_cheap_use(&self, variable: ImmutableString, cheap_use: CheapUse) {
        let mut expected = self.cheap_uses.borrow_mut();
        if expected.len() == MOST_CHEAP_USES {
            expected.clear();
        }
        expected.push((variable, cheap_use));
    }

    pub(crate) fn take_cheap_use(&self, variable: &str) -> Option<CheapUse> {
        let mut expected = self.cheap_uses.borrow_mut();
        if expected.is_empty() {
            return None;
        }
        let index = expected.iter().rposition(|(name, _)| name == variable)?;
        Some(expected.remove(index).1)
    }

    /// Gives the whole allowance again, as each caret has it.
    pub(crate) fn restart(&self) {
        self.spent.set(0);
        self.runs.set(self.runs.get() + 1);
        self.cheap_uses.borrow_mut().clear();
    }

    pub(crate) fn spend(&self, operations: u64) {
        self.spent.set(self.spent.get().saturating_add(operations));
    }
}
