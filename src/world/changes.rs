//! Which meshes the host's writes have outdated.

use rustc_hash::FxHashSet;

use super::ChunkPos;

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

    pub fn add(&mut self, other: &Self) {
        self.edited.extend(&other.edited);
        self.pushed.extend(&other.pushed);
    }
}
