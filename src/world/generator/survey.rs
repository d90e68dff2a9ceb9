//! Distant terrain straight from the lie of the land, at a fraction of the cost of its blocks.

use glam::IVec2;

use super::{
    canvas::FLOOR,
    ground::topsoil,
    land::{Land, SEA_LEVEL, Site},
    noise::Random,
    palette::{Material, Palette},
    plants::{Forest, GroundCover},
};
use crate::world::Survey;

/// Hardly any lower ground is steep enough to be bare.
const FOOTHILLS: i32 = SEA_LEVEL + 24;

pub(super) fn answer(survey: &mut Survey, land: &Land, random: Random, palette: &Palette) {
    let sites = SiteGrid::new(survey, land);
    let (soils, forest, cover) =
        (random.named("ground"), Forest::new(random), GroundCover::new(random));
    survey.fill(|place, pillar| {
        let (place, (site, slope)) = (IVec2::from(place), sites.at(place.into()));
        let (top, soil) = topsoil(site, slope, soils.at(place).below(6));
        pillar.set_biome(palette.biome(site.biome));
        let mut add =
            |heights, material: Material| pillar.add(heights, palette.blocks[material as usize]);
        let ground = site.height;
        if ground < SEA_LEVEL {
            add(
                SEA_LEVEL..=SEA_LEVEL,
                if site.is_frozen { Material::Ice } else { Material::Water },
            );
            add(ground + 1..=SEA_LEVEL - 1, Material::Water);
        } else if let Some((heights, material)) = forest.canopy(place, |root| sites.at(root).0) {
            add(heights, material);
        } else if let Some((_, plant)) = cover.plant(place, site, top) {
            add(ground + 1..=ground + 1, plant);
        }
        // Twice as thick as they are, since the steps between sites are twice as high.
        add(ground - 1..=ground, top);
        add(ground - 6..=ground - 2, soil);
        add(FLOOR..=ground - 7, Material::Stone);
    });
}

/// A site and its slope for each 2×2 samples, since those cost more than all else.
struct SiteGrid {
    origin: IVec2,
    /// The binary logarithm of the blocks between two.
    shift: u32,
    side: i32,
    sites: Vec<(Site, i32)>,
}

impl SiteGrid {
    fn new(survey: &Survey, land: &Land) -> Self {
        let ([first, last], width) = (survey.columns(), survey.spacing() * 2);
        let (origin, side) =
            (IVec2::new(first.x, first.z) * 16, (last.x - first.x + 1) * 16 / width);
        let sites = (0..side * side).map(|index| {
            let place = origin + IVec2::new(index % side, index / side) * width + width / 2;
            let site = land.site(place);
            let steps = [IVec2::X, IVec2::Y].into_iter().filter(|_| site.height > FOOTHILLS);
            let slopes = steps.map(|step| (land.height(place + step) - site.height).abs());
            (site, slopes.max().unwrap_or(0))
        });
        Self { origin, shift: width.ilog2(), side, sites: sites.collect() }
    }

    /// The nearest to `place`.
    #[inline]
    fn at(&self, place: IVec2) -> (Site, i32) {
        let cell =
            ((place - self.origin) >> self.shift).clamp(IVec2::ZERO, IVec2::splat(self.side - 1));
        self.sites[(cell.y * self.side + cell.x) as usize]
    }
}
