//! Builds that were cut out of a Minecraft Java world: Sponge, Litematica and structure files.

mod biomes;
mod cells;
mod container;
mod content;
mod litematica;
mod palette;
mod sponge;
mod structure;
mod writing;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use glam::IVec3;

use super::{file, nbt::Markings};
use crate::{
    ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Files, Provenance, Result, SourceError,
    Supply,
};
use content::Content;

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

impl Schematic {
    /// Reads a file. Its content decides which of the formats it is.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another format, or over 128 MiB once inflated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_in(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(path, &file::read(files, path, MAX_FILE_MEBIBYTES, "export a smaller part")?)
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
        let content = read_content(bytes).map_err(|problem| file::fault(path, problem))?;
        Ok(Self { path: path.into(), content })
    }
}

impl ChunkSource for Schematic {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let Content { volume, palette, biomes, data_version, markings, warnings, .. } =
            &self.content;
        let (column, blocks) = (request.column(), request.blocks());
        for warning in warnings {
            writer.warn(format_args!("{}: {warning}", self.path.display()));
        }
        let sections =
            volume.sections(column, |index| palette.resolve(index, *data_version, blocks))?;
        let supply = if sections.is_empty() { Supply::Empty } else { Supply::Data };
        for (y, section) in sections {
            let mut section = markings.apply(section, column.section(y), blocks);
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

    fn provenance(&self) -> Provenance {
        let Content { ref volume, offset, anchor, data_version, .. } = self.content;
        let bounds = [IVec3::ZERO, volume.size.as_ivec3() - 1];
        Provenance { bounds, offset, anchor, data_version, ..Provenance::default() }
    }
}

impl fmt::Debug for Schematic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Schematic").field("path", &self.path).finish_non_exhaustive()
    }
}

fn read_content(bytes: &[u8]) -> Result<Content, SourceError> {
    let nbt = container::inflate(bytes)?;
    let mut content = container::read(&nbt)?;
    if content.palette.is_markable() {
        let origin_of = |region: &str| content.origins.get(region).copied().unwrap_or_default();
        content.markings = Markings::read(&nbt, content.data_version, origin_of);
    }
    Ok(content)
}
