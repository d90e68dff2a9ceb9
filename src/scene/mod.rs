//! The terrain that is on the GPU, as snapshots that never change, and what a camera can see of it.

mod beam;
mod draw_table;
mod frustum;
mod meshes;
mod node_record;
mod snapshot;
mod visibility;

pub(crate) use draw_table::{Batch, DrawTable, MAX_CLUSTER_QUADS};
pub(crate) use frustum::{Frustum, Rays};
pub use meshes::TerrainStats;
pub(crate) use meshes::{ChunkMesh, MeshPart, Placement, Sequence};
pub(crate) use node_record::node_record;
pub(crate) use snapshot::{Bounds, Radii, Scene, Update};
pub(crate) use visibility::{Occlusion, Viewpoint, VisibleChunk};
