//! Loads columns from a file, and those that it lacks from the source under it.
//!
//! It reads the world that was opened, as its own saves have changed it. A row counts only if it has
//! the checksum that this world's manifest gives, whatever has become of the file since.

use std::sync::OnceLock;

use parking_lot::{Mutex, RwLock};

use super::{
    WorldFile,
    database::{Crowd, Database, Header, Key, Problem, Result, Stamp},
    host::Host,
    manifest::{self, Checksum, Manifest},
    names::NameTable,
    record,
};
use crate::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Identity, Revision, SourceError,
    Supply, Survey, formats::column_record::ColumnRecord,
};

pub(crate) struct FileSource {
    pub(super) file: WorldFile,
    pub(super) header: Header,
    /// What supplies the columns that have no row.
    base: Option<Box<dyn ChunkSource>>,
    /// As it was opened. Later saves only add names, for columns that count as written.
    basis: Checksum,
    /// Whoever takes both locks takes this one first.
    reader: Mutex<Reader>,
    /// Connections that no thread is using. There are as many as ever read at once.
    idle: Mutex<Vec<Database>>,
    pub(super) name_table: RwLock<NameTable>,
    /// The crowds that could not be restored, which every save carries over.
    pub(super) undecoded_crowds: OnceLock<Vec<Crowd>>,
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

impl FileSource {
    /// `base` is given the identity that the file names. Also returns the crowds, and the host's data.
    pub(super) fn open(
        file: WorldFile,
        blocks: &Blocks,
        base: impl FnOnce(Option<&Identity>) -> Option<Box<dyn ChunkSource>>,
    ) -> Result<(Self, Vec<Crowd>, Vec<u8>)> {
        let warn = |problem: &str| blocks.warnings().push(file.refusal(problem));
        let (database, mut name_table) = (Database::open(file.path())?, NameTable::default());
        let (header, host, basis, manifest, crowds) = database.at_once(|| {
            let header = database.header()?;
            let host = Host::read(&database)?;
            name_table.catch_up(&database)?;
            let mut manifest = Manifest::read(&database, warn)?;
            manifest.add_strays(&database)?;
            Ok((header, host, manifest::basis(&database)?, manifest, database.crowds()?))
        })?;
        let base = base(host.source.as_ref());
        host.check_source(base.as_ref().map(|base| base.identity().unwrap_or_default()).as_ref())?;
        if let Some(lost @ 1..) = manifest.crowds.checked_sub(crowds.len() as u64) {
            warn(&Problem::Damaged(format!("{lost} of its models are missing")).to_string());
        }
        let reader = Reader { database, manifest, stamp: header.stamp, expected: header.stamp };
        let source = Self {
            file,
            header,
            base,
            basis,
            reader: reader.into(),
            idle: Mutex::default(),
            name_table: name_table.into(),
            undecoded_crowds: OnceLock::new(),
        };
        Ok((source, crowds, host.data))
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
    pub(super) fn expect(&self, stamp: Stamp) {
        self.reader.lock().expected = stamp;
    }

    /// Whether it now reads the very file that was saved with `stamp`.
    pub(super) fn sees(&self, stamp: Stamp) -> bool {
        let mut reader = self.reader.lock();
        self.catch_up(&mut reader).is_ok() && reader.stamp == stamp
    }

    /// `None` if the file has no such column.
    pub(super) fn damaged_column(&self, position: ColumnPos) -> Result<Option<DamagedColumn>> {
        let (mut reader, key) = (self.reader.lock(), Key::of(position));
        let record = match reader.database.column(key) {
            Err(Problem::Damaged(_)) => None,
            row => row?,
        };
        self.catch_up(&mut reader)?;
        Ok(reader.manifest.columns.get(&key).map(|&checksum| DamagedColumn { record, checksum }))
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
        let column = record::decode::<ColumnRecord>(&bytes)?
            .column(&(&*self.name_table.read(), request.blocks()));
        writer.insert_column(column.map_err(Problem::Damaged)?);
        Ok(true)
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

impl ChunkSource for FileSource {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        match (self.read(request, writer), &self.base) {
            (Ok(true), _) => Ok(Supply::Data),
            (Ok(false), Some(base)) => base.load(request, writer),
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

    fn define(&self, blocks: &Blocks) {
        self.base.iter().for_each(|base| base.define(blocks));
        self.name_table.read().define_biomes(blocks);
    }

    fn survey(&self, survey: &mut Survey) {
        if let Some(base) =
            self.base.as_ref().filter(|_| self.rows_within(survey.columns()).is_empty())
        {
            base.survey(survey);
        }
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        let named = |base: &dyn ChunkSource| Some(Revision::new(base.identity()?, ()));
        let base = match &self.base {
            Some(base) => Some(base.revision(columns).or_else(|| named(&**base))?),
            None => None,
        };
        let path = self.file.path().canonicalize().ok()?;
        Some(Revision::new(path, (self.basis, base, self.rows_within(columns))))
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        let supplied = self
            .base
            .as_ref()
            .map_or(Some(Box::new(std::iter::empty()) as _), |base| base.columns())?;
        Some(Box::new(self.positions().into_iter().chain(supplied)))
    }

    fn has_sky(&self) -> bool {
        self.header.has_sky
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        self.header.spawn
    }

    fn identity(&self) -> Option<Identity> {
        Some(self.base.as_ref()?.identity().unwrap_or_default())
    }
}
