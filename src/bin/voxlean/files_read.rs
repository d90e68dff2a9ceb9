//! The files that have been read, which no output may replace.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR, PathBuf},
};

use parking_lot::Mutex;

static READ: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note(paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
    READ.lock().extend(paths.into_iter().map(Into::into));
}

/// Every file and folder that has been read from.
pub fn all() -> Vec<PathBuf> {
    READ.lock().clone()
}

/// The path of each folder that inputs lie in, with a separator at its end, however a
/// message may spell it. The folders of a pack or a world are not among them.
pub fn folders_around() -> BTreeSet<String> {
    let inputs = BTreeSet::from_iter(all());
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
