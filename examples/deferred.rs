//! Fills a G-buffer through the shading hook, and lights it with 100 point lights:
//! `cargo run --example deferred` writes `deferred.png`.

#[expect(dead_code, reason = "this example records its own passes")]
mod support;

use glam::{DVec3, Vec2, Vec3, Vec4};
use support::{FORMAT, Result, Studio};
use voxlean::{
    Blocks, Camera, Generator, Shader, World,
    wgpu::{self, util::DeviceExt},
};

const LIGHTS: u16 = 100;
const VECTORS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// Water is blended into every target by that one's alpha, so it replaces the normal and the position.
const GEOMETRY: &str = "
fn shade(surface: Surface) -> Output {
    return Output(vec4(surface.albedo, surface.alpha), vec4(surface.normal, 1.0), vec4(surface.position, 1.0));
}";

const LIGHTING: &str = "
struct Light {
    position: vec3<f32>,
    color: vec3<f32>,
}

@group(0) @binding(0) var albedos: texture_2d<f32>;
@group(0) @binding(1) var normals: texture_2d<f32>;
@group(0) @binding(2) var positions: texture_2d<f32>;
@group(0) @binding(3) var<uniform> lights: array<Light, 100>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) clip: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<u32>(clip.xy);
    let normal = textureLoad(normals, pixel, 0).xyz;
    let position = textureLoad(positions, pixel, 0).xyz;
    var light = vec3(0.02, 0.025, 0.05);
    for (var index = 0; index < 100; index++) {
        let offset = lights[index].position - position;
        light += lights[index].color * max(dot(normal, normalize(offset)), 0.0) / (1.0 + dot(offset, offset));
    }
    return vec4(textureLoad(albedos, pixel, 0).rgb * light, 1.0);
}";

/// Over the ground in a spiral around `centre`. Positions are from `eye`, as a `Surface`'s are.
fn lights(generator: &Generator, centre: DVec3, eye: DVec3) -> Vec<[[f32; 4]; 2]> {
    let light = |number: f32| {
        let offset = Vec2::from_angle(number * 2.4) * number.sqrt() * 7.0;
        let (x, z) = (centre.x + f64::from(offset.x), centre.z + f64::from(offset.y));
        let y = f64::from(generator.surface([x as i32, z as i32])) + 4.0;
        let hue = (Vec3::new(0.0, 2.1, 4.2) + number).map(|angle| angle.sin().max(0.0));
        [(DVec3::new(x, y, z) - eye).as_vec3().extend(0.0), hue.extend(0.0) * 14.0].map(Vec4::into)
    };
    (0..LIGHTS).map(f32::from).map(light).collect()
}

fn main() -> Result<()> {
    let blocks = Blocks::vanilla();
    let generator = Generator::new(&blocks, 7);
    let centre = DVec3::from(generator.spawn().map(f64::from));
    let eye = centre + DVec3::new(30.0, 45.0, 45.0);
    let lights = lights(&generator, centre, eye);
    let mut world = World::new(blocks, generator);

    let mut studio = Studio::new(Camera::looking_at(eye.into(), centre.into()))?;
    let shader = Shader::new(GEOMETRY).with_more_targets([VECTORS; 2]);
    studio.renderer.set_shader(studio.view, Some(shader))?;
    studio.finish_loading(&mut world)?;
    let [albedos, normals, positions, depth, picture] =
        [FORMAT, VECTORS, VECTORS, studio.target.depth, FORMAT]
            .map(|format| studio.attachment(format));
    let g_buffer = [&albedos, &normals, &positions];
    studio.pass(&g_buffer, Some(&depth), |pass| studio.renderer.render(studio.view, pass));

    let device = &studio.device;
    let source = wgpu::ShaderSource::Wgsl(LIGHTING.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("lighting"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let lights = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("lights"),
        contents: bytemuck::cast_slice(&lights),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let resources = g_buffer
        .map(wgpu::BindingResource::TextureView)
        .into_iter()
        .chain([lights.as_entire_binding()]);
    let entries =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &Vec::from_iter(entries),
    });
    studio.pass(&[&picture], None, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
    studio.save(&picture, "deferred.png")
}
