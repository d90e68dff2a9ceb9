//! A file, on disk or in memory.

use std::{borrow::Cow, fmt::Display, path::PathBuf};

use serde::de::DeserializeOwned;

use super::tga;
use crate::{
    Error, Image, Result,
    formats::{file, json},
};

const MAX_IMAGE_MEBIBYTES: u64 = 64;

#[derive(Clone, Debug)]
pub(super) struct Source {
    /// Only a name, if the file is in memory.
    pub path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl Source {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), bytes: None }
    }

    pub fn memory(name: &str, bytes: Vec<u8>) -> Self {
        Self { path: name.into(), bytes: Some(bytes) }
    }

    pub fn is_on_disk(&self) -> bool {
        self.bytes.is_none()
    }

    /// The absolute path of the folder that it lies in, if it is on disk.
    pub fn folder(&self) -> Option<PathBuf> {
        let path = std::path::absolute(&self.path).ok().filter(|_| self.is_on_disk())?;
        path.parent()?.canonicalize().ok()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        json::parse(&self.read(json::MAX_MEBIBYTES, "split it")?)
            .map_err(|problem| self.fault(problem))
    }

    pub fn image(&self) -> Result<Image> {
        let bytes = self.read(MAX_IMAGE_MEBIBYTES, "use a smaller image")?;
        // TGA has no signature.
        let decode = if bytes.starts_with(b"\x89PNG") { Image::from_png } else { tga::decode };
        decode(&bytes).map_err(|error| self.fault(error))
    }

    pub fn fault(&self, problem: impl Display) -> Error {
        file::fault(&self.path, problem)
    }

    fn read(&self, max_mebibytes: u64, remedy: &str) -> Result<Cow<'_, [u8]>> {
        let Some(bytes) = &self.bytes else {
            return file::read(&self.path, max_mebibytes, remedy).map(Cow::from);
        };
        let checked = file::check_size(bytes.len() as u64, max_mebibytes);
        checked.map(|()| bytes.into()).map_err(|error| self.fault(file::explain(&error, remedy)))
    }
}
