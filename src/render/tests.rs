//! The GPU's list of clusters, read back and held against the CPU's culling.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3};
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::{
    Camera, Options, Projection, Renderer, Target, ViewId,
    cluster_list::{CLUSTER_BYTES, COMMAND_BYTES},
    terrain_draws::Query,
};
use crate::{
    Blocks, Generator, Reach, Stage, World, gpu::Serial, scene::Placement, testing::device,
};

/// A quad, by its page, the origin of its part, and its number there.
type Quad = ((Serial, u32), u32);

struct Cluster {
    stage: Stage,
    /// Of its chunk from the camera's.
    offset: IVec3,
    is_coarse: bool,
    first: Quad,
    quads: u32,
}

/// By batch.
fn read_clusters(renderer: &Renderer, view: ViewId, queue: &wgpu::Queue) -> Vec<Vec<Cluster>> {
    let (device, list) = (&renderer.gpu.device, &renderer.views[&view].draws.on_gpu);
    let (Some(draws), Some(session)) = (&list.draws, &renderer.session) else { return Vec::new() };
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, queue, &draws.raw.slice(..), move |bytes| {
        sender.send(bytemuck::pod_collect_to_vec::<u8, [u32; 4]>(&bytes.unwrap())).unwrap();
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let (elements, stride) = (receiver.recv().unwrap(), (COMMAND_BYTES / CLUSTER_BYTES) as u32);

    let commands = session.resident.scene.table.as_ref().unwrap().batch_numbers * stride;
    let batches = Stage::ALL.into_iter().flat_map(|stage| list.batches(stage)).map(|batch| {
        let [indices, instances, ..] = elements[(batch.number * stride) as usize];
        assert!(instances as usize <= batch.clusters.len());
        let own = &elements[(commands + batch.clusters.start) as usize..][..instances as usize];
        let clusters = own.iter().map(|&[xy, z, records, tables]| Cluster {
            is_coarse: tables >> 24 > 0,
            stage: batch.stage,
            offset: [xy, xy >> 16, z].map(|half| i32::from(half as i16)).into(),
            first: ((batch.page.serial, tables & 0xff_ffff), records & 0xffff),
            quads: (records >> 24).min(indices / 6),
        });
        clusters.collect()
    });
    batches.collect()
}

fn visible_on_cpu(renderer: &Renderer, view: ViewId) -> BTreeSet<Quad> {
    let Query { viewpoint, stages, .. } = renderer.views[&view].draws.query.unwrap();
    let mut quads = BTreeSet::new();
    let scene = &renderer.session.as_ref().unwrap().resident.scene;
    for chunk in viewpoint.visible_chunks(scene) {
        let shows = viewpoint.shows(&chunk, scene);
        for part in chunk.mesh.parts.iter().filter(|part| stages.contains(&part.stage)) {
            let Placement::Packed { words, layout } = &part.placement else { unreachable!() };
            let (part_key, mut numbers) =
                ((words.page.serial, layout.addresses(words.first())[1]), 0..);
            for span in &part.spans {
                let own = numbers.by_ref().take(span.quads as usize).filter(|_| shows(span));
                quads.extend(own.map(|number| (part_key, number)));
            }
        }
    }
    quads
}

#[test]
fn the_gpu_lists_what_the_cpu_finds_visible_and_in_order_of_distance() {
    let ((device, queue), blocks) = (device(), Blocks::vanilla());
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 0));
    // With gaps in a stack, and translucent quads at several distances.
    let glass = blocks.state("red_stained_glass").unwrap();
    world.edit(|edit| edit.fill([-70, 230, -3], [70, 230, 3], glass)).unwrap();
    let options = Options { reach: Reach::Distance(400), detail: Some(64), ..Options::default() };
    let mut renderer = Renderer::new(&device, options).unwrap();
    let target = Target::new([16, 9], wgpu::TextureFormat::Rgba8Unorm);
    let loader = renderer.add_view(target, Camera::looking_at([0.0; 3], [1.0; 3])).unwrap();
    // It loads nothing, so it can also look at the terrain from outside.
    let outsider =
        renderer.add_view(Target::depth_only([16, 9]), Camera::looking_at([0.0; 3], [1.0; 3]));

    let (views, mut random, mut listed) =
        ([loader, outsider.unwrap()], SplitMix64::seed_from_u64(1), 0);
    let mut point = |spread: DVec3| {
        DVec3::from([(); 3].map(|()| f64::from(random.next_u32()) / 2f64.powi(31) - 1.0)) * spread
    };
    for round in 0..24 {
        let spreads = [DVec3::new(20.0, 200.0, 20.0), DVec3::splat(300.0)];
        for (view, spread) in views.into_iter().zip(spreads) {
            let [eye, at] = [spread, DVec3::splat(60.0)].map(|own| point(own) + DVec3::Y * 90.0);
            let mut camera = Camera::looking_at(eye.into(), at.into());
            if round % 8 == 7 {
                camera.projection = Projection::Orthographic { height: 90.0, depth: 400.0 };
            }
            renderer.set_camera(view, camera).unwrap();
        }
        renderer.set_cull(round != 5);
        loop {
            queue.submit(renderer.prepare(&mut world).unwrap());
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            if renderer.progress().is_finished() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }

        for view in views {
            let (batches, mut missing) =
                (read_clusters(&renderer, view, &queue), visible_on_cpu(&renderer, view));
            for &Cluster { first: (page, first), quads, .. } in batches.iter().flatten() {
                let ends =
                    [first, first + quads - 1].map(|address| missing.contains(&(page, address)));
                assert_eq!(
                    ends, [true; 2],
                    "round {round} draws what is hidden, or draws it twice"
                );
                (first..first + quads).for_each(|address| _ = missing.remove(&(page, address)));
                listed += 1;
            }
            assert_eq!(missing.len(), 0, "round {round} leaves out visible quads");
            let scene = &renderer.session.as_ref().unwrap().resident.scene;
            let viewpoint = renderer.views[&view].draws.query.unwrap().viewpoint;
            let nearest = viewpoint.first_reached(scene.detail_bounds().unwrap());
            let distance = |own: &Cluster| match own.is_coarse {
                true => i32::MAX,
                false => (own.offset - nearest).abs().element_sum(),
            };
            for batch in &batches {
                let sign = |own: &Cluster| if own.stage == Stage::Translucent { -1 } else { 1 };
                assert!(batch.is_sorted_by_key(|own| distance(own) * sign(own)));
            }
        }
    }
    assert!(listed > 10_000, "{listed}");
}
