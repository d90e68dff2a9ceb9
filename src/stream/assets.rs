//! The sprites and templates that meshes refer to, on the GPU.

use std::sync::Arc;

use crate::{
    Result,
    block::{AssetsVersion, Bakery, Generation},
    gpu::{AtlasTextures, Category, Gpu, Table, Uploader},
};

/// What the meshes of one generation refer to. It is replaced, not changed, when they need more.
#[derive(Clone)]
pub(crate) struct AssetTextures {
    pub generation: Generation,
    version: AssetsVersion,
    pub atlas: Arc<AtlasTextures>,
    pub templates: Arc<Table>,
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
            None => {
                let former = former.map(|former| &*former.atlas);
                Arc::new(AtlasTextures::new(
                    &assets.sprites,
                    former,
                    Category::Atlas,
                    gpu,
                    uploader,
                )?)
            }
        };
        let templates = match former.filter(|former| former.version.templates == version.templates)
        {
            Some(former) => former.templates.clone(),
            None => {
                let corners = bytemuck::cast_slice(assets.templates.as_slice());
                Arc::new(Table::new(
                    gpu,
                    Category::Terrain,
                    "voxlean templates",
                    corners,
                    uploader,
                )?)
            }
        };
        Ok(Some(Self { generation: bakery.generation, version, atlas, templates }))
    }
}
