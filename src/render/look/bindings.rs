//! The rich look's `@group(3)`, for one view.

use wgpu::{BindingResource, TextureFormat, TextureView};

use super::uniform::LookUniform;
use crate::{
    Result,
    gpu::{Category, Gpu, Texture, Uniform, Uploader},
    render::view::Frame,
};

/// What all views share: the samplers, and what stands in for shadow maps and a mirror.
pub(super) struct Textures {
    stand_ins: [(Texture, TextureView); 2],
    samplers: [wgpu::Sampler; 2],
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let stand_in = |depth_or_array_layers, format| {
            let size = wgpu::Extent3d { depth_or_array_layers, ..Default::default() };
            let texture = gpu.texture(Category::Staging, "voxlean placeholder", size, 1, format)?;
            let view = texture.raw.create_view(&Default::default());
            Result::<_>::Ok((texture, view))
        };
        let samplers = [Some(wgpu::CompareFunction::GreaterEqual), None].map(|compare| {
            let (label, linear) = (Some("voxlean look"), wgpu::FilterMode::Linear);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label,
                compare,
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            })
        });
        // OpenGL takes a texture of one layer for no array.
        Ok(Self {
            stand_ins: [
                stand_in(2, TextureFormat::Depth16Unorm)?,
                stand_in(1, TextureFormat::Rgba8Unorm)?,
            ],
            samplers,
        })
    }
}

pub(super) struct Bindings {
    pub uniform: Uniform<LookUniform>,
    group: Option<([TextureView; 2], wgpu::BindGroup)>,
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { uniform: Uniform::new(gpu)?, group: None })
    }

    /// Uploads and binds only what has changed.
    pub fn update(
        &mut self,
        uniform: LookUniform,
        (shadow_maps, mirror): (Option<&TextureView>, Option<&TextureView>),
        Textures { stand_ins: [(_, no_shadows), (_, no_mirror)], samplers }: &Textures,
        &Frame { gpu, layouts, .. }: &Frame,
        uploader: &mut Uploader,
    ) -> Result<wgpu::BindGroup> {
        self.uniform.set(uniform, uploader)?;
        let views = [shadow_maps.unwrap_or(no_shadows), mirror.unwrap_or(no_mirror)];
        self.group.take_if(|(bound, _)| bound.each_ref() != views);
        let (_, group) = self.group.get_or_insert_with(|| {
            let ([shadow_maps, mirror], [comparing, filtering]) = (
                views.map(BindingResource::TextureView),
                samplers.each_ref().map(BindingResource::Sampler),
            );
            let resources = [
                self.uniform.buffer.raw.as_entire_binding(),
                shadow_maps,
                comparing,
                mirror,
                filtering,
            ];
            (views.map(Clone::clone), gpu.bind("voxlean look", &layouts.look, &resources))
        });
        Ok(group.clone())
    }
}
