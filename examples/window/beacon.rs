//! The host's own geometry, which shares the terrain's depth buffer.

use glam::{DVec3, Mat4};
use voxlean::{Camera, Target, wgpu};

pub struct Beacon {
    pub position: DVec3,
    pipeline: wgpu::RenderPipeline,
    to_clip: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl Beacon {
    pub fn new(device: &wgpu::Device, target: &Target, position: DVec3) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("beacon.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("beacon"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: Some(target.depth_stencil()),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[target.color.map(Into::into)],
            }),
            multiview_mask: None,
            cache: None,
        });
        let to_clip = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("beacon"),
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("beacon"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: to_clip.as_entire_binding() }],
        });
        Self { position, pipeline, to_clip, bind_group }
    }

    pub fn follow(&self, queue: &wgpu::Queue, camera: &Camera, target: &Target) {
        let to_clip = camera.matrix_from(self.position.into(), target);
        queue.write_buffer(&self.to_clip, 0, bytemuck::bytes_of(&to_clip));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..8);
    }
}
