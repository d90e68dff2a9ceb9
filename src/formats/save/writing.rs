//! One save: a world as it was at one moment, on its way into a file.

use std::{
    fmt,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{
    database::{Database, Header, Key, Problem, Result, Stamp},
    entities::{self, Quota},
    host::Host,
    manifest::{Checksum, Manifest},
    names::Numbering,
    record,
    source::{DamagedColumn, FileSource},
    world_file::{Saved, WorldFile},
};
use crate::{
    AtomicFile, Column, ColumnPos, Error, ModelId, World,
    entity::CrowdSnapshot,
    formats::{atomic_file::check_not_protected, column_record::ColumnRecord},
    threads::Pool,
    world::{Edition, Terrain, TerrainSnapshot},
};

/// How many columns are in memory at once.
const BATCH: usize = 128;

/// What a save finds at a position.
enum Found {
    Column(Arc<Column>),
    /// Damaged in the file that the world was opened from.
    Damaged(DamagedColumn),
    Nothing,
}

/// A world as it was when [`WorldFile::save`] was called. Nothing happens until it is written.
#[must_use]
pub struct Save {
    file: WorldFile,
    /// Rises with each one that is made.
    number: u64,
    terrain: Arc<Terrain>,
    opened_from: Option<Arc<FileSource>>,
    snapshot: TerrainSnapshot,
    pub(super) host: Host,
    spawn: Option<[i32; 3]>,
    crowds: Vec<CrowdSnapshot>,
    threads: usize,
}

impl Save {
    pub(super) fn new(file: WorldFile, world: &World) -> Self {
        static NUMBERS: AtomicU64 = AtomicU64::new(1);
        Self {
            file,
            number: NUMBERS.fetch_add(1, Ordering::Relaxed),
            terrain: world.terrain.clone(),
            opened_from: world.opened_from.clone(),
            snapshot: world.terrain.snapshot(world.opened_from.is_some()),
            host: Host {
                source: world.terrain.source().and_then(|source| source.identity()),
                data: world.host_data().into(),
            },
            spawn: world.spawn(),
            crowds: world.entities().snapshot(),
            threads: 1,
        }
    }

    /// Loads and compresses on this many threads. The default of one is the writing thread itself.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Leaves out the entities of the models that `keep` rejects.
    pub fn with_models(mut self, mut keep: impl FnMut(ModelId) -> bool) -> Self {
        self.crowds.retain(|crowd| keep(crowd.id));
        self
    }

    /// Writes the columns that have changed since the file was opened or saved, and returns how
    /// many. A first save writes all, but if the source has an [identity](crate::ChunkSource::identity), only
    /// that and the edited ones.
    /// `progress` gets the columns done and their total. A save that a later one has overtaken
    /// writes nothing.
    ///
    /// What could not be decoded in the file that the world was opened from is carried over byte for
    /// byte. A damaged column of any other source is left out: see [`World::omissions`].
    ///
    /// # Errors
    /// If the file cannot be written, another program has saved it since, or the world's source is
    /// endless, cannot supply a column yet or fails to read one. The file is then as it was, as it
    /// is after a crash.
    pub fn write(self, mut progress: impl FnMut(u64, u64)) -> crate::Result<u64> {
        let _span = tracing::debug_span!("save").entered();
        let path = self.file.path().canonicalize().unwrap_or_else(|_| self.file.path().into());
        // The file that the world reads from is changed in place, under whichever name it is given.
        let own = self.opened_from.as_deref().map(|source| &source.file);
        let own = own.filter(|own| own.path().canonicalize().is_ok_and(|own| own == path));
        let mut saved = own.unwrap_or(&self.file).0.saved.lock();
        let former =
            saved.clone().filter(|saved| saved.terrain.as_ptr() == Arc::as_ptr(&self.terrain));
        if former.as_ref().is_some_and(|former| former.number > self.number) {
            return Ok(0);
        }

        let stamp = Stamp::fresh();
        if let Some(source) = self.opened_from.as_deref().filter(|_| own.is_some()) {
            source.expect(stamp);
        }
        let written = match former.filter(|_| path.exists()) {
            Some(former) => self.update(&path, &former, stamp, &mut progress),
            None => self.replace(&path, stamp, &mut progress),
        };
        let written = written.map_err(|problem| match problem {
            Problem::World(error) => error,
            problem => self.file.refusal(problem),
        })?;
        let edition = self.snapshot.edition;
        *saved = Some(Saved {
            terrain: Arc::downgrade(&self.terrain),
            edition,
            written: self.snapshot.written_since(Edition::default()).collect(),
            stamp,
            number: self.number,
        });
        if self.opened_from.as_deref().is_some_and(|source| source.sees(stamp)) {
            self.terrain.release(edition);
        }
        Ok(written)
    }

    fn update(
        &self,
        path: &Path,
        former: &Saved,
        stamp: Stamp,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<u64> {
        check_not_protected(self.file.path())?;
        let forgotten = former.written.iter().filter(|&&at| !self.snapshot.has_written(at));
        let positions = self.snapshot.written_since(former.edition).chain(forgotten.copied());
        let database = Database::open(path)?;
        database.all_or_nothing(|| {
            if database.header()?.stamp != former.stamp {
                return Err(Problem::Overtaken);
            }
            let manifest = Manifest::read(&database, |_| {})?;
            self.fill(&database, manifest, positions.collect(), stamp, progress)
        })
    }

    fn replace(
        &self,
        path: &Path,
        stamp: Stamp,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<u64> {
        let source = self.opened_from.as_deref();
        let mut positions: Vec<ColumnPos> = match (source, &self.host.source) {
            (Some(source), _) => source.positions(),
            (None, Some(_)) => Vec::new(),
            (None, None) => self.terrain.columns().ok_or(Error::EndlessWorld)?.collect(),
        };
        positions.extend(self.snapshot.written_since(Edition::default()));

        let draft = AtomicFile::create(self.file.path(), &[])?;
        let database = Database::create(draft.draft_path())?;
        let written = database.all_or_nothing(|| {
            source.map_or(Ok(()), |source| source.name_table.read().copy_to(&database))?;
            self.fill(&database, Manifest::default(), positions, stamp, progress)
        })?;
        drop(database);
        Database::retire(path)?;
        draft.commit()?;
        Ok(written)
    }

    /// Writes the columns at `positions` and all else, to a file that holds what `manifest` lists.
    fn fill(
        &self,
        database: &Database,
        mut manifest: Manifest,
        mut positions: Vec<ColumnPos>,
        stamp: Stamp,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<u64> {
        // In the order of their keys, rows fill their pages.
        positions.sort_unstable_by_key(|&position| Key::of(position));
        positions.dedup();
        let (mut numbering, mut done, mut written) = (Numbering::of(database)?, 0, 0);
        let pool = Pool::new(self.threads)?;
        for batch in positions.chunks(BATCH) {
            let found = pool.map(batch, |&position| self.find(position))?;
            for found in &found {
                if let Found::Column(column) = found {
                    numbering.learn(column, &self.terrain.blocks, database)?;
                }
            }
            let records = pool.map(&found, |found| match found {
                Found::Column(column) => record::compress(&record::encode(&ColumnRecord::of(
                    column,
                    &numbering.numbers,
                ))?)
                .map(Some),
                Found::Damaged(damaged) => Ok(damaged.record.clone()),
                Found::Nothing => Ok(None),
            })?;
            for ((&position, found), record) in batch.iter().zip(found).zip(records) {
                let key = Key::of(position);
                match found {
                    Found::Column(_) => {
                        manifest.columns.insert(key, record.as_deref().map(Checksum::of))
                    }
                    Found::Damaged(damaged) => manifest.columns.insert(key, damaged.checksum),
                    Found::Nothing => manifest.columns.remove(&key),
                };
                match &record {
                    Some(record) => database.set_column(key, record)?,
                    None => database.remove_column(key)?,
                }
                written += u64::from(record.is_some());
            }
            done += batch.len() as u64;
            progress(done, positions.len() as u64);
        }
        manifest.crowds = self.write_crowds(database, &pool)?;
        database.upgrade()?;
        let generator = self.host.write(database)?;
        database.set_header(Header {
            stamp,
            has_sky: self.terrain.has_sky,
            spawn: self.spawn,
            generator,
        })?;
        manifest.write(database).map(|()| written)
    }

    /// Returns how many there are.
    fn write_crowds(&self, database: &Database, pool: &Pool) -> Result<u64> {
        let (mut crowds, mut quota) = (pool.map(&self.crowds, entities::store)?, Quota::default());
        crowds.iter().try_for_each(|crowd| quota.admit(crowd))?;
        let undecoded =
            self.opened_from.as_deref().and_then(|source| source.undecoded_crowds.get());
        crowds.extend(undecoded.into_iter().flatten().cloned());
        database.set_crowds(&crowds).map(|()| crowds.len() as u64)
    }

    fn find(&self, position: ColumnPos) -> Result<Found> {
        let source = self.opened_from.as_deref();
        match (self.snapshot.column(position, &self.terrain), source) {
            (Ok(Some(column)), _) => Ok(Found::Column(column)),
            // A row that damage has moved may lie beyond the world's edge, where nothing is read.
            (Err(Error::Damaged { .. }) | Ok(None), Some(source)) => {
                Ok(source.damaged_column(position)?.map_or(Found::Nothing, Found::Damaged))
            }
            (Err(Error::Damaged { .. }) | Ok(None), None) => Ok(Found::Nothing),
            (Err(error), _) => Err(error.into()),
        }
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Save").field("file", &self.file).finish_non_exhaustive()
    }
}
