//! The light engine against a slow, obvious one.

use std::collections::HashMap;

use glam::IVec3;
use proptest::prelude::*;
use voxlean::{
    Block, BlockId, Blocks, Direction, Geometry, Light, LightLevels, Section, SectionPos, Shape,
    World,
};

use crate::{
    stage::{Gpu, Stage, options},
    support::{Random, built, points, seeded, state},
};

const STATES: [&str; 12] = [
    "air",
    "air",
    "air",
    "stone",
    "stone",
    "water",
    "oak_leaves",
    "torch",
    "glowstone",
    "oak_slab[type=top]",
    "oak_slab[type=bottom]",
    "test:smoke",
];

fn blocks() -> Blocks {
    let blocks = Blocks::vanilla();
    blocks.define(Block::new("test:smoke").shape(Shape::Glass).opacity(4));
    blocks
}

/// Boxes within 18 blocks of the origin: mostly small, with a roof now and then.
fn edit_randomly(world: &mut World, random: &mut Random, count: usize) {
    let kinds = STATES.map(|name| state(world, name));
    let edit = world.edit(|edit| {
        for _ in 0..count {
            let corner = IVec3::from(random.point(-18, 18));
            let size = IVec3::from(random.point(0, 2))
                * if random.below(3) == 0 { IVec3::new(12, 1, 12) } else { IVec3::ONE };
            edit.fill(
                corner.into(),
                (corner + size).min(IVec3::splat(18)).into(),
                random.pick(&kinds),
            );
        }
    });
    edit.unwrap();
}

/// Floods one cell at a time, within a margin that light does not cross.
fn oracle(world: &World) -> [HashMap<IVec3, u8>; 2] {
    let blocks = world.blocks();
    let mut traits: HashMap<BlockId, _> = HashMap::new();
    let cells: HashMap<IVec3, (u8, u8, Option<Direction>)> = points([-21, -35, -21], [21; 3])
        .map(|at| {
            let known = traits.entry(world.block(at).unwrap()).or_insert_with_key(|&id| {
                let sealed = [("type=top", Direction::Up), ("type=bottom", Direction::Down)]
                    .into_iter()
                    .find(|(text, _)| blocks.describe(id).contains(text));
                (blocks.opacity(id), blocks.emission(id), sealed.map(|(_, side)| side))
            });
            (at.into(), *known)
        })
        .collect();
    let sky = points([-21, 21, -21], [21; 3]).map(|at| (IVec3::from(at), 15)).collect();
    let lamps =
        cells.iter().filter(|(_, cell)| cell.1 > 0).map(|(&at, cell)| (at, cell.1)).collect();
    [(true, sky), (false, lamps)].map(
        |(is_sky, mut queue): (bool, std::collections::VecDeque<(IVec3, u8)>)| {
            let mut levels: HashMap<IVec3, u8> = queue.iter().copied().collect();
            while let Some((at, level)) = queue.pop_front() {
                for side in Direction::ALL {
                    let next = at + IVec3::from(side.normal());
                    let Some(&(opacity, _, sealed)) = cells.get(&next) else { continue };
                    let is_closed = cells[&at].2 == Some(side)
                        || sealed.is_some_and(|sealed| next + IVec3::from(sealed.normal()) == at);
                    let falls = is_sky && level == 15 && side == Direction::Down && opacity == 0;
                    let level = if falls { 15 } else { level.saturating_sub(opacity.max(1)) };
                    if !is_closed && level > levels.get(&next).copied().unwrap_or(0) {
                        levels.insert(next, level);
                        queue.push_back((next, level));
                    }
                }
            }
            levels
        },
    )
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn light_after_random_edits_equals_light_computed_afresh(seed: u64) {
        let (mut world, mut random) = (World::empty(blocks()), Random::new(seed));
        for count in [60, 1, 5, 1, 20] {
            edit_randomly(&mut world, &mut random, count);
            world.light(random.point(-18, 18)).unwrap();
        }
        let expected = oracle(&world);
        for at in points([-19; 3], [19; 3]).filter(|&at| world.block(at) != Some(BlockId::AIR)).flat_map(|at| [at, [at[0], at[1] - 1, at[2] + 1]]) {
            let expected = expected.each_ref().map(|levels| levels.get(&at.into()).copied().unwrap_or(0));
            prop_assert_eq!(world.light(at).unwrap(), expected, "at {:?}", at);
        }
    }
}

#[test]
fn every_mesh_whose_light_an_edit_changes_is_built_again() {
    let gpu = Gpu::new();
    let mut world = World::empty(blocks());
    let stone = state(&world, "stone");
    world.edit(|edit| edit.fill([-40, -70, -40], [40, -70, 40], stone)).unwrap();
    let (mut live, mut random) = (Stage::new(&gpu, options(Geometry::Packed)), Random::new(8));
    for count in [40, 1, 1, 3, 1, 1, 10, 1, 1] {
        edit_randomly(&mut world, &mut random, count);
        (0..random.pick(&[0, 2, 60])).for_each(|_| live.tick(&mut world).unwrap());
    }
    let mut fresh = Stage::new(&gpu, options(Geometry::Packed));
    for (eye, target) in [([30.0, -20.0, 50.0], [0.0, -50.0, 0.0]), ([0.0, -40.0, 20.0], [0.0; 3])]
    {
        assert!(
            live.look(eye, target).shoot(&mut world) == fresh.look(eye, target).shoot(&mut world)
        );
    }
    assert_eq!(live.renderer.memory().terrain_stats, fresh.renderer.memory().terrain_stats);
}

#[test]
fn a_host_s_light_stays_until_an_edit_comes_near() {
    let mut world = built(&[]);
    let (glass, torch) = (state(&world, "glass"), state(&world, "torch"));
    for x in 0..6 {
        let dusk = Light::new(LightLevels::uniform(5), LightLevels::uniform(2));
        world
            .insert_section(SectionPos::new(x, 0, 0), Section::uniform(glass).with_light(dusk))
            .unwrap();
    }
    assert_eq!(world.light([3, 3, 3]).unwrap(), [5, 2]);
    world.edit(|edit| edit.set([14, 3, 3], torch)).unwrap();
    assert_eq!(
        [[14, 3, 3], [20, 3, 3], [70, 3, 3]].map(|at| world.light(at).unwrap()),
        [[15, 14], [15, 8], [5, 2]]
    );
}

#[test]
fn a_roof_casts_its_shadow_across_any_gap() {
    let world = built(&[
        ([-20, 900_000, -20], [20, 900_000, 20], "stone"),
        ([-20, -5, -20], [20, -5, 20], "stone"),
    ]);
    assert_eq!(
        [[0, -4, 0], [18, -4, 0], [21, -4, 0]].map(|at| world.light(at).unwrap()[0]),
        [0, 12, 15]
    );
}

#[test]
fn far_from_any_block_the_light_is_still_right() {
    let mut world = built(&[([-1; 3], [128; 3], "stone"), ([0; 3], [127; 3], "air")]);
    assert_eq!([[64; 3], [64, -200, 64]].map(|at| world.light(at).unwrap()), [[0, 0]; 2]);
    assert_eq!(world.light([64, 400, 64]).unwrap(), [15, 0]);

    world.edit(|edit| edit.set([64, 128, 64], voxlean::BlockId::AIR)).unwrap();
    let beside_the_shaft = [64, 66, 90].map(|x| world.light([x, 64, 64]).unwrap()[0]);
    assert_eq!(beside_the_shaft, [15, 13, 0]);
}
