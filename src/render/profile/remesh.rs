//! Visits the resident chunks with their blocks at hand, to mesh them again.

use std::thread;

use crate::{ChunkPos, Error, Result, World, render::scene::Scene, stream::ChunkMesh, world::Area};

/// Deals the chunks out to `threads` threads, or with none visits them on this one. Each thread
/// has a tally of its own.
pub(super) fn visit<Tally: Default + Send>(
    scene: &Scene,
    world: &World,
    threads: usize,
    add: impl Fn(&mut Tally, &Area, ChunkPos, &ChunkMesh) + Sync,
) -> Result<Vec<Tally>> {
    let terrain = &world.terrain;
    let share = |first: usize| {
        let mut tally = Tally::default();
        for (chunk, mesh) in scene.meshes().skip(first).step_by(threads.max(1)) {
            add(&mut tally, &terrain.area(chunk.stack())?, chunk, mesh);
        }
        Ok(tally)
    };
    thread::scope(|scope| {
        let spawn = |first| thread::Builder::new().spawn_scoped(scope, move || share(first));
        let others = (1..threads).map(spawn).collect::<Result<Vec<_>, _>>();
        let others = others.map_err(|error| Error::Worker(error.to_string()))?;
        let mut tallies = vec![share(0)];
        tallies.extend(others.into_iter().map(|thread| {
            thread.join().unwrap_or_else(|_| Err(Error::Worker("it panicked".into())))
        }));
        tallies.into_iter().collect()
    })
}
