//! Replaces what is buried and cannot be seen from outside with plain rock.

mod matter;
mod sight;
mod volume;

use std::{array::from_fn, sync::Arc};

use glam::{IVec2, IVec3};

use super::leaf;
use crate::{BiomeId, BlockId, Blocks, Column, Section, world::Node};
use matter::{Matter, Matters};
use sight::Scene;
use volume::{Layer, Volume, WIDTH};

/// The rings of columns around a leaf that are looked at.
pub(super) const MARGIN: i32 = 1;
const COLUMNS_A_SIDE: usize = WIDTH / 16;
/// In sections. Of a taller gap between blocks, only the ends are looked at.
const TALLEST_GAP: i32 = 32;

/// The columns of the leaf under `node`, from those and the [`MARGIN`] around them, in rows along X.
pub(super) fn of(
    node: Node,
    columns: &[Arc<Column>],
    crop: Option<[[i32; 3]; 2]>,
    blocks: &Blocks,
    has_sky: bool,
) -> Vec<Arc<Column>> {
    let [min, max] = crop.unwrap_or([[i32::MIN; 3], [i32::MAX; 3]]).map(IVec3::from);
    let (heights, mut matters) = (heights(columns), Matters::new(blocks));
    let place = |index: usize| [index % COLUMNS_A_SIDE, index / COLUMNS_A_SIDE];

    // Where the world was cut off or never saved, there is no air to see it from.
    let corner = node.origin() - MARGIN * 16;
    let is_known = |x: usize, z: usize| {
        let IVec2 { x: east, y: south } = corner + IVec2::new(x as i32, z as i32);
        let has_sections = columns[z / 16 * COLUMNS_A_SIDE + x / 16].sections().next().is_some();
        has_sections && (min.x..=max.x).contains(&east) && (min.z..=max.z).contains(&south)
    };
    let known: Layer =
        from_fn(|z| (0..WIDTH).fold(0, |row, x| row | u128::from(is_known(x, z)) << x));
    let levels = heights.iter().flat_map(|y| y * 16..y * 16 + 16);
    let known = Volume(levels.map(|y| if y < min.y { [0; WIDTH] } else { known }).collect());

    let [mut clear, mut ground, mut ore] = from_fn(|_| Volume::empty(heights.len() * 16));
    for (level, &y) in heights.iter().enumerate() {
        for (index, column) in columns.iter().enumerate() {
            let (grid, [x, z]) = (&column.section_or_empty(y).blocks, place(index));
            for (entry, &block) in grid.palette().iter().enumerate() {
                let volume = match matters.of(block) {
                    Matter::Clear => &mut clear,
                    Matter::Soil | Matter::Rock => &mut ground,
                    Matter::Ore => &mut ore,
                    Matter::Built => continue,
                };
                volume.add_section([x, level, z], &grid.cells_of(entry));
            }
        }
    }
    let scene = Scene { clear: clear & &known, ground: ground | &ore, ore, has_sky };
    let hidden = scene.hidden() & &known;

    let own = || MARGIN as usize..(MARGIN + leaf::SIDE) as usize;
    let places = own().flat_map(|z| own().map(move |x| [x, z]));
    let fill = |[x, z]: [usize; 2]| {
        let rows = (0..heights.len()).map(|level| hidden.section([x, level, z]));
        let sections = heights.iter().copied().zip(rows).rev();
        filled(&columns[z * COLUMNS_A_SIDE + x], sections, &mut matters).into()
    };
    places.map(fill).collect()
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
