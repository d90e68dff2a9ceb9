//! The compute pipelines of `shaders/cull.wgsl`, and the pass that runs them.

use super::{bindings, cull_uniform::CullUniform, wgsl};
use crate::gpu::{Gpu, unsupported};

/// The shader has the same two.
const THREADS: u32 = 64;
const THREADS_A_NODE: u32 = 8;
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
    /// The uniform, the draw table, the scratch and the draws.
    pub layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::ComputePipeline; 5],
}

impl CullPipelines {
    /// `None` on a device without compute shaders or indirect draws, or that cannot compile these.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        CULL_LIMITS.check_limits(&gpu.device.limits()).then_some(())?;
        // A shader that the backend's own compiler refuses is an internal error.
        let blame = || unsupported("this device cannot cull");
        let compile = |_: &_| gpu.attempt(wgpu::ErrorFilter::Internal, Self::create, blame());
        gpu.attempt(wgpu::ErrorFilter::Validation, compile, blame()).flatten().ok()
    }

    pub fn dispatch(
        &self,
        uniform: &CullUniform,
        bind_group: &wgpu::BindGroup,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("voxlean cull"), ..Default::default() };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_bind_group(0, bind_group, &[]);
        let (sweeps, chunks) = (u32::from(uniform.has_sweep()), uniform.nodes * THREADS_A_NODE);
        let threads =
            [sweeps * uniform.nodes, sweeps * OCTANTS * THREADS, chunks, uniform.batches, chunks];
        for (pipeline, threads) in
            self.pipelines.iter().zip(threads).filter(|(_, count)| *count > 0)
        {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(threads.div_ceil(THREADS), 1, 1);
        }
    }

    fn create(device: &wgpu::Device) -> Self {
        let label = Some("voxlean cull");
        // A device says that it has no indirect draws only by refusing a buffer for them.
        let usage = wgpu::BufferUsages::INDIRECT;
        _ = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: 0,
            usage,
            mapped_at_creation: false,
        });

        let storage = |read_only| wgpu::BufferBindingType::Storage { read_only };
        let kinds =
            [wgpu::BufferBindingType::Uniform, storage(true), storage(false), storage(false)];
        let entries = kinds.map(|kind| (wgpu::ShaderStages::COMPUTE, bindings::buffer(kind)));
        let layout = bindings::layout(device, "voxlean cull", &entries);
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(wgsl::CULL.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipelines = ["locate", "sweep", "count", "scan", "list"].map(|entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        Self { layout, pipelines }
    }
}
