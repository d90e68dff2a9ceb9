//! The colour of each face of a coarse node, and the node's small palette of those.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::steps::Steps;
use crate::{
    BiomeColors, BiomeId, BlockId, Blocks, Stage, Tint,
    atlas::to_srgb,
    block::{Bakery, Bulk, MeanColors, Surface, TemplateId},
    mesh::material::Material,
    world::CellRun,
};

/// Colours within a cube of this many sRGB levels become their mean, so that faces merge. Even
/// ground keeps its exact colour.
const BUCKET_LEVELS: u8 = 16;
/// Distant terrain is seen at a slant, where upright faces count this many times as much as level ones.
const SLANT: f32 = 2.0;
/// The light on an upright face, over that on a level one.
const SIDE_SHADE: f32 = 0.55;
/// What ambient occlusion leaves of the light on a block's side, and on the top of rough ground.
const SIDE_OCCLUSION: f32 = 0.85;
const TOP_OCCLUSION: f32 = 0.9;

/// A block's colours in one biome.
#[derive(Clone, Copy)]
struct Tones {
    top: Vec3,
    side: Vec3,
    /// The share of the block below that it hides.
    coverage: f32,
    /// The same for the side of a block behind it.
    screening: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Bucket([u8; 3]),
    Dim,
    Stratum(BlockId),
    Water(BlockId, [u8; 3]),
}

pub(super) struct Colorist {
    blocks: Blocks,
    pub bakery: Arc<Bakery>,
    biomes: Vec<BiomeColors>,
    means: FxHashMap<BlockId, (MeanColors, Bulk)>,
    /// These three are of the present node.
    tones: FxHashMap<(BlockId, BiomeId), Tones>,
    numbers: FxHashMap<Key, u16>,
    /// With the sum and the number of the colours that each stands for.
    palette: Vec<(Key, Vec3, f32)>,
}

impl Colorist {
    /// Brings `slot` up to date with `blocks`, for a new node.
    pub fn refreshed<'a>(slot: &'a mut Option<Self>, blocks: &Blocks) -> &'a mut Self {
        let bakery = blocks.bakery();
        slot.take_if(|colorist| !Arc::ptr_eq(&colorist.bakery, &bakery));
        let colorist = slot.get_or_insert_with(|| Self {
            blocks: blocks.clone(),
            bakery,
            biomes: Vec::new(),
            means: FxHashMap::default(),
            tones: FxHashMap::default(),
            numbers: FxHashMap::default(),
            palette: Vec::new(),
        });
        blocks.copy_biome_colors(&mut colorist.biomes);
        colorist.tones.clear();
        colorist.numbers.clear();
        colorist.palette.clear();
        colorist
    }

    /// `lost_share` of the run's upright faces have no wall, and so show in its top.
    pub fn top(&mut self, run: &CellRun, lost_share: f32, is_dim: bool) -> u16 {
        let samples = run.tops.map(|[upper, lower]| {
            let upper = self.tones(upper, run.biome);
            match lower {
                BlockId::AIR => upper.top,
                lower => self.tones(lower, run.biome).top.lerp(upper.top, upper.coverage),
            }
        });
        let relief = f32::from(run.relief) / CellRun::RELIEF_STEPS as f32;
        let occlusion = 1.0 + (TOP_OCCLUSION - 1.0) * (2.0 * relief).min(1.0);
        let (top, upright) =
            (samples.iter().sum::<Vec3>() / 4.0 * occlusion, relief * lost_share * SLANT);
        let color = top.lerp(self.side_color(run) * SIDE_SHADE, upright / (1.0 + upright));
        self.bucket(color, is_dim)
    }

    pub fn side(&mut self, run: &CellRun, is_dim: bool) -> u16 {
        let color = self.side_color(run);
        self.bucket(color, is_dim)
    }

    pub fn stratum(&mut self, block: BlockId) -> u16 {
        let color = self.tones(block, Default::default()).side;
        self.number(Key::Stratum(block), color)
    }

    pub fn water(&mut self, run: &CellRun) -> u16 {
        self.number(Key::Water(run.water, self.biome(run.biome).water), Vec3::ZERO)
    }

    /// By the palette's numbers, and still without their sides. `None` for what has no sprite.
    pub fn materials(&self, steps: Steps) -> Vec<Option<Material>> {
        let flat = self.bakery.white_sprite().map(|sprite| Surface {
            template: TemplateId::default(),
            sprite,
            stage: Stage::Solid,
            tint: Tint::NONE,
        });
        let material = |&(key, sum, count): &(Key, Vec3, f32)| {
            let material = match key {
                Key::Water(block, water) => {
                    let still = self.bakery.appearance(block, &self.blocks).fluid?.still;
                    let tint = BiomeColors { water, ..BiomeColors::default() }.of(still.tint);
                    Material { is_water: true, ..Material::new(still, tint) }
                }
                _ => Material::new(flat?, to_srgb(sum / count)),
            };
            Some(Material { drops: steps.drops(material.is_water), ..material })
        };
        self.palette.iter().map(material).collect()
    }

    fn side_color(&mut self, run: &CellRun) -> Vec3 {
        let samples = run.sides.map(|block| self.tones(block, run.biome).side);
        let mut color = samples.iter().sum::<Vec3>() / 4.0 * SIDE_OCCLUSION;
        // The plants on one step hide the side of the next, but little of a cliff.
        let steps = (f32::from(run.relief) * 2.0 / CellRun::RELIEF_STEPS as f32).max(1.0);
        for [upper, _] in run.tops.into_iter().filter(|&[_, lower]| lower != BlockId::AIR) {
            let Tones { side, screening, .. } = self.tones(upper, run.biome);
            color = color.lerp(side, screening / 4.0 / steps);
        }
        color
    }

    #[inline]
    fn bucket(&mut self, color: Vec3, is_dim: bool) -> u16 {
        let bucket = Key::Bucket(to_srgb(color).map(|level| level / BUCKET_LEVELS));
        self.number(if is_dim { Key::Dim } else { bucket }, color)
    }

    #[inline]
    fn number(&mut self, key: Key, color: Vec3) -> u16 {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.palette.push((key, Vec3::ZERO, 0.0));
            (self.palette.len() - 1) as u16
        });
        let (_, sum, count) = &mut self.palette[usize::from(number)];
        (*sum, *count) = (*sum + color, *count + 1.0);
        number
    }

    fn biome(&self, biome: BiomeId) -> BiomeColors {
        self.biomes.get(usize::from(biome.0)).copied().unwrap_or_default()
    }

    #[inline]
    fn tones(&mut self, block: BlockId, biome: BiomeId) -> Tones {
        self.tones.get(&(block, biome)).copied().unwrap_or_else(|| self.learn(block, biome))
    }

    #[cold]
    fn learn(&mut self, block: BlockId, biome: BiomeId) -> Tones {
        let learn = || (self.blocks.mean_colors(block), block.bulk(&self.blocks.optics()));
        let (MeanColors { top, side }, bulk) = *self.means.entry(block).or_insert_with(learn);
        let [top_color, side_color] = [top, side].map(|mean| mean.in_biome(&self.biome(biome)));
        let plain = Tones {
            top: top_color,
            side: side_color,
            coverage: top.coverage.min(1.0),
            screening: 0.0,
        };
        let tones = match bulk {
            Bulk::Cover => {
                let seen = top.coverage + side.coverage * SLANT;
                let top = side_color.lerp(top_color, top.coverage / seen.max(1e-6));
                Tones {
                    top,
                    coverage: seen.min(1.0),
                    screening: (side.coverage * SLANT).min(1.0),
                    ..plain
                }
            }
            // It is seen only through ice, and over a bed that is dark.
            Bulk::Water => Tones { top: top_color * plain.coverage, ..plain },
            _ => plain,
        };
        self.tones.insert((block, biome), tones);
        tones
    }
}
