//! Trees, grass and flowers.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::{
    canvas::{Canvas, above},
    land::{Biome, Land, SEA_LEVEL, Site, Sites, TREE_LINE},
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
    let corners = [canvas.origin, canvas.origin + 15];
    Forest::new(random)
        .trees_over(corners, |place| land.site(place))
        .for_each(|tree| tree.draw(canvas));
}

/// Where the trees stand.
#[derive(Clone, Copy)]
pub(super) struct Forest(Random);

impl Forest {
    pub fn new(random: Random) -> Self {
        Self(random.named("trees"))
    }

    /// The heights and the material of the highest tree's part at `place`.
    #[inline]
    pub fn canopy(
        self,
        place: IVec2,
        site_at: impl Fn(IVec2) -> Site,
    ) -> Option<(RangeInclusive<i32>, Material)> {
        let parts = self.trees_over([place; 2], site_at).filter_map(|tree| tree.part_at(place));
        parts.max_by_key(|(heights, _)| *heights.end())
    }

    /// Those that may reach into the square between two corners.
    #[inline]
    fn trees_over(
        self,
        [min, max]: [IVec2; 2],
        site_at: impl Fn(IVec2) -> Site,
    ) -> impl Iterator<Item = Tree> {
        let [low, high] = [min - WIDEST_CROWN, max + WIDEST_CROWN];
        let [first, last] = [low + 1, high].map(|edge| edge.div_euclid(IVec2::splat(PLOT)));
        let plots = (first.y..last.y + 1)
            .flat_map(move |z| (first.x..last.x + 1).map(move |x| IVec2::new(x, z)));
        plots.filter_map(move |plot| {
            let mut random = self.0.at(plot);
            let place = plot * PLOT + IVec2::new(random.below(PLOT - 1), random.below(PLOT - 1));
            (place.clamp(low, high) == place).then(|| Tree::at(place, site_at(place), random))?
        })
    }
}

struct Tree {
    /// Its lowest block.
    root: IVec3,
    wood: Material,
    trunk: i32,
    leaves: Material,
    /// How far over the root the first of its `tiers` lies.
    peak: i32,
    /// From the top down.
    tiers: &'static [Tier],
    /// For the corners of those.
    random: Random,
}

/// A square of leaves: its radius, and the chance of each corner in percent.
type Tier = (i32, i32);

const BROADLEAF: [Tier; 4] = [(1, 0), (1, 60), (2, 40), (2, 50)];
const CONIFER: [Tier; 11] = [
    (0, 100),
    (0, 100),
    (1, 0),
    (1, 0),
    (2, 0),
    (1, 0),
    (2, 0),
    (2, 0),
    (3, 0),
    (2, 0),
    (WIDEST_CROWN, 0),
];

impl Tree {
    #[inline]
    fn at(place: IVec2, site: Site, mut random: Random) -> Option<Self> {
        let chance = match site.biome {
            _ if site.is_cavernous || site.height > TREE_LINE => 0,
            Biome::Forest => 62,
            Biome::Taiga => 42,
            Biome::Snowfield => 18,
            Biome::Desert => 7,
            Biome::Plains => 2,
            Biome::Ocean | Biome::Beach => 0,
        };
        random.percent(chance).then_some(())?;
        let root = above(place, site.height + 1);
        let cactus =
            Self { root, wood: Cactus, trunk: 0, leaves: Air, peak: 0, tiers: &[], random };
        let broadleaf = |wood, leaves, peak| Self {
            wood,
            leaves,
            trunk: peak,
            peak,
            tiers: &BROADLEAF,
            ..cactus
        };
        Some(match site.biome {
            Biome::Desert => Self { trunk: 1 + random.below(3), ..cactus },
            Biome::Taiga | Biome::Snowfield => {
                let height = 7 + random.below(5);
                let (peak, tiers) = (height + 1, &CONIFER[..height as usize]);
                Self {
                    wood: SpruceLog,
                    leaves: SpruceLeaves,
                    trunk: height - 1,
                    peak,
                    tiers,
                    ..cactus
                }
            }
            _ if random.percent(25) => broadleaf(BirchLog, BirchLeaves, 6 + random.below(3)),
            _ => broadleaf(OakLog, OakLeaves, 5 + random.below(3)),
        })
    }

    /// Each with its rise over the root.
    fn tiers(&self) -> impl Iterator<Item = (i32, Tier)> + use<> {
        let peak = self.peak;
        (0..).zip(self.tiers).map(move |(step, &tier)| (peak - step, tier))
    }

    fn draw(mut self, canvas: &mut Canvas) {
        let (root, mut tiers) = (self.root - above(canvas.origin, 0), Vec::from_iter(self.tiers()));
        // Saves depend on the order in which the corners take their random numbers.
        if self.leaves != SpruceLeaves {
            tiers.reverse();
        }
        for (rise, (radius, corner_chance)) in tiers {
            for (x, z) in (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| (x, z))) {
                if x.abs() < radius || z.abs() < radius || self.random.percent(corner_chance) {
                    canvas.replace(root + IVec3::new(x, rise, z), Air, self.leaves);
                }
            }
        }
        canvas.fill(root.xz(), root.y..=root.y + self.trunk - 1, self.wood);
        canvas.replace(root - IVec3::Y, Turf, Dirt);
    }

    /// A corner counts if it is more likely than not.
    #[inline]
    fn part_at(&self, place: IVec2) -> Option<(RangeInclusive<i32>, Material)> {
        let offset = (place - self.root.xz()).abs();
        let mut rises = self.tiers().filter_map(|(rise, (radius, corner_chance))| {
            let is_there = offset.min_element() < radius || corner_chance > 50;
            (offset.max_element() <= radius && is_there).then_some(self.root.y + rise)
        });
        match rises.next() {
            Some(top) => Some((rises.last().unwrap_or(top)..=top, self.leaves)),
            None => (offset == IVec2::ZERO)
                .then_some((self.root.y..=self.root.y + self.trunk - 1, self.wood)),
        }
    }
}

pub(super) fn cover_ground(canvas: &mut Canvas, sites: &Sites, random: Random) {
    let cover = GroundCover::new(random);
    for place in Sites::places() {
        let (site, in_world) = (sites.at(place), canvas.origin + place);
        let ground = above(place, site.height);
        let plant = canvas.cell(ground).and_then(|top| cover.plant(in_world, site, *top));
        if let Some((medium, plant)) = plant {
            canvas.replace(ground + IVec3::Y, medium, plant);
        }
    }
}

/// Where the grass and the flowers stand.
pub(super) struct GroundCover {
    meadows: Random,
    plants: Random,
}

impl GroundCover {
    pub fn new(random: Random) -> Self {
        Self { meadows: random.named("meadows"), plants: random.named("cover") }
    }

    /// What a plant on `ground` must stand in, and that plant.
    #[inline]
    pub fn plant(
        &self,
        place: IVec2,
        site: Site,
        ground: Material,
    ) -> Option<(Material, Material)> {
        let (mut random, mut meadow) = (self.plants.at(place), self.meadows.at(place >> 3));
        Some(match (ground, site.biome) {
            (Turf, Biome::Taiga) if random.percent(14) => (Air, Fern),
            (Turf, _) if meadow.percent(18) && random.percent(14) => {
                (Air, [Poppy, Dandelion, Cornflower, Daisy][meadow.below(4) as usize])
            }
            (Turf, Biome::Plains) if random.percent(18) => (Air, Grass),
            (Turf, _) if random.percent(6) => (Air, Grass),
            (Sand, Biome::Desert) if random.percent(1) => (Air, DeadBush),
            (Sand, Biome::Ocean) if site.height < SEA_LEVEL - 2 && random.percent(7) => {
                (Water, Seagrass)
            }
            _ => return None,
        })
    }
}
