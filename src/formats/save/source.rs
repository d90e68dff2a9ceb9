//! Loads columns from a file, and generates those that it lacks if it says so.
//!
//! It reads the world that was opened, as its own saves have changed it. A row counts only if it has
//! the checksum that this world's manifest gives, whatever has become of the file since.

use std::{any::Any, sync::OnceLock};

use parking_lot::{Mutex, RwLock};

use super::{
    WorldFile,
    column::ColumnRecord,
    database::{Crowd, Database, Header, Key, Problem, Result, Stamp},
    manifest::{self, Checksum, Manifest},
    names::NameTable,
    record,
};
use crate::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Generator, Revision, SourceError,
    Supply, Survey,
    world::{Seed, Terrain},
};

pub(super) struct Source {
    pub file: WorldFile,
    pub header: Header,
    generator: Option<Generator>,
    /// As it was opened. Later saves only add names, for columns that count as written.
    basis: Checksum,
    /// Whoever takes both locks takes this one first.
    reader: Mutex<Reader>,
    /// Connections that no thread is using. There are as many as ever read at once.
    idle: Mutex<Vec<Database>>,
    pub name_table: RwLock<NameTable>,
    /// The crowds that could not be restored, which every save carries over.
    pub undecoded_crowds: OnceLock<Vec<Crowd>>,
}

struct Reader {
    database: Database,
    manifest: Manifest,
    /// Of the save that the manifest and the name table are from.
    stamp: Stamp,
    /// Of this world's latest save, which may be under way or have gone to another file.
    expected: Stamp,
}

/// A damaged column, as far as its file still has it.
pub(super) struct DamagedColumn {
    pub record: Option<Vec<u8>>,
    pub checksum: Option<Checksum>,
}

impl Source {
    /// Also returns the file's crowds.
    pub fn open(file: WorldFile, blocks: &Blocks) -> Result<(Self, Vec<Crowd>)> {
        let warn = |problem: &str| blocks.warnings().push(file.refusal(problem));
        let (database, mut name_table) = (Database::open(file.path())?, NameTable::default());
        let (header, generator, basis, manifest, crowds) = database.at_once(|| {
            let header = database.header()?;
            let generator = generator(header, blocks)?;
            name_table.catch_up(&database)?;
            let mut manifest = Manifest::read(&database, warn)?;
            manifest.add_strays(&database)?;
            Ok((header, generator, manifest::basis(&database)?, manifest, database.crowds()?))
        })?;
        if let Some(lost @ 1..) = manifest.crowds.checked_sub(crowds.len() as u64) {
            warn(&Problem::Damaged(format!("{lost} of its models are missing")).to_string());
        }
        let reader = Reader { database, manifest, stamp: header.stamp, expected: header.stamp };
        let source = Self {
            file,
            header,
            generator,
            basis,
            reader: reader.into(),
            idle: Mutex::default(),
            name_table: name_table.into(),
            undecoded_crowds: OnceLock::new(),
        };
        Ok((source, crowds))
    }

    /// The columns that have a row, or should.
    pub fn positions(&self) -> Vec<ColumnPos> {
        self.reader.lock().manifest.columns.keys().map(|key| key.position()).collect()
    }

    /// The rows from the `first` column to the `last`.
    fn rows_within(&self, [first, last]: [ColumnPos; 2]) -> Vec<(ColumnPos, Option<Checksum>)> {
        let columns = &self.reader.lock().manifest.columns;
        // A key has X without its sign, so a row's negative half comes after the other.
        let halves = [[first.x, last.x.min(-1)], [first.x.max(0), last.x]];
        let spans = (first.z..=last.z).flat_map(|z| {
            let halves = halves.into_iter().filter(|[from, to]| from <= to);
            halves.map(move |ends| ends.map(|x| Key::of(ColumnPos::new(x, z))))
        });
        let rows = spans.flat_map(|[from, to]| columns.range(from..=to));
        rows.map(|(key, &checksum)| (key.position(), checksum)).collect()
    }

    /// Says that this world is about to be saved with `stamp`.
    pub fn expect(&self, stamp: Stamp) {
        self.reader.lock().expected = stamp;
    }

    /// Whether it now reads the very file that was saved with `stamp`.
    pub fn sees(&self, stamp: Stamp) -> bool {
        let mut reader = self.reader.lock();
        self.catch_up(&mut reader).is_ok() && reader.stamp == stamp
    }

    pub fn damaged_column(&self, position: ColumnPos) -> Result<DamagedColumn> {
        let (mut reader, key) = (self.reader.lock(), Key::of(position));
        let record = match reader.database.column(key) {
            Err(Problem::Damaged(_)) => None,
            row => row?,
        };
        self.catch_up(&mut reader)?;
        Ok(DamagedColumn { record, checksum: reader.manifest.columns.get(&key).copied().flatten() })
    }

    /// Takes in this world's latest save. Fails if the file has become another's.
    fn catch_up(&self, reader: &mut Reader) -> Result<()> {
        let Reader { database, manifest, stamp, expected } = reader;
        database.forget_cached_pages()?;
        database.at_once(|| {
            let found = database.header().map_err(|problem| match problem {
                Problem::Damaged(_) | Problem::Foreign => Problem::Replaced,
                problem => problem,
            })?;
            if found.stamp == *stamp {
                return Ok(());
            }
            if found.stamp != *expected {
                return Err(Problem::Replaced);
            }
            self.name_table.write().catch_up(database)?;
            let former = std::mem::replace(manifest, Manifest::read(database, |_| {})?);
            let strays = former.columns.into_iter().filter(|(_, checksum)| checksum.is_none());
            strays.for_each(|(key, _)| _ = manifest.columns.entry(key).or_default());
            *stamp = found.stamp;
            Ok(())
        })
    }

    /// The column's record, if this world has one.
    fn record(&self, key: Key) -> Result<Option<Vec<u8>>> {
        let Some(checksum) = self.reader.lock().manifest.columns.get(&key).copied() else {
            return Ok(None);
        };
        if let Some(record) = self.intact_record(key, checksum)? {
            return Ok(Some(record));
        }
        let mut reader = self.reader.lock();
        reader.record(key).or_else(|problem| match problem {
            Problem::Busy => Err(problem),
            _ => self.catch_up(&mut reader).and_then(|()| reader.record(key)),
        })
    }

    /// Reads on a connection of this thread's own, which may find another file under the same name
    /// by now. The checksum tells. On any doubt it is closed, and the world's own has the last word.
    fn intact_record(&self, key: Key, checksum: Option<Checksum>) -> Result<Option<Vec<u8>>> {
        let idle = self.idle.lock().pop();
        let read = idle.map_or_else(|| Database::open(self.file.path()), Ok).and_then(|database| {
            let record = database.column(key)?.filter(|own| Some(Checksum::of(own)) == checksum);
            Ok(record.inspect(|_| self.idle.lock().push(database)))
        });
        read.or_else(
            |problem| if matches!(problem, Problem::Busy) { Err(problem) } else { Ok(None) },
        )
    }

    /// Returns whether the file has the column.
    fn read(&self, request: &ChunkRequest, writer: &mut ChunkWriter) -> Result<bool> {
        let Some(frame) = self.record(Key::of(request.column()))? else { return Ok(false) };
        let bytes = record::inflate(&frame)?;
        let column: ColumnRecord = record::decode(&bytes)?;
        column.write(&self.name_table.read(), request.blocks(), writer).map(|()| true)
    }
}

impl Reader {
    fn record(&self, key: Key) -> Result<Option<Vec<u8>>> {
        let Some(&checksum) = self.manifest.columns.get(&key) else { return Ok(None) };
        let fault = match self.database.column(key)? {
            Some(record) if Some(Checksum::of(&record)) == checksum => return Ok(Some(record)),
            Some(_) => "its record is not the one that was saved there",
            None => "its record is missing",
        };
        Err(Problem::Damaged(fault.into()))
    }
}

/// The file that `terrain` loads from, if it does.
pub(super) fn source_of(terrain: &Terrain) -> Option<&Source> {
    (terrain.source()? as &dyn Any).downcast_ref()
}

fn generator(header: Header, blocks: &Blocks) -> Result<Option<Generator>> {
    match header.generator {
        None => Ok(None),
        Some((Generator::VERSION, seed)) => Ok(Some(Generator::new(blocks, seed))),
        Some((other, _)) => Err(Problem::Newer {
            what: "generator",
            found: other.into(),
            known: Generator::VERSION.into(),
        }),
    }
}

impl ChunkSource for Source {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        match (self.read(request, writer), &self.generator) {
            (Ok(true), _) => Ok(Supply::Data),
            (Ok(false), Some(generator)) => generator.load(request, writer),
            (Ok(false), None) => Ok(Supply::Empty),
            (Err(Problem::Busy), _) => Ok(Supply::NotYet),
            (Err(problem @ Problem::Damaged(_)), _) => {
                let (path, ColumnPos { x, z }) = (self.file.path().display(), request.column());
                writer.warn(format_args!("{path}: skipped column {x},{z}: {problem}"));
                Ok(Supply::Damaged)
            }
            (Err(problem), _) => Err(self.file.refusal(problem).into()),
        }
    }

    fn survey(&self, survey: &mut Survey) {
        if let Some(generator) =
            self.generator.as_ref().filter(|_| self.rows_within(survey.columns()).is_empty())
        {
            generator.survey(survey);
        }
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        let path = self.file.path().canonicalize().ok()?;
        Some(Revision::new(path, (self.basis, self.rows_within(columns))))
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        self.generator.is_none().then(|| Box::new(self.positions().into_iter()) as _)
    }

    fn has_sky(&self) -> bool {
        self.header.has_sky
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        self.header.spawn
    }

    fn seed(&self) -> Option<Seed> {
        self.generator.as_ref()?.seed()
    }
}
