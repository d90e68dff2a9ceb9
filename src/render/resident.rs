//! The render thread's record of what is on the GPU, and of how far that lags behind the world.

use std::{collections::BTreeMap, sync::Arc};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::layouts::Layouts;
use crate::{
    Atlas, Reduction, Result,
    block::Generation,
    gpu::{Gpu, Uploader},
    scene::{Scene, Sequence},
    stream::AssetTextures,
    world::{Changes, StackPos},
};

#[derive(Default)]
pub(super) struct Resident {
    pub scene: Arc<Scene>,
    /// More than one generation only while terrain is taking a new look.
    assets: BTreeMap<Generation, BoundAssets>,
    /// The chunks that were written since all was last settled, with the orders that said so.
    written: FxHashMap<StackPos, BTreeMap<i32, Sequence>>,
    /// Set if there may be more of those, which the last frame could not learn of.
    may_miss_writes: bool,
    ordered: Sequence,
    settled: Option<Sequence>,
}

struct BoundAssets {
    textures: AssetTextures,
    bind_group: wgpu::BindGroup,
    /// The time that the sprite table shows.
    clock: f64,
}

impl Resident {
    /// The sprites that are stored smaller than they were drawn.
    pub fn reductions(&self) -> impl Iterator<Item = &Reduction> {
        self.assets().flat_map(|assets| assets.atlas.layouts()).flat_map(Atlas::reductions)
    }

    /// From the oldest generation on.
    pub fn assets(&self) -> impl DoubleEndedIterator<Item = &AssetTextures> {
        self.assets.values().map(|assets| &assets.textures)
    }

    pub fn has_atlas_overflow(&self) -> bool {
        self.assets().any(|assets| assets.atlas.overflow.is_some())
    }

    pub fn bind_group(&self, generation: Generation) -> &wgpu::BindGroup {
        &self.assets[&generation].bind_group
    }

    pub fn is_settled(&self) -> bool {
        self.settled == Some(self.ordered) && !self.may_miss_writes
    }

    /// Whether every chunk from `first` to `last` has been built and is up to date. A coarse node
    /// counts only once it is sure that no finer one is to come.
    pub fn has_built(&self, first: IVec3, last: IVec3) -> bool {
        let mut stacks = (first.z..=last.z)
            .flat_map(|z| (first.x..=last.x).map(move |x| StackPos([x, z].into())));
        !self.may_miss_writes
            && stacks.all(|position| {
                let written = self.written.get(&position).into_iter();
                let mut written = written.flat_map(|heights| heights.range(first.y..=last.y));
                match self.scene.stack(position) {
                    Some(stack) => written.all(|(&y, &needed)| stack.sequence_at(y) >= needed),
                    None => self.is_settled() && self.scene.covers(position.into()),
                }
            })
    }

    /// `changes` is `None` if they could not be learned.
    pub fn note_orders(&mut self, sequence: Sequence, changes: Option<&Changes>) {
        (self.ordered, self.may_miss_writes) = (sequence, changes.is_none());
        for chunk in changes.iter().flat_map(|changes| changes.edited.iter().chain(&changes.pushed))
        {
            // In place of growing, for a host that writes in every frame and so never settles.
            if self.written.len() == self.written.capacity() {
                self.forget_drawn_writes();
            }
            self.written.entry(chunk.stack()).or_default().insert(chunk.0.y, sequence);
        }
    }

    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        self.settled = Some(sequence);
        self.written.retain(|_, heights| heights.values().any(|&needed| needed > sequence));
        self.assets = self.assets.split_off(&generation);
    }

    pub fn bind(&mut self, textures: AssetTextures, gpu: &Gpu, layouts: &Layouts) {
        let bind_group = layouts.bind_assets(gpu, &textures.atlas, &textures.templates);
        let former = self.assets.get(&textures.generation);
        let kept = former.filter(|former| Arc::ptr_eq(&former.textures.atlas, &textures.atlas));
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

    fn forget_drawn_writes(&mut self) {
        self.written.retain(|&position, heights| {
            let stack = self.scene.stack(position);
            stack.is_none_or(|stack| {
                heights.iter().any(|(&y, &needed)| stack.sequence_at(y) < needed)
            })
        });
        self.written.reserve(self.written.len());
    }
}
