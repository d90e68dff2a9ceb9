//! Sprites, their mip levels, and the packer that fits them into pages sized to their content.

mod alpha;
mod collage;
mod flipbook;
mod image;
mod layout;
mod mips;
mod pages;
mod reduce;
mod source;
mod sprite;
mod sprites;
mod srgb;
mod timeline;

pub(crate) use alpha::Alpha;
pub(crate) use collage::Collage;
pub use flipbook::Flipbook;
pub use image::Image;
pub(crate) use image::{Rect, Texel};
pub(crate) use layout::Slot;
pub(crate) use pages::USUAL_PAGE_SIDE;
pub use pages::{Atlas, AtlasOptions};
pub use reduce::Reduction;
pub(crate) use source::{SpriteSource, Traits};
pub(crate) use sprite::Sprite;
pub use sprites::{SpriteId, Sprites};
pub(crate) use srgb::{to_linear, to_srgb};
pub(crate) use timeline::Timeline;
