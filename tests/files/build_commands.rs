//! Schematics and MagicaVoxel scenes in the `voxlean` command, and the formats that it only names.

use std::{fs, path::Path};

use fastnbt::nbt;
use serde_json::json;
use voxlean::Image;

use crate::{
    nbt::STONE,
    pack::Draft,
    run::voxlean,
    save::{Compression, Save},
    schematic::Grid,
    vox::{Vox, words},
};

/// Seen from the front it is red and green, above blue and a gap.
fn flag() -> Vox {
    let voxels = [[0, 0, 1, 1], [1, 0, 1, 2], [0, 0, 0, 3]];
    Vox::default().model([2, 1, 2], &voxels).palette(&[0xff0000, 0x00ff00, 0x0000ff])
}

fn render(arguments: &str, input: &Path) -> Image {
    let output = input.with_file_name("out.png");
    let command = voxlean("render --size 64x64 --background 000000 -o").on(&output);
    arguments.split_whitespace().fold(command, |run, word| run.on(word)).on(input).exits(0);
    Image::from_png(&fs::read(output).unwrap()).unwrap()
}

/// The strong channels of the pixel at `[x, y]`.
fn letters(picture: &Image, [x, y]: [usize; 2]) -> String {
    let channels = "RGB".chars().zip(&picture.rgba()[(y * 64 + x) * 4..]);
    channels.filter(|(_, value)| **value > 60).map(|(letter, _)| letter).collect()
}

fn quarters(picture: &Image) -> [String; 4] {
    [[22, 22], [42, 22], [22, 42], [42, 42]].map(|pixel| letters(picture, pixel))
}

#[test]
fn content_decides_and_not_the_name() {
    let files = Grid::new([1, 2, 1], &["air", STONE], &[0, 1]).files();
    let names = ["a.vox", "b.json", "r.0.0.mca", "d.schematic", "no ending"];
    let compressions = [Compression::Gzip, Compression::None].into_iter().cycle();
    for ((file, name), compression) in files.iter().zip(names).zip(compressions) {
        let save = Save::new().file(name, compression.apply(file));
        let report = voxlean("inspect --json --at 0,1,0").on(save.join(name)).json();
        assert_eq!((&report["blocks"], &report["state_at"]), (&json!({ STONE: 1 }), &json!(STONE)));
    }
    let save = Save::new().file("flag.schem", flag().bytes(150));
    let report = voxlean("inspect --json").on(save.join("flag.schem")).json();
    assert_eq!(report["blocks"], json!({ "vox:0000ff": 1, "vox:00ff00": 1, "vox:ff0000": 1 }));
    assert_eq!(report["warnings"], json!([]));
    let atlas = voxlean("atlas --json -o").on(save.join("atlas.png")).on(save.join("flag.schem"));
    assert_eq!(atlas.json()["sprites"], 1);
}

#[test]
fn a_scene_and_its_model_are_drawn_the_right_way_round() {
    let save = Save::new().file("flag.vox", flag().bytes(200));
    let flag = save.join("flag.vox");
    let as_world = render("--eye 1,1,3 --look-at 1,1,0", &flag);
    assert_eq!(quarters(&as_world), ["R", "G", "B", ""]);
    let as_model = render("--eye 0.0625,0.0625,-0.125 --look-at 0.0625,0.0625,1 --model", &flag);
    assert_eq!(quarters(&as_model), ["R", "G", "B", ""]);
}

#[test]
fn a_build_is_framed_whole_however_far_its_ends_lie() {
    let cube: Vec<_> =
        crate::builds::points([32; 3]).map(|[x, y, z]| [x as u8, y as u8, z as u8, 1]).collect();
    let pair = Vox::default().model([32; 3], &cube).group(0, &[1, 2]).shape(1, &[(0, "0")]);
    let save =
        Save::new().file("pair.vox", pair.transform(2, 1, &[("_t", "600 600 0")]).bytes(200));
    let picture = render("", &save.join("pair.vox"));
    let shows = |x| (0..64).any(|y| !letters(&picture, [x, y]).is_empty());
    assert!((0..16).any(shows) && (48..64).any(shows) && !shows(32));
}

#[test]
fn a_scene_can_be_the_model_of_a_crowd() {
    let floor = Grid::new([4, 1, 4], &[STONE], &[0; 16]).sponge(2);
    let save =
        Save::new().file("flag", flag().bytes(200)).file("floor", Compression::Gzip.apply(&floor));
    let crowd = |arguments| voxlean(arguments).on(save.join("floor")).on("--model");
    let report = crowd("profile --json --size 64x64 --entities 9").on(save.join("flag")).json();
    assert_eq!(
        (&report["entities"]["count"], &report["entities"]["models"]),
        (&json!(9), &json!(1))
    );
    crowd("profile --texture skin.png")
        .on(save.join("flag"))
        .assert_refused("own colours", "--texture");
    crowd("profile").on(save.join("floor")).assert_refused("cannot be a model", ".vox");
}

#[test]
fn a_format_that_we_do_not_read_is_named() {
    let gzip = |nbt| Compression::Gzip.apply(&nbt);
    let mcedit = nbt!({ "Width": 1_i16, "Materials": "Alpha", "Blocks": [B; 1], "Data": [B; 0] });
    let level = gzip(nbt!({ "Data": { "SpawnX": 0 } }));
    let bedrock_nbt = b"\x0a\0\0\x03\x0e\0format_version\x01\0\0\0\0".to_vec();
    let bedrock_level = [words(&[10, bedrock_nbt.len() as i32]), bedrock_nbt.clone()].concat();
    let cases = [
        ("a.schem", gzip(mcedit), "MCEdit", "Sponge"),
        ("a.nbt", level.clone(), "level.dat", "world's folder"),
        ("level.dat", level, "level.dat", "world's folder"),
        ("a.nbt", gzip(nbt!({ "Health": 20 })), "no schematic", ".litematic"),
        ("a.nbt", bedrock_nbt, "Bedrock Edition structure", "convert"),
        ("a.nbt", bedrock_level, "Bedrock Edition world", "convert"),
        ("a.litematic", Draft::default().file("a.litematic", "").zip(), "zip", "unpack"),
        ("a.vox", words(&[0x101, 0, 0, 0, 0, 1]), "Qubicle", ".vox"),
        ("a.vox", b"GOX \x02\0\0\0".to_vec(), "Goxel", ".vox"),
        ("a.schem", Vec::new(), "in no format", ".schem"),
    ];
    for (name, bytes, problem, remedy) in cases {
        let save = Save::new().file(name, bytes);
        voxlean("inspect").on(save.join(name)).assert_refused(problem, remedy);
    }
    let save = Save::new().file("flag.vox", flag().bytes(200));
    let run = voxlean("inspect --dimension nether").on(save.join("flag.vox"));
    run.assert_refused("no dimensions", "--dimension");
}
