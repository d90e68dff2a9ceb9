//! Loads columns from a file, and generates those that it lacks if it says so.

use parking_lot::{Mutex, RwLock};

use super::{
    WorldFile,
    column::ColumnRecord,
    database::{Database, Header, Problem, Result, Stamp},
    names::Glossary,
    record,
};
use crate::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Generator, SourceError, Supply,
    world::Seed,
};

pub(super) struct Source {
    pub file: WorldFile,
    database: Mutex<Database>,
    header: Header,
    generator: Option<Generator>,
    glossary: RwLock<Glossary>,
    /// As of opening. The world knows those that it has added since.
    pub positions: Vec<ColumnPos>,
}

impl Source {
    pub fn new(
        database: Database,
        header: Header,
        blocks: &Blocks,
        file: WorldFile,
    ) -> Result<Self> {
        let generator = match header.generator {
            None => None,
            Some((Generator::VERSION, seed)) => Some(Generator::new(blocks, seed)),
            Some((other, _)) => {
                return Err(Problem::Newer {
                    what: "generator",
                    found: other.into(),
                    known: Generator::VERSION.into(),
                });
            }
        };
        let (mut glossary, positions) = (Glossary::default(), database.positions()?);
        glossary.catch_up(&database)?;
        Ok(Self {
            file,
            database: database.into(),
            header,
            generator,
            glossary: glossary.into(),
            positions,
        })
    }

    /// Whether it reads the very file that was saved with `stamp`.
    pub fn sees(&self, stamp: Stamp) -> bool {
        self.database.lock().header().is_ok_and(|header| header.stamp == stamp)
    }

    /// Returns whether the file has the column.
    fn read(&self, request: &ChunkRequest, writer: &mut ChunkWriter) -> Result<bool> {
        let Some(frame) = self.database.lock().column(request.column())? else { return Ok(false) };
        let bytes = record::inflate(&frame)?;
        let column: ColumnRecord = record::decode(&bytes)?;
        if column.highest_name().is_some_and(|id| !self.glossary.read().has(id)) {
            self.glossary.write().catch_up(&self.database.lock())?;
        }
        column.write(&self.glossary.read(), request.blocks(), writer).map(|()| true)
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
            (Err(problem), _) => {
                let (path, ColumnPos { x, z }) = (self.file.path().display(), request.column());
                Err(format!("{path}: skipped column {x},{z}: {problem}").into())
            }
        }
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        self.generator.is_none().then(|| Box::new(self.positions.iter().copied()) as _)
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
