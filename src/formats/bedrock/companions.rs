//! Finds the textures, animations and scripts that go with a model.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use serde_json_lenient::{Map, Value};

use super::{
    molang::{Expression, Scripts},
    source::Source,
};
use crate::error::Warnings;

/// How many levels of folders are searched below `textures`, `animations` and `entity`.
const SEARCH_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Companions {
    pub textures: Vec<Source>,
    pub animations: Vec<Source>,
    pub clips: Selection,
    pub scripts: Scripts,
}

/// The clips that belong to a model: all in a file of its name, and those that its entity lists.
#[derive(Default)]
pub(super) struct Selection {
    own_file: Option<PathBuf>,
    listed: Vec<String>,
}

impl Selection {
    pub fn includes(&self, file: &Source, clip: &str) -> bool {
        self.own_file.as_ref() == Some(&file.path) || self.listed.iter().any(|name| name == clip)
    }
}

impl Companions {
    pub fn of(model: &Source, identifier: &str, warnings: &Warnings) -> Self {
        let Some(folder) = model.folder() else { return Self::default() };
        let name = stem(&model.path);
        let is_named = |path: &&PathBuf| stem(path) == name;
        let root = pack_root(&folder);
        let in_pack = |kind, ending| {
            root.map(|root| files(&root.join(kind), ending, SEARCH_DEPTH)).unwrap_or_default()
        };
        let (entity_file, entity) = client_entity(in_pack("entity", ".json"), identifier).unzip();
        let entity = entity.unwrap_or_default();

        let listed = strings(&entity["textures"]).filter(|path| stays_inside(Path::new(path)));
        let mut textures: Vec<PathBuf> =
            listed.filter_map(|path| Some(root?.join(path).with_added_extension("png"))).collect();
        if textures.is_empty() {
            let pictures = [files(&folder, ".png", 0), in_pack("textures", ".png")].concat();
            let in_own_folder = |path: &&PathBuf| path.parent().map(stem).as_ref() == Some(&name);
            textures = match pictures.iter().find(is_named) {
                Some(picture) => vec![picture.clone()],
                None => pictures.iter().filter(in_own_folder).cloned().collect(),
            };
        }

        let candidates = [files(&folder, ".animation.json", 0), in_pack("animations", ".json")];
        let own_file = candidates.iter().flatten().find(is_named).cloned();
        let listed = strings(&entity["animations"]).map(String::from).collect();
        let clips = Selection { own_file, listed };
        let animations = (candidates.into_iter().flatten().map(Source::file))
            .filter(|file| {
                clips.own_file.as_ref() == Some(&file.path) || has_any(file, &clips.listed)
            })
            .collect();

        let scripts = entity_file.map(|file| scripts(&file, &entity["scripts"], warnings));
        let textures = textures.into_iter().map(Source::file).collect();
        Self { textures, animations, clips, scripts: scripts.unwrap_or_default() }
    }
}

/// The files with that ending, in any case, down to `depth` folders below. Sorted by path.
pub(super) fn files(folder: &Path, ending: &str, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if depth > 0 && path.is_dir() {
            found.extend(files(&path, ending, depth - 1));
        } else if path.to_string_lossy().to_lowercase().ends_with(ending) && path.is_file() {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// `fox` for `Fox.geo.json`, `fox.animation.json` and `fox.png`.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = [".json", ".png", ".geo", ".animation", ".animations"];
    endings.iter().fold(&*name, |name, ending| name.trim_end_matches(ending)).into()
}

/// The folder that holds a pack's `models`, or a mod's `geo`.
fn pack_root(folder: &Path) -> Option<&Path> {
    let holds_models = |folder: &&Path| folder.ends_with("models") || folder.ends_with("geo");
    folder.ancestors().take(SEARCH_DEPTH).find(holds_models)?.parent()
}

fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// The first file that describes an entity with that geometry, and the description.
fn client_entity(files: Vec<PathBuf>, identifier: &str) -> Option<(Source, Value)> {
    files.into_iter().map(Source::file).find_map(|file| {
        let mut contents: Value = file.json().ok()?;
        let entity = contents.pointer_mut("/minecraft:client_entity/description")?.take();
        let is_ours = strings(&entity["geometry"]).any(|own| own.eq_ignore_ascii_case(identifier));
        is_ours.then_some((file, entity))
    })
}

fn has_any(file: &Source, clips: &[String]) -> bool {
    let defines = |file: Value| clips.iter().any(|clip| file["animations"].get(clip).is_some());
    !clips.is_empty() && file.json().is_ok_and(defines)
}

fn strings(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_str)
}

/// Scripts use more of Molang than keyframes do, and the model can do without them.
fn scripts(file: &Source, scripts: &Value, warnings: &Warnings) -> Scripts {
    let skip = |problem| warnings.push(file.fault(format_args!("a script is skipped: {problem}")));
    let [initialize, pre_animation] = ["initialize", "pre_animation"].map(|key| {
        let lines = scripts[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        lines.filter_map(|line| Expression::parse(line).map_err(skip).ok()).collect()
    });
    Scripts { initialize, pre_animation }
}
