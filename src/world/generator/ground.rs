//! Rock, soil and sea.

use std::ops::Range;

use glam::IVec3;

use super::{
    canvas::{Canvas, FLOOR},
    land::{Biome, SEA_LEVEL, Site, Sites, TREE_LINE},
    noise::Random,
    palette::Material::{self, *},
};
use crate::world::position::points;

const SNOW_LINE: i32 = 136;

pub(super) fn lay(canvas: &mut Canvas, sites: &Sites, random: Random) {
    let random = random.named("ground");
    for place in Sites::places() {
        let site = sites.at(place);
        let mut random = random.at(canvas.origin + place);
        let slope = site.height - sites.lowest_beside(place);
        let (top, soil) = topsoil(site, slope, random.below(6));
        let deep = random.below(5);
        canvas.fill(place, FLOOR..=FLOOR, Bedrock);
        canvas.fill(place, FLOOR + 1..=deep, Deepslate);
        canvas.fill(place, deep + 1..=site.height, Stone);
        canvas.fill(place, site.height - 2 - random.below(2)..=site.height, soil);
        canvas.fill(place, site.height..=site.height, top);
        canvas.fill(place, site.height + 1..=SEA_LEVEL, Water);
        if site.is_frozen {
            canvas.fill(place, SEA_LEVEL.max(site.height + 1)..=SEA_LEVEL, Ice);
        }
    }
}

/// The surface block and those under it. `jitter` frays the lines between them.
pub(super) fn topsoil(site: Site, slope: i32, jitter: i32) -> (Material, Material) {
    let height = site.height + jitter;
    match site.biome {
        Biome::Ocean if height < SEA_LEVEL - 8 => (Gravel, Gravel),
        Biome::Ocean | Biome::Beach => (Sand, Sand),
        _ if slope > 2 => (Stone, Stone),
        _ if height > SNOW_LINE => (Snow, Snow),
        _ if height > TREE_LINE + 6 => (Stone, Stone),
        Biome::Desert => (Sand, Sandstone),
        Biome::Snowfield => (Snow, Dirt),
        Biome::Plains | Biome::Forest | Biome::Taiga => (Turf, Dirt),
    }
}

struct Vein {
    material: Material,
    host: Material,
    count: i32,
    radius: i32,
    heights: Range<i32>,
}

const VEINS: [Vein; 9] = [
    Vein { material: Granite, host: Stone, count: 2, radius: 4, heights: 0..70 },
    Vein { material: Diorite, host: Stone, count: 2, radius: 4, heights: 0..70 },
    Vein { material: Andesite, host: Stone, count: 3, radius: 4, heights: 0..150 },
    Vein { material: Gravel, host: Stone, count: 2, radius: 3, heights: 0..120 },
    Vein { material: Coal, host: Stone, count: 16, radius: 2, heights: 10..160 },
    Vein { material: Iron, host: Stone, count: 10, radius: 1, heights: 0..110 },
    Vein { material: Copper, host: Stone, count: 6, radius: 1, heights: 20..80 },
    Vein { material: Gold, host: Deepslate, count: 3, radius: 1, heights: FLOOR..0 },
    Vein { material: Diamond, host: Deepslate, count: 2, radius: 1, heights: FLOOR..-12 },
];

pub(super) fn scatter_veins(canvas: &mut Canvas, random: Random) {
    let mut random = random.named("veins").at(canvas.origin);
    for Vein { material, host, count, radius, heights } in VEINS {
        for _ in 0..count {
            let [x, z] = [(); 2].map(|()| radius + random.below(16 - 2 * radius));
            let centre = IVec3::new(x, heights.start + random.below(heights.len() as i32), z);
            for offset in points(IVec3::splat(-radius), IVec3::splat(radius)) {
                if offset.length_squared() <= radius * radius + 1 - random.below(radius * 2 + 1) {
                    canvas.replace(centre + offset, host, material);
                }
            }
        }
    }
}
