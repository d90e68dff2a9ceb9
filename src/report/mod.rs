//! The memory report: plain data, which needs no device to be read, compared or printed.

mod advice;
mod balance;
mod change;
mod comparison;
mod costs;
mod flight;
mod flight_log;
mod glossary;
mod growth;
mod memory;
mod page_map;
mod row;
mod scene_difference;
mod settings;
mod text;
mod verdict;

pub use advice::Advice;
pub(crate) use advice::{MEDIUM_CASCADES, MEDIUM_SIDE};
pub use balance::Balance;
pub use change::Change;
pub use comparison::{Basis, Comparison, Technique};
pub use costs::{
    BlockCost, ChunkCost, LevelCost, ModelCost, NodeCost, SpriteCost, SpriteImage, SquareCost,
    Strip,
};
pub use flight::{Flight, Moment, Percentiles};
pub use flight_log::FlightLog;
pub use memory::{AllocatorStats, EntityStats, FrameStats, MemoryReport};
pub use page_map::{PageMap, PageRange};
pub use row::Row;
pub use settings::Settings;
pub use verdict::{Limit, Verdict};
