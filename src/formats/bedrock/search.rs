//! Finds files for a model, and never leaves its pack, whatever names and links say.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

/// How many levels of folders are searched below each of a pack's, and above a model for its pack.
const DEPTH: usize = 4;
const MODEL_FOLDERS: [&str; 2] = ["models", "geo"];

pub(super) struct Search {
    /// The folder that holds a pack's `models`, or a mod's `geo`.
    pack: Option<PathBuf>,
    /// The pack, or else the model's own folder.
    boundary: PathBuf,
}

impl Search {
    /// For a model in `folder`, which is canonical.
    pub fn around(folder: &Path) -> Self {
        let holds_models = |folder: &&Path| MODEL_FOLDERS.iter().any(|name| folder.ends_with(name));
        let pack = folder.ancestors().take(DEPTH).find(holds_models).and_then(Path::parent);
        Self { pack: pack.map(PathBuf::from), boundary: pack.unwrap_or(folder).into() }
    }

    /// The files in `folder` with that ending, in any case. Sorted by path.
    pub fn in_folder(&self, folder: &Path, ending: &str) -> Vec<PathBuf> {
        self.files(folder, ending, 0)
    }

    /// The same, in and below the pack's folder `kind`.
    pub fn in_pack(&self, kind: &str, ending: &str) -> Vec<PathBuf> {
        self.pack.iter().flat_map(|pack| self.files(&pack.join(kind), ending, DEPTH)).collect()
    }

    /// The JSON files that may hold geometries: those in `folder`, and then all of the pack's.
    pub fn models(&self, folder: &Path) -> Vec<PathBuf> {
        let mut in_pack = MODEL_FOLDERS.map(|kind| self.in_pack(kind, ".json")).concat();
        in_pack.retain(|path| path.parent() != Some(folder));
        [self.in_folder(folder, ".json"), in_pack].concat()
    }

    /// The file that an entity means by `name`. `None` if that lies outside the pack.
    pub fn resolve(&self, name: &str) -> Option<PathBuf> {
        let is_plain =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        Some(self.pack.as_ref()?.join(name)).filter(|path| is_plain && !self.leads_outside(path))
    }

    fn files(&self, folder: &Path, ending: &str, depth: usize) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            // A link to a folder is not followed, as links can form cycles.
            if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.extend(self.files(&path, ending, depth - 1));
            } else if path.to_string_lossy().to_lowercase().ends_with(ending)
                && path.is_file()
                && !self.leads_outside(&path)
            {
                found.push(path);
            }
        }
        found.sort();
        found
    }

    fn leads_outside(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|target| !target.starts_with(&self.boundary))
    }
}
