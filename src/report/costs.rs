//! The things in a scene, each with the video memory that it takes.

/// The meshes of one level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LevelCost {
    /// The width of its cells in blocks: 1 at full detail.
    pub cell: u32,
    /// Those that have anything to draw.
    pub chunks: u64,
    /// After merging.
    pub quads: u64,
    /// With their tables.
    pub used_bytes: u64,
    /// How far out it is drawn, in blocks.
    pub reach: u32,
}

/// The meshes of one chunk of 32³ blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ChunkCost {
    /// Its lowest block.
    pub min: [i32; 3],
    /// After merging.
    pub quads: u64,
    /// With their tables.
    pub bytes: u64,
}

/// The meshes above one square of 32×32 blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SquareCost {
    /// The X and Z of its lowest block.
    pub min: [i32; 2],
    /// Of all its chunks.
    pub bytes: u64,
}

/// The meshes of one square of 32×32 coarse cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NodeCost {
    /// The X and Z of its lowest block.
    pub min: [i32; 2],
    /// The width of its cells in blocks.
    pub cell: u32,
    /// Of all its chunks.
    pub bytes: u64,
}

/// One kind of block's share of the meshes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BlockCost {
    /// Namespaced, and the same for all its states.
    pub name: String,
    /// After merging.
    pub quads: u64,
    /// See [`Renderer::block_costs`](crate::Renderer::block_costs).
    pub bytes: u64,
}

/// One sprite of the block atlas.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpriteCost {
    /// The path of the resource pack that it is from, if any.
    pub pack: Option<String>,
    /// Its path within that pack, or else its own path or what it is.
    pub file: String,
    /// The width and height that are stored, after trimming and any reduction.
    pub size: [u32; 2],
    /// The distinct frames.
    pub frames: u64,
    /// With all frames and mip levels.
    pub bytes: u64,
    /// What its file holds, if it is from a pack and the report was saved with that.
    #[cfg_attr(feature = "reports", serde(default, skip_serializing_if = "Option::is_none"))]
    pub image: Option<SpriteImage>,
}

/// The file that a pack's sprite was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpriteImage {
    /// Of one frame, in the file's texels.
    pub width: u32,
    /// How many of those make one stored texel, along each axis.
    pub reduction: u32,
    /// If it is a column of three or more squares that no `.mcmeta` cuts into frames.
    pub strip: Option<Strip>,
}

/// An animation that lacks its `.mcmeta`, and so is drawn as one tall picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Strip {
    /// The squares that it has.
    pub frames: u32,
    /// Those that would be stored if it were cut.
    pub distinct_frames: u32,
}

/// What all entities of one model share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ModelCost {
    /// As it was given to [`Model::new`](crate::Model::new).
    pub name: String,
    /// The entities that use it.
    pub entities: u64,
    /// Its vertices and indices.
    pub mesh_bytes: u64,
    /// Its skins. One that two models have in common counts for both.
    pub skin_bytes: u64,
    /// Its baked clips.
    pub clip_bytes: u64,
}

impl ModelCost {
    /// Its mesh, skins and clips.
    pub fn bytes(&self) -> u64 {
        self.mesh_bytes.saturating_add(self.skin_bytes).saturating_add(self.clip_bytes)
    }
}
