//! Blocks, edits and the generator.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use voxlean::{
    BlockId, Blocks, ChunkPos, ColumnPos, Generator, Light, LightLevels, Mesher, Section,
    SectionPos, Stage, World,
};

use crate::support::{Random, built, points, seeded, state};

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn edits_read_back_as_from_a_plain_map(seed: u64) {
        let (mut world, mut random) = (World::empty(Blocks::new()), Random::new(seed));
        let kinds: Vec<_> = (0..20).map(|kind| state(&world, &format!("test:{kind}"))).chain([BlockId::AIR]).collect();
        let mut expected = HashMap::new();
        for _ in 0..4 {
            let fills: Vec<_> = (0..5).map(|_| (random.point(-18, 18), random.point(-18, 18), random.pick(&kinds))).collect();
            world.edit(|edit| fills.iter().for_each(|&(from, to, block)| edit.fill(from, to, block))).unwrap();
            for (from, to, block) in fills {
                let [min, max] = [i32::min, i32::max].map(|pick| std::array::from_fn(|axis| pick(from[axis], to[axis])));
                expected.extend(points(min, max).map(|point| (point, block)));
            }
        }
        for point in points([-19; 3], [19; 3]) {
            prop_assert_eq!(world.block(point), Some(expected.get(&point).copied().unwrap_or_default()));
        }
    }
}

#[test]
fn an_edit_with_one_bad_part_changes_nothing() {
    let mut world = built(&[]);
    let stone = state(&world, "stone");
    for (from, to) in [([i32::MAX, 0, 0], [i32::MAX, 0, 0]), ([-1_000_000; 3], [1_000_000; 3])] {
        let refused = world.edit(|edit| {
            edit.set([0; 3], stone);
            edit.fill(from, to, stone);
        });
        assert!(refused.is_err());
        assert_eq!(world.block([0; 3]), Some(BlockId::AIR));
    }
}

#[test]
fn light_that_arrives_before_its_blocks_is_kept() {
    let mut world = built(&[]);
    let light = Light::new(LightLevels::uniform(3), LightLevels::from_fn(|[x, ..]| x));
    world.set_light(SectionPos::new(0, 2, 0), light.clone()).unwrap();
    world
        .insert_section(SectionPos::new(0, 2, 0), Section::uniform(state(&world, "glass")))
        .unwrap();
    assert_eq!(
        world.column(ColumnPos::new(0, 0)).unwrap().section(2).unwrap().light(),
        Some(&light)
    );
}

#[test]
fn states_take_their_defaults_and_former_names_still_work() {
    let world = built(&[([0; 3], [0; 3], "grass")]);
    let blocks = world.blocks();
    assert_eq!(blocks.describe(state(&world, "oak_log")), "minecraft:oak_log[axis=y]");
    assert_eq!(state(&world, "minecraft:oak_log[axis=y]"), state(&world, "oak_log"));
    assert_eq!(
        ["furnace", "furnace[lit=true]"].map(|name| blocks.emission(state(&world, name))),
        [0, 13]
    );
    assert_eq!(
        ["stone", "oak_slab", "oak_slab[waterlogged=true]"]
            .map(|name| blocks.opacity(state(&world, name))),
        [15, 0, 1]
    );
    assert_eq!(
        Mesher::default()
            .mesh(&world, ChunkPos::containing([0; 3]))
            .unwrap()
            .quads(Stage::Cutout)
            .count(),
        4
    );
    assert_eq!(world.take_warnings(), []);
}

#[test]
fn an_unknown_block_is_a_cube_with_one_warning() {
    let world =
        built(&[([0; 3], [0; 3], "mod:gear[turn=1]"), ([2; 3], [2; 3], "mod:gear[turn=2]")]);
    assert_eq!(
        Mesher::default()
            .mesh(&world, ChunkPos::containing([0; 3]))
            .unwrap()
            .quads(Stage::Solid)
            .count(),
        12
    );
    let warnings = world.take_warnings();
    assert!(
        matches!(&warnings[..], [only] if only.to_string().contains("mod:gear")),
        "{warnings:?}"
    );
}

fn generated(seed: u64) -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Generator::new(&blocks, seed))
}

#[test]
fn a_seed_gives_one_world_whatever_the_order_and_however_far_out() {
    let (first, second, other) = (generated(7), generated(7), generated(8));
    let places =
        [[0, 0], [1, 0], [-1, -1], [1_875_000, -1_875_000]].map(|[x, z]| ColumnPos::new(x, z));
    places.iter().rev().for_each(|&place| drop(second.column(place)));
    for place in places {
        assert_eq!(first.column(place).unwrap(), second.column(place).unwrap());
        assert_ne!(first.column(place).unwrap(), other.column(place).unwrap());
    }
}

#[test]
fn the_generated_world_has_a_bit_of_everything() {
    let world = generated(0);
    let (mut names, mut biomes, mut highest, mut cave_cells) =
        (BTreeSet::new(), std::collections::HashSet::new(), 0, 0);
    for [x, _, z] in points([-8, 0, -8], [8, 0, 8]) {
        let position = ColumnPos::new(x * 13, z * 13);
        let column = world.read_source(position).unwrap().unwrap();
        highest = highest.max(column.bounds(position, world.blocks()).unwrap()[1][1]);
        for (y, section) in column.sections() {
            biomes.insert(section.biome([0; 3]));
            names.extend(section.counts().map(|(block, _)| world.blocks().name(block)));
            cave_cells += section
                .counts()
                .filter(|&(block, _)| y < 2 && block == BlockId::AIR)
                .map(|(_, count)| count)
                .sum::<u32>();
        }
    }
    for name in [
        "water",
        "sand",
        "grass_block",
        "snow_block",
        "oak_leaves",
        "spruce_log",
        "poppy",
        "coal_ore",
        "lava",
    ] {
        assert!(names.contains(&format!("minecraft:{name}")), "there is no {name}");
    }
    assert!(
        highest > 140 && biomes.len() >= 6 && cave_cells > 100_000,
        "{highest}, {biomes:?}, {cave_cells}"
    );
    assert_eq!(world.take_warnings(), []);
}

#[test]
fn a_section_takes_the_smallest_form_after_every_batch() {
    let mut world = World::empty(Blocks::vanilla());
    let [stone, dirt] = ["stone", "dirt"].map(|name| world.blocks().state(name).unwrap());
    let mut bytes_after = |from: [i32; 3], to: [i32; 3], block| {
        world.edit(|edit| edit.fill(from, to, block)).unwrap();
        world.ram().block_bytes
    };
    let uniform = bytes_after([0; 3], [255; 3], stone);
    assert!(uniform < 4096 * 200, "{uniform}");
    let sparse = bytes_after([5; 3], [5; 3], dirt) - uniform;
    let dense = bytes_after([0; 3], [7, 15, 15], dirt) - uniform;
    assert!(sparse < 100 && (512..530).contains(&dense), "{sparse} and {dense}");
    assert_eq!(bytes_after([0; 3], [8, 15, 15], stone), uniform);
}
