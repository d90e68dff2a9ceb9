//! The cells of a section that are not its background: a mask of them, over their packed indices.

use std::ops::Range;

use super::Plane;
use crate::cpu::{Cpu, set_bits, with_best_cpu};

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
    pub fn within(limit: usize, exceptions: &Plane, planes: &[Plane]) -> Option<Self> {
        with_best_cpu!(|cpu| {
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
        let bits = self.planes.iter().skip(place / 64).step_by(self.stride).enumerate();
        Some(
            bits.fold(0, |index, (plane, word)| {
                index | ((word >> (place % 64) & 1) as usize) << plane
            }),
        )
    }

    /// A plane, right within `words`, that has the bits of `packed` at the exceptions, and
    /// `background` elsewhere. Past its end, `packed` counts as zeros.
    pub fn spread(&self, packed: &[u64], background: bool, words: Range<usize>) -> Plane {
        let (fill, mut stream) = (u64::from(background).wrapping_neg(), [0; 65]);
        stream[..packed.len()].copy_from_slice(packed);
        let skipped = self.occupied & !(u64::MAX << words.start);
        let wanted = (self.occupied ^ skipped) & u64::MAX >> (64 - words.end);
        let mut plane = [fill; 64];
        with_best_cpu!(|cpu| {
            let slot = skipped.count_ones() as usize;
            for (word, (&mask, &first)) in
                set_bits(wanted).zip(self.masks[slot..].iter().zip(&self.before[slot..]))
            {
                let at = usize::from(first / 64 % 64);
                let pair = u128::from(stream[at + 1]) << 64 | u128::from(stream[at]);
                plane[word as usize % 64] =
                    cpu.deposit((pair >> (first % 64)) as u64, mask) | fill & !mask;
            }
        });
        plane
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
