//! A packed scene as `shaders/cull.wgsl` reads it: a record for each node, and a directory of those.
//!
//! ```text
//! directory | for each node: its address, the number of its first chunk |
//!           | for each batch: its first cluster, its capacity, is translucent |
//! node      | x | z | 31..24: level | 23..0: chunks | each chunk, by rising height | each chunk's parts |
//! chunk     | y | where its parts start in the node | 31: is dark | 30..16: KiB | 15..0: parts | two words for each side |
//! side      | for each of 7 rooms, a byte of the neighbour's rooms that it opens on |
//!           | 7: is buried | 6..0: the rooms that open on this side at all |
//! part      | 31..16: spans | 15..0: batch | the address of its origin | 23..16: the bits of a record | each span |
//! span      | 31..24: rooms | 18..16: group | 15..0: quads |
//! ```
//!
//! To a side, air is one room that is open all over. Positions are in chunks of full detail. A coarse
//! chunk has no words for its sides, and a skirt that is hidden is in no room.

use std::sync::Arc;

use crate::{
    Stage,
    block::Generation,
    gpu::{Buffer, Page},
};

/// The most quads in a cluster; the shader has the same number.
pub(crate) const MAX_CLUSTER_QUADS: u32 = 128;

/// The parts of one stage that lie in one page. All that is visible of them is one draw.
#[derive(Clone)]
pub(crate) struct Batch {
    /// As the table has it.
    pub number: u32,
    pub stage: Stage,
    pub generation: Generation,
    pub page: Arc<Page>,
    /// Its share of a view's list of clusters, which holds all its quads at the largest size.
    pub clusters: std::ops::Range<u32>,
}

pub(crate) struct DrawTable {
    pub buffer: Arc<Buffer>,
    /// In words.
    pub directory: u32,
    pub nodes: u32,
    pub chunks: u32,
    /// In drawing order.
    pub batches: Vec<Batch>,
    /// One more than the highest number of a batch.
    pub batch_numbers: u32,
    /// Of all batches together.
    pub clusters: u32,
}
