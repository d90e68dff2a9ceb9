//! From the command line to a Bedrock model.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use clap::Args;
use voxlean::{BedrockModel, LoadedModel};

use crate::{Result, args::SceneArgs, console};

#[derive(Args, Clone, Default)]
pub struct ModelArgs {
    /// A Bedrock model, as Blockbench and GeckoLib write them
    #[arg(long = "model", value_name = "FILE.geo.json")]
    pub path: Option<PathBuf>,
    /// A skin for the model; repeatable [default: those that lie with it]
    #[arg(long = "texture", value_name = "FILE.png")]
    pub textures: Vec<PathBuf>,
    /// Clips for the model; repeatable [default: those that lie with it]
    #[arg(long = "animation", value_name = "FILE.animation.json")]
    pub animations: Vec<PathBuf>,
}

impl ModelArgs {
    /// Reads the model at `path` with these skins and clips, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<LoadedModel> {
        let model = self.textures.iter().fold(BedrockModel::open(path), BedrockModel::texture);
        let loaded = self.animations.iter().fold(model, BedrockModel::animation).load()?;
        console::warn(&loaded.warnings);
        Ok(loaded)
    }
}

/// The model of `--model`, or else the input if that is one.
pub fn chosen(scene: &SceneArgs) -> Option<&Path> {
    scene.model.path.as_deref().or(scene.input.as_deref().filter(|input| is_model(input)))
}

/// The input, unless it is a model.
pub fn world_path(scene: &SceneArgs) -> Option<&Path> {
    scene.input.as_deref().filter(|input| !is_model(input))
}

/// The model to show in place of a world, if neither a world nor a crowd is asked for.
pub fn shown_alone(scene: &SceneArgs) -> Option<&Path> {
    chosen(scene).filter(|_| world_path(scene).is_none() && scene.entities.is_none())
}

pub fn check(scene: &SceneArgs) -> Result<()> {
    match chosen(scene).is_some()
        || (scene.model.textures.is_empty() && scene.model.animations.is_empty())
    {
        true => Ok(()),
        false => Err("--texture and --animation need a model; give one with --model".into()),
    }
}

/// For the commands that look at blocks.
pub fn refuse_as_world(path: &Path) -> Result<()> {
    if path.is_file() && is_model(path) {
        let problem = "it is JSON, as a model is, and has no blocks";
        return Err(format!("{}: {problem}; show it with `voxlean view`", path.display()).into());
    }
    Ok(())
}

/// No file of a world is JSON, so all JSON goes to the reader that can say what is wrong with it.
pub fn is_model(path: &Path) -> bool {
    let mut start = Vec::new();
    let opens_object = path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').trim().starts_with('{');
    opens_object || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
}
