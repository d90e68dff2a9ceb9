//! A box out of a world, as a world of its own.

use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};

use super::{
    ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Provenance, Revision, Section,
    SourceError, Supply, Survey, Terrain, World, position::BLOCK_LIMIT,
};
use crate::BlockId;

/// The bounds that leave every side open.
#[cfg(feature = "png")]
pub(crate) const OPEN_BOX: [[i32; 3]; 2] = [[i32::MIN; 3], [i32::MAX; 3]];
/// A box with more columns of an endless world is endless too, as listing them would take too long.
const MOST_LISTED_COLUMNS: i64 = 1 << 22;

impl World {
    /// A world that holds only the blocks from the lowest corner of `bounds` to the highest, where
    /// they are. `i32::MIN` and `i32::MAX` leave a side open. Its light is computed afresh, so cut
    /// faces are lit as in a world that never held more.
    ///
    /// It reads this world's columns as it needs them, edits included, and is not told of later
    /// edits: make those in both. It has this world's host data and spawn, and no entities.
    ///
    /// ```
    /// # use voxlean::*;
    /// let blocks = Blocks::vanilla();
    /// let world = World::new(blocks.clone(), Generator::new(&blocks, 7));
    /// let layer = world.cropped([[0, 10, 0], [31, 10, 31]]);
    /// assert_eq!(layer.columns()?.count(), 4);
    /// assert_eq!(layer.column(ColumnPos::new(0, 0))?.block([0, 11, 0]), BlockId::AIR);
    /// # Result::<()>::Ok(())
    /// ```
    #[must_use]
    pub fn cropped(&self, bounds: [[i32; 3]; 2]) -> Self {
        let [min, max] = bounds.map(|corner| {
            IVec3::from(corner).clamp(IVec3::splat(-BLOCK_LIMIT), IVec3::splat(BLOCK_LIMIT - 1))
        });
        let crop = Crop { whole: self.terrain.clone(), min, max, spawn: self.spawn() };
        let mut world = Self::new(self.blocks().clone(), crop);
        world.set_host_data(self.host_data());
        #[cfg(feature = "workers")]
        world
            .cropped_from
            .extend(self.cropped_from.iter().cloned().chain([(self.terrain.clone(), bounds)]));
        world
    }
}

struct Crop {
    whole: Arc<Terrain>,
    min: IVec3,
    max: IVec3,
    spawn: Option<[i32; 3]>,
}

impl Crop {
    fn corner_columns(&self) -> [ColumnPos; 2] {
        [self.min, self.max].map(|corner| ColumnPos::containing(corner.into()))
    }

    fn touches(&self, at: ColumnPos) -> bool {
        let [first, last] = self.corner_columns();
        (first.x..=last.x).contains(&at.x) && (first.z..=last.z).contains(&at.z)
    }

    fn cut(&self, column: &Column, position: ColumnPos) -> Column {
        let contains = |at: IVec3| at.cmpge(self.min).all() && at.cmple(self.max).all();
        let mut kept = Column::default();
        for (y, section) in column.sections_within(self.min.y >> 4..=self.max.y >> 4) {
            let origin = IVec3::from(position.section(y).min_block());
            let mut section = section.clone().without_light();
            if !(section.is_all_air() || contains(origin) && contains(origin + 15)) {
                let block =
                    |cell: [u8; 3]| match contains(origin + IVec3::from(cell.map(i32::from))) {
                        true => section.block(cell),
                        false => BlockId::AIR,
                    };
                section.blocks = Section::from_fn(block).blocks;
            }
            kept.insert(y, section);
        }
        kept
    }

    /// The source, if no edit makes the world differ from it.
    fn unedited_source(&self) -> Option<&dyn ChunkSource> {
        self.whole.source().filter(|_| self.whole.store.read().written.is_empty())
    }
}

impl ChunkSource for Crop {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let position = request.column();
        if !self.touches(position) || self.min.cmpgt(self.max).any() {
            return Ok(Supply::Empty);
        }
        let written = self.whole.store.read().written_column(position);
        let supply = match (&written, self.whole.source()) {
            (Some(_), _) => Supply::Data,
            (None, Some(source)) => source.load(request, writer)?,
            (None, None) => Supply::Empty,
        };
        writer.column = self.cut(written.as_deref().unwrap_or(&writer.column), position);
        Ok(supply)
    }

    fn survey(&self, survey: &mut Survey) {
        let is_edited = self.whole.store.read().last_write_within(survey.node()).is_some();
        if let Some(source) = self.whole.source().filter(|_| !is_edited) {
            source.survey(survey);
            survey.crop([self.min.xz(), self.max.xz()], self.min.y..self.max.y + 1);
        }
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        let Revision { source, version } = self.unedited_source()?.revision(columns)?;
        Some(Revision::new((source, self.min, self.max), version))
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        if let Some(columns) = self.whole.columns() {
            return Some(Box::new(columns.filter(|&at| self.touches(at))));
        }
        let [first, last] = self.corner_columns();
        let count = i64::from(last.x - first.x + 1) * i64::from(last.z - first.z + 1);
        let row = move |z| (first.x..=last.x).map(move |x| ColumnPos::new(x, z));
        (count <= MOST_LISTED_COLUMNS).then(|| Box::new((first.z..=last.z).flat_map(row)) as _)
    }

    fn has_sky(&self) -> bool {
        self.whole.has_sky
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        Some(IVec3::from(self.spawn?).max(self.min).min(self.max).into())
    }

    fn provenance(&self) -> Provenance {
        self.whole.provenance().cropped(self.min, self.max)
    }
}
