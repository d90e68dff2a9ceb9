//! Minecraft Java worlds from 1.13 on. Files are only ever opened for reading.

mod biomes;
mod chunk;
mod compression;
mod folder;
mod index;
mod level;
mod linear;
mod palettes;
mod region;
mod sections;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::{
    Backdrop, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Files, Provenance, Result,
    Revision, SourceError, Supply, block::Precedence,
};
use chunk::Chunk;
use index::Index;
use level::Level;
use palettes::Resolvers;
use region::FileFault;

/// A Minecraft Java world, whose regions are read as they are needed.
///
/// Unfinished chunks are left out, and a damaged one is skipped with a warning.
/// [`World::omissions`](crate::World::omissions) counts both.
pub struct MinecraftWorld {
    index: Index,
    /// Tells it from other worlds: its one file, or the folder of its files.
    identity: Option<PathBuf>,
    spawn: Option<[i32; 3]>,
    other_dimensions: Vec<String>,
    folder: Option<PathBuf>,
    level: Level,
    backdrop: Backdrop,
    resolvers: Resolvers,
}

impl MinecraftWorld {
    /// Opens the overworld of a world folder, or a folder of regions, or one region file.
    ///
    /// # Errors
    /// If there is no such path, or it holds no terrain from Java Edition 1.13 or later.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&Files::disk(), path, None)
    }

    /// Opens one dimension of a world folder: `overworld`, `nether`, `end` or `namespace:name`.
    ///
    /// # Errors
    /// As [`open`](Self::open), and if the world has no such dimension.
    pub fn open_dimension(path: impl AsRef<Path>, dimension: &str) -> Result<Self> {
        Self::open_in(&Files::disk(), path, Some(dimension))
    }

    /// As [`open`](Self::open) or [`open_dimension`](Self::open_dimension), among `files`.
    ///
    /// # Errors
    /// As those.
    pub fn open_in(files: &Files, path: impl AsRef<Path>, dimension: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |problem: SourceError| super::file::fault(path, problem);
        let folder::Found { regions, world, others } =
            folder::find(files, path, dimension).map_err(refuse)?;
        let home = if files.is_file(path) && regions == [path] {
            Some(path)
        } else {
            regions.first().and_then(|file| file.parent())
        };
        let identity = home.and_then(|home| files.canonical(home));
        // `region`, `DIM-1/region` or `dimensions/NAMESPACE/NAME/region`.
        let around = || {
            identity.as_ref()?.ancestors().take(6).find(|own| files.is_file(own.join("level.dat")))
        };
        let folder = world.as_ref().map(|(folder, _)| &**folder).or_else(around).map(PathBuf::from);
        let mut level = folder.as_deref().map(|own| Level::read(files, own)).unwrap_or_default();
        let dimension = world.map(|(_, dimension)| dimension);
        if let Some((folder, dimension)) = folder.as_ref().zip(dimension.as_ref())
            && level.backdrop(dimension).is_none()
            && !dimension.starts_with("minecraft:")
        {
            level.add_dimensions_of_mods(files, folder);
        }
        let by_type = dimension.as_ref().and_then(|own| level.backdrop(own));
        let known = by_type.or_else(|| folder::skyless_kind(files, regions.first()?));
        let mut opened = Self {
            index: Index::new(files, regions).map_err(refuse)?,
            identity,
            spawn: dimension.and_then(|own| level.spawn(&own)),
            other_dimensions: others,
            folder,
            level,
            backdrop: Backdrop::default(),
            resolvers: Resolvers::default(),
        };
        let by_biomes =
            || opened.with_chunk(opened.start()?, |chunk| Ok(biomes::backdrop(chunk))).ok()?;
        opened.backdrop = known.or_else(by_biomes).unwrap_or_default();
        Ok(opened)
    }

    /// A finished column to start at: the spawn's, or else one amid the nearest terrain.
    pub fn start(&self) -> Option<ColumnPos> {
        let spawn = self.spawn.map(ColumnPos::containing);
        let is_finished = |&column: &ColumnPos| {
            matches!(self.with_chunk(column, |chunk| Ok(chunk.is_finished())), Ok(Some(true)))
        };
        spawn
            .into_iter()
            .chain(self.index.columns_near(spawn.unwrap_or_default()))
            .find(is_finished)
    }

    /// The names of the dimensions that its folder has terrain in, apart from the one that is open.
    pub fn other_dimensions(&self) -> &[String] {
        &self.other_dimensions
    }

    /// Which kind of world it is: by its dimension's type or, where that is unknown, by its biomes.
    pub fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    /// The world's folder, if it was opened by that, or lies in one with a `level.dat`.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The version of the game that last saved it, as `1.21.4`, if its `level.dat` says so.
    pub fn game_version(&self) -> Option<&str> {
        self.level.game_version()
    }

    /// Parses the chunk at `column`, if there is one.
    fn with_chunk<T>(
        &self,
        column: ColumnPos,
        use_chunk: impl FnOnce(&Chunk) -> Result<T, SourceError>,
    ) -> Result<Option<T>, SourceError> {
        let Some((file, slot)) = self.index.locate(column) else { return Ok(None) };
        let Some(bytes) = self.index.reader.chunk(file, slot, column)? else {
            return Ok(None);
        };
        Chunk::with(&bytes, |chunk| match chunk.position() {
            Some(own) if own != column => Err(index::misplaced(own, column).into()),
            _ => use_chunk(chunk).map(Some),
        })
    }
}

impl ChunkSource for MinecraftWorld {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        self.index.take_warnings().into_iter().for_each(|warning| writer.warn(warning));
        let column = request.column();
        let Some((file, _)) = self.index.locate(column) else { return Ok(Supply::Empty) };
        let supply = self.with_chunk(column, |chunk| {
            if !chunk.is_finished() {
                return Ok(Supply::Unfinished);
            }
            let mut resolver = self.resolvers.take(request.blocks(), chunk.version);
            sections::write(chunk, column, self.has_sky(), &mut resolver, writer)?;
            self.resolvers.put_back(resolver);
            Ok(Supply::Data)
        });
        supply.map(|supply| supply.unwrap_or(Supply::Empty)).or_else(|problem| {
            let message = index::skipped(file, column, &problem);
            if let Some(FileFault::Unreadable(_)) = problem.downcast_ref() {
                return Err(message.into());
            }
            writer.warn(message);
            Ok(Supply::Damaged)
        })
    }

    /// The biomes of its data packs.
    fn define(&self, blocks: &Blocks) {
        let definitions = &self.level.definitions;
        definitions.warnings.iter().for_each(|warning| blocks.warnings().push(warning));
        blocks.import_biomes(&definitions.biomes, Precedence::World);
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        let files = self
            .index
            .files_within(columns)
            .into_iter()
            .map(|file| self.index.reader.fingerprint(file));
        Some(Revision::new(self.identity.as_ref()?, files.collect::<Option<Vec<_>>>()?))
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new(self.index.columns()))
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        self.spawn
    }

    fn provenance(&self) -> Provenance {
        let version_at = |column| self.with_chunk(column, |chunk| Ok(chunk.version)).ok()??;
        Provenance { data_version: self.start().and_then(version_at), ..Provenance::default() }
    }

    /// False for the Nether and the End.
    fn has_sky(&self) -> bool {
        self.backdrop == Backdrop::Overworld
    }
}

impl fmt::Debug for MinecraftWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MinecraftWorld").field("spawn", &self.spawn).finish_non_exhaustive()
    }
}
