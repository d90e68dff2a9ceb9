//! The plain way: a vertex buffer for each entity, posed on the CPU and uploaded every frame, and a
//! draw for each. Indices, texture and pipeline are shared, and posing allocates nothing.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DVec3, Mat4, Vec3, Vec3A};
use voxlean::wgpu::{self, BufferUsages, util::DeviceExt};

use crate::{
    host::{COLOR_FORMAT, Host},
    subject::{self, LIMBS, Member, SKIN_SIDE},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
}

struct Face {
    limb: usize,
    corners: [Vec3A; 4],
    normal: Vec3A,
}

const UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

pub struct Plain<'a> {
    faces: Vec<Face>,
    posed: Vec<[Vertex; 4]>,
    entities: Vec<(&'a Member, wgpu::Buffer)>,
    indices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

impl<'a> Plain<'a> {
    pub fn new(host: &Host, crowd: &'a [Member]) -> Self {
        let faces = faces();
        let vertices = wgpu::BufferDescriptor {
            label: None,
            size: (faces.len() * size_of::<[Vertex; 4]>()) as u64,
            usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let indices: Vec<u16> = (0..faces.len() as u16)
            .flat_map(|face| [0, 1, 2, 2, 3, 0].map(|corner| face * 4 + corner))
            .collect();
        let pipeline = pipeline(host);
        Self {
            posed: Vec::with_capacity(faces.len()),
            faces,
            entities: crowd
                .iter()
                .map(|member| (member, host.device.create_buffer(&vertices)))
                .collect(),
            indices: buffer(host, &indices, BufferUsages::INDEX),
            bindings: bindings(host, &pipeline),
            pipeline,
        }
    }

    /// Without the allocator's rounding, and without staging.
    pub fn bytes_an_entity(&self) -> f64 {
        self.entities[0].1.size() as f64
    }

    pub fn frame(&mut self, host: &Host, clock: f32) {
        for (member, buffer) in &self.entities {
            let pose = pose(member, clock);
            self.posed.clear();
            self.posed.extend(self.faces.iter().map(|Face { limb, corners, normal }| {
                let normal = pose[*limb].transform_vector3a(*normal).into();
                std::array::from_fn(|corner| {
                    let position = pose[*limb].transform_point3a(corners[corner]).into();
                    Vertex { position, normal, uv: UVS[corner] }
                })
            }));
            host.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&self.posed));
        }
        host.submit([], |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
            for (_, buffer) in &self.entities {
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw_indexed(0..self.faces.len() as u32 * 6, 0, 0..1);
            }
        });
    }
}

/// In blocks.
fn faces() -> Vec<Face> {
    let boxes =
        (0..).zip(&LIMBS).flat_map(|(index, limb)| limb.boxes.iter().map(move |at| (index, at)));
    let sides = boxes.flat_map(|(limb, &[origin, size])| {
        (0..6).map(move |side| {
            let [out, across, up] = [0, 1, 2].map(|turn| Vec3A::AXES[(side / 2 + turn) % 3]);
            let depth = (side % 2) as f32;
            let in_unit_cube = UVS.map(|[u, v]| out * depth + across * u + up * v);
            let corners =
                in_unit_cube.map(|at| (Vec3A::from(origin) + at * Vec3A::from(size)) / 16.0);
            Face { limb, corners, normal: out * (2.0 * depth - 1.0) }
        })
    });
    sides.collect()
}

fn pose(member: &Member, clock: f32) -> [Affine3A; LIMBS.len()] {
    let root = Affine3A::from_translation(member.position) * Affine3A::from_rotation_y(member.yaw);
    let mut pose = [root; LIMBS.len()];
    for (index, limb) in LIMBS.iter().enumerate() {
        let mut local =
            Affine3A::from_rotation_x(limb.degrees_at(clock - member.start).to_radians());
        let pivot = Vec3A::from(limb.pivot) / 16.0;
        local.translation = pivot - local.matrix3 * pivot;
        pose[index] = limb.parent.map_or(root, |parent| pose[parent]) * local;
    }
    pose
}

fn buffer(host: &Host, items: &[impl Pod], usage: BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    host.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

fn pipeline(host: &Host) -> wgpu::RenderPipeline {
    let module = &host.device.create_shader_module(wgpu::include_wgsl!("plain.wgsl"));
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
    };
    let nearer = match host.target.reversed_depth {
        true => wgpu::CompareFunction::Greater,
        false => wgpu::CompareFunction::Less,
    };
    host.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("plain"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(layout)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR_FORMAT.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: host.target.depth,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn bindings(host: &Host, pipeline: &wgpu::RenderPipeline) -> wgpu::BindGroup {
    let camera = subject::camera();
    let eye: Vec3 = DVec3::from(camera.position).as_vec3();
    let to_clip = Mat4::from_cols_array_2d(&camera.matrix_from(camera.position, &host.target))
        * Mat4::from_translation(-eye);
    let uniform = buffer(host, &to_clip.to_cols_array(), BufferUsages::UNIFORM);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SKIN_SIDE, height: SKIN_SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: COLOR_FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let skin = host
        .device
        .create_texture_with_data(
            &host.queue,
            &descriptor,
            Default::default(),
            subject::skin().rgba(),
        )
        .create_view(&Default::default());
    host.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::TextureView(&skin),
            },
        ],
    })
}
