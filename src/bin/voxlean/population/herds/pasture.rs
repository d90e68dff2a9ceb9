//! Lays routes across one square of the generated world.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;
use voxlean::{BlockId, Generator, World};

use super::route::Route;
use crate::population::{footing::Footings, random::Random};

/// Of a square, in blocks: two columns.
pub const SIDE: i32 = 32;
const ATTEMPTS: usize = 24;
/// Half the width of the ground that a walker covers.
const FOOTPRINT: f64 = 0.45;
/// The rise for each block of way with which a walker takes a step.
const CLIMB: f64 = 2.0;
/// Above the tallest trees.
const FLYING_HEIGHT: f64 = 15.0;

pub struct Pasture<'a> {
    world: &'a World,
    middle: DVec2,
    generator: &'a Generator,
    footings: &'a mut Footings,
    /// `None` where nothing can stand.
    floors: FxHashMap<IVec2, Option<i32>>,
}

impl<'a> Pasture<'a> {
    pub fn is_in_memory(world: &World, square: IVec2) -> bool {
        let IVec2 { x, y: z } = square * SIDE;
        let columns = [[x, 0, z], [x + 16, 0, z], [x, 0, z + 16], [x + 16, 0, z + 16]];
        columns.into_iter().all(|block| world.block(block).is_some())
    }

    pub fn new(
        world: &'a World,
        square: IVec2,
        generator: &'a Generator,
        footings: &'a mut Footings,
    ) -> Self {
        let middle = (square.as_dvec2() + 0.5) * f64::from(SIDE);
        Self { world, middle, generator, footings, floors: FxHashMap::default() }
    }

    /// A loop within the square that meets no tree, water or cliff, if one is found.
    pub fn walk(&mut self, random: &mut Random) -> Option<Route> {
        (0..ATTEMPTS).find_map(|_| {
            let centre =
                self.middle + DVec2::new(random.within(-9.0..9.0), random.within(-9.0..9.0));
            let outline = outline(centre, random.within(2.0..5.0), random);
            let points =
                outline.map(|at| Some(DVec3::new(at.x, self.floor_around(at)?.into(), at.y)));
            Route::on_foot(ramped(points.collect::<Option<_>>()?)?, random)
        })
    }

    /// A level loop over the square.
    pub fn flight(&self, random: &mut Random) -> Route {
        let outline: Vec<DVec2> = outline(self.middle, random.within(7.0..12.0), random).collect();
        let ground = outline.iter().map(|at| self.generator.surface(at.floor().as_ivec2().into()));
        let height =
            f64::from(ground.fold(i32::MIN, i32::max)) + FLYING_HEIGHT + random.within(0.0..5.0);
        Route::on_the_wing(outline.iter().map(|at| DVec3::new(at.x, height, at.y)).collect())
    }

    /// The highest floor under a walker, unless it would straddle more than one step.
    fn floor_around(&mut self, at: DVec2) -> Option<i32> {
        let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
        for corner in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            let floor = self.floor((at + DVec2::from(corner) * FOOTPRINT).floor().as_ivec2())?;
            (lowest, highest) = (lowest.min(floor), highest.max(floor));
        }
        (highest - lowest <= 1).then_some(highest)
    }

    fn floor(&mut self, place: IVec2) -> Option<i32> {
        *self.floors.entry(place).or_insert_with(|| {
            let feet = self.generator.surface(place.into()) + 1;
            let block_at = |y| self.world.block([place.x, y, place.y]).unwrap_or(BlockId::AIR);
            self.footings.can_stand(feet, block_at).then_some(feet)
        })
    }
}

/// Points about a quarter of a block apart on a dented ring, of up to 1.25 times `radius`.
fn outline(centre: DVec2, radius: f64, random: &mut Random) -> impl Iterator<Item = DVec2> + use<> {
    let count = (radius * TAU * 4.0) as u32;
    let sense = [-TAU, TAU][random.below(2)];
    let [start, oval, dent] = [(); 3].map(|()| random.within(0.0..TAU));
    (0..count).map(move |index| {
        let angle = start + sense * f64::from(index) / f64::from(count);
        let bulge = 0.17 * (2.0 * angle + oval).sin() + 0.08 * (3.0 * angle + dent).sin();
        centre + DVec2::from_angle(angle) * radius * (1.0 + bulge)
    })
}

/// Raises the points of a loop before each step up and after each step down. `None` at a cliff.
fn ramped(mut points: Vec<DVec3>) -> Option<Vec<DVec3>> {
    let count = points.len();
    let pairs = (0..count).map(|index| (index, (index + 1) % count));
    if pairs.clone().any(|(a, b)| (points[a].y - points[b].y).abs() > 1.0) {
        return None;
    }
    for (from, to) in pairs.clone().chain(pairs.rev().map(|(a, b)| (b, a))) {
        let run = (points[from] - points[to]).with_y(0.0).length();
        points[to].y = points[to].y.max(points[from].y - run * CLIMB);
    }
    Some(points)
}
