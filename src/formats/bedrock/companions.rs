//! Finds the textures, animations and scripts that go with a model.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json_lenient::{Map, Value};

use super::{
    molang::{Expression, Scripts},
    search::Search,
    source::Source,
};
use crate::error::Warnings;

const PICTURES: [&str; 2] = [".png", ".tga"];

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
    listed: FxHashSet<String>,
}

impl Selection {
    pub fn includes(&self, file: &Source, clip: &str) -> bool {
        self.own_file.as_ref() == Some(&file.path) || self.listed.contains(clip)
    }
}

impl Companions {
    pub fn of(model: &Source, identifier: &str, warnings: &Warnings) -> Self {
        let Some(search) = Search::around(model) else { return Self::default() };
        let name = stem(&model.path);
        let is_named = |path: &&PathBuf| stem(path) == name;
        let (entity_file, entity) = client_entity(&search, identifier).unzip();
        let entity = entity.unwrap_or_default();

        let mut textures = Vec::new();
        for name in strings(&entity["textures"]) {
            let [tga, png] = ["tga", "png"].map(|kind| search.resolve(&format!("{name}.{kind}")));
            match tga.filter(|path| search.files.is_file(path)).or(png) {
                Some(path) => textures.push(path),
                None => warnings.push(model.fault(format_args!(
                    "its texture `{name}` lies outside its pack, so that skin is left out"
                ))),
            }
        }
        if textures.is_empty() {
            let beside = PICTURES.map(|ending| search.beside(ending));
            let in_pack = PICTURES.map(|ending| search.in_pack("textures", ending));
            let pictures = [beside, in_pack].concat().concat();
            let in_own_folder = |path: &&PathBuf| path.parent().map(stem).as_ref() == Some(&name);
            textures = match pictures.iter().find(is_named) {
                Some(picture) => vec![picture.clone()],
                None => pictures.iter().filter(in_own_folder).cloned().collect(),
            };
        }

        let candidates = [search.beside(".animation.json"), search.in_pack("animations", ".json")];
        let own_file = candidates.iter().flatten().find(is_named).cloned();
        let listed = strings(&entity["animations"]).map(String::from).collect();
        let clips = Selection { own_file, listed };
        let animations = (candidates.into_iter().flatten().map(|path| search.source(path)))
            .filter(|file| {
                clips.own_file.as_ref() == Some(&file.path) || may_have_any(file, &clips.listed)
            })
            .collect();

        let scripts = entity_file.map(|file| scripts(&file, &entity["scripts"], warnings));
        let textures = textures.into_iter().map(|path| search.source(path)).collect();
        Self { textures, animations, clips, scripts: scripts.unwrap_or_default() }
    }
}

/// `fox` for `Fox.geo.json`, `fox.animation.json` and `fox.png`.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = [".json", ".png", ".tga", ".geo", ".animation", ".animations"];
    endings.iter().fold(&*name, |name, ending| name.trim_end_matches(ending)).into()
}

/// The first file that describes an entity with that geometry, and the description.
fn client_entity(search: &Search, identifier: &str) -> Option<(Source, Value)> {
    search.in_pack("entity", ".json").into_iter().map(|path| search.source(path)).find_map(|file| {
        let mut contents: Value = file.json().ok()?;
        let entity = contents.pointer_mut("/minecraft:client_entity/description")?.take();
        let is_ours = strings(&entity["geometry"]).any(|own| own.eq_ignore_ascii_case(identifier));
        is_ours.then_some((file, entity))
    })
}

/// A damaged file may, and reading it gives the warning.
fn may_have_any(file: &Source, clips: &FxHashSet<String>) -> bool {
    let defines = |file: Value| clips.iter().any(|clip| file["animations"].get(clip).is_some());
    !clips.is_empty() && file.json().ok().is_none_or(defines)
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
