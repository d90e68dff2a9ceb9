//! How images get from the atlas onto faces.

use glam::{DVec3, IVec3};
use voxlean::{
    Block, BlockId, Blocks, Camera, Direction, Projection, Shape, Sky, Target, World, wgpu,
};

use crate::{
    stage::{GEOMETRIES, Gpu, SIZE, Stage, Tolerance, bare_mood, options},
    support::{Random, image, points},
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// A green floor with green things on it, over magenta blocks that fill most of the atlas. The
/// holes of the cutouts are magenta too.
fn green_over_magenta(side: u32) -> World {
    let blocks = Blocks::new();
    let solid = |name: String, color: [u8; 4]| Block::new(&name).image(image(side, |_, _| color));
    let floor = blocks.define(solid("test:floor".into(), [0, 255, 0, 255]));
    let shapes = [Shape::Slab, Shape::Stairs, Shape::Fence, Shape::Leaves, Shape::Cross];
    let (mut greens, mut magentas) = (Vec::new(), Vec::new());
    for (number, shape) in (0..).zip(shapes) {
        let has_holes = matches!(shape, Shape::Leaves | Shape::Cross);
        let texel = |x: u32, y: u32| match has_holes && (x * 8 / side + y * 8 / side) % 3 == 1 {
            true => [255, 0, 255, 0],
            false => [0, 250 - number, 0, 255],
        };
        let block = Block::new(&format!("test:green{number}")).image(image(side, texel));
        greens.push(blocks.define(block.shape(shape)));
        magentas.extend((number * 8..number * 8 + 8).map(|number| {
            blocks.define(solid(format!("test:magenta{number}"), [255 - number, 0, 255, 255]))
        }));
    }
    let (mut world, mut random) = (World::empty(blocks), Random::new(5));
    let built = world.edit(|edit| {
        edit.fill([0, 4, 0], [63, 4, 63], floor);
        for [x, _, z] in points([8, 0, 8], [55, 0, 55]) {
            edit.set([x, 3, z], random.pick(&magentas));
            if random.below(24) == 0 {
                edit.set([x, 5, z], random.pick(&greens));
            }
        }
    });
    built.map(|()| world).unwrap()
}

#[test]
fn green_sprites_among_magenta_ones_show_no_magenta_at_a_grazing_angle() {
    let gpu = Gpu::new();
    let mut target = Target::new(SIZE, FORMAT);
    target.samples = 4;
    // A black sky hides the stage's own magenta.
    let (mut mood, mut sky) = (bare_mood(), Sky::default());
    (sky.zenith, sky.sun) = ([0.0; 3], [0.0; 3]);
    (mood.horizon, mood.sky, mood.ambient_light) = ([0.0; 3], Some(sky), [1.0; 3]);
    let has_magenta = |[red, _, blue, _]: [u8; 4]| red > 0 || blue > 0;

    for (geometry, side) in GEOMETRIES.into_iter().flat_map(|each| [(each, 16), (each, 128)]) {
        let mut world = green_over_magenta(side);
        let mut stage = Stage::with_target(&gpu, options(geometry), target);
        stage.renderer.set_mood(mood);
        for eye in [[0.3, 5.05, 0.6], [2.2, 5.52, 31.01], [60.4, 6.03, 3.3], [-70.0, 14.0, -9.0]] {
            let picture = stage.look(eye, [32.0, 5.0, 32.0]).shoot(&mut world);
            assert_eq!(picture.share(has_magenta), 0.0, "{geometry:?}, {side}, from {eye:?}");
            assert!(picture.share(|[_, green, ..]| green > 60) > 0.01, "from {eye:?}");
        }
        let underside = stage.look([32.0, -9.0, 32.0], [32.0, 3.0, 32.0]).shoot(&mut world);
        assert!(underside.share(has_magenta) > 0.9, "the magenta sprites are not in the atlas");
    }
}

/// Minecraft's sides are upright and unmirrored from outside. The top has north at its upper edge,
/// and the bottom has south there, which is also how `Camera::looking_at` holds them.
#[test]
fn each_side_shows_its_own_image_the_right_way_round() {
    const COLORS: [[u8; 3]; 6] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1], [1, 1, 1]];
    let quarter = |side: Direction, x: u32, y: u32| COLORS[(side as u32 + x + 2 * y) as usize % 6];
    let block = Direction::ALL.into_iter().fold(Block::new("test:dice"), |block, side| {
        let texel = |x, y| {
            let [red, green, blue] = quarter(side, x / 8, y / 8).map(|channel| channel * 255);
            [red, green, blue, 255]
        };
        block.side_image(side, image(16, texel))
    });
    let gpu = Gpu::new();
    // Merged faces, and a model's.
    for (shape, reach) in [(Shape::Cube, 1), (Shape::Box { width: 14, height: 14 }, 0)] {
        let mut world = World::empty(Blocks::new());
        let dice = world.blocks().define(block.clone().shape(shape));
        world.edit(|edit| edit.fill([5 - reach; 3], [5 + reach; 3], dice)).unwrap();
        for geometry in GEOMETRIES {
            let (mut stage, mut mood) = (Stage::new(&gpu, options(geometry)), bare_mood());
            mood.ambient_light = [1.0; 3];
            stage.renderer.set_mood(mood);
            for side in Direction::ALL {
                let eye = DVec3::splat(5.5) + IVec3::from(side.normal()).as_dvec3() * 4.0;
                let mut camera = Camera::looking_at(eye.into(), [5.5; 3]);
                camera.projection = Projection::Orthographic { height: 1.0, depth: 8.0 };
                stage.renderer.set_camera(stage.view, camera).unwrap();
                let picture = stage.shoot(&mut world);
                for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    let [seen @ .., _] = picture.at(0.35 + 0.3 * x as f32, 0.25 + 0.5 * y as f32);
                    let seen = seen.map(|channel| u8::from(channel > 64));
                    assert_eq!(seen, quarter(side, x, y), "{geometry:?} {shape:?} {side:?}");
                }
            }
        }
    }
}

/// Fills a square wall at `corner` with new kinds of block, each with an image like no other.
fn add_wall(world: &mut World, corner: [i32; 3], blocks_a_side: i32, texels_a_side: u32) {
    let [x, y, z] = corner;
    let define = |at @ [x, y, z]: [i32; 3]| -> ([i32; 3], BlockId) {
        let texel = |u: u32, v: u32| {
            let [u, v] = [u, v].map(|along| (along * 4 / texels_a_side * 20) as i32);
            [(x * 23 + u) as u8, (y * 23 + v) as u8, z as u8, 255]
        };
        let block = Block::new(&format!("test:{x}_{y}_{z}")).image(image(texels_a_side, texel));
        (at, world.blocks().define(block))
    };
    let far = [x + blocks_a_side - 1, y + blocks_a_side - 1, z];
    let wall: Vec<_> = points(corner, far).map(define).collect();
    world.edit(|edit| wall.iter().for_each(|&(at, block)| edit.set(at, block))).unwrap();
}

#[test]
fn old_meshes_stay_right_in_every_frame_while_the_atlas_grows() {
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        let mut world = World::empty(Blocks::new());
        add_wall(&mut world, [4, 4, 4], 4, 16);
        let mut stage = Stage::new(&gpu, options(geometry));
        let before = stage.look([6.0, 6.0, 8.0], [6.0, 6.0, 4.0]).shoot(&mut world);

        // Behind the camera, in other chunks. Larger sprites are packed ahead of the old ones.
        for (z, texels) in [(100, 32), (200, 64)] {
            let atlas_bytes = stage.renderer.memory().atlas.used_bytes;
            add_wall(&mut world, [4, 4, z], 8, texels);
            for _ in 0..8 {
                stage.snap(&mut world).assert_like(&before, Tolerance::SAME_DEVICE);
            }
            stage.shoot(&mut world).assert_like(&before, Tolerance::SAME_DEVICE);
            assert!(stage.renderer.memory().atlas.used_bytes > 2 * atlas_bytes);
        }
        let [grown, fresh] = [stage, Stage::new(&gpu, options(geometry))]
            .map(|mut stage| stage.look([8.0, 8.0, 207.0], [8.0, 8.0, 200.0]).shoot(&mut world));
        grown.assert_like(&fresh, Tolerance::SAME_DEVICE);
    }
}

#[test]
fn a_device_with_small_textures_spills_to_more_pages_and_draws_the_same() {
    const MAX_SIDE: u32 = 256;
    let mut world = World::empty(Blocks::new());
    add_wall(&mut world, [4, 4, 4], 9, 64);
    let limits = wgpu::Limits { max_texture_dimension_2d: MAX_SIDE, ..Default::default() };
    let gpus = [Gpu::with_limits(limits), Gpu::new()];
    for geometry in GEOMETRIES {
        let [spilled, whole] = gpus.each_ref().map(|gpu| {
            let target = Target::new([MAX_SIDE; 2], FORMAT);
            let mut stage = Stage::with_target(gpu, options(geometry), target);
            let picture = stage.look([8.5, 8.5, 12.0], [8.5, 8.5, 4.0]).shoot(&mut world);
            let page_bytes = u64::from(MAX_SIDE * MAX_SIDE * 4);
            assert!(stage.renderer.memory().atlas.used_bytes > 5 * page_bytes);
            picture
        });
        spilled.assert_like(&whole, Tolerance::SAME_DEVICE);
    }
}
