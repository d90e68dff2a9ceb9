//! A packed atlas in video memory, with the table that locates its sprites.

use std::sync::Arc;

use super::{Category, Gpu, Table, Texture, Uploader, sprite_table};
use crate::{Atlas, AtlasOptions, Error, Image, Result, Sprites, atlas::Slot};

/// Up to this size, sending whole pages is quicker than a copy for each level of each sprite.
const SMALL_ATLAS_BYTES: u64 = 4 << 20;

pub(crate) struct AtlasTextures {
    pub layout: Atlas,
    pub pages: Texture,
    pub sprites: Table,
}

impl AtlasTextures {
    /// Packs `sprites` for this device, in at most `max_bytes`.
    pub fn arrange(sprites: &Sprites, max_bytes: Option<u64>, gpu: &Gpu) -> Result<Atlas> {
        let max_side = gpu.device.limits().max_texture_dimension_2d.min(8192);
        // wgpu's GL backend takes one layer for a plain texture.
        let layout = Atlas::pack(
            sprites,
            AtlasOptions { max_side, min_pages: 1 + u32::from(gpu.is_gl), max_bytes },
        )?;
        match layout.page_count() > sprite_table::MAX_PAGES {
            true => Err(Error::Unsupported(
                "this device's textures cannot hold so many sprites; set a budget".into(),
            )),
            false => Ok(layout),
        }
    }

    /// `former` holds an earlier state of the sprites, from which a large atlas copies what it can.
    pub fn new(
        layout: Atlas,
        former: Option<&Self>,
        category: Category,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let [width, height] = layout.page_size();
        // wgpu's GL backend takes six square layers for a cube.
        let spare_layer = gpu.is_gl && layout.page_count().is_multiple_of(6);
        let depth_or_array_layers = layout.page_count() + u32::from(spare_layer);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let [pages_label, table_label] = match category {
            Category::Entities => ["voxlean skins", "voxlean skin table"],
            _ => ["voxlean sprites", "voxlean sprite table"],
        };
        let pages = gpu.texture(category, pages_label, size, layout.level_count(), format)?;
        pages.charge.set_used((layout.bytes() as f64 * layout.occupancy()) as u64);
        let records = sprite_table::records(&layout, 0.0);
        let sprites = Table::new(gpu, category, table_label, &records, uploader)?;

        let atlas = Self { layout, pages, sprites };
        // GL copies through a framebuffer, which need not leave sRGB texels as they are.
        match former.filter(|_| atlas.layout.bytes() > SMALL_ATLAS_BYTES && !gpu.is_gl) {
            Some(former) => atlas.fill_from(former, uploader)?,
            None => atlas.send_pages(uploader)?,
        }
        Ok(atlas)
    }

    /// What its sprites and their table take, without the gaps.
    pub fn used_bytes(&self) -> u64 {
        self.pages.charge.used() + self.sprites.0.charge.used()
    }

    /// Moves the animated sprites from the time `from` to `to`, uploading only the rows that change.
    pub fn animate(&self, from: f64, to: f64, uploader: &mut Uploader) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let [shown, wanted] =
            [from, to].map(|seconds| sprite_table::records(&self.layout, seconds));
        self.sprites.update(&shown, &wanted, uploader)
    }

    fn send_pages(&self, uploader: &mut Uploader) -> Result<()> {
        for page in 0..self.layout.page_count() {
            for (level, image) in
                (0..).map_while(|level| Some((level, self.layout.page(page, level)?)))
            {
                self.send(&image, Slot { page, ..Slot::default() }, level, uploader)?;
            }
        }
        Ok(())
    }

    fn fill_from(&self, former: &Self, uploader: &mut Uploader) -> Result<()> {
        let mut earlier = former.layout.placements();
        for (sprite, slots) in self.layout.placements() {
            let kept = earlier.next().filter(|(earlier, _)| Arc::ptr_eq(earlier, sprite));
            for (frame, (levels, &slot)) in sprite.frames.iter().zip(slots).enumerate() {
                for (level, image) in (0..).zip(levels) {
                    match kept {
                        Some((_, sources)) => {
                            let source = former.corner(sources[frame], level);
                            uploader.copy_texture(
                                source,
                                self.corner(slot, level),
                                image.size(),
                            )?;
                        }
                        None => self.send(image, slot, level, uploader)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn send(&self, image: &Image, slot: Slot, level: u32, uploader: &mut Uploader) -> Result<()> {
        uploader.write_texture(self.corner(slot, level), image.size()[0], image.rgba())
    }

    fn corner(
        &self,
        Slot { page, origin }: Slot,
        mip_level: u32,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: origin.x >> mip_level, y: origin.y >> mip_level, z: page };
        wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.pages.raw.as_image_copy() }
    }
}
