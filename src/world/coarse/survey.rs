//! Samples of a square of terrain, each a pillar one block wide.

use std::{
    cmp::Reverse,
    fmt,
    ops::{Range, RangeInclusive},
};

use glam::IVec2;

use super::{Cells, SIDE};
use crate::{
    BiomeId, BlockId, Blocks, ColumnPos,
    world::{node::Node, position::BLOCK_LIMIT},
};

/// Along each side: two for each cell.
pub(super) const SAMPLES: usize = 2 * SIDE;
/// Of one layer, in blocks.
const MAX_THICKNESS: i32 = 4096;

/// Blocks of one kind, above one another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub bottom: i32,
    /// Just above the highest.
    pub top: i32,
    pub block: BlockId,
    /// The level of block light on it.
    pub glow: u8,
    /// Whether the world has a sky, and its light is known not to reach the top.
    pub is_dark: bool,
}

impl Layer {
    #[inline]
    pub fn new(bottom: i32, top: i32, block: BlockId) -> Self {
        Self { bottom, top, block, glow: 0, is_dark: false }
    }
}

/// Takes the blocks at one place of a [`Survey`].
#[derive(Debug)]
pub struct Pillar<'a> {
    pub(super) layers: &'a mut Vec<Layer>,
    biome: BiomeId,
}

impl Pillar<'_> {
    /// Adds `block` at `heights`, of which at most the top 4,096 count. Leave out what cannot be
    /// seen from afar, such as caves and ores.
    #[inline]
    pub fn add(&mut self, heights: RangeInclusive<i32>, block: BlockId) {
        let top = heights.end().saturating_add(1).min(BLOCK_LIMIT);
        let bottom = (*heights.start()).max(top.saturating_sub(MAX_THICKNESS)).max(-BLOCK_LIMIT);
        self.layers.extend((bottom < top).then_some(Layer::new(bottom, top, block)));
    }

    /// Sets the biome that tints its blocks.
    #[inline]
    pub fn set_biome(&mut self, biome: BiomeId) {
        self.biome = biome;
    }
}

/// The answer of a source that has its coarse nodes stored, and so takes no samples.
#[cfg_attr(not(feature = "published"), allow(dead_code))]
pub(crate) enum Prepared {
    Cells(Cells),
    NotYet,
}

/// Asks a [`ChunkSource`](crate::ChunkSource) for a square of distant terrain, as a grid of samples.
pub struct Survey<'a> {
    pub(super) node: Node,
    pub(super) blocks: &'a Blocks,
    layers: Vec<Layer>,
    /// In rows along X: each pillar's biome, and where its layers end.
    pillars: Vec<(BiomeId, usize)>,
    pub(in crate::world) prepared: Option<Prepared>,
}

impl<'a> Survey<'a> {
    pub(in crate::world) fn new(node: Node, blocks: &'a Blocks) -> Self {
        Self { node, blocks, layers: Vec::new(), pillars: Vec::new(), prepared: None }
    }

    /// The first and the last column of the square.
    pub fn columns(&self) -> [ColumnPos; 2] {
        self.node.columns()
    }

    /// The blocks from one sample to the next.
    pub fn spacing(&self) -> i32 {
        self.node.level.cell_width() / 2
    }

    /// The table that the ids must come from.
    pub fn blocks(&self) -> &Blocks {
        self.blocks
    }

    /// Answers it. `sample` is called for some thousands of blocks' X and Z, in rows along X.
    pub fn fill(&mut self, mut sample: impl FnMut([i32; 2], &mut Pillar)) {
        self.prepared = None;
        let (spacing, Self { node, layers, pillars, .. }) = (self.spacing(), self);
        let first = node.origin() + spacing / 2;
        layers.clear();
        *pillars = Vec::from_iter((0..SAMPLES * SAMPLES).map(|index| {
            let steps = IVec2::new((index % SAMPLES) as i32, (index / SAMPLES) as i32);
            let start = layers.len();
            let mut pillar = Pillar { layers, biome: BiomeId::default() };
            sample((first + steps * spacing).into(), &mut pillar);
            pillar.layers[start..].sort_by_key(|layer| Reverse(layer.top));
            (pillar.biome, layers.len())
        }));
    }

    #[cfg(feature = "published")]
    pub(crate) fn prepare(&mut self, answer: Prepared) {
        self.prepared = Some(answer);
    }

    pub(crate) fn node(&self) -> Node {
        self.node
    }

    /// Keeps of an answer what lies between two corners, at `heights`.
    pub(in crate::world) fn crop(&mut self, [min, max]: [IVec2; 2], heights: Range<i32>) {
        if let Some(Prepared::Cells(cells)) = &mut self.prepared {
            *cells = cells.cropped(self.node, [min, max], &heights);
        }
        if !self.is_answered() {
            return;
        }
        let whole = std::mem::replace(self, Self::new(self.node, self.blocks));
        let mut indices = 0..;
        self.fill(|at, pillar| {
            let index = indices.next().unwrap_or_default();
            let (biome, layers) = whole.pillar([index % SAMPLES, index / SAMPLES]);
            pillar.set_biome(biome);
            if IVec2::from(at).cmpge(min).all() && IVec2::from(at).cmple(max).all() {
                for Layer { bottom, top, block, .. } in layers {
                    pillar.add(heights.start.max(*bottom)..=heights.end.min(*top) - 1, *block);
                }
            }
        });
    }

    pub(in crate::world) fn is_answered(&self) -> bool {
        !self.pillars.is_empty()
    }

    /// The layers go from the top down.
    #[inline]
    pub(super) fn pillar(&self, [x, z]: [usize; 2]) -> (BiomeId, &[Layer]) {
        let index = z * SAMPLES + x;
        let start = index.checked_sub(1).map_or(0, |before| self.pillars[before].1);
        (self.pillars[index].0, &self.layers[start..self.pillars[index].1])
    }
}

impl fmt::Debug for Survey<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Survey").field("columns", &self.columns()).finish_non_exhaustive()
    }
}
