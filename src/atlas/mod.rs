//! Sprites, their mip levels, and the packer that fits them into pages sized to their content.

mod image;
mod layout;
mod mips;
mod pages;
mod sprite;
mod timeline;

pub use image::Image;
pub(crate) use image::{Rect, Texel};
pub(crate) use layout::Slot;
pub use pages::{Atlas, AtlasOptions};
pub(crate) use sprite::{Alpha, Sprite, SpriteSource};
pub use sprite::{SpriteId, Sprites};
pub(crate) use timeline::Timeline;
