//! Where the camera goes when the user does not say.

use std::{fs, path::Path};

use serde_json::json;
use voxlean::Image;

use crate::{
    bedrock::geometry,
    builds::points,
    nbt::{STONE, chunk, filled_section},
    run::voxlean,
    save::{Compression, Region, Save},
    schematic::Grid,
    vox::Vox,
};

const SIDE: usize = 64;

/// The picture, and standard error.
fn render(input: &Path, options: &str) -> (Image, String) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.png");
    let command = format!("render --size {SIDE}x{SIDE} --quality low {options} -o");
    let [_, stderr] = voxlean(&command).on(&output).on(input).exits(0);
    (Image::from_png(&fs::read(output).unwrap()).unwrap(), stderr)
}

fn picture(input: &Path, options: &str) -> Image {
    render(input, &format!("--background 000000 {options}")).0
}

/// The X and Y of each pixel whose colour passes.
fn pixels(picture: &Image, passes: impl Fn(&[u8]) -> bool) -> Vec<[usize; 2]> {
    let passing = picture.rgba().chunks(4).enumerate().filter(|(_, pixel)| passes(&pixel[..3]));
    passing.map(|(at, _)| [at % SIDE, at / SIDE]).collect()
}

fn shown(picture: &Image) -> Vec<[usize; 2]> {
    pixels(picture, |color| color != [0; 3])
}

/// The pixels in which one of red, green and blue far outweighs the others.
fn count_of(picture: &Image, channel: usize) -> usize {
    let leads = |color: &[u8], by| color[channel] / 2 > color[(channel + by) % 3];
    pixels(picture, |color| leads(color, 1) && leads(color, 2)).len()
}

/// One chunk, with a section of each block at its height.
fn layers(sections: &[(i8, &str)]) -> Region {
    let sections = sections.iter().map(|&(y, block)| filled_section(y, block)).collect();
    Region::new().chunk([0, 0], &chunk([0, 0], sections))
}

/// A red floor, with green walls where `is_wall` says by X and Y. A `.vox` has Y to the north.
fn room(is_wall: impl Fn(i32, i32) -> bool) -> Vec<u8> {
    let voxels = points([16, 16, 12]).filter(|&[x, y, z]| z == 0 || is_wall(x, y));
    let voxels = voxels.map(|[x, y, z]| [x as u8, y as u8, z as u8, 1 + u8::from(is_wall(x, y))]);
    Vox::default()
        .model([16, 16, 12], &Vec::from_iter(voxels))
        .palette(&[0xff0000, 0xff00])
        .bytes(200)
}

#[test]
fn blocks_that_draw_nothing_do_not_steer_the_camera() {
    let of_build = |far_corner: &str| {
        let mut indices = vec![0; 20 * 20 * 20];
        (indices[0], indices[20 * 20 * 20 - 1]) = (1, 2);
        let grid = Grid::new([20; 3], &["minecraft:air", STONE, far_corner], &indices);
        let save = Save::new().file("a.schem", Compression::Gzip.apply(&grid.sponge(2)));
        shown(&picture(&save.join("a.schem"), ""))
    };
    let alone = of_build("minecraft:cave_air");
    assert!(alone.len() > 1000);
    for block in ["minecraft:barrier", "minecraft:light", "minecraft:structure_void"] {
        assert_eq!(of_build(block), alone, "{block}");
    }

    let save = Save::new()
        .file("bare.mca", layers(&[(0, STONE)]))
        .file("lidded.mca", layers(&[(0, STONE), (12, "minecraft:barrier")]));
    for options in ["", "--detail 64", "--distance 128"] {
        let [bare, lidded] =
            ["bare.mca", "lidded.mca"].map(|name| shown(&picture(&save.join(name), options)));
        assert!(bare.len() > 100 && bare == lidded, "{options}");
    }
}

#[test]
fn a_room_is_seen_from_its_open_side() {
    for (wall_x, wall_y) in [(0, 0), (0, 15), (15, 0), (15, 15)] {
        let save = Save::new().file("a.vox", room(|x, y| x == wall_x || y == wall_y));
        let floor = count_of(&picture(&save.join("a.vox"), ""), 0);
        assert!(floor > 400, "{floor} pixels of floor, with walls at {wall_x} and {wall_y}");
    }
}

#[test]
fn a_closed_build_is_seen_from_the_south_east() {
    let is_shell = |at: &[i32; 3]| at.iter().any(|side| side % 11 == 0);
    let shell = points([12; 3]).filter(is_shell);
    let voxels =
        shell.map(|[x, y, z]| [x as u8, y as u8, z as u8, 1 + u8::from(x == 11 || y == 0)]);
    let house = Vox::default().model([12; 3], &Vec::from_iter(voxels)).palette(&[0xff0000, 0xff00]);
    let save = Save::new().file("a.vox", house.bytes(200));
    let picture = picture(&save.join("a.vox"), "");
    assert!(count_of(&picture, 1) > 3 * count_of(&picture, 0));
}

#[test]
fn a_saved_build_is_framed_as_its_source() {
    let save = Save::new().file("a.vox", room(|x, y| x == 15 || y == 0));
    let [source, saved, again] = ["a.vox", "b.voxlean", "c.voxlean"].map(|name| save.join(name));
    voxlean("convert").on(&source).on(&saved).exits(0);
    voxlean("convert").on(&saved).on(&again).exits(0);
    for options in ["", "--distance 128", "--eye 30,30,30"] {
        assert!(picture(&source, options) == picture(&again, options), "{options}");
    }
}

#[test]
fn a_roofed_world_is_seen_from_within() {
    let mut region = Region::new();
    for [x, _, z] in points([4, 1, 4]) {
        let layers = [(0, "minecraft:lime_concrete"), (2, STONE), (3, "minecraft:bedrock")];
        let mut sections = Vec::from(layers.map(|(y, block)| filled_section(y, block)));
        sections.extend((x % 3 == 0 || z % 3 == 0).then(|| filled_section(1, STONE)));
        sections.push(filled_section(-1, "minecraft:glowstone"));
        region = region.chunk([x, z], &chunk([x, z], sections));
    }
    let save = Save::new().file("DIM-1/region/r.0.0.mca", region);
    for options in ["--dimension nether", "--dimension nether --distance 128"] {
        let (picture, _) = render(save.path(), &format!("{options} --background ff00ff"));
        let outside = pixels(&picture, |color| color == [255, 0, 255]);
        let floor = pixels(&picture, |color| color[1] > color[0] && color[1] > color[2]);
        assert!(outside.is_empty() && floor.len() > 1000, "{options}: {}", floor.len());
    }
}

#[test]
fn a_model_stays_in_the_frame_throughout_its_clip() {
    let cube = json!({ "origin": [-4, 0, -4], "size": [8, 8, 8], "uv": [0, 0] });
    let bones = json!([{ "name": "arm", "parent": "root", "cubes": [cube] }, { "name": "root" }]);
    for (channel, rest, far) in [("position", 0, [40, 32, 0]), ("scale", 1, [5, 5, 5])] {
        let track =
            json!({ channel: { "0": [rest, rest, rest], "1": far, "2": [rest, rest, rest] } });
        let clips = json!({ "animations": { "move": { "bones": { "root": track } } } });
        let save = Save::new()
            .file("a.geo.json", geometry(bones.clone()))
            .file("a.animation.json", clips.to_string());
        for time in ["--time 0", "--time 1"] {
            let (picture, stderr) =
                render(&save.join("a.geo.json"), &format!("--background 000000 {time}"));
            let shown = shown(&picture);
            let is_cut = shown.as_flattened().iter().any(|at| at % (SIDE - 1) == 0);
            assert!(shown.len() > 10 && !is_cut, "{channel}, {time}");
            assert!(!stderr.contains("terrain"), "{stderr}");
        }
    }
}

#[test]
fn a_picture_without_terrain_says_so() {
    let save = Save::new()
        .file("stone.mca", layers(&[(0, STONE)]))
        .file("unseen.mca", layers(&[(0, "minecraft:barrier")]));
    for (name, options, remedy) in [
        ("stone.mca", "--eye 8,20,40 --look-at 8,20,80", "8,16,8"),
        ("stone.mca", "--eye 8,17,8 --look-at 8,40,9 --no-cull", "8,16,8"),
        ("stone.mca", "--eye 8,20,900 --look-at 8,8,8", "--distance"),
        ("unseen.mca", "", "voxlean inspect"),
    ] {
        let (_, stderr) = render(&save.join(name), options);
        assert!(stderr.contains("no terrain is in view") && stderr.contains(remedy), "{stderr}");
    }
    for options in ["", "--eye 8,20,200 --look-at 8,8,8"] {
        assert_eq!(render(&save.join("stone.mca"), options).1, "");
    }
}

#[test]
fn a_small_floor_under_a_high_roof_is_in_view() {
    let save = Save::new().file("a.mca", layers(&[(0, STONE), (4, "minecraft:bedrock")]));
    assert!(shown(&picture(&save.join("a.mca"), "")).len() > SIDE * SIDE / 4);
}
