//! Writing Sponge schematics. Files are taken apart here by the specification alone.

use std::{collections::HashMap, io::Read};

use fastnbt::{Value, nbt};
use proptest::prelude::*;
use voxlean::{Blocks, Error, Generator, Schematic, World};

use crate::{
    builds::{cells_in, cells_of, points, seeded},
    nbt::with,
    schematic::{Grid, open},
};

const AIR: &str = "minecraft:air";

fn world_of(file: &Value) -> World {
    World::new(Blocks::vanilla(), open(file).unwrap())
}

fn bytes_of(world: &World) -> Vec<u8> {
    let mut file = Vec::new();
    world.write_schem(&mut file, |_, _| {}).unwrap();
    file
}

fn fields_of(world: &World) -> HashMap<String, Value> {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(&bytes_of(world)[..]).read_to_end(&mut plain).unwrap();
    assert!(plain.starts_with(b"\x0a\x00\x09Schematic"));
    fastnbt::from_bytes(&plain).unwrap()
}

/// The name of each cell.
fn names(palette: &Value, data: &Value) -> Vec<String> {
    let (Value::Compound(palette), Value::ByteArray(data)) = (palette, data) else { panic!() };
    let name = |bytes: &[i8]| {
        let number = bytes.iter().rfold(0, |sum, byte| sum << 7 | i32::from(byte & 0x7f));
        palette.iter().find(|(_, own)| **own == Value::Int(number)).unwrap().0.clone()
    };
    data.split_inclusive(|byte| *byte >= 0).map(name).collect()
}

fn size(fields: &HashMap<String, Value>) -> [i32; 3] {
    ["Width", "Height", "Length"].map(|key| fields[key].as_i64().unwrap() as i32)
}

fn dot(state: &str) -> Grid {
    Grid::new([3, 1, 1], &[AIR, state], &[0, 1, 0])
}

proptest! {
    #![proptest_config(seeded(8))]

    /// More states than a byte can number, over several sections.
    #[test]
    fn every_format_comes_back_cell_for_cell(indices in prop::collection::vec(0..200_usize, 19 * 2 * 17)) {
        let states = (1..200).map(|number| format!("test:block_{}[level={number}]", number % 7));
        let palette = Vec::from_iter([AIR.into()].into_iter().chain(states));
        let grid = Grid { size: [19, 2, 17], palette, indices };
        let expected = Vec::from_iter(grid.indices.iter().map(|&index| grid.palette[index].clone()));
        for world in grid.files().iter().map(world_of) {
            let fields = fields_of(&world);
            prop_assert_eq!(size(&fields), grid.size);
            prop_assert_eq!(&names(&fields["Palette"], &fields["BlockData"]), &expected);
            prop_assert_eq!(cells_of(Schematic::from_bytes("", &bytes_of(&world)).unwrap()), cells_in(&world));
        }
    }
}

#[test]
fn a_schematic_keeps_its_air_its_place_and_its_anchor() {
    let anchor = nbt!({ "WEOffsetX": -1, "WEOffsetY": 0, "WEOffsetZ": 5 });
    let second = with(dot("minecraft:stone").sponge(2), nbt!({ "Metadata": (anchor.clone()) }));
    let Value::Compound(mut root) = dot("minecraft:stone").nested_sponge(None) else { panic!() };
    let place = nbt!({ "Offset": [I; -1, 0, 5], "Metadata": { "WorldEdit": { "Origin": [I; -6, 64, -2] } } });
    let third = nbt!({ "Schematic": (with(root.remove("Schematic").unwrap(), place)) });
    for world in [&second, &third].map(world_of) {
        let fields = fields_of(&world);
        assert_eq!((size(&fields), &fields["Metadata"]), ([3, 1, 1], &anchor));
        assert_eq!(fields["Offset"], nbt!([I; -7, 64, 3]));

        let fields = fields_of(&world.cropped([[1, i32::MIN, -9], [99, i32::MAX, 9]]));
        assert_eq!((size(&fields), &fields["Offset"]), ([2, 1, 1], &nbt!([I; -6, 64, 3])));
        assert_eq!(fields["Metadata"], with(anchor.clone(), nbt!({ "WEOffsetX": 0 })));
    }
}

#[test]
fn an_edit_outside_the_box_widens_it() {
    let mut world = world_of(&dot("minecraft:stone").sponge(2));
    let glass = world.blocks().state("glass").unwrap();
    world.edit(|edit| edit.set([-2, 1, 0], glass)).unwrap();
    let fields = fields_of(&world);
    assert_eq!((size(&fields), &fields["Offset"]), ([5, 2, 1], &nbt!([I; -9, 64, 3])));
    let names = names(&fields["Palette"], &fields["BlockData"]);
    assert_eq!([&names[3], &names[5]], ["minecraft:stone", "minecraft:glass"]);
}

#[test]
fn a_crop_is_the_box_with_the_biomes_on_top() {
    let biomes = Grid::new([8, 1, 1], &["minecraft:desert", "test:bog"], &[0, 0, 0, 0, 1, 1, 1, 1]);
    let row = Grid::new([8, 1, 1], &["minecraft:sand"], &[0; 8]).nested_sponge(Some(&biomes));
    let fields = fields_of(&world_of(&row).cropped([[3, 0, 0], [4, 0, 0]]));
    assert_eq!(names(&fields["BiomePalette"], &fields["BiomeData"]), biomes.palette);

    let blocks = Blocks::vanilla();
    let world = World::new(blocks.clone(), Generator::new(&blocks, 3));
    let fields = fields_of(&world.cropped([[-2, 30, 14], [1, 250, 17]]));
    assert_eq!((size(&fields), &fields["Offset"]), ([4, 221, 4], &nbt!([I; -2, 30, 14])));
    let expected = points([4, 221, 4]).map(|[x, y, z]| {
        let at = [x - 2, y + 30, z + 14];
        blocks.describe(world.column(voxlean::ColumnPos::containing(at)).unwrap().block(at))
    });
    assert_eq!(names(&fields["Palette"], &fields["BlockData"]), Vec::from_iter(expected));
}

#[test]
fn markings_go_back_in_the_form_of_their_version() {
    let [line, blank] = [r#"{"text":"a \"b\" ж"}"#, r#"{"text":""}"#];
    let sides = |line: Value, blank: Value| {
        nbt!({
            "front_text": { "messages": [(blank.clone()), line, (blank.clone()), (blank.clone())], "color": "red", "has_glowing_text": 1_i8 },
            "back_text": { "messages": (vec![blank; 4]), "color": "black", "has_glowing_text": 0_i8 },
        })
    };
    let old_sign = nbt!({
        "Text1": line, "Text2": blank, "Text3": blank, "Text4": line, "Color": "red", "GlowingText": 0_i8,
    });
    let named = nbt!({ "patterns": [{ "pattern": "minecraft:creeper", "color": "red" }] });
    let sherds = nbt!({ "sherds": ["minecraft:brick", "minecraft:heart_pottery_sherd"] });
    let cases = [
        ("oak_sign", "sign", 2975, old_sign),
        ("oak_hanging_sign", "hanging_sign", 3700, sides(nbt!(line), nbt!(blank))),
        (
            "oak_sign",
            "sign",
            4325,
            sides(nbt!({ "text": "{a}", "color": "#ff5555" }), nbt!({ "text": "" })),
        ),
        ("red_banner", "banner", 3700, nbt!({ "Patterns": [{ "Pattern": "cre", "Color": 14 }] })),
        ("red_banner", "banner", 3953, named),
        ("decorated_pot", "decorated_pot", 3953, sherds),
    ];
    for (block, id, version, content) in cases {
        let entity =
            with(content, nbt!({ "Pos": [I; 1, 0, 0], "Id": (format!("minecraft:{id}")) }));
        let extras = nbt!({ "DataVersion": version, "BlockEntities": [(entity.clone())] });
        let fields = fields_of(&world_of(&with(dot(block).sponge(2), extras)));
        assert_eq!(fields["BlockEntities"], nbt!([entity]));
        assert_eq!(fields["DataVersion"], Value::Int(version));
        assert!(!format!("{:?}", fields["Palette"]).contains('@'));
    }
}

#[test]
fn a_former_name_gets_a_version_from_which_the_game_renames_it() {
    let version = |block| fields_of(&world_of(&dot(block).sponge(1)))["DataVersion"].as_i64();
    assert_eq!([version("grass"), version("short_grass")], [Some(3578), Some(4189)]);
}

#[test]
fn what_is_lost_is_a_warning() {
    for (block, words) in [("chest", "are empty"), ("vox:ff8800", "does not know"), ("stone", "")] {
        let world = world_of(&dot(block).sponge(2));
        bytes_of(&world);
        let told = String::from_iter(world.take_warnings().iter().map(ToString::to_string));
        assert!(told.contains(words) && told.is_empty() == words.is_empty(), "{told}");
    }
}

#[test]
fn what_cannot_be_written_is_refused_before_the_first_byte() {
    let refusal = |world: &World| {
        let mut file = Vec::new();
        let error = world.write_schem(&mut file, |_, _| {}).unwrap_err();
        assert!(file.is_empty());
        error.to_string()
    };
    let mut world = World::empty(Blocks::vanilla());
    assert!(refusal(&world).contains("no block"));
    let stone = world.blocks().state("stone").unwrap();
    world.edit(|edit| edit.set([0; 3], stone)).unwrap();
    assert!(matches!(world.write_schem(&mut [0; 9][..], |_, _| {}), Err(Error::Output(_))));
    assert!(refusal(&world.cropped([[0; 3], [999; 3]])).contains("1000×1000×1000"));
    world.edit(|edit| edit.set([65_535, 0, 0], stone)).unwrap();
    assert!(refusal(&world).contains("65536×1×1"));
}
