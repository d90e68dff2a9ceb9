//! The bind group layouts and shader modules that all of a renderer's pipelines share.

use wgpu::{
    BindingResource, BindingType, BufferBindingType, ShaderStages, TextureSampleType,
    TextureViewDimension,
};

use super::shaders;
use crate::{
    Error, Geometry, Result,
    gpu::{AtlasTextures, Gpu, Table, Texture},
};

pub(super) struct Layouts {
    pub geometry: Geometry,
    pub has_indirect_draws: bool,
    pub view: wgpu::BindGroupLayout,
    pub assets: wgpu::BindGroupLayout,
    /// Entities' records, and a view's list of them.
    pub crowd: wgpu::BindGroupLayout,
    /// Only for packed quads.
    pub page: Option<wgpu::BindGroupLayout>,
    sampler: wgpu::Sampler,
    pub terrain_module: wgpu::ShaderModule,
    pub entity_module: wgpu::ShaderModule,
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
        let module = |label, source: &'static str| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(label),
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        };
        Ok(Self {
            geometry,
            // No backend offers this feature without indirect draws themselves.
            has_indirect_draws: device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE),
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
            crowd: layout(device, "voxlean crowd", &[table, table]),
            terrain_module: module("voxlean terrain", shaders::terrain(geometry)),
            entity_module: module("voxlean entities", shaders::ENTITIES),
        })
    }

    /// `shapes` holds terrain's templates, or entities' clips.
    pub fn bind_assets(&self, gpu: &Gpu, atlas: &AtlasTextures, shapes: &Table) -> wgpu::BindGroup {
        let resources = [
            BindingResource::TextureView(&view(&atlas.pages, TextureViewDimension::D2Array)),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(&view(&atlas.sprites.0, TextureViewDimension::D2)),
            BindingResource::TextureView(&view(&shapes.0, TextureViewDimension::D2)),
        ];
        gpu.bind("voxlean assets", &self.assets, &resources)
    }

    pub fn bind_crowd(&self, gpu: &Gpu, records: &Table, batches: &Table) -> wgpu::BindGroup {
        let views = [records, batches].map(|table| view(&table.0, TextureViewDimension::D2));
        gpu.bind("voxlean crowd", &self.crowd, &views.each_ref().map(BindingResource::TextureView))
    }
}

fn view(texture: &Texture, dimension: TextureViewDimension) -> wgpu::TextureView {
    texture.raw.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        ..Default::default()
    })
}
