//! Random numbers that depend only on a seed and a place.

use std::ops::Range;

use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

pub struct Random(SplitMix64);

impl Random {
    pub fn at(seed: u64, place: [i32; 2]) -> Self {
        let mix = |state, part| SplitMix64::seed_from_u64(state).next_u64() ^ part as u64;
        Self(SplitMix64::seed_from_u64(place.into_iter().fold(seed, mix)))
    }

    pub fn within(&mut self, range: Range<f64>) -> f64 {
        let share = (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        range.start + (range.end - range.start) * share
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0.0..count as f64) as usize
    }
}
