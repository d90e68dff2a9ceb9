//! The pages of a packed atlas in video memory, and the two ways to fill them.

use std::sync::Arc;

use super::{Category, Gpu, Texture, Uploader};
use crate::{Atlas, AtlasOptions, Error, Image, Result, Sprites, atlas::Slot};

/// A slot of the sprite table has six bits for its page.
const MAX_PAGES: u32 = 64;
/// Up to this size, sending whole pages is quicker than a copy for each level of each sprite.
const SMALL_ATLAS_BYTES: u64 = 4 << 20;
/// An upload can pause after about this much.
const BAND_BYTES: usize = 64 << 10;

pub(crate) struct AtlasPages {
    pub layout: Atlas,
    pub texture: Texture,
}

/// How far the pages have been sent: page by page, level by level, and row by row.
#[derive(Default)]
pub(crate) struct PageUpload {
    page: u32,
    level: u32,
    row: u32,
    image: Option<Image>,
}

impl AtlasPages {
    /// Packs `sprites` for this device, in at most `max_bytes`.
    pub fn arrange(sprites: &Sprites, max_bytes: Option<u64>, gpu: &Gpu) -> Result<Atlas> {
        let max_side = gpu.device.limits().max_texture_dimension_2d.min(8192);
        // wgpu's GL backend takes one layer for a plain texture.
        let layout = Atlas::pack(
            sprites,
            AtlasOptions { max_side, min_pages: 1 + u32::from(gpu.is_gl), max_bytes },
        )?;
        match layout.page_count() > MAX_PAGES {
            true => Err(Error::Unsupported(
                "this device's textures cannot hold so many sprites; set a budget".into(),
            )),
            false => Ok(layout),
        }
    }

    pub fn blank(layout: Atlas, category: Category, gpu: &Gpu) -> Result<Self> {
        let [width, height] = layout.page_size();
        // wgpu's GL backend takes six square layers for a cube.
        let spare_layer = gpu.is_gl && layout.page_count().is_multiple_of(6);
        let depth_or_array_layers = layout.page_count() + u32::from(spare_layer);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let label =
            if category == Category::Entities { "voxlean skins" } else { "voxlean sprites" };
        let texture = gpu.texture(category, label, size, layout.level_count(), format)?;
        texture.charge.set_used(layout.used_bytes());
        Ok(Self { layout, texture })
    }

    /// Whether [`fill_from`](Self::fill_from) is the better way, given an earlier state.
    pub fn is_worth_copying_into(&self, gpu: &Gpu) -> bool {
        // GL copies through a framebuffer, which need not leave sRGB texels as they are.
        self.layout.bytes() > SMALL_ATLAS_BYTES && !gpu.is_gl
    }

    /// Copies the sprites that `former` has as they are now, and sends the others.
    pub fn fill_from(&self, former: &Self, uploader: &mut Uploader) -> Result<()> {
        let mut earlier = former.layout.placements();
        for (sprite, slots) in self.layout.placements() {
            let kept = earlier.next().filter(|(earlier, _)| Arc::ptr_eq(earlier, sprite));
            for (frame, (levels, &slot)) in sprite.frames.iter().zip(slots).enumerate() {
                for (level, image) in (0..).zip(levels) {
                    let target = self.corner(slot, level);
                    match kept {
                        Some((_, sources)) => {
                            let source = former.corner(sources[frame], level);
                            uploader.copy_texture(source, target, image.size())?;
                        }
                        None => uploader.write_texture(target, image.size()[0], image.rgba())?,
                    }
                }
            }
        }
        Ok(())
    }

    /// Goes on with `upload` for as long as it `may_go_on`. Returns whether it is done.
    pub fn send(
        &self,
        upload: &mut PageUpload,
        uploader: &mut Uploader,
        may_go_on: impl Fn(&Uploader) -> bool,
    ) -> Result<bool> {
        let PageUpload { page, level, row, image } = upload;
        while *page < self.layout.page_count() {
            *image = image.take().or_else(|| self.layout.page(*page, *level));
            let Some(texels) = image else {
                (*page, *level) = (*page + 1, 0);
                continue;
            };
            let [width, _] = texels.size();
            let row_bytes = width as usize * 4;
            let rest = &texels.rgba()[*row as usize * row_bytes..];
            for band in rest.chunks(BAND_BYTES.next_multiple_of(row_bytes)) {
                if !may_go_on(uploader) {
                    return Ok(false);
                }
                let mut target = self.corner(Slot { page: *page, ..Slot::default() }, *level);
                target.origin.y = *row;
                uploader.write_texture(target, width, band)?;
                *row += (band.len() / row_bytes) as u32;
            }
            (*level, *row, *image) = (*level + 1, 0, None);
        }
        Ok(true)
    }

    fn corner(
        &self,
        Slot { page, origin }: Slot,
        mip_level: u32,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: origin.x >> mip_level, y: origin.y >> mip_level, z: page };
        wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.texture.raw.as_image_copy() }
    }
}
