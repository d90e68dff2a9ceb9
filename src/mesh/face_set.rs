//! The cells that have a face on one side: as bits while they are found, then as a sorted list.

use fearless_simd::{prelude::*, u8x32, u32x8, u64x4};
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{bit_list::BitList, quad::Place};
use crate::bits::set_bits;

pub(super) struct FaceSet {
    /// The chunk at `[y][z]`, bit `x`.
    rows: Box<[[u32; 32]; 32]>,
    lists: [BitList; 2],
}

impl Default for FaceSet {
    fn default() -> Self {
        Self { rows: bytemuck::zeroed_box(), lists: Default::default() }
    }
}

impl FaceSet {
    /// Takes the faces of `layers`, a bit each, from the low halves of the four `rows` at a Y and a Z.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, layers: u32, rows: impl Fn(usize, usize) -> u64x4<S>) {
        for y in 0..32 {
            if layers >> y & 1 == 0 {
                self.rows[y] = [0; 32];
                continue;
            }
            for z in [0, 8, 16, 24] {
                rows(y, z).narrow(rows(y, z + 4)).store_slice(&mut self.rows[y][z..z + 8]);
            }
        }
    }

    /// Of the faces that are `doubtful`, in rows as above, keeps those whose cell `shows` one.
    #[inline(always)]
    pub fn check<S: Simd>(
        &mut self,
        simd: S,
        doubtful: impl Fn(usize, usize) -> u64x4<S>,
        shows: impl Fn(IVec3) -> bool,
    ) {
        for y in 0..32 {
            for z in [0, 8, 16, 24] {
                let rows = &mut self.rows[y][z..z + 8];
                let doubts =
                    doubtful(y, z).narrow(doubtful(y, z + 4)) & u32x8::from_slice(simd, rows);
                for row in set_bits(doubts.simd_ne(0).to_bitmask()) {
                    for x in set_bits(doubts[row as usize].into()) {
                        let cell = IVec3::new(x as i32, y as i32, z as i32 + row as i32);
                        rows[row as usize] ^= u32::from(!shows(cell)) << x;
                    }
                }
            }
        }
    }

    /// The places of the faces, rising. Most bytes hold none, so it descends from a summary of a summary.
    #[simd]
    #[inline(never)]
    pub fn places<S: Simd>(&mut self, simd: S) -> &[Place] {
        let cells: &[u8; 4096] = bytemuck::cast_ref(&*self.rows);
        let (mut bytes, mut words) = ([0; 512], [0; 64]);
        summarise(simd, cells, &mut bytes);
        summarise(simd, &bytes, &mut words);
        let ([first, second], mut count) = (&mut self.lists, 0);
        for index in 0..64 {
            count = first.push(simd, count, index, words[usize::from(index)]);
        }
        let bytes = second.of(simd, &bytes, first.first(count));
        bytemuck::cast_slice(first.of(simd, cells, bytes))
    }
}

/// Sets a bit of `summary` for each of `bytes` that is not zero.
#[inline(always)]
fn summarise(simd: impl Simd, bytes: &[u8], summary: &mut [u8]) {
    for (bytes, bits) in bytes.as_chunks().0.iter().zip(summary.as_chunks_mut().0) {
        *bits = (!u8x32::load_array_ref(simd, bytes).simd_eq(0).to_bitmask() as u32).to_le_bytes();
    }
}
