//! The biomes and dimensions that data packs and mods define.

use std::{collections::BTreeMap, path::Path};

use serde_json_lenient::Value;

use super::{container::Container, json, overlays};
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
    /// Adds those of the pack at `path`.
    pub fn add(&mut self, path: &Path, pack: &Container) {
        let layers =
            overlays::layers(pack, "", u64::MAX).map_err(|problem| self.leave_out(path, &problem));
        for layer in layers.unwrap_or_default().0 {
            for (number, file) in pack.names.iter().enumerate() {
                let Some((kind, name)) = file.strip_prefix(&layer).and_then(split) else {
                    continue;
                };
                let json =
                    pack.read(number, json::MAX_MEBIBYTES).and_then(|bytes| json::parse(&bytes));
                if let Err(problem) = json.and_then(|json| self.define(kind, name, json)) {
                    self.leave_out(&path.join(file), &problem);
                }
            }
        }
    }

    pub fn leave_out(&mut self, path: &Path, problem: &str) {
        self.warnings.push(format!("{}: {problem}, so it is left out", path.display()));
    }

    fn define(&mut self, kind: Kind, name: String, json: Value) -> Result<(), String> {
        match kind {
            Kind::Biome => _ = self.biomes.insert(name, biome(&json)?),
            Kind::Dimension => _ = self.dimensions.insert(name, json["type"].clone()),
            Kind::DimensionType => _ = self.dimension_types.insert(name, json),
        }
        Ok(())
    }
}

enum Kind {
    Biome,
    Dimension,
    DimensionType,
}

/// The kind and the name of a file such as `data/heath/dimension/moor.json`.
fn split(file: &str) -> Option<(Kind, String)> {
    let rest = file.strip_prefix("data/")?;
    let (namespace, rest) =
        rest.strip_suffix(".json").filter(|_| !file.contains("/."))?.split_once('/')?;
    let folders = [
        ("worldgen/biome/", Kind::Biome),
        ("dimension/", Kind::Dimension),
        ("dimension_type/", Kind::DimensionType),
    ];
    folders.into_iter().find_map(|(folder, kind)| {
        Some((kind, format!("{namespace}:{}", rest.strip_prefix(folder)?)))
    })
}

fn biome(json: &Value) -> Result<BiomeDefinition, String> {
    let effects = &json["effects"];
    let [grass, foliage, dry_foliage, water] =
        ["grass_color", "foliage_color", "dry_foliage_color", "water_color"].map(|key| {
            match &effects[key] {
                Value::Null => Ok(None),
                own => {
                    color(own).map(Some).ok_or(format!("its {key} is neither a number nor #rrggbb"))
                }
            }
        });
    let [grass, foliage, dry_foliage, water] = [grass?, foliage?, dry_foliage?, water?];
    let [temperature, downfall] =
        ["temperature", "downfall"].map(|key| json[key].as_f64().unwrap_or(0.5) as f32);
    let grass_modifier = match effects["grass_color_modifier"].as_str() {
        Some("dark_forest") => Some(GrassModifier::DarkForest),
        Some("swamp") => Some(GrassModifier::Swamp),
        _ => None,
    };
    Ok(BiomeDefinition {
        temperature,
        downfall,
        grass,
        foliage,
        dry_foliage,
        water,
        grass_modifier,
    })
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
