//! Hosts' tables of blocks. The tests that look at colours need a graphics adapter.

use std::{fs, io::Cursor};

use voxlean::{Blocks, World};

use crate::{
    nbt::{chunk, filled_section},
    run::voxlean,
    save::{Region, Save},
};

fn load(table: impl AsRef<[u8]>) -> (Blocks, Result<(), String>) {
    let (folder, blocks) = (Save::new().file("blocks.csv", table), Blocks::vanilla());
    let result = blocks.load_table(folder.join("blocks.csv"));
    (blocks, result.map_err(|error| error.to_string()))
}

fn warnings(blocks: Blocks) -> Vec<String> {
    World::empty(blocks).take_warnings().iter().map(ToString::to_string).collect()
}

fn emission(blocks: &Blocks, state: &str) -> u8 {
    blocks.emission(blocks.state(state).unwrap())
}

#[test]
fn a_table_from_a_spreadsheet_reads_like_a_clean_one() {
    let clean = "name,color,light\ngame:lamp,#ffcc00,15\noak_stairs,,7\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        &format!("\u{feff}{}", clean.replace(',', ";").replace('\n', "\r\n")),
        &clean.replace(',', "\t").replace('\n', "\r"),
        "sep=;\nname;color;light\ngame:lamp;ffcc00;15,0\noak_stairs;;7.00E+00",
        "My blocks; by name,,\n\n,,\n Light ,NAME,Colour,,\n15, Game:Lamp ,#FFCC00,,\n,,\n7,Oak Stairs",
        "name,light,notes\n# lamps\ngame:lamp,15,\"two\nlines\"\nname,light,notes\noak_stairs,7,5\" high",
        &format!("{clean}minecraft:oak_stairs,,7.0\ngame:cafe\u{301},#000000\n"),
    ];
    for table in texts.map(Vec::from).into_iter().chain([utf16]) {
        let (blocks, result) = load(&table);
        assert_eq!(result, Ok(()), "{}", table.escape_ascii());
        assert_eq!(["game:lamp", "oak_stairs"].map(|name| emission(&blocks, name)), [15, 7]);
        assert_eq!(warnings(blocks), [""; 0]);
    }
}

#[test]
fn a_wrong_row_is_named_and_nothing_is_loaded() {
    let cases: [(&[u8], &str); 12] = [
        (b"dirt,red", "`color`"),
        (b"dirt,8000", "made a number"),
        (b"dirt,1.00E+50", "made a number"),
        (b"dirt,,16", "from 0 to 15"),
        (b"dirt,,7.5", "from 0 to 15"),
        (b"dirt,,,wall.jpg", "PNG"),
        (b"dirt,,,,extra", "beyond the last column"),
        (b"Stone,,4", "row 3 describes minecraft:stone differently"),
        (b",#ffffff", "name is missing"),
        (b"dirt;#ffffff", "not a block's name"),
        (b"caf\xe9,#ffffff", "UTF-8"),
        (b"dirt,\"#ffffff\nsand,#000000", "never closed"),
    ];
    for (row, cause) in cases {
        let above = b"\"A title\r\nof two lines\"\r\nname,color,light,textures\r\nstone,,9\r\n\r\n";
        let (blocks, result) = load([above, row].concat());
        let message = result.unwrap_err();
        assert!(message.contains("blocks.csv: row 5: ") && message.contains(cause), "{message}");
        assert_eq!(emission(&blocks, "stone"), 0);
    }
}

#[test]
fn a_file_that_is_no_table_of_blocks_is_refused() {
    let many: String = (0..=16_384).map(|number| format!("a:{number},1\n")).collect();
    for (table, cause) in [
        ("", "`name`"),
        ("stone,#ff0000", "`name`"),
        ("sep=,\nname,colr\n", "row 1: there is no column `colr`; write `color`"),
        ("name,color,ligth\n", "write `light`"),
        ("name,color,Colour\n", "two columns `color`"),
        ("name,color\nTotal\n", "nothing but a name"),
        (&format!("name,light\n{many}"), "16384 blocks"),
        (&" ".repeat((4 << 20) + 1), "4 MiB"),
    ] {
        let message = load(table).1.unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_row_keeps_what_it_leaves_empty() {
    let (blocks, result) = load("name,color,light\nfurnace,#ff0000,\nstone,,lit=true?9\n");
    result.unwrap();
    assert_eq!(blocks.describe(blocks.state("furnace").unwrap()).matches('=').count(), 2);
    let states = ["furnace[lit=true]", "stone", "stone[lit=true]"];
    assert_eq!(states.map(|state| emission(&blocks, state)), [13, 0, 9]);
}

#[test]
fn the_built_in_table_is_a_valid_table() {
    let blocks = Blocks::new();
    blocks.load_table("assets/blocks.csv").unwrap();
    assert_eq!(emission(&blocks, "furnace[lit=true]"), 13);
    assert_eq!(warnings(blocks), [""; 0]);
}

/// A world that is one section of grass blocks, with `table` and two images beside it.
fn lawn(table: &str) -> Save {
    let mut blue = Vec::new();
    let mut encoder = png::Encoder::new(&mut blue, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[0, 0, 255]).unwrap();
    let nbt = chunk([0, 0], vec![filled_section(0, "minecraft:grass_block")]);
    Save::new()
        .file("region/r.0.0.mca", Region::new().chunk([0, 0], &nbt))
        .file("art/Deep Blue.png", &blue)
        .file("blue.png", &blue)
        .file("broken.png", &blue[..30])
        .file("blocks.csv", table)
}

#[test]
fn inspect_warns_once_of_each_bad_image_and_foreign_column() {
    let save = lawn("name,top,side,price\na:a,broken.png,gone.png,3\na:b,gone.png,blue.png\n");
    let report = voxlean("inspect --json --blocks").on(save.join("blocks.csv")).on(save.path());
    let report = report.json();
    let warnings = report["warnings"].as_array().unwrap();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for (warning, subject) in warnings.iter().zip(["`price`", "broken.png: ", "gone.png: "]) {
        assert!(warning.as_str().unwrap().contains(subject), "{warning}");
    }
}

#[test]
fn colours_and_images_replace_the_built_in_look() {
    for (cells, strongest_channel) in [
        (",,", 1),
        ("#c04040,,", 0),
        (",top:blue.png,", 2),
        (",art/Deep Blue.png,", 2),
        ("#ff0000,,art\\Deep Blue.png", 2),
        (",broken.png,", 1),
        ("#ff0000,gone.png,", 0),
    ] {
        let save = lawn(&format!("name,color,textures,top\ngrass_block,{cells}\n"));
        let run = voxlean("render --all --size 1x1 --eye 8.5,18,8.5 --look-at 8.5,0,8.5 -o");
        let run = run.on(save.join("out.png")).on("--blocks").on(save.join("blocks.csv"));
        run.on(save.path()).exits(0);
        let file = Cursor::new(fs::read(save.join("out.png")).unwrap());
        let mut pixel = [0; 4];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixel).unwrap();
        let strongest = (0..3).max_by_key(|&channel| pixel[channel]);
        assert_eq!(strongest, Some(strongest_channel), "{cells}: {pixel:?}");
    }
}
