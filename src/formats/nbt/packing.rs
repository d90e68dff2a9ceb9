//! Palette indices in an array of longs.

/// How indices of up to 16 bits lie in an array of longs, the first in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) struct Packing {
    bits: usize,
    /// Whether an index may begin in one long and end in the next.
    spans: bool,
}

impl Packing {
    /// The narrowest packing of `count` indices into a palette of `entries` that fills this many `longs`.
    ///
    /// The length decides and not the file's version, as editors mix the layouts up and use more
    /// bits than needed.
    pub fn infer(entries: usize, count: usize, longs: usize) -> Option<Self> {
        let fewest = entries.next_power_of_two().ilog2().max(1) as usize;
        (fewest..=16)
            .flat_map(|bits| [false, true].map(|spans| Self { bits, spans }))
            .find(|packing| packing.longs_for(count) == longs)
    }

    /// Indices that follow each other without a gap. `None` if they are too wide.
    #[cfg(feature = "schematics")]
    pub fn spanning(bits: u32) -> Option<Self> {
        (bits <= 16).then_some(Self { bits: bits as usize, spans: true })
    }

    fn longs_for(self, count: usize) -> usize {
        if self.spans { (count * self.bits).div_ceil(64) } else { count.div_ceil(64 / self.bits) }
    }

    pub fn is_nibbles(self) -> bool {
        self.bits == 4
    }

    /// `longs` are big-endian. Indices past their end are zero.
    pub fn unpack<const COUNT: usize>(self, longs: &[[u8; 8]]) -> [u16; COUNT] {
        let (mut indices, longs) = ([0; COUNT], longs.iter().map(|&long| i64::from_be_bytes(long)));
        if self.spans {
            indices.iter_mut().zip(self.stream(longs)).for_each(|(index, own)| *index = own);
            return indices;
        }
        for (indices, mut long) in indices.chunks_mut(64 / self.bits).zip(longs) {
            for index in indices {
                (*index, long) = ((long & ((1 << self.bits) - 1)) as u16, long >> self.bits);
            }
        }
        indices
    }

    /// The indices of a packing that spans. Endless: those past the end of `longs` are zero.
    pub fn stream(self, longs: impl Iterator<Item = i64>) -> impl Iterator<Item = u16> {
        let mut longs = longs.map(|long| u128::from(long as u64));
        let (mut pending, mut available) = (0_u128, 0);
        std::iter::repeat_with(move || {
            if available < self.bits {
                pending |= longs.next().unwrap_or(0) << available;
                available += 64;
            }
            let index = (pending as u32 & ((1 << self.bits) - 1)) as u16;
            pending >>= self.bits & 31;
            available -= self.bits;
            index
        })
    }
}
