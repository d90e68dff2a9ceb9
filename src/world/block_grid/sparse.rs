//! The cells of a section that are not its background: a mask of them, over their packed indices.

use std::ops::Range;

use super::Plane;
use crate::cpu::{Cpu, compiled_for, set_bits};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Sparse {
    /// A bit for each word of a plane that has an exception. Only those words have a mask.
    occupied: u64,
    masks: Box<[u64]>,
    /// For each mask, the exceptions in those before it.
    before: Box<[u16]>,
    /// The exceptions' indices, in planes of `stride` words.
    planes: Box<[u64]>,
    stride: usize,
}

impl Sparse {
    /// The `exceptions` of `planes`, of which there is at least one, if they take less than `limit` bytes.
    pub fn within(
        cpu: impl Cpu,
        limit: usize,
        exceptions: &Plane,
        planes: &[Plane],
    ) -> Option<Self> {
        compiled_for!(cpu, {
            let occupied =
                exceptions.iter().rfold(0, |occupied, &mask| occupied << 1 | u64::from(mask != 0));
            let words = || set_bits(occupied).map(|word| word as usize);
            let stride =
                exceptions.iter().map(|mask| mask.count_ones()).sum::<u32>().div_ceil(64) as usize;
            if Self::bytes_of(occupied.count_ones() as usize, planes.len() * stride) >= limit {
                return None;
            }
            let masks: Box<[u64]> = words().map(|word| exceptions[word]).collect();
            let count = |sum: &mut u16, mask: &u64| {
                Some(std::mem::replace(sum, *sum + mask.count_ones() as u16))
            };
            let before: Box<[u16]> = masks.iter().scan(0, count).collect();
            let mut packed = Vec::with_capacity(planes.len() * stride);
            for plane in planes {
                let mut stream = [0; 65];
                for (word, &first) in words().zip(&before) {
                    let moved =
                        u128::from(cpu.extract(plane[word], exceptions[word])) << (first % 64);
                    stream[usize::from(first / 64)] |= moved as u64;
                    stream[usize::from(first / 64) + 1] = (moved >> 64) as u64;
                }
                packed.extend(&stream[..stride]);
            }
            Some(Self { occupied, masks, before, planes: packed.into(), stride })
        })
    }

    /// The packed planes, and the words in each.
    #[inline]
    pub fn planes(&self) -> (&[u64], usize) {
        (&self.planes, self.stride)
    }

    /// `None` for the background.
    #[inline]
    pub fn index(&self, word: usize, bit: u32) -> Option<usize> {
        let slot = rank(self.occupied, word as u32)?;
        let place = usize::from(self.before[slot]) + rank(self.masks[slot], bit)?;
        let (mut index, mut bit, mut at) = (0, 0, place / 64);
        while let Some(word) = self.planes.get(at) {
            (index, bit, at) =
                (index | (word >> (place % 64) & 1) << bit, bit + 1, at + self.stride);
        }
        Some(index as usize)
    }

    /// The packed words that hold the exceptions of `words`.
    #[inline(always)]
    pub fn packed_span(&self, words: &Range<usize>) -> Range<usize> {
        let before = |word| {
            self.before.get(self.masks_below(word)).map_or(self.stride * 64, |&count| count.into())
        };
        before(words.start) / 64..before(words.end).div_ceil(64)
    }

    /// Moves the packed bits at the start of `plane` out to the exceptions of `words`, and puts
    /// `background` between them. It goes backwards, so no bit is overwritten before it is read.
    #[inline(always)]
    pub fn spread(&self, cpu: impl Cpu, plane: &mut Plane, background: bool, words: Range<usize>) {
        let (fill, mut slot) = (u64::from(background).wrapping_neg(), self.masks_below(words.end));
        let last = self.masks.len().min(self.before.len()) - 1;
        for word in words.rev() {
            let has_mask = self.occupied >> (word % 64) & 1;
            slot -= has_mask as usize;
            let mask = self.masks[slot.min(last)] & has_mask.wrapping_neg();
            let first = usize::from(self.before[slot.min(last)]);
            let pair =
                u128::from(plane[(first / 64 + 1) % 64]) << 64 | u128::from(plane[first / 64 % 64]);
            plane[word % 64] = cpu.deposit((pair >> (first % 64)) as u64 ^ fill, mask) ^ fill;
        }
    }

    #[inline(always)]
    fn masks_below(&self, word: usize) -> usize {
        (self.occupied & !u64::MAX.unbounded_shl(word as u32)).count_ones() as usize
    }

    pub fn bytes(&self) -> usize {
        Self::bytes_of(self.masks.len(), self.planes.len())
    }

    fn bytes_of(masks: usize, packed_words: usize) -> usize {
        size_of::<Self>()
            + masks * (size_of::<u64>() + size_of::<u16>())
            + packed_words * size_of::<u64>()
    }
}

/// The ones below bit `place`, if that is a one.
#[inline]
fn rank(bits: u64, place: u32) -> Option<usize> {
    (bits >> place & 1 == 1).then(|| (bits & !(u64::MAX << place)).count_ones() as usize)
}
