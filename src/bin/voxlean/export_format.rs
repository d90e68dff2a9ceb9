//! The formats that a world can be written in, by their endings.

use std::path::{Path, PathBuf};

use crate::{Result, error::refusal, paths::ends_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Voxlean,
    Schem,
    Vox,
    Glb,
}

impl ExportFormat {
    pub const ALL: [Self; 4] = [Self::Voxlean, Self::Schem, Self::Vox, Self::Glb];

    pub fn ending(self) -> &'static str {
        match self {
            Self::Voxlean => "voxlean",
            Self::Schem => "schem",
            Self::Vox => "vox",
            Self::Glb => "glb",
        }
    }

    pub fn of(path: &Path) -> Result<Self> {
        let problem =
            "its ending names no format to write; end it in .voxlean, .schem, .vox or .glb";
        let format = Self::ALL.into_iter().find(|own| ends_in(path, &[own.ending()]));
        format.ok_or_else(|| refusal(path, problem))
    }
}

/// Only our own endings are written, so that no other kind of file can be replaced.
pub fn with_known_ending(mut path: PathBuf) -> PathBuf {
    if ExportFormat::of(&path).is_err() {
        path.add_extension(ExportFormat::Voxlean.ending());
    }
    path
}
