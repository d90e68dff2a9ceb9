//! The host's side of a world.

use std::{fmt, sync::Arc};

use glam::{IVec2, IVec3};
use rustc_hash::FxHashSet;

use super::{
    CHUNK_SIZE, Changes, ChunkPos, ChunkSource, Column, ColumnPos, Edit, Light, Section,
    SectionPos, Terrain, lighting::LightBox,
};
use crate::{
    Entities, Error, Result, Warning,
    block::{BlockId, Blocks},
};

/// Entities, and blocks and light that are pulled from a [`ChunkSource`], pushed in by the host, or both.
///
/// What a source supplied is dropped again when no camera is near. What the host wrote stays,
/// until it is saved to the file that the world was opened from.
///
/// ```
/// # use voxlean::*;
/// let mut world = World::empty(Blocks::vanilla());
/// let [sand, glass] = [world.blocks().state("sand")?, world.blocks().state("glass")?];
/// world.insert_section(SectionPos::new(0, -1, 0), Section::uniform(sand))?;
/// world.edit(|edit| edit.set([3, 0, 3], glass))?;
///
/// let hit = world.cast_ray([3.5, 10.0, 3.5], [0.0, -1.0, 0.0], 32.0).unwrap();
/// assert_eq!((hit.block, hit.side), (glass, Direction::Up));
/// # Result::<()>::Ok(())
/// ```
pub struct World {
    pub(crate) terrain: Arc<Terrain>,
    entities: Entities,
    /// If the host has set one.
    spawn: Option<[i32; 3]>,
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
        Self::of(Terrain::new(blocks, Some(Box::new(source))))
    }

    /// A world of air, for a host that pushes its sections or builds with edits.
    pub fn empty(blocks: Blocks) -> Self {
        Self::of(Terrain::new(blocks, None))
    }

    /// The table that its ids belong to.
    pub fn blocks(&self) -> &Blocks {
        &self.terrain.blocks
    }

    /// The block where players appear: the one that was set, or else its source's.
    pub fn spawn(&self) -> Option<[i32; 3]> {
        self.spawn.or_else(|| self.terrain.source()?.spawn())
    }

    /// Sets the block where players appear.
    pub fn set_spawn(&mut self, block: [i32; 3]) {
        self.spawn = Some(block);
    }

    /// Whether the light that it computes includes a sky's.
    pub fn has_sky(&self) -> bool {
        self.terrain.has_sky
    }

    /// The seed that it is generated from, if it is.
    pub fn seed(&self) -> Option<u64> {
        self.terrain.seed()
    }

    /// Its entities and their models.
    pub fn entities(&self) -> &Entities {
        &self.entities
    }

    /// Its entities and their models, to change.
    pub fn entities_mut(&mut self) -> &mut Entities {
        &mut self.entities
    }

    /// The block at `position`, or `None` if that part is not in memory.
    pub fn block(&self, position: [i32; 3]) -> Option<BlockId> {
        Some(self.terrain.loaded(ColumnPos::containing(position))?.block(position))
    }

    /// The sky light and the block light at `position`, loaded and computed on this thread if need be.
    /// More than 16 blocks from any block, computed light is simply that of the open sky.
    ///
    /// # Errors
    /// If the position is out of range, or the source cannot supply its surroundings yet.
    pub fn light(&self, position: [i32; 3]) -> Result<[u8; 2]> {
        let section = SectionPos::containing(position);
        section.check()?;
        let area = self.terrain.area(section.column().stack())?;
        let column = area.own_columns().nth(((section.z & 1) * 2 + (section.x & 1)) as usize);
        Ok(column.map_or([15, 0], |column| column.light(position)))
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
    /// in memory are loaded first, on this thread. The light around the changes is computed anew.
    ///
    /// # Errors
    /// If a position is out of range, a box is too large, or the source cannot supply a column yet.
    /// Then nothing has changed.
    pub fn edit(&mut self, changes: impl FnOnce(&mut Edit)) -> Result<()> {
        let mut edit = Edit::empty();
        changes(&mut edit);
        edit.apply(&self.terrain)
    }

    /// Adds or replaces a section. If it comes without light, light that was set there before stays,
    /// and otherwise it is computed.
    ///
    /// # Errors
    /// If the position is out of range, or the file that the world was opened from is busy.
    pub fn insert_section(&mut self, position: SectionPos, section: Section) -> Result<()> {
        self.push(position, |column| {
            let former = column.section_mut(position.y);
            *former = match section.has_own_light() {
                true => section,
                false => {
                    Section { blocks: section.blocks, biomes: section.biomes, ..former.clone() }
                }
            };
        })
    }

    /// Sets the light of a section, before or after its blocks arrive.
    ///
    /// # Errors
    /// If the position is out of range, or the file that the world was opened from is busy.
    pub fn set_light(&mut self, position: SectionPos, light: Light) -> Result<()> {
        self.push(position, |column| {
            let section = column.section_mut(position.y);
            *section = section.clone().with_light(light);
        })
    }

    /// Removes a section with its light, which leaves air.
    ///
    /// # Errors
    /// If the position is out of range, or the file that the world was opened from is busy.
    pub fn remove_section(&mut self, position: SectionPos) -> Result<()> {
        self.push(position, |column| column.remove(position.y))
    }

    /// The warnings since the last call. None is ever given twice.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.blocks().warnings().take()
    }

    /// What the terrain takes in main memory. This visits every section.
    pub fn ram(&self) -> RamReport {
        let mut report = RamReport::default();
        for (_, column) in self.terrain.resident() {
            report.columns += u64::from(!column.is_empty());
            column.add_bytes(&mut report);
        }
        report
    }

    /// Ends the fades that are over, and gives entities the light that is in memory now.
    pub(crate) fn settle_entities(&mut self, clock: f64) {
        for stack in self.terrain.take_relit() {
            self.entities.outdate_light(stack.0.saturating_mul(IVec2::splat(CHUNK_SIZE)));
        }
        // The brighter of two cells, so that one whose feet are in the ground is not black.
        self.entities.settle(clock, |feet| {
            let Some(column) = self.terrain.loaded(ColumnPos::containing(feet.into())) else {
                return [15, 0];
            };
            let [low, high] = [feet, feet + IVec3::Y].map(|cell| column.light(cell.into()));
            [low[0].max(high[0]), low[1].max(high[1])]
        });
    }

    /// A world that loads from a file that it can be saved to.
    #[cfg(feature = "saves")]
    pub(crate) fn of_saved_file(blocks: Blocks, source: impl ChunkSource) -> Self {
        let mut terrain = Terrain::new(blocks, Some(Box::new(source)));
        terrain.is_from_saved_file = true;
        Self::of(terrain)
    }

    fn of(terrain: Terrain) -> Self {
        Self { terrain: Arc::new(terrain), entities: Entities::new(), spawn: None }
    }

    fn push(&mut self, position: SectionPos, change: impl FnOnce(&mut Column)) -> Result<()> {
        position.check()?;
        let mut column = match self.terrain.load(position.column()) {
            Ok(column) => Arc::unwrap_or_clone(column),
            // The next save would replace what the file holds with this one section.
            Err(error) if self.terrain.is_from_saved_file => return Err(error),
            // A source that is still waiting for this column has been overtaken by the host.
            Err(_) => Column::default(),
        };
        change(&mut column);
        let min = IVec3::from(position.min_block());
        let mut chunks: FxHashSet<ChunkPos> = ChunkPos::affected_by(min, min + 15).collect();
        let around = LightBox::by_column(&[LightBox::with_any_shadow(min, min + 15)]);
        let around: Vec<_> = around
            .into_iter()
            .filter_map(|(at, spans)| Some((at, spans, self.terrain.loaded(at)?)))
            .collect();
        // Light that the host gave stays as it is, so it outdates no further meshes.
        if !column.has_own_light()
            || around.iter().any(|(_, _, near)| !near.is_empty() && !near.has_own_light())
        {
            chunks.extend(
                around.iter().flat_map(|(at, spans, near)| near.chunks_at(*at, spans[0].clone())),
            );
        }
        self.terrain.write(
            [(position.column(), column)],
            &Changes { pushed: chunks, ..Changes::default() },
        );
        Ok(())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("World").field("blocks", self.blocks()).finish_non_exhaustive()
    }
}
