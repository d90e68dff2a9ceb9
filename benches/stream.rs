//! What uploading 512 chunks costs the render thread: our batches beside `write_buffer` for each.
//!
//! Ours is timed from the edit until its meshes are drawn, over every frame's `prepare` and `submit`,
//! with the bookkeeping that the plain way is spared. Both send the same bytes, and neither draws.
//! The last line is JSON, with the plain way's time over ours.

#[expect(dead_code, reason = "this benchmark draws nothing")]
mod host;

use std::time::Duration;

use host::{Host, Result};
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

/// The render thread's time for one edit of every chunk, and the frames that it took.
fn batched(
    host: &Host,
    renderer: &mut Renderer,
    world: &mut World,
    block: &str,
) -> Result<(Duration, u32)> {
    let block = world.blocks().state(block)?;
    world.edit(|edit| {
        chunks().for_each(|chunk| edit.set(chunk.map(|steps| steps * 32 + 8), block))
    })?;
    let (before, mut spent, mut frames) = (renderer.memory().chunks_uploaded, Duration::ZERO, 0);
    while renderer.memory().chunks_uploaded < before + SIDE.pow(3) as u64 {
        spent += frame(host, renderer, world)?;
        frames += 1;
        std::thread::sleep(WORKERS_TURN);
    }
    settle(host, renderer, world).map(|()| (spent, frames))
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

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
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

    let (mut ours, mut plain, mut frames) = (Vec::new(), Vec::new(), 0);
    for block in ["dirt", "sand"].into_iter().cycle().take(ROUNDS) {
        let spent;
        (spent, frames) = batched(host, &mut renderer, &mut world, block)?;
        ours.push(spent);
        plain.push(one_by_one(host, &arena, &meshes)?);
    }
    let (ours, plain, bytes) = (median(ours), median(plain), size / meshes.len() as u64);
    // The first frame only passes the edit on.
    let frames = frames - 1;
    println!("{bytes:>14}{frames:>8}{ours:>12.3}{plain:>18.3}{:>8.1}", plain / ours);
    Ok(
        json!({ "bytes_a_chunk": bytes, "frames": frames, "batched_ms": ours, "write_buffer_ms": plain, "ratio": plain / ours }),
    )
}

fn main() -> Result<()> {
    let host = Host::new([64, 64])?;
    println!("{} chunks on {}", SIDE.pow(3), host.adapter);
    println!(
        "{:>14}{:>8}{:>12}{:>18}{:>8}",
        "bytes a chunk", "frames", "batched ms", "write_buffer ms", "ratio"
    );
    let (one_frame, several_frames) = (compare(&host, 37)?, compare(&host, 11)?);
    println!("{}", json!({ "ratio": one_frame["ratio"], "rows": [one_frame, several_frames] }));
    Ok(())
}
