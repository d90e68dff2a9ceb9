//! The cells that have a face on one side: as bits while they are found, then as a sorted list.

use glam::IVec3;

use crate::{block::Direction, cpu::set_bits};

/// A face's place among those of its side: `| 14..10: layer | 9..5: row | 4..0: column |`.
pub(super) type Place = u16;

#[inline(always)]
pub(super) fn cell_at(side: Direction, place: Place) -> IVec3 {
    let place = i32::from(place);
    let (column, row, layer) = (place & 31, place >> 5 & 31, place >> 10 & 31);
    match side.axis() {
        0 => IVec3::new(layer, row, column),
        1 => IVec3::new(column, layer, row),
        _ => IVec3::new(column, row, layer),
    }
}

/// For each byte, the places of its ones and how many there are.
static ONES: ([[Place; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 != 0 {
            places[byte][counts[byte] as usize] = bit as Place;
            counts[byte] += 1;
        }
        index += 1;
    }
    (places, counts)
};

/// A table, because vector units before AVX2 cannot shift each lane by its own amount.
const BITS: [u32; 32] = {
    let mut bits = [1; 32];
    let mut index = 1;
    while index < 32 {
        bits[index] <<= index;
        index += 1;
    }
    bits
};

pub(super) struct FaceSet {
    /// The chunk at `[y][z]`, bit `x`.
    pub rows: Box<[[u32; 32]; 32]>,
    /// Long enough that writing eight places from any 16-bit index needs no check.
    places: Box<[Place; (1 << 16) + 8]>,
}

impl Default for FaceSet {
    fn default() -> Self {
        Self { rows: bytemuck::zeroed_box(), places: bytemuck::zeroed_box() }
    }
}

impl FaceSet {
    /// The places of the faces in `rows`, rising. This overwrites `rows`.
    #[inline(always)]
    pub fn places(&mut self, side: Direction) -> &[Place] {
        if side.axis() == 0 {
            self.turn();
        }
        let count = self.list(side.axis() == 2);
        &self.places[..count]
    }

    /// Makes `rows` `[x][y]`, bit `z`, by swapping ever smaller blocks of bits in all layers at once.
    #[inline(always)]
    fn turn(&mut self) {
        let rows = &mut *self.rows;
        for y in 0..32 {
            let (below, rest) = rows.split_at_mut(y);
            below
                .iter_mut()
                .zip(&mut rest[0])
                .for_each(|(layer, row)| std::mem::swap(&mut layer[y], row));
        }
        for (width, low) in [
            (16, 0x0000_ffff),
            (8, 0x00ff_00ff),
            (4, 0x0f0f_0f0f),
            (2, 0x3333_3333),
            (1, 0x5555_5555),
        ] {
            for block in rows.chunks_exact_mut(width * 2) {
                let (near, far) = block.split_at_mut(width);
                for (near, far) in near.as_flattened_mut().iter_mut().zip(far.as_flattened_mut()) {
                    let swapped = (*near >> width ^ *far) & low;
                    (*near, *far) = (*near ^ swapped << width, *far ^ swapped);
                }
            }
        }
    }

    /// Lists the set bits a byte at a time, without a branch for each: terrain is too irregular to predict.
    #[inline(always)]
    fn list(&mut self, swaps_axes: bool) -> usize {
        // For each layer, which of its rows are not empty.
        let mut occupied = [0_u32; 32];
        for (outer, rows) in self.rows.iter().enumerate() {
            if swaps_axes {
                occupied
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(bits, &row)| *bits |= u32::from(row != 0) << outer);
            } else {
                occupied[outer] = rows
                    .iter()
                    .zip(&BITS)
                    .fold(0, |bits, (&row, &bit)| bits | if row != 0 { bit } else { 0 });
            }
        }
        let mut count = 0;
        for (layer, bits) in occupied.into_iter().enumerate() {
            for index in set_bits(bits.into()).map(|index| index as usize % 32) {
                let row =
                    if swaps_axes { self.rows[index][layer] } else { self.rows[layer][index] };
                for column in [0, 8, 16, 24] {
                    let (byte, first) = (
                        (row >> column) as usize % 256,
                        (layer << 10 | index << 5) as Place + column,
                    );
                    let mut places = ONES.0[byte];
                    places.iter_mut().for_each(|place| *place += first);
                    self.places[count % (1 << 16)..][..8].copy_from_slice(&places);
                    count += usize::from(ONES.1[byte]);
                }
            }
        }
        count
    }
}
