//! The biomes and dimensions that data packs and mods define.

use std::{collections::BTreeMap, path::Path};

use serde_json_lenient::Value;

use super::{container::Container, json};
use crate::block::{BiomeDefinition, GrassModifier, parse_color};

/// Definitions by their namespaced names. A later pack's replace an earlier one's.
#[derive(Default)]
pub(super) struct Definitions {
    pub biomes: BTreeMap<String, BiomeDefinition>,
    /// Each one's `type`: a name, or the type itself.
    pub dimensions: BTreeMap<String, Value>,
    pub dimension_types: BTreeMap<String, Value>,
    pub warnings: Vec<String>,
}

impl Definitions {
    /// Adds those of the pack at `path`, in the namespaces that are `wanted`.
    pub fn add(&mut self, path: &Path, pack: &Container, wanted: impl Fn(&str) -> bool) {
        let mut files =
            Vec::from_iter(pack.names.iter().enumerate().filter_map(|(number, file)| {
                let (overlay, kind, name) = split(file)?;
                wanted(name.split_once(':')?.0).then_some((overlay, number, kind, name))
            }));
        files.sort();
        for (_, number, kind, name) in files {
            let read = pack.read(number, json::MAX_MEBIBYTES);
            match (read.and_then(|bytes| json::parse::<Value>(&bytes)), kind) {
                (Ok(json), Kind::Biome) => _ = self.biomes.insert(name, biome(&json)),
                (Ok(json), Kind::Dimension) => {
                    _ = self.dimensions.insert(name, json["type"].clone())
                }
                (Ok(json), Kind::DimensionType) => _ = self.dimension_types.insert(name, json),
                (Err(problem), _) => {
                    let file = path.join(&pack.names[number]);
                    self.warnings.push(format!("{}: {problem}, so it is left out", file.display()));
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Biome,
    Dimension,
    DimensionType,
}

/// The overlay's folder, the kind and the name of a file such as `data/heath/dimension/moor.json`.
fn split(file: &str) -> Option<(&str, Kind, String)> {
    let (overlay, rest) = match file.strip_prefix("data/") {
        Some(rest) => ("", rest),
        None => file.split_once("/data/").filter(|(overlay, _)| !overlay.contains('/'))?,
    };
    let (namespace, rest) =
        rest.strip_suffix(".json").filter(|_| !file.contains("/."))?.split_once('/')?;
    let folders = [
        ("worldgen/biome/", Kind::Biome),
        ("dimension/", Kind::Dimension),
        ("dimension_type/", Kind::DimensionType),
    ];
    folders.into_iter().find_map(|(folder, kind)| {
        Some((overlay, kind, format!("{namespace}:{}", rest.strip_prefix(folder)?)))
    })
}

fn biome(json: &Value) -> BiomeDefinition {
    let effects = &json["effects"];
    let [grass, foliage, dry_foliage, water] =
        ["grass_color", "foliage_color", "dry_foliage_color", "water_color"]
            .map(|key| color(&effects[key]));
    let [temperature, downfall] =
        ["temperature", "downfall"].map(|key| json[key].as_f64().unwrap_or(0.5) as f32);
    let grass_modifier = match effects["grass_color_modifier"].as_str() {
        Some("dark_forest") => Some(GrassModifier::DarkForest),
        Some("swamp") => Some(GrassModifier::Swamp),
        _ => None,
    };
    BiomeDefinition { temperature, downfall, grass, foliage, dry_foliage, water, grass_modifier }
}

/// A packed number, `#rrggbb`, or three shares from 0 to 1.
fn color(json: &Value) -> Option<[u8; 3]> {
    match json {
        Value::String(text) => parse_color(text).ok(),
        Value::Array(_) => {
            let [red, green, blue] = [0, 1, 2].map(|index| json[index].as_f64());
            Some([red?, green?, blue?].map(|share| (share * 255.0) as u8))
        }
        _ => json.as_f64().map(|packed| [16, 8, 0].map(|shift| (packed as i64 >> shift) as u8)),
    }
}
