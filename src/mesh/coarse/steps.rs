//! Rounds a node's heights to whole cells, so that faces merge and small walls go.

use rustc_hash::FxHashMap;

use crate::{
    mesh::material::DROP_STEPS,
    world::{CellRun, Cells, Level},
};

/// A cell of water counts as this many of land, since a step in the sea shows more.
const WATER_VOTES: u32 = 16;
/// How far a water's surface lies below the top of its block, in blocks.
const WATER_DIP: f32 = 1.0 / 9.0;

/// The heights that a node's faces can have. They are lowered all together until the commonest
/// surface lies on one, so seas and plains keep their true height at every level.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub level: Level,
    /// In blocks.
    drop: i32,
}

/// A run's heights, in steps.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub bottom: i32,
    pub top: i32,
    pub surface: i32,
}

impl Steps {
    pub fn of(cells: &Cells, level: Level) -> Self {
        let mut votes = FxHashMap::<i32, u32>::default();
        for alike in cells.runs.chunk_by(|a, b| (a.surface, a.is_wet()) == (b.surface, b.is_wet()))
        {
            let weight = if alike[0].is_wet() { WATER_VOTES } else { 1 };
            *votes.entry(alike[0].surface).or_default() += weight * alike.len() as u32;
        }
        let commonest = votes.into_iter().max_by_key(|&(height, votes)| (votes, height));
        let drop = commonest.map_or(0, |(height, _)| (-height).rem_euclid(level.cell_height()));
        Self { level, drop }
    }

    /// The nearest to a height in blocks.
    #[inline]
    pub fn round(self, height: i32) -> i32 {
        let step = self.level.cell_height();
        (height + self.drop + (step - 1) / 2) >> step.ilog2()
    }

    /// In blocks.
    #[inline]
    pub fn height(self, steps: i32) -> i32 {
        steps * self.level.cell_height() - self.drop
    }

    /// No water and no ground is rounded away.
    #[inline]
    pub fn extent(self, run: &CellRun) -> Extent {
        let surface = self.round(run.surface);
        let top = self.round(run.top).min(surface - i32::from(run.is_wet()));
        let bottom = self.round(run.bottom).min(top - i32::from(run.bottom < run.top));
        Extent { bottom, top, surface }
    }

    /// How far all corners of a quad are lowered.
    pub fn drops(self, is_water: bool) -> [u8; 4] {
        let blocks = self.drop as f32 + if is_water { WATER_DIP } else { 0.0 };
        [(blocks * DROP_STEPS / self.level.cell_height() as f32).round() as u8; 4]
    }
}
