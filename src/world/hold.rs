//! What keeps columns in memory. Each renderer and each loader has a hold, and a column leaves once
//! none has it.

use std::sync::Arc;

use arc_swap::ArcSwap;
use rustc_hash::FxHashSet;

use super::{ColumnPos, Node, Terrain};

/// It has the columns of its full-detail nodes, and the placeholders under its coarse ones, which
/// are built again when those columns come. Dropping it lets go of all.
pub(crate) struct Hold(Arc<HeldNodes>);

pub(super) type HeldNodes = ArcSwap<FxHashSet<Node>>;

impl Hold {
    pub fn set(&self, nodes: FxHashSet<Node>) {
        self.0.store(nodes.into());
    }
}

impl Terrain {
    /// On nothing yet.
    pub fn hold(&self) -> Hold {
        let (nodes, mut holds) = (Arc::default(), self.holds.lock());
        holds.retain(|hold| hold.strong_count() > 0);
        holds.push(Arc::downgrade(&nodes));
        Hold(nodes)
    }

    /// Frees the columns that no hold has and that the source can supply again. It visits all.
    pub fn unload(&self) {
        let mut store = self.store.write();
        // Under that lock, so that nothing that is loaded for a newer hold is judged by an older.
        let holds = Vec::from_iter(
            self.holds.lock().iter().filter_map(|hold| Some(hold.upgrade()?.load_full())),
        );
        let is_held = |node| holds.iter().any(|nodes| nodes.contains(&node));
        let spare = store.unload(|column: ColumnPos, is_placeholder| {
            let stack = Node::from(column.stack());
            is_held(stack) || (is_placeholder && stack.ancestors().any(is_held))
        });
        drop(store);
        drop(spare);
    }
}
