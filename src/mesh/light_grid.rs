//! The light of the padded chunk, a byte a cell, for the nine lookups that each face makes.

use glam::IVec3;

use super::neighbourhood::{Neighbourhood, PADDED, SPANS, padded};
use crate::world::Light;

/// A cell's place in the grid. Every value is in bounds, so no lookup needs a check.
pub(super) type Offset = u16;

/// Sky light in the low nibble, block light in the high one.
pub(super) struct LightGrid {
    cells: Box<[u8; 1 << 16]>,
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

    #[inline]
    pub fn offset(cell: IVec3) -> Offset {
        (cell + 1).dot(Self::STRIDES.map(i32::from).into()) as Offset
    }

    #[inline]
    pub fn at(&self, offset: Offset) -> u8 {
        self.cells[usize::from(offset)]
    }

    pub fn fill(&mut self, around: &Neighbourhood) {
        let first = uniform(around.sections[0].shown_light());
        self.uniform = first.filter(|_| {
            around.sections.iter().all(|section| uniform(section.shown_light()) == first)
        });
        if self.uniform.is_some() {
            return;
        }
        for (index, sections) in around.sections.as_chunks::<4>().0.iter().enumerate() {
            let lights = sections.map(|section| section.shown_light());
            let (y, z) = (index >> 2, index & 3);
            for cell_y in SPANS[y].clone() {
                for cell_z in SPANS[z].clone() {
                    let start = (padded(y, cell_y) * PADDED + padded(z, cell_z)) * PADDED;
                    let [west, near, far, east] = lights.map(|light| {
                        let row = (cell_y * 16 + cell_z) as u8;
                        [light.sky.row(row), light.block.row(row)]
                    });
                    let cells = &mut self.cells[start..start + PADDED];
                    cells[0] = (west[0] >> 60 | west[1] >> 60 << 4) as u8;
                    cells[1..17].copy_from_slice(&interleave(near));
                    cells[17..33].copy_from_slice(&interleave(far));
                    cells[33] = (east[0] & 15 | east[1] << 4) as u8;
                }
            }
        }
    }
}

fn uniform(light: &Light) -> Option<u8> {
    Some(light.sky.as_uniform()? | light.block.as_uniform()? << 4)
}

/// Sixteen cells from a row of sky nibbles and a row of block nibbles.
#[inline]
fn interleave([sky, block]: [u64; 2]) -> [u8; 16] {
    const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    let even = (sky & LOW | (block & LOW) << 4).to_le_bytes();
    let odd = (sky >> 4 & LOW | block & !LOW).to_le_bytes();
    std::array::from_fn(|cell| if cell % 2 == 0 { even[cell / 2] } else { odd[cell / 2] })
}
