//! Repeatable randomness: a sequence, and fields that tile.

use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::tile::{SIZE, texels};

#[derive(Clone)]
pub(super) struct Random(SplitMix64);

impl Random {
    pub fn from_name(name: &str) -> Self {
        name.bytes()
            .fold(Self(SplitMix64::seed_from_u64(0)), |random, byte| random.fork(byte.into()))
    }

    /// An independent sequence for each `key`. This one does not advance.
    pub fn fork(&self, key: i32) -> Self {
        let seed = u64::from_le_bytes(self.0.state()) ^ u64::from(key.cast_unsigned());
        Self(SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64()))
    }

    /// Uniform in `0.0..1.0`.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.unit() * (high - low + 1) as f32) as i32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }

    /// `count` texels spread evenly but irregularly over a repeating tile.
    pub fn scatter(&mut self, count: i32) -> Vec<[i32; 2]> {
        // Mitchell's best candidate: of a few tries, keep the one farthest from the points so far.
        const TRIES: usize = 6;
        let mut points: Vec<[i32; 2]> = Vec::new();
        for _ in 0..count {
            let best = (0..TRIES)
                .map(|_| [self.between(0, SIZE - 1), self.between(0, SIZE - 1)])
                .max_by_key(|&new| points.iter().map(|&old| distance_squared(old, new)).min());
            points.extend(best);
        }
        points
    }
}

/// Measured the short way round a repeating tile.
fn distance_squared(from: [i32; 2], to: [i32; 2]) -> i32 {
    let along = |axis: usize| (to[axis] - from[axis] + SIZE / 2).rem_euclid(SIZE) - SIZE / 2;
    along(0).pow(2) + along(1).pow(2)
}

/// A value at every texel of the plane, repeating with the tile.
pub(super) struct Field<T>([[T; SIZE as usize]; SIZE as usize]);

impl<T: Copy> Field<T> {
    pub fn from_fn(mut value: impl FnMut(i32, i32) -> T) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| value(x as i32, y as i32))))
    }

    pub fn at(&self, x: i32, y: i32) -> T {
        self.0[y.rem_euclid(SIZE) as usize][x.rem_euclid(SIZE) as usize]
    }

    pub fn set(&mut self, x: i32, y: i32, value: T) {
        self.0[y.rem_euclid(SIZE) as usize][x.rem_euclid(SIZE) as usize] = value;
    }
}

impl Field<f32> {
    /// Value noise in about -1..=1, of mean zero so that a texture keeps its recipe's colour. The
    /// sides of `cell` must divide the tile's. As `phase` goes from 0 to 1, every lattice point
    /// swings through its range and back.
    pub fn noise(random: &mut Random, cell: [i32; 2], phase: f32) -> Self {
        let lattice = Self::from_fn(|_, _| ((random.unit() + phase).fract() * 4.0 - 2.0).abs());
        let [width, height] = cell;
        let blend = |from: f32, to: f32, offset: i32, span: i32| {
            from + (to - from) * offset as f32 / span as f32
        };
        let raw = Self::from_fn(|x, y| {
            let (left, top) = (x - x % width, y - y % height);
            let row = |y| blend(lattice.at(left, y), lattice.at(left + width, y), x - left, width);
            blend(row(top), row(top + height), y - top, height)
        });
        let mean = texels().map(|[x, y]| raw.at(x, y)).sum::<f32>() / (SIZE * SIZE) as f32;
        Self::from_fn(|x, y| raw.at(x, y) - mean)
    }
}

impl Field<usize> {
    /// The Voronoi diagram of `sites`: the index of the nearest.
    pub fn nearest(sites: &[[i32; 2]]) -> Self {
        Self::from_fn(|x, y| {
            (0..sites.len())
                .min_by_key(|&site| distance_squared(sites[site], [x, y]))
                .unwrap_or_default()
        })
    }
}
