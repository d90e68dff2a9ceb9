//! A file, by its path or as bytes.

use std::{borrow::Cow, fmt::Display, path::PathBuf};

use serde::de::DeserializeOwned;

use super::tga;
use crate::{
    Error, Files, Image, Result,
    formats::{file, json},
};

const MAX_IMAGE_MEBIBYTES: u64 = 64;

#[derive(Clone, Debug)]
pub(super) struct Source {
    /// Only a name, if the file came as bytes.
    pub path: PathBuf,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Files(Files),
    Bytes(Vec<u8>),
}

impl Source {
    pub fn file(files: &Files, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), origin: Origin::Files(files.clone()) }
    }

    pub fn memory(name: &str, bytes: Vec<u8>) -> Self {
        Self { path: name.into(), origin: Origin::Bytes(bytes) }
    }

    /// Those that it is one of, unless it came as bytes.
    pub fn files(&self) -> Option<&Files> {
        match &self.origin {
            Origin::Files(files) => Some(files),
            Origin::Bytes(_) => None,
        }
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
        let bytes = match &self.origin {
            Origin::Files(files) => {
                return file::read(files, &self.path, max_mebibytes, remedy).map(Cow::from);
            }
            Origin::Bytes(bytes) => bytes,
        };
        let checked = file::check_size(bytes.len() as u64, max_mebibytes);
        checked.map(|()| bytes.into()).map_err(|error| self.fault(file::explain(&error, remedy)))
    }
}
