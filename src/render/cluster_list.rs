//! A view's terrain draws as the GPU lists them. A draw is all visible clusters of one batch, as
//! instances of one run of quad indices, so the render thread's work follows the pages alone.

use std::sync::Arc;

use super::{
    cull_pipelines::{CULL_LIMITS, CullPipelines},
    cull_uniform::{CullUniform, DepthTest},
    draw_list::DrawInstance,
    occlusion_culler::OcclusionCuller,
    resident::Resident,
};
use crate::{
    Result, Stage,
    gpu::{Buffer, Category, Gpu, Uploader},
    scene::{Batch, DrawTable},
};

pub(super) const CLUSTER_BYTES: u64 = size_of::<DrawInstance>() as u64;
/// Of one batch's indirect arguments: those for all its clusters, and those for its occluders.
pub(super) const COMMAND_BYTES: u64 = 4 * CLUSTER_BYTES;

/// Which of a list's clusters are drawn.
#[derive(Clone, Copy)]
pub(super) enum Clusters {
    All,
    /// Those that showed at the last occlusion test. They come first.
    Occluders,
}

#[derive(Default)]
pub(super) struct ClusterList {
    uniform: Option<Buffer>,
    scratch: Option<Buffer>,
    /// Each batch's command, and then its clusters.
    pub draws: Option<Buffer>,
    /// With the buffers that it binds.
    bind_group: Option<([wgpu::Buffer; 4], wgpu::BindGroup)>,
    /// What `draws` was filled from. `None` if there is nothing to draw.
    table: Option<Arc<DrawTable>>,
    stages: &'static [Stage],
    culler: Option<OcclusionCuller>,
    /// What it was culled with, and the culler's buffers, if it starts with occluders.
    occluders: Option<(CullUniform, wgpu::BindGroup)>,
}

impl ClusterList {
    /// Those of the `wanted` stages that the GPU can list. Translucent quads, which come last, need
    /// one order, and so one batch.
    pub fn able_stages(table: &DrawTable, wanted: &'static [Stage]) -> &'static [Stage] {
        let translucent = table.batches.iter().filter(|batch| batch.stage == Stage::Translucent);
        match wanted {
            _ if list_bytes(table) > CULL_LIMITS.max_storage_buffer_binding_size / 2 => &[],
            [opaque @ .., Stage::Translucent] if translucent.count() > 1 => opaque,
            all => all,
        }
    }

    pub fn clear(&mut self) {
        (self.table, self.occluders) = (None, None);
    }

    /// `cull` with the `depth_test`, if the device can run that and there is room for it.
    pub fn add_occlusion(
        &mut self,
        cull: CullUniform,
        depth_test: Option<DepthTest>,
        table: &DrawTable,
        pipelines: &CullPipelines,
        gpu: &Gpu,
    ) -> CullUniform {
        let former = self.culler.take();
        self.culler = depth_test.and_then(|test| {
            let pipelines = pipelines.occlusion(gpu, test.samples)?;
            let kept = former.filter(|culler| culler.suits(table, pipelines));
            kept.or_else(|| OcclusionCuller::new(table, pipelines, gpu).ok())
        });
        depth_test.filter(|_| self.culler.is_some()).map_or(cull, |test| cull.with_occlusion(test))
    }

    /// Records the pass that fills it. `cull` comes from [`add_occlusion`](Self::add_occlusion).
    pub fn build(
        &mut self,
        table: &Arc<DrawTable>,
        stages: &'static [Stage],
        cull: &CullUniform,
        pipelines: &CullPipelines,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        use wgpu::BufferUsages as Usages;
        let (category, bytes) = (Category::TerrainTables, size_of_val(cull) as u64);
        let uniform =
            gpu.fit(&mut self.uniform, category, "voxlean culling", bytes, Usages::UNIFORM)?;
        let bytes = cull.bucket_bytes().end;
        let scratch =
            gpu.fit(&mut self.scratch, category, "voxlean culling", bytes, Usages::STORAGE)?;
        let usage = Usages::STORAGE | Usages::VERTEX | Usages::INDIRECT;
        let draws =
            gpu.fit(&mut self.draws, category, "voxlean draws", list_bytes(table), usage)?;

        let buffers = [uniform, &*table.buffer, scratch, draws].map(|buffer| &buffer.raw);
        let bind = |buffers: [&wgpu::Buffer; 4]| {
            let resources = buffers.map(wgpu::Buffer::as_entire_binding);
            gpu.bind("voxlean cull", &pipelines.layout, &resources)
        };
        self.bind_group.take_if(|(bound, _)| bound.each_ref() != buffers);
        let (_, bind_group) =
            self.bind_group.get_or_insert_with(|| (buffers.map(Clone::clone), bind(buffers)));
        uploader.write_buffer(&uniform.raw, 0, bytemuck::bytes_of(cull))?;
        let encoder = uploader.encoder()?;
        encoder.clear_buffer(&scratch.raw, 0, Some(bytes));
        if let Some(culler) = &self.culler {
            let own = bind([uniform, &*table.buffer, scratch, &culler.state].map(|own| &own.raw));
            culler.recall(cull, &own, encoder);
            self.occluders = Some((*cull, own));
        }
        pipelines.dispatch(cull, cull.has_sweep(), bind_group, encoder);
        (self.table, self.stages) = (Some(table.clone()), stages);
        Ok(())
    }

    pub fn has_occluders(&self) -> bool {
        self.occluders.is_some()
    }

    /// Records the passes that list it again, without its occluders and without what `depth` hides.
    /// It then has no occluders, so doing that again lists them too.
    pub fn cull_occluded(
        &self,
        depth: &wgpu::Texture,
        pipelines: &CullPipelines,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        if let Self {
            scratch: Some(scratch),
            bind_group: Some((_, bind_group)),
            culler: Some(culler),
            occluders: Some((cull, buffers)),
            ..
        } = self
        {
            culler.retest(cull, buffers, depth, gpu, encoder);
            encoder.clear_buffer(&scratch.raw, cull.bucket_bytes().start, None);
            pipelines.dispatch(cull, false, bind_group, encoder);
        }
    }

    /// The opaque and the translucent quads that occlusion culling has last been heard to leave.
    pub fn unoccluded_quads(&self) -> Option<[u32; 2]> {
        self.culler.as_ref()?.quads.latest()
    }

    pub fn reserved_bytes(&self) -> u64 {
        let buffers = [&self.uniform, &self.scratch, &self.draws].into_iter().flatten();
        let state = self.culler.iter().map(|culler| &culler.state);
        buffers.chain(state).map(|buffer| buffer.charge.reserved()).sum()
    }

    /// Each is a call, whether or not any of it is visible.
    pub fn batches(&self, stage: Stage) -> impl Iterator<Item = &Batch> {
        let table = self.table.iter().filter(move |_| self.stages.contains(&stage));
        table.flat_map(|table| &table.batches).filter(move |batch| batch.stage == stage)
    }

    /// The pipeline, the view and the quad indices must be bound.
    pub fn record(
        &self,
        stage: Stage,
        drawn: Clusters,
        resident: &Resident,
        pass: &mut wgpu::RenderPass,
    ) {
        let (Some(table), Some(Buffer { raw: draws, .. })) = (&self.table, &self.draws) else {
            return;
        };
        let first_cluster = u64::from(table.batch_numbers) * COMMAND_BYTES;
        for Batch { number, generation, page, clusters, .. } in self.batches(stage) {
            // An offset of the buffer is the one base for instances that works on every backend.
            let [start, end] = [clusters.start, clusters.end]
                .map(|cluster| first_cluster + u64::from(cluster) * CLUSTER_BYTES);
            pass.set_bind_group(1, resident.bind_group(*generation), &[]);
            pass.set_bind_group(2, &page.bind_group, &[]);
            pass.set_vertex_buffer(0, draws.slice(start..end));
            let command = u64::from(*number) * COMMAND_BYTES + drawn as u64 * COMMAND_BYTES / 2;
            pass.draw_indexed_indirect(draws, command);
        }
    }
}

fn list_bytes(table: &DrawTable) -> u64 {
    u64::from(table.batch_numbers) * COMMAND_BYTES + u64::from(table.clusters) * CLUSTER_BYTES
}
