//! The numbers of set bits, listed a byte at a time: terrain is too irregular for a branch on each.

use fearless_simd::{prelude::*, u8x32, u16x8};

pub(super) const MAX_BITS: usize = 1 << 15;

/// For each byte, the places of its ones.
static ONES: [[u16; 8]; 256] = {
    let (mut places, mut index) = ([[0; 8]; 256], 0_usize);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        places[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
        index += 1;
    }
    places
};

/// With room to write eight numbers after the last.
pub(super) struct BitList(Box<[u16; MAX_BITS + 8]>);

impl Default for BitList {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl BitList {
    /// Adds the ones of the `index`-th `byte` after the first `count` numbers, and returns the new count.
    #[inline(always)]
    pub fn push(&mut self, simd: impl Simd, count: usize, index: u16, byte: u8) -> usize {
        let numbers = u16x8::load_array_ref(simd, &ONES[usize::from(byte)]) + index * 8;
        numbers.store_slice(&mut self.0[count % MAX_BITS..][..8]);
        count + byte.count_ones() as usize
    }

    /// The ones of those `bytes` that `indices` name, in that order.
    #[inline(always)]
    pub fn of<const N: usize>(
        &mut self,
        simd: impl Simd,
        bytes: &[u8; N],
        indices: &[u16],
    ) -> &[u16] {
        let (mut count, (batches, rest)) = (0, indices.as_chunks::<4>());
        // Loads go first, as some processors hold each back until all earlier stores have addresses.
        for &[a, b, c, d] in batches {
            let byte = |index: u16| (index, bytes[usize::from(index) % N]);
            for (index, byte) in [byte(a), byte(b), byte(c), byte(d)] {
                count = self.push(simd, count, index, byte);
            }
        }
        for &index in rest {
            count = self.push(simd, count, index, bytes[usize::from(index) % N]);
        }
        self.first(count)
    }

    /// The numbers of those `flags` that have the `wanted` bits under `mask`.
    #[inline(always)]
    pub fn matching(
        &mut self,
        simd: impl Simd,
        flags: &[[u8; 32]],
        mask: u8,
        wanted: u8,
    ) -> &[u16] {
        let mut count = 0;
        for (word, flags) in flags.iter().enumerate() {
            let bits = (u8x32::load_array_ref(simd, flags) & mask).simd_eq(wanted).to_bitmask();
            count = self.push_word(simd, count, word, bits as u32);
        }
        self.first(count)
    }

    /// As [`push`](Self::push), for the `index`-th four bytes.
    #[inline(always)]
    pub fn push_word(
        &mut self,
        simd: impl Simd,
        mut count: usize,
        index: usize,
        bits: u32,
    ) -> usize {
        for byte in 0..4 {
            count = self.push(simd, count, index as u16 * 4 + byte, (bits >> (8 * byte)) as u8);
        }
        count
    }

    #[inline(always)]
    pub fn first(&self, count: usize) -> &[u16] {
        &self.0[..count]
    }
}
