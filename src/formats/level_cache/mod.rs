//! Keeps the cells of coarse nodes on disk, a file for each.
//!
//! A file is written beside its place and renamed, and holds its own key under a checksum. So any
//! number of processes can share a folder without a lock, and any file can be lost at any moment.

mod folder;
mod record;

use std::{path::PathBuf, sync::Arc};

use crate::{
    Blocks, World,
    world::{CellStore, Cells, StoreKey},
};
use folder::Folder;

const DEFAULT_LIMIT_BYTES: u64 = 1 << 30;

/// A folder that keeps distant terrain from one run to the next, for sources that name their
/// [`Revision`](crate::Revision), as Minecraft worlds and `.voxlean` files do.
///
/// It holds no colours, so a change of pack keeps it. Processes can share it, and it can be deleted
/// at any moment. If it cannot be written, that is a warning, and the terrain is kept in memory.
///
/// ```
/// # use voxlean::*;
/// # let folder = tempfile::tempdir()?;
/// # let mut world = World::empty(Blocks::vanilla());
/// world.set_level_cache(LevelCache::new(folder.path()).with_limit(256 << 20));
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
pub struct LevelCache(Folder);

impl LevelCache {
    /// A cache of at most 1 GiB in `folder`, which is made when it is first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(Folder::new(folder.into(), DEFAULT_LIMIT_BYTES))
    }

    /// With another limit. Above it, what was used longest ago is deleted. No other file ever is.
    #[must_use]
    pub fn with_limit(mut self, bytes: u64) -> Self {
        self.0.limit_bytes = bytes;
        self
    }
}

impl CellStore for LevelCache {
    fn load(&self, key: StoreKey, blocks: &Blocks) -> Option<Cells> {
        record::decode(self.0.open(key).ok()?, key, blocks)
    }

    fn save(&self, key: StoreKey, cells: &Cells, blocks: &Blocks) -> bool {
        let saved = record::encode(cells, key, blocks).and_then(|bytes| self.0.write(key, &bytes));
        saved.unwrap_or_else(|error| {
            let (folder, cause) = (self.0.path.display(), error.kind());
            blocks.warnings().push(format_args!(
                "{folder}: the cache cannot be written ({cause}), so distant terrain is read again next time; choose another folder"
            ));
            false
        })
    }
}

impl World {
    /// Keeps its distant terrain in `cache`. Without one, that is read again at each opening.
    pub fn set_level_cache(&mut self, cache: LevelCache) {
        *self.terrain.pyramid.store.write() = Some(Arc::new(cache));
    }
}
