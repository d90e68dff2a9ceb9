//! The attachments that a view is drawn into.

use glam::{IVec2, Mat4, UVec2, Vec3};
use wgpu::TextureFormat;

use crate::{Error, Result};

/// Describes the host's render pass. The host owns the textures, and clears them.
///
/// ```
/// # use voxlean::*;
/// let mut target = Target::new([1920, 1080], wgpu::TextureFormat::Rgba16Float);
/// target.samples = 4;
/// target.reversed_depth = false;
/// assert_eq!(target.far_depth(), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// Width and height of the viewport in pixels.
    pub size: [u32; 2],
    /// `None` for a view that only writes depth.
    pub color: Option<TextureFormat>,
    /// The default is `Depth32Float`.
    pub depth: TextureFormat,
    /// The default is 1; 4 gives MSAA.
    pub samples: u32,
    /// Whether depth falls with distance, so that it is cleared to 0. On by default, as it is far
    /// more precise in a float buffer.
    pub reversed_depth: bool,
    /// Whether the shader encodes its linear colours as sRGB. By default it does for normalised
    /// formats that would not do so themselves.
    pub encode_srgb: bool,
    /// Added to the depth that a depth-only view writes. With reversed depth, negative values push
    /// it away from the camera, as a shadow map wants. The default is none.
    pub depth_bias: wgpu::DepthBiasState,
    /// Makes it one part of a larger picture. The default is `None`.
    pub tile: Option<Tile>,
}

/// Where a [`Target`] lies in a picture that is too large to draw at once. The camera is the whole
/// picture's, and so are the levels of detail and the shadows, so that tiles join without a seam.
/// Water mirrors only what is in its own tile: let tiles overlap by a fiftieth of the picture's height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The whole picture's width and height in pixels.
    pub picture: [u32; 2],
    /// The target's top left pixel in that picture. It may reach past any edge.
    pub origin: [i32; 2],
}

impl Target {
    /// A colour and a depth attachment.
    pub fn new(size: [u32; 2], color: TextureFormat) -> Self {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        let encode_srgb = matches!(color, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm);
        Self { color: Some(color), encode_srgb, ..Self::depth_only(size) }
    }

    /// A depth attachment alone, as for a shadow map. Translucent faces are left out.
    pub fn depth_only(size: [u32; 2]) -> Self {
        Self {
            size,
            color: None,
            depth: TextureFormat::Depth32Float,
            samples: 1,
            reversed_depth: true,
            encode_srgb: false,
            depth_bias: Default::default(),
            tile: None,
        }
    }

    /// The picture that it is a tile of, or else itself.
    pub(super) fn whole(&self) -> Self {
        Self { size: self.tile.map_or(self.size, |tile| tile.picture), tile: None, ..*self }
    }

    /// From the whole picture's clip space to its own.
    pub(super) fn tile_matrix(&self) -> Mat4 {
        let Some(Tile { picture, origin }) = self.tile else { return Mat4::IDENTITY };
        let [picture, size] =
            [picture, self.size].map(|own| UVec2::from(own).max(UVec2::ONE).as_vec2());
        let shift = (picture - size - 2.0 * IVec2::from(origin).as_vec2()) / size;
        Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0))
            * Mat4::from_scale((picture / size).extend(1.0))
    }

    /// Fails unless `depth` is all of its depth attachment, and a shader can read it.
    pub(super) fn check_depth(&self, depth: &wgpu::Texture) -> Result<()> {
        let size = self.extent();
        if (depth.size(), depth.format(), depth.sample_count()) != (size, self.depth, self.samples)
        {
            return Err(Error::invalid(
                "the depth must have the target's size, format and samples",
            ));
        }
        if !depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            return Err(Error::invalid("the depth must have the usage TEXTURE_BINDING"));
        }
        Ok(())
    }

    /// The value to clear the depth attachment to.
    pub fn far_depth(&self) -> f32 {
        if self.reversed_depth { 0.0 } else { 1.0 }
    }

    /// Makes a depth attachment that suits it. It is the host's, and is not counted in the renderer's memory.
    pub fn create_depth(&self, device: &wgpu::Device) -> wgpu::TextureView {
        self.create_attachment(device, "depth", self.depth, wgpu::TextureUsages::empty())
    }

    /// Outside the ledger, as it follows the view's size.
    pub(super) fn create_attachment(
        &self,
        device: &wgpu::Device,
        label: &str,
        format: TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: self.extent(),
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    pub(super) fn extent(&self) -> wgpu::Extent3d {
        let [width, height] = self.size.map(|side| side.max(1));
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
    }

    /// `depth` as a pass's attachment that is cleared to [`far_depth`](Self::far_depth), and stored.
    pub fn depth_attachment<'a>(
        &self,
        depth: &'a wgpu::TextureView,
    ) -> wgpu::RenderPassDepthStencilAttachment<'a> {
        let (load, store) = (wgpu::LoadOp::Clear(self.far_depth()), wgpu::StoreOp::Store);
        let depth_ops = Some(wgpu::Operations { load, store });
        wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None }
    }

    /// Begins a pass that clears `color` to nothing and `depth` to the far depth. With MSAA, more
    /// targets, or occluders to keep, begin your own.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(self.depth_attachment(depth)),
            ..Default::default()
        })
    }

    /// The depth test of opaque terrain, for the host's own pipelines to share.
    pub fn depth_stencil(&self) -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format: self.depth,
            depth_write_enabled: Some(true),
            // Equal depths pass, so that a model's overlay shows on the face that it lies on.
            depth_compare: Some(match self.reversed_depth {
                true => wgpu::CompareFunction::GreaterEqual,
                false => wgpu::CompareFunction::LessEqual,
            }),
            stencil: Default::default(),
            bias: if self.color.is_none() { self.depth_bias } else { Default::default() },
        }
    }
}
