//! The number of a block state.

use super::{Bulk, Optics};

/// Names a block state in one [`Blocks`](super::Blocks) table, for as long as that table lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub(crate) u32);

impl BlockId {
    /// Nothing at all, in every table.
    pub const AIR: Self = Self(0);

    /// Its place in its table, counted from zero without gaps, for a host's own arrays. It depends on
    /// the order in which states were first used, so store names and not this.
    pub const fn index(self) -> u32 {
        self.0
    }

    /// `optics` is by id.
    #[inline]
    pub(crate) fn bulk(self, optics: &[Optics]) -> Bulk {
        optics.get(self.0 as usize).map_or(Bulk::Nothing, |optics| optics.bulk)
    }
}
