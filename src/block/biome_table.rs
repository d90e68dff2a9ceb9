//! The table that gives every biome an id and its colours.

use rustc_hash::FxHashMap;

use super::{
    BiomeColors, BiomeId,
    climate::{Climate, Colormaps},
    state::namespaced,
};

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
