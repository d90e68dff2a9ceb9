//! A world's entities in video memory: one mesh for each model, the skins' atlas, clips and records.

use rustc_hash::FxHashMap;

use super::{EntityStats, layouts::Layouts, mirror::Mirror};
use crate::{
    Entities, ModelId, Result,
    entity::ModelMesh,
    gpu::{Allocation, Arena, AtlasTextures, Category, Gpu, Uploader},
};

const VERTEX_PAGE_BYTES: u64 = 64 << 10;
const INDEX_PAGE_BYTES: u64 = 16 << 10;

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
    skins: AtlasTextures,
    /// The revision of the sprites that `skins` holds.
    skins_revision: u64,
    clips: Mirror,
    pub records: Mirror,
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

    fn new(
        entities: &Entities,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let arena =
            |label, usage, bytes| Arena::new(gpu, Category::Entities, label, usage, bytes, None);
        let library = &entities.library;
        let skins = AtlasTextures::new(&library.sprites, None, Category::Entities, gpu, uploader)?;
        let clips = Mirror::new(gpu, "voxlean clips", &library.clips)?;
        Ok(Self {
            vertices: arena(
                "voxlean model vertices",
                wgpu::BufferUsages::VERTEX,
                VERTEX_PAGE_BYTES,
            ),
            indices: arena("voxlean model indices", wgpu::BufferUsages::INDEX, INDEX_PAGE_BYTES),
            models: FxHashMap::default(),
            skins_revision: library.sprites.revision(),
            records: Mirror::new(gpu, "voxlean entities", &entities.groups.records)?,
            assets: layouts.bind_assets(gpu, &skins, &clips.table),
            bound: [&skins.pages, &clips.table.0].map(|texture| texture.raw.clone()),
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
        if self.skins_revision != library.sprites.revision() {
            self.skins = AtlasTextures::new(
                &library.sprites,
                Some(&self.skins),
                Category::Entities,
                gpu,
                uploader,
            )?;
            self.skins_revision = library.sprites.revision();
        }
        self.clips.follow(&library.clips, gpu, uploader)?;
        self.clips.table.set_used(library.clips.texels().len());
        let textures = [&self.skins.pages.raw, &self.clips.table.0.raw];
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
            vertices: self.vertices.store(bytemuck::cast_slice(&mesh.vertices), uploader)?,
            indices: self.indices.store(indices, uploader)?,
            index_format,
            index_count: mesh.indices.len() as u32,
        })
    }

    /// One for each skin that had to be scaled down.
    pub fn warnings(&self) -> &[crate::Warning] {
        self.skins.layout.warnings()
    }
}
