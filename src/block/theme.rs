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

/// The file behind a sprite.
pub(crate) struct Origin {
    pub pack: String,
    /// Its path within that.
    pub file: String,
    /// `None` if the sprite is not that file's picture alone.
    pub drawing: Option<Drawing>,
}

/// What a texture's file held when it was read.
#[derive(Clone, Copy)]
pub(crate) struct Drawing {
    /// Of one frame, in the file's texels.
    pub width: u32,
    /// By which it was scaled down as it was read.
    pub factor: u32,
    /// The count of its frames and of the distinct ones, if nothing cuts it into them.
    pub strip: Option<[u32; 2]>,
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

    /// Where an [`Artwork::file`] is from.
    fn origin(&self, file: &str) -> Option<Origin>;

    /// The files on disk that it may read.
    fn files(&self) -> Vec<PathBuf>;

    /// The name of every block texture that it has.
    fn texture_names(&self) -> Vec<String>;

    /// The map of `grass`, `foliage` or `dry_foliage` colours by climate.
    fn colormap(&self, name: &str, warnings: &Warnings) -> Option<Image>;
}
