//! The render thread's record of what is on the GPU.

use std::collections::BTreeMap;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::layouts::Layouts;
use crate::{
    ChunkPos, Result, TerrainStats,
    block::Generation,
    gpu::{Gpu, Uploader},
    stream::{AssetTextures, ChunkMesh, Sequence, StackUpdate},
    world::{Change, StackPos},
};

#[derive(Default)]
pub(super) struct Scene {
    /// The meshes of each stack that has been built, by height.
    stacks: FxHashMap<StackPos, Vec<(i32, ChunkMesh)>>,
    /// The chunks whose meshes lag behind the world, with the orders that will mend them.
    outdated: FxHashMap<StackPos, BTreeMap<i32, Sequence>>,
    /// More than one generation only while terrain is taking a new look.
    assets: BTreeMap<Generation, BoundAssets>,
    pub stats: TerrainStats,
    pub ordered: Sequence,
    settled: Option<Sequence>,
}

struct BoundAssets {
    textures: AssetTextures,
    bind_group: wgpu::BindGroup,
    /// The time that the sprite table shows.
    clock: f64,
}

impl Scene {
    pub fn chunks(&self) -> impl Iterator<Item = (ChunkPos, &ChunkMesh)> {
        self.stacks
            .iter()
            .flat_map(|(stack, chunks)| chunks.iter().map(|(y, mesh)| (stack.chunk(*y), mesh)))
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
            let is_outdated =
                |heights: &BTreeMap<i32, _>| heights.range(first.y..=last.y).next().is_some();
            self.stacks.contains_key(&stack) && !self.outdated.get(&stack).is_some_and(is_outdated)
        })
    }

    pub fn note_orders(&mut self, sequence: Sequence, changes: &[Change]) {
        self.ordered = sequence;
        for chunk in changes.iter().flat_map(|change| change.chunks.iter()) {
            self.outdated.entry(chunk.stack()).or_default().insert(chunk.0.y, sequence);
        }
    }

    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        self.settled = Some(sequence);
        self.outdated.retain(|_, heights| {
            heights.retain(|_, needed| *needed > sequence);
            !heights.is_empty()
        });
        self.assets = self.assets.split_off(&generation);
    }

    /// Moves the meshes that `update` replaces to `retired`.
    pub fn apply(&mut self, update: StackUpdate, retired: &mut Vec<ChunkMesh>) {
        let already_retired = retired.len();
        match update {
            StackUpdate::Evicted(stack) => {
                retired
                    .extend(self.stacks.remove(&stack).into_iter().flatten().map(|(_, mesh)| mesh));
                self.outdated.remove(&stack);
            }
            StackUpdate::Meshed { stack, is_complete, chunks, sequence } => {
                let is_replaced =
                    |y: i32| is_complete || chunks.iter().any(|(height, _)| *height == y);
                if let Some(heights) = self.outdated.get_mut(&stack) {
                    heights.retain(|&y, needed| *needed > sequence || !is_replaced(y));
                }
                let meshes = self.stacks.entry(stack).or_default();
                retired
                    .extend(meshes.extract_if(.., |(y, _)| is_replaced(*y)).map(|(_, mesh)| mesh));
                for (y, mesh) in chunks.into_iter().filter_map(|(y, mesh)| Some((y, mesh?))) {
                    self.stats.combine(mesh.stats, |total, added| total + added);
                    meshes.push((y, mesh));
                }
            }
        }
        for mesh in &retired[already_retired..] {
            self.stats.combine(mesh.stats, |total, removed| total - removed);
        }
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
        self.assets.values_mut().try_for_each(|assets| {
            assets.textures.atlas.animate(
                std::mem::replace(&mut assets.clock, clock),
                clock,
                uploader,
            )
        })
    }
}
