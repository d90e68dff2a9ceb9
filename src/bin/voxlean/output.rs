//! Where a picture or a page goes, and the files that no output may replace.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use parking_lot::Mutex;
use voxlean::{AtomicFile, Image};

use crate::Result;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note_inputs(paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
    INPUTS.lock().extend(paths.into_iter().map(Into::into));
}

/// Every file and folder that has been read from.
pub fn inputs() -> Vec<PathBuf> {
    INPUTS.lock().clone()
}

/// The path of each folder that inputs lie in, with a separator at its end, however a
/// message may spell it. The folders of a pack or a world are not among them.
pub fn folders_around_inputs() -> BTreeSet<String> {
    let inputs = BTreeSet::from_iter(inputs());
    let is_outermost = |input: &&PathBuf| !input.ancestors().skip(1).any(|up| inputs.contains(up));
    let spellings = inputs
        .iter()
        .filter(is_outermost)
        .flat_map(|input| [input.canonicalize().unwrap_or_default(), input.clone()]);
    let spellings = Vec::from_iter(spellings);
    let folders = spellings.iter().flat_map(|input| input.ancestors().skip(1));
    let folders = folders.filter(|folder| folder.parent().is_some());
    folders.map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display())).collect()
}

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
        Ok(AtomicFile::write(&self.0, &inputs(), bytes)?)
    }
}
