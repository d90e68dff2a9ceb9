//! A view's terrain draws: listed by the GPU where it can, and otherwise by the CPU.

use super::{
    cluster_list::ClusterList, cull_uniform::CullUniform, draw_list::DrawList, layouts::Layouts,
    resident::Resident,
};
use crate::{
    ChunkPos, FrameStats, Result, Stage,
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
        self.list(query, scene, layouts, gpu, uploader).inspect_err(|_| self.clear())?;
        self.query = Some(query);
        Ok(())
    }

    /// Where the GPU lists the stage, this says only that some of it is resident.
    pub fn has(&self, stage: Stage) -> bool {
        self.on_cpu.has(stage) || self.on_gpu.batches(stage).next().is_some()
    }

    /// If it [`has`](Self::has) the stage. The pipeline, the view and for packed quads the indices
    /// must be bound.
    pub fn record(&self, stage: Stage, resident: &Resident, pass: &mut wgpu::RenderPass) {
        match self.on_cpu.has(stage) {
            true => self.on_cpu.record(stage, resident, pass),
            false => self.on_gpu.record(stage, resident, pass),
        }
    }

    pub fn reserved_bytes(&self) -> u64 {
        self.on_gpu.reserved_bytes() + self.on_cpu.reserved_bytes()
    }

    /// By stage. Asking the GPU what it left would mean waiting, so the CPU culls again to count that.
    pub fn stats(&self, scene: &Scene) -> [FrameStats; 3] {
        let (mut twin, calls) =
            (DrawList::default(), |stage| self.on_gpu.batches(stage).count() as u64);
        if let Some(query) =
            self.query.filter(|_| Stage::ALL.into_iter().any(|stage| calls(stage) > 0))
        {
            query.list_on_cpu(&mut twin, scene, false);
        }
        Stage::ALL.map(|stage| match calls(stage) {
            0 => self.on_cpu.stats(stage),
            calls => FrameStats { draws: calls, calls, ..twin.stats(stage) },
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
        let Query { viewpoint, origin, mut stages } = query;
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
        let Self { viewpoint, origin, stages } = self;
        list.build(viewpoint, scene, stages, is_batched);
        list.shift(viewpoint.home.0 - origin.0);
    }
}
