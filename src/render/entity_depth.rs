//! The depth of the nearest translucent entity in each pixel. Water and glass are drawn on both sides
//! of it, so that neither the entities nor the host's depth buffer have to be sorted into them.

use super::{Target, layouts::Layouts};
use crate::{
    Result,
    gpu::{Buffer, Category, Gpu, Texture},
};

/// It takes at most one part in this many of a budget, and is coarser than the view if need be.
const BUDGET_PARTS: u64 = 32;
const TEXEL_BYTES: u64 = 4;
/// It is freed after this many frames without use.
const IDLE_FRAMES: u32 = 256;

pub(super) struct EntityDepth {
    pub texture: Texture,
    /// The view's, with this texture in it.
    pub bind_group: wgpu::BindGroup,
    idle_frames: u32,
}

impl EntityDepth {
    /// What it is drawn as, for a view of `target`.
    pub fn target(target: &Target) -> Target {
        Target { reversed_depth: target.reversed_depth, ..Target::depth_only(target.size) }
    }

    pub fn new(target: &Target, uniform: &Buffer, layouts: &Layouts, gpu: &Gpu) -> Result<Self> {
        let (size, depth) = (extent(target, gpu), Self::target(target).depth);
        let texture = gpu.texture(Category::Entities, "voxlean entity depth", size, 1, depth)?;
        texture.charge.set_used(texture.charge.reserved());
        let bind_group = layouts.bind_view(gpu, uniform, Some(&texture));
        Ok(Self { texture, bind_group, idle_frames: 0 })
    }

    /// Counts a frame, and says whether it is still worth keeping as it is.
    pub fn age(&mut self, is_used: bool, target: &Target, gpu: &Gpu) -> bool {
        self.idle_frames = if is_used { 0 } else { self.idle_frames + 1 };
        self.idle_frames < IDLE_FRAMES && self.texture.raw.size() == extent(target, gpu)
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

fn extent(target: &Target, gpu: &Gpu) -> wgpu::Extent3d {
    let pixels: f64 = target.size.map(f64::from).iter().product();
    let allowed = gpu.ledger.budget().map(|budget| budget / BUDGET_PARTS / TEXEL_BYTES);
    let scale = allowed.map_or(1.0, |texels| (texels as f64 / pixels).sqrt().min(1.0));
    let largest = gpu.device.limits().max_texture_dimension_2d;
    let [width, height] =
        target.size.map(|side| ((f64::from(side) * scale) as u32).clamp(1, largest));
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
