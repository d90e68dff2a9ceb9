//! PNG files of every kind and size.

use std::io::{Cursor, Write};

use png::{BitDepth, ColorType};
use serde_json::json;
use voxlean::Image;

use crate::{
    nbt::{STONE, chunk, filled_section},
    pack::{BLUE, Color, Draft, RED, png},
    run::voxlean,
    save::{Region, Save},
};

#[test]
fn every_colour_type_and_depth_is_read() {
    use {BitDepth::*, ColorType::*};
    const BLACK: Color = [0, 0, 0, 255];
    let clear_red = [255, 0, 0, 0];
    // Two texels, and the `tRNS` chunk.
    let check = |color, depth, row: &[u8], transparency: &[u8], expected: [Color; 2]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == Indexed {
            encoder.set_palette([255, 0, 0, 0, 0, 255].as_slice());
        }
        if !transparency.is_empty() {
            encoder.set_trns(transparency);
        }
        encoder.write_header().unwrap().write_image_data(row).unwrap();
        let image = Image::from_png(&bytes).unwrap();
        assert_eq!(image.rgba(), expected.as_flattened(), "{color:?} {depth:?}");
    };
    check(Indexed, One, &[0b0100_0000], &[], [RED, BLUE]);
    check(Indexed, Four, &[0x10], &[0], [BLUE, clear_red]);
    check(Indexed, Eight, &[0, 1], &[255, 90], [RED, [0, 0, 255, 90]]);
    check(Grayscale, One, &[0b1000_0000], &[], [[255; 4], BLACK]);
    check(Grayscale, Two, &[0b0100_0000], &[0, 0], [[85, 85, 85, 255], [0; 4]]);
    check(Grayscale, Sixteen, &[9, 9, 0, 0], &[9, 9], [[9, 9, 9, 0], BLACK]);
    check(GrayscaleAlpha, Eight, &[7, 8, 0, 255], &[], [[7, 7, 7, 8], BLACK]);
    check(GrayscaleAlpha, Sixteen, &[7, 7, 8, 8, 0, 0, 255, 255], &[], [[7, 7, 7, 8], BLACK]);
    check(Rgb, Eight, &[255, 0, 0, 0, 0, 255], &[0, 255, 0, 0, 0, 0], [clear_red, BLUE]);
    let doubled = |samples: &[u8]| Vec::from_iter(samples.iter().flat_map(|&sample| [sample; 2]));
    check(Rgb, Sixteen, &doubled(&[255, 0, 0, 0, 0, 255]), &[], [RED, BLUE]);
    check(Rgba, Sixteen, &doubled(&[1, 2, 3, 4, 0, 0, 0, 255]), &[], [[1, 2, 3, 4], BLACK]);
}

#[test]
fn a_palette_that_ends_within_a_colour_is_an_error() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette([255, 0, 0, 0].as_slice());
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    assert!(Image::from_png(&bytes).unwrap_err().to_string().contains("within a colour"));
}

#[test]
fn render_scales_down_an_image_too_large_for_the_device_and_names_it_once() {
    let wide = png([40_000, 2], |_, _| BLUE);
    let nbt = chunk([0, 0], vec![filled_section(0, STONE)]);
    let save = Save::new()
        .file("region/r.0.0.mca", Region::new().chunk([0, 0], &nbt))
        .file("pack/assets/minecraft/textures/block/stone.png", &wide)
        .file("wide.png", &wide)
        .file("blocks.csv", "name,image\nstone,wide.png");
    for (option, path, file) in
        [("--pack", "pack", "stone.png: "), ("--blocks", "blocks.csv", "wide.png: ")]
    {
        let run = voxlean("render --all --size 1x1 --eye 8.5,18,8.5 --look-at 8.5,0,8.5 -o");
        let run = run.on(save.join("out.png")).on(option).on(save.join(path)).on(save.path());
        let [_, stderr] = run.exits(0);
        let warnings = Vec::from_iter(stderr.lines().filter(|line| line.starts_with("warning")));
        let is_right = |line: &str| line.contains(file) && line.contains("scaled down");
        assert!(matches!(warnings[..], [only] if is_right(only)), "{stderr}");
        let picture = Image::from_png(&std::fs::read(save.join("out.png")).unwrap()).unwrap();
        assert!(matches!(picture.rgba(), [0..16, 0..16, 128..=255, _]), "{picture:?}");
    }
}

#[test]
fn an_image_too_large_to_hold_is_scaled_down_as_it_is_read() {
    // Frames of 256×256, all red but the last.
    let (width, height) = (256, 256 * 1025);
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(BitDepth::One);
    encoder.set_palette([255, 0, 0, 0, 0, 255].as_slice());
    let mut writer = encoder.write_header().unwrap();
    let mut rows = writer.stream_writer().unwrap();
    (0..height).for_each(|y| rows.write_all(&[255 * u8::from(y >= height - 256); 32]).unwrap());
    rows.finish().unwrap();
    writer.finish().unwrap();

    let meta = json!({"animation": {"height": 256, "frames": [1024]}}).to_string();
    let draft = Draft::default().asset("textures/block/stone.png", bytes.into_inner());
    let look = draft.asset("textures/block/stone.png.mcmeta", meta).show("stone");
    let is_right =
        |line: &str| line.contains("stone.png: 256×262400") && line.contains("128×131200");
    assert!(matches!(&look.warnings[..], [only] if is_right(only)), "{:?}", look.warnings);
    assert_eq!([0.01, 0.99].map(|v| look.texel(look.quads[0][0].sprite, [0.5, v])), [BLUE; 2]);
}

#[test]
fn a_wide_texture_under_a_tall_overlay_is_drawn() {
    let look = Draft::default()
        .asset("textures/block/grass_block_side.png", png([70_000, 1], |_, _| RED))
        .asset("textures/block/grass_block_side_overlay.png", png([1, 70_000], |_, _| BLUE))
        .show("grass_block");
    assert!([RED, BLUE].iter().all(|color| look.colors().contains(color)));
}
