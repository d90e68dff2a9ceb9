//! Every buffer and texture is made here, and every byte is entered in the ledger.

mod arena;
mod atlas;
mod atlas_pages;
mod compaction;
mod error_scopes;
mod ledger;
mod page;
mod page_memory;
mod readback;
mod resources;
mod sprite_table;
mod staging;
mod table;
#[cfg(test)]
mod tests;
mod uniform;
mod upload;

pub(crate) use arena::{Arena, ArenaLayout};
pub(crate) use atlas::AtlasTextures;
pub(crate) use atlas_pages::{AtlasPages, PageUpload};
pub(crate) use compaction::Move;
pub use ledger::Usage;
pub(crate) use ledger::{Category, Claimant};
pub(crate) use page::{Allocation, Owner, Page, Serial};
pub(crate) use page_memory::PageKind;
pub(crate) use readback::Readback;
pub(crate) use resources::{Buffer, Gpu, LABEL_PREFIX, Texture, unsupported};
pub(crate) use staging::{Shortage, StagingPool};
pub(crate) use table::Table;
pub(crate) use uniform::Uniform;
pub(crate) use upload::Uploader;
