//! One bit for each cell of a leaf and its margin, so that a flood takes a row at a time.

use std::{
    array::from_fn,
    ops::{BitAnd, BitOr, Sub},
};

use crate::world::{Plane, rows_of};

/// The rows of a layer, and the bits of a row.
pub(super) const WIDTH: usize = 96;
const WHOLE_ROW: u128 = (1 << WIDTH) - 1;

/// Bit `x` of row `z`.
pub(super) type Layer = [u128; WIDTH];

/// Its layers, from the bottom up.
#[derive(Clone)]
pub(super) struct Volume(pub Vec<Layer>);

impl Volume {
    pub fn empty(layers: usize) -> Self {
        Self(vec![[0; WIDTH]; layers])
    }

    /// The place is counted in sections.
    pub fn add_section(&mut self, [x, y, z]: [usize; 3], cells: &Plane) {
        for (layer, rows) in self.0[y * 16..].iter_mut().zip(rows_of(cells).as_chunks::<16>().0) {
            for (whole, &row) in layer[z * 16..].iter_mut().zip(rows) {
                *whole |= u128::from(row) << (x * 16);
            }
        }
    }

    /// Bit `x` of row `y * 16 + z`.
    pub fn section(&self, [x, y, z]: [usize; 3]) -> [u16; 256] {
        from_fn(|row| (self.0[y * 16 + row / 16][z * 16 + row % 16] >> (x * 16)) as u16)
    }

    /// With the six neighbours of each of its cells.
    pub fn dilated(&self) -> Self {
        let mut wider = self.clone();
        for (y, layer) in wider.0.iter_mut().enumerate() {
            let [below, own, above] =
                [y.saturating_sub(1), y, (y + 1).min(self.0.len() - 1)].map(|y| &self.0[y]);
            for (z, row) in layer.iter_mut().enumerate() {
                let beside = own[z.saturating_sub(1)] | own[(z + 1).min(WIDTH - 1)];
                *row |= below[z] | above[z] | beside | *row >> 1 | *row << 1 & WHOLE_ROW;
            }
        }
        wider
    }

    /// The cells of `medium` that are at most `steps` from its own, which lie within that.
    pub fn flooded(self, medium: &Self, steps: usize) -> Self {
        (0..steps).fold(self, |reached, _| reached.dilated() & medium)
    }

    /// With all that lies under its cells.
    pub fn shadow(mut self) -> Self {
        self.0.iter_mut().rev().fold([0; WIDTH], |above, layer| {
            *layer = from_fn(|z| layer[z] | above[z]);
            *layer
        });
        self
    }

    fn combined(mut self, other: &Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        let rows = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        rows.for_each(|(row, &other)| *row = combine(*row, other));
        self
    }
}

impl BitAnd<&Self> for Volume {
    type Output = Self;

    fn bitand(self, other: &Self) -> Self {
        self.combined(other, u128::bitand)
    }
}

impl BitOr<&Self> for Volume {
    type Output = Self;

    fn bitor(self, other: &Self) -> Self {
        self.combined(other, u128::bitor)
    }
}

/// The difference of sets.
impl Sub<&Self> for Volume {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.combined(other, |row, other| row & !other)
    }
}
