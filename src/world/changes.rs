//! Which meshes the host's writes have outdated.

use rustc_hash::FxHashSet;

use super::{ChunkPos, Column, ColumnPos};

/// Each chunk is listed once however often it was written, so this stays small while nobody draws.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// Their new meshes must all appear in one frame.
    pub edited: FxHashSet<ChunkPos>,
    pub pushed: FxHashSet<ChunkPos>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && self.pushed.is_empty()
    }

    /// Of a column that has arrived in place of a placeholder: its chunks, and those of the
    /// columns `around` it that it may shade.
    pub fn of_arrival<'a>(around: impl Iterator<Item = (ColumnPos, &'a Column)>) -> Self {
        let chunks = around.flat_map(|(at, column)| column.chunks_at(at, i32::MIN..=i32::MAX));
        Self { pushed: chunks.collect(), ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.edited.extend(&other.edited);
        self.pushed.extend(&other.pushed);
    }
}
