//! Finds the caves that cannot be seen from outside, so that they can be filled before meshing.
//!
//! A cell is *buried* if thick rock lies anywhere over it. A line of sight never turns back along an
//! axis, so a sweep for each octant, from all cells that are not buried, reaches all that any can.

use std::{collections::BTreeMap, sync::Arc};

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    BlockId, Column, ColumnPos, Result, Section, World,
    world::{points, rows_of},
};

/// So many opaque blocks in a row are rock. Roofs and floors are thinner.
const ROCK_THICKNESS: u8 = 8;

/// Bit `x` of row `y * 16 + z`.
type Cells = [u16; 256];

const NO_CELLS: Cells = [0; 256];
const ALL_CELLS: Cells = [u16::MAX; 256];

/// A section. Where there is none, all is open and in sight.
struct Cube {
    /// Those that are not opaque.
    open: Cells,
    /// The open ones that are buried and, in the end, out of sight.
    hidden: Cells,
    /// An opaque block of its own, or from above.
    rock: BlockId,
}

#[derive(Default)]
pub(super) struct Caves(FxHashMap<ColumnPos, BTreeMap<i32, Box<Cube>>>);

impl Caves {
    /// `columns` are all that the world has. `on_read` is called after each.
    pub fn find(world: &World, columns: &[ColumnPos], mut on_read: impl FnMut()) -> Result<Self> {
        let (blocks, mut known) = (world.blocks(), FxHashMap::default());
        let mut is_opaque = |block| {
            *known
                .entry(block)
                .or_insert_with(|| blocks.bakery().appearance(block, blocks).is_opaque())
        };
        let mut caves = Self::default();
        for &position in columns {
            let (cubes, mut rock) = (caves.0.entry(position).or_default(), BlockId::AIR);
            for (y, section) in world.terrain.peek(position)?.sections().rev() {
                let mut open = ALL_CELLS;
                let palette = section.blocks.palette().iter().enumerate();
                for (index, &block) in palette.filter(|(_, block)| is_opaque(**block)) {
                    clear(&mut open, rows_of(&section.blocks.cells_of(index)));
                    rock = block;
                }
                if rock != BlockId::AIR {
                    cubes.insert(y, Box::new(Cube { open, hidden: open, rock }));
                }
            }
            keep_buried(cubes, false);
            on_read();
        }
        caves.clear_lines_of_sight();
        // So that a house keeps its rooms when it stands in a cave's mouth or under a cliff.
        caves.0.values_mut().for_each(|cubes| keep_buried(cubes, true));
        Ok(caves)
    }

    /// `column` with rock in its hidden cells.
    pub fn fill(&self, position: ColumnPos, mut column: Arc<Column>) -> Arc<Column> {
        let cubes = self.0.get(&position).into_iter().flatten();
        for (&y, cube) in cubes.filter(|(_, cube)| cube.hidden != NO_CELLS) {
            let section = Arc::make_mut(&mut column).section_mut(y);
            let mut cells = section.blocks.to_dense();
            let hidden = (0..4096).filter(|cell| cube.hidden[cell >> 4] >> (cell & 15) & 1 != 0);
            hidden.for_each(|cell| cells[cell] = cube.rock);
            section.blocks = Section::dense(&cells).blocks;
        }
        column
    }

    fn cube(&self, at: IVec3) -> Option<&Cube> {
        self.0.get(&ColumnPos::new(at.x, at.z))?.get(&at.y).map(Box::as_ref)
    }

    fn clear_lines_of_sight(&mut self) {
        let with_caves = self.0.iter().flat_map(|(column, cubes)| {
            let cubes = cubes.iter().filter(|(_, cube)| cube.hidden != NO_CELLS);
            cubes.map(|(&y, cube)| (IVec3::new(column.x, y, column.z), &**cube))
        });
        let (mut with_caves, mut unseen) = (Vec::from_iter(with_caves), FxHashMap::default());
        for step in points(IVec3::ZERO, IVec3::ONE).map(|octant| octant * 2 - 1) {
            with_caves.sort_unstable_by_key(|(at, _)| (at * step).to_array());
            let mut reached = FxHashMap::<IVec3, Cells>::default();
            for &(at, cube) in &with_caves {
                let behind = IVec3::AXES.map(|axis| at - axis * step).map(|at| {
                    reached.get(&at).or(self.cube(at).map(|own| &own.open)).unwrap_or(&ALL_CELLS)
                });
                let cells = cube.sweep(step, behind);
                clear(unseen.entry(at).or_insert(cube.hidden), &cells);
                reached.insert(at, cells);
            }
        }
        for (at, still_hidden) in unseen {
            let cubes = self.0.entry(ColumnPos::new(at.x, at.z)).or_default();
            cubes.entry(at.y).and_modify(|cube| cube.hidden = still_hidden);
        }
    }
}

impl Cube {
    /// The cells that are reached by going only the ways of `step`, from its own that are not buried
    /// and from those that were reached in the sections `behind` it along each axis.
    fn sweep(&self, step: IVec3, behind: [&Cells; 3]) -> Cells {
        // Rows are counted, and bits ordered, in the way of the step.
        let along = |axis: usize, index: usize| if step[axis] > 0 { index } else { 15 - index };
        let row = |y, z| along(1, y) * 16 + along(2, z);
        let forwards = |bits: u16| if step.x > 0 { bits } else { bits.reverse_bits() };
        let mut reached = NO_CELLS;
        for (y, z) in (0..16).flat_map(|y| (0..16).map(move |z| (y, z))) {
            let below = if y > 0 { reached[row(y - 1, z)] } else { behind[1][row(15, z)] };
            let beside = if z > 0 { reached[row(y, z - 1)] } else { behind[2][row(y, 15)] };
            let (own, open) = (row(y, z), forwards(self.open[row(y, z)]));
            let entering =
                forwards(below | beside | !self.hidden[own]) | forwards(behind[0][own]) >> 15;
            // The carry runs from each cell that is entered to the end of its run of open ones.
            let run_on = open.wrapping_add(entering & open) ^ open;
            reached[own] = forwards((entering | run_on) & open);
        }
        reached
    }
}

/// Keeps hidden only the cells with rock over them. If `sight_is_known`, rock counts only below the
/// nearest cell that can be seen.
fn keep_buried(cubes: &mut BTreeMap<i32, Box<Cube>>, sight_is_known: bool) {
    let mut thicknesses = [[0; 16]; 16];
    for cube in cubes.values_mut().rev() {
        for row in (0..256).rev() {
            for (x, thickness) in thicknesses[row & 15].iter_mut().enumerate() {
                let [is_open, is_hidden] =
                    [&cube.open, &cube.hidden].map(|own| own[row] >> x & 1 != 0);
                if !is_open {
                    *thickness = ROCK_THICKNESS.min(*thickness + 1);
                } else if *thickness < ROCK_THICKNESS || (sight_is_known && !is_hidden) {
                    *thickness = 0;
                    cube.hidden[row] &= !(1 << x);
                }
            }
        }
    }
}

fn clear(cells: &mut Cells, others: &Cells) {
    cells.iter_mut().zip(others).for_each(|(row, other)| *row &= !other);
}
