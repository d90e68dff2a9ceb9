//! Bind group layouts, and the pipelines for one kind of target.

use wgpu::{
    BindingResource, BindingType, BufferBindingType, ShaderStages, TextureSampleType,
    TextureViewDimension,
};

use super::{Target, draws::DrawInstance, shaders};
use crate::{
    Error, Geometry, Result, Stage,
    gpu::{Gpu, Texture},
    mesh::IndexedVertex,
    stream::AssetTextures,
};

const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<IndexedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![2 => Uint32x3],
};

/// What all of a renderer's pipelines share.
pub(super) struct Layouts {
    pub geometry: Geometry,
    pub view: wgpu::BindGroupLayout,
    assets: wgpu::BindGroupLayout,
    /// Only for packed quads.
    pub page: Option<wgpu::BindGroupLayout>,
    sampler: wgpu::Sampler,
    module: wgpu::ShaderModule,
}

fn layout(
    device: &wgpu::Device,
    label: &str,
    bindings: &[(ShaderStages, BindingType)],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

impl Layouts {
    /// Without a `wanted` encoding, takes packed if the device accepts its layout.
    pub fn new(gpu: &Gpu, wanted: Option<Geometry>) -> Result<Self> {
        let storage =
            [(ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }))];
        let try_page = || {
            gpu.attempt(wgpu::ErrorFilter::Validation, |device| {
                layout(device, "voxlean page", &storage)
            })
            .ok()
        };
        let page = if wanted == Some(Geometry::Indexed) { None } else { try_page() };
        let geometry = if page.is_some() { Geometry::Packed } else { Geometry::Indexed };
        if wanted.is_some_and(|wanted| wanted != geometry) {
            let problem =
                "this device has no storage buffers in vertex shaders; use the indexed geometry";
            return Err(Error::Unsupported(problem.into()));
        }

        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let table =
            (ShaderStages::VERTEX, texture(TextureSampleType::Uint, TextureViewDimension::D2));
        let pages =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let device = &gpu.device;
        Ok(Self {
            geometry,
            view: layout(
                device,
                "voxlean view",
                &[(ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform))],
            ),
            assets: layout(
                device,
                "voxlean assets",
                &[(ShaderStages::FRAGMENT, pages), (ShaderStages::FRAGMENT, sampler), table, table],
            ),
            page,
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("voxlean atlas"),
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("voxlean"),
                source: wgpu::ShaderSource::Wgsl(shaders::source(geometry).into()),
            }),
        })
    }

    pub fn bind_assets(&self, gpu: &Gpu, assets: &AssetTextures) -> wgpu::BindGroup {
        let view = |texture: &Texture, dimension| {
            texture.raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                ..Default::default()
            })
        };
        let resources = [
            BindingResource::TextureView(&view(&assets.atlas.pages, TextureViewDimension::D2Array)),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(&view(&assets.atlas.sprites.0, TextureViewDimension::D2)),
            BindingResource::TextureView(&view(&assets.templates.0, TextureViewDimension::D2)),
        ];
        gpu.bind("voxlean assets", &self.assets, &resources)
    }
}

#[derive(Clone)]
pub(super) struct Pipelines {
    /// By stage. A target without colour has none for the translucent one.
    pub terrain: [Option<wgpu::RenderPipeline>; 3],
    pub sky: Option<wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts, target: &Target) -> Result<Self> {
        let build = |device: &wgpu::Device| {
            let is_drawn = |stage| target.color.is_some() || stage != Stage::Translucent;
            Self {
                terrain: Stage::ALL.map(|stage| {
                    is_drawn(stage).then(|| pipeline(device, layouts, target, Some(stage)))
                }),
                sky: target.color.map(|_| pipeline(device, layouts, target, None)),
            }
        };
        gpu.attempt(wgpu::ErrorFilter::Validation, build).map_err(|error| {
            let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Error::Unsupported(format!("this device cannot draw to that target ({cause})"))
        })
    }

    /// Whether pipelines made for `a` also serve `b`.
    pub fn are_shared(a: &Target, b: &Target) -> bool {
        Target { size: b.size, encode_srgb: b.encode_srgb, ..*a } == *b
    }
}

/// For a stage of terrain, or with `None` for the sky.
fn pipeline(
    device: &wgpu::Device,
    layouts: &Layouts,
    target: &Target,
    stage: Option<Stage>,
) -> wgpu::RenderPipeline {
    let (label, fragment) = match (stage, target.color) {
        (None, _) => ("voxlean sky", Some("sky_fragment")),
        (Some(Stage::Solid), color) => ("voxlean solid", color.map(|_| "solid_fragment")),
        (Some(Stage::Cutout), None) => ("voxlean cutout", Some("cutout_depth_fragment")),
        (Some(Stage::Cutout), _) => ("voxlean cutout", Some("cutout_fragment")),
        (Some(Stage::Translucent), _) => ("voxlean translucent", Some("translucent_fragment")),
    };
    let (entry_point, groups, buffers) = match (stage, layouts.geometry) {
        (None, _) => ("sky_vertex", 1, 0),
        (_, Geometry::Packed) => ("vertex", 3, 1),
        (_, Geometry::Indexed) => ("vertex", 2, 2),
    };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &[Some(&layouts.view), Some(&layouts.assets), layouts.page.as_ref()]
            [..groups],
        immediate_size: 0,
    });
    let is_opaque = matches!(stage, Some(Stage::Solid | Stage::Cutout));
    let blend = (stage == Some(Stage::Translucent)).then_some(wgpu::BlendState::ALPHA_BLENDING);
    let color = target.color.map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() }));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &layouts.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            buffers: &[Some(DrawInstance::LAYOUT), Some(VERTEX_LAYOUT)][..buffers],
        },
        primitive: wgpu::PrimitiveState {
            cull_mode: is_opaque.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: target.depth,
            depth_write_enabled: Some(is_opaque),
            // Equal depths pass, so that a model's overlay shows on the face that it lies on.
            depth_compare: Some(match target.reversed_depth {
                true => wgpu::CompareFunction::GreaterEqual,
                false => wgpu::CompareFunction::LessEqual,
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: fragment.map(|entry_point| wgpu::FragmentState {
            module: &layouts.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: color.as_slice(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
