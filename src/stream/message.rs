//! What passes between the render thread, the streaming thread and the workers.

use std::sync::{
    Arc,
    atomic::{AtomicU32, AtomicU64},
};

use super::{assets::AssetTextures, focus::Focus, job::Outcome};
use crate::{
    Error,
    block::Generation,
    scene::{Scene, Sequence, Viewpoint},
    world::Changes,
};

/// What the render thread wants.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Orders {
    pub focus: Focus,
    /// The cameras whose view the budget must keep whole. None without a budget.
    pub viewpoints: Vec<Viewpoint>,
    /// The budget, and roughly what meshes get of it. The streamer reads both from the ledger;
    /// they are here so that a change wakes it.
    pub memory: (Option<u64>, u64),
}

/// To the streaming thread.
pub(super) enum Event {
    Ordered(Sequence, Orders, Changes),
    /// Frames have moved on from this scene to the next. It comes back so that they free nothing.
    Retired(Arc<Scene>),
    Finished(Outcome),
    Failed(Error),
    Stop,
}

/// To the render thread, in an order that is safe to apply: first the copies, then the assets,
/// then the scene that needs both.
pub(crate) enum Message {
    Commands(wgpu::CommandBuffer),
    Assets(AssetTextures),
    Scene(Arc<Scene>),
    /// All orders up to this one are carried out, and no mesh is older than this generation.
    Settled(Sequence, Generation),
    Failed(Error),
}

/// Figures that the render thread reads whenever it likes.
#[derive(Default)]
pub(super) struct Counters {
    pub pending: AtomicU32,
    pub total: AtomicU32,
    /// The sum of the workers' own.
    pub scratch_bytes: AtomicU64,
}
