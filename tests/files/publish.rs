//! What `voxlean publish` shows of a world, and what it keeps to itself.

use std::{collections::BTreeMap, fs, path::Path};

use fastnbt::nbt;
use serde_json::json;
use voxlean::{Blocks, ColumnPos, Files, Image, PublishOptions, PublishedWorld, World, WorldFile};

use crate::{
    nbt::{chunk, filled_section, with},
    pack::{BLUE, Draft, GREEN, Look, RED, png},
    run::{voxlean, within},
    save::{Region, Save},
};

pub type Fill<'a> = (&'a str, [i32; 3], [i32; 3]);

/// A meadow of 192×192 blocks whose grass is at 43, on both sides of the origin.
const ESTATE: &[Fill] = &[
    ("bedrock", [-64, 0, -64], [127, 0, 127]),
    ("stone", [-64, 1, -64], [127, 40, 127]),
    ("dirt", [-64, 41, -64], [127, 42, 127]),
    ("grass_block", [-64, 43, -64], [127, 43, 127]),
    // A house with a roof of natural ground, across four leaves, and a pond.
    ("oak_planks", [-5, 44, -5], [5, 48, 5]),
    ("sandstone", [-5, 49, -5], [5, 49, 5]),
    ("air", [-4, 44, -4], [4, 48, 4]),
    ("glass", [-2, 45, 5], [2, 47, 5]),
    ("bookshelf", [0, 44, -4], [1, 46, -4]),
    ("water", [10, 40, 0], [20, 43, 10]),
    // A floating island, with a statue far in under it.
    ("stone", [40, 70, 40], [126, 75, 126]),
    ("emerald_block", [90, 44, 90], [90, 46, 90]),
    // A pit with an ore in its floor, and a tunnel from it with ore and treasure.
    ("air", [-30, 36, 20], [-26, 43, 24]),
    ("coal_ore", [-28, 35, 22], [-28, 35, 22]),
    ("air", [-28, 36, 25], [-28, 37, 80]),
    ("iron_ore", [-28, 35, 30], [-28, 35, 30]),
    ("cobblestone", [-28, 35, 31], [-28, 35, 31]),
    ("lapis_block", [-28, 35, 60], [-28, 35, 60]),
];
const SECRETS: &[Fill] = &[
    ("diamond_ore", [30, 42, 30], [31, 42, 31]),
    ("redstone_ore", [127, 10, 0], [127, 12, 3]),
    ("gold_block", [40, 20, -40], [70, 26, -20]),
    ("air", [41, 21, -39], [69, 25, -21]),
    ("chest", [50, 21, -30], [50, 21, -30]),
    // As tall as the gap under an island, and wider than a leaf, but sealed.
    ("air", [-20, 18, 80], [110, 38, 90]),
    ("beacon", [25, 18, 85], [25, 18, 85]),
];

pub fn world_of(fills: &[&[Fill]]) -> World {
    let mut world = World::empty(Blocks::vanilla());
    for &(state, min, max) in fills.iter().copied().flatten() {
        let block = world.blocks().state(state).unwrap();
        world.edit(|edit| edit.fill(min, max, block)).unwrap();
    }
    world
}

pub fn estate() -> World {
    world_of(&[ESTATE, SECRETS])
}

/// With `world` as `in.voxlean`.
pub fn saved(world: &World) -> Save {
    let save = Save::new();
    WorldFile::new(save.join("in.voxlean")).save(world).write(|_, _| {}).unwrap();
    save
}

/// Every file below `folder`, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut open, mut files) = (vec![folder.to_owned()], BTreeMap::new());
    while let Some(path) = open.pop() {
        open.extend(Files::disk().list(&path));
        let name = path.strip_prefix(folder).unwrap().display().to_string().replace('\\', "/");
        files.extend(fs::read(&path).ok().map(|bytes| (name, bytes)));
    }
    files
}

/// The text in a site's world, with its files decompressed as the manual says.
fn plain_text(save: &Save) -> String {
    let records = files_in(&save.join("site/world")).into_iter().map(|(name, file)| {
        let Some(rest) = file.strip_prefix(b"vxlp") else {
            assert_eq!(name, PublishedWorld::INDEX);
            let source = PublishedWorld::new(&file, |_| Ok(None)).unwrap();
            return [&file, source.host_data()].concat();
        };
        let (length, packed) = rest.split_first_chunk().unwrap();
        let (length, mut record) = (u32::from_le_bytes(*length).into(), Vec::new());
        let mut reader =
            lzma_rust2::LzmaReader::new(packed, length, 3, 0, 0, 1 << 20, None).unwrap();
        std::io::copy(&mut reader, &mut record).unwrap();
        record
    });
    String::from_utf8_lossy(&records.flatten().collect::<Vec<_>>()).into()
}

pub fn open(folder: &Path) -> World {
    let source = PublishedWorld::open(folder).unwrap();
    let blocks = Blocks::vanilla();
    blocks.set_packs(source.packs().unwrap());
    World::new(blocks, source)
}

fn name_at(world: &World, at: [i32; 3]) -> String {
    let block = world.column(ColumnPos::containing(at)).unwrap().block(at);
    world.blocks().name(block).trim_start_matches("minecraft:").into()
}

/// The share of the pixels that differ plainly between the pictures of two inputs.
fn difference(save: &Save, inputs: [&str; 2], options: &str) -> f64 {
    let [first, second] = inputs.map(|input| {
        let command = format!("render {input} {options} --size 160x120 --cache none -o out.png");
        within(save, &command).exits(0);
        Image::from_png(&fs::read(save.join("out.png")).unwrap()).unwrap()
    });
    let pixels = first.rgba().chunks(4).zip(second.rgba().chunks(4));
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    pixels.filter(differs).count() as f64 / (160.0 * 120.0)
}

#[test]
fn from_above_ground_it_looks_as_its_original_does_near_and_far() {
    let save = saved(&estate());
    within(&save, "publish in.voxlean site").exits(0);
    for view in [
        "--eye 3,47,14 --look-at 0,45,0 --distance 96",
        "--eye 50,55,50 --look-at 90,45,90 --distance 96",
        "--eye 0,150,0 --look-at 30,43,30 --detail 1",
    ] {
        let share = difference(&save, ["in.voxlean", "site"], &format!("{view} --quality low"));
        assert!(share < 0.002, "{view}: {share}");
    }
}

#[test]
fn what_is_buried_leaves_no_trace_in_any_file() {
    let sites = [estate(), world_of(&[ESTATE])].map(|world| {
        let site = Save::new();
        world.publish(site.path(), &PublishOptions::default(), |_, _| {}).unwrap();
        site
    });
    assert!(files_in(sites[0].path()) == files_in(sites[1].path()));

    let world = open(sites[0].path());
    for (at, name) in [
        ([0, 45, -4], "bookshelf"),
        ([15, 40, 5], "water"),
        ([90, 45, 90], "emerald_block"),
        ([90, 60, 90], "air"),
        ([-28, 35, 22], "coal_ore"),
        ([-28, 35, 30], "stone"),
        ([-28, 35, 31], "cobblestone"),
        ([-28, 36, 38], "air"),
        ([-28, 36, 39], "stone"),
        ([-28, 35, 60], "stone"),
    ] {
        assert_eq!(name_at(&world, at), name, "{at:?}");
    }
}

#[test]
fn a_crop_opens_no_view_of_what_it_cuts_through() {
    let save = saved(&estate());
    within(&save, "publish in.voxlean site --crop 0,22,-30:50,,10").exits(0);
    let report = within(&save, "inspect site/world --json").json();
    assert_eq!(report["bounds"], json!({"min": [0, 22, -30], "max": [50, 49, 10]}));
    assert_eq!(name_at(&open(&save.join("site/world")), [50, 22, -30]), "stone");
    assert!(!plain_text(&save).contains("gold_block"));

    within(&save, "publish in.voxlean site --crop 0,-5,0:9,,9").exits(0);
    assert_eq!(within(&save, "inspect site --json").json()["bounds"]["min"], json!([0, 0, 0]));
}

#[test]
fn underground_publishes_every_block_and_so_does_a_build() {
    let save = saved(&estate());
    let cellar = world_of(&[&[("dirt", [0; 3], [8; 3]), ("gold_ore", [4; 3], [4; 3])]]);
    cellar.write_schem(fs::File::create(save.join("in.schem")).unwrap(), |_, _| {}).unwrap();
    within(&save, "convert in.schem in.vox").exits(0);
    for (input, option) in [("in.voxlean", "--underground"), ("in.schem", ""), ("in.vox", "")] {
        let [_, notes] = within(&save, &format!("publish {input} site {option}")).exits(0);
        assert!(notes.contains("`scripts/web site`") && !notes.contains("buried"), "{notes}");
        let [original, published] =
            [input, "site"].map(|own| within(&save, &format!("inspect {own} --json")).json());
        assert_eq!(original, published);
    }
    assert_eq!(difference(&save, ["in.vox", "site"], "--quality low"), 0.0);
}

#[test]
fn without_a_sky_the_caverns_are_the_surface() {
    let rock =
        ["bedrock", "netherrack", "air", "netherrack", "ancient_debris", "netherrack", "bedrock"];
    let sections = (0..).zip(rock).map(|(y, name)| filled_section(y, name)).collect();
    let region = Region::new().chunk([0, 0], &chunk([0, 0], sections));
    let save = Save::new().file("in/DIM-1/region/r.0.0.mca", region);
    within(&save, "publish in site --dimension nether").exits(0);
    let world = open(&save.join("site/world"));
    assert!(!world.has_sky());
    assert_eq!([40, 70].map(|y| name_at(&world, [8, y, 8])), ["air", "netherrack"]);
}

#[test]
fn lava_hides_what_lies_under_it() {
    let lake =
        [("lava", [70, 38, 70], [80, 43, 80]), ("ancient_debris", [75, 37, 75], [75, 37, 75])];
    let save = saved(&world_of(&[ESTATE, &lake]));
    within(&save, "publish in.voxlean site").exits(0);
    let world = open(&save.join("site/world"));
    assert_eq!([43, 37].map(|y| name_at(&world, [75, y, 75])), ["lava", "stone"]);
}

#[test]
fn of_packs_and_tables_only_what_is_used_is_written_and_no_local_path() {
    let pack = Draft::with_cubes()
        .stone(json!({"model": "block/red"}))
        .texture("gold_ore", BLUE)
        .asset("textures/block/dirt.png", "broken");
    let moor = json!({"effects": {"grass_color": "#102030"}}).to_string();
    let ferns = with(filled_section(0, "fern"), nbt!({ "biomes": { "palette": ["heath:moor"] } }));
    let layers = (-1..).zip(["stone", "gold_ore", "stone", "dirt"]);
    let layers = layers.map(|(y, name)| filled_section(y, name)).collect();
    let region = Region::new()
        .chunk([0, 0], &chunk([0, 0], vec![ferns]))
        .chunk([4, 0], &chunk([4, 0], layers))
        .chunk([8, 0], &chunk([8, 0], vec![filled_section(0, "game:lamp")]));
    let save = Save::new()
        .file("private/home/region/r.0.0.mca", region)
        .file("private/home/datapacks/heath/data/heath/worldgen/biome/moor.json", moor)
        .file("private/mine.zip", pack.zip())
        .file("private/lamp.png", png([2, 2], |_, _| GREEN));
    let lamp = save.join("private/lamp.png");
    let table = format!(
        "name,textures,light,notes\ngame:lamp,{},9,private\ngame:spare,stone,,",
        lamp.display()
    );
    let save = save.file("private/blocks.csv", table);
    let [home, pack, table] =
        ["home", "mine.zip", "blocks.csv"].map(|own| save.join("private").join(own));
    let run = voxlean("publish").on(home).on(save.join("site"));
    let [said, _] = run.on("--pack").on(pack).on("--blocks").on(table).exits(0);
    assert!(said.contains("of the pack mine.zip, only the 4 files"), "{said}");

    let text = plain_text(&save);
    assert!(["home", "textures/block/red.png", "game:lamp"].iter().all(|own| text.contains(own)));
    for absent in ["private", "green", "gold_ore", "game:spare", save.path().to_str().unwrap()] {
        assert!(!text.contains(absent), "{absent}");
    }
    let mut world = open(&save.join("site/world"));
    assert_eq!(Look::of(&world).quads[0][0].tint, [16, 32, 48]);
    for (name, color, light) in [("stone", RED, 0), ("game:lamp", GREEN, 9)] {
        let block = world.blocks().state(name).unwrap();
        world.edit(|edit| edit.fill([0; 3], [15; 3], block)).unwrap();
        assert_eq!(
            (Look::of(&world).colors(), world.blocks().emission(block)),
            (vec![color], light)
        );
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_village_takes_a_quarter_of_its_region_and_looks_the_same() {
    let village = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/worlds/village");
    let save = Save::new().file("r.-1.-2.mca", fs::read(village.join("r.-1.-2.mca")).unwrap());
    within(&save, "publish r.-1.-2.mca site").exits(0);
    let [original, published] = [village, save.join("site")]
        .map(|folder| files_in(&folder).values().map(Vec::len).sum::<usize>());
    assert!(published * 4 <= original, "{published} of {original}");
    let view = "--eye -345,100,-530 --look-at -375,64,-580";
    assert!(difference(&save, ["r.-1.-2.mca", "site"], view) < 0.01);
}
