//! Lists the faces of a node's runs that show, a cell at a time.

use std::ops::Range;

use glam::IVec3;

use super::{
    colors::Colorist,
    greedy::{Paint, Rectangle},
    steps::{Extent, Steps},
};
use crate::{
    Direction,
    mesh::quad::MAX_QUAD_SIDE,
    world::{CellRun, Cells, NODE_CELLS},
};

const FULL_LIGHT: u8 = 15;
const DIM_LIGHT: u8 = 6;
/// The sky light under a run.
const SHADE: u8 = 11;
/// A cut face shows its run's own sides for this many blocks, and the strata below that.
const CRUST: i32 = 4;
/// A skirt does for this many cells' widths more, which is about as far as a neighbour lays it bare.
const SKIRT_CRUST_CELLS: i32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub has_sky: bool,
    /// By direction: whether there is nothing beside the node.
    pub world_ends: [bool; 6],
}

pub(super) fn list(
    cells: &Cells,
    steps: Steps,
    surroundings: Surroundings,
    colorist: &mut Colorist,
    rectangles: &mut Vec<Rectangle>,
) {
    rectangles.clear();
    let extents = Vec::from_iter(cells.runs.iter().map(|run| steps.extent(run)));
    let lost_share = lost_share(cells, &extents, steps);
    let mut lister = Lister { cells, steps, surroundings, extents: &extents, colorist, rectangles };
    for cell in (0..NODE_CELLS * NODE_CELLS).map(|index| [index % NODE_CELLS, index / NODE_CELLS]) {
        for index in cells.span(cell) {
            lister.level_faces(cell, index, lost_share);
            Direction::AROUND.into_iter().for_each(|side| lister.walls(cell, index, side));
        }
    }
}

/// The share of the blocks' upright faces that the cells' walls do not stand for.
fn lost_share(cells: &Cells, extents: &[Extent], steps: Steps) -> f32 {
    let top = |cell| extents[cells.span(cell)].first().map(|extent| extent.top);
    let pairs = (1..NODE_CELLS).flat_map(|a| {
        (0..NODE_CELLS).flat_map(move |b| [([a - 1, b], [a, b]), ([b, a - 1], [b, a])])
    });
    let walls: f32 = pairs.filter_map(|(a, b)| Some(top(a)?.abs_diff(top(b)?) as f32)).sum();
    let kept = walls / 4.0 * steps.level.cell_height() as f32 / steps.level.cell_width() as f32;
    let all: f32 = cells.runs.iter().map(|run| f32::from(run.relief)).sum();
    (1.0 - kept * CellRun::RELIEF_STEPS as f32 / all.max(1.0)).max(0.0)
}

struct Lister<'a> {
    cells: &'a Cells,
    steps: Steps,
    surroundings: Surroundings,
    /// One for each run.
    extents: &'a [Extent],
    colorist: &'a mut Colorist,
    rectangles: &'a mut Vec<Rectangle>,
}

impl Lister<'_> {
    fn level_faces(&mut self, cell: [usize; 2], index: usize, lost_share: f32) {
        let (run, Extent { bottom, top, surface }) = (&self.cells.runs[index], self.extents[index]);
        let sky = if index == self.cells.span(cell).start { FULL_LIGHT } else { SHADE };
        if surface > top {
            let paint = Paint::new(self.colorist.water(run), self.light(sky, 0, run));
            self.add(cell, Direction::Up, surface - 1..surface, paint);
        }
        if top > bottom {
            let light = self.light(sky, run.surface - run.top, run);
            let color = self.colorist.top(run, lost_share, self.is_dim(light));
            self.add(cell, Direction::Up, top - 1..top, Paint::new(color, light));
            let paint = self.deep_paint(run, run.bottom, SHADE);
            self.add(cell, Direction::Down, bottom..bottom + 1, paint);
        }
    }

    fn walls(&mut self, cell: [usize; 2], index: usize, side: Direction) {
        let (cells, Extent { bottom, top, surface }) = (self.cells, self.extents[index]);
        let [x, _, z] = side.normal().map(|step| step as isize);
        let beside = [cell[0].wrapping_add_signed(x), cell[1].wrapping_add_signed(z)];
        let (run, is_outside) = (&cells.runs[index], beside[0].max(beside[1]) >= NODE_CELLS);
        let others = if is_outside { 0..0 } else { cells.span(beside) };
        let is_skirt = is_outside && !self.surroundings.world_ends[side as usize];
        if others.is_empty() {
            self.cut_face(cell, side, run, bottom..top, is_skirt);
        }
        // The sea goes on in the next node.
        let mut ceiling = if is_skirt { i32::MIN } else { surface };
        for other in others.clone() {
            let (neighbour, extent) = (&cells.runs[other], self.extents[other]);
            self.wall(cell, side, run, extent.surface.max(bottom)..ceiling.min(top), 0);
            self.water_wall(cell, side, run, extent.surface.max(top)..ceiling, false);
            let sunk = extent.top.max(bottom)..extent.surface.min(ceiling).min(top);
            let depth = neighbour.surface - neighbour.top.midpoint(run.top.min(neighbour.surface));
            self.wall(cell, side, run, sunk, depth);
            ceiling = ceiling.min(extent.bottom);
        }
        self.water_wall(cell, side, run, top..ceiling, others.is_empty());
        if !others.is_empty() {
            self.wall(cell, side, run, bottom..ceiling.min(top), 0);
        }
    }

    /// Under `depth` blocks of water.
    #[inline]
    fn wall(
        &mut self,
        cell: [usize; 2],
        side: Direction,
        run: &CellRun,
        heights: Range<i32>,
        depth: i32,
    ) {
        if !heights.is_empty() {
            // A lamp on a pier does not light its foot.
            let glow = run.glow.saturating_sub(depth.clamp(0, FULL_LIGHT.into()) as u8);
            let light = self.light(FULL_LIGHT, depth, &CellRun { glow, ..*run });
            let color = self.colorist.side(run, self.is_dim(light));
            self.add(cell, side, heights, Paint::new(color, light));
        }
    }

    #[inline]
    fn water_wall(
        &mut self,
        cell: [usize; 2],
        side: Direction,
        run: &CellRun,
        heights: Range<i32>,
        is_cut_face: bool,
    ) {
        if !heights.is_empty() {
            let paint = Paint::new(self.colorist.water(run), self.light(FULL_LIGHT, 0, run));
            self.add(cell, side, heights, Paint { is_cut_face, ..paint });
        }
    }

    /// A wall against nothing, or as a skirt against whatever lies in the next node.
    fn cut_face(
        &mut self,
        cell: [usize; 2],
        side: Direction,
        run: &CellRun,
        heights: Range<i32>,
        is_skirt: bool,
    ) {
        let (crust, depth) = match is_skirt {
            true => {
                (CRUST + SKIRT_CRUST_CELLS * self.steps.level.cell_width(), run.surface - run.top)
            }
            false => (CRUST, 0),
        };
        let mut top = self.steps.round(run.top - crust).min(heights.end - 1).max(heights.start);
        self.wall(cell, side, run, top..heights.end, depth);
        let mut stratum: Option<(Paint, Range<i32>)> = None;
        while top > heights.start {
            let y = self.steps.height(top) - 1 - self.steps.level.cell_height() / 2;
            let bottom = self.steps.round(y & !15).min(top - 1).max(heights.start);
            let paint = self.deep_paint(run, y, FULL_LIGHT);
            if let Some((paint, heights)) = stratum.take_if(|(own, _)| *own != paint) {
                self.add(cell, side, heights, paint);
            }
            stratum.get_or_insert((paint, top..top)).1.start = bottom;
            top = bottom;
        }
        stratum.into_iter().for_each(|(paint, heights)| self.add(cell, side, heights, paint));
    }

    /// Of what lies in a run at `y`, in blocks.
    fn deep_paint(&mut self, run: &CellRun, y: i32, sky: u8) -> Paint {
        let stratum = self.cells.strata.get(&(y >> 4)).filter(|_| run.top - y > CRUST);
        let color = match stratum {
            Some(&block) => self.colorist.stratum(block),
            None => self.colorist.side(run, false),
        };
        Paint::new(color, sky * u8::from(self.surroundings.has_sky))
    }

    /// Water takes a level for each block of `depth`. Levels that hardly differ are made one.
    #[inline]
    fn light(&self, sky: u8, depth: i32, run: &CellRun) -> u8 {
        const SKY: [u8; 16] = [0, 0, 0, 0, 0, 6, 6, 6, 9, 9, 9, 11, 12, 13, 14, 15];
        const GLOW: [u8; 16] = [0, 0, 0, 0, 6, 6, 6, 6, 9, 9, 9, 12, 12, 12, 15, 15];
        let sky = sky.saturating_sub(depth.clamp(0, FULL_LIGHT.into()) as u8)
            * u8::from(self.surroundings.has_sky);
        GLOW[usize::from(run.glow.min(FULL_LIGHT))] << 4 | SKY[usize::from(sky)]
    }

    /// Whether it is too dark for colours to be told apart. Without a sky, ambient light is not.
    #[inline]
    fn is_dim(&self, light: u8) -> bool {
        self.surroundings.has_sky && light <= DIM_LIGHT
    }

    /// In pieces that a quad can hold, and that no chunk's border cuts.
    #[inline]
    fn add(&mut self, [x, z]: [usize; 2], side: Direction, mut heights: Range<i32>, paint: Paint) {
        while !heights.is_empty() {
            let end = ((heights.start | (i32::from(MAX_QUAD_SIDE) - 1)) + 1).min(heights.end);
            let (cell, size) =
                (IVec3::new(x as i32, heights.start, z as i32), [1, (end - heights.start) as u8]);
            self.rectangles.push(Rectangle { side, cell, size, paint });
            heights.start = end;
        }
    }
}
