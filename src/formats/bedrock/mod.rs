//! Bedrock models and animations, as Blockbench and GeckoLib write them.

mod animation;
mod bones;
mod companions;
mod easing;
mod effort;
mod geometry;
mod molang;
mod period;
mod polygons;
mod search;
mod source;
mod space;
mod tga;
mod track;

use std::{path::PathBuf, sync::Arc};

use crate::{Entities, Files, Image, LoadedModel, Model, Result, error::Warnings, text::file_name};
use animation::Animator;
use companions::Companions;
use geometry::Geometry;
use source::Source;

/// Of all skins together: twice the largest image.
const MAX_SKIN_BYTES: usize = 512 << 20;

/// The files of a Bedrock model: a `.geo.json`, with textures and `.animation.json` files.
///
/// ```no_run
/// # use voxlean::*;
/// # let mut world = World::empty(Blocks::new());
/// let loaded = BedrockModel::open("pack/models/entity/fox.geo.json").texture("snow.png").load()?;
/// loaded.warnings.iter().for_each(|warning| eprintln!("{warning}"));
/// let fox = world.entities_mut().add_model(&loaded.model)?;
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BedrockModel {
    /// Where paths are looked up.
    files: Files,
    source: Source,
    identifier: Option<String>,
    textures: Vec<Source>,
    animations: Vec<Source>,
}

impl BedrockModel {
    /// The model in a file. Textures and animations that are not given are looked for beside it,
    /// and where a Bedrock pack or a GeckoLib mod keeps them.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`. So are the textures and animations that are given by path.
    pub fn open_in(files: &Files, path: impl Into<PathBuf>) -> Self {
        Self::of(files.clone(), Source::file(files, path))
    }

    /// A model that is in memory, for which no file is looked for. `name` appears in messages.
    pub fn from_bytes(name: &str, json: impl Into<Vec<u8>>) -> Self {
        Self::of(Files::disk(), Source::memory(name, json.into()))
    }

    /// Picks one of the file's geometries, such as `geometry.fox`, in place of the first.
    pub fn geometry(mut self, identifier: &str) -> Self {
        self.identifier = Some(identifier.into());
        self
    }

    /// Adds a PNG or TGA file as a skin.
    pub fn texture(mut self, path: impl Into<PathBuf>) -> Self {
        self.textures.push(Source::file(&self.files, path));
        self
    }

    /// Adds a PNG or TGA image that is in memory as a skin.
    pub fn texture_bytes(mut self, name: &str, image: impl Into<Vec<u8>>) -> Self {
        self.textures.push(Source::memory(name, image.into()));
        self
    }

    /// Adds the clips of a file.
    pub fn animation(mut self, path: impl Into<PathBuf>) -> Self {
        self.animations.push(Source::file(&self.files, path));
        self
    }

    /// Adds the clips of a file that is in memory.
    pub fn animation_bytes(mut self, name: &str, json: impl Into<Vec<u8>>) -> Self {
        self.animations.push(Source::memory(name, json.into()));
        self
    }

    /// Reads the files. A texture, a clip or a file of clips that cannot be used is only a warning.
    ///
    /// # Errors
    /// If the model's own file is unreadable or over 4 MiB, bones are malformed, form a cycle or are
    /// over 255, or cubes and polygons are over 10,000. The message names the file, and the bone if
    /// there is one.
    pub fn load(&self) -> Result<LoadedModel> {
        let warnings = Warnings::default();
        let geometry = Geometry::read(&self.source, self.identifier.as_deref(), &warnings)?;
        let found = Companions::of(&self.source, &geometry.identifier, &warnings);

        let textures = if self.textures.is_empty() { &found.textures } else { &self.textures };
        let skins = self.skins(textures, &warnings);
        let size = geometry.texture_size(skins.first().map(Image::size));
        let model = Model::new(&file_name(&self.source.path), size);
        let model = geometry.bones.build(size).into_iter().fold(model, Model::bone);
        // What cannot be baked is found out here, so that one clip does not cost the model.
        let mut trial = Entities::new();
        let on_trial = trial.add_model(&model)?;
        let mut model = skins.into_iter().fold(model, Model::skin);

        let scripts = Arc::new(found.scripts);
        let mut animator = Animator::new(&geometry.bones, scripts, &warnings);
        let mut clip_seconds = Vec::new();
        let animations =
            if self.animations.is_empty() { &found.animations } else { &self.animations };
        for file in animations {
            let wanted =
                |name: &str| !self.animations.is_empty() || found.clips.includes(file, name);
            for clip in animator.read(file, wanted) {
                if let Err(error) = trial.add_clip(on_trial, &clip) {
                    warnings.push(format_args!("{error}, so the clip `{}` is left out", clip.name));
                    continue;
                }
                clip_seconds.push(clip.seconds);
                model = model.clip(clip);
            }
        }
        let sources = [&self.source].into_iter().chain(textures).chain(animations);
        let files =
            sources.filter(|source| source.files().is_some()).map(|source| source.path.clone());
        Ok(LoadedModel { model, clip_seconds, files: files.collect(), warnings: warnings.take() })
    }

    fn of(files: Files, source: Source) -> Self {
        Self { files, source, identifier: None, textures: Vec::new(), animations: Vec::new() }
    }

    fn skins(&self, textures: &[Source], warnings: &Warnings) -> Vec<Image> {
        if textures.is_empty() {
            warnings.push(self.source.fault("no texture was found for it, so its skin is plain"));
        }
        let skip = |error| warnings.push(format_args!("{error}, so that skin is left out"));
        let (mut skins, mut bytes) = (Vec::new(), 0);
        for texture in textures {
            let Ok(skin) = texture.image().map_err(skip) else { continue };
            bytes += skin.rgba().len();
            if bytes > MAX_SKIN_BYTES {
                let problem = "it takes the skins over 512 MiB, so it and the rest are left out";
                warnings.push(texture.fault(problem));
                break;
            }
            skins.push(skin);
        }
        skins
    }
}
