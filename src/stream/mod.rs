//! What to load, mesh, upload and evict next, and the workers that do it.
//!
//! The render thread leaves [`orders`] and picks up [`Message`]s. Each worker takes a job from the
//! [`plan`], meshes it, and hands the result to the [`dispatch`], which batches all workers' uploads.

mod assets;
mod dispatch;
mod geometry;
mod handle;
mod orders;
mod plan;

mod worker;

pub(crate) use assets::AssetTextures;
pub(crate) use dispatch::{Message, StackUpdate};
pub(crate) use geometry::{ChunkMesh, GpuPart, Placement};
pub use geometry::{Geometry, TerrainStats};
pub use handle::Progress;
pub(crate) use handle::{Setup, Stream};
pub use orders::Reach;
pub(crate) use orders::{Focus, Sequence};
