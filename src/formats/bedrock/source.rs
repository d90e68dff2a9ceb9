//! A file, on disk or in memory.

use std::{borrow::Cow, fmt::Display, fs::File, io::Read, path::PathBuf};

use serde::de::DeserializeOwned;

use super::tga;
use crate::{Error, Image, Result, formats::json};

const MAX_IMAGE_BYTES: u64 = 64 << 20;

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
        json::parse(&self.read(json::MAX_BYTES, "; split it")?)
            .map_err(|problem| self.fault(problem))
    }

    pub fn image(&self) -> Result<Image> {
        let bytes = self.read(MAX_IMAGE_BYTES, "")?;
        // TGA has no signature.
        let decode = if bytes.starts_with(b"\x89PNG") { Image::from_png } else { tga::decode };
        decode(&bytes).map_err(|error| self.fault(error))
    }

    pub fn fault(&self, problem: impl Display) -> Error {
        Error::File { path: self.path.clone(), problem: problem.to_string() }
    }

    fn read(&self, limit: u64, remedy: &str) -> Result<Cow<'_, [u8]>> {
        let mut bytes = Cow::from(self.bytes.as_deref().unwrap_or_default());
        if self.is_on_disk() {
            File::open(&self.path)
                .and_then(|file| file.take(limit + 1).read_to_end(bytes.to_mut()))
                .map_err(|error| self.fault(format_args!("it cannot be read ({error})")))?;
        }
        match bytes.len() as u64 <= limit {
            true => Ok(bytes),
            false => Err(self.fault(format_args!("it is larger than {} MiB{remedy}", limit >> 20))),
        }
    }
}
