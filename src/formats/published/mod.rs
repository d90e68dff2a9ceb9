//! A world as static files, for any file server. `docs/publishing.md` specifies them.
//!
//! They form a Merkle quadtree: each file is named by the hash of its contents, and names its
//! children so. Only the index, which names the roots, is ever replaced.

mod blob;
mod folder;
mod footprint;
mod index;
mod leaf;
mod look;
mod source;
mod surface;
mod tree;
mod writing;

pub use source::PublishedWorld;
pub use writing::{Publication, PublishOptions};
