//! The cells that a world's coarse nodes have been reduced to, and what tells whether they still hold.

use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ChunkSource,
    coarse::{CellStore, Cells, MemoryCache, Revision, StoreKey},
    node::{Level, Node},
    store::Edition,
};
use crate::Blocks;

/// All that a coarse node's cells depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dependencies {
    /// Of the host's last write within it.
    pub edition: Option<Edition>,
    pub revision: Option<Revision>,
    /// Hashes of the blocks' shapes, and of which parts of it the source is read for.
    pub context: [u64; 2],
}

#[derive(Default)]
pub(crate) struct Pyramid {
    memory: Mutex<MemoryCache<Dependencies>>,
    pub store: RwLock<Option<Arc<dyn CellStore>>>,
    /// The nodes that the source has columns in, or `None` if it has no end.
    coverage: OnceLock<Option<FxHashMap<Node, u64>>>,
}

impl Pyramid {
    pub(super) fn find(
        &self,
        node: Node,
        dependencies: Dependencies,
        blocks: &Blocks,
    ) -> Option<Arc<Cells>> {
        let stored = || {
            let (store, key) = (self.store.read().clone()?, store_key(node, dependencies)?);
            store.load(key, blocks).map(Arc::new)
        };
        let remembered = self.memory.lock().get(node, &dependencies);
        remembered.or_else(stored)
    }

    pub(super) fn keep(
        &self,
        node: Node,
        dependencies: Dependencies,
        cells: &Arc<Cells>,
        blocks: &Blocks,
    ) {
        let store = self.store.read().clone().zip(store_key(node, dependencies));
        if !store.is_some_and(|(store, key)| store.save(key, cells, blocks)) {
            self.memory.lock().insert(node, dependencies, cells.clone());
        }
    }

    pub(super) fn forget(&self, node: Node) {
        self.memory.lock().remove(node);
    }

    /// A hash of the places within a coarse node where `source` has columns; `None` if it has none.
    pub(super) fn coverage(&self, node: Node, source: &dyn ChunkSource) -> Option<u64> {
        let list = || {
            let finest =
                source.columns()?.map(|column| Node::from(column.stack()).ancestor(Level(1)));
            let mut hashes = FxHashMap::<Node, u64>::default();
            for node in FxHashSet::from_iter(finest) {
                let hash = Revision::new(node, ()).source;
                [node]
                    .into_iter()
                    .chain(node.ancestors())
                    .for_each(|own| *hashes.entry(own).or_default() ^= hash);
            }
            Some(hashes)
        };
        self.coverage
            .get_or_init(list)
            .as_ref()
            .map_or(Some(0), |hashes| hashes.get(&node).copied())
    }

    pub(super) fn ram_bytes(&self) -> u64 {
        self.memory.lock().bytes as u64
    }
}

/// `None` for cells that hold edits, or whose source names no revision.
fn store_key(
    node: Node,
    Dependencies { edition, revision, context: [shapes, coverage] }: Dependencies,
) -> Option<StoreKey> {
    let Revision { source, version } = revision.filter(|_| edition.is_none())?;
    Some(StoreKey { node, revision: Revision::new((source, shapes), (version, coverage)) })
}
