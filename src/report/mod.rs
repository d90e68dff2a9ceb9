//! The memory report: plain data, which needs no device to be read, compared or printed.

mod balance;
mod comparison;
mod costs;
mod flight;
mod growth;
mod memory;
mod page_map;
mod row;
mod text;

pub use balance::{AllocatorStats, Balance};
pub use comparison::{Basis, Comparison, Technique};
pub use costs::{BlockCost, ChunkCost, ModelCost, SpriteCost, SquareCost};
pub use flight::{Flight, FlightLog, Moment, Percentiles};
pub use growth::Change;
pub use memory::{EntityStats, FrameStats, MemoryReport};
pub use page_map::{PageMap, PageRange};
pub use row::Row;
