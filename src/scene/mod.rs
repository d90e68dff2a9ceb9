//! The terrain that is on the GPU, as snapshots that never change, and what a camera can see of it.

mod beam;
mod draw_table;
mod frustum;
mod meshes;
mod snapshot;
mod stack_record;
mod visibility;

pub(crate) use draw_table::{Batch, DrawTable, MAX_CLUSTER_QUADS};
pub(crate) use frustum::{Frustum, Rays};
pub use meshes::TerrainStats;
pub(crate) use meshes::{ChunkMesh, MeshPart, Placement, Sequence};
pub(crate) use snapshot::{Bounds, Scene, Update};
pub(crate) use stack_record::stack_record;
pub(crate) use visibility::{Occlusion, Viewpoint, VisibleChunk};
