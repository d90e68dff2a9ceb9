//! A batch of block changes, applied all at once or not at all.

use std::{collections::BTreeMap, sync::Arc};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{
    Changes, ChunkPos, Column, ColumnPos, Section, SectionPos, Terrain,
    block_grid::BlockGrid,
    lighting::{LightBox, edit_box},
    position::points,
};
use crate::{Error, Result, block::BlockId};

/// As many as a box of 2,048 × 1,024 × 2,048 blocks has.
const MAX_SECTIONS_A_FILL: u128 = 1 << 20;

/// Collects the changes of one [`World::edit`](super::World::edit). Later ones overwrite earlier ones.
#[derive(Debug)]
pub struct Edit {
    fills: Vec<Fill>,
}

#[derive(Clone, Copy, Debug)]
struct Fill {
    min: IVec3,
    max: IVec3,
    block: BlockId,
}

impl Edit {
    pub(crate) fn empty() -> Self {
        Self { fills: Vec::new() }
    }

    /// Sets one block.
    pub fn set(&mut self, position: [i32; 3], block: BlockId) {
        self.fill(position, position, block);
    }

    /// Sets every block of the box between two opposite corners, both included.
    pub fn fill(&mut self, from: [i32; 3], to: [i32; 3], block: BlockId) {
        let (from, to) = (IVec3::from(from), IVec3::from(to));
        self.fills.push(Fill { min: from.min(to), max: from.max(to), block });
    }

    /// The lowest and highest corner of each change with its block, in order.
    #[cfg(feature = "wire")]
    pub(crate) fn boxes(&self) -> impl Iterator<Item = ([IVec3; 2], BlockId)> {
        self.fills.iter().map(|fill| ([fill.min, fill.max], fill.block))
    }

    pub(super) fn apply(self, terrain: &Terrain) -> Result<()> {
        let mut columns = BTreeMap::new();
        for (position, sections) in self.by_section()? {
            let mut column = Column::clone(&*terrain.load(position)?);
            for (y, fills) in sections {
                write(column.section_mut(y), position.section(y), &fills);
            }
            columns.insert(position, column);
        }

        let optics = terrain.blocks.optics();
        let light_box =
            |fill: &Fill| edit_box(fill.min, fill.max, &optics, |position| &columns[&position]);
        let light_boxes: Vec<LightBox> = self.fills.iter().map(light_box).collect();
        let mut chunks: FxHashSet<ChunkPos> =
            self.fills.iter().flat_map(|fill| ChunkPos::affected_by(fill.min, fill.max)).collect();
        for (position, spans) in LightBox::by_column(&light_boxes) {
            let is_edited = columns.contains_key(&position);
            // A neighbour that cannot be loaded yet has no light to outdate.
            let Some(mut column) = columns
                .remove(&position)
                .or_else(|| terrain.load(position).ok().map(Arc::unwrap_or_clone))
            else {
                continue;
            };
            let mut has_changed = is_edited;
            for heights in spans {
                chunks.extend(column.chunks_at(position, heights.clone()));
                has_changed |= column.disown_light(heights);
            }
            // Light that came from the source must not come back from there, so that column is kept too.
            if has_changed {
                columns.insert(position, column);
            }
        }
        terrain.write(columns, &Changes { edited: chunks, ..Changes::default() });
        Ok(())
    }

    fn by_section(&self) -> Result<BTreeMap<ColumnPos, BTreeMap<i32, Vec<Fill>>>> {
        let mut columns: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for &fill in &self.fills {
            SectionPos::containing(fill.min.into()).check()?;
            SectionPos::containing(fill.max.into()).check()?;
            let (first, last): (IVec3, IVec3) = (fill.min >> 4, fill.max >> 4);
            let sections: u128 =
                (last - first + 1).to_array().iter().map(|&side| side as u128).product();
            if sections > MAX_SECTIONS_A_FILL {
                return Err(Error::invalid("one fill may span at most 1,048,576 sections"));
            }
            for section in points(first, last) {
                let column = columns.entry(ColumnPos::new(section.x, section.z)).or_default();
                column.entry(section.y).or_default().push(fill);
            }
        }
        Ok(columns)
    }
}

fn write(section: &mut Section, position: SectionPos, mut fills: &[Fill]) {
    let origin = IVec3::from(position.min_block());
    let within = |fill: &Fill| {
        ((fill.min - origin).max(IVec3::ZERO), (fill.max - origin).min(IVec3::splat(15)))
    };
    if let Some(last_whole) =
        fills.iter().rposition(|fill| within(fill) == (IVec3::ZERO, IVec3::splat(15)))
    {
        section.blocks = Arc::new(BlockGrid::uniform(fills[last_whole].block));
        fills = &fills[last_whole + 1..];
    }
    if fills.is_empty() {
        return;
    }
    let mut cells = section.blocks.to_dense();
    for fill in fills {
        let (min, max) = within(fill);
        for start in points(min, max.with_x(min.x)) {
            let row = (start.y << 8 | start.z << 4) as usize;
            cells[row + min.x as usize..=row + max.x as usize].fill(fill.block);
        }
    }
    section.blocks = Arc::new(BlockGrid::dense(&cells));
}
