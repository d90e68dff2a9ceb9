//! An input that is one object: its extent, and the side to see it from.

use glam::{DVec3, IVec3};
use voxlean::World;

use super::reader::{BlockReader, Cell, Step, steps};
use crate::Result;

/// From a build to the eye, in order of preference. The first is lower than an overview, and more
/// to the south, where a `.vox` faces. The others are its quarter turns.
const THREE_QUARTERS: [DVec3; 4] = [
    DVec3::new(0.48, 0.52, 0.7),
    DVec3::new(-0.7, 0.52, 0.48),
    DVec3::new(0.7, 0.52, -0.48),
    DVec3::new(-0.48, 0.52, -0.7),
];
/// The first side is kept unless walls screen more than this share of what it shows,
const TOLERABLE_SCREENING: f64 = 0.25;
/// and another side has less than this share of that. A closed house is alike from all sides.
const CLEAR_GAIN: f64 = 0.6;
const RAYS_A_SIDE: u32 = 48;
/// In blocks. Rays through a larger build take too long, and it is no room.
const LARGEST_RADIUS: f64 = 1024.0;

#[derive(Clone, Copy)]
pub struct Build {
    /// The lowest and highest corner of what can be seen.
    pub space: [DVec3; 2],
    pub towards_eye: DVec3,
}

impl Build {
    /// It depends on the blocks alone, so a saved copy gives the same.
    pub fn survey(world: &World) -> Result<Self> {
        let mut reader = BlockReader::new(world);
        let boxes = world.columns()?.filter_map(|position| reader.bounds(position));
        let [min, max] = boxes
            .reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
            .unwrap_or_default();
        let space = [min.as_dvec3(), max.as_dvec3() + 1.0];
        Ok(Self { space, towards_eye: open_side(&mut reader, space) })
    }
}

fn open_side(reader: &mut BlockReader, space: [DVec3; 2]) -> DVec3 {
    let [usual, others @ ..] = THREE_QUARTERS;
    if space[0].distance(space[1]) / 2.0 > LARGEST_RADIUS {
        return usual;
    }
    let screened = screened_share(reader, space, usual);
    if screened <= TOLERABLE_SCREENING {
        return usual;
    }
    let others = others.map(|side| (side, screened_share(reader, space, side)));
    let better = others.into_iter().filter(|&(_, share)| share < screened * CLEAR_GAIN);
    better.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(usual, |(side, _)| side)
}

/// Of the rays that meet the build, the share that a flat wall keeps from something behind it.
fn screened_share(reader: &mut BlockReader, [min, max]: [DVec3; 2], towards_eye: DVec3) -> f64 {
    let (direction, radius) = (-towards_eye.normalize(), min.distance(max) / 2.0);
    let right = direction.cross(DVec3::Y).normalize();
    let up = right.cross(direction);
    let (mut met, mut screened) = (0_u32, 0_u32);
    for ray in 0..RAYS_A_SIDE.pow(2) {
        let [x, y] = [ray % RAYS_A_SIDE, ray / RAYS_A_SIDE]
            .map(|index| f64::from(2 * index + 1) / f64::from(RAYS_A_SIDE) - 1.0);
        let origin = min.midpoint(max) + (right * x + up * y - direction) * radius;
        let mut within = steps(origin, direction, 2.0 * radius).filter(|step| {
            step.cell.cmpge(min.as_ivec3()).all() && step.cell.cmplt(max.as_ivec3()).all()
        });
        let Some(first) = within.find(|step| reader.cell(step.cell) != Cell::Empty) else {
            continue;
        };
        met += 1;
        if is_flat_wall(reader, first, direction) {
            let cells = within.map(|step| reader.cell(step.cell));
            let mut behind = cells.skip_while(|&cell| cell != Cell::Empty);
            screened += u32::from(behind.any(|cell| cell != Cell::Empty));
        }
    }
    f64::from(screened) / f64::from(met.max(1))
}

/// Whether the face is upright and opaque, and goes on to at least three of its four sides.
fn is_flat_wall(reader: &mut BlockReader, Step { cell, axis, .. }: Step, direction: DVec3) -> bool {
    let outwards = IVec3::AXES[axis] * -direction[axis].signum() as i32;
    let mut is_bare =
        |cell| reader.cell(cell) == Cell::Opaque && reader.cell(cell + outwards) == Cell::Empty;
    let along = IVec3::AXES[2 - axis];
    let sides = [along, -along, IVec3::Y, IVec3::NEG_Y];
    axis != 1 && is_bare(cell) && sides.into_iter().filter(|&to| is_bare(cell + to)).count() >= 3
}
