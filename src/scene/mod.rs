//! The terrain that is on the GPU, as snapshots that never change, and what a camera can see of it.

mod frustum;
mod meshes;
mod snapshot;
mod visibility;

pub(crate) use frustum::Frustum;
pub use meshes::TerrainStats;
pub(crate) use meshes::{ChunkMesh, MeshPart, Placement, Sequence};
pub(crate) use snapshot::{Scene, Update};
pub(crate) use visibility::{Occlusion, Viewpoint, VisibleChunk};
