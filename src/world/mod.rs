//! Everything about a world that lives on the CPU: its chunks, their light, and where they come from.

mod advance;
mod area;
mod block_grid;
mod cell;
mod changes;
mod coarse;
mod column;
pub(crate) mod crop;
mod edit;
mod generator;
mod handle;
mod hold;
#[cfg(feature = "workers")]
mod lending;
mod light;
mod lighting;
mod loader;
mod node;
mod omissions;
mod placeholders;
mod position;
mod probe;
#[cfg_attr(not(all(feature = "schematics", feature = "vox")), allow(dead_code))]
mod provenance;
mod push;
mod pyramid;
mod query;
mod ram;
mod reduction;
#[cfg(feature = "workers")]
mod replica;
#[cfg(feature = "png")]
mod roof;
mod section;
#[cfg(feature = "saves")]
mod snapshot;
mod source;
mod storage;
mod store;
mod terrain;
mod writing;

pub(crate) use advance::{Advance, LitColumns};
pub(crate) use area::Area;
#[cfg(feature = "minecraft")]
pub(crate) use block_grid::planes_of;
pub(crate) use block_grid::{Plane, rows_of};

#[cfg(any(feature = "published", feature = "saves", feature = "wire"))]
pub(crate) use block_grid::{BlockGrid, Run, Runs};
pub(crate) use changes::Changes;
#[cfg(feature = "cache")]
pub(crate) use coarse::{CellStore, StoreKey};
pub(crate) use coarse::{Cells, Run as CellRun, SIDE as NODE_CELLS};
pub use coarse::{Pillar, Revision, Survey};
#[cfg(feature = "published")]
pub(crate) use coarse::{Prepared, downsample_children, downsample_columns};
pub use column::Column;
pub use edit::Edit;
#[cfg(feature = "wire")]
pub(crate) use edit::sections_of_fill;
pub use generator::Generator;
pub use handle::World;
pub(crate) use hold::Hold;
#[cfg(feature = "workers")]
pub(crate) use lending::Loan;
pub use light::{Light, LightLevels};
pub use loader::ColumnLoader;
pub(crate) use node::{Level, Node, NodeChunk};
pub use omissions::Omissions;
pub(crate) use position::{CHUNK_SIZE, StackPos, points};
pub use position::{ChunkPos, ColumnPos, SectionPos};
pub(crate) use probe::Probe;
#[cfg(feature = "vox")]
pub(crate) use provenance::PaletteSlot;
pub use provenance::Provenance;
pub use query::{Collider, Contact, Hit, Immersion, Matter, Outline, Sweep};
pub use ram::RamReport;
pub(crate) use reduction::{Reduced, Reduction};
#[cfg(feature = "workers")]
pub(crate) use replica::{ColumnVersion, WriteLog};
pub use section::Section;
pub use source::{ChunkRequest, ChunkSource, ChunkWriter, Identity, SourceError, Supply};
pub use storage::ChangedColumn;
pub(crate) use terrain::Terrain;
#[cfg(feature = "saves")]
pub(crate) use {snapshot::TerrainSnapshot, store::Edition};
