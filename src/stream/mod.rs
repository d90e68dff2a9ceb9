//! What to load, mesh, upload and evict next, and the workers that do it.
//!
//! The render thread leaves [`orders`] and picks up [`Message`]s. Each worker takes a job from the
//! [`plan`], meshes it, and hands the result to the [`dispatch`], which batches all workers' uploads.

mod assets;
mod dispatch;
mod focus;
mod geometry;
mod handle;
mod message;
mod orders;
mod plan;
mod repacking;
mod stack;
mod thrift;
mod worker;

pub(crate) use assets::AssetTextures;
pub use focus::Reach;
pub(crate) use focus::{Eye, Focus};
pub(crate) use geometry::{ChunkMesh, GpuPart, Placement};
pub use geometry::{Geometry, TerrainStats};
pub use handle::Progress;
pub(crate) use handle::{LEAST_STAGING_BYTES, Setup, Stream};
pub(crate) use message::{BatchNumber, Message, Update};
pub(crate) use orders::{Retired, Sequence};
