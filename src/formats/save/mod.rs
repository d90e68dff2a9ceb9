//! `.voxlean` worlds: one SQLite file each. `docs/world-files.md` specifies them.

mod database;
mod entities;
mod host;
mod manifest;
mod models;
mod names;
mod record;
mod source;
mod world_file;
mod writing;

use std::{path::Path, sync::Arc};

use crate::{Blocks, ChunkSource, ColumnPos, Generator, Identity, Result, World, world::Edition};
use database::{Database, Problem};
use entities::{Links, Quota};
use host::Host;
use manifest::Manifest;
pub(crate) use source::FileSource;
use world_file::Saved;
pub use world_file::WorldFile;
pub use writing::Save;

impl WorldFile {
    /// A world that loads its columns from the file as it needs them, and has all its entities.
    ///
    /// # Errors
    /// If the file cannot be read, is no `.voxlean` world, is of a newer version, or was saved over
    /// a source other than [`Generator`].
    pub fn open(path: impl AsRef<Path>, blocks: Blocks) -> Result<(World, Self)> {
        Self::new(path).load(&blocks, |identity| {
            let seed = identity.filter(|own| own.name == Generator::NAME)?.seed;
            Some(Box::new(Generator::new(&blocks, seed)))
        })
    }

    /// A world whose edited columns come from the file, and all others from `source`. Saves hold only
    /// the former. If there is no file at `path`, an empty one is made.
    ///
    /// ```
    /// # use voxlean::*;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("home.voxlean");
    /// let blocks = Blocks::vanilla();
    /// let (mut world, file) = WorldFile::open_over(&path, blocks.clone(), Generator::new(&blocks, 7))?;
    /// world.set_host_data("day 3");
    /// file.save(&world).write(|_, _| {})?;
    /// assert_eq!(file.source()?.unwrap().seed, 7);
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// As [`open`](Self::open), and if the file was saved over a source of another
    /// [identity](ChunkSource::identity), or over none.
    pub fn open_over(
        path: impl AsRef<Path>,
        blocks: Blocks,
        source: impl ChunkSource,
    ) -> Result<(World, Self)> {
        let (file, source) = (Self::new(path), Arc::new(source));
        if !file.exists()? {
            let mut save = file.save(&World::new(blocks.clone(), source.clone()));
            save.host.source.get_or_insert_default();
            save.write(|_, _| {})?;
        }
        file.load(&blocks, |_| Some(Box::new(source)))
    }

    /// The identity of the source that the file was saved over, with the seed to make that from.
    /// `None` if it holds a whole world, or there is no file yet.
    ///
    /// # Errors
    /// If the file cannot be read, is no `.voxlean` world, or is of a newer version.
    pub fn source(&self) -> Result<Option<Identity>> {
        if !self.exists()? {
            return Ok(None);
        }
        let host = Database::open(self.path())
            .and_then(|database| database.at_once(|| Host::read(&database)));
        Ok(host.map_err(|problem| self.refusal(problem))?.source)
    }

    fn exists(&self) -> Result<bool> {
        self.path().try_exists().map_err(|error| self.refusal(Problem::from(error)))
    }

    fn load(
        self,
        blocks: &Blocks,
        base: impl FnOnce(Option<&Identity>) -> Option<Box<dyn ChunkSource>>,
    ) -> Result<(World, Self)> {
        let (source, crowds, host_data) = FileSource::open(self.clone(), blocks, base)
            .map_err(|problem| self.refusal(problem))?;
        let source = Arc::new(source);
        let mut world = World::new(blocks.clone(), source.clone());
        let (mut quota, mut links) = (Quota::default(), Links::default());
        let undecoded = Vec::from_iter(crowds.into_iter().filter(|crowd| {
            let restored = quota
                .admit(crowd)
                .and_then(|()| entities::restore(crowd, world.entities_mut(), &mut links));
            let warn = |problem: &Problem| {
                let warning = self.refusal(format_args!("skipped entities: {problem}"));
                world.blocks().warnings().push(warning);
            };
            restored.inspect_err(warn).is_err()
        }));
        links.attach(world.entities_mut());
        world.set_host_data(host_data);
        source.undecoded_crowds.get_or_init(|| undecoded);
        *self.0.saved.lock() = Some(Saved {
            terrain: Arc::downgrade(&world.terrain),
            edition: Edition::default(),
            written: Arc::default(),
            stamp: source.header.stamp,
            number: 0,
        });
        world.opened_from = Some(source);
        Ok((world, self))
    }

    /// The columns that the file holds. Over a source, those are the edited ones.
    ///
    /// # Errors
    /// If the file cannot be read, is no `.voxlean` world, or is of a newer version.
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
}
