//! Finds the ground that a camera has in view.

use glam::{DVec3, IVec3, Mat4, Quat, Vec3, Vec3Swizzles, Vec4};
use voxlean::{Camera, Column, ColumnPos, Reach, Target, World};

use super::{
    footing::{Footing, Footings},
    random::Random,
};
use crate::{Result, console};

/// Bounds the time that a search takes. A wider view is sampled.
const MOST_COLUMNS: usize = 1024;
/// How many of the first cells are checked for a line of sight.
const FRONT_CELLS: usize = 4096;
/// Of the sphere around a section.
const SECTION_RADIUS: f32 = 14.0;

/// What a view shows.
pub struct ViewParams {
    pub camera: Camera,
    pub target: Target,
    pub reach: Reach,
    pub has_sky: bool,
}

/// The cells in view that have ground below and room above. There is at least one. They are shuffled
/// with a bias to the near ones, and those that nothing hides lead, so that even a few entities show.
///
/// Terrain that is not in memory is loaded on this thread.
pub fn in_view(world: &World, view_params: &ViewParams) -> Result<Vec<IVec3>> {
    let (frustum, mut footings) = (Frustum::of(view_params), Footings::new(world.blocks()));
    let (eye, mut cells) = (frustum.eye, Vec::new());
    // Under a roof, as in the Nether, the ground that shows is the first below the eye.
    let ceiling = (!view_params.has_sky).then_some(eye.y as i32);
    let is_in_reach = |cell: IVec3| match view_params.reach {
        Reach::Distance(blocks) => cell.as_dvec3().xz().distance(eye.xz()) < blocks.into(),
        _ => true,
    };

    let mut positions = columns_in_reach(world, view_params)?;
    positions.sort_by_cached_key(|&position| rank(middle(position, eye.y as i32 >> 4), eye));
    let may_show = |&position: &ColumnPos| {
        (-128..128).any(|y| frustum.touches(middle(position, y), SECTION_RADIUS))
    };
    let columns = positions.into_iter().filter(may_show).filter_map(|position| {
        let column = world.column(position).ok()?;
        let has_blocks = column.sections().next().is_some();
        has_blocks.then_some((position, column))
    });
    for (position, column) in columns.take(MOST_COLUMNS) {
        let [west, _, north] = position.section(0).min_block();
        let places = (0..256).map(|index| [west + index % 16, north + index / 16]);
        let found = places.filter_map(|place| ground(&column, place, ceiling, &mut footings));
        cells.extend(found.filter(|&cell| is_in_reach(cell) && frustum.touches(cell, -0.5)));
    }

    if cells.is_empty() {
        console::warn(["no ground is in view, so the entities stand in the air"]);
        let ahead = Quat::from_array(view_params.camera.rotation) * Vec3::new(0.0, -4.0, -32.0);
        let centre = (eye + ahead.as_dvec3()).as_ivec3();
        cells.extend(
            (0..1024).map(|index| centre + IVec3::new(index % 32 - 16, 0, index / 32 - 16)),
        );
    }
    cells.sort_by_cached_key(|&cell| rank(cell, eye));
    let front = FRONT_CELLS.min(cells.len());
    cells[..front].sort_by_cached_key(|&cell| is_hidden(world, cell, eye, &mut footings));
    Ok(cells)
}

/// Looks a block at a time towards the eye, as far as terrain commonly stands in the way.
fn is_hidden(world: &World, cell: IVec3, eye: DVec3, footings: &mut Footings) -> bool {
    const FARTHEST_LOOK: f64 = 96.0;
    let from = cell.as_dvec3() + 0.5;
    let (direction, distance) = (eye - from).normalize_and_length();
    let line =
        (1..distance.min(FARTHEST_LOOK) as u32).map(|step| from + direction * f64::from(step));
    let mut blocks = line.filter_map(|at| world.block(at.floor().as_ivec3().into()));
    blocks.any(|block| footings.of(block) != Footing::Clear)
}

fn columns_in_reach(world: &World, view_params: &ViewParams) -> Result<Vec<ColumnPos>> {
    let Reach::Distance(blocks) = view_params.reach else { return Ok(world.columns()?.collect()) };
    let centre = ColumnPos::containing(view_params.camera.position.map(|at| at.floor() as i32));
    let radius = blocks.div_ceil(16) as i32;
    let square = (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| (x, z)));
    let disc = square.filter(|(x, z)| x * x + z * z <= radius * radius);
    Ok(disc.map(|(x, z)| ColumnPos::new(centre.x + x, centre.z + z)).collect())
}

fn middle(column: ColumnPos, section: i32) -> IVec3 {
    IVec3::from(column.section(section).min_block()) + 8
}

/// Random, and lower on average near the eye. The bits of a positive float sort as it does.
fn rank(cell: IVec3, eye: DVec3) -> u64 {
    (Random::at(0, cell.xz().into()).within(0.0..1.0) * cell.as_dvec3().distance(eye)).to_bits()
}

fn ground(
    column: &Column,
    [x, z]: [i32; 2],
    ceiling: Option<i32>,
    footings: &mut Footings,
) -> Option<IVec3> {
    let block_at = |y| column.block([x, y, z]);
    let mut heights = column.sections().rev().flat_map(|(y, _)| (y * 16 + 1..=y * 16 + 16).rev());
    let feet = match ceiling {
        Some(ceiling) => {
            heights.find(|&feet| feet <= ceiling && footings.can_stand(feet, block_at))
        }
        None => heights.find(|feet| footings.of(block_at(feet - 1)) == Footing::Ground),
    }?;
    footings.can_stand(feet, block_at).then_some(IVec3::new(x, feet, z))
}

struct Frustum {
    eye: DVec3,
    /// The four sides, relative to the eye and facing in.
    planes: [Vec4; 4],
}

impl Frustum {
    fn of(ViewParams { camera, target, .. }: &ViewParams) -> Self {
        let matrix = Mat4::from_cols_array_2d(&camera.matrix_from(camera.position, target));
        let [x, y, w] = [0, 1, 3].map(|row| matrix.row(row));
        let planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        Self { eye: camera.position.into(), planes }
    }

    /// With a negative radius, the sphere has to lie wholly inside.
    fn touches(&self, cell: IVec3, radius: f32) -> bool {
        let centre = (cell.as_dvec3() + 0.5 - self.eye).as_vec3().extend(1.0);
        self.planes.iter().all(|plane| plane.dot(centre) > -radius)
    }
}
