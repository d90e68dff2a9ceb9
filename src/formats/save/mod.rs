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
mod world_file;
mod writing;

use std::{path::Path, sync::Arc};

use crate::{Blocks, ColumnPos, Result, World, world::Edition};
use database::Database;
use entities::Quota;
use manifest::Manifest;
use source::{Source, source_of};
use world_file::Saved;
pub use world_file::WorldFile;
pub use writing::Save;

impl WorldFile {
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
}
