//! Lookup tables for shaders. They are textures, which every device can read.

use super::{Category, Gpu, Texture, Uploader};
use crate::{Error, Result};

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
        let table = Self::blank(gpu, category, label, texels.len())?;
        table.set_used(texels.len());
        table.write(0, texels, uploader).map(|()| table)
    }

    /// With room for at least `texels`.
    pub fn blank(
        gpu: &Gpu,
        category: Category,
        label: &'static str,
        texels: usize,
    ) -> Result<Self> {
        let height = texels.div_ceil(TABLE_WIDTH).max(1) as u32;
        if height > gpu.device.limits().max_texture_dimension_2d {
            return Err(Error::Unsupported(format!(
                "{label} do not fit this device's largest texture"
            )));
        }
        let size = wgpu::Extent3d { width: TABLE_WIDTH as u32, height, depth_or_array_layers: 1 };
        gpu.texture(category, label, size, 1, wgpu::TextureFormat::Rgba32Uint).map(Self)
    }

    /// For a table that changes: with room for `texels` to grow by an eighth.
    pub fn roomy(
        gpu: &Gpu,
        category: Category,
        label: &'static str,
        texels: usize,
    ) -> Result<Self> {
        Self::blank(gpu, category, label, texels + texels / 8 + TABLE_WIDTH / 2)
    }

    /// Whether it holds `texels`, without wasting as much again.
    pub fn suits(&self, texels: usize) -> bool {
        (texels..=2 * texels + 4 * TABLE_WIDTH)
            .contains(&(self.0.raw.height() as usize * TABLE_WIDTH))
    }

    pub fn set_used(&self, texels: usize) {
        self.0.charge.set_used((texels * size_of::<TableTexel>()) as u64);
    }

    /// Copies the rows that both tables have.
    pub fn copy_from(&self, other: &Self, uploader: &mut Uploader) -> Result<()> {
        let [source, target] = [other, self].map(|table| &table.0.raw);
        let size = [TABLE_WIDTH as u32, source.height().min(target.height())];
        uploader.copy_texture(source.as_image_copy(), target.as_image_copy(), size)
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
