//! A world's entities in video memory: one mesh for each model, the skins' atlas, clips and records.

use rustc_hash::FxHashMap;

use super::{layouts::Layouts, sheet_texture::SheetTexture};
use crate::{
    Atlas, Entities, EntityStats, ModelId, Result,
    entity::ModelMesh,
    gpu::{
        Allocation, Arena, ArenaLayout, AtlasPages, AtlasTextures, Category, Gpu, PageKind,
        Uploader,
    },
};

const VERTEX_PAGE_WORDS: u64 = 16 << 10;
const INDEX_PAGE_WORDS: u64 = 4 << 10;
/// Skins may take one part in this many of the budget.
const SKIN_PARTS: u64 = 16;

pub(super) struct GpuModel {
    pub vertices: Allocation,
    pub indices: Allocation,
    pub index_format: wgpu::IndexFormat,
    pub index_count: u32,
}

pub(super) struct Crowd {
    vertices: Arena,
    indices: Arena,
    /// Those that have any face.
    pub models: FxHashMap<ModelId, GpuModel>,
    pub skins: AtlasTextures,
    /// The revision of the sprites, and the budget.
    skins_made_for: (u64, Option<u64>),
    clips: SheetTexture,
    pub records: SheetTexture,
    pub assets: wgpu::BindGroup,
    /// What `assets` names, of the textures that may be replaced.
    bound: [wgpu::Texture; 2],
    pub stats: EntityStats,
}

impl Crowd {
    /// Brings `slot` up to date with `entities`. A world without models takes no memory.
    pub fn follow(
        slot: &mut Option<Self>,
        entities: &Entities,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        if entities.library.models().len() == 0 {
            *slot = None;
            return Ok(());
        }
        let crowd = match slot {
            Some(crowd) => crowd,
            None => slot.insert(Self::new(entities, layouts, gpu, uploader)?),
        };
        crowd.follow_library(entities, layouts, gpu, uploader)?;
        crowd.records.follow(&entities.groups.records, gpu, uploader)?;
        crowd.stats = EntityStats {
            count: entities.len() as u64,
            models: entities.library.models().len() as u64,
            instance_bytes: entities.instance_bytes(),
        };
        crowd.records.table.0.charge.set_used(crowd.stats.instance_bytes);
        Ok(())
    }

    /// How much the tables of clips and records are about to grow.
    pub fn coming_bytes(crowd: Option<&Self>, entities: &Entities) -> u64 {
        SheetTexture::growth(crowd.map(|crowd| &crowd.clips), &entities.library.clips)
            + SheetTexture::growth(crowd.map(|crowd| &crowd.records), &entities.groups.records)
    }

    fn new(
        entities: &Entities,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let arena = |label, usage, page_units| {
            Arena::new(
                gpu,
                ArenaLayout {
                    category: Category::Entities,
                    label,
                    kind: PageKind::Buffer(usage),
                    unit_bytes: 4,
                    page_units,
                    binding: None,
                },
            )
        };
        let library = &entities.library;
        let skins = upload_skins(entities, None, gpu, uploader)?;
        let clips = SheetTexture::new(gpu, "voxlean clips", &library.clips)?;
        Ok(Self {
            vertices: arena(
                "voxlean model vertices",
                wgpu::BufferUsages::VERTEX,
                VERTEX_PAGE_WORDS,
            ),
            indices: arena("voxlean model indices", wgpu::BufferUsages::INDEX, INDEX_PAGE_WORDS),
            models: FxHashMap::default(),
            skins_made_for: (library.sprites.revision(), gpu.ledger.budget()),
            records: SheetTexture::new(gpu, "voxlean entity records", &entities.groups.records)?,
            assets: layouts.bind_assets(gpu, &skins, &clips.table),
            bound: [&skins.main.texture, &clips.table.0].map(|texture| texture.raw.clone()),
            skins,
            clips,
            stats: EntityStats::default(),
        })
    }

    fn follow_library(
        &mut self,
        entities: &Entities,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let library = &entities.library;
        self.models.retain(|&id, _| library.model(id).is_ok());
        for (id, model) in library.models() {
            if !model.mesh.indices.is_empty() && !self.models.contains_key(&id) {
                let stored = self.store(&model.mesh, uploader)?;
                self.models.insert(id, stored);
            }
        }
        if self.skins_made_for != (library.sprites.revision(), gpu.ledger.budget()) {
            self.skins = upload_skins(entities, Some(&self.skins), gpu, uploader)?;
            self.skins_made_for = (library.sprites.revision(), gpu.ledger.budget());
        }
        self.clips.follow(&library.clips, gpu, uploader)?;
        self.clips.table.set_used(library.clips.texels().len());
        let textures = [&self.skins.main.texture.raw, &self.clips.table.0.raw];
        if textures != self.bound.each_ref() {
            self.bound = textures.map(wgpu::Texture::clone);
            self.assets = layouts.bind_assets(gpu, &self.skins, &self.clips.table);
        }
        Ok(())
    }

    fn store(&mut self, mesh: &ModelMesh, uploader: &mut Uploader) -> Result<GpuModel> {
        // The largest 16-bit index restarts a strip on some backends.
        let short: Option<Vec<u16>> = (mesh.vertices.len() < u16::MAX.into())
            .then(|| mesh.indices.iter().map(|&index| index as u16).collect());
        let (index_format, indices) = match &short {
            Some(short) => (wgpu::IndexFormat::Uint16, bytemuck::cast_slice(short)),
            None => (wgpu::IndexFormat::Uint32, bytemuck::cast_slice(&mesh.indices)),
        };
        Ok(GpuModel {
            vertices: self.vertices.store(bytemuck::cast_slice(&mesh.vertices), None, uploader)?,
            indices: self.indices.store(indices, None, uploader)?,
            index_format,
            index_count: mesh.indices.len() as u32,
        })
    }

    pub fn skins(&self) -> &Atlas {
        &self.skins.main.layout
    }
}

fn upload_skins(
    entities: &Entities,
    former: Option<&AtlasTextures>,
    gpu: &Gpu,
    uploader: &mut Uploader,
) -> Result<AtlasTextures> {
    let share = gpu.ledger.budget().map(|budget| budget / SKIN_PARTS);
    let layout = AtlasPages::arrange(&entities.library.sprites, share, gpu)?;
    AtlasTextures::at_once(layout, former, Category::Entities, gpu, uploader)
}
