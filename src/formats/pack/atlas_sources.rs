//! `atlases/blocks.json`, which gives images other names as sprites.

use serde::Deserialize;
use serde_json_lenient::Value;

use super::{
    location::{Kind, Location},
    stack::Stack,
};
use crate::error::Warnings;

#[derive(Deserialize)]
struct AtlasFile {
    sources: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Source {
    #[serde(rename = "single", alias = "minecraft:single")]
    Single { resource: Location, sprite: Location },
    /// In every namespace, the images below `source` are named with `prefix` in its place.
    #[serde(rename = "directory", alias = "minecraft:directory")]
    Directory { source: String, prefix: String },
}

/// The one that wins comes first.
pub(super) struct AtlasSources(Vec<Source>);

impl AtlasSources {
    /// Sources that rename nothing, or that are of another type, are passed over.
    pub fn of(stack: &Stack, warnings: &Warnings) -> Self {
        let files =
            stack.layers().filter_map(|layer| layer.find(&Location::new("blocks"), Kind::Atlas));
        let files = files
            .filter_map(|file| file.json::<AtlasFile>().map_err(|fault| warnings.push(fault)).ok());
        let sources = files.flat_map(|file| file.sources.into_iter().rev());
        Self(sources.filter_map(|source| Source::deserialize(source).ok()).collect())
    }

    /// The image that `sprite` stands for.
    pub fn image_of(&self, sprite: Location, stack: &Stack) -> Location {
        let mut images = self.0.iter().filter_map(|source| match source {
            Source::Single { resource, sprite: own } => (*own == sprite).then(|| resource.clone()),
            Source::Directory { source, prefix } => {
                let path = format!("{source}/{}", sprite.path.strip_prefix(prefix)?);
                Some(Location { namespace: sprite.namespace.clone(), path })
            }
        });
        images.find(|image| stack.find(image, Kind::Texture).is_some()).unwrap_or(sprite)
    }
}
