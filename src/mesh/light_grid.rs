//! The light of the padded chunk, a byte a cell, for the nine lookups that each face makes.

use fearless_simd::{prelude::*, u8x16, u64x2};
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{
    class::Class,
    masks::Masks,
    neighbourhood::{Neighbourhood, PADDED, SPANS, padded},
};
use crate::world::Light;

/// How far apart neighbours are along X, Y and Z.
const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];

/// Sky light in the low nibble, block light in the high one.
pub(super) struct LightGrid {
    /// With a byte to spare, so that a word can be read from any three.
    cells: Box<[u8; PADDED * PADDED * PADDED + 1]>,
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

    #[inline(always)]
    pub fn at(&self, cell: IVec3) -> u8 {
        self.cells[offset(cell)]
    }

    /// The 3×3 cells around `centre` in the plane of `axes`: a word for each row, with a byte for
    /// each cell and one of no meaning.
    #[inline(always)]
    pub fn square(&self, centre: IVec3, [across, up]: [usize; 2]) -> [u32; 3] {
        let (across, up) = (STRIDES[across], STRIDES[up]);
        let (cells, mut rows) = (&self.cells[offset(centre) - across - up..], [0; 3]);
        let cells = &cells[..2 * up + (2 * across).max(3) + 1];
        for row in 0..3 {
            let cell = |column: usize| cells[row * up + column * across];
            let last = if across == 1 { cell(3) } else { 0 };
            rows[row] = u32::from_le_bytes([cell(0), cell(1), cell(2), last]);
        }
        rows
    }

    /// Leaves out the layers far from any face, and the rows of plain rock, whose light none takes.
    #[simd]
    #[inline(never)]
    pub fn fill<S: Simd>(&mut self, simd: S, around: &Neighbourhood, masks: &Masks) {
        let first = uniform(around.sections[0].shown_light());
        self.uniform = first.filter(|_| {
            around.sections.iter().all(|section| uniform(section.shown_light()) == first)
        });
        if self.uniform.is_some() {
            return;
        }
        let busy = u64::from(masks.busy_layers);
        let needed = busy | busy << 1 | busy << 2;
        for (index, sections) in around.sections.as_chunks::<4>().0.iter().enumerate() {
            let rows = |x: usize| {
                [sections[x].shown_light().sky.rows(), sections[x].shown_light().block.rows()]
            };

            let (y, z) = (index >> 2, index & 3);
            let (west, near, far, east) = (rows(0), rows(1), rows(2), rows(3));
            let (grid, masks) = (&mut *self.cells, [&masks[Class::Open], &masks[Class::Modelled]]);
            for cell_y in SPANS[y].clone().filter(|&cell| needed >> padded(y, cell) & 1 != 0) {
                for cell_z in SPANS[z].clone() {
                    let (at_y, at_z) = (padded(y, cell_y), padded(z, cell_z));
                    if masks[0].0[at_y][at_z] | masks[1].0[at_y][at_z] == 0 {
                        continue;
                    }
                    let start = (at_y * PADDED + at_z) * PADDED;
                    let (cells, row) =
                        (&mut grid[start..start + PADDED], (cell_y * 16 + cell_z) as u8);
                    cells[0] = (west[0].get(row) >> 60 | west[1].get(row) >> 60 << 4) as u8;
                    let both = |channel: usize| [near[channel].get(row), far[channel].get(row)];
                    let sky: u8x16<S> = u64x2::load_array(simd, both(0)).bitcast();
                    let block: u8x16<S> = u64x2::load_array(simd, both(1)).bitcast();
                    let (even, odd) = (sky & 15 | block << 4, sky >> 4 | block & 0xf0);
                    even.zip_low(odd).store_slice(&mut cells[1..17]);
                    even.zip_high(odd).store_slice(&mut cells[17..33]);
                    cells[33] = (east[0].get(row) & 15 | east[1].get(row) << 4) as u8;
                }
            }
        }
    }
}

#[inline(always)]
fn offset(cell: IVec3) -> usize {
    let [x, y, z] = (cell + 1).as_usizevec3().to_array();
    x + y * STRIDES[1] + z * STRIDES[2]
}

fn uniform(light: &Light) -> Option<u8> {
    Some(light.sky.as_uniform()? | light.block.as_uniform()? << 4)
}
