//! The nodes that a worker has lately worked on, and whose columns it still holds.

use rustc_hash::FxHashSet;

use crate::world::Node;

/// Enough for a worker's share of the last few rings around a camera.
const NODES_A_GENERATION: usize = 128;

/// The least recently used go, a generation at a time.
#[derive(Default)]
pub(super) struct RecentNodes {
    young: FxHashSet<Node>,
    old: FxHashSet<Node>,
}

impl RecentNodes {
    /// Returns whether a generation has gone.
    pub fn insert(&mut self, node: Node) -> bool {
        self.young.insert(node);
        let is_full = self.young.len() == NODES_A_GENERATION;
        if is_full {
            self.old = std::mem::take(&mut self.young);
        }
        is_full
    }

    pub fn contains(&self, node: Node) -> bool {
        self.young.contains(&node) || self.old.contains(&node)
    }

    pub fn all(&self) -> impl Iterator<Item = Node> {
        self.young.union(&self.old).copied()
    }
}
