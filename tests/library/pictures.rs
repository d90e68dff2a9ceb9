//! What is drawn.

use glam::{DVec3, IVec3};
use voxlean::{
    Blocks, Camera, Error, Generator, Geometry, Light, LightLevels, Mood, Options, Projection,
    Reach, Renderer, Section, SectionPos, Target, World, wgpu,
};

use crate::{
    stage::{GEOMETRIES, Gpu, Picture, SIZE, Stage, Tolerance, options},
    support::{Random, built, points, state},
};

/// Generated hills with a village's worth of other blocks on them, under a sky.
fn landscape(stage: &mut Stage) -> Picture {
    let blocks = Blocks::vanilla();
    let generator = Generator::new(&blocks, 1);
    let spawn = IVec3::from(generator.spawn());
    let mut world = World::new(blocks, generator);
    let props = [
        "oak_stairs",
        "glass",
        "red_stained_glass",
        "water[level=3]",
        "lava",
        "torch",
        "oak_fence",
        "stone_slab[waterlogged=true]",
    ];
    let (props, mut random) = (props.map(|name| state(&world, name)), Random::new(1));
    world
        .edit(|edit| {
            (0..300).for_each(|_| {
                edit.set((spawn + IVec3::from(random.point(0, 11))).into(), random.pick(&props))
            })
        })
        .unwrap();
    stage.renderer.set_reach(Reach::Distance(64)).unwrap();
    stage.renderer.set_mood(Mood::default());
    stage
        .look((spawn.as_dvec3() + DVec3::new(20.3, 17.6, 22.1)).into(), spawn.as_dvec3().into())
        .shoot(&mut world)
}

#[test]
fn both_encodings_draw_the_same_picture() {
    let gpu = Gpu::new();
    let [packed, indexed] =
        GEOMETRIES.map(|geometry| landscape(&mut Stage::new(&gpu, options(geometry))));
    packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
    assert!(packed.share(|[r, g, b, _]| g > r && g > b) > 0.1, "the land is not green");
}

#[test]
fn both_encodings_agree_when_every_table_overflows() {
    // One kind fills parts with the most quads and entries, and many with the most materials.
    [1, 600].into_iter().for_each(assert_encodings_agree_on_checkers);
}

fn assert_encodings_agree_on_checkers(kinds: u32) {
    let mut random = Random::new(2);
    let mut world = World::empty(Blocks::new());
    let kinds = Vec::from_iter((0..kinds).map(|kind| state(&world, &format!("test:kind{kind}"))));
    for [x, y, z] in points([0; 3], [1; 3]) {
        let checkers = Section::from_fn(|[x, y, z]| {
            if (x + y + z) % 2 == 0 { random.pick(&kinds) } else { Default::default() }
        });
        let [sky, glow] = [(); 2].map(|()| LightLevels::from_fn(|_| random.below(16) as u8));
        world
            .insert_section(SectionPos::new(x, y, z), checkers.with_light(Light::new(sky, glow)))
            .unwrap();
    }
    let gpu = Gpu::new();
    let [packed, indexed] = GEOMETRIES.map(|geometry| {
        Stage::new(&gpu, options(geometry)).look([41.3, 44.1, 47.7], [16.0; 3]).shoot(&mut world)
    });
    packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
}

#[test]
fn the_weakest_device_gets_the_indexed_encoding_and_the_same_picture() {
    let weakest = Gpu::weakest();
    assert!(matches!(
        Renderer::new(&weakest.device, options(Geometry::Packed)),
        Err(Error::Unsupported(_))
    ));
    let mut stage = Stage::new(&weakest, Options::default());
    assert_eq!(stage.renderer.memory().geometry, Geometry::Indexed);
    let reference = landscape(&mut Stage::new(&Gpu::new(), options(Geometry::Packed)));
    landscape(&mut stage).assert_like(&reference, Tolerance::OTHER_BACKEND);
}

#[test]
fn culling_changes_nothing_but_the_work() {
    let gpu = Gpu::new();
    let [(culled, fewer), (whole, all)] = [true, false].map(|cull| {
        let mut options = options(Geometry::Packed);
        options.cull = cull;
        let mut stage = Stage::new(&gpu, options);
        (landscape(&mut stage), stage.renderer.frame_stats(stage.view).unwrap().quads_drawn)
    });
    assert!(culled == whole);
    assert!(fewer < all / 2, "{fewer} of {all}");
}

#[test]
fn targets_of_every_convention_show_the_same() {
    let gpu = Gpu::new();
    let mut plain = Target::new(SIZE, wgpu::TextureFormat::Rgba8Unorm);
    (plain.reversed_depth, plain.depth) = (false, wgpu::TextureFormat::Depth24Plus);
    let mut world =
        built(&[([0, 0, 0], [9, 0, 9], "grass_block"), ([3, 1, 3], [4, 3, 4], "oak_log")]);
    let [usual, plain] = [
        Stage::new(&gpu, options(Geometry::Packed)),
        Stage::with_target(&gpu, options(Geometry::Packed), plain),
    ]
    .map(|mut stage| stage.look([11.0, 6.0, 9.0], [4.0, 1.0, 4.0]).shoot(&mut world));
    usual.assert_like(&plain, Tolerance::SAME_DEVICE);
}

/// Walls one block thick across chunk borders, with large merged quads next to small ones.
fn sealed_room(centre: IVec3) -> World {
    let mut world = World::empty(Blocks::vanilla());
    let kinds = ["stone", "oak_planks", "bricks", "grass_block", "oak_log[axis=x]", "sand"]
        .map(|name| state(&world, name));
    let mut random = Random::new(3);
    let at = |offset: [i32; 3]| (centre + IVec3::from(offset)).to_array();
    let built = world.edit(|edit| {
        edit.fill(at([-21; 3]), at([21; 3]), kinds[0]);
        for _ in 0..1500 {
            let corner = random.point(-21, 21);
            let opposite =
                (IVec3::from(corner) + IVec3::from(random.point(0, 4))).min(IVec3::splat(21));
            edit.fill(at(corner), at(opposite.into()), random.pick(&kinds));
        }
        edit.fill(at([-20; 3]), at([20; 3]), Default::default());
        (0..200).for_each(|_| {
            edit.set(
                at(random.point(-20, 20).map(|n| (n * 2).clamp(-20, 20) | 4)),
                random.pick(&kinds),
            )
        });
    });
    built.map(|()| world).unwrap()
}

#[test]
fn nothing_shows_through_a_sealed_room_here_or_30_million_blocks_out() {
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        let [near, far] = [IVec3::ZERO, IVec3::new(30_000_000, 0, -30_000_000)].map(|centre| {
            let mut world = sealed_room(centre);
            let mut stage = Stage::with_target(
                &gpu,
                options(geometry),
                Target::new([640, 360], wgpu::TextureFormat::Rgba8UnormSrgb),
            );
            let mut random = Random::new(4);
            let pictures = (0..16).map(|_| {
                // In cells that the clutter leaves free, and often close to a wall, to see it at a slant.
                let cell = IVec3::from([(); 3].map(|()| random.pick(&[-19, -13, -5, 1, 9, 19])));
                let eye = (centre + cell).as_dvec3()
                    + IVec3::from(random.point(20, 108)).as_dvec3() / 128.0;
                let at = eye + IVec3::from(random.point(-99, 99)).as_dvec3() + 0.5;
                stage.look(eye.into(), at.into()).shoot(&mut world)
            });
            pictures.collect::<Vec<_>>()
        });
        for (near, far) in near.iter().zip(&far) {
            assert_eq!([near.background_share(), far.background_share()], [0.0; 2], "{geometry:?}");
            assert!(near == far, "distance changes the picture");
        }
    }
}

#[test]
fn a_depth_only_view_shares_the_meshes_and_sees_through_leaves_and_water() {
    let mut world = built(&[
        ([-8, 0, -8], [7, 0, 7], "stone"),
        ([-8, 4, -8], [-1, 4, 7], "oak_leaves"),
        ([0, 4, -8], [7, 4, 7], "water"),
    ]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.settle(&mut world);
    let terrain = stage.renderer.memory().terrain_stats;

    let mut sun = Camera::looking_at([0.0, 11.0, 0.0], [0.0; 3]);
    sun.projection = Projection::Orthographic { height: 16.0, depth: 20.0 };
    let target = Target::depth_only([256; 2]);
    let shadow = stage.renderer.add_view(target, sun).unwrap();
    stage.settle(&mut world);
    let depths = stage.draw(shadow, target);
    let share_at = |blocks: f32| {
        depths.share(|bytes| (f32::from_le_bytes(bytes) - (1.0 - blocks / 20.0)).abs() < 1e-4)
    };
    assert!((0.2..0.49).contains(&share_at(6.0)), "leaves cover {}", share_at(6.0));
    assert_eq!(share_at(6.0) + share_at(10.0), 1.0);
    assert_eq!(stage.renderer.memory().terrain_stats, terrain);

    stage.renderer.remove_view(shadow).unwrap();
    assert!(matches!(stage.renderer.set_camera(shadow, sun), Err(Error::UnknownView)));
}
