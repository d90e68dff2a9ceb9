//! For a host that stores columns itself.

use std::sync::Arc;

use super::{
    Column, ColumnPos, World,
    store::{Edition, Unwritten},
};

/// A column as it was when [`World::changed_columns`] was called. Any thread can read it.
#[derive(Clone, Debug)]
pub struct ChangedColumn {
    /// Where it is.
    pub position: ColumnPos,
    /// All of it.
    pub column: Arc<Column>,
    edition: Edition,
}

impl World {
    /// The columns that were written since they were last [marked as stored](Self::mark_stored), in
    /// order of position. This copies no blocks. One whose source has yet to supply the rest of it
    /// is listed once that has.
    pub fn changed_columns(&self) -> Vec<ChangedColumn> {
        let mut store = self.terrain.store.write();
        store.handed_out = store.edition;
        let unstored = store.written.iter().filter(|(_, write)| !write.is_stored);
        let mut changed = Vec::from_iter(unstored.filter_map(|(&position, write)| {
            Some(ChangedColumn {
                position,
                column: store.whole_column(position)?.clone(),
                edition: write.edition,
            })
        }));
        changed.sort_unstable_by_key(|own| own.position);
        changed
    }

    /// Says that the world's source now supplies this column, so that it may leave memory. In a world
    /// without a source it stays. If it has been written again meanwhile, it still counts as changed.
    pub fn mark_stored(&mut self, changed: &ChangedColumn) {
        let mut store = self.terrain.store.write();
        let Some(write) =
            store.written.get_mut(&changed.position).filter(|own| own.edition == changed.edition)
        else {
            return;
        };
        write.is_stored = true;
        store.has_stored = true;
        if store.unwritten == Unwritten::Air && changed.column.is_blank() {
            store.forget(changed.position);
        }
    }
}
