//! Minecraft Java resource packs. Opening one lists its files; each is parsed when a block needs it.

mod animation;
mod blockstate;
mod container;
mod element;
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
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use self::{container::Container, layout::Assets};
use crate::{Error, Result, text::file_name};

/// A Minecraft Java resource pack of 1.13 or later, to be given to
/// [`Blocks::set_packs`](crate::Blocks::set_packs).
///
/// A clone is another handle to the same files.
#[derive(Clone)]
pub struct Pack(Arc<Contents>);

struct Contents {
    path: PathBuf,
    /// Without the folders around it.
    name: String,
    container: Container,
    assets: Assets,
}

impl Pack {
    /// Opens a folder, a zip or the game's client jar, whatever its name. Files are read from it
    /// as blocks need them.
    ///
    /// # Errors
    /// If it cannot be read, or is not a resource pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path.as_ref(), Container::open(path.as_ref()))
    }

    /// Opens a zip or jar that is in memory. `name` stands for it in errors and warnings.
    ///
    /// # Errors
    /// If it is not a zipped resource pack.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name.as_ref(), Container::zip(Cursor::new(bytes.into())))
    }

    fn new(path: &Path, container: Result<Container, String>) -> Result<Self> {
        let refusal = |problem| Error::File { path: path.into(), problem };
        let container = container.map_err(refusal)?;
        let assets = layout::assets(&container).map_err(refusal)?;
        Ok(Self(Arc::new(Contents { path: path.into(), name: file_name(path), container, assets })))
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents { path, assets, .. } = &*self.0;
        formatter.debug_struct("Pack").field("path", path).field("assets", &assets.len()).finish()
    }
}
