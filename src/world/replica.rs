//! Keeps a *replica* of a world in step with it: one that has the same source and no memory in common.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Changes, ChunkPos, Column, ColumnPos, Supply, Terrain, World, store::Edition};

/// A column's contents, or `None` where there are none.
pub(crate) type ColumnVersion = (ColumnPos, Option<Arc<Column>>);

/// Which of the host's writes a replica has been given.
pub(crate) struct WriteLog {
    terrain: Arc<Terrain>,
    /// `None` while a column may change without a write, as a placeholder does.
    complete_as_of: Option<Edition>,
    /// Each one's last write, and whether it was a placeholder.
    given: FxHashMap<ColumnPos, (Edition, bool)>,
}

impl WriteLog {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { terrain, complete_as_of: None, given: FxHashMap::default() }
    }

    /// The columns that differ from what the last call left the replica with. It has to compute their light.
    pub fn take(&mut self) -> Vec<ColumnVersion> {
        let store = self.terrain.store.read();
        if self.complete_as_of.replace(store.edition) == Some(store.edition) {
            return Vec::new();
        }
        let gone = self.given.extract_if(|at, _| !store.written.contains_key(at));
        let (mut news, mut changed) = (Vec::from_iter(gone.map(|(at, _)| (at, None))), Vec::new());
        for (&at, write) in &store.written {
            let is_placeholder = store.placeholders.get(at).is_some();
            self.complete_as_of.take_if(|_| is_placeholder);
            let version = (write.edition, is_placeholder);
            if self.given.insert(at, version) != Some(version) {
                changed.push((at, store.column(at).map(|column| Column::clone(column))));
            }
        }
        drop(store);
        news.extend(changed.into_iter().filter_map(|(at, column)| {
            // One that has left memory is stored in the source.
            let stored = || self.terrain.fetch(at).ok().map(Option::unwrap_or_default);
            let mut column = column.or_else(stored)?;
            column.forget_computed_light();
            Some((at, Some(Arc::new(column))))
        }));
        news
    }
}

impl World {
    /// As its source alone has it.
    pub(crate) fn afresh(&self) -> Self {
        Self::of(self.terrain.afresh())
    }
}

impl Terrain {
    /// The columns that the source has left out since the last call, and whether each is damaged.
    pub fn take_omissions(&self) -> Vec<(ColumnPos, bool)> {
        self.omissions.take()
    }

    /// Counts one that a replica's source has left out.
    pub fn note_omission(&self, position: ColumnPos, is_damaged: bool) {
        self.omissions
            .note(position, if is_damaged { Supply::Damaged } else { Supply::Unfinished });
    }

    /// Outdates the meshes and the light that a replica made while a column was missing there.
    pub fn note_arrival(&self, chunks: impl Iterator<Item = ChunkPos>) {
        let changes = Changes { pushed: chunks.collect(), ..Changes::default() };
        let mut store = self.store.write();
        changes.pushed.iter().for_each(|chunk| _ = store.light.remove(&chunk.stack()));
        drop(store);
        self.announce(&changes);
    }
}
