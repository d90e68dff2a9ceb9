//! Reads a rigidly animated character from glTF, as Blockbench exports one.

mod animation;
mod asset;
mod rig;
mod skin;

use std::{fmt, path::PathBuf};

use self::{asset::Asset, rig::Rig, skin::Skin};
use crate::{
    Entities, Files, LoadedModel, Model, Result, SourceError, formats::file, text::file_name,
};

const MAX_MEBIBYTES: u64 = 64;
const SMALLER: &str = "export a smaller model";

/// A `.gltf` or `.glb` file whose parts move rigidly: by their nodes, or each by one joint of a skin.
///
/// A metre is a block, and nothing is turned, so what faces north in Blockbench does so here.
///
/// ```no_run
/// # use voxlean::*;
/// # let mut world = World::empty(Blocks::new());
/// let loaded = GltfModel::open("knight.gltf").load()?;
/// loaded.warnings.iter().for_each(|warning| eprintln!("{warning}"));
/// let knight = world.entities_mut().add_model(&loaded.model)?;
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct GltfModel {
    files: Files,
    path: PathBuf,
    bytes: Option<Vec<u8>>,
    once: Vec<String>,
}

impl GltfModel {
    /// The model in a file. Buffers and images may be embedded, or lie in its folder or below.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`.
    pub fn open_in(files: &Files, path: impl Into<PathBuf>) -> Self {
        Self { files: files.clone(), path: path.into(), bytes: None, once: Vec::new() }
    }

    /// A model that is in memory, with everything embedded. `name` appears in messages.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Some(bytes.into()), ..Self::open(name) }
    }

    /// Has the clip of this name play once. The format cannot say so, and all others repeat.
    pub fn once(mut self, clip: &str) -> Self {
        self.once.push(clip.into());
        self
    }

    /// Reads it. A texture or a clip that cannot be read is only a warning.
    ///
    /// # Errors
    /// If the file is unreadable, malformed or over 64 MiB, needs an extension such as Draco, or has
    /// over 255 bones or 200,000 triangles.
    pub fn load(&self) -> Result<LoadedModel> {
        let parsed = match &self.bytes {
            Some(bytes) => self.parse(bytes),
            None => self.parse(&file::read(&self.files, &self.path, MAX_MEBIBYTES, SMALLER)?),
        };
        parsed.map_err(|problem| file::fault(&self.path, problem))
    }

    fn parse(&self, bytes: &[u8]) -> Result<LoadedModel, SourceError> {
        let asset = Asset::parse(bytes, &self.path, self.bytes.is_none().then_some(&self.files))?;
        let rig = Rig::of(&asset)?;
        let skin = Skin::of(&asset, rig.materials())?;
        let mut model = Model::new(&file_name(&self.path), skin.image().size());
        model = rig.bones(&skin).fold(model, Model::bone);
        // What cannot be baked is found out here, so that one clip does not cost the model.
        let mut trial = Entities::new();
        let on_trial = trial.add_model(&model)?;
        model = model.skin(skin.image().clone());

        let mut clip_seconds = Vec::new();
        for clip in animation::clips(&asset, &rig) {
            if let Err(error) = trial.add_clip(on_trial, &clip) {
                asset.warnings.push(format_args!("{error}, so that clip is left out"));
                continue;
            }
            clip_seconds.push(clip.seconds);
            model = model.clip(if self.once.contains(&clip.name) { clip.once() } else { clip });
        }
        for name in
            self.once.iter().filter(|&name| model.clips.iter().all(|clip| clip.name != *name))
        {
            asset.warn(format_args!("it has no clip `{name}` to play once"));
        }
        Ok(LoadedModel {
            model,
            clip_seconds,
            warnings: asset.warnings.take(),
            files: asset.files.take(),
        })
    }
}

impl fmt::Debug for GltfModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("GltfModel").field(&self.path).finish()
    }
}
