//! Bounds the time that a model's Molang takes. Scripts run again for every sample of every curve,
//! so the size of its files does not.

use std::cell::Cell;

/// The steps that may still be taken. An operator, a name and a number are a step each.
pub(super) struct Allowance(Cell<u64>);

impl Allowance {
    /// About ten seconds' worth. It is reserved in advance, so a refusal does not take as long.
    pub fn for_baking() -> Self {
        Self(Cell::new(1 << 30))
    }

    /// A second or two.
    pub fn for_finding_periods() -> Self {
        Self(Cell::new(1 << 28))
    }

    /// Spends all of `steps` or none, and returns whether it has.
    pub fn reserve(&self, steps: u64) -> bool {
        steps < self.0.get() && self.spend(steps)
    }

    /// Returns whether any is left.
    pub fn spend(&self, steps: u64) -> bool {
        self.0.update(|left| left.saturating_sub(steps));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
