//! Culling and batching change the work, and never the picture.

use glam::{DVec3, IVec3};
use voxlean::{Geometry, Reach, World};

use crate::{
    corpus,
    stage::{GEOMETRIES, Gpu, Stage, Tolerance, options},
    support::{Random, built, generated, state},
};

/// The share of the quads that are drawn. Fails unless the picture is the same without culling.
fn drawn_share(stage: &mut Stage, world: &mut World, eye: DVec3, target: DVec3) -> f64 {
    let [(culled, drawn), (whole, all)] = [true, false].map(|cull| {
        stage.renderer.set_cull(cull);
        let picture = stage.look(eye.into(), target.into()).shoot(world);
        (picture, stage.renderer.frame_stats(stage.view).unwrap().quads_drawn)
    });
    assert!(culled == whole, "from {eye} towards {target}");
    assert_eq!(all, stage.renderer.memory().terrain_stats.quads);
    drawn as f64 / all as f64
}

/// Eyes in the air, in caves, in the rock and against walls.
fn roam(stage: &mut Stage, world: &mut World, centre: IVec3, spread: i32, eyes: usize) {
    let mut random = Random::new(8);
    for number in 0..eyes {
        let wants_air = number % 4 != 0;
        let cells = std::iter::repeat_with(|| centre + IVec3::from(random.point(-spread, spread)));
        let is_air = |cell: &IVec3| {
            world
                .column(voxlean::ColumnPos::containing((*cell).into()))
                .is_ok_and(|column| world.blocks().is_air(column.block((*cell).into())))
        };
        let cell = cells.take(999).find(|cell| !wants_air || is_air(cell)).unwrap();
        let eye =
            cell.as_dvec3() + DVec3::from([(); 3].map(|()| random.pick(&[0.01, 0.3, 0.5, 0.99])));
        drawn_share(stage, world, eye, eye + IVec3::from(random.point(-9, 9)).as_dvec3() + 0.1);
    }
}

#[test]
fn from_any_eye_the_picture_is_the_same_without_culling() {
    for gpu in [Gpu::new(), Gpu::without_compute(false)] {
        let mut stage = Stage::new(&gpu, options(Geometry::Packed));
        stage.renderer.set_reach(Reach::Distance(56)).unwrap();
        roam(&mut stage, &mut generated(), IVec3::new(0, 30, 0), 50, 16);
    }
}

#[test]
fn a_cave_is_drawn_only_once_a_shaft_leads_to_it() {
    let mut world = built(&[
        ([-40, -100, -40], [39, -1, 39], "stone"),
        ([-30, -90, -30], [29, -40, 29], "air"),
    ]);
    let (lamp, mut random) = (state(&world, "glowstone"), Random::new(9));
    world
        .edit(|edit| {
            (0..2000).for_each(|_| {
                edit.set((IVec3::from(random.point(-24, 24)) - IVec3::Y * 65).into(), lamp)
            })
        })
        .unwrap();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let (eye, target) = (DVec3::new(0.5, 9.0, 0.5), DVec3::new(0.5, 0.0, 0.5));
    assert!(drawn_share(&mut stage, &mut world, eye, target) < 0.02);
    world.edit(|edit| edit.fill([-1, -50, -1], [1, 0, 1], Default::default())).unwrap();
    assert!(drawn_share(&mut stage, &mut world, eye, target) > 0.2);
}

#[test]
fn a_model_that_reaches_out_of_its_chunk_shows_wherever_that_part_is_in_view() {
    let mut world =
        built(&[([0, -1, 0], [0, -1, 0], "red_banner"), ([-9, 0, -9], [9, 0, -9], "stone")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    drawn_share(&mut stage, &mut world, DVec3::new(0.5, 0.4, 1.5), DVec3::new(0.5, 1.2, 0.5));
    stage.renderer.set_cull(true);
    assert!(stage.shoot(&mut world).share(|[r, g, b, _]| r / 2 > g && r / 2 > b) > 0.02);
}

#[test]
fn batched_draws_follow_the_pages_and_show_the_same() {
    let mut world = generated();
    let mut shoot = |gpu: Gpu, geometry| {
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_reach(Reach::Distance(128)).unwrap();
        let picture = stage.look([0.0, 150.0, 0.0], [40.0, 60.0, 40.0]).shoot(&mut world);
        let pages = stage.renderer.profile(&world).pages.len() as u64;
        (picture, stage.renderer.frame_stats(stage.view).unwrap(), pages)
    };
    for geometry in GEOMETRIES {
        let (plain, many, _) = shoot(Gpu::without_compute(false), geometry);
        let (batched, few, pages) = shoot(Gpu::without_compute(true), geometry);
        batched.assert_like(&plain, Tolerance::OTHER_PAGES);
        assert!(few.draws <= 3 * pages && few.draws * 3 < many.draws, "{few:?} of {pages} pages");
        assert_eq!([few.calls, many.calls], [many.draws; 2]);
        if geometry == Geometry::Packed {
            let (clustered, fewest, pages) = shoot(Gpu::new(), geometry);
            clustered.assert_like(&plain, Tolerance::OTHER_PAGES);
            assert!(fewest.calls < 2 * pages, "{fewest:?} of {pages} pages");
        }
    }
}

#[test]
fn terrain_that_is_too_spread_out_for_the_gpu_is_culled_by_the_cpu() {
    let mut world =
        built(&[([0; 3], [9, 0, 9], "stone"), ([90_000, 0, 0], [90_009, 0, 9], "glass")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    for x in [5.0, 90_005.0] {
        assert!(
            stage.look([x, 3.0, 5.0], [x, 0.0, 5.0]).shoot(&mut world).background_share() < 0.9
        );
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn from_the_village_s_ground_at_most_15_percent_are_drawn_in_32_draws() {
    let mut world = corpus::open("village");
    let (eye, target) = (DVec3::new(-330.0, 72.0, -625.0), DVec3::new(-250.0, 70.0, -600.0));
    let target_16_to_9 =
        voxlean::Target::new([320, 180], voxlean::wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut stage = Stage::with_target(&Gpu::new(), options(Geometry::Packed), target_16_to_9);
    stage.look(eye.into(), target.into()).settle(&mut world);
    let (frame, quads) = (
        stage.renderer.frame_stats(stage.view).unwrap(),
        stage.renderer.memory().terrain_stats.quads,
    );
    assert!(frame.quads_drawn * 100 <= quads * 15 && frame.draws <= 32, "{frame:?} of {quads}");
    roam(
        &mut Stage::new(&Gpu::new(), options(Geometry::Packed)),
        &mut world,
        IVec3::new(-330, 30, -600),
        90,
        24,
    );
}
