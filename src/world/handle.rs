//! The host's side of a world.

use std::{fmt, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    ChunkPos, ChunkSource, Column, ColumnPos, Edit, Light, Omissions, RamReport, Section,
    SectionPos, Terrain, push::Push, store::Unwritten, terrain::skip_damage,
};
use crate::{
    Entities, Error, Result, Warning,
    block::{BlockId, Blocks},
};

/// Entities, and blocks and light that are pulled from a [`ChunkSource`], pushed in by the host, or both.
///
/// What a source supplied is dropped again when no camera or [`ColumnLoader`](super::ColumnLoader) wants
/// it. What the host wrote stays, until it is saved to the file that the world was opened from, or
/// [marked as stored](Self::mark_stored).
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
    host_data: Arc<[u8]>,
    /// If it is cropped: each world that it lies in, from the whole one on, with the box that was
    /// taken out of that.
    #[cfg(feature = "workers")]
    pub(crate) cropped_from: Vec<(Arc<Terrain>, [[i32; 3]; 2])>,
    /// Its source, if that is a file. Saves carry over from it what could not be decoded.
    #[cfg(feature = "saves")]
    pub(crate) opened_from: Option<Arc<crate::formats::save::FileSource>>,
}

impl World {
    /// A world that loads from `source` as needed.
    pub fn new(blocks: Blocks, source: impl ChunkSource + 'static) -> Self {
        Self::of(Terrain::new(blocks, Some(Arc::new(source))))
    }

    /// A world of air, for a host that pushes its sections or builds with edits.
    pub fn empty(blocks: Blocks) -> Self {
        Self::of(Terrain::new(blocks, None))
    }

    /// A world whose columns arrive whole, by [`insert_column`](Self::insert_column) or in messages.
    /// One that has not arrived is drawn as air, but queries find it not loaded, and edits leave it out.
    pub fn client(blocks: Blocks) -> Self {
        let mut terrain = Terrain::new(blocks, None);
        terrain.store.get_mut().unwritten = Unwritten::Unknown;
        Self::of(terrain)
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

    /// What was given to [`set_host_data`](Self::set_host_data), in this run or before a save.
    pub fn host_data(&self) -> &[u8] {
        &self.host_data
    }

    /// Has saves hold these bytes too, such as a player's place and inventory. There can be 128 MiB.
    pub fn set_host_data(&mut self, bytes: impl Into<Vec<u8>>) {
        self.host_data = bytes.into().into();
    }

    /// Whether the light that it computes includes a sky's.
    pub fn has_sky(&self) -> bool {
        self.terrain.has_sky
    }

    /// The seed that it is generated from, if its source [names one](ChunkSource::identity).
    pub fn seed(&self) -> Option<u64> {
        Some(self.terrain.source()?.identity().filter(|own| !own.name.is_empty())?.seed)
    }

    /// Its entities and their models.
    pub fn entities(&self) -> &Entities {
        &self.entities
    }

    /// Its entities and their models, to change.
    pub fn entities_mut(&mut self) -> &mut Entities {
        &mut self.entities
    }

    /// The block at `position`, or `None` if that part is not in memory or could not be read.
    pub fn block(&self, position: [i32; 3]) -> Option<BlockId> {
        self.terrain.block(position)
    }

    /// The sky light and the block light at `position`, loaded and computed on this thread if need be.
    ///
    /// # Errors
    /// If the position is out of range, or the source cannot supply its surroundings yet.
    pub fn light(&self, position: [i32; 3]) -> Result<[u8; 2]> {
        let section = SectionPos::containing(position);
        section.check()?;
        let area = self.terrain.area(section.column().stack())?;
        let column = area.own_columns().nth(section.column().quarter());
        Ok(column.map_or([15, 0], |column| column.light(position, self.has_sky())))
    }

    /// A column, loaded on this thread if it is not in memory. A damaged one is empty, with a warning.
    ///
    /// # Errors
    /// [`Error::NotLoaded`] if the source cannot supply it yet, and [`Error::Unreadable`] if it fails to.
    pub fn column(&self, position: ColumnPos) -> Result<Arc<Column>> {
        skip_damage(self.terrain.load(position))
    }

    /// A column as its source has it, or `None` if it has none there or a damaged one. Nothing is
    /// kept, so this can scan a world of any size.
    ///
    /// # Errors
    /// As [`column`](Self::column).
    pub fn read_source(&self, position: ColumnPos) -> Result<Option<Column>> {
        skip_damage(self.terrain.fetch(position))
    }

    /// How many columns its source has left out so far.
    pub fn omissions(&self) -> Omissions {
        self.terrain.omissions.count()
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
    /// If a position is out of range, a box is too large, or a column is not supplied yet, cannot
    /// be read or is damaged. Then nothing has changed.
    pub fn edit(&mut self, changes: impl FnOnce(&mut Edit)) -> Result<()> {
        let mut edit = Edit::empty();
        changes(&mut edit);
        edit.apply(&self.terrain)
    }

    /// Adds or replaces a section. If it comes without light, light that was set there before stays,
    /// and otherwise it is computed. In a column that the source cannot supply yet it shows at once,
    /// and the rest of the column joins it later.
    ///
    /// # Errors
    /// If the position is out of range, or the column cannot be read or is damaged.
    pub fn insert_section(&mut self, position: SectionPos, section: Section) -> Result<()> {
        self.terrain.push(position, Push::Section(section))
    }

    /// Sets the light of a section, before or after its blocks arrive.
    ///
    /// # Errors
    /// As [`insert_section`](Self::insert_section).
    pub fn set_light(&mut self, position: SectionPos, light: Light) -> Result<()> {
        self.terrain.push(position, Push::Light(light))
    }

    /// Removes a section with its light, which leaves air.
    ///
    /// # Errors
    /// As [`insert_section`](Self::insert_section).
    pub fn remove_section(&mut self, position: SectionPos) -> Result<()> {
        self.terrain.push(position, Push::Removal)
    }

    /// Replaces a whole column, whatever the source has there or will have. An empty one leaves air.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn insert_column(&mut self, position: ColumnPos, column: Column) -> Result<()> {
        self.terrain.replace(position, Some(column))
    }

    /// Removes a whole column. In a [client's](Self::client) world it is then not loaded, and in any other air.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn remove_column(&mut self, position: ColumnPos) -> Result<()> {
        self.terrain.replace(position, None)
    }

    /// The warnings since the last call. None is ever given twice.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.blocks().warnings().take()
    }

    /// What the terrain takes in main memory. This visits every section.
    pub fn ram(&self) -> RamReport {
        let mut report = RamReport::default();
        self.terrain.store.read().add_bytes(&mut report);
        report.block_bytes += self.terrain.pyramid.ram_bytes();
        for (_, column) in self.terrain.resident() {
            report.columns += u64::from(!column.is_empty());
            column.add_bytes(&mut report);
        }
        report
    }

    pub(super) fn of(terrain: Terrain) -> Self {
        Self {
            terrain: Arc::new(terrain),
            entities: Entities::new(),
            spawn: None,
            host_data: Arc::default(),
            #[cfg(feature = "workers")]
            cropped_from: Vec::new(),
            #[cfg(feature = "saves")]
            opened_from: None,
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("World").field("blocks", self.blocks()).finish_non_exhaustive()
    }
}
