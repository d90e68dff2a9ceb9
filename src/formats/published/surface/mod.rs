//! Replaces what is buried and cannot be seen from outside with plain rock.
//!
//! A cell is *buried* if it is natural ground or has any above it. The *open air* is what is clear and
//! not buried, and the tall gaps under overhangs and floating islands. Sight goes on from there as far
//! as daylight does.

mod gaps;
mod matter;
mod volume;

use std::{array::from_fn, sync::Arc};

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::leaf;
use crate::{BiomeId, BlockId, Blocks, Column, ColumnPos, Result, Section, world::Node};
use gaps::{Gaps, VOID};
use matter::Matters;
use volume::{Layer, Volume, WIDTH};

/// The rings of columns around a leaf that are always read.
pub(super) const MARGIN: i32 = 1;
const COLUMNS_A_SIDE: usize = WIDTH / 16;
/// In steps between clear cells. With the wall at its end, it stays within the margin.
const SIGHT: usize = 14;
/// In sections. Of a taller gap between blocks, only the ends are looked at.
const TALLEST_GAP: i32 = 32;

pub(super) struct Scene<'a> {
    pub blocks: &'a Blocks,
    pub has_sky: bool,
    /// The corners that the columns were cropped to.
    pub crop: [IVec3; 2],
    pub read: &'a dyn Fn(ColumnPos) -> Result<Arc<Column>>,
}

impl Scene<'_> {
    /// The columns of the leaf under `node`, in rows along X.
    pub fn surface(&self, node: Node) -> Result<Vec<Arc<Column>>> {
        let columns = leaf::columns(node, MARGIN).map(self.read).collect::<Result<Vec<_>>>()?;
        let (heights, mut matters) = (heights(&columns), Matters::new(self.blocks));
        let hidden = self.hidden(node.origin() - MARGIN * 16, &columns, &heights, &mut matters)?;

        let own = || MARGIN as usize..(MARGIN + leaf::SIDE) as usize;
        let fill = |[x, z]: [usize; 2]| {
            let rows = (0..heights.len()).map(|level| hidden.section([x, level, z]));
            let sections = heights.iter().copied().zip(rows).rev();
            filled(&columns[z * COLUMNS_A_SIDE + x], sections, &mut matters).into()
        };
        Ok(own().flat_map(|z| own().map(move |x| [x, z])).map(fill).collect())
    }

    /// Of the sections at `heights` in a square of `columns` that starts at the block `corner`.
    fn hidden(
        &self,
        corner: IVec2,
        columns: &[Arc<Column>],
        heights: &[i32],
        matters: &mut Matters,
    ) -> Result<Volume> {
        let levels = Vec::from_iter(heights.iter().flat_map(|y| y * 16..y * 16 + 16));
        let [mut clear, mut ground, mut ore, mut tall_gaps] =
            from_fn(|_| Volume::empty(levels.len()));
        for (level, &y) in heights.iter().enumerate() {
            for (index, column) in columns.iter().enumerate() {
                let place = [index % COLUMNS_A_SIDE, level, index / COLUMNS_A_SIDE];
                let planes = matters.planes(column.section_or_empty(y));
                clear.add_section(place, &planes.clear);
                ground.add_section(place, &planes.ground);
                ore.add_section(place, &planes.ore);
            }
        }
        let floor = self.floor(columns);
        let (mut gaps, mut known): (_, Layer) = (Gaps::new(self, floor), [0; WIDTH]);
        for [x, z] in (0..WIDTH).flat_map(|z| (0..WIDTH).map(move |x| [x, z])) {
            let place = corner + IVec2::new(x as i32, z as i32);
            let column = &columns[z / 16 * COLUMNS_A_SIDE + x / 16];
            known[z] |= u128::from(self.is_known(place, column)) << x;
            for gap in gaps.open_at(place)? {
                let [first, end] =
                    [gap.start, gap.end].map(|y| levels.partition_point(|&own| own < y));
                tall_gaps.0[first..end].iter_mut().for_each(|layer| layer[z] |= 1 << x);
            }
        }
        let known =
            Volume(levels.iter().map(|&y| if y < floor { [0; WIDTH] } else { known }).collect());

        let (clear, buried) = (clear & &known, ground.shadow() & &known);
        let open = (clear.clone() - &buried) | &tall_gaps;
        let ores_in_the_open = open.dilated() & &ore;
        let air = open.flooded(&clear, SIGHT);
        let walls = air.dilated() - &clear - &ore;
        Ok(buried - &air - &walls - &ores_in_the_open)
    }

    /// Where the world was cut off or never saved, there is no air to see it from.
    fn is_known(&self, place: IVec2, column: &Column) -> bool {
        let [min, max] = self.crop.map(Vec3Swizzles::xz);
        column.sections().next().is_some() && place.cmpge(min).all() && place.cmple(max).all()
    }

    /// The crop's bottom, if that cuts through `columns`.
    fn floor(&self, columns: &[Arc<Column>]) -> i32 {
        let y = self.crop[0].y;
        let is_cut = |column: &Arc<Column>| {
            (0..256).any(|at| column.block([at % 16, y, at / 16]) != BlockId::AIR)
        };
        if columns.iter().any(is_cut) { y } else { VOID }
    }
}

/// Of the sections to look at, rising. The first and the last hold no block.
fn heights(columns: &[Arc<Column>]) -> Vec<i32> {
    let sections = columns.iter().flat_map(|column| column.sections());
    let mut filled = Vec::from_iter(sections.filter(|(_, own)| !own.is_all_air()).map(|(y, _)| y));
    filled.sort_unstable();
    filled.dedup();
    let spans = filled.chunk_by(|below, above| above - below <= TALLEST_GAP);
    spans.flat_map(|span| span[0] - 1..=span[span.len() - 1] + 1).collect()
}

/// `hidden` has each section's height and the cells to fill, from the top down.
fn filled(
    column: &Column,
    hidden: impl Iterator<Item = (i32, [u16; 256])>,
    matters: &mut Matters,
) -> Column {
    let highest_rock = column.sections().rev().find_map(|(_, section)| matters.rock_of(section));
    let (mut filled, mut rock, mut biome) = (column.clone(), highest_rock, BiomeId::default());
    for (y, rows) in hidden {
        let section = column.section_or_empty(y);
        // Caves have biomes of their own. The lowest layer may be the underside of the world.
        let is_buried = rows[16..].iter().all(|&row| row == u16::MAX);
        if !is_buried {
            biome = section.biome([0; 3]);
        }
        if rows == [0; 256] {
            continue;
        }
        rock = matters.rock_of(section).or(rock);
        let filler = *rock.get_or_insert_with(|| matters.stone());
        let mut cells: [BlockId; 4096] = section.blocks.to_dense();
        for (row, bits) in cells.as_chunks_mut::<16>().0.iter_mut().zip(rows) {
            (0..16).filter(|x| bits >> x & 1 != 0).for_each(|x| row[x] = filler);
        }
        let section = Section { blocks: Section::dense(&cells).blocks, ..section.clone() };
        filled.insert(y, if is_buried { section.with_biome(biome) } else { section });
    }
    filled
}
