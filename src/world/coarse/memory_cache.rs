//! The cells that took reading to make, and that no store on disk has.

use std::{collections::BTreeMap, sync::Arc};

use super::Cells;
use crate::world::node::Node;

const MAX_BYTES: usize = 128 << 20;

/// When it is full, the finest nodes go first: they are the most, and the quickest to make again.
pub(in crate::world) struct MemoryCache<Key> {
    /// By level.
    nodes: BTreeMap<Node, (Key, Arc<Cells>)>,
    pub bytes: usize,
}

impl<Key> Default for MemoryCache<Key> {
    fn default() -> Self {
        Self { nodes: BTreeMap::new(), bytes: 0 }
    }
}

impl<Key: PartialEq> MemoryCache<Key> {
    pub fn get(&self, node: Node, key: &Key) -> Option<Arc<Cells>> {
        self.nodes.get(&node).filter(|(own, _)| own == key).map(|(_, cells)| cells.clone())
    }

    pub fn insert(&mut self, node: Node, key: Key, cells: Arc<Cells>) {
        self.remove(node);
        self.bytes += cells.ram_bytes();
        self.nodes.insert(node, (key, cells));
        while let Some(&finest) = self.nodes.keys().next().filter(|_| self.bytes > MAX_BYTES) {
            self.remove(finest);
        }
    }

    pub fn remove(&mut self, node: Node) {
        self.bytes -= self.nodes.remove(&node).map_or(0, |(_, cells)| cells.ram_bytes());
    }
}
