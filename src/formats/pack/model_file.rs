//! A model as its JSON file has it.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json_lenient::Value;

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
    /// Of Forge or NeoForge: a name, or an object with an `id`. The fields below mean what it says.
    #[serde(default)]
    pub loader: Value,
    #[serde(default)]
    pub children: Value,
    #[serde(default)]
    pub visibility: Value,
    #[serde(default)]
    pub base: Value,
}

impl ModelFile {
    /// The models that its loader puts together, each with its name; `None` if that is no such loader.
    pub fn parts(&self) -> Option<Vec<(&str, &Value)>> {
        match self.loader.get("id").unwrap_or(&self.loader).as_str()?.rsplit(':').next()? {
            "composite" => Some(
                self.children.as_object()?.iter().map(|(name, child)| (&**name, child)).collect(),
            ),
            "separate_transforms" | "separate-perspective" => Some(vec![("base", &self.base)]),
            _ => None,
        }
    }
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
