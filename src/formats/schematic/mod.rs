//! Builds that were cut out of a Minecraft Java world: Sponge, Litematica and structure files.

mod biomes;
mod container;
mod litematica;
mod palette;
mod sponge;
mod structure;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use glam::UVec3;

use super::{file, volume::Volume};
use crate::{ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Result, SourceError, Supply};
use biomes::Biomes;
use container::{Layout, damaged};
use palette::Palette;

const MAX_FILE_MEBIBYTES: u64 = 128;

/// A Sponge schematic (`.schem`), a `.litematic` or a structure file (`.nbt`), held in memory.
///
/// The low corner of the box that was saved lies at the origin. Entities are left out.
///
/// ```no_run
/// # use voxlean::*;
/// let world = World::new(Blocks::vanilla(), Schematic::open("castle.litematic")?);
/// # Result::<()>::Ok(())
/// ```
pub struct Schematic {
    path: PathBuf,
    content: Content,
}

/// What each of the formats comes down to.
struct Content {
    volume: Volume,
    palette: Palette,
    biomes: Option<Biomes>,
    warnings: Vec<String>,
}

impl Schematic {
    /// Reads a file. Its content decides which of the formats it is.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another format, or over 128 MiB once inflated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(path.as_ref(), &file::read(path.as_ref(), MAX_FILE_MEBIBYTES)?)
    }

    /// Reads a file that is in memory. `name` appears in messages.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::parse(name.as_ref(), bytes)
    }

    /// The lowest and highest corner of its blocks; `None` if there is nothing but `minecraft:air`.
    pub fn bounds(&self) -> Option<[[i32; 3]; 2]> {
        self.content.volume.bounds()
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let content = Content::read(bytes).map_err(|problem| file::fault(path, &problem))?;
        Ok(Self { path: path.into(), content })
    }
}

impl Content {
    fn read(bytes: &[u8]) -> Result<Self, SourceError> {
        let nbt = container::inflate(bytes)?;
        match Layout::of(&nbt)? {
            Layout::Sponge => sponge::read(&nbt),
            Layout::NestedSponge => sponge::read_nested(&nbt),
            Layout::Litematica => litematica::read(&nbt),
            Layout::Structure => structure::read(&nbt),
        }
    }

    /// `data_version` is that of the game which named the blocks.
    fn new(volume: Volume, palette: Palette, data_version: Option<i32>) -> Self {
        let mut warnings = Vec::new();
        if data_version.is_some_and(|version| (1..super::nbt::FLATTENING).contains(&version)) {
            let problem = "its block names are from before Minecraft 1.13, so some look wrong";
            warnings.push(format!("{problem}; save it again in a later version"));
        }
        Self { volume, palette, biomes: None, warnings }
    }
}

impl ChunkSource for Schematic {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let Content { volume, palette, biomes, warnings } = &self.content;
        let (column, blocks) = (request.column(), request.blocks());
        for warning in warnings {
            writer.warn(format_args!("{}: {warning}", self.path.display()));
        }
        let sections = volume.sections(column, |index| palette.resolve(index, blocks))?;
        let supply = if sections.is_empty() { Supply::Empty } else { Supply::Data };
        for (y, mut section) in sections {
            if let Some(biomes) = biomes {
                section = section.with_biomes(&biomes.of_section(column.section(y), blocks));
            }
            writer.insert(y, section);
        }
        Ok(supply)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new(self.content.volume.columns()))
    }
}

impl fmt::Debug for Schematic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Schematic").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The cells of a box in the order of all dense arrays: X fastest, then Z, then Y.
fn cells(size: UVec3) -> impl Iterator<Item = UVec3> {
    let layers = if size.min_element() == 0 { 0 } else { size.y };
    (0..layers).flat_map(move |y| {
        (0..size.z).flat_map(move |z| (0..size.x).map(move |x| UVec3::new(x, y, z)))
    })
}

fn wrong_length(UVec3 { x, y, z }: UVec3) -> SourceError {
    damaged(format_args!("its block data does not match its size of {x}×{y}×{z}"))
}
