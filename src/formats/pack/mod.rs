//! Minecraft Java resource packs. Opening one lists its files; each is parsed when a block needs it.

mod animation;
mod atlas_sources;
mod block_entities;
mod blockstate;
mod element;
#[cfg(feature = "published")]
mod excerpt;
mod layout;
mod location;
mod model_file;
mod models;
mod parents;
mod renames;
mod stack;
mod theme;
mod weights;

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

#[cfg(feature = "published")]
pub(super) use self::excerpt::PackExcerpt;
use self::layout::Assets;
use super::{
    container::Container,
    file::{fault, with_extension},
};
use crate::{Files, Result, text::file_name};

const REMEDY: &str = "give a resource pack's folder or zip, or the game's client jar";

/// A Minecraft Java resource pack of 1.13 or later, a mod or a folder of mods, to be given to
/// [`Blocks::set_packs`](crate::Blocks::set_packs).
///
/// A clone is another handle to the same files.
#[derive(Clone)]
pub struct Pack {
    /// From the bottom up.
    layers: Vec<Arc<Contents>>,
    /// Of the mods that are left out.
    warnings: Vec<String>,
}

struct Contents {
    path: PathBuf,
    /// Without the folders around it.
    name: String,
    container: Container,
    assets: Assets,
    format: u64,
}

impl Pack {
    /// Opens a folder, a zip, the game's client jar, a mod's jar or a folder of those, whatever its
    /// name. Files are read from it as blocks need them.
    ///
    /// # Errors
    /// If it cannot be read, or is not a resource pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_in(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match &jars_in(files, path)[..] {
            [] => Self::new(path, files.name_of(path), Container::open(files, path, "assets")),
            jars => Ok(Self::of_mods(files, jars)),
        }
    }

    /// Opens a zip or jar that is in memory. `name` stands for it in errors and warnings.
    ///
    /// # Errors
    /// If it is not a zipped resource pack.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name.as_ref(), file_name(name.as_ref()), Container::in_memory(bytes.into()))
    }

    fn new(path: &Path, name: String, container: Result<Container, String>) -> Result<Self> {
        let container = container.map_err(|problem| fault(path, format!("{problem}; {REMEDY}")))?;
        let (assets, format) =
            layout::assets(&container).map_err(|problem| fault(path, problem))?;
        let contents = Contents { path: path.into(), name, container, assets, format };
        Ok(Self { layers: vec![Arc::new(contents)], warnings: Vec::new() })
    }

    fn of_mods(files: &Files, jars: &[PathBuf]) -> Self {
        let mut mods = Self { layers: Vec::new(), warnings: Vec::new() };
        for jar in jars {
            match Self::new(jar, file_name(jar), Container::one_of_many(files, jar)) {
                Ok(one) => mods.layers.extend(one.layers),
                Err(error) => mods.warnings.push(error.to_string()),
            }
        }
        mods
    }
}

/// Sorted. None, unless `folder` is one of mods and not itself a pack.
fn jars_in(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let is_pack =
        ["assets", "pack.mcmeta"].iter().any(|mark| files.kind(&folder.join(mark)).is_ok());
    if is_pack { Vec::new() } else { with_extension(files, folder, "jar") }
}

impl fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = Vec::from_iter(self.layers.iter().map(|layer| &layer.path));
        formatter.debug_struct("Pack").field("paths", &paths).finish_non_exhaustive()
    }
}
