//! Where a picture or a page goes.

use std::path::{Path, PathBuf};

use voxlean::{AtomicFile, Image};

use crate::{Result, error::refusal, files_read, paths::ends_in};

/// A path that was checked before the work began.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Its name may have no ending, or one of `endings`.
    pub fn at(path: &Path, endings: &[&str]) -> Result<Self> {
        if path.extension().is_some() && !ends_in(path, endings) {
            let (usual, format) = (endings[0], endings[0].to_uppercase());
            let problem =
                format!("the output is in {format}; give it a name that ends in .{usual}");
            return Err(refusal(path, problem));
        }
        if !std::path::absolute(path)?.parent().is_some_and(Path::is_dir) {
            let problem = "cannot be written, as its folder does not exist; choose another output";
            return Err(refusal(path, problem));
        }
        Ok(Self(path.into()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn save(&self, image: &Image) -> Result<()> {
        self.write(&image.to_png()?)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Ok(AtomicFile::write(&self.0, &files_read::all(), bytes)?)
    }
}
