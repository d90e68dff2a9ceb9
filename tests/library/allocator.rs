//! What the renderer takes at its peak, and what wgpu's allocator takes for it.

use voxlean::{
    Block, Blocks, Bone, Cuboid, Geometry, MemoryReport, Model, Reach, Transform, World,
};

use crate::{
    stage::{GEOMETRIES, Gpu, Stage, Tolerance, options},
    support::{generated, image},
};

const MIB: u64 = 1 << 20;

#[cfg(not(target_vendor = "apple"))]
#[test]
fn the_allocator_stays_near_the_budget_through_a_flight() {
    for (geometry, budget) in
        GEOMETRIES.into_iter().flat_map(|own| [(own, Some(16 * MIB)), (own, None)])
    {
        let (gpu, mut options) = (Gpu::with_allocator_report(), options(geometry));
        (options.budget, options.reach) =
            (budget, Reach::Distance(if budget.is_some() { 400 } else { 160 }));
        let (mut world, mut stage) = (generated(), Stage::new(&gpu, options));
        for step in 0..6 {
            let x = f64::from(step) * 50.0;
            stage.look([x, 120.0, 0.0], [x + 9.0, 115.0, 0.0]);
            let is_done = |renderer: &voxlean::Renderer| {
                let reserved = gpu.device.generate_allocator_report().unwrap().total_reserved_bytes;
                let limit = match budget {
                    Some(budget) => budget * 115 / 100 + 4 * MIB,
                    None => renderer.memory().total().reserved_bytes * 125 / 100 + 8 * MIB,
                };
                assert!(reserved <= limit, "{reserved} bytes for {}", renderer.memory());
                renderer.progress().is_finished()
            };
            stage.run_until(&mut world, is_done).unwrap();
        }
    }
}

/// Adds blocks whose images are 256 texels a side, each in a stack of its own.
fn add_paintings(world: &mut World, numbers: std::ops::Range<u8>) {
    for number in numbers {
        let picture = image(256, |x, y| [x as u8, y as u8, number, 255]);
        let block = world.blocks().define(Block::new(&format!("test:{number}")).image(picture));
        world.edit(|edit| edit.set([i32::from(number) * 32, 0, 0], block)).unwrap();
    }
}

#[track_caller]
fn assert_peak_is_low(memory: &MemoryReport) {
    assert!(
        memory.peak_reserved_bytes <= memory.total().reserved_bytes * 5 / 4 + 4 * MIB,
        "{memory}"
    );
}

#[test]
fn a_large_atlas_is_never_held_twice_however_it_grows() {
    for (gpu, geometry, workers) in
        [(Gpu::new(), Geometry::Packed, 2), (Gpu::weakest(), Geometry::Indexed, 0)]
    {
        let (mut world, mut options) = (World::empty(Blocks::new()), options(geometry));
        options.workers = workers;
        let mut stage = Stage::new(&gpu, options);
        // The first loading, a few more that fit beside it, and many that do not.
        for numbers in [0..80, 80..83, 83..110] {
            add_paintings(&mut world, numbers.clone());
            let mut fresh = Stage::new(&gpu, options);
            for number in [0, numbers.end - 1] {
                let x = f64::from(number) * 32.0 + 0.5;
                let [seen, expected] = [&mut stage, &mut fresh]
                    .map(|own| own.look([x, 0.5, 1.5], [x, 0.5, 0.0]).shoot(&mut world));
                seen.assert_like(&expected, Tolerance::SAME_DEVICE);
            }
            assert_peak_is_low(&stage.renderer.memory());
            assert_eq!(stage.renderer.memory().reduced_sprites, []);
            assert_eq!(stage.renderer.profile(&world).sprites.len(), usize::from(numbers.end));
        }
    }
}

#[test]
fn nor_is_one_that_a_budget_reduces() {
    let (mut world, mut options) = (World::empty(Blocks::new()), options(Geometry::Packed));
    options.budget = Some(128 * MIB);
    let mut stage = Stage::new(&Gpu::new(), options);
    for numbers in [0..80, 80..83, 83..110] {
        add_paintings(&mut world, numbers);
        stage.look([0.5, 0.5, 1.5], [0.5, 0.5, 0.0]).settle(&mut world);
        let memory = stage.renderer.memory();
        assert!(memory.atlas.reserved_bytes > 12 * MIB && !memory.reduced_sprites.is_empty());
        assert_peak_is_low(&memory);
    }
}

#[test]
fn a_frame_may_upload_any_amount() {
    let mut world = World::empty(Blocks::new());
    let cube = Bone::new("all").cuboid(Cuboid::new([-8.0; 3], [16.0; 3]));
    let skin = |red| image(4096, move |_, _| [red, 0, 0, 255]);
    let model = (1..5).map(skin).fold(Model::new("giant", [64, 32]).bone(cube), Model::skin);
    let model = world.entities_mut().add_model(&model).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();

    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    // The GPU has not finished the first frame when the second is prepared.
    let first =
        Vec::from_iter(stage.look([0.0, 0.0, 2.0], [0.0; 3]).renderer.prepare(&mut world).unwrap());
    assert!(stage.renderer.memory().staging.reserved_bytes > 128 * MIB);
    let second = stage.renderer.prepare(&mut world).unwrap();
    stage.gpu.queue.submit(first.into_iter().chain(second));
    assert!(stage.shoot(&mut world).background_share() < 0.95);
}
