//! The light of the padded chunk, a byte a cell, for the nine lookups that each face makes.

use glam::IVec3;

use super::{
    class::Class,
    masks::Masks,
    neighbourhood::{Neighbourhood, PADDED, SPANS, padded},
};
use crate::{
    cpu::{Cpu, compiled_for},
    world::Light,
};

/// A cell's place in the grid. Every value is in bounds, so no lookup needs a check.
pub(super) type Offset = u16;

/// Sky light in the low nibble, block light in the high one.
pub(super) struct LightGrid {
    /// Long enough to read a row of a [`square`](Self::square) from any offset.
    cells: Box<[u8; (1 << 16) + 3 * PADDED]>,
    /// Set, and `cells` stale, if every cell has this light.
    pub uniform: Option<u8>,
}

impl Default for LightGrid {
    fn default() -> Self {
        Self { cells: bytemuck::zeroed_box(), uniform: None }
    }
}

impl LightGrid {
    pub const OPEN_SKY: u8 = 15;
    /// How far apart neighbours are along X, Y and Z.
    pub const STRIDES: [Offset; 3] = [1, (PADDED * PADDED) as Offset, PADDED as Offset];

    #[inline(always)]
    pub fn offset(cell: IVec3) -> Offset {
        (cell + 1).dot(Self::STRIDES.map(i32::from).into()) as Offset
    }

    #[inline]
    pub fn at(&self, offset: Offset) -> u8 {
        self.cells[usize::from(offset)]
    }

    /// The 3×3 cells around `centre` in the plane of `axes`, at `4 * row + column`. The last byte is zero.
    #[inline(always)]
    pub fn square(&self, centre: Offset, [across, up]: [usize; 2]) -> [u8; 16] {
        let (across, up) = (Self::STRIDES[across], Self::STRIDES[up]);
        let first = centre.wrapping_sub(across + up);
        let mut rows = [[0; 4]; 4];
        for (index, row) in (0..3).zip(&mut rows) {
            let cells = &self.cells[usize::from(first.wrapping_add(index * up))..];
            *row = match usize::from(across) {
                1 => [cells[0], cells[1], cells[2], cells[3]],
                step => [cells[0], cells[step], cells[2 * step], 0],
            };
        }
        bytemuck::cast(rows)
    }

    /// Leaves out the rows of plain rock, whose light no face takes.
    pub fn fill(&mut self, cpu: impl Cpu, around: &Neighbourhood, masks: &Masks) {
        let first = uniform(around.sections[0].shown_light());
        self.uniform = first.filter(|_| {
            around.sections.iter().all(|section| uniform(section.shown_light()) == first)
        });
        if self.uniform.is_some() {
            return;
        }
        for (index, sections) in around.sections.as_chunks::<4>().0.iter().enumerate() {
            let rows = |x: usize| {
                [sections[x].shown_light().sky.rows(), sections[x].shown_light().block.rows()]
            };

            let (y, z) = (index >> 2, index & 3);
            compiled_for!(cpu, {
                let (west, near, far, east) = (rows(0), rows(1), rows(2), rows(3));
                let (grid, masks) =
                    (&mut *self.cells, [&masks[Class::Open], &masks[Class::Modelled]]);
                for cell_y in SPANS[y].clone() {
                    for cell_z in SPANS[z].clone() {
                        let (at_y, at_z) = (padded(y, cell_y), padded(z, cell_z));
                        if masks[0].0[at_y][at_z] | masks[1].0[at_y][at_z] == 0 {
                            continue;
                        }
                        let start = (at_y * PADDED + at_z) * PADDED;
                        let (cells, row) =
                            (&mut grid[start..start + PADDED], (cell_y * 16 + cell_z) as u8);
                        cells[0] = (west[0].get(row) >> 60 | west[1].get(row) >> 60 << 4) as u8;
                        cells[1..17].copy_from_slice(&cells_of(
                            cpu,
                            near[0].get(row),
                            near[1].get(row),
                        ));
                        cells[17..33].copy_from_slice(&cells_of(
                            cpu,
                            far[0].get(row),
                            far[1].get(row),
                        ));
                        cells[33] = (east[0].get(row) & 15 | east[1].get(row) << 4) as u8;
                    }
                }
            });
        }
    }
}

fn uniform(light: &Light) -> Option<u8> {
    Some(light.sky.as_uniform()? | light.block.as_uniform()? << 4)
}

/// Sixteen cells from a row of sky nibbles and a row of block nibbles.
#[inline(always)]
fn cells_of(cpu: impl Cpu, sky: u64, block: u64) -> [u8; 16] {
    const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    cpu.interleave(sky & LOW | (block & LOW) << 4, sky >> 4 & LOW | block & !LOW)
}
