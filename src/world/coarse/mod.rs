//! Terrain at the coarse levels of detail.
//!
//! A source's [`Survey`], or one that is taken of its columns, becomes the [`Cells`] of a node, and
//! four nodes become their parent. Cells name blocks and no colours, so they outlast a change of pack.

mod cells;
mod downsample;
mod memory_cache;
mod pillar_runs;
mod revision;
mod sampling;
mod survey;

pub(crate) use cells::{Cells, Run, SIDE};
pub(super) use downsample::downsample_survey;
pub(crate) use downsample::{downsample_children, downsample_columns};
pub(super) use memory_cache::MemoryCache;
pub use revision::Revision;
pub(crate) use revision::{CellStore, StoreKey};
pub(crate) use survey::Prepared;
pub use survey::{Pillar, Survey};
