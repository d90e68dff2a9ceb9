//! The colour of a pillar of blocks from above, blended from front to back in linear light.

use glam::Vec3;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::{
    BiomeColors, BiomeId, BlockId, Blocks,
    block::{Bulk, MeanColor, MeanColors},
};

/// How much upright faces count, as those of a flower, which has no others.
const UPRIGHT_SHARE: f32 = 0.6;
/// Clearer glass would leave no trace of a roof.
const LEAST_GLASS_OPACITY: f32 = 0.3;
/// The light in the gaps between leaves, over that on them.
const GAP_LIGHT: f32 = 0.3;
/// The share of its bed that the thinnest water shows, and the depth in blocks that halves that.
const WATER_CLARITY: f32 = 0.42;
const BED_HALF_DEPTH: f32 = 3.0;
/// The depth that halves its bed's red, which water takes first. So shallows are turquoise, not purple.
const RED_HALF_DEPTH: f32 = 0.9;
/// The light of the deepest water, and the depth that takes it halfway there.
const ABYSS_LIGHT: f32 = 0.22;
const LIGHT_HALF_DEPTH: f32 = 11.0;

#[derive(Clone, Copy)]
struct Paint {
    color: MeanColor,
    light: f32,
    opacity: f32,
}

impl Paint {
    fn of(block: BlockId, blocks: &Blocks) -> Self {
        let MeanColors { top, side } = blocks.mean_colors(block);
        let color = if top.coverage > side.coverage * UPRIGHT_SHARE / 2.0 { top } else { side };
        let (plain, coverage) = (Self { color, light: 1.0, opacity: 1.0 }, top.coverage.min(1.0));
        match block.bulk(&blocks.optics()) {
            Bulk::Nothing => Self { opacity: 0.0, ..plain },
            Bulk::Cover => {
                Self { opacity: (coverage + side.coverage * UPRIGHT_SHARE).min(1.0), ..plain }
            }
            Bulk::Water => Self { color: blocks.mean_fluid_color(block).unwrap_or(color), ..plain },
            Bulk::Opaque => plain,
            Bulk::Foliage => Self { light: coverage + (1.0 - coverage) * GAP_LIGHT, ..plain },
            Bulk::Clear => Self { opacity: coverage.max(LEAST_GLASS_OPACITY), ..plain },
        }
    }
}

/// Shared by all threads.
#[derive(Default)]
pub(super) struct Paints(RwLock<FxHashMap<BlockId, Paint>>);

/// For one thread, and for blocks and biomes that are loaded already.
pub(super) struct Painter<'a> {
    shared: &'a Paints,
    blocks: &'a Blocks,
    biomes: Vec<BiomeColors>,
    /// The colour and the opacity.
    known: FxHashMap<(BlockId, BiomeId), (Vec3, f32)>,
}

impl<'a> Painter<'a> {
    pub fn new(shared: &'a Paints, blocks: &'a Blocks) -> Self {
        let mut biomes = Vec::new();
        blocks.copy_biome_colors(&mut biomes);
        Self { shared, blocks, biomes, known: FxHashMap::default() }
    }

    pub fn add_block(&mut self, blend: &mut Blend, block: BlockId, biome: BiomeId) {
        let (color, opacity) = self.look_up(block, biome);
        blend.add(color, opacity);
    }

    pub fn add_water(&mut self, blend: &mut Blend, block: BlockId, biome: BiomeId, depth: i32) {
        let left = |half_depth: f32| (-depth as f32 / half_depth).exp2();
        let light = ABYSS_LIGHT + (1.0 - ABYSS_LIGHT) * left(LIGHT_HALF_DEPTH);
        blend.add(self.look_up(block, biome).0 * light, 1.0 - WATER_CLARITY * left(BED_HALF_DEPTH));
        blend.lost_red = 1.0 - left(RED_HALF_DEPTH);
    }

    fn look_up(&mut self, block: BlockId, biome: BiomeId) -> (Vec3, f32) {
        *self.known.entry((block, biome)).or_insert_with(|| {
            let known = self.shared.0.read().get(&block).copied();
            let paint = known.unwrap_or_else(|| {
                *self.shared.0.write().entry(block).or_insert_with(|| Paint::of(block, self.blocks))
            });
            let colors = self.biomes.get(usize::from(biome.0)).copied().unwrap_or_default();
            (paint.color.in_biome(&colors) * paint.light, paint.opacity)
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Blend {
    premultiplied: Vec3,
    /// The share that water takes of the red of what lies further down.
    lost_red: f32,
    opacity: f32,
}

impl Blend {
    /// Whether nothing further down can show.
    pub fn is_opaque(self) -> bool {
        self.opacity > 0.998
    }

    /// Over the void, as if there were more of the same. `None` if nothing shows.
    pub fn color(self) -> Option<Vec3> {
        (self.opacity > 0.0).then(|| self.premultiplied / self.opacity)
    }

    fn add(&mut self, color: Vec3, opacity: f32) {
        let share = (1.0 - self.opacity) * opacity;
        self.premultiplied += color * Vec3::new(1.0 - self.lost_red, 1.0, 1.0) * share;
        self.opacity += share;
    }
}
