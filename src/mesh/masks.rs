//! One bit a cell for each class of block, from which visibility follows a row at a time.

use glam::IVec3;

use super::{
    class::{CLASS_COUNT, Class, Classes},
    neighbourhood::{Neighbourhood, PADDED, SPANS, padded},
};
use crate::{
    block::Direction,
    cpu::Cpu,
    world::{Plane, Section, rows_of},
};

/// The padded chunk at `[y][z]`, bit `x`.
#[derive(Clone)]
pub(super) struct Mask(pub [[u64; PADDED]; PADDED]);

impl Mask {
    const EMPTY: Self = Self([[0; PADDED]; PADDED]);

    /// The 32 cells along X from `start`, which is in the chunk's coordinates.
    #[inline]
    pub fn row(&self, start: IVec3) -> u32 {
        (self.0[(start.y + 1) as usize][(start.z + 1) as usize] >> (start.x + 1)) as u32
    }

    #[inline]
    pub fn has(&self, cell: IVec3) -> bool {
        self.row(cell) & 1 != 0
    }

    /// The chunk's layer `y`, moved by `step`.
    #[inline(always)]
    pub fn layer(&self, y: usize, step: IVec3) -> Layer<'_> {
        let rows = &self.0[y.wrapping_add_signed(step.y as isize + 1)][(step.z + 1) as usize..];
        Layer {
            rows: rows.first_chunk().expect("a step is at most one cell"),
            shift: (step.x + 1) as u32,
        }
    }

    /// The 3×3 cells around `cell` in the plane of `side`: bit `3 * row + column`.
    #[inline(always)]
    pub fn ring(&self, cpu: impl Cpu, cell: IVec3, side: Direction) -> usize {
        let (x, y, z) = ((cell.x + 1) as usize, (cell.y + 1) as usize, (cell.z + 1) as usize);
        if side.axis() == 0 {
            let three =
                |y: usize| self.0[y][z - 1..].first_chunk().expect("the cell is in the chunk");
            return cpu.bit_of_each([three(y - 1), three(y), three(y + 1)], x as u32) as usize;
        }
        let mut ring = 0;
        for row in 0..3 {
            let word =
                if side.axis() == 1 { self.0[y][z + row - 1] } else { self.0[y + row - 1][z] };
            ring |= (word >> (x - 1) & 7) << (3 * row);
        }
        ring as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    rows: &'a [u64; 32],
    shift: u32,
}

impl Layer<'_> {
    #[inline(always)]
    pub fn row(self, z: usize) -> u32 {
        (self.rows[z] >> self.shift) as u32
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
    /// The shares of each mask of four sections along X.
    section_planes: Box<[[Plane; CLASS_COUNT]; 4]>,
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            masks: Box::new([Mask::EMPTY; CLASS_COUNT]),
            clear: Box::new(Mask::EMPTY),
            present: Classes::default(),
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

    #[inline(always)]
    pub fn build(&mut self, cpu: impl Cpu, around: &Neighbourhood) {
        for class in std::mem::take(&mut self.present).indices() {
            self.masks[class].0.as_flattened_mut().fill(0);
        }
        for (index, sections) in around.sections.as_chunks::<4>().0.iter().enumerate() {
            let (y, z, mut filled) = (index >> 2, index & 3, [0; 4]);
            // The next four, unless only one layer of them is needed.
            for next in
                around.sections[index * 4 + 4..].iter().take(4).filter(|_| (3..11).contains(&index))
            {
                cpu.prefetch(next.blocks.words());
            }
            for (x, section) in sections.iter().enumerate() {
                filled[x] = self.classify(cpu, section, [x, y, z], around).0;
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

    /// Fills the rows of `section_planes` that the padded chunk needs, and returns which planes.
    #[inline(always)]
    fn classify(
        &mut self,
        cpu: impl Cpu,
        section: &Section,
        place: [usize; 3],
        around: &Neighbourhood,
    ) -> Classes {
        let (ys, zs) = (&SPANS[place[1]], &SPANS[place[2]]);
        let words = ys.start * 4 + zs.start / 4..(ys.end - 1) * 4 + zs.end.div_ceil(4);
        // Nothing asks what the shell itself has to draw.
        let own_only = 1 << Class::Picky as u8 | 1 << Class::Modelled as u8;
        let wanted = if place.iter().all(|place| (1..3).contains(place)) { !0 } else { !own_only };

        let classes = |_, block| around.catalog.get(block).classes.0 & wanted;
        Classes(section.blocks.classify(cpu, classes, words, &mut self.section_planes[place[0]]))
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
