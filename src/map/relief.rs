//! Hill shading and short shadows. The light comes from the north-west, so a row needs only the last.

use crate::world::Level;

/// The most that a step from one cell to the next, and a whole hillside, change the light, in stops.
const STEP_STOPS: f32 = 0.42;
const HILLSIDE_STOPS: f32 = 0.55;
/// The slopes at which each is half of that.
const HALF_STEP: f32 = 0.9;
const HALF_HILLSIDE: f32 = 0.7;
/// How much of the smoothed ground each cell makes. So a hillside is about five cells long.
const SMOOTHING: f32 = 0.2;
const SHADOW_STOPS: f32 = 0.38;
/// How far the edge of a shadow falls along a cell's diagonal, in its widths.
const SHADOW_FALL: f32 = 1.6;

/// In cells' widths. A higher cliff shades no further, or it would streak the land behind it.
const MAX_CLIFF: f32 = 8.0;

/// In blocks.
#[derive(Clone, Copy)]
struct Heights {
    ground: f32,
    smoothed: f32,
    /// Of the ground, or of the shadow that lies on it.
    shadow: f32,
}

pub(super) struct Relief {
    /// Of each cell of this row as far as it is done, and from there on of the last row.
    cells: Vec<Option<Heights>>,
    north_west: Option<Heights>,
    /// Less than a cell's true width, as land is the flatter the more coarsely it is seen.
    cell_width: f32,
}

impl Relief {
    pub fn new(cells: usize, level: Level) -> Self {
        let cell_width = (level.cell_width() as f32).powf(0.75);
        Self { cells: vec![None; cells], north_west: None, cell_width }
    }

    /// Stands for rows that have no ground.
    pub fn clear(&mut self) {
        self.cells.fill(None);
    }

    /// The light on the next cell, which is exactly 1 on level ground. Cells come in rows along X.
    pub fn light(&mut self, x: usize, height: Option<i32>) -> f32 {
        let north = self.cells[x].take();
        let north_west = std::mem::replace(&mut self.north_west, north).filter(|_| x > 0);
        let Some(ground) = height.map(|height| height as f32) else { return 1.0 };
        let level = Heights { ground, smoothed: ground, shadow: ground };
        let west = x.checked_sub(1).and_then(|x| self.cells[x]);
        let [north, west, north_west] = [north, west, north_west].map(|own| own.unwrap_or(level));

        let step = ground - north.ground.midpoint(west.ground);
        let cliff = MAX_CLIFF * self.cell_width;
        let rise = (ground - north.smoothed.midpoint(west.smoothed)).clamp(-cliff, cliff);
        let shadow =
            (north_west.shadow - SHADOW_FALL * self.cell_width).clamp(ground, ground + cliff);
        self.cells[x] =
            Some(Heights { ground, smoothed: ground - rise * (1.0 - SMOOTHING), shadow });

        let eased = |rise: f32, half: f32| rise / (rise.abs() + half * self.cell_width);
        let lit = STEP_STOPS * eased(step, HALF_STEP)
            + HILLSIDE_STOPS * eased(rise * SMOOTHING, HALF_HILLSIDE);
        (lit - SHADOW_STOPS * eased(shadow - ground, 1.0)).exp2()
    }
}
