//! The host's side of a world.

use std::{fmt, sync::Arc};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{
    Change, ChunkPos, ChunkSource, Column, ColumnPos, Edit, Light, Section, SectionPos, Terrain,
};
use crate::{
    Error, Result, Warning,
    block::{BlockId, Blocks},
};

/// Blocks and light, pulled from a [`ChunkSource`], pushed in by the host, or both.
///
/// What a source supplied is dropped again when no camera is near. What the host wrote stays.
pub struct World {
    pub(crate) terrain: Arc<Terrain>,
}

/// What a world's terrain takes in main memory, headers and spare capacity included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RamReport {
    /// The columns in memory.
    pub columns: u64,
    /// Their blocks and biomes.
    pub block_bytes: u64,
    /// Their light.
    pub light_bytes: u64,
}

impl World {
    /// A world that loads from `source` as needed.
    pub fn new(blocks: Blocks, source: impl ChunkSource + 'static) -> Self {
        Self { terrain: Arc::new(Terrain::new(blocks, Some(Box::new(source)))) }
    }

    /// A world of air, for a host that pushes its sections or builds with edits.
    pub fn empty(blocks: Blocks) -> Self {
        Self { terrain: Arc::new(Terrain::new(blocks, None)) }
    }

    /// The table that its ids belong to.
    pub fn blocks(&self) -> &Blocks {
        &self.terrain.blocks
    }

    /// The block at `position`, or `None` if that part is not in memory.
    pub fn block(&self, position: [i32; 3]) -> Option<BlockId> {
        Some(self.terrain.loaded(ColumnPos::containing(position))?.block(position))
    }

    /// A column, loaded on this thread if it is not in memory.
    ///
    /// # Errors
    /// [`Error::NotLoaded`] if the source cannot supply it yet.
    pub fn column(&self, position: ColumnPos) -> Result<Arc<Column>> {
        self.terrain.load(position)
    }

    /// A column as its source has it, or `None` if it has none there. Nothing is kept, so this can
    /// scan a world of any size.
    ///
    /// # Errors
    /// [`Error::NotLoaded`] if the source cannot supply it yet.
    pub fn read_source(&self, position: ColumnPos) -> Result<Option<Column>> {
        self.terrain.fetch(position)
    }

    /// Every column that may hold data, found as the iterator goes.
    ///
    /// # Errors
    /// [`Error::EndlessWorld`] if the source has no end.
    pub fn columns(&self) -> Result<impl Iterator<Item = ColumnPos> + '_> {
        self.terrain.columns().ok_or(Error::EndlessWorld)
    }

    /// Every chunk that holds anything but air. This loads the whole world on this thread.
    ///
    /// # Errors
    /// If the source has no end, or cannot supply a column yet.
    pub fn chunks(&self) -> Result<Vec<ChunkPos>> {
        let mut seen = FxHashSet::default();
        let mut chunks = Vec::new();
        for stack in self.columns()?.map(ColumnPos::stack).filter(|&stack| seen.insert(stack)) {
            chunks.extend(self.terrain.area(stack)?.chunks());
        }
        Ok(chunks)
    }

    /// The lowest and highest corner of the blocks in memory that are not air; `None` if there are none.
    pub fn bounds(&self) -> Option<[[i32; 3]; 2]> {
        let columns = self.terrain.resident();
        let corners =
            columns.iter().filter_map(|(position, column)| column.bounds(*position, self.blocks()));
        super::column::enclose(corners)
    }

    /// Changes blocks in one batch, whose meshes all appear in the same frame. Columns that are not
    /// in memory are loaded first, on this thread.
    ///
    /// # Errors
    /// If a position is out of range, a box is too large, or the source cannot supply a column yet.
    /// Then nothing has changed.
    pub fn edit(&mut self, changes: impl FnOnce(&mut Edit)) -> Result<()> {
        let mut edit = Edit::default();
        changes(&mut edit);
        edit.apply(&self.terrain)
    }

    /// Adds or replaces a section. If it comes without light, light that was set there before stays.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn insert_section(&mut self, position: SectionPos, section: Section) -> Result<()> {
        self.push(position, |column| {
            let former = column.section_mut(position.y);
            *former = Section { light: section.light.or(former.light.take()), ..section };
        })
    }

    /// Sets the light of a section, before or after its blocks arrive.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn set_light(&mut self, position: SectionPos, light: Light) -> Result<()> {
        self.push(position, |column| column.section_mut(position.y).light = Some(light))
    }

    /// Removes a section with its light, which leaves air.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn remove_section(&mut self, position: SectionPos) -> Result<()> {
        self.push(position, |column| column.remove(position.y))
    }

    /// The warnings since the last call. None is ever given twice.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.blocks().warnings().take()
    }

    /// What the terrain takes in main memory. This visits every section.
    pub fn ram(&self) -> RamReport {
        self.terrain.ram()
    }

    fn push(&mut self, position: SectionPos, change: impl FnOnce(&mut Column)) -> Result<()> {
        position.check()?;
        // A source that is still waiting for this column has been overtaken by the host.
        let mut column =
            self.terrain.load(position.column()).map(Arc::unwrap_or_clone).unwrap_or_default();
        change(&mut column);
        self.terrain.pin(position.column(), column);
        let min = IVec3::from(position.min_block());
        let chunks = ChunkPos::affected_by(min, min + 15).collect();
        self.terrain.announce(&Change { chunks, together: false });
        Ok(())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("World").field("blocks", self.blocks()).finish_non_exhaustive()
    }
}
