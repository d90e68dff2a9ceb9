//! What to load, mesh, upload and evict next, and the threads that do it.
//!
//! The render thread sends orders through a [`Stream`], and picks up [`Message`]s. Between the two,
//! the [`streamer`] asks the [`scheduler`] for jobs, hands them to the [`worker`]s, and gives the
//! bytes that they return to the [`upload_stage`], which alone knows the GPU.

mod arenas;
mod assets;
mod budget;
mod budget_fit;
mod builder;
mod detail_fit;
mod focus;
mod handle;
mod job;
mod lens;
mod message;
mod node_state;
mod nodes;
mod priority;
mod progress;
mod quadtree;
#[cfg(test)]
mod quadtree_tests;
mod queue;
#[cfg(feature = "workers")]
mod remote;
mod repacking;
mod scheduler;
#[cfg(test)]
mod scheduler_tests;
mod streamer;
mod table_writer;
mod unloading;
mod upload_stage;
mod worker;

pub(crate) use assets::AssetTextures;
pub use focus::Reach;
pub(crate) use focus::{Eye, Focus};
pub(crate) use handle::{LEAST_STAGING_BYTES, Stream, Threading};
pub(crate) use lens::{Lens, MAX_DETAIL};
pub(crate) use message::{Message, Orders};
pub use progress::Progress;
#[cfg(feature = "workers")]
pub(crate) use remote::Ports;
#[cfg(all(feature = "workers", target_family = "wasm"))]
pub use remote::WebWorker;
#[cfg(feature = "workers")]
pub use remote::{Port, RemoteWorker, WorkerState};
pub(crate) use upload_stage::Storage;
