//! The table that gives every biome an id and its colours.

use rustc_hash::FxHashMap;

use super::{
    BiomeColors, BiomeDefinition, BiomeId, Blocks, Precedence,
    climate::{Climate, Colormaps},
    state::namespaced,
};

pub(super) struct Biomes {
    ids: FxHashMap<String, BiomeId>,
    pub colors: Vec<BiomeColors>,
    /// Of the biomes that follow a theme's colour maps, with the colours that they have without one.
    pub climates: FxHashMap<BiomeId, (BiomeColors, Climate)>,
    /// Who has defined each biome that is not as it is built in.
    pub defined_by: FxHashMap<BiomeId, Precedence>,
    maps: Colormaps,
}

impl Default for Biomes {
    fn default() -> Self {
        let ids = [(namespaced("plains"), BiomeId::default())].into_iter().collect();
        Self {
            ids,
            colors: vec![BiomeColors::default()],
            climates: FxHashMap::default(),
            defined_by: FxHashMap::default(),
            maps: Colormaps::default(),
        }
    }
}

impl Biomes {
    pub fn recolor(&mut self, maps: Colormaps) {
        for (id, &(colors, climate)) in &self.climates {
            self.colors[usize::from(id.0)] = maps.recolor(colors, climate);
        }
        self.maps = maps;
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

impl Blocks {
    /// The id of the biome `name`. One that was not defined has the default colours.
    pub fn biome(&self, name: &str) -> BiomeId {
        self.biomes().write().intern(name).unwrap_or_else(|| {
            self.warnings().push("there are more than 65,536 biomes; the rest look like plains");
            BiomeId::default()
        })
    }

    /// As [`biome`](Self::biome), with a warning if it is new.
    #[cfg(feature = "minecraft")]
    pub(crate) fn saved_biome(&self, name: &str) -> BiomeId {
        let name = namespaced(name);
        let known = self.biomes().read().ids.get(&name).copied();
        known.unwrap_or_else(|| {
            self.warnings().push(format_args!("unknown biome {name} has the colours of plains"));
            self.biome(&name)
        })
    }

    /// The namespaced name of a biome.
    pub fn biome_name(&self, id: BiomeId) -> String {
        self.biomes().read().name(id).into()
    }

    /// Adds a biome, or gives the one of that name new colours. No pack changes them.
    pub fn define_biome(&self, name: &str, colors: BiomeColors) -> BiomeId {
        let known = self.biomes().read().colors.len();
        let id = self.biome(name);
        let mut biomes = self.biomes().write();
        biomes.climates.remove(&id);
        biomes.defined_by.insert(id, Precedence::Host);
        let former = std::mem::replace(&mut biomes.colors[usize::from(id.0)], colors);
        if usize::from(id.0) < known && former != colors {
            self.restyle();
        }
        id
    }

    /// Adds biomes that files define, or changes those of their names.
    #[cfg_attr(
        not(any(feature = "minecraft", feature = "packs", feature = "saves")),
        expect(dead_code)
    )]
    pub(crate) fn import_biomes<'a>(
        &self,
        definitions: impl IntoIterator<Item = (&'a String, &'a BiomeDefinition)>,
        precedence: Precedence,
    ) {
        let biomes = &mut *self.biomes().write();
        let before = biomes.colors.clone();
        for (name, definition) in definitions {
            let is_open = |id: &BiomeId, biomes: &Biomes| {
                biomes.defined_by.get(id).is_none_or(|own| *own <= precedence)
            };
            let Some(id) = biomes.intern(name).filter(|id| is_open(id, biomes)) else { continue };
            let (colors, climate) = definition.resolved();
            biomes.defined_by.insert(id, precedence);
            biomes.climates.insert(id, (colors, climate));
            biomes.colors[usize::from(id.0)] = biomes.maps.recolor(colors, climate);
        }
        if !biomes.colors.starts_with(&before) {
            self.restyle();
        }
    }

    /// The colours of a biome that its world has defined, and that a save of it therefore has to hold.
    #[cfg(feature = "saves")]
    pub(crate) fn colors_from_world(&self, id: BiomeId) -> Option<BiomeColors> {
        let biomes = self.biomes().read();
        let (colors, _) = biomes.climates.get(&id)?;
        (biomes.defined_by.get(&id) == Some(&Precedence::World)).then_some(*colors)
    }

    /// The colours of a biome that a mod, a world or the host has defined.
    #[cfg(feature = "published")]
    pub(crate) fn defined_colors(&self, id: BiomeId) -> Option<BiomeColors> {
        let biomes = self.biomes().read();
        biomes.defined_by.contains_key(&id).then(|| biomes.colors[usize::from(id.0)])
    }

    /// Replaces `colors` with those of every biome, by id.
    pub(crate) fn copy_biome_colors(&self, colors: &mut Vec<BiomeColors>) {
        colors.clone_from(&self.biomes().read().colors);
    }
}
