//! The ledger.

use voxlean::{Geometry, Reach};

use crate::{
    stage::{Gpu, Stage, options},
    support::generated,
};

/// Only Vulkan and DX12 have a report to compare with.
#[cfg(not(target_vendor = "apple"))]
#[test]
fn the_ledger_agrees_with_the_allocator() {
    for geometry in [Geometry::Packed, Geometry::Indexed] {
        let gpu = Gpu::with_allocator_report();
        let allocated = || gpu.device.generate_allocator_report().unwrap().total_allocated_bytes;
        let wgpu_s_own = allocated();
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_reach(Reach::Distance(96)).unwrap();
        stage.settle(&mut generated());
        stage.gpu.wait();

        let (ledger, reported) =
            (stage.renderer.memory().total().reserved_bytes, allocated() - wgpu_s_own);
        assert!(
            ledger > 1 << 21 && ledger.abs_diff(reported) <= reported / 50,
            "{ledger} in the ledger, {reported} allocated"
        );
        drop(stage);
        gpu.wait();
        assert!(allocated() <= wgpu_s_own, "something outlives the renderer");
    }
}

#[test]
fn memory_follows_the_camera_and_not_the_way_that_it_came() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let mut stage = Stage::new(&gpu, options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(48)).unwrap();
    let mut visit = |x: f64| {
        stage.look([x, 90.0, 0.0], [x, 0.0, 0.0]).settle(&mut world);
        let memory = stage.renderer.memory();
        (memory.terrain_stats, memory.terrain.used_bytes, world.ram())
    };
    let [first, elsewhere, _, again] = [0.0, 1000.0, -5000.0, 0.0].map(&mut visit);
    assert_ne!(first.0, elsewhere.0);
    assert_eq!((first.0, first.2.columns), (again.0, again.2.columns));
    // Other places may have brought more model templates.
    assert!(again.1.abs_diff(first.1) < 4096, "{} bytes became {}", first.1, again.1);
}

#[test]
fn a_still_scene_uploads_nothing() {
    let mut world = generated();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(32)).unwrap();
    stage.settle(&mut world);
    assert_eq!(stage.renderer.prepare(&mut world).unwrap().count(), 0);
}
