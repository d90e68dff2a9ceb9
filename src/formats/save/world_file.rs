//! The handle to a file, and what its last save left there.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

use super::database::Stamp;
use crate::{
    ColumnPos, Error,
    world::{Edition, Terrain},
};

/// Where one world is saved, and how far. A clone is another handle to the same.
///
/// ```
/// # use voxlean::*;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("home.voxlean");
/// let blocks = Blocks::vanilla();
/// let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
/// let glass = blocks.state("glass")?;
/// world.edit(|edit| edit.set([0, 200, 0], glass))?;
///
/// let save = WorldFile::new(&path).save(&world);
/// std::thread::spawn(|| save.write(|_, _| {})).join().unwrap()?;
///
/// let (world, _file) = WorldFile::open(&path, blocks)?;
/// assert_eq!(world.column(ColumnPos::new(0, 0))?.block([0, 200, 0]), glass);
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone)]
pub struct WorldFile(pub(super) Arc<Shared>);

pub(super) struct Shared {
    path: PathBuf,
    /// Held throughout a write, so that saves take turns.
    pub saved: Mutex<Option<Saved>>,
}

/// What a file was last known to hold.
#[derive(Clone)]
pub(super) struct Saved {
    pub terrain: Weak<Terrain>,
    pub edition: Edition,
    /// The columns that had been written by then. Those that the world has forgotten since are empty.
    pub written: Arc<[ColumnPos]>,
    pub stamp: Stamp,
    /// The number of the [`Save`](super::Save) that wrote it, or 0.
    pub number: u64,
}

impl WorldFile {
    /// Touches nothing yet. The first save replaces any file at `path`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self(Arc::new(Shared { path: path.as_ref().into(), saved: Mutex::default() }))
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub(super) fn refusal(&self, problem: impl fmt::Display) -> Error {
        Error::File { path: self.path().into(), problem: problem.to_string() }
    }
}

impl fmt::Debug for WorldFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("WorldFile").field(&self.path()).finish()
    }
}
