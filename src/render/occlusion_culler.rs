//! A view's pyramid of depths and its memory of what showed: `Occlusion` in `shaders/occlusion.wgsl`.

use super::{
    compute,
    cull_pipelines::{OcclusionPipelines, THREADS_A_NODE},
    cull_uniform::CullUniform,
};
use crate::{
    Result,
    gpu::{Buffer, Category, Gpu, Readback},
    scene::DrawTable,
};

/// The shader has the same number.
const PYRAMID_SIDE: u32 = 128;
/// What every frame clears: two counts of quads, and the pyramid down to a side of 8.
const CLEARED_BYTES: u64 = 4 * (2 + (4 * (PYRAMID_SIDE as u64).pow(2) - 8 * 8) / 3);
/// The least that a chunk takes of the draw table.
const CHUNK_BYTES: u64 = 12;

pub(super) struct OcclusionCuller {
    pipelines: OcclusionPipelines,
    pub state: Buffer,
    /// The opaque and the translucent ones that a frame has drawn.
    pub quads: Readback,
}

impl OcclusionCuller {
    pub fn new(table: &DrawTable, pipelines: &OcclusionPipelines, gpu: &Gpu) -> Result<Self> {
        let (label, bytes) = ("voxlean occlusion", state_bytes(table));
        let state = gpu.buffer(Category::Staging, label, bytes, wgpu::BufferUsages::STORAGE)?;
        state.charge.set_used(bytes);
        Ok(Self { pipelines: pipelines.clone(), state, quads: Readback::new(gpu, label)? })
    }

    pub fn suits(&self, table: &DrawTable, pipelines: &OcclusionPipelines) -> bool {
        self.state.raw.size() == state_bytes(table) && self.pipelines == *pipelines
    }

    /// Flags the occluders. `buffers` are those of culling, with the state in place of the draws.
    pub fn recall(
        &self,
        cull: &CullUniform,
        buffers: &wgpu::BindGroup,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let step = (&self.pipelines.recall, cull.nodes * THREADS_A_NODE, 1);
        compute::run(encoder, &[buffers], &[step]);
    }

    /// Flags what has been drawn, and what `depth` hides.
    pub fn retest(
        &self,
        cull: &CullUniform,
        buffers: &wgpu::BindGroup,
        depth: &wgpu::Texture,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let OcclusionPipelines { depth_layout, reduce, retest, .. } = &self.pipelines;
        let view = depth.create_view(&wgpu::TextureViewDescriptor {
            aspect: wgpu::TextureAspect::DepthOnly,
            ..Default::default()
        });
        let view = [wgpu::BindingResource::TextureView(&view)];
        let steps =
            [(reduce, PYRAMID_SIDE, depth.height()), (retest, cull.nodes * THREADS_A_NODE, 1)];
        encoder.clear_buffer(&self.state.raw, 0, Some(CLEARED_BYTES));
        compute::run(encoder, &[buffers, &gpu.bind("voxlean depth", depth_layout, &view)], &steps);
        self.quads.request(&self.state.raw, encoder);
    }
}

fn state_bytes(table: &DrawTable) -> u64 {
    CLEARED_BYTES + table.buffer.raw.size().div_ceil(CHUNK_BYTES * 32) * 4
}
