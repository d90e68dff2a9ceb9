//! A view's terrain draws: listed by the GPU where it can, and otherwise by the CPU.

use super::{
    cluster_list::{ClusterList, Clusters},
    cull_uniform::{CullUniform, DepthTest},
    draw_list::DrawList,
    layouts::Layouts,
    resident::Resident,
};
use crate::{
    ChunkPos, Error, FrameStats, Result, Stage,
    gpu::{Gpu, Uploader},
    scene::{Scene, Viewpoint},
};

/// All that a list depends on, besides the scene.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Query {
    pub viewpoint: Viewpoint,
    /// The chunk that draws are placed from. It is the viewpoint's, unless culling is frozen.
    pub origin: ChunkPos,
    pub stages: &'static [Stage],
    /// Set while the host culls by its depth buffer.
    pub depth_test: Option<DepthTest>,
}

/// Each stage is in one of its lists.
#[derive(Default)]
pub(super) struct TerrainDraws {
    /// What they were made for; `None` if they must be made again.
    pub query: Option<Query>,
    pub on_gpu: ClusterList,
    on_cpu: DrawList,
}

impl TerrainDraws {
    /// Lets go of every mesh.
    pub fn clear(&mut self) {
        self.query = None;
        self.on_gpu.clear();
        self.on_cpu.clear();
    }

    /// Does nothing if they were made for this `query` and have not been cleared.
    pub fn prepare(
        &mut self,
        query: Query,
        scene: &Scene,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        if self.query == Some(query) {
            return Ok(());
        }
        let _span = tracing::debug_span!("cull").entered();
        self.clear();
        let mut list = |query| self.list(query, scene, layouts, gpu, uploader);
        let listed = match list(query) {
            // Occlusion culling needs more room, and must cost no terrain.
            Err(Error::OutOfMemory { .. }) => list(Query { depth_test: None, ..query }),
            listed => listed,
        };
        listed.inspect_err(|_| self.clear())?;
        self.query = Some(query);
        Ok(())
    }

    /// Where the GPU lists the stage, this says only that some of it is resident.
    pub fn has(&self, stage: Stage) -> bool {
        self.on_cpu.has(stage) || self.on_gpu.batches(stage).next().is_some()
    }

    /// If it [`has`](Self::has) the stage. The pipeline, the view and for packed quads the indices
    /// must be bound.
    pub fn record(
        &self,
        stage: Stage,
        drawn: Clusters,
        resident: &Resident,
        pass: &mut wgpu::RenderPass,
    ) {
        match self.on_cpu.has(stage) {
            true => self.on_cpu.record(stage, resident, pass),
            false => self.on_gpu.record(stage, drawn, resident, pass),
        }
    }

    pub fn reserved_bytes(&self) -> u64 {
        self.on_gpu.reserved_bytes() + self.on_cpu.reserved_bytes()
    }

    /// Of the opaque stages, and of the translucent one. `was_retested` if the host has culled by its depth.
    pub fn stats(&self, scene: &Scene, was_retested: bool) -> [FrameStats; 2] {
        let by_kind = |of: &dyn Fn(Stage) -> FrameStats| {
            [of(Stage::Solid).plus(of(Stage::Cutout)), of(Stage::Translucent)]
        };
        let has_two_phases = was_retested && self.on_gpu.has_occluders();
        let batches = by_kind(&|stage| {
            let phases = 1 + u64::from(has_two_phases && stage != Stage::Translucent);
            let calls = self.on_gpu.batches(stage).count() as u64 * phases;
            FrameStats { draws: calls, calls, ..FrameStats::default() }
        });
        // Asking the GPU what it left would mean waiting, so the CPU culls again unless it has told.
        let cull_again = || {
            let mut twin = DrawList::default();
            let query = self.query.filter(|_| batches.iter().any(|own| own.calls > 0));
            query.inspect(|query| query.list_on_cpu(&mut twin, scene, false));
            by_kind(&|stage| twin.stats(stage)).map(|own| own.quads_drawn)
        };
        let told = self.on_gpu.unoccluded_quads().filter(|_| has_two_phases);
        let quads = told.map_or_else(cull_again, |quads| quads.map(u64::from));
        let on_cpu = by_kind(&|stage| self.on_cpu.stats(stage));
        [0, 1].map(|kind| match batches[kind].calls {
            0 => on_cpu[kind],
            _ => FrameStats { quads_drawn: quads[kind], ..batches[kind] },
        })
    }

    fn list(
        &mut self,
        query: Query,
        scene: &Scene,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let Query { viewpoint, origin, mut stages, depth_test } = query;
        let bounds = scene.bounds().filter(|_| scene.stats.quads > 0);
        let Some(bounds) = bounds.filter(|&bounds| viewpoint.sees_any_of(bounds)) else {
            *self = Self::default();
            return Ok(());
        };
        if let (Some(pipelines), Some(table)) = (&layouts.culling, &scene.table)
            && let able @ [_, ..] = ClusterList::able_stages(table, stages)
            && let Some(uniform) =
                CullUniform::new(&viewpoint, origin, table, bounds, scene.detail_bounds())
        {
            let uniform = self.on_gpu.add_occlusion(uniform, depth_test, table, pipelines, gpu);
            self.on_gpu.build(table, able, &uniform, pipelines, gpu, uploader)?;
            stages = &stages[able.len()..];
        } else {
            self.on_gpu = ClusterList::default();
        }
        if stages.is_empty() {
            self.on_cpu = DrawList::default();
            return Ok(());
        }
        Query { stages, ..query }.list_on_cpu(&mut self.on_cpu, scene, layouts.has_multi_draws);
        self.on_cpu.upload(gpu, uploader)
    }
}

impl Query {
    fn list_on_cpu(&self, list: &mut DrawList, scene: &Scene, is_batched: bool) {
        let Self { viewpoint, origin, stages, .. } = self;
        list.build(viewpoint, scene, stages, is_batched);
        list.shift(viewpoint.home.0 - origin.0);
    }
}
