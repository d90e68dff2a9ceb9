//! What a block state is and looks like: the table of blocks, and their baked models.

mod appearance;
mod bakery;
mod biome;
#[cfg_attr(not(all(feature = "minecraft", feature = "packs")), allow(dead_code))]
mod biome_definition;
mod biome_table;
mod body;
mod bulk;
mod climate;
mod definition;
mod direction;
mod icon;
mod id;
mod inference;
#[cfg_attr(not(all(feature = "minecraft", feature = "packs")), allow(dead_code))]
pub(crate) mod markings;
mod mean_color;
pub(crate) mod model;
mod model_baker;
mod optics;
mod paint;
mod queries;
pub(crate) mod rule;
mod schema;
mod shapes;
mod sprite_loader;
pub(crate) mod state;
mod swatch;
mod table;
mod template;
pub(crate) mod textures;
pub(crate) mod theme;
mod vanilla;
mod variants;

pub use appearance::Stage;
pub(crate) use appearance::{Appearance, FluidAppearance, Footprint, ModelQuad, Surface};
pub(crate) use bakery::{Assets, AssetsVersion, Bakery, Generation};
pub use biome::{BiomeColors, BiomeId};
#[cfg(any(feature = "minecraft", feature = "packs"))]
pub(crate) use biome_definition::GrassModifier;
pub(crate) use biome_definition::{BiomeDefinition, Precedence};
pub(crate) use body::Body;
pub(crate) use bulk::Bulk;
#[cfg(any(feature = "minecraft", feature = "packs", feature = "saves"))]
pub(crate) use definition::parse_color;
pub use definition::{Block, Fluid, Tint};
pub use direction::Direction;
pub use id::BlockId;
#[cfg(feature = "png")]
pub(crate) use mean_color::MeanColor;
pub(crate) use mean_color::MeanColors;
pub(crate) use optics::Optics;
pub use shapes::{Part, Shape};
#[cfg(feature = "tables")]
pub(crate) use sprite_loader::MAX_IMAGE_BYTES;
#[cfg(feature = "wire")]
pub(crate) use state::State;
pub(crate) use swatch::Swatch;
pub use table::Blocks;
pub(crate) use template::{Orientation, Template, TemplateId};
