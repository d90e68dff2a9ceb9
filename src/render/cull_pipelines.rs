//! The compute pipelines of `shaders/cull.wgsl` and `shaders/occlusion.wgsl`.

use std::sync::OnceLock;

use wgpu::ShaderStages;

use super::{
    bindings,
    compute::{self, THREADS},
    cull_uniform::CullUniform,
    wgsl,
};
use crate::gpu::{Gpu, unsupported};

/// The shader has the same number.
pub(super) const THREADS_A_NODE: u32 = 8;
const OCTANTS: u32 = 8;

/// What culling on the GPU needs beyond WebGL 2's limits.
pub(super) const CULL_LIMITS: wgpu::Limits = wgpu::Limits {
    max_storage_buffers_per_shader_stage: 3,
    max_storage_buffer_binding_size: 128 << 20,
    max_compute_invocations_per_workgroup: THREADS,
    max_compute_workgroup_size_x: THREADS,
    max_compute_workgroup_size_y: 1,
    max_compute_workgroup_size_z: 1,
    max_compute_workgroups_per_dimension: 65_535,
    ..wgpu::Limits::downlevel_webgl2_defaults()
};

pub(super) struct CullPipelines {
    /// The uniform, the draw table, the scratch, and the draws or the state of occlusion.
    pub layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::ComputePipeline; 5],
    /// Without and with MSAA. Each is compiled when it is first asked for.
    occlusion: [OnceLock<Option<OcclusionPipelines>>; 2],
}

#[derive(Clone, PartialEq)]
pub(super) struct OcclusionPipelines {
    pub depth_layout: wgpu::BindGroupLayout,
    pub recall: wgpu::ComputePipeline,
    pub reduce: wgpu::ComputePipeline,
    pub retest: wgpu::ComputePipeline,
}

impl CullPipelines {
    /// `None` on a device without compute shaders or indirect draws, or that cannot compile these.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        CULL_LIMITS.check_limits(&gpu.device.limits()).then_some(())?;
        let create = |device: &wgpu::Device| {
            // A device says that it has no indirect draws only by refusing a buffer for them.
            _ = device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 0,
                usage: wgpu::BufferUsages::INDIRECT,
                mapped_at_creation: false,
            });
            let storage = |read_only| wgpu::BufferBindingType::Storage { read_only };
            let kinds =
                [wgpu::BufferBindingType::Uniform, storage(true), storage(false), storage(false)];
            let entries = kinds.map(|kind| (ShaderStages::COMPUTE, bindings::buffer(kind)));
            bindings::layout(device, "voxlean cull", &entries)
        };
        let blame = unsupported("this device cannot cull");
        let layout = gpu.attempt(wgpu::ErrorFilter::Validation, create, blame).ok()?;
        let groups: &[_] = &[Some(&layout)];
        let entry_points = ["locate", "sweep", "count", "scan", "list"].map(|name| (name, groups));
        let pipelines = compute::compile(gpu, wgsl::CULL, entry_points)?;
        Some(Self { layout, pipelines, occlusion: Default::default() })
    }

    /// For a depth buffer with this many samples. `None` if the device cannot read one.
    pub fn occlusion(&self, gpu: &Gpu, samples: u32) -> Option<&OcclusionPipelines> {
        let multisampled = samples > 1;
        let compile = || {
            // wgpu has no multisampled textures on OpenGL, only attachments.
            (!(multisampled && gpu.is_gl)).then_some(())?;
            let depth = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled,
            };
            let depth_layout =
                bindings::layout(&gpu.device, "voxlean depth", &[(ShaderStages::COMPUTE, depth)]);
            let both = [Some(&self.layout), Some(&depth_layout)];
            let entry_points = [("recall", &both[..1]), ("reduce", &both), ("retest", &both)];
            let [recall, reduce, retest] =
                compute::compile(gpu, &wgsl::occlusion(multisampled), entry_points)?;
            Some(OcclusionPipelines { depth_layout, recall, reduce, retest })
        };
        self.occlusion[usize::from(multisampled)].get_or_init(compile).as_ref()
    }

    /// Lists the clusters. Unless it `sweeps`, it goes by the rooms that the scratch already has.
    pub fn dispatch(
        &self,
        uniform: &CullUniform,
        sweeps: bool,
        bind_group: &wgpu::BindGroup,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let [locate, sweep, count, scan, list] = &self.pipelines;
        let (sweeps, chunks) = (u32::from(sweeps), uniform.nodes * THREADS_A_NODE);
        let steps = [
            (locate, sweeps * uniform.nodes, 1),
            (sweep, sweeps * OCTANTS * THREADS, 1),
            (count, chunks, 1),
            (scan, uniform.batches, 1),
            (list, chunks, 1),
        ];
        compute::run(encoder, &[bind_group], &steps);
    }
}
