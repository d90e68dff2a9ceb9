//! Maps, through the library and through `voxlean map`.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use fastnbt::nbt;
use voxlean::{
    BiomeColors, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Image, LevelCache,
    MapOptions, Revision, Section, SourceError, Supply, World,
};

use crate::{
    builds::points,
    nbt::{STONE, filled_chunk, with},
    pack::{Draft, RED},
    run::within,
    save::{Region, Save},
};

type Fill<'a> = ([i32; 3], [i32; 3], &'a str);

const GREY: &str = "vox:808080";
const CLEAR: [u8; 4] = [0; 4];

struct Picture(Image);

impl Picture {
    fn of(world: &World, change: impl FnOnce(&mut MapOptions)) -> Self {
        let (mut options, mut file) = (MapOptions::default(), Vec::new());
        change(&mut options);
        world.map(&options).unwrap().write_png(&mut file, |_, _| {}).unwrap();
        Self(Image::from_png(&file).unwrap())
    }

    fn read(save: &Save) -> Self {
        Self(Image::from_png(&fs::read(save.join("map.png")).unwrap()).unwrap())
    }

    fn at(&self, x: i32, y: i32) -> [u8; 4] {
        self.0.rgba().as_chunks().0[(y * self.0.size()[0] as i32 + x) as usize]
    }
}

fn fill(world: &mut World, fills: &[Fill]) {
    let blocks = world.blocks().clone();
    let state = |text| blocks.state(text).unwrap();
    world
        .edit(|edit| fills.iter().for_each(|&(from, to, own)| edit.fill(from, to, state(own))))
        .unwrap();
}

fn built(fills: &[Fill]) -> World {
    let mut world = World::empty(Blocks::vanilla());
    fill(&mut world, fills);
    world
}

/// Four columns a side of grey ground, up to the height 15. It counts how often they are read.
struct Plain {
    has_sky: bool,
    loads: AtomicU32,
}

impl ChunkSource for Plain {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        if self.columns().unwrap().any(|own| own == request.column()) {
            self.loads.fetch_add(1, Ordering::Relaxed);
            writer.insert(0, Section::uniform(request.blocks().state(GREY)?));
        }
        Ok(Supply::Data)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new(points([4, 1, 4]).map(|[x, _, z]| ColumnPos::new(x, z))))
    }

    fn revision(&self, _: [ColumnPos; 2]) -> Option<Revision> {
        Some(Revision::new("plain", 1))
    }

    fn has_sky(&self) -> bool {
        self.has_sky
    }
}

#[test]
fn each_pixel_is_its_block_wherever_the_world_lies() {
    let color = |x: i32, z: i32| [x as u8 * 6, z as u8 * 7, (x * z) as u8, 255];
    for [west, north] in [[-19, -3], [29_999_999, -1_000_000_007]] {
        let names = Vec::from_iter(points([40, 1, 35]).map(|[x, _, z]| {
            let [r, g, b, _] = color(x, z);
            ([west + x, -70, north + z], format!("vox:{r:02x}{g:02x}{b:02x}"))
        }));
        let world = built(&Vec::from_iter(names.iter().map(|(at, name)| (*at, *at, &**name))));
        for scale in [1, 3] {
            let picture = Picture::of(&world, |own| (own.scale, own.threads) = (scale.into(), 2));
            assert_eq!(picture.0.size(), [40, 35].map(|side| side * scale as u32));
            for [x, _, y] in points([40 * scale, 1, 35 * scale]) {
                assert_eq!(picture.at(x, y), color(x / scale, y / scale), "{x} {y}");
            }
        }
    }
}

#[test]
fn a_crop_is_the_frame_and_its_open_sides_are_the_world_s() {
    let world = built(&[([0, 0, 0], [9, 0, 99], GREY), ([2, 5, 7], [2, 5, 7], "vox:ff0000")]);
    let framed = Picture::of(&world, |own| own.crop = [[-3, i32::MIN, 7], [2, 4, i32::MAX]]);
    assert_eq!(framed.0.size(), [6, 93]);
    assert_eq!([framed.at(2, 0), framed.at(5, 0)], [CLEAR, [128, 128, 128, 255]]);

    let layer = Picture::of(&world, |own| (own.crop[0][1], own.crop[1][1]) = (5, 5));
    assert_eq!((layer.0.size(), layer.at(2, 7), layer.at(3, 7)), ([10, 100], RED, CLEAR));
}

#[test]
fn a_wide_pixel_is_the_mean_of_its_blocks_in_linear_light() {
    let stripes =
        (0..50).map(|x| ([x, 0, 0], [x, 3, 69], ["vox:ffffff", "vox:000000"][x as usize % 2]));
    let world = built(&Vec::from_iter(stripes));
    for (scale, size) in [(0.5, [25, 35]), (0.3, [15, 21]), (0.1, [5, 7])] {
        let picture = Picture::of(&world, |own| own.scale = scale);
        assert_eq!((picture.0.size(), picture.at(1, 1)), (size, [188, 188, 188, 255]), "{scale}");
    }
    assert_eq!(Picture::of(&world, |own| own.scale = 0.75).0.size(), [38, 53]);
    assert_eq!(Picture::of(&world, |own| own.scale = 1.0 / 2048.0).0.size(), [1, 1]);
}

#[test]
fn a_small_map_stays_sharp_when_its_corner_is_odd() {
    let stripes = (0..8).map(|at| {
        ([1 + 2 * at, 0, 0], [2 + 2 * at, 3, 7], ["vox:ffffff", "vox:000000"][at as usize % 2])
    });
    let picture = Picture::of(&built(&Vec::from_iter(stripes)), |own| own.scale = 0.5);
    assert_eq!([2, 3].map(|x| picture.at(x, 1)[0]), [255, 0]);
}

#[test]
fn slopes_are_lit_from_the_north_west_and_deep_water_is_dark() {
    let hill = built(&[([0, 0, 0], [63, 0, 63], GREY), ([20, 1, 20], [29, 4, 29], GREY)]);
    let hill = Picture::of(&hill, |_| {});
    let [lit, level, shaded] = [20, 5, 30].map(|at| hill.at(at, at)[0]);
    assert!(lit > level + 9 && level == 128 && shaded < level - 9, "{lit} {shaded}");

    let beds = [
        ([0, 0, 0], [2, 30, 0], "water"),
        ([0, 0, 0], [0, 29, 0], "sand"),
        ([1, 0, 0], [1, 24, 0], "sand"),
    ];
    let sea = Picture::of(&built(&beds), |_| {});
    let [shallow, middling, deep] = [0, 1, 2].map(|x| sea.at(x, 0));
    assert!(shallow[1] > middling[1] && middling[1] > deep[1] && deep[2] > 2 * deep[0]);
}

#[test]
fn a_biome_tints_grass_and_what_is_clear_or_invisible_hides_nothing() {
    let mut world = World::empty(Blocks::vanilla());
    let (blocks, mut colors) = (world.blocks().clone(), BiomeColors::default());
    colors.grass = [255, 0, 0];
    let grass = Section::uniform(blocks.state("grass_block").unwrap());
    let red_grass = grass.clone().with_biome(blocks.define_biome("test:red", colors));
    world.insert_section(ColumnPos::new(0, 0).section(0), grass).unwrap();
    world.insert_section(ColumnPos::new(1, 0).section(0), red_grass).unwrap();
    fill(&mut world, &[([1, 40, 0], [1, 40, 0], "barrier"), ([31, 16, 15], [31, 16, 15], "glass")]);
    let picture = Picture::of(&world, |_| {});
    let [green, red, glazed] = [picture.at(0, 0), picture.at(16, 0), picture.at(31, 15)];
    assert!(green[1] > green[0] && red[0] > 99 && red[1] == 0 && picture.at(1, 0) == green);
    assert!(glazed[0] > glazed[1] && glazed[1] > 0, "{glazed:?}");
}

#[test]
fn a_cut_through_a_skyless_world_s_rock_shows_the_floor_under_it() {
    let cave = [([0, 5, 0], [31, 9, 63], "air"), ([0, 4, 0], [31, 4, 63], "vox:ff0000")];
    for scale in [1.0, 0.25] {
        let [with_sky, without] = [true, false].map(|has_sky| {
            let mut world = World::new(Blocks::new(), Plain { has_sky, loads: 0.into() });
            fill(&mut world, &cave);
            let picture = Picture::of(&world, |own| (own.crop[1][1], own.scale) = (12, scale));
            [picture.at(2, 2), picture.at((63.0 * scale) as i32, 0)]
        });
        assert_eq!(with_sky, [[128, 128, 128, 255]; 2]);
        assert!(without[0] == RED && without[1][0] < 80, "{without:?}");
    }
}

#[test]
fn a_second_map_from_the_coarse_levels_reads_no_column() {
    let (folder, plain) = (Save::new(), Arc::new(Plain { has_sky: true, loads: 0.into() }));
    let [first, second] = [(); 2].map(|()| {
        let mut world = World::new(Blocks::new(), plain.clone());
        world.set_level_cache(LevelCache::new(folder.path()));
        let crop = [[0, i32::MIN, 0], [63, i32::MAX, 63]];
        let picture = Picture::of(&world, |own| (own.scale, own.crop) = (0.25, crop));
        (picture.0, plain.loads.swap(0, Ordering::Relaxed), world.ram().columns)
    });
    assert_eq!((first.1, second.1, first.2, first.0 == second.0), (16, 0, 0, true));
}

#[test]
fn the_command_draws_finished_chunks_in_a_pack_s_colours_without_a_gpu() {
    let unfinished = with(filled_chunk([9, 9], STONE), nbt!({ "Status": "carvers" }));
    let region =
        Region::of_stone(&[[1, 2], [3, 2]]).chunk([9, 9], &unfinished).raw([2, 2], 2, b"x");
    let pack = Draft::default().texture("stone", RED).zip();
    let save = Save::new().file("r.0.0.mca", region).file("pack.zip", pack);
    let mut run = within(&save, "map r.0.0.mca -o map.png --pack pack.zip");
    run.0.env("WGPU_BACKEND", "none");
    let [result, told] = run.exits(0);
    assert!(result.starts_with("48×16 pixels, from x 16, z 32") && told.contains("chunk 2,2"));
    let picture = Picture::read(&save);
    assert_eq!([15, 16, 32].map(|x| picture.at(x, 15)), [RED, CLEAR, RED]);

    within(&save, "map --seed 7 --crop -512,,0:511,,99 --scale 1/8 -o map.png").exits(0);
    assert_eq!(Picture::read(&save).0.size(), [128, 13]);
}

#[test]
fn a_map_that_cannot_be_drawn_is_refused_and_keeps_the_old_one() {
    let far = Region::new().chunk([0, 0], &filled_chunk([32_000, 0], STONE));
    let save = Save::new()
        .file("w/r.0.0.mca", Region::of_stone(&[[0, 0]]))
        .file("w/r.1000.0.mca", far)
        .file("map.png", "old");
    let cases = [
        ("w", "512016×16 pixels", "scale of 1/2"),
        ("w --crop 0,,0:99999,,99999", "100000×100000 pixels", "crop it"),
        ("w --crop 99,,:199,,", "no block", "a part that has some"),
        ("w --scale 65", "65 pixels a block", "to 64"),
        ("--seed 1 --crop ,,:0,0,0", "no end", "--crop"),
    ];
    for (arguments, problem, remedy) in cases {
        within(&save, &format!("map -o map.png {arguments}")).assert_refused(problem, remedy);
    }
    for scale in ["0", "-1", "1/0", "NaN", "big"] {
        within(&save, "map w -o map.png --scale").on(scale).exits(2);
    }
    assert_eq!(fs::read(save.join("map.png")).unwrap(), b"old");

    within(&save, "map w -o map.png --scale 1/16").exits(0);
    let picture = Picture::read(&save);
    assert_eq!([0, 1, 32_000].map(|x| picture.at(x, 0)[3]), [255, 0, 255]);
}
