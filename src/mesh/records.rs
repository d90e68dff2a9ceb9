//! The packed encoding's quads: where each is, and which entry it has.
//!
//! ```text
//! block 0, block 1 … | layer, layer …
//!
//! block    | a guide for each 16 quads | the records of 32 quads, bit after bit |
//! record   | the words from its entry to block 0, in as few bits as the part needs | 9..5: z | 4..0: x |
//! guide    | 31..16: the byte, from block 0, of the layer before its own | 15..0: the quads that start a layer |
//! layer    | 7..5: side | 4..0: y |
//! ```
//!
//! Quads come by side and by height, so those two are stored once for each run of them. A quad finds
//! its layer by counting the bits of its guide.

use fearless_simd::{prelude::*, u8x32};
use fearless_simd_macros::simd;

use super::bit_list::BitList;

const BLOCK_QUADS: usize = 32;
const GUIDES: usize = 2;
const CELL_BITS: u32 = 10;

/// The memory that writing them reuses.
#[derive(Default)]
pub(super) struct Records {
    records: Vec<u32>,
    /// Each quad's, after one that differs from the first.
    layers: Vec<u8>,
    starts: BitList,
}

impl Records {
    /// Appends quads at `places`, each with its side above, whose entries lie `distances` before.
    /// Returns the bits of a record.
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        places: &[u32],
        distances: impl Iterator<Item = u16>,
        farthest: u16,
        words: &mut Vec<u32>,
    ) -> u8 {
        let bits = (CELL_BITS + farthest.ilog2() + 1) as usize;
        let blocks = places.len().div_ceil(BLOCK_QUADS);
        self.records.clear();
        self.records.extend(places.iter().zip(distances).map(|(place, distance)| {
            u32::from(distance) << CELL_BITS | place & ((1 << CELL_BITS) - 1)
        }));
        self.records.resize(blocks * BLOCK_QUADS, 0);
        let layer = |place: &u32| (place >> CELL_BITS) as u8;
        self.layers.clear();
        self.layers.push(!layer(&places[0]));
        self.layers.extend(places.iter().map(layer));
        self.layers.resize(1 + blocks * BLOCK_QUADS, self.layers[places.len()]);

        let (origin, mut layers) = (words.len(), 0);
        let length = blocks * GUIDES + (places.len() * bits).div_ceil(32);
        words.resize(origin + blocks * (GUIDES + bits) + 2, 0);
        for (block, records) in self.records.as_chunks().0.iter().enumerate() {
            let near = &self.layers[block * BLOCK_QUADS..][..BLOCK_QUADS + 1];
            let same =
                u8x32::from_slice(simd, &near[1..]).simd_eq(u8x32::from_slice(simd, &near[..32]));
            let (starts, before) = (!same.to_bitmask() as u32, (length * 4 + layers - 1) as u32);
            layers = self.starts.push_word(simd, layers, block, starts);

            let (low, high) = (starts & 0xffff, starts >> 16);
            let (guides, rest) = words[origin + block * (GUIDES + bits)..].split_at_mut(GUIDES);
            guides.copy_from_slice(&[before << 16 | low, (before + low.count_ones()) << 16 | high]);
            pack(records, bits, bytemuck::cast_slice_mut(rest));
        }
        words.truncate(origin + length);
        words.resize(origin + length + layers.div_ceil(4), 0);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words[origin + length..]);
        for (byte, &quad) in bytes.iter_mut().zip(self.starts.first(layers)) {
            *byte = self.layers[1 + usize::from(quad)];
        }
        bits as u8
    }
}

/// Two at a time, so each may have 28 bits. It may zero the eight bytes after them.
#[inline(always)]
fn pack(records: &[u32; BLOCK_QUADS], bits: usize, bytes: &mut [u8]) {
    let (mut at, mut pending, mut filled) = (0, 0, 0);
    for &[first, second] in records.as_chunks().0 {
        pending |= (u64::from(first) | u64::from(second) << bits) << filled;
        bytes[at..at + 8].copy_from_slice(&pending.to_le_bytes());
        filled += 2 * bits;
        (at, pending, filled) = (at + filled / 8, pending >> (filled & !7), filled % 8);
    }
}
