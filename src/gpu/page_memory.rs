//! What holds the bytes of a page.

use super::{
    ledger::{Category, Charge},
    resources::{Buffer, Gpu, Texture},
    table::TableTexel,
    upload::Uploader,
};
use crate::Result;

const TEXEL_BYTES: u64 = size_of::<TableTexel>() as u64;

#[derive(Clone, Copy)]
pub(crate) enum PageKind {
    Buffer(wgpu::BufferUsages),
    /// With a row for each of its arena's units, so that a range is a rectangle.
    Texture,
}

pub(crate) enum PageMemory {
    Buffer(Buffer),
    Texture(Texture),
}

impl PageMemory {
    pub(super) fn new(
        gpu: &Gpu,
        kind: PageKind,
        category: Category,
        label: &'static str,
        bytes: u64,
        unit_bytes: u64,
    ) -> Result<Self> {
        let (width, height) = ((unit_bytes / TEXEL_BYTES) as u32, (bytes / unit_bytes) as u32);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        match kind {
            PageKind::Buffer(usage) => gpu.buffer(category, label, bytes, usage).map(Self::Buffer),
            PageKind::Texture => gpu
                .texture(category, label, size, 1, wgpu::TextureFormat::Rgba32Uint)
                .map(Self::Texture),
        }
    }

    pub fn charge(&self) -> &Charge {
        let (Self::Buffer(Buffer { charge, .. }) | Self::Texture(Texture { charge, .. })) = self;
        charge
    }

    /// Only of [`PageKind::Buffer`].
    pub fn buffer(&self) -> &wgpu::Buffer {
        let Self::Buffer(buffer) = self else { unreachable!("no draw fetches from a texture") };
        &buffer.raw
    }

    pub(super) fn bind(&self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        let resource = match self {
            Self::Buffer(buffer) => buffer.raw.as_entire_binding(),
            Self::Texture(texture) => {
                wgpu::BindingResource::TextureView(&texture.raw.create_view(&Default::default()))
            }
        };
        gpu.bind(self.charge().label(), layout, &[resource])
    }

    pub(super) fn write(&self, offset: u64, bytes: &[u8], uploader: &mut Uploader) -> Result<()> {
        match self {
            Self::Buffer(buffer) => uploader.write_buffer(&buffer.raw, offset, bytes),
            Self::Texture(own) => uploader.write_texture(row(own, offset), own.raw.width(), bytes),
        }
    }

    /// Copies `bytes` from one offset of this to one of `target`, which is of the same arena.
    pub(super) fn copy_to(
        &self,
        target: &Self,
        [from, to]: [u64; 2],
        bytes: u64,
        uploader: &mut Uploader,
    ) -> Result<()> {
        if let (Self::Texture(source), Self::Texture(target)) = (self, target) {
            let size = [source.raw.width(), row(source, bytes).origin.y];
            return uploader.copy_texture(row(source, from), row(target, to), size);
        }
        let source = self.buffer().slice(from..from + bytes);
        uploader.copy_buffer(source, target.buffer().slice(to..to + bytes))
    }
}

/// The one that starts at the byte `offset`.
fn row(texture: &Texture, offset: u64) -> wgpu::TexelCopyTextureInfo<'_> {
    let y = (offset / TEXEL_BYTES) as u32 / texture.raw.width();
    let origin = wgpu::Origin3d { y, ..wgpu::Origin3d::ZERO };
    wgpu::TexelCopyTextureInfo { origin, ..texture.raw.as_image_copy() }
}
