//! The cells of a section that are not its background: a mask of them, over their packed indices.

use std::ops::Range;

use fearless_simd::Simd;

use super::Plane;
use crate::bits::{deposit, extract, set_bits};

/// So many words can be read from anywhere in the planes.
pub(super) const VECTOR_WORDS: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Sparse {
    /// A bit for each word of a plane that has an exception. Only those words have a mask.
    occupied: u64,
    /// In one allocation: the exceptions' indices, in planes of `stride` words; the masks; and for
    /// each mask a `u16` that counts the exceptions in those before it.
    words: Box<[u64]>,
    stride: u16,
    first_mask: u16,
    first_count: u16,
}

impl Sparse {
    /// The `exceptions` of `planes`, of which there is at least one, if they take less than `limit` bytes.
    #[inline(always)]
    pub fn within(
        simd: impl Simd,
        limit: usize,
        exceptions: &Plane,
        planes: &[Plane],
    ) -> Option<Self> {
        let occupied =
            exceptions.iter().rfold(0, |occupied, &mask| occupied << 1 | u64::from(mask != 0));
        let words = || set_bits(occupied).map(|word| word as usize);
        let stride =
            exceptions.iter().map(|mask| mask.count_ones()).sum::<u32>().div_ceil(64) as usize;
        let (first_mask, masks) = (planes.len() * stride, occupied.count_ones() as usize);
        let length = first_mask + (masks + masks.div_ceil(4)).max(VECTOR_WORDS - 1);
        if length * size_of::<u64>() >= limit {
            return None;
        }
        let (mut packed, mut before, mut count) = (Vec::with_capacity(length), [0_u16; 64], 0);
        for (word, before) in words().zip(&mut before) {
            *before = count;
            count += exceptions[word].count_ones() as u16;
        }
        for plane in planes {
            let mut stream = [0; 65];
            for (word, &first) in words().zip(&before) {
                let moved =
                    u128::from(extract(simd, plane[word], exceptions[word])) << (first % 64);
                stream[usize::from(first / 64)] |= moved as u64;
                stream[usize::from(first / 64) + 1] = (moved >> 64) as u64;
            }
            packed.extend(&stream[..stride]);
        }
        packed.extend(words().map(|word| exceptions[word]));
        packed.extend(&bytemuck::cast::<_, [u64; 16]>(before)[..length - first_mask - masks]);
        let [stride, first_mask, first_count] =
            [stride, first_mask, first_mask + masks].map(|at| at as u16);
        Some(Self { occupied, words: packed.into(), stride, first_mask, first_count })
    }

    /// The packed planes, and the words in each.
    #[inline]
    pub fn planes(&self) -> (&[u64], usize) {
        (&self.words[..self.first_mask.into()], self.stride.into())
    }

    /// All that it holds on the heap.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Each word of a plane that has exceptions, with their mask.
    #[inline(always)]
    pub fn exceptions(&self) -> impl Iterator<Item = (u32, u64)> {
        set_bits(self.occupied).zip(self.masks().iter().copied())
    }

    #[inline(always)]
    fn masks(&self) -> &[u64] {
        &self.words[self.first_mask.into()..self.first_count.into()]
    }

    #[inline(always)]
    fn before(&self) -> &[u16] {
        &bytemuck::cast_slice(&self.words[self.first_count.into()..])[..self.masks().len()]
    }

    /// `None` for the background.
    #[inline]
    pub fn index(&self, word: usize, bit: u32) -> Option<usize> {
        let slot = rank(self.occupied, word as u32)?;
        let place = usize::from(self.before()[slot]) + rank(self.masks()[slot], bit)?;
        let (mut index, mut bit, mut at) = (0, 0, place / 64);
        let (planes, stride) = self.planes();
        while let Some(word) = planes.get(at) {
            (index, bit, at) = (index | (word >> (place % 64) & 1) << bit, bit + 1, at + stride);
        }
        Some(index as usize)
    }

    /// The packed words that hold the exceptions of `words`.
    #[inline(always)]
    pub fn packed_span(&self, words: &Range<usize>) -> Range<usize> {
        let before = |word| {
            self.before()
                .get(self.masks_below(word))
                .map_or(usize::from(self.stride) * 64, |&count| count.into())
        };
        before(words.start) / 64..before(words.end).div_ceil(64)
    }

    /// Moves the packed bits at the start of `plane` out to the exceptions of the words that are
    /// `wanted`, and puts `background` between them.
    #[inline(always)]
    pub fn spread(&self, simd: impl Simd, plane: &mut Plane, background: bool, wanted: u64) {
        let fill = u64::from(background).wrapping_neg();
        let (masks, before, packed) = (self.masks(), self.before(), *plane);
        *plane = [fill; 64];
        for word in set_bits(self.occupied & wanted) {
            let slot = self.masks_below(word as usize);
            let (first, at) = (before[slot], usize::from(before[slot] / 64));
            let pair = u128::from(packed[(at + 1) % 64]) << 64 | u128::from(packed[at % 64]);
            let bits = (pair >> (first % 64)) as u64 ^ fill;
            plane[word as usize] = deposit(simd, bits, masks[slot]) ^ fill;
        }
    }

    #[inline(always)]
    fn masks_below(&self, word: usize) -> usize {
        (self.occupied & below(word)).count_ones() as usize
    }
}

#[inline(always)]
fn below(place: usize) -> u64 {
    !u64::MAX.unbounded_shl(place as u32)
}

/// The ones below bit `place`, if that is a one.
#[inline]
fn rank(bits: u64, place: u32) -> Option<usize> {
    (bits >> place & 1 == 1).then(|| (bits & !(u64::MAX << place)).count_ones() as usize)
}
