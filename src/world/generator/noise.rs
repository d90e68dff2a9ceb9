//! Randomness that depends only on the seed and the place.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{IVec2, IVec3};

/// Independent random numbers for each place and purpose.
#[derive(Clone, Copy)]
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(0).mixed(seed)
    }

    /// The sequence for one purpose.
    pub fn named(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |random, byte| random.mixed(byte.into()))
    }

    pub fn at(self, place: IVec2) -> Self {
        self.mixed(u64::from(place.x as u32) << 32 | u64::from(place.y as u32))
    }

    /// The next number below `limit`.
    pub fn below(&mut self, limit: i32) -> i32 {
        *self = self.mixed(1);
        (((self.0 >> 32) * limit as u64) >> 32) as i32
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.below(100) < chance
    }

    /// SplitMix64's finaliser. It is spelt out, as saves depend on every bit of it for good.
    fn mixed(self, value: u64) -> Self {
        let mut bits = (self.0 ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }
}

/// Smooth noise from −1 to 1.
pub(super) struct Noise(FastNoiseLite);

impl Noise {
    /// Its largest features are about `wavelength` blocks across.
    pub fn new(mut random: Random, wavelength: f32, octaves: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(random.below(1 << 30));
        noise.set_frequency(Some(wavelength.recip()));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        Self(noise)
    }

    pub fn flat(&self, at: IVec2) -> f32 {
        // Every seed's noise is zero at its origin, which would give them all the same spawn.
        let at = at.as_dvec2() + 7321.5;
        self.0.get_noise_2d(at.x, at.y)
    }

    pub fn solid(&self, at: IVec3) -> f32 {
        let at = at.as_dvec3();
        self.0.get_noise_3d(at.x, at.y, at.z)
    }
}

/// Eases from 0 at `low` to 1 at `high`.
pub(super) fn ramp(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
