//! Sponge schematics, Litematica's files and structure files.

use fastnbt::{Value, nbt};
use proptest::prelude::*;
use voxlean::{Blocks, ColumnPos, Schematic, World};

use crate::{
    builds::{
        Cells, assert_refused, assert_refused_or_whole, cells, cells_in, cells_of, corrupted,
        points, seeded,
    },
    nbt::{STONE, with},
    save::Compression,
    schematic::{Grid, litematic, open},
};

const AIR: &str = "minecraft:air";
const LOG: &str = "minecraft:oak_log[axis=x]";
const DIRT: &str = "minecraft:dirt";

fn pair() -> Grid {
    Grid::new([2, 1, 1], &[STONE, LOG], &[0, 1])
}

fn warnings(nbt: &Value) -> Vec<String> {
    let world = World::new(Blocks::vanilla(), open(nbt).unwrap());
    assert!(!cells_in(&world).is_empty());
    world.take_warnings().iter().map(ToString::to_string).collect()
}

/// Palettes reach past one varint and over every width of index up to 9 bits.
fn grids() -> impl Strategy<Value = Grid> {
    let states = (0..9_u32).prop_flat_map(|bits| 1_usize << bits..=2 << bits);
    ([1..20, 1..20, 1..20], states).prop_flat_map(|(size, states)| {
        let names = (1..states).map(|number| format!("test:block[number={number}]"));
        let palette: Vec<_> = [AIR.to_owned()].into_iter().chain(names).collect();
        prop::collection::vec(0..states, points(size).count()).prop_map(move |indices| Grid {
            size,
            palette: palette.clone(),
            indices,
        })
    })
}

fn plain_files() -> Vec<Vec<u8>> {
    let grid = Grid::new([2, 2, 2], &[AIR, STONE, LOG], &[1, 0, 2, 2, 0, 1, 1, 0]);
    let biomes = Grid::new([2, 2, 2], &["desert", "swamp"], &[0, 1, 0, 1, 0, 1, 0, 1]);
    let files = grid.files().into_iter().chain([grid.nested_sponge(Some(&biomes))]);
    files.map(|nbt| Compression::None.apply(&nbt)).collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn every_format_gives_back_what_was_written(grid in grids()) {
        let states = grid.indices.iter().map(|&index| grid.palette[index].clone());
        let expected: Cells = points(grid.size).zip(states).filter(|(_, state)| state != AIR).collect();
        for file in grid.files() {
            prop_assert_eq!(&cells_of(open(&file).unwrap()), &expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_corrupt_file_is_refused_or_loads_whole(
        bytes in prop::sample::select(plain_files()).prop_flat_map(corrupted),
    ) {
        assert_refused_or_whole(Schematic::from_bytes("test", &bytes));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for bytes in plain_files().into_iter().chain([Compression::Gzip.apply(&pair().sponge(2))]) {
        assert!(Schematic::from_bytes("test", &bytes).is_ok());
        (0..bytes.len())
            .for_each(|end| assert_refused(Schematic::from_bytes("test", &bytes[..end]), ""));
    }
}

#[test]
fn a_sponge_side_is_unsigned_and_its_numbers_may_skip() {
    let mut grid = Grid::new([40_000, 1, 1], &[], &[900; 40_000]);
    grid.indices[39_999] = 7;
    let file = with(grid.sponge(2), nbt!({ "Palette": { "minecraft:air": 900, "stone": 7 } }));
    let schematic = open(&file).unwrap();
    assert_eq!(schematic.bounds(), Some([[39_999, 0, 0]; 2]));
    assert_eq!(cells_of(schematic), cells([([39_999, 0, 0], STONE)]));
}

#[test]
fn biomes_are_read_by_column_or_by_block() {
    let stone = Grid::new([6, 20, 5], &[STONE], &[0; 600]);
    let biomes = |height, is_swamp: fn([i32; 3]) -> bool| {
        let indices: Vec<usize> = points([6, height, 5]).map(|at| is_swamp(at).into()).collect();
        Grid::new([6, height, 5], &["minecraft:desert", "minecraft:swamp"], &indices)
    };
    let swampy = |file: Value| {
        let world = World::new(Blocks::vanilla(), open(&file).unwrap());
        let column = world.column(ColumnPos::new(0, 0)).unwrap();
        [[0, 0, 0], [5, 0, 0], [0, 0, 4], [0, 19, 0]].map(|at: [u8; 3]| {
            let biome = column.section(i32::from(at[1] / 16)).unwrap().biome(at);
            ["desert", "swamp"].iter().position(|name| world.blocks().biome(name) == biome).unwrap()
        })
    };
    let flat = biomes(1, |[x, _, _]| x >= 4);
    let loose = nbt!({ "BiomePalette": (flat.numbering()), "BiomeData": (flat.varints()) });
    assert_eq!(swampy(with(stone.sponge(2), loose)), [0, 1, 0, 0]);
    let deep = biomes(20, |[_, y, z]| y >= 16 || z >= 4);
    assert_eq!(swampy(stone.nested_sponge(Some(&deep))), [0, 0, 1, 1]);

    let [warning] = &warnings(&stone.nested_sponge(Some(&biomes(3, |_| true))))[..] else {
        panic!()
    };
    assert!(warning.starts_with("test: its biomes are damaged"), "{warning}");
}

#[test]
fn regions_keep_their_places_and_their_air_covers_nothing() {
    let file = litematic(vec![
        pair().region([-10, 5, 0], [-1, 1, 1]),
        Grid::new([1, 1, 2], &[AIR, DIRT], &[0, 1]).region([-10, 5, 0], [1, 1, 1]),
        Grid::new([1, 2, 1], &[DIRT, AIR], &[0, 1]).region([90_000, 3, 0], [1, -1, -1]),
        Grid::new([0, 0, 0], &[], &[]).region([-500, 0, 0], [1, 1, 1]),
    ]);
    let expected =
        [([0, 3, 0], STONE), ([1, 3, 0], LOG), ([1, 3, 1], DIRT), ([90_011, 0, 0], DIRT)];
    assert_eq!(cells_of(open(&file).unwrap()), cells(expected));
}

#[test]
fn a_structure_takes_its_first_palette_and_completes_short_entries() {
    let blocks = nbt!([{ "pos": [0, 0, 0], "state": 0 }, { "pos": [0, 900, 2], "state": 1 }]);
    let first =
        nbt!([{ "": "minecraft:oak_log" }, { "id": "oak_log", "properties": { "axis": "x" } }]);
    let file = nbt!({ "size": [1, 901, 3], "blocks": blocks, "palettes": [first, [STONE, STONE]] });
    let expected = [([0, 0, 0], "minecraft:oak_log[axis=y]"), ([0, 900, 2], LOG)];
    assert_eq!(cells_in(&World::new(Blocks::vanilla(), open(&file).unwrap())), cells(expected));
}

#[test]
fn an_empty_list_may_be_of_any_type() {
    let file = Compression::None.apply(&with(pair().structure(), nbt!({ "blocks": [] })));
    let element_type = file.windows(6).position(|name| name == b"blocks").unwrap() + 6;
    for tag in 0..=12 {
        let mut file = file.clone();
        file[element_type] = tag;
        assert_eq!(Schematic::from_bytes("test", &file).unwrap().bounds(), None);
    }
}

#[test]
fn names_from_before_1_13_get_a_warning() {
    let of_version =
        |version| warnings(&with(pair().structure(), nbt!({ "DataVersion": version })));
    assert!(of_version(1343)[0].contains("before Minecraft 1.13") && of_version(3700).is_empty());
}

#[test]
fn senseless_contents_are_refused_and_never_become_air() {
    let sponge = |fields| with(pair().sponge(2), fields);
    let region = |fields| litematic(vec![with(pair().region([0; 3], [1; 3]), fields)]);
    let structure = |fields| with(pair().structure(), fields);
    let cube = |side: i32| nbt!({ "Size": { "x": side, "y": side, "z": side } });
    let cases = [
        (
            sponge(nbt!({ "Width": -1_i16, "Height": -1_i16, "Length": -1_i16 })),
            "65535×65535×65535",
        ),
        (sponge(nbt!({ "Width": 1_i16 })), "does not match its size of 1×1×1"),
        (sponge(nbt!({ "Width": 70_000 })), "up to 65,535"),
        (sponge(nbt!({ "BlockData": [B; 0, 2] })), "state 2"),
        (
            sponge(nbt!({ "BlockData": [B; 0, -128, -128, -128, -128, -128, -128, 1] })),
            "palette lacks",
        ),
        (sponge(nbt!({ "Palette": { "stone": 0, "dirt": 0 } })), "the number 0"),
        (sponge(nbt!({ "Palette": { "stone[": 0, "dirt": 1 } })), "`stone[`"),
        (nbt!({ "Width": 1, "Height": 1, "Length": 1, "BlockData": [B; 1] }), "no palette"),
        (region(cube(i32::MIN)), "1,048,576 a side"),
        (region(cube(1 << 16)), "does not match"),
        (region(nbt!({ "BlockStates": [L; 3] })), "state 3"),
        (region(nbt!({ "Position": [1, 2, 3, 4] })), "expected a map"),
        (structure(nbt!({ "size": [2, -1, 1] })), "2×-1×1"),
        (structure(nbt!({ "size": [1, 1, 1] })), "outside"),
        (structure(nbt!({ "size": [2, 1, 1, 0] })), "three numbers"),
        (structure(nbt!({ "palette": [{}, {}] })), "no block name"),
        (structure(nbt!({ "palette": (vec![0_i8; 1 << 21]) })), "over 2,097,152 values"),
    ];
    cases.iter().for_each(|(file, problem)| assert_refused(open(file), problem));
    let past_limits =
        [sponge(nbt!({ "Width": 70_000 })), structure(nbt!({ "palette": (vec![0_i8; 1 << 21]) }))];
    for refusal in past_limits.map(|file| open(&file).err().unwrap().to_string()) {
        assert!(!refusal.contains("damaged"), "{refusal}");
    }
}
