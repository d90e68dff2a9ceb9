//! A section's indices as a byte for each cell.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use super::{BlockGrid, Form};

/// For each byte, a shuffle that moves bytes in order to where it has ones, and zeroes the rest.
static EXPANSIONS: [u64; 256] = {
    let (mut table, mut index) = ([0; 256], 0_usize);
    while index < 256 * 8 {
        let (mask, bit) = (index / 8, index % 8);
        let source = if mask >> bit & 1 == 1 { (mask % (1 << bit)).count_ones() } else { 0x80 };
        table[mask] |= (source as u64) << (8 * bit);
        index += 1;
    }
    table
};

impl BlockGrid {
    /// Gives `put` the low byte of the indices of the row at each Y and Z. It may give a row twice,
    /// and then the later counts.
    #[inline(always)]
    pub fn unpack<S: Simd>(
        &self,
        simd: S,
        scratch: &mut [u8; 4096 + 16],
        mut put: impl FnMut(usize, usize, u8x16<S>),
    ) {
        let background = u8x16::splat(simd, (self.palette.len() - 1) as u8);
        if let Form::Dense(planes) = &self.form {
            for word in 0..64 {
                let [low, high] = indices(simd, planes.as_flattened(), 64, word);
                let ((a, b), (c, d)) = (low.split(), high.split());
                for (row, bytes) in [(0, a), (1, b), (2, c), (3, d)] {
                    put(word / 4, word % 4 * 4 + row, bytes);
                }
            }
            return;
        }
        for y in 0..16 {
            for z in 0..16 {
                put(y, z, background);
            }
        }
        let Form::Sparse(sparse) = &self.form else { return };
        let (planes, stride) = sparse.planes();
        // Without the background's bits, so that it is what a shuffle puts between them.
        for (word, bytes) in scratch.as_chunks_mut::<64>().0[..stride].iter_mut().enumerate() {
            let [low, high] = indices(simd, planes, stride, word);
            (low ^ background.combine(background)).store_slice(&mut bytes[..32]);
            (high ^ background.combine(background)).store_slice(&mut bytes[32..]);
        }
        let mut taken = 0;
        for (word, mask) in sparse.exceptions() {
            for row in 0..4 {
                let [low, high] = ((mask >> (16 * row)) as u16).to_le_bytes();
                let skipped = u64::from(low.count_ones()) * 0x0101_0101_0101_0101;
                let picks = [EXPANSIONS[usize::from(low)], EXPANSIONS[usize::from(high)] + skipped];
                let picks = u8x16::load_array(simd, bytemuck::cast(picks));
                let exceptions = u8x16::from_slice(simd, &scratch[taken % 4096..][..16]);
                put(
                    word as usize / 4,
                    word as usize % 4 * 4 + row,
                    exceptions.swizzle_dyn_precise(picks) ^ background,
                );
                taken += (low.count_ones() + high.count_ones()) as usize;
            }
        }
    }
}

/// The 64 indices that `word` spells in the first eight `planes`, each `stride` long.
#[inline(always)]
fn indices<S: Simd>(simd: S, planes: &[u64], stride: usize, word: usize) -> [u8x32<S>; 2] {
    let [mut low, mut high] = [u8x32::splat(simd, 0); 2];
    let (mut at, mut weight) = (word, u8x32::splat(simd, 1));
    while let Some(&bits) = planes.get(at) {
        low |= mask8x32::from_bitmask(simd, bits).to_vector().cast_unsigned() & weight;
        high |= mask8x32::from_bitmask(simd, bits >> 32).to_vector().cast_unsigned() & weight;
        (at, weight) = (at + stride, weight + weight);
    }
    [low, high]
}
