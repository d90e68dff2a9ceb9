//! Random numbers that depend only on a seed and a place.

use std::ops::Range;

/// SplitMix64.
pub struct Dice(u64);

impl Dice {
    pub fn at(seed: u64, place: [i32; 2]) -> Self {
        Self(place.into_iter().fold(seed, |state, part| Self(state).next() ^ part as u64))
    }

    pub fn within(&mut self, range: Range<f64>) -> f64 {
        let share = (self.next() >> 11) as f64 / (1u64 << 53) as f64;
        range.start + (range.end - range.start) * share
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0.0..count as f64) as usize
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
