//! What the workers tell the render thread.

use super::{AssetTextures, ChunkMesh, Sequence};
use crate::{ChunkPos, Error, block::Generation, gpu::Move, world::StackPos};

/// Numbers the batches of updates, so that workers know when what one replaced has been freed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchNumber(pub(super) u64);

pub(crate) enum Message {
    Commands(wgpu::CommandBuffer),
    Assets(AssetTextures),
    /// To be applied in one frame.
    Updates(BatchNumber, Vec<Update>),
    /// All orders up to this one are carried out, and no mesh is older than this generation.
    Settled(Sequence, Generation),
    Failed(Error),
}

pub(crate) enum Update {
    Meshed {
        stack: StackPos,
        /// Whether the chunks that are not listed are air.
        is_complete: bool,
        /// By height.
        chunks: Vec<(i32, ChunkMesh)>,
        /// The last orders that the meshes take into account.
        sequence: Sequence,
    },
    Evicted(StackPos),
    /// The chunk is hidden, and gives up its quads until a view sees it.
    Hollowed(ChunkPos),
    Moved(Move),
    /// The budget ends the terrain at this distance, or with `None` it no longer does.
    Horizon(Option<u32>),
}

impl Update {
    pub(super) fn stack(&self) -> Option<StackPos> {
        match self {
            Self::Meshed { stack, .. } | Self::Evicted(stack) => Some(*stack),
            Self::Hollowed(chunk) | Self::Moved(Move { chunk, .. }) => Some(chunk.stack()),
            Self::Horizon(_) => None,
        }
    }
}
