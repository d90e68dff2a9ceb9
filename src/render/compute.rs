//! Compiles compute shaders and runs them.

use crate::gpu::{Gpu, unsupported};

/// In a workgroup. The shaders have the same number.
pub(super) const THREADS: u32 = 64;
const LABEL: Option<&str> = Some("voxlean cull");

/// A pipeline for each entry point, with the layouts of its groups. `None` if the device refuses any.
pub(super) fn compile<const N: usize>(
    gpu: &Gpu,
    source: &str,
    entry_points: [(&str, &[Option<&wgpu::BindGroupLayout>]); N],
) -> Option<[wgpu::ComputePipeline; N]> {
    let create = |device: &wgpu::Device| {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source });
        entry_points.map(|(name, groups)| pipeline(device, &module, name, groups))
    };
    // A shader that the backend's own compiler refuses is an internal error.
    let blame = || unsupported("this device cannot cull");
    let compile = |_: &_| gpu.attempt(wgpu::ErrorFilter::Internal, create, blame());
    gpu.attempt(wgpu::ErrorFilter::Validation, compile, blame()).flatten().ok()
}

/// One pass. Each step is a pipeline, the threads in a row and the rows.
pub(super) fn run(
    encoder: &mut wgpu::CommandEncoder,
    groups: &[&wgpu::BindGroup],
    steps: &[(&wgpu::ComputePipeline, u32, u32)],
) {
    let mut pass = encoder
        .begin_compute_pass(&wgpu::ComputePassDescriptor { label: LABEL, ..Default::default() });
    (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
    for &(pipeline, threads, rows) in steps.iter().filter(|(_, threads, _)| *threads > 0) {
        pass.set_pipeline(pipeline);
        pass.dispatch_workgroups(threads.div_ceil(THREADS), rows, 1);
    }
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entry_point: &str,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::ComputePipeline {
    let layout =
        wgpu::PipelineLayoutDescriptor { label: LABEL, bind_group_layouts, immediate_size: 0 };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: LABEL,
        layout: Some(&device.create_pipeline_layout(&layout)),
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    })
}
