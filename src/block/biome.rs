//! Biomes, which to a renderer are only colours.

use super::Tint;

/// Names a biome in one [`Blocks`](super::Blocks) table. The default is a temperate plain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BiomeId(pub(crate) u16);

/// The sRGB colours that a biome gives to tinted blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BiomeColors {
    /// For [`Tint::Grass`].
    pub grass: [u8; 3],
    /// For [`Tint::Foliage`].
    pub foliage: [u8; 3],
    /// For [`Tint::DryFoliage`].
    pub dry_foliage: [u8; 3],
    /// For [`Tint::Water`].
    pub water: [u8; 3],
}

impl Default for BiomeColors {
    fn default() -> Self {
        Self {
            grass: [0x91, 0xbd, 0x59],
            foliage: [0x77, 0xab, 0x2f],
            dry_foliage: [0xa3, 0x6d, 0x46],
            water: [0x3f, 0x76, 0xe4],
        }
    }
}

impl BiomeColors {
    #[inline]
    pub(crate) fn of(&self, tint: Tint) -> [u8; 3] {
        match tint {
            Tint::Grass => self.grass,
            Tint::Foliage => self.foliage,
            Tint::DryFoliage => self.dry_foliage,
            Tint::Water => self.water,
            Tint::Fixed(color) => color,
        }
    }
}
