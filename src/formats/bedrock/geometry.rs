//! Picks a geometry out of a file of any format version, with what it inherits.

use serde::Deserialize;
use serde_json_lenient::{Map, Value};

use super::{bones::Bones, search::Search, source::Source};
use crate::{Result, entity::MAX_BONES, error::Warnings, formats::json::Scalar};

const MAX_GENERATIONS: usize = 16;
/// Of a model that states none and has no texture.
const DEFAULT_TEXTURE_SIZE: [u32; 2] = [64, 64];

pub(super) struct Geometry {
    pub identifier: String,
    pub bones: Bones,
    texture_size: [Option<u32>; 2],
}

/// A geometry as its file has it.
#[derive(Clone)]
struct Entry {
    identifier: String,
    parent: Option<String>,
    texture_size: [Option<u32>; 2],
    bones: Vec<Value>,
}

impl Geometry {
    pub fn read(source: &Source, wanted: Option<&str>, warnings: &Warnings) -> Result<Self> {
        let entries = entries(source)?;
        let chosen = match wanted {
            Some(wanted) => (entries.iter().find(|entry| entry.is(wanted)))
                .ok_or_else(|| source.fault(format_args!("it has no geometry `{wanted}`"))),
            None => entries.first().ok_or_else(|| {
                source.fault("it has no Bedrock geometry; give the model's .geo.json file")
            }),
        };
        let mut entry = chosen?.clone();
        if wanted.is_none() && entries.len() > 1 {
            let (count, first) = (entries.len(), &entry.identifier);
            warnings
                .push(source.fault(format_args!("of its {count} geometries, `{first}` is read")));
        }
        for generation in 0.. {
            // Before bones are looked up by name, which takes the square of their number.
            if let Some(bone) = entry.bones.get(MAX_BONES) {
                let name = bone["name"].as_str().unwrap_or_default();
                return Err(source.fault(format_args!(
                    "the bone `{name}` is one more than the {MAX_BONES} that a model may have"
                )));
            }
            let Some(name) = &entry.parent else { break };
            let refuse = |problem| source.fault(format_args!("the geometry `{name}` {problem}"));
            if generation == MAX_GENERATIONS {
                return Err(refuse("inherits from itself, or through over 16 others"));
            }
            let parent =
                entries.iter().cloned().chain(neighbours(source)).find(|entry| entry.is(name));
            let Some(parent) = parent else {
                // It is often one of the game's own, which a pack does not hold.
                warnings.push(refuse(
                    "is inherited but missing, so its bones are left out; put its file beside this one",
                ));
                break;
            };
            entry = entry.over(parent);
        }
        if entry.bones.iter().any(|bone| bone.get("texture_meshes").is_some()) {
            warnings.push(source.fault("its `texture_meshes` are left out"));
        }
        let warn = |problem| warnings.push(source.fault(problem));
        let bones = Bones::read(&entry.bones, warn).map_err(|problem| source.fault(problem))?;
        Ok(Self { identifier: entry.identifier, bones, texture_size: entry.texture_size })
    }

    /// What the file states, or else the size of the skin.
    pub fn texture_size(&self, skin: Option<[u32; 2]>) -> [u32; 2] {
        [0, 1].map(|axis| {
            self.texture_size[axis].unwrap_or(skin.unwrap_or(DEFAULT_TEXTURE_SIZE)[axis])
        })
    }
}

impl Entry {
    fn new(heading: &str, size: [&Value; 2], body: &Value) -> Self {
        let mut names = heading.split(':').map(String::from);
        let side = |value| Scalar::<f32>::deserialize(value).ok().map(|side| side.0 as u32);
        Self {
            identifier: names.next().unwrap_or_default(),
            parent: names.next().filter(|name| name.starts_with("geometry.")),
            texture_size: size.map(|value| side(value).filter(|&side| side > 0)),
            bones: body["bones"].as_array().cloned().unwrap_or_default(),
        }
    }

    fn is(&self, identifier: &str) -> bool {
        self.identifier.eq_ignore_ascii_case(identifier)
    }

    /// This geometry with the bones of its parent, whose own parent becomes the next to inherit.
    fn over(self, mut parent: Self) -> Self {
        let name = |bone: &Value| bone["name"].as_str().map(str::to_lowercase);
        let inherited: Vec<_> = parent.bones.iter().map(name).collect();
        for bone in self.bones {
            let own_name = name(&bone);
            let same = inherited.iter().position(|other| *other == own_name);
            match (same.and_then(|index| parent.bones[index].as_object_mut()), bone) {
                (Some(base), Value::Object(changes)) => amend(base, changes),
                (_, bone) => parent.bones.push(bone),
            }
        }
        let texture_size = [0, 1].map(|axis| self.texture_size[axis].or(parent.texture_size[axis]));
        Self { identifier: self.identifier, texture_size, ..parent }
    }
}

/// Cubes add to the inherited ones unless the bone has `reset`, and all else replaces.
fn amend(bone: &mut Map<String, Value>, changes: Map<String, Value>) {
    if changes.get("reset") == Some(&Value::Bool(true)) {
        bone.remove("cubes");
    }
    for (key, value) in changes {
        match (bone.get_mut(&key), value) {
            (Some(Value::Array(cubes)), Value::Array(more)) if key == "cubes" => cubes.extend(more),
            (_, value) => drop(bone.insert(key, value)),
        }
    }
}

fn entries(source: &Source) -> Result<Vec<Entry>> {
    let file: Value = source.json()?;
    let listed = file["minecraft:geometry"].as_array().into_iter().flatten().map(|body| {
        let description = &body["description"];
        let size = [&description["texture_width"], &description["texture_height"]];
        Entry::new(description["identifier"].as_str().unwrap_or_default(), size, body)
    });
    let keyed = (file.as_object().into_iter().flatten())
        .filter(|(key, _)| key.starts_with("geometry."))
        .map(|(key, body)| Entry::new(key, [&body["texturewidth"], &body["textureheight"]], body));
    Ok(listed.chain(keyed).collect())
}

/// The geometries of the other files in its folder or pack, which are read only as far as is needed.
fn neighbours(source: &Source) -> impl Iterator<Item = Entry> {
    let models = Search::around(source).into_iter().flat_map(|search| search.models());
    models.flat_map(|model| entries(&model).unwrap_or_default())
}
