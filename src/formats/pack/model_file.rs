//! A model as its JSON file has it.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{element::Element, location::Location};
use crate::formats::json::Scalar;

#[derive(Default, Deserialize)]
#[serde(expecting = "an object with a parent or elements")]
pub(super) struct ModelFile {
    pub parent: Option<Location>,
    pub ambientocclusion: Option<Scalar<bool>>,
    #[serde(default)]
    pub textures: FxHashMap<String, TextureValue>,
    pub elements: Option<Vec<Element>>,
}

/// A texture's location, or `#` and another variable.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a texture is neither a string nor an object with a sprite")]
pub(super) enum TextureValue {
    Plain(String),
    Detailed {
        sprite: String,
        #[serde(default)]
        force_translucent: Scalar<bool>,
    },
}
