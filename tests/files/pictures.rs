//! The options of `render` that make a picture fit for use.

use std::{fs, io::Cursor};

use voxlean::Image;

use crate::{
    builds::points,
    nbt::STONE,
    run::{voxlean, within},
    save::{Compression, Save},
    schematic::Grid,
};

const PALETTE: [&str; 6] =
    ["air", STONE, "red_stained_glass", "oak_leaves", "lime_concrete", "blue_concrete"];

/// A schematic with an index into [`PALETTE`] for each block.
fn build(size: [i32; 3], block: impl Fn([i32; 3]) -> usize) -> Vec<u8> {
    let [width, height, length] = size;
    let mut indices = vec![0; (width * height * length) as usize];
    points(size)
        .for_each(|[x, y, z]| indices[((y * length + z) * width + x) as usize] = block([x, y, z]));
    Compression::Gzip.apply(&Grid::new(size, &PALETTE, &indices).sponge(2))
}

/// A stone floor, under a pillar of glass and one of leaves.
fn yard() -> Save {
    let block = |at: [i32; 3]| match at {
        [_, 0, _] => 1,
        [0, _, 0] => 2,
        [4, _, 0] => 3,
        _ => 0,
    };
    Save::new().file("a.schem", build([5, 6, 5], block))
}

fn render(save: &Save, options: &str) -> Image {
    within(save, &format!("render {options} -o out.png")).exits(0);
    Image::from_png(&fs::read(save.join("out.png")).unwrap()).unwrap()
}

fn pixels(picture: &Image) -> &[[u8; 4]] {
    picture.rgba().as_chunks().0
}

/// The first and last X, and the first and last Y, of the pixels that pass.
fn extent(picture: &Image, passes: impl Fn([u8; 4]) -> bool) -> [[u32; 2]; 2] {
    let width = picture.size()[0];
    let places = (0..).zip(pixels(picture)).filter(|(_, pixel)| passes(**pixel));
    let places = Vec::from_iter(places.map(|(at, _)| [at % width, at / width]));
    [0, 1].map(|axis| {
        let along = || places.iter().map(|at| at[axis]);
        [along().min().unwrap(), along().max().unwrap()]
    })
}

#[test]
fn a_transparent_picture_over_a_colour_is_the_picture_with_that_background() {
    let save = yard();
    let clear = render(&save, "a.schem --size 96x96 --background transparent");
    let partial = pixels(&clear).iter().filter(|pixel| (1..255).contains(&pixel[3])).count();
    assert!(partial > 200 && pixels(&clear)[0] == [0; 4], "{partial}");
    let mut glass = pixels(&clear).iter().filter(|[red, green, ..]| *red / 2 > *green);
    assert!(glass.any(|pixel| pixel[3] < 250));

    for behind in [[255, 255, 255], [0x10, 0x80, 0xf0]] {
        let [r, g, b] = behind;
        let flat =
            render(&save, &format!("a.schem --size 96x96 --background {r:02x}{g:02x}{b:02x}"));
        for (own, expected) in pixels(&clear).iter().zip(pixels(&flat)) {
            let alpha = u32::from(own[3]);
            let over =
                |at: usize| (u32::from(own[at]) * alpha + behind[at] * (255 - alpha) + 127) / 255;
            assert_eq!([over(0), over(1), over(2), 255], expected.map(u32::from));
        }
    }
}

#[test]
fn a_cropped_picture_is_that_of_a_file_with_only_those_blocks() {
    let block = |[x, y, z]: [i32; 3]| {
        if (x + 2 * y + 3 * z) % 7 == 0 { 0 } else { 1 + (x * z + y) as usize % 5 }
    };
    let is_kept = |[x, y, z]: [i32; 3]| (3..=17).contains(&x) && y <= 5 && z >= 9;
    let save = Save::new()
        .file("whole.schem", build([20; 3], block))
        .file("part.schem", build([20; 3], |at| if is_kept(at) { block(at) } else { 0 }));
    for view in ["", "--ortho --angle 200,-20"] {
        let expected = render(&save, &format!("part.schem --size 96x64 {view}"));
        for crop in ["3,,9:17,5,", "17,5,99:3,-8,9"] {
            assert!(
                render(&save, &format!("whole.schem --size 96x64 {view} --crop {crop}"))
                    == expected
            );
        }
    }
    let [_, stderr] =
        within(&save, "render whole.schem --size 8x8 --crop 99,,:,, -o out.png").exits(0);
    assert!(stderr.contains("outside the world"), "{stderr}");
    for crop in ["1,2:3,4", "1,2,3", "1,2,3,4:5,6,7", "1.5,0,0:2,2,2", ",,,:,,"] {
        assert!(voxlean("render -o out.png --crop").on(crop).exits(2)[1].contains("two corners"));
    }
}

#[test]
fn yaw_0_is_from_the_south_90_from_the_east_and_pitch_90_from_above() {
    // Green in the east, and blue in the south.
    let block = |[x, _, z]: [i32; 3]| {
        if x == 1 {
            4
        } else if z == 1 {
            5
        } else {
            1
        }
    };
    let save = Save::new().file("a.schem", build([2, 1, 2], block));
    let view = |angle| {
        render(
            &save,
            &format!(
                "a.schem --size 100x100 --quality low --background 000000 --ortho --angle {angle}"
            ),
        )
    };
    let is_green = |[_, green, blue, _]: [u8; 4]| green / 2 > blue;
    let is_blue = |[_, green, blue, _]: [u8; 4]| blue / 2 > green;
    assert!(matches!(extent(&view("0,0"), is_green)[0], [50, 97..=98]));
    assert!(matches!(extent(&view("90,0"), is_green)[0], [1..=2, 97..=98]));
    assert!(!pixels(&view("90,0")).iter().any(|&pixel| is_blue(pixel)));
    let [across, down] = extent(&view("0,90"), is_blue);
    assert_eq!([across[1], down[0]], [49, 50]);
}

#[test]
fn a_fitted_picture_fills_its_frame_whatever_the_shape() {
    let pyramid = |[x, y, z]: [i32; 3]| usize::from((x - 12).abs() + (z - 12).abs() < 12 - y);
    let save = Save::new().file("a.schem", build([25, 12, 25], pyramid));
    for view in ["", "--ortho", "--fov 10", "--fov 120 --angle 10,70"] {
        let picture = render(
            &save,
            &format!("a.schem --size 100x100 --quality low --background transparent {view}"),
        );
        let ends = extent(&picture, |pixel| pixel[3] > 0);
        assert!(ends.iter().all(|&[first, last]| first > 0 && last < 99), "{view}: {ends:?}");
        assert!(ends.iter().any(|&[first, last]| last - first >= 93), "{view}: {ends:?}");
    }
}

#[test]
fn tiles_join_as_one_picture_even_past_the_device_s_limit() {
    // From above, stripes of 1,000 pixels, each as a picture of its own would show it.
    let save = Save::new().file("a.schem", build([40, 1, 1], |[x, ..]| 4 + x as usize % 2));
    let view = "a.schem --quality low --ortho --fov 90 --eye 10,1.005,0.5 --look-at 10,1,0.5";
    let [wide, narrow] =
        [20_000, 2000].map(|width| render(&save, &format!("{view} --size {width}x10")));
    for (wide, narrow) in pixels(&wide).chunks(20_000).zip(pixels(&narrow).chunks(2000)) {
        assert!(wide[9000..11_000].iter().zip(narrow).filter(|(a, b)| a != b).count() < 8);
        let is_in_its_stripe =
            |(x, [_, green, blue, _]): (usize, &[u8; 4])| (green > blue) == (x / 1000 % 2 == 0);
        assert!(
            wide.iter()
                .enumerate()
                .filter(|(x, _)| (2..998).contains(&(x % 1000)))
                .all(is_in_its_stripe)
        );
    }

    let save = yard();
    let [tall, short] = [2400, 600].map(|height| {
        let size = format!("{}x{height}", height / 6);
        extent(
            &render(
                &save,
                &format!("a.schem --quality low --background transparent --size {size}"),
            ),
            |pixel| pixel[3] > 0,
        )
    });
    assert!(
        tall.as_flattened()
            .iter()
            .zip(short.as_flattened())
            .all(|(a, b)| (a / 4).abs_diff(*b) <= 1)
    );
}

#[test]
fn a_turntable_goes_once_around_and_keeps_all_in_view() {
    let save = yard();
    let options = "a.schem --size 64x48 --ortho --background transparent --turntable 4";
    render(&save, options);
    let mut reader = png::Decoder::new(Cursor::new(fs::read(save.join("out.png")).unwrap()))
        .read_info()
        .unwrap();
    assert_eq!(reader.info().animation_control.map(|own| own.num_frames), Some(4));
    let mut frames: Vec<Image> = Vec::new();
    for _ in 0..4 {
        let mut rgba = vec![0; 64 * 48 * 4];
        reader.next_frame(&mut rgba).unwrap();
        let frame = Image::new([64, 48], &rgba).unwrap();
        let [across, down] = extent(&frame, |pixel| pixel[3] > 127);
        assert!(
            across[0] > 0 && across[1] < 63 && down[1] - down[0] > 24 && !frames.contains(&frame)
        );
        frames.push(frame);
    }

    within(&save, &format!("render {options} -o out.gif")).exits(0);
    let gif = gif::Decoder::new(fs::File::open(save.join("out.gif")).unwrap()).unwrap();
    assert_eq!(
        gif.into_iter().filter(|frame| frame.as_ref().unwrap().transparent.is_some()).count(),
        4
    );
}

#[test]
fn each_of_many_inputs_gets_its_own_picture_and_a_bad_one_costs_no_other() {
    let save = yard().file("b/A.schem", build([1; 3], |_| 4)).file("bad.schem", "no");
    let [stdout, stderr] =
        within(&save, "render a.schem bad.schem b/A.schem --size 32x32 -o small").exits(1);
    assert!(stderr.contains("bad.schem") && stderr.contains("1 of 3"), "{stderr}");
    assert_eq!(stdout.lines().count(), 2);
    for (input, name) in [("a.schem", "small/a.png"), ("b/A.schem", "small/A-2.png")] {
        let thumbnail = Image::from_png(&fs::read(save.join(name)).unwrap()).unwrap();
        assert!(thumbnail == render(&save, &format!("{input} --size 32x32")));
    }
    within(&save, "render a.schem b/A.schem -o one.png").assert_refused("of its own", "folder");
}

#[test]
fn no_thumbnail_replaces_the_skin_of_a_later_input() {
    let skin = crate::pack::png([16, 16], |_, _| [9; 4]);
    let model =
        r#"{"minecraft:geometry": [{"bones": [{"name": "a", "cubes": [{"size": [1, 1, 1]}]}]}]}"#;
    let save = yard().file("a.geo.json", model).file("a.png", &skin);
    within(&save, "render a.schem a.geo.json --size 8x8 -o .").exits(1);
    assert!(fs::read(save.join("a.png")).unwrap() == skin && save.join("a.geo.png").exists());
}
