//! The operations that each instruction set provides.

/// An instruction set. All give the same results.
pub(crate) trait Cpu: Copy {
    /// Calls `work`, compiled for this set. Only what is inlined into it gains.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
    /// Moves the low bits of `bits` to where `mask` has ones.
    fn deposit(self, bits: u64, mask: u64) -> u64;
    /// The reverse of [`deposit`](Self::deposit).
    fn extract(self, bits: u64, mask: u64) -> u64;
    /// Bit `place` of nine words, the first word's lowest.
    fn bit_of_each(self, words: [&[u64; 3]; 3], place: u32) -> u32;
    /// The bytes of two words in turn, from the lowest.
    fn interleave(self, even: u64, odd: u64) -> [u8; 16];
    /// Doubles each of `bytes`, which are below 128, and adds its bit of `bits`.
    fn shift_in(self, bytes: [u8; 32], bits: u32) -> [u8; 32];
    /// A hint that `data` is about to be read.
    fn prefetch(self, data: &[u64]);
    /// Picks four sets of four `bytes`, by indices below 16. Gives the sum of each set's low
    /// nibbles, and then that of each set's high ones.
    fn nibble_sums(self, bytes: [u8; 16], picks: [u8; 16]) -> [u16; 8];
}
