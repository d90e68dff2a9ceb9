//! The sprites and templates that meshes refer to, on the GPU.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    Blocks, Result,
    block::{AssetsVersion, Bakery, Generation},
    gpu::{AtlasTextures, Category, Claimant, Gpu, Table, Uploader},
};

/// The atlas may take one part in this many of the budget, and as much again while it is repacked.
const ATLAS_PARTS: u64 = 6;

/// What the meshes of one generation refer to. It is replaced, not changed, when they need more.
#[derive(Clone)]
pub(crate) struct AssetTextures {
    pub generation: Generation,
    version: AssetsVersion,
    /// What the atlas was allowed.
    share: Option<u64>,
    pub atlas: Arc<AtlasTextures>,
    pub templates: Arc<Table>,
    /// What the bakery holds of both. Asking it could mean waiting for a worker.
    pub ram_bytes: u64,
}

/// Each bakery that a staged mesh came from, and what the GPU has of it.
pub(super) struct AssetStore {
    gpu: Gpu,
    /// For its warnings.
    blocks: Blocks,
    /// What the workers' staging buffers take.
    staging_bytes: u64,
    generations: BTreeMap<Generation, (Arc<Bakery>, Option<AssetTextures>)>,
}

impl AssetStore {
    pub fn new(gpu: &Gpu, blocks: Blocks, staging_bytes: u64) -> Self {
        let store = Self { gpu: gpu.clone(), blocks, staging_bytes, generations: BTreeMap::new() };
        store.claim(0);
        store
    }

    pub fn follow(&mut self, bakery: &Arc<Bakery>) {
        self.generations.entry(bakery.generation).or_insert_with(|| (bakery.clone(), None));
    }

    pub fn forget_before(&mut self, generation: Generation) {
        self.generations = self.generations.split_off(&generation);
        self.claim(0);
    }

    /// Uploads one generation's assets if they are out of date, and returns those.
    pub fn update_one(&mut self, uploader: &mut Uploader) -> Result<Option<AssetTextures>> {
        let share = self.gpu.ledger.budget().map(|budget| budget / ATLAS_PARTS);
        let is_stale = |(bakery, textures): &&(Arc<Bakery>, Option<AssetTextures>)| {
            textures.as_ref().is_none_or(|textures| {
                (textures.version, textures.share) != (bakery.assets_version(), share)
            })
        };
        let Some((bakery, former)) = self.generations.values().find(is_stale).cloned() else {
            return Ok(None);
        };
        let textures = self.upload(&bakery, former.as_ref(), share, uploader)?;
        textures
            .atlas
            .layout
            .warnings()
            .iter()
            .for_each(|warning| self.blocks.warnings().push(warning));
        self.generations.insert(bakery.generation, (bakery, Some(textures.clone())));
        self.claim(0);
        Ok(Some(textures))
    }

    fn upload(
        &self,
        bakery: &Bakery,
        former: Option<&AssetTextures>,
        share: Option<u64>,
        uploader: &mut Uploader,
    ) -> Result<AssetTextures> {
        let _span = tracing::debug_span!("upload assets").entered();
        let (gpu, assets) = (&self.gpu, bakery.assets());
        let version = assets.version;
        let atlas = match former
            .filter(|former| (former.version.sprites, former.share) == (version.sprites, share))
        {
            Some(former) => former.atlas.clone(),
            None => {
                let layout = AtlasTextures::arrange(&assets.sprites, share, gpu)?;
                self.claim(
                    layout.bytes() * uploader.pool().copies_in_flight()
                        + size_of_val(assets.templates.as_slice()) as u64,
                );
                let former = former.map(|former| &*former.atlas);
                Arc::new(AtlasTextures::new(layout, former, Category::Atlas, gpu, uploader)?)
            }
        };
        let templates = match former.filter(|former| former.version.templates == version.templates)
        {
            Some(former) => former.templates.clone(),
            None => {
                let corners = bytemuck::cast_slice(assets.templates.as_slice());
                Arc::new(Table::new(
                    gpu,
                    Category::TerrainTables,
                    "voxlean templates",
                    corners,
                    uploader,
                )?)
            }
        };
        let ram_bytes = assets.sprites.ram_bytes() + templates.0.charge.used();
        Ok(AssetTextures {
            generation: bakery.generation,
            version,
            share,
            atlas,
            templates,
            ram_bytes,
        })
    }

    /// Keeps room for what there is, and for the larger of its replacement and `coming` bytes.
    fn claim(&self, coming: u64) {
        let textures = self.generations.values().filter_map(|(_, textures)| textures.as_ref());
        let parts =
            textures.flat_map(|own| [&own.atlas.pages, &own.atlas.sprites.0, &own.templates.0]);
        let held: u64 = parts.map(|texture| texture.charge.reserved()).sum();
        self.gpu.ledger.claim(Claimant::Workers, self.staging_bytes + held + held.max(coming));
    }
}
