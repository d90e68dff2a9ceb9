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
            let former = terrain.load(position)?;
            let mut column = Column::clone(&former);
            for (y, fills) in sections {
                write(column.section_mut(y), position.section(y), &fills);
            }
            columns.insert(position, (former, column));
        }

        let optics = terrain.blocks.optics();
        let light_box =
            |fill: &Fill| edit_box(fill.min, fill.max, &optics, |position| &columns[&position].1);
        let light_boxes: Vec<LightBox> = self.fills.iter().map(light_box).collect();
        let mut chunks: FxHashSet<ChunkPos> =
            self.fills.iter().flat_map(|fill| ChunkPos::affected_by(fill.min, fill.max)).collect();
        for (position, spans) in LightBox::by_column(&light_boxes) {
            let is_edited = columns.contains_key(&position);
            // A neighbour that cannot be loaded yet has no light to outdate.
            let unedited =
                || terrain.load(position).map(|at| (at.clone(), Column::clone(&at))).ok();
            let Some((former, mut column)) = columns.remove(&position).or_else(unedited) else {
                continue;
            };
            let mut has_changed = is_edited;
            for heights in spans {
                chunks.extend(column.chunks_at(position, heights.clone()));
                has_changed |= column.disown_light(heights);
            }
            // Light that came from the source must not come back from there, so that column is kept too.
            if has_changed {
                columns.insert(position, (former, column));
            }
        }
        terrain.write(columns, &Changes { edited: chunks, ..Changes::default() });
        Ok(())
    }

    fn by_section(&self) -> Result<BTreeMap<ColumnPos, BTreeMap<i32, Vec<Fill>>>> {
        let mut columns: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for &fill in &self.fills {
            sections_of_fill(fill.min, fill.max)?;
            for section in points(fill.min >> 4, fill.max >> 4) {
                let column = columns.entry(ColumnPos::new(section.x, section.z)).or_default();
                column.entry(section.y).or_default().push(fill);
            }
        }
        Ok(columns)
    }
}

/// How many sections the box from `min` to `max` spans. Fails if no edit can fill it.
pub(crate) fn sections_of_fill(min: IVec3, max: IVec3) -> Result<u64> {
    SectionPos::containing(min.into()).check()?;
    SectionPos::containing(max.into()).check()?;
    let sides: IVec3 = (max >> 4) - (min >> 4) + 1;
    match sides.to_array().iter().map(|&side| side as u128).product() {
        sections @ ..=MAX_SECTIONS_A_FILL => Ok(sections as u64),
        _ => Err(Error::invalid("one fill may span at most 1,048,576 sections")),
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
