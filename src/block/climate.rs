//! Where a biome finds its colours in a theme's colour maps.

use glam::DVec2;

use super::{BiomeColors, theme::Theme};
use crate::{Image, error::Warnings};

/// What a dark forest's grass is mixed with, half and half.
const DARK_GRASS: [u8; 3] = [0x28, 0x34, 0x0a];

#[derive(Clone, Copy)]
pub(super) struct Climate {
    pub temperature: f32,
    pub downfall: f32,
    /// The colours that follow a map, apart by spaces. The others are fixed.
    pub mapped: &'static str,
}

/// Each runs from hot on the left to cold, and from wet at the top to dry.
#[derive(Default)]
pub(super) struct Colormaps {
    grass: Option<Image>,
    foliage: Option<Image>,
    dry_foliage: Option<Image>,
}

impl Colormaps {
    pub fn of(theme: &dyn Theme, warnings: &Warnings) -> Self {
        let [grass, foliage, dry_foliage] =
            ["grass", "foliage", "dry_foliage"].map(|name| theme.colormap(name, warnings));
        Self { grass, foliage, dry_foliage }
    }

    /// `colors`, but for those that `climate` finds in a map.
    pub fn recolor(&self, colors: BiomeColors, climate: Climate) -> BiomeColors {
        let look_up = |term, map: &Option<Image>| {
            let is_mapped = climate.mapped.split(' ').any(|mapped| mapped == term);
            map.as_ref().filter(|_| is_mapped).map(|map| climate.color_in(map))
        };
        let darken = |color: [u8; 3]| [0, 1, 2].map(|i| color[i].midpoint(DARK_GRASS[i]));
        let dark_grass = look_up("dark_grass", &self.grass).map(darken);
        BiomeColors {
            grass: look_up("grass", &self.grass).or(dark_grass).unwrap_or(colors.grass),
            foliage: look_up("foliage", &self.foliage).unwrap_or(colors.foliage),
            dry_foliage: look_up("dry_foliage", &self.dry_foliage).unwrap_or(colors.dry_foliage),
            water: colors.water,
        }
    }
}

impl Climate {
    fn color_in(self, map: &Image) -> [u8; 3] {
        let [heat, rain] = [self.temperature, self.downfall].map(|x| f64::from(x).clamp(0.0, 1.0));
        let place = (1.0 - DVec2::new(heat, heat * rain)) * (map.extent() - 1).as_dvec2();
        let [red, green, blue, _] = map.texel(place.as_uvec2());
        [red, green, blue]
    }
}
