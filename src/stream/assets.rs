//! The atlas and the lookup tables on the GPU. The tables are textures, which every device can read.

use std::sync::Arc;

use super::sprite_table;
use crate::{
    Atlas, AtlasOptions, Error, Result, Sprites,
    block::{AssetsVersion, Bakery, Generation},
    gpu::{Category, Gpu, Texture, Uploader},
};

/// The texels in a row of a lookup table; the shaders have the same number.
const TABLE_WIDTH: usize = 256;

/// What the meshes of one generation refer to. It is replaced, not changed, when they need more.
#[derive(Clone)]
pub(crate) struct AssetTextures {
    pub generation: Generation,
    version: AssetsVersion,
    pub atlas: Arc<AtlasTextures>,
    pub templates: Arc<Texture>,
}

pub(crate) struct AtlasTextures {
    layout: Atlas,
    pub pages: Texture,
    pub sprites: Texture,
}

impl AssetTextures {
    /// Uploads what `bakery` has and `former` lacks. `None` if that is nothing.
    pub(super) fn updated(
        former: Option<&Self>,
        bakery: &Bakery,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Option<Self>> {
        if former.is_some_and(|former| former.version == bakery.assets_version()) {
            return Ok(None);
        }
        let _span = tracing::debug_span!("upload assets").entered();
        let assets = bakery.assets();
        let version = assets.version;
        let atlas = match former.filter(|former| former.version.sprites == version.sprites) {
            Some(former) => former.atlas.clone(),
            None => Arc::new(AtlasTextures::new(&assets.sprites, gpu, uploader)?),
        };
        let templates = match former.filter(|former| former.version.templates == version.templates)
        {
            Some(former) => former.templates.clone(),
            None => {
                let corners = bytemuck::cast_slice(assets.templates.as_slice());
                Arc::new(table(gpu, Category::Terrain, "voxlean templates", corners, uploader)?)
            }
        };
        Ok(Some(Self { generation: bakery.generation, version, atlas, templates }))
    }
}

impl AtlasTextures {
    fn new(sprites: &Sprites, gpu: &Gpu, uploader: &mut Uploader) -> Result<Self> {
        // wgpu's GL backend takes one layer for a plain texture, and six square ones for a cube.
        let is_gl = gpu.device.adapter_info().backend == wgpu::Backend::Gl;
        let max_side = gpu.device.limits().max_texture_dimension_2d.min(8192);
        let layout =
            Atlas::pack(sprites, AtlasOptions { max_side, min_pages: 1 + u32::from(is_gl) })?;
        if layout.page_count() > sprite_table::MAX_PAGES {
            return Err(Error::OutOfMemory("so many sprites"));
        }
        let [width, height] = layout.page_size();
        let spare_layer = is_gl && layout.page_count() % 6 == 0;
        let size = wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: layout.page_count() + u32::from(spare_layer),
        };
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let pages =
            gpu.texture(Category::Atlas, "voxlean atlas", size, layout.level_count(), format)?;
        pages.charge.set_used((layout.bytes() as f64 * layout.occupancy()) as u64);
        for page in 0..layout.page_count() {
            for (mip_level, image) in
                (0..).map_while(|level| Some((level, layout.page(page, level)?)))
            {
                let origin = wgpu::Origin3d { x: 0, y: 0, z: page };
                let target =
                    wgpu::TexelCopyTextureInfo { mip_level, origin, ..pages.raw.as_image_copy() };
                uploader.write_texture(target, image.size()[0], image.rgba())?;
            }
        }
        let records = sprite_table::records(&layout, 0.0);
        let sprites = table(gpu, Category::Atlas, "voxlean sprite table", &records, uploader)?;
        Ok(Self { layout, pages, sprites })
    }

    /// Moves the animated sprites from the time `from` to `to`, uploading only the rows that change.
    pub fn animate(&self, from: f64, to: f64, uploader: &mut Uploader) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let [shown, wanted] =
            [from, to].map(|seconds| sprite_table::records(&self.layout, seconds));
        let rows = (0..).zip(shown.chunks(TABLE_WIDTH).zip(wanted.chunks(TABLE_WIDTH)));
        rows.filter(|(_, (shown, wanted))| shown != wanted)
            .try_for_each(|(y, (_, row))| write_row(&self.sprites, y, row, uploader))
    }
}

fn table(
    gpu: &Gpu,
    category: Category,
    label: &'static str,
    texels: &[[u32; 4]],
    uploader: &mut Uploader,
) -> Result<Texture> {
    let height = texels.len().div_ceil(TABLE_WIDTH).max(1) as u32;
    let size = wgpu::Extent3d { width: TABLE_WIDTH as u32, height, depth_or_array_layers: 1 };
    let texture = gpu.texture(category, label, size, 1, wgpu::TextureFormat::Rgba32Uint)?;
    texture.charge.set_used(size_of_val(texels) as u64);
    (0..)
        .zip(texels.chunks(TABLE_WIDTH))
        .try_for_each(|(y, row)| write_row(&texture, y, row, uploader))?;
    Ok(texture)
}

fn write_row(table: &Texture, y: u32, row: &[[u32; 4]], uploader: &mut Uploader) -> Result<()> {
    let target = wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: 0, y, z: 0 },
        ..table.raw.as_image_copy()
    };
    uploader.write_texture(target, row.len() as u32, bytemuck::cast_slice(row))
}
