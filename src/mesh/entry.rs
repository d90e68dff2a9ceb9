//! The packed encoding's table of entries: each distinct material, size and shading, once.
//!
//! ```text
//! first word   | 31..24: material | 23: is merged | 22: splits 1–3 | 21: is block light | 20..16: least light |
//!              |   15..0: a nibble for each corner, its occlusion above its light over the least |
//! second word  | a byte for each corner, its whole levels of block light above those of sky light |
//! ```
//!
//! One word serves a quad that has only one kind of light, since that changes little from corner to
//! corner. Any other has a least light of 31 and a second word, and its nibbles hold the half levels.
//!
//! A merged quad is even along the way that it was merged. So corners 0 and 2 give all its shading,
//! and the nibbles of 1 and 3 hold its width and its height, less one.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{bit_list::BitList, quad::Quad, shading::splits_odd};

const LONG: u32 = 31 << 16;
const LANES: usize = 32;

/// All that an entry says: a shading, whose four spare nibbles hold the width less one, the
/// height less one, and the material's number.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Key(u64);

/// The memory that making a table reuses. Each step is a loop of its own, and none branches on
/// whether an entry is new: that cannot be predicted.
#[derive(Default)]
pub(super) struct EntryTable {
    /// By hash: the first quad with some key.
    slots: Vec<u16>,
    /// By quad: the first with its key.
    firsts: Vec<u16>,
    is_first: Vec<u8>,
    distinct: BitList,
    /// By first quad: the word of its entry.
    words: Vec<u16>,
}

impl EntryTable {
    /// Appends the entries of quads with these `keys`, of which there are at most 2¹³.
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, keys: &[Key], table: &mut Vec<u32>) {
        self.find_firsts(keys);
        let distinct = self.distinct.matching(simd, self.is_first.as_chunks().0, 1, 1);
        let (start, mut length) = (table.len(), 0);
        table.resize(start + distinct.len() * 2, 0);
        self.words.resize(keys.len(), 0);
        let (room, words) = (&mut table[start..], &mut self.words[..]);
        let [mut lows, mut highs] = [[0; LANES]; 2];
        for quads in distinct.chunks(LANES) {
            for (lane, &quad) in quads.iter().enumerate() {
                let Key(key) = keys[usize::from(quad)];
                (lows[lane], highs[lane]) = (key as u32, (key >> 32) as u32);
            }
            // Side by side, so that the compiler makes many at once.
            for lane in 0..LANES {
                [lows[lane], highs[lane]] = entry(lows[lane], highs[lane]);
            }
            for (lane, &quad) in quads.iter().enumerate() {
                let entry = [lows[lane], highs[lane]];
                room[length..length + 2].copy_from_slice(&entry);
                words[usize::from(quad)] = length as u16;
                length += 1 + usize::from(entry[0] & LONG == LONG);
            }
        }
        table.truncate(start + length);
    }

    /// For each quad, where its entry starts in the table that was last written.
    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = u16> {
        let words = &self.words[..];
        self.firsts.iter().map(|&first| words[usize::from(first)])
    }

    #[inline(always)]
    fn find_firsts(&mut self, keys: &[Key]) {
        let size = (keys.len() * 4).next_power_of_two();
        self.slots.clear();
        self.slots.resize(size, u16::MAX);
        self.firsts.clear();
        self.firsts.extend(
            keys.iter().map(|&Key(key)| {
                ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
            }),
        );
        self.is_first.clear();
        self.is_first.resize(keys.len().next_multiple_of(LANES), 0);
        let (slots, flags) = (&mut self.slots[..size], &mut self.is_first[..keys.len()]);
        for (quad, first) in self.firsts[..keys.len()].iter_mut().enumerate() {
            let mut slot = usize::from(*first);
            *first = loop {
                slot &= size - 1;
                // A vacant slot gives the quad itself.
                let other = slots[slot].min(quad as u16);
                if keys[usize::from(other)] == keys[quad] {
                    break other;
                }
                slot += 1;
            };
            slots[slot] = *first;
            flags[quad] = u8::from(*first == quad as u16);
        }
    }
}

impl Key {
    #[inline(always)]
    pub fn of(quad: &Quad, material: u8) -> Self {
        // Each product puts a copy of the second nibble 16 bits above the first.
        let size = (u64::from(quad.patch.size_less_one()) * 0x0010_1000) & 0xf000_f000;
        let material = (u64::from(material) * 0x0100_1000) & 0xf000_f000;
        Self(quad.shading.0 | size | material << 32)
    }
}

/// Both words, whether or not the second is needed, from the halves of a [`Key`].
#[inline(always)]
fn entry(low: u32, high: u32) -> [u32; 2] {
    let (size, material) = (low >> 8 & 0xf0 | low >> 28 << 12, high >> 28 << 4 | high >> 12 & 15);
    let corners = [low & 0xfff, low >> 16 & 0xfff, high & 0xfff, high >> 16 & 0xfff];

    let (mut any, mut least) = (0, u32::MAX);
    for corner in corners {
        (any, least) = (any | corner, least.min((corner | corner >> 5) & 31));
    }
    let (mut occlusion, mut excesses, mut spread, mut halves, mut levels) = (0, 0, 0, 0, 0);
    for (index, corner) in corners.into_iter().enumerate() {
        let excess = ((corner | corner >> 5) & 31) - least;
        spread |= excess;
        occlusion |= corner >> 10 << 2 << (4 * index);
        excesses |= excess << (4 * index);
        halves |= (corner & 1 | corner >> 4 & 2) << (4 * index);
        levels |= (corner >> 1 & 15 | corner >> 2 & 0xf0) << (8 * index);
    }
    let (has_sky, has_block) = (any & 31 != 0, any >> 5 & 31 != 0);
    let short = u32::from(!has_sky) << 21 | least << 16 | excesses;
    let is_long = (has_sky & has_block) | (spread > 3);
    let shading = occlusion | if is_long { LONG | halves } else { short };
    let single = u32::from(splits_odd(corners)) << 22 | shading;
    let merged = 1 << 23 | shading & !0xf0f0 | size;
    [material << 24 | if size == 0 { single } else { merged }, levels]
}
