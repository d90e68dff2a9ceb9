//! Distant terrain, in its coarse levels of detail.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use voxlean::{
    BlockId, Blocks, Camera, ChunkRequest, ChunkSource, ChunkWriter, Geometry, Options, Overlay,
    Projection, Reach, Section, SectionPos, SourceError, Supply, Survey, Target, World, wgpu,
};

use crate::{
    stage::{BACKGROUND, GEOMETRIES, Gpu, Picture, Stage, Tolerance, options},
    support::{Random, built, generated, state},
};

/// At which a cell is at most 3 pixels wide in the tests' pictures.
pub const FINE_DETAIL: u32 = 92;

pub fn with_levels(geometry: Geometry, detail: u32, distance: u32) -> Options {
    let mut options = options(geometry);
    (options.detail, options.reach) = (Some(detail), Reach::Distance(distance));
    options
}

pub fn stage(gpu: &Gpu, detail: u32, distance: u32) -> Stage {
    Stage::new(gpu, with_levels(Geometry::Packed, detail, distance))
}

/// Each level's cell and reach.
fn levels(stage: &Stage, world: &World) -> Vec<[u32; 2]> {
    stage.renderer.profile(world).levels.iter().map(|level| [level.cell, level.reach]).collect()
}

/// Endless ground of the `heights` that a function gives, under a sea that ends at 13.
struct Ground {
    blocks: [BlockId; 2],
    height: fn([i32; 2]) -> i32,
    has_surveys: bool,
}

impl Ground {
    const SEA: i32 = 13;

    fn world(height: fn([i32; 2]) -> i32, has_surveys: bool) -> World {
        let table = Blocks::vanilla();
        let blocks = ["grass_block", "water"].map(|name| table.state(name).unwrap());
        World::new(table, Self { blocks, height, has_surveys })
    }
}

impl ChunkSource for Ground {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let [left, _, back] = request.column().section(0).min_block();
        let heights: [i32; 256] =
            std::array::from_fn(|at| (self.height)([left + at as i32 % 16, back + at as i32 / 16]));
        for section in 0..=heights.into_iter().fold(Self::SEA, i32::max) / 16 {
            writer.insert(
                section,
                Section::from_fn(|[x, y, z]| match section * 16 + i32::from(y) {
                    y if y <= heights[usize::from(z) * 16 + usize::from(x)] => self.blocks[0],
                    ..=Self::SEA => self.blocks[1],
                    _ => BlockId::AIR,
                }),
            );
        }
        Ok(Supply::Data)
    }

    fn survey(&self, survey: &mut Survey) {
        if self.has_surveys {
            survey.fill(|place, pillar| {
                pillar.add(0..=(self.height)(place), self.blocks[0]);
                pillar.add((self.height)(place) + 1..=Self::SEA, self.blocks[1]);
            });
        }
    }
}

/// Pillars of 3×3 blocks from 14 to 45 high, which no level can follow.
fn crags([x, z]: [i32; 2]) -> i32 {
    14 + ((x.div_euclid(3) * 7919 + z.div_euclid(3)).wrapping_mul(0x2545_f491) >> 16 & 31)
}

#[test]
fn far_terrain_looks_like_the_terrain() {
    let (gpu, mut world) = (Gpu::new(), generated());
    for (eye, at) in
        [([0.0, 150.0, 0.0], [300.0, 60.0, 90.0]), ([0.0, 330.0, 0.0], [-200.0, 60.0, -150.0])]
    {
        let [full, coarse] = [400, FINE_DETAIL]
            .map(|detail| stage(&gpu, detail, 400).look(eye, at).shoot(&mut world));
        let (color, silhouette) = coarse.difference_from_afar(&full);
        assert!(color > 0.5 && color <= 8.0 && silhouette <= 0.01, "{color}, {silhouette}");
    }
}

#[test]
fn levels_double_out_to_the_distance_alike_in_both_encodings_and_under_webgl_s_limits() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let shoot = |gpu: &Gpu, geometry, world: &mut World| {
        let mut stage = Stage::new(gpu, with_levels(geometry, 48, 700));
        let picture = stage.look([0.0, 170.0, 0.0], [300.0, 60.0, 90.0]).shoot(world);
        assert_eq!(levels(&stage, world), [[1, 48], [2, 96], [4, 192], [8, 384], [16, 700]]);
        let report = stage.renderer.profile(world);
        assert_eq!(
            report.levels.iter().map(|level| level.quads).sum::<u64>(),
            report.terrain_stats.quads
        );
        assert!(stage.renderer.is_drawn([600, 0, 0], [610, 90, 0]));
        assert!(world.block([600, 0, 0]).is_none(), "distant columns take no memory");
        picture
    };
    let [packed, indexed] = GEOMETRIES.map(|geometry| shoot(&gpu, geometry, &mut world));
    packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
    shoot(&Gpu::weakest(), Geometry::Indexed, &mut world)
        .assert_like(&indexed, Tolerance::OTHER_BACKEND);
}

#[test]
fn no_ring_shows_on_a_plain_or_a_sea_whether_it_is_surveyed_or_read() {
    let gpu = Gpu::new();
    let heights: [fn([i32; 2]) -> i32; 3] = [|_| 21, |_| 10, |_| 0];
    for (height, has_surveys) in heights.into_iter().zip([false, true, false]) {
        let mut stage = stage(&gpu, 32, if has_surveys { 2000 } else { 500 });
        let picture = stage
            .look([3.0, 90.0, 5.0], [90.0, 20.0, 30.0])
            .shoot(&mut Ground::world(height, has_surveys));
        let mean = |row: &[[u8; 4]]| {
            [0, 1, 2].map(|at| {
                row.iter().map(|pixel| u32::from(pixel[at])).sum::<u32>() / row.len() as u32
            })
        };
        let rows = picture.pixels.chunks(320).filter(|row| !row.contains(&BACKGROUND));
        // In the first, the background shows through the rim of the sea.
        let means = Vec::from_iter(rows.skip(8).map(mean));
        let nearest = means[means.len() - 1];
        assert!(means.len() > 110);
        assert!(
            means.iter().all(|row| (0..3).all(|at| row[at].abs_diff(nearest[at]) <= 3)),
            "{means:?}"
        );
    }
}

/// Whether there is background under terrain, in any column of pixels.
fn has_hole(picture: &Picture) -> bool {
    (0..320).any(|x| {
        let column = picture.pixels.iter().skip(x).step_by(320);
        column.skip_while(|pixel| **pixel == BACKGROUND).skip(12).any(|pixel| *pixel == BACKGROUND)
    })
}

#[test]
fn no_background_shows_through_the_ground_in_any_frame_of_a_fast_flight() {
    let (gpu, mut world, mut random) = (Gpu::new(), Ground::world(crags, true), Random::new(3));
    // Without workers, loading falls far behind.
    let mut options = with_levels(Geometry::Packed, 32, 4096);
    options.workers = 0;
    let (mut stage, mut eye) = (Stage::new(&gpu, options), [0.0, 75.0, 0.0]);
    stage.look(eye, [1.0, 74.0, 0.0]).settle(&mut world);
    for frame in 0..100 {
        let [x, _, z] = random.point(-9, 9).map(f64::from);
        eye[0] += if frame % 20 < 14 { 45.0 } else { -70.0 };
        // Backwards too, where full detail that is left behind lies beyond coarse ground.
        let picture = stage.look(eye, [eye[0] + x + 0.5, 72.0, z]).snap(&mut world);
        assert!(!has_hole(&picture) && picture.background_share() < 0.5, "frame {frame}");
    }
}

#[test]
fn full_detail_that_lies_beyond_coarse_ground_is_closed_too() {
    let (gpu, mut world) = (Gpu::new(), Ground::world(crags, true));
    let mut stage = stage(&gpu, 24, 1024);
    // Two more views each keep an island of full detail, which the first looks at from outside.
    let target = Target::new([64; 2], wgpu::TextureFormat::Rgba8UnormSrgb);
    for x in [-150.0, 150.0] {
        stage.renderer.add_view(target, Camera::looking_at([x, 60.0, 60.0], [0.0; 3])).unwrap();
    }
    for x in [-150.0, 150.0] {
        assert!(!has_hole(&stage.look([0.0, 60.0, 0.0], [x, 20.0, 60.0]).shoot(&mut world)));
    }
}

#[test]
fn a_camera_that_rocks_across_a_border_uploads_nothing() {
    let (gpu, mut world) = (Gpu::new(), Ground::world(|_| 21, true));
    let mut stage = stage(&gpu, 64, 2048);
    let uploads = [-12.0, 12.0, -12.0, 12.0, -12.0].map(|x| {
        stage.look([x, 40.0, 0.0], [0.0, 0.0, 50.0]).settle(&mut world);
        stage.renderer.memory().chunks_uploaded
    });
    assert!(uploads[1] > uploads[0] && uploads[4] == uploads[1], "{uploads:?}");
}

pub fn is_red([r, g, b, _]: [u8; 4]) -> bool {
    r > 90 && g < 40 && b < 40
}

#[test]
fn a_tower_is_there_from_afar_as_soon_as_it_is_built_and_no_longer_than_it_stands() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let mut stage = stage(&gpu, 32, 1500);
    for (away, block) in
        [(100.0, "vox:ff0000"), (300.0, ""), (900.0, ""), (900.0, "air"), (900.0, "vox:ff0000")]
    {
        stage.look([away, 200.0, 0.0], [0.0, 200.0, 0.0]).settle(&mut world);
        if !block.is_empty() {
            let block = state(&world, block);
            world.edit(|edit| edit.fill([5, 60, 5], [6, 250, 6], block)).unwrap();
        }
        assert_eq!(stage.shoot(&mut world).share(is_red) > 0.0, block != "air", "from {away}");
    }
}

#[test]
fn a_tower_in_the_sea_stays_however_it_lies_in_the_cells_and_steady_edits_hold_no_level_back() {
    let gpu = Gpu::new();
    for [from, to] in [[[5, 4], [6, 5]], [[2, 0], [5, 3]]] {
        let (mut world, mut stage) = (Ground::world(|_| 3, true), stage(&gpu, 32, 1500));
        let blocks = [state(&world, "vox:ff0000"), BlockId::AIR];
        world
            .edit(|edit| edit.fill([from[0], 0, from[1]], [to[0], 200, to[1]], blocks[0]))
            .unwrap();
        stage.look([700.0, 100.0, 0.0], [0.0, 100.0, 0.0]);
        let is_there = (0..3000).any(|frame| {
            world
                .edit(|edit| {
                    [40, 100].into_iter().for_each(|x| edit.set([x, 20, 40], blocks[frame % 2]))
                })
                .unwrap();
            stage.snap(&mut world).share(is_red) > 0.001
        });
        assert!(is_there, "{from:?}");
    }
}

#[test]
fn pushed_sections_and_a_whole_world_have_levels_and_an_island_floats() {
    let (gpu, mut world) = (Gpu::new(), built(&[([-200, 0, -200], [199, 3, 199], "sand")]));
    let red = Section::uniform(state(&world, "vox:ff0000"));
    let mut options = options(Geometry::Packed);
    options.detail = Some(FINE_DETAIL);
    let mut stage = Stage::new(&gpu, options);
    stage.look([420.0, 60.0, 0.0], [0.0, 60.0, 0.0]).settle(&mut world);
    for at in 0..144 {
        world
            .insert_section(SectionPos::new(at % 4, 6 + at / 16, at / 4 % 4 - 2), red.clone())
            .unwrap();
    }
    let coarse = stage.shoot(&mut world);
    assert!(levels(&stage, &world).iter().all(|&[cell, _]| cell > 1));
    assert!(is_red(coarse.at(0.5, 0.42)) && coarse.at(0.5, 0.5) == BACKGROUND);
    stage.renderer.set_detail(None).unwrap();
    let (color, silhouette) = stage.shoot(&mut world).difference_from_afar(&coarse);
    assert!(color < 4.0 && silhouette < 0.005, "{color}, {silhouette}");
    assert_eq!(levels(&stage, &world).len(), 1);
    stage.renderer.set_detail(Some(FINE_DETAIL)).unwrap();
    stage.shoot(&mut world).assert_like(&coarse, Tolerance::OTHER_PAGES);
}

#[test]
fn a_narrow_or_an_orthographic_camera_gets_the_level_that_its_pixels_need_and_only_in_view() {
    let (gpu, mut world) = (Gpu::new(), Ground::world(|_| 21, true));
    let mut stage = stage(&gpu, 32, 2048);
    stage.renderer.set_overlay(stage.view, Overlay::Levels).unwrap();
    // A pixel is a ninth of a block, a fifth, a whole one and four. The overlay is white, white, red and green.
    let cameras = [
        (Projection::Perspective { fov_y: 0.03, near: 0.1 }, [true; 3]),
        (Projection::Orthographic { height: 40.0, depth: 2000.0 }, [true; 3]),
        (Projection::Orthographic { height: 192.0, depth: 2000.0 }, [true, false, false]),
        (Projection::Orthographic { height: 750.0, depth: 2000.0 }, [false, true, false]),
    ];
    for (projection, channels) in cameras {
        let camera =
            Camera::looking_at([0.0, 420.0, 0.0], [600.0, 21.0, 0.0]).with_projection(projection);
        stage.renderer.set_camera(stage.view, camera).unwrap();
        let [r, g, b, _] = stage.shoot(&mut world).at(0.5, 0.5);
        assert_eq!([r, g, b].map(|level| level > 120), channels, "{projection:?}");
        assert!(stage.renderer.profile(&world).levels[0].chunks < 120);
    }
}

#[test]
fn under_a_budget_detail_goes_before_distance() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let mut options = with_levels(Geometry::Packed, 512, 8192);
    options.budget = Some(14 << 20);
    let mut stage = Stage::new(&gpu, options);
    let details = [14, 10].map(|mebibytes| {
        stage.renderer.set_budget(Some(mebibytes << 20)).unwrap();
        stage.look([0.0, 200.0, 0.0], [100.0, 150.0, 0.0]).settle(&mut world);
        let (memory, levels) = (stage.renderer.memory(), levels(&stage, &world));
        assert!(
            memory.horizon.is_none() && memory.total().reserved_bytes <= mebibytes << 20,
            "{memory}"
        );
        assert_eq!(levels[levels.len() - 1][1], 8192);
        levels[0][1]
    });
    assert!(details[0] < 512 && details[1] < details[0] && details[1] > 32, "{details:?}");
}

#[test]
fn a_source_that_is_not_ready_or_fails_for_a_while_is_asked_again() {
    struct Slow(BlockId, AtomicU32);

    impl ChunkSource for Slow {
        fn load(
            &self,
            request: &ChunkRequest,
            writer: &mut ChunkWriter,
        ) -> Result<Supply, SourceError> {
            writer.insert(0, Section::uniform(self.0));
            match (request.column().x, request.column().z) {
                (12, 0) if self.1.fetch_add(1, Relaxed) < 3 => Ok(Supply::NotYet),
                (12, 1) if self.1.fetch_add(1, Relaxed) < 8 => Err("the disk is busy".into()),
                _ => Ok(Supply::Data),
            }
        }
    }

    let blocks = Blocks::vanilla();
    let mut world =
        World::new(blocks.clone(), Slow(blocks.state("sand").unwrap(), AtomicU32::new(0)));
    let mut stage = stage(&Gpu::new(), 32, 300);
    stage.look([0.0, 150.0, 16.0], [200.0, 16.0, 16.0]).settle(&mut world);
    // The far side of a pit is darker than the sand's top.
    let is_whole = |picture: Picture| {
        picture.share(|pixel| pixel[0] < 170) == 0.0 && picture.at(0.5, 0.5) != BACKGROUND
    };
    assert!((0..3000).any(|_| is_whole(stage.snap(&mut world))));
    assert_eq!(world.take_warnings().len(), 1);
}
