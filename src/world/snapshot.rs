//! What the host has written to a world, as of one moment, for saving.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Column, ColumnPos, Edition, Terrain, push::PendingPushes};
use crate::{Error, Result};

pub(crate) struct TerrainSnapshot {
    pub edition: Edition,
    written: FxHashMap<ColumnPos, (Edition, Content)>,
}

enum Content {
    InMemory(Arc<Column>),
    /// To be laid over the source's column.
    Pushes(PendingPushes),
    /// It was released, and has left memory.
    InSource,
}

impl TerrainSnapshot {
    pub fn written_since(&self, edition: Edition) -> impl Iterator<Item = ColumnPos> {
        self.written.iter().filter(move |(_, (at, _))| *at > edition).map(|(&position, _)| position)
    }

    pub fn has_written(&self, position: ColumnPos) -> bool {
        self.written.contains_key(&position)
    }

    /// The column as it was at that moment, or `None` if there was none.
    pub fn column(&self, position: ColumnPos, terrain: &Terrain) -> Result<Option<Arc<Column>>> {
        match self.written.get(&position).map(|(_, content)| content) {
            Some(Content::InMemory(column)) => Ok(Some(column.clone())),
            Some(Content::Pushes(pushes)) => match terrain.fetch(position) {
                Err(Error::Damaged { .. }) => Ok(Some(pushes.over(Column::default()).into())),
                fetched => Ok(Some(pushes.over(fetched?.unwrap_or_default()).into())),
            },
            Some(Content::InSource) | None => match terrain.fetch(position) {
                Ok(column) => Ok(column.map(Arc::new)),
                Err(error) => terrain.unwritten(position).map(Some).ok_or(error),
            },
        }
    }
}

impl Terrain {
    /// Shares the columns, and copies none. `may_enter_source` if the source reads what is saved.
    pub fn snapshot(&self, may_enter_source: bool) -> TerrainSnapshot {
        let mut store = self.store.write();
        if may_enter_source {
            store.handed_out = store.edition;
        }
        let content = |position| match (store.placeholders.get(position), store.column(position)) {
            (_, None) => Content::InSource,
            (None, Some(column)) => Content::InMemory(column.clone()),
            (Some(placeholder), _) if placeholder.pushes.is_empty() => Content::InSource,
            (Some(placeholder), _) => Content::Pushes(placeholder.pushes.clone()),
        };
        let written = store.written.iter().map(|(&at, write)| (at, (write.edition, content(at))));
        TerrainSnapshot { edition: store.edition, written: written.collect() }
    }

    /// Lets what was written up to `edition` leave memory, as the source now has it.
    pub fn release(&self, edition: Edition) {
        let mut store = self.store.write();
        store.written.values_mut().for_each(|write| write.is_stored |= write.edition <= edition);
        store.has_stored = true;
    }

    /// The column as the source once supplied it, if memory still holds that.
    fn unwritten(&self, position: ColumnPos) -> Option<Arc<Column>> {
        let store = self.store.read();
        store.whole_column(position).filter(|_| !store.written.contains_key(&position)).cloned()
    }
}
