//! What uploading 512 chunks costs the render thread: our batches beside `write_buffer` for each.
//!
//! Ours is every `prepare` and `submit` that carries the chunks, with the bookkeeping that the plain
//! way is spared. A second ratio adds the frame before, which passes the edit to the workers. Both
//! ways send the same bytes, and neither draws.
//! The last line is JSON, with the plain way's time over ours.

#[expect(dead_code, reason = "this benchmark draws nothing")]
mod host;

use std::time::Duration;

use host::{Host, Result, median_ms};
use serde_json::json;
use voxlean::{
    Blocks, Camera, Geometry, Light, Mesher, Options, PackedMesh, Reach, Renderer, Section,
    SectionPos, World, wgpu,
};

const SIDE: i32 = 8;
const ROUNDS: usize = 9;
/// Long enough for the workers to fill every staging buffer before the next frame.
const WORKERS_TURN: Duration = Duration::from_millis(500);

fn chunks() -> impl Iterator<Item = [i32; 3]> {
    (0..SIDE.pow(3)).map(|index| [index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE])
}

/// In each chunk, one section with a block in every `spacing`-th cell.
fn scattered(spacing: usize) -> Result<World> {
    let mut world = World::empty(Blocks::vanilla());
    let stone = world.blocks().state("stone")?;
    let is_set = |[x, y, z]: [u8; 3]| {
        (usize::from(x) + 16 * usize::from(z) + 256 * usize::from(y)) % spacing == 0
    };
    let section = Section::from_fn(|cell| if is_set(cell) { stone } else { Default::default() });
    for [x, y, z] in chunks() {
        world.insert_section(
            SectionPos::new(x * 2, y * 2, z * 2),
            section.clone().with_light(Light::OPEN_SKY),
        )?;
    }
    Ok(world)
}

/// The render thread's time in each frame of one edit of every chunk. The first only passes it on.
fn batched(
    host: &Host,
    renderer: &mut Renderer,
    world: &mut World,
    block: &str,
) -> Result<Vec<Duration>> {
    let block = world.blocks().state(block)?;
    world.edit(|edit| {
        chunks().for_each(|chunk| edit.set(chunk.map(|steps| steps * 32 + 8), block))
    })?;
    let (before, mut frames) = (renderer.memory().chunks_uploaded, Vec::new());
    while renderer.memory().chunks_uploaded < before + SIDE.pow(3) as u64 {
        frames.push(frame(host, renderer, world)?);
        std::thread::sleep(WORKERS_TURN);
    }
    settle(host, renderer, world).map(|()| frames)
}

fn frame(host: &Host, renderer: &mut Renderer, world: &mut World) -> Result<Duration> {
    host.time(|| {
        host.queue.submit(renderer.prepare(world)?);
        Ok(())
    })
}

fn settle(host: &Host, renderer: &mut Renderer, world: &mut World) -> Result<()> {
    loop {
        frame(host, renderer, world)?;
        if renderer.progress().is_finished() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn one_by_one(host: &Host, arena: &wgpu::Buffer, meshes: &[Vec<u8>]) -> Result<Duration> {
    std::thread::sleep(WORKERS_TURN);
    host.time(|| {
        meshes.iter().fold(0, |offset, mesh| {
            host.queue.write_buffer(arena, offset, mesh);
            offset + mesh.len() as u64
        });
        host.queue.submit([]);
        Ok(())
    })
}

fn compare(host: &Host, spacing: usize) -> Result<serde_json::Value> {
    let (mut world, mut options) = (scattered(spacing)?, Options::default());
    (options.geometry, options.reach) = (Some(Geometry::Packed), Reach::Whole);
    let mut renderer = Renderer::new(&host.device, options)?;
    renderer.add_view(host.target, Camera::looking_at([-99.0; 3], [-200.0; 3]))?;
    batched(host, &mut renderer, &mut world, "sand")?;

    let (mut mesher, mut packed, mut meshes) =
        (Mesher::default(), PackedMesh::default(), Vec::new());
    for chunk in world.chunks()? {
        packed.encode(mesher.mesh(&world, chunk)?);
        meshes.push(vec![1; packed.bytes()]);
    }
    let size = meshes.iter().map(|mesh| mesh.len() as u64).sum();
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
    let arena = host.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });

    let (mut whole, mut uploading, mut plain, mut frames) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for block in ["dirt", "sand"].into_iter().cycle().take(ROUNDS) {
        let times = batched(host, &mut renderer, &mut world, block)?;
        frames = times.len() - 1;
        whole.push(times.iter().sum());
        uploading.push(times[1..].iter().sum());
        plain.push(one_by_one(host, &arena, &meshes)?);
    }
    let [whole, ours, plain] = [whole, uploading, plain].map(median_ms);
    let (bytes, ratio, with_edit) = (size / meshes.len() as u64, plain / ours, plain / whole);
    println!("{bytes:>14}{frames:>8}{ours:>12.3}{plain:>18.3}{ratio:>8.1}{with_edit:>16.1}");
    Ok(json!({
        "bytes_a_chunk": bytes, "frames": frames, "batched_ms": ours, "write_buffer_ms": plain,
        "ratio": ratio, "ratio_with_edit": with_edit,
    }))
}

fn main() -> Result<()> {
    let host = Host::new([64, 64])?;
    println!("{} chunks on {}", SIDE.pow(3), host.adapter);
    println!(
        "{:>14}{:>8}{:>12}{:>18}{:>8}{:>16}",
        "bytes a chunk", "frames", "batched ms", "write_buffer ms", "ratio", "with the edit"
    );
    let (one_frame, several_frames) = (compare(&host, 37)?, compare(&host, 11)?);
    println!("{}", json!({ "ratio": one_frame["ratio"], "rows": [one_frame, several_frames] }));
    Ok(())
}
