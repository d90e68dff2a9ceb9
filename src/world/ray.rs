//! The first block along a line.

use glam::{DVec3, IVec3, Vec3};

use super::World;
use crate::{BlockId, Blocks, Direction};

/// Bounds the time that one ray takes.
const LONGEST_RAY: f64 = 8192.0;

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The block's cell.
    pub position: [i32; 3],
    /// What is there.
    pub block: BlockId,
    /// The side that the ray came in by.
    pub side: Direction,
    /// In blocks, from the ray's origin.
    pub distance: f64,
    /// The lowest and highest corner of the box around the block's shape, each from 0 to 1 in its cell.
    pub bounds: [[f32; 3]; 2],
}

impl World {
    /// The first block whose shape's box a ray enters within `reach`, of at most 8,192 blocks. It
    /// passes through fluids, through terrain that is not in memory, and out of the box it starts in.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], reach: f64) -> Option<Hit> {
        let (origin, direction) = (DVec3::from(origin), DVec3::from(direction).try_normalize()?);
        if !origin.abs().cmple(DVec3::splat(1e9)).all() {
            return None;
        }
        let (reach, step) = (reach.clamp(0.0, LONGEST_RAY), direction.signum().as_ivec3());
        let mut cell = origin.floor().as_ivec3();
        loop {
            let block = self.block(cell.into()).filter(|&block| block != BlockId::AIR);
            if let Some(block) = block
                && let Some(bounds) = shape_bounds(self.blocks(), block)
            {
                let corners = bounds.map(|corner| cell.as_dvec3() + corner.as_dvec3() - origin);
                if let Some((distance, side)) = entry(corners, direction) {
                    let (position, bounds) = (cell.into(), bounds.map(Into::into));
                    let hit = Hit { position, block, side, distance, bounds };
                    return (distance <= reach).then_some(hit);
                }
            }
            let [_, exits] =
                crossings([cell, cell + 1].map(|at| at.as_dvec3() - origin), direction);
            let axis = exits.min_position();
            if !(..=reach).contains(&exits[axis]) {
                return None;
            }
            cell += IVec3::AXES[axis] * step;
        }
    }
}

/// `None` if the block has no shape, as a fluid has not.
fn shape_bounds(blocks: &Blocks, block: BlockId) -> Option<[Vec3; 2]> {
    let bakery = blocks.bakery();
    let appearance = bakery.appearance(block, blocks);
    let variants = appearance.variants.iter().map(|(_, variant)| variant);
    let corners = variants.chain([&*appearance]).flat_map(|shape| {
        let sides = Direction::ALL.into_iter().filter(|&side| shape.tiles[side as usize].is_some());
        let tiles = sides.flat_map(|side| {
            [side.step().max(IVec3::ZERO), (side.step() + 1).min(IVec3::ONE)].map(|at| at.as_vec3())
        });
        let templates = shape.quads.iter().map(|quad| bakery.template(quad.surface.template));
        tiles.chain(templates.flat_map(|template| [0, 1, 2, 3].map(|at| template.position(at))))
    });
    let boxes = corners.map(|corner| [corner.clamp(Vec3::ZERO, Vec3::ONE); 2]);
    boxes.reduce(|[min, max], [corner, _]| [min.min(corner), max.max(corner)])
}

/// How far from the origin a ray enters a box, and by which side.
fn entry(corners: [DVec3; 2], direction: DVec3) -> Option<(f64, Direction)> {
    let [entries, exits] = crossings(corners, direction);
    let axis = entries.max_position();
    let side = Direction::ALL[axis * 2 + usize::from(direction[axis] < 0.0)];
    (0.0..=exits.min_element()).contains(&entries[axis]).then_some((entries[axis], side))
}

/// On each axis, the distances at which a ray from the origin comes between a box's planes, and leaves.
fn crossings([min, max]: [DVec3; 2], direction: DVec3) -> [DVec3; 2] {
    let (a, b) = (min / direction, max / direction);
    // A ray that runs along a plane gives 0/0 there, and counts as within.
    let runs_along = a.is_nan_mask() | b.is_nan_mask();
    [
        DVec3::select(runs_along, DVec3::NEG_INFINITY, a.min(b)),
        DVec3::select(runs_along, DVec3::INFINITY, a.max(b)),
    ]
}
