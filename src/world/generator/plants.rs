//! Trees, grass and flowers.

use glam::{IVec2, IVec3};

use super::{
    canvas::{Canvas, above},
    land::{Biome, Land, SEA_LEVEL, Sites, TREE_LINE},
    noise::Random,
    palette::Material::{self, *},
};

/// No plant reaches this far above the highest ground of a column that it overhangs.
pub(super) const TALLEST: i32 = 24;
/// At most one tree stands on each square of this size.
const PLOT: i32 = 5;
const WIDEST_CROWN: i32 = 3;

/// Draws this column's part of every tree near it, so that crowns continue across borders.
pub(super) fn grow_trees(canvas: &mut Canvas, land: &Land, random: Random) {
    let random = random.named("trees");
    let [first, last] = [-WIDEST_CROWN, 15 + WIDEST_CROWN]
        .map(|edge| (canvas.origin + edge).div_euclid(IVec2::splat(PLOT)));
    for plot in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
        let mut random = random.at(plot);
        let place = plot * PLOT + IVec2::new(random.below(PLOT - 1), random.below(PLOT - 1));
        let site = land.site(place);
        let chance = match site.biome {
            _ if site.is_cavernous || site.height > TREE_LINE => 0,
            Biome::Forest => 62,
            Biome::Taiga => 42,
            Biome::Snowfield => 18,
            Biome::Desert => 7,
            Biome::Plains => 2,
            Biome::Ocean | Biome::Beach => 0,
        };
        if !random.percent(chance) {
            continue;
        }
        let mut tree = Tree { root: above(place - canvas.origin, site.height + 1), canvas, random };
        match site.biome {
            Biome::Desert => tree.trunk(Cactus, 1 + random.below(3)),
            Biome::Taiga | Biome::Snowfield => tree.conifer(7 + random.below(5)),
            _ if random.percent(25) => tree.broadleaf(BirchLog, BirchLeaves, 5 + random.below(3)),
            _ => tree.broadleaf(OakLog, OakLeaves, 4 + random.below(3)),
        }
    }
}

struct Tree<'a> {
    canvas: &'a mut Canvas,
    root: IVec3,
    random: Random,
}

impl Tree<'_> {
    fn trunk(&mut self, wood: Material, height: i32) {
        let IVec3 { x, y, z } = self.root;
        self.canvas.fill(IVec2::new(x, z), y..=y + height - 1, wood);
        self.canvas.replace(self.root - IVec3::Y, Turf, Dirt);
    }

    fn broadleaf(&mut self, wood: Material, leaves: Material, height: i32) {
        for (rise, radius, corner_chance) in [(-2, 2, 50), (-1, 2, 40), (0, 1, 60), (1, 1, 0)] {
            self.tier(leaves, height + rise, radius, corner_chance);
        }
        self.trunk(wood, height + 1);
    }

    fn conifer(&mut self, height: i32) {
        let radii = [0, 0, 1, 1, 2, 1, 2, 2, 3, 2, WIDEST_CROWN];
        for (rise, radius) in (2..=height + 1).rev().zip(radii) {
            self.tier(SpruceLeaves, rise, radius, if radius == 0 { 100 } else { 0 });
        }
        self.trunk(SpruceLog, height - 1);
    }

    /// A square of leaves, each corner of which is there by chance.
    fn tier(&mut self, leaves: Material, rise: i32, radius: i32, corner_chance: i32) {
        for (x, z) in (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| (x, z))) {
            if x.abs() < radius || z.abs() < radius || self.random.percent(corner_chance) {
                self.canvas.replace(self.root + IVec3::new(x, rise, z), Air, leaves);
            }
        }
    }
}

pub(super) fn cover_ground(canvas: &mut Canvas, sites: &Sites, random: Random) {
    let (meadows, random) = (random.named("meadows"), random.named("cover"));
    for place in Sites::places() {
        let site = sites.at(place);
        let in_world = canvas.origin + place;
        let (mut random, mut meadow) = (random.at(in_world), meadows.at(in_world >> 3));
        let ground = above(place, site.height);
        let (medium, plant) = match (canvas.cell(ground).copied(), site.biome) {
            (Some(Turf), Biome::Taiga) if random.percent(14) => (Air, Fern),
            (Some(Turf), _) if meadow.percent(18) && random.percent(14) => {
                (Air, [Poppy, Dandelion, Cornflower, Daisy][meadow.below(4) as usize])
            }
            (Some(Turf), Biome::Plains) if random.percent(18) => (Air, Grass),
            (Some(Turf), _) if random.percent(6) => (Air, Grass),
            (Some(Sand), Biome::Desert) if random.percent(1) => (Air, DeadBush),
            (Some(Sand), Biome::Ocean) if site.height < SEA_LEVEL - 2 && random.percent(7) => {
                (Water, Seagrass)
            }
            _ => continue,
        };
        canvas.replace(ground + IVec3::Y, medium, plant);
    }
}
