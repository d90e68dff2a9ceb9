//! Biomes, which to a renderer are only colours.

use rustc_hash::FxHashMap;

use super::{
    Tint,
    climate::{Climate, Colormaps},
    state::namespaced,
};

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

pub(super) struct Biomes {
    ids: FxHashMap<String, BiomeId>,
    pub colors: Vec<BiomeColors>,
    /// Of the biomes that follow a theme's colour maps, with the colours that they have without one.
    pub climates: FxHashMap<BiomeId, (BiomeColors, Climate)>,
}

impl Default for Biomes {
    fn default() -> Self {
        let ids = [(namespaced("plains"), BiomeId::default())].into_iter().collect();
        Self { ids, colors: vec![BiomeColors::default()], climates: FxHashMap::default() }
    }
}

impl Biomes {
    pub fn recolor(&mut self, maps: &Colormaps) {
        for (id, &(colors, climate)) in &self.climates {
            self.colors[usize::from(id.0)] = maps.recolor(colors, climate);
        }
    }

    /// An id that was never given out is the default biome's.
    pub fn name(&self, id: BiomeId) -> &str {
        self.ids.iter().find(|(_, own)| **own == id).map_or("minecraft:plains", |(name, _)| name)
    }

    /// The id of `name`, which starts with the default colours. `None` once the ids are used up.
    pub fn intern(&mut self, name: &str) -> Option<BiomeId> {
        let name = namespaced(name);
        if let Some(&id) = self.ids.get(&name) {
            return Some(id);
        }
        let id = BiomeId(self.colors.len().try_into().ok()?);
        self.colors.push(BiomeColors::default());
        self.ids.insert(name, id);
        Some(id)
    }
}
