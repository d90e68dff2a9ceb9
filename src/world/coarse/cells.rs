//! A coarse node as plain data: for each cell, the vertical runs that stand in it.

use std::{collections::BTreeMap, ops::Range};

use glam::IVec2;

use crate::{BiomeId, BlockId, world::node::Node};

/// Of a node, in cells.
pub(crate) const SIDE: usize = 32;

/// Solid ground over the whole of a cell, with the water that lies on it. Its heights are exact,
/// and what it looks like is four samples of what is seen of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Run {
    pub bottom: i32,
    /// Just above its highest solid block. It is `bottom` for water that has no bed.
    pub top: i32,
    /// Just above its water, or `top`.
    pub surface: i32,
    pub water: BlockId,
    /// From above: a block, and the one that shows through or around it, or air.
    pub tops: [[BlockId; 2]; 4],
    pub sides: [BlockId; 4],
    pub biome: BiomeId,
    /// The level of block light on it.
    pub glow: u8,
    /// The upright faces that its blocks show in one direction, over their level ones, in
    /// [`RELIEF_STEPS`](Self::RELIEF_STEPS).
    pub relief: u8,
}

impl Run {
    pub const RELIEF_STEPS: i32 = 32;

    pub fn is_wet(&self) -> bool {
        self.surface > self.top
    }

    #[cfg(any(feature = "cache", feature = "published"))]
    pub fn is_in_range(&self) -> bool {
        use crate::world::position::BLOCK_LIMIT;

        [-BLOCK_LIMIT, self.bottom, self.top, self.surface, BLOCK_LIMIT].is_sorted()
    }

    /// What is left of it at `heights`. A cut through it shows the `strata`.
    fn cropped(self, heights: &Range<i32>, strata: &BTreeMap<i32, BlockId>) -> Option<Self> {
        let [bottom, top, surface] =
            [self.bottom, self.top, self.surface].map(|y| y.max(heights.start).min(heights.end));
        let mut run = Self { bottom, top, surface, ..self };
        if top < self.top {
            let block = strata.get(&((top - 1) >> 4)).copied().unwrap_or(self.sides[0]);
            (run.tops, run.sides) = ([[block, BlockId::AIR]; 4], [block; 4]);
            (run.glow, run.relief) = (0, 0);
        }
        (bottom < surface).then_some(run)
    }
}

/// The default has no runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cells {
    /// Cell by cell in rows along X, and in each from the top down.
    pub runs: Vec<Run>,
    /// Where each cell's runs end.
    pub ends: Vec<u32>,
    /// What lies deep in the runs, by the height of its section. It shows where the world ends.
    pub strata: BTreeMap<i32, BlockId>,
}

impl Cells {
    /// `runs` adds those of the cell at X and Z.
    pub fn from_fn(mut runs: impl FnMut([usize; 2], &mut Vec<Run>)) -> Self {
        let mut all = Vec::with_capacity(SIDE * SIDE);
        let ends = Vec::from_iter((0..SIDE * SIDE).map(|index| {
            runs([index % SIDE, index / SIDE], &mut all);
            all.len() as u32
        }));
        all.shrink_to_fit();
        Self { runs: all, ends, strata: BTreeMap::new() }
    }

    /// Where the runs of the cell at X and Z are.
    #[inline]
    pub fn span(&self, [x, z]: [usize; 2]) -> Range<usize> {
        let end_of = |index: usize| self.ends.get(index).map_or(0, |&end| end as usize);
        end_of((z * SIDE + x).wrapping_sub(1))..end_of(z * SIDE + x)
    }

    #[inline]
    pub fn at(&self, cell: [usize; 2]) -> &[Run] {
        &self.runs[self.span(cell)]
    }

    /// Keeps of `node` the cells whose middle lies between two corners, at `heights`.
    pub fn cropped(&self, node: Node, [min, max]: [IVec2; 2], heights: &Range<i32>) -> Self {
        let width = node.level.cell_width();
        let cells = Self::from_fn(|[x, z], runs| {
            let middle = node.origin() + IVec2::new(x as i32, z as i32) * width + width / 2;
            if middle.cmpge(min).all() && middle.cmple(max).all() {
                runs.extend(
                    self.at([x, z]).iter().filter_map(|own| own.cropped(heights, &self.strata)),
                );
            }
        });
        Self { strata: self.strata.clone(), ..cells }
    }

    pub fn ram_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.runs[..]) + size_of_val(&self.ends[..])
    }
}
