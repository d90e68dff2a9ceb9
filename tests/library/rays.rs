//! `World::cast_ray`.

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use voxlean::{Direction, Fluid, Matter, MeshOptions, Mesher, Stage, World};

use crate::support::{Random, built, jumble, seeded, state};

#[test]
fn a_ray_meets_a_shape_and_passes_water() {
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

#[test]
fn a_ray_passes_between_a_fence_s_rails() {
    let world = built(&[([0; 3], [0; 3], "oak_fence[east=true,west=true]")]);
    let southwards = |[x, y]: [f64; 2]| {
        Some(world.cast_ray([x / 16.0, y / 16.0, -1.0], [0.0, 0.0, 1.0], 9.0)?.point[2] * 16.0)
    };
    assert_eq!(
        [[8.0, 10.5], [2.0, 7.5], [2.0, 10.5], [2.0, 3.0]].map(southwards),
        [Some(6.0), Some(7.0), None, None]
    );
}

#[test]
fn a_filter_chooses_what_stops_a_ray() {
    let world = built(&[
        ([0; 3], [9, 0, 0], "stone"),
        ([0, 1, 0], [9, 2, 0], "water"),
        ([0, 3, 0], [0, 3, 0], "fern"),
    ]);
    let fern = Matter::Block(state(&world, "fern"));
    let first = |origin, stops_at: &dyn Fn(Matter) -> bool| {
        let hit =
            world.cast_ray_filtered(origin, [0.3, -1.0, 0.0], 9.0, stops_at).unwrap().unwrap();
        (hit.position[1], hit.fluid)
    };
    assert_eq!(first([0.1, 4.0, 0.3], &|_| true), (3, None));
    assert_eq!(first([0.1, 4.0, 0.3], &|at| at != fern), (2, Some(Fluid::Water)));
    assert_eq!(
        first([0.1, 4.0, 0.3], &|at| at != fern && at != Matter::Fluid(Fluid::Water)),
        (0, None)
    );
    assert_eq!(first([0.1, 2.5, 0.3], &|_| true), (0, None), "from within the water");
}

fn mesh_triangles(world: &World) -> Vec<[DVec3; 3]> {
    let (mut mesher, mut triangles) = (Mesher::new(MeshOptions::default()), Vec::new());
    for chunk in world.chunks().unwrap() {
        let (mesh, corner) =
            (mesher.mesh(world, chunk).unwrap(), IVec3::from(chunk.min_block()).as_dvec3());
        for quad in [Stage::Solid, Stage::Cutout, Stage::Translucent]
            .into_iter()
            .flat_map(|stage| mesh.quads(stage))
        {
            let [a, b, c, d] =
                quad.map(|vertex| corner + DVec3::from(vertex.position.map(f64::from)));
            triangles.extend([[a, b, c], [c, d, a]]);
        }
    }
    triangles
}

/// By its plane and its three edges, from the front only.
fn distance_to([a, b, c]: [DVec3; 3], origin: DVec3, direction: DVec3) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a - origin) / normal.dot(direction);
    let is_left = |[from, to]: [DVec3; 2]| {
        (to - from).cross(origin + direction * distance - from).dot(normal) >= 0.0
    };
    (normal.dot(direction) < 0.0
        && distance >= 0.0
        && [[a, b], [b, c], [c, a]].into_iter().all(is_left))
    .then_some(distance)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_ray_agrees_with_a_test_of_every_triangle_of_the_mesh(seed: u64) {
        let mut random = Random::new(seed);
        let world = jumble(&mut random, [0; 3]);
        let (triangles, mut hits) = (mesh_triangles(&world), 0);
        for _ in 0..150 {
            let origin = random.vector(1.0).normalize() * 11.0;
            let direction = (random.vector(4.0) - origin).normalize();
            let expected = triangles.iter().filter_map(|&own| distance_to(own, origin, direction)).min_by(f64::total_cmp);
            let found = world.cast_ray(origin.into(), direction.into(), 30.0).map(|hit| hit.distance);
            prop_assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-3, "{found:?}, not {expected:?}");
            hits += u32::from(found.is_some());
        }
        prop_assert!(hits > 20);
    }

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
