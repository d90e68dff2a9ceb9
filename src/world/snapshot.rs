//! What the host has written to a world, as of one moment, for saving.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Column, ColumnPos, Edition, Terrain};

pub(crate) struct TerrainSnapshot {
    pub edition: Edition,
    /// With the column, unless it was released and has left memory.
    written: FxHashMap<ColumnPos, (Edition, Option<Arc<Column>>)>,
}

impl TerrainSnapshot {
    pub fn written_since(&self, edition: Edition) -> impl Iterator<Item = ColumnPos> {
        self.written.iter().filter(move |(_, (at, _))| *at > edition).map(|(&position, _)| position)
    }

    /// `None` if it is as the source has it.
    pub fn column(&self, position: ColumnPos) -> Option<Arc<Column>> {
        self.written.get(&position)?.1.clone()
    }
}

impl Terrain {
    /// Shares the columns, and copies none.
    pub fn snapshot(&self) -> TerrainSnapshot {
        let store = self.store.read();
        let written = store
            .written
            .iter()
            .map(|(&position, &at)| (position, (at, store.column(position).cloned())));
        TerrainSnapshot { edition: store.edition, written: written.collect() }
    }

    /// Lets what was written up to `edition` leave memory, as the source now has it.
    pub fn release(&self, edition: Edition) {
        self.store.write().released = edition;
    }
}
