//! Visits the resident chunks of full detail with their blocks at hand, to mesh them again.

use crate::{
    ChunkPos, Result, World,
    scene::{ChunkMesh, Scene},
    threads,
    world::Area,
};

/// Deals the chunks out to `threads` threads, or with none visits them on this one. Each share has
/// a tally of its own.
pub(super) fn visit<Tally: Default + Send>(
    scene: &Scene,
    world: &World,
    threads: usize,
    add: impl Fn(&mut Tally, &Area, ChunkPos, &ChunkMesh) + Sync,
) -> Result<Vec<Tally>> {
    let (terrain, meshes) = (&world.terrain, Vec::from_iter(scene.detailed_meshes()));
    let shares = Vec::from_iter(meshes.chunks(meshes.len().div_ceil(threads.max(1)).max(1)));
    threads::Pool::new(threads)?.map(&shares, |share| {
        let mut tally = Tally::default();
        for &(chunk, mesh) in *share {
            add(&mut tally, &terrain.area(chunk.stack())?, chunk, mesh);
        }
        Ok(tally)
    })
}
