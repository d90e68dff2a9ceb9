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
    /// Whether grass, foliage and dry foliage follow a map. The others are fixed.
    pub mapped: [bool; 3],
    pub has_dark_grass: bool,
}

/// Of grass, foliage and dry foliage. Each runs from hot on the left to cold, and from wet at the top to dry.
#[derive(Default)]
pub(super) struct Colormaps([Option<Image>; 3]);

impl Colormaps {
    pub fn of(theme: &dyn Theme, warnings: &Warnings) -> Self {
        Self(["grass", "foliage", "dry_foliage"].map(|name| theme.colormap(name, warnings)))
    }

    /// `colors`, but for those that `climate` finds in a map.
    pub fn recolor(&self, colors: BiomeColors, climate: Climate) -> BiomeColors {
        let [grass, foliage, dry_foliage] = [0, 1, 2].map(|at| {
            self.0[at].as_ref().filter(|_| climate.mapped[at]).map(|map| climate.color_in(map))
        });
        BiomeColors {
            grass: grass.map_or(colors.grass, |grass| climate.darkened(grass)),
            foliage: foliage.unwrap_or(colors.foliage),
            dry_foliage: dry_foliage.unwrap_or(colors.dry_foliage),
            water: colors.water,
        }
    }
}

impl Climate {
    /// From 0 to 1 across a map.
    pub fn place(self) -> DVec2 {
        let [heat, rain] = [self.temperature, self.downfall].map(|x| f64::from(x).clamp(0.0, 1.0));
        1.0 - DVec2::new(heat, heat * rain)
    }

    pub fn darkened(self, grass: [u8; 3]) -> [u8; 3] {
        if self.has_dark_grass {
            [0, 1, 2].map(|i| grass[i].midpoint(DARK_GRASS[i]))
        } else {
            grass
        }
    }

    fn color_in(self, map: &Image) -> [u8; 3] {
        let place = self.place() * (map.extent() - 1).as_dvec2();
        let [red, green, blue, _] = map.texel(place.as_uvec2());
        [red, green, blue]
    }
}
