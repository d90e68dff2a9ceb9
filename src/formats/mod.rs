//! Readers and writers, a module for each format. Nothing else in the library imports them.

#[cfg(any(feature = "published", feature = "reports", feature = "saves"))]
pub(crate) mod atomic_file;
#[cfg(feature = "bedrock")]
pub(crate) mod bedrock;
#[cfg(any(feature = "cache", feature = "published"))]
mod cells_record;
#[cfg(any(feature = "published", feature = "saves", feature = "wire"))]
mod column_record;
#[cfg(any(feature = "minecraft", feature = "packs"))]
#[cfg_attr(not(feature = "packs"), allow(dead_code))]
mod container;
#[cfg(any(feature = "minecraft", feature = "packs"))]
#[cfg_attr(not(feature = "minecraft"), allow(dead_code))]
mod data_pack;
#[cfg(any(feature = "schematics", feature = "vox"))]
mod extract;
// Each feature uses a part of these two.
#[allow(dead_code)]
mod file;
#[allow(dead_code)]
pub(crate) mod files;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(any(
    feature = "bedrock",
    feature = "gltf",
    feature = "minecraft",
    feature = "packs",
    feature = "reports"
))]
#[cfg_attr(not(feature = "packs"), allow(dead_code))]
mod json;
#[cfg(feature = "cache")]
pub(crate) mod level_cache;
#[cfg(any(feature = "published", feature = "saves", feature = "wire"))]
mod lists;
#[cfg(any(feature = "bedrock", feature = "gltf"))]
pub(crate) mod loaded_model;
#[cfg(feature = "minecraft")]
pub(crate) mod minecraft;
#[cfg(feature = "minecraft")]
mod nbt;
#[cfg(any(feature = "minecraft", feature = "packs"))]
mod overlays;
#[cfg(feature = "packs")]
pub(crate) mod pack;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "published")]
pub(crate) mod published;
#[cfg(any(feature = "packs", feature = "tables"))]
mod reduced;
#[cfg(feature = "reports")]
mod report;
#[cfg(feature = "saves")]
pub(crate) mod save;
#[cfg(feature = "schematics")]
pub(crate) mod schematic;
#[cfg(feature = "tables")]
mod table;
#[cfg(any(feature = "schematics", feature = "vox"))]
mod volume;
#[cfg(feature = "vox")]
pub(crate) mod vox;
#[cfg(feature = "wire")]
pub(crate) mod wire;

// The one exception: remote workers send columns in the record that saves have.
#[cfg(feature = "workers")]
pub(crate) use column_record::{ColumnRecord, NameNumbers, Names};
