//! What any processor can do.

use super::{Cpu, set_bits};

/// For each byte, its bits in bytes of their own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8] |= ((index as u64 / 8) >> (index % 8) & 1) << (index % 8 * 8);
        index += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    fn deposit(self, bits: u64, mask: u64) -> u64 {
        match bits {
            0 => 0,
            u64::MAX => mask,
            _ => (0..)
                .zip(set_bits(mask))
                .fold(0, |word, (from, to)| word | (bits >> from & 1) << to),
        }
    }

    #[inline]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        (0..).zip(set_bits(mask)).fold(0, |word, (to, from)| word | (bits >> from & 1) << to)
    }

    #[inline(always)]
    fn bit_of_each(self, [a, b, c]: [&[u64; 3]; 3], place: u32) -> u32 {
        let three =
            |[a, b, c]: &[u64; 3]| a >> place & 1 | (b >> place & 1) << 1 | (c >> place & 1) << 2;
        (three(a) | three(b) << 3 | three(c) << 6) as u32
    }

    #[inline(always)]
    fn interleave(self, even: u64, odd: u64) -> [u8; 16] {
        std::array::from_fn(|index| [even, odd][index % 2].to_le_bytes()[index / 2])
    }

    #[inline(always)]
    fn shift_in(self, bytes: [u8; 32], bits: u32) -> [u8; 32] {
        let mut words: [u64; 4] = bytemuck::cast(bytes);
        for (word, byte) in words.iter_mut().zip(bits.to_le_bytes()) {
            *word = *word * 2 + SPREAD[usize::from(byte)];
        }
        bytemuck::cast(words)
    }

    #[inline(always)]
    fn prefetch(self, _: &[u64]) {}

    #[inline(always)]
    fn nibble_sums(self, bytes: [u8; 16], picks: [u8; 16]) -> [u16; 8] {
        let mut sums = [0; 8];
        for (index, pick) in picks.into_iter().enumerate() {
            let byte = u16::from(bytes[usize::from(pick % 16)]);
            sums[index / 4] += byte & 15;
            sums[index / 4 + 4] += byte >> 4;
        }
        sums
    }
}
