//! Shares the bytes of the resident meshes among the kinds of block that they show.

use std::{cmp::Reverse, collections::BTreeMap};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::remesh;
use crate::{
    BlockCost, BlockId, Blocks, ChunkPos, Mesher, Result, Stage, World,
    scene::{ChunkMesh, Scene},
    world::Area,
};

#[derive(Default)]
struct Tally {
    mesher: Mesher,
    /// Quads and bytes.
    states: FxHashMap<BlockId, [u64; 2]>,
}

pub(super) fn of(scene: &Scene, world: &World, threads: usize) -> Result<Vec<BlockCost>> {
    let blocks = world.blocks();
    let tallies =
        remesh::visit(scene, world, threads, |tally: &mut Tally, area, chunk, resident| {
            tally.add(area, chunk, resident, blocks);
        })?;
    let mut kinds = BTreeMap::<String, [u64; 2]>::new();
    for (state, [quads, bytes]) in tallies.into_iter().flat_map(|tally| tally.states) {
        let kind = kinds.entry(blocks.name(state)).or_default();
        *kind = [kind[0] + quads, kind[1] + bytes];
    }
    let costs = kinds.into_iter().map(|(name, [quads, bytes])| BlockCost { name, quads, bytes });
    let mut costs = Vec::from_iter(costs);
    costs.sort_by_key(|cost| Reverse(cost.bytes));
    Ok(costs)
}

impl Tally {
    fn add(&mut self, area: &Area, chunk: ChunkPos, resident: &ChunkMesh, blocks: &Blocks) {
        let mesh = self.mesher.mesh_area(area, chunk, blocks, IVec3::ZERO);
        let block_at = area.blocks_of(chunk);
        for stage in Stage::ALL {
            let parts = resident.parts.iter().filter(|part| part.stage == stage);
            let bytes: u64 = parts.map(|part| part.bytes()).sum();
            let quads = mesh.cells(stage).count() as u64;
            for (index, cell) in (0..).zip(mesh.cells(stage)) {
                let state = self.states.entry(block_at(cell)).or_default();
                // Differences of running totals, so that rounding loses no byte.
                let share = bytes * (index + 1) / quads - bytes * index / quads;
                *state = [state[0] + 1, state[1] + share];
            }
        }
    }
}
