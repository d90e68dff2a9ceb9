//! One bit a cell for each class of block, from which visibility follows a row at a time.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{mask64x4, prelude::*, u64x4};
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{
    class::{CLASS_COUNT, Class, Classes},
    neighbourhood::{Neighbourhood, PADDED, SPANS, padded},
};
use crate::{
    block::Direction,
    world::{Plane, Section, rows_of},
};

/// The padded chunk at `[y][z]`, bit `x`. The word after it lets a vector be read from any three rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mask(pub [[u64; PADDED]; PADDED], u64);

impl Mask {
    /// The 32 cells along X from `start`, which is in the chunk's coordinates.
    #[inline]
    pub fn row(&self, start: IVec3) -> u32 {
        (self.0[(start.y + 1) as usize][(start.z + 1) as usize] >> (start.x + 1)) as u32
    }

    #[inline]
    pub fn has(&self, cell: IVec3) -> bool {
        self.row(cell) & 1 != 0
    }

    /// The chunk's four rows from `y` and `z` on, moved by `step`, in the low half of each lane.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, y: usize, z: usize, step: IVec3) -> u64x4<S> {
        let first = (step.y + 1) as usize * PADDED + (step.z + 1) as usize;
        self.four_words(simd, y * PADDED + z + first) >> (step.x + 1) as u32
    }

    /// The 3×3 cells around `cell` in the plane of `side`: bit `3 * row + column`.
    #[inline(always)]
    pub fn ring(&self, simd: impl Simd, cell: IVec3, side: Direction) -> usize {
        let (x, y, z) = ((cell.x + 1) as usize, (cell.y + 1) as usize, (cell.z + 1) as usize);
        let mut ring = 0;
        for row in 0..3 {
            let three = match side.axis() {
                0 => {
                    let words = self.four_words(simd, (y + row - 1) * PADDED + z - 1);
                    let signs: mask64x4<_> = (words << (63 - x as u32)).cast_signed().simd_lt(0);
                    signs.to_bitmask()
                }
                1 => self.0[y][z + row - 1] >> (x - 1),
                _ => self.0[y + row - 1][z] >> (x - 1),
            };
            ring |= (three & 7) << (3 * row);
        }
        ring as usize
    }

    /// A bit for each padded layer that has any cell, and one for each that has all.
    #[inline(always)]
    pub fn filled_layers(&self, simd: impl Simd) -> [u64; 2] {
        let mut layers = [0; 2];
        for y in 0..PADDED {
            let last = self.four_words(simd, (y + 1) * PADDED - 4);
            let (mut any, mut all) = (last, last);
            for z in 0..8 {
                let words = self.four_words(simd, y * PADDED + z * 4);
                (any, all) = (any | words, all & words);
            }
            layers[0] |= u64::from(any.simd_eq(0).any_false()) << y;
            layers[1] |= u64::from(all.simd_eq((1 << PADDED) - 1).all_true()) << y;
        }
        layers
    }

    #[inline(always)]
    fn four_words<S: Simd>(&self, simd: S, first: usize) -> u64x4<S> {
        let words: &[u64; PADDED * PADDED + 1] = bytemuck::cast_ref(self);
        u64x4::from_slice(simd, &words[first..first + 4])
    }
}

/// The start of every row of the chunk.
pub(super) fn rows() -> impl Iterator<Item = IVec3> {
    (0..1024).map(|row| IVec3::new(0, row >> 5, row & 31))
}

pub(super) struct Masks {
    masks: Box<[Mask; CLASS_COUNT]>,
    /// The cells that cast no shade. Stale if none is [`Class::Shady`].
    clear: Box<Mask>,
    /// The masks that may have a bit set.
    present: Classes,
    /// A bit for each of the chunk's layers in which there may be something to draw.
    pub busy_layers: u32,
    /// The shares of each mask of four sections along X.
    section_planes: Box<[[Plane; CLASS_COUNT]; 4]>,
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            masks: bytemuck::zeroed_box(),
            clear: bytemuck::zeroed_box(),
            present: Classes::default(),
            busy_layers: 0,
            section_planes: bytemuck::zeroed_box(),
        }
    }
}

impl std::ops::Index<Class> for Masks {
    type Output = Mask;

    #[inline]
    fn index(&self, class: Class) -> &Mask {
        &self.masks[class as usize]
    }
}

impl Masks {
    pub fn may_have(&self, class: Class) -> bool {
        self.present.0 >> class as u8 & 1 != 0
    }

    /// The cells that cast no shade.
    pub fn clear(&self) -> &Mask {
        if self.may_have(Class::Shady) { &self.clear } else { &self[Class::Open] }
    }

    #[simd]
    #[inline(never)]
    pub fn build<S: Simd>(&mut self, simd: S, around: &Neighbourhood) {
        for class in std::mem::take(&mut self.present).indices() {
            self.masks[class].0.as_flattened_mut().fill(0);
        }
        // Touching every cache line at once lets the misses overlap. Only the middle sections are read whole.
        let lines =
            around.sections[16..48].iter().flat_map(|own| own.blocks.words().iter().step_by(8));
        std::hint::black_box(lines.fold(0, |any, word| any | word));
        for (index, sections) in around.sections.as_chunks::<4>().0.iter().enumerate() {
            let (y, z, mut filled) = (index >> 2, index & 3, [0; 4]);
            for (x, section) in sections.iter().enumerate() {
                filled[x] = self.classify(simd, section, [x, y, z], around).0;
            }
            let classes = Classes(filled[0] | filled[1] | filled[2] | filled[3]);
            self.present.0 |= classes.0;
            for class in classes.indices() {
                let rows = |x: usize| match filled[x] >> class & 1 {
                    0 => &[0; 256],
                    _ => rows_of(&self.section_planes[x][class]),
                };
                join(&mut self.masks[class], [rows(0), rows(1), rows(2), rows(3)], y, z);
            }
        }
        self.busy_layers = self.find_busy_layers(simd);
        if self.may_have(Class::Shady) {
            let [open, shady] = [Class::Open, Class::Shady]
                .map(|class| self.masks[class as usize].0.as_flattened());
            for ((clear, open), shady) in
                self.clear.0.as_flattened_mut().iter_mut().zip(open).zip(shady)
            {
                *clear = open & !shady;
            }
        }
    }

    /// All but those in the midst of plain air, rock or fluid.
    #[inline(always)]
    fn find_busy_layers(&self, simd: impl Simd) -> u32 {
        let mut busy = 0;
        for class in [Class::Open, Class::Water, Class::Lava, Class::Tiled, Class::Modelled] {
            if self.may_have(class) {
                let [any, all] = self[class].filled_layers(simd);
                busy |= match class {
                    Class::Tiled | Class::Modelled => any >> 1,
                    _ => (any | any >> 1 | any >> 2) & !(all & all >> 1 & all >> 2),
                };
            }
        }
        busy as u32
    }

    /// Fills the rows of `section_planes` that the padded chunk needs, and returns which planes.
    #[inline(always)]
    fn classify(
        &mut self,
        simd: impl Simd,
        section: &Section,
        place: [usize; 3],
        around: &Neighbourhood,
    ) -> Classes {
        // A word has four rows, and a layer four words.
        let layers = [0xf << 60, !0, !0, 0xf][place[1]];
        let words = layers & [0x8888_8888_8888_8888, !0, !0, 0x1111_1111_1111_1111][place[2]];
        // Nothing asks what the shell itself has to draw.
        let own_only = 1 << Class::Picky as u8 | 1 << Class::Modelled as u8;
        let wanted = if place.iter().all(|place| (1..3).contains(place)) { !0 } else { !own_only };

        let classes = |_, block| around.catalog.get(block).classes.0 & wanted;
        Classes(section.blocks.classify(simd, classes, words, &mut self.section_planes[place[0]]))
    }
}

/// Sets the rows of the padded chunk that four sections along X give to it.
#[inline(always)]
fn join(mask: &mut Mask, [west, near, far, east]: [&[u16; 256]; 4], y: usize, z: usize) {
    let joined = |row: usize| {
        let word = |rows: &[u16; 256]| u64::from(rows[row]);
        word(west) >> 15 | word(near) << 1 | word(far) << 17 | (word(east) & 1) << 33
    };
    for cell_y in SPANS[y].clone() {
        let (first, targets) = (cell_y % 16 * 16, &mut mask.0[padded(y, cell_y)]);
        match z {
            0 => targets[0] = joined(first + 15),
            3 => targets[PADDED - 1] = joined(first),
            _ => {
                // Gathered apart from the mask, so that the compiler knows that nothing overlaps.
                let mut rows = [0; 16];
                rows.iter_mut().enumerate().for_each(|(row, word)| *word = joined(first + row));
                targets[padded(z, 0)..][..16].copy_from_slice(&rows);
            }
        }
    }
}
