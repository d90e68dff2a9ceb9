//! The budget, and compaction.

use proptest::prelude::*;
use voxlean::{
    Block, Blocks, Bone, Camera, Cuboid, Error, Geometry, MemoryReport, Model, Options, Projection,
    Reach, Renderer, Section, SectionPos, Target, Transform, World,
};

use crate::{
    stage::{GEOMETRIES, Gpu, Stage, Tolerance, options},
    support::{Random, generated, image, seeded, state},
};

const MIB: u64 = 1 << 20;

fn within(mebibytes: u64, distance: u32, geometry: Geometry) -> Options {
    let mut options = options(geometry);
    (options.budget, options.reach) = (Some(mebibytes * MIB), Reach::Distance(distance));
    options
}

fn settled(stage: &mut Stage, world: &mut World) -> MemoryReport {
    stage.settle(world);
    stage.renderer.memory()
}

#[test]
fn a_flight_never_passes_the_budget_and_then_rests() {
    for (geometry, mebibytes, workers) in
        [(Geometry::Packed, 7, 2), (Geometry::Packed, 7, 0), (Geometry::Indexed, 24, 2)]
    {
        let mut options = within(mebibytes, 320, geometry);
        options.workers = workers;
        let (mut world, mut stage) = (generated(), Stage::new(&Gpu::new(), options));
        for step in 0..150 {
            let x = f64::from(step) * 1.7;
            stage.look([x, 120.0, 0.0], [x + 9.0, 115.0, 0.0]).tick(&mut world).unwrap();
        }
        let memory = settled(&mut stage, &mut world);
        assert!(memory.peak_reserved_bytes <= mebibytes * MIB, "{memory}");
        assert!(
            memory.terrain.used_bytes > mebibytes * MIB * 2 / 5,
            "it wastes the budget:\n{memory}"
        );
        let horizon = memory.horizon.unwrap() as i32 - 2;
        assert!(stage.renderer.is_drawn([253 - horizon, 0, 0], [253 + horizon, 0, 0]));

        for step in 0..60 {
            stage
                .look([253.3 + f64::from(step % 3), 120.0, 0.0], [300.0, 115.0, 0.0])
                .tick(&mut world)
                .unwrap();
        }
        let rested = settled(&mut stage, &mut world).chunks_uploaded;
        for step in 0..60 {
            stage
                .look([253.3 + f64::from(step % 3), 120.0, 0.0], [300.0, 115.0, 0.0])
                .tick(&mut world)
                .unwrap();
        }
        let again = settled(&mut stage, &mut world).chunks_uploaded - rested;
        assert_eq!(again, 0, "chunks come and go");
        assert_eq!(stage.renderer.prepare(&mut world).unwrap().count(), 0);
    }
}

#[test]
fn hidden_chunks_go_first_then_the_distance_and_both_come_back() {
    let mut options = within(1024, 160, Geometry::Packed);
    options.budget = None;
    let (mut world, mut stage) = (generated(), Stage::new(&Gpu::new(), options));
    let whole_picture = stage.look([0.0, 130.0, 0.0], [50.0, 90.0, 9.0]).shoot(&mut world);
    let whole = stage.renderer.memory();

    let mut first_to_go = None;
    for budget in (5 * MIB..whole.total().reserved_bytes + 2 * MIB).rev().step_by(MIB as usize) {
        stage.renderer.set_budget(Some(budget)).unwrap();
        let memory = settled(&mut stage, &mut world);
        assert!(memory.total().reserved_bytes <= budget, "{memory}");
        if memory.terrain_stats.quads < whole.terrain_stats.quads && first_to_go.is_none() {
            first_to_go = Some(memory.horizon);
            stage.shoot(&mut world).assert_like(&whole_picture, Tolerance::OTHER_PAGES);
        }
    }
    assert_eq!(first_to_go, Some(None));
    assert!(stage.renderer.memory().horizon.is_some_and(|blocks| blocks < 150));

    stage.renderer.set_budget(Some(64 * MIB)).unwrap();
    stage.shoot(&mut world).assert_like(&whole_picture, Tolerance::OTHER_PAGES);
    let memory = stage.renderer.memory();
    assert_eq!((memory.horizon, memory.terrain_stats), (None, whole.terrain_stats));
}

#[test]
fn a_budget_that_holds_nothing_is_an_error_with_a_minimum_that_works() {
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        let Err(error @ Error::BudgetTooSmall { minimum_bytes, .. }) =
            Renderer::new(&gpu.device, within(1, 64, geometry))
        else {
            panic!("1 MiB was accepted");
        };
        assert!(error.to_string().contains(&format!("at least {} MiB", minimum_bytes / MIB)));
        let mut stage = Stage::new(&gpu, within(minimum_bytes / MIB, 64, geometry));
        assert!(
            stage.look([0.0, 130.0, 0.0], [0.0; 3]).shoot(&mut generated()).background_share()
                < 0.9
        );
    }
}

#[test]
fn an_atlas_that_outgrows_its_share_loses_the_top_of_its_largest_sprites() {
    let mut world = World::empty(Blocks::new());
    for (x, side) in [(0, 1024), (1, 64)] {
        let block = world.blocks().define(
            Block::new(&format!("test:side{side}")).image(image(side, |_, _| [0, 200, 0, 255])),
        );
        world.edit(|edit| edit.set([x, 0, 0], block)).unwrap();
    }
    let mut stage = Stage::new(&Gpu::new(), within(12, 64, Geometry::Packed));
    assert_eq!(
        stage.look([0.5, 2.0, 0.5], [0.5, 0.0, 0.5]).shoot(&mut world).at(0.5, 0.5),
        [0, 200, 0, 255]
    );
    let memory = stage.renderer.memory();
    let reduced: Vec<_> =
        memory.reduced_sprites.iter().map(|sprite| (sprite.from, sprite.to)).collect();
    assert_eq!(reduced, [([1024; 2], [512; 2])]);
    assert!(memory.to_string().contains("from 1024×1024 to 512×512"));
    stage.renderer.set_budget(None).unwrap();
    assert_eq!(settled(&mut stage, &mut world).reduced_sprites, []);
}

#[test]
fn terrain_makes_room_for_entities_until_they_alone_are_too_many() {
    let (mut world, mut stage) =
        (generated(), Stage::new(&Gpu::new(), within(12, 320, Geometry::Packed)));
    stage.look([0.0, 130.0, 0.0], [9.0, 130.0, 0.0]);
    let before = settled(&mut stage, &mut world).horizon.unwrap();
    let dot =
        Model::new("dot", [4, 4]).bone(Bone::new("all").cuboid(Cuboid::new([0.0; 3], [1.0; 3])));
    let model = world.entities_mut().add_model(&dot).unwrap();
    let spawn = |world: &mut World, count| {
        (0..count)
            .for_each(|_| drop(world.entities_mut().spawn(model, Transform::at([-99.0, 0.0, 0.0]))))
    };
    spawn(&mut world, 60_000);
    let memory = settled(&mut stage, &mut world);
    assert!(memory.entity_stats.count == 60_000 && memory.horizon.unwrap() < before, "{memory}");

    spawn(&mut world, 400_000);
    let error = stage.run_until(&mut world, |_| false).unwrap_err();
    let Error::BudgetTooSmall { minimum_bytes, .. } = error else { panic!("{error}") };
    assert!(stage.renderer.memory().peak_reserved_bytes <= 12 * MIB);
    stage.renderer.set_budget(Some(minimum_bytes)).unwrap();
    assert_eq!(settled(&mut stage, &mut world).entity_stats.count, 460_000);
}

#[test]
fn drawing_without_culling_keeps_the_same_chunks_hollow() {
    let [culled, unculled] = [true, false].map(|cull| {
        let mut options = within(8, 128, Geometry::Packed);
        (options.cull, options.workers) = (cull, 0);
        let mut stage = Stage::new(&Gpu::new(), options);
        stage.look([0.0, 130.0, 0.0], [9.0, 128.0, 0.0]);
        settled(&mut stage, &mut generated()).terrain_stats
    });
    assert_eq!(culled, unculled);
}

#[test]
fn neither_a_shadow_view_nor_an_orthographic_one_has_caves_kept() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let parallel = Projection::Orthographic { height: 800.0, depth: 2000.0 };
    let [alone, with_sun, with_map] = [0, 1, 2].map(|case| {
        let mut stage = Stage::new(&gpu, within(24, 512, Geometry::Packed));
        stage.look([0.0, 130.0, 0.0], [9.0, 128.0, 0.0]);
        let (target, eye) = match case {
            1 => (Target::depth_only([64; 2]), [300.0, 600.0, 100.0]),
            _ => {
                (Target::new([64; 2], voxlean::wgpu::TextureFormat::Rgba8Unorm), [0.0, 700.0, 0.0])
            }
        };
        if case > 0 {
            let camera = Camera::looking_at(eye, [150.0, 0.0, 80.0]).with_projection(parallel);
            stage.renderer.add_view(target, camera).unwrap();
        }
        settled(&mut stage, &mut world).horizon.unwrap()
    });
    assert!(with_sun * 100 >= alone * 95, "{with_sun} blocks, and {alone} without it");
    // It does see the caves that open to the sky.
    assert!(with_map * 100 >= alone * 90, "{with_map} blocks, and {alone} without it");
}

#[test]
fn an_orthographic_view_in_a_cave_has_that_cave_kept() {
    let mut world = generated();
    world.edit(|edit| edit.fill([-120, -20, -9], [120, -10, 9], Default::default())).unwrap();
    let camera = Camera::looking_at([0.0, -12.0, 0.0], [0.0, -20.0, 0.0])
        .with_projection(Projection::Orthographic { height: 140.0, depth: 9.0 });
    let [(whole, all), (lean, fewer)] = [64, 8].map(|mebibytes| {
        let mut stage = Stage::new(&Gpu::new(), within(mebibytes, 192, Geometry::Packed));
        stage.renderer.set_camera(stage.view, camera).unwrap();
        (stage.shoot(&mut world), stage.renderer.memory().terrain_stats.quads)
    });
    assert!(fewer < all);
    lean.assert_like(&whole, Tolerance::OTHER_PAGES);
}

#[test]
fn a_budget_is_met_and_used_even_if_pages_were_made_for_far_more() {
    let mut options = within(1, 400, Geometry::Indexed);
    options.budget = None;
    let (mut world, mut stage) = (generated(), Stage::new(&Gpu::new(), options));
    stage.look([0.0, 130.0, 0.0], [9.0, 128.0, 0.0]).settle(&mut world);
    let largest = stage.renderer.profile(&world).pages.iter().map(|page| page.bytes).max();
    assert!(largest > Some(7 * MIB), "{largest:?}");
    for mebibytes in [60, 24, 14] {
        stage.renderer.set_budget(Some(mebibytes * MIB)).unwrap();
        let memory = settled(&mut stage, &mut world);
        assert!(memory.total().reserved_bytes <= mebibytes * MIB, "{memory}");
        assert!(memory.terrain.used_bytes > mebibytes * MIB * 2 / 5, "{memory}");
    }
}

#[test]
fn a_large_page_that_holds_the_nearest_terrain_does_not_starve_a_small_budget() {
    let mut options = within(1, 400, Geometry::Indexed);
    options.budget = None;
    let (mut world, mut stage) = (generated(), Stage::new(&Gpu::new(), options));
    stage.look([0.0, 130.0, 0.0], [9.0, 128.0, 0.0]).settle(&mut world);
    stage.look([-160.0, 130.0, 0.0], [1.0; 3]).settle(&mut world);
    stage.renderer.set_budget(Some(12 * MIB)).unwrap();
    let memory = settled(&mut stage, &mut world);
    assert!(memory.terrain.used_bytes > 12 * MIB / 3, "{memory}");
}

#[test]
fn a_whole_world_over_its_budget_comes_to_rest_for_the_furthest_camera() {
    let mut world = World::empty(Blocks::vanilla());
    let (kinds, mut random) = ([Default::default(), state(&world, "stone")], Random::new(4));
    let section = Section::from_fn(|_| random.pick(&kinds));
    for x in 0..160 {
        world.insert_section(SectionPos::new(2 * x, 0, 0), section.clone()).unwrap();
    }
    let mut options = within(5, 1, Geometry::Packed);
    options.reach = Reach::Whole;
    let mut stage = Stage::new(&Gpu::new(), options);
    for x in [-1e9, -1e9 + 64.0] {
        let horizon = settled(stage.look([x, 0.0, 0.0], [0.0; 3]), &mut world).horizon;
        assert!(horizon > Some(999_999_000), "{horizon:?}");
    }
}

#[test]
fn an_edit_that_outgrows_the_budget_still_appears_in_one_frame() {
    let (mut world, mut stage) =
        (generated(), Stage::new(&Gpu::new(), within(7, 320, Geometry::Packed)));
    stage.look([0.0, 130.0, 0.0], [9.0, 130.0, 0.0]);
    let reach = settled(&mut stage, &mut world).horizon.unwrap() as i32;
    let glass = state(&world, "glass");
    world.edit(|edit| edit.fill([-reach, 66, -reach], [reach, 66, reach], glass)).unwrap();
    let near = [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(|[x, z]| [x, 66, z]);
    stage.tick(&mut world).unwrap();
    while !stage.renderer.progress().is_finished() {
        let drawn = near.map(|block| stage.renderer.is_drawn(block, block));
        assert_eq!(drawn, [drawn[0]; 4]);
        stage.tick(&mut world).unwrap();
    }
    assert!(stage.renderer.memory().peak_reserved_bytes <= 7 * MIB);
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn any_order_of_loads_edits_evictions_and_compaction_ends_as_a_fresh_build(seed: u64) {
        let (gpu, mut random, mut world) = (Gpu::new(), Random::new(seed), generated());
        let kinds = ["air", "air", "stone", "water", "glass", "glowstone"].map(|name| state(&world, name));
        let mut options = within(64, 96, Geometry::Packed);
        options.workers = random.pick(&[0, 1, 3]);
        let (mut stage, mut eye) = (Stage::new(&gpu, options), [0, 110, 0]);
        for _ in 0..60 {
            let [x, y, z] = random.point(-40, 40);
            match random.below(8) {
                0 => stage.renderer.set_budget(random.pick(&[Some(5 * MIB), Some(7 * MIB), None])).unwrap(),
                1 => stage.renderer.set_reach(Reach::Distance(random.pick(&[40, 96, 150]))).unwrap(),
                2..=4 => eye = [eye[0] + x, 110, eye[2] + z],
                _ => {
                    let (from, size) = ([eye[0] + x, 60 + y, eye[2] + z], random.point(0, 40));
                    let block = random.pick(&kinds);
                    world.edit(|edit| edit.fill(from, std::array::from_fn(|axis| from[axis] + size[axis]), block)).unwrap();
                }
            }
            stage.look(eye.map(f64::from), [0.5, 0.0, 0.5]);
            (0..random.below(25)).for_each(|_| stage.tick(&mut world).unwrap());
        }
        // Stacks stay until they are 32 blocks out of reach, so this leaves those within 96.
        stage.renderer.set_budget(None).unwrap();
        stage.renderer.set_reach(Reach::Distance(160)).unwrap();
        stage.settle(&mut world);
        stage.renderer.set_reach(Reach::Distance(64)).unwrap();
        let picture = stage.shoot(&mut world);
        let memory = stage.renderer.memory();
        prop_assert!(memory.terrain.reserved_bytes <= memory.terrain.used_bytes * 115 / 100 + MIB, "{memory}");

        let mut fresh = Stage::new(&gpu, within(64, 96, Geometry::Packed));
        fresh.look(eye.map(f64::from), [0.5, 0.0, 0.5]).shoot(&mut world).assert_like(&picture, Tolerance::OTHER_PAGES);
        prop_assert_eq!(fresh.renderer.memory().terrain_stats, memory.terrain_stats);

        stage.renderer.remove_view(stage.view).unwrap();
        prop_assert!(settled(&mut stage, &mut world).terrain.reserved_bytes < MIB / 2, "a range has leaked");
    }
}
