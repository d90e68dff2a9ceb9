//! Boxes, sweeps and fluids.

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use voxlean::{ColumnPos, Direction, Error, Fluid, World};

use crate::support::{Random, built, generated, jumble, seeded};

type Bounds = [[f64; 3]; 2];

fn player([x, y, z]: [f64; 3]) -> Bounds {
    [[x - 0.3, y, z - 0.3], [x + 0.3, y + 1.8, z + 0.3]]
}

fn boxes_of(state: &str) -> Vec<Bounds> {
    let colliders = built(&[([0; 3], [0; 3], state)]).colliders([[-2.0; 3], [3.0; 3]]).unwrap();
    colliders.iter().map(|own| own.bounds.map(|corner| corner.map(|at| at * 16.0))).collect()
}

#[test]
fn each_block_collides_as_it_is_shaped() {
    assert_eq!(boxes_of("oak_slab[type=top]"), [[[0.0, 8.0, 0.0], [16.0; 3]]]);
    assert_eq!(
        boxes_of("oak_stairs[facing=east]"),
        [[[0.0; 3], [16.0, 8.0, 16.0]], [[8.0, 8.0, 0.0], [16.0; 3]]]
    );
    assert_eq!(boxes_of("oak_door[facing=east]"), [[[0.0; 3], [3.0, 16.0, 16.0]]]);
    for solid in ["stone", "glass", "oak_leaves", "barrier", "mod:unknown"] {
        assert_eq!(boxes_of(solid), [[[0.0; 3], [16.0; 3]]], "{solid}");
    }
    for passable in [
        "water",
        "short_grass",
        "torch",
        "oak_sign",
        "rail",
        "oak_fence_gate[open=true]",
        "cave_air",
    ] {
        assert_eq!(boxes_of(passable), [[[0.0; 3]; 2]; 0], "{passable}");
    }
    let cauldron = built(&[([0; 3], [0; 3], "cauldron")]);
    let fall = cauldron.sweep(player([0.5, 3.0, 0.5]), [0.0, -9.0, 0.0]).unwrap();
    assert!((fall.moved[1] + 2.75).abs() < 1e-5, "{fall:?}");
}

#[test]
fn a_box_slides_over_seams_and_along_walls_and_gets_out_of_a_block() {
    let world = built(&[([-9, -1, -9], [9, -1, 9], "stone"), ([-9, 0, 1], [9, 3, 1], "stone")]);
    let touching = player([0.0, 0.0, 0.7]);
    assert_eq!(world.colliders(touching).unwrap(), []);
    assert_eq!(world.sweep(touching, [7.0, 0.0, 0.0]).unwrap().contact, None);
    for (motion, side) in [([1.0, -0.1, 0.0], Direction::Up), ([1.0, 0.0, 0.1], Direction::North)] {
        let sweep = world.sweep(touching, motion).unwrap();
        assert_eq!((sweep.contact.unwrap().side, sweep.moved), (side, [0.0; 3]));
    }
    assert_eq!(
        world.sweep(player([0.0, -0.5, 0.0]), [0.0, 2.0, 0.0]).unwrap().moved,
        [0.0, 2.0, 0.0]
    );
    assert_eq!(world.sweep(touching, [0.0; 3]).unwrap().contact, None);
}

#[test]
fn a_point_on_a_seam_does_not_fall_through() {
    let world = built(&[([-9, -1, -9], [9, -1, 9], "stone")]);
    assert!(
        (world.sweep([[5.0, 9.0, 5.0]; 2], [0.0, -99.0, 3.0]).unwrap().moved[1] + 9.0).abs() < 1e-5
    );
    assert_eq!(world.sweep([[5.0, 0.0, 5.0]; 2], [-7.0, 0.0, 0.0]).unwrap().contact, None);
    assert_eq!(world.colliders([[5.0, -0.5, 5.0]; 2]).unwrap().len(), 1);
}

#[test]
fn terrain_that_is_not_loaded_is_an_error_once_it_is_reached() {
    let world = generated();
    world.column(ColumnPos::new(0, 0)).unwrap();
    let high = player([8.0, 300.0, 8.0]);
    assert!(world.sweep(high, [0.0, -1e12, 0.0]).unwrap().contact.is_some());
    assert_eq!(world.sweep(high, [7.7, 0.0, 0.0]).unwrap().contact, None);
    let outcomes = [
        world.sweep(high, [7.8, 0.0, 0.0]).map(drop),
        world.sweep(player([40.0, 300.0, 8.0]), [0.0; 3]).map(drop),
        world.colliders(player([16.0, 300.0, 8.0])).map(drop),
        world.fluid_at([-1.0, 60.0, 0.0]).map(drop),
        world.cast_ray_filtered([8.0, 300.0, 8.0], [1.0, 0.0, 0.0], 9.0, |_| true).map(drop),
    ];
    assert!(outcomes.iter().all(|own| matches!(own, Err(Error::NotLoaded))), "{outcomes:?}");
}

#[test]
fn numbers_past_the_limits_are_refused() {
    let (world, unit) = (built(&[]), player([0.0; 3]));
    let outcomes = [
        world.sweep(unit, [f64::NAN; 3]).map(drop),
        world.sweep(unit, [f64::MAX, 0.0, 1.0]).map(drop),
        world.sweep(player([1e10; 3]), [1.0; 3]).map(drop),
        world.colliders([[-1e9; 3], [1e9; 3]]).map(drop),
        world.fluid_at([f64::INFINITY; 3]).map(drop),
    ];
    assert!(
        outcomes.iter().all(|own| matches!(own, Err(Error::InvalidArgument(_)))),
        "{outcomes:?}"
    );
}

#[test]
fn a_fluid_ends_at_its_surface() {
    let world = built(&[
        ([0; 3], [0, 0, 0], "oak_slab[waterlogged=true]"),
        ([0, 1, 0], [0, 2, 0], "water"),
        ([1, 0, 0], [1, 0, 0], "lava[level=5]"),
    ]);
    let at = |x, y| world.fluid_at([x, y, 0.5]).unwrap().map(|own| (own.fluid, own.surface));
    assert_eq!([0.7, 1.95, 2.8].map(|y| at(0.5, y)), [Some((Fluid::Water, 2.0 + 8.0 / 9.0)); 3]);
    assert_eq!(
        [at(0.5, 2.9), at(1.5, 0.4), at(1.5, 0.3)],
        [None, None, Some((Fluid::Lava, 3.0 / 9.0))]
    );
}

/// How deep the box lies in any of `solids`, on the axis that would free it soonest.
fn depth_within([min, max]: [DVec3; 2], solids: &[[DVec3; 2]]) -> f64 {
    solids
        .iter()
        .map(|&[low, high]| (max - low).min(high - min).min_element())
        .fold(f64::MIN, f64::max)
}

fn solids(world: &World, middle: DVec3) -> Vec<[DVec3; 2]> {
    let colliders = world.colliders([middle - 6.0, middle + 6.0].map(Into::into)).unwrap();
    colliders.iter().map(|own| own.bounds.map(DVec3::from)).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_swept_box_never_ends_in_a_block_or_passes_through_one(seed: u64, far in prop::bool::ANY) {
        let (mut random, cell) = (Random::new(seed), IVec3::new(900_000_000, 0, -30_000_000) * i32::from(far));
        let (world, middle) = (jumble(&mut random, cell.into()), cell.as_dvec3());
        let (solids, half) = (solids(&world, middle), random.vector(0.6).abs() * random.pick(&[0.0, 1.0, 1.0]));
        let (around, mut centre) = (|centre: DVec3| [centre - half, centre + half], middle + 7.0);
        for _ in 0..60 {
            let mask = DVec3::from(random.point(0, 2).map(|bit| f64::from(bit.min(1))));
            let motion = (middle + random.vector(4.0) - centre) * mask * random.pick(&[1e-7, 0.05, 1.0, 1.0, 1000.0]);
            let sweep = world.sweep(around(centre).map(Into::into), motion.into()).unwrap();
            let moved = DVec3::from(sweep.moved);
            let looked_at = moved.clamp_length_max(25.0);
            let way = (0..=500).map(|step| looked_at * f64::from(step) / 500.0).chain([moved]);
            let deepest = way.map(|step| depth_within(around(centre + step), &solids)).fold(f64::MIN, f64::max);
            prop_assert!(deepest < 1e-6, "{deepest} deep, from {centre} by {motion}");
            centre += moved;
            match sweep.contact {
                Some(contact) => {
                    let depth = depth_within(around(centre), &[contact.collider.bounds.map(DVec3::from)]);
                    prop_assert!(depth > -1e-4, "it stopped {depth} short");
                }
                None => prop_assert_eq!(moved, motion),
            }
            if centre.distance(middle) > 12.5 {
                centre = middle + 7.0;
            }
        }
    }
}
