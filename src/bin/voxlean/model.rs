//! From the command line to an entity's model.

use std::path::Path;

use voxlean::{BedrockModel, Files, GltfModel, LoadedModel, Model, VoxScene};

use crate::{
    Result,
    args::{ModelArgs, SceneArgs},
    console,
    error::refusal,
    files_read,
    format::Format,
};

pub struct Loaded {
    pub model: Model,
    /// How long each clip lasts. Zero is a pose.
    pub clip_seconds: Vec<f32>,
}

impl Loaded {
    /// Prints its warnings, and keeps outputs off its files.
    fn reported(loaded: LoadedModel) -> Self {
        files_read::note(loaded.files);
        console::warn(&loaded.warnings);
        Self { model: loaded.model, clip_seconds: loaded.clip_seconds }
    }
}

impl ModelArgs {
    /// Keeps outputs off the files that the model at `path` would be read from, if it is one.
    pub fn note_files(&self, files: &Files, path: &Path) {
        let loaded = match Format::of(files, path) {
            Ok(Format::GltfModel) => GltfModel::open_in(files, path).load(),
            Ok(Format::BedrockModel) => self.bedrock(files, path).load(),
            _ => return,
        };
        files_read::note(loaded.into_iter().flat_map(|own| own.files));
    }

    /// Reads the model at `path` with these skins and clips, and prints its warnings.
    pub fn load(&self, files: &Files, path: &Path) -> Result<Loaded> {
        let refuse = |problem| Err(refusal(path, problem));
        files_read::note([path]);
        match Format::of(files, path)? {
            Format::Vox if self.is_dressed() => {
                refuse("it has its own colours and no bones; leave out --texture and --animation")
            }
            Format::Vox => Ok(Loaded {
                model: VoxScene::open_in(files, path)?.to_model()?,
                clip_seconds: Vec::new(),
            }),
            Format::GltfModel if self.is_dressed() => {
                refuse("it has its own textures and clips; leave out --texture and --animation")
            }
            Format::GltfModel => Ok(Loaded::reported(GltfModel::open_in(files, path).load()?)),
            Format::Schematic => {
                refuse("a schematic cannot be a model; give a Bedrock .geo.json, a .gltf or a .vox")
            }
            _ => Ok(Loaded::reported(self.bedrock(files, path).load()?)),
        }
    }

    fn bedrock(&self, files: &Files, path: &Path) -> BedrockModel {
        let model =
            self.textures.iter().fold(BedrockModel::open_in(files, path), BedrockModel::texture);
        self.animations.iter().fold(model, BedrockModel::animation)
    }

    fn is_dressed(&self) -> bool {
        !(self.textures.is_empty() && self.animations.is_empty())
    }
}

/// The model of `--model`, or else the input if that is one.
pub fn chosen(scene: &SceneArgs) -> Option<&Path> {
    scene
        .model
        .path
        .as_deref()
        .or(scene.input.as_deref().filter(|input| is_model(&scene.world.files, input)))
}

/// The input, unless it is a model.
pub fn world_path(scene: &SceneArgs) -> Option<&Path> {
    scene.input.as_deref().filter(|input| !is_model(&scene.world.files, input))
}

/// The model to show in place of a world, if neither a world nor a crowd is asked for.
pub fn shown_alone(scene: &SceneArgs) -> Option<&Path> {
    chosen(scene).filter(|_| world_path(scene).is_none() && scene.entities.is_none())
}

pub fn check(scene: &SceneArgs) -> Result<()> {
    match chosen(scene).is_some() || !scene.model.is_dressed() {
        true => Ok(()),
        false => Err("--texture and --animation need a model; give one with --model".into()),
    }
}

/// A `.vox` file is a model only where `--model` names it.
pub fn is_model(files: &Files, input: &Path) -> bool {
    matches!(Format::of(files, input), Ok(Format::BedrockModel | Format::GltfModel))
}
