//! What to change to save video memory. A line is given only if its figure can be relied on.

mod geometry;
mod packs;
mod reach;
mod shadows;
mod skins;

use std::cmp::Reverse;

use super::{MemoryReport, Row};
pub(crate) use shadows::{MEDIUM_CASCADES, MEDIUM_SIDE};

/// A smaller saving is not worth a line: in bytes, and as a share of what the renderer uses.
const LEAST_SAVING: f64 = 65_536.0;
const LEAST_SHARE: f64 = 0.01;
/// The longest side of an atlas page, to which larger sprites are reduced.
const PAGE_SIDE: u32 = crate::atlas::USUAL_PAGE_SIDE;

/// One change, and what it would save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Advice {
    /// What to do, and what that costs, in a few sentences. It may hold names from a pack or a model.
    pub text: String,
    /// By how much the used bytes of [`MemoryReport::total`] would fall, to within a tenth.
    pub saving_bytes: u64,
}

impl Advice {
    fn new(text: String, saving_bytes: f64) -> Self {
        Self { text, saving_bytes: saving_bytes as u64 }
    }
}

impl MemoryReport {
    /// What would save video memory, the largest saving first. Each line is reckoned alone, so two
    /// that concern the same bytes do not add up. It needs the details of
    /// [`Renderer::profile`](crate::Renderer::profile), and is empty while
    /// [the budget is tight](Self::is_budget_tight).
    pub fn advice(&self) -> Vec<Advice> {
        if self.is_budget_tight() {
            return Vec::new();
        }
        let least = LEAST_SAVING.max(self.total().used_bytes as f64 * LEAST_SHARE);
        let kinds =
            [packs::advise, geometry::advise, reach::advise, shadows::advise, skins::advise];
        let mut advice = Vec::from_iter(kinds.into_iter().flat_map(|advise| advise(self)));
        advice.retain(|line| line.saving_bytes as f64 >= least);
        advice.sort_by_key(|line| Reverse(line.saving_bytes));
        advice
    }

    /// Whether the budget may be holding something back, which would then take up any saving.
    pub fn is_budget_tight(&self) -> bool {
        self.budget_bytes.is_some_and(|budget| {
            let mut reductions = self.reduced_sprites.iter();
            self.total().reserved_bytes > budget / 2
                || self.horizon.is_some()
                || reductions.any(|sprite| sprite.to.iter().all(|&side| side <= PAGE_SIDE / 2))
        })
    }

    /// The used bytes of the parts of `category` that have one of `names`.
    fn used_by(&self, category: &str, names: &[&str]) -> f64 {
        let parts =
            self.rows.iter().filter(|row| row.name == category).flat_map(|row| &row.children);
        let named = parts.filter(|row| names.contains(&&*row.name));
        named.map(|Row { usage, .. }| usage.used_bytes as f64).sum()
    }

    fn mesh_bytes(&self) -> f64 {
        self.used_by("terrain", &["solid", "cutout", "translucent"])
    }
}
