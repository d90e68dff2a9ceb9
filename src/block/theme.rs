//! What replaces the built-in look of blocks: in practice, a stack of resource packs.

use std::path::PathBuf;

use super::{
    Block,
    model::Model,
    state::Properties,
    textures::{Artwork, Texture},
};
use crate::{Image, error::Warnings};

/// One of the models that a state may show. Each block picks one by its position.
pub(crate) struct Choice {
    /// `None` for the built-in shape.
    pub model: Option<Model>,
    /// At least 1.
    pub weight: u32,
}

/// Whatever a theme lacks keeps its built-in look. What it has but cannot read does too, and the
/// theme warns of that, naming the file.
///
/// A texture's name is bare for `minecraft:block/NAME`, and otherwise the whole location.
pub(crate) trait Theme: Send + Sync {
    /// Whether it has models for the block of this namespaced name.
    fn has_block(&self, name: &str) -> bool;

    /// The models of a state; none for the built-in shape.
    fn models(&self, block: &Block, properties: &Properties, warnings: &Warnings) -> Vec<Choice>;

    /// The texture that stands for a state whose model has no faces.
    fn particle(&self, block: &Block, properties: &Properties) -> Option<Texture>;

    /// Whether it means a state to show nothing.
    fn is_blank(&self, block: &Block, properties: &Properties) -> bool;

    /// Differs between two themes that describe different blocks of mods.
    fn mods_hash(&self) -> u64;

    /// `is_needed` if there is no built-in texture of that name, so that its absence is a fault too.
    fn texture(&self, name: &str, is_needed: bool, warnings: &Warnings) -> Option<Artwork>;

    /// The pack that an [`Artwork::file`] is from, and its path within that.
    fn origin(&self, file: &str) -> Option<[String; 2]>;

    /// The files on disk that it may read.
    fn files(&self) -> Vec<PathBuf>;

    /// The name of every block texture that it has.
    fn texture_names(&self) -> Vec<String>;

    /// The map of `grass`, `foliage` or `dry_foliage` colours by climate.
    fn colormap(&self, name: &str, warnings: &Warnings) -> Option<Image>;
}
