//! The attachments that a view is drawn into.

use wgpu::TextureFormat;

/// Describes the host's render pass. The host owns the textures, and clears them.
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
        }
    }

    /// The value to clear the depth attachment to.
    pub fn far_depth(&self) -> f32 {
        if self.reversed_depth { 0.0 } else { 1.0 }
    }
}
