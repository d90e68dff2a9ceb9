//! Puts what the host writes in place, and tells renderers of it.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{
    Changes, ChunkPos, Column, ColumnPos, SectionPos, Terrain, lighting::LightBox, push::Push,
};
use crate::{Error, Result};

impl Terrain {
    /// Puts the host's versions of columns in place, all at once. They then stay in memory. Each
    /// comes after the column that it was made from.
    pub(super) fn write(
        &self,
        columns: impl IntoIterator<Item = (ColumnPos, (Arc<Column>, Column))>,
        changes: &Changes,
    ) {
        let mut store = self.store.write();
        for (position, (former, column)) in columns {
            if store.is_unknown(position) {
                continue;
            }
            // A worker may have unloaded it since, and failed to load it again.
            store.placeholders.remove(position);
            store.write(position, &former, column);
        }
        drop(store);
        self.announce(changes);
    }

    /// If the source is not ready, the push shows at once and is laid over its column later.
    pub(super) fn push(&self, position: SectionPos, push: Push) -> Result<()> {
        position.check()?;
        let (at, y) = (position.column(), position.y);
        let loaded = match self.load(at) {
            Err(Error::NotLoaded) => None,
            loaded => Some(loaded?),
        };
        let mut store = self.store.write();
        let former = match store.whole_column(at).cloned().or(loaded) {
            Some(whole) => {
                store.placeholders.remove(at);
                whole
            }
            None => {
                store.placeholders.get_or_add(at).pushes.add(y, push.clone());
                store.column(at).unwrap_or(&self.empty).clone()
            }
        };
        let mut column = Column::clone(&former);
        push.apply(y, &mut column);

        let min = IVec3::from(position.min_block());
        let mut chunks: FxHashSet<ChunkPos> = ChunkPos::affected_by(min, min + 15).collect();
        let around = LightBox::by_column(&[LightBox::with_any_shadow(min, min + 15)]);
        let around = around.iter().filter_map(|(&at, spans)| Some((at, spans, store.column(at)?)));
        // Light that the host gave stays as it is, so it outdates no further meshes.
        if !column.has_own_light()
            || around.clone().any(|(_, _, near)| !near.is_empty() && !near.has_own_light())
        {
            chunks
                .extend(around.flat_map(|(at, spans, near)| near.chunks_at(at, spans[0].clone())));
        }
        store.write(at, &former, column);
        drop(store);
        self.announce(&Changes { pushed: chunks, ..Changes::default() });
        Ok(())
    }

    /// Replaces all of a column without asking the source. With `None`, a world that has no source forgets it.
    pub(super) fn replace(&self, position: ColumnPos, column: Option<Column>) -> Result<()> {
        position.section(0).check()?;
        let (is_forgotten, column) =
            (column.is_none() && self.source().is_none(), column.unwrap_or_default());
        let mut store = self.store.write();
        let former = store.column(position).unwrap_or(&self.empty).clone();
        let changes = Changes::of_arrival(store.around(position).chain([(position, &column)]));
        if self.source().is_some() {
            // Whatever the source has there is to be hidden, as under a placeholder.
            store.placeholders.get_or_add(position);
        }
        store.write(position, &former, column);
        store.placeholders.remove(position);
        if is_forgotten {
            store.forget(position);
        }
        drop(store);
        self.announce(&changes);
        Ok(())
    }
}
