//! What tells whether stored cells still hold, and where they are stored.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::Cells;
use crate::{Blocks, world::node::Node};

/// Names the state of part of a [`ChunkSource`](crate::ChunkSource), from one run of a program to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    pub(crate) source: u64,
    pub(crate) version: u64,
}

impl Revision {
    /// `source` tells this world from all others, as its full path does. `version` must differ
    /// whenever the blocks do, as a file's length and time of change do.
    pub fn new(source: impl Hash, version: impl Hash) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Self { source: hasher.hash_one(source), version: hasher.hash_one(version) }
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cache"), expect(dead_code))]
pub(crate) struct StoreKey {
    pub node: Node,
    pub revision: Revision,
}

/// Keeps cells beyond the life of a world.
pub(crate) trait CellStore: Send + Sync {
    /// `None` unless it has them whole, and of this very revision.
    fn load(&self, key: StoreKey, blocks: &Blocks) -> Option<Cells>;

    /// Returns whether it has them now.
    fn save(&self, key: StoreKey, cells: &Cells, blocks: &Blocks) -> bool;
}
