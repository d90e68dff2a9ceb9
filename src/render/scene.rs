//! The render thread's record of what is on the GPU.

use std::collections::BTreeMap;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::layouts::Layouts;
use crate::{
    Atlas, ChunkPos, Reduction, Result, TerrainStats,
    block::Generation,
    gpu::{Gpu, Uploader},
    stream::{AssetTextures, ChunkMesh, Retired, Sequence, Update},
    world::{Changes, StackPos},
};

#[derive(Default)]
pub(super) struct Scene {
    /// Each stack that has been built.
    pub stacks: FxHashMap<StackPos, StackMeshes>,
    /// The chunks whose meshes lag behind the world, with the orders that will mend them.
    outdated: FxHashMap<StackPos, Vec<(i32, Sequence)>>,
    /// More than one generation only while terrain is taking a new look.
    assets: BTreeMap<Generation, BoundAssets>,
    pub stats: TerrainStats,
    /// The chunk meshes that have arrived so far.
    pub uploads: u64,
    /// Where the budget ends the terrain, if it does.
    pub horizon: Option<u32>,
    pub ordered: Sequence,
    settled: Option<Sequence>,
}

#[derive(Default)]
pub(super) struct StackMeshes {
    /// By rising height. Where there is none, there is air.
    pub chunks: Vec<(i32, ChunkMesh)>,
    /// The lowest and the highest of those heights.
    pub heights: Option<[i32; 2]>,
    pub has_roomless_quads: bool,
}

impl StackMeshes {
    #[inline]
    pub fn get(&self, y: i32) -> Option<&ChunkMesh> {
        Some(&self.chunks[self.index_of(y)?].1)
    }

    /// Takes `chunks` in place of those at their heights, or of all, and returns the former. Whole
    /// lists change hands, so that a worker frees them.
    fn replace(
        &mut self,
        chunks: Vec<(i32, ChunkMesh)>,
        is_complete: bool,
    ) -> Vec<(i32, ChunkMesh)> {
        let mut former = std::mem::replace(&mut self.chunks, chunks);
        let new = self.chunks.len();
        let mut index = 0;
        while !is_complete && index < former.len() {
            match self.chunks[..new].iter().any(|(y, _)| *y == former[index].0) {
                true => index += 1,
                false => self.chunks.push(former.swap_remove(index)),
            }
        }
        self.chunks.sort_unstable_by_key(|(y, _)| *y);
        self.heights =
            self.chunks.first().zip(self.chunks.last()).map(|(low, high)| [low.0, high.0]);
        self.has_roomless_quads = self.chunks.iter().any(|(_, mesh)| mesh.has_roomless_quads);
        former
    }

    #[inline]
    fn index_of(&self, y: i32) -> Option<usize> {
        let [bottom, top] = self.heights.filter(|[bottom, top]| (*bottom..=*top).contains(&y))?;
        match top.abs_diff(bottom) as usize + 1 == self.chunks.len() {
            true => Some(y.abs_diff(bottom) as usize),
            false => self.chunks.binary_search_by_key(&y, |(height, _)| *height).ok(),
        }
    }
}

struct BoundAssets {
    textures: AssetTextures,
    bind_group: wgpu::BindGroup,
    /// The time that the sprite table shows.
    clock: f64,
}

impl Scene {
    /// The sprites that are stored smaller than they were drawn.
    pub fn reductions(&self) -> impl Iterator<Item = &Reduction> {
        self.assets().flat_map(|assets| assets.atlas.layouts()).flat_map(Atlas::reductions)
    }

    /// From the oldest generation on.
    pub fn assets(&self) -> impl DoubleEndedIterator<Item = &AssetTextures> {
        self.assets.values().map(|assets| &assets.textures)
    }

    /// The chunks that have quads, in no order.
    pub fn meshes(&self) -> impl Iterator<Item = (ChunkPos, &ChunkMesh)> {
        let all = self.stacks.iter().flat_map(|(stack, meshes)| {
            meshes.chunks.iter().map(|(y, mesh)| (stack.chunk(*y), mesh))
        });
        all.filter(|(_, mesh)| !mesh.parts.is_empty())
    }

    pub fn bind_group(&self, generation: Generation) -> &wgpu::BindGroup {
        &self.assets[&generation].bind_group
    }

    pub fn is_settled(&self) -> bool {
        self.settled == Some(self.ordered)
    }

    /// Whether every chunk from `first` to `last` has been built and is up to date.
    pub fn has_built(&self, first: IVec3, last: IVec3) -> bool {
        let stacks = (first.z..=last.z)
            .flat_map(|z| (first.x..=last.x).map(move |x| StackPos([x, z].into())));
        stacks.into_iter().all(|stack| {
            let is_outdated = |heights: &Vec<(i32, _)>| {
                heights.iter().any(|(y, _)| (first.y..=last.y).contains(y))
            };
            self.stacks.contains_key(&stack) && !self.outdated.get(&stack).is_some_and(is_outdated)
        })
    }

    pub fn note_orders(&mut self, sequence: Sequence, changes: &Changes) {
        self.ordered = sequence;
        for chunk in changes.edited.iter().chain(&changes.pushed) {
            let heights = self.outdated.entry(chunk.stack()).or_default();
            heights.retain(|(y, _)| *y != chunk.0.y);
            heights.push((chunk.0.y, sequence));
        }
    }

    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        self.settled = Some(sequence);
        self.outdated.retain(|_, heights| {
            heights.retain(|&(_, needed)| needed > sequence);
            !heights.is_empty()
        });
        self.assets = self.assets.split_off(&generation);
    }

    /// Moves what `update` replaces to `retired`.
    pub fn apply(&mut self, update: Update, retired: &mut Retired) {
        match update {
            Update::Meshed { stack, is_complete, chunks, sequence } => {
                let is_replaced =
                    |y: i32| is_complete || chunks.iter().any(|(height, _)| *height == y);
                if let Some(heights) = self.outdated.get_mut(&stack) {
                    heights.retain(|&(y, needed)| needed > sequence || !is_replaced(y));
                }
                for (_, mesh) in &chunks {
                    self.stats.combine(mesh.stats, |total, added| total + added);
                    self.uploads += mesh.stats.chunks;
                }
                let replaced = self.stacks.entry(stack).or_default().replace(chunks, is_complete);
                self.retire(replaced, retired);
            }
            Update::Evicted(stack) => {
                let evicted = self.stacks.remove(&stack).unwrap_or_default();
                self.retire(evicted.chunks, retired);
                self.outdated.remove(&stack);
            }
            Update::Hollowed(chunk) => {
                let quads = self.mesh_mut(chunk).map(|mesh| (chunk.0.y, mesh.hollow_out()));
                self.retire(Vec::from_iter(quads), retired);
            }
            Update::Moved(copy) => retired.ranges.push(match self.mesh_mut(copy.chunk) {
                Some(mesh) => mesh.relocate(copy),
                None => copy.to,
            }),
            Update::Horizon(distance) => self.horizon = distance,
        }
    }

    fn retire(&mut self, chunks: Vec<(i32, ChunkMesh)>, retired: &mut Retired) {
        for (_, mesh) in &chunks {
            self.stats.combine(mesh.stats, |total, removed| total - removed);
        }
        retired.meshes.push(chunks);
    }

    fn mesh_mut(&mut self, chunk: ChunkPos) -> Option<&mut ChunkMesh> {
        let stack = self.stacks.get_mut(&chunk.stack())?;
        stack.index_of(chunk.0.y).map(|index| &mut stack.chunks[index].1)
    }

    pub fn bind(&mut self, textures: AssetTextures, gpu: &Gpu, layouts: &Layouts) {
        let bind_group = layouts.bind_assets(gpu, &textures.atlas, &textures.templates);
        let former = self.assets.get(&textures.generation);
        let kept =
            former.filter(|former| std::sync::Arc::ptr_eq(&former.textures.atlas, &textures.atlas));
        let clock = kept.map_or(0.0, |former| former.clock);
        self.assets.insert(textures.generation, BoundAssets { textures, bind_group, clock });
    }

    pub fn animate(&mut self, clock: f64, uploader: &mut Uploader) -> Result<()> {
        for assets in self.assets.values_mut() {
            assets.textures.atlas.animate(assets.clock, clock, uploader)?;
            assets.clock = clock;
        }
        Ok(())
    }
}
