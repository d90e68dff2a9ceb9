//! The depth of the nearest translucent entity in each pixel. Water and glass are drawn on both sides
//! of it, so that neither the entities nor the host's depth buffer have to be sorted into them.

use super::{Target, layouts::Layouts};
use crate::{
    Result,
    gpu::{Buffer, Category, Gpu, Texture},
};

pub(super) struct EntityDepth {
    pub texture: Texture,
    /// The view's, with this texture in it.
    pub bind_group: wgpu::BindGroup,
}

impl EntityDepth {
    /// What it is drawn as, for a view of `target`.
    pub fn target(target: &Target) -> Target {
        Target { reversed_depth: target.reversed_depth, ..Target::depth_only(target.size) }
    }

    pub fn new(target: &Target, uniform: &Buffer, layouts: &Layouts, gpu: &Gpu) -> Result<Self> {
        let Target { size, depth, .. } = Self::target(target);
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = size.map(|side| side.clamp(1, largest));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = gpu.texture(Category::Entities, "voxlean entity depth", size, 1, depth)?;
        texture.charge.set_used(texture.charge.reserved());
        Ok(Self { bind_group: layouts.bind_view(gpu, uniform, Some(&texture)), texture })
    }

    /// The commands that clear it, and `draw` into it.
    pub fn fill(
        &self,
        target: &Target,
        gpu: &Gpu,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> wgpu::CommandBuffer {
        let label = Some("voxlean entity depth");
        let mut encoder =
            gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let depth = self.texture.raw.create_view(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label,
            depth_stencil_attachment: Some(target.depth_attachment(&depth)),
            ..Default::default()
        }));
        encoder.finish()
    }
}
