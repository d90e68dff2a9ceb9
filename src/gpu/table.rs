//! Lookup tables for shaders. They are textures, which every device can read.

use super::{Category, Gpu, Texture, Uploader};
use crate::Result;

/// The texels in a row of a table; the shaders have the same number.
const TABLE_WIDTH: usize = 256;

pub(crate) type TableTexel = [u32; 4];

pub(crate) struct Table(pub Texture);

impl Table {
    pub fn new(
        gpu: &Gpu,
        category: Category,
        label: &'static str,
        texels: &[TableTexel],
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let height = texels.len().div_ceil(TABLE_WIDTH).max(1) as u32;
        let size = wgpu::Extent3d { width: TABLE_WIDTH as u32, height, depth_or_array_layers: 1 };
        let table = Self(gpu.texture(category, label, size, 1, wgpu::TextureFormat::Rgba32Uint)?);
        table.0.charge.set_used(size_of_val(texels) as u64);
        table.write(0, texels, uploader).map(|()| table)
    }

    /// Replaces the texels from the index `first` on.
    pub fn write(
        &self,
        mut first: usize,
        mut texels: &[TableTexel],
        uploader: &mut Uploader,
    ) -> Result<()> {
        while !texels.is_empty() {
            let (x, y) = (first % TABLE_WIDTH, first / TABLE_WIDTH);
            let width = texels.len().min(TABLE_WIDTH - x);
            let rows = if width == TABLE_WIDTH { texels.len() / TABLE_WIDTH } else { 1 };
            let piece;
            (piece, texels) = texels.split_at(width * rows);
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            let target = wgpu::TexelCopyTextureInfo { origin, ..self.0.raw.as_image_copy() };
            uploader.write_texture(target, width as u32, bytemuck::cast_slice(piece))?;
            first += piece.len();
        }
        Ok(())
    }

    /// Writes the rows in which `wanted` differs from `shown`.
    pub fn update(
        &self,
        shown: &[TableTexel],
        wanted: &[TableTexel],
        uploader: &mut Uploader,
    ) -> Result<()> {
        let rows = shown.chunks(TABLE_WIDTH).zip(wanted.chunks(TABLE_WIDTH)).enumerate();
        rows.filter(|(_, (shown, wanted))| shown != wanted)
            .try_for_each(|(y, (_, row))| self.write(y * TABLE_WIDTH, row, uploader))
    }
}
