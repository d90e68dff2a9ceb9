//! `.voxlean` worlds: one SQLite file each. `docs/world-files.md` specifies them.

mod column;
mod database;
mod entities;
mod lists;
mod manifest;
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
use entities::Quota;
use manifest::Manifest;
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
    /// The columns that had been written by then. Those that the world has forgotten since are empty.
    written: Arc<[ColumnPos]>,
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
        let (source, crowds) =
            Source::open(file.clone(), &blocks).map_err(|problem| file.refusal(problem))?;
        let stamp = source.header.stamp;
        let (mut world, mut quota) = (World::of_saved_file(blocks, source), Quota::default());
        let undecoded = Vec::from_iter(crowds.into_iter().filter(|crowd| {
            let restored =
                quota.admit(crowd).and_then(|()| entities::restore(crowd, world.entities_mut()));
            let warn = |problem: &database::Problem| {
                let warning = file.refusal(format_args!("skipped entities: {problem}"));
                world.blocks().warnings().push(warning);
            };
            restored.inspect_err(warn).is_err()
        }));
        if let Some(source) = source_of(&world.terrain) {
            source.undecoded_crowds.get_or_init(|| undecoded);
        }
        *file.0.saved.lock() = Some(Saved {
            terrain: Arc::downgrade(&world.terrain),
            edition: Edition::default(),
            written: Arc::default(),
            stamp,
            number: 0,
        });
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
        let read = || {
            let database = Database::open(self.path())?;
            let mut manifest = database.at_once(|| Manifest::read(&database, |_| {}))?;
            manifest.add_strays(&database).map(|()| manifest.columns.into_keys())
        };
        let keys = read().map_err(|problem| self.refusal(problem))?;
        Ok(keys.map(database::Key::position).collect())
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
