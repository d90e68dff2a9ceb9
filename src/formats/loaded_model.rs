//! A model from a file.

use std::path::PathBuf;

use crate::{Model, Warning};

/// A model that was read from files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedModel {
    /// Named after its file, with its skins and clips in the order of theirs.
    pub model: Model,
    /// How long each clip lasts. Zero is a pose.
    pub clip_seconds: Vec<f32>,
    /// The files that it was read from, whether they were given or found.
    pub files: Vec<PathBuf>,
    /// What was skipped or replaced.
    pub warnings: Vec<Warning>,
}
