//! The place on a world's ground to start from.

use glam::{DVec3, IVec3};
use voxlean::{ColumnPos, World};

use super::reader::BlockReader;

/// In columns.
const FARTHEST_LOOK: i32 = 12;
const SEA_LEVEL: i32 = 64;

/// On top of something visible, in `column` or near it.
pub fn ground_near(world: &World, column: ColumnPos) -> DVec3 {
    let is_at_spawn = world.spawn().map(ColumnPos::containing) == Some(column);
    let column = if is_at_spawn { column } else { inland(world, column) };
    let span = || -FARTHEST_LOOK..=FARTHEST_LOOK;
    let mut offsets = Vec::from_iter(span().flat_map(|z| span().map(move |x| (x, z))));
    offsets.sort_by_key(|(x, z)| x * x + z * z);
    let mut reader = BlockReader::new(world);
    let found = offsets.into_iter().find_map(|(x, z)| {
        ground(&mut reader, ColumnPos::new(column.x + x, column.z + z), world.has_sky())
    });
    (found.unwrap_or(middle(column).with_y(SEA_LEVEL)) + IVec3::Y).as_dvec3()
}

/// Moves `start` away from where the saved terrain ends, first along X and then along Z.
fn inland(world: &World, start: ColumnPos) -> ColumnPos {
    [(1, 0), (0, 1)].into_iter().fold(start, |from, (x, z)| {
        let at = |steps: i32| ColumnPos::new(from.x + x * steps, from.z + z * steps);
        let is_saved =
            |steps| world.column(at(steps)).is_ok_and(|column| column.sections().next().is_some());
        let [back, ahead] = [-1, 1].map(|sign| {
            (1..=FARTHEST_LOOK).take_while(|steps| is_saved(sign * steps)).count() as i32
        });
        at((ahead - back) / 2)
    })
}

/// The top of the middle of a column, or without a sky the floor of the tallest cave there. If the
/// middle is empty, the top of what the column shows.
fn ground(reader: &mut BlockReader, column: ColumnPos, has_sky: bool) -> Option<IVec3> {
    let ([min, max], middle) = (reader.bounds(column)?, middle(column));
    let pillar = reader.pillar(middle.x, middle.z);
    let cave = pillar
        .windows(2)
        .filter(|ends| !has_sky && ends[1] - ends[0] > 4)
        .max_by_key(|ends| ends[1] - ends[0]);
    let floor = cave.map(|ends| ends[0]).or(pillar.last().copied());
    Some(floor.map_or((min + (max - min) / 2).with_y(max.y), |y| middle.with_y(y)))
}

fn middle(column: ColumnPos) -> IVec3 {
    IVec3::from(column.section(0).min_block()) + 8
}
