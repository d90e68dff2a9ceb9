//! The details of a renderer's memory. Nothing here runs unless it is asked for.

mod block_costs;
mod costs;
mod pages;
mod remesh;
mod rows;
mod sprites_alone;
mod techniques;

use glam::Vec3Swizzles;

use super::Renderer;
use crate::{
    AllocatorStats, Atlas, BlockCost, Comparison, FrameStats, Geometry, MemoryReport, Reach,
    Result, Settings, World, gpu::LABEL_PREFIX, scene::Scene,
};

impl Renderer {
    /// [`memory`](Self::memory) with its details. It visits every mesh and section, so call it about
    /// once a second at most. `world` is the one that was last given to [`prepare`](Self::prepare).
    ///
    /// ```no_run
    /// # use voxlean::*;
    /// # fn host(renderer: &Renderer, world: &World) -> Result<()> {
    /// let mut report = renderer.profile(world);
    /// report.rows.push(Row::new("shadow map", Usage::full(16 << 20)));
    /// report.block_types = renderer.block_costs(world)?;
    /// println!("{report}");
    /// # Ok(())
    /// # }
    /// ```
    pub fn profile(&self, world: &World) -> MemoryReport {
        let _span = tracing::debug_span!("profile").entered();
        let (no_scene, info) = (Scene::default(), self.gpu.device.adapter_info());
        let scene = self.scene().unwrap_or(&no_scene);
        let rows = rows::video(&self.gpu, scene);
        // The workers go on meanwhile, so the totals are taken from the same reading as the rows.
        let [terrain, atlas, entities, staging, lighting] = rows.each_ref().map(|row| row.usage);
        let frames = self.views.values().map(|view| view.stats(scene));
        let eyes = Vec::from_iter(self.views.values().map(|view| view.camera.block().xz()));
        let distance = self.session.as_ref().map_or(0, |session| session.distance as u32);
        MemoryReport {
            terrain,
            atlas,
            entities,
            staging,
            lighting,
            adapter: format!("{} ({:?})", info.name, info.backend),
            settings: Some(self.settings()),
            frame: frames.fold(FrameStats::default(), FrameStats::plus),
            allocator: self.gpu.device.generate_allocator_report().map(allocator_stats),
            rows: rows
                .into_iter()
                .filter(|row| row.name != "lighting" || lighting.reserved_bytes > 0)
                .collect(),
            ram: rows::ram(world, self.session.as_ref()),
            levels: costs::levels(scene, &eyes, distance),
            pages: pages::maps(scene, self.crowd()),
            heat_map: costs::squares(scene),
            coarse_nodes: costs::coarse_nodes(scene),
            chunks: costs::chunks(scene),
            sprites: costs::sprites(self.atlases(), world.blocks()),
            models: self.crowd().map(|crowd| costs::models(crowd, world)).unwrap_or_default(),
            ..self.memory()
        }
    }

    /// The block sprites as they lie in video memory; `None` until a mesh needs any. The few that
    /// came after a large atlas was packed lie apart from it.
    pub fn atlas(&self) -> Option<&Atlas> {
        self.atlases().next()
    }

    /// What each kind of block adds to the meshes of full detail, the costliest first.
    ///
    /// A quad belongs to the block in its cell, and a merged one to that in its lowest. The bytes
    /// of each stage of a chunk, tables included, are shared equally among that stage's quads.
    ///
    /// Meshes do not record their blocks, so this meshes every resident chunk again, on
    /// [`Options::workers`](crate::Options::workers) threads, and returns when that is done.
    ///
    /// # Errors
    /// If the source cannot supply a column that has left memory.
    pub fn block_costs(&self, world: &World) -> Result<Vec<BlockCost>> {
        let _span = tracing::debug_span!("block costs").entered();
        let costs = |scene| block_costs::of(scene, world, self.options.workers);
        self.scene().map_or(Ok(Vec::new()), costs)
    }

    /// What the terrain of full detail, sprites and entities would take without each technique.
    ///
    /// This meshes every resident chunk twice, as [`block_costs`](Self::block_costs) does once, and
    /// reads every block texture of the packs.
    ///
    /// # Errors
    /// If the source cannot supply a column that has left memory.
    pub fn compare(&self, world: &World) -> Result<Vec<Comparison>> {
        let _span = tracing::debug_span!("compare").entered();
        let memory = self.memory();
        let terrain = self
            .scene()
            .filter(|scene| scene.detailed_meshes().next().is_some())
            .map(|scene| techniques::terrain(scene, world, memory.geometry, self.options.workers));
        let atlas =
            self.atlas().map(|_| techniques::atlas(self.atlases().map(Atlas::bytes).sum(), world));
        let crowd = self.crowd().filter(|crowd| crowd.stats.count > 0);
        let entities = crowd.map(|crowd| Ok(techniques::entities(crowd, world, memory.entities)));
        [terrain, atlas, entities].into_iter().flatten().collect()
    }

    fn settings(&self) -> Settings {
        let options = &self.options;
        let loading =
            Vec::from_iter(self.views.values().filter(|view| view.target.color.is_some()));
        let has_storage = self.gpu.device.limits().max_storage_buffers_per_shader_stage > 0;
        Settings {
            distance: match options.reach {
                Reach::Distance(blocks) => Some(blocks),
                Reach::Whole => None,
            },
            detail: options.detail_radius(),
            eye: match loading[..] {
                [only] => Some(only.camera.block().xz().into()),
                _ => None,
            },
            is_zoomed: loading.iter().any(|view| view.camera.lens(&view.target, 1).is_some()),
            views: self.views.len() as u32,
            // Unless it was asked for, indexed geometry is what the device forced.
            can_pack: self.memory().geometry == Geometry::Packed
                || (options.geometry.is_some() && has_storage),
        }
    }

    fn scene(&self) -> Option<&Scene> {
        self.session.as_ref().map(|session| &*session.resident.scene)
    }

    fn atlases(&self) -> impl Iterator<Item = &Atlas> {
        let newest =
            self.session.as_ref().and_then(|session| session.resident.assets().next_back());
        newest.into_iter().flat_map(|assets| assets.atlas.layouts())
    }
}

fn allocator_stats(report: wgpu::AllocatorReport) -> AllocatorStats {
    let labelled = report.allocations.iter().filter(|each| each.name.starts_with(LABEL_PREFIX));
    AllocatorStats {
        allocated_bytes: report.total_allocated_bytes,
        reserved_bytes: report.total_reserved_bytes,
        labelled_bytes: labelled.map(|each| each.size).sum(),
    }
}
