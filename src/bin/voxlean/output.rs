//! Where a picture or a page goes.

use std::path::{Path, PathBuf};

use voxlean::{AtomicFile, Image};

use crate::{Result, files_read};

/// A path that was checked before the work began.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Its name may have no ending, or one of `endings`.
    pub fn at(path: &Path, endings: &[&str]) -> Result<Self> {
        let (shown, usual) = (path.display(), endings[0]);
        if path
            .extension()
            .is_some_and(|ending| !endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
        {
            let format = usual.to_uppercase();
            return Err(format!(
                "{shown}: the output is in {format}; give it a name that ends in .{usual}"
            )
            .into());
        }
        if !std::path::absolute(path)?.parent().is_some_and(Path::is_dir) {
            return Err(format!(
                "{shown}: cannot be written, as its folder does not exist; choose another output"
            )
            .into());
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
