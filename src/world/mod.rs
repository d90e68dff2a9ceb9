//! Everything about a world that lives on the CPU: its chunks, their light, and where they come from.

mod area;
mod block_grid;
mod cell;
mod changes;
mod coarse;
mod column;
mod edit;
mod generator;
mod handle;
mod light;
mod lighting;
mod node;
mod omissions;
mod placeholders;
mod position;
mod probe;
mod push;
mod pyramid;
mod ram;
mod ray;
mod reduction;
mod section;
#[cfg(feature = "saves")]
mod snapshot;
mod source;
mod store;
mod terrain;

pub(crate) use area::Area;
pub(crate) use block_grid::{Plane, rows_of};

pub(crate) use changes::Changes;
#[cfg(feature = "cache")]
pub(crate) use coarse::{CellStore, StoreKey};
pub(crate) use coarse::{Cells, Run as CellRun, SIDE as NODE_CELLS};
pub use coarse::{Pillar, Revision, Survey};
pub use column::Column;
pub use edit::Edit;
#[cfg(feature = "wire")]
pub(crate) use edit::sections_of_fill;
pub use generator::Generator;
pub use handle::World;
pub use light::{Light, LightLevels};
pub(crate) use node::{Level, Node, NodeChunk};
pub use omissions::Omissions;
pub(crate) use position::{CHUNK_SIZE, StackPos, points};
pub use position::{ChunkPos, ColumnPos, SectionPos};
pub(crate) use probe::Probe;
pub use ram::RamReport;
pub use ray::Hit;
pub(crate) use reduction::{Reduced, Reduction};
pub use section::Section;
pub(crate) use source::Seed;
pub use source::{ChunkRequest, ChunkSource, ChunkWriter, SourceError, Supply};
pub(crate) use terrain::{Advance, LitColumns, Terrain};
#[cfg(feature = "saves")]
pub(crate) use {
    block_grid::{BlockGrid, Run, Runs},
    snapshot::TerrainSnapshot,
    store::Edition,
};
