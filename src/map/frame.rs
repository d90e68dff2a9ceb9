//! Which blocks a map shows, and which cells lie under each of its pixels.

use glam::{DVec2, IVec2};

use crate::{Error, Result, world::Level};

const MAX_SCALE: f64 = 64.0;
/// In pixels. Memory grows with the width, by a strip of at most 512 bytes a pixel.
const MAX_SIDE: f64 = (1 << 18) as f64;
/// Even clear pixels take time to compress, and a few far-off regions would ask for trillions.
const MAX_PIXELS: f64 = (1_u64 << 32) as f64;

/// In blocks: four regions. Cells that straddle pixels blur them, so a map this small takes finer ones.
const SHARP_AREA: f64 = (1 << 20) as f64;

pub(super) struct Frame {
    /// The X and Z of its first block and its last.
    pub bounds: [IVec2; 2],
    /// The coarsest whose cells are no wider than a pixel and, in a small map, start at its corner.
    pub level: Level,
    /// Along X and Z.
    pub axes: [Axis; 2],
}

pub(super) struct Axis {
    pub pixels: u32,
    /// Counted from the world's origin.
    pub first_cell: i32,
    pub cells: usize,
    /// The frame's edges, in cells from the first.
    edges: [f64; 2],
    pixels_a_cell: f64,
}

impl Frame {
    pub fn check_scale(scale: f64) -> Result<()> {
        let least = Level::COARSEST.cell_width();
        match (1.0 / f64::from(least)..=MAX_SCALE).contains(&scale) {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "a map cannot have {scale} pixels a block; give a scale from 1/{least} to {MAX_SCALE}"
            ))),
        }
    }

    pub fn new(bounds @ [min, max]: [IVec2; 2], scale: f64) -> Result<Self> {
        let blocks = max.as_dvec2() - min.as_dvec2() + 1.0;
        // A scale such as 0.1 is a hair off, which must not add a pixel.
        let size_at = |scale: f64| (blocks * scale - 1e-6).ceil();
        let fits = |size: DVec2| size.max_element() <= MAX_SIDE && size.x * size.y <= MAX_PIXELS;
        let size = size_at(scale);
        if size.min_element() < 1.0 {
            return Err(Error::invalid("there is no block to map; choose a part that has some"));
        }
        if !fits(size) {
            let levels = (0..=Level::COARSEST.0).map(|level| Level(level).cell_width());
            let mut smaller = levels.filter(|&width| fits(size_at(1.0 / f64::from(width))));
            let or_scale = smaller.next().map(|width| format!(", or give a scale of 1/{width}"));
            return Err(Error::invalid(format!(
                "the map from {min} to {max} would have {}×{} pixels, and may have 262,144 a side \
                 and 4,294,967,296 in all; crop it{}",
                size.x,
                size.y,
                or_scale.unwrap_or_default()
            )));
        }
        let mut level = Level((-scale.log2()) as u8);
        if blocks.x * blocks.y <= SHARP_AREA {
            level.0 = level.0.min((min.x | min.y).trailing_zeros() as u8);
        }
        let width = f64::from(level.cell_width());
        let axes = [0, 1].map(|axis| {
            let (first_cell, last_cell) = (min[axis] >> level.0, max[axis] >> level.0);
            let start = f64::from(min[axis]) / width - f64::from(first_cell);
            Axis {
                pixels: size[axis] as u32,
                first_cell,
                cells: (last_cell - first_cell + 1) as usize,
                edges: [start, start + blocks[axis] / width],
                pixels_a_cell: scale * width,
            }
        });
        Ok(Self { bounds, level, axes })
    }
}

impl Axis {
    /// The cells under a pixel, counted from the first, each with its share of that pixel.
    pub fn shares(&self, pixel: u32) -> impl Iterator<Item = (usize, f32)> + use<> {
        let edge =
            |pixel| (self.edges[0] + f64::from(pixel) / self.pixels_a_cell).min(self.edges[1]);
        let (start, end) = (edge(pixel), edge(pixel + 1));
        (start as usize..).take_while(move |&cell| (cell as f64) < end).map(move |cell| {
            let overlap = end.min(cell as f64 + 1.0) - start.max(cell as f64);
            (cell, (overlap / (end - start)) as f32)
        })
    }
}
