//! Workers that share no memory with the renderer, such as a browser's. Each has a replica of the
//! world, and only messages pass through its [`Port`].
//!
//! On the renderer's side, the [`dispatcher`] deals jobs out to a [`link`] for each worker. On the
//! other, a [`RemoteWorker`] runs them on its [`replica`], with the builder that threads use too.

mod assets;
mod columns;
mod dispatcher;
mod link;
mod port;
mod protocol;
mod recent;
mod replica;
#[cfg(target_family = "wasm")]
mod web;
mod worker;

pub(super) use dispatcher::Dispatcher;
pub use port::Port;
pub(crate) use port::Ports;
#[cfg(target_family = "wasm")]
pub use web::WebWorker;
pub use worker::{RemoteWorker, WorkerState};
