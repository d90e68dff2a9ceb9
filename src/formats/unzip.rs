//! A zip as a folder.

use std::{
    io,
    path::{Component, Path},
    sync::{Arc, OnceLock},
};

use super::{container::Container, file::fault, files::recent::Recent};
use crate::{Files, Result};

const MAX_FILE_MEBIBYTES: u64 = 128;
/// Enough for the regions around a camera.
const KEPT_BYTES: usize = 128 << 20;
/// Folders are searched by recursion.
const MAX_DEPTH: usize = 64;

struct Archive {
    container: Container,
    inflated: Recent<usize, KEPT_BYTES>,
}

impl Files {
    /// What the zip at `path` holds, as files in memory in a folder of that path, such as
    /// `castle.zip/Castle/level.dat`. Names that lead out of it, and macOS's `__MACOSX`, are left out.
    ///
    /// A file of up to 128 MiB is inflated whole when it is read, and the latest 128 MiB are kept.
    ///
    /// # Errors
    /// If it cannot be read, is not a zip, or has folders over 64 deep.
    pub fn unzipped(&self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let container = Container::open_zip(self, path).map_err(|problem| fault(path, problem))?;
        let archive = Arc::new(Archive { container, inflated: Recent::default() });
        let mut files = Self::in_memory();
        for (number, length) in archive.container.stated_lengths().enumerate() {
            let name = &archive.container.names[number];
            let parts = Path::new(name).components();
            let is_below = parts.clone().all(|part| matches!(part, Component::Normal(_)));
            if !is_below || name.is_empty() || name.ends_with('/') || name.starts_with("__MACOSX/")
            {
                continue;
            }
            if parts.count() > MAX_DEPTH {
                return Err(fault(path, "its folders are over 64 deep; unpack what you need"));
            }
            let (archive, damage) = (archive.clone(), OnceLock::new());
            files.insert_unbuffered(&path.join(name), length, move |offset, buffer| {
                let inflate = || archive.inflate(number, length, &damage);
                let bytes = archive.inflated.get(number, inflate)?;
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            });
        }
        Ok(files)
    }
}

impl Archive {
    /// `damage` keeps a failure, or each of a region's chunks would inflate up to it again.
    fn inflate(
        &self,
        number: usize,
        length: u64,
        damage: &OnceLock<String>,
    ) -> io::Result<Vec<u8>> {
        let problem = match damage.get() {
            Some(problem) => problem,
            None => match self.container.read(number, MAX_FILE_MEBIBYTES) {
                Ok(bytes) if bytes.len() as u64 == length => return Ok(bytes),
                Ok(_) => damage.get_or_init(|| "it is not as long as its zip says".into()),
                Err(problem) => damage.get_or_init(|| problem),
            },
        };
        Err(io::Error::other(problem.clone()))
    }
}
