//! Finds files for a model, and never leaves its pack, whatever names and links say.

use std::path::{Component, Path, PathBuf};

use super::source::Source;
use crate::{Files, formats::files::Kind};

/// How many levels of folders are searched below each of a pack's, and above a model for its pack.
const DEPTH: usize = 4;
const MODEL_FOLDERS: [&str; 2] = ["models", "geo"];

pub(super) struct Search<'a> {
    pub files: &'a Files,
    /// The model's own, which is canonical.
    folder: PathBuf,
    /// The folder that holds a pack's `models`, or a mod's `geo`.
    pack: Option<PathBuf>,
}

impl<'a> Search<'a> {
    /// `None` for a model that came as bytes.
    pub fn around(model: &'a Source) -> Option<Self> {
        let files = model.files()?;
        let folder = files.canonical(&model.path.with_file_name("."))?;
        let holds_models = |folder: &&Path| MODEL_FOLDERS.iter().any(|name| folder.ends_with(name));
        let pack = folder.ancestors().take(DEPTH).find(holds_models).and_then(Path::parent);
        Some(Self { files, pack: pack.map(PathBuf::from), folder })
    }

    pub fn source(&self, path: PathBuf) -> Source {
        Source::file(self.files, path)
    }

    /// The files beside the model with that ending, in any case. Sorted by path.
    pub fn beside(&self, ending: &str) -> Vec<PathBuf> {
        self.find(&self.folder, ending, 0)
    }

    /// The same, in and below the pack's folder `kind`.
    pub fn in_pack(&self, kind: &str, ending: &str) -> Vec<PathBuf> {
        self.pack.iter().flat_map(|pack| self.find(&pack.join(kind), ending, DEPTH)).collect()
    }

    /// The JSON files that may hold geometries: those beside the model, and then all of the pack's.
    pub fn models(&self) -> Vec<Source> {
        let mut in_pack = MODEL_FOLDERS.map(|kind| self.in_pack(kind, ".json")).concat();
        in_pack.retain(|path| path.parent() != Some(&self.folder));
        self.beside(".json").into_iter().chain(in_pack).map(|path| self.source(path)).collect()
    }

    /// The file that an entity means by `name`. `None` if that lies outside the pack.
    pub fn resolve(&self, name: &str) -> Option<PathBuf> {
        let is_plain =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        Some(self.pack.as_ref()?.join(name)).filter(|path| is_plain && !self.leads_outside(path))
    }

    fn find(&self, folder: &Path, ending: &str, depth: usize) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for (path, kind) in self.files.entries(folder).unwrap_or_default() {
            // A link to a folder is not followed, as links can form cycles.
            if depth > 0 && kind == Kind::Folder {
                found.extend(self.find(&path, ending, depth - 1));
            } else if path.to_string_lossy().to_lowercase().ends_with(ending)
                && self.files.is_file(&path)
                && !self.leads_outside(&path)
            {
                found.push(path);
            }
        }
        found
    }

    fn leads_outside(&self, path: &Path) -> bool {
        let boundary = self.pack.as_ref().unwrap_or(&self.folder);
        self.files.canonical(path).is_some_and(|target| !target.starts_with(boundary))
    }
}
