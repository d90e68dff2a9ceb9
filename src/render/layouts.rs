//! The bind group layouts that all of a renderer's pipelines share.

use wgpu::{
    BindingResource, BindingType, BufferBindingType, ShaderStages, TextureSampleType,
    TextureViewDimension,
};

use super::{
    bindings::{buffer, layout},
    cull_pipelines::CullPipelines,
};
use crate::{
    Error, Geometry, Result,
    gpu::{AtlasTextures, Buffer, Category, Gpu, Table, Texture, unsupported},
};

pub(super) struct Layouts {
    pub geometry: Geometry,
    pub has_multi_draws: bool,
    /// Only for packed quads, on a device with compute shaders.
    pub culling: Option<CullPipelines>,
    pub view: wgpu::BindGroupLayout,
    pub assets: wgpu::BindGroupLayout,
    /// Entities' records, and a view's list of them.
    pub crowd: wgpu::BindGroupLayout,
    /// Of packed quads, or of the attributes of indexed vertices.
    pub page: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Stands in for the depth of entities, where a view needs none.
    no_depth: Texture,
    /// Of the rich look's `@group(3)`.
    pub look: wgpu::BindGroupLayout,
}

impl Layouts {
    /// Without a `wanted` encoding, takes packed if the device accepts its layout.
    pub fn new(gpu: &Gpu, wanted: Option<Geometry>) -> Result<Self> {
        let storage =
            [(ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }))];
        let try_page = || {
            let create = |device: &_| layout(device, "voxlean page", &storage);
            let blame = unsupported("this device cannot draw packed geometry");
            gpu.attempt(wgpu::ErrorFilter::Validation, create, blame).ok()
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
        let depth =
            texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let device = &gpu.device;
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let shadows = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let mirror =
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let look = [buffer(BufferBindingType::Uniform), shadows, comparison, mirror, sampler];
        Ok(Self {
            geometry,
            // No backend offers this feature without indirect draws themselves.
            has_multi_draws: device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE),
            culling: page.as_ref().and_then(|_| CullPipelines::new(gpu)),
            view: layout(
                device,
                "voxlean view",
                &[
                    (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
                    (ShaderStages::FRAGMENT, depth),
                ],
            ),
            assets: layout(
                device,
                "voxlean assets",
                &[
                    (ShaderStages::FRAGMENT, pages),
                    (ShaderStages::FRAGMENT, sampler),
                    table,
                    table,
                    (ShaderStages::FRAGMENT, pages),
                ],
            ),
            page: page.unwrap_or_else(|| layout(device, "voxlean page", &[table])),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("voxlean atlas"),
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            no_depth: gpu.texture(
                Category::Staging,
                "voxlean placeholder",
                wgpu::Extent3d::default(),
                1,
                wgpu::TextureFormat::Rgba8Unorm,
            )?,
            crowd: layout(device, "voxlean crowd", &[table, table]),
            look: layout(device, "voxlean look", &look.map(|kind| (ShaderStages::FRAGMENT, kind))),
        })
    }

    pub fn bind_view(
        &self,
        gpu: &Gpu,
        uniform: &Buffer,
        entity_depth: Option<&Texture>,
    ) -> wgpu::BindGroup {
        let depth = view(entity_depth.unwrap_or(&self.no_depth), TextureViewDimension::D2);
        let resources = [uniform.raw.as_entire_binding(), BindingResource::TextureView(&depth)];
        gpu.bind("voxlean view", &self.view, &resources)
    }

    /// `shapes` holds terrain's templates, or entities' clips.
    pub fn bind_assets(&self, gpu: &Gpu, atlas: &AtlasTextures, shapes: &Table) -> wgpu::BindGroup {
        let [main, overflow] = [&atlas.main, atlas.overflow.as_ref().unwrap_or(&atlas.main)]
            .map(|pages| view(&pages.texture, TextureViewDimension::D2Array));
        let resources = [
            BindingResource::TextureView(&main),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(&view(&atlas.sprites.0, TextureViewDimension::D2)),
            BindingResource::TextureView(&view(&shapes.0, TextureViewDimension::D2)),
            BindingResource::TextureView(&overflow),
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
