//! `.voxlean` worlds: one SQLite file each. `docs/world-files.md` specifies them.

mod column;
mod database;
mod entities;
mod lists;
mod models;
mod names;
mod record;
mod source;
mod writing;

use std::{
    any::Any,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

use crate::{
    Blocks, ColumnPos, Error, Result, World,
    world::{Edition, Terrain},
};
use database::{Database, Stamp};
use source::Source;
pub use writing::Save;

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
pub struct WorldFile(Arc<Shared>);

struct Shared {
    path: PathBuf,
    /// Held throughout a write, so that saves take turns.
    saved: Mutex<Option<Saved>>,
}

/// What a file was last known to hold.
#[derive(Clone)]
struct Saved {
    terrain: Weak<Terrain>,
    edition: Edition,
    stamp: Stamp,
    /// The number of the [`Save`] that wrote it, or 0.
    number: u64,
}

impl WorldFile {
    /// Touches nothing yet. The first save replaces any file at `path`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self(Arc::new(Shared { path: path.as_ref().into(), saved: Mutex::default() }))
    }

    /// A world that loads its columns from the file as it needs them, and has all its entities.
    ///
    /// # Errors
    /// If the file cannot be read, is no `.voxlean` world, or is of a newer version.
    pub fn open(path: impl AsRef<Path>, blocks: Blocks) -> Result<(World, Self)> {
        let file = Self::new(path);
        let open = || {
            let database = Database::open(file.path())?;
            let (header, crowds) =
                database.at_once(|| Ok((database.header()?, database.crowds()?)))?;
            let source = Source::new(database, header, &blocks, file.clone())?;
            Ok((World::of_saved_file(blocks, source), header.stamp, crowds))
        };
        let (mut world, stamp, crowds) =
            open().map_err(|problem: database::Problem| file.refusal(problem))?;
        for crowd in crowds {
            if let Err(problem) = entities::restore(&crowd, world.entities_mut()) {
                let path = file.path().display();
                world.blocks().warnings().push(format_args!("{path}: skipped entities: {problem}"));
            }
        }
        let terrain = Arc::downgrade(&world.terrain);
        *file.0.saved.lock() =
            Some(Saved { terrain, edition: Edition::default(), stamp, number: 0 });
        Ok((world, file))
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The columns that the file holds. Of a generated world, those are the edited ones.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn columns(&self) -> Result<Vec<ColumnPos>> {
        let columns = Database::open(self.path()).and_then(|database| database.positions());
        columns.map_err(|problem| self.refusal(problem))
    }

    /// Notes `world` as it is now, without reading or writing anything. The world can go on
    /// changing while another thread calls [`Save::write`].
    pub fn save(&self, world: &World) -> Save {
        Save::new(self.clone(), world)
    }

    fn refusal(&self, problem: impl fmt::Display) -> Error {
        Error::File { path: self.path().into(), problem: problem.to_string() }
    }
}

impl fmt::Debug for WorldFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("WorldFile").field(&self.path()).finish()
    }
}

/// The file that `terrain` loads from, if it does.
fn source_of(terrain: &Terrain) -> Option<&Source> {
    (terrain.source()? as &dyn Any).downcast_ref()
}
