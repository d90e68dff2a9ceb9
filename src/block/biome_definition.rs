//! A biome as a data pack or a mod defines it.

use super::{BiomeColors, climate::Climate, vanilla};

const SWAMP_GRASS: [u8; 3] = [0x6a, 0x70, 0x39];

/// A colour that is `None` follows from the climate.
#[derive(Clone, Copy, Default)]
pub(crate) struct BiomeDefinition {
    pub temperature: f32,
    pub downfall: f32,
    pub grass: Option<[u8; 3]>,
    pub foliage: Option<[u8; 3]>,
    pub dry_foliage: Option<[u8; 3]>,
    pub water: Option<[u8; 3]>,
    pub grass_modifier: Option<GrassModifier>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GrassModifier {
    DarkForest,
    Swamp,
}

/// Of two definitions of one biome, the higher holds, whichever came first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Precedence {
    Mod,
    World,
    Host,
}

impl BiomeDefinition {
    /// Without a colour map, a colour is that of the game's biome with the nearest climate.
    pub(super) fn resolved(&self) -> (BiomeColors, Climate) {
        let Self { temperature, downfall, foliage, dry_foliage, water, grass_modifier, .. } = *self;
        let grass =
            (grass_modifier == Some(GrassModifier::Swamp)).then_some(SWAMP_GRASS).or(self.grass);
        let climate = Climate {
            temperature,
            downfall,
            mapped: [grass, foliage, dry_foliage].map(|own| own.is_none()),
            has_dark_grass: grass_modifier == Some(GrassModifier::DarkForest),
        };
        let distance = |other: &Climate| other.place().distance_squared(climate.place());
        let plain =
            vanilla::biomes().filter(|(.., own)| own.mapped == [true; 3] && !own.has_dark_grass);
        let nearest = plain.min_by(|(.., a), (.., b)| distance(a).total_cmp(&distance(b)));
        let like = nearest.map(|(_, colors, _)| colors).unwrap_or_default();
        let colors = BiomeColors {
            grass: climate.darkened(grass.unwrap_or(like.grass)),
            foliage: foliage.unwrap_or(like.foliage),
            dry_foliage: dry_foliage.unwrap_or(like.dry_foliage),
            water: water.unwrap_or(BiomeColors::default().water),
        };
        (colors, climate)
    }
}
