//! One save: a world as it was at one moment, on its way into a file.

use std::{
    fmt, fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use super::{
    Saved, WorldFile,
    column::ColumnRecord,
    database::{self, Database, Header, Problem, Result, Stamp},
    entities,
    names::Numbering,
    record, source_of,
};
use crate::{
    Column, ColumnPos, Error, Generator, ModelId, World,
    entity::CrowdSnapshot,
    world::{Terrain, TerrainSnapshot},
};

/// How many columns are in memory at once.
const BATCH: usize = 128;

/// A world as it was when [`WorldFile::save`] was called. Nothing happens until it is written.
#[must_use]
pub struct Save {
    file: WorldFile,
    /// Rises with each one that is made.
    number: u64,
    terrain: Arc<Terrain>,
    snapshot: TerrainSnapshot,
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
            snapshot: world.terrain.snapshot(),
            spawn: world.spawn(),
            crowds: world.entities().snapshot(),
            threads: 1,
        }
    }

    /// Loads and compresses on this many threads, of which the writing one is the first.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Leaves out the entities of the models that `keep` rejects.
    pub fn with_models(mut self, mut keep: impl FnMut(ModelId) -> bool) -> Self {
        self.crowds.retain(|crowd| keep(crowd.id));
        self
    }

    /// Writes the columns that have changed since the file was opened or saved, and returns how
    /// many. A first save writes all, but of a generated world only its seed and the edited ones.
    /// `progress` gets the columns done and their total. A save that a later one has overtaken
    /// writes nothing.
    ///
    /// # Errors
    /// If the file cannot be written, another program has saved it since, or the world's source is
    /// endless or cannot supply a column yet. The file is then as it was, as it is after a crash.
    pub fn write(self, mut progress: impl FnMut(u64, u64)) -> crate::Result<u64> {
        let _span = tracing::debug_span!("save").entered();
        let path = self.file.path().canonicalize().unwrap_or_else(|_| self.file.path().into());
        // The file that the world reads from is changed in place, under whichever name it is given.
        let own = source_of(&self.terrain).map(|source| &source.file);
        let own = own.filter(|own| own.path().canonicalize().is_ok_and(|own| own == path));
        let mut saved = own.unwrap_or(&self.file).0.saved.lock();
        let former =
            saved.clone().filter(|saved| saved.terrain.as_ptr() == Arc::as_ptr(&self.terrain));
        if former.as_ref().is_some_and(|former| former.number > self.number) {
            return Ok(0);
        }

        let stamp = Stamp::fresh();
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
            stamp,
            number: self.number,
        });
        if source_of(&self.terrain).is_some_and(|source| source.sees(stamp)) {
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
        let database = Database::open(path)?;
        database.all_or_nothing(|| match database.header()?.stamp == former.stamp {
            true => self.fill(
                &database,
                self.snapshot.written_since(former.edition).collect(),
                stamp,
                progress,
            ),
            false => Err(Problem::Overtaken),
        })
    }

    fn replace(
        &self,
        path: &Path,
        stamp: Stamp,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<u64> {
        let mut positions: Vec<ColumnPos> = match self.terrain.seed() {
            Some(_) => {
                source_of(&self.terrain).map(|source| source.positions.clone()).unwrap_or_default()
            }
            None => self.terrain.columns().ok_or(Error::EndlessWorld)?.collect(),
        };
        positions.extend(self.snapshot.written_since(Default::default()));

        let folder = std::path::absolute(path)?.with_file_name("");
        let name = path.file_name().unwrap_or_default();
        let mut builder = tempfile::Builder::new();
        let draft = builder
            .prefix(name)
            .suffix(".part")
            .make_in(folder, |path| fs::File::create_new(path))?;
        let database = Database::create(draft.path())?;
        let written =
            database.all_or_nothing(|| self.fill(&database, positions, stamp, progress))?;
        drop(database);
        draft.as_file().sync_all()?;
        if let Ok(former) = path.metadata() {
            draft.as_file().set_permissions(former.permissions())?;
        }
        Database::retire(path)?;
        draft.persist(path).map_err(|failure| failure.error)?;
        Ok(written)
    }

    fn fill(
        &self,
        database: &Database,
        mut positions: Vec<ColumnPos>,
        stamp: Stamp,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<u64> {
        // In the order of their keys, rows fill their pages.
        positions.sort_unstable_by_key(|&position| database::key_of(position));
        positions.dedup();
        let (mut numbering, mut done, mut written) = (Numbering::of(database)?, 0, 0);
        for batch in positions.chunks(BATCH) {
            let loaded = self.map(batch, |&position| {
                Ok(self.column(position)?.map(|column| (position, column)))
            })?;
            let columns = Vec::from_iter(loaded.into_iter().flatten());
            for (_, column) in &columns {
                numbering.learn(column, &self.terrain.blocks, database)?;
            }
            let records = self.map(&columns, |(_, column)| {
                record::compress(&record::encode(&ColumnRecord::of(column, &numbering))?)
            })?;
            for ((position, _), record) in columns.iter().zip(records) {
                database.set_column(*position, &record)?;
            }
            (done, written) = (done + batch.len() as u64, written + columns.len() as u64);
            progress(done, positions.len() as u64);
        }
        database.set_crowds(&self.map(&self.crowds, entities::store)?)?;
        let generator = self.terrain.seed().map(|seed| (Generator::VERSION, seed));
        database.set_header(Header {
            stamp,
            has_sky: self.terrain.has_sky,
            spawn: self.spawn,
            generator,
        })?;
        Ok(written)
    }

    fn column(&self, position: ColumnPos) -> Result<Option<Arc<Column>>> {
        match self.snapshot.column(position) {
            Some(column) => Ok(Some(column)),
            None => Ok(self.terrain.fetch(position)?.map(Arc::new)),
        }
    }

    /// `work` on each of `items`, in their order.
    fn map<Item: Sync, Made: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Item) -> Result<Made> + Sync,
    ) -> Result<Vec<Made>> {
        let mut shares = items.chunks(items.len().div_ceil(self.threads).max(1));
        let share = |items: &[Item]| items.iter().map(&work).collect::<Result<Vec<_>>>();
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let others =
                shares.map(|items| thread::Builder::new().spawn_scoped(scope, || share(items)));
            let others: Vec<_> = others.collect::<Result<_, _>>()?;
            others.into_iter().try_fold(share(own)?, |mut all, thread| {
                all.extend(thread.join().map_err(|_| Error::Worker("it panicked".into()))??);
                Ok(all)
            })
        })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Save").field("file", &self.file).finish_non_exhaustive()
    }
}
