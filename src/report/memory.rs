//! Where the video memory goes.

use super::{
    BlockCost, Change, ChunkCost, Comparison, Flight, LevelCost, ModelCost, NodeCost, PageMap, Row,
    Settings, SpriteCost, SquareCost, Verdict,
};
use crate::{Geometry, Reduction, TerrainStats, Usage};

/// All the video memory that one renderer holds. Printing it gives a table.
///
/// [`Renderer::memory`](crate::Renderer::memory) gives the totals, up to
/// [`entity_stats`](Self::entity_stats). [`Renderer::profile`](crate::Renderer::profile) adds the
/// details, up to [`models`](Self::models). The rest is the host's to fill in.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MemoryReport {
    /// The encoding in use.
    pub geometry: Geometry,
    /// Meshes with their tables, the shared quad indices, block shapes and each view's draws.
    pub terrain: Usage,
    /// Sprites with their mip levels, and the table that locates them.
    pub atlas: Usage,
    /// Entities' models, skins, clips and records.
    pub entities: Usage,
    /// Shadow maps. None at [`Quality::Low`](crate::Quality::Low).
    #[cfg_attr(feature = "reports", serde(default))]
    pub lighting: Usage,
    /// The mapped buffers that uploads pass through, and each view's constants.
    pub staging: Usage,
    /// The cap on the total: the one that was set, or less once the device has refused an allocation.
    pub budget_bytes: Option<u64>,
    /// The most that was ever reserved in all, however briefly.
    pub peak_reserved_bytes: u64,
    /// The distance in blocks at which the budget ends the terrain, if that is within the reach.
    pub horizon: Option<u32>,
    /// The sprites and skins that have lost their top mip levels.
    pub reduced_sprites: Vec<Reduction>,
    /// The chunk meshes that have been uploaded for this world so far.
    pub chunks_uploaded: u64,
    /// What the terrain consists of.
    pub terrain_stats: TerrainStats,
    /// What the entities consist of.
    pub entity_stats: EntityStats,

    /// The GPU and its backend.
    pub adapter: String,
    /// `None` in a report that was saved without them.
    #[cfg_attr(feature = "reports", serde(default))]
    pub settings: Option<Settings>,
    /// What the views draw.
    pub frame: FrameStats,
    /// What wgpu reports for the whole device, on Vulkan and DX12.
    pub allocator: Option<AllocatorStats>,
    /// Video memory as a tree: `terrain`, `atlas`, `entities`, `staging` and any `lighting`. The
    /// host can add its own.
    pub rows: Vec<Row>,
    /// Main memory as a tree: `blocks`, `light`, `meshes in flight`, `assets` and `entities`. The
    /// host can add its own.
    pub ram: Vec<Row>,
    /// Each level of detail that has meshes, the finest first. None in a report that was saved without them.
    #[cfg_attr(feature = "reports", serde(default))]
    pub levels: Vec<LevelCost>,
    /// Each arena page that anything is drawn from, the oldest first.
    pub pages: Vec<PageMap>,
    /// Each square of 32×32 blocks that has meshes of full detail, in rows along X.
    pub heat_map: Vec<SquareCost>,
    /// The same for the coarse levels, the finest first.
    #[cfg_attr(feature = "reports", serde(default))]
    pub coarse_nodes: Vec<NodeCost>,
    /// The twenty heaviest chunks of full detail, the heaviest first.
    pub chunks: Vec<ChunkCost>,
    /// Each resident block sprite, the largest first.
    pub sprites: Vec<SpriteCost>,
    /// Each entity model, the largest first.
    pub models: Vec<ModelCost>,

    /// From [`Renderer::block_costs`](crate::Renderer::block_costs).
    pub block_types: Vec<BlockCost>,
    /// From [`Renderer::compare`](crate::Renderer::compare).
    pub comparisons: Vec<Comparison>,
    /// From a [`FlightLog`](super::FlightLog).
    pub flight: Option<Flight>,
    /// From [`growth_since`](Self::growth_since).
    pub growth: Option<Vec<Change>>,
    /// From [`judge`](Self::judge).
    #[cfg_attr(feature = "reports", serde(default))]
    pub verdict: Option<Verdict>,
    /// What was profiled, such as a level's name, so that a baseline of something else is pointed
    /// out. Reports get shared, so leave folders out of it.
    #[cfg_attr(feature = "reports", serde(default))]
    pub scene: Option<String>,
    /// The buffers that follow a view's size, which are outside the rows: the water's mirror, to
    /// which the host adds the frame's colour and depth.
    pub targets_bytes: u64,
    /// What went wrong while the scene was loaded.
    pub warnings: Vec<String>,
}

/// wgpu's own account of a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct AllocatorStats {
    /// All buffers and textures, whoever made them.
    pub allocated_bytes: u64,
    /// The blocks that those are cut from.
    pub reserved_bytes: u64,
    /// The buffers and textures that carry a label of voxlean's: the allocator's figure for
    /// [`MemoryReport::total`], if the device has one renderer.
    pub labelled_bytes: u64,
}

/// What a world's entities consist of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntityStats {
    /// The entities, in view or not.
    pub count: u64,
    /// The models that they share.
    pub models: u64,
    /// Their records, with their poses, fades and tints.
    pub instance_bytes: u64,
}

/// What one view draws, or all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls, of which a multi-draw is one; those of entities and the sky included.
    pub draws: u64,
    /// The same for a device without multi-draws, which makes a call for each of their commands.
    /// It is 0 in a report that was saved without it.
    #[cfg_attr(feature = "reports", serde(default))]
    pub calls: u64,
    /// Terrain quads that are left after culling. Where the GPU culls, it rounds each run of them up
    /// to whole clusters, which is not counted.
    pub quads_drawn: u64,
    /// The draw calls of entities: one for each model in view, and another if it has a translucent skin.
    pub entity_draws: u64,
}

impl FrameStats {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            draws: self.draws + other.draws,
            calls: self.calls + other.calls,
            quads_drawn: self.quads_drawn + other.quads_drawn,
            entity_draws: self.entity_draws + other.entity_draws,
        }
    }
}

impl MemoryReport {
    /// The sum of the renderer's categories, without the host's rows.
    pub fn total(&self) -> Usage {
        self.terrain + self.atlas + self.entities + self.lighting + self.staging
    }

    /// [`rows`](Self::rows), or for a report without details one for each category.
    pub fn video_rows(&self) -> Vec<Row> {
        if !self.rows.is_empty() {
            return self.rows.clone();
        }
        let Self { terrain, atlas, entities, staging, lighting, .. } = *self;
        let always =
            [("terrain", terrain), ("atlas", atlas), ("entities", entities), ("staging", staging)];
        let all = always
            .into_iter()
            .chain((lighting.reserved_bytes > 0).then_some(("lighting", lighting)));
        all.map(|(name, usage)| Row::new(name, usage)).collect()
    }

    /// What the host has added to [`rows`](Self::rows).
    pub fn host(&self) -> Usage {
        let (all, own) = (Row::sum(&self.rows), self.total());
        Usage::new(
            all.used_bytes.saturating_sub(own.used_bytes),
            all.reserved_bytes.saturating_sub(own.reserved_bytes),
        )
    }

    /// Whether it is from [`Blocks::profile`](crate::Blocks::profile), and so of no renderer.
    pub fn is_of_sprites_alone(&self) -> bool {
        self.adapter.is_empty() && !self.sprites.is_empty()
    }

    /// Of a renderer that holds nothing. This allocates nothing.
    pub(crate) fn empty(geometry: Geometry) -> Self {
        Self {
            geometry,
            terrain: Usage::default(),
            atlas: Usage::default(),
            entities: Usage::default(),
            lighting: Usage::default(),
            staging: Usage::default(),
            budget_bytes: None,
            peak_reserved_bytes: 0,
            horizon: None,
            reduced_sprites: Vec::new(),
            chunks_uploaded: 0,
            terrain_stats: TerrainStats::default(),
            entity_stats: EntityStats::default(),
            adapter: String::new(),
            settings: None,
            frame: FrameStats::default(),
            allocator: None,
            rows: Vec::new(),
            ram: Vec::new(),
            levels: Vec::new(),
            pages: Vec::new(),
            heat_map: Vec::new(),
            coarse_nodes: Vec::new(),
            chunks: Vec::new(),
            sprites: Vec::new(),
            models: Vec::new(),
            block_types: Vec::new(),
            comparisons: Vec::new(),
            flight: None,
            growth: None,
            verdict: None,
            scene: None,
            targets_bytes: 0,
            warnings: Vec::new(),
        }
    }
}
