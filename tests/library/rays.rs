//! `World::cast_ray`.

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use voxlean::Direction;

use crate::support::{Random, built, seeded, state};

#[test]
fn a_ray_meets_the_box_of_a_shape_and_passes_water() {
    let world = built(&[
        ([-3, -1, -3], [3, -1, 3], "stone"),
        ([0, 0, 0], [0, 0, 0], "oak_slab"),
        ([0, 1, 0], [0, 3, 0], "water"),
    ]);
    let hit = world.cast_ray([0.5, 8.0, 0.5], [0.0, -2.0, 0.0], 20.0).unwrap();
    assert_eq!((hit.position, hit.side, hit.distance), ([0, 0, 0], Direction::Up, 7.5));
    assert_eq!((hit.block, hit.bounds), (state(&world, "oak_slab"), [[0.0; 3], [1.0, 0.5, 1.0]]));

    let eastwards = |y| world.cast_ray([-2.0, y, 0.5], [1.0, 0.0, 0.0], 20.0).map(|hit| hit.side);
    assert_eq!([0.25, 0.75].map(eastwards), [Some(Direction::West), None]);
    assert_eq!(world.cast_ray([0.5, 8.0, 0.5], [0.0, -1.0, 0.0], 7.4), None);
    // Straight down the edge between four cells.
    assert_eq!(world.cast_ray([2.0, 8.0, -2.0], [0.0, -1.0, 0.0], 20.0).unwrap().distance, 8.0);
}

#[test]
fn a_ray_without_a_place_a_direction_or_an_end_hits_nothing() {
    let world = built(&[([0; 3], [0; 3], "stone")]);
    assert_eq!(world.cast_ray([0.5, 3.0, 0.5], [0.0; 3], 9.0), None);
    assert_eq!(world.cast_ray([f64::NAN, 3.0, 0.5], [0.0, -1.0, 0.0], 9.0), None);
    assert_eq!(world.cast_ray([0.5, 3.0, 0.5], [0.0, -1.0, 0.0], f64::NAN), None);
    assert_eq!(world.cast_ray([0.5, 3.0, 0.5], [0.0, 1.0, 0.0], f64::INFINITY), None);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_ray_stops_where_small_steps_first_enter_a_cube(seed: u64) {
        let mut random = Random::new(seed);
        let cubes: Vec<_> = (0..60).map(|_| random.point(-3, 3)).map(|at| (at, at, "stone")).collect();
        let world = built(&cubes);
        let origin = DVec3::new(-6.31, 5.17, 7.73);
        let direction = (IVec3::from(cubes[0].0).as_dvec3() + 0.5 - origin).normalize();
        let hit = world.cast_ray(origin.into(), direction.into(), 30.0).unwrap();

        let cell = |distance: f64| (origin + direction * distance).floor().as_ivec3();
        let is_stone = |distance| cubes.iter().any(|cube| cell(distance) == cube.0.into());
        prop_assert!(!(0..1000).any(|step| is_stone(hit.distance * f64::from(step) / 1000.0)));
        prop_assert_eq!(cell(hit.distance + 1e-9), hit.position.into());
        prop_assert_eq!(cell(hit.distance - 1e-9) - IVec3::from(hit.position), hit.side.normal().into());
    }
}
