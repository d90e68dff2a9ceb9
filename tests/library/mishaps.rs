//! Lost devices, skipped frames, and renderers that are dropped at work.

use std::sync::Arc;

use voxlean::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, Generator, Geometry, Reach, SourceError,
    Supply, World,
};

use crate::{
    stage::{Gpu, Stage, Tolerance, options},
    support::{generated, state},
};

fn hovering(gpu: &Gpu, distance: u32) -> Stage {
    let mut stage = Stage::new(gpu, options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(distance)).unwrap();
    stage.look([0.0, 130.0, 0.0], [30.0, 60.0, 30.0]);
    stage
}

#[test]
fn a_lost_device_is_an_error_and_a_new_renderer_restores_the_scene() {
    let mut world = generated();
    let model = world.entities_mut().add_model(&voxlean::Model::creatures()[0]).unwrap();
    world.entities_mut().spawn(model, voxlean::Transform::at([1.5, 126.0, 1.5])).unwrap();
    let mut stage = hovering(&Gpu::new(), 64);
    let before = stage.shoot(&mut world);

    stage.renderer.set_reach(Reach::Distance(300)).unwrap();
    (0..20).for_each(|_| stage.tick(&mut world).unwrap());
    stage.gpu.device.destroy();
    stage.gpu.wait();
    let error =
        stage.look([9.0, 130.0, 0.0], [0.0; 3]).run_until(&mut world, |_| false).unwrap_err();
    assert!(matches!(error, voxlean::Error::DeviceLost), "{error}");
    drop(stage);
    hovering(&Gpu::new(), 64).shoot(&mut world).assert_like(&before, Tolerance::OTHER_PAGES);
}

#[test]
fn skipped_frames_lose_no_upload_and_take_no_more_memory() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let (mut stage, gold) = (hovering(&gpu, 128), state(&world, "gold_block"));
    let mut skip = |frames| {
        for frame in 0..frames {
            world.edit(|edit| edit.set([frame % 9, 120, 9], gold)).unwrap();
            drop(stage.renderer.prepare(&mut world).unwrap());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        stage.renderer.memory().staging.reserved_bytes
    };
    // All four buffers of the upload stage, and the two of the first frame.
    assert!(skip(600) <= (2 << 20) + (200 << 10));
    let fresh = hovering(&gpu, 128).shoot(&mut world);
    stage.shoot(&mut world).assert_like(&fresh, Tolerance::OTHER_PAGES);
}

/// Lives as long as a world or any of its workers does.
struct Watched(Generator, #[expect(dead_code)] Arc<()>);

impl ChunkSource for Watched {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        self.0.load(request, writer)
    }
}

#[test]
fn dropping_a_renderer_in_mid_flight_ends_its_workers() {
    let gpu = Gpu::new();
    for (frames, is_submitted) in [(0, true), (30, true), (300, false)] {
        let (blocks, token) = (Blocks::vanilla(), Arc::new(()));
        let mut world =
            World::new(blocks.clone(), Watched(Generator::new(&blocks, 3), token.clone()));
        let mut stage = hovering(&gpu, 2000);
        stage.tick(&mut world).unwrap();
        for _ in 0..frames {
            match is_submitted {
                true => stage.tick(&mut world).unwrap(),
                false => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
        drop((stage, world));
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
