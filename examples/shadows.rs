//! One shadow map that the host's own geometry and the terrain both cast into and receive:
//! `cargo run --example shadows` writes `shadows.png`.

#[expect(dead_code, reason = "this example records its own passes")]
mod support;

use glam::DVec3;
use support::{FORMAT, Result, Studio};
use voxlean::{
    Blocks, Camera, Generator, Projection, Shader, Target, World,
    wgpu::{self, util::DeviceExt},
};

/// Both shaders start with this. Positions are from the camera, as a `Surface`'s are.
const SUNLIGHT: &str = "
const TO_SUN = normalize(vec3(-1.0, 0.45, 0.3));

@group(3) @binding(0) var<uniform> to_sun_clip: mat4x4<f32>;
@group(3) @binding(1) var shadow_map: texture_depth_2d;
@group(3) @binding(2) var comparison: sampler_comparison;

fn sunlight(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let point = (to_sun_clip * vec4(position, 1.0)).xyz;
    let lit = textureSampleCompareLevel(shadow_map, comparison, point.xy * vec2(0.5, -0.5) + 0.5, point.z);
    return vec3(0.2, 0.24, 0.34) + vec3(1.1, 1.0, 0.8) * lit * max(dot(normal, TO_SUN), 0.0);
}";

const TERRAIN: &str = "
fn shade(surface: Surface) -> Output {
    let color = surface.albedo * surface.occlusion * sunlight(surface.position, surface.normal);
    return Output(vec4(for_target(fogged(color, surface.position)), surface.alpha));
}

fn sky(direction: vec3<f32>) -> Output {
    return Output(vec4(for_target(sky_color(direction)), 1.0));
}";

/// A row of octahedra. Each instance is the face in one octant of one.
const CRYSTALS: &str = "
@group(0) @binding(0) var<uniform> to_clip: mat4x4<f32>;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) axis: u32, @builtin(instance_index) face: u32) -> Corner {
    let octant = vec3<f32>((vec3(face) >> vec3(0u, 1u, 2u)) & vec3(1u)) * 2.0 - 1.0;
    let centre = vec3(f32(face / 8u) * 11.0 - 22.0, -10.0 - f32(face / 8u) * 4.5, -30.0);
    let position = centre + select(vec3(0.0), octant * 5.0, vec3(axis) == vec3(0u, 1u, 2u));
    return Corner(to_clip * vec4(position, 1.0), position, normalize(octant));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    return vec4(vec3(0.9, 0.25, 0.1) * sunlight(corner.position, corner.normal), 1.0);
}";

/// A bind group of `resources`, with its layout.
fn bind(
    device: &wgpu::Device,
    resources: &[(wgpu::BindingType, wgpu::BindingResource)],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let (kinds, entries): (Vec<_>, Vec<_>) = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, (ty, resource))| {
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &kinds,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    (layout, group)
}

/// Draws the crystals into `target`, which gives the depth test and any bias.
fn crystals(
    device: &wgpu::Device,
    target: &Target,
    layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl([SUNLIGHT, CRYSTALS].concat().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: layouts,
        ..Default::default()
    });
    let targets = [target.color.map(Into::into)];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("crystals"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(target.depth_stencil()),
        multisample: Default::default(),
        fragment: target.color.map(|_| wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<()> {
    let blocks = Blocks::vanilla();
    let generator = Generator::new(&blocks, 7);
    let ground = DVec3::from(generator.spawn().map(f64::from));
    let mut world = World::new(blocks, generator);
    let camera = Camera::looking_at((ground + DVec3::new(0.0, 26.0, 34.0)).into(), ground.into());
    let mut studio = Studio::new(camera)?;

    let sun =
        Camera::looking_at((ground + DVec3::new(-1.0, 0.45, 0.3) * 200.0).into(), ground.into())
            .with_projection(Projection::Orthographic { height: 260.0, depth: 500.0 });
    let mut map_target = Target::depth_only([2048; 2]);
    map_target.depth_bias = wgpu::DepthBiasState { constant: -2, slope_scale: -2.0, clamp: 0.0 };
    let sun_view = studio.renderer.add_view(map_target, sun)?;
    let map = studio.texture(map_target.depth, map_target.size);

    let device = studio.device.clone();
    let [to_clip, to_sun_clip] =
        [(camera, studio.target), (sun, map_target)].map(|(own, target)| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::bytes_of(&own.matrix_from(camera.position, &target)),
                usage: wgpu::BufferUsages::UNIFORM,
            })
        });
    let comparison = device.create_sampler(&wgpu::SamplerDescriptor {
        compare: Some(wgpu::CompareFunction::GreaterEqual),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let uniform = wgpu::BindingType::Buffer {
        ty: Default::default(),
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let depths = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension: Default::default(),
        multisampled: false,
    };
    let (light_layout, light) = bind(
        &device,
        &[
            (uniform, to_sun_clip.as_entire_binding()),
            (depths, wgpu::BindingResource::TextureView(&map)),
            (
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                wgpu::BindingResource::Sampler(&comparison),
            ),
        ],
    );
    let [(matrix_layout, from_camera), (_, from_sun)] = [&to_clip, &to_sun_clip]
        .map(|buffer| bind(&device, &[(uniform, buffer.as_entire_binding())]));
    let casting = crystals(&device, &map_target, &[Some(&matrix_layout)]);
    let receiving =
        crystals(&device, &studio.target, &[Some(&matrix_layout), None, None, Some(&light_layout)]);
    let shader =
        Shader::new(&[SUNLIGHT, TERRAIN].concat()).with_sky().with_bindings(&light_layout, &light);
    studio.renderer.set_shader(studio.view, Some(shader))?;
    studio.finish_loading(&mut world)?;

    studio.pass(&[], Some(&map), |pass| {
        studio.renderer.render(sun_view, pass);
        pass.set_pipeline(&casting);
        pass.set_bind_group(0, &from_sun, &[]);
        pass.draw(0..3, 0..32);
    });
    let [color, depth] = [FORMAT, studio.target.depth].map(|format| studio.attachment(format));
    studio.pass(&[&color], Some(&depth), |pass| {
        studio.renderer.render_opaque(studio.view, pass);
        pass.set_pipeline(&receiving);
        pass.set_bind_group(0, &from_camera, &[]);
        pass.set_bind_group(3, &light, &[]);
        pass.draw(0..3, 0..32);
        studio.renderer.render_translucent(studio.view, pass);
    });
    studio.save(&color, "shadows.png")
}
