//! What a worker is asked for, and the plain data that it answers with.

use std::sync::Arc;

use glam::IVec3;

use super::queue::Heights;
use crate::{
    ChunkPos,
    block::Bakery,
    mesh::{EncodedPart, Ordering, Rooms, TranslucentQuads, WaterLevel},
    scene::Sequence,
    world::{CHUNK_SIZE, Node, Reduction},
};

/// Within this many chunks of the eye's, translucent quads follow each of its steps.
pub(super) const SORTED_CHUNKS: i32 = 2;

/// The block that a chunk's translucent quads are ordered for: the eye's own or, from further away,
/// the middle of the eye's chunk.
pub(super) fn sorting_eye(chunk: ChunkPos, eye: IVec3) -> IVec3 {
    let home = ChunkPos::containing(eye.into());
    match (chunk.0 - home.0).abs().max_element() {
        ..=SORTED_CHUNKS => eye,
        _ => IVec3::from(home.min_block()) + CHUNK_SIZE / 2,
    }
}

/// The chunks of a node that need meshing.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Work {
    pub everything: bool,
    pub heights: Heights,
}

impl Work {
    pub const EVERYTHING: Self = Self { everything: true, heights: Heights::new() };

    pub fn is_empty(&self) -> bool {
        !self.everything && self.heights.is_empty()
    }

    pub fn includes(&self, y: i32) -> bool {
        self.everything || self.heights.contains(&y)
    }
}

/// Numbers the jobs, so that the result of one that was called off is known for that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ticket(pub u64);

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Job {
    pub node: Node,
    pub ticket: Ticket,
    pub is_edit: bool,
    /// Whether a coarse node is declined if columns would have to be read for it.
    pub is_draft: bool,
    /// Whether a stack may meet coarse nodes.
    pub needs_skirts: bool,
    pub work: Work,
    /// Of a coarse node, once it has been begun.
    #[cfg_attr(feature = "workers", serde(skip))]
    pub reduction: Option<Reduction>,
    /// The chunks that only need their translucent quads sorted, by height.
    pub sorts: Vec<(i32, TranslucentQuads)>,
    #[cfg_attr(feature = "workers", serde(with = "crate::transfer::vector"))]
    pub eye: IVec3,
    #[cfg_attr(feature = "workers", serde(skip))]
    pub sequence: Sequence,
}

/// Translucent quads that are in order only for some eyes.
#[derive(Clone)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Translucency {
    pub quads: TranslucentQuads,
    pub ordering: Ordering,
}

#[derive(Default)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct BuiltChunk {
    pub y: i32,
    pub faces: u32,
    pub rooms: Rooms,
    pub parts: Vec<EncodedPart>,
    pub is_dark: bool,
    pub water: WaterLevel,
    pub translucency: Option<Translucency>,
    #[cfg_attr(feature = "workers", serde(skip))]
    pub bakery: Arc<Bakery>,
}

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SortedChunk {
    pub y: i32,
    pub parts: Vec<EncodedPart>,
    pub ordering: Ordering,
}

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct BuiltNode {
    pub job: Job,
    /// Whether the chunks that are not listed are air.
    pub is_complete: bool,
    pub chunks: Vec<BuiltChunk>,
    pub sorted: Vec<SortedChunk>,
}

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Outcome {
    Built(BuiltNode),
    /// The source has to be asked again later.
    NotYet(Job),
    /// It is a long one, and lets more urgent jobs pass.
    Paused(Job),
    Declined(Job),
}

impl Outcome {
    pub fn job(&self) -> &Job {
        let (Self::Built(BuiltNode { job, .. })
        | Self::NotYet(job)
        | Self::Paused(job)
        | Self::Declined(job)) = self;
        job
    }

    #[cfg(feature = "workers")]
    pub fn job_mut(&mut self) -> &mut Job {
        let (Self::Built(BuiltNode { job, .. })
        | Self::NotYet(job)
        | Self::Paused(job)
        | Self::Declined(job)) = self;
        job
    }
}
